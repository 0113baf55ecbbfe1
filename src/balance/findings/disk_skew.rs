use super::{is_nearly_full, rule};
use crate::balance::measure::Disks;
use crate::balance::tier::Tier;
use crate::balance::trial::{RUNS, Trial};
use crate::balance::verdict::{CostState, round_score};
use crate::diagnosis::Rule;
use crate::format::{self, Unit};
use crate::options::key;
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "disk-skew",
    64,
    "The fullest and the emptiest disk of a tier are 15 points apart, or half the mean. If cost is balanced as well, \
     the balancer has nothing left to do and the skew will stay.",
    "The gap is no more than two segments, or cost is still uneven for a reason that another finding gives.",
);

/// Below this share of the fullest disk, the skew costs nothing yet.
const TIGHT: f64 = 0.5;

pub fn check(tier: &Tier, has_known_cause: bool) -> Option<Finding> {
    let verdict = tier.verdict();
    let disks = verdict.disks.filter(|disks| disks.is_uneven && (verdict.is_disk_blind() || !has_known_cause))?;
    let (fullest, emptiest) = (&tier.servers[disks.fullest], &tier.servers[disks.emptiest]);
    let [most, least] = [disks.most, disks.least].map(|value| disks.unit.format(value));
    let mut evidence = format!("`{}` is at {most} and `{}` at {least}.", fullest.name, emptiest.name);
    if disks.unit == Unit::Bytes {
        let (share, times) = (disks.most / disks.mean / tier.servers.len() as f64, disks.most / disks.mean);
        evidence += &format!(
            " That is {} of the tier and {} times the mean. Capacities are not in the paste, so fullness is unknown.",
            format::percent(share),
            format::number((times * 10.0).round() / 10.0)
        );
    }
    let is_loading = |at: usize| tier.servers[at].queue.is_some_and(|queue| queue.loads > 0);
    if (0..tier.servers.len()).all(|at| is_loading(at) == (at == disks.fullest)) {
        evidence += &format!(" `{}` is the only server being given more.", fullest.name);
    }
    let full = tier.servers.iter().filter(|server| is_nearly_full(server)).count();
    if full > 0 {
        evidence += &format!(" Nearly full: {}.", format::plural(full, "server"));
    }
    let is_tight = disks.unit == Unit::Share && disks.most >= TIGHT;
    let severity = if is_tight || verdict.is_disk_blind() { Severity::Warning } else { Severity::Info };
    let finding = if verdict.is_disk_blind() {
        let score = tier.survey().score.map(|score| format!(" The score is {}.", format::number(round_score(score))));
        evidence += &format!(
            "{} Cost is balanced, disk is not, and this strategy will not fix it: it weighs time and datasource, never bytes.",
            score.unwrap_or_default()
        );
        RULE.finding(
            severity,
            format!("Balancing by cost will leave the disks of `{}` at {}", tier.name, disks.range()),
        )
        .fix(remedy(tier))
    } else {
        RULE.finding(severity, format!("Disk use in `{}` runs from {}", tier.name, disks.range())).fix(match verdict.cost {
            CostState::Uneven if !verdict.is_partial => {
                "Cost is uneven too, so balancing may yet help: the simulation shows how far. If nothing moves, check \
                 `pauseCoordination` and `maxSegmentsToMove`."
            }
            _ => "Paste the whole placement to see whether balancing will help: the `cost` strategy never weighs bytes.",
        })
    };
    Some(finding.evidence(evidence).focus(key::BALANCE_MEASURE, "bytes").focus(key::BALANCE_SORT, "disk"))
}

/// Druid 37's `diskNormalized` weighs mean segment size against capacity, not fullness, so it helps only some tiers.
fn remedy(tier: &Tier) -> String {
    const STRATEGY: &str = "`druid.coordinator.balancer.strategy=diskNormalized`";
    let lasting = match tier.servers.windows(2).any(|pair| pair[0].capacity != pair[1].capacity) {
        true => {
            "Each server gets about as many segments, whatever its disk, so give the tier's servers one `druid.server.maxSize`, or put the larger ones in a tier of their own."
        }
        false => "Even out the sizes of the segments with compaction (`maxRowsPerSegment`).",
    };
    match tier.with_disk_normalized() {
        None => {
            format!("{lasting} Try {STRATEGY} in the simulation before counting on it: on some tiers it never settles.")
        }
        Some(Trial { endless_moves: Some(moves), .. }) => format!(
            "{lasting} Do not switch to {STRATEGY}: in the simulation it still moves {} a run after {RUNS} runs.",
            format::plural(moves, "replica")
        ),
        Some(Trial { disks: Some(disks), .. }) if !disks.is_uneven => {
            format!("In the simulation, {STRATEGY} settles with the disks at {}. Otherwise: {lasting}", disks.range())
        }
        Some(Trial { disks, .. }) => {
            format!("{lasting} In the simulation, {STRATEGY} leaves the disks at {}.", Disks::describe(disks))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    #[test]
    fn even_cost_on_uneven_disks_will_not_be_fixed() {
        let paste = tier(&[100; 4], &daily("a", 120, |day| (day % 4, if day % 4 == 0 { 3 } else { 1 } * GIGABYTE)));
        let finding = found(&paste, RULE.id).unwrap();
        assert_eq!(finding.title, "Balancing by cost will leave the disks of `hot` at 30% to 90%");
        assert!(finding.evidence.starts_with("`h0:8083` is at 90% and `h1:8083` at 30%."), "{}", finding.evidence);
    }

    #[test]
    fn silent_when_disks_are_as_even_as_segments_allow() {
        assert_eq!(found(&tier(&[100; 4], &daily("a", 120, |day| (day % 4, GIGABYTE))), RULE.id), None);
        assert_eq!(found(&tier(&[100; 4], &daily("a", 5, |day| (day % 4, 30 * GIGABYTE))), RULE.id), None);
    }

    #[test]
    fn silent_when_an_empty_server_is_the_cause() {
        assert_eq!(found(&tier(&[100; 3], &daily("a", 120, |day| (day % 2, GIGABYTE))), RULE.id), None);
    }
}
