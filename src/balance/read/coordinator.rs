//! The coordinator's API under `/druid/coordinator/v1`: `servers`, `datasources/…/intervals`, `serverview`, one
//! segment, and `loadqueue`.

use super::{Intake, amount, is_address, is_historical};
use crate::balance::cost::Interval;
use crate::balance::inventory::{Queue, ServerFacts};
use crate::balance::segment_id;
use crate::paste::json::{Cursor, Json};
use crate::paste::{Document, Kind, ReadError};

type Part = fn(&mut Cursor, &mut Intake) -> Result<(), ReadError>;

pub(super) fn read(document: &Document, intake: &mut Intake) -> Result<Option<&'static str>, ReadError> {
    let Some((part, label)) = (document.kind != Kind::Text).then(|| detect(document.prefix())).flatten() else {
        return Ok(None);
    };
    let mut cursor = Cursor::new(document.text);
    // `jq` prints a list's items one after another.
    while let Some(first) = cursor.peek() {
        if first == b'[' {
            cursor.enter_array()?;
            while cursor.next_item()? {
                part(&mut cursor, intake)?;
            }
        } else {
            part(&mut cursor, intake)?;
            intake.listing.is_one_server = intake.listing.servers.len() == 1;
        }
        if document.kind == Kind::Json {
            cursor.finish()?;
        }
    }
    // One server's segments do not name it, but the command above them may.
    if let Some(server) = server_in_url(document.lead_in).filter(|_| label == SEGMENTS) {
        std::mem::take(&mut intake.listing.segments).into_iter().for_each(|segment| intake.place(server, segment));
    }
    Ok(Some(if intake.listing.has_placement() { "Druid placement" } else { label }))
}

const SEGMENTS: &str = "Druid segments";

/// Tells the endpoint by its first key or item.
fn detect(prefix: &str) -> Option<(Part, &'static str)> {
    let mut cursor = Cursor::new(prefix);
    if cursor.peek() == Some(b'[') {
        cursor.enter_array().ok()?;
        cursor.next_item().ok()?;
        if let Ok(first) = cursor.string() {
            // A row of `arrayLines` may start the same way, but its cells are of different kinds.
            let second = cursor.next_item().ok()?.then(|| cursor.string().unwrap_or_default());
            let are_all = |test: fn(&str) -> bool| test(&first) && second.as_deref().is_none_or(test);
            return match () {
                () if are_all(|id| segment_id::parse(id).is_some()) => Some((listed_segment, SEGMENTS)),
                () if are_all(is_address) => Some((server_name, "Druid servers")),
                () => None,
            };
        }
    }
    cursor.enter_object().ok()?;
    let (key, has) = (cursor.next_key().ok()??, |key: &str| prefix.contains(key));
    let is_segment = has("\"dataSource\"") && has("\"interval\"") && has("\"version\"");
    Some(match &*key {
        "metadata" | "segment" | "servers" if is_segment => (served_segment, SEGMENTS),
        "segments" if is_segment => (server, "Druid servers"),
        "host" | "name" | "tier" | "type" | "priority" | "currSize" | "maxSize" if has("\"maxSize\"") => {
            (server, "Druid servers")
        }
        "dataSource" | "binaryVersion" if is_segment => (listed_segment, SEGMENTS),
        key if is_address(key) && has("\"segmentsTo") => (load_queues, "Druid load queues"),
        key if Interval::parse(key).is_some() && has("\"metadata\"") => (intervals, SEGMENTS),
        _ => return None,
    })
}

pub fn is_answer(document: &Document) -> bool {
    document.kind != Kind::Text && detect(document.prefix()).is_some()
}

pub fn server_in_url(text: &str) -> Option<&str> {
    let (server, _) = text.rsplit_once("/v1/servers/")?.1.split_once("/segments")?;
    is_address(server).then_some(server)
}

fn server_name(cursor: &mut Cursor, intake: &mut Intake) -> Result<(), ReadError> {
    match cursor.value()?.as_str() {
        Some(name) => drop(intake.describe(&name, ServerFacts::default())),
        None => intake.skipped += 1,
    }
    Ok(())
}

fn server(cursor: &mut Cursor, intake: &mut Intake) -> Result<(), ReadError> {
    if let Some((server, held)) = server_with_segments(cursor, intake)? {
        intake.listing.replicas.extend(held.into_iter().map(|segment| (server, segment)));
    }
    Ok(())
}

/// A server's object, or its bare name.
fn server_with_segments(cursor: &mut Cursor, intake: &mut Intake) -> Result<Option<(u32, Vec<u32>)>, ReadError> {
    if cursor.peek() != Some(b'{') {
        return Ok(cursor.value()?.as_str().map(|name| (intake.names.add(&name), Vec::new())));
    }
    // In `serverview`, `host` is the plaintext address, but everywhere else a server goes by its TLS address.
    let (mut names, mut facts, mut held) = ([None, None, None], ServerFacts::default(), Vec::new());
    cursor.enter_object()?;
    while let Some(key) = cursor.next_key()? {
        if key == "segments" && cursor.peek() == Some(b'{') {
            cursor.enter_object()?;
            while let Some(id) = cursor.next_key()? {
                held.extend(segment(cursor, Some(&id), intake)?);
            }
            continue;
        }
        let value = cursor.value()?;
        match &*key {
            "hostAndTlsPort" => names[0] = value.as_str(),
            "host" => names[1] = value.as_str(),
            "name" => names[2] = value.as_str(),
            "tier" => facts.tier = value.as_str().map(String::from),
            "type" => facts.is_historical = value.as_str().map(|server_type| is_historical(&server_type)),
            "currSize" => facts.used = amount(&value.to_text()),
            "maxSize" => facts.capacity = amount(&value.to_text()),
            _ => {}
        }
    }
    let name = names.into_iter().flatten().next();
    intake.skipped += usize::from(name.is_none());
    Ok(name.map(|name| (intake.describe(&name, facts), held)))
}

