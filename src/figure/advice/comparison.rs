//! Two logs, by shape.

use crate::advice::comparison::{Comparison, Estimate, Pair, Side, Trend};
use crate::diagnosis::Subject;
use crate::figure::{Bar, Bars, Block, Cell, Column, Control, Key, Opened, Page, Paint, Row, Section, Stat, Table};
use crate::format::{self, Unit, duration, percent, plural};
use crate::options::key;
use crate::verdict::{Scope, Summary};
use crate::{Options, Tone};

const MOST_BARS: usize = 12;

pub(crate) fn open(comparison: &Comparison) -> Opened<'static> {
    let mut sections = vec![Section::new("Before and after").with(Block::Stats(stats(comparison)))];
    sections.extend(bars(comparison));
    sections.extend(estimates(&comparison.estimates));
    sections.push(table(comparison));
    Ok(Box::new((summary(comparison), Page { sections, controls: vec![toggle(true)], ..Page::default() })))
}

pub(crate) fn toggle(is_on: bool) -> Control {
    let toggle = Control::toggle(key::COMPARE, "Compare the last log with the earlier", is_on);
    toggle.also(Options::new().with(key::PLAN_QUERY, crate::plan::log::PAGE))
}

fn summary(comparison: &Comparison) -> Summary {
    let counted = [Trend::FailsMore, Trend::FindsLess, Trend::Slower, Trend::Faster, Trend::New, Trend::Gone]
        .map(|trend| (comparison.count(trend), trend));
    let parts = counted.iter().filter(|(count, trend)| *count > 0 || *trend == Trend::Slower).map(|(count, trend)| {
        format!("{} {}", if *count == 0 { "none".to_owned() } else { format::count(*count) }, trend.label())
    });
    let compared = if comparison.count(Trend::Gone) > 0 { "The queries that are left" } else { "The earlier queries" };
    let ratio = comparison
        .time_ratio(Side::mean)
        .map(|ratio| format!(" {compared} would now take {} of their time.", percent(ratio)));
    let text = format!(
        "Of {}: {}.{}",
        plural(comparison.shapes.len(), "shape"),
        format::list(&parts.collect::<Vec<_>>(), 5),
        ratio.unwrap_or_default()
    );
    let is_as_fast = comparison.time_ratio(Side::mean).is_some_and(|ratio| ratio < 1.25);
    let tone = if is_as_fast { Tone::Good } else { Tone::Neutral };
    Summary::new(text, tone, Scope::About(Subject::Log))
}

fn stats(comparison: &Comparison) -> Vec<Stat> {
    let stat = |label, figure: &dyn Fn(&crate::plan::log::summary::Group) -> String| {
        Stat::new(label, figure(&comparison.sides[1])).detail(format!("was {}", figure(&comparison.sides[0])))
    };
    let mut stats = vec![stat("Queries", &|side| format::count(side.count))];
    let latencies = [("Median", 50), ("p95", 95), ("p99", 99)];
    stats.extend(
        latencies.map(|(label, percent)| {
            stat(label, &|side| duration(side.latencies.percentile(percent).unwrap_or(f64::NAN)))
        }),
    );
    stats.push(stat("Failed or wrong", &|side| format::count(side.problems)));
    stats
}

fn paint(trend: Trend) -> Paint {
    match trend {
        Trend::FailsMore => Paint::Error,
        Trend::FindsLess | Trend::Slower => Paint::Warning,
        Trend::New => Paint::Accent,
        Trend::Faster => Paint::Good,
        _ => Paint::Muted,
    }
}

