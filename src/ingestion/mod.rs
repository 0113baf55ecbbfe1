//! Which partition is stuck or starved, and will an outage take it offline?
//!
//! Readers turn each output into snapshots. Those of one source are merged into an [`Overview`], which the findings,
//! the report and the lag picture read. [`retry`] and [`schedule`] are models, and need no paste.

pub mod cause;
pub(crate) mod findings;
pub mod flow;
pub(crate) mod interval;
mod merge;
mod overview;
mod placement;
mod progress;
pub mod report;
pub mod retry;
mod retry_log;
pub mod schedule;
pub(crate) mod setting;
pub mod snapshot;
pub mod source;
pub(crate) mod supervisor;

use std::cell::RefCell;
use std::rc::Rc;

pub use findings::rules;
pub use overview::Overview;
pub use retry_log::RetryLog;

use crate::diagnosis::{Conclusion, Diagnosis};
use crate::note::Note;
use crate::options::key;
use crate::release::Releases;
use crate::{Error, Finding, Options, View, routing};

#[derive(Default)]
pub struct Model {
    snapshots: Vec<snapshot::Snapshot>,
    asides: snapshot::Asides,
    log: Option<Rc<RetryLog>>,
    overview: RefCell<Option<Cached>>,
}

type Cached = (Basis, Rc<Overview>, Vec<Conclusion>);

/// What an overview depends on besides the snapshots: the Routing view's revision, the interval, what it was
/// typed for, and the release.
type Basis = (u64, Option<i64>, Option<String>, Releases);

impl Model {
    pub(crate) fn add(&mut self, snapshots: Vec<snapshot::Snapshot>) {
        self.overview.take();
        self.snapshots.extend(snapshots);
    }

    pub(crate) fn add_aside(&mut self, source: snapshot::SourceId, aside: snapshot::Aside) {
        self.overview.take();
        let known = self.asides.entry(source).or_default();
        if aside.said_at.zip(known.said_at).is_none_or(|(new, old)| new >= old) {
            *known = aside;
        }
    }

    /// The last log counts, unless only an earlier one shows a consumer that gave up.
    pub(crate) fn add_log(&mut self, log: RetryLog) {
        self.overview.take();
        if log.has_given_up || !self.log.as_ref().is_some_and(|known| known.has_given_up) {
            self.log = Some(Rc::new(log));
        }
    }

    /// # Errors
    /// The option `interval`, the seconds between two snapshots without a clock, is not a positive number.
    pub fn overview(&self, routing: &routing::Model, options: &Options) -> Result<Rc<Overview>, Error> {
        let interval = setting::millis(options, key::INTERVAL, 0.001)?;
        let releases = Releases::of_pinot(options);
        let basis =
            (routing.revision(options), interval, options.get(key::INGESTION_PAIR).map(str::to_owned), releases);
        let with_interval = |interval| {
            let sides = &routing.cluster(options).sides;
            Overview::new(&self.snapshots, &self.asides, self.log.clone(), sides, routing.configs(), interval, releases)
        };
        let build = || {
            let given = Some(with_interval(interval)).filter(|(overview, _)| interval::holds_for(overview, options));
            let (overview, conclusions) = given.unwrap_or_else(|| with_interval(None));
            (basis.clone(), Rc::new(overview), conclusions)
        };
        let mut cache = self.overview.borrow_mut();
        cache.take_if(|(known, ..)| *known != basis);
        Ok(cache.get_or_insert_with(build).1.clone())
    }

    pub fn is_empty(&self, routing: &routing::Model) -> bool {
        let cached = self.overview.borrow().as_ref().map(|(_, overview, _)| overview.clone());
        cached.or_else(|| self.overview(routing, &Options::new()).ok()).is_none_or(|overview| overview.is_empty())
    }

    pub(crate) fn diagnose(
        &self,
        routing: &routing::Model,
        options: &Options,
        diagnosis: &mut Diagnosis,
    ) -> Result<(), Error> {
        let overview = self.overview(routing, options)?;
        diagnosis.conclusions.extend(self.overview.borrow().iter().flat_map(|(.., conclusions)| conclusions.clone()));
        diagnosis.notes.extend(overview.notes.iter().map(Note::assumed));
        diagnosis.gaps.extend(self.first_gap(&overview.sources).map(Conclusion::from));
        Ok(())
    }

    pub(crate) fn rows(&self, source: &snapshot::SourceId) -> Option<&supervisor::Rows> {
        self.asides.get(source)?.rows.as_ref()
    }

    /// A good verdict needs whole, fresh figures from a source whose own status is healthy.
    pub(crate) fn first_gap<'a>(&self, sources: impl IntoIterator<Item = &'a source::Source>) -> Option<Finding> {
        let undated = findings::order_unknown::Undated::among(&self.snapshots);
        let gap = |source: &source::Source| {
            findings::gap(source, self.asides.get(&source.id)).or_else(|| undated.check(source))
        };
        sources.into_iter().find_map(gap)
    }

    pub(crate) fn lag_report(
        &self,
        routing: &routing::Model,
        options: &Options,
    ) -> Result<report::IngestionReport, Error> {
        report::IngestionReport::new(&*self.overview(routing, options)?, options)
    }
}

/// The part of the view that the options `ingestion.tab` and `ingestion.model` ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Lag,
    Retry,
    Schedule,
}

impl Part {
    pub const TAB: &str = key::INGESTION_TAB;
    pub const MODEL: &str = key::INGESTION_MODEL;

    pub fn of(options: &Options) -> Part {
        match (options.get(Part::TAB), options.get(Part::MODEL)) {
            (Some("explain"), Some("schedule")) => Part::Schedule,
            (Some("explain"), _) => Part::Retry,
            _ => Part::Lag,
        }
    }

    /// The options that open it.
    pub fn open(self) -> Options {
        let options = Options::open(View::Ingestion);
        match self {
            Part::Lag => options.with(Part::TAB, "lag"),
            Part::Retry => options.with(Part::TAB, "explain").with(Part::MODEL, "retry"),
            Part::Schedule => options.with(Part::TAB, "explain").with(Part::MODEL, "schedule"),
        }
    }
}
