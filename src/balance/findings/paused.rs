use super::{Evidence, calls, rule};
use crate::diagnosis::Rule;
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "coordination-paused",
    34,
    "The coordinator's dynamic config has `pauseCoordination` on.",
    "The finding about segments on no server or short of replicas says so already.",
);

pub(super) const RESUME: &str =
    "Resume; the coordinator then loads, moves and drops segments again, and its other settings stay";

pub(super) fn check(evidence: &Evidence) -> Option<Finding> {
    let is_told = evidence.availability.datasources.iter().any(|row| row.is_unserved() || row.is_short());
    (evidence.word.is_paused() && !is_told).then(|| {
        RULE.finding(Severity::Warning, "Coordination is paused")
            .evidence("No segment is loaded, moved or dropped. A lost replica is not replaced, and streaming tasks cannot hand their segments off.")
            .fix("Resume it once the reason for the pause, such as work on deep storage, is over.")
            .snippet(RESUME, calls::resume())
    })
}
