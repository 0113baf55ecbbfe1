//! A flow as bars, ribbons and cards.

use super::axis::NARROWEST;
use super::scene::{Path, Scene, characters_in, text_width};
use super::{MENTIONS, NAME};
use crate::figure::{Flow, Paint, Stock};
use crate::format;

const HEADING: f32 = 26.0;
const GROUP_HEADING: f32 = 20.0;
const BAR: f32 = 9.0;
/// Also the least that a pointer or a finger can hit.
const CARD_PITCH: f32 = 27.0;
const TALLEST_CARD: f32 = 42.0;
const LABEL_PITCH: f32 = 14.0;
/// Below this width there is room for two columns.
const NARROW: f32 = 640.0;
/// The share of the height that ribbons may fill.
const FULLEST: f32 = 0.55;

/// A stock's share of its column, and its bar in the middle of that.
#[derive(Clone, Copy, Default)]
struct Slot {
    top: f32,
    height: f32,
    bar: f32,
}

impl Slot {
    fn middle(self) -> f32 {
        self.top + self.height / 2.0
    }
}

/// Lays out `flow` for `width` pixels. It is taller than `height` only if its cards need that.
pub(crate) fn flow(flow: &Flow, width: f32, height: f32) -> Scene {
    let width = width.max(NARROWEST);
    let mut scene = Scene { width, legend: flow.legend.clone(), ..Scene::default() };
    let first = if width < NARROW { flow.columns.len().saturating_sub(2) } else { 0 };
    let Some(((_, cards), bars)) = flow.columns[first..].split_last() else { return scene };
    let headings = (0..cards.len()).filter(|at| starts_group(cards, *at)).count() as f32 * GROUP_HEADING;
    let room = (height - HEADING).max(cards.len() as f32 * CARD_PITCH + headings);
    let pitch = (room - headings) / cards.len().max(1) as f32;
    let largest = cards.iter().map(Stock::weight).fold(0.0, f64::max);
    let scale = bars
        .iter()
        .map(|(_, stocks)| fitting(stocks, room))
        .fold(f64::from(pitch.min(room / 3.0) - 4.0) / largest, f64::min);
    let scale = if scale.is_finite() { scale } else { 0.0 };

    let mut slots: Vec<Vec<Slot>> = bars.iter().map(|(_, stocks)| spread(stocks, room, scale)).collect();
    let mut top = HEADING;
    let card_slot = |at: usize| {
        top += pitch + if starts_group(cards, at) { GROUP_HEADING } else { 0.0 };
        Slot { top: top - pitch, height: pitch, bar: thickness(cards[at].weight(), scale) }
    };
    slots.push((0..cards.len()).map(card_slot).collect());

    let label_room = bars.first().map_or(0.0, |(_, stocks)| {
        let widths = stocks
            .iter()
            .flat_map(|own| [&own.label, own.trouble.as_ref().map_or(&own.value, |own| &own.1)])
            .map(|text| text_width(text));
        widths.fold(40.0, f32::max).min(width * 0.27) + 10.0
    });
    let card_width = (width * if width < NARROW { 0.46 } else { 0.3 }).min(330.0);
    let (left, right) = (label_room, width - card_width - BAR - 5.0);
    let xs: Vec<f32> = match slots.len() {
        3 => vec![left, left + (right - left) * 0.42, right],
        count => [left, right][2 - count.min(2)..].to_vec(),
    };

    ribbons(&mut scene, flow, first, (&xs, &slots), scale);
    for (column, (heading, stocks)) in flow.columns[first..].iter().enumerate() {
        let (x, is_last) = (xs[column], column == bars.len());
        let (at, anchor) = if is_last { (x, "start") } else { ((x + BAR).max(text_width(heading) + 4.0), "end") };
        scene.text("caption", at, 8.0, anchor, heading);
        stocks.iter().zip(&slots[column]).for_each(|(stock, slot)| bar(&mut scene, stock, *slot, x));
        match column.checked_sub(1) {
            _ if is_last => draw_cards(&mut scene, stocks, &slots[column], x + BAR + 4.0, card_width),
            before => {
                labels(&mut scene, stocks, &slots[column], x, x - before.map_or(0.0, |left| xs[left] + BAR) - 8.0)
            }
        }
    }
    scene.height = HEADING + room + 4.0;
    scene
}

fn starts_group(stocks: &[Stock], at: usize) -> bool {
    !stocks[at].group.is_empty() && (at == 0 || stocks[at - 1].group != stocks[at].group)
}

/// Whatever there is stays visible.
fn thickness(weight: f64, scale: f64) -> f32 {
    if weight > 0.0 { ((weight * scale) as f32).max(1.0) } else { 0.0 }
}

fn least_slot(stocks: &[Stock], room: f32) -> f32 {
    (room * (1.0 - FULLEST) / stocks.len().max(1) as f32).min(2.0 * LABEL_PITCH)
}

