//! What the keys and strings of JSON stand for, told by the fields around them.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::names::is_instance;
use super::vocabulary::{is_among, is_digits, is_figure};
use crate::formats::{self, Redaction, Role};
use crate::paste::json::Json;

/// How many members are looked at to tell what an object's keys are.
const SAMPLED_MEMBERS: usize = 64;
const HELIX_STATES: [&str; 5] = ["ONLINE", "OFFLINE", "CONSUMING", "ERROR", "DROPPED"];

/// The fields that many outputs have, by the role of their strings. A format declares those that are its own.
const VALUES: [(Role, &str); 11] = [
    (Role::Table, "tableName tableNameWithType table tables tableNames"),
    (Role::Datasource, "dataSource"),
    (Role::Server, "server servers serverName brokerName host hostName"),
    (Role::Segment, "segment segments segmentName"),
    (Role::Column, "column columns columnName columnNames dimensions metric metrics name"),
    (Role::Topic, "topic"),
    (Role::Label, "tier"),
    (Role::Literal, "value values"),
    (Role::Sql, "sql query"),
    (Role::Expression, "expression condition"),
    (Role::Message, "message errorMessage stackTrace error exceptions"),
];

/// The same, by the role of their keys.
const KEYS: [(Role, &str); 1] = [(Role::Segment, "segments")];

// One output may stand inside another, so every format's fields count everywhere.
static VALUE_ROLES: LazyLock<HashMap<&str, Role>> = LazyLock::new(|| by_field(&VALUES, |own| own.values));
static KEY_ROLES: LazyLock<HashMap<&str, Role>> = LazyLock::new(|| by_field(&KEYS, |own| own.keys));

type Fields = &'static [(Role, &'static str)];

fn by_field(shared: Fields, own: fn(&Redaction) -> Fields) -> HashMap<&'static str, Role> {
    let roles = shared.iter().chain(formats::all().flat_map(|format| own(&format.redact)));
    roles.flat_map(|(role, fields)| fields.split(' ').map(|field| (field, *role))).collect()
}

/// Whether a format has declared the field, which makes its name safe to keep.
pub fn is_declared(field: &str) -> bool {
    VALUE_ROLES.contains_key(field) || KEY_ROLES.contains_key(field)
}

type Members<'a> = [(Cow<'a, str>, Json<'a>)];

/// Where a value stands.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// The field that holds it; empty under a name, or at the top.
    pub key: &'a str,
    /// What the key above it was.
    pub under: Role,
    /// What it is, if it is a string.
    pub role: Role,
    pub depth: usize,
}

/// What the members of an object say about each other.
pub struct Facts<'a, 'b> {
    /// An object of fields is small, so the first few suffice.
    members: &'b Members<'a>,
    pub kind: Cow<'a, str>,
}

impl<'a, 'b> Facts<'a, 'b> {
    pub fn of(members: &'b Members<'a>) -> Facts<'a, 'b> {
        let facts = Facts { members: &members[..members.len().min(SAMPLED_MEMBERS)], kind: Cow::default() };
        Facts { kind: facts.text("type").unwrap_or_default(), ..facts }
    }

    fn get(&self, key: &str) -> Option<Json<'a>> {
        self.members.iter().find(|(known, _)| known == key).map(|(_, value)| *value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        self.get(key)?.as_str()
    }
}

pub fn role_of_keys(members: &Members, place: Place) -> Role {
    if let Some(role) = KEY_ROLES.get(place.key) {
        return *role;
    }
    let values = || members.iter().take(SAMPLED_MEMBERS).map(|(_, value)| *value);
    let may_list_segments = match place.key {
        "OFFLINE" | "REALTIME" | "mapFields" => true,
        key => key.is_empty() && place.under == Role::Plain,
    };
    let is_record = Facts::of(members).has("simpleFields") || Facts::of(members).has("mapFields");
    let describes_segment = |value: Json| is_state_map(value) || is_metadata(value);
    let are_all_empty =
        !place.key.is_empty() && values().all(|value| value.is_object() && value.entries().next().is_none());
    match place.under {
        Role::Segment if members.iter().any(|(key, value)| is_instance(key) || is_state(key, *value)) => Role::Server,
        Role::Table => Role::Server,
        _ if may_list_segments && !is_record && (are_all_empty || values().any(describes_segment)) => Role::Segment,
        _ => Role::Plain,
    }
}

