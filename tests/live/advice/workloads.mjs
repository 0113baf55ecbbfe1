// Each table's queries, and its tuning by hand: a change of its config, and rewrites of its statements.

import { readFileSync } from "node:fs";
import path from "node:path";
import { root } from "../../../scripts/shell.mjs";
import { randomSource } from "../random.mjs";

const captured = (name) => readFileSync(path.join(root, "tests/fixtures/captures/pinot-live/00-log", name), "utf8");
const [HOUR, DAY] = [3_600_000, 86_400_000];

/** A dashboard on orders. The queries and the tuning are those of the captured logs. */
export const orders = {
  name: "orders",
  script: "fixes/orders.py",
  statements: captured("broker.log").match(/(?<=,query=).*/g),
  tune(config, schema) {
    const { tableIndexConfig, ingestionConfig } = JSON.parse(captured("after.config.json")).OFFLINE;
    Object.assign(config, { tableIndexConfig, ingestionConfig });
    schema.dimensionFieldSpecs.push({ name: "email_lower", dataType: "STRING" });
  },
  rewrite: (sql) =>
    sql
      .replace(
        "JSON_EXTRACT_SCALAR(attrs, '$.pay', 'STRING') = 'klarna'",
        () => `JSON_MATCH("attrs", '"$.pay"=''klarna''')`,
      )
      .replace("LOWER(email)", "email_lower")
      .replace(
        /ToDateTime\(ts, 'yyyy-MM-dd'\) = '(.*)'/,
        (_, day) => `ts >= ${Date.parse(day)} AND ts < ${Date.parse(day) + DAY}`,
      )
      .replace(/sku LIKE 'SKU-(\d+)%'/, (_, prefix) => `sku >= 'SKU-${prefix}' AND sku < 'SKU-${Number(prefix) + 1}'`)
      .replace("PERCENTILE(", "PERCENTILETDIGEST(")
      .replace("DISTINCTCOUNT(", "DISTINCTCOUNTBITMAP("),
};

/** Searches of tracing spans: windows of time, several tests at once, aliases and filtered aggregations. */
export const spans = {
  name: "spans",
  script: "advice/spans.py",
  statements: searches(400),
  // Written by a model from the queries alone, before segscope had seen them.
  tune(config) {
    config.routing = { segmentPrunerTypes: ["time"] };
    config.tableIndexConfig.invertedIndexColumns.push("service", "tenant", "code", "host");
    Object.assign(config.tableIndexConfig, {
      bloomFilterColumns: ["trace_id"],
      rangeIndexColumns: ["duration_us", "start_ms"],
      enableDynamicStarTreeCreation: true,
      starTreeIndexConfigs: [
        {
          dimensionsSplitOrder: ["service", "code", "region"],
          functionColumnPairs: ["COUNT__*", "SUM__bytes_out", "MAX__duration_us"],
        },
      ],
    });
  },
  rewrite: (sql) =>
    sql.replace(
      /ToEpochHours\(start_ms\) = (\d+)/,
      (_, hour) => `start_ms >= ${hour * HOUR} AND start_ms < ${hour * HOUR + HOUR}`,
    ),
};

function searches(count) {
  const { below, pick } = randomSource(5);
  const start = Date.UTC(2025, 0, 1);
  const window = (hours) => {
    const from = start + below(72 - hours) * HOUR;
    return `start_ms BETWEEN ${from} AND ${from + hours * HOUR}`;
  };
  const service = () => `'svc-${below(40)}'`;
  const trace = () => ((BigInt(below(150_000)) * 2654435761n) % 2n ** 32n).toString(16).padStart(8, "0");
  const shapes = [
    [
      14,
      () =>
        `SELECT service, operation, duration_us FROM spans WHERE trace_id = 't${trace()}' ORDER BY duration_us DESC, operation LIMIT 100`,
    ],
    [
      14,
      () =>
        `SELECT operation, COUNT(*) AS n, AVG(duration_us) FROM spans WHERE service = ${service()} AND ${window(24)} GROUP BY 1 ORDER BY n DESC, 1 LIMIT 20`,
    ],
    [
      10,
      () =>
        `SELECT code, COUNT(*) FROM spans WHERE tenant = ${50 + below(900)} AND region IN ('eu', 'apac') AND ${window(48)} GROUP BY code ORDER BY code`,
    ],
    [
      8,
      () =>
        `SELECT host, COUNT(*) AS errors FROM spans WHERE code IN (500, 503) AND service <> ${service()} AND ${window(12)} GROUP BY host HAVING COUNT(*) > 2 ORDER BY errors DESC, host LIMIT 15`,
    ],
    [
      6,
      () =>
        `SELECT trace_id, duration_us FROM spans WHERE duration_us > ${400_000 + below(400_000)} AND ${window(36)} ORDER BY duration_us DESC, trace_id LIMIT 25`,
    ],
    [
      8,
      () =>
        "SELECT region, service, COUNT(*), SUM(bytes_out) FROM spans GROUP BY region, service ORDER BY region, service LIMIT 200",
    ],
    [
      6,
      () =>
        `SELECT service, MAX(duration_us) AS worst FROM spans WHERE code < 500 AND region = '${pick(["us-east", "us-west"])}' GROUP BY service ORDER BY service LIMIT 50`,
    ],
    [6, () => `SELECT COUNT(*) FROM spans WHERE ToEpochHours(start_ms) = ${start / HOUR + below(72)} AND code >= 400`],
    [
      5,
      () =>
        `SELECT ToEpochHours(start_ms) AS bucket, COUNT(*) FROM spans WHERE host = 'node-${below(600)}' GROUP BY bucket ORDER BY bucket LIMIT 100`,
    ],
    [4, () => `SELECT COUNT(*) FILTER (WHERE code >= 500), COUNT(*) FROM spans WHERE service = ${service()}`],
    [
      4,
      () =>
        `SELECT path, COUNT(*) FROM spans WHERE REGEXP_LIKE(path, '^/api/v[12]/login/1.*') AND ${window(24)} GROUP BY path ORDER BY path LIMIT 300`,
    ],
    [
      4,
      () =>
        `SELECT COUNT(*) FROM spans WHERE (host = 'node-${below(600)}' OR tenant = ${below(5000)}) AND ${window(48)}`,
    ],
    [
      3,
      () =>
        `SELECT SUM(CASE WHEN duration_us > 100000 THEN 1 ELSE 0 END) FROM spans WHERE ${window(18)} OPTION(timeoutMs=60000)`,
    ],
  ].flatMap(([weight, statement]) => Array(weight).fill(statement));
  return Array.from({ length: count }, () => pick(shapes)());
}
