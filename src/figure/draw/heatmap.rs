//! Everything around a heatmap's cells: headings, the time axis, the ramp and the selection.

use super::axis::{self, LINE_HEIGHT, NARROWEST};
use super::colour;
use super::elision::{elide, telling_head};
use super::extent::{self, fraction};
use super::scene::{Path, Plot, Scene, Shape, characters_in, pixels, text_width};
use crate::figure::{Axis, Heading, Heatmap, Paint, Scale};
use crate::format::{self, Unit};

/// The least pitch at which every row or column can have its label.
const LABELLED_PITCH: f32 = 15.0;
const MOST_LABELLED_COLUMNS: usize = 150;
const MOST_LABELLED_ROWS: f32 = 300.0;
const LONGEST_SLANTED_LABEL: f32 = 150.0;
/// The sine and cosine of the 60° at which long column labels stand.
const SLANT: (f32, f32) = (0.87, 0.5);
const RAMP_STEPS: u8 = 32;
const RAMP_STEP_WIDTH: f32 = 5.0;

/// A heatmap's frame, to be drawn over its cells, which start at `x`, `y`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HeatmapLayout {
    pub scene: Scene,
    pub x: f32,
    pub y: f32,
    pub cell_width: f32,
    pub cell_height: f32,
}

/// Lays out `heatmap` for `width` pixels, or more if its columns need it.
pub fn heatmap(heatmap: &Heatmap, width: f32) -> HeatmapLayout {
    heatmap_in(heatmap, width, 0.0)
}

/// A few rows grow to fill about `height` pixels.
pub(crate) fn heatmap_in(heatmap: &Heatmap, width: f32, height: f32) -> HeatmapLayout {
    let width = width.max(NARROWEST);
    let (rows, columns) = (heatmap.rows.len().max(1) as f32, heatmap.columns.len().max(1) as f32);
    let is_timed = heatmap.edges.len() == heatmap.columns.len() + 1 && heatmap.edges.first() < heatmap.edges.last();
    let room = longest(&heatmap.rows).min(width * 0.32).ceil();
    let (x, label) = (room + 10.0, longest(&heatmap.columns));
    let fair = (width - x - 2.0) / columns;
    let is_slanted = !is_timed && label + 6.0 > fair.clamp(LABELLED_PITCH, 240.0);
    let slanted = if is_slanted { label.min(LONGEST_SLANTED_LABEL) } else { 0.0 };
    let overhang = slanted * SLANT.1 + 2.0;
    let fair = (width - x - overhang) / columns;
    let cell_width = match heatmap.columns.len() {
        _ if is_timed => fair,
        ..=MOST_LABELLED_COLUMNS => fair.clamp(LABELLED_PITCH, 240.0).floor(),
        _ => fair.max(1.0),
    };
    let cell_height = (480.0 / rows)
        .clamp(LABELLED_PITCH, 24.0)
        .max((height - 75.0) / rows.max(3.0))
        .min(MOST_LABELLED_ROWS * LABELLED_PITCH / rows)
        .max(1.0)
        .floor();
    let y = if is_timed { 2.0 } else { (slanted * SLANT.0).ceil() + LINE_HEIGHT + 4.0 };
    let area = Plot { x, y, width: cell_width * columns, height: cell_height * rows, range: (0.0, columns.into()) };
    let scene = Scene { width: width.max((x + area.width + overhang - 0.01).ceil()), ..Scene::default() };
    let mut layout = HeatmapLayout { scene, x, y, cell_width, cell_height };

    layout.seams(heatmap, &area);
    for (middle, label, heading) in spaced(&heatmap.rows, cell_height, room) {
        dress(layout.scene.text("name", room, y + middle, "end", &label), heading);
    }
    layout.scene.height =
        if is_timed { layout.time_axis(&heatmap.edges, &area) } else { layout.headings(heatmap, slanted, &area) };
    if let Some((row, column)) = heatmap.selected {
        let cell = [x + column as f32 * cell_width, y + row as f32 * cell_height, cell_width, cell_height];
        layout.scene.rect("halo", cell);
        layout.scene.rect("outline", cell);
    }
    match &heatmap.scale {
        Scale::States(keys) => {
            let used = keys.iter().enumerate().filter(|(state, _)| heatmap.values.contains(&(*state as f64)));
            layout.scene.legend.splice(..0, used.map(|(_, key)| key.clone()));
        }
        _ => layout.ramp(heatmap, width),
    }
    layout
}

