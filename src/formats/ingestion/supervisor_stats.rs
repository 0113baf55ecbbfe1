//! Druid's `GET /druid/indexer/v1/supervisor/ID/stats`: `{group: {task: {totals, movingAverages}}}`.

use super::{Answer, Claim, Format, Kind, Note, View, snapshots, written_by};
use crate::ingestion::snapshot::{Aside, Batch, Producer, SourceId, System};
use crate::ingestion::supervisor::Rows;
use crate::paste::json::Json;
use crate::paste::{Document, ReadError};

pub const FORMAT: Format = Format {
    id: "druid-supervisor-stats",
    label: "Druid supervisor statistics",
    views: &[View::Ingestion],
    detect: |glance| {
        glance.is(Kind::Json)
            && glance.keys().first().is_some_and(|group| group.parse::<u32>().is_ok())
            && glance.mentions(&["\"buildSegments\""])
    },
    read: |document, intake| snapshots(document, intake, read),
    redact: written_by!(|aliases, document| Ok(Vec::from_iter(redacted(aliases, document)))),
};

fn read(document: &Document, batch: &mut Batch, _: &mut Vec<Note>) -> Answer {
    let Some((name, rows)) = totals(document)? else { return Ok(None) };
    let source = SourceId { system: System::Druid, name, topic: String::new() };
    batch.asides.push((source.clone(), Aside { rows: Some(rows), ..Aside::default() }));
    batch.of(source, Producer::Supervisor, 0);
    Ok(Some(Claim::Plain))
}

/// The supervisor's name, and its rows. The tasks of a group are replicas, so each group counts once.
fn totals(document: &Document) -> Result<Option<(String, Rows)>, ReadError> {
    let (mut rows, mut name) = (Rows::default(), None);
    for (_, group) in Json::parse(document.text)?.entries() {
        let count = |task: Json, key| task.at(&["totals", "buildSegments", key]).and_then(Json::as_whole::<u64>);
        let counted = group.entries().filter(|(_, task)| count(*task, "unparseable").is_some());
        let Some((id, task)) = counted.max_by_key(|(_, task)| (count(*task, "unparseable"), count(*task, "processed")))
        else {
            continue;
        };
        let Rows { processed, with_error, unparseable, thrown_away, .. } = &mut rows;
        for (total, key) in [
            (processed, "processed"),
            (with_error, "processedWithError"),
            (unparseable, "unparseable"),
            (thrown_away, "thrownAway"),
        ] {
            *total = total.saturating_add(count(task, key).unwrap_or(0));
        }
        rows.unparseable_rate +=
            task.at(&["movingAverages", "buildSegments", "1m", "unparseable"]).and_then(Json::as_f64).unwrap_or(0.0);
        let flawed = count(task, "unparseable").max(count(task, "processedWithError")).unwrap_or(0);
        rows.worst_task = rows.worst_task.max(Some((flawed, id.to_string())));
        name = Some(datasource(&id).unwrap_or("supervisor").to_owned());
    }
    let called = document.line_above().rsplit_once("/supervisor/").and_then(|(_, rest)| rest.split_once("/stats"));
    let called = called.map(|(name, _)| name).filter(|name| !name.contains(['$', '%']) && *name != "ID");
    Ok(name.map(|name| (called.map_or(name, str::to_owned), rows)))
}

/// A task is named `index_kafka_DATASOURCE_HASH_SUFFIX`.
fn datasource(task: &str) -> Option<&str> {
    task.splitn(3, '_').nth(2)?.rsplitn(3, '_').nth(2)
}

#[cfg(feature = "views")]
fn redacted(aliases: &mut crate::formats::redact::Aliases, document: &Document) -> Option<String> {
    let (name, rows) = totals(document).ok()??;
    let task = format!("index_kafka_{}_0_0", aliases.of(crate::formats::redact::Class::Table, &name));
    let totals = serde_json::json!({
        "processed": rows.processed, "processedWithError": rows.with_error, "unparseable": rows.unparseable, "thrownAway": rows.thrown_away,
    });
    let averages = serde_json::json!({"1m": {"unparseable": rows.unparseable_rate}});
    Some(serde_json::json!({"0": {task: {"totals": {"buildSegments": totals}, "movingAverages": {"buildSegments": averages}}}}).to_string())
}
