// Plans beside the placement, their advice, and the request log.

import assert from "node:assert/strict";
import { snippet } from "./lab.mjs";

const WEEK = "__time >= TIMESTAMP '2025-01-08' AND __time < TIMESTAMP '2025-01-15'";

export function checkQueries(lab) {
  const explain = (sql, more = {}) => lab.report({ "plan.json": lab.sql(`EXPLAIN PLAN FOR ${sql}`), ...more });
  const days = "CAST(__time AS DATE) IN (DATE '2025-01-02', DATE '2025-01-09')";
  for (const filter of [WEEK, days]) {
    const reads = explain(`SELECT COUNT(*) FROM clicks WHERE ${filter}`, { "bundle.txt": lab.bundle() }).found(
      "druid-plan-reads",
    );
    // Each day is one segment of four rows.
    assert.match(reads.title, new RegExp(`reads ${lab.count(`clicks WHERE ${filter}`) / 4} of 90 segments`));
  }

  for (const [id, where] of [
    ["druid-no-time-filter", "TRUE"],
    ["druid-open-time-range", "__time < CURRENT_TIMESTAMP"],
  ]) {
    const sql = `SELECT city, COUNT(*) FROM clicks WHERE ${where}`;
    const condition = snippet(explain(`${sql} GROUP BY 1`).found(id), /time filter/);
    assert.deepEqual(lab.alarms(explain(`${sql} AND ${condition} GROUP BY 1`)), []);
    lab.sql(`${sql} AND ${condition} GROUP BY 1`);
    lab.ran.add(condition);
  }

  const bounds = {
    type: "range",
    column: "__time",
    matchValueType: "LONG",
    lower: Date.UTC(2025, 0, 8),
    upper: Date.UTC(2025, 0, 15),
    upperOpen: true,
  };
  const native = {
    queryType: "timeseries",
    dataSource: "clicks",
    intervals: ["1000/3000"],
    granularity: "all",
    filter: bounds,
    aggregations: [{ type: "count", name: "n" }],
  };
  const unpruned = lab.report({ "native.json": native }).found("druid-time-filter-not-in-intervals");
  const [inSql, inNative] = [snippet(unpruned, /SQL/), snippet(unpruned, /native/)];
  const counted = (query) => lab.post("localhost:8888/druid/v2", query)[0].result.n;
  assert.deepEqual(
    [counted({ ...native, ...JSON.parse(`{${inNative}}`) }), lab.count(`clicks WHERE ${inSql}`)],
    [counted(native), 28],
  );
  lab.ran.add(inSql).add(inNative);

  const right = `(SELECT city FROM clicks WHERE ${WEEK} GROUP BY 1) r ON c.city = r.city`;
  const [held, inPlace] = [
    `(SELECT * FROM clicks WHERE ${WEEK}) c LEFT JOIN ${right}`,
    `clicks c LEFT JOIN ${right} WHERE ${WEEK}`,
  ];
  const joined = (from) => `SELECT COUNT(r.city) AS n FROM ${from}`;
  assert.match(explain(joined(held)).found("druid-unbounded-subquery").fix, /^Make the table itself/);
  assert.deepEqual([lab.alarms(explain(joined(inPlace))), lab.sql(joined(inPlace))], [[], lab.sql(joined(held))]);

  const context = { sqlQueryId: "over-the-limit", maxSubqueryRows: 10 };
  const windowed = "SELECT city, LAG(city) OVER (ORDER BY __time) FROM clicks";
  assert(explain(windowed).found("druid-window-over-scan"));
  assert.throws(() => lab.sql(windowed, { context }));
  const log = lab.sh("cat requests/*.log");
  const report = lab.report({ "requests.log": log });
  assert.equal(report.queries.length, log.trim().split("\n").length);
  // The broker logs its own native queries too, such as those for the tables' columns.
  const asked = log
    .split("\n")
    .filter((line) => line.includes('"sqlQuery/time"') || (line && !line.includes("sqlQueryId"))).length;
  assert.match(report.verdict.text, new RegExp(`^${asked} queries`));
  assert(report.found("subquery-rows-over-limit"));
}