/// The row, the column and the value of a cell, each on a line.
pub fn heatmap_tip(heatmap: &Heatmap, row: usize, column: usize) -> String {
    let value = heatmap.value(row, column);
    let mut shown = cell_text(heatmap, value);
    if heatmap.unit == Unit::Bytes && value >= 1024.0 {
        shown += &format!(" ({})", format::count(value.round() as u64));
    }
    let row = heatmap.rows.get(row).map_or("", |heading| &heading.label);
    let colon = if heatmap.measure.is_empty() { "" } else { ": " };
    format!("{row}\n{}\n{}{colon}{shown}", column_text(heatmap, column), heatmap.measure)
}

pub(super) fn cell_text(heatmap: &Heatmap, value: f64) -> String {
    match &heatmap.scale {
        _ if value.is_nan() => "none".to_owned(),
        Scale::States(keys) => keys.get(value as usize).map_or(format::UNKNOWN, |key| &key.label).to_owned(),
        _ => heatmap.unit.format(value),
    }
}

pub(super) fn column_text(heatmap: &Heatmap, column: usize) -> String {
    match heatmap.edges.get(column..column.saturating_add(2)) {
        Some(&[start, end]) => format!("{} to {}", Unit::Instant.format(start), Unit::Instant.format(end)),
        _ => heatmap.columns.get(column).map(|heading| heading.label.clone()).unwrap_or_default(),
    }
}

impl HeatmapLayout {
    /// Gaps between cells that are large enough to spare them.
    fn seams(&mut self, heatmap: &Heatmap, area: &Plot) {
        let mut path = Path::default();
        for row in (1..heatmap.rows.len()).filter(|_| self.cell_height >= 8.0) {
            let y = self.y + row as f32 * self.cell_height;
            path.to('M', self.x, y);
            path.to('L', self.x + area.width, y);
        }
        for column in (1..heatmap.columns.len()).filter(|_| self.cell_width >= 8.0) {
            let x = self.x + column as f32 * self.cell_width;
            path.to('M', x, self.y);
            path.to('L', x, area.bottom());
        }
        self.scene.path("seam", path);
        self.scene.rect("grid", [self.x, self.y, area.width, area.height]);
    }

    fn headings(&mut self, heatmap: &Heatmap, slanted: f32, area: &Plot) -> f32 {
        let room = if slanted > 0.0 { slanted } else { self.cell_width };
        for (middle, label, heading) in spaced(&heatmap.columns, self.cell_width, room) {
            let (x, y) = (self.x + middle, self.y - 9.0);
            if slanted > 0.0 {
                let turn = format!("rotate(-60 {} {})", pixels(x), pixels(y));
                dress(self.scene.text("name", x - 3.0, y, "start", &label).with("transform", turn), heading);
            } else {
                dress(self.scene.text("name", x, y, "middle", &label), heading);
            }
        }
        area.bottom() + 4.0
    }

    fn time_axis(&mut self, edges: &[f64], area: &Plot) -> f32 {
        let plot = Plot { range: (edges[0], edges[edges.len() - 1]), ..*area };
        let mut lengths: Vec<f64> = edges.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let shortest = lengths.iter().copied().fold(f64::INFINITY, f64::min);
        lengths.push(f64::INFINITY);
        let (mut ticks, mut start) = (Vec::new(), 0);
        // A column far longer than the others is a fold, and each stretch between folds has its own ticks.
        for end in (0..lengths.len()).filter(|column| lengths[*column] > 1.5 * shortest) {
            if end > start {
                let (range, width) = ((edges[start], edges[end]), (end - start) as f32 * self.cell_width);
                let count =
                    (width / axis::TICK_SPACING).clamp(if lengths.len() == end - start + 1 { 4.5 } else { 1.0 }, 16.0);
                ticks.extend(super::ticks::ticks(range, Unit::Instant, count, true));
            }
            if end + 1 < edges.len() {
                let fold = [self.x + end as f32 * self.cell_width, self.y, self.cell_width, area.height];
                self.scene.bar(Paint::Unknown, fold);
                self.scene.legend =
                    vec![crate::figure::Key::new(Paint::Unknown, "a long time without segments, folded")];
            }
            start = end + 1;
        }
        // Columns are equally wide even where their stretches of time are not, as with months.
        for tick in &mut ticks {
            let column = edges.partition_point(|edge| *edge <= tick.value).clamp(1, edges.len() - 1) - 1;
            tick.value = column as f64 + fraction((edges[column], edges[column + 1]), tick.value);
        }
        self.scene.plot = Some(plot);
        axis::x_axis(&mut self.scene, area, &Axis::new("", Unit::Instant), &ticks)
    }

