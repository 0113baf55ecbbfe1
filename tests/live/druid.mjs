// `node tests/live/druid.mjs`: every query and call that segscope hands out for Druid, on a real cluster with Kafka.
// Needs Linux, root, JDK 17, Maven and jq. The pastes are left in target/live/collect/druid-loops/.

import { run, say } from "../../scripts/shell.mjs";
import { withCluster } from "./collect/cluster.mjs";
import { checkCompaction, checkDecommissioning, checkOutage, checkPlacement, checkUnloaded } from "./druid/balance.mjs";
import { labOf } from "./druid/lab.mjs";
import { checkQueries } from "./druid/queries.mjs";
import { checkStreamOutage, checkSupervisor } from "./druid/supervisor.mjs";

// Kafka is stopped after the supervisor's checks, and has been down for long enough by the last.
const CHECKS = [
  checkPlacement,
  checkQueries,
  checkSupervisor,
  checkOutage,
  checkUnloaded,
  checkDecommissioning,
  checkCompaction,
  checkStreamOutage,
];

if (!process.env.SEGSCOPE) run("cargo", ["build", "--release"], 2);
await withCluster(
  "druid-loops",
  (work) => ["druid-live/cluster", work],
  async (cluster) => {
    for (const step of [["up"], ["kafka"], ["historical", "3", "_default_tier", "100m"]]) cluster.control(...step);
    const lab = labOf(cluster);
    for (const check of CHECKS) {
      say(`Druid: ${check.name}`);
      await check(lab);
    }
    console.log(`Druid: ran ${lab.ran.size} different queries and calls that segscope handed out.`);
  },
);
