//! The controller's REST answers about where segments are.

use std::rc::Rc;

use super::{
    Answer, Claim, EITHER_STATE, Format, Reading, Redaction, Role, View, each, label, state_maps, strings, table_at,
};
use crate::formats::{Bulk, table_config};
use crate::note::Note;
use crate::paste::ReadError;
use crate::paste::json::{Cursor, Json};
use crate::routing::assignment::{Assignment, Builder, State};
use crate::routing::inputs::{Inputs, InstancePartitions, Lineage, PastedState, Slot, TableId, TableType};

/// Whether the object is `{"OFFLINE": state maps or null, "REALTIME": the same}`.
fn is_table_view(mut cursor: Cursor) -> bool {
    let mut look = || -> Result<bool, ReadError> {
        cursor.enter_object()?;
        let mut has_sides = false;
        while let Some(key) = cursor.next_key()? {
            if TableType::from_key(&key).is_none() {
                return Ok(false);
            }
            has_sides = true;
            if cursor.peek() != Some(b'n') {
                return Ok(state_maps::detect(cursor.clone()) != Some(false));
            }
            cursor.value()?;
        }
        Ok(has_sides)
    };
    look().unwrap_or(false)
}

/// `GET /tables/{table}/idealstate` and `/externalview`.
pub const TABLE_VIEW: Format = Format {
    id: "pinot-state",
    label: EITHER_STATE,
    views: &[View::Routing],
    detect: |glance| is_table_view(glance.first_value()),
    read: |document, intake| each(document, intake, read_table_view),
    redact: Redaction::JSON,
};

pub const BULK: Bulk = Bulk {
    format: &TABLE_VIEW,
    fits: |glance| {
        glance.document.text.starts_with('{') && (TABLE_VIEW.detect)(glance) && !(table_config::FORMAT.detect)(glance)
    },
    open: || {
        let (mut sides, mut inputs) = (Sides::default(), Inputs::default());
        Box::new(move |document, cursor, intake| {
            let mut reading = Reading { inputs: std::mem::take(&mut inputs), ..Reading::of(document) };
            match sides.read_on(&mut reading, cursor).and_then(|()| cursor.finish_for_good()) {
                Ok(()) => Ok(sides.claim.inspect(|_| reading.add_to(intake))),
                Err(error) => {
                    inputs = reading.inputs;
                    Err(error)
                }
            }
        })
    },
};

#[derive(Default)]
struct Sides {
    open: Option<(TableType, state_maps::Reader)>,
    claim: Option<Claim>,
}

impl Sides {
    /// Reads the rest of the open object. After an error, the cursor stands behind what was read.
    fn read_on(&mut self, reading: &mut Reading, cursor: &mut Cursor) -> Result<(), ReadError> {
        loop {
            self.open.iter_mut().try_for_each(|(_, maps)| maps.read_on(cursor))?;
            if let Some((kind, maps)) = self.open.take() {
                let state = reading.state(maps.builder, TableId { name: None, kind: Some(kind) }, cursor.rest());
                self.claim = self.claim.or(reading.add_state(state));
            }
            let mut ahead = cursor.clone();
            let key = ahead.next_key()?;
            match key.as_deref().map(TableType::from_key) {
                Some(Some(kind)) if ahead.enter_object().is_ok() => self.open = Some((kind, Default::default())),
                Some(_) => drop(ahead.value()?),
                None => {}
            }
            *cursor = ahead;
            if key.is_none() {
                return Ok(());
            }
        }
    }
}

