// Generated from the Rust types. To rewrite it: UPDATE_DOCS=1 cargo test is_current

/** Keys are camelCase, an unknown value is `null`, and 64-bit ids and offsets are decimal strings. */
export interface Report {
  verdict: Verdict;
  /** One for each table that the findings have changes for. */
  fixes: FixReport[];
  /** For a query log, best first. */
  advice: AdviceReport[];
  /** `null` unless two query logs are compared. */
  logComparison: LogComparisonReport | null;
  /** One for each kind of trouble in a log or an error. */
  failures: FailureReport[];
  /** `null` without an output of Druid's placement or coordinator. */
  availability: AvailabilityReport | null;
  schema: 1;
  pastes: PasteSummary[];
  notes: Note[];
  /** Most important first. */
  findings: Finding[];
  plans: PlanReport[];
  queries: QueryReport[];
  /** One for each response with `stageStats`. */
  stages: StagesReport[];
  /** Two plans or runs side by side, with the option `compare`. */
  comparison: Comparison | null;
  routing: RoutingReport[];
  /** Which servers may be stopped, across all pasted tables. */
  maintenance: MaintenanceReport | null;
  balance: BalanceReport;
  ingestion: IngestionReport;
}

/** One change for a workload. Shares are of the whole log, from 0 to 1. */
export interface AdviceReport {
  /** What the options `fix.with` and `fix.without` list. */
  id: string;
  table: string;
  columns: string[];
  /** `inverted`, `range`, `bloom`, `json`, `star-tree`, `sorted`, `column`, `pruner`, `rewrite` and so on. */
  kind: string;
  title: string;
  /** The examined shapes that it helps, the costliest first. */
  shapes: string[];
  timeShare: number;
  entriesShare: number | null;
  /** The share of the time that it would remove, beyond the other chosen changes. */
  estimatedGain: number | null;
  /** In each replica. */
  estimatedBytes: number | null;
  isChosen: boolean;
  /** Why it is not chosen. */
  reason: string | null;
  evidence: string;
  remarks: string[];
  /** One statement of each shape that must change. */
  rewrites: RewriteReport[];
}

/** Whether Druid serves every segment, and which historicals may be stopped. */
export interface AvailabilityReport {
  datasources: ServedReport[];
  /** Historicals that may be down together, with `minReplicas` kept. `null` if the pastes cannot show it. */
  restartBatches: string[][] | null;
  /** Those that cannot be stopped even alone. */
  neverSafe: string[] | null;
}

export interface Backlog {
  name: string;
  lagMs: number;
  /** Records in a second of stream time. */
  rate: number;
  /** Still written to. */
  isLive: boolean;
}

export interface BalanceReport {
  tiers: TierReport[];
  /** Every datasource that a paste names, placed or not. */
  datasources: string[];
}

export interface Budget {
  /** The most that a run may examine in a tier. */
  cap: number;
  /** The moves that uneven counts or bytes call for. */
  skew: number;
  /** What a run examines on the tier's active servers. */
  examined: number;
}

export interface ChangeReport {
  /** What the options `fix.with` and `fix.without` list. */
  id: string;
  title: string;
  /** Whether the config and the script have it. */
  isChosen: boolean;
  /** Why it cannot be made. */
  obstacle: string | null;
  /** An estimate of the disk that it takes in each replica. */
  estimatedBytes: number | null;
  /** Its price and its side effects, in words. */
  remarks: string[];
}

export interface ChoiceReport {
  from: string | null;
  /** `null` if it stays, or if no server can load it. */
  to: string | null;
  /** The servers that tied for cheapest, if several did. */
  tied: string[];
}

export interface ChoicesReport {
  selfCost: number;
  roundRobin: string | null;
  strategies: StrategyReport[];
}

export interface ComparedOperator {
  name: string;
  text: string;
  depth: number;
  rows: number | null;
  /** Per worker, without waiting. */
  workMs: number | null;
}

/** One figure of the response, under Pinot's name for it. */
export interface ComparedStatistic {
  name: string;
  before: number | null;
  after: number | null;
  /** After over before, if both are known and before is not zero. */
  ratio: number | null;
}