/// The pixels for each unit of weight at which a column fits.
fn fitting(stocks: &[Stock], room: f32) -> f64 {
    f64::from(room * FULLEST) / stocks.iter().map(Stock::weight).sum::<f64>()
}

fn spread(stocks: &[Stock], room: f32, scale: f64) -> Vec<Slot> {
    let least = least_slot(stocks, room);
    let bars = stocks.iter().map(|stock| thickness(stock.weight(), scale).max(2.0));
    let spare = (room - bars.clone().map(|bar| bar.max(least)).sum::<f32>()) / stocks.len().max(1) as f32;
    let mut top = HEADING;
    let slot = |bar: f32| {
        let height = bar.max(least) + spare;
        top += height;
        Slot { top: top - height, height, bar }
    };
    bars.map(slot).collect()
}

fn ribbons(scene: &mut Scene, flow: &Flow, first: usize, (xs, slots): (&[f32], &[Vec<Slot>]), scale: f64) {
    let tops = |slots: &Vec<Slot>| slots.iter().map(|slot| slot.middle() - slot.bar / 2.0).collect();
    let mut leaving: Vec<Vec<f32>> = slots.iter().map(tops).collect();
    let mut arriving = leaving.clone();
    for ribbon in flow.ribbons.iter().filter(|ribbon| ribbon.column >= first) {
        let (column, thick) = (ribbon.column - first, (ribbon.weight * scale) as f32);
        let (start, end) = (&mut leaving[column][ribbon.from], &mut arriving[column + 1][ribbon.to]);
        let (left, right, from, to) = (xs[column] + BAR, xs[column + 1], *start, *end);
        (*start, *end) = (from + thick, to + thick);
        let (mut path, drawn) = (Path::default(), if ribbon.weight > 0.0 { thick.max(0.6) } else { 0.0 });
        let mut curve = |command, (x1, y1), (x2, y2)| {
            path.to(command, x1, y1);
            path.to('C', (x1 + x2) / 2.0, y1);
            path.to(' ', (x1 + x2) / 2.0, y2);
            path.to(' ', x2, y2);
        };
        curve('M', (left, from), (right, to));
        if !ribbon.is_broken {
            curve('L', (right, to + drawn), (left, from + drawn));
        }
        let ends = [&flow.columns[ribbon.column].1[ribbon.from], &flow.columns[ribbon.column + 1].1[ribbon.to]];
        let shape = scene.path(if ribbon.is_broken { "broken" } else { "ribbon" }, path).paint(ribbon.paint);
        shape.with(MENTIONS, format!("{} {}", ends[0].name, ends[1].name));
    }
}

fn bar(scene: &mut Scene, stock: &Stock, slot: Slot, x: f32) {
    let mut top = slot.middle() - slot.bar / 2.0;
    if stock.weight() <= 0.0 {
        scene.rect("stock", [x, top, BAR, slot.bar]).paint(stock.parts.first().map_or(Paint::Muted, |part| part.1));
    }
    for (weight, paint) in stock.parts.iter().filter(|(weight, _)| *weight > 0.0) {
        let height = (weight / stock.weight()) as f32 * slot.bar;
        scene.rect("stock", [x, top, BAR, height.max(2.0)]).paint(*paint);
        top += height;
    }
}

/// Those in trouble get their labels first, and the rest where there is room.
fn labels(scene: &mut Scene, stocks: &[Stock], slots: &[Slot], x: f32, room: f32) {
    let mut order: Vec<usize> = (0..stocks.len()).collect();
    order.sort_by_key(|at| match &stocks[*at].trouble {
        Some((paint, _)) => u8::from(*paint != Paint::Error),
        None => 2,
    });
    // Labels on a few of many like stocks would seem to single them out.
    let is_crowded = slots.iter().any(|slot| slot.height < LABEL_PITCH / 2.0);
    let (mut taken, first) = (Vec::<f32>::new(), scene.shapes.len());
    for (stock, slot) in order.into_iter().map(|at| (&stocks[at], slots[at])) {
        let (y, has_two_lines) = (slot.middle(), slot.height >= 2.0 * LABEL_PITCH);
        let is_wanted = !is_crowded || stock.trouble.is_some() || slot.height >= LABEL_PITCH;
        if !is_wanted || taken.iter().any(|other| (other - y).abs() < LABEL_PITCH) {
            continue;
        }
        taken.push(y);
        let (paint, value) = match &stock.trouble {
            // Half a figure would mislead, so a clause goes whole.
            Some((paint, words)) if text_width(words) > room => {
                (*paint, format::clip(words.split(", ").next().unwrap_or(words), characters_in(room)))
            }
            Some((paint, words)) => (*paint, words.clone()),
            None => (Paint::Muted, format::clip(&stock.value, characters_in(room))),
        };
        if has_two_lines {
            scene.name(x - 6.0, y - 7.0, "end", &stock.label, room);
            scene.text("note", x - 6.0, y + 7.0, "end", &value).paint(paint);
        } else {
            let fits = text_width(&value) + text_width(&stock.label).min(110.0) + 8.0 < room;
            // Where only one fits, the sign tells of the trouble and the name where it is.
            let used = if fits { text_width(&value) + 8.0 } else { 0.0 };
            scene.text("note", x - 6.0, y, "end", if fits { &value } else { "" }).paint(paint);
            scene.name(x - 6.0 - used, y, "end", &stock.label, room - used);
        }
        sign(scene, stock, x + BAR + 9.0, y);
    }
    scene.shapes[first..].iter_mut().filter(|shape| shape.tag == "text").for_each(|label| label.class += " haloed");
    for (stock, slot) in stocks.iter().zip(slots) {
        let reach = room.min(150.0);
        let height = slot.height.min(slot.bar.max(2.0 * LABEL_PITCH) + 8.0);
        let class = if height < 24.0 { "hit is-minor" } else { "hit" };
        target(scene, class, stock, [x - reach - 8.0, slot.middle() - height / 2.0, reach + 10.0 + BAR, height]);
    }
}

