//! What is wrong with a source. One finding covers all the partitions of a source that share its cause.

mod consumer_gave_up;
mod healthy_status_misleads;
mod inflow_above_capacity;
mod no_committed_offset;
mod no_consumer;
mod no_consuming_segment;
mod offsets_expired;
mod offsets_past_end;
mod old_consuming_segment;
pub(super) mod order_unknown;
mod partial_lag;
mod partition_behind;
mod partition_stalled;
mod partition_starved;
pub(crate) mod partition_stopped;
mod paused;
mod rate_limit;
mod repairs;
mod replica_behind;
mod server_silent;
mod supervisor;
#[cfg(test)]
mod testing;
mod transaction_marker;
mod under_replicated;
mod unhealthy_status;
mod unproven;
mod words;

use super::RetryLog;
use super::snapshot::{Aside, Asides};
use super::source::Source;
use crate::diagnosis::{Conclusion, Rule, Subject};
use crate::release::Releases;
use crate::{Finding, format};

/// A paste of every group in a cluster must not bury the other findings under one kind.
const MOST_OF_A_KIND: usize = 5;

type Check = fn(&Source, Releases) -> Option<Finding>;

macro_rules! checks {
    ($($module:ident),* $(,)?) => {
        const CHECKS: &[Check] = &[$($module::check),*];

        pub fn rules() -> Vec<Rule> {
            [&[consumer_gave_up::RULE, partial_lag::RULE, unproven::RULE, order_unknown::RULE, $($module::RULE),*][..], &supervisor::RULES].concat()
        }
    };
}

checks![
    partition_stopped,
    offsets_expired,
    offsets_past_end,
    unhealthy_status,
    partition_stalled,
    partition_starved,
    no_consuming_segment,
    old_consuming_segment,
    paused,
    no_consumer,
    under_replicated,
    server_silent,
    rate_limit,
    inflow_above_capacity,
    replica_behind,
    partition_behind,
    healthy_status_misleads,
    no_committed_offset,
    transaction_marker,
];

pub fn gap(source: &Source, aside: Option<&Aside>) -> Option<Finding> {
    partial_lag::check(source).or_else(|| unproven::check(source, aside))
}

pub fn check(
    sources: &[Source],
    asides: &Asides,
    log: Option<&RetryLog>,
    releases: Releases,
    notes: &mut Vec<String>,
) -> Vec<Conclusion> {
    let mut laggiest_first: Vec<(usize, &Source)> = sources.iter().enumerate().collect();
    laggiest_first.sort_by_cached_key(|(_, source)| std::cmp::Reverse(source.total_lag()));
    let mut findings = Vec::from_iter(consumer_gave_up::check(sources, log).map(Conclusion::from));
    let mut explained = Vec::new();
    for (at, source) in &laggiest_first {
        for (finding, ids) in supervisor::check(source, asides) {
            findings.push(finding.about([Subject::Source(*at)]));
            explained.extend(ids.iter().map(|id| (*at, *id)));
        }
    }
    for check in CHECKS {
        let conclude = |(at, source): &(usize, &Source)| {
            let finding = check(source, releases).filter(|finding| !explained.contains(&(*at, &finding.id)))?;
            Some(finding.about([Subject::Source(*at)]))
        };
        let mut found: Vec<Conclusion> = laggiest_first.iter().filter_map(conclude).collect();
        found.sort_by_key(|finding| finding.severity);
        if found.len() > MOST_OF_A_KIND {
            let more = format::plural(found.len() - MOST_OF_A_KIND, "more source");
            notes.push(format!(
                "The finding `{}` also holds for {more}; the table of partitions has them all.",
                found[0].id
            ));
            found.truncate(MOST_OF_A_KIND);
        }
        findings.append(&mut found);
    }

    findings
}