export interface Comparison {
  /** The labels of the two sides. */
  before: string;
  after: string;
  /** The difference in a sentence or two. */
  summary: string;
  identical: boolean;
  operatorsAdded: number;
  operatorsRemoved: number;
  operatorsChanged: number;
  /** The operator trees that both sides have, aligned. */
  parts: PartPair[];
  /** The tables, left first, of each earlier join whose inputs have changed places. */
  swappedJoins: string[][];
  statistics: ComparedStatistic[];
  findingsFixed: FindingChange[];
  findingsNew: FindingChange[];
  findingsRemaining: FindingChange[];
  /** Why the sides may not be like for like. */
  caveats: string[];
}

export interface CoordinatorRun {
  examined: number;
  moved: number;
  /** Over the active servers. Undefined while replicas are missing or on their way off a server. */
  score: number | null;
  /** Of the active servers: shares of the disk where every capacity is known, else bytes. */
  leastDisk: number | null;
  mostDisk: number | null;
}

export type Engine = "single-stage" | "multi-stage" | "druid";

/** One piece of the advice on the earlier log. Gains are shares of the time of its own shapes. */
export interface EstimateReport {
  id: string;
  estimatedGain: number;
  measuredGain: number | null;
  outcome: string;
}

/** The chance that a segment starts at a fatal moment of an outage as long as the scenario's. */
export interface Exposure {
  onePartition: number;
  anyPartition: number;
}

/** One kind of trouble in a log or an error. */
export interface FailureReport {
  /** Its finding's, or `null` if the catalogue does not have it. */
  id: string | null;
  /** `pinot` or `druid`, if the pastes tell. */
  system: string | null;
  count: number;
  /** As logged, or UTC where the log gives a zone. */
  first: string | null;
  last: string | null;
  /** The exception at the end of the `Caused by` chain. */
  rootCause: string | null;
  /** The first frame in Pinot's or Druid's own code. */
  frame: string | null;
  /** The first few that it names, as for the three below. */
  tables: string[];
  segments: string[];
  servers: string[];
  tasks: string[];
  /** Searches of the projects' trackers. */
  searches: string[];
  /** Its first entry, with fewer frames. */
  sample: string;
}

/** One conclusion. Its texts are plain; `backticks` mark names and code. */
export interface Finding {
  id: string;
  severity: Severity;
  title: string;
  /** The figures from the paste that the conclusion rests on. */
  evidence: string;
  /** What to do, naming the setting or call. */
  fix: string;
  /** The fix, or the command that fetches more evidence, ready to copy. */
  snippets: Snippet[];
  view: View;
  /** The options that bring the evidence on screen. */
  focus: Record<string, string>;
}

export interface FindingChange {
  id: string;
  title: string;
  /** Its severity on each side that has it. */
  before: Severity | null;
  after: Severity | null;
}

/** All that the findings ask of one table. */
export interface FixReport {
  /** Without its type. If no paste names it, the script reads `TABLE`. */
  table: string | null;
  /** The ids of the findings that it acts on. */
  findings: string[];
  changes: ChangeReport[];
  /** The whole bare table config with every chosen change made and credentials masked, if one was pasted. Of a hybrid table, the offline side. */
  config: unknown;
  /** Likewise the realtime side of a hybrid table. */
  realtimeConfig: unknown;
  /** Likewise the schema. */
  schema: unknown;
  /** For `sh`, with curl and jq. */
  script: string;
  /** The statements to run in place of the pasted ones, once the script has run. */
  rewrites: Snippet[];
}

/** Between two snapshots. Rates are in records a second. */
export interface FlowReport {
  arrived: number | null;
  consumed: number | null;
  lagChange: number | null;
  inflow: number | null;
  outflow: number | null;
  /** `null` when unknown or never; `catchesUp` tells which. */
  catchUpMs: number | null;
  catchesUp: boolean | null;
  /** The lag divided by the inflow. */
  estimatedLagMs: number | null;
  isReset: boolean;
}

/** Each step is `null` where the paste does not give it. */
export interface Funnel {
  considered: number | null;
  prunedByBroker: number | null;
  queried: number | null;
  prunedByServer: number | null;
  prunedByValue: number | null;
  prunedByLimit: number | null;
  /** Empty segments, segments without a queried column, and those whose count the bloom pruner overwrote. */
  prunedOtherwise: number | null;
  planned: number | null;
  /** Of the planned ones, as is `match_all`. */
  emptyFilter: number | null;
  matchAll: number | null;
  processed: number | null;
  matched: number | null;
}

