//! A model: when partitions share one worker, which starves, and when is the backlog gone?
//!
//! It follows the loop of Tempo's block builder. A *section* is one visit to a partition and takes a slice of stream
//! time; a *round* is one pass of the outer loop. Times are whole milliseconds from now.

mod setup;
mod worker;

use serde::Serialize;

pub use setup::{EXAMPLES, Setup, pasted_workers};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Workload {
    pub partitions: Vec<Backlog>,
    /// Records a second that the worker can take.
    pub capacity: f64,
    /// `consume_cycle_duration`: the stream time in one section.
    pub cycle_ms: i64,
    /// Flush and commit time of one section.
    pub overhead_ms: i64,
    pub horizon_ms: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Backlog {
    pub name: String,
    pub lag_ms: i64,
    /// Records in a second of stream time.
    pub rate: f64,
    /// Still written to.
    pub is_live: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "SchedulePolicy"))]
pub enum Policy {
    /// Before grafana/tempo#4655: drain each partition before the next.
    #[serde(rename = "sequential")]
    Sequential,
    /// Tempo 2.10 and later: one section each, then always the laggiest.
    #[serde(rename = "fair")]
    Fair,
    /// Tempo 2.8 and 2.9: as `Fair`, but a partition without data ends the round with a full sleep.
    #[serde(rename = "fair-2.8")]
    Fair28,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ScheduleRun"))]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub policy: Policy,
    pub sections: Vec<Visit>,
    /// In the workload's order.
    pub partitions: Vec<Service>,
    /// When the backlog is consumed and every lag is under one cycle; `None` if not within the run.
    pub caught_up_ms: Option<i64>,
    pub ended_ms: i64,
    /// The run was stopped at its limit on sections, before the horizon.
    pub is_cut_short: bool,
    /// Look-ups of committed and end offsets.
    pub offset_requests: u64,
}

/// One section.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Visit {
    pub partition: usize,
    pub start_ms: i64,
    pub end_ms: i64,
    /// Stream time consumed; 0 for a poll that gave nothing.
    pub span_ms: i64,
}

/// How one partition fared.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Service {
    pub first_served_ms: Option<i64>,
    pub peak_lag_ms: i64,
    /// When the backlog it started with was consumed.
    pub cleared_ms: Option<i64>,
    pub longest_wait_ms: i64,
}

impl Workload {
    /// ```
    /// use segscope::ingestion::schedule::{Backlog, Policy, Workload};
    /// let partitions = vec![Backlog { name: "0".into(), lag_ms: 600_000, rate: 1000.0, is_live: true }];
    /// let workload = Workload { partitions, capacity: 1e4, cycle_ms: 300_000, overhead_ms: 0, horizon_ms: 7_200_000 };
    /// assert_eq!(workload.run(Policy::Fair).caught_up_ms, Some(60_000));
    /// ```
    pub fn run(&self, policy: Policy) -> Run {
        worker::run(self, policy)
    }

    /// Inflow as a share of capacity. From 1 up, no order can keep up.
    pub fn load(&self) -> f64 {
        live_inflow(&self.partitions) / self.capacity
    }
}

fn live_inflow(partitions: &[Backlog]) -> f64 {
    partitions.iter().filter(|backlog| backlog.is_live).fold(0.0, |sum, backlog| sum + backlog.rate)
}

impl Backlog {
    /// The lag at `now`, with the stream consumed up to `position`.
    pub fn lag_at(&self, now: i64, position: i64) -> i64 {
        if self.is_live || position < 0 { now - position } else { 0 }
    }
}

impl Policy {
    pub const ALL: [Policy; 3] = [Policy::Sequential, Policy::Fair, Policy::Fair28];
    pub const KEYS: [&str; 3] = ["sequential", "fair", "fair-2.8"];

    pub fn title(self) -> &'static str {
        ["Sequential", "Laggiest first", "Laggiest first, Tempo 2.8"][self as usize]
    }

    fn poll_timeout_ms(self) -> i64 {
        if self == Policy::Fair { 10_000 } else { 2000 }
    }
}

impl Run {
    /// The partition with the longest wait, the first of equals.
    pub fn starved(&self) -> Option<(usize, i64)> {
        let waits = self.partitions.iter().map(|service| service.longest_wait_ms).enumerate();
        waits.rev().max_by_key(|(_, wait)| *wait)
    }

    /// When every partition's starting backlog was consumed.
    pub fn cleared_ms(&self) -> Option<i64> {
        self.partitions.iter().try_fold(0, |latest, service| Some(service.cleared_ms?.max(latest)))
    }
}
