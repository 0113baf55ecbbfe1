//! The log's lists: servers, tables, shapes and queries. A click on a row narrows the page to it.

use std::rc::Rc;

use crate::figure::{Block, Cell, Column, Paint, Row, Section, Table};
use crate::format::{self, Unit};
use crate::plan::log::selection::{self, Selection};
use crate::plan::log::servers::{self, Server};
use crate::plan::log::summary::{Group, costliest};
use crate::plan::log::{Field, Queries, Query};
use crate::{Options, time};

/// Enough of a statement to recognise and search it; the clicked query shows all of it.
const SQL_CHARS: usize = 400;

pub fn servers(log: &Rc<Queries>, queries: &[&Query], selection: &Selection) -> Section {
    let (section, servers) = (Section::new("Servers").half(), servers::summarize(log, queries));
    if servers.is_empty() {
        return section
            .with(Block::Text("Servers are named only in the broker's lines for single-stage queries.".to_owned()));
    }
    let longest = servers.iter().filter_map(|server| server.delays.percentile(95)).fold(0.0, f64::max);
    let row = |server: &Server| {
        let (name, tail) = (log.name(server.name), server.delays.percentile(95));
        let paint = if server.is_slow { Paint::Warning } else { Paint::Neutral };
        let cells = vec![
            Cell::text(if server.is_slow { format!("{name} (slow)") } else { name.to_owned() }).paint(paint),
            Cell::number(server.delays.percentile(50), Unit::Millis),
            Cell::number(tail, Unit::Millis).bar(tail.unwrap_or(0.0) / longest).paint(paint),
            count(server.late.count, paint),
            count(server.silent, Paint::Error),
        ];
        narrowing(cells, selection::SERVER, name, selection.server == Some(server.name))
    };
    let table = Table::new(
        "Servers",
        columns("Server", &["Median", "p95", "Late", "Silent"]),
        servers.iter().map(row).collect(),
    );
    let caption = "Late: took three times as long as the median server, and 100 ms more. Silent: never answered, though others did.";
    section.caption(caption).with(Block::Table(table))
}

pub fn by_table(log: &Rc<Queries>, queries: &[&Query], selection: &Selection) -> Section {
    let (log, chosen) = (log.clone(), selection.table);
    let groups = costliest(queries, &|query| Some(query.table));
    let table = grouped(
        "Queries by table",
        "Table",
        groups,
        None,
        Box::new(move |key, figures| {
            let name = log.name(key);
            narrowing([vec![Cell::text(name)], figures].concat(), selection::TABLE, name, chosen == Some(key))
        }),
    );
    Section::new("By table").with(Block::Table(table))
}

pub fn by_shape(log: &Rc<Queries>, queries: &[&Query], selection: &Selection) -> Option<Section> {
    let (log, chosen) = (log.clone(), selection.shape);
    let groups = Some(costliest(queries, &|query| query.shape)).filter(|groups| !groups.is_empty())?;
    let table = grouped(
        "Queries by shape",
        "Shape",
        groups,
        (!log.is_druids()).then(|| log.totals_by(queries, &|query| query.shape, |own| [own.entries(), own.cpu_ms()])),
        Box::new(move |key, figures| {
            let shape = Cell::code(format::clip(&log.shapes[key as usize], SQL_CHARS));
            narrowing([vec![shape], figures].concat(), selection::SHAPE, &key.to_string(), chosen == Some(key))
        }),
    );
    Some(
        Section::new("By query shape")
            .caption("Queries that differ only in their literals, the costliest first.")
            .with(Block::Table(table)),
    )
}

