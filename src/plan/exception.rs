//! The entries of a response's `exceptions`, and what their codes mean.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::format;
use crate::paste::json::Json;

/// `VectorIndexHandler` leaves the index of a raw column empty. Seen on 1.5.1.
pub(super) const NO_VECTOR_RELOAD: &str = "Before 1.6, do not add a vector index to this table: a reload or restart builds it \
    empty, and the segments then fail to load. Ingest into a new table that has the index from the start.";

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Exception {
    pub code: Option<i32>,
    pub message: String,
}

/// Pinot's name for a code, what happened, and what to do.
pub struct Meaning {
    pub name: &'static str,
    pub cause: &'static str,
    pub remedy: &'static str,
}

const SEE_SERVER_LOG: &str = "Look up the request id in the log of the server that the message names.";
const SEE_BROKER_LOG: &str = "Look up the request id in the broker's log, then run the query again.";
const CUT_THE_WORK: &str = "Cut the work with a narrower filter or an index, or raise the query option `timeoutMs`.";

/// The core module hands a response with an exception over, and so needs none of the tables below.
pub(crate) const IS_EXPLAINED: bool = super::DIAGNOSTICS || !cfg!(feature = "web");

/// For advice to reload, which forces a commit.
pub(crate) const RELOAD_CAVEAT: &str = "On a realtime table a reload can also commit the consuming segments, which before Pinot 1.5 can leave the replicas of a partial upsert table different.";

const CANCELLED: &str = "Someone cancelled it, or a server killed it to protect its memory: the message says which.";

/// `QueryErrorCode`, and the codes that releases before 1.4 had besides.
#[rustfmt::skip]
const CODES: &[(i32, &str, &str, &str)] = &[
    (100, "JSON_PARSING", "the request was not valid JSON", "Send `{\"sql\": \"…\"}`, with quotes inside the SQL escaped."),
    (101, "JSON_COMPILATION", "the request could not be compiled", "Send `{\"sql\": \"…\"}`."),
    (150, "SQL_PARSING", "the SQL could not be parsed", "Mend the syntax at the line and column in the message. Strings take single quotes; a reserved word used as a name takes double quotes."),
    (155, "TIMESERIES_PARSING", "the time-series query could not be parsed", "Mend the syntax that the message points at."),
    (160, "SQL_RUNTIME", "the query failed while it ran", SEE_SERVER_LOG),
    (170, "COMBINE_SEGMENT_PLAN_TIMEOUT", "a server ran out of time merging its segments", CUT_THE_WORK),
    (180, "ACCESS_DENIED", "access was denied", "Send credentials that may read this table."),
    (190, "TABLE_DOES_NOT_EXIST", "the table does not exist", "Check the table's name, its database and its type suffix against `GET /tables`."),
    (191, "TABLE_IS_DISABLED", "the table is disabled", "Enable it with `PUT /tables/{table}/state?state=enable&type=OFFLINE` (or `REALTIME`)."),
    (200, "QUERY_EXECUTION", "a server failed while running it", SEE_SERVER_LOG),
    (205, "QUERY_CANCELLATION", "it was cancelled", CANCELLED),
    (210, "SERVER_SHUTTING_DOWN", "a server was shutting down", "Run it again once the broker has stopped routing to that server."),
    (211, "SERVER_OUT_OF_CAPACITY", "a server had no capacity left", "Lower the load or add servers."),
    (230, "SERVER_TABLE_MISSING", "a server does not have the table", "Compare the table's ideal state with its external view."),
    (235, "SERVER_SEGMENT_MISSING", "a server lacks segments that were routed to it", "This passes while segments are being removed or moved. If it lasts, compare the ideal state with the external view."),
    (240, "QUERY_SCHEDULING_TIMEOUT", "time ran out in a server's queue", "Lower the load or add servers."),
    (245, "SERVER_RESOURCE_LIMIT_EXCEEDED", "it passed a server's resource limit", "Filter earlier, or raise the limit that the message names if the servers have memory to spare."),
    (246, "QUERY_SCAN_LIMIT_EXCEEDED", "it scanned more than is allowed", "Narrow the filter or index its columns; a verbose EXPLAIN shows which are scanned."),
    (250, "EXECUTION_TIMEOUT", "time ran out while a server was running it", CUT_THE_WORK),
    (260, "DATA_TABLE_SERIALIZATION", "a server could not serialize its result", "Return less: a lower `LIMIT`, fewer columns or groups."),
    (300, "BROKER_GATHER", "the broker could not gather the servers' results", SEE_BROKER_LOG),
    (305, "BROKER_SEGMENT_UNAVAILABLE", "segments have no replica that can serve them", "Check the servers and the segments' states."),
    (310, "DATA_TABLE_DESERIALIZATION", "the broker could not read a server's result", "Check that brokers and servers run compatible releases."),
    (350, "FUTURE_CALL", "a call between threads failed", SEE_BROKER_LOG),
    (400, "BROKER_TIMEOUT", "time ran out on the broker", CUT_THE_WORK),
    (410, "BROKER_RESOURCE_MISSING", "the broker has no routing for the table", "Ask a broker of the table's tenant, or call `POST /tables/{table}_{type}/rebuildBrokerResourceFromHelixTags`."),
    (420, "BROKER_INSTANCE_MISSING", "no broker serves the table", "Start a broker of the table's tenant."),
    (425, "BROKER_REQUEST_SEND", "the broker could not reach a server", "Check that the server is up and that its name resolves from the broker."),
    (427, "SERVER_NOT_RESPONDING", "servers did not answer in time", "Check those servers' load, and the query's `timeoutMs`."),
    (429, "TOO_MANY_REQUESTS", "a query quota or workload budget was used up", "Send fewer queries, or raise `quota.maxQueriesPerSecond` or the workload's budget."),
    (450, "INTERNAL", "Pinot hit an internal error", "Look up the request id in the broker's and servers' logs; the stack trace names the cause."),
    (500, "MERGE_RESPONSE", "results could not be merged", "Segments may disagree on a column's type: reload the table after a schema change."),
    (503, "QUERY_CANCELLATION", "it was cancelled", CANCELLED),
    (510, "REMOTE_CLUSTER_UNAVAILABLE", "a remote cluster was unavailable", "Check the connection to that cluster."),
    (550, "FEDERATED_BROKER_UNAVAILABLE", "a federated broker was unavailable", "Check the connection to that broker."),
    (600, "COMBINE_GROUP_BY_EXCEPTION", "a server failed while merging groups", SEE_SERVER_LOG),
    (700, "QUERY_VALIDATION", "the query is not valid for this table", "Change what the message objects to."),
    (710, "UNKNOWN_COLUMN", "it names a column that the table does not have", "Check the name against the schema (`GET /schemas/{table}`). A string in double quotes is read as a column: use single quotes."),
    (720, "QUERY_PLANNING", "the query could not be planned", "Change what the message objects to."),
];

