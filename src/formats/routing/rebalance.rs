//! The controller's answers about a rebalance.

use super::{Answer, Claim, Format, Reading, Redaction, Role, View, each, state_maps, strings};
use crate::paste::ReadError;
use crate::paste::json::{Cursor, Json};
use crate::routing::inputs::{PastedState, Slot, TableId};
use crate::routing::rebalance_job::{Check, Job, Phase, Settings};

/// `POST /tables/{table}/rebalance`, usually as a dry run.
pub const RESULT: Format = Format {
    id: "pinot-rebalance",
    label: "rebalance target",
    views: &[View::Routing],
    detect: |glance| {
        ["segmentAssignment", "rebalanceSummaryResult", "preChecksResult"].iter().any(|key| glance.has_key(key))
            || ["jobId", "status", "description"].iter().all(|key| glance.has_key(key))
    },
    read: |document, intake| each(document, intake, read_result),
    redact: Redaction::JSON
        .keys(&[(Role::Segment, "segmentAssignment")])
        .values(&[(Role::Server, "serversGettingNewSegments")]),
};

fn read_result(reading: &mut Reading, cursor: &mut Cursor) -> Answer {
    let (mut target, mut status) = (None, String::new());
    let mut job = Job { settings: settings_in_command(reading.document.lead_in), ..Job::default() };
    cursor.enter_object()?;
    while let Some(key) = cursor.next_key()? {
        if key == "segmentAssignment" && cursor.peek() == Some(b'{') {
            target = Some((state_maps::read(cursor)?, cursor.rest()));
            continue;
        }
        let value = cursor.value()?;
        match &*key {
            "instanceAssignment" => job.table = value.entries().next().map(partitions_table).unwrap_or_default(),
            "jobId" => job.id = value.as_str().map(String::from),
            "status" => status = value.to_text().into_owned(),
            "description" => job.message = value.to_text().into_owned(),
            "preChecksResult" => job.checks = value.entries().map(check).collect(),
            "rebalanceSummaryResult" => {
                let figure = |key| count(value.get("segmentInfo")?.get(key));
                (job.replicas, job.bytes) = (figure("totalSegmentsToBeMoved").map(size), figure(BYTES));
                let receivers = value.get("serverInfo").and_then(|servers| servers.get("serversGettingNewSegments"));
                job.receivers = strings(receivers).map(String::from).collect();
            }
            _ => {}
        }
    }
    // A dry run is `DONE` too.
    let is_real = job.message.starts_with("Success") || job.message.starts_with("Finished");
    job.phase = phase(&status).filter(|phase| *phase != Phase::Done || is_real).unwrap_or_default();
    job.table = std::mem::take(&mut job.table).or(&reading.table);
    let claim = match target {
        Some((maps, rest)) => {
            let state = PastedState { slot: Some(Slot::Target), ..reading.state(maps, job.table.clone(), rest) };
            job.target = Some(state.assignment.clone());
            reading.add_state(state)
        }
        None if phase(&status).is_some() => Some(Claim::As("rebalance result")),
        None => {
            let refusal = ReadError::new(0, "this rebalance response has no `segmentAssignment`");
            return Err(refusal.with_hint("Repeat the call with `dryRun=true`."));
        }
    };
    reading.more.jobs.push(job.into());
    Ok(claim)
}

/// `GET /rebalanceStatus/{jobId}`.
pub const STATUS: Format = Format {
    id: "pinot-rebalance-status",
    label: "rebalance status",
    views: &[View::Routing],
    detect: |glance| glance.has_key(PROGRESS),
    read: |document, intake| each(document, intake, read_status),
    redact: Redaction::JSON,
};

const PROGRESS: &str = "tableRebalanceProgressStats";
const BYTES: &str = "totalEstimatedDataToBeMovedInBytes";

fn read_status(reading: &mut Reading, cursor: &mut Cursor) -> Answer {
    let answer = cursor.value()?;
    let at = |path: &[&str]| answer.at(path);
    let text = |path: &[&str]| at(path).and_then(Json::as_str).map(String::from);
    let status = text(&[PROGRESS, "status"]).unwrap_or_default();
    let unknown = || ReadError::new(answer.offset, "this rebalance status says neither that it runs nor how it ended");
    let overall = |key| count(at(&[PROGRESS, "rebalanceProgressStatsOverall", key]));
    // Before 1.4 there are only these.
    let replicas = |between| count(at(&[PROGRESS, between, "_replicasToRebalance"]));
    let to_converge = overall("totalRemainingSegmentsToConverge").unwrap_or(0);
    let remaining = overall("totalRemainingSegmentsToBeAdded").map(|added| added.saturating_add(to_converge));
    let in_step =
        ["totalRemainingSegmentsToBeAdded", "totalRemainingSegmentsToConverge", "totalCarryOverSegmentsToBeAdded"]
            .map(|key| count(at(&[PROGRESS, "rebalanceProgressStatsCurrentStep", key])));
    let setting = |key| at(&["tableRebalanceContext", "config", key]);
    let job = Job {
        table: reading.table.clone(),
        id: text(&["tableRebalanceContext", "jobId"]),
        phase: phase(&status).ok_or_else(unknown)?,
        message: text(&[PROGRESS, "completionStatusMsg"]).unwrap_or(status),
        replicas: overall("totalSegmentsToBeAdded").or(replicas("initialToTargetStateConvergence")).map(size),
        remaining: remaining.or(replicas("currentToTargetConvergence")).map(size),
        loading: in_step.into_iter().flatten().reduce(u64::saturating_add).map(size),
        bytes: overall(BYTES),
        settings: Settings {
            downtime: setting("downtime").and_then(Json::as_bool),
            is_best_effort: setting("bestEfforts").and_then(Json::as_bool) == Some(true),
            min_available: setting("minAvailableReplicas").and_then(Json::as_i64),
        },
        ..Job::default()
    };
    reading.more.jobs.push(job.into());
    Ok(Some(Claim::Plain))
}

fn phase(status: &str) -> Option<Phase> {
    match status {
        "IN_PROGRESS" => Some(Phase::Running),
        "DONE" | "NO_OP" => Some(Phase::Done),
        "FAILED" | "ABORTED" | "CANCELLED" | "UNKNOWN_ERROR" => Some(Phase::Stopped),
        _ => None,
    }
}

/// Pinot writes -1 for what it does not know.
fn count(value: Option<Json>) -> Option<u64> {
    value?.as_whole()
}

fn size(count: u64) -> usize {
    count.try_into().unwrap_or(usize::MAX)
}

fn check((name, result): (std::borrow::Cow<str>, Json)) -> Check {
    let text = |key| result.get(key).map(Json::to_text).unwrap_or_default().into_owned();
    Check { name: name.into_owned(), status: text("preCheckStatus"), message: text("message") }
}

/// The parameters that decide whether replicas stay up.
pub fn settings_in_command(command: &str) -> Settings {
    let parameter = |name| command.rsplit_once(name)?.1.split(['&', '"', '\'', ' ', '\n']).next();
    let flag = |name| parameter(name).map(|value| value.eq_ignore_ascii_case("true"));
    Settings {
        downtime: flag("downtime="),
        is_best_effort: flag("bestEfforts=") == Some(true),
        min_available: parameter("minAvailableReplicas=").and_then(|value| value.parse().ok()),
    }
}

fn partitions_table((_, partitions): (std::borrow::Cow<str>, Json)) -> TableId {
    let name = partitions.get("instancePartitionsName").map(Json::to_text).unwrap_or_default();
    TableId::parse(&name.replace("_CONSUMING", "_REALTIME").replace("_COMPLETED", "_REALTIME"))
}
