//! The table behind a picture, for screen readers, exact values and CSV.

use super::heatmap::{cell_text, column_text};
use crate::figure::{Axis, Bars, Block, Cell, Chart, Column, Heatmap, Lanes, Paint, Row, Scale, Table, Tree};
use crate::format::Unit;

impl Block {
    /// The table behind a picture, or the table itself.
    pub fn table(&self) -> Option<Table> {
        match self {
            Block::Table(table) => Some(table.clone()),
            Block::Chart(chart) => Some(points(chart.clone())),
            Block::Lanes(lanes) => Some(spans(lanes.clone())),
            Block::Heatmap(heatmap) => Some(cells(heatmap.clone())),
            Block::Bars(bars) => Some(values(bars.clone())),
            Block::Tree(tree) => Some(operators(tree.clone())),
            _ => None,
        }
    }
}

fn points(chart: Chart) -> Table {
    let places = places(&mut chart.series.iter().map(|series| series.points.len()));
    let columns = vec![Column::text("Series"), axis_column(&chart.x, "x"), axis_column(&chart.y, "y")];
    Table::lazy(chart.title.clone(), columns, places.len(), move |index| {
        let series = &chart.series[places[index].0];
        let (x, y) = series.points[places[index].1];
        let name = if series.name.is_empty() { &chart.y.label } else { &series.name };
        Row::new(vec![Cell::text(name), Cell::number(x, chart.x.unit), Cell::number(y, chart.y.unit)])
    })
}

fn spans(lanes: Lanes) -> Table {
    let places = places(&mut lanes.lanes.iter().map(|lane| lane.spans.len()));
    let [lane, span, detail] = ["Lane", "Span", "Detail"].map(Column::text);
    let columns = vec![lane, span, Column::number("Start"), Column::number("End"), detail];
    Table::lazy(lanes.title.clone(), columns, places.len(), move |index| {
        let (number, unit) = (places[index].0, lanes.x.unit);
        let lane = &lanes.lanes[number];
        let span = &lane.spans[places[index].1];
        let name = Cell::text(if lane.label.is_empty() { (number + 1).to_string() } else { lane.label.clone() });
        let key = lanes.legend.iter().find(|key| key.paint == span.paint && span.label.is_empty());
        let label = Cell::text(key.map_or(&span.label, |key| &key.label));
        let cells =
            vec![name, label, Cell::number(span.start, unit), Cell::number(span.end, unit), Cell::text(&span.detail)];
        Row { action: span.action.clone(), ..Row::new(cells) }
    })
}

/// One row for each cell that is not empty, since a grid may have a thousand columns.
fn cells(heatmap: Heatmap) -> Table {
    let width = heatmap.columns.len();
    let all = 0..heatmap.values.len().min(heatmap.rows.len() * width);
    let filled: Vec<usize> = all.filter(|index| !heatmap.values[*index].is_nan()).collect();
    let is_numeric = !matches!(heatmap.scale, Scale::States(_));
    let across = Column::text(if heatmap.edges.is_empty() { "Column" } else { "Time (UTC)" });
    let columns = vec![Column::text("Row"), across, Column { title: heatmap.measure.clone(), is_numeric }];
    Table::lazy(heatmap.title.clone(), columns, filled.len(), move |index| {
        let (row, column, value) = (filled[index] / width, filled[index] % width, heatmap.values[filled[index]]);
        let value = Cell { value: is_numeric.then_some(value), ..Cell::text(cell_text(&heatmap, value)) };
        let cells = vec![Cell::text(&heatmap.rows[row].label), Cell::text(column_text(&heatmap, column)), value];
        Row { cells, action: heatmap.pick_action(row, column), is_selected: heatmap.selected == Some((row, column)) }
    })
}

fn values(bars: Bars) -> Table {
    let columns = vec![Column::text("Name"), Column::text("Value"), Column::number("Share of the scale")];
    Table::lazy("Bars", columns, bars.bars.len(), move |index| {
        let bar = &bars.bars[index];
        let length = bar.parts.iter().filter(|(_, paint)| *paint != Paint::Clear).map(|(share, _)| share).sum();
        let cells = vec![Cell::text(&bar.label), Cell::text(&bar.value), share(length)];
        Row { action: bar.action.clone(), ..Row::new(cells) }
    })
}

fn operators(tree: Tree) -> Table {
    let has_heat = tree.nodes.iter().any(|node| node.heat.is_some());
    let mut columns = vec![Column::number("Depth")];
    columns.extend(["Operator", "Subject", "Runs on", "Marks"].map(Column::text));
    columns.extend(has_heat.then(|| Column::number("Share of the time")));
    let table = Table::lazy(tree.title.clone(), columns, tree.nodes.len(), move |index| {
        let node = &tree.nodes[index];
        let badges: Vec<&str> = node.badges.iter().map(|badge| badge.text.as_str()).collect();
        let mut cells = vec![
            Cell::number(f64::from(node.depth), Unit::Number),
            Cell::text(&node.name).indent(node.depth as usize),
            Cell::code(&node.subject),
            Cell::text(&node.zone),
            Cell::text(badges.join(", ")),
        ];
        cells.extend(has_heat.then(|| share(node.heat.unwrap_or(f32::NAN))));
        Row::new(cells)
    });
    table.ordered()
}

/// Rounded to the digits that an `f32` has.
fn share(fraction: f32) -> Cell {
    Cell::number((f64::from(fraction) * 1e6).round() / 1e6, Unit::Share)
}

fn axis_column(axis: &Axis, unnamed: &str) -> Column {
    let unnamed = if axis.unit == Unit::Instant { "Time (UTC)" } else { unnamed };
    Column::number(if axis.label.is_empty() { unnamed } else { &axis.label })
}

/// The group and the place in it of every item, given the groups' lengths.
pub(in crate::figure) fn places(lengths: &mut dyn Iterator<Item = usize>) -> Vec<(usize, usize)> {
    lengths.enumerate().flat_map(|(group, length)| (0..length).map(move |item| (group, item))).collect()
}
