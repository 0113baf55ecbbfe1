//! Partitions by replica or consumer: a row that is all trouble is a server, a column a partition.

use super::lag::{Shown, only_server, select};
use super::partitions::state_paint;
use crate::figure::{Block, Heading, Heatmap, Key, Paint, Scale, Section};
use crate::format;
use crate::ingestion::snapshot::Reading;
use crate::ingestion::source::{BEHIND_RECORDS, Partition, Source};

const MOST_PARTITIONS: usize = 256;
const MOST_CONSUMERS: usize = 48;

const STATES: [(Paint, &str); 5] = [
    (Paint::Muted, "keeping up"),
    (Paint::Neutral, "lag not reported"),
    (Paint::Warning, "behind"),
    (Paint::Unknown, "no answer"),
    (Paint::Error, "failed"),
];

/// None unless the pastes name at least two consumers.
pub fn section(shown: &Shown) -> Option<Section> {
    let worst: Vec<(&Source, &Partition)> = shown.iter().take(MOST_PARTITIONS).collect();
    let mut names: Vec<&str> = Vec::new();
    let mut has_more_names = false;
    for name in
        worst.iter().flat_map(|(_, partition)| &partition.replicas).filter_map(|replica| replica.consumer.as_deref())
    {
        if !names.contains(&name) {
            has_more_names |= names.len() == MOST_CONSUMERS;
            names.extend((!has_more_names).then_some(name));
        }
    }
    if names.len() < 2 {
        return None;
    }
    names.sort_unstable();
    let mut values = vec![f64::NAN; names.len() * worst.len()];
    for (column, (source, partition)) in worst.iter().enumerate() {
        for replica in &partition.replicas {
            if let Some(row) = replica.consumer.as_deref().and_then(|name| names.binary_search(&name).ok()) {
                values[row * worst.len() + column] = state_index(source, partition, replica);
            }
        }
    }
    let has_many_sources = shown.has_many_sources();
    let row = |name: &&str| Heading {
        id: (*name).to_owned(),
        label: (*name).to_owned(),
        action: Some(only_server(name)),
        ..Heading::default()
    };
    let column = |(source, partition): &(&Source, &Partition)| Heading {
        id: format!("{} {}", source.label, partition.id),
        label: if has_many_sources { format!("{} {}", source.label, partition.id) } else { partition.id.clone() },
        paint: state_paint(partition.state),
        action: Some(select(source, partition)),
    };
    let heatmap = Heatmap {
        title: "Partitions by consumer".to_owned(),
        rows: names.iter().map(row).collect(),
        columns: worst.iter().map(column).collect(),
        values,
        measure: "state".to_owned(),
        scale: Scale::States(STATES.iter().map(|(paint, label)| Key::new(*paint, *label)).collect()),
        ..Heatmap::default()
    };
    let mut caption = "A column for each partition, in the order above. Trouble along a row points to that consumer, down a column to the partition.".to_owned();
    if shown.ranks.len() > worst.len() {
        caption += &format!(" Shows the first {} of {}.", worst.len(), format::plural(shown.ranks.len(), "partition"));
    }
    if has_more_names {
        caption += &format!(" Shows the {MOST_CONSUMERS} consumers that come first.");
    }
    Some(Section::new("Who consumes what").caption(caption).with(Block::Heatmap(heatmap)))
}

fn state_index(source: &Source, partition: &Partition, replica: &Reading) -> f64 {
    match replica.state {
        state if state.has_failed() => 4.0,
        state if state.is_silent() => 3.0,
        _ if !replica.has_lag() => 1.0,
        _ if source.is_behind(partition)
            && replica.lag_records.is_none_or(|lag| lag >= BEHIND_RECORDS || Some(lag) == partition.lag_records()) =>
        {
            2.0
        }
        _ => 0.0,
    }
}
