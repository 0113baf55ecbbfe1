//! Trouble in a snapshot that only a guess makes the older.

use foldhash::{HashMap, HashSet};

use crate::diagnosis::Rule;
use crate::ingestion::snapshot::{Snapshot, SourceId, System};
use crate::ingestion::source::{BEHIND_RECORDS, Source};
use crate::{Finding, Severity, View};

pub const RULE: Rule = Rule {
    id: "lag-order-unknown",
    view: View::Ingestion,
    rank: 36,
    fires: "Only under a gate (`--fail-on`), and at its severity: of two outputs without a clock, the one that is taken \
            for the older shows a pause, an unhealthy status or a Kafka group's backlog, and the other does not.",
    silent: "Another finding fails the gate already, or the group is Tempo's block builder, whose lag is a sawtooth.",
};

/// The sources that have trouble in one of several outputs of a kind, and no clock to put those in order.
#[derive(Default)]
pub struct Undated<'a> {
    unwell: HashSet<&'a SourceId>,
    behind: HashSet<&'a SourceId>,
}

impl<'a> Undated<'a> {
    pub fn among(snapshots: &'a [Snapshot]) -> Undated<'a> {
        let mut kinds: HashMap<_, Vec<&Snapshot>> = HashMap::default();
        snapshots.iter().for_each(|own| kinds.entry((&own.source, own.producer)).or_default().push(own));
        let mut undated = Undated::default();
        for ((source, _), all) in kinds {
            // A paused table's status may name no segment, and so no table.
            if (all.len() == 1 && !source.name.is_empty()) || all.iter().all(|own| own.taken_at.is_some()) {
                continue;
            }
            if all.iter().any(|own| own.status.pause.is_some() || own.status.is_unhealthy) {
                undated.unwell.insert(source);
            }
            // Offsets put a group's tables in order only if it was not reset, and both are of one cluster.
            let mut lags = all.iter().flat_map(|own| &own.readings).filter_map(|reading| reading.lag_records);
            if source.system == System::Kafka && lags.any(|lag| lag >= BEHIND_RECORDS) {
                undated.behind.insert(source);
            }
        }
        undated
    }

    pub fn check(&self, source: &Source) -> Option<Finding> {
        let was_unwell =
            self.unwell.contains(&source.id) || source.is_pinot() && self.unwell.contains(&SourceId::default());
        let is_behind = || source.is_block_builder() || source.partitions.iter().any(|own| source.is_behind(own));
        let trouble = match () {
            () if was_unwell && source.status.pause.is_none() && !source.status.is_unhealthy => "a pause or a fault",
            () if self.behind.contains(&source.id) && !is_behind() => "a backlog",
            () => return None,
        };
        let title =
            format!("Another output for `{}` shows {trouble}, and no clock says that it is the older", source.label);
        let finding = RULE.finding(Severity::Warning, title).evidence(
            "Their order is taken from their offsets, or else from the order of pasting. A reset, a topic that was made \
             anew or a second cluster would mislead that.",
        );
        Some(finding.fix("Use the newer one alone, or put a line from `date -u +%FT%TZ` above each."))
    }
}
