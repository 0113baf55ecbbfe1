//! A table's schema, its columns' metadata, and the state of its reload.

use foldhash::HashMap;

use crate::View;
use crate::formats::{Answer, Claim, Format, Intake, Redaction, Role};
use crate::names::without_type;
use crate::paste::json::{Json, quote};
use crate::paste::{Document, ReadError};
use crate::plan::catalog::{Content, Entry, Field, Figures, Reload};

const FIELD_LISTS: [&str; 4] = ["dimensionFieldSpecs", "metricFieldSpecs", "dateTimeFieldSpecs", "complexFieldSpecs"];

/// `GET /tables/{table}/schema`.
pub const SCHEMA: Format = Format {
    id: "pinot-schema",
    label: "schema",
    views: &[View::Plan],
    detect: |glance| FIELD_LISTS.iter().any(|list| glance.has_key(list)),
    read: |document, intake| Ok(add_schema(Json::parse(document.text)?, document, intake)),
    redact: Redaction::JSON.values(&[
        (Role::Column, "primaryKeyColumns"),
        (Role::Literal, "defaultNullValue defaultNullValueString minValue maxValue"),
        (Role::Plain, "dimensionFieldSpecs metricFieldSpecs dateTimeFieldSpecs complexFieldSpecs singleValueField"),
    ]),
};

/// `GET /tables/{table}/metadata?columns=*`.
pub const COLUMNS: Format = Format {
    id: "pinot-column-metadata",
    label: "column metadata",
    views: &[View::Plan],
    detect: |glance| glance.has_key("columnLengthMap") || glance.has_key("columnCardinalityMap"),
    read: read_columns,
    redact: Redaction::JSON
        .keys(&[(Role::Column, "columnLengthMap columnCardinalityMap maxNumMultiValuesMap columnIndexSizeMap")]),
};

/// `GET /segments/{table}/needReload` and `/segments/segmentReloadStatus/{job}`.
pub const RELOAD: Format = Format {
    id: "pinot-reload-status",
    label: "reload status",
    views: &[View::Plan],
    detect: |glance| glance.has_key("needReload") || glance.has_key("totalSegmentCount"),
    read: read_reload,
    redact: Redaction::JSON
        .values(&[(Role::Plain, "needReload totalSegmentCount successCount failureCount")])
        .keys(&[(Role::Server, "serverToSegmentsCheckReloadList")]),
};

fn add(table: Option<Json>, content: Content, document: &Document, intake: &mut Intake) -> Option<Claim> {
    let in_url = || document.lead_in.rsplit_once("/segments/")?.1.split_once('/').map(|(table, _)| table);
    let named = table.and_then(Json::as_str);
    let table = named.as_deref().or_else(in_url).filter(|name| !name.contains('$')).unwrap_or_default();
    intake.models.plan.add_entry(Entry { table: without_type(table).to_owned(), paste: document.paste, content });
    Some(Claim::Plain)
}

/// Keeps the text of a config's sides, and the schema that `GET /tableConfigs/{table}` gives with them.
pub fn add_configs(document: &Document, intake: &mut Intake) -> Result<(), ReadError> {
    let root = Json::parse(document.text)?;
    for (key, side, config) in crate::pinot::table_config::sides(root) {
        let json = if key == "simpleFields" { unpacked(side) } else { side.text.to_owned() };
        add(side.get("tableName"), Content::Config { is_realtime: config.is_realtime, json }, document, intake);
    }
    root.get("schema").and_then(|schema| add_schema(schema, document, intake));
    Ok(())
}

/// ZooKeeper holds each section as JSON inside a string.
fn unpacked(record: Json) -> String {
    let members = record.entries().map(|(key, value)| {
        let inner = value.to_text();
        let is_section = Json::parse(&inner).is_ok_and(|json| json.is_object() || json.is_array());
        format!("{}:{}", quote(&key), if is_section { &inner } else { value.text })
    });
    format!("{{{}}}", members.collect::<Vec<_>>().join(","))
}

fn add_schema(schema: Json, document: &Document, intake: &mut Intake) -> Option<Claim> {
    let specs = FIELD_LISTS.iter().filter_map(|list| Some((*list, schema.get(list)?)));
    let fields =
        specs.flat_map(|(list, specs)| specs.items().filter_map(move |spec| field(spec, list == FIELD_LISTS[1])));
    let fields: HashMap<_, _> = fields.collect();
    let content = (!fields.is_empty()).then(|| Content::Schema { json: schema.text.to_owned(), fields })?;
    add(schema.get("schemaName"), content, document, intake)
}

