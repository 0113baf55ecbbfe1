//! The figures of a response, under Pinot's own field names. An absent field is unknown, not zero.

use std::borrow::Cow;

use super::exception::Exception;
use crate::format;
use crate::options::key;
use crate::paste::json::Json;

/// The fields that every entry of `queries[]` has, as `null` if the paste lacks them.
pub const FIELDS: [&str; 30] = [
    key::REQUEST_ID,
    "brokerId",
    "totalDocs",
    "timeUsedMs",
    "brokerReduceTimeMs",
    "numRowsResultSet",
    "partialResult",
    "numServersQueried",
    "numServersResponded",
    "numSegmentsQueried",
    "numSegmentsProcessed",
    "numSegmentsMatched",
    "numConsumingSegmentsQueried",
    "numConsumingSegmentsProcessed",
    "numConsumingSegmentsMatched",
    "minConsumingFreshnessTimeMs",
    "numSegmentsPrunedByBroker",
    "numSegmentsPrunedByServer",
    "numSegmentsPrunedByValue",
    "numSegmentsPrunedByLimit",
    "numSegmentsPrunedInvalid",
    "numDocsScanned",
    "numEntriesScannedInFilter",
    "numEntriesScannedPostFilter",
    "numGroupsLimitReached",
    "groupsTrimmed",
    "maxRowsInJoinReached",
    "maxRowsInWindowReached",
    "explainPlanNumEmptyFilterSegments",
    "explainPlanNumMatchAllFilterSegments",
];

/// Several times what any release writes. The limit keeps a look-up by name cheap.
const MOST_FIELDS: usize = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statistics {
    fields: Vec<(Cow<'static, str>, Value)>,
    /// `None` if the paste does not say.
    pub exceptions: Option<Vec<Exception>>,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Value {
    Count(u64),
    Flag(bool),
    Text(String),
    List(Vec<String>),
}

/// The fields that only a query's statistics have. Ids and `totalDocs` also occur in other outputs.
pub fn telling_fields() -> &'static [&'static str] {
    &FIELDS[3..]
}

impl Statistics {
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.exceptions().is_empty()
    }

    /// In the order of the paste.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.fields.iter().map(|(key, value)| (&**key, value))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields().find(|(known, _)| *known == key).map(|(_, value)| value)
    }

    pub fn count(&self, key: &str) -> Option<u64> {
        if let Value::Count(count) = self.get(key)? { Some(*count) } else { None }
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        if let Value::Flag(flag) = self.get(key)? { Some(*flag) } else { None }
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        if let Value::Text(text) = self.get(key)? { Some(text) } else { None }
    }

    pub fn list(&self, key: &str) -> &[String] {
        if let Some(Value::List(items)) = self.get(key) { items } else { &[] }
    }

    pub fn exceptions(&self) -> &[Exception] {
        self.exceptions.as_deref().unwrap_or_default()
    }

    pub fn set(&mut self, key: impl Into<Cow<'static, str>>, value: Value) {
        self.insert(key.into(), value);
    }

    fn insert(&mut self, key: Cow<'static, str>, value: Value) {
        match self.fields.iter().position(|(known, _)| *known == key) {
            Some(at) => self.fields[at].1 = value,
            None if self.fields.len() < MOST_FIELDS => self.fields.push((key, value)),
            None => {}
        }
    }

    /// Sets a field from how it was written, unless that stands for "unknown".
    pub fn set_written(&mut self, key: &str, written: &str) {
        // A server's own metadata spells this one differently.
        let key = if key == "numSegmentsPrunedByInvalid" { "numSegmentsPrunedInvalid" } else { key };
        let json = Json { text: written, offset: 0 };
        let value = match (written.parse().ok().or_else(|| json.as_whole()), json.as_bool()) {
            _ if matches!(written, "" | "-" | "-1" | "null") => return,
            _ if key.ends_with("Id") => Value::Text(written.to_owned()),
            (Some(count), _) => Value::Count(count),
            (_, Some(flag)) => Value::Flag(flag),
            _ => Value::Text(written.to_owned()),
        };
        self.set(key.to_owned(), value);
    }

    /// Sets a field from a member of a response. Objects are not figures and are left out.
    pub fn set_json(&mut self, key: &str, value: Json) {
        if value.is_array() {
            self.set(key.to_owned(), Value::List(value.items().map(|item| item.to_text().into_owned()).collect()));
        } else if !value.is_object() {
            self.set_written(key, &value.to_text());
        }
    }

    /// Adds up as a broker does. A figure that either side lacks is unknown in the sum.
    pub fn add(&mut self, other: &Statistics) {
        self.fields.retain_mut(|(key, own)| {
            match (own, other.get(key)) {
                (Value::Count(own), Some(&Value::Count(other))) => {
                    *own = match &**key {
                        "timeUsedMs" => other.max(*own),
                        "minConsumingFreshnessTimeMs" if other.min(*own) > 0 => other.min(*own),
                        _ => own.saturating_add(other),
                    }
                }
                (Value::Flag(own), Some(Value::Flag(other))) => *own |= other,
                (own, other) => return other == Some(own),
            }
            true
        });
        if let Some(exceptions) = &other.exceptions {
            self.exceptions.get_or_insert_default().extend_from_slice(exceptions);
        }
    }

    /// Joins another fragment of the same response.
    pub(super) fn complete_with(&mut self, other: Statistics) {
        other.fields.into_iter().for_each(|(key, value)| self.insert(key, value));
        if let Some(exceptions) = other.exceptions {
            self.exceptions.get_or_insert_default().extend(exceptions);
        }
    }

    /// Segments were asked but none was run, as in an EXPLAIN.
    pub(super) fn shows_nothing_ran(&self) -> bool {
        let is_counted = |key| self.count(key) > Some(0);
        (self.count("numSegmentsProcessed") == Some(0) && is_counted("numSegmentsQueried"))
            || is_counted("explainPlanNumEmptyFilterSegments")
            || is_counted("explainPlanNumMatchAllFilterSegments")
    }

    /// How many of the servers that were asked did not answer.
    pub fn silent_servers(&self) -> u64 {
        let counts = self.count("numServersQueried").zip(self.count("numServersResponded"));
        counts.map_or(0, |(queried, responded)| queried.saturating_sub(responded))
    }

    /// Whether something went wrong, so that the figures describe only part of the work. A log line gives only the
    /// number of its exceptions.
    pub fn has_failures(&self) -> bool {
        let is_counted = |key| self.count(key) > Some(0);
        !self.exceptions().is_empty()
            || self.silent_servers() > 0
            || is_counted("numExceptions")
            || is_counted("numUnavailableSegments")
    }
}

impl Value {
    /// As people read it.
    pub fn display(&self) -> String {
        match self {
            Value::Count(count) => format::count(*count),
            Value::Flag(flag) => flag.to_string(),
            Value::Text(text) => text.clone(),
            Value::List(items) => format!("[{}]", items.join(", ")),
        }
    }
}