fn grouped(
    title: &str,
    subject: &str,
    groups: Vec<Group>,
    scanned: Option<Vec<[Option<f64>; 2]>>,
    row: Box<dyn Fn(u32, Vec<Cell>) -> Row>,
) -> Table {
    let total: f64 = groups.iter().map(|group| group.latencies.total()).sum();
    let mut columns =
        columns(subject, &["Queries", "Total time", "Median", "p95", "p99", "Slowest", "Failed or wrong"]);
    columns.extend(scanned.iter().flat_map(|_| ["Entries", "CPU"].map(Column::number)));
    Table::lazy(title, columns, groups.len(), move |index| {
        let group = &groups[index];
        let time = group.latencies.total();
        let mut cells = vec![count(group.count, Paint::Neutral), Cell::number(time, Unit::Millis).bar(time / total)];
        cells.extend([50, 95, 99, 100].map(|percent| Cell::number(group.latencies.percentile(percent), Unit::Millis)));
        cells.push(count(group.problems, Paint::Error));
        if let Some([entries, cpu_ms]) = scanned.as_ref().map(|all| all[group.key as usize]) {
            cells.extend([Cell::number(entries, Unit::Number), Cell::number(cpu_ms, Unit::Millis)]);
        }
        row(group.key, cells)
    })
}

pub fn queries(log: &Rc<Queries>, queries: &[&Query], clicked: Option<u32>) -> Section {
    let places: Vec<usize> = queries.iter().filter_map(|query| log.list.element_offset(query)).collect();
    let (log, longest) = (log.clone(), f64::from(queries.first().and_then(|query| query.time_ms).unwrap_or(0)));
    let is_druids = log.is_druids();
    let mut columns = columns(
        "Ended",
        if is_druids { &["Latency", "Planning", "Result size"] } else { &["Latency", "Queued", "Docs scanned"] },
    );
    columns.extend(["Result", "Query", "Table", "Request"].map(Column::text));
    let table = Table::lazy("Queries", columns, places.len(), move |index| {
        let query = &log.list[places[index]];
        let millis = query.time_ms.map(f64::from);
        let unknown = || Cell::number(None, Unit::Number);
        let result = if query.outcome.is_problem() { Paint::Error } else { Paint::Muted };
        let (wait, size) = match log.request(query).filter(|_| is_druids) {
            Some(request) => (request.planning_ms, request.bytes),
            None => (query.split.map(|(waiting, _)| u64::from(waiting)), log.values(query).get(Field::DocsScanned)),
        };
        let cells = vec![
            query.at.map_or_else(unknown, |at| Cell::text(time::iso(at).replace('T', " ").trim_end_matches('Z'))),
            Cell::number(millis, Unit::Millis).bar(millis.unwrap_or(0.0) / longest),
            Cell::number(wait.map(|millis| millis as f64), Unit::Millis),
            Cell::number(size.map(|size| size as f64), if is_druids { Unit::Bytes } else { Unit::Number }),
            Cell::text(query.outcome.label()).paint(result),
            log.statement(query)
                .map_or_else(unknown, |sql| Cell::code(format::clip(sql, SQL_CHARS).replace(['\r', '\n'], " "))),
            Cell::text(log.name(query.table)),
            Cell::code(log.store.id(log.entry(query))),
        ];
        narrowing(cells, selection::ENTRY, &query.entry.to_string(), clicked == Some(query.entry))
    });
    Section::new("Queries").caption("The slowest first. Click one for its statistics.").with(Block::Table(table))
}

pub fn columns(subject: &str, figures: &[&str]) -> Vec<Column> {
    [Column::text(subject)].into_iter().chain(figures.iter().copied().map(Column::number)).collect()
}

/// A count that takes `paint` unless it is zero.
fn count(count: usize, paint: Paint) -> Cell {
    Cell::number(count as f64, Unit::Number).paint(if count > 0 { paint } else { Paint::Muted })
}

/// A row that sets `key`, or clears it when it is the selected one.
fn narrowing(cells: Vec<Cell>, key: &str, value: &str, is_selected: bool) -> Row {
    Row::new(cells).selected(is_selected).action(Options::new().with(key, if is_selected { "" } else { value }))
}