export interface IngestionReport {
  sources: SourceReport[];
  /** Stopped ones first, then the laggiest. */
  partitions: PartitionReport[];
  /** From `segscope retry`. */
  retry: RetryReport | null;
  /** From `segscope schedule`. */
  schedule: ScheduleReport | null;
}

/** The segment is told to go ONLINE, because a peer committed it, or is taken off the server. */
export interface Interruption {
  isOffload: boolean;
  atMs: number;
}

export interface InterruptionEnding {
  /** When the server acts on it. */
  atMs: number;
  /** `catch up`, `download` or `offload`. */
  action: string;
  reason: string;
}

export interface LogComparisonReport {
  /** Worst first. */
  shapes: ShapeChangeReport[];
  estimates: EstimateReport[];
}

/** Which servers may be stopped, on top of those that the what-if has down. */
export interface MaintenanceReport {
  tablesChecked: string[];
  servers: StopReport[];
  restart: RestartReport;
}

export interface MemoryReport {
  listBytesWithoutSharing: number;
  listBytesWithSharing: number;
  mapBytes: number;
}

export interface MoveReport {
  run: number;
  segment: string;
  from: string;
  to: string;
  bytes: number | null;
  reason: string;
  costBefore: number | null;
  costAfter: number;
}

/** An object whose members are lists of names. */
export type NameLists = Record<string, string[]>;

/** A repair, an assumption or a skipped part. */
export interface Note {
  message: string;
}

export interface OfferReport {
  server: string;
  /** On a holder, without the segment itself. `null` where there is no room: Druid does not weigh that server. */
  cost: number | null;
  diskNormalized: number | null;
  diskNormalizedNewest: number | null;
  standing: Standing;
}

/** What became of an operator. Its figures may differ while it stays the same. */
export type OperatorChange = "same" | "changed" | "added" | "removed";

export interface OperatorPair {
  change: OperatorChange;
  before: ComparedOperator | null;
  after: ComparedOperator | null;
}

export interface OperatorReport {
  name: string;
  /** The whole row, verbatim. */
  text: string;
  depth: number;
}

export type PartKind = "head" | "segments" | "plan" | "run";

export interface PartPair {
  kind: PartKind;
  /** For a segment plan, how many segments run it on each side that has it. */
  before: SegmentShare | null;
  after: SegmentShare | null;
  operators: OperatorPair[];
}

/** The figures are those of the worst replica. */
export interface PartitionReport {
  source: string;
  partition: string;
  lagRecords: number | null;
  lagMs: number | null;
  state: PartitionState;
  flow: FlowReport | null;
  replicas: ReplicaReport[];
}

export type PartitionState = "stalled" | "starved" | "under-replicated" | "unassigned" | "paused" | "behind" | "ok" | "stopped" | "silent" | "missing" | "sealed" | "unmeasured";

/** One paste and what was recognised in it. */
export interface PasteSummary {
  name: string;
  /** The size after decompression. */
  bytes: number;
  contents: string[];
}

export type PinotVersion = "1.4" | "1.5" | "19370";

export interface PlanReport {
  engine: Engine;
  sql: string | null;
  /** The broker's and the combine row of a single-stage plan. */
  head: OperatorReport[];
  variants: VariantReport[];
  /** Segments that were planned, but whose plans the paste lacks. */
  hiddenSegments: number | null;
  /** How many plans the paste holds, shown or not. */
  variantCount: number;
  /** The share of the queried segments that the plan Pinot chooses covers, 0 to 1. */
  chosenShare: number | null;
  funnel: Funnel | null;
}

export interface QueryException {
  errorCode: number | null;
  /** Pinot's name for the code, or `UNKNOWN`. */
  name: string;
  message: string;
}

