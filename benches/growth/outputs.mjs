// An output of any size for every reader, each growing in one direction.

/**
 * `make(count)` gives the text of one paste, or of several by name. `flags` go to the command line.
 * @typedef {string | Buffer | Record<string, string>} Pastes
 * @typedef {{name: string, usual: number, make(count: number): Pastes, flags?: string}} Workload
 */

const DAY = 86_400_000;
const START = Date.UTC(2020, 0, 1);

/** @type {<T>(count: number, item: (index: number) => T) => T[]} */
export const list = (count, item) => Array.from({ length: count }, (_, index) => item(index));
/** @type {(count: number, line: (index: number) => string) => string} */
export const lines = (count, line) => `${list(count, line).join("\n")}\n`;
/** @type {(count: number, entry: (index: number) => [string, unknown]) => object} */
const map = (count, entry) => Object.fromEntries(list(count, entry));
const json = JSON.stringify;

const iso = (/** @type {number} */ ms) => new Date(START + ms).toISOString();
const server = (/** @type {number} */ at) => `Server_pinot-${at}_8098`;
const segment = (/** @type {number} */ at) => `orders_${at}`;
const consuming = (/** @type {number} */ at) => `clicks__${at}__7__20200101T0000Z`;

// Plan

export const STATISTICS = { numServersQueried: 2, numServersResponded: 2, numDocsScanned: 9, totalDocs: 9e6 };
const HEAD = [
  ["BROKER_REDUCE(limit:10)", 1, 0],
  ["COMBINE_SELECT", 2, 1],
];
const VARIANT = [
  ["PLAN_START(numSegmentsForThisPlan:3)", -1, -1],
  ["SELECT(selectList:amount)", 3, 2],
];
const scan = (/** @type {number} */ at) => `FILTER_FULL_SCAN(operator:EQ,predicate:city${at} = 'oslo')`;
/** @type {(columnNames: string[], rows: unknown[][]) => string} */
const response = (columnNames, rows) => json({ resultTable: { dataSchema: { columnNames }, rows }, exceptions: [] });
const explain = (/** @type {unknown[][]} */ rows) => response(["Operator", "Operator_Id", "Parent_Id"], rows);
const wide = (/** @type {number} */ count, first = 0) => [
  ...HEAD,
  ...VARIANT,
  ["FILTER_OR", 4, 3],
  ...list(count, (at) => [scan(first + at), at + 5, 4]),
];
const onePlan = (/** @type {number} */ at) => explain([...HEAD, ...VARIANT, [scan(at), 4, 3]]);
const calcite = (/** @type {string} */ plan) => response(["SQL", "PLAN"], [["SELECT 1", plan]]);

/** @type {(count: number, first?: number) => string} */
function stages(count, first = 0) {
  const children = list(count, (at) => {
    const figures = { executionTimeMs: at % 97, emittedRows: at, parallelism: 4 };
    const leaf = { type: "LEAF", table: `orders${first + at}`, ...figures };
    const send = { type: "MAILBOX_SEND", stage: at + 2, ...figures, children: [leaf] };
    return { type: "MAILBOX_RECEIVE", ...figures, children: [send] };
  });
  return json({ timeUsedMs: 900, stageStats: { type: "UNION", parallelism: 4, children } });
}

/** @type {(filter: string, source?: string) => string} */
function druidPlan(filter, source = '{"type":"table","name":"trades"}') {
  const intervals = '{"type":"intervals","intervals":["2020-01-01/2020-01-02"]}';
  const query = `{"queryType":"scan","dataSource":${source},"intervals":${intervals},"filter":${filter}}`;
  return json([{ PLAN: `[{"query":${query}}]` }]);
}
const equals = (/** @type {number} */ at) => json({ type: "equals", column: `city${at}`, matchValue: "oslo" });

/** @type {(at: number, kinds: number, servers?: number[]) => string} */
export const logLine = (at, kinds, servers = [at % kinds]) =>
  `${iso(at * 80)} INFO [QueryLogger] [jersey-1] requestId=${at + 1},table=orders${at % kinds},timeMs=${at % 900},` +
  `docs=5/2040000,entries=530000/10,servers=1/1,exceptions=${at % 50 ? 0 : 1},serverStats=(Server=SubmitDelayMs,` +
  `ResponseDelayMs,ResponseSize,DeserializationTimeMs,RequestSentDelayMs);` +
  `${servers.map((it) => `pinot-${it}_O=1,${at % 800},359,0,1`).join(";")},` +
  `query=SELECT city${at % kinds} FROM orders${at % kinds} WHERE id = ${at}`;

