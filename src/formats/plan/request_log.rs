//! Druid's request log. A line is a time, an address, the statistics, and a native query or SQL with its context, also
//! behind a logger's prefix. The emitter writes the same as one JSON object.

use std::borrow::Cow;

use memchr::memmem;

use crate::formats::{Answer, Claim, Format, Glance, Intake, written_by};
use crate::hashing::fingerprint;
use crate::note::Note;
use crate::paste::ending::Ending;
use crate::paste::json::{Cursor, Json};
use crate::paste::{Document, Kind, ReadError};
use crate::plan::druid::flat::{self, Value};
use crate::plan::log::request::{self, Request};
use crate::plan::log::{Entry, Field, Source, Store, Values};
use crate::{View, format, time};

pub const FORMAT: Format = Format {
    id: "druid-request-log",
    label: "Druid request log",
    views: &[View::Plan],
    detect,
    read,
    redact: written_by!(|aliases, document| Ok(vec![aliases.request_log(document.text)])),
};

/// What `query/time` and `sqlQuery/time` end in.
pub(super) const SIGN: &str = "uery/time\":";

struct Line<'a> {
    /// When the query started.
    start: Option<i64>,
    stats: Json<'a>,
    sql: Option<Cow<'a, str>>,
    /// The native query, or the SQL's context.
    body: Json<'a>,
}

fn detect(glance: &Glance) -> bool {
    let has_sign = || memmem::find(glance.document.text.as_bytes(), SIGN.as_bytes()).is_some();
    (glance.is(Kind::Text) || glance.has_key("queryStats")) && has_sign()
}

/// The JSON in a line is offered again by itself, and would pass for a plan or a statement.
pub(in crate::formats) fn refuse_cell(document: &Document) -> Result<(), ReadError> {
    let is_stats = || {
        document.text.get(..40).unwrap_or(document.text).contains(SIGN)
            && Json::parse(document.text).is_ok_and(|stats| duration(stats).is_some())
    };
    // A long exception may push the start of its line out of sight.
    let above = document.line_above();
    let is_within_line =
        above.ends_with('}') && (above.contains(SIGN) || above.len() > 4000) && Line::of(above).is_none();
    match document.kind == Kind::Json && (is_within_line || is_stats()) {
        true => {
            Err(ReadError::new(0, "this is only a part of a line of Druid's request log")
                .with_hint("Paste whole lines."))
        }
        false => Ok(()),
    }
}

fn read(document: &Document, intake: &mut Intake) -> Answer {
    let (log, key) = (&mut intake.models.plan.log, fingerprint((SIGN, document.text.trim_ascii())));
    if log.entries_by_text.contains_key(&key) {
        intake.notes.push(Note::remark(super::REPEATED_LOG));
        return Ok(Some(Claim::Plain));
    }
    let is_cut = |line: &str| line.contains(SIGN) && Line::of(line).is_none();
    let (document, note) = document.up_to_cut(&|line, above| match is_cut(line)
        || above.contains(SIGN) && !line.contains(SIGN) && line.starts_with('2')
    {
        true => Ending::Cut(0),
        false => Ending::Whole,
    });
    let (first, mut damaged) = (log.store().entries.len(), 0);
    #[cfg(feature = "views")]
    let mut failed = foldhash::HashSet::default();
    for text in lines(&document).filter(|line| line.contains(SIGN)) {
        let Some(line) = Line::of(text) else {
            damaged += 1;
            continue;
        };
        #[cfg_attr(not(feature = "views"), allow(unused_variables, reason = "only logs keep exceptions"))]
        let Some((id, at, error)) = line.add_to(log.store_mut()) else { continue };
        // The SQL's line repeats the exception of its native query.
        #[cfg(feature = "views")]
        if let Some(error) = error.filter(|_| failed.insert((id, at.map(|at| at / 60_000)))) {
            intake.models.logs.add_failed_request(&error, at, document.name);
        }
    }
    let entries = first..log.store().entries.len();
    if entries.is_empty() {
        return Ok(None);
    }
    log.entries_by_text.insert(key, entries);
    log.store_mut().errors += damaged;
    intake.notes.extend(note);
    let lines = format::plural(damaged, "line");
    intake.notes.extend(
        (damaged > 0).then(|| Note::unread(format!("Skipped {lines} of the request log whose JSON is not whole."))),
    );
    Ok(Some(Claim::Plain))
}

fn lines<'a>(document: &Document<'a>) -> Box<dyn Iterator<Item = &'a str> + 'a> {
    match Json::parse(document.text).ok().filter(|_| document.kind == Kind::Json) {
        Some(json) => Box::new(json.items().chain(json.is_object().then_some(json)).map(|event| event.text)),
        None => Box::new(document.text.lines()),
    }
}

fn duration(stats: Json) -> Option<u64> {
    stats.get("sqlQuery/time").or(stats.get("query/time"))?.text.parse().ok()
}

