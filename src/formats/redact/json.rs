//! Any JSON output. A member stays only if its key is a name in a known place or is made of known words, and a string
//! is an alias unless its key or its shape shows what it is.

use super::aliases::{Aliases, Class};
use super::expression::Dialect;
use super::names::{is_instance, is_segment, is_typed_table};
use super::roles::{Facts, Place, is_declared, role_of_keys, role_of_value};
use super::vocabulary::{is_among, is_digits, is_figure, is_number, is_term};
use crate::Error;
use crate::formats::Role;
use crate::names::is_address;
use crate::paste::json::{Cursor, Json, quote};

/// Bounds the recursion. Stage statistics take two levels for each operator.
const DEEPEST: usize = 300;

/// Prose, results, and what no reader needs but would hold the owner's own keys.
const DROPPED: &[&str] = &[
    "comment",
    "description",
    "data",
    "result",
    "results",
    "selectionResults",
    "aggregationResults",
    "segmentStatistics",
    "custom",
    "customConfigs",
    "loadSpec",
    "crc",
    "dataCrc",
    "segment.crc",
    "segment.data.crc",
    "clientRequestId",
    "queryHash",
];
/// Known words that, in a key, may stand before a secret.
const CREDENTIALS: [&str; 5] = ["access", "auth", "login", "ssl", "tls"];
/// Readers know an output by this key, but do not look inside.
const EMPTIED: &str = "rebalanceSummaryResult";

impl Aliases {
    /// One value, or one on each line.
    ///
    /// # Errors
    /// It is nested too deeply.
    pub fn json(&mut self, text: &str) -> Result<String, Error> {
        let (mut cursor, mut lines) = (Cursor::new(text), Vec::new());
        while let Ok(value) = cursor.value() {
            let mut out = String::new();
            self.value(value, Place { key: "", under: Role::Plain, role: Role::Plain, depth: 0 }, &mut out)?;
            lines.push(out);
        }
        Ok(lines.join("\n"))
    }

    fn value(&mut self, value: Json, place: Place, out: &mut String) -> Result<(), Error> {
        if place.depth > DEEPEST {
            return Err(Error::new(format!("JSON that is nested more than {DEEPEST} deep cannot be anonymised")));
        }
        let inner = Place { depth: place.depth + 1, ..place };
        if value.is_object() {
            return self.object(value, inner, out);
        } else if value.is_array() {
            // Under a segment, only an object of its own holds states by server.
            let inner = Place { under: if place.under == Role::Segment { Role::Id } else { place.under }, ..inner };
            out.push('[');
            for (at, item) in value.items().enumerate() {
                out.push_str(if at > 0 { "," } else { "" });
                self.value(item, inner, out)?;
            }
            out.push(']');
        } else if let Some(text) = value.as_str() {
            *out += &quote(&self.string(&text, inner)?);
        } else if place.role == Role::Literal && is_number(value.text) {
            *out += &self.literal(value.text);
        } else {
            *out += value.text;
        }
        Ok(())
    }

    fn object(&mut self, object: Json, place: Place, out: &mut String) -> Result<(), Error> {
        let members: Vec<_> = object.entries().collect();
        let (keys, facts) = (role_of_keys(&members, place), Facts::of(&members));
        let mut written = 0;
        let mut open = |key: &str, out: &mut String| {
            *out += &format!("{}{}:", if written == 0 { "" } else { "," }, quote(key));
            written += 1;
        };
        if let Some((id, datasource)) = facts.text("identifier").zip(facts.text("dataSource")) {
            self.learn_datasource(&id, &datasource);
        }
        out.push('{');
        for (key, value) in &members {
            let Some((alias, under)) = self.key(key, keys, place) else { continue };
            let field = if under == Role::Plain { &**key } else { "" };
            match field {
                "rows" if facts.kind == "inline" => {
                    open(key, out);
                    *out += &format!("[{}]", vec!["[]"; value.items().count()].join(","));
                }
                "rows" | "records" if value.is_array() => {
                    let is_servers = facts.has("server");
                    let Some(table) = self.result_table(object, *value, is_servers) else { continue };
                    let (columns, rows) = table?;
                    open("dataSchema", out);
                    *out += columns;
                    open("rows", out);
                    *out += &rows;
                }
                "dataSchema" => {}
                // Rows under any other name.
                _ if !field.is_empty() && value.items().next().is_some_and(Json::is_array) => {}
                "columns" if facts.has("records") || facts.has("rows") => {}
                EMPTIED => {
                    open(key, out);
                    *out += "{}";
                }
                _ => {
                    open(&alias, out);
                    let role = role_of_value(key, under, &facts, place);
                    self.value(*value, Place { key: field, under, role, ..place }, out)?;
                }
            }
        }
        out.push('}');
        Ok(())
    }

