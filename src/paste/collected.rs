//! The plain log inside what a collector exports, or a JSON layout writes: one record for each line of it.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::edited::Edited;
use super::json::Json;
use super::table::{self, is_titled};
use super::{Document, Kind, first_line, head, log, offset_in};
use crate::note::{Note, NoteKind};
use crate::{format, time};

/// Where JSON keeps its list of records. `*` is each item of a list.
const LISTS: [&[&str]; 7] = [
    &[],                                // gcloud, Grafana, CloudWatch's console
    &["events"],                        // CloudWatch
    &["results"],                       // CloudWatch Logs Insights, Splunk
    &["hits", "hits"],                  // Elastic
    &["data", "result", "*", "values"], // Loki
    &["data"],                          // Datadog
    &["entries"],                       // Cloud Logging
];

/// Objects in a record whose fields count as its own: Splunk's, Elastic's, Datadog's, Cloud Logging's and Log4j's.
const BODIES: [&str; 5] = ["result", "_source", "attributes", "jsonPayload", "instant"];

/// The names of a field or column, best first. Case and punctuation do not count: `@message` is `message`.
const MESSAGES: [&str; 8] = ["_raw", "log", "textPayload", "message", "msg", "line", "content", "jsonPayload.message"];
const TIMES: [&str; 7] = ["tsNs", "timestamp", "time", "date", "ts", "timeMillis", "epochSecond"];
const TRACES: [&str; 4] = ["error.stack_trace", "stack_trace", "exception", "error.message"];
const LEVELS: [&str; 4] = ["level", "log.level", "severity", "status"];

/// Where an export says that its search did not finish, and with which values.
const UNFINISHED: [(&[&str], &[&str]); 4] = [
    (&["timed_out"], &["true"]),                                                // Elastic
    (&["terminated_early"], &["true"]),                                         // Elastic
    (&["status"], &["Scheduled", "Running", "Failed", "Cancelled", "Timeout"]), // CloudWatch Logs Insights
    (&["meta", "status"], &["timeout"]),                                        // Datadog
];

/// So many of [`MESSAGES`] hold a line exactly as it was written, and need no time beside them.
const VERBATIM: usize = 2;

const MOST_CAUSES: usize = 16;

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

struct Record<'a> {
    offset: usize,
    message: Cow<'a, str>,
    is_verbatim: bool,
    time: Option<i64>,
    level: Option<Cow<'a, str>>,
}

/// `None` stands for an item that is no record.
type Records<'a> = Vec<Option<Record<'a>>>;

/// The log, oldest line first, and notes on what is missing from it. `None` unless `text` starts with a record.
pub fn log(kind: Kind, text: &str) -> Option<(Edited, Vec<Note>)> {
    let mut notes = Vec::new();
    let records = match kind {
        Kind::Json => in_json(Json { text, offset: 0 }),
        Kind::JsonLines => {
            let lines = text.lines().map(str::trim_ascii).filter(|line| line.starts_with('{'));
            let record = |line| Some(Record { offset: offset_in(text, line), ..from_json(Json::parse(line).ok()?)? });
            if_first_is_one(lines.map(record))
        }
        Kind::Text => in_table(text, &mut notes),
    }?;
    let count = records.len();
    let records: Vec<Record> = records.into_iter().flatten().collect();
    if records.len() < count {
        let missing = format::plural(count - records.len(), "record");
        notes.push(Note::new(
            NoteKind::Unread,
            format!("Skipped {missing} of the exported log, for lack of a message."),
        ));
    }
    if kind == Kind::Json && is_unfinished(Json { text, offset: 0 }) {
        let text = "The search behind the exported log did not finish or partly failed, so lines may be missing.";
        notes.push(Note::unread(text));
    }
    Some((written(&records), notes))
}

fn is_unfinished(export: Json) -> bool {
    export.at(&["_shards", "failed"]).and_then(Json::as_i64) > Some(0)
        || UNFINISHED.iter().any(|(path, values)| export.at(path).is_some_and(|own| values.contains(&&*own.to_text())))
}

pub fn is_record(value: Json) -> bool {
    from_json(value).is_some()
}

fn if_first_is_one<'a>(mut records: impl Iterator<Item = Option<Record<'a>>>) -> Option<Records<'a>> {
    Some([Some(records.next()??)].into_iter().chain(records).collect())
}

fn in_json(json: Json<'_>) -> Option<Records<'_>> {
    let listed = LISTS.iter().find_map(|path| {
        let lists = path.iter().fold(vec![json], |values, key| match *key {
            "*" => values.into_iter().flat_map(Json::items).collect(),
            key => values.into_iter().filter_map(|value| value.get(key)).collect(),
        });
        let read = if path.ends_with(&["values"]) { from_pair } else { from_json };
        if_first_is_one(lists.into_iter().flat_map(Json::items).map(read))
    });
    // A lone object with a time and a message is more likely the answer of a call that failed.
    let is_loggers = || LEVELS[..2].iter().any(|level| json.get(level).is_some());
    listed.or_else(|| Some(vec![Some(from_json(json).filter(|record| record.is_verbatim || is_loggers())?)]))
}

/// Loki's `[time, line]`.
fn from_pair(pair: Json<'_>) -> Option<Record<'_>> {
    let names = ["time", "line"].map(Cow::Borrowed);
    from_fields(&names.into_iter().zip(pair.items()).collect::<Vec<_>>(), pair.offset)
}

fn from_json(record: Json<'_>) -> Option<Record<'_>> {
    let mut fields: Vec<_> = record.entries().collect();
    let bodies = fields.iter().filter(|(key, _)| BODIES.contains(&&**key));
    fields.extend(bodies.flat_map(|(_, body)| body.entries()).collect::<Vec<_>>());
    // Logs Insights lists them.
    fields.extend(record.items().map_while(|field| Some((field.get("field")?.as_str()?, field.get("value")?))));
    let mut own = from_fields(&fields, record.offset)?;
    let thrown = std::iter::successors(record.get("thrown"), |thrown| thrown.get("cause")).take(MOST_CAUSES);
    for (depth, thrown) in thrown.enumerate() {
        let [class, message] =
            ["name", "message"].map(|key| thrown.get(key).and_then(Json::as_str).unwrap_or_default());
        *own.message.to_mut() += &format!("\n{}{class}: {message}", if depth > 0 { "Caused by: " } else { "" });
    }
    Some(own)
}

fn from_fields<'a>(fields: &[(Cow<str>, Json<'a>)], offset: usize) -> Option<Record<'a>> {
    let field = |name: &str| {
        let mut named = fields.iter().filter(|(key, _)| is_titled(key, name)).map(|(_, value)| *value);
        named.find(|value| !value.is_object() && !value.is_array() && !value.is_null()).map(Json::to_text)
    };
    record(&field, offset)
}