fn read_table_view(reading: &mut Reading, cursor: &mut Cursor) -> Answer {
    let (mut sides, start) = (Sides::default(), cursor.offset());
    cursor.enter_object()?;
    sides.read_on(reading, cursor)?;
    // In a list, other tables' answers may follow.
    if sides.claim.is_none() && start == 0 && cursor.peek().is_none() {
        let message = "this ideal state or external view has neither an OFFLINE nor a REALTIME side: the table has no \
                       side of the `tableType` that was asked for, or no external view yet";
        let hint = "Ask for both sides, and check that the table is enabled:\ncurl -s \"$CONTROLLER/tables/$TABLE/idealstate\"";
        return Err(ReadError::new(start, message).with_hint(hint));
    }
    Ok(sides.claim)
}

/// State maps cut out of their wrapping.
pub const STATE_MAPS: Format = Format {
    id: "pinot-state-maps",
    label: EITHER_STATE,
    views: &[View::Routing],
    detect: |glance| state_maps::detect(glance.first_value()) == Some(true),
    read: |document, intake| each(document, intake, read_inner_map),
    redact: Redaction::JSON,
};

fn read_inner_map(reading: &mut Reading, cursor: &mut Cursor) -> Answer {
    let state = reading.state(state_maps::read(cursor)?, TableId::default(), cursor.rest());
    Ok(reading.add_state(state))
}

/// `GET /segments/{table}/servers`: the ideal state without its states and its OFFLINE replicas.
pub const SEGMENTS_BY_SERVER: Format = Format {
    id: "pinot-segments-by-server",
    label: "segments by server",
    views: &[View::Routing],
    detect: |glance| glance.has_key("serverToSegmentsMap") || glance.has_key("serverToSegmentsCountMap"),
    read: |document, intake| each(document, intake, read_servers),
    redact: Redaction::JSON.keys(&[(Role::Server, "serverToSegmentsMap serverToSegmentsCountMap")]),
};

fn read_servers(reading: &mut Reading, cursor: &mut Cursor) -> Answer {
    let answer = cursor.value()?;
    let lists = answer.get("serverToSegmentsMap").into_iter().flat_map(Json::entries);
    let lists: Vec<_> = lists.map(|(server, list)| (server, strings(Some(list)).collect::<Vec<_>>())).collect();
    let rows: Vec<_> = lists
        .iter()
        .flat_map(|(server, segments)| segments.iter().map(move |segment| (&**segment, &**server, State::Online)))
        .collect();
    if rows.is_empty() {
        reading.notes.push(Note::remark("A list of servers names no segments. Paste the table's ideal state instead."));
    } else {
        reading.add_state(PastedState {
            assignment: Rc::new(Assignment::from_rows(&rows)),
            slot: Some(Slot::Ideal),
            derived_from: Some("the list of segments by server"),
            ..reading.state(Builder::default(), table_at(answer, "tableName"), "")
        });
    }
    Ok(Some(Claim::Plain))
}

/// `GET /tables/{table}/segmentsStatus`.
pub const SEGMENT_STATUSES: Format = Format {
    id: "pinot-segment-statuses",
    label: "segment statuses",
    views: &[View::Routing],
    detect: |glance| glance.has_key("segmentStatus"),
    read: |document, intake| each(document, intake, read_segment_status),
    redact: Redaction::JSON,
};

fn read_segment_status(reading: &mut Reading, cursor: &mut Cursor) -> Answer {
    cursor.value()?;
    if reading.notes.is_empty() {
        let note = "Segment statuses are not used: a BAD segment may be served and a GOOD one unavailable. \
                    The ideal state and external view tell which.";
        reading.notes.push(Note::remark(note));
    }
    Ok(Some(Claim::Plain))
}

/// `GET /tables/{table}/instancePartitions`, or one member of it.
pub const INSTANCE_PARTITIONS: Format = Format {
    id: "pinot-instance-partitions",
    label: "instance partitions",
    views: &[View::Routing],
    detect: |glance| glance.keys().iter().chain(glance.inner_keys()).any(|key| key == "partitionToInstancesMap"),
    read: |document, intake| each(document, intake, read_instance_partitions),
    redact: Redaction::JSON
        .values(&[(Role::Table, "instancePartitionsName")])
        .keys(&[(Role::Server, "instanceToPartitionIdMap")]),
};