    /// What to write for `key`, and what it turned out to be. `None` leaves the member out.
    fn key(&mut self, key: &str, role: Role, place: Place) -> Option<(String, Role)> {
        let role = match role {
            Role::Plain if is_instance(key) || is_address(key) && !is_figure(key) => Role::Server,
            Role::Plain if is_segment(key) => Role::Segment,
            Role::Plain if is_typed_table(key) => Role::Table,
            // A routing table before Pinot 1.4 prints a list of segments as a key.
            Role::Plain if place.under == Role::Server && key.starts_with('[') => {
                let names: Vec<_> = key.trim_matches(['[', ']']).split(", ").map(|name| self.segment(name)).collect();
                return Some((format!("[{}]", names.join(", ")), Role::Server));
            }
            Role::Plain if is_figure(key) || key.split('_').all(is_digits) => return Some((key.to_owned(), Role::Id)),
            Role::Plain if place.key == "listFields" && key != "TAG_LIST" => Role::Id,
            Role::Plain => return is_field(key).then(|| (key.to_owned(), role)),
            role => role,
        };
        let alias = match key.split_once('_') {
            // An operator's id starts with its class.
            Some((class, _)) if place.key == "operatorStats" && is_term(class) => {
                format!("{class}_{}", self.of(Class::Other, key))
            }
            _ => self.named(key, role),
        };
        Some((alias, role))
    }

    fn string(&mut self, text: &str, place: Place) -> Result<String, Error> {
        if place.role != Role::Plain {
            return Ok(self.named(text, place.role));
        }
        if place.key == "serverStats" {
            return Ok(self.server_stats(text));
        }
        // ZooKeeper's records, traces and Druid's plans hold JSON in strings.
        if let Some(inner) = Json::parse(text).ok().filter(|inner| inner.is_object() || inner.is_array()) {
            let mut out = String::new();
            return self.value(inner, place, &mut out).map(|()| out);
        }
        let plan = if text.contains('(') { self.druid_text(text)? } else { String::new() };
        Ok(match text {
            _ if !plan.is_empty() => plan,
            _ if is_instance(text) || is_address(text) && !is_figure(text) => self.server(text),
            _ if is_segment(text) => self.segment(text),
            _ if is_typed_table(text) => self.table(text),
            _ if is_figure(text) || is_setting(text) || is_generic(text) => text.to_owned(),
            _ => self.of(Class::Other, text),
        })
    }

    fn named(&mut self, text: &str, role: Role) -> String {
        match role {
            Role::Table => self.table(text),
            // Calcite's text has `__join__` and its like in the place of a query's input.
            Role::Datasource if text.starts_with("__") && text.ends_with("__") && is_term(text) => text.to_owned(),
            Role::Datasource => self.of(Class::Table, text),
            Role::Server => self.server(text),
            Role::Segment if text.contains("://") => self.segment(text.rsplit('/').next().unwrap_or_default()),
            Role::Segment => self.segment(text),
            Role::Column => self.column_name(text),
            Role::Topic => self.of(Class::Topic, text),
            Role::Group => self.group(text),
            Role::Label => self.label(text),
            Role::Literal => self.literal(text),
            // The condition of a cross join.
            Role::Expression if text == "1" => text.to_owned(),
            Role::Sql | Role::Expression => self.expression(text, Dialect::Sql),
            Role::Operator => self.operator(text),
            Role::Message => self.message(text),
            Role::Lineage if is_number(text) || is_among(text, "COMPLETED IN_PROGRESS REVERTED") => text.to_owned(),
            Role::Lineage => text.split(',').map(|segment| self.segment(segment)).collect::<Vec<_>>().join(","),
            Role::Id if is_number(text) || text.strip_prefix("shardId-").is_some_and(is_digits) => text.to_owned(),
            Role::Id | Role::Plain => self.of(Class::Other, text),
        }
    }
}

fn is_field(key: &str) -> bool {
    let lower = key.to_ascii_lowercase();
    let is_secret = lower.ends_with("key") || CREDENTIALS.iter().any(|word| lower.contains(word));
    (is_term(key) || is_declared(key)) && !DROPPED.contains(&key) && !is_secret
}

/// A word of the system's or one of its classes. Other words with dots or hyphens between them may be a host's name.
fn is_setting(text: &str) -> bool {
    is_term(text) && (!text.contains(['.', '-']) || text.starts_with("org.apache."))
}

/// `COMPLEX<json>`.
fn is_generic(text: &str) -> bool {
    text.strip_suffix('>')
        .and_then(|text| text.split_once('<'))
        .is_some_and(|(outer, inner)| is_term(outer) && is_term(inner))
}
