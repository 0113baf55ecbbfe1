use super::unserved_segments::each;
use super::{Evidence, calls, rule};
use crate::balance::availability::{AMPLE_REPLICAS, Datasource};
use crate::diagnosis::Rule;
use crate::format::{code, names, plural};
use crate::{Finding, Severity};

pub const RULE: Rule = rule(
    "segments-short-of-replicas",
    30,
    "A segment has fewer replicas than its `replication_factor` or its rules ask for, or the load status counts missing \
     replicas. It is `info` while each has three. Where no paste says how many there should be, a segment with fewer \
     than its neighbours in time keeps the verdict from being good.",
    "The load status counts it for a broadcast datasource, where Druid includes brokers and tasks.",
);

pub(super) fn check(evidence: &Evidence) -> Option<Finding> {
    let mut rows: Vec<&Datasource> = evidence.availability.datasources.iter().filter(|row| row.is_short()).collect();
    let missing = |row: &Datasource| row.missing_replicas.iter().map(|(_, count)| u64::from(*count)).sum::<u64>();
    rows.sort_by_key(|row| std::cmp::Reverse(missing(row).max(row.short.count as u64)));
    let datasources = names(rows.iter().map(|row| &row.name), 3);
    let (title, consequence) = match rows.iter().map(|row| row.short.count).sum::<usize>() {
        _ if rows.is_empty() => return None,
        _ if rows.iter().any(|row| row.short.count == 0) => (
            {
                let worst = rows
                    .iter()
                    .flat_map(|row| row.missing_replicas.iter().map(|(tier, count)| (*count, tier, &row.name)))
                    .max();
                let (count, tier, datasource) = worst?;
                let more = rows.iter().map(|row| missing(row)).sum::<u64>() - u64::from(count);
                let more = if more > 0 { format!(", and {} more", crate::format::count(more)) } else { String::new() };
                format!("{} lacks {} in {}{more}", code(datasource), plural(count, "replica"), code(tier))
            },
            "They may have replicas in another tier.".to_owned(),
        ),
        total => (
            format!(
                "{} of {datasources} {} short of replicas",
                plural(total, "segment"),
                if total == 1 { "is" } else { "are" }
            ),
            match rows.iter().filter_map(|row| row.fewest_replicas).min().unwrap_or(0) {
                0 => "Some are published but only on a task, whose handoff waits for a historical to load them."
                    .to_owned(),
                fewest => format!("They are still served, the worst off by {}.", plural(fewest, "replica")),
            },
        ),
    };
    let has_margin = rows.iter().all(|row| row.fewest_replicas >= Some(AMPLE_REPLICAS));
    let finding = RULE.finding(if has_margin { Severity::Info } else { Severity::Warning }, title);
    Some(evidence.explain(finding.evidence(format!("{} {consequence}", each(&rows, |row| &row.short))), &rows, false))
}

pub(super) fn guess(evidence: &Evidence) -> Option<Finding> {
    let status = &evidence.word.load_status;
    let is_told = |row: &Datasource| status.get(&row.name).is_some_and(|status| status.replicas.is_some());
    let rows = evidence.availability.datasources.iter().filter(|row| row.thin.count > 0 && !is_told(row));
    let rows: Vec<&Datasource> = rows.collect();
    let total = Some(rows.iter().map(|row| row.thin.count).sum::<usize>()).filter(|total| *total > 0)?;
    let title = format!(
        "{} of {} may be short of replicas",
        plural(total, "segment"),
        names(rows.iter().map(|row| &row.name), 3)
    );
    let finding = RULE.finding(Severity::Warning, title).evidence(format!(
        "{} They have fewer replicas than the segments around them in time, and no paste says how many they should have.",
        each(&rows, |row| &row.thin)
    ));
    Some(
        finding
            .fix("Check that every historical is up, and add the load status.")
            .snippet("Replicas left to load, by tier", calls::load_status()),
    )
}
