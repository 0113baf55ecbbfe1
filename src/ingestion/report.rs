//! The `ingestion` part of the JSON report.

use serde::Serialize;

use super::flow::CatchUp;
use super::retry::{Exposure, Outcome, Scenario, Version};
use super::schedule::{Run, Setup, Workload};
use super::snapshot::{Reading, ReplicaState, System};
use super::source::{Partition, Source, State};
use super::{Overview, Part};
use crate::{Error, Options};

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct IngestionReport {
    pub sources: Vec<SourceReport>,
    /// Stopped ones first, then the laggiest.
    pub partitions: Vec<PartitionReport>,
    /// From `segscope retry`.
    pub retry: Option<RetryReport>,
    /// From `segscope schedule`.
    pub schedule: Option<ScheduleReport>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct SourceReport {
    pub source: String,
    pub system: System,
    /// The system's own verdict.
    pub status: Option<String>,
    pub is_paused: bool,
    /// The sum of the lags that are known.
    pub lag_records: Option<i64>,
    pub lag_records_before: Option<i64>,
    pub interval_ms: Option<i64>,
    pub is_interval_estimated: bool,
    /// Gaps in the numbering: no paste names these.
    pub missing_partitions: Vec<String>,
}

/// The figures are those of the worst replica.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct PartitionReport {
    pub source: String,
    pub partition: String,
    pub lag_records: Option<i64>,
    pub lag_ms: Option<i64>,
    pub state: State,
    pub flow: Option<FlowReport>,
    pub replicas: Vec<ReplicaReport>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ReplicaReport {
    /// The server, group member or task.
    pub name: Option<String>,
    pub host: Option<String>,
    pub segment: Option<String>,
    pub state: ReplicaState,
    pub current_offset: Option<String>,
    pub end_offset: Option<String>,
    pub lag_records: Option<i64>,
    pub lag_ms: Option<i64>,
    pub cause: Option<String>,
    pub flow: Option<FlowReport>,
}

/// Between two snapshots. Rates are in records a second.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct FlowReport {
    pub arrived: Option<i64>,
    pub consumed: Option<i64>,
    pub lag_change: Option<i64>,
    pub inflow: Option<f64>,
    pub outflow: Option<f64>,
    /// `null` when unknown or never; `catchesUp` tells which.
    pub catch_up_ms: Option<f64>,
    pub catches_up: Option<bool>,
    /// The lag divided by the inflow.
    pub estimated_lag_ms: Option<f64>,
    pub is_reset: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct RetryReport {
    pub scenario: Scenario,
    /// Without apache/pinot#19370.
    pub before: Outcome,
    pub after: Outcome,
    pub exposure: Exposure,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ScheduleReport {
    pub workload: Workload,
    pub load: f64,
    pub assumptions: Vec<String>,
    pub runs: Vec<Run>,
}

impl IngestionReport {
    pub(super) fn new(overview: &Overview, options: &Options) -> Result<IngestionReport, Error> {
        let named = overview.partitions().filter(|(_, partition)| !partition.replicas.is_empty());
        let part = Part::of(options);
        Ok(IngestionReport {
            sources: overview.sources.iter().map(SourceReport::new).collect(),
            partitions: named.map(|(source, partition)| PartitionReport::new(source, partition)).collect(),
            retry: (part == Part::Retry).then(|| RetryReport::new(options)).transpose()?,
            schedule: (part == Part::Schedule)
                .then(|| Setup::new(overview, options))
                .transpose()?
                .map(ScheduleReport::new),
        })
    }
}

impl SourceReport {
    fn new(source: &Source) -> SourceReport {
        let before = source.partitions.iter().filter_map(|partition| partition.flow()?.lag_before);
        let gaps = source.partitions.iter().filter(|partition| partition.replicas.is_empty());
        SourceReport {
            source: source.label.clone(),
            system: source.id.system,
            status: source.status.word.clone(),
            is_paused: source.status.pause.is_some(),
            lag_records: source.total_lag(),
            lag_records_before: before.map(|lag| lag.max(0)).reduce(i64::saturating_add),
            interval_ms: source.comparison.and_then(|comparison| comparison.interval_ms),
            is_interval_estimated: source.comparison.is_some_and(|comparison| comparison.is_estimated),
            missing_partitions: gaps.map(|partition| partition.id.clone()).collect(),
        }
    }
}

impl PartitionReport {
    fn new(source: &Source, partition: &Partition) -> PartitionReport {
        let replica = |reading: &Reading| ReplicaReport {
            name: reading.consumer.clone(),
            host: reading.host.clone(),
            segment: reading.segment.clone(),
            state: reading.state,
            current_offset: reading.current.clone(),
            end_offset: reading.end.clone(),
            lag_records: reading.lag_records,
            lag_ms: reading.lag_ms,
            cause: reading.cause.as_ref().map(|cause| cause.text.clone()),
            flow: FlowReport::new(source, reading),
        };
        PartitionReport {
            source: source.label.clone(),
            partition: partition.id.clone(),
            lag_records: partition.lag_records(),
            lag_ms: partition.lag_ms(),
            state: partition.state,
            flow: partition.worst().and_then(|worst| FlowReport::new(source, worst)),
            replicas: partition.replicas.iter().map(replica).collect(),
        }
    }
}

impl FlowReport {
    fn new(source: &Source, reading: &Reading) -> Option<FlowReport> {
        let (flow, catch_up) = (reading.flow?, source.catch_up(reading));
        Some(FlowReport {
            arrived: flow.arrived,
            consumed: flow.consumed,
            lag_change: flow.lag_change,
            inflow: source.rate(flow.arrived),
            outflow: source.rate(flow.consumed),
            catch_up_ms: match catch_up {
                Some(CatchUp::Done) => Some(0.0),
                Some(CatchUp::In(millis)) => Some(millis),
                _ => None,
            },
            catches_up: catch_up.map(|catch_up| catch_up != CatchUp::Never),
            estimated_lag_ms: source.estimated_lag_ms(reading),
            is_reset: flow.is_reset,
        })
    }
}

impl RetryReport {
    /// # Errors
    /// An option of the retry model is out of range.
    pub fn new(options: &Options) -> Result<RetryReport, Error> {
        let scenario = Scenario::from_options(options)?;
        let (before, after) = (scenario.run(scenario.version), scenario.run(Version::Proposed));
        Ok(RetryReport { exposure: scenario.exposure(), scenario, before, after })
    }
}

impl ScheduleReport {
    pub fn new(setup: Setup) -> ScheduleReport {
        let runs = setup.policies.iter().map(|policy| setup.workload.run(*policy)).collect();
        ScheduleReport { load: setup.workload.load(), workload: setup.workload, assumptions: setup.assumptions, runs }
    }
}
