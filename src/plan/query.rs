//! Everything known about one query: its plan shows the method, its run the cost.

use std::cell::OnceCell;
use std::rc::Rc;

use super::catalog::{Catalog, Entry};
use super::exception::Exception;
use super::pairing::Bond;
use super::single_stage::{Group, Operator, PlanSet};
use super::{DIAGNOSTICS, Engine, IS_CORE, Response, Statistics, findings, sql};
use crate::Finding;
use crate::diagnosis::Conclusion;
use crate::names::{TableName, without_type};
use crate::pinot::table_config::TableConfig;
use crate::release::{Release, Releases};

/// At least one of `explained` and `run` is present.
#[derive(Debug, Default)]
pub struct Query {
    /// Its place among the case's queries, from 0: the value of the option `plan.query`.
    pub number: usize,
    /// Tells it from the others: the name of its paste, numbered if that holds several.
    pub label: String,
    pub explained: Option<Rc<Response>>,
    pub run: Option<Rc<Response>>,
    pub sql: Option<Rc<str>>,
    /// Without the type's suffix. `None` if unknown, or if it reads several.
    pub table: Option<String>,
    /// The sides of its table whose config was pasted.
    pub configs: Vec<Rc<TableConfig>>,
    /// A verbose EXPLAIN of the same query was pasted too, and speaks for both.
    pub is_superseded: bool,
    /// Its plans' segment counts are lower bounds, as in a multi-stage leaf for which Pinot printed none.
    pub(super) has_lower_bounds: bool,
    pub(super) bond: Bond,
    /// The paste of its first response.
    pub(super) paste: usize,
    pub(super) setting: Setting,
    conclusions: OnceCell<Vec<Conclusion>>,
    /// For the released `findings()`.
    pub(crate) bare_findings: OnceCell<Vec<Finding>>,
    groups: OnceCell<Rc<[Group]>>,
}

/// What a query's advice rests on, beyond its own pastes and its table's config.
#[derive(Clone, Debug, Default)]
pub(super) struct Setting {
    pub release: Option<Releases>,
    pub catalog: Rc<[Rc<Entry>]>,
    /// It stands for many of a log, so a gain too small for one query may be worth having.
    pub is_frequent: bool,
}

impl Query {
    /// A response with nothing beside it, such as an entry of a log.
    pub fn alone(response: Response, configs: &[Rc<TableConfig>]) -> Query {
        let sql = response.sql.as_deref().map(Rc::from);
        let mut query = Query::of(Rc::new(response), sql);
        query.find_table(configs, 0, 1);
        query
    }

    pub(super) fn of(response: Rc<Response>, sql: Option<Rc<str>>) -> Query {
        let mut query = Query { label: response.label.clone(), sql, ..Query::default() };
        query.take(response);
        query
    }

    pub(super) fn take(&mut self, response: Rc<Response>) {
        let side = if response.is_explain() { &mut self.explained } else { &mut self.run };
        *side = Some(response);
    }

