//! Gives a logged query the plan that it probably had, so that the rules for one query can judge it.

mod rows;
mod select;

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::log::{self, Field, Values};
use super::query::Setting;
use super::{Model, Query, Response, Value, rewrite};
use crate::Options;
use crate::pinot::table_config::TableConfig;
use crate::release::{Release, Releases};
use select::Select;

/// What some of a case's pastes tell of the logged queries' tables.
pub(crate) struct Predictor<'a> {
    log: &'a log::Queries,
    pub configs: Vec<Rc<TableConfig>>,
    setting: Setting,
    /// The pasted EXPLAINs, by the key of their statement's shape.
    explained: HashMap<String, &'a Query>,
}

impl<'a> Predictor<'a> {
    pub fn new(model: &'a Model, pastes: Range<usize>, options: &Options) -> Predictor<'a> {
        let configs = model.configs.iter().zip(&model.config_pastes).filter(|(_, paste)| pastes.contains(paste));
        let catalog = model.catalog.iter().filter(|entry| pastes.contains(&entry.paste)).cloned().collect();
        let planned = model
            .queries(options)
            .iter()
            .filter(|own| pastes.contains(&own.paste) && own.plan().is_some() && !own.is_superseded);
        Predictor {
            log: model.log.queries(),
            configs: configs.map(|(config, _)| config.clone()).collect(),
            setting: Setting { release: Some(Releases::of_pinot(options)), catalog, is_frequent: true },
            explained: planned
                .filter_map(|own| Some((log::shape_key(&rewrite::runnable(own.sql.as_deref()?)), own)))
                .collect(),
        }
    }

    pub fn catalog<'b>(&'b self, table: &'b str) -> super::catalog::Catalog<'b> {
        super::catalog::Catalog::of(&self.setting.catalog, Some(table))
    }

    pub fn is_on_or_after(&self, release: Release) -> bool {
        self.setting.release.is_some_and(|own| own.all_have(release))
    }

    /// The pasted EXPLAIN of a statement of the same shape.
    pub fn explained(&self, logged: &log::Query) -> Option<&'a Query> {
        self.explained.get(&log::shape_key(self.log.statement(logged).filter(|_| !self.explained.is_empty())?)).copied()
    }

    /// `logged` with `figures` for its run, and with the plan of `explained` or else a predicted one.
    ///
    /// # Errors
    /// A sentence on why it has no plan.
    pub fn query(
        &self,
        logged: &log::Query,
        figures: &Values,
        explained: Option<&Query>,
    ) -> Result<Query, &'static str> {
        let mut run = self.log.response(logged, figures);
        // A broker's line does not say who pruned. What was sent and not processed was pruned by the servers.
        if let Some((sent, processed)) = figures.get(Field::SegmentsQueried).zip(figures.get(Field::SegmentsProcessed))
        {
            run.statistics.set("numSegmentsPrunedByBroker", Value::Count(0));
            run.statistics.set("numSegmentsPrunedByServer", Value::Count(sent.saturating_sub(processed)));
        }
        run.engine = super::Engine::SingleStage;
        let mut query = Query::alone(run, &self.configs);
        query.setting = self.setting.clone();
        if let Some(release) = &mut query.setting.release
            && figures.get(Field::GroupsTrimmed).is_none()
            && !release.all_have(Release(1, 5))
        {
            // A broker of 1.5 logs that field.
            release.newest = release.newest.min(Release(1, 4));
        }
        if let Some(explained) = explained {
            (query.explained, query.sql) = (explained.explained.clone(), explained.sql.clone());
            return Ok(query);
        }
        let fields = query.catalog().and_then(|catalog| catalog.schema()).map(|(_, fields)| fields);
        let spelled = |name: &str| {
            let others = fields.filter(|fields| !fields.contains_key(name)).into_iter().flat_map(HashMap::keys);
            others.filter(|own| own.eq_ignore_ascii_case(name)).min().map_or(name, String::as_str).to_owned()
        };
        let select = Select::parse(query.sql.as_deref().ok_or("The log lacks its SQL.")?, &spelled)?;
        let mut explained = Response::default();
        explained.plan = Some(rows::plan(&select, &query));
        query.take(Rc::new(explained));
        Ok(query)
    }
}
