//! The status of a Druid supervisor, for Kafka or Kinesis.

use super::{Answer, Claim, Format, Kind, Note, Redaction, Role, View, snapshots};
use crate::ingestion::cause::Cause;
use crate::ingestion::snapshot::{
    Aside, Batch, Pause, Producer, Reading, ReplicaState, SourceId, Status, System, distance,
};
use crate::ingestion::supervisor::{Expired, Tasks};
use crate::paste::Document;
use crate::paste::json::Json;
use crate::{format, time};

/// `recentErrors` keeps an error until newer ones push it out, however old it is.
const RECENT_MS: i64 = 600_000;

pub const FORMAT: Format = Format {
    id: "druid-supervisor",
    label: "Druid supervisor status",
    views: &[View::Ingestion],
    detect: |glance| glance.is(Kind::Json) && glance.mentions(&["\"activeTasks\"", "\"minimumLag"]),
    read: |document, intake| snapshots(document, intake, read),
    redact: Redaction::JSON
        .values(&[(Role::Topic, "stream"), (Role::Message, "exceptionClass")])
        .keys(&[(Role::Id, "currentOffsets startingOffsets latestOffsets minimumLag minimumLagMillis lag lagMillis")]),
};

fn read(document: &Document, batch: &mut Batch, notes: &mut Vec<Note>) -> Answer {
    let root = Json::parse(document.text)?;
    for (run, report) in root.items().chain([root]).enumerate() {
        let payload = report.get("payload").unwrap_or(report);
        if ["activeTasks", "minimumLag", "minimumLagMillis"].iter().any(|key| payload.get(key).is_some()) {
            read_report(report, payload, run, batch, notes);
        }
    }
    Ok((!batch.snapshots.is_empty()).then_some(Claim::Plain))
}

fn read_report(report: Json, payload: Json, run: usize, batch: &mut Batch, notes: &mut Vec<Note>) {
    let name = text(report, "id").or(text(payload, "dataSource")).unwrap_or_else(|| "supervisor".to_owned());
    let source = SourceId { system: System::Druid, name, topic: text(payload, "stream").unwrap_or_default() };
    let (generated_at, measured_at) = (instant(report, "generationTime"), instant(payload, "offsetsLastUpdated"));
    let said_at = generated_at.or_else(|| clock_of_tasks(payload));
    let lag_age_ms = said_at.zip(measured_at).map(|(said, measured)| said.saturating_sub(measured));
    // Kinesis gives no end offsets, and may count shards that have ended.
    let has_ends = payload.get("latestOffsets").is_some_and(|ends| !ends.is_null());
    let partition_count = payload.get("partitions").filter(|_| has_ends).and_then(Json::as_whole);
    let last_error = payload.get("recentErrors").and_then(|errors| errors.items().last());
    let expiry = |error: Json| Expired::of(&text(error, "message")?);
    let expired = last_error.and_then(expiry).filter(|own| !own.is_reset);
    let errors = payload.get("recentErrors").into_iter().flat_map(Json::items);
    let skipped = errors
        .filter_map(|error| Some((expiry(error).filter(|own| own.is_reset)?, instant(error, "timestamp"))))
        .last();
    let aside =
        Aside { said_at, lag_age_ms, partition_count, tasks: tasks(payload), expired, skipped, ..Aside::default() };
    batch.asides.push((source.clone(), aside));
    let snapshot = batch.of(source, Producer::Supervisor, run);
    snapshot.taken_at = measured_at.or(generated_at);
    snapshot.readings = readings(payload);

    snapshot.status = status(payload);
    let status = &mut snapshot.status;
    status.cause = last_error.and_then(|error| {
        let parts: Vec<String> = ["exceptionClass", "message"].iter().filter_map(|key| text(error, key)).collect();
        Cause::of(&parts.join(": "))
    });
    let error_age = last_error.and_then(|error| Some(said_at?.saturating_sub(instant(error, "timestamp")?).max(0)));
    if last_error.is_some() && !status.is_unhealthy && error_age.is_none_or(|age| age <= RECENT_MS) {
        let when = error_age.map(|age| format!(" from {} earlier", format::duration(age as f64))).unwrap_or_default();
        let what = status.cause.as_ref().map(|cause| format!(": {}", format::code(&cause.text))).unwrap_or_default();
        notes.push(Note::remark(format!("The supervisor calls itself healthy, but lists an error{when}{what}.")));
    }
}

pub(super) fn status(payload: Json) -> Status {
    let word = text(payload, "detailedState").or(text(payload, "state"));
    let is_unhealthy = payload.get("healthy").and_then(Json::as_bool) == Some(false)
        || text(payload, "state").is_some_and(|state| state.starts_with("UNHEALTHY"));
    let resting = word.clone().filter(|word| word == "SUSPENDED" || word == "IDLE");
    let suspended = (payload.get("suspended").and_then(Json::as_bool) == Some(true)).then(|| "SUSPENDED".to_owned());
    let pause = resting.or(suspended).map(|reason| Pause { reason, ..Pause::default() });
    Status { word, is_unhealthy, pause, ..Status::default() }
}

