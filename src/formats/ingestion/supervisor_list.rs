//! Druid's `GET /druid/indexer/v1/supervisor?state=true`: each supervisor's state, without its lag.

use super::supervisor::{status, text};
use super::{Answer, Claim, Format, Kind, Note, Redaction, View, snapshots};
use crate::ingestion::snapshot::{Batch, Producer, SourceId, System};
use crate::paste::Document;
use crate::paste::json::Json;

pub const FORMAT: Format = Format {
    id: "druid-supervisor-list",
    label: "Druid supervisors",
    views: &[View::Ingestion],
    detect: |glance| glance.is(Kind::Json) && ["id", "detailedState", "healthy"].iter().all(|key| glance.has_key(key)),
    read: |document, intake| snapshots(document, intake, read),
    redact: Redaction::JSON,
};

fn read(document: &Document, batch: &mut Batch, _: &mut Vec<Note>) -> Answer {
    let root = Json::parse(document.text)?;
    for item in root.items().chain([root]) {
        if let Some(name) = text(item, "id").filter(|_| item.get("detailedState").is_some()) {
            let source = SourceId { system: System::Druid, name, topic: String::new() };
            batch.of(source, Producer::Supervisor, 0).status = status(item);
        }
    }
    Ok((!batch.snapshots.is_empty()).then_some(Claim::Plain))
}
