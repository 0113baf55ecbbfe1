//! A what-if that would cost data.

use super::{most_first, subject};
use crate::diagnosis::Rule;
use crate::routing::analysis::Analysis;
use crate::routing::keys;
use crate::{Finding, Severity, View, format};

pub const RULE: Rule = Rule {
    id: "stop-loses-data",
    view: View::Routing,
    rank: 3,
    fires: "With the servers of a what-if down, segments that are served now would have no replica, or a \
            `multiStageReplicaGroup` partition no whole replica group. Balance raises it for Druid's historicals.",
    silent: "Nothing would be lost that is not lost already.",
};

pub(super) fn check(pasted: &Analysis, what_if: &Analysis) -> Option<Finding> {
    let losses = what_if.losses(pasted);
    let worst = losses.iter().max_by_key(|loss| loss.segments)?;
    let down = what_if.down().into_iter().map(|server| &what_if.cluster.servers[server]);
    let (down, segments) = (format::names(down, 3), losses.iter().map(|loss| loss.segments).sum());
    let describe = |loss: &crate::routing::analysis::Loss| {
        let label = &what_if.cluster.sides[loss.side].label;
        let text = match loss.segments {
            0 => format!("no whole replica group would be left for `{label}`"),
            segments => format!("`{label}` would lose {}", format::plural(segments, "segment")),
        };
        (loss.segments, text)
    };
    let noun = if pasted.unavailable() > 0 { "more segment" } else { "segment" };
    let title = match segments {
        0 => format!("Queries fail with {down} down"),
        _ => format!("{} unavailable with {down} down", subject(segments, noun, "becomes", "become")),
    };
    let finding = RULE
        .finding(Severity::Error, title)
        .evidence(format!("In this what-if, {}.", most_first(losses.iter().map(describe).collect())))
        .fix(
            "Stop fewer servers at once, as the restart plan does. Where a server is the last to serve a segment, first restore \
             the other replicas or raise `segmentsConfig.replication` and rebalance.",
        )
        .focus(keys::TABLE, &what_if.cluster.sides[worst.side].label);
    Some(finding.focus(keys::TAB, "segments").focus(keys::SHOW, "unavailable"))
}

#[cfg(test)]
mod tests {
    use crate::routing::findings::testing::{findings, ids};

    #[test]
    fn fires_when_the_last_replica_goes() {
        let found = findings("s*3: A ON, B ON; t: A ON, C ON", "=", &[], &[("down", "A"), ("crashed", "B")]);
        assert_eq!(ids(&found), ["error stop-loses-data"]);
        assert_eq!(found[0].title, "3 segments become unavailable with `A` and `B` down");
    }

    #[test]
    fn is_silent_when_nothing_more_is_lost() {
        assert_eq!(findings("s: A ON, B ON", "=", &[], &[("down", "A")]), []);
        assert_eq!(ids(&findings("s: A ON, B ON", "", &[], &[("down", "A")])), ["error unavailable-segments"]);
    }
}
