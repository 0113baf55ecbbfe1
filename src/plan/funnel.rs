//! What became of the segments that a query could have read.

use serde::Serialize;

use super::Query;

/// Each step is `None` where the paste does not give it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Funnel {
    pub considered: Option<u64>,
    pub pruned_by_broker: Option<u64>,
    pub queried: Option<u64>,
    pub pruned_by_server: Option<u64>,
    pub pruned_by_value: Option<u64>,
    pub pruned_by_limit: Option<u64>,
    /// Empty segments, segments without a queried column, and those whose count the bloom pruner overwrote.
    pub pruned_otherwise: Option<u64>,
    pub planned: Option<u64>,
    /// Of the planned ones, as is `match_all`.
    pub empty_filter: Option<u64>,
    pub match_all: Option<u64>,
    pub processed: Option<u64>,
    pub matched: Option<u64>,
}

impl Funnel {
    pub fn of(query: &Query) -> Funnel {
        let Some(counted) = query.segment_counts() else { return Funnel::default() };
        let count = |key| counted.count(key);
        let (queried, pruned_by_broker) = (count("numSegmentsQueried"), count("numSegmentsPrunedByBroker"));
        let pruned_by_server = count("numSegmentsPrunedByServer");
        let (pruned_by_value, pruned_by_limit) = (count("numSegmentsPrunedByValue"), count("numSegmentsPrunedByLimit"));
        let less = |whole: Option<u64>, part: Option<u64>| Some(whole?.saturating_sub(part?));
        // A run reports these two as 0 whatever its plans were.
        let explained = |key| query.plan().and(query.explained.as_ref())?.statistics.count(key);
        Funnel {
            considered: queried.zip(pruned_by_broker).map(|(queried, pruned)| queried.saturating_add(pruned)),
            pruned_by_broker,
            queried,
            pruned_by_server,
            pruned_by_value,
            pruned_by_limit,
            pruned_otherwise: less(less(pruned_by_server, pruned_by_value), pruned_by_limit),
            planned: less(queried, pruned_by_server),
            empty_filter: explained("explainPlanNumEmptyFilterSegments"),
            match_all: explained("explainPlanNumMatchAllFilterSegments"),
            processed: query.count("numSegmentsProcessed"),
            matched: query.count("numSegmentsMatched"),
        }
    }
}
