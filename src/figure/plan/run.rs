//! What a query cost and what went wrong, and its raw fields.

use crate::figure::{Block, Cell, Column, Paint, Row, Section, Stat, Table};
use crate::format;
use crate::plan::{Query, Statistics, Value};

/// Stack traces are long, and servers repeat them.
const MOST_FULL_MESSAGES: usize = 20;

pub fn exceptions(query: &Query) -> Option<Section> {
    let all = query.responses().flat_map(|response| response.statistics.exceptions());
    let row = |exception: &crate::plan::exception::Exception| {
        let title = Cell::code(exception.title()).paint(Paint::Error);
        Row::new(vec![title, Cell::text(exception.meaning().cause), Cell::text(exception.gist())])
    };
    let rows: Vec<Row> = all.map(row).collect();
    let columns = ["Error", "Means that", "Message"].map(Column::text).into();
    (!rows.is_empty()).then(|| Section::new("Exceptions").with(Block::Table(Table::new("Exceptions", columns, rows))))
}

pub fn cost(query: &Query) -> Option<Section> {
    let figures = &query.run.as_ref()?.statistics;
    figures.fields().next()?;
    let count = |key| figures.count(key);
    let stat =
        |label, key, show: fn(u64) -> String| Stat::new(label, count(key).map_or(format::UNKNOWN.to_owned(), show));
    let detail = |text: Option<String>| text.unwrap_or_default();
    let docs = count("numDocsScanned").filter(|docs| *docs > 0);
    let per_doc = |key| Some(count(key).filter(|entries| *entries > 0)? as f64 / docs? as f64);
    let share = |(docs, total): (u64, u64)| {
        format!("{} of {}", format::percent(docs as f64 / total as f64), format::count(total))
    };
    let reduce =
        count("brokerReduceTimeMs").filter(|time| *time > 0 && query.engine() == crate::plan::Engine::SingleStage);
    let servers = count("numServersResponded").zip(count("numServersQueried"));
    let servers =
        servers.map(|(responded, queried)| format!("{} of {}", format::count(responded), format::count(queried)));
    let stats = vec![
        stat("Time", "timeUsedMs", |time| format::duration(time as f64))
            .detail(detail(reduce.map(|time| format!("{} merging on the broker", format::duration(time as f64))))),
        stat("Docs matched", "numDocsScanned", format::count)
            .detail(detail(count("numDocsScanned").zip(count("totalDocs").filter(|total| *total > 0)).map(share))),
        stat("Entries scanned in the filter", "numEntriesScannedInFilter", format::count).detail(detail(
            per_doc("numEntriesScannedInFilter").map(|each| format!("{} for each match", format::number(each))),
        )),
        stat("Entries read after it", "numEntriesScannedPostFilter", format::count).detail(detail(
            per_doc("numEntriesScannedPostFilter").map(|each| format!("{} for each match", format::number(each))),
        )),
        Stat::new("Servers responded", servers.unwrap_or(format::UNKNOWN.to_owned()))
            .paint(if figures.silent_servers() > 0 { Paint::Error } else { Paint::Neutral }),
        limits(figures),
    ];
    Some(Section::new("Run").with(Block::Stats(stats)))
}

fn limits(figures: &Statistics) -> Stat {
    let flags: Vec<_> =
        figures.fields().filter(|(key, _)| key.ends_with("Reached") || *key == "groupsTrimmed").collect();
    let reached: Vec<&str> =
        flags.iter().filter(|(_, value)| **value == Value::Flag(true)).map(|(key, _)| *key).collect();
    match reached.len() {
        0 => Stat::new("Limits reached", if flags.is_empty() { format::UNKNOWN } else { "none" }),
        count => {
            Stat::new("Limits reached", format::count(count)).detail(format::list(&reached, 3)).paint(Paint::Warning)
        }
    }
}

pub fn raw_fields(query: &Query) -> Vec<Section> {
    let section = |response: &crate::plan::Response| {
        let figures = &response.statistics;
        let mut facts: Vec<_> = figures.fields().map(|(key, value)| (key.to_owned(), value.display())).collect();
        let messages = figures.exceptions().iter().take(MOST_FULL_MESSAGES);
        facts.extend(messages.map(|exception| (exception.title(), exception.message.clone())));
        let title = if response.is_explain() { "Raw fields of the EXPLAIN" } else { "Raw fields" };
        (!facts.is_empty()).then(|| Section::new(title).collapsed().with(Block::Facts(facts)))
    };
    query.responses().filter_map(section).collect()
}
