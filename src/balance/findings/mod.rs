//! What is worth saying about Druid's tiers. Pinot has another balancer, so none of this advice is for it.

mod calls;
mod causes;
mod decommissioning;
mod disk_skew;
mod empty_server;
mod eternity_dominates;
pub(super) mod few_replicas;
mod full_server;
mod lost_server;
mod moves_onto_full;
mod no_placement;
mod order_unknown;
mod partial_paste;
mod paused;
mod piled_datasource;
mod rules_drop_loaded;
mod short_of_replicas;
mod small_tier;
pub(super) mod stopping;
mod tiny_segments;
mod unassigned_segments;
mod unproven;
mod unserved_segments;
mod zero_budget;

use super::availability::Availability;
use super::balancer::budget::Coordinator;
use super::cluster::{Cluster, LooseEnds};
use super::coordination::Coordination;
use super::inventory::Inventory;
use super::measure::NEARLY_FULL;
use super::sizes::Sizes;
use super::tier::{Server, Tier};
use crate::diagnosis::{Conclusion, Diagnosis, Rule, Subject};
use crate::options::key;
use crate::routing::findings::too_few_replicas;
use crate::{Finding, View};

pub(crate) const TOO_FEW_REPLICAS: &str = too_few_replicas::RULE.id;
/// Availability comes before balance, so these take the headline even as warnings.
pub(crate) const LEADING: [&str; 5] = [
    too_few_replicas::RULE.id,
    short_of_replicas::RULE.id,
    rules_drop_loaded::RULE.id,
    small_tier::RULE.id,
    paused::RULE.id,
];

pub(super) struct Evidence<'a> {
    pub inventory: &'a Inventory,
    pub cluster: &'a Cluster,
    pub ends: &'a LooseEnds,
    pub word: &'a Coordination,
    pub availability: &'a Availability,
    pub coordinator: Coordinator,
}

pub fn rules() -> Vec<Rule> {
    vec![
        unserved_segments::RULE,
        short_of_replicas::RULE,
        rules_drop_loaded::RULE,
        small_tier::RULE,
        paused::RULE,
        partial_paste::RULE,
        zero_budget::RULE,
        zero_budget::AT_FLOOR,
        decommissioning::RULE,
        no_placement::RULE,
        unassigned_segments::RULE,
        moves_onto_full::RULE,
        full_server::RULE,
        disk_skew::RULE,
        piled_datasource::RULE,
        empty_server::RULE,
        tiny_segments::RULE,
        eternity_dominates::RULE,
        unproven::RULE,
        lost_server::RULE,
        order_unknown::RULE,
    ]
}

pub(super) fn diagnose(evidence: &Evidence, sizes: &[Sizes], diagnosis: &mut Diagnosis) {
    let Evidence { inventory, cluster, .. } = *evidence;
    let of_all = [
        unserved_segments::check(evidence),
        short_of_replicas::check(evidence),
        rules_drop_loaded::check(evidence),
        small_tier::check(evidence),
        paused::check(evidence),
        partial_paste::check(inventory, cluster),
        zero_budget::check(evidence),
        decommissioning::drained(evidence),
        no_placement::check(inventory, cluster),
        unassigned_segments::check(evidence),
        tiny_segments::check(evidence, sizes),
    ];
    diagnosis.conclusions.extend(of_all.into_iter().flatten().map(|finding| about_all(finding, cluster)));
    for tier in cluster.druid_tiers() {
        let draining = decommissioning::draining(evidence, tier);
        let is_draining = draining.is_some();
        let causes = [
            moves_onto_full::check(tier),
            piled_datasource::check(tier),
            empty_server::check(tier, evidence.word),
            draining,
        ];
        let skew = disk_skew::check(tier, causes.iter().any(Option::is_some)).filter(|_| !is_draining);
        let full = full_server::check(tier).filter(|_| causes[0].is_none() && skew.is_none());
        let all = causes.into_iter().chain([skew, full, eternity_dominates::check(tier)]);
        diagnosis
            .conclusions
            .extend(all.flatten().map(|finding| focus_on(finding, tier).about([Subject::Tier(tier.name.clone())])));
    }
    // A good verdict needs a whole placement of more than one server, with no server lost and no replica missing.
    let gaps = [
        lost_server::check(inventory, evidence.ends),
        short_of_replicas::guess(evidence),
        order_unknown::check(evidence),
        unproven::check(evidence),
    ];
    diagnosis.gaps.extend(gaps.into_iter().flatten().map(|gap| about_all(gap, cluster)));
}

pub(super) fn about_all(finding: Finding, cluster: &Cluster) -> Conclusion {
    finding.about(cluster.tiers.iter().map(|tier| Subject::Tier(tier.name.clone())))
}

const fn rule(id: &'static str, rank: u8, fires: &'static str, silent: &'static str) -> Rule {
    Rule { id, view: View::Balance, rank, fires, silent }
}

fn focus_on(finding: Finding, tier: &Tier) -> Finding {
    let tab = finding.focus.get(key::BALANCE_TAB).unwrap_or("heatmap").to_owned();
    finding.focus(key::BALANCE_TIER, &tier.name).focus(key::BALANCE_TAB, tab)
}

fn is_nearly_full(server: &Server) -> bool {
    server.fullness().is_some_and(|share| share >= NEARLY_FULL)
}

/// Pastes for the tests of each finding.
#[cfg(test)]
mod testing {
    use crate::time::{DAY, iso};
    use crate::{Case, Finding, Options};

    pub const GIGABYTE: u64 = 1_000_000_000;

    /// One segment for each of `days`, on the server that `place` gives and of the size that it gives.
    pub fn daily(datasource: &str, days: i64, place: impl Fn(i64) -> (i64, u64)) -> String {
        let row = |day: i64| {
            let (id, (server, bytes)) =
                (format!("{datasource}_{}_{}_v", iso(day * DAY), iso((day + 1) * DAY)), place(day));
            format!("R,h{server}:8083,{id},1,0\nS,{datasource},{id},{bytes},0\n")
        };
        (0..days).map(row).collect()
    }

    /// The result of the default query for servers of these capacities in gigabytes, which hold `rows`.
    pub fn tier(capacities: &[u64], rows: &str) -> String {
        let servers =
            capacities.iter().enumerate().map(|(at, size)| format!("H,h{at}:8083,hot,,{}\n", size * GIGABYTE));
        format!("kind,server,item,n,max_size\n{}{rows}", servers.collect::<String>())
    }

    pub fn found_with(paste: &str, options: &Options, id: &str) -> Option<Finding> {
        let mut case = Case::new();
        case.add("paste", paste).unwrap();
        case.report(options).unwrap().findings.into_iter().find(|finding| finding.id == id)
    }

    pub fn found(paste: &str, id: &str) -> Option<Finding> {
        found_with(paste, &Options::new(), id)
    }
}
