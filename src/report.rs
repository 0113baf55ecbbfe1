//! What a case means, as plain data: the output of `--json` and of `analyze()`.

use serde::{Deserialize, Serialize};

use crate::Finding;

#[cfg(all(test, feature = "views"))]
mod schema;

/// The version of the report's shape. Keys are only ever added.
pub const SCHEMA: u32 = 1;

/// JavaScript numbers hold no larger integer.
#[cfg(any(feature = "plan", feature = "balance"))]
pub(crate) const LARGEST_EXACT: u64 = (1 << 53) - 1;

/// Keys are camelCase, an unknown value is `null`, and 64-bit ids and offsets are decimal strings.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub schema: u32,
    pub pastes: Vec<PasteSummary>,
    pub notes: Vec<Note>,
    /// Most important first.
    pub findings: Vec<Finding>,
    #[cfg(feature = "plan")]
    pub plans: Vec<crate::plan::report::PlanReport>,
    #[cfg(feature = "plan")]
    pub queries: Vec<crate::plan::report::QueryReport>,
    /// One for each response with `stageStats`.
    #[cfg(feature = "diagnostics")]
    pub stages: Vec<crate::plan::stages::report::StagesReport>,
    /// Two plans or runs side by side, with the option `compare`.
    #[cfg(feature = "diagnostics")]
    pub comparison: Option<crate::plan::compare::Comparison>,
    #[cfg(feature = "routing")]
    pub routing: Vec<crate::routing::report::RoutingReport>,
    /// Which servers may be stopped, across all pasted tables.
    #[cfg(feature = "routing")]
    pub maintenance: Option<crate::routing::report::MaintenanceReport>,
    #[cfg(feature = "balance")]
    pub balance: crate::balance::report::BalanceReport,
    #[cfg(feature = "ingestion")]
    pub ingestion: crate::ingestion::report::IngestionReport,
}

/// A repair, an assumption or a skipped part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Note {
    pub message: String,
}

/// One paste and what was recognised in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PasteSummary {
    pub name: String,
    /// The size after decompression.
    pub bytes: usize,
    pub contents: Vec<String>,
}
