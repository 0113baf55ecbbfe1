//! One replica's threads and state over the course of an outage.

use super::span;
use crate::figure::{Axis, Key, Lane, Lanes, Marker, Paint, Span};
use crate::format::Unit;
use crate::ingestion::report::RetryReport;
use crate::ingestion::retry::{Outcome, Repair, Scenario, Situation, Version};

/// Where both timelines end, so that they share a scale.
pub fn end(report: &RetryReport) -> i64 {
    let last = |outcome: &Outcome| {
        outcome.offline_at_ms.max(outcome.resumed_at_ms).max(outcome.ending.map(|ending| ending.at_ms)).unwrap_or(0)
    };
    let busy = last(&report.before).max(last(&report.after));
    // A long outage must not squeeze the attempts into one mark.
    let outage = if busy > 0 { report.scenario.outage_ms.min(busy * 3 / 2) } else { report.scenario.outage_ms };
    (busy.max(outage) * 23 / 20).max(10_000)
}

pub fn lanes(title: &str, scenario: &Scenario, outcome: &Outcome, end: i64) -> Lanes {
    let is_on_helix = scenario.situation == Situation::SegmentStart;
    let last = outcome.ending.map_or(end, |ending| ending.at_ms);
    let (mut helix, mut consumer) = (Vec::new(), Vec::new());
    *(if is_on_helix { &mut helix } else { &mut consumer }) = attempts(scenario, outcome, last);
    match (outcome.resumed_at_ms, outcome.policy) {
        (Some(at), _) => consumer.push(stretch(at, last, Paint::Good, "consuming")),
        (_, None) => {
            let back = scenario.outage_ms.min(last);
            consumer.extend([
                stretch(0, back, Paint::Muted, "has a client, cannot fetch"),
                stretch(back, last, Paint::Good, "consuming"),
            ]);
        }
        _ => {}
    }
    helix.extend(outcome.ending.map(|ending| stretch(ending.at_ms, end, Paint::Accent, ending.action)));

    let (gave_up, offline) =
        (outcome.gave_up_at_ms.unwrap_or(end).min(last), outcome.offline_at_ms.unwrap_or(end).min(last));
    let mut state = vec![
        stretch(
            0,
            gave_up,
            Paint::Neutral,
            if is_on_helix && outcome.gave_up_at_ms.is_some() { "starting" } else { "CONSUMING" },
        ),
        stretch(gave_up, offline, Paint::Warning, "ERROR, controller not told"),
        stretch(offline, last, Paint::Error, "OFFLINE"),
    ];
    let mut stream =
        vec![stretch(0, scenario.outage_ms.min(end), Paint::Unknown, &format!("outage, {}", span(scenario.outage_ms)))];
    state.retain(|span| span.end > span.start);
    stream.retain(|span| span.end > span.start);

    let lanes = [("Stream", stream), ("Helix thread", helix), ("Consumer thread", consumer), ("Replica", state)];
    let markers = [(outcome.gave_up_at_ms, "gives up", Paint::Error), (outcome.resumed_at_ms, "resumes", Paint::Good)];
    Lanes {
        title: title.to_owned(),
        x: Axis::new("since attempt 1", Unit::Millis).range(0.0, end as f64),
        lanes: lanes.into_iter().map(|(label, spans)| Lane { label: label.to_owned(), spans }).collect(),
        markers: markers
            .into_iter()
            .filter_map(|(at, label, paint)| Some(Marker { at: at? as f64, label: label.to_owned(), paint }))
            .collect(),
        legend: vec![
            Key::new(Paint::Error, "failed attempt"),
            Key::new(Paint::Muted, "sleep"),
            Key::new(Paint::Good, "consuming"),
        ],
    }
}

/// The sleeps, then the attempts, so that an attempt is drawn on top.
fn attempts(scenario: &Scenario, outcome: &Outcome, last: i64) -> Vec<Span> {
    let client = if outcome.version == Version::Proposed && scenario.situation == Situation::SegmentStart {
        "metadata provider"
    } else {
        "stream consumer"
    };
    let is_cut = outcome.resumed_at_ms.or(outcome.gave_up_at_ms).is_none();
    let next_starts = outcome.attempts_ms.iter().skip(1).copied().chain(is_cut.then_some(last));
    let sleeps = outcome
        .attempts_ms
        .iter()
        .zip(next_starts)
        .map(|(start, next)| stretch((start + scenario.attempt_ms).min(next), next, Paint::Muted, "sleep"));
    let attempt = |(index, &start): (usize, &i64)| {
        let (length, paint, result) = if start < scenario.outage_ms {
            (scenario.attempt_ms, Paint::Error, "fails")
        } else {
            (0, Paint::Good, "succeeds")
        };
        let detail = format!("Attempt {} to create the {client} {result} at {}", index + 1, span(start));
        Span { detail, ..stretch(start, start + length, paint, "") }
    };
    sleeps.chain(outcome.attempts_ms.iter().enumerate().map(attempt)).collect()
}

pub fn repair_lanes(outcome: &Outcome, repair: Repair) -> Lanes {
    let (offline, end) = (outcome.offline_at_ms.unwrap_or(0), repair.latest_ms * 23 / 20);
    let mut spans = vec![
        stretch(offline, repair.earliest_ms, Paint::Error, "OFFLINE"),
        stretch(repair.earliest_ms, repair.latest_ms, Paint::Warning, "OFFLINE until validation runs"),
        stretch(repair.latest_ms, end, Paint::Good, "consuming"),
    ];
    spans.retain(|span| span.end > span.start);
    let label = if repair.is_by_validation { "mean repair" } else { "flush" }.to_owned();
    Lanes {
        title: "Time to repair".to_owned(),
        x: Axis::new("since attempt 1", Unit::Millis).range(0.0, end as f64),
        lanes: vec![Lane { label: "Replica".to_owned(), spans }],
        markers: vec![Marker { at: repair.mean_ms as f64, label, paint: Paint::Accent }],
        legend: Vec::new(),
    }
}

fn stretch(start: i64, end: i64, paint: Paint, label: &str) -> Span {
    let detail = format!("{label}, from {}", span(start));
    Span { start: start as f64, end: end as f64, label: label.to_owned(), detail, paint, action: None }
}
