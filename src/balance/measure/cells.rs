//! The values of a heatmap of servers by time.

use super::{Holding, Timeline, imbalance};
use crate::balance::cost::Interval;
use crate::balance::tier::Tier;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    /// The part of each segment's cost that arises in the column. A row adds up to its server's cost.
    #[default]
    Cost,
    /// What the server adds to the tier's cost above the lower bound; negative where it holds under its fair share.
    Imbalance,
    /// Replicas that overlap the column.
    Count,
    /// Each segment's bytes, spread evenly over its interval.
    Bytes,
}

/// One value for each server and column, row by row; NaN where the server holds nothing. Leaves out segments that
/// span all time.
pub fn cells(tier: &Tier, measure: Measure, datasource: Option<u32>, timeline: &Timeline) -> Vec<f64> {
    let columns: Vec<Interval> = timeline.columns().collect();
    let spread = |value: &dyn Fn(usize, &Holding, Interval) -> f64| {
        let mut cells = vec![f64::NAN; tier.servers.len() * columns.len()];
        for (server, row) in cells.chunks_mut(columns.len()).enumerate() {
            let mut first = 0;
            for holding in &tier.survey().servers[server].holdings {
                let interval = holding.chunk.interval;
                while first < columns.len() && columns[first].end() <= interval.start() {
                    first += 1;
                }
                if first == columns.len() {
                    break;
                }
                if datasource.is_some_and(|only| only != holding.chunk.datasource) {
                    continue;
                }
                for at in first..columns.len() {
                    let Some(part) = columns[at].overlap(interval) else { break };
                    row[at] = value(server, holding, part) + if row[at].is_nan() { 0.0 } else { row[at] };
                }
            }
        }
        cells
    };
    match measure {
        Measure::Cost => spread(&|server, holding, part| match part == holding.chunk.interval {
            true => holding.cost,
            false => f64::from(holding.count) * tier.index().cost_within(server, holding.chunk, part),
        }),
        Measure::Imbalance => imbalance::cells(tier, datasource, &timeline.edges),
        Measure::Count => spread(&|_, holding, _| f64::from(holding.count)),
        Measure::Bytes => {
            spread(&|_, holding, part| holding.bytes * (part.millis() as f64 / holding.chunk.interval.millis() as f64))
        }
    }
}
