//! The controller's `GET /debug/tables/{table}` and `GET /debug/segments/{table}/{segment}`.

use std::borrow::Cow;

use crate::paste::json::Json;
use crate::paste::{Document, Kind, ReadError};

/// One side of a table, or one segment asked for by itself.
#[derive(Clone, Debug, Default)]
pub struct TableDebug<'a> {
    /// With its type suffix. The per-segment call does not give it.
    pub table: Option<Cow<'a, str>>,
    /// `HEALTHY`, `UNHEALTHY` or `UNKNOWN`. `HEALTHY` overlooks OFFLINE replicas.
    pub ingestion_state: Option<Cow<'a, str>>,
    pub ingestion_error: Option<Cow<'a, str>>,
    /// Without the rows for servers that do not host the segment. Verbosity 0 lists only replicas in trouble.
    pub replicas: Vec<Replica<'a>>,
    /// Each listed segment with its number of rows, counting those for servers that do not host it.
    pub rows_by_segment: Vec<(Cow<'a, str>, usize)>,
    /// Of the whole table, listed or not.
    pub segment_count: Option<usize>,
    pub server_count: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Replica<'a> {
    pub segment: Cow<'a, str>,
    pub server: Cow<'a, str>,
    pub ideal_state: Cow<'a, str>,
    pub external_view: Option<Cow<'a, str>>,
    pub consumer_info: Option<Json<'a>>,
    pub error: Option<ErrorInfo<'a>>,
}

/// The last failure that a server remembers for a segment. A text that is absent is empty.
#[derive(Clone, Debug)]
pub struct ErrorInfo<'a> {
    /// As `2026-12-25 08:11:59 UTC`, in the server's time zone.
    pub timestamp: Cow<'a, str>,
    pub message: Cow<'a, str>,
    pub stack_trace: Cow<'a, str>,
}

/// Reads debug output. Any other document gives an empty list.
///
/// # Errors
/// It is debug output, but damaged.
pub fn read<'a>(document: &Document<'a>) -> Result<Vec<TableDebug<'a>>, ReadError> {
    let has_key = |key| document.prefix().contains(key);
    if document.kind != Kind::Json || !(has_key("\"segmentDebugInfos\"") || has_key("\"serverState\"")) {
        return Ok(Vec::new());
    }
    let root = Json::parse(document.text)?;
    let (mut tables, mut loose_segments) = (Vec::new(), TableDebug::default());
    for element in root.items().chain(root.is_object().then_some(root)) {
        if let Some(segments) = element.get("segmentDebugInfos") {
            let status = element.get("ingestionStatus");
            let status_text = |key| status?.get(key)?.as_str().filter(|text| !text.is_empty());
            let count = |key| element.get(key)?.as_whole();
            tables.push(TableDebug {
                rows_by_segment: segments.items().filter_map(row_count).collect(),
                segment_count: count("numSegments"),
                server_count: count("numServers"),
                table: element.get("tableName").and_then(Json::as_str),
                ingestion_state: status_text("ingestionState"),
                ingestion_error: status_text("errorMessage"),
                replicas: segments.items().flat_map(replicas).collect(),
            });
        } else {
            loose_segments.replicas.extend(replicas(element));
        }
    }
    tables.extend((!loose_segments.replicas.is_empty()).then_some(loose_segments));
    Ok(tables)
}

fn row_count(segment: Json<'_>) -> Option<(Cow<'_, str>, usize)> {
    Some((segment.get("segmentName")?.as_str()?, segment.get("serverState")?.entries().count()))
}

fn replicas(segment: Json<'_>) -> impl Iterator<Item = Replica<'_>> {
    let name = segment.get("segmentName").and_then(Json::as_str);
    segment.get("serverState").into_iter().flat_map(Json::entries).filter_map(move |(server, state)| {
        Some(Replica {
            ideal_state: state.get("idealState")?.as_str()?,
            segment: name.clone()?,
            server,
            external_view: state.get("externalView").and_then(Json::as_str),
            consumer_info: state.get("consumerInfo"),
            error: state.get("errorInfo").map(|info| {
                let text = |key| info.get(key).map(Json::to_text).unwrap_or_default();
                ErrorInfo {
                    timestamp: text("timestamp"),
                    message: text("errorMessage"),
                    stack_trace: text("stackTrace"),
                }
            }),
        })
    })
}

impl TableDebug<'_> {
    /// Whether healthy replicas are listed too, so that a segment's rows are all that its servers reported.
    pub fn lists_every_replica(&self) -> bool {
        let is_healthy =
            |replica: &Replica| replica.external_view.as_deref() == Some("ONLINE") && replica.error.is_none();
        self.table.is_none() || self.replicas.iter().any(is_healthy)
    }
}

impl ErrorInfo<'_> {
    /// The innermost exception of the stack trace, which says more than the message does.
    pub fn cause(&self) -> &str {
        let innermost = self.stack_trace.rsplit("Caused by: ").next().and_then(|trace| trace.lines().next());
        innermost.filter(|line| !line.is_empty()).unwrap_or(&self.message)
    }
}
