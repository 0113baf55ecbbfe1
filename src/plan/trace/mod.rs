//! `traceInfo`: where each server spent its time.

pub mod planning;
mod reader;
mod timing;

use serde::Serialize;

pub use reader::{may_be_in, read_fragment, read_member};

/// The timings of one query.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Trace {
    /// Slowest first.
    pub servers: Vec<ServerTrace>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ServerTrace {
    /// A fragment names none.
    pub server: Option<String>,
    /// The three phases of the request thread, which follow each other.
    pub pruning_ms: Option<f64>,
    pub planning_ms: Option<f64>,
    pub execution_ms: Option<f64>,
    /// The time of each worker thread that ran a segment.
    pub workers_ms: Vec<f64>,
    /// In order of first appearance.
    pub operators: Vec<Timing>,
}

/// All calls of one class on one server, over all its threads.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Timing {
    pub name: String,
    pub calls: usize,
    /// As Pinot reports it: with the operators it called.
    pub time_ms: f64,
    /// Without them. Derived, since a trace gives order but no nesting.
    pub self_ms: f64,
}

impl ServerTrace {
    pub fn total_ms(&self) -> f64 {
        [self.pruning_ms, self.planning_ms, self.execution_ms].into_iter().flatten().fold(0.0, |sum, phase| sum + phase)
    }

    pub fn name(&self) -> &str {
        self.server.as_deref().unwrap_or("the traced server")
    }
}

/// What a traced class does, in plain words.
pub fn explain(name: &str) -> &'static str {
    timing::Step::of(name).explain()
}