fn listed_segment(cursor: &mut Cursor, intake: &mut Intake) -> Result<(), ReadError> {
    let segment = segment(cursor, None, intake)?;
    intake.listing.segments.extend(segment);
    Ok(())
}

/// A `DataSegment`, or its bare id. Its `loadSpec` names deep storage and is never kept.
fn segment(cursor: &mut Cursor, key: Option<&str>, intake: &mut Intake) -> Result<Option<u32>, ReadError> {
    let (mut id, mut datasource, mut interval, mut version, mut shard, mut size) = (None, None, None, None, None, None);
    if cursor.peek() == Some(b'{') {
        cursor.enter_object()?;
        while let Some(key) = cursor.next_key()? {
            let value = cursor.value()?;
            match &*key {
                "identifier" => id = value.as_str(),
                "dataSource" => datasource = value.as_str(),
                "interval" => interval = value.as_str(),
                "version" => version = value.as_str(),
                "shardSpec" => shard = Some(value),
                "size" => size = amount(&value.to_text()),
                _ => {}
            }
        }
    } else {
        id = cursor.value()?.as_str();
    }
    let composed = || {
        let partition = shard.and_then(|shard| shard.get("partitionNum")?.as_i64()).filter(|partition| *partition > 0);
        let partition = partition.map_or(String::new(), |partition| format!("_{partition}"));
        Some(format!("{}_{}_{}{partition}", datasource.as_ref()?, interval?.replace('/', "_"), version?).into())
    };
    let id = key.map(Into::into).or(id).or_else(composed);
    let segment = id.and_then(|id| intake.catalog.add(&id, datasource.as_deref()));
    match segment {
        Some(segment) => intake.catalog.set_bytes(segment, size),
        None => intake.skipped += 1,
    }
    Ok(segment)
}

/// `{metadata, servers}` or `{segment, servers}`.
fn served_segment(cursor: &mut Cursor, intake: &mut Intake) -> Result<(), ReadError> {
    if cursor.peek() != Some(b'{') {
        intake.skipped += 1;
        return cursor.value().map(drop);
    }
    let (mut found, mut servers) = (None, Vec::new());
    cursor.enter_object()?;
    while let Some(key) = cursor.next_key()? {
        match &*key {
            "metadata" | "segment" => found = segment(cursor, None, intake)?,
            "servers" if cursor.peek() == Some(b'[') => {
                cursor.enter_array()?;
                while cursor.next_item()? {
                    servers.extend(server_with_segments(cursor, intake)?.map(|(server, _)| server));
                }
            }
            _ => drop(cursor.value()?),
        }
    }
    intake.listing.is_one_datasource = true;
    intake.listing.segments.extend(found);
    intake.listing.replicas.extend(servers.into_iter().filter_map(|server| Some((server, found?))));
    Ok(())
}

/// `{"start/end": {id: {metadata, servers}}}`.
fn intervals(cursor: &mut Cursor, intake: &mut Intake) -> Result<(), ReadError> {
    cursor.enter_object()?;
    while cursor.next_key()?.is_some() {
        cursor.enter_object()?;
        while cursor.next_key()?.is_some() {
            served_segment(cursor, intake)?;
        }
    }
    Ok(())
}

/// `{server: {segmentsToLoad, segmentsToDrop}}`: ids, whole segments (`?full`) or counts (`?simple`).
fn load_queues(cursor: &mut Cursor, intake: &mut Intake) -> Result<(), ReadError> {
    for (name, queues) in cursor.value()?.entries() {
        let (server, mut lengths) = (intake.names.add(&name), [None; 2]);
        for (key, is_load) in [("segmentsToLoad", true), ("segmentsToDrop", false)] {
            let Some(queue) = queues.get(key) else { continue };
            let listed = queue.is_array().then(|| queue.items().count() as u64);
            lengths[usize::from(is_load)] = listed.or_else(|| amount(&queue.to_text()).map(|count| count as u64));
            for item in queue.items() {
                let queued = segment(&mut item.cursor(), None, intake)?.map(|segment| (server, segment));
                if is_load { &mut intake.listing.queued_loads } else { &mut intake.listing.queued_drops }
                    .extend(queued);
            }
        }
        let load_bytes = queues.get("segmentsToLoadSize").and_then(Json::as_f64);
        let queue = lengths[1].zip(lengths[0]).map(|(loads, drops)| Queue { loads, drops, load_bytes });
        intake.describe(&name, ServerFacts { queue, ..ServerFacts::default() });
    }
    Ok(())
}