/// One that is listed twice is no second replica.
fn active_tasks(payload: Json) -> impl Iterator<Item = Json> {
    let mut ids = foldhash::HashSet::default();
    let listed = payload.get("activeTasks").into_iter().flat_map(Json::items);
    listed.filter(move |task| task.get("id").is_none_or(|id| ids.insert(id.text)))
}

fn tasks(payload: Json) -> Tasks {
    let all = || active_tasks(payload);
    let waiting: Vec<String> =
        all().filter(|task| is_waiting(*task)).map(|task| text(task, "id").unwrap_or_default()).collect();
    let replicas = payload.get("replicas").and_then(Json::as_whole).unwrap_or(1_usize).max(1);
    Tasks { running: all().count() - waiting.len(), groups: all().count().div_ceil(replicas), waiting, replicas }
}

fn state_of(task: Json) -> ReplicaState {
    if is_waiting(task) {
        ReplicaState::Unassigned
    } else if task.get("currentOffsets").is_some_and(|offsets| offsets.entries().next().is_none()) {
        ReplicaState::Silent
    } else {
        ReplicaState::Consuming
    }
}

/// `Json::get` takes a null for absent, and a trimmed paste may lack the key.
fn is_waiting(task: Json) -> bool {
    task.entries().any(|(key, value)| key == "startTime" && value.is_null())
        && task.get("currentOffsets").is_none_or(|offsets| offsets.entries().next().is_none())
}

/// A bare payload has no time of its own, but a task's start and the time that it has left give one.
fn clock_of_tasks(payload: Json) -> Option<i64> {
    let duration = payload.get("durationSeconds")?.as_i64()?;
    payload.get("activeTasks")?.items().find_map(|task| {
        let elapsed = duration.checked_sub(task.get("remainingSeconds")?.as_i64()?)?;
        instant(task, "startTime")?.checked_add(elapsed.checked_mul(1000)?)
    })
}

fn instant(object: Json, key: &str) -> Option<i64> {
    time::parse(&text(object, key)?)
}

/// One for each active task and partition, and one for each partition that no task has.
fn readings(payload: Json) -> Vec<Reading> {
    let overall = Partitions::of(payload, ["", "latestOffsets", "minimumLag", "minimumLagMillis"]);
    let mut is_taken = vec![false; overall.readings.len()];
    let mut readings = Vec::new();
    for task in active_tasks(payload) {
        let (id, state) = (text(task, "id"), state_of(task));
        for mut reading in Partitions::of(task, ["currentOffsets", "", "lag", "lagMillis"]).readings {
            if let Some(&place) = overall.places.get(&reading.partition) {
                let whole = &overall.readings[place];
                is_taken[place] = true;
                reading.end.clone_from(&whole.end);
                // The overall lag is that of the task that is furthest on, or the last one known.
                if state != ReplicaState::Silent {
                    reading.lag_records = reading
                        .lag_records
                        .or(distance(&reading.current, &whole.end).filter(|_| whole.lag_ms.is_none()))
                        .or(whole.lag_records);
                    reading.lag_ms = reading.lag_ms.or(whole.lag_ms);
                }
            }
            readings.push(Reading { consumer: id.clone(), state, ..reading });
        }
    }
    let state = if payload.get("activeTasks").is_some() { ReplicaState::Unassigned } else { ReplicaState::Unknown };
    let left = overall.readings.into_iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
    readings.extend(left.map(|(reading, _)| Reading { state, ..reading }));
    readings
}

/// Several maps from partition to value, joined.
#[derive(Default)]
struct Partitions {
    readings: Vec<Reading>,
    places: foldhash::HashMap<String, usize>,
}

impl Partitions {
    fn of(object: Json, [current, end, lag, lag_ms]: [&str; 4]) -> Partitions {
        let mut joined = Partitions::default();
        // A task that has only just started lists its partitions under `startingOffsets` alone.
        for key in [current, end, lag, lag_ms, "startingOffsets"].into_iter().filter(|key| !key.is_empty()) {
            for (partition, value) in object.get(key).into_iter().flat_map(Json::entries) {
                let place = *joined.places.entry(partition.to_string()).or_insert(joined.readings.len());
                if place == joined.readings.len() {
                    joined.readings.push(Reading { partition: partition.into_owned(), ..Reading::default() });
                }
                let reading = &mut joined.readings[place];
                let offset = || (!value.is_null()).then(|| value.to_text().into_owned());
                match key {
                    _ if key == current => reading.current = offset(),
                    _ if key == end => reading.end = offset(),
                    _ if key == lag => reading.lag_records = value.as_i64(),
                    _ if key == lag_ms => reading.lag_ms = value.as_i64(),
                    _ => {}
                }
            }
        }
        joined
    }
}

pub(super) fn text(object: Json, key: &str) -> Option<String> {
    object.get(key).map(|value| value.to_text().into_owned())
}
