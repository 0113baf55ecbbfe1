//! The controller's, the broker's and ZooKeeper's answers about where segments are.

pub mod broker;
pub mod controller;
pub mod debug;
pub mod instances;
pub mod label;
pub mod metadata;
pub mod rebalance;
mod state_maps;
pub mod zookeeper;

use std::borrow::Cow;
use std::rc::Rc;

use super::glance::first_value;
use super::{Answer, Claim, Format, Glance, Intake, Redaction, Role};
use crate::View;
use crate::note::Note;
use crate::paste::json::{Cursor, Json};
use crate::paste::{Document, Kind};
use crate::routing::assignment::Builder;
use crate::routing::inputs::{Inputs, MoreInputs, PastedState, Slot, TableId};

/// One document as it is being read. It reaches the model only when all of it was.
pub struct Reading<'a> {
    document: Document<'a>,
    /// The table that the document's name or command tells.
    table: TableId,
    inputs: Inputs,
    more: MoreInputs,
    notes: Vec<Note>,
}

/// Reads one object with `read`, or a list or lines of them.
fn each(document: &Document, intake: &mut Intake, read: fn(&mut Reading, &mut Cursor) -> Answer) -> Answer {
    let (mut reading, (mut cursor, is_list)) = (Reading::of(document), first_value(document.text));
    let (mut claim, mut others) = (read(&mut reading, &mut cursor)?, 0_usize);
    while if is_list { cursor.next_item()? } else { document.kind == Kind::JsonLines && cursor.peek().is_some() } {
        let item = Glance::of(Document { kind: Kind::Json, text: cursor.rest(), ..*document });
        if cursor.peek() == Some(b'{') && (intake.format.detect)(&item) {
            claim = claim.or(read(&mut reading, &mut cursor)?);
        } else {
            others += usize::from(cursor.value()?.is_object());
        }
    }
    cursor.finish()?;
    if claim.is_some() {
        let skipped =
            format!("Skipped {} of another kind than the first of their list.", crate::format::plural(others, "item"));
        reading.notes.extend((others > 0).then(|| Note::unread(skipped)));
        reading.add_to(intake);
    }
    Ok(claim)
}

impl<'a> Reading<'a> {
    fn of(document: &Document<'a>) -> Reading<'a> {
        Reading {
            document: *document,
            table: label::table(document),
            inputs: Inputs::default(),
            more: MoreInputs::default(),
            notes: Vec::new(),
        }
    }

    fn add_to(mut self, intake: &mut Intake) {
        if self.document.is_partial && self.inputs.live_instances.take().is_some() {
            let text =
                "The list of live instances is cut off, so it cannot tell which servers are dead, and is not used.";
            self.notes.push(Note::unread(text));
        }
        intake.models.routing.add(self.inputs, self.more);
        intake.notes.append(&mut self.notes);
    }

    /// A state with what the document's surroundings say about it. `rest` is the text after its maps.
    fn state(&self, mut maps: Builder, table: TableId, rest: &str) -> PastedState {
        if self.document.is_cut_before(rest) {
            maps.drop_cut_segment();
        }
        let assignment = maps.finish();
        PastedState {
            table: table.or(&self.table),
            slot: label::slot(&self.document),
            looks_external: assignment.has_errors(),
            assignment: Rc::new(assignment),
            is_partial: self.document.is_partial || self.document.lead_in.contains("segmentNames="),
            source: self.document.name.to_owned(),
            ..PastedState::default()
        }
    }

    fn add_state(&mut self, state: PastedState) -> Option<Claim> {
        let slot = state.slot.or(state.looks_external.then_some(Slot::External));
        self.inputs.states.push(state);
        Some(Claim::As(slot.map_or(EITHER_STATE, Slot::label)))
    }
}

const EITHER_STATE: &str = "ideal state or external view";

/// The strings of a list.
fn strings(list: Option<Json<'_>>) -> impl Iterator<Item = Cow<'_, str>> {
    list.into_iter().flat_map(Json::items).filter_map(Json::as_str)
}

/// The table named by the member `key`.
fn table_at(object: Json, key: &str) -> TableId {
    object.get(key).map(|name| TableId::parse(&name.to_text())).unwrap_or_default()
}