fn draw_cards(scene: &mut Scene, stocks: &[Stock], slots: &[Slot], x: f32, width: f32) {
    // All boxes come first, so that a focused one keeps its element whatever signs come and go.
    for (stock, slot) in stocks.iter().zip(slots) {
        let height = (slot.height - 3.0).min(TALLEST_CARD);
        let class =
            stock.trouble.as_ref().map_or("card".to_owned(), |(paint, _)| format!("card paint-{}", paint.key()));
        target(scene, &class, stock, [x, slot.middle() - height / 2.0, width, height]);
    }
    for (at, (stock, slot)) in stocks.iter().zip(slots).enumerate() {
        if starts_group(stocks, at) {
            scene.text(
                "zone",
                x,
                slot.middle() - slot.height.min(TALLEST_CARD + 3.0) / 2.0 - 9.0,
                "start",
                &format::clip(&stock.group.to_uppercase(), characters_in(width * 0.9)),
            );
        }
        let (paint, trouble) = stock.trouble.clone().unwrap_or((Paint::Muted, String::new()));
        let (y, inner) = (slot.middle(), width - 18.0 - if stock.trouble.is_some() { 16.0 } else { 0.0 });
        let end = x + 9.0 + inner;
        let (name_y, room) = if slot.height >= 36.0 {
            let line = if trouble.is_empty() { stock.value.clone() } else { trouble };
            scene.text("note", x + 9.0, y + 7.0, "start", &format::clip(&line, characters_in(inner))).paint(paint);
            let has_room =
                stock.trouble.is_some() && text_width(&stock.label) + text_width(&stock.value) + 10.0 < inner;
            scene.text("note", end, y - 7.0, "end", if has_room { &stock.value } else { "" }).paint(Paint::Muted);
            (y - 7.0, inner)
        } else {
            let fits =
                |words: &&String| !words.is_empty() && text_width(&stock.label) + text_width(words) + 6.0 < inner;
            let words = [&trouble, &stock.value].into_iter().find(fits).map_or("", String::as_str);
            scene.text("note", end, y, "end", words).paint(if words == trouble { paint } else { Paint::Muted });
            (y, inner - text_width(words))
        };
        let is_down = matches!(stock.trouble, Some((Paint::Muted, _)));
        scene.name(x + 9.0, name_y, "start", &stock.label, room).class += if is_down { " is-down" } else { "" };
        sign(scene, stock, x + width - 13.0, y);
    }
}

fn target(scene: &mut Scene, class: &str, stock: &Stock, area: [f32; 4]) {
    let trouble = stock.trouble.as_ref().map_or("", |(_, words)| words);
    let lines = [&*stock.label, &stock.value, trouble, &stock.detail].into_iter().filter(|line| !line.is_empty());
    let shape = scene.rect(class, area).with("rx", "5".to_owned()).tip(&lines.collect::<Vec<_>>().join("\n"));
    shape.with(NAME, stock.name.clone()).action(stock.action.as_ref());
}

fn sign(scene: &mut Scene, stock: &Stock, x: f32, y: f32) {
    let Some((paint, _)) = stock.trouble else { return };
    let strokes = match paint {
        Paint::Error => "m-4-4l8 8m0-8l-8 8",
        Paint::Warning => "m0-4.5l5 8.5h-10z",
        Paint::Muted => "m-4 0h8",
        _ => return,
    };
    let mut path = Path::default();
    path.to('M', x, y);
    scene.path("sign", Path(path.0 + strokes)).paint(paint);
}
