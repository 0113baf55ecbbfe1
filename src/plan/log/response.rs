//! A log entry in the terms of a response, so that it is reported and diagnosed like one.

use std::rc::Rc;

use super::{Entry, Field, Queries, Query, Source, Store, Values};
use crate::options::key;
use crate::pinot::table_config::TableConfig;
use crate::plan::{self, Engine, Response, Statistics, Value};
use crate::time;

impl Store {
    pub fn statistics(&self, entry: &Entry) -> Statistics {
        self.statistics_with(entry, &self.values(entry))
    }

    fn statistics_with(&self, entry: &Entry, values: &Values) -> Statistics {
        let mut statistics = Statistics::default();
        let name = |name: u32| self.names.get(name).to_string();
        let texts = [
            (
                "source",
                Some(
                    if entry.source == Source::Broker || entry.request.is_some() { "broker" } else { "server" }
                        .to_owned(),
                ),
            ),
            ("loggedAt", entry.at.map(time::iso)),
            (key::REQUEST_ID, Some(self.id(entry))),
            ("brokerId", entry.broker.map(name)),
            ("table", Some(name(entry.table))),
            ("query", entry.statement.map(|statement| self.statements.get(statement).to_string())),
        ];
        for (key, text) in texts {
            text.into_iter().for_each(|text| statistics.set(key, Value::Text(text)));
        }
        statistics
            .set("tablesQueried", Value::List(self.names.get(entry.table).split(", ").map(str::to_owned).collect()));
        for (field, number) in values.iter() {
            statistics.set(field.name(), if field.is_flag() { Value::Flag(number > 0) } else { Value::Count(number) });
        }
        statistics.exceptions = (values.get(Field::Exceptions) == Some(0)).then(Vec::new);
        statistics
    }
}

impl Queries {
    pub fn as_response(&self, query: &Query, configs: &[Rc<TableConfig>]) -> plan::Query {
        plan::Query::alone(self.response(query, &self.values(query)), configs)
    }

    pub(crate) fn response(&self, query: &Query, values: &Values) -> Response {
        let (entry, mut response) = (self.entry(query), Response::default());
        response.engine = if entry.is_multi_stage { Engine::MultiStage } else { Engine::SingleStage };
        response.sql = self.statement(query).map(str::to_owned);
        if entry.request.is_some() {
            response.sql.take_if(|_| entry.statement.is_none());
            (response.engine, response.druid) = (Engine::Druid, self.druid_plan(query));
        } else {
            response.statistics = self.store.statistics_with(entry, values);
        }
        response
    }
}
