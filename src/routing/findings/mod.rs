//! What is wrong with the routing, one rule to a file.

mod broker_disagrees;
mod cache_cap_exceeded;
mod disabled_servers;
mod error_replicas;
mod load_skew;
mod many_new_segments;
mod offline_segments;
mod replica_groups_broken;
mod shared_lists;
mod single_point_of_failure;
mod stop_loses_data;
mod strict_exclusion;
mod table_disabled;
mod unavailable_segments;
mod unconverged;
mod unrelated_states;
mod upsert_partition_split;

use super::analysis::Analysis;
use super::assignment::State;
use super::classes::Class;
use super::explain::replica_reason;
use super::inputs::{ReplicaFailure, TableId, UrlParts};
use super::keys;
use super::rebuild::{Routing, Standing};
use super::segment_name::StreamName;
use super::side::{Replica, Side};
use crate::call::controller;
use crate::finding::Rule;
use crate::{Finding, format};

/// How many tables one rule gives a finding of their own. The rest are named in the last of them.
const MOST_TABLES: usize = 5;

pub fn rules() -> Vec<Rule> {
    vec![
        stop_loses_data::RULE,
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
    ]
}

/// The findings about the cluster as it was pasted.
pub fn of_cluster(analysis: &Analysis) -> Vec<Finding> {
    const CHECKS: [fn(&Table) -> Option<Finding>; 14] = [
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
    let tables: Vec<Table> = (0..analysis.routings.len()).map(|index| Table::new(analysis, index)).collect();
    let mut findings = Vec::new();
    for check in CHECKS {
        let found =
            tables.iter().filter_map(|table| Some((check(table)?.focus(keys::TABLE, &table.side.label), table)));
        let (errors, others): (Vec<_>, Vec<_>) =
            found.partition(|(finding, _)| finding.severity == crate::Severity::Error);
        let mut found = errors.into_iter().chain(others);
        findings.extend(found.by_ref().take(MOST_TABLES).map(|(finding, _)| finding));
        let rest: Vec<&str> = found.map(|(_, table)| table.side.label.as_str()).collect();
        if let Some(last) = findings.last_mut().filter(|_| !rest.is_empty()) {
            last.evidence += &format!(" The same was found in {}.", format::names(rest, 3));
        }
    }
    findings.extend(unrelated_states::check(&tables));
    findings.extend(disabled_servers::check(analysis));
    findings.extend(error_replicas::check_without_states(analysis));
    findings.iter_mut().for_each(clear_selection);
    findings
}

/// The finding about servers that a what-if takes down, if that costs anything.
pub fn of_what_if(pasted: &Analysis, what_if: &Analysis) -> Option<Finding> {
    let mut finding = stop_loses_data::check(pasted, what_if)?;
    clear_selection(&mut finding);
    Some(finding)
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

/// One side, as the rules look at it.
struct Table<'a> {
    analysis: &'a Analysis,
    index: usize,
    routing: &'a Routing,
    side: &'a Side,
    /// By assignment group, whether strict routing excludes a replica that is up. Empty if it does so nowhere.
    is_amplified: Vec<bool>,
}

/// Some segments of a side.
#[derive(Default)]
struct Affected<'a> {
    classes: Vec<&'a Class>,
    segments: usize,
}

impl<'a> Table<'a> {
    fn new(analysis: &'a Analysis, index: usize) -> Table<'a> {
        let routing = &*analysis.routings[index];
        let mut is_amplified = Vec::new();
        for (_, class) in routing.classes().take_while(|_| routing.policy.is_strict) {
            if routing.replicas(class).any(|(replica, standing)| standing == Standing::Excluded && replica.is_up()) {
                let groups = routing.side.groups();
                is_amplified.resize(groups.servers.len(), false);
                is_amplified[groups.of_pair[class.pair as usize] as usize] = true;
            }
        }
        Table { analysis, index, routing, side: &routing.side, is_amplified }
    }

    fn affected(&self, keep: &dyn Fn(&Class) -> bool) -> Option<Affected<'a>> {
        let classes: Vec<&Class> = self.routing.classes().map(|(_, class)| class).filter(|class| keep(class)).collect();
        let segments = classes.iter().map(|class| class.segments as usize).sum();
        (segments > 0).then_some(Affected { classes, segments })
    }

