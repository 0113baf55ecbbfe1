//! The tab that explains cost: what any two of the tier's intervals cost on one server.

use super::Scope;
use super::grid::Grid;
use crate::balance::cost::{Chunk, Interval, WINDOW, joint_cost};

use crate::figure::{Axis, Block, Chart, Heading, Heatmap, Paint, Section, Series};
use crate::format::{self, Unit};
use crate::time::{self, DAY, HOUR};

const MOST_INTERVALS: usize = 28;

const MEANING: &str = "A query tends to read segments that are close in time, so Druid keeps those apart. Two segments on \
    one server cost `∫∫ e^(−λ|x−y|)` over their intervals, in hours². That halves with every day between them, doubles \
    within a datasource, and is 0 from 45 days on. A segment's cost on a server is the sum over all that the server \
    holds. Bytes, rows and query traffic play no part.";

pub fn sections(scope: &Scope) -> Vec<Section> {
    let mut sections =
        vec![Section::new("What cost means").with(Block::Text(MEANING.to_owned())).with(Block::Chart(decay()))];
    sections.extend(Grid::new(scope).map(|grid| pairs(scope, &grid)));
    sections.extend(scope.tier.survey().score.map(|_| score(scope)));
    sections
}

fn decay() -> Chart {
    let series = |name: &str, datasource: u32| {
        let day = |start: i64, datasource| Some(Chunk { interval: Interval::new(start, start + DAY)?, datasource });
        let point = |step: i64| Some((step as f64 / 8.0, joint_cost(day(0, 0)?, day(step * 3 * HOUR, datasource)?)));
        let points = (0..=64).filter_map(point).collect();
        Series { name: name.to_owned(), paint: Paint::Series(datasource as u8), points, ..Series::default() }
    };
    Chart {
        title: "The cost of two one-day segments".to_owned(),
        x: Axis::new("days between their starts", Unit::Number),
        y: Axis::new("cost in hours²", Unit::Number),
        series: vec![series("same datasource", 0), series("different datasources", 1)],
        ..Chart::default()
    }
}

fn pairs(scope: &Scope, grid: &Grid) -> Section {
    let tier = scope.tier;
    let is_shown = |chunk: &Chunk| {
        chunk.interval.overlap(grid.range).is_some() && grid.datasource.is_none_or(|only| only == chunk.datasource)
    };
    let latest = tier.survey().servers.iter().flat_map(|server| {
        server.holdings.iter().rev().map(|holding| holding.chunk).filter(is_shown).take(MOST_INTERVALS)
    });
    let mut chunks: Vec<Chunk> = latest.collect();
    chunks.sort_unstable();
    chunks.dedup();
    let chunks = &chunks[chunks.len().saturating_sub(MOST_INTERVALS)..];
    let heading = |chunk: &Chunk| {
        let (start, length) =
            (time::readable(chunk.interval.start()), format::duration(chunk.interval.millis() as f64));
        Heading { label: format!("{} {start}, {length}", tier.datasource_name(chunk.datasource)), ..Heading::default() }
    };
    let cost = |x: Chunk, y: Chunk| x.interval.widened(WINDOW).overlap(y.interval).map_or(0.0, |_| joint_cost(x, y));
    let heatmap = Heatmap {
        title: "Joint cost of intervals".to_owned(),
        rows: chunks.iter().map(heading).collect(),
        columns: chunks.iter().map(heading).collect(),
        values: chunks.iter().flat_map(|x| chunks.iter().map(|y| cost(*x, *y))).collect(),
        measure: "joint cost in hours²".to_owned(),
        ..Heatmap::default()
    };
    let caption = "What a segment of one interval and a segment of another cost on one server, for the latest intervals \
                   in the heatmap's range.";
    let mut section = Section::new("Interval by interval").caption(caption);
    section.blocks.extend(grid.datasource_control(tier).map(|control| Block::Controls(vec![control])));
    section.with(Block::Heatmap(heatmap))
}

fn score(scope: &Scope) -> Section {
    let (survey, servers) = (scope.tier.survey(), scope.tier.servers.len());
    let facts = [
        ("Lower bound (score 0)", survey.yardstick.lower_bound(servers).max(0.0)),
        ("This placement", survey.cost),
        ("Random placement (score 1)", survey.yardstick.random(servers)),
    ];
    let caption = "Most cost comes from how dense the data is, which no balancer can change. The score is where the \
                   tier's total stands between the least possible and that of random placement.";
    let facts = facts.map(|(name, cost)| (name.to_owned(), format::number(cost)));
    Section::new("The score").caption(caption).with(Block::Facts(facts.into()))
}
