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
