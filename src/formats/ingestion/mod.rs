//! Consumers' lag and state, with one reader for each producer.

pub mod consuming_info;
mod group_header;
pub mod group_table;
pub mod pause_status;
pub mod prometheus;
pub mod rpk_json;
pub mod server_log;
pub mod supervisor;
pub mod supervisor_list;
pub mod supervisor_stats;
pub mod table_debug;

use super::{Answer, Claim, Format, Intake, Redaction, Role, written_by};
use crate::View;
use crate::ingestion::snapshot::{Batch, Snapshot};
use crate::note::Note;
use crate::paste::{Document, Kind};

/// Adds the snapshots that `read` finds to the model.
fn snapshots(
    document: &Document,
    intake: &mut Intake,
    read: fn(&Document, &mut Batch, &mut Vec<Note>) -> Answer,
) -> Answer {
    let mut batch = Batch::default();
    let claim = read(document, &mut batch, &mut intake.notes)?;
    for (source, aside) in batch.asides.drain(..) {
        intake.models.ingestion.add_aside(source, aside);
    }
    intake.models.ingestion.add(stamped(batch, document));
    Ok(claim)
}

/// With what the document's surroundings say about them.
fn stamped(mut batch: Batch, document: &Document) -> Vec<Snapshot> {
    for snapshot in &mut batch.snapshots {
        snapshot.is_partial |= document.is_partial;
        snapshot.taken_at = snapshot.taken_at.or(clock_above(document));
    }
    batch.snapshots
}

/// What `date -u +%FT%TZ` printed just before the output.
pub(super) fn clock_above(document: &Document) -> Option<i64> {
    document.lead_in.lines().rev().find_map(|line| crate::time::parse(line.trim()))
}
