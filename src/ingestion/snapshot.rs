//! What one output said about one source at one moment. Every reader produces these.

use serde::Serialize;

use super::cause::Cause;
use super::flow::Flow;
use super::supervisor::{Expired, Rows, Tasks};
use crate::names::segment::StreamName;

/// A table, or a group's topic.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceId {
    pub system: System,
    /// The table without its type, the group, or the supervisor.
    pub name: String,
    /// Empty when the output does not say, or for a table.
    pub topic: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum System {
    #[default]
    Pinot,
    Kafka,
    Tempo,
    Druid,
}

/// The kind of output. Two of one kind are two moments; different kinds add up, the earlier in this list winning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Producer {
    #[default]
    ConsumingInfo,
    TableDebug,
    /// The ideal state and the external view.
    Placement,
    ServerInfo,
    GroupTable,
    Supervisor,
    Metrics,
    ControllerMetrics,
    PauseStatus,
}

/// The outputs that give the lag of every partition.
pub(super) const LISTS_ALL: [Producer; 3] = [Producer::ConsumingInfo, Producer::GroupTable, Producer::Supervisor];

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub source: SourceId,
    pub producer: Producer,
    pub taken_at: Option<i64>,
    /// What is absent from it may still exist.
    pub is_partial: bool,
    pub readings: Vec<Reading>,
    pub status: Status,
}

/// What an output says about its source as a whole.
#[derive(Clone, Debug, Default)]
pub struct Status {
    /// The system's own word: `HEALTHY`, `LOST_CONTACT_WITH_STREAM`, `PreparingRebalance`.
    pub word: Option<String>,
    pub is_unhealthy: bool,
    pub cause: Option<Cause>,
    /// Servers whose reply the controller did not get or could not parse.
    pub failed_servers: i64,
    /// Times that a server gave up constructing a stream client, since it started.
    pub give_ups: i64,
    pub pause: Option<Pause>,
}

#[derive(Clone, Debug, Default)]
pub struct Pause {
    pub reason: String,
    pub comment: String,
    /// Segments that have yet to commit.
    pub draining: usize,
}

/// One consumer's place in one partition.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub partition: String,
    /// The server, group member or task.
    pub consumer: Option<String>,
    pub host: Option<String>,
    pub segment: Option<String>,
    pub state: ReplicaState,
    /// Offsets as written: they may exceed a double, and Kinesis's are not numbers.
    pub current: Option<String>,
    pub end: Option<String>,
    /// The oldest offset that the stream still holds.
    pub start: Option<String>,
    /// A running count of records read, where there is no offset.
    pub fetched: Option<i64>,
    pub lag_records: Option<i64>,
    pub lag_ms: Option<i64>,
    /// When a row was last indexed.
    pub last_consumed: Option<i64>,
    pub cause: Option<Cause>,
    /// The output leaves out healthy segments, so a newer one may have replaced this.
    pub may_be_replaced: bool,
    /// What changed since the snapshot before.
    pub flow: Option<Flow>,
}

/// Of two states given for one replica, the later in this list is believed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum ReplicaState {
    /// The output gives a lag but no state.
    #[default]
    Unknown,
    Consuming,
    /// Table debug leaves it out, as it does with replicas in no trouble.
    Untroubled,
    /// Its newest segment is committed, and no next one exists.
    Committed,
    /// No group member or task has it.
    Unassigned,
    /// Its `llcPartitionConsuming` gauge reads 0, as it also does around a commit.
    Resting,
    /// It should be consuming but gave no report.
    Silent,
    /// It should be consuming but the external view lacks it.
    Down,
    /// Replication calls for it, but nothing lists it.
    Absent,
    /// Its consumer thread failed, and the controller has yet to act.
    NotConsuming,
    /// ERROR in the external view.
    Error,
    /// OFFLINE in the ideal state.
    Offline,
}

impl Reading {
    /// A replica of a segment that is named as Pinot names those it consumes.
    pub fn of_segment(segment: &str, server: Option<&str>, state: ReplicaState) -> Reading {
        let partition = StreamName::parse(segment).map(|name| name.partition.to_string()).unwrap_or_default();
        Reading {
            partition,
            segment: Some(segment.to_owned()),
            consumer: server.map(str::to_owned),
            state,
            ..Reading::default()
        }
    }

