use super::rule;
use crate::balance::stopping::Holders;
use crate::diagnosis::Rule;
use crate::format::{names, plural};
use crate::options::key;
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "stop-leaves-too-few-replicas",
    32,
    "`minReplicas` is given, and the historicals of a what-if leave a segment with fewer. Without a what-if: some \
     historical does so even alone, so no rolling restart keeps that many.",
    "Segments would be lost outright (`stop-loses-data`), or the pastes cannot show it.",
);

pub(in crate::balance) fn check(holders: &Holders, down: &[usize], keep: usize) -> Option<Finding> {
    let name = |server: &usize| &holders.servers[*server];
    let (title, evidence) = if down.is_empty() {
        let blocked: Vec<usize> = holders.restart_plan(keep).blocked.iter().map(|(server, _)| *server).collect();
        blocked.first()?;
        let title = format!("No rolling restart keeps {} of every segment", plural(keep, "replica"));
        (title, format!("Even alone, each of {} leaves a segment with fewer.", names(blocked.iter().map(name), 4)))
    } else {
        let segments = Some(holders.left_with_fewer(down, keep)).filter(|_| holders.losses(down).is_empty())?;
        let title = format!(
            "With {} down, {} would have fewer than {keep} replicas",
            names(down.iter().map(name), 3),
            plural(segments, "segment")
        );
        (segments > 0).then(|| (title, "They would still be served.".to_owned()))?
    };
    let fix = "Drain a historical before you stop it, raise the rules' replicas, or accept a lower `--min-replicas`.";
    Some(RULE.finding(Severity::Warning, title).evidence(evidence).fix(fix).focus(key::BALANCE_TAB, "restart"))
}