fn record<'a>(field: &dyn Fn(&str) -> Option<Cow<'a, str>>, offset: usize) -> Option<Record<'a>> {
    let (rank, message) = MESSAGES.iter().enumerate().find_map(|(rank, name)| Some((rank, field(name)?)))?;
    let trace = TRACES.iter().find_map(|name| field(name)).filter(|trace| rank >= VERBATIM && !trace.is_empty());
    let message = if let Some(trace) = trace { format!("{message}\n{trace}").into() } else { message };
    let mut times = TIMES.iter().filter_map(|name| field(name)).peekable();
    (rank < VERBATIM || times.peek().is_some()).then(|| Record {
        offset,
        message,
        is_verbatim: rank < VERBATIM,
        time: times.find_map(|text| instant(&text)),
        level: LEVELS.iter().find_map(|name| field(name)),
    })
}

fn in_table<'a>(text: &'a str, notes: &mut Vec<Note>) -> Option<Records<'a>> {
    let header = first_line(head(text, 1 << 14));
    let has =
        |names: &[&str]| header.split([',', ';', '\t']).any(|cell| names.iter().any(|name| is_titled(cell, name)));
    if !has(&MESSAGES) || !(has(&TIMES) || header.contains(MESSAGES[0])) {
        return None;
    }
    let (whole, cut) = table::up_to_cut(&Document::new(Kind::Text, text));
    notes.extend(cut);
    let (mut columns, mut width, mut records) = (Vec::new(), 0, Vec::new());
    let mut visit = |row: &table::Row<'a, '_>| {
        if width == 0 {
            let place = |name: &&'static str| Some((*name, row.cells.iter().position(|cell| is_titled(cell, name))?));
            columns = MESSAGES.iter().chain(&TIMES).chain(&LEVELS).filter_map(place).collect();
            width = row.cells.len();
        } else {
            let cell = |name: &str| {
                let (_, place) = columns.iter().find(|(known, _)| *known == name)?;
                row.cells.get(*place).filter(|cell| !cell.is_empty()).cloned()
            };
            // With more cells than the header, the message was split at its own commas.
            records.push(record(&cell, row.offset).filter(|_| row.cells.len() <= width));
        }
        ControlFlow::Continue(())
    };
    table::rows(&whole, &mut visit).ok()?;
    if_first_is_one(records.into_iter())
}

/// A timestamp as logs or Kibana (`Aug 30, 2023 @ 08:54:39.342`) write it, or a count since the epoch in any unit.
fn instant(text: &str) -> Option<i64> {
    let counted = || {
        let count = format::parse_number(text).filter(|count| (1e9..1e19).contains(count))?;
        [1e3, 1.0, 1e-3, 1e-6].into_iter().map(|scale| (count * scale).round() as i64).find(|ms| *ms < 10_i64.pow(13))
    };
    let spelled = || {
        let [month, day, year, "@", clock] = text.split(' ').collect::<Vec<_>>()[..] else { return None };
        let month = MONTHS.iter().position(|name| *name == month)? + 1;
        time::parse(&format!("{year}-{month:02}-{:0>2} {clock}", day.trim_end_matches(',')))
    };
    time::parse_prefix(text).map(|(millis, _)| millis).or_else(counted).or_else(spelled)
}

fn written(records: &[Record]) -> Edited {
    let own_times: Vec<_> = records.iter().map(|record| log::parse(first_line(&record.message)).time).collect();
    let has_own_times = own_times.iter().any(Option::is_some);
    let times: Vec<i64> = records.iter().zip(&own_times).filter_map(|(record, own)| record.time.or(*own)).collect();
    let mut order: Vec<usize> = (0..records.len()).collect();
    // Most collectors list the newest first.
    if times.windows(2).map(|pair| pair[1].cmp(&pair[0]) as i64).sum::<i64>() < 0 {
        order.reverse();
    }
    let mut out = Edited::default();
    for index in order {
        let Record { offset, message, is_verbatim, time, level } = &records[index];
        // Among lines with their own time, one without goes on from the line above, as a stack trace does.
        let is_whole_line = *is_verbatim
            || own_times[index].is_some()
            || (has_own_times && (level.is_none() || message.starts_with(['\t', ' '])))
            || (message.starts_with('{') && Json::parse(message).is_ok_and(is_record));
        if !is_whole_line {
            let level = level.as_deref().unwrap_or_default().to_ascii_uppercase();
            out.push(format!("{} {level} ", time.map(time::iso).unwrap_or_default()).trim_start(), *offset);
        }
        out.push(message.trim_end(), *offset);
        out.text.push('\n');
    }
    out
}
