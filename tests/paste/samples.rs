//! Every sample that the project has, and what the whole product makes of a paste.

use std::panic::catch_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex};

use segscope::figure::Paint;
use segscope::{Case, Options, View};
use serde_json::Value;

use crate::support;

pub struct Sample {
    pub name: String,
    pub text: String,
    pub whole: Outcome,
    pub is_json: bool,
}

pub struct Outcome {
    /// The report without its notes and its list of pastes.
    pub facts: Value,
    pub notes: Vec<String>,
    pub verdicts: Vec<(Paint, String)>,
}

/// The fixtures and the page's samples that are read by themselves, each content once, the smallest first.
pub static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let names = [".", "../../www/samples"].into_iter().flat_map(|folder| support::list(folder, ""));
    let names = names.filter(|name| !name.ends_with(".md") && !name.ends_with(".sql"));
    let mut texts: Vec<(String, String)> = names.map(|name| (support::text(&name), name)).collect();
    texts.sort_by(|left, right| (left.0.len(), left).cmp(&(right.0.len(), right)));
    texts.dedup_by(|later, first| later.0 == first.0);
    let samples = in_parallel(&texts, |(text, name)| {
        let is_json = serde_json::from_str::<Value>(text).is_ok();
        Some(Sample { whole: analyse(name, text.as_bytes())?, name: name.clone(), text: text.clone(), is_json })
    });
    assert!(samples.len() > 250, "only {} samples are read", samples.len());
    samples
});

/// `SEGSCOPE_EFFORT`: how many times the usual number of tries to make.
pub fn effort() -> usize {
    std::env::var("SEGSCOPE_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

/// What `work` gives for the items, in their order.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> Option<R> + Sync) -> Vec<R> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|at| *at < items.len());
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                let done: Vec<_> = std::iter::from_fn(take).filter_map(|at| Some((at, work(&items[at])?))).collect();
                results.lock().unwrap().extend(done);
            });
        }
    });
    let mut results = results.into_inner().unwrap();
    results.sort_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Reads, reports and draws every view. `None` if the paste is refused.
pub fn analyse(label: &str, bytes: &[u8]) -> Option<Outcome> {
    let run = || {
        let mut case = Case::new();
        case.add("paste", bytes).inspect_err(|error| assert!(error.hint.is_some())).ok()?;
        Some(Outcome::of(&case))
    };
    catch_unwind(run).unwrap_or_else(|_| panic!("{label} panics as:\n{}", String::from_utf8_lossy(bytes)))
}

impl Outcome {
    pub fn of(case: &Case) -> Outcome {
        let views = View::ALL.into_iter().filter(|view| case.has_input_for(*view));
        let pages = views.map(|view| case.screen(&Options::open(view)).unwrap().page);
        let mut report = case.report(&Options::new().with("verbose", true)).unwrap();
        report.pastes.clear();
        Outcome {
            notes: report.notes.drain(..).map(|note| note.message).collect(),
            facts: serde_json::to_value(report).unwrap(),
            verdicts: pages.map(|page| (page.tone, page.verdict)).collect(),
        }
    }
}
