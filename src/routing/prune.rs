//! The broker's segment pruners, and the time boundary of a hybrid table.

use super::inputs::Metadata;
use super::order::{self, Walk};
use super::rebuild::Routing;
use super::settings::{Query, is_partition_aware};
use super::side::Side;
use crate::format;
use crate::time::{DAY, HOUR};

/// The segments that one query touches.
pub struct Pruned {
    pub walk: Walk,
    /// Each pruner that ran, and how many segments it removed.
    pub removed: Vec<(&'static str, usize)>,
    pub notes: Vec<String>,
}

/// The routed segments in the order in which the broker walks them.
pub fn walk(routing: &Routing) -> Walk {
    let side = &routing.side;
    let walk = Walk::of(
        &side.segments,
        &routing.segments_where(&|class| class.is_routed()),
        order::buckets_for(side.segments.len()),
    );
    Walk { is_exact: walk.is_exact && !routing.policy.is_anonymised, ..walk }
}

/// Runs the pruners in the broker's order. Each keeps a segment whose metadata it lacks.
pub fn prune(routing: &Routing, query: &Query) -> Pruned {
    let side = &routing.side;
    let mut pruned = Pruned { walk: walk(routing), removed: Vec::new(), notes: Vec::new() };
    let in_range = |metadata: &Metadata| {
        let (from, to) = (query.from.unwrap_or(0), query.to.unwrap_or(i64::MAX));
        metadata.time_range.is_none_or(|(start, end)| start.max(from) <= end.min(to))
    };
    let in_partition = |metadata: &Metadata| {
        let column = side.config.as_ref().and_then(|config| config.partition_columns.first());
        let mut columns = metadata.partitions.iter().flat_map(|columns| columns.iter());
        let held = columns.find(|(name, _)| column.is_none_or(|column| column == name));
        held.is_none_or(|(_, ids)| ids.iter().any(|id| query.partitions.contains(id)))
    };
    if is_on(side, "empty") == Some(true) {
        pruned.run(side, "empty", &|metadata| metadata.docs != Some(0));
    }
    if query.from.is_some() || query.to.is_some() {
        pruned.run(side, "time", &in_range);
    }
    if !query.partitions.is_empty() {
        pruned.run(side, "partition", &in_partition);
    }
    pruned
}

/// Whether the table config turns a pruner on; `None` without a config.
fn is_on(side: &Side, pruner: &str) -> Option<bool> {
    let config = side.config.as_ref()?;
    let is_kinesis = config.streams.iter().any(|stream| stream.get("streamType") == Some("kinesis"));
    let is_implied = match pruner {
        "empty" => is_kinesis,
        "partition" => config.pruners.is_empty() && is_partition_aware(config),
        _ => false,
    };
    Some(is_implied || config.pruners.iter().any(|listed| listed == pruner))
}

impl Pruned {
    fn run(&mut self, side: &Side, pruner: &'static str, keep: &dyn Fn(&Metadata) -> bool) {
        let table = &side.label;
        if side.metadata.is_empty() {
            return self
                .notes
                .push(format!("The {pruner} pruner needs the segment metadata of `{table}`, so nothing was pruned."));
        }
        let mut kept = self.walk.segments.clone();
        kept.retain(|segment| keep(&side.metadata[*segment as usize]));
        let removed = self.walk.segments.len() - kept.len();
        match is_on(side, pruner) {
            Some(false) => {
                return self.notes.push(format!(
                    "`{table}` has no `{pruner}` in `routing.segmentPrunerTypes`. That pruner would spare this query {}.",
                    format::plural(removed, "segment")
                ));
            }
            None => self.notes.push(format!("Without a table config, the {pruner} pruner is assumed to be on.")),
            Some(true) => {}
        }
        self.removed.push((pruner, removed));
        if removed > 0 || pruner != "empty" {
            self.walk =
                Walk { is_exact: false, ..Walk::of(&side.segments, &kept, order::buckets_grown_to(kept.len())) };
        }
    }
}

/// The last time that the offline half of a hybrid table answers for, before rounding to the time column's format.
pub fn time_boundary(offline: &Routing) -> Option<i64> {
    let side = &offline.side;
    let enforced = side.ideal.iter().chain(&side.external).find_map(|state| state.time_boundary);
    let counted = side
        .metadata
        .iter()
        .enumerate()
        .filter(|(at, metadata)| offline.class_of(*at).is_routed() && metadata.docs != Some(0));
    let latest = || counted.filter_map(|(_, metadata)| Some(metadata.time_range?.1)).filter(|end| *end > 0).max();
    let margin = if side.config.as_ref().is_some_and(|config| config.is_pushed_hourly) { HOUR } else { DAY };
    enforced.or_else(|| Some(latest()? - margin))
}
