//! Bars, lanes and heatmaps in block characters. Each paint has its own texture, for when there is no colour.

use super::line::{DIM, Line, PLAIN, style};
use super::{INDENT, PROSE_WIDTH, Terminal};
use crate::figure::draw::extent::{self, Extent, fraction};
use crate::figure::{Bars, Heatmap, Key, Lanes, Marker, Paint, Scale};
use crate::format::{self, Unit};

const USUAL_ROWS: usize = 30;
const LONGEST_BAR: usize = 40;
const SHORTEST_LABELLED_SPAN: usize = 8;
const SHADES: [char; 5] = ['·', '░', '▒', '▓', '█'];
pub(super) const EMPTY: (anstyle::Style, char) = (PLAIN, ' ');

impl Terminal {
    pub(super) fn bars(&mut self, bars: &Bars) {
        let shown = &bars.bars[..self.shown(bars.bars.len(), USUAL_ROWS)];
        let label_width = self.label_width(shown.iter().map(|bar| &bar.label));
        let value_width = self.label_width(shown.iter().map(|bar| &bar.value));
        let room = self.room(label_width + value_width + 2).min(LONGEST_BAR);
        for bar in shown {
            let (mut cells, mut start) = (vec![EMPTY; room], 0.0);
            for (share, paint) in bar.parts.iter().filter(|(share, _)| *share > 0.0) {
                fill(&mut cells, start, start + f64::from(*share), *paint);
                start += f64::from(*share);
            }
            if let Some((at, _)) = bars.marker {
                cells[cell_at(at.into(), room)] = (PLAIN, '┊');
            }
            let value = Line::of(PLAIN, &bar.value).clip(value_width).align_right(value_width);
            self.labelled(&bar.label, label_width, value.add(PLAIN, "  ").then(cells.into_iter().collect()));
        }
        self.left_out(bars.bars.len() - shown.len(), "bar");
        let marker = bars.marker.iter().map(|(_, label)| format!("┊ {label}"));
        self.legend(&bars.legend, &marker.collect::<String>());
    }

    pub(super) fn lanes(&mut self, lanes: &Lanes) {
        let x = extent::lanes(lanes);
        let shown = &lanes.lanes[..self.shown(lanes.lanes.len(), USUAL_ROWS)];
        let label_width = self.label_width(shown.iter().map(|lane| &lane.label));
        let room = self.room(label_width);
        for lane in shown {
            let mut cells = vec![EMPTY; room];
            for span in lane.spans.iter().filter(|span| span.end >= x.0 && span.start <= x.1) {
                let covered = fill(&mut cells, fraction(x, span.start), fraction(x, span.end), span.paint);
                if span.label.is_ascii() && covered.len() >= SHORTEST_LABELLED_SPAN.min(span.label.len() + 2) {
                    let label = format::clip(&span.label, covered.len() - 2);
                    let label = label.chars().map(|character| (style(span.paint).invert(), character));
                    covered[1..].iter_mut().zip(label).for_each(|(cell, letter)| *cell = letter);
                }
            }
            self.labelled(&lane.label, label_width, cells.into_iter().collect());
        }
        self.axis(label_width, room, &lanes.x.label, lanes.x.unit, x);
        self.markers(&lanes.markers, lanes.x.unit);
        self.left_out(lanes.lanes.len() - shown.len(), "lane");
        self.legend(&lanes.legend, "");
    }

    /// Where columns must share a character, it shows the largest of their values.
    pub(super) fn heatmap(&mut self, heatmap: &Heatmap) {
        let (range, columns) = (extent::heatmap(heatmap), heatmap.columns.len().max(1));
        let shown = &heatmap.rows[..self.shown(heatmap.rows.len(), USUAL_ROWS)];
        let label_width = self.label_width(shown.iter().map(|row| &row.label));
        let room = self.room(label_width);
        let room = if columns > room { room } else { columns * (room / columns).min(4) };
        for (row, heading) in shown.iter().enumerate() {
            let cells = (0..room).map(|at| {
                let first = at * columns / room;
                let covered = first..((at + 1) * columns / room).max(first + 1);
                shade(&heatmap.scale, range, covered.map(|column| heatmap.value(row, column)).fold(f64::NAN, f64::max))
            });
            self.labelled(&heading.label, label_width, cells.collect());
        }
        match (&heatmap.edges[..], &heatmap.columns[..]) {
            ([start, .., end], _) => self.axis(label_width, room, "", Unit::Instant, (*start, *end)),
            (_, [first, .., last]) => self.ends(label_width, room, &first.label, "…", &last.label),
            _ => {}
        }
        self.left_out(heatmap.rows.len() - shown.len(), "row");
        if let Scale::States(keys) = &heatmap.scale {
            return self.legend(keys, "");
        }
        let ramp =
            (0..=8).map(|step| shade(&heatmap.scale, range, range.0 + (range.1 - range.0) * f64::from(step) / 8.0));
        let low = Line::of(DIM, &format!("{}: {} ", heatmap.measure, heatmap.unit.format(range.0)));
        self.row(low.then(ramp.collect()).add(DIM, &format!(" {}", heatmap.unit.format(range.1))));
    }

