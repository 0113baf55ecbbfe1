//! What a line of Druid's request log holds beyond an [`Entry`]. The line of a native query that SQL gave rise to stands
//! to the SQL's line as a server's does to a Pinot broker's.

use std::rc::Rc;

use super::{Entry, Queries, Query, Store};
use crate::format;
use crate::hashing::fingerprint;
use crate::paste::json::Cursor;
use crate::plan::druid::flat::{self, Value};
use crate::plan::druid::{DruidPlan, Role, native};

#[derive(Clone, Debug)]
pub(crate) struct Request {
    /// `sqlQueryId`, else `queryId`.
    pub id: Box<str>,
    pub native: Option<Box<str>>,
    /// The native query without its literals, among the store's statements.
    pub outline: Option<u32>,
    /// Among the store's statements.
    pub error: Option<u32>,
    pub planning_ms: Option<u64>,
    pub bytes: Option<u64>,
}

/// The keys that tell one shape of native query from another.
const SHAPING: [&str; 7] = ["queryType", "type", "name", "dataSource", "dimension", "column", "fieldName"];

/// A number for an id, above those that a Pinot broker reuses. A line without an id is a query of its own.
pub(crate) fn number(id: &str, place: usize) -> i64 {
    (fingerprint((id, id.is_empty().then_some(place))) >> 2 | 1 << 62) as i64
}

/// The tables of a native query, sorted.
pub(crate) fn tables(query: Value) -> String {
    let named = query.descendants().filter_map(|value| match value.key() {
        "dataSource" | "left" | "right" if value.json().text.starts_with('"') => Some(value.json().to_text()),
        _ if value.json().text.len() < 1024 && value.text(&["type"]) == "table" => Some(value.text(&["name"])),
        _ => None,
    });
    let names: std::collections::BTreeSet<_> = named.collect();
    Vec::from_iter(names).join(", ")
}

impl Store {
    /// A short text for the shape of a native query, which is made once for each shape.
    pub(crate) fn add_outline(&mut self, query: Value) -> u32 {
        let shaping =
            query.descendants().filter(|value| SHAPING.contains(&value.key()) && value.json().text.starts_with('"'));
        let key = shaping.fold(0, |key, value| fingerprint((key, value.json().text)));
        *self.outlines.entry(key).or_insert_with(|| {
            let mut plan = DruidPlan::default();
            native::add(&mut plan, query, 0);
            let words = plan.operators.iter().filter_map(|operator| match operator.role {
                Role::Intervals(_) => None,
                Role::Filter { .. } => {
                    Some(format!("{}({})", operator.name, operator.subject.split([' ', ':']).next()?).replace("()", ""))
                }
                _ => Some(operator.text()),
            });
            self.statements.add(&format::clip(&words.take(100).collect::<Vec<_>>().join(" "), 1000))
        })
    }

    pub(crate) fn request(&self, entry: &Entry) -> Option<&Request> {
        self.requests.get(entry.request? as usize)
    }

    /// As the log writes it.
    pub(crate) fn id(&self, entry: &Entry) -> String {
        self.request(entry).map_or_else(|| entry.request_id.to_string(), |request| request.id.to_string())
    }
}

impl Queries {
    /// Whether every line is Druid's.
    pub(crate) fn is_druids(&self) -> bool {
        self.store.requests.len() == self.store.entries.len()
    }

    /// `None` for a query of Pinot's.
    pub(crate) fn request(&self, query: &Query) -> Option<&Request> {
        self.store.request(self.entry(query))
    }

    pub(crate) fn error(&self, query: &Query) -> Option<&Rc<str>> {
        Some(self.store.statements.get(self.request(query)?.error?))
    }

    /// The native queries that ran for it.
    pub(crate) fn druid_plan(&self, query: &Query) -> Option<DruidPlan> {
        const MOST: usize = 20;
        let own = self.request(query)?.native.is_some().then(|| self.entry(query));
        let lines = own.into_iter().chain(self.server_lines(query).filter(|_| own.is_none()));
        let mut plan = DruidPlan::default();
        for text in lines.filter_map(|line| self.store.request(line)?.native.as_ref()).take(MOST) {
            native::add(&mut plan, Value(&flat::index(&mut Cursor::new(text)).ok()?), 0);
        }
        (!plan.operators.is_empty()).then_some(plan)
    }
}
