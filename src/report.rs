//! What a case means, as plain data: the output of `--json` and of `analyze()`.

use serde::{Deserialize, Serialize};

#[cfg(feature = "views")]
pub use crate::advice::comparison::{EstimateReport, LogComparisonReport, ShapeChangeReport, ShapeSideReport, Trend};
#[cfg(feature = "views")]
pub use crate::advice::{AdviceReport, RewriteReport};
#[cfg(feature = "balance")]
pub use crate::balance::served::{AvailabilityReport, ServedReport};
#[cfg(feature = "diagnostics")]
pub use crate::fix::{ChangeReport, FixReport};
#[cfg(feature = "views")]
pub use crate::logs::report::FailureReport;
pub use crate::paste::PasteSummary;
use crate::{Finding, Verdict};

#[cfg(all(test, feature = "views"))]
mod schema;

/// The version of the report's shape. Keys are only ever added.
pub const SCHEMA: u32 = 1;

/// Keys are camelCase, an unknown value is `null`, and 64-bit ids and offsets are decimal strings.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Report"))]
#[non_exhaustive]
pub struct FullReport {
    pub verdict: Verdict,
    /// One for each table that the findings have changes for.
    #[cfg(feature = "diagnostics")]
    pub fixes: Vec<FixReport>,
    /// For a query log, best first.
    #[cfg(feature = "views")]
    pub advice: Vec<AdviceReport>,
    /// `null` unless two query logs are compared.
    #[cfg(feature = "views")]
    #[serde(rename = "logComparison")]
    pub log_comparison: Option<LogComparisonReport>,
    /// One for each kind of trouble in a log or an error.
    #[cfg(feature = "views")]
    pub failures: Vec<FailureReport>,
    /// `null` without an output of Druid's placement or coordinator.
    #[cfg(feature = "balance")]
    pub availability: Option<AvailabilityReport>,
    #[serde(flatten)]
    pub report: Report,
}

/// The part of a [`FullReport`] that its first release had.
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

impl Report {
    #[cfg(feature = "plan")]
    pub(crate) fn add_plans(
        &mut self,
        model: &crate::plan::Model,
        options: &crate::Options,
    ) -> Result<(), crate::Error> {
        self.plans.extend(model.plan_reports(options));
        self.queries.extend(model.query_reports());
        #[cfg(feature = "diagnostics")]
        {
            use crate::plan::{compare, stages};
            self.stages.extend(model.responses.iter().filter_map(|run| stages::report::StagesReport::of(run)));
            if options.flag(crate::options::key::COMPARE) {
                let sides = compare::Sides::choose(model, options).ok_or_else(compare::nothing_to_compare)?;
                self.comparison = Some(sides.compare()?);
            }
        }
        Ok(())
    }

    #[cfg(feature = "routing")]
    pub(crate) fn add_routing(
        &mut self,
        model: &crate::routing::Model,
        options: &crate::Options,
    ) -> Result<(), crate::Error> {
        if let Some(reports) = model.reports(options)? {
            self.notes.extend(reports.notes.into_iter().map(|message| Note { message }));
            self.routing.extend(reports.sides);
            self.maintenance = Some(reports.maintenance);
        }
        Ok(())
    }
}

/// A repair, an assumption or a skipped part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Note {
    pub message: String,
}
