//! What is wrong with a Druid supervisor, where its outputs tell more than lag.

mod offset_gone;
mod records_skipped;
mod stream_unreachable;
mod tasks_missing;
mod tasks_waiting;
mod unparseable;

use super::{no_consumer, partition_behind, unhealthy_status};
use crate::Finding;
use crate::diagnosis::Rule;
use crate::ingestion::snapshot::{Aside, Asides, SourceId, System};
use crate::ingestion::source::Source;

pub const RULES: [Rule; 6] = [
    offset_gone::RULE,
    records_skipped::RULE,
    stream_unreachable::RULE,
    tasks_missing::RULE,
    tasks_waiting::RULE,
    unparseable::RULE,
];

/// A check, and the ids of the findings that its own explains.
type Check = (fn(&Source, &Aside) -> Option<Finding>, &'static [&'static str]);

const CHECKS: [Check; 4] = [
    (offset_gone::check, &[unhealthy_status::RULE.id, no_consumer::RULE.id, partition_behind::RULE.id]),
    (stream_unreachable::check, &[]),
    (tasks_waiting::check, &[no_consumer::RULE.id]),
    (tasks_missing::check, &[]),
];

pub fn check(source: &Source, asides: &Asides) -> Vec<(Finding, &'static [&'static str])> {
    if source.id.system != System::Druid {
        return Vec::new();
    }
    let of_status = asides
        .get(&source.id)
        .and_then(|aside| CHECKS.iter().find_map(|(check, explains)| Some((check(source, aside)?, *explains))));
    // `/stats` names no topic.
    let stats = asides.get(&SourceId { topic: String::new(), ..source.id.clone() });
    let of_rows = stats.and_then(|aside| unparseable::check(source, aside.rows.as_ref()?));
    let skipped = asides.get(&source.id).and_then(|aside| records_skipped::check(source, aside));
    of_status.into_iter().chain(of_rows.into_iter().chain(skipped).map(|finding| (finding, &[][..]))).collect()
}
