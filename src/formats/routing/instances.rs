//! Instance configs, which say whether brokers may route to a server.

use super::zookeeper::Record;
use super::{Answer, Claim, Format, Reading, Redaction, Role, View, each, strings};
use crate::note::Note;
use crate::paste::Document;
use crate::paste::json::{Cursor, Json};
use crate::routing::inputs::Instance;
use crate::routing::lists::Names;

/// `GET /instances/{name}`.
pub const CONFIG: Format = Format {
    id: "pinot-instance-config",
    label: "instance configs",
    views: &[View::Routing],
    detect: |glance| glance.has_key("instanceName") && glance.has_key("enabled"),
    read: |document, intake| each(document, intake, read_one),
    redact: Redaction::JSON
        .values(&[(Role::Server, "instanceName HELIX_HOST"), (Role::Label, "tag tags tagName tagList TAG_LIST")])
        .keys(&[(Role::Label, "pool pools")]),
};

fn read_one(reading: &mut Reading, cursor: &mut Cursor) -> Answer {
    let answer = cursor.value()?;
    let name = answer.get("instanceName").map(Json::to_text).unwrap_or_default();
    Ok(add(reading, &name, answer, answer.get("tags"), answer.get("pools")))
}

/// A child of `CONFIGS/PARTICIPANT`.
pub fn add_record(reading: &mut Reading, record: &Record) -> Option<Claim> {
    add(reading, &record.id, record.simple, record.lists.get("TAG_LIST"), record.maps.get("pool"))
}

fn add(reading: &mut Reading, name: &str, flags: Json, tags: Option<Json>, pools: Option<Json>) -> Option<Claim> {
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
    Some(Claim::As("instance configs"))
}

/// `GET /liveinstances`. Only the file's name or the command tells it from `GET /instances`.
pub const LIVE: Format = Format {
    id: "pinot-live-instances",
    label: "live instances",
    views: &[View::Routing],
    detect: |glance| glance.keys() == ["instances"] && is_said_to_be_live(&glance.document),
    read: |document, intake| each(document, intake, read_live),
    redact: Redaction::JSON.values(&[(Role::Server, "instances")]),
};

fn is_said_to_be_live(document: &Document) -> bool {
    let file_name = document.name.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    file_name.split(|letter: char| !letter.is_alphabetic()).any(|word| word.starts_with("live"))
        || document.lead_in.contains("liveinstances")
}

fn read_live(reading: &mut Reading, cursor: &mut Cursor) -> Answer {
    Ok(strings(cursor.value()?.get("instances")).fold(None, |_, name| add_live(reading, &name)))
}

/// `GET /instances`.
pub const NAMES: Format = Format {
    id: "pinot-instance-names",
    label: "instance names",
    views: &[View::Routing],
    detect: |glance| glance.keys() == ["instances"] && !is_said_to_be_live(&glance.document),
    read: |document, intake| each(document, intake, read_names),
    redact: Redaction::JSON.values(&[(Role::Server, "instances")]),
};

fn read_names(reading: &mut Reading, cursor: &mut Cursor) -> Answer {
    let names: Names =
        strings(cursor.value()?.get("instances")).collect::<Vec<_>>().iter().map(|name| &**name).collect();
    let is_whole = !reading.document.is_partial && names.iter().any(|name| name.starts_with("Server_"));
    reading.more.named_instances = is_whole.then(|| names.sorted());
    let note = "A list of instance names does not say which are enabled. The instance configs do: \
                `GET /zk/getChildren?path=/CLUSTER/CONFIGS/PARTICIPANT`.";
    reading.notes.push(Note::remark(note));
    Ok(Some(Claim::Plain))
}

pub fn add_live(reading: &mut Reading, name: &str) -> Option<Claim> {
    reading.inputs.live_instances.get_or_insert_default().push(name);
    Some(Claim::As("live instances"))
}
