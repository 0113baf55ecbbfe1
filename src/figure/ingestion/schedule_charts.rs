//! Gantt charts and lag curves of the scheduling model, on scales that all policies share.

use std::cmp::Reverse;

use super::span;
use crate::figure::{Axis, Chart, Key, Lane, Lanes, Mark, Marker, Paint, Series, Span};
use crate::format::{self, Unit};
use crate::ingestion::schedule::{Run, Visit, Workload};

/// One for each series colour.
const MOST_PARTITIONS: usize = 6;
/// For one partition. More than this cannot be told apart, and would cost a slider its frame.
const MOST_SECTIONS: usize = 60;

pub struct Pictures<'a> {
    workload: &'a Workload,
    /// The partitions that are drawn, in the workload's order.
    drawn: Vec<usize>,
    end_ms: i64,
    peak_ms: i64,
}

impl<'a> Pictures<'a> {
    pub fn new(workload: &'a Workload, runs: &[Run]) -> Pictures<'a> {
        let peak = |index: usize| runs.iter().map(|run| run.partitions[index].peak_lag_ms).max().unwrap_or(0);
        let mut ranked: Vec<_> = (0..workload.partitions.len()).map(|index| (Reverse(peak(index)), index)).collect();
        ranked.sort_unstable();
        let mut drawn: Vec<usize> = ranked.iter().take(MOST_PARTITIONS).map(|(_, index)| *index).collect();
        drawn.sort_unstable();
        let end_ms = runs.iter().map(|run| run.ended_ms).max().unwrap_or(0).max(1000);
        Pictures {
            workload,
            peak_ms: drawn.iter().map(|index| peak(*index)).max().unwrap_or(0).max(workload.cycle_ms),
            drawn,
            end_ms,
        }
    }

    /// What the pictures of `run` leave out.
    pub fn limits(&self, run: &Run) -> String {
        let mut text = String::new();
        if self.drawn.len() < self.workload.partitions.len() {
            text += &format!(
                " Shows the {} laggiest of {}.",
                self.drawn.len(),
                format::plural(self.workload.partitions.len(), "partition")
            );
        }
        if self.drawn.iter().any(|index| visits(run, *index).count() > MOST_SECTIONS) {
            text += " Sections close together are drawn as one.";
        }
        if run.is_cut_short {
            text += &format!(" The run stops after {}.", format::plural(run.sections.len(), "section"));
        }
        text
    }

    pub fn gantt(&self, run: &Run) -> Lanes {
        let lane = |(colour, &index): (usize, &usize)| {
            let section = |visit: Visit| Span {
                start: visit.start_ms as f64,
                end: visit.end_ms as f64,
                detail: match visit.span_ms {
                    0 => format!("Empty poll at {}", span(visit.start_ms)),
                    read => {
                        format!("{} of records, from {} to {}", span(read), span(visit.start_ms), span(visit.end_ms))
                    }
                },
                paint: if visit.span_ms == 0 { Paint::Muted } else { Paint::Series(colour as u8) },
                ..Span::default()
            };
            Lane { label: self.name(index), spans: self.joined(run, index).into_iter().map(section).collect() }
        };
        let has_empty = run.sections.iter().any(|visit| visit.span_ms == 0);
        Lanes {
            title: format!("{}: sections", run.policy.title()),
            x: self.time_axis(),
            lanes: self.drawn.iter().enumerate().map(lane).collect(),
            markers: caught_up(run),
            legend: has_empty.then(|| Key::new(Paint::Muted, "poll without data")).into_iter().collect(),
        }
    }

    /// A partition's sections; when there are many, the same number are joined for each mark.
    fn joined(&self, run: &Run, index: usize) -> Vec<Visit> {
        let own: Vec<Visit> = visits(run, index).collect();
        let join = |all: Visit, next: Visit| Visit { end_ms: next.end_ms, span_ms: all.span_ms + next.span_ms, ..all };
        own.chunks(own.len().div_ceil(MOST_SECTIONS).max(1))
            .filter_map(|chunk| chunk.iter().copied().reduce(join))
            .collect()
    }

    pub fn lag(&self, run: &Run) -> Chart {
        let series = |(colour, &index): (usize, &usize)| {
            let backlog = &self.workload.partitions[index];
            let point = |at: i64, position| (at as f64, backlog.lag_at(at, position) as f64);
            let mut position = -backlog.lag_ms;
            let mut points = vec![point(0, position)];
            let step = visits(run, index).count().div_ceil(MOST_SECTIONS).max(1);
            for (count, visit) in visits(run, index).enumerate() {
                if count % step == 0 {
                    points.extend([point(visit.end_ms, position), point(visit.end_ms, position + visit.span_ms)]);
                }
                position += visit.span_ms;
            }
            points.push(point(run.ended_ms, position));
            Series { name: self.name(index), paint: Paint::Series(colour as u8), mark: Mark::Line, points }
        };
        Chart {
            title: format!("{}: lag", run.policy.title()),
            x: self.time_axis(),
            y: Axis::new("lag", Unit::Millis).range(0.0, self.peak_ms as f64 * 1.05),
            series: self.drawn.iter().enumerate().map(series).collect(),
            markers: caught_up(run),
            brush: None,
        }
    }

    fn name(&self, index: usize) -> String {
        format!("Partition {}", self.workload.partitions[index].name)
    }

    fn time_axis(&self) -> Axis {
        Axis::new("from now", Unit::Millis).range(0.0, self.end_ms as f64)
    }
}

fn visits(run: &Run, index: usize) -> impl Iterator<Item = Visit> {
    run.sections.iter().copied().filter(move |visit| visit.partition == index)
}

fn caught_up(run: &Run) -> Vec<Marker> {
    run.caught_up_ms
        .iter()
        .map(|at| Marker { at: *at as f64, label: "caught up".to_owned(), paint: Paint::Good })
        .collect()
}
