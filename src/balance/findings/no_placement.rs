use super::rule;
use crate::balance::cluster::Cluster;
use crate::balance::inventory::Inventory;
use crate::diagnosis::Rule;
use crate::format::{names, plural};
use crate::{Finding, Severity, guide};

pub const RULE: Rule = rule(
    "no-placement",
    90,
    "The pastes list Druid's segments or servers, but not which server holds which segment.",
    "Any paste places a segment on a historical.",
);

pub fn check(inventory: &Inventory, cluster: &Cluster) -> Option<Finding> {
    if inventory.listings.is_empty() || cluster.replica_count() > 0 {
        return None;
    }
    let (segments, servers) = (
        inventory.distinct(|listing| &listing.segments).len(),
        cluster.druid_tiers().map(|tier| tier.servers.len()).sum::<usize>(),
    );
    let (title, evidence) = if segments > 0 {
        let (segments, datasources) = (plural(segments, "segment"), names(inventory.datasources(), 4));
        let evidence = format!("It lists {segments} of {datasources}. `sys.segments` has no server column.");
        ("The list of segments names no servers, so placement cannot be drawn", evidence)
    } else {
        // Some lists do not tell a historical from an indexer.
        let noun = if inventory.lists_all_servers() { "historical" } else { "server" };
        let evidence = format!("It lists {} and no segments on them.", plural(servers, noun));
        ("The paste does not say what each server holds, so cost is unknown", evidence)
    };
    let (label, command) = guide::of(RULE.view).by_hand()[0];
    let finding = RULE.finding(Severity::Info, title).evidence(evidence).snippet(label, command);
    Some(
        finding.fix(
            "Add the result of the query on `sys.server_segments`, or of `GET /druid/coordinator/v1/servers?full`.",
        ),
    )
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;

    #[test]
    fn fires_until_a_segment_is_placed() {
        assert!(found(&tier(&[100], ""), RULE.id).unwrap().snippets[0].text.contains("sys.server_segments"));
        assert_eq!(found(&tier(&[100], &daily("a", 1, |_| (0, 1))), RULE.id), None);
    }
}
