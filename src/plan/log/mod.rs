//! Query logs: a Pinot broker's lines with its servers', and Druid's lines of SQL with its native ones, joined by id.

mod field;
pub mod findings;
mod join;
pub(crate) mod request;
mod response;
pub mod selection;
pub mod servers;
mod shape;
pub mod slowdown;
mod store;
pub mod summary;

use std::cell::OnceCell;
use std::rc::Rc;

pub use field::Field;
pub use join::{Outcome, Queries, Query};
#[cfg(feature = "views")]
pub(crate) use shape::shape_key;
pub use store::{Entry, Reply, Source, Store, Values};

use crate::diagnosis::{Conclusion, Diagnosis};
use crate::note::Note;
use crate::pinot::table_config::TableConfig;
use crate::{Finding, format};

/// The value of the option `plan.query` that shows the log.
pub const PAGE: &str = "log";

/// Every query log line of a case, from however many files.
#[derive(Default)]
pub struct Log {
    store: Rc<Store>,
    /// The entries that each text gave, by its fingerprint.
    pub(crate) entries_by_text: foldhash::HashMap<u64, std::ops::Range<usize>>,
    /// For each paste, how many entries there were after it.
    pub(crate) paste_ends: Vec<usize>,
    queries: OnceCell<Rc<Queries>>,
    conclusions: OnceCell<Vec<Conclusion>>,
    /// For the released `findings()`.
    pub(crate) bare_findings: OnceCell<Vec<Finding>>,
}

impl Log {
    pub fn is_empty(&self) -> bool {
        self.store.entries.is_empty()
    }

    pub fn store(&self) -> &Rc<Store> {
        &self.store
    }

    /// For adding entries. What was derived from them is forgotten.
    pub(crate) fn store_mut(&mut self) -> &mut Store {
        self.queries = OnceCell::new();
        self.forget_findings();
        Rc::make_mut(&mut self.store)
    }

    pub(super) fn forget_findings(&mut self) {
        (self.conclusions, self.bare_findings) = Default::default();
    }

    pub fn queries(&self) -> &Rc<Queries> {
        self.queries.get_or_init(|| Rc::new(Queries::join(self.store.clone())))
    }

    /// Those whose line is in one of `pastes`, slowest first.
    pub(crate) fn queries_in(&self, pastes: std::ops::Range<usize>) -> Vec<&Query> {
        let start = |paste: usize| {
            paste.checked_sub(1).map_or(0, |last| self.paste_ends.get(last).copied().unwrap_or(usize::MAX))
        };
        let entries = start(pastes.start)..start(pastes.end);
        self.queries().list.iter().filter(|query| entries.contains(&(query.entry as usize))).collect()
    }

    /// The first paste of a comparison's later side, if both sides have statements: by the options, else the last log.
    pub(crate) fn split(&self, options: &crate::Options) -> Option<usize> {
        let last = || self.paste_ends.iter().position(|end| *end == self.store.entries.len());
        let split = options
            .number(crate::options::key::COMPARE_SPLIT)
            .ok()
            .flatten()
            .or_else(last)
            .filter(|split| *split > 0)?;
        let has_shapes = |pastes| self.queries_in(pastes).iter().any(|query| query.shape.is_some());
        (has_shapes(0..split) && has_shapes(split..usize::MAX)).then_some(split)
    }

    pub(crate) fn diagnose(&self, configs: &[Rc<TableConfig>], diagnosis: &mut Diagnosis) {
        diagnosis.notes.extend(self.notes().map(Note::remark));
        diagnosis.conclusions.extend_from_slice(self.conclusions(configs));
        diagnosis.gaps.extend(findings::unread::check(self.queries()));
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let counted = [
            (
                self.store.dropped,
                "line",
                "kept out of the log by Pinot's rate limit. Slow queries are logged regardless, so percentiles look worse than they were",
            ),
            (
                self.store.cut as u64,
                "broker line",
                "cut off before `query=`. The figures up to the cut were read, and the last of them may be cut short",
            ),
            (self.queries().repeats as u64, "broker line", "pasted twice, and counted once"),
        ];
        counted.into_iter().filter(|(count, ..)| *count > 0).map(|(count, noun, what)| {
            format!("{} {} {what}.", format::plural(count, noun), if count == 1 { "was" } else { "were" })
        })
    }

    /// A lone query gets the findings of a response; a whole log gets a few, never one for each line.
    pub(crate) fn conclusions(&self, configs: &[Rc<TableConfig>]) -> &[Conclusion] {
        self.conclusions.get_or_init(|| {
            let log = self.queries();
            let own = if let [only] = &log.list[..] {
                log.as_response(only, configs).conclusions().to_vec()
            } else {
                Vec::new()
            };
            findings::conclude(log, own)
        })
    }
}