    /// Names the table and picks its configs. A side configured once for each of the case's `queries` (before and
    /// after a change) goes by `place`; otherwise the last one counts.
    pub(super) fn find_table(&mut self, configs: &[Rc<TableConfig>], place: usize, queries: usize) {
        // Each leaf of a multi-stage plan picks its own table's.
        if self.explain().is_some_and(|explain| explain.tables().len() > 1) {
            return self.configs.extend_from_slice(configs);
        }
        let listed = self.responses().map(|response| response.statistics.list("tablesQueried")).find(|l| !l.is_empty());
        let only_configured = || {
            let name = &configs.first()?.name;
            (!name.is_empty() && configs.iter().all(|config| config.name == *name)).then_some(name.as_str())
        };
        let written = self.sql.as_deref().and_then(sql::qualified_table);
        let table = match listed {
            Some([table]) => Some(table.as_str()),
            Some(_) => return,
            None => written.as_deref().or_else(only_configured),
        };
        let table = table.map(|name| without_type(name).to_owned());
        let is_its = |config: &TableConfig| {
            config.name.is_empty() || table.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(&config.name))
        };
        for is_realtime in [false, true] {
            let sides: Vec<_> = configs.iter().filter(|side| side.is_realtime == is_realtime && is_its(side)).collect();
            let side = if sides.len() == queries { sides.get(place) } else { sides.last() };
            self.configs.extend(side.map(|side| Rc::clone(side)));
        }
        self.table = table;
    }

    pub fn responses(&self) -> impl Iterator<Item = &Response> {
        [&self.explained, &self.run].into_iter().filter_map(Option::as_deref)
    }

    pub fn engine(&self) -> Engine {
        self.responses().map(|response| response.engine).next().unwrap_or_default()
    }

    /// Its single-stage plans.
    pub fn plan(&self) -> Option<&PlanSet> {
        self.explained.as_ref()?.plan.as_ref()
    }

    /// The segment operators of all its single-stage plans.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &Operator> + Clone {
        self.plan().into_iter().flat_map(PlanSet::rows)
    }

    /// Whether a config was pasted, and shows no realtime half.
    pub(crate) fn is_offline_only(&self) -> bool {
        self.config().is_some() && self.configs.iter().all(|config| !config.is_realtime)
    }

    pub(crate) fn handles_nulls(&self) -> bool {
        self.option("enableNullHandling").is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    #[inline(always)]
    pub fn druid(&self) -> Option<&super::druid::DruidPlan> {
        if DIAGNOSTICS { self.explained.as_ref()?.druid.as_ref() } else { None }
    }

    #[inline(always)]
    pub fn trace(&self) -> Option<&super::trace::Trace> {
        if DIAGNOSTICS { self.run.as_ref()?.trace.as_ref() } else { None }
    }

    /// Its multi-stage plan.
    #[inline(always)]
    pub fn explain(&self) -> Option<&super::multi_stage::Explain> {
        if DIAGNOSTICS { self.explained.as_ref()?.explain.as_ref() } else { None }
    }

    #[inline(always)]
    pub fn stages(&self) -> Option<&Rc<super::stages::Stages>> {
        cfg_select! {
         feature = "diagnostics" => self.run.as_ref()?.stages.as_ref(),
         _ => None,
        }
    }

    /// Its table, with the type if its SQL asks for one half only. A lone config's name is a guess, and does not count.
    pub(crate) fn table_name(&self) -> Option<TableName> {
        let written = self.sql.as_deref().and_then(sql::qualified_table);
        let listed = self.responses().any(|response| !response.statistics.list("tablesQueried").is_empty());
        let table = self.table.as_deref().filter(|_| listed || written.is_some())?;
        TableName::parse(
            written.as_deref().filter(|written| without_type(written).eq_ignore_ascii_case(table)).unwrap_or(table),
        )
    }

    /// Its single-stage plans, those that differ only in `docs:` together.
    pub fn groups(&self) -> &Rc<[Group]> {
        self.groups.get_or_init(|| self.plan().map(PlanSet::groups).unwrap_or_default().into())
    }

    /// A figure of its run. An EXPLAIN's zeros say nothing about the cost.
    pub fn count(&self, key: &str) -> Option<u64> {
        self.run.as_ref()?.statistics.count(key)
    }

    /// Whether its run reports the flag `key` as true.
    pub fn flag(&self, key: &str) -> bool {
        self.run.as_ref().is_some_and(|run| run.statistics.flag(key) == Some(true))
    }

    /// Whether a cut may have taken part of its plan, or the signs of a loss.
    pub(crate) fn is_cut_off(&self) -> bool {
        self.explained.as_ref().is_some_and(|explained| explained.is_partial) || self.is_run_cut_off()
    }

    /// Whether its run's response ends before the figures that would tell of a loss.
    pub(crate) fn is_run_cut_off(&self) -> bool {
        self.run.as_ref().is_some_and(|run| {
            let lacks = |key| run.statistics.get(key).is_none();
            run.is_partial && ["numServersResponded", "numGroupsLimitReached"].into_iter().any(lacks)
        })
    }

    /// Whether its run tells what a loss would show in: the exceptions, and the servers that were asked and answered.
    pub(crate) fn accounts_for_losses(&self) -> bool {
        let counts_servers = ["numServersQueried", "numServersResponded"].iter().all(|key| self.count(key).is_some());
        counts_servers && !self.is_run_cut_off() && self.outcome().is_some_and(|own| own.exceptions.is_some())
    }

    pub fn exceptions(&self) -> &[Exception] {
        self.outcome().map(Statistics::exceptions).unwrap_or_default()
    }

    /// The run's statistics, else the EXPLAIN's: what can have failed.
    pub fn outcome(&self) -> Option<&Statistics> {
        self.responses().last().map(|response| &response.statistics)
    }

    /// The statistics that count its segments, which a single-stage EXPLAIN does as truly as a run.
    pub fn segment_counts(&self) -> Option<&Statistics> {
        let counted = [self.run.as_ref(), self.plan().and(self.explained.as_ref())].into_iter().flatten();
        counted.map(|response| &response.statistics).find(|figures| figures.count("numSegmentsQueried") > Some(0))
    }

    /// How many segments were planned but appear in none of the pasted plans.
    pub fn hidden_segments(&self) -> Option<u64> {
        let (plan, own) = (self.plan()?, &self.explained.as_ref()?.statistics);
        let shown = plan.planned_segments()?;
        let Some(queried) = own.count("numSegmentsQueried") else {
            // Consuming segments may be the half of a hybrid table that is never explained.
            let has_consuming = self.count("numConsumingSegmentsQueried") > Some(0);
            return Some(self.count("numSegmentsProcessed").filter(|_| !has_consuming)?.saturating_sub(shown));
        };
        let pruned = own.count("numSegmentsPrunedByServer");
        let pruned = pruned.or((plan.segments()? >= queried).then_some(queried))?;
        Some(queried.saturating_sub(pruned).saturating_sub(shown))
    }

    /// The segments that its plans are shares of: all that the servers were asked for.
    pub fn segments(&self) -> Option<u64> {
        let queried = self.explained.as_ref()?.statistics.count("numSegmentsQueried");
        let planned = self.plan()?.segments().map(|shown| shown.saturating_add(self.hidden_segments().unwrap_or(0)));
        queried.max(planned).filter(|segments| *segments > 0)
    }

    /// `segments` as a fraction of [`Query::segments`].
    pub fn share(&self, segments: u64) -> Option<f64> {
        Some(segments as f64 / self.segments()? as f64)
    }

    /// The config of the side that an EXPLAIN describes: of a hybrid table, the offline one.
    #[inline(always)]
    pub fn config(&self) -> Option<&TableConfig> {
        if IS_CORE { None } else { self.configs.first().map(Rc::as_ref) }
    }

    #[inline(always)]
    pub(crate) fn catalog(&self) -> Option<Catalog<'_>> {
        DIAGNOSTICS.then(|| Catalog::of(&self.setting.catalog, self.table.as_deref()))
    }

    /// Whether its Pinot is known to be of this release or a later one.
    #[inline(always)]
    pub(super) fn is_on_or_after(&self, release: Release) -> bool {
        !IS_CORE && self.setting.release.is_some_and(|own| own.all_have(release))
    }

    /// Whether the SQL sets `option`, and to what.
    pub fn option(&self, option: &str) -> Option<&str> {
        sql::option(self.sql.as_deref()?, option)
    }

    /// Most important first.
    pub(crate) fn conclusions(&self) -> &[Conclusion] {
        self.conclusions.get_or_init(|| findings::diagnose(self))
    }
}
