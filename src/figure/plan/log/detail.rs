//! One query of a log: its statistics and findings, and each server's part in it.

use super::super::{druid, funnel, run};
use super::tables::columns;
use crate::diagnosis::Snippet;
use crate::figure::{Block, Cell, Paint, Row, Section, Stat, Table};
use crate::format::Unit;
use crate::plan::log::{Field, Queries, Query};
use crate::{Finding, plan};

/// `findings` are shown with it: those that the list at the top of the page lacks.
pub fn sections(log: &Queries, query: &Query, response: &plan::Query, findings: &[Finding]) -> Vec<Section> {
    let mut summary = run::cost(response).unwrap_or_default();
    summary.title = format!("Request {}", log.store.id(log.entry(query)));
    if let Some(request) = log.request(query) {
        let figure = |label, value: Option<u64>, unit: Unit| {
            Stat::new(label, unit.format(value.map_or(f64::NAN, |value| value as f64)))
        };
        summary.blocks.push(Block::Stats(vec![
            figure("Time", query.time_ms.map(u64::from), Unit::Millis),
            figure("Planning", request.planning_ms, Unit::Millis),
            figure("Result size", request.bytes, Unit::Bytes),
        ]));
        summary.blocks.extend(
            log.error(query)
                .map(|error| Block::Code(Snippet { label: "Exception".to_owned(), text: error.to_string() })),
        );
    } else if log.entry(query).source == plan::log::Source::Server {
        summary.caption =
            "The broker's line is not in the paste. Counts are summed over the servers' lines; times are the slowest's.".to_owned();
    }
    let callout = |finding: &Finding| {
        Block::Callout(finding.severity.into(), format!("{}. {} {}", finding.title, finding.evidence, finding.fix))
    };
    summary.blocks.extend(findings.iter().map(callout));
    summary.blocks.extend(
        log.statement(query).map(|sql| Block::Code(Snippet { label: "Query".to_owned(), text: sql.to_owned() })),
    );
    if log.request(query).is_some() {
        let plan = response.druid().map(|plan| druid::sections(plan, &crate::Options::new()));
        return [vec![summary], plan.unwrap_or_default()].concat();
    }
    let tables = [
        ("As the broker saw them.", replies(log, query)),
        ("A server's line does not name the server.", server_lines(log, query)),
    ];
    let tables = tables.into_iter().filter(|(_, table)| table.len > 0);
    let mut sections = vec![summary];
    sections
        .extend(tables.map(|(caption, table)| Section::new(&table.title).caption(caption).with(Block::Table(table))));
    sections.extend(funnel::section(response));
    sections.extend(run::raw_fields(response));
    sections
}

fn replies(log: &Queries, query: &Query) -> Table {
    let mut replies = log.replies(query).to_vec();
    replies.sort_by_key(|reply| std::cmp::Reverse(reply.delay_ms().unwrap_or(u32::MAX)));
    let millis = |millis: Option<u32>| Cell::number(millis.map(f64::from), Unit::Millis);
    let rows = replies.iter().map(|reply| {
        let [submit, _, _, deserialization, _] = reply.figures();
        let answer = match reply.delay_ms() {
            Some(delay) => millis(Some(delay)).bar(f64::from(delay) / f64::from(query.time_ms.unwrap_or(0))),
            None => Cell::text("no answer").paint(Paint::Error),
        };
        let size = Cell::number(reply.bytes().map(f64::from), Unit::Bytes);
        Row::new(vec![
            Cell::text(log.name(reply.server)),
            answer,
            size,
            millis(reply.delay_ms().and(deserialization)),
            millis(submit),
        ])
    });
    let columns = columns("Server", &["Answered in", "Response size", "Deserializing", "Submitted after"]);
    Table::new("Servers of this query", columns, rows.collect())
}

fn server_lines(log: &Queries, query: &Query) -> Table {
    const FIGURES: [(&str, Field, Unit); 6] = [
        ("Total", Field::TimeUsedMs, Unit::Millis),
        ("Queued", Field::SchedulerWaitMs, Unit::Millis),
        ("Running", Field::ExecutionMs, Unit::Millis),
        ("Segments", Field::SegmentsQueried, Unit::Number),
        ("Docs matched", Field::DocsScanned, Unit::Number),
        ("Scanned in the filter", Field::EntriesInFilter, Unit::Number),
    ];
    let rows = log.server_lines(query).map(|line| {
        let values = log.store.values(line);
        let figures = FIGURES.map(|(_, field, unit)| Cell::number(values.get(field).map(|value| value as f64), unit));
        Row::new([Cell::text(log.name(line.table))].into_iter().chain(figures).collect())
    });
    Table::new("Server lines of this query", columns("Table", &FIGURES.map(|(title, ..)| title)), rows.collect())
}
