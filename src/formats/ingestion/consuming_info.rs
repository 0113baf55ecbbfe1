//! Pinot's `consumingSegmentsInfo`, from the controller or from one server, in the spelling of any release.

use super::{Answer, Claim, Format, Kind, Note, Redaction, Role, View, snapshots};
use crate::ingestion::snapshot::{Batch, Producer, Reading, ReplicaState, SourceId, distance};
use crate::names::segment::StreamName;
use crate::paste::json::Json;
use crate::paste::{Document, ReadError};

/// A time lag above this (30 years) comes from a record without a timestamp.
const EPOCH_SIZED_MS: i64 = 946_000_000_000;

pub const FORMAT: Format = Format {
    id: "pinot-consuming-segments",
    label: "consuming segments",
    views: &[View::Ingestion],
    detect: |glance| {
        glance.is(Kind::Json)
            && (glance.mentions(&["segmentToConsumingInfoMap"])
                || glance.mentions(&["consumerState"]) && !glance.mentions(&["serverState"]))
    },
    read: |document, intake| snapshots(document, intake, read),
    redact: Redaction::JSON.keys(&[(Role::Segment, "segmentToConsumingInfoMap _segmentToConsumingInfoMap")]),
};

fn read(document: &Document, batch: &mut Batch, notes: &mut Vec<Note>) -> Answer {
    let root = Json::parse(document.text)?;
    let wrapped = member(root, "segmentToConsumingInfoMap");
    let failed =
        ["serversFailingToRespond", "serversUnparsableRespond"].map(|key| root.get(key).and_then(Json::as_i64));
    let failed_servers = failed.into_iter().flatten().fold(0, i64::saturating_add);
    let mut odd_names = 0;
    let mut add = |segment: &str, producer, replicas: &mut dyn Iterator<Item = Json>| {
        let Some(name) = StreamName::parse(segment) else { return odd_names += 1 };
        let snapshot = batch.of(SourceId::table(name.table), producer, 0);
        snapshot.status.failed_servers = failed_servers;
        let known = snapshot.readings.len();
        snapshot.readings.extend(
            replicas.map(|replica| consumer(Reading::of_segment(segment, None, ReplicaState::Unknown), replica)),
        );
        if snapshot.readings.len() == known && !document.is_partial {
            snapshot.readings.push(Reading::of_segment(segment, None, ReplicaState::Silent));
        }
    };
    for (segment, replicas) in wrapped.unwrap_or(root).entries().filter(|(_, replicas)| replicas.is_array()) {
        add(&segment, Producer::ConsumingInfo, &mut replicas.items());
    }
    for info in root.items().chain([root]) {
        if let Some(segment) = info.get("segmentName") {
            add(&segment.to_text(), Producer::ServerInfo, &mut [info].into_iter());
        }
    }
    if batch.snapshots.is_empty() {
        let Some(map) = wrapped else { return Ok(None) };
        let cause = match failed_servers {
            ..=0 => "the table is paused, or every replica is OFFLINE".to_owned(),
            count => crate::format::plural(count, "server") + " did not answer the controller",
        };
        let message = format!("`consumingSegmentsInfo` lists no consuming segment: {cause}");
        let hint =
            "The ideal state tells what should be consuming, and where:\ncurl \"$CONTROLLER/tables/$TABLE/idealstate\"";
        return Err(ReadError::new(map.offset, message).with_hint(hint));
    }
    if odd_names > 0 {
        let skipped = crate::format::plural(odd_names, "consuming segment");
        notes.push(Note::unread(format!("Skipped {skipped} not named `table__partition__sequence__time`.")));
    }
    if wrapped.is_none() {
        batch.snapshots.iter_mut().for_each(|snapshot| snapshot.is_partial = true);
    }
    Ok(Some(Claim::Plain))
}

/// Adds what one consumer reports. Table debug has the same object under other keys.
pub fn consumer(mut reading: Reading, info: Json) -> Reading {
    let offset = |map| only(map).map(|value| value.to_text().into_owned()).filter(|text| !is_placeholder(text));
    for (key, value) in info.entries().filter(|(_, value)| !value.is_null()) {
        match key.trim_start_matches('_') {
            "serverName" => reading.consumer = Some(value.to_text().into_owned()),
            "consumerState" if value.to_text() == "NOT_CONSUMING" => reading.state = ReplicaState::NotConsuming,
            "consumerState" => reading.state = ReplicaState::Consuming,
            "lastConsumedTimestamp" => reading.last_consumed = value.as_i64().filter(|millis| *millis > 0),
            "partitionToOffsetMap" => reading.current = reading.current.or(offset(value)),
            "partitionOffsetInfo" => {
                for (key, map) in value.entries() {
                    match key.trim_start_matches('_').trim_end_matches("Map") {
                        "currentOffsets" => reading.current = offset(map).or(reading.current),
                        "latestUpstreamOffset" | "latestUpstreamOffsets" => reading.end = offset(map),
                        "recordsLag" => reading.lag_records = only(map).and_then(Json::as_i64),
                        "availabilityLagMs" | "recordsAvailabilityLag" => {
                            reading.lag_ms = only(map).and_then(Json::as_i64).filter(|lag| *lag < EPOCH_SIZED_MS);
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
    // Pinot gives a lag of 0 for any end below the offset, also for the -1 of an end that it does not know.
    let lag = distance(&reading.current, &reading.end);
    if reading.end.take_if(|end| end.starts_with('-')).is_some() {
        reading.lag_records = None;
    } else if !info.text.contains("recordsLag") || reading.lag_records == Some(0) && lag.is_some_and(i64::is_negative) {
        reading.lag_records = lag;
    }
    reading
}

/// Each map has one entry, keyed by the segment's partition.
fn only(map: Json<'_>) -> Option<Json<'_>> {
    map.entries().next().map(|(_, value)| value).filter(|value| !value.is_null())
}

fn is_placeholder(text: &str) -> bool {
    matches!(text, "" | "UNKNOWN" | "NOT_CALCULATED" | "null")
}

fn member<'a>(object: Json<'a>, name: &str) -> Option<Json<'a>> {
    object.entries().find(|(key, _)| key.trim_start_matches('_') == name).map(|(_, value)| value)
}