    /// The width left for a picture beside `taken` columns of text.
    pub(super) fn room(&self, taken: usize) -> usize {
        self.width.min(PROSE_WIDTH).saturating_sub(INDENT + 2 + taken).max(4)
    }

    fn labelled(&mut self, label: &str, width: usize, body: Line) {
        self.row(Line::of(PLAIN, label).fit(width).add(PLAIN, "  ").then(body));
    }

    pub(super) fn axis(&mut self, label_width: usize, room: usize, label: &str, unit: Unit, (start, end): Extent) {
        self.ends(label_width, room, &unit.format(start), label, &unit.format(end));
    }

    fn ends(&mut self, label_width: usize, room: usize, start: &str, middle: &str, end: &str) {
        let [start, middle, end] = [start, &format!(" {middle} "), end].map(|text| Line::of(DIM, text));
        let spare = room.saturating_sub(start.width() + middle.width() + end.width());
        let line = start.then(Line::blank(spare / 2)).then(middle).then(Line::blank(spare - spare / 2)).then(end);
        self.labelled("", label_width, line);
    }

    pub(super) fn markers(&mut self, markers: &[Marker], unit: Unit) {
        let marks: Vec<_> =
            markers.iter().map(|marker| format!("{} at {}", marker.label, unit.format(marker.at))).collect();
        self.prose(Line::blank(INDENT), DIM, &format::list(&marks, 6));
    }

    fn legend(&mut self, keys: &[Key], more: &str) {
        let add = |line: Line, key: &Key| {
            line.then([texture(key.paint)].into_iter().collect()).add(DIM, &format!(" {}  ", key.label))
        };
        let line = keys.iter().fold(Line::default(), add).add(DIM, more);
        if line.width() > 0 {
            self.hang(Line::blank(INDENT), &line);
        }
    }
}

pub(super) fn texture(paint: Paint) -> (anstyle::Style, char) {
    let character = match paint {
        Paint::Clear => ' ',
        Paint::Muted => '░',
        Paint::Unknown => '╱',
        Paint::Neutral => '▒',
        Paint::Warning => '▓',
        Paint::Error => '▚',
        Paint::Accent => '█',
        Paint::Good => '▆',
        Paint::Series(index) => ['▇', '▅', '▄', '▀', '▃', '▞'][usize::from(index % 6)],
    };
    (style(paint), character)
}

fn shade(scale: &Scale, range: Extent, value: f64) -> (anstyle::Style, char) {
    let level = |share: f64| SHADES[((share * 4.0).ceil() as usize).min(4)];
    match (scale, fraction(range, value)) {
        _ if value.is_nan() => EMPTY,
        (Scale::States(keys), _) => keys.get(value as usize).map_or(EMPTY, |key| texture(key.paint)),
        (Scale::Sequential, share) => (style(Paint::Accent), level(share)),
        (Scale::Diverging(_), share) if share < 0.4 => (style(Paint::Accent), if share < 0.2 { '=' } else { '-' }),
        (Scale::Diverging(_), share) if share > 0.6 => (style(Paint::Warning), if share > 0.8 { '█' } else { '▒' }),
        (Scale::Diverging(_), _) => (DIM, '·'),
    }
}

pub(super) fn cell_at(fraction: f64, cells: usize) -> usize {
    ((fraction * cells as f64) as usize).min(cells - 1)
}

/// Paints at least one cell, and gives those it painted.
fn fill(cells: &mut [(anstyle::Style, char)], start: f64, end: f64, paint: Paint) -> &mut [(anstyle::Style, char)] {
    let len = cells.len();
    let edge = |fraction: f64| (fraction * len as f64).round() as usize;
    let first = edge(start).min(len - 1);
    let covered = &mut cells[first..edge(end).clamp(first + 1, len)];
    covered.fill(texture(paint));
    covered
}