fn read_instance_partitions(reading: &mut Reading, cursor: &mut Cursor) -> Answer {
    let answer = cursor.value()?;
    for member in answer.entries().map(|(_, member)| member).chain([answer]) {
        if let Some(groups) = member.get("partitionToInstancesMap") {
            add_instance_partitions(
                reading,
                &member.get("instancePartitionsName").map(Json::to_text).unwrap_or_default(),
                groups,
            );
        }
    }
    Ok(Some(Claim::Plain))
}

/// Keeps those that brokers read: `table_OFFLINE` and `table_CONSUMING`, not those of completed segments or tiers.
pub fn add_instance_partitions(reading: &mut Reading, name: &str, groups: Json) {
    let table = TableId::parse(&name.replace("_CONSUMING", "_REALTIME"));
    if table.kind.is_some() || name.is_empty() {
        let group = |(key, servers): (std::borrow::Cow<str>, Json)| {
            let (partition, group) = replica_group(&key)?;
            Some((partition, group, strings(Some(servers)).map(String::from).collect()))
        };
        let groups = groups.entries().filter_map(group).collect();
        reading.inputs.partitions.push(Rc::new(InstancePartitions { table: table.or(&reading.table), groups }));
    }
}

/// The partition and replica group of a key such as `0_1`.
pub fn replica_group(key: &str) -> Option<(u32, u32)> {
    let (partition, group) = key.split_once('_')?;
    partition.parse().ok().zip(group.parse().ok())
}

/// `GET /segments/{table}/lineage`.
pub const LINEAGE: Format = Format {
    id: "pinot-lineage",
    label: "segment lineage",
    views: &[View::Routing],
    detect: |glance| glance.has_key("lineageEntries"),
    read: |document, intake| each(document, intake, read_lineage),
    redact: Redaction::JSON.values(&[(Role::Segment, "segmentsFrom segmentsTo")]).keys(&[(Role::Id, "lineageEntries")]),
};

fn read_lineage(reading: &mut Reading, cursor: &mut Cursor) -> Answer {
    let answer = cursor.value()?;
    let mut lineage = Lineage { table: table_at(answer, "tableNameWithType"), ..Lineage::default() };
    for (_, entry) in answer.get("lineageEntries").into_iter().flat_map(Json::entries) {
        let Some(state) = entry.get("state") else { continue };
        let hidden = if state.to_text() == "COMPLETED" { "segmentsFrom" } else { "segmentsTo" };
        strings(entry.get(hidden)).for_each(|segment| lineage.hidden.push(&segment));
    }
    reading.inputs.lineages.push(lineage);
    Ok(Some(Claim::Plain))
}

/// `{"code": 404, "error": "Table not found"}`.
pub const ERROR: Format = Format {
    id: "pinot-controller-error",
    label: "controller's error",
    views: &[View::Routing],
    detect: |glance| glance.keys().len() == 2 && glance.has_key("code") && glance.has_key("error"),
    read: |document, intake| each(document, intake, read_error),
    redact: Redaction::JSON,
};

fn read_error(reading: &mut Reading, cursor: &mut Cursor) -> Answer {
    let answer = cursor.value()?;
    let text = |key| answer.get(key).map(Json::to_text).unwrap_or_default();
    let hint = match &*text("code") {
        "401" | "403" => "Repeat the call with an `Authorization` header whose user may read the table.",
        _ if text("error").contains("instance partitions") => {
            "The table has none stored, which is usual without replica groups. Leave this output out."
        }
        _ => "Check the table's name against what this lists:\ncurl -s \"$CONTROLLER/tables\"",
    };
    let call = label::of_call(&reading.document);
    let message = format!("this is Pinot's error {}{call}, not data: {}", text("code"), text("error"));
    Err(ReadError::new(answer.offset, message).with_hint(hint))
}
