//! Whether a shape's queries got slower or faster than chance would make them.

use serde::Serialize;

use super::Side;
use crate::plan::log::summary::Group;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Trend {
    FailsMore,
    /// It matches no rows any more, or its table has lost a quarter of them.
    FindsLess,
    Slower,
    New,
    Faster,
    Gone,
    /// It has too few queries to tell.
    Unknown,
    Same,
}

/// A factor and a difference in milliseconds that a change must both reach.
const CLEAR: (f64, f64) = (1.5, 10.0);
/// For the 95th percentile, and where the queries are too few for the rank test.
const GROSS: (f64, f64) = (3.0, 100.0);
/// Standard deviations of the Mann-Whitney U. Four queries on each side reach it, if every one is slower.
const SURE: f64 = 2.3;
/// From this many queries, the 95th percentile is not the slowest one.
const FEWEST_FOR_TAIL: usize = 20;

impl Trend {
    pub fn label(self) -> &'static str {
        ["failing more", "finding less", "slower", "new", "faster", "gone", "too few to tell", "no clear change"]
            [self as usize]
    }

    pub(super) fn of(earlier: &Side, later: &Side) -> Trend {
        let (before, after) = (&earlier.group, &later.group);
        let failing = |group: &Group| group.problems as f64 / group.count as f64;
        if after.problems > 0 && failing(after) > 1.5 * failing(before) {
            return Trend::FailsMore;
        }
        if finds_less(earlier, later) {
            return Trend::FindsLess;
        }
        let (earlier, later) = (before.latencies.longest_first(), after.latencies.longest_first());
        let pairs = earlier.len() as f64 * later.len() as f64;
        let spread = (pairs * (earlier.len() + later.len() + 1) as f64 / 12.0).sqrt();
        // Of all pairs, those in which the later query is the quicker. A tie counts half.
        let quicker =
            |own: &u32| earlier.partition_point(|other| other > own) + earlier.partition_point(|other| other >= own);
        let deviation = (pairs - later.iter().map(quicker).sum::<usize>() as f64) / 2.0 / spread;
        let is_testable = pairs / 2.0 / spread >= SURE;
        let has_grown = |from: &Group, to: &Group, percent, (factor, millis): (f64, f64)| {
            let both = from.latencies.percentile(percent).zip(to.latencies.percentile(percent));
            both.is_some_and(|(from, to)| to >= from * factor && to - from >= millis)
        };
        let is_above = |from, to, deviation: f64| match is_testable {
            true => deviation >= SURE && has_grown(from, to, 50, CLEAR),
            false => has_grown(from, to, 50, GROSS),
        };
        let has_tails = earlier.len().min(later.len()) >= FEWEST_FOR_TAIL;
        match () {
            () if is_above(before, after, deviation) || has_tails && has_grown(before, after, 95, GROSS) => {
                Trend::Slower
            }
            () if is_above(after, before, -deviation) => Trend::Faster,
            () if is_testable => Trend::Same,
            () => Trend::Unknown,
        }
    }
}

/// A query that finds nothing is quick. A pruner lowers only the total, and a star-tree only the matches.
pub(super) fn finds_less(before: &Side, after: &Side) -> bool {
    let has_shrunk = |figure: fn(&Side) -> Option<f64>| {
        figure(before).zip(figure(after)).is_some_and(|(then, now)| now < then * 0.75)
    };
    let matches_nothing = before.matched_docs >= Some(1.0) && after.matched_docs == Some(0.0) && after.group.count >= 4;
    matches_nothing || has_shrunk(|side| side.total_docs) && has_shrunk(|side| side.matched_docs)
}