fn bars(comparison: &Comparison) -> Option<Section> {
    let moved =
        comparison.shapes.iter().filter(|pair| [Trend::Slower, Trend::New, Trend::Faster].contains(&pair.trend));
    let medians = |pair: &Pair| [&pair.before, &pair.after].map(|side| side.as_ref().map_or(0.0, Side::median));
    let moved: Vec<&Pair> = moved.take(MOST_BARS).collect();
    let longest = moved.iter().flat_map(|pair| medians(pair)).reduce(f64::max)?.max(1.0);
    let bar = |pair: &&Pair| {
        let [before, after] = medians(pair);
        let value = if pair.trend == Trend::New {
            format!("new: {}", duration(after))
        } else {
            format!("{} → {}", duration(before), duration(after))
        };
        let parts = vec![
            ((before.min(after) / longest) as f32, Paint::Neutral),
            (((after - before).abs() / longest) as f32, paint(pair.trend)),
        ];
        Bar { label: super::gist(&comparison.log.shapes[pair.shape() as usize]), value, parts, action: None }
    };
    let keys = [(Trend::Slower, "lost"), (Trend::New, "new"), (Trend::Faster, "saved")];
    let keys = keys.into_iter().filter(|(trend, _)| moved.iter().any(|pair| pair.trend == *trend));
    let legend = keys.map(|(trend, label)| Key::new(paint(trend), label)).collect();
    let bars = Bars { bars: moved.iter().map(bar).collect(), legend, marker: None };
    Some(Section::new("What moved").caption("The median of each shape that changed most.").with(Block::Bars(bars)))
}

fn estimates(estimates: &[Estimate]) -> Option<Section> {
    estimates.first()?;
    let row = |own: &Estimate| {
        let [expected, measured] = [Some(own.expected), own.measured].map(|share| Cell::number(share, Unit::Share));
        Row::new(vec![Cell::text(own.title.replace('`', "")), Cell::text(own.outcome()), expected, measured])
    };
    let columns =
        vec![Column::text("Change"), Column::text("Outcome"), Column::number("Estimated"), Column::number("Measured")];
    let caption = "The advice on the earlier log, with the share of its shapes' time that it was to save. Warm caches save time too, so a change counts only if its rewrite is in the later log or its entries fell.";
    Some(Section::new("Did the estimates come true?").caption(caption).with(Block::Table(Table::new(
        "Estimates",
        columns,
        estimates.iter().map(row).collect(),
    ))))
}

fn table(comparison: &Comparison) -> Section {
    type Figure = fn(&Side) -> Option<f64>;
    const FIGURES: [(&str, Figure, Unit); 3] = [
        ("Median", |side| Some(side.median()), Unit::Millis),
        ("Entries", |side| side.entries.map(f64::round), Unit::Number),
        ("CPU", |side| side.cpu_ms, Unit::Millis),
    ];
    let mut columns = vec![Column::text("Shape"), Column::text("Change"), Column::number("Queries")];
    columns.extend(
        FIGURES.iter().flat_map(|(name, ..)| ["was", "now"].map(|side| Column::number(format!("{name} {side}")))),
    );
    let (log, shapes) = (comparison.log.clone(), comparison.shapes.clone());
    let table = Table::lazy("Shapes before and after", columns, shapes.len(), move |index| {
        let pair = &shapes[index];
        let change = format!("{}{}", pair.trend.label(), if pair.rewritten().is_some() { ", rewritten" } else { "" });
        let mut cells = vec![
            Cell::code(format::clip(&log.shapes[pair.shape() as usize], 400)),
            Cell::text(change).paint(paint(pair.trend)),
        ];
        cells.push(Cell::number(
            pair.after.as_ref().or(pair.before.as_ref()).map(|side| side.group.count as f64),
            Unit::Number,
        ));
        for (_, figure, unit) in FIGURES {
            cells.extend(
                [&pair.before, &pair.after]
                    .map(|side| side.as_ref().map_or(Cell::text(""), |side| Cell::number(figure(side), unit))),
            );
        }
        Row::new(cells)
    });
    Section::new("By query shape")
        .caption("The worst change first. Entries scanned and CPU are means for one query.")
        .with(Block::Table(table))
}
