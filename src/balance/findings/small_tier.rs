use super::causes::Lack;
use super::{Evidence, rule};
use crate::balance::coordination::rules::DEFAULT;
use crate::diagnosis::Rule;
use crate::format::code;
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "rule-tier-too-small",
    31,
    "A load rule names a tier that has no historical, or fewer than it wants replicas. Servers that are being \
     decommissioned do not count.",
    "No paste lists all the historicals, no datasource reaches the rule, or the finding about the segments that it \
     leaves out says so already.",
);

pub(super) fn check(evidence: &Evidence) -> Option<Finding> {
    let rows = &evidence.availability.datasources;
    let told: Vec<Lack> = rows
        .iter()
        .filter(|row| row.is_unserved() || row.is_short())
        .flat_map(|row| evidence.lacks(&row.name))
        .collect();
    let owners = evidence.word.rules.0.keys().filter(|owner| rows.is_empty() || *owner != DEFAULT);
    let mut lacks: Vec<(&str, Lack)> = Vec::new();
    for datasource in rows.iter().map(|row| &row.name).chain(owners) {
        for lack in evidence.lacks(datasource) {
            if lacks.len() < 4 && !told.contains(&lack) && lacks.iter().all(|(_, known)| *known != lack) {
                lacks.push((datasource, lack));
            }
        }
    }
    let (_, first) = lacks.first()?;
    let fault = if first.servers == 0 { "has no historical" } else { "has too few historicals" };
    let sentences: Vec<String> = lacks.iter().map(|(datasource, lack)| lack.describe(datasource)).collect();
    let finding =
        RULE.finding(Severity::Warning, format!("A load rule names the tier {}, which {fault}", code(first.tier)));
    Some(
        finding
            .evidence(sentences.join(" ") + " A segment under such a rule cannot get all its replicas.")
            .fix(first.cure()),
    )
}