    /// Whether every routed segment is served by all the replicas that the ideal state wants.
    fn is_whole(&self) -> bool {
        self.routing.health.unavailable + self.routing.health.degraded == 0
    }

    fn is_in_amplified_group(&self, class: &Class) -> bool {
        !self.is_amplified.is_empty() && self.is_amplified[self.side.groups().of_pair[class.pair as usize] as usize]
    }

    /// Whether the class is of stream segments whose consumer has stopped, which the ingestion view reports.
    fn is_stopped_consumer(&self, class: &Class) -> bool {
        let mut replicas = self.side.pairs[class.pair as usize].iter();
        cfg!(feature = "ingestion")
            && replicas.clone().all(|replica| replica.ideal != State::Online)
            && replicas.any(|replica| replica.ideal == State::Offline || replica.external == State::Error)
            && self.side.is_realtime()
            && StreamName::parse(self.example(class)).is_some()
    }

    fn example(&self, class: &Class) -> &'a str {
        &self.side.segments[class.example as usize]
    }

    /// The servers whose replicas pass `keep`, each with its trouble and how many segments that touches, most first.
    fn causes(&self, affected: &Affected, keep: &dyn Fn(&Replica, Standing) -> bool) -> String {
        let mut by_server: Vec<Vec<(&str, usize)>> = vec![Vec::new(); self.side.servers.len()];
        for class in &affected.classes {
            for (replica, standing) in
                self.routing.replicas(class).filter(|(replica, standing)| keep(replica, *standing))
            {
                let (reasons, reason) =
                    (&mut by_server[replica.server as usize], replica_reason(self.routing, replica, standing));
                match reasons.iter_mut().find(|(known, _)| *known == reason) {
                    Some((_, segments)) => *segments += class.segments as usize,
                    None => reasons.push((reason, class.segments as usize)),
                }
            }
        }
        let causes =
            by_server.iter().zip(0..).flat_map(|(reasons, server)| reasons.iter().map(move |cause| (server, cause)));
        let describe = |(server, (reason, segments)): (u32, &(&str, usize))| {
            let is_dead = self.analysis.cluster.is_live[self.analysis.cluster.server_of[self.index][server as usize]]
                == Some(false);
            let (name, liveness) = (self.side.server(server), if is_dead { " is not live and" } else { "" });
            (*segments, format!("`{name}`{liveness} {reason} for {}", format::plural(*segments, "segment")))
        };
        most_first(causes.map(describe).collect())
    }

    /// ` The server reports: ...`, where debug output gives the exception behind an ERROR among `affected`.
    fn reported_cause(&self, affected: &Affected) -> String {
        let pairs: foldhash::HashSet<u32> = affected.classes.iter().map(|class| class.pair).collect();
        let is_affected = |failure: &&ReplicaFailure| {
            self.side.segments.find(&failure.segment).is_some_and(|segment| pairs.contains(&self.side.pair_of[segment]))
        };
        self.analysis.cluster.failures.iter().filter(is_affected).find_map(reported).unwrap_or_default()
    }

    fn rebalance_dry_run(&self) -> String {
        let UrlParts { name: table, kind, .. } = self.side.table.url_parts();
        let flags = "dryRun=true&reassignInstances=true&includeConsuming=true";
        controller("POST", &format!("/tables/{table}/rebalance?type={kind}&{flags}"))
    }

    /// Adds the calls that tell why replicas failed and load them again, if some of `affected` did.
    fn with_error_calls(&self, finding: Finding, affected: &Affected) -> Finding {
        let has_error =
            |class: &&&Class| self.routing.replicas(class).any(|(replica, _)| replica.external == State::Error);
        match affected.classes.iter().find(has_error) {
            Some(_) => error_calls(finding, &self.side.table),
            None => finding.asking_who_is_alive(),
        }
    }

    /// ` N are down to their last replica.`, or nothing.
    fn margin(&self, affected: &Affected) -> String {
        let on_last = affected.classes.iter().filter(|class| self.routing.count(class, Standing::Serving) == 1);
        match on_last.map(|class| class.segments as usize).sum() {
            0 => String::new(),
            segments => format!(" {} left with a single replica.", subject(segments, "segment", "is", "are")),
        }
    }
}