impl Exception {
    pub(crate) fn unavailable_segments(&self) -> Option<u64> {
        let (head, _) = self.message.split_once(" segments unavailable")?;
        head.rsplit(char::is_whitespace).next()?.parse().ok()
    }

    /// Reads `{"errorCode": 427, "message": "…"}`. Some clients give only the message.
    pub fn read(entry: Json) -> Exception {
        let code = entry.get("errorCode").and_then(Json::as_i64).and_then(|code| code.try_into().ok());
        let message = entry.get("message").map(Json::to_text).or_else(|| entry.as_str());
        Exception { code, message: message.unwrap_or_default().into_owned() }
    }

    pub fn is_one_of(&self, codes: &[i32]) -> bool {
        self.code.is_some_and(|code| codes.contains(&code))
    }

    pub fn meaning(&self) -> Meaning {
        let unknown = ("UNKNOWN", "Pinot reported an error", SEE_BROKER_LOG);
        let by_code = CODES.iter().find(|(code, ..)| IS_EXPLAINED && Some(*code) == self.code);
        let (name, cause, remedy) = by_code.map_or(unknown, |&(_, name, cause, remedy)| (name, cause, remedy));
        #[cfg(feature = "diagnostics")]
        if let Some(known) = self.known() {
            return Meaning { name, cause: known.failure.clause(), remedy: &known.failure.remedy };
        }
        Meaning { name, cause, remedy }
    }

    /// The catalogue's row, where the message and its frames tell more than the code.
    #[cfg(feature = "diagnostics")]
    pub(crate) fn known(&self) -> Option<crate::catalogue::Match<'_>> {
        let found = crate::catalogue::identify(&self.message);
        found.filter(|found| !found.failure.vague && found.failure.severity <= crate::catalogue::Harm::Warning)
    }

    /// The innermost exception of a stack trace that neither the code nor the catalogue explains.
    #[cfg(feature = "diagnostics")]
    pub(crate) fn unknown_root(&self) -> Option<String> {
        let root = crate::trace::chain(&self.message).pop().filter(|root| root.class.contains('.'))?;
        (self.is_one_of(&[160, 200, 450, 600]) && self.known().is_none()).then(|| root.under(root.simple_class()))
    }

    /// The columns that only one of the two schemas in a `Data schema mismatch` has, as in `[a(INT)] … [a(INT),b(LONG)]`.
    pub(crate) fn mismatched_columns(&self) -> Vec<&str> {
        let told = self.message.split_once("Data schema mismatch").filter(|_| IS_EXPLAINED).unwrap_or_default().1;
        let mut schemas =
            told.split(['[', ']']).skip(1).step_by(2).map(|list| list.split(',').take(500).collect::<Vec<_>>());
        let (Some(one), Some(other)) = (schemas.next(), schemas.next()) else { return Vec::new() };
        let lone = one.iter().chain(&other).filter(|column| !one.contains(column) || !other.contains(column));
        let mut names: Vec<&str> = lone.filter_map(|column| Some(column.rsplit_once('(')?.0)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// As in `427 SERVER_NOT_RESPONDING`.
    pub fn title(&self) -> String {
        self.code.map_or("An error without a code".to_owned(), |code| format!("{code} {}", self.meaning().name))
    }

    /// The message on one line, without stack frames and lists of expected tokens.
    pub fn gist(&self) -> String {
        let said = self.message.split("Was expecting").next().unwrap_or_default();
        let is_frame = |line: &str| line.starts_with("at ") || line.starts_with("... ");
        let lines: Vec<&str> = said.lines().map(str::trim).filter(|line| !line.is_empty() && !is_frame(line)).collect();
        let mut gist = lines.join(" ").replace('`', "'");
        // Package names say nothing that the class's own name does not.
        gist = gist.split(' ').map(without_package).collect::<Vec<_>>().join(" ");
        format::clip(&gist, 320)
    }
}

fn without_package(word: &str) -> &str {
    if word.ends_with("Exception:") { word.rsplit('.').next().unwrap_or(word) } else { word }
}

impl Serialize for Exception {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entry = serializer.serialize_struct("Exception", 3)?;
        entry.serialize_field("errorCode", &self.code)?;
        entry.serialize_field("name", self.meaning().name)?;
        entry.serialize_field("message", &self.message)?;
        entry.end()
    }
}
