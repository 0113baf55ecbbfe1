use super::{Evidence, rule};
use crate::diagnosis::Rule;
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "druid-order-unknown",
    33,
    "Only under a gate (`--fail-on`), and at its severity: a placement or rules replaced others that differ, or a \
     config or load status replaced one that shows worse. None of them has a clock.",
    "Another finding fails the gate already.",
);

pub(super) fn check(evidence: &Evidence) -> Option<Finding> {
    let finding = RULE.finding(Severity::Warning, title(evidence)?).evidence(
        "The one that was pasted last is used. In a folder that is the name that sorts last, so `before` replaces `after`.",
    );
    Some(finding.fix("Use the newer one alone."))
}

pub(super) fn title(Evidence { ends, word, .. }: &Evidence) -> Option<String> {
    let pastes = if ends.has_other_placement { Some("placements") } else { word.replaced_worse };
    pastes.map(|pastes| format!("Two {pastes} differ, and nothing says which is the newer"))
}
