//! What is wrong with the routing, one rule to a file.

mod broker_disagrees;
mod cache_cap_exceeded;
mod disabled_servers;
mod error_replicas;
mod load_skew;
mod many_new_segments;
mod missing_evidence;
mod offline_segments;
mod partial_state;
mod rebalance;
mod replica_groups_broken;
mod shared_lists;
mod single_point_of_failure;
pub(crate) mod stop_loses_data;
pub(crate) mod stop_unproven;
pub(crate) mod strict_exclusion;
mod table;
mod table_disabled;
#[cfg(test)]
mod testing;
pub(crate) mod too_few_replicas;
pub(crate) mod unavailable_segments;
mod unconverged;
mod unrelated_states;
mod upsert_partition_split;

use std::rc::Rc;

use self::table::Table;
use super::analysis::Analysis;
use super::inputs::{ReplicaFailure, TableId};
use super::keys;
use super::rebalance_job::Job;
use crate::call::controller;
use crate::diagnosis::{Conclusion, Rule, Subject};
use crate::release::Releases;
use crate::repair::Replica;
use crate::{Finding, format};

/// How many tables one rule gives a finding of their own. The rest are named in the last of them.
const MOST_TABLES: usize = 5;

pub fn rules() -> Vec<Rule> {
    let of_states = [
        stop_loses_data::RULE,
        stop_unproven::RULE,
        too_few_replicas::RULE,
        partial_state::RULE,
        missing_evidence::RULE,
        table_disabled::RULE,
        unavailable_segments::RULE,
        strict_exclusion::RULE,
        replica_groups_broken::RULE,
        unrelated_states::RULE,
        offline_segments::RULE,
        upsert_partition_split::RULE,
        error_replicas::RULE,
        disabled_servers::RULE,
        unconverged::RULE,
        broker_disagrees::RULE,
        single_point_of_failure::RULE,
        load_skew::RULE,
        cache_cap_exceeded::RULE,
        shared_lists::RULE,
        many_new_segments::RULE,
    ];
    [&of_states[..], &rebalance::RULES].concat()
}

/// The findings about the cluster as it was pasted.
pub fn of_cluster(analysis: &Analysis, jobs: &[Rc<Job>], releases: Releases) -> Vec<Conclusion> {
    const CHECKS: [fn(&Table) -> Option<Finding>; 16] = [
        rebalance::downtime::check,
        rebalance::skew::check,
        table_disabled::check,
        unavailable_segments::check,
        strict_exclusion::check,
        replica_groups_broken::check,
        offline_segments::check,
        upsert_partition_split::check,
        error_replicas::check,
        unconverged::check,
        broker_disagrees::check,
        single_point_of_failure::check,
        load_skew::check,
        cache_cap_exceeded::check,
        shared_lists::check,
        many_new_segments::check,
    ];
    let tables: Vec<Table> = (0..analysis.routings.len()).map(|index| Table::new(analysis, index, releases)).collect();
    let mut findings = Vec::new();
    for check in CHECKS {
        let found = tables.iter().filter_map(|table| Some((table.conclude(check(table)?), table)));
        let (errors, others): (Vec<_>, Vec<_>) =
            found.partition(|(finding, _)| finding.severity == crate::Severity::Error);
        let mut found = errors.into_iter().chain(others);
        findings.extend(found.by_ref().take(MOST_TABLES).map(|(finding, _)| finding));
        let rest: Vec<&str> = found.map(|(_, table)| table.side.label.as_str()).collect();
        if let Some(last) = findings.last_mut().filter(|_| !rest.is_empty()) {
            last.evidence += &format!(" The same was found in {}.", format::names(rest, 3));
        }
    }
    let of_all = unrelated_states::check(&tables).into_iter().chain(disabled_servers::check(analysis, releases));
    findings.extend(of_all.chain(error_replicas::check_without_states(analysis, releases)).map(Conclusion::from));
    findings.extend(jobs.iter().flat_map(|job| rebalance::of_job(job, analysis)).map(Conclusion::from));
    findings.iter_mut().for_each(|finding| clear_selection(finding));
    findings
}

/// The finding about servers that a what-if takes down, unless that is shown to cost nothing.
pub fn of_what_if(pasted: &Analysis, what_if: &Analysis) -> Option<Conclusion> {
    let mut finding = stop_loses_data::check(pasted, what_if).or_else(|| stop_unproven::check(what_if))?;
    clear_selection(&mut finding);
    Some(finding.about([Subject::WhatIf]))
}

/// What the states leave open.
pub fn gap(analysis: &Analysis) -> Option<Conclusion> {
    partial_state::check(analysis).or_else(|| missing_evidence::check(analysis)).map(Conclusion::from)
}

/// An earlier selection must not hide the evidence that a finding brings on screen.
fn clear_selection(finding: &mut Finding) {
    let own = std::mem::replace(&mut finding.focus, keys::no_selection());
    own.iter().for_each(|(key, value)| finding.focus.set(key, value.to_owned()));
}

/// `1 segment is`, `2 segments are`.
fn subject(count: usize, noun: &str, singular: &str, plural: &str) -> String {
    format!("{} {}", format::plural(count, noun), if count == 1 { singular } else { plural })
}

/// Lists the texts with the largest counts.
fn most_first(mut counted: Vec<(usize, String)>) -> String {
    counted.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    format::list(&counted.into_iter().map(|(_, text)| text).collect::<Vec<_>>(), 3)
}

fn reported(failure: &ReplicaFailure) -> Option<String> {
    Some(format!(" The server reports: {}", format::clip(failure.cause.as_ref()?, 300)))
}

/// The real call is one word away from the dry run, whose answer segscope checks.
const DRY_RUN_FIRST: &str = "Paste the dry run's answer here before you repeat it with `dryRun=false`.";
const DRY_RUN: &str = "What a rebalance would do; nothing moves";

fn error_calls(finding: Finding, table: &TableId, failed: &[Replica], releases: Releases) -> Finding {
    let debug = format!("/debug/tables/{}?verbosity=0", table.url_parts().with_type);
    finding.snippet("Why the replicas failed", controller("GET", &debug)).resetting_errors(table, failed, releases)
}