/** One response or log entry, under the field names of Pinot's response, with any others that the paste has. A count is a decimal string only if a JavaScript number cannot hold it. */
export interface QueryReport {
  requestId: string | null;
  brokerId: string | null;
  totalDocs: number | string | null;
  timeUsedMs: number | string | null;
  brokerReduceTimeMs: number | string | null;
  numRowsResultSet: number | string | null;
  partialResult: boolean | null;
  numServersQueried: number | string | null;
  numServersResponded: number | string | null;
  numSegmentsQueried: number | string | null;
  numSegmentsProcessed: number | string | null;
  numSegmentsMatched: number | string | null;
  numConsumingSegmentsQueried: number | string | null;
  numConsumingSegmentsProcessed: number | string | null;
  numConsumingSegmentsMatched: number | string | null;
  minConsumingFreshnessTimeMs: number | string | null;
  numSegmentsPrunedByBroker: number | string | null;
  numSegmentsPrunedByServer: number | string | null;
  numSegmentsPrunedByValue: number | string | null;
  numSegmentsPrunedByLimit: number | string | null;
  numSegmentsPrunedInvalid: number | string | null;
  numDocsScanned: number | string | null;
  numEntriesScannedInFilter: number | string | null;
  numEntriesScannedPostFilter: number | string | null;
  numGroupsLimitReached: boolean | null;
  groupsTrimmed: boolean | null;
  maxRowsInJoinReached: boolean | null;
  maxRowsInWindowReached: boolean | null;
  explainPlanNumEmptyFilterSegments: number | string | null;
  explainPlanNumMatchAllFilterSegments: number | string | null;
  exceptions: QueryException[] | null;
  trace: Trace | null;
  [key: string]: unknown;
}

/** When an OFFLINE replica consumes again. */
export interface Repair {
  /** By the validation task, as against the next flush. */
  isByValidation: boolean;
  earliestMs: number;
  meanMs: number;
  latestMs: number;
}

export interface ReplicaReport {
  /** The server, group member or task. */
  name: string | null;
  host: string | null;
  segment: string | null;
  state: ReplicaState;
  currentOffset: string | null;
  endOffset: string | null;
  lagRecords: number | null;
  lagMs: number | null;
  cause: string | null;
  flow: FlowReport | null;
}

/** Of two states given for one replica, the later in this list is believed. */
export type ReplicaState = "consuming" | "unknown" | "untroubled" | "committed" | "unassigned" | "resting" | "silent" | "down" | "absent" | "notConsuming" | "error" | "offline";

export interface RequestReport {
  requestId: string;
  segmentsByServer: NameLists;
  optionalByServer: NameLists;
  /** Optional picks on servers that are not asked at all. */
  discardedByServer: NameLists;
  unavailable: string[];
  prunedSegments: number;
  isExact: boolean;
  error: string | null;
}

export interface RestartReport {
  minReplicas: number;
  batches: string[][];
  /** No plan has fewer batches. */
  lowerBound: number;
  /** Each server that cannot be stopped even alone, with the tables that need it. */
  neverSafe: NameLists;
}

/** What becomes of one replica. */
export interface RetryOutcome {
  version: PinotVersion;
  /** `null`: the client already exists, so nothing is retried. */
  policy: RetryPolicy | null;
  /** When each attempt starts, at the scenario's jitter. */
  attemptsMs: number[];
  resumedAtMs: number | null;
  gaveUpAtMs: number | null;
  /** When the ideal state turns OFFLINE. */
  offlineAtMs: number | null;
  repair: Repair | null;
  /** The chance of outlasting the outage, over all jitters. */
  survival: number;
  /** The chance that each attempt is the one to succeed. */
  successByAttempt: number[];
  /** With replicas that retry independently. */
  anyReplicaLost: number;
  allReplicasLost: number;
  /** What a stop or an offload leads to, if the scenario has one. */
  ending: InterruptionEnding | null;
}

export type RetryPolicy = "short" | "long";

export interface RetryReport {
  scenario: RetryScenario;
  /** Without apache/pinot#19370. */
  before: RetryOutcome;
  after: RetryOutcome;
  exposure: Exposure;
}

export interface RetryScenario {
  /** The release that is compared with `Version::Proposed`. */
  version: PinotVersion;
  situation: Situation;
  /** The outage left at attempt 1. */
  outageMs: number;
  /** How long a failed attempt takes. */
  attemptMs: number;
  /** Where each long sleep falls in its range, 0 to 1. */
  jitter: number;
  replicas: number;
  hitsAllReplicas: boolean;
  /** `controller.realtime.segment.partialOfflineReplicaRepairEnabled` */
  hasRepairFlag: boolean;
  validationMs: number;
  /** Until the other replicas commit the segment. */
  flushMs: number;
  /** How long a segment consumes. */
  segmentMs: number;
  /** On one server. */
  partitions: number;
  interruption: Interruption | null;
}

export interface RewriteReport {
  before: string;
  after: string;
  /** It starts with `exact`, `exact if` or `approximate`. */
  fidelity: string;
}

