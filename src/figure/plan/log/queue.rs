//! The query or the cluster? Time in a server's queue against time running.

use crate::figure::{Axis, Block, Chart, Mark, Paint, Section, Series};
use crate::format::{self, Unit};
use crate::plan::log::Query;
use crate::plan::log::findings::is_queued;
use crate::plan::log::summary::Group;

/// Queries that fall in one cell of a grid this fine are drawn as one point.
const CELLS: usize = 64;

pub fn section(queries: &[&Query], all: &Group) -> Section {
    let section = Section::new("The query or the cluster?").half();
    let Some(share) = all.queue_share() else {
        let advice = "Only the servers log queue time, and only for single-stage queries. Add their `Processed requestId=` lines.";
        return section.with(Block::Text(advice.to_owned()));
    };
    let queued = queries.iter().filter(|query| is_queued(query)).count();
    let waiting = format!("waiting is {} of the time on the slowest server", format::percent(share));
    let answer = match queued {
        0 => Block::Callout(Paint::Neutral, format!("The queries themselves: {waiting}.")),
        _ if share < 0.5 => Block::Callout(
            Paint::Neutral,
            format!("Mostly the queries: {waiting}, and held up {}.", format::plural(queued, "query")),
        ),
        _ => Block::Callout(
            Paint::Warning,
            format!("The cluster: {waiting}, and held up {}.", format::plural(queued, "query")),
        ),
    };
    section
        .caption("Above the dashed line, a query waited for a thread longer than it ran.")
        .with(answer)
        .with(Block::Chart(scatter(queries)))
}

fn scatter(queries: &[&Query]) -> Chart {
    let splits = queries.iter().filter_map(|query| query.split);
    let (most_waiting, most_running) = splits.fold((1, 1), |most, split| (split.0.max(most.0), split.1.max(most.1)));
    let cell = |millis: u32, most: u32| (u64::from(millis) * (CELLS as u64 - 1) / u64::from(most)) as usize;
    let mut grid: Vec<Option<&Query>> = vec![None; CELLS * CELLS];
    for query in queries {
        if let Some((waiting, running)) = query.split {
            grid[cell(running, most_running) * CELLS + cell(waiting, most_waiting)].get_or_insert(query);
        }
    }
    let series = |name: &str, paint, are_queued| {
        let chosen = grid.iter().flatten().filter(|query| is_queued(query) == are_queued);
        let mut points: Vec<(i64, u32)> =
            chosen.filter_map(|query| query.split).map(|(waiting, running)| (running.into(), waiting)).collect();
        points.sort_unstable();
        let points = points.into_iter().map(|(running, waiting)| (running as f64, waiting.into())).collect();
        Series { name: name.to_owned(), paint, mark: Mark::Points, points }
    };
    // Tall enough that a wait of a few milliseconds looks as small as it is.
    let top = f64::from(most_waiting.max(most_running / 2));
    let corner = top.min(most_running.into());
    let diagonal = Series {
        name: String::new(),
        paint: Paint::Neutral,
        mark: Mark::Dashed,
        points: vec![(0.0, 0.0), (corner, corner)],
    };
    let mut series =
        vec![diagonal, series("query", Paint::Accent, false), series("held up in the queue", Paint::Warning, true)];
    series.retain(|series| !series.points.is_empty());
    Chart {
        title: "Queue time against execution time".to_owned(),
        x: Axis::new("running", Unit::Millis),
        y: Axis::new("waiting", Unit::Millis),
        series,
        ..Chart::default()
    }
}
