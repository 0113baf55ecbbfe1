//! Which partitions stand still although records wait.

use foldhash::HashSet;

use super::snapshot::{Reading, System};
use super::source::{BEHIND_RECORDS, Partition, Progress, Source};

/// Tempo's builder commits about once in its cycle of 5 minutes, so only two cycles show that it has stopped.
const TWO_CYCLES_MS: i64 = 600_000;

/// A Pinot consumer with a backlog that has indexed nothing for this much longer than its peers is not just committing.
pub const IDLE_MS: i64 = 600_000;

pub fn mark(source: &mut Source, notes: &mut Vec<String>) {
    let is_too_soon = source
        .comparison
        .is_some_and(|comparison| source.is_block_builder() && comparison.interval_ms < Some(TWO_CYCLES_MS));
    if is_too_soon {
        notes.push("Tempo's builder commits about every 5 minutes, so a stall or a growing lag shows only in snapshots known to be 10 minutes apart.".to_owned());
    }
    let can_compare = can_show_trend(source);
    let newest_row = newest_row(source);
    let is_stuck = |replica: &Reading| {
        let idle = newest_row.zip(replica.last_consumed).map(|(newest, own)| newest.saturating_sub(own));
        can_compare && stood_still(replica, source.id.system)
            || idle >= Some(IDLE_MS) && replica.lag_records >= Some(BEHIND_RECORDS)
    };
    // Pinot and Druid give each partition a thread or a share of each poll; a group member or a builder takes turns.
    let takes_turns = matches!(source.id.system, System::Kafka | System::Tempo);
    let worker = |partition: &Partition| {
        partition.worst()?.consumer.clone().or_else(|| source.is_block_builder().then(String::new))
    };
    let has_moved = |partition: &&Partition| {
        partition.flow().is_some_and(|flow| flow.consumed.or(flow.lag_ms_change.map(i64::saturating_abs)) > Some(0))
    };
    let busy: HashSet<String> = source.partitions.iter().filter(has_moved).filter_map(worker).collect();
    let progress = |partition: &Partition| {
        let mut measured = partition.replicas.iter().filter(|replica| replica.has_lag()).peekable();
        match measured.peek().is_some() && measured.all(is_stuck) && source.status.pause.is_none() {
            true if takes_turns && worker(partition).is_some_and(|worker| busy.contains(&worker)) => Progress::Starved,
            true => Progress::Stalled,
            false => Progress::Unremarkable,
        }
    };
    let verdicts: Vec<Progress> = source.partitions.iter().map(progress).collect();
    source.partitions.iter_mut().zip(verdicts).for_each(|(partition, verdict)| partition.progress = verdict);
}

/// Whether the two snapshots are far enough apart for their difference to mean something.
pub fn can_show_trend(source: &Source) -> bool {
    source.comparison.is_some_and(|comparison| match source.is_block_builder() {
        true => comparison.interval_ms >= Some(TWO_CYCLES_MS),
        false => comparison.interval_ms.is_some() || !comparison.is_identical,
    })
}

/// When any replica of the source last indexed a row.
pub fn newest_row(source: &Source) -> Option<i64> {
    source.partitions.iter().flat_map(|partition| &partition.replicas).filter_map(|replica| replica.last_consumed).max()
}

/// Records waited at both moments and none was consumed. A lag of one may be a transaction marker, which no one reads.
pub fn stood_still(replica: &Reading, system: System) -> bool {
    replica.flow.is_some_and(|flow| {
        // The builder sets its time lag only while it serves a partition.
        let was_not_served = system == System::Tempo && flow.lag_ms_change == Some(0) && flow.lag_change >= Some(0);
        flow.lag_before > Some(0)
            && replica.lag_records > Some(1)
            && flow.consumed.map_or(was_not_served, |consumed| consumed == 0)
    })
}