/** One side of one table, with the what-if applied. */
export interface RoutingReport {
  /** `orders_OFFLINE`, or as much of it as is known. */
  table: string;
  tableType: string | null;
  selector: string;
  isStrict: boolean;
  isPartial: boolean;
  /** All that the ideal state lists, routed or not. */
  segments: number;
  routedSegments: number;
  newSegments: number;
  offlineSegments: number;
  replacedSegments: number;
  unavailableSegments: number;
  unavailable: string[];
  percentOfReplicas: number;
  segmentsAtMinPercentOfReplicas: number;
  distinctPairs: number;
  distinctLists: number;
  listsBuilt: number;
  segmentsPastCap: number;
  filteredCopies: number;
  unsortedMaps: number | null;
  memoryModel: MemoryReport;
  /** Of a hybrid table, in epoch milliseconds. */
  timeBoundary: number | null;
  servers: RoutingServerReport[];
  /** With the option `requestId`. */
  request: RequestReport | null;
  /** With the option `verbose`: each routed segment's candidates, as `server#replicaId`, and `?` if not online. */
  candidates: NameLists | null;
}

export interface RoutingServerReport {
  name: string;
  /** Segments for each query, averaged over request ids. */
  meanLoad: number;
  meanDocs: number | null;
  meanBytes: number | null;
  segments: number;
  isServing: boolean;
  soleReplicaOf: number;
  /** Its segments once the pasted rebalance is done. */
  segmentsAfterRebalance: number | null;
}

export type SchedulePolicy = "sequential" | "fair" | "fair-2.8";

export interface ScheduleReport {
  workload: Workload;
  load: number;
  assumptions: string[];
  runs: ScheduleRun[];
}

export interface ScheduleRun {
  policy: SchedulePolicy;
  sections: Visit[];
  /** In the workload's order. */
  partitions: Service[];
  /** When the backlog is consumed and every lag is under one cycle; `null` if not within the run. */
  caughtUpMs: number | null;
  endedMs: number;
  /** The run was stopped at its limit on sections, before the horizon. */
  isCutShort: boolean;
  /** Look-ups of committed and end offsets. */
  offsetRequests: number;
}

export interface SegmentShare {
  segments: number;
  /** Of the segments in that side's plans. */
  share: number;
}

export interface ServedReport {
  name: string;
  /** Those that should be served. */
  segments: number | null;
  onNoServer: number | null;
  shortOfReplicas: number | null;
  /** From `loadstatus?full`, in all tiers. */
  missingReplicas: number | null;
}

export interface ServerShare {
  name: string;
  segments: number;
}

export interface ServerTrace {
  /** A fragment names none. */
  server: string | null;
  /** The three phases of the request thread, which follow each other. */
  pruningMs: number | null;
  planningMs: number | null;
  executionMs: number | null;
  /** The time of each worker thread that ran a segment. */
  workersMs: number[];
  /** In order of first appearance. */
  operators: Timing[];
}

/** How one partition fared. */
export interface Service {
  firstServedMs: number | null;
  peakLagMs: number;
  /** When the backlog it started with was consumed. */
  clearedMs: number | null;
  longestWaitMs: number;
}

/** How much a finding matters. Sorts worst first. */
export type Severity = "error" | "warning" | "info";

export interface ShapeChangeReport {
  change: Trend;
  before: ShapeSideReport | null;
  /** Of another shape, if the queries were rewritten as advised. */
  after: ShapeSideReport | null;
}

export interface ShapeSideReport {
  shape: string;
  queries: number;
  failedOrWrong: number;
  medianMs: number | null;
  p95Ms: number | null;
  meanEntries: number | null;
  meanCpuMs: number | null;
}

export type SimulationEnding = "runLimit" | "moveLimit" | "settled" | "noBudget";

export interface SimulationReport {
  strategy: string;
  seed: string;
  ending: SimulationEnding;
  bytesMoved: number | null;
  tieMoves: number;
  strandedReplicas: number;
  /** The state before the first run, then after each. */
  runs: CoordinatorRun[];
  moves: MoveReport[];
  score: number | null;
  servers: TierServerReport[];
}

export type Situation = "segment-start" | "first-fetch" | "recreate";

/** Text to copy: a command, a query or a piece of configuration. */
export interface Snippet {
  label: string;
  text: string;
}

