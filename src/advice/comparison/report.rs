//! The comparison of two logs as plain data.

use serde::Serialize;

use super::{Comparison, Pair, Side, Trend};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LogComparisonReport {
    /// Worst first.
    pub shapes: Vec<ShapeChangeReport>,
    pub estimates: Vec<EstimateReport>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ShapeChangeReport {
    pub change: Trend,
    pub before: Option<ShapeSideReport>,
    /// Of another shape, if the queries were rewritten as advised.
    pub after: Option<ShapeSideReport>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ShapeSideReport {
    pub shape: String,
    pub queries: usize,
    pub failed_or_wrong: usize,
    pub median_ms: Option<f64>,
    pub p95_ms: Option<f64>,
    pub mean_entries: Option<f64>,
    pub mean_cpu_ms: Option<f64>,
}

/// One piece of the advice on the earlier log. Gains are shares of the time of its own shapes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EstimateReport {
    pub id: String,
    pub estimated_gain: f64,
    pub measured_gain: Option<f64>,
    pub outcome: String,
}

impl Comparison {
    pub fn report(&self) -> LogComparisonReport {
        let side = |side: &Side| ShapeSideReport {
            shape: self.log.shapes[side.group.key as usize].clone(),
            queries: side.group.count,
            failed_or_wrong: side.group.problems,
            median_ms: side.group.latencies.percentile(50),
            p95_ms: side.group.latencies.percentile(95),
            mean_entries: side.entries,
            mean_cpu_ms: side.cpu_ms,
        };
        let shape = |pair: &Pair| ShapeChangeReport {
            change: pair.trend,
            before: pair.before.as_ref().map(side),
            after: pair.after.as_ref().map(side),
        };
        let estimates = self.estimates.iter().map(|own| EstimateReport {
            id: own.id.clone(),
            estimated_gain: crate::advice::report::rounded(own.expected),
            measured_gain: own.measured,
            outcome: own.outcome().to_owned(),
        });
        LogComparisonReport { shapes: self.shapes.iter().map(shape).collect(), estimates: estimates.collect() }
    }
}