    fn ramp(&mut self, heatmap: &Heatmap, width: f32) {
        let length = f32::from(RAMP_STEPS) * RAMP_STEP_WIDTH;
        let (left, top) =
            (self.x.min(width - length - text_width(&heatmap.measure) - 10.0).max(0.0), self.scene.height + 8.0);
        for step in 0..RAMP_STEPS {
            let share = f64::from(step) / f64::from(RAMP_STEPS - 1);
            let [light, dark] = [false, true].map(|is_dark| colour::hex(colour::ramp(&heatmap.scale, share, is_dark)));
            let area = [left + f32::from(step) * RAMP_STEP_WIDTH, top, RAMP_STEP_WIDTH, 10.0];
            self.scene.rect("ramp", area).with("fill", format!("light-dark({light}, {dark})"));
        }
        self.scene.text("caption", left + length + 8.0, top + 5.0, "start", &heatmap.measure);
        let (low, high) = extent::ramp(heatmap);
        let beyond = if high < extent::heatmap(heatmap).1 { " or more" } else { "" };
        for (share, anchor) in [(0.0, "start"), (0.5, "middle"), (1.0, "end")] {
            let value = low + (high - low) * f64::from(share);
            let label = if heatmap.unit == Unit::Number { format::compact(value) } else { heatmap.unit.format(value) };
            if anchor != "middle" || heatmap.scale != Scale::Sequential {
                self.scene.text(
                    "tick",
                    left + length * share,
                    top + 19.0,
                    anchor,
                    &(label + if anchor == "end" { beyond } else { "" }),
                );
            }
        }
        self.scene.height = top + 28.0;
    }
}

fn longest(headings: &[Heading]) -> f32 {
    headings.iter().map(|heading| text_width(&heading.label) * boldness(heading)).fold(0.0, f32::max)
}

/// The headings that have room for a label, each with the distance to its middle and the label cut to `room` pixels.
fn spaced(headings: &[Heading], pitch: f32, room: f32) -> impl Iterator<Item = (f32, String, &Heading)> {
    let every = ((LABELLED_PITCH / pitch).ceil() as usize).max(1);
    let (shown, most) = (headings.iter().enumerate().step_by(every), characters_in(room).max(3));
    let head = telling_head(&shown.clone().map(|(_, heading)| heading.label.as_str()).collect::<Vec<_>>(), most);
    shown.map(move |(index, heading)| {
        let most = ((most as f32 / boldness(heading)) as usize).max(3);
        // A sentence is known by its start.
        let head = if is_sentence(heading) { most } else { head }.min(most - 1);
        ((index as f32 + 0.5) * pitch, elide(&heading.label, most, head), heading)
    })
}

fn is_sentence(heading: &Heading) -> bool {
    heading.label.split(' ').filter(|word| word.chars().all(char::is_alphabetic)).count() > 2
}

/// A long label in bold would overrun its room.
fn boldness(heading: &Heading) -> f32 {
    if is_sentence(heading) && matches!(heading.paint, Paint::Error | Paint::Warning) { 1.15 } else { 1.0 }
}

fn dress(label: &mut Shape, heading: &Heading) {
    if label.text != heading.label {
        label.tip(&heading.label);
    }
    if heading.paint != Paint::Neutral {
        label.class = "note".to_owned();
        label.paint(heading.paint);
    }
    label.with(super::NAME, heading.id.clone()).action(heading.action.as_ref());
}
