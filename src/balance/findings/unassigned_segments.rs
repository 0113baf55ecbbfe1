use super::{Evidence, rule};
use crate::balance::availability::Standing;
use crate::call;
use crate::diagnosis::{Rule, url_part};
use crate::format::{code, plural};
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "unassigned-segments",
    88,
    "The load rules put a segment on no historical: they were pasted, or its `replication_factor` is 0.",
    "The factor is -1, which means that the coordinator has not judged the segment yet, or a newer version has replaced it.",
);

pub(super) fn check(Evidence { inventory, availability, .. }: &Evidence) -> Option<Finding> {
    let segments: Vec<u32> = availability.with(Standing::Unwanted).collect();
    let catalog = &inventory.catalog;
    let (first, datasource) =
        (catalog.id(*segments.first()?), catalog.datasources.name(catalog.chunk(segments[0]).datasource));
    let title = format!("The load rules put {} on no historical", plural(segments.len(), "segment"));
    let evidence = format!(
        "They want no replica of {}{}. Such a segment is unavailable on purpose, and waiting will not change that.",
        code(&first),
        if segments.len() > 1 { " and others" } else { "" }
    );
    let command = call::router("GET", &format!("/druid/coordinator/v1/rules/{}?full", url_part(datasource)));
    let finding = RULE.finding(Severity::Info, title).evidence(evidence).snippet("The load rules", command);
    Some(finding.fix("To serve it, give its interval a load rule with `tieredReplicants` above 0."))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    #[test]
    fn zero_is_not_unknown() {
        let paste = |factor| {
            format!("segment_id,replication_factor\na_2025-01-01T00:00:00.000Z_2025-01-02T00:00:00.000Z_v,{factor}\n")
        };
        assert_eq!(found(&paste(0), RULE.id).unwrap().title, "The load rules put 1 segment on no historical");
        assert_eq!(found(&paste(-1), RULE.id), None);
    }
}
