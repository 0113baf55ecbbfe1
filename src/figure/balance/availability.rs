//! What is on no server or short of replicas, by datasource and time.

use super::grid::DATASOURCE;
use super::tables;
use crate::Options;
use crate::balance::Model;
use crate::balance::availability::{Datasource, Standing};
use crate::balance::cost::Interval;
use crate::balance::measure::Timeline;
use crate::figure::{Block, Cell, Column, Heading, Heatmap, Key, Paint, Row, Scale, Section, Table};
use crate::format::{self, Unit};

const MOST_ROWS: usize = 24;
const MOST_COLUMNS: usize = 130;

/// In the order of [`Standing`], from `Unwanted` on.
const STATES: [(Paint, &str); 5] = [
    (Paint::Muted, "not loaded, by rule"),
    (Paint::Neutral, "served"),
    (Paint::Series(0), "fewer replicas than its neighbours"),
    (Paint::Warning, "short of replicas"),
    (Paint::Error, "on no server"),
];

/// Nothing, unless there is trouble or nothing else to show.
pub fn sections(model: &Model, options: &Options, is_alone: bool) -> Vec<Section> {
    let availability = model.availability();
    let mut rows: Vec<&Datasource> = availability.troubled().collect();
    if !(is_alone && availability.is_known) && rows.is_empty() {
        return Vec::new();
    }
    rows.sort_by_key(|row| std::cmp::Reverse((row.unserved.count, row.short.count)));
    let has_trouble = !rows.is_empty();
    rows.extend(availability.datasources.iter().filter(|row| !row.is_troubled()));
    let mut sections = Vec::from_iter(heatmap(model, &rows[..rows.len().min(MOST_ROWS)]).filter(|_| has_trouble));
    sections.push(Section::new("Availability by datasource").with(Block::Table(table(model, &rows, options))));
    let catalog = &model.inventory.catalog;
    let is_chosen = |segment: &u32| {
        options.get(DATASOURCE).is_none_or(|name| name == catalog.datasources.name(catalog.chunk(*segment).datasource))
    };
    for (standing, title) in
        [(Standing::Unserved, "Segments on no server"), (Standing::Short, "Segments short of replicas")]
    {
        let segments: Vec<u32> = availability.with(standing).filter(is_chosen).collect();
        if !segments.is_empty() {
            sections.push(Section::new(title).collapsed().with(Block::Table(tables::segments(
                title,
                catalog.clone(),
                segments,
                None,
            ))));
        }
    }
    sections
}

fn heatmap(model: &Model, rows: &[&Datasource]) -> Option<Section> {
    let (catalog, standings) = (&model.inventory.catalog, &model.availability().standings);
    let rows: Vec<&Datasource> = rows.iter().copied().filter(|row| row.segments.is_some()).collect();
    let mut row_of = vec![None; catalog.datasources.count()];
    for (at, row) in rows.iter().enumerate() {
        row_of[catalog.datasources.find(&row.name)? as usize] = Some(at);
    }
    let listed = standings.iter().zip(0..).filter(|(standing, _)| **standing != Standing::Unlisted);
    let marks = listed.filter_map(|(standing, segment)| {
        let chunk = catalog.chunk(segment);
        Some((chunk.interval, row_of[chunk.datasource as usize]?, *standing))
    });
    let mut marks: Vec<(Interval, usize, Standing)> = marks.collect();
    marks.dedup();
    let finite = || marks.iter().map(|(interval, ..)| *interval).filter(|interval| !interval.is_unbounded());
    let troubled = marks.iter().filter(|(interval, row, _)| rows[*row].is_troubled() && !interval.is_unbounded());
    let range =
        troubled.map(|(interval, ..)| *interval).reduce(Interval::hull).or_else(|| finite().reduce(Interval::hull))?;
    let timeline = Timeline::folded(range, finite(), MOST_COLUMNS);
    let width = timeline.edges.len() - 1;
    let mut values = vec![f64::NAN; rows.len() * width];
    for (interval, row, standing) in &marks {
        let first = timeline.edges[1..].partition_point(|end| *end <= interval.start());
        let last = timeline.edges[..width].partition_point(|start| *start < interval.end());
        for value in values[row * width..].iter_mut().take(last).skip(first) {
            *value = value.max(f64::from(*standing as u8 - Standing::Unwanted as u8));
        }
    }
    let has_data = |cells: &[f64]| cells.iter().any(|value| !value.is_nan());
    let rows: Vec<&Datasource> =
        rows.into_iter().zip(values.chunks(width)).filter(|(_, cells)| has_data(cells)).map(|(row, _)| row).collect();
    let mut values: Vec<f64> = values.chunks(width).filter(|cells| has_data(cells)).flatten().copied().collect();
    // The legend names only what is drawn.
    let drawn: Vec<usize> = (0..STATES.len()).filter(|state| values.contains(&(*state as f64))).collect();
    for value in values.iter_mut().filter(|value| !value.is_nan()) {
        *value = drawn.partition_point(|state| (*state as f64) < *value) as f64;
    }
    let heading =
        |row: &&Datasource| Heading { id: row.name.clone(), label: row.name.clone(), paint: paint(row), action: None };
    let column = |column: Interval| Heading { label: crate::time::readable(column.start()), ..Heading::default() };
    let heatmap = Heatmap {
        title: "Availability by time".to_owned(),
        rows: rows.iter().map(heading).collect(),
        columns: timeline.columns().map(column).collect(),
        values,
        measure: "worst segment".to_owned(),
        scale: Scale::States(drawn.into_iter().map(|state| Key::new(STATES[state].0, STATES[state].1)).collect()),
        edges: timeline.edges.iter().map(|edge| *edge as f64).collect(),
        ..Heatmap::default()
    };
    let caption = format!(
        "It spans the data of the datasources in trouble. Each cell shows its worst segment. Each column is {}, in UTC.",
        timeline.stride
    );
    Some(Section::new("Availability by time").caption(caption).with(Block::Heatmap(heatmap)))
}

fn paint(row: &Datasource) -> Paint {
    match (row.is_unserved(), row.is_short()) {
        (true, _) => Paint::Error,
        (false, true) => Paint::Warning,
        (false, false) => Paint::Neutral,
    }
}

fn table(model: &Model, rows: &[&Datasource], options: &Options) -> Table {
    let has_status = model.coordination().load_status.values().any(|status| status.replicas.is_some());
    let count = |count: Option<usize>, paint| {
        Cell::number(count.map(|count| count as f64), Unit::Number).paint(if count > Some(0) {
            paint
        } else {
            Paint::Muted
        })
    };
    let row = |row: &&Datasource| {
        let mut cells = vec![
            Cell::code(&row.name),
            count(row.segments, Paint::Neutral),
            count(row.unserved.known(), Paint::Error),
            count(row.short.known(), Paint::Warning),
        ];
        let missing = row.missing_replicas.iter().map(|(tier, count)| format!("{} in {tier}", format::count(*count)));
        cells.extend(has_status.then(|| Cell::text(format::list(&missing.collect::<Vec<_>>(), 3))));
        let is_chosen = options.get(DATASOURCE) == Some(&row.name);
        Row::new(cells)
            .selected(is_chosen)
            .action(Options::new().with(DATASOURCE, if is_chosen { "" } else { &row.name }))
    };
    let mut columns = vec![Column::text("Datasource")];
    columns.extend(["Segments", "On no server", "Short of replicas"].map(Column::number));
    columns.extend(has_status.then(|| Column::text("Replicas to load")));
    Table::new("Availability by datasource", columns, rows.iter().map(row).collect())
}
