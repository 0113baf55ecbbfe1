// Generated from src/options/key.rs. To rewrite it: UPDATE_DOCS=1 cargo test is_current

export interface DeclaredOptions {
  /** The view that opens; `logs` is short for `plan` with `plan.query=log`. Without it, that of the worst finding. */
  "view"?: "plan" | "routing" | "balance" | "ingestion" | "logs" | number | (string & {}) | null | undefined;
  /** Every plan variant, raw fields and longer tables. */
  "verbose"?: boolean | number | string | null | undefined;
  /** Set by the page: the main picture first, the maps, and the first finding's evidence marked. */
  "workbench"?: boolean | number | string | null | undefined;
  /** Aliases for names and literals, in whatever is shown, reported or shared. */
  "anonymise"?: boolean | number | string | null | undefined;
  /** A gate: missing evidence raises a finding of this severity. */
  "failOn"?: "warning" | "error" | number | (string & {}) | null | undefined;
  /** The release of Pinot or Druid that advice is written for, such as `1.5.1`, `1.4+` or `0.11..1.2`. Without it, what the pastes reveal. */
  "release"?: number | bigint | string | null | undefined;
  /** The name of a file that a view offers, to have it written. */
  "download"?: number | bigint | string | null | undefined;
  /** Set on a shared, saved or anonymised case of which something was not read, so that its verdict is not good either. */
  "unread"?: boolean | number | string | null | undefined;
  /** Set on an anonymised case in which a paste ended without a line break, and so may have been cut off. */
  "openEnd"?: boolean | number | string | null | undefined;
  /** Set on a case whose names are aliases already. */
  "anonymised"?: boolean | number | string | null | undefined;
  /** With it, lines of `table number`: the number chooses a fixed replica as the real name's hash did. */
  "anonymised.replicas"?: readonly string[] | number | string | null | undefined;
  /** Adds up broker responses, such as a table's two halves. */
  "merge"?: boolean | number | string | null | undefined;
  /** Compares two plans, runs or query logs. */
  "compare"?: boolean | number | string | null | undefined;
  /** The earlier side, counted from 0. */
  "compare.before"?: number | bigint | string | null | undefined;
  /** The later side. */
  "compare.after"?: number | bigint | string | null | undefined;
  /** How many pastes, from the first, are of the earlier side. */
  "compare.split"?: number | bigint | string | null | undefined;
  /** Joins an EXPLAIN and a run that their SQL does not decide on; `false` splits them. */
  "plan.join"?: boolean | number | string | null | undefined;
  /** The query on show, counted from 0 or by its label, or `log`, `responses` (any but the log) or `compare`. */
  "plan.query"?: number | bigint | string | null | undefined;
  /** The selected operator: its tree's title, and its place there from 0. */
  "plan.operator"?: number | bigint | string | null | undefined;
  /** The evidence to highlight: operators, or what their predicates test. */
  "plan.highlight"?: readonly string[] | number | string | null | undefined;
  /** The segment plan on show, counted from 0. */
  "plan.variant"?: number | bigint | string | null | undefined;
  /** Draws all segment plans as one tree. */
  "plan.overlay"?: boolean | number | string | null | undefined;
  /** Shows the combined changes and their script. Without it, they show where a table config was pasted. */
  "fix"?: boolean | number | string | null | undefined;
  /** The ids of optional changes to make. */
  "fix.with"?: readonly string[] | number | string | null | undefined;
  /** The ids of changes to leave out. */
  "fix.without"?: readonly string[] | number | string | null | undefined;
  /** Puts the advice on a query log first, as it is where its finding is the worst; `false` leaves it out. */
  "advice"?: boolean | number | string | null | undefined;
  /** The id of the change whose evidence is on show. */
  "advice.change"?: number | bigint | string | null | undefined;
  /** The most disk that the advice may add to each table in one replica, such as `500MB` or `10%`. */
  "advice.disk"?: number | bigint | string | null | undefined;
  /** The kind of message on show, counted from 0. */
  "logs.kind"?: number | bigint | string | null | undefined;
  /** Keeps a log's queries between two epoch milliseconds. */
  "plan.log.range"?: string | null | undefined;
  /** Keeps those of one table. */
  "plan.log.table"?: number | bigint | string | null | undefined;
  /** Keeps those of one shape. */
  "plan.log.shape"?: number | bigint | string | null | undefined;
  /** Keeps those that asked one server. */
  "plan.log.server"?: number | bigint | string | null | undefined;
  /** Keeps those that ended so. */
  "plan.log.outcome"?: "all" | "failed" | "incomplete" | "groups dropped" | number | (string & {}) | null | undefined;
  /** The logged query on show. */
  "plan.log.entry"?: number | bigint | string | null | undefined;
  /** Servers or historicals that are stopped gracefully. */
  "down"?: readonly string[] | number | string | null | undefined;
  /** Servers that crash. */
  "crashed"?: readonly string[] | number | string | null | undefined;
  /** The instance selector, in place of the table config's. */
  "selector"?: "balanced" | "replicaGroup" | "strictReplicaGroup" | "multiStageReplicaGroup" | number | (string & {}) | null | undefined;
  /** The replicas of every segment that a rolling restart keeps serving. */
  "minReplicas"?: number | bigint | string | null | undefined;
  /** When to tell new segments from old: UTC, epoch milliseconds or `latest`. */
  "asOf"?: number | bigint | string | null | undefined;
  /** How long a segment is new. */
  "newSegmentSeconds"?: number | bigint | string | null | undefined;
  /** How many pairs of state maps the broker shares candidate lists for. */
  "cacheCap"?: number | bigint | string | null | undefined;
  /** The request whose servers are wanted. Past 2^53, give a bigint or a string. */
  "requestId"?: number | bigint | string | null | undefined;
  /** The query option of that name. */
  "numReplicaGroupsToQuery"?: number | bigint | string | null | undefined;
  /** The query option of that name. */
  "useFixedReplica"?: boolean | number | string | null | undefined;
  /** The table's name, if no paste gives it. It picks the table config and a fixed replica. */
  "table"?: number | bigint | string | null | undefined;
  /** Prunes segments that end before this time. */
  "from"?: number | bigint | string | null | undefined;
  /** Prunes segments that start after this time. */
  "to"?: number | bigint | string | null | undefined;
  /** Prunes segments of other partitions than these. */
  "partition"?: readonly string[] | number | string | null | undefined;
  /** The tab on show. */
  "routing.tab"?: "overview" | "segments" | "restart" | "query" | "sharing" | "rebalance" | "inputs" | number | (string & {}) | null | undefined;
  /** The table on show. */
  "routing.table"?: number | bigint | string | null | undefined;
  /** The tables whose ideal state and external view change places. */
  "routing.swap"?: readonly string[] | number | string | null | undefined;
  /** Lines of `table count`: of the table's first so many states, those without a label are ideal states. */
  "routing.bothIdeal"?: readonly string[] | number | string | null | undefined;
  /** Lines of `table count`: what was guessed about the table is right, until more is pasted about it. */
  "routing.confirm"?: readonly string[] | number | string | null | undefined;
  /** As `down`, but a server that no paste names is a note, not an error. */
  "routing.down"?: readonly string[] | number | string | null | undefined;
  /** As `crashed`, likewise. */
  "routing.crashed"?: readonly string[] | number | string | null | undefined;
  /** What a click does to a server. */
  "routing.outage"?: "stop" | "crash" | number | (string & {}) | null | undefined;
  /** The batch of the restart plan that is down, counted from 1. */
  "routing.batch"?: number | bigint | string | null | undefined;
  /** The bundle of candidate lists that the map has opened. */
  "routing.openLists"?: number | bigint | string | null | undefined;
  /** The run of servers that it has opened. */
  "routing.openServers"?: number | bigint | string | null | undefined;
  /** What the matrix's rows are. */
  "routing.rows"?: "groups" | "partitions" | number | (string & {}) | null | undefined;
  /** What load is measured in. */
  "routing.measure"?: "segments" | "documents" | "bytes" | number | (string & {}) | null | undefined;
  /** Lists the segments of one server. */
  "routing.server"?: number | bigint | string | null | undefined;
  /** The segment on show. */
  "routing.segment"?: number | bigint | string | null | undefined;
  /** A row and a server of the matrix. */
  "routing.cell"?: readonly string[] | number | string | null | undefined;
  /** Lists the segments that are so. */
  "routing.show"?: "unavailable" | "not routed" | "not yet served" | "degraded" | "new" | "served" | "replaced" | number | (string & {}) | null | undefined;
  /** Places and simulates only in this tier. */
  "tier"?: number | bigint | string | null | undefined;
  /** The segment whose cost on every server is wanted. */
  "place"?: number | bigint | string | null | undefined;
  /** Simulates coordinator runs until the tier settles. */
  "simulate"?: boolean | number | string | null | undefined;
  /** Simulates, and stops after this many moves. */
  "moves"?: number | bigint | string | null | undefined;
  /** Simulates, and stops after this many runs. */
  "runs"?: number | bigint | string | null | undefined;
  /** Simulates with this strategy. */
  "strategy"?: "cost" | "diskNormalized" | "diskNormalizedNewest" | "cachingCost" | number | (string & {}) | null | undefined;
  /** Simulates with this many more servers. */
  "addServers"?: number | bigint | string | null | undefined;
  /** Simulates the sudden loss of these servers. */
  "remove"?: readonly string[] | number | string | null | undefined;
  /** Simulates draining these servers. */
  "decommission"?: readonly string[] | number | string | null | undefined;
  /** Which of the random outcomes to show. */
  "seed"?: number | bigint | string | null | undefined;
  /** The coordinator's `balancerComputeThreads`. */
  "threads"?: number | bigint | string | null | undefined;
  /** The coordinator's period, in seconds. */
  "period"?: number | bigint | string | null | undefined;
  /** A fixed budget for each run. */
  "maxSegmentsToMove"?: number | bigint | string | null | undefined;
  /** The tab on show. */
  "balance.tab"?: "heatmap" | "restart" | "placement" | "simulation" | "sizes" | "cost" | number | (string & {}) | null | undefined;
  /** As `down`, but a historical that no paste names is passed over. */
  "balance.down"?: readonly string[] | number | string | null | undefined;
  /** The tier on show. */
  "balance.tier"?: number | bigint | string | null | undefined;
  /** The selected server. */
  "balance.server"?: number | bigint | string | null | undefined;
  /** The segment of the Placement tab. */
  "balance.segment"?: number | bigint | string | null | undefined;
  /** Keeps one datasource in the heatmap. */
  "balance.datasource"?: number | bigint | string | null | undefined;
  /** A row and a column of the heatmap. */
  "balance.cell"?: readonly string[] | number | string | null | undefined;
  /** What the heatmap shows. */
  "balance.measure"?: "cost" | "imbalance" | "count" | "bytes" | number | (string & {}) | null | undefined;
  /** The order of its rows. */
  "balance.sort"?: "name" | "total" | "cost" | "disk" | number | (string & {}) | null | undefined;
  /** Its zoom, in epoch milliseconds. */
  "balance.range"?: string | null | undefined;
  /** The formula of `diskNormalized`. */
  "balance.formula"?: "37" | "newest" | number | (string & {}) | null | undefined;
  /** The tier whose simulation was asked for. */
  "balance.run"?: number | bigint | string | null | undefined;
  /** The seconds between two snapshots that have no clock. */
  "interval"?: number | bigint | string | null | undefined;
  /** Set by the page: the snapshots that `interval` was typed for. It holds for no others. */
  "ingestion.pair"?: number | bigint | string | null | undefined;
  /** The tab on show. */
  "ingestion.tab"?: "lag" | "explain" | number | (string & {}) | null | undefined;
  /** The model of the Explain tab. */
  "ingestion.model"?: "retry" | "schedule" | number | (string & {}) | null | undefined;
  /** Keeps the partitions of one source. */
  "ingestion.only"?: number | bigint | string | null | undefined;
  /** Keeps those of one consumer. */
  "ingestion.server"?: number | bigint | string | null | undefined;
  /** The source of the selected partition. */
  "ingestion.source"?: number | bigint | string | null | undefined;
  /** The selected partition. */
  "ingestion.partition"?: number | bigint | string | null | undefined;
  /** Seconds of outage left at the first attempt. */
  "outage"?: number | bigint | string | null | undefined;
  /** When the outage strikes. */
  "situation"?: "segment-start" | "first-fetch" | "recreate" | number | (string & {}) | null | undefined;
  /** The release; 1.4 stands for 1.1 to 1.4. */
  "pinot"?: "1.4" | "1.5" | number | (string & {}) | null | undefined;
  /** The seconds that a failed attempt takes. */
  "attempt"?: number | bigint | string | null | undefined;
  /** Where each long sleep falls in its range, from 0 to 1. */
  "jitter"?: number | bigint | string | null | undefined;
  /** Replicas of a partition. */
  "replicas"?: number | bigint | string | null | undefined;
  /** The outage hits every replica. */
  "allReplicas"?: boolean | number | string | null | undefined;
  /** `partialOfflineReplicaRepairEnabled` is set. */
  "repairFlag"?: boolean | number | string | null | undefined;
  /** The period of the validation task, in seconds. */
  "validation"?: number | bigint | string | null | undefined;
  /** Seconds until the other replicas commit. */
  "flush"?: number | bigint | string | null | undefined;
  /** The seconds that a segment consumes for. */
  "segmentDuration"?: number | bigint | string | null | undefined;
  /** Partitions on one server. */
  "partitions"?: number | bigint | string | null | undefined;
  /** What arrives meanwhile. */
  "interrupt"?: "none" | "stop" | "offload" | number | (string & {}) | null | undefined;
  /** After how many seconds. */
  "interruptAt"?: number | bigint | string | null | undefined;
  /** Partitions as `LAG:RATE[:stopped]`, separated by commas. */
  "backlog"?: number | bigint | string | null | undefined;
  /** The pasted consumer to model. */
  "worker"?: number | bigint | string | null | undefined;
  /** As `worker`, but one that no paste names is passed over. */
  "ingestion.worker"?: number | bigint | string | null | undefined;
  /** Records a second that the worker can take. */
  "capacity"?: number | bigint | string | null | undefined;
  /** Records a second into a partition whose inflow is not known. */
  "rate"?: number | bigint | string | null | undefined;
  /** Seconds of stream time in one section. */
  "cycle"?: number | bigint | string | null | undefined;
  /** Seconds to flush and commit one section. */
  "overhead"?: number | bigint | string | null | undefined;
  /** After how many seconds to stop. */
  "horizon"?: number | bigint | string | null | undefined;
  /** Runs only this policy. */
  "policy"?: "sequential" | "fair" | "fair-2.8" | number | (string & {}) | null | undefined;
}
