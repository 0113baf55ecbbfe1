use super::{Evidence, calls, rule};
use crate::diagnosis::Rule;
use crate::format::plural;
use crate::{Finding, Severity, guide};

pub const RULE: Rule = rule(
    "balance-unproven",
    33,
    "Only under a gate (`--fail-on`), and at its severity: Druid's placement is missing or partial, is of one server, \
     comes without the list of historicals, has moves in flight, disagrees with another paste, or cannot show a segment that is on no server.",
    "Another finding fails the gate already, or the pastes are a load status with `?full`, or a log, alone.",
);

pub(super) fn check(evidence: &Evidence) -> Option<Finding> {
    let Evidence { inventory, cluster, word, .. } = evidence;
    let is_counted = word.load_status.values().any(|status| status.replicas.is_some());
    if inventory.listings.is_empty() && (is_counted || !word.has_settings() && word.load_status.is_empty()) {
        return None;
    }
    let is_lone = cluster.druid_tiers().map(|tier| tier.servers.len()).sum::<usize>() == 1;
    let lone = (is_lone && cluster.replica_count() > 0 && !cluster.druid_tiers().any(|tier| tier.verdict().is_partial))
        .then(|| ("Only one historical was pasted".to_owned(), "Balance is a comparison of servers."));
    if let Some((title, evidence)) = lone.or_else(|| of_placement(evidence)) {
        let (label, command) = guide::of(RULE.view).by_hand()[0];
        let finding = RULE.finding(Severity::Warning, title).evidence(evidence).snippet(label, command);
        return Some(
            finding.fix("Save the whole result of the query on `sys.server_segments` to a file, and use that."),
        );
    }
    (!evidence.availability.is_known).then(|| {
        RULE.finding(Severity::Warning, "These pastes would not show a segment that is on no server")
            .evidence("They list what the servers hold, and not what they should hold.")
            .fix("Add the load status.")
            .snippet("Replicas left to load, by tier", calls::load_status())
    })
}

/// What keeps the placement from being whole: a title, and why it matters.
pub(super) fn of_placement(
    Evidence { inventory, cluster, ends, availability, .. }: &Evidence,
) -> Option<(String, &'static str)> {
    const MOMENTS: &str = "They are of different moments, and the one that looks better may be the older.";
    let lists = inventory.listings.iter().filter(|listing| listing.lists_all_servers() && !listing.has_placement());
    let mut unlisted = lists.filter_map(|listing| {
        let listed: foldhash::HashSet<&str> =
            listing.servers.iter().map(|(server, _)| inventory.server_names.name(*server)).collect();
        let mut servers = cluster.druid_tiers().flat_map(|tier| &tier.servers);
        servers.find(|server| !server.replicas.is_empty() && !listed.contains(&*server.name))
    });
    if cluster.replica_count() == 0 {
        Some(("No placement was pasted".to_owned(), "Balance depends on which historical holds which segment."))
    } else if cluster.druid_tiers().any(|tier| tier.verdict().is_partial) {
        Some(("The rest of the placement is unknown".to_owned(), "What was not pasted may be piled on one server."))
    } else if !inventory.lists_all_servers() {
        let why = "A server that is empty, or that was not asked, would not show.";
        Some(("No paste lists all the historicals".to_owned(), why))
    } else if let Some(server) = unlisted.next() {
        Some((
            format!("{} is in the placement but not in the list of servers", crate::format::code(&server.name)),
            MOMENTS,
        ))
    } else if availability.disputed > 0 {
        Some((
            format!(
                "`sys.segments` gives {} fewer replicas than the placement does",
                plural(availability.disputed, "segment")
            ),
            MOMENTS,
        ))
    } else if ends.guessed_moves > 0 {
        Some((
            format!("The load queues do not say which servers {} will leave", plural(ends.guessed_moves, "replica")),
            "A move queues its drop only once its load is done, so ask again when the queues are empty.",
        ))
    } else {
        None
    }
}
