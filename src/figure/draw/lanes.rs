//! Timelines and flame graphs.

use super::axis::{self, NARROWEST};
use super::extent;
use super::scene::{Plot, Scene, characters_in, text_width};
use crate::figure::{Lane, Lanes, Paint, Span};
use crate::format::{self, Unit};

const LANE_HEIGHT: f32 = 24.0;
const CROWDED_LANE_HEIGHT: f32 = 17.0;
const ROOMY_LANES: usize = 24;
const TICK_WIDTH: f32 = 2.0;
/// A label cut shorter than this is noise.
const SHORTEST_LABEL: usize = 5;

/// Lays out `lanes` for `width` pixels.
pub fn lanes(lanes: &Lanes, width: f32) -> Scene {
    let width = width.max(NARROWEST);
    let mut scene = Scene { width, legend: lanes.legend.clone(), ..Scene::default() };
    let room = lanes.lanes.iter().map(|lane| text_width(&lane.label)).fold(0.0, f32::max).min(width * 0.32).ceil();
    let left = if room > 0.0 { room + 10.0 } else { 1.0 };
    let pitch = if lanes.lanes.len() > ROOMY_LANES { CROWDED_LANE_HEIGHT } else { LANE_HEIGHT };
    let height = pitch * lanes.lanes.len() as f32 + 4.0;
    let mut plot = Plot { x: left, y: 2.0, width: width - left - 2.0, height, range: extent::lanes(lanes) };
    let marker_tops = axis::marker_labels(&mut scene, &mut plot, &lanes.markers);

    let is_whole =
        lanes.lanes.iter().flat_map(|lane| &lane.spans).all(|span| span.start.fract() + span.end.fract() == 0.0);
    let ticks = axis::x_ticks(&plot, lanes.x.unit, is_whole);
    for x in ticks.iter().map(|tick| plot.x_of(tick.value)) {
        scene.segment("grid", [x, plot.y, x, plot.bottom()]);
    }
    scene.height = axis::x_axis(&mut scene, &plot, &lanes.x, &ticks);
    // The rows of a flame graph touch; those of a timeline stand apart.
    let gap = if room > 0.0 { (pitch / 4.0).floor() } else { 1.0 };
    for (index, lane) in lanes.lanes.iter().enumerate() {
        let top = plot.y + pitch * index as f32;
        if !lane.label.is_empty() {
            scene.name(room, top + pitch / 2.0, "end", &lane.label, room);
        }
        spans(&mut scene, &Plot { y: top + gap / 2.0, height: pitch - gap, ..plot }, lane, lanes.x.unit);
    }
    axis::marker_lines(&mut scene, &plot, &lanes.markers, &marker_tops, lanes.x.unit);
    Scene { plot: Some(plot), ..scene }
}

fn spans(scene: &mut Scene, row: &Plot, lane: &Lane, unit: Unit) {
    let mut last: Option<(f32, Paint)> = None;
    for span in lane.spans.iter().filter(|span| span.end >= row.range.0 && span.start <= row.range.1) {
        let (start, length) = (row.x_of(span.start), row.x_of(span.end) - row.x_of(span.start));
        // Slivers that fall on one pixel are drawn once, which bounds the shapes by the width.
        if length < 1.0 && last.is_some_and(|(at, paint)| (start - at).abs() < 1.0 && paint == span.paint) {
            continue;
        }
        last = Some((start, span.paint));
        let (start, length) = match length {
            _ if span.end == span.start => (start - TICK_WIDTH / 2.0, TICK_WIDTH),
            ..4.0 => (start, length.max(1.0)),
            _ => (start, length - 1.0),
        };
        let shape = scene.bar(span.paint, [start, row.y, length, row.height]);
        shape.with("rx", "2".to_owned()).tip(&tip(lane, span, unit)).action(span.action.as_ref());
        let most = characters_in(length - 8.0);
        if !span.label.is_empty() && most >= SHORTEST_LABEL.min(span.label.len()) {
            let label = format::clip(&span.label, most);
            scene.text("inside", start + 5.0, row.y + row.height / 2.0, "start", &label).paint(span.paint);
        }
    }
}

fn tip(lane: &Lane, span: &Span, unit: Unit) -> String {
    let name = if span.label.is_empty() { &lane.label } else { &span.label };
    match span.detail.as_str() {
        "" if span.start == span.end => format!("{name}\n{}", unit.format(span.start)),
        "" => format!("{name}\n{} to {}", unit.format(span.start), unit.format(span.end)),
        detail if detail.starts_with(name.as_str()) => detail.to_owned(),
        detail => format!("{name}\n{detail}"),
    }
}
