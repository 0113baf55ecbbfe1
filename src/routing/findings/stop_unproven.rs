//! A what-if that loses nothing only because too little was pasted.

use super::missing_evidence;
use crate::diagnosis::Rule;
use crate::routing::analysis::Analysis;
use crate::{Finding, Severity, View, format};

pub const RULE: Rule = Rule {
    id: "stop-unproven",
    view: View::Routing,
    rank: 30,
    fires: "A what-if shows no loss, but the states leave a doubt (see `partial-state` and `routing-unproven`), a \
            `multiStageReplicaGroup` table lacks its instance partitions, a rebalance is running, or no state was \
            pasted at all. An error, so that a gate does not pass for lack of evidence; a \
            warning when the server is merely in none of the pasted tables. For Druid: the placement is partial, has no ids, or \
            has loads or drops queued.",
    silent: "The what-if loses something (`stop-loses-data`), or whole states show that it does not.",
};

pub(super) fn check(what_if: &Analysis) -> Option<Finding> {
    let names = |servers: &[usize]| format::names(servers.iter().map(|server| &what_if.cluster.servers[*server]), 3);
    let down = Some(what_if.down()).filter(|down| !down.is_empty())?;
    let title = format!("The pastes cannot show that it is safe to take {} down", names(&down));
    let Some(doubt) = what_if.doubt_about_down() else {
        let unchecked = Some(what_if.unchecked_down()).filter(|unchecked| !unchecked.is_empty())?;
        let finding = RULE
            .finding(if what_if.routings.is_empty() { Severity::Error } else { Severity::Warning }, title)
            .evidence(format!("No pasted state names {}, so nothing was checked there.", names(&unchecked)))
            .fix("Paste the ideal state and external view of every table, unless the server is known to be empty.");
        let (label, command) = crate::guide::of(View::Routing).commands.last()?;
        return Some(finding.snippet(*label, *command));
    };
    let evidence = format!("No segment that was read loses its last replica, but {}.", doubt.reason(what_if));
    Some(missing_evidence::asking(RULE.finding(Severity::Error, title).evidence(evidence), doubt, what_if))
}

#[cfg(test)]
mod tests {
    use super::super::testing::{findings, ids};
    use crate::{Case, Options, Severity};

    const STATE: &str = "s*3: A ON, B ON";
    const SPARE: &str = r#"{"instanceName": "C", "enabled": true}"#;

    #[test]
    fn replica_groups_must_be_known() {
        let with = |selector| ids(&findings(STATE, "=", &[], &[("selector", selector), ("down", "A")]));
        assert_eq!(with("multiStageReplicaGroup"), ["error stop-unproven"]);
        assert_eq!(with("replicaGroup"), [""; 0]);
    }

    #[test]
    fn a_server_in_no_pasted_table_was_not_checked() {
        assert_eq!(ids(&findings(STATE, "=", &[SPARE], &[("down", "C")])), ["warning stop-unproven"]);
        let mut case = Case::new();
        case.add("instance", SPARE).unwrap();
        assert_eq!(case.report(&Options::new().with("down", "C")).unwrap().findings[0].severity, Severity::Error);
    }
}
