//! One reader for each producer. All but the log's give [`Snapshot`]s.

mod consuming_info;
mod group_header;
mod group_table;
mod pause_status;
pub mod placement;
pub mod prometheus;
pub mod server_log;
mod supervisor;
mod table_debug;

pub use prometheus::BUILDER_GROUP;

use super::snapshot::{Batch, Snapshot};
use crate::paste::{Claim, Document, Kind, ReadError};

type Read = fn(&Document, &mut Batch, &mut Vec<String>) -> Result<Claim, ReadError>;

/// The snapshots in `document`, and what to call it.
pub fn snapshots(document: &Document, notes: &mut Vec<String>) -> Result<(Claim, Vec<Snapshot>), ReadError> {
    let readers: &[Read] = match document.kind {
        Kind::Json => &[
            |document, batch, _| table_debug::read(document, batch),
            consuming_info::read,
            |document, batch, _| pause_status::read(document, batch),
            |document, batch, _| supervisor::read(document, batch),
        ],
        Kind::Text => &[prometheus::read, group_table::read],
        Kind::JsonLines => &[],
    };
    let (mut claim, mut snapshots) = (None, Vec::new());
    for read in readers {
        let mut batch = Batch::default();
        match read(document, &mut batch, notes) {
            Ok(read) => claim = claim.or(read),
            Err(error) if claim.is_none() => return Err(error),
            Err(_) => {}
        }
        snapshots.append(&mut batch.snapshots);
    }
    for snapshot in &mut snapshots {
        snapshot.is_partial |= document.is_partial;
        snapshot.taken_at = snapshot.taken_at.or(clock_above(document));
    }
    Ok((claim, snapshots))
}

/// What `date -u +%FT%TZ` printed just before the output.
fn clock_above(document: &Document) -> Option<i64> {
    document.lead_in.lines().rev().find_map(|line| crate::time::parse(line.trim()))
}
