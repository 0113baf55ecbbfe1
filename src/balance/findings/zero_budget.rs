use super::{Evidence, rule};
use crate::balance::balancer::budget::{Coordinator, LEAST_CAP};
use crate::diagnosis::Rule;
use crate::format::{count, plural};
use crate::options::key;
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "zero-move-budget",
    45,
    "`smartSegmentLoading` is off and `maxSegmentsToMove` is 0, so nothing is balanced and no server is drained.",
    "Smart loading is on: its budget is never below 100, whatever the period and the number of replicas.",
);

pub const AT_FLOOR: Rule = rule(
    "move-budget-at-floor",
    91,
    "Smart loading examines only 100 replicas a run although the tier's skew calls for more, because the period is \
     under 30 seconds or the cluster is too large for the coordinator's cores.",
    "The budget is above its floor, or the skew is within it.",
);

pub(super) fn check(Evidence { cluster, coordinator, .. }: &Evidence) -> Option<Finding> {
    if coordinator.fixed_moves == Some(0) {
        let finding = RULE
            .finding(
                Severity::Warning,
                "With `maxSegmentsToMove` at 0, the move budget is zero and nothing is balanced",
            )
            .evidence("Without `smartSegmentLoading`, that is the whole budget of a run.")
            .fix("Raise `maxSegmentsToMove` or turn on `smartSegmentLoading`.");
        return Some(finding.focus(key::BALANCE_TAB, "simulation"));
    }
    let replicas = cluster.replica_count();
    let ample = Coordinator { threads: 100, period_seconds: 120, fixed_moves: None }.cap(replicas);
    if coordinator.fixed_moves.is_some() || coordinator.cap(replicas) != LEAST_CAP || ample <= LEAST_CAP {
        return None;
    }
    let skew = cluster
        .druid_tiers()
        .map(|tier| coordinator.budget_of(tier, replicas).skew)
        .max()
        .filter(|skew| *skew > LEAST_CAP)?;
    let (cause, fix) = match coordinator.replicas_per_thread() {
        0 => (
            format!("Druid counts the period of {} s in whole half minutes.", coordinator.period_seconds),
            "Set `druid.coordinator.period` to `PT30S` or more.",
        ),
        per_thread => (
            format!(
                "The cluster has {}, and Druid allows {} a thread. This takes {}; Druid uses half the coordinator's cores.",
                plural(replicas, "replica"),
                count(per_thread),
                plural(coordinator.threads, "thread")
            ),
            "Give the coordinator more cores or a longer period, or compact to fewer segments.",
        ),
    };
    let title = format!("The balancer examines {LEAST_CAP} replicas a run, where the skew calls for {}", count(skew));
    Some(AT_FLOOR.finding(Severity::Info, title).evidence(cause).fix(fix).focus(key::BALANCE_TAB, "simulation"))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::Options;

    fn grouped(replicas: u32) -> String {
        tier(&[100; 2], &format!("G,h0:8083,a_2025-01-01T00:00:00.000Z_2025-01-02T00:00:00.000Z,{replicas},0\n"))
    }

    #[test]
    fn only_a_fixed_budget_can_be_zero() {
        assert!(found_with(&grouped(512), &Options::new().with("maxSegmentsToMove", 0), RULE.id).is_some());
        assert_eq!(found_with(&grouped(512), &Options::new().with("period", 10), RULE.id), None);
    }

    #[test]
    fn the_floor_is_told_where_it_holds_balancing_back() {
        let with = |replicas, period: u32, threads: u32| {
            found_with(&grouped(replicas), &Options::new().with("period", period).with("threads", threads), AT_FLOOR.id)
        };
        assert!(with(1_100_000, 30, 1).unwrap().fix.contains("more cores"));
        assert!(with(2000, 10, 8).unwrap().fix.contains("PT30S"));
        assert_eq!((with(1_100_000, 30, 2), with(600, 10, 1)), (None, None));
    }
}