    pub fn segment_name(&self) -> Option<StreamName<'_>> {
        StreamName::parse(self.segment.as_ref()?)
    }

    pub fn has_lag(&self) -> bool {
        self.lag_records.is_some() || self.lag_ms.is_some()
    }
}

impl ReplicaState {
    pub fn label(self) -> &'static str {
        match self {
            ReplicaState::Unknown => "reporting",
            ReplicaState::Consuming => "consuming",
            ReplicaState::Untroubled => "no trouble listed",
            ReplicaState::Committed => "committed",
            ReplicaState::Unassigned => "no consumer",
            ReplicaState::Resting => "committing or stopped",
            ReplicaState::Silent => "no answer",
            ReplicaState::Down => "not in the external view",
            ReplicaState::Absent => "not listed",
            ReplicaState::NotConsuming => "NOT_CONSUMING",
            ReplicaState::Error => "ERROR",
            ReplicaState::Offline => "OFFLINE",
        }
    }

    pub fn has_failed(self) -> bool {
        matches!(self, ReplicaState::NotConsuming | ReplicaState::Error | ReplicaState::Offline)
    }

    pub fn is_working(self) -> bool {
        matches!(self, ReplicaState::Consuming | ReplicaState::Untroubled)
    }

    pub fn is_silent(self) -> bool {
        matches!(self, ReplicaState::Resting | ReplicaState::Silent | ReplicaState::Down)
    }

    /// From a replica's entries in the ideal state and the external view.
    pub fn of_helix(ideal: &str, external: &str) -> ReplicaState {
        match (ideal, external) {
            ("ONLINE", _) => ReplicaState::Committed,
            ("OFFLINE", _) => ReplicaState::Offline,
            ("ERROR", _) | (_, "ERROR") => ReplicaState::Error,
            ("CONSUMING", "CONSUMING" | "ONLINE") => ReplicaState::Consuming,
            _ => ReplicaState::Down,
        }
    }
}

impl SourceId {
    pub fn table(name: &str) -> SourceId {
        SourceId { name: crate::names::without_type(name).to_owned(), ..SourceId::default() }
    }

    /// `orders`, or `group/topic`.
    pub fn label(&self) -> String {
        let parts = [self.name.as_str(), self.topic.as_str()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
    }
}

/// What an output says about its source besides a [`Snapshot`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Aside {
    pub said_at: Option<i64>,
    /// How long before that the lag was measured.
    pub lag_age_ms: Option<i64>,
    /// How many partitions it says that the stream has.
    pub partition_count: Option<usize>,
    /// By their place among a Pinot table's streams.
    pub paused_topics: foldhash::HashSet<i64>,
    pub tasks: Tasks,
    pub expired: Option<Expired>,
    /// The last that was reset automatically, and when.
    pub skipped: Option<(Expired, Option<i64>)>,
    pub rows: Option<Rows>,
}

/// The latest of each source.
pub(crate) type Asides = foldhash::HashMap<SourceId, Aside>;

/// Snapshots under construction, one for each source in the order they were met.
#[derive(Default)]
pub struct Batch {
    pub snapshots: Vec<Snapshot>,
    pub(crate) asides: Vec<(SourceId, Aside)>,
    places: foldhash::HashMap<(SourceId, Producer, usize), usize>,
}

impl Batch {
    /// `run` tells apart the outputs of one command that was run several times.
    pub fn of(&mut self, source: SourceId, producer: Producer, run: usize) -> &mut Snapshot {
        let place = *self.places.entry((source, producer, run)).or_insert_with_key(|(source, ..)| {
            self.snapshots.push(Snapshot { source: source.clone(), producer, ..Snapshot::default() });
            self.snapshots.len() - 1
        });
        &mut self.snapshots[place]
    }
}

/// `later - earlier`, if both offsets are integers.
pub fn distance(earlier: &Option<String>, later: &Option<String>) -> Option<i64> {
    let number = |offset: &Option<String>| offset.as_ref()?.parse::<i128>().ok();
    number(later)?.checked_sub(number(earlier)?)?.try_into().ok()
}
