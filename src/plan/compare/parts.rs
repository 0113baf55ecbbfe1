//! Pairs the operator trees of two sides, and the operators within each pair.

use foldhash::HashMap;
use serde::Serialize;

use super::align::{Key, align};
use super::side::{Operator, Part, PartKind};
use crate::plan::outline::{fingerprint, mix};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PartPair {
    pub kind: PartKind,
    /// For a segment plan, how many segments run it on each side that has it.
    pub before: Option<Share>,
    pub after: Option<Share>,
    pub operators: Vec<OperatorPair>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "SegmentShare"))]
pub struct Share {
    pub segments: u64,
    /// Of the segments in that side's plans.
    pub share: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct OperatorPair {
    pub change: Change,
    pub before: Option<Operator>,
    pub after: Option<Operator>,
}

/// What became of an operator. Its figures may differ while it stays the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "OperatorChange"))]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Same,
    Changed,
    Added,
    Removed,
}

impl PartPair {
    pub(super) fn is_identical(&self) -> bool {
        self.before == self.after && self.operators.iter().all(|pair| pair.before == pair.after)
    }
}

/// A tree that was not pasted was not removed, so a kind that one side lacks is left out. Only segment plans can
/// really vanish, as when the broker prunes every segment.
pub fn pair(before: &[Part], after: &[Part]) -> Vec<PartPair> {
    let mut pairs = Vec::new();
    let are_single_stage = [before, after].iter().all(|parts| parts.iter().any(|part| part.kind == PartKind::Head));
    for kind in PartKind::ALL {
        let [before, after] = [before, after].map(|parts| {
            let mut parts: Vec<&Part> = parts.iter().filter(|part| part.kind == kind).collect();
            parts.sort_by_key(|part| std::cmp::Reverse(part.segments));
            parts
        });
        if (before.is_empty() || after.is_empty()) && !(kind == PartKind::Segments && are_single_stage) {
            continue;
        }
        let totals = [&before, &after]
            .map(|parts| parts.iter().filter_map(|part| part.segments).map(|count| count as f64).sum::<f64>());
        pairs.extend(partners(&before, &after).into_iter().map(|sides| {
            let [before, after] = [0, 1].map(|side| {
                let segments = sides[side]?.segments?;
                Some(Share { segments, share: segments as f64 / totals[side].max(1.0) })
            });
            let operators = sides.map(|part| part.map_or(&[][..], |part| &part.operators));
            PartPair { kind, before, after, operators: aligned(operators[0], operators[1]) }
        }));
    }
    pairs
}

/// Equal trees find each other first. The rest pair off in their order, which is the most segments first.
fn partners<'a>(before: &[&'a Part], after: &[&'a Part]) -> Vec<[Option<&'a Part>; 2]> {
    let shape = |part: &Part| part.operators.iter().fold(0, |shape, operator| mix(shape, operator.identity));
    let mut places: HashMap<u64, usize> = after.iter().enumerate().map(|(at, part)| (shape(part), at)).collect();
    let mut free: Vec<Option<&Part>> = after.iter().copied().map(Some).collect();
    let mut equal = |part: &Part| free[places.remove(&shape(part))?].take();
    let mut pairs: Vec<_> = before.iter().map(|part| [Some(*part), equal(part)]).collect();
    let mut rest = free.into_iter().flatten();
    pairs.iter_mut().filter(|pair| pair[1].is_none()).for_each(|pair| pair[1] = rest.next());
    pairs.extend(rest.map(|part| [None, Some(part)]));
    pairs
}

fn aligned(before: &[Operator], after: &[Operator]) -> Vec<OperatorPair> {
    let key = |operator: &Operator| Key {
        family: family(&operator.name),
        name: fingerprint(&operator.name),
        whole: operator.identity,
    };
    let [left, right] = [before, after].map(|operators| operators.iter().map(key).collect::<Vec<_>>());
    let pair = |(left, right): (Option<usize>, Option<usize>)| {
        let (before, after) = (left.map(|at| before[at].clone()), right.map(|at| after[at].clone()));
        let change = match (&before, &after) {
            (Some(before), Some(after)) if before.identity == after.identity => Change::Same,
            (Some(_), Some(_)) => Change::Changed,
            (Some(_), None) => Change::Removed,
            (None, _) => Change::Added,
        };
        OperatorPair { change, before, after }
    };
    align(&left, &right).into_iter().map(pair).collect()
}

/// Operators of one family do the same job, so one in place of another is a change: an index lookup for a scan.
fn family(name: &str) -> u64 {
    const JOBS: [&[&str]; 12] = [
        &["COMBINE"],
        &["FILTER_AND", "FILTER_OR", "FILTER_NOT", "FILTERAND", "FILTEROR", "FILTERNOT"],
        &["AGGREGATE", "GROUP", "DISTINCT", "FAST_FILTERED", "FASTFILTERED"],
        &["FILTER", "VECTOR"],
        &["EXCHANGE", "SEND"],
        &["RECEIVE"],
        &["JOIN"],
        &["SELECT"],
        &["SORT"],
        &["PROJECT"],
        &["SCAN"],
        &["WINDOW"],
    ];
    let name = name.to_ascii_uppercase();
    let job = JOBS.iter().position(|words| words.iter().any(|word| name.contains(word)));
    job.map_or(fingerprint(&name), |job| job as u64)
}
