//! Since when? Latency and errors over time.

use crate::figure::{Axis, Block, Chart, Mark, Marker, Paint, Section, Series};
use crate::format::{self, Unit};
use crate::plan::log::summary::{Group, group_by};
use crate::plan::log::{Query, selection, slowdown};

/// Up to this many queries are drawn one by one.
const MOST_POINTS: usize = 300;
const MOST_BUCKETS: i64 = 120;
/// Round bucket widths, in seconds.
const WIDTHS: [i64; 15] = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 21_600, 86_400];

pub fn section(queries: &[&Query], all: &Group) -> Section {
    let section = Section::new("Since when?");
    let Some((first, last)) = all.span else {
        return section.with(Block::Text(
            "These lines have no timestamps. Paste them with their log prefix to see them over time.".to_owned(),
        ));
    };
    let least = last.saturating_sub(first) / MOST_BUCKETS + 1;
    let width = WIDTHS.iter().map(|seconds| seconds * 1000).find(|width| *width >= least).unwrap_or(least);
    let start = first - first.rem_euclid(width);
    let buckets = group_by(queries, &|query| Some((query.at?.saturating_sub(start) / width) as u32));
    let middle = |key: u32| start as f64 + (f64::from(key) + 0.5) * width as f64;
    let over_time = |name: &str, paint, mark, value: &dyn Fn(&Group) -> Option<f64>| {
        let points = buckets.iter().filter_map(|bucket| Some((middle(bucket.key), value(bucket)?))).collect();
        Series { name: name.to_owned(), paint, mark, points }
    };
    let end = middle(buckets.last().map_or(0, |bucket| bucket.key)) + width as f64 / 2.0;
    let chart = |title: &str, y, mut series: Vec<Series>| {
        series.retain(|series| !series.points.is_empty());
        let x = Axis::new("", Unit::Instant).range(start as f64, end);
        Chart { title: title.to_owned(), x, y, series, markers: Vec::new(), brush: Some(selection::RANGE.to_owned()) }
    };

    let latency = if queries.len() <= MOST_POINTS {
        vec![points("query", Paint::Accent, queries, false), points("failed or wrong", Paint::Error, queries, true)]
    } else {
        let lines = [
            ("p99", 99, Paint::Neutral, Mark::Dashed),
            ("p95", 95, Paint::Series(1), Mark::Line),
            ("median", 50, Paint::Accent, Mark::Line),
        ];
        lines
            .map(|(name, percent, paint, mark)| {
                over_time(name, paint, mark, &|bucket| bucket.latencies.percentile(percent))
            })
            .into()
    };
    let mut latency = chart("Latency over time", Axis::new("latency", Unit::Millis), latency);
    if let Some(slowdown) = slowdown::find(queries) {
        latency.markers.push(Marker { at: slowdown.start as f64, label: "slower".to_owned(), paint: Paint::Warning });
        let recovery = Marker { at: slowdown.end as f64, label: "recovered".to_owned(), paint: Paint::Good };
        latency.markers.extend((!slowdown.is_ongoing).then_some(recovery));
    }
    let counts = vec![
        over_time("queries", Paint::Muted, Mark::Columns, &|bucket| Some(bucket.count as f64)),
        over_time("failed or wrong", Paint::Error, Mark::Columns, &|bucket| {
            (bucket.problems > 0).then_some(bucket.problems as f64)
        }),
    ];
    let per = format!("queries per {}", format::duration(width as f64));
    section
        .caption("Times are as logged, or UTC where the log gives a zone. Drag across a chart to keep only that time.")
        .with(Block::Chart(latency))
        .with(Block::Chart(chart("Queries and errors over time", Axis::new(per, Unit::Number), counts)))
}

fn points(name: &str, paint: Paint, queries: &[&Query], are_problems: bool) -> Series {
    let chosen = queries.iter().filter(|query| query.outcome.is_problem() == are_problems);
    let mut points: Vec<(i64, u32)> = chosen.filter_map(|query| query.at.zip(query.time_ms)).collect();
    points.sort_unstable();
    let points = points.into_iter().map(|(at, millis)| (at as f64, millis.into())).collect();
    Series { name: name.to_owned(), paint, mark: Mark::Points, points }
}
