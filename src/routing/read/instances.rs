//! Instance configs, which say whether brokers may route to a server.

use super::zookeeper::Record;
use super::{Label, Reading, strings};
use crate::paste::ReadError;
use crate::paste::json::{Cursor, Json};
use crate::routing::inputs::Instance;

/// `GET /instances/{name}`.
pub fn read_one(reading: &mut Reading, cursor: &mut Cursor) -> Result<Label, ReadError> {
    let answer = cursor.value()?;
    let name = answer.get("instanceName").map(Json::to_text).unwrap_or_default();
    Ok(add(reading, &name, answer, answer.get("tags"), answer.get("pools")))
}

/// A child of `CONFIGS/PARTICIPANT`.
pub fn add_record(reading: &mut Reading, record: &Record) -> Label {
    add(reading, &record.id, record.simple, record.lists.get("TAG_LIST"), record.maps.get("pool"))
}

fn add(reading: &mut Reading, name: &str, flags: Json, tags: Option<Json>, pools: Option<Json>) -> Label {
    const DISABLING: [(&str, bool, &str); 4] = [
        ("HELIX_ENABLED", false, "HELIX_ENABLED=false"),
        ("enabled", false, "HELIX_ENABLED=false"),
        ("queriesDisabled", true, "queriesDisabled"),
        ("shutdownInProgress", true, "shutdownInProgress"),
    ];
    if !["Controller_", "Broker_", "Minion_"].iter().any(|role| name.starts_with(role)) {
        let flag = DISABLING.iter().find(|(key, value, _)| flags.get(key).and_then(Json::as_bool) == Some(*value));
        let mut pools = pools.into_iter().flat_map(Json::entries).filter_map(|(_, pool)| pool.as_i64());
        reading.inputs.instances.push(Instance {
            name: name.to_owned(),
            disabled_by: flag.map(|(.., label)| *label),
            tags: strings(tags).map(String::from).collect(),
            pool: pools.next().filter(|first| pools.all(|pool| pool == *first)),
        });
    }
    Some("instance configs")
}

/// `GET /instances` or `/liveinstances`. Only the file's name or the command tells which.
pub fn read_names(reading: &mut Reading, cursor: &mut Cursor) -> Result<Label, ReadError> {
    let answer = cursor.value()?;
    let file_name = reading.document.name.rsplit('/').next().unwrap_or_default();
    if file_name.to_ascii_lowercase().contains("live") || reading.document.lead_in.contains("liveinstances") {
        return Ok(strings(answer.get("instances")).fold(None, |_, name| add_live(reading, &name)));
    }
    let note = "A list of instance names does not say which are enabled. The instance configs do: \
                `GET /zk/getChildren?path=/CLUSTER/CONFIGS/PARTICIPANT`.";
    reading.notes.push(note.into());
    Ok(Some("instance names"))
}

pub fn add_live(reading: &mut Reading, name: &str) -> Label {
    reading.inputs.live_instances.get_or_insert_default().push(name);
    Some("live instances")
}