/// Lists the texts with the largest counts.
fn most_first(mut counted: Vec<(usize, String)>) -> String {
    counted.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    format::list(&counted.into_iter().map(|(_, text)| text).collect::<Vec<_>>(), 3)
}

fn reported(failure: &ReplicaFailure) -> Option<String> {
    Some(format!(" The server reports: {}", format::clip(failure.cause.as_ref()?, 300)))
}

/// Without `errorSegmentsOnly`, a reset takes every replica of the table down and up again.
const RESET: &str = "`POST /segments/{table}_{type}/reset?errorSegmentsOnly=true`";

fn error_calls(finding: Finding, table: &TableId) -> Finding {
    let table = table.url_parts().with_type;
    finding
        .snippet("Why the replicas failed", controller("GET", &format!("/debug/tables/{table}?verbosity=0")))
        .snippet("Load them again", controller("POST", &format!("/segments/{table}/reset?errorSegmentsOnly=true")))
}

#[cfg(test)]
mod testing {
    use crate::{Case, Finding, Options};

    /// State maps from `s1: A ON, B ERR; s2: A CO`. A name ending in `*N` stands for N segments.
    pub fn maps(text: &str) -> String {
        let states = [("ON", "ONLINE"), ("CO", "CONSUMING"), ("OFF", "OFFLINE"), ("ERR", "ERROR")];
        let entry = |entry: &str| {
            let (server, state) = entry.trim().split_once(' ').unwrap();
            format!("\"{server}\":\"{}\"", states.iter().find(|(short, _)| *short == state).unwrap().1)
        };
        let mut segments = Vec::new();
        for (name, map) in text.split(';').filter_map(|segment| segment.trim().split_once(':')) {
            let map = map.split(',').map(entry).collect::<Vec<_>>().join(",");
            match name.split_once('*') {
                Some((stem, count)) => {
                    segments.extend((0..count.parse().unwrap()).map(|at: u32| format!("\"{stem}{at}\":{{{map}}}")))
                }
                None => segments.push(format!("\"{name}\":{{{map}}}")),
            }
        }
        format!("{{{}}}", segments.join(","))
    }

    /// The routing findings for two states of one table, with further pastes.
    pub fn findings(ideal: &str, external: &str, pastes: &[&str], options: &[(&str, &str)]) -> Vec<Finding> {
        let kind = if ideal.contains("__") { "REALTIME" } else { "OFFLINE" };
        let mut case = Case::new();
        for (name, text) in [("ideal", ideal), ("external", if external == "=" { ideal } else { external })] {
            case.add(name, format!("{{\"{kind}\":{}}}", maps(text))).unwrap();
        }
        pastes.iter().for_each(|paste| case.add("paste", *paste).unwrap());
        let options = options.iter().fold(Options::new(), |options, (key, value)| options.with(key, value));
        let mut findings = case.report(&options).unwrap().findings;
        findings.retain(|finding| finding.view == crate::View::Routing);
        findings
    }

    /// The findings as `severity id`.
    pub fn ids(findings: &[Finding]) -> Vec<String> {
        findings.iter().map(|finding| format!("{} {}", finding.severity.key(), finding.id)).collect()
    }
}