impl<'a> Line<'a> {
    fn of(line: &'a str) -> Option<Line<'a>> {
        let opening = if line.starts_with('{') { 0 } else { line[..line.find(SIGN)?].rfind('{')? };
        let mut cursor = Cursor::new(&line[opening..]);
        let first = cursor.value().ok()?;
        if let Some(stats) = first.get("queryStats") {
            let sql = first.get("sql").and_then(Json::as_str);
            let body = first.get(if sql.is_some() { "sqlQueryContext" } else { "query" })?;
            return Some(Line {
                start: first.get("timestamp").and_then(|at| time::parse(&at.to_text())),
                stats,
                sql,
                body,
            });
        }
        let (second, start) = (
            cursor.value().ok().filter(|second| second.is_object())?,
            line[..opening].split_whitespace().filter_map(time::parse).next_back(),
        );
        let is_native = second.text.starts_with("{\"queryType\"");
        let sql = (!is_native).then(|| second.get("query")?.as_str()).flatten();
        let body = if sql.is_some() { second.get("context").unwrap_or(second) } else { second };
        Some(Line { start, stats: first, sql, body })
    }

    fn error(&self) -> Option<Cow<'a, str>> {
        let has_failed = self.stats.get("success").and_then(Json::as_bool) == Some(false);
        has_failed.then(|| self.stats.get("exception").and_then(Json::as_str).unwrap_or("The query failed".into()))
    }

    /// Gives the request's id, its end and its exception.
    fn add_to(&self, store: &mut Store) -> Option<(i64, Option<i64>, Option<Cow<'a, str>>)> {
        let (millis, error) = (duration(self.stats)?, self.error());
        let slots = flat::index(&mut self.body.cursor()).ok()?;
        let native = self.sql.is_none().then_some(Value(&slots));
        let context = native.map_or(Some(Value(&slots)), |query| query.get("context"));
        let id = context.map(|context| context.text(&["sqlQueryId", "queryId"])).unwrap_or_default();
        let is_of_sql = native.is_some() && context.is_some_and(|context| context.get("sqlQueryId").is_some());

        let mut values = Values::default();
        values.set(Field::TimeUsedMs, millis);
        if let Some(has_succeeded) = self.stats.get("success").and_then(Json::as_bool) {
            values.set(Field::Exceptions, u64::from(!has_succeeded));
        }
        let figure = |keys: [&str; 2]| keys.iter().find_map(|key| self.stats.get(key)?.text.parse().ok());
        let tables =
            native.map(request::tables).or_else(|| Some(crate::plan::sql::table(self.sql.as_ref()?)?.to_owned()));
        let request = Request {
            id: id.as_ref().into(),
            outline: native.map(|query| store.add_outline(query)),
            native: native.map(|query| query.json().text.into()),
            error: error.as_ref().map(|error| store.statements.add(&format::clip(error, 2000))),
            planning_ms: figure(["sqlQuery/planningTimeMs", ""]),
            bytes: figure(["sqlQuery/bytes", "query/bytes"]),
        };
        let entry = Entry {
            source: if is_of_sql { Source::Server } else { Source::Broker },
            request_id: request::number(&id, store.entries.len()),
            at: self.start.map(|start| start.saturating_add_unsigned(millis)),
            table: store.names.add(&tables.unwrap_or_default()),
            statement: self.sql.as_ref().map(|sql| store.statements.add(sql)),
            request: Some(store.requests.len() as u32),
            values: store.pack(&values),
            ..Entry::default()
        };
        let added = (entry.request_id, entry.at, error);
        store.requests.push(request);
        store.entries.push(entry);
        Some(added)
    }
}

#[cfg(feature = "views")]
impl crate::formats::redact::Aliases {
    pub(in crate::formats) fn request_log(&mut self, text: &str) -> String {
        use crate::formats::redact::Dialect;
        use crate::paste::json::quote;

        let kind = if text.starts_with(['{', '[']) { Kind::Json } else { Kind::Text };
        let mut out = String::new();
        for line in lines(&Document::new(kind, text)).filter_map(Line::of) {
            let figures = line.stats.entries().filter(|(key, value)| {
                let is_known = ["query/", "sqlQuery/"]
                    .iter()
                    .any(|lead| key.strip_prefix(lead).is_some_and(crate::formats::redact::vocabulary::is_term));
                is_known && value.as_i64().is_some() || key == "success" && value.as_bool().is_some()
            });
            let mut stats: Vec<String> = figures.map(|(key, value)| format!("\"{key}\":{}", value.text)).collect();
            stats.extend(line.error().map(|error| format!("\"exception\":{}", quote(&self.message(&error)))));
            let Ok(mut body) = self.json(line.body.text) else { continue };
            if let Some(sql) = &line.sql {
                body = format!(r#"{{"query":{},"context":{body}}}"#, quote(&self.expression(sql, Dialect::Sql)));
            }
            out += &format!("{}\t-\t{{{}}}\t{body}\n", line.start.map_or("-".to_owned(), time::iso), stats.join(","));
        }
        out
    }
}