fn is_state(key: &str, value: Json) -> bool {
    key != "tableType" && HELIX_STATES.contains(&&*value.as_str().unwrap_or_default())
}

fn is_state_map(value: Json) -> bool {
    value
        .entries()
        .next()
        .is_some_and(|(key, state)| is_state(&key, state) || is_instance(&key) && state.as_str().is_some())
}

fn is_metadata(value: Json) -> bool {
    value.entries().take(SAMPLED_MEMBERS).any(|(key, _)| key.starts_with("segment.") || key == "segmentName")
}

/// The role of the strings under `key`, which was itself found to be a `key_role`.
pub fn role_of_value(key: &str, key_role: Role, facts: &Facts, object: Place) -> Role {
    match (key_role, object.key) {
        (Role::Server, "traceInfo") => return Role::Plain,
        (Role::Server, _) if object.under == Role::Segment => return Role::Plain,
        (Role::Server, _) => return Role::Segment,
        (Role::Id, "exceptions") => return Role::Message,
        (Role::Id, "partitionToInstancesMap" | "listFields") if key.split('_').all(is_digits) => return Role::Server,
        (Role::Id, "listFields") => return Role::Lineage,
        (Role::Plain, "tenants") => return Role::Label,
        (Role::Plain, _) => {}
        _ => return Role::Plain,
    }
    let is_on_time = || facts.text("dimension").or(facts.text("column")).as_deref() == Some("__time");
    let role = VALUE_ROLES.get(key).copied();
    match (key, role) {
        ("id", _) => role_of_id(facts, object),
        ("name", _) if is_among(&facts.kind, "table globalTable datasource view") => Role::Datasource,
        ("name", _) if facts.has("maxSize") || facts.has("hostAndPort") => Role::Server,
        // The bounds on Druid's time are times, which findings compare with the intervals.
        (_, Some(Role::Literal)) if is_on_time() && facts.get(key).is_some_and(holds_figures) => Role::Plain,
        (_, Some(role)) => role,
        _ if key.ends_with("Columns") || key.ends_with("Column") => Role::Column,
        _ if key.ends_with("download.url") => Role::Segment,
        _ if key.ends_with("topic.name") => Role::Topic,
        _ if key.ends_with("broker.list") || key.ends_with(".servers") => Role::Server,
        _ if key.ends_with("Id") || key.ends_with(".id") => Role::Id,
        _ => Role::Plain,
    }
}

fn holds_figures(value: Json) -> bool {
    is_figure(&value.to_text()) || value.is_array() && value.items().all(|item| is_figure(&item.to_text()))
}

/// A ZooKeeper record's `id` may be any kind of name.
fn role_of_id(facts: &Facts, object: Place) -> Role {
    let fields = facts.get("simpleFields");
    let is_field = |key: &str| fields.is_some_and(|fields| fields.get(key).is_some());
    let has_tags = facts.get("listFields").is_some_and(|lists| lists.get("TAG_LIST").is_some());
    match facts.text("id") {
        Some(id) if is_instance(&id) || has_tags || is_field("HELIX_HOST") || is_field("LIVE_INSTANCE") => Role::Server,
        _ if fields.is_some_and(is_metadata) => Role::Segment,
        _ if fields.is_some() || facts.has("mapFields") || facts.has("listFields") => Role::Table,
        _ if facts.has("payload") || facts.has("activeTasks") || facts.has("detailedState") => Role::Datasource,
        _ if object.key.ends_with("Tasks") => Role::Server,
        _ => Role::Id,
    }
}
