//! Table and segment debug output: why replicas failed and, when it lists them all, both states.

use std::rc::Rc;

use super::{Label, Reading};
use crate::paste::ReadError;
use crate::pinot::table_debug::{self, TableDebug};
use crate::routing::assignment::{Assignment, Builder, State};
use crate::routing::inputs::{PastedState, ReplicaFailure, Slot, TableId};

pub fn read(reading: &mut Reading) -> Result<Label, ReadError> {
    let mut label = None;
    for debug in table_debug::read(&reading.document)? {
        label = Some(if debug.table.is_some() { "table debug output" } else { "segment debug output" });
        let table = debug.table.as_deref().map(TableId::parse).unwrap_or_default().or(&reading.table);
        let failed = debug.replicas.iter().filter(|replica| replica.external_view.as_deref() == Some("ERROR"));
        reading.inputs.failures.extend(failed.map(|replica| ReplicaFailure {
            table: table.clone(),
            segment: replica.segment.to_string(),
            server: replica.server.to_string(),
            is_consuming: replica.ideal_state == "CONSUMING",
            cause: replica.error.as_ref().map(|error| error.cause().to_owned()),
        }));
        if debug.lists_every_replica() {
            add_states(reading, &debug, table);
        } else {
            let note = "Table debug output lists only replicas in trouble unless asked with `verbosity=1`, \
                        so it does not say who serves what.";
            reading.notes.push(note.into());
        }
    }
    Ok(label)
}

fn add_states(reading: &mut Reading, debug: &TableDebug, table: TableId) {
    let (mut ideal, mut external) = (Vec::new(), Vec::new());
    // The last segment of a cut-off paste may lack replicas.
    let cut = debug.replicas.last().filter(|_| reading.document.is_partial && debug.table.is_some());
    for replica in debug.replicas.iter().filter(|replica| cut.is_none_or(|cut| cut.segment != replica.segment)) {
        let row = |state| (&*replica.segment, &*replica.server, State::parse(state));
        ideal.push(row(&replica.ideal_state));
        external.extend(replica.external_view.as_deref().map(row));
    }
    let state = PastedState { derived_from: Some("debug output"), ..reading.state(Builder::default(), table, "") };
    // The external rows are complete for the segments that are listed.
    let is_partial = state.is_partial || debug.table.is_none();
    for (rows, slot, is_partial) in [(ideal, Slot::Ideal, is_partial), (external, Slot::External, false)] {
        let assignment = Rc::new(Assignment::from_rows(&rows));
        reading.add_state(PastedState { assignment, slot: Some(slot), is_partial, ..state.clone() });
    }
}
