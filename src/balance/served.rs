//! `availability` in the JSON report.

use serde::Serialize;

use super::Model;
use crate::options::key;
use crate::routing::settings::at_least_one;
use crate::{Error, Options};

/// Whether Druid serves every segment, and which historicals may be stopped.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AvailabilityReport {
    pub datasources: Vec<ServedReport>,
    /// Historicals that may be down together, with `minReplicas` kept. `null` if the pastes cannot show it.
    pub restart_batches: Option<Vec<Vec<String>>>,
    /// Those that cannot be stopped even alone.
    pub never_safe: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ServedReport {
    pub name: String,
    /// Those that should be served.
    pub segments: Option<usize>,
    pub on_no_server: Option<usize>,
    pub short_of_replicas: Option<usize>,
    /// From `loadstatus?full`, in all tiers.
    pub missing_replicas: Option<u64>,
}

impl Model {
    /// `None` without an output of Druid's.
    pub(crate) fn availability_report(&self, options: &Options) -> Result<Option<AvailabilityReport>, Error> {
        if !self.has_druid() {
            return Ok(None);
        }
        let datasources = self.availability().datasources.iter().map(|row| {
            let replicas = self.coordination.load_status.get(&row.name).and_then(|status| status.replicas.as_ref());
            ServedReport {
                name: row.name.clone(),
                segments: row.segments,
                on_no_server: row.unserved.known(),
                short_of_replicas: row.short.known(),
                missing_replicas: replicas.map(|tiers| tiers.iter().map(|(_, count)| u64::from(*count)).sum()),
            }
        });
        let keep = at_least_one(options, key::MIN_REPLICAS)?;
        let plan = self.doubt_on_stopping(options)?.is_none().then(|| self.holders().restart_plan(keep));
        let name = |server: &usize| self.holders().servers[*server].clone();
        Ok(Some(AvailabilityReport {
            datasources: datasources.collect(),
            restart_batches: plan
                .as_ref()
                .map(|plan| plan.batches.iter().map(|batch| batch.iter().map(name).collect()).collect()),
            never_safe: plan.map(|plan| plan.blocked.iter().map(|(server, _)| name(server)).collect()),
        }))
    }
}
