//! Since when? The stretch of a log in which the same queries ran slower than they otherwise do.

use super::Query;
use super::summary::{Group, group_by};

/// Fewer slow queries than this, or fewer others to compare with, prove nothing.
const FEWEST: usize = 20;

pub struct Slowdown {
    pub start: i64,
    pub end: i64,
    /// It lasts to the end of the log.
    pub is_ongoing: bool,
    pub during: Group,
    pub otherwise: Group,
}

/// Each query is held against its own shape's good days, so that a change in the mix of queries is no slowdown.
pub fn find(queries: &[&Query]) -> Option<Slowdown> {
    // Without statements, the table has to do.
    let kind = |query: &Query| query.shape.map_or(query.table * 2, |shape| shape * 2 + 1);
    let kinds = group_by(queries, &|query| Some(kind(query)));
    let is_slow = |query: &Query| {
        let usual = kinds[kinds.partition_point(|group| group.key < kind(query))].latencies.percentile(10)?;
        Some(f64::from(query.time_ms?) >= (3.0 * usual).max(usual + 100.0))
    };
    let mut timeline: Vec<(i64, bool)> = queries.iter().filter_map(|query| query.at.zip(is_slow(query))).collect();
    timeline.sort_unstable();

    // The run with the best score, which grows wherever more than a third of the queries are slow.
    let (mut best, mut best_score, mut start, mut score) = (0..0, 0, 0, 0_i64);
    for (index, (_, is_slow)) in timeline.iter().enumerate() {
        score += if *is_slow { 2 } else { -1 };
        if score <= 0 {
            (start, score) = (index + 1, 0);
        } else if score > best_score {
            (best, best_score) = (start..index + 1, score);
        }
    }
    let count_slow = |queries: &[(i64, bool)]| queries.iter().filter(|(_, is_slow)| *is_slow).count();
    let (inside, others) = (count_slow(&timeline[best.clone()]), timeline.len() - best.len());
    let outside = count_slow(&timeline) - inside;
    if inside < FEWEST || others < FEWEST || (inside as f64 / best.len() as f64) < 4.0 * outside as f64 / others as f64
    {
        return None;
    }
    let (start, end) = (timeline[best.start].0, timeline[best.end - 1].0);
    let (during, otherwise): (Vec<&Query>, Vec<&Query>) =
        queries.iter().partition(|query| query.at.is_some_and(|at| (start..=end).contains(&at)));
    let is_ongoing = timeline.len() - best.end < FEWEST;
    Some(Slowdown { start, end, is_ongoing, during: Group::of(&during), otherwise: Group::of(&otherwise) })
}
