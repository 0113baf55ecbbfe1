//! A chart on a grid of characters.

use super::line::{DIM, Line, PLAIN, style};
use super::picture::{EMPTY, cell_at, texture};
use super::{INDENT, Terminal};
use crate::figure::draw::extent::{self, Extent, fraction};
use crate::figure::{Chart, Mark, Series};

const ROWS: usize = 7;
const EIGHTHS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

impl Terminal {
    /// Where points must share a column of characters, lines and columns show the largest.
    pub(super) fn chart(&mut self, chart: &Chart) {
        let x = extent::chart_x(chart);
        let y = extent::chart_y(chart, x);
        let [bottom, top] = [y.0, y.1].map(|value| chart.y.unit.format(value));
        let label_width = self.label_width([&bottom, &top].into_iter());
        let (room, column_width) = (self.room(label_width), extent::column_width(chart));
        let (mut grid, mut legend) = (vec![vec![EMPTY; room]; ROWS], Line::default());
        for (index, series) in chart.series.iter().enumerate() {
            let alike = chart.series[..index].iter().filter(|earlier| earlier.mark == series.mark).count();
            let sign = (style(series.paint), sign(series, alike));
            let values: Vec<_> = match series.mark {
                Mark::Points => {
                    let visible = series.points.iter().filter(|point| (x.0..=x.1).contains(&point.0));
                    visible.map(|point| (cell_at(fraction(x, point.0), room), point.1)).collect()
                }
                _ => sample(series, x, column_width, room).into_iter().enumerate().collect(),
            };
            for (column, value) in values.into_iter().filter(|(_, value)| !value.is_nan()) {
                match series.mark {
                    Mark::Columns => raise(&mut grid, column, fraction(y, value), sign),
                    _ => grid[cell_at(fraction(y, value), ROWS)][column] = sign,
                }
            }
            if !series.name.is_empty() {
                legend = legend.then([sign].into_iter().collect()).add(DIM, &format!(" {}  ", series.name));
            }
        }
        self.prose(Line::blank(INDENT), DIM, &chart.y.label);
        for (row, cells) in grid.into_iter().enumerate().rev() {
            let label = if row == 0 {
                &bottom
            } else if row == ROWS - 1 {
                &top
            } else {
                ""
            };
            let axis = Line::of(DIM, label).clip(label_width).align_right(label_width).add(PLAIN, " ");
            self.row(axis.add(DIM, if label.is_empty() { "│" } else { "┤" }).then(cells.into_iter().collect()));
        }
        self.axis(label_width, room, &chart.x.label, chart.x.unit, x);
        self.markers(&chart.markers, chart.x.unit);
        if legend.width() > 0 {
            self.hang(Line::blank(INDENT), &legend);
        }
    }
}

/// Tells a series from the `alike` earlier ones with its mark, also without colour.
fn sign(series: &Series, alike: usize) -> char {
    match series.mark {
        Mark::Columns if alike == 0 => EIGHTHS[7],
        Mark::Columns => texture(series.paint).1,
        Mark::Points => ['o', 'x', '+', '*'][alike % 4],
        Mark::Dashed => ['·', ':'][alike % 2],
        Mark::Line => ['•', '∘', '▪', '×'][alike % 4],
        Mark::Step => ['─', '═', '┄', '━'][alike % 4],
    }
}

/// Fills a column from the bottom; a solid one ends in a part of a character.
fn raise(grid: &mut [Vec<(anstyle::Style, char)>], column: usize, share: f64, (style, sign): (anstyle::Style, char)) {
    let eighths = (share.min(1.0) * (ROWS * 8) as f64).ceil() as usize;
    for (row, cells) in grid.iter_mut().enumerate().take(eighths.div_ceil(8)) {
        cells[column] = (style, if sign == EIGHTHS[7] { EIGHTHS[(eighths - row * 8).min(8) - 1] } else { sign });
    }
}

/// The largest value under each of `count` cells; lines and columns also cover the cells between their points.
fn sample(series: &Series, x: Extent, column_width: f64, count: usize) -> Vec<f64> {
    let mut values = vec![f64::NAN; count];
    let half = if series.mark == Mark::Columns { column_width / 2.0 } else { 0.0 };
    for (index, &(at, value)) in series.points.iter().enumerate() {
        let (until, next) = match (series.mark, series.points.get(index + 1)) {
            (Mark::Line | Mark::Dashed, Some(&next)) if !next.1.is_nan() => next,
            (Mark::Step, Some(next)) => (next.0, value),
            _ => (at + half, value),
        };
        if until < x.0 || at - half > x.1 {
            continue;
        }
        let first = cell_at(fraction(x, at - half), count);
        let length = cell_at(fraction(x, until), count).saturating_sub(first).max(1);
        for (step, cell) in values[first..first + length].iter_mut().enumerate() {
            *cell = cell.max(value + (next - value) * step as f64 / length as f64);
        }
    }
    values
}
