//! The whole product on damaged samples: it never panics, and what changes the facts leaves a note or an error.
//!
//! Each sample is cut at a few lengths. `SEGSCOPE_EFFORT=1000` tries that many times more, up to every length.

use std::panic::catch_unwind;
use std::sync::LazyLock;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use segscope::{Case, Options, View};
use serde_json::Value;

use crate::{hard_wrapped, support};

const LARGEST_SAMPLE: usize = 24 * 1024;

struct Sample {
    name: String,
    text: String,
    outcome: Outcome,
    is_json: bool,
}

struct Outcome {
    /// The report without its notes and spaces.
    facts: String,
    notes: Vec<Value>,
}

/// Every fixture that is read by itself, but for the large ones.
static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let sample = |name: String| {
        let text = std::fs::read_to_string(support::path(&name)).ok().filter(|text| text.len() <= LARGEST_SAMPLE)?;
        let is_json = serde_json::from_str::<Value>(&text).is_ok();
        Some(Sample { outcome: analyse(&name, text.as_bytes())?, name, text, is_json })
    };
    let names = support::list(".", "").into_iter().filter(|name| !name.ends_with(".md") && !name.ends_with(".sql"));
    let samples: Vec<_> = names.filter_map(sample).collect();
    assert!(samples.len() > 100, "only {} fixtures are read", samples.len());
    samples
});

fn effort() -> usize {
    std::env::var("SEGSCOPE_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

/// Reads, reports and draws every view. `None` if the paste is refused.
fn analyse(label: &str, bytes: &[u8]) -> Option<Outcome> {
    let run = || {
        let mut case = Case::new();
        case.add("paste", bytes).inspect_err(|error| assert!(error.hint.is_some())).ok()?;
        for view in View::ALL.into_iter().filter(|view| case.has_input_for(*view)) {
            case.screen(&Options::open(view)).unwrap();
        }
        let mut facts = support::report(&case, &Options::new());
        facts["pastes"].take();
        let notes = serde_json::from_value(facts["notes"].take()).unwrap();
        // SQL keeps the layout that it was pasted in.
        let facts = facts.to_string().replace("\\r", "").split(' ').collect();
        Some(Outcome { facts, notes })
    };
    catch_unwind(run).unwrap_or_else(|_| panic!("{label} panics as:\n{}", String::from_utf8_lossy(bytes)))
}

/// Fails with the names of the samples for which `holds` is false.
#[track_caller]
fn check_all(holds: impl Fn(&Sample) -> bool) {
    let failures: Vec<_> = SAMPLES.iter().filter(|sample| !holds(sample)).map(|sample| &sample.name).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

impl Sample {
    fn has_same_facts_as(&self, changed: &str) -> bool {
        analyse(&self.name, changed.as_bytes()).is_some_and(|outcome| self.is_like(&outcome))
    }

    fn is_not_misread_as(&self, changed: &[u8]) -> bool {
        analyse(&self.name, changed).is_none_or(|outcome| {
            outcome.notes.iter().any(|note| !self.outcome.notes.contains(note)) || self.is_like(&outcome)
        })
    }

    /// Prints the first difference, which the test runner shows if the test fails.
    fn is_like(&self, outcome: &Outcome) -> bool {
        let (expected, found) = (&self.outcome.facts, &outcome.facts);
        if let Some(at) = expected.chars().zip(found.chars()).position(|(expected, found)| expected != found) {
            let around = |facts: &str| facts.chars().skip(at.saturating_sub(60)).take(140).collect::<String>();
            println!("{}\n  expected {}\n  found    {}", self.name, around(expected), around(found));
        }
        expected == found
    }
}

#[test]
fn cut_json_gives_the_same_facts_or_a_note() {
    check_all(|sample| {
        let stride = (sample.text.len() / (2 * effort())).max(1);
        // Lines that end early look like fewer lines, so they need only not panic.
        (sample.name.len() % stride..sample.text.len()).step_by(stride).all(|length| {
            let (start, end) = sample.text.as_bytes().split_at(length);
            let misread = [start, end].into_iter().filter(|part| !sample.is_not_misread_as(part)).count();
            misread == 0 || !sample.is_json
        })
    });
}

#[test]
fn wrapping_gives_the_same_facts_or_a_note() {
    check_all(|sample| {
        let wrapped = hard_wrapped(&sample.text, 80);
        if sample.is_json { sample.has_same_facts_as(&wrapped) } else { sample.is_not_misread_as(wrapped.as_bytes()) }
    });
}

#[test]
fn indenting_gives_the_same_facts() {
    check_all(|sample| {
        let text = if sample.is_json {
            sample.text.replace(",\"", ",\n\t\"").replace("\":[", "\": [")
        } else {
            sample.text.clone()
        };
        let is_still_json = serde_json::from_str::<Value>(&text).ok() == serde_json::from_str(&sample.text).ok();
        let text = if is_still_json { &text } else { &sample.text };
        sample.has_same_facts_as(&text.lines().map(|line| format!("    {line}\r\n")).collect::<String>())
    });
}

#[test]
fn prose_and_quoting_give_the_same_facts() {
    check_all(|sample| {
        let mail =
            format!("Hi all, since Monday [see below] this is what we get:\n\n{}\n\nAny ideas? Thanks!", sample.text);
        let is_quoted = sample.name.len() % 2 == 0;
        sample.has_same_facts_as(&if is_quoted {
            mail.lines().map(|line| format!("> {line}\n")).collect()
        } else {
            mail
        })
    });
}

#[test]
fn edits_at_random_never_panic() {
    const PIECES: [&str; 20] = [
        "{",
        "}",
        "[",
        "]",
        "\"",
        "'",
        "\\",
        ",",
        ":",
        "\n",
        "\t",
        "|",
        "...",
        "```",
        "é",
        "null",
        "-",
        "0",
        "99999999999999999999",
        "9223372036854775807",
    ];
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let mut read = 0;
    for sample in SAMPLES.iter().cycle().take(SAMPLES.len() * 2 * effort()) {
        let mut bytes = sample.text.clone().into_bytes();
        for _ in 0..=below(4) {
            let at = below(bytes.len());
            // Half of the edits change a number, which keeps the paste readable.
            let digit = bytes[at..].iter().position(u8::is_ascii_digit).filter(|_| below(2) == 0);
            let (at, piece) =
                digit.map_or((at, below(PIECES.len())), |digit| (at + digit, PIECES.len() - 1 - below(4)));
            let length = if digit.is_some() {
                bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count()
            } else {
                below(8)
            };
            bytes.splice(at..bytes.len().min(at + length), PIECES[piece].bytes());
        }
        read += usize::from(analyse(&sample.name, &bytes).is_some());
    }
    assert!(read > SAMPLES.len(), "most edited samples should still be read");
}
