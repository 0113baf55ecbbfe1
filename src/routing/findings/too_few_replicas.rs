//! A stop that loses nothing, but keeps fewer replicas than were asked for. Balance raises it for Druid.

use crate::diagnosis::Rule;
use crate::format::{names, plural};
use crate::routing::analysis::Analysis;
use crate::routing::keys;
use crate::routing::rebuild::Standing;
use crate::routing::restart::RestartPlan;
use crate::{Finding, Severity, View};

pub const RULE: Rule = Rule {
    id: "stop-leaves-too-few-replicas",
    view: View::Routing,
    rank: 32,
    fires: "`minReplicas` is given, and the servers or historicals of a what-if leave a segment with fewer. Without a \
            what-if: some server does so even alone, so no rolling restart keeps that many.",
    silent: "Segments would be lost outright (`stop-loses-data`), or the pastes cannot show it.",
};

pub(in crate::routing) fn check(what_if: &Analysis, plan: &RestartPlan, keep: usize) -> Option<Finding> {
    let (name, down) = (|server: &usize| &what_if.cluster.servers[*server], what_if.down());
    let finding = match down.is_empty() {
        true => in_any_restart(&plan.blocked.iter().map(|(server, _)| name(server)).collect::<Vec<_>>(), keep),
        false => with_down(&down.iter().map(name).collect::<Vec<_>>(), left_with_fewer(what_if, keep), keep),
    };
    let fix = "Stop fewer servers at once, raise the tables' replication, or accept a lower `--min-replicas`.";
    Some(finding?.fix(fix).focus(keys::TAB, "restart"))
}

/// The segments that lose a replica and are left with fewer than `keep`.
fn left_with_fewer(what_if: &Analysis, keep: usize) -> usize {
    let mut segments = 0;
    for (routing, server_of) in what_if.routings.iter().zip(&what_if.cluster.server_of) {
        for (_, class) in routing.classes() {
            let mut online = routing.replicas(class).filter(|(replica, _)| replica.external.is_online());
            let loses_one = online.any(|(replica, _)| what_if.is_down(server_of[replica.server as usize]));
            if loses_one && (1..keep).contains(&routing.count(class, Standing::Serving)) {
                segments += class.segments as usize;
            }
        }
    }
    segments
}

pub fn in_any_restart(blocked: &[&str], keep: usize) -> Option<Finding> {
    let title = format!("No rolling restart keeps {} of every segment", plural(keep, "replica"));
    let evidence = format!("Even alone, each of {} leaves a segment with fewer.", names(blocked, 4));
    (!blocked.is_empty()).then(|| RULE.finding(Severity::Warning, title).evidence(evidence))
}

pub fn with_down(down: &[&str], segments: usize, keep: usize) -> Option<Finding> {
    let title =
        format!("With {} down, {} would have fewer than {keep} replicas", names(down, 3), plural(segments, "segment"));
    (segments > 0).then(|| RULE.finding(Severity::Warning, title).evidence("They would still be served."))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{findings, ids};

    #[test]
    fn a_stop_must_keep_the_replicas_that_were_asked_for() {
        let with = |options| findings("s*3: A ON, B ON; t*2: A ON, B ON, C ON", "=", &[], options);
        assert_eq!(ids(&with(&[("minReplicas", "2")])), ["warning stop-leaves-too-few-replicas"]);
        let found = with(&[("minReplicas", "2"), ("down", "A")]);
        assert_eq!(found[0].title, "With `A` down, 3 segments would have fewer than 2 replicas");
        assert_eq!(ids(&with(&[("minReplicas", "2"), ("down", "C")])), [""; 0]);
        assert_eq!(ids(&with(&[("minReplicas", "1"), ("down", "A")])), [""; 0]);
    }
}