/** @type {Workload[]} */
const PLAN = [
  { name: "Plan: operators", usual: 5000, make: (count) => explain(wide(count)) },
  {
    name: "Plan: levels",
    usual: 5000,
    make: (count) => explain([...HEAD, ...VARIANT, ...list(count, (at) => ["FILTER_NOT", at + 4, at + 3])]),
  },
  {
    name: "Plan: variants",
    usual: 2000,
    make: (count) => explain([...HEAD, ...list(count, (at) => [...VARIANT, [scan(at), 4, 3]]).flat()]),
  },
  { name: "Plan: responses", usual: 1000, make: (count) => lines(count, onePlan) },
  { name: "Plan: responses, merged", usual: 1000, flags: "--merge", make: (count) => lines(count, onePlan) },
  {
    name: "Plan: queries with SQL, plan and run",
    usual: 500,
    make: (count) =>
      lines(count, (at) => `SELECT amount FROM orders WHERE city${at} = 'oslo'\n${onePlan(at)}\n${json(STATISTICS)}`),
  },
  {
    name: "Plan: compared operators",
    usual: 2000,
    flags: "--set compare=true",
    make: (count) => ({ before: explain(wide(count)), after: explain(wide(count, count / 2)) }),
  },
  {
    name: "Plan: as a table",
    usual: 5000,
    make: (count) =>
      lines(
        1,
        () =>
          `| ${wide(count)
            .map((row) => row.join(" | "))
            .join(" |\n| ")} |`,
      ),
  },
  {
    name: "Plan: drawn",
    usual: 5000,
    make: (count) => `BROKER_REDUCE(limit:10)\n└── FILTER_OR\n${lines(count, (at) => `    ├── ${scan(at)}`)}`,
  },
  {
    name: "Plan: by server",
    usual: 1000,
    make: (count) =>
      json({
        reduce: HEAD[0][0],
        servers: list(count, (at) => ({ server: server(at), rows: [...VARIANT, [scan(at), 4, 3]] })),
      }),
  },
  {
    name: "Plan: values of an IN list",
    usual: 100_000,
    make: (count) =>
      explain([
        ...HEAD,
        ...VARIANT,
        [`FILTER_FULL_SCAN(operator:IN,predicate:id IN (${list(count, (at) => `'${at}'`)}))`, 4, 3],
      ]),
  },
  {
    name: "Response: result rows",
    usual: 50_000,
    make: (count) =>
      json({
        resultTable: { dataSchema: { columnNames: ["id", "city"] }, rows: list(count, (at) => [at, "oslo"]) },
        ...STATISTICS,
      }),
  },
  {
    name: "Response: exceptions",
    usual: 3000,
    make: (count) =>
      json({ ...STATISTICS, exceptions: list(count, (at) => ({ errorCode: 200 + at, message: `No ${segment(at)}` })) }),
  },
  {
    name: "Response: fields",
    usual: 5000,
    make: (count) => json({ ...STATISTICS, ...map(count, (at) => [`numOf${at}`, at]) }),
  },
  {
    name: "Response: traced servers",
    usual: 2000,
    make: (count) =>
      json({
        ...STATISTICS,
        traceInfo: map(count, (at) => [`pinot-${at}_O`, json([{ 0: [{ [`Scan${at}Operator Time`]: at }] }])]),
      }),
  },
  {
    name: "Response: traced threads",
    usual: 3000,
    make: (count) =>
      json({
        ...STATISTICS,
        traceInfo: { pinot_O: json(list(count, (at) => ({ [`0_${at}`]: [{ [`Scan${at}Operator Time`]: at }] }))) },
      }),
  },
  {
    name: "SQL: conditions",
    usual: 5000,
    make: (count) => ({
      sql: `SELECT amount FROM orders WHERE ${list(count, (at) => `city${at} = 'oslo'`).join(" OR ")}`,
      plan: explain(wide(count)),
    }),
  },
  {
    name: "SQL: levels",
    usual: 20_000,
    make: (count) => ({ sql: `${"SELECT amount FROM (".repeat(count)}orders${")".repeat(count)}`, plan: onePlan(0) }),
  },
  {
    name: "Table config: indexed columns",
    usual: 2000,
    make: (count) => ({
      config: json({
        tableName: "orders_OFFLINE",
        tableIndexConfig: { invertedIndexColumns: list(count, (at) => `city${at}`) },
      }),
      plan: explain(wide(count)),
    }),
  },
  {
    name: "Multi-stage plan: operators",
    usual: 3000,
    make: (count) =>
      calcite(
        `Execution Plan\nLogicalUnion(all=[true])\n${lines(count, (at) => `  PinotLogicalExchange(distribution=[hash[0]])\n    PinotLogicalTableScan(table=[[default, orders${at}]])`)}`,
      ),
  },
  {
    name: "Multi-stage plan: workers",
    usual: 3000,
    make: (count) =>
      calcite(
        `[0]@broker:8421|[0] MAIL_RECEIVE(BROADCAST_DISTRIBUTED)\n${lines(count, (at) => `├── [1]@pinot-${at}:7202|[${at}] MAIL_SEND(BROADCAST_DISTRIBUTED)->{[0]@broker:8421|[0]}\n│   └── [1]@pinot-${at}:7202|[${at}] TABLE SCAN (orders) null`)}`,
      ),
  },
  {
    name: "Multi-stage plan: segment plans",
    usual: 2000,
    make: (count) =>
      calcite(
        `Execution Plan\nLeafStageCombineOperator(table=[orders])\n  StreamingInstanceResponse\n    CombineSelect\n${lines(count, (at) => `      Select(columns=[[amount]])\n        FilterFullScan(predicate=[city${at} = 'oslo'], operator=[EQ])`)}`,
      ),
  },
  {
    name: "Multi-stage plan: levels, as JSON",
    usual: 5000,
    make: (count) =>
      calcite(json({ rels: list(count, (at) => ({ id: `${at}`, relOp: at ? "LogicalFilter" : "LogicalTableScan" })) })),
  },
  { name: "Stage statistics: stages", usual: 1000, make: (count) => stages(count) },
  {
    name: "Stage statistics: levels",
    usual: 3000,
    make: (count) =>
      `{"stageStats":${list(count, (at) => `{"type":"${["MAILBOX_RECEIVE", "MAILBOX_SEND", "HASH_JOIN"][at % 3]}","stage":${at},"emittedRows":${at},"executionTimeMs":${count - at},"children":[`).join("")}${"]}".repeat(count)}}`,
  },
  {
    name: "Stage statistics: compared",
    usual: 500,
    flags: "--set compare=true",
    make: (count) => ({ before: stages(count), after: stages(count, count / 2) }),
  },
  {
    name: "Druid plan: filters",
    usual: 5000,
    make: (count) => druidPlan(`{"type":"or","fields":[${list(count, equals)}]}`),
  },
  {
    name: "Druid plan: levels of filters",
    usual: 5000,
    make: (count) => druidPlan(`${'{"type":"not","field":'.repeat(count)}${equals(0)}${"}".repeat(count)}`),
  },
  {
    name: "Druid plan: subqueries",
    usual: 2000,
    make: (count) =>
      druidPlan(
        equals(0),
        `${'{"type":"query","query":{"queryType":"scan","dataSource":'.repeat(count)}"trades"${"}}".repeat(count)}`,
      ),
  },
  { name: "Query log: lines", usual: 5000, make: (count) => lines(count, (at) => logLine(at, 8)) },
  {
    name: "Query log: tables, servers and shapes",
    usual: 3000,
    make: (count) => lines(count, (at) => logLine(at, count)),
  },
  {
    name: "Query log: servers of a query",
    usual: 2000,
    make: (count) => lines(10, (at) => logLine(at, 1, list(count, Number))),
  },
  {
    name: "Query log: servers' lines",
    usual: 5000,
    make: (count) =>
      lines(
        count,
        (at) =>
          `${iso(at)} INFO [ServerQueryLogger] [pqr-0] Processed requestId=${at % 10},table=orders_OFFLINE,schedulerWaitMs=${at % 70},totalExecMs=16,totalTimeMs=90,broker=Broker_b_8099,numDocsScanned=4`,
      ),
  },
];

// Routing

/** @type {(count: number, servers: number, state?: (at: number) => string, name?: (at: number) => string) => object} */
export const placed = (count, servers, state = () => "ONLINE", name = segment) =>
  map(count, (at) => [name(at), { [server(at % servers)]: state(at), [server((at + 1) % servers)]: "ONLINE" }]);
const failing = (/** @type {number} */ at) => (at % 5 ? "ONLINE" : "ERROR");
/** @type {(count: number, servers: number) => Record<string, string>} */
const states = (count, servers) => ({
  ideal: json({ OFFLINE: placed(count, servers) }),
  external: json({ OFFLINE: placed(count, servers, failing) }),
});
/** @type {(id: string, simpleFields: object, mapFields?: object, listFields?: object) => object} */
const record = (id, simpleFields, mapFields = {}, listFields = {}) => ({ id, simpleFields, mapFields, listFields });
/** @type {(count: number, state?: (at: number) => string) => string} */
const tables = (count, state) =>
  json(
    list(count, (table) =>
      record(
        `orders${table}_OFFLINE`,
        {},
        placed(6, 12, state, (at) => `orders${table}_${at}`),
      ),
    ),
  );
const config = (/** @type {string} */ tableName, instanceSelectorType = "replicaGroup") => ({
  tableName,
  tableType: "OFFLINE",
  tableIndexConfig: {},
  routing: { instanceSelectorType },
});

/** @type {Workload[]} */
const ROUTING = [
  { name: "States: segments", usual: 10_000, make: (count) => states(count, 12) },
  { name: "States: servers", usual: 1000, make: (count) => states(4 * count, count) },
  {
    name: "States: servers, strict replica groups",
    usual: 1000,
    flags: "--set selector=strictReplicaGroup --set requestId=1",
    make: (count) => states(4 * count, count),
  },
  {
    name: "States: servers, restart plan",
    usual: 1000,
    flags: "--set routing.tab=restart",
    make: (count) => states(4 * count, count),
  },
  {
    name: "States: replicas of a segment",
    usual: 500,
    make: (count) =>
      json({ OFFLINE: map(10, (row) => [segment(row), map(count, (at) => [server(at + row), failing(at)])]) }),
  },
  {
    name: "States: tables",
    usual: 500,
    make: (count) => ({
      ideal: tables(count),
      external: tables(count, failing),
      configs: json(
        list(count, (at) =>
          record(`orders${at}_OFFLINE`, {
            tableName: `orders${at}_OFFLINE`,
            tableType: "OFFLINE",
            tableIndexConfig: "{}",
          }),
        ),
      ),
    }),
  },
  {
    name: "States: tables without names",
    usual: 200,
    make: (count) => lines(count, (table) => json({ OFFLINE: placed(6, 12, failing, (at) => `orders${table}_${at}`) })),
  },
  {
    name: "Instance configs",
    usual: 1000,
    make: (count) => ({
      ...states(count, count),
      instances: json(
        list(count, (at) =>
          record(
            server(at),
            { HELIX_HOST: `pinot-${at}`, HELIX_ENABLED: `${at % 3 > 0}` },
            {},
            { TAG_LIST: [`tenant${at}`] },
          ),
        ),
      ),
      live: json({ instances: list(count - 1, server) }),
    }),
  },
  {
    name: "Instance partitions",
    usual: 1000,
    make: (count) => ({
      ...states(count, count),
      config: json(config("orders_OFFLINE", "multiStageReplicaGroup")),
      partitions: json({
        instancePartitionsName: "orders_OFFLINE",
        partitionToInstancesMap: map(count, (at) => [`${at >> 1}_${at % 2}`, [server(at)]]),
      }),
    }),
  },
  {
    name: "Segment metadata and sizes",
    usual: 4000,
    make: (count) => ({
      ...states(count, 12),
      metadata: json(
        map(count, (at) => [
          segment(at),
          { "segment.start.time": `${at}`, "segment.end.time": `${at + 1}`, "segment.total.docs": "80" },
        ]),
      ),
      sizes: json({
        tableName: "orders",
        offlineSegments: { segments: map(count, (at) => [segment(at), { maxReportedSizePerReplicaInBytes: at }]) },
      }),
    }),
  },
  {
    name: "Segment metadata, one by one",
    usual: 2000,
    make: (count) => ({
      ...states(count, 12),
      metadata: lines(count, (at) => `$ curl\n${json({ segmentName: segment(at), totalDocs: 80, custom: {} })}`),
    }),
  },
  {
    name: "Lineage",
    usual: 3000,
    make: (count) => ({
      ...states(count, 12),
      lineage: json(
        record(
          "orders_OFFLINE",
          {},
          {},
          map(count / 2, (at) => [`entry${at}`, [segment(2 * at), segment(2 * at + 1), "COMPLETED", `${START}`]]),
        ),
      ),
    }),
  },
  {
    name: "Broker's routing table",
    usual: 1000,
    make: (count) => ({
      ...states(count, count),
      routed: json({ orders_OFFLINE: map(count, (at) => [server(at), [segment((at * 7) % count)]]) }),
    }),
  },
  {
    name: "Broker's routing tables, many",
    usual: 1000,
    flags: "--set routing.tab=query",
    make: (count) => ({
      ...states(count, 6),
      routed: lines(count, (at) => json({ orders_OFFLINE: { [server(at % 6)]: [segment(at)] } })),
    }),
  },
  {
    name: "Segments by server, and statuses",
    usual: 2000,
    make: (count) => ({
      servers: json([
        {
          tableName: "orders_OFFLINE",
          serverToSegmentsMap: map(count, (at) => [server(at), [segment(at), segment(at + 1)]]),
        },
      ]),
      statuses: json(list(count, (at) => ({ segmentName: segment(at), segmentStatus: at % 5 ? "GOOD" : "BAD" }))),
    }),
  },
  {
    name: "Rebalance dry run",
    usual: 1000,
    flags: "--set routing.tab=rebalance",
    make: (count) => ({
      ...states(4 * count, count),
      rebalance: json({ status: "DONE", segmentAssignment: placed(4 * count, count - 1) }),
    }),
  },
  {
    name: "Table debug output",
    usual: 2000,
    make: (count) =>
      json([
        {
          tableName: "clicks_REALTIME",
          segmentDebugInfos: list(count, (at) => ({
            segmentName: consuming(at),
            serverState: {
              [server(at % 12)]: {
                idealState: "CONSUMING",
                externalView: at % 2 ? "ERROR" : "CONSUMING",
                errorInfo: at % 2 ? { errorMessage: `No offset ${at}` } : null,
              },
            },
          })),
        },
      ]),
  },
];

// Balance

const historical = (/** @type {number} */ at) => `hist-${at}:8083`;
/** @type {(source: number, day: number) => string} */
const segmentId = (source, day) => `trades${source}_${iso(day * DAY)}_${iso((day + 1) * DAY)}_${iso(0)}`;

/** @param {{segments: number, servers?: number, tiers?: number, sources?: number}} size */
export function placement({ segments, servers = 12, tiers = 1, sources = 3 }) {
  const hosts = lines(servers, (at) => `H,${historical(at)},hot${at % tiers},${5e8 * (1 + (at % 9))},${1e15}`);
  const replicas = lines(segments, (at) => {
    const id = segmentId(at % sources, Math.floor(at / sources));
    return `S,trades${at % sources},${id},500000000,0\nR,${historical(Math.floor(servers * (at / segments) ** 2))},${id},1,0`;
  });
  return `kind,server,item,n,max_size\n${hosts}${replicas}`;
}

/** @type {Workload[]} */
const BALANCE = [
  { name: "Placement: segments", usual: 5000, make: (segments) => placement({ segments }) },
  { name: "Placement: servers", usual: 300, make: (servers) => placement({ segments: 10 * servers, servers }) },
  {
    name: "Placement: tiers",
    usual: 200,
    make: (tiers) => placement({ segments: 10 * tiers, servers: 3 * tiers, tiers }),
  },
  { name: "Placement: datasources", usual: 500, make: (sources) => placement({ segments: 8 * sources, sources }) },
  {
    name: "Placement: segments, simulated",
    usual: 1000,
    flags: "--set moves=4294967295",
    make: (segments) => placement({ segments }),
  },
  {
    name: "Coordinator: overlapping segments",
    usual: 2000,
    make: (count) =>
      json(
        list(4, (host) => ({
          host: historical(host),
          tier: "hot",
          type: "historical",
          currSize: 9,
          maxSize: 1e15,
          segments: map(count / 4, (at) => {
            const [from, to] = [iso((at + host) * DAY), iso((2 * at + 9) * DAY)];
            return [
              `trades_${from}_${to}_${iso(0)}`,
              { dataSource: "trades", interval: `${from}/${to}`, version: iso(0), size: 9 },
            ];
          }),
        })),
      ),
  },
  {
    name: "Coordinator: load queues",
    usual: 2000,
    make: (count) => ({
      queues: json(
        map(count, (at) => [historical(at), { segmentsToLoad: at, segmentsToDrop: 0, segmentsToLoadSize: 900 }]),
      ),
      log: lines(
        count,
        (at) =>
          `${iso(at)} INFO [Coordinator-Exec--0] Server[${historical(at)}, historical, hot] has 4 left to load, 0 left to drop, 9 bytes queued, 61 bytes served.`,
      ),
    }),
  },
];

// Ingestion

/** @type {(count: number, seconds: number, servers?: number) => string} */
const consumers = (count, seconds, servers = 12) =>
  json({
    _segmentToConsumingInfoMap: map(count, (at) => {
      const [end, lag] = [5e6 + seconds * 100, at % 5 ? 3 : 2e5 + seconds * 100];
      const partitionOffsetInfo = {
        currentOffsetsMap: { [at]: `${end - lag}` },
        latestUpstreamOffsetMap: { [at]: `${end}` },
        recordsLagMap: { [at]: `${lag}` },
      };
      const state = {
        consumerState: at % 7 ? "CONSUMING" : "NOT_CONSUMING",
        lastConsumedTimestamp: START + seconds * 1000,
        partitionOffsetInfo,
      };
      return [consuming(at), [0, 1].map((replica) => ({ serverName: server((at + replica) % servers), ...state }))];
    }),
  });

/** @type {(count: number, seconds: number, groups: number, members?: number) => string} */
const groupTable = (count, seconds, groups, members = 4) =>
  `${iso(seconds * 1000)}\nGROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n` +
  lines(count, (at) => {
    const [end, lag] = [5e6 + seconds * 100, at % 5 ? 3 : 2e5 + seconds * 100];
    return `archiver${at % groups} refunds ${Math.floor(at / groups)} ${end - lag} ${end} ${lag} member-${at % members} /192.0.2.1 client`;
  });
/** @type {(snapshot: (seconds: number) => string) => Record<string, string>} */
const twice = (snapshot) => ({ first: snapshot(0), second: snapshot(60) });

/** @type {Workload[]} */
const INGESTION = [
  {
    name: "Consuming segments: partitions",
    usual: 1000,
    make: (count) => twice((seconds) => consumers(count, seconds)),
  },
  {
    name: "Consuming segments: servers",
    usual: 1000,
    make: (count) => ({
      ...twice((seconds) => consumers(count, seconds, count)),
      ideal: json({ REALTIME: placed(count, count, (at) => (at % 3 ? "CONSUMING" : "OFFLINE"), consuming) }),
    }),
  },
  {
    name: "Consumer group: partitions",
    usual: 3000,
    make: (count) => twice((seconds) => groupTable(count, seconds, 1)),
  },
  {
    name: "Consumer group: members",
    usual: 3000,
    make: (count) => twice((seconds) => groupTable(count, seconds, 1, count / 2)),
  },
  {
    name: "Consumer group: groups",
    usual: 500,
    make: (count) => twice((seconds) => groupTable(4 * count, seconds, count)),
  },
  { name: "Consumer group: snapshots", usual: 500, make: (count) => lines(count, (at) => groupTable(8, 60 * at, 1)) },
  {
    name: "Consumer group: partitions, scheduled",
    usual: 1000,
    flags: "--set ingestion.tab=explain --set ingestion.model=schedule",
    make: (count) => twice((seconds) => groupTable(count, seconds, 1, 1)),
  },
  {
    name: "Lag metrics: series",
    usual: 3000,
    make: (count) =>
      lines(
        count,
        (at) =>
          `kafka_consumergroup_lag{consumergroup="archiver${at >> 2}",partition="${at % 4}",topic="refunds"} ${at * 99}`,
      ),
  },
  {
    name: "Lag metrics: samples",
    usual: 3000,
    make: (count) =>
      lines(
        count,
        (at) =>
          `kafka_consumergroup_lag{consumergroup="archiver",partition="${at % 4}",topic="refunds"} ${at * 99} ${START + (at >> 2) * 15_000}`,
      ),
  },
  {
    name: "Supervisor: tasks",
    usual: 2000,
    make: (count) =>
      json({
        id: "trades",
        generationTime: iso(0),
        payload: {
          dataSource: "trades",
          stream: "quotes",
          activeTasks: list(count, (at) => ({
            id: `index_kafka_${at}`,
            currentOffsets: { [at]: 5 },
            lag: { [at]: 95 * at },
          })),
          latestOffsets: map(count, (at) => [`${at}`, 5 + 95 * at]),
          healthy: false,
          state: "UNHEALTHY_SUPERVISOR",
        },
      }),
  },
  {
    name: "Server log: retries",
    usual: 5000,
    make: (count) =>
      lines(
        count,
        (at) =>
          `${iso(at * 2000)} WARN [KafkaPartitionLevelConnectionHandler] [thread_${Math.floor(at / 5)}] Caught exception while creating Kafka consumer, retrying ${1 + (at % 5)}/5`,
      ),
  },
];

export const OUTPUTS = [...PLAN, ...ROUTING, ...BALANCE, ...INGESTION];
