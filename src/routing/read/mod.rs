//! Tells Pinot's routing outputs apart and hands each to its reader.

mod broker;
mod controller;
mod debug;
mod instances;
pub mod label;
mod metadata;
mod state_maps;
mod zookeeper;

use std::borrow::Cow;
use std::rc::Rc;

use super::assignment::Builder;
use super::inputs::{Inputs, PastedState, Slot, TableId};
use crate::paste::json::{Cursor, Json};
use crate::paste::{Document, Kind, ReadError};
use crate::pinot::table_config;

/// What a reader made of a value, for the list of pastes.
type Label = Option<&'static str>;

type ObjectReader = fn(&mut Reading, &mut Cursor) -> Result<Label, ReadError>;

/// One document as it is being read. It reaches the model only when all of it was.
pub struct Reading<'a> {
    document: Document<'a>,
    /// The table that the document's name or command tells.
    table: TableId,
    pub inputs: Inputs,
    pub notes: Vec<String>,
}

/// Reads `document` if it is about routing.
pub fn read<'a>(document: &Document<'a>) -> Result<Option<(&'static str, Reading<'a>)>, ReadError> {
    if document.kind == Kind::Text {
        return Ok(None);
    }
    let table = label::table(document);
    let mut reading = Reading { document: *document, table, inputs: Inputs::default(), notes: Vec::new() };
    let mut label = reading.add_configs(document)?;
    if label.is_none() {
        label = debug::read(&mut reading)?;
    }
    if label.is_none() {
        label = reading.read_values()?;
    }
    Ok(label.map(|label| (label, reading)))
}

impl<'a> Reading<'a> {
    /// Reads one object, or a list or lines of them, if the first is of a known format.
    fn read_values(&mut self) -> Result<Label, ReadError> {
        let mut cursor = Cursor::new(self.document.text);
        let is_list = cursor.peek() == Some(b'[') && cursor.enter_array().is_ok() && cursor.next_item() == Ok(true);
        let Some(reader) = Reading::reader_for(&cursor) else { return Ok(None) };
        let mut label = reader(self, &mut cursor)?;
        while if is_list {
            cursor.next_item()?
        } else {
            self.document.kind == Kind::JsonLines && cursor.peek().is_some()
        } {
            match Reading::reader_for(&cursor) {
                Some(reader) => label = label.or(reader(self, &mut cursor)?),
                None => drop(cursor.value()?),
            }
        }
        cursor.finish().map(|()| label)
    }

    /// The reader of the object at the cursor, told from its first keys.
    fn reader_for(cursor: &Cursor) -> Option<ObjectReader> {
        if state_maps::detect(cursor.clone()) == Some(true) {
            return Some(controller::read_inner_map);
        }
        let start = Start::of(cursor);
        Some(match () {
            () if start.has("simpleFields") || start.has("mapFields") || start.has("listFields") => zookeeper::read,
            () if start.has_inner("partitionToInstancesMap") => controller::read_instance_partitions,
            () if start.has("partitionToInstancesMap") => controller::read_instance_partitions,
            () if controller::is_table_view(cursor.clone()) => controller::read_table_view,
            () if start.has("segmentAssignment") || start.has("rebalanceSummaryResult") => controller::read_rebalance,
            () if start.has("serverToSegmentsMap") || start.has("serverToSegmentsCountMap") => controller::read_servers,
            () if start.has("segmentStatus") => controller::read_segment_status,
            () if start.has("lineageEntries") => controller::read_lineage,
            () if start.keys.len() == 2 && start.has("code") && start.has("error") => controller::read_error,
            () if start.has("instanceName") && start.has("enabled") => instances::read_one,
            () if start.keys == ["instances"] => instances::read_names,
            () if start.has("offlineSegments") || start.has("realtimeSegments") => metadata::read_sizes,
            () if metadata::is_one(&start.keys) => metadata::read_one,
            () if metadata::is_one(&start.inner_keys) => metadata::read_many,
            () if start.has("timeColumn") && start.has("timeValue") => broker::read_time_boundary,
            () if broker::is_routing_table(cursor.clone()) => broker::read_routing_table,
            () => return None,
        })
    }

    fn add_configs(&mut self, document: &Document) -> Result<Label, ReadError> {
        let configs = table_config::read(document)?;
        let label = configs.first().map(|_| table_config::LABEL);
        self.inputs.configs.extend(configs.into_iter().map(Rc::new));
        Ok(label)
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

    fn add_state(&mut self, state: PastedState) -> Label {
        let slot = state.slot.or(state.looks_external.then_some(Slot::External));
        self.inputs.states.push(state);
        Some(slot.map_or("ideal state or external view", Slot::label))
    }
}

/// The keys that an object shows in its first few kilobytes.
#[derive(Default)]
struct Start<'a> {
    keys: Vec<Cow<'a, str>>,
    /// Those of its first member.
    inner_keys: Vec<Cow<'a, str>>,
}

impl<'a> Start<'a> {
    fn of(cursor: &Cursor<'a>) -> Start<'a> {
        let mut first = Cursor::new(Document::new(Kind::Json, cursor.rest()).prefix());
        let keys = Start::keys(first.clone());
        let has_member = first.enter_object().is_ok() && first.next_key().is_ok();
        Start { keys, inner_keys: if has_member { Start::keys(first) } else { Vec::new() } }
    }

    fn keys(mut cursor: Cursor<'a>) -> Vec<Cow<'a, str>> {
        let mut keys = Vec::new();
        let mut is_readable = cursor.enter_object().is_ok();
        while is_readable && let Ok(Some(key)) = cursor.next_key() {
            keys.push(key);
            is_readable = cursor.value().is_ok();
        }
        keys
    }

    fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known == key)
    }

    fn has_inner(&self, key: &str) -> bool {
        self.inner_keys.iter().any(|known| known == key)
    }
}

/// The strings of a list.
fn strings(list: Option<Json<'_>>) -> impl Iterator<Item = Cow<'_, str>> {
    list.into_iter().flat_map(Json::items).filter_map(Json::as_str)
}

/// The table named by the member `key`.
fn table_at(object: Json, key: &str) -> TableId {
    object.get(key).map(|name| TableId::parse(&name.to_text())).unwrap_or_default()
}