fn field(spec: Json, is_metric: bool) -> Option<(String, Field)> {
    let field = Field {
        data_type: spec.get("dataType")?.as_str()?.to_ascii_uppercase(),
        is_multi_valued: spec.get("singleValueField").and_then(Json::as_bool) == Some(false),
        is_metric,
        default_value: spec.get("defaultNullValue").map(|value| value.to_text().into_owned()),
    };
    Some((spec.get("name")?.as_str()?.into_owned(), field))
}

fn positive(value: Option<Json>) -> Option<f64> {
    value?.as_f64().filter(|number| *number > 0.0 && number.is_finite())
}

fn read_columns(document: &Document, intake: &mut Intake) -> Answer {
    let answer = Json::parse(document.text)?;
    let (segments, rows) = (positive(answer.get("numSegments")), positive(answer.get("numRows")));
    let cardinalities = answer.get("columnCardinalityMap").into_iter().flat_map(Json::entries);
    let figures = Figures {
        segments,
        rows_per_segment: rows.zip(segments).map(|(rows, segments)| rows / segments),
        bytes: positive(answer.get("diskSizeInBytes")),
        cardinalities: cardinalities.filter_map(|(name, count)| Some((name.into(), positive(Some(count))?))).collect(),
        ..Figures::default()
    };
    Ok(add(answer.get("tableName"), Content::Figures(figures), document, intake))
}

/// The columns of `GET /segments/{table}/{segment}/metadata?columns=*`.
#[cfg(feature = "routing")]
pub fn add_segment(document: &Document, intake: &mut Intake) {
    let Ok(segment) = Json::parse(document.text) else { return };
    let mut figures = Figures { rows_per_segment: positive(segment.get("totalDocs")), ..Figures::default() };
    for column in segment.get("columns").into_iter().flat_map(Json::items) {
        let is_metric = column.get("fieldType").is_some_and(|kind| kind.to_text() == "METRIC");
        let Some((name, field)) = column.get("fieldSpec").and_then(|spec| field(spec, is_metric)) else { continue };
        if column.get("hasDictionary").and_then(Json::as_bool) == Some(false) {
            figures.raw_columns.push(name.clone());
        }
        figures.cardinalities.extend(positive(column.get("cardinality")).map(|count| (name.clone(), count)));
        figures.fields.insert(name, field);
    }
    if !figures.fields.is_empty() {
        add(None, Content::Figures(figures), document, intake);
    }
}

/// The bytes of one replica, from `GET /tables/{table}/size`.
#[cfg(feature = "routing")]
pub fn add_size(document: &Document, intake: &mut Intake) {
    let Ok(answer) = Json::parse(document.text) else { return };
    let (mut segments, mut bytes) = (0.0, 0.0);
    for side in ["offlineSegments", "realtimeSegments"] {
        for (_, segment) in answer.at(&[side, "segments"]).into_iter().flat_map(Json::entries) {
            let mut replicas = segment.get("serverInfo").into_iter().flat_map(Json::entries);
            segments += 1.0;
            bytes += replicas.find_map(|(_, replica)| positive(replica.get("diskSizeInBytes"))).unwrap_or(0.0);
        }
    }
    if bytes > 0.0 {
        let figures = Figures { segments: Some(segments), bytes: Some(bytes), ..Figures::default() };
        add(answer.get("tableName"), Content::Figures(figures), document, intake);
    }
}

fn read_reload(document: &Document, intake: &mut Intake) -> Answer {
    let answer = Json::parse(document.text)?;
    let count = |key| answer.get(key)?.as_whole();
    let reload = match (answer.get("needReload").and_then(Json::as_bool), count("successCount"), count("failureCount"))
    {
        (Some(true), ..) => Reload::Needed,
        (Some(false), ..) => Reload::NotNeeded,
        (None, _, Some(segments @ 1..)) => Reload::Failed { segments },
        (None, Some(done), _) => match count("totalSegmentCount").filter(|total| *total > done) {
            Some(total) => Reload::Running { done, total },
            None => Reload::Finished,
        },
        (None, None, _) => return Ok(None),
    };
    Ok(add(answer.at(&["metadata", "tableName"]), Content::Reload(reload), document, intake))
}