export interface SourceReport {
  source: string;
  system: System;
  /** The system's own verdict. */
  status: string | null;
  isPaused: boolean;
  /** The sum of the lags that are known. */
  lagRecords: number | null;
  lagRecordsBefore: number | null;
  intervalMs: number | null;
  isIntervalEstimated: boolean;
  /** Gaps in the numbering: no paste names these. */
  missingPartitions: string[];
}

export interface StageOperatorReport {
  name: string;
  depth: number;
  stage: number | null;
  table: string | null;
  parallelism: number | null;
  emittedRows: number | null;
  /** Summed over workers, with its inputs and all waiting. */
  executionTimeMs: number | null;
  /** Summed over workers. Negative where Pinot's figures make it so. */
  selfExecutionTimeMs: number | null;
  /** Self time without waiting, per worker. */
  workMs: number | null;
  /** Time spent on another stage, per worker. */
  waitMs: number | null;
  /** The position of the send that this one repeats. */
  sharedWith: number | null;
}

export interface StagesReport {
  /** Names its entry of `queries[]`. */
  requestId: string | null;
  /** In pre-order. A spooled stage is listed in full once. */
  operators: StageOperatorReport[];
  /** The position in `operators` of the one with the most work per worker. */
  bottleneck: number | null;
}

export type Standing = "holds" | "canLoad" | "noRoom";

export interface StopReport {
  name: string;
  isDown: boolean;
  /** Unknown for a server that is in none of the pasted tables, or where they cannot prove a stop safe. */
  isSafeToStop: boolean | null;
  segmentsLost: number;
  tables: string[];
  blockingTables: string[];
}

export interface StrategyReport {
  strategy: string;
  /** A new replica. */
  load: ChoiceReport;
  moves: ChoiceReport[];
}

export type System = "pinot" | "kafka" | "tempo" | "druid";

export interface TierReport {
  name: string;
  /** `druid`, or `pinot` where Druid's cost model is applied to Pinot. */
  system: string;
  verdict: string;
  /** 0 is ideal and 1 is random placement. Of finite segments, as are the three costs below. */
  score: number | null;
  finiteCost: number | null;
  lowerBound: number | null;
  randomCost: number | null;
  budget: Budget | null;
  servers: TierServerReport[];
  /** With the option `place`. */
  placement: OfferReport[];
  choices: ChoicesReport | null;
  simulation: SimulationReport | null;
}

export interface TierServerReport {
  name: string;
  replicas: number | null;
  /** The sum of its segments' placement costs, so each pair counts twice. */
  cost: number | null;
  /** The same without segments that span all time. */
  finiteCost: number | null;
  usedBytes: number | null;
  maxBytes: number | null;
  segmentsToLoad: number | null;
  segmentsToDrop: number | null;
  bytesToLoad: number | null;
}

/** All calls of one class on one server, over all its threads. */
export interface Timing {
  name: string;
  calls: number;
  /** As Pinot reports it: with the operators it called. */
  timeMs: number;
  /** Without them. Derived, since a trace gives order but no nesting. */
  selfMs: number;
}

/** `good` needs evidence for the question that the view asks. Without it, and without a fault, the tone is `neutral`. */
export type Tone = "good" | "neutral" | "warning" | "error";

/** The timings of one query. */
export interface Trace {
  /** Slowest first. */
  servers: ServerTrace[];
}

/** Worst first. */
export type Trend = "fails-more" | "slower" | "new" | "faster" | "gone" | "same" | "finds-less" | "unknown";

export interface VariantReport {
  segments: number | null;
  operators: OperatorReport[];
  /** Known only from per-server input. */
  servers: ServerShare[];
}

/** The answer of the view that opens, in one line. */
export interface Verdict {
  tone: Tone;
  /** Plain text; `backticks` mark names. */
  text: string;
}

/** One view of a case. Every view reads from the same pastes. */
export type View = "plan" | "routing" | "balance" | "ingestion";

/** One section. */
export interface Visit {
  partition: number;
  startMs: number;
  endMs: number;
  /** Stream time consumed; 0 for a poll that gave nothing. */
  spanMs: number;
}

export interface Workload {
  partitions: Backlog[];
  /** Records a second that the worker can take. */
  capacity: number;
  /** `consume_cycle_duration`: the stream time in one section. */
  cycleMs: number;
  /** Flush and commit time of one section. */
  overheadMs: number;
  horizonMs: number;
}
