//! Why is this query slow, and is its result complete?
//!
//! Pastes are read into [`Response`]s. An EXPLAIN and a run of one query are paired into a [`Query`], which is what
//! is diagnosed, drawn and compared.
#![cfg_attr(not(feature = "diagnostics"), allow(dead_code, reason = "see `DIAGNOSTICS`"))]

pub(crate) mod answer;
pub(crate) mod catalog;
pub mod compare;
pub mod druid;
pub mod exception;
pub mod findings;
pub mod funnel;
pub mod glossary;
pub mod log;
pub mod multi_stage;
pub mod outline;
pub(crate) mod pairing;
#[cfg(feature = "views")]
pub(crate) mod predicted;
mod query;
pub mod report;
mod response;
mod rewrite;
pub mod single_stage;
pub mod sql;
pub mod stages;
pub mod statistics;
pub mod trace;

use std::rc::Rc;

use foldhash::HashMap;

pub use findings::rules;
pub use query::Query;
pub use response::{Engine, Response};
pub use statistics::{Statistics, Value};

use crate::Options;
use crate::diagnosis::Diagnosis;
use crate::note::Note;
use crate::options::key;
use crate::paste::Document;
use crate::pinot::table_config::TableConfig;
use pairing::{Bond, Reading, Readings, Settings, Statement};

/// Whether this build reads more than single-stage queries. Where it does not, the little code that tests this makes
/// all the rest unreachable, which keeps it out of the core module.
pub(crate) const DIAGNOSTICS: bool = cfg!(feature = "diagnostics");

/// Whether this is the core module, which leaves configs, and plans whose advice needs a rewrite, to the full one.
const IS_CORE: bool = cfg!(all(feature = "web", not(feature = "diagnostics")));

/// Whether an expression, as a plan prints it, puts a column into buckets of time.
#[cfg(feature = "views")]
pub(crate) fn is_time_bucket(expression: &str) -> bool {
    rewrite::time::Bucketing::of(expression).is_some()
}

#[derive(Default)]
pub struct Model {
    /// In the order they were pasted, each once.
    pub responses: Vec<Rc<Response>>,
    pub configs: Vec<Rc<TableConfig>>,
    /// The paste of each of `configs`.
    config_pastes: Vec<usize>,
    pub(crate) catalog: Vec<Rc<catalog::Entry>>,
    pub log: log::Log,
    /// The paste and the text of the last Druid plan that was read from lines, whose JSON is offered again.
    pub(crate) druid_lines: (usize, String),
    pub(crate) statements: Vec<Statement>,
    /// The index of the response that each fingerprint is of.
    fingerprints: HashMap<u64, usize>,
    pub repeats: Vec<Repeat>,
    /// The responses paired into queries.
    readings: Readings,
}

/// A response that was given again. It counts once, but it can still be a side of a comparison.
pub struct Repeat {
    pub label: String,
    pub paste: usize,
    /// The index of the response that it repeats.
    pub of: usize,
}

impl Model {
    /// SQL or a table config alone is nothing to show.
    pub fn is_empty(&self) -> bool {
        self.responses.is_empty() && self.log.is_empty()
    }

    /// Whether the case holds something that only a build with the feature `diagnostics` can show: a trace, an
    /// exception, a multi-stage plan or run, two responses to compare, or a pair that is a guess.
    pub fn needs_full_build(&self) -> bool {
        let has_more = |response: &Rc<Response>| {
            let is_row_limit = |(key, value): (&str, &Value)| {
                *value == Value::Flag(true) && (key.contains("Join") || key.contains("Window"))
            };
            response.has_trace
                || response.engine == Engine::MultiStage
                || response.statistics.get(findings::late_server::FIELD).is_some()
                || response.statistics.fields().any(is_row_limit)
                || response
                    .statistics
                    .exceptions()
                    .iter()
                    .any(|error| !exception::IS_EXPLAINED || error.is_one_of(&[245]))
        };
        let has_choice = |queries: &[Query]| {
            queries.len() + self.repeats.len() > 1 || queries.iter().any(|query| query.bond != Bond::Certain)
        };
        let is_beyond = |queries| has_choice(queries) || (IS_CORE && queries.iter().any(findings::is_beyond_core));
        !DIAGNOSTICS && (self.responses.iter().any(has_more) || is_beyond(self.queries(&Options::new())))
    }

    /// Adds a response, unless it repeats an earlier one or is another part of the last.
    pub(crate) fn add_response(&mut self, mut response: Response) -> Option<Note> {
        self.readings = Default::default();
        let fingerprint = response.fingerprint();
        if let Some(&of) = self.fingerprints.get(&fingerprint) {
            self.repeats.push(Repeat { label: response.label, paste: response.paste, of });
            return Some(Note::remark("The same response was given more than once; it counts once."));
        }
        let is_after_sql = self.statements.last().is_some_and(|statement| statement.next == self.responses.len());
        let last = self.responses.last_mut().and_then(Rc::get_mut).filter(|_| !is_after_sql);
        if !last.is_some_and(|last| last.absorb(&mut response)) {
            self.responses.push(Rc::new(response));
        }
        self.fingerprints.insert(fingerprint, self.responses.len() - 1);
        None
    }

    #[cfg(any(not(feature = "web"), feature = "routing"))]
    pub(crate) fn add_configs(&mut self, configs: &[Rc<TableConfig>], paste: usize) {
        self.readings = Default::default();
        self.log.forget_findings();
        self.configs.extend_from_slice(configs);
        self.config_pastes.resize(self.configs.len(), paste);
    }

    #[cfg(feature = "diagnostics")]
    pub(crate) fn add_entry(&mut self, entry: catalog::Entry) {
        self.readings = Default::default();
        self.catalog.push(Rc::new(entry));
    }

    /// Keeps SQL for the response it stands beside.
    pub(crate) fn add_statement(&mut self, text: String, document: &Document) {
        self.readings = Default::default();
        let (label, paste, next) = (document.name.to_owned(), document.paste, self.responses.len());
        self.statements.push(Statement { text: text.into(), label, paste, next });
    }

    /// In the order they were pasted. With the option `merge`, all single-stage plans are one.
    pub fn queries(&self, options: &Options) -> &[Query] {
        &self.reading(options).queries
    }

    fn reading(&self, options: &Options) -> &Reading {
        self.readings.get(self, Settings::of(options))
    }

    /// Whether the options open the comparison of two responses.
    pub(crate) fn is_comparing(options: &Options) -> bool {
        DIAGNOSTICS && options.get(findings::QUERY).map_or(options.flag(key::COMPARE), |tab| tab == compare::TAB)
    }

    pub(crate) fn diagnose(&self, options: &Options, diagnosis: &mut Diagnosis) {
        let Reading { queries, notes } = self.reading(options);
        diagnosis.notes.extend(notes.iter().map(Note::assumed));
        let sides = Model::is_comparing(options).then(|| compare::Sides::choose(self, options)).flatten();
        // What a change fixed is the comparison's to tell, and must not trip `--fail-on`.
        let judged = sides.as_ref().map_or(queries.as_slice(), |sides| sides.later_queries(queries));
        diagnosis.conclusions.extend(findings::collect(judged));
        diagnosis.gaps.extend(findings::cut_off::check(judged));
        diagnosis.gaps.extend(findings::loss_unknown::check(judged));
        if DIAGNOSTICS {
            sides.iter().for_each(|sides| sides.diagnose(options, diagnosis));
            pairing::doubt(queries, options, diagnosis);
            self.log.diagnose(&self.configs, diagnosis);
        }
    }
}
