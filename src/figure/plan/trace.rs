//! A trace: each server's phases, and the time of each operator on it.

use crate::figure::{Bar, Bars, Block, Cell, Column, Key, Paint, Row, Section, Table};
use crate::format::{self, Unit};
use crate::plan::trace::{self, ServerTrace, Trace};

const PHASES: [(&str, Paint); 3] =
    [("pruning", Paint::Series(2)), ("planning", Paint::Series(1)), ("running", Paint::Series(0))];
/// The slowest servers get a bar; the table has them all.
const MOST_BARS: usize = 24;

pub fn verdict(trace: &Trace) -> String {
    let Some(slowest) = trace.servers.first() else { return String::new() };
    format!("Time on {}: {}.", slowest.name(), describe(slowest))
}

pub fn sections(trace: &Trace) -> Vec<Section> {
    let caption = "A server prunes segments, plans the rest, then runs them on worker threads.".to_owned()
        + &super::left_out(MOST_BARS, trace.servers.len(), "servers, the slowest");
    let phases = Section::new("Trace by server").caption(caption).with(Block::Bars(bars(trace)));
    let caption = "Whole milliseconds, summed over calls and threads. Self time leaves out the operators called, judging by their order.";
    vec![phases, Section::new("Trace by operator").caption(caption).with(Block::Table(operators(trace)))]
}

fn phases(server: &ServerTrace) -> impl Iterator<Item = (f64, (&'static str, Paint))> {
    [server.pruning_ms, server.planning_ms, server.execution_ms]
        .into_iter()
        .zip(PHASES)
        .filter_map(|(millis, phase)| Some((millis?, phase)))
}

fn describe(server: &ServerTrace) -> String {
    let parts: Vec<String> =
        phases(server).map(|(millis, (name, _))| format!("{} {name}", format::duration(millis))).collect();
    if parts.is_empty() { format::UNKNOWN.to_owned() } else { parts.join(", ") }
}

fn bars(trace: &Trace) -> Bars {
    let longest = trace.servers.first().map_or(0.0, ServerTrace::total_ms).max(1.0);
    let bar = |server: &ServerTrace| Bar {
        label: server.name().to_owned(),
        value: describe(server),
        parts: phases(server).map(|(millis, (_, paint))| ((millis / longest) as f32, paint)).collect(),
        action: None,
    };
    let legend = PHASES.iter().map(|(name, paint)| Key::new(*paint, *name)).collect();
    Bars { bars: trace.servers.iter().take(MOST_BARS).map(bar).collect(), legend, marker: None }
}

fn operators(trace: &Trace) -> Table {
    let mut timings: Vec<_> =
        trace.servers.iter().flat_map(|server| server.operators.iter().map(move |timing| (server, timing))).collect();
    timings.sort_by(|left, right| right.1.self_ms.total_cmp(&left.1.self_ms));
    let longest = timings.first().map_or(0.0, |(_, timing)| timing.self_ms);
    let rows = timings.iter().map(|(server, timing)| {
        Row::new(vec![
            Cell::code(&timing.name),
            Cell::number(timing.self_ms, Unit::Millis).bar(timing.self_ms / longest),
            Cell::text(server.name()),
            Cell::number(timing.time_ms, Unit::Millis),
            Cell::number(timing.calls as f64, Unit::Number),
            Cell::text(trace::explain(&timing.name)),
        ])
    });
    let columns = vec![
        Column::text("Operator"),
        Column::number("Self time"),
        Column::text("Server"),
        Column::number("Time"),
        Column::number("Calls"),
        Column::text("What it does"),
    ];
    Table::new("Traced operators", columns, rows.collect())
}
