//! The coordinator's `GET /druid/coordinator/v1/config` and `…/duties`.

use super::{Answer, Claim, Format, Intake, written_by};
use crate::View;
use crate::balance::coordination::Config;
use crate::paste::json::Json;
use crate::paste::{Document, ReadError};

/// The group of duties that loads and balances segments.
const GROUP: &str = "HistoricalManagementDuties";

pub const CONFIG: Format = Format {
    id: "druid-dynamic-config",
    label: "Druid coordinator config",
    views: &[View::Balance],
    detect: |glance| {
        ["maxSegmentsToMove", "decommissioningNodes", "pauseCoordination"].iter().any(|key| glance.has_key(key))
    },
    read: |document, intake| {
        let config = config(document)?;
        intake.models.balance.coordination_mut().set_config(config);
        Ok(Some(Claim::Plain))
    },
    redact: written_by!(|aliases, document| {
        let written = config(document).ok().map(|config| {
            serde_json::json!({
                "balancerComputeThreads": config.threads,
                "smartSegmentLoading": config.fixed_moves.is_none(),
                "maxSegmentsToMove": config.fixed_moves,
                "pauseCoordination": config.is_paused,
                "decommissioningNodes": config.decommissioning.iter().map(|name| aliases.server(name)).collect::<Vec<_>>(),
            })
        });
        Ok(written.iter().map(ToString::to_string).collect())
    }),
};

pub const DUTIES: Format = Format {
    id: "druid-duties",
    label: "Druid coordinator duties",
    views: &[View::Balance],
    detect: |glance| glance.has_key("dutyGroups"),
    read: read_duties,
    redact: written_by!(|_, document| {
        let seconds = period(document).ok().flatten();
        Ok(seconds
            .iter()
            .map(|seconds| format!(r#"{{"dutyGroups":[{{"name":"{GROUP}","period":"PT{seconds}S"}}]}}"#))
            .collect())
    }),
};

fn config(document: &Document) -> Result<Config, ReadError> {
    let config = Json::parse(document.text)?;
    // A key that was cut off would pass for its default, and half a list for all who are leaving.
    if document.is_partial {
        return Err(ReadError::new(0, "this config of the coordinator is not whole"));
    }
    let number = |key| config.get(key)?.as_whole::<u32>();
    let flag = |key| config.get(key).and_then(Json::as_bool) == Some(true);
    let nodes = config.get("decommissioningNodes").into_iter().flat_map(Json::items);
    Ok(Config {
        threads: number("balancerComputeThreads").filter(|threads| *threads > 0),
        fixed_moves: number("maxSegmentsToMove").filter(|_| !flag("smartSegmentLoading")),
        is_paused: flag("pauseCoordination"),
        decommissioning: nodes.filter_map(|node| Some(node.as_str()?.into_owned())).collect(),
    })
}

fn read_duties(document: &Document, intake: &mut Intake) -> Answer {
    let Some(seconds) = period(document)? else { return Ok(None) };
    intake.models.balance.coordination_mut().period_seconds = Some(seconds);
    Ok(Some(Claim::Plain))
}

/// Joda writes any duration in seconds: `PT1800S`.
fn period(document: &Document) -> Result<Option<u32>, ReadError> {
    let mut groups = Json::parse(document.text)?.get("dutyGroups").into_iter().flat_map(Json::items);
    let group = groups.find(|group| group.get("name").is_some_and(|name| name.to_text() == GROUP));
    let period = group.and_then(|group| group.get("period")?.as_str());
    Ok(period
        .and_then(|period| crate::format::parse_number(period.strip_prefix("PT")?.strip_suffix('S')?))
        .map(|seconds| seconds as u32))
}
