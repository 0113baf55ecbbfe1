// `clicks` is on both servers of the default tier. `invoices` is on the only server of `cold`, so nothing can take over.

import assert from "node:assert/strict";
import { assertHealthy, until, withCluster } from "./cluster.mjs";

const COORDINATOR = "localhost:8888/druid/coordinator/v1";
const DAYS = ["2025-01-01", "2025-01-02"];

export const checkDruid = () =>
  withCluster(
    "druid",
    (work) => ["druid-live/cluster", work],
    async ({ control, get, post, collect }) => {
      control("up");
      control("historical", "3", "cold", "100m");
      post(`${COORDINATOR}/rules/invoices`, [{ type: "loadForever", tieredReplicants: { cold: 1 } }]);
      for (const name of ["clicks", "invoices"]) post("localhost:8888/druid/indexer/v1/task", task(name));
      const count = (from) => post("localhost:8888/druid/v2/sql", { query: `SELECT COUNT(*) AS n FROM ${from}` })[0]?.n;
      const missing = (detail) => get(`${COORDINATOR}/loadstatus?${detail}`);
      const isLoaded = () => missing("full")._default_tier?.clicks === 0 && missing("full").cold?.invoices === 0;
      await until("all is loaded", () => isLoaded() && count("sys.server_segments") === 3 * DAYS.length);
      assertHealthy(collect("healthy"));
      assertHealthy(collect("one-table", "--table", "clicks"));

      control("stop", "hist-3", "KILL");
      const isMissed = () => missing("simple").invoices === DAYS.length;
      await until("it is missed", () => isMissed() && count("sys.server_segments") === 2 * DAYS.length);

      const { report, passes } = collect("killed");
      const { verdict, findings } = report("--fail-on", "warning");
      assert(!passes && report().verdict.tone !== "good", verdict.text);
      assert.match(JSON.stringify(findings), /All 2 segments of `invoices` are on no server.*names the tier `cold`/);
    },
  );

function task(dataSource) {
  const data = DAYS.map((time) => JSON.stringify({ time, city: "Oslo" })).join("\n");
  const dataSchema = {
    dataSource,
    timestampSpec: { column: "time" },
    dimensionsSpec: { dimensions: ["city"] },
    granularitySpec: { segmentGranularity: "DAY" },
  };
  const ioConfig = { type: "index", inputSource: { type: "inline", data }, inputFormat: { type: "json" } };
  return { type: "index", spec: { dataSchema, ioConfig } };
}
