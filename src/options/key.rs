//! Every option, declared once. Validation, `docs/options.md` and the TypeScript type come from this table.
#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "each view and front end reads its own"))]

use super::Kind::{self, AnyCase, Flag, List, Number, Range, Text, Time, Word};

macro_rules! declare {
    ($($group:literal { $($name:ident = $key:literal, $kind:expr, $meaning:literal;)* })*) => {
        $($(pub const $name: &str = $key;)*)*

        pub(super) const KINDS: &[(&str, Kind)] = &[$($(($name, $kind)),*),*];

        #[cfg(test)]
        pub(super) const MEANINGS: &[(&str, &[(&str, Kind, &str)])] = &[$(($group, &[$(($name, $kind, $meaning)),*])),*];
    };
}

declare! {
    "Everywhere" {
        VIEW = "view", Word(&["plan", "routing", "balance", "ingestion", "logs"]), "The view that opens; `logs` is short for `plan` with `plan.query=log`. Without it, that of the worst finding";
        VERBOSE = "verbose", Flag, "Every plan variant, raw fields and longer tables";
        WORKBENCH = "workbench", Flag, "Set by the page: the main picture first, the maps, and the first finding's evidence marked";
        ANONYMISE = "anonymise", Flag, "Aliases for names and literals, in whatever is shown, reported or shared";
        FAIL_ON = "failOn", Word(&["warning", "error"]), "A gate: missing evidence raises a finding of this severity";
        RELEASE = "release", Text, "The release of Pinot or Druid that advice is written for, such as `1.5.1`, `1.4+` or `0.11..1.2`. Without it, what the pastes reveal";
        DOWNLOAD = "download", Text, "The name of a file that a view offers, to have it written";
        UNREAD = "unread", Flag, "Set on a shared, saved or anonymised case of which something was not read, so that its verdict is not good either";
        OPEN_END = "openEnd", Flag, "Set on an anonymised case in which a paste ended without a line break, and so may have been cut off";
        ANONYMISED = "anonymised", Flag, "Set on a case whose names are aliases already";
        ANONYMISED_REPLICAS = "anonymised.replicas", List, "With it, lines of `table number`: the number chooses a fixed replica as the real name's hash did";
    }
    "Plan" {
        MERGE = "merge", Flag, "Adds up broker responses, such as a table's two halves";
        COMPARE = "compare", Flag, "Compares two plans, runs or query logs";
        COMPARE_BEFORE = "compare.before", Number, "The earlier side, counted from 0";
        COMPARE_AFTER = "compare.after", Number, "The later side";
        COMPARE_SPLIT = "compare.split", Number, "How many pastes, from the first, are of the earlier side";
        PLAN_JOIN = "plan.join", Flag, "Joins an EXPLAIN and a run that their SQL does not decide on; `false` splits them";
        PLAN_QUERY = "plan.query", Text, "The query on show, counted from 0 or by its label, or `log`, `responses` (any but the log) or `compare`";
        PLAN_OPERATOR = "plan.operator", Text, "The selected operator: its tree's title, and its place there from 0";
        PLAN_HIGHLIGHT = "plan.highlight", List, "The evidence to highlight: operators, or what their predicates test";
        PLAN_VARIANT = "plan.variant", Number, "The segment plan on show, counted from 0";
        PLAN_OVERLAY = "plan.overlay", Flag, "Draws all segment plans as one tree";
        FIX = "fix", Flag, "Shows the combined changes and their script. Without it, they show where a table config was pasted";
        FIX_WITH = "fix.with", List, "The ids of optional changes to make";
        FIX_WITHOUT = "fix.without", List, "The ids of changes to leave out";
        ADVICE = "advice", Flag, "Puts the advice on a query log first, as it is where its finding is the worst; `false` leaves it out";
        ADVICE_CHANGE = "advice.change", Text, "The id of the change whose evidence is on show";
        ADVICE_DISK = "advice.disk", Text, "The most disk that the advice may add to each table in one replica, such as `500MB` or `10%`";
        LOGS_KIND = "logs.kind", Number, "The kind of message on show, counted from 0";
        PLAN_LOG_RANGE = "plan.log.range", Range, "Keeps a log's queries between two epoch milliseconds";
        PLAN_LOG_TABLE = "plan.log.table", Text, "Keeps those of one table";
        PLAN_LOG_SHAPE = "plan.log.shape", Number, "Keeps those of one shape";
        PLAN_LOG_SERVER = "plan.log.server", Text, "Keeps those that asked one server";
        PLAN_LOG_OUTCOME = "plan.log.outcome", Word(&["all", "failed", "incomplete", "groups dropped"]), "Keeps those that ended so";
        PLAN_LOG_ENTRY = "plan.log.entry", Number, "The logged query on show";
    }
    "Routing" {
        DOWN = "down", List, "Servers or historicals that are stopped gracefully";
        CRASHED = "crashed", List, "Servers that crash";
        SELECTOR = "selector", AnyCase(&["balanced", "replicaGroup", "strictReplicaGroup", "multiStageReplicaGroup"]), "The instance selector, in place of the table config's";
        MIN_REPLICAS = "minReplicas", Number, "The replicas of every segment that a rolling restart keeps serving";
        AS_OF = "asOf", Time, "When to tell new segments from old: UTC, epoch milliseconds or `latest`";
        NEW_SEGMENT_SECONDS = "newSegmentSeconds", Number, "How long a segment is new";
        CACHE_CAP = "cacheCap", Number, "How many pairs of state maps the broker shares candidate lists for";
        REQUEST_ID = "requestId", Number, "The request whose servers are wanted. Past 2^53, give a bigint or a string";
        NUM_REPLICA_GROUPS_TO_QUERY = "numReplicaGroupsToQuery", Number, "The query option of that name";
        USE_FIXED_REPLICA = "useFixedReplica", Flag, "The query option of that name";
        TABLE = "table", Text, "The table's name, if no paste gives it. It picks the table config and a fixed replica";
        FROM = "from", Time, "Prunes segments that end before this time";
        TO = "to", Time, "Prunes segments that start after this time";
        PARTITION = "partition", List, "Prunes segments of other partitions than these";
        ROUTING_TAB = "routing.tab", Word(&["overview", "segments", "restart", "query", "sharing", "rebalance", "inputs"]), "The tab on show";
        ROUTING_TABLE = "routing.table", Text, "The table on show";
        ROUTING_SWAP = "routing.swap", List, "The tables whose ideal state and external view change places";
        ROUTING_BOTH_IDEAL = "routing.bothIdeal", List, "Lines of `table count`: of the table's first so many states, those without a label are ideal states";
        ROUTING_CONFIRM = "routing.confirm", List, "Lines of `table count`: what was guessed about the table is right, until more is pasted about it";
        ROUTING_DOWN = "routing.down", List, "As `down`, but a server that no paste names is a note, not an error";
        ROUTING_CRASHED = "routing.crashed", List, "As `crashed`, likewise";
        ROUTING_OUTAGE = "routing.outage", Word(&["stop", "crash"]), "What a click does to a server";
        ROUTING_BATCH = "routing.batch", Number, "The batch of the restart plan that is down, counted from 1";
        ROUTING_OPEN_LISTS = "routing.openLists", Number, "The bundle of candidate lists that the map has opened";
        ROUTING_OPEN_SERVERS = "routing.openServers", Number, "The run of servers that it has opened";
        ROUTING_ROWS = "routing.rows", Word(&["groups", "partitions"]), "What the matrix's rows are";
        ROUTING_MEASURE = "routing.measure", Word(&["segments", "documents", "bytes"]), "What load is measured in";
        ROUTING_SERVER = "routing.server", Text, "Lists the segments of one server";
        ROUTING_SEGMENT = "routing.segment", Text, "The segment on show";
        ROUTING_CELL = "routing.cell", List, "A row and a server of the matrix";
        ROUTING_SHOW = "routing.show", Word(&["unavailable", "not routed", "not yet served", "degraded", "new", "served", "replaced"]), "Lists the segments that are so";
    }
    "Balance" {
        TIER = "tier", Text, "Places and simulates only in this tier";
        PLACE = "place", Text, "The segment whose cost on every server is wanted";
        SIMULATE = "simulate", Flag, "Simulates coordinator runs until the tier settles";
        MOVES = "moves", Number, "Simulates, and stops after this many moves";
        RUNS = "runs", Number, "Simulates, and stops after this many runs";
        STRATEGY = "strategy", AnyCase(&["cost", "diskNormalized", "diskNormalizedNewest", "cachingCost"]), "Simulates with this strategy";
        ADD_SERVERS = "addServers", Number, "Simulates with this many more servers";
        REMOVE = "remove", List, "Simulates the sudden loss of these servers";
        DECOMMISSION = "decommission", List, "Simulates draining these servers";
        SEED = "seed", Number, "Which of the random outcomes to show";
        THREADS = "threads", Number, "The coordinator's `balancerComputeThreads`";
        PERIOD = "period", Number, "The coordinator's period, in seconds";
        MAX_SEGMENTS_TO_MOVE = "maxSegmentsToMove", Number, "A fixed budget for each run";
        BALANCE_TAB = "balance.tab", Word(&["heatmap", "restart", "placement", "simulation", "sizes", "cost"]), "The tab on show";
        BALANCE_DOWN = "balance.down", List, "As `down`, but a historical that no paste names is passed over";
        BALANCE_TIER = "balance.tier", Text, "The tier on show";
        BALANCE_SERVER = "balance.server", Text, "The selected server";
        BALANCE_SEGMENT = "balance.segment", Text, "The segment of the Placement tab";
        BALANCE_DATASOURCE = "balance.datasource", Text, "Keeps one datasource in the heatmap";
        BALANCE_CELL = "balance.cell", List, "A row and a column of the heatmap";
        BALANCE_MEASURE = "balance.measure", Word(&["cost", "imbalance", "count", "bytes"]), "What the heatmap shows";
        BALANCE_SORT = "balance.sort", Word(&["name", "total", "cost", "disk"]), "The order of its rows";
        BALANCE_RANGE = "balance.range", Range, "Its zoom, in epoch milliseconds";
        BALANCE_FORMULA = "balance.formula", Word(&["37", "newest"]), "The formula of `diskNormalized`";
        BALANCE_RUN = "balance.run", Text, "The tier whose simulation was asked for";
    }
    "Ingestion" {
        INTERVAL = "interval", Number, "The seconds between two snapshots that have no clock";
        INGESTION_PAIR = "ingestion.pair", Number, "Set by the page: the snapshots that `interval` was typed for. It holds for no others";
        INGESTION_TAB = "ingestion.tab", Word(&["lag", "explain"]), "The tab on show";
        INGESTION_MODEL = "ingestion.model", Word(&["retry", "schedule"]), "The model of the Explain tab";
        INGESTION_ONLY = "ingestion.only", Text, "Keeps the partitions of one source";
        INGESTION_SERVER = "ingestion.server", Text, "Keeps those of one consumer";
        INGESTION_SOURCE = "ingestion.source", Text, "The source of the selected partition";
        INGESTION_PARTITION = "ingestion.partition", Text, "The selected partition";
    }
    "The retry model" {
        OUTAGE = "outage", Number, "Seconds of outage left at the first attempt";
        SITUATION = "situation", Word(&["segment-start", "first-fetch", "recreate"]), "When the outage strikes";
        PINOT = "pinot", Word(&["1.4", "1.5"]), "The release; 1.4 stands for 1.1 to 1.4";
        ATTEMPT = "attempt", Number, "The seconds that a failed attempt takes";
        JITTER = "jitter", Number, "Where each long sleep falls in its range, from 0 to 1";
        REPLICAS = "replicas", Number, "Replicas of a partition";
        ALL_REPLICAS = "allReplicas", Flag, "The outage hits every replica";
        REPAIR_FLAG = "repairFlag", Flag, "`partialOfflineReplicaRepairEnabled` is set";
        VALIDATION = "validation", Number, "The period of the validation task, in seconds";
        FLUSH = "flush", Number, "Seconds until the other replicas commit";
        SEGMENT_DURATION = "segmentDuration", Number, "The seconds that a segment consumes for";
        PARTITIONS = "partitions", Number, "Partitions on one server";
        INTERRUPT = "interrupt", Word(&["none", "stop", "offload"]), "What arrives meanwhile";
        INTERRUPT_AT = "interruptAt", Number, "After how many seconds";
    }
    "The scheduling model" {
        BACKLOG = "backlog", Text, "Partitions as `LAG:RATE[:stopped]`, separated by commas";
        WORKER = "worker", Text, "The pasted consumer to model";
        INGESTION_WORKER = "ingestion.worker", Text, "As `worker`, but one that no paste names is passed over";
        CAPACITY = "capacity", Number, "Records a second that the worker can take";
        RATE = "rate", Number, "Records a second into a partition whose inflow is not known";
        CYCLE = "cycle", Number, "Seconds of stream time in one section";
        OVERHEAD = "overhead", Number, "Seconds to flush and commit one section";
        HORIZON = "horizon", Number, "After how many seconds to stop";
        POLICY = "policy", Word(&["sequential", "fair", "fair-2.8"]), "Runs only this policy";
    }
}

/// Their values may end in `s`, `min` or `h`.
pub(super) const IN_SECONDS: &[&str] = &[
    NEW_SEGMENT_SECONDS,
    PERIOD,
    INTERVAL,
    OUTAGE,
    ATTEMPT,
    VALIDATION,
    FLUSH,
    SEGMENT_DURATION,
    INTERRUPT_AT,
    CYCLE,
    OVERHEAD,
    HORIZON,
];
