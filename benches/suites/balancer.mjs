// The balancer in wasm beside Druid's on the JVM. Needs JDK 17 and Maven; see ../balancer.mjs for more rounds.

import { spawnSync } from "node:child_process";
import { say } from "../../scripts/shell.mjs";
import { LEAST_SPEEDUP, measure } from "../balancer.mjs";

/** @param {import("../harness.mjs").Bench} bench */
export default async function (bench) {
  if (spawnSync("mvn", ["--version"]).status !== 0) return say("Skipped: Druid's balancer needs JDK 17 and Maven");
  for (const { name, ours, druid, baselines, choices } of measure()) {
    const workload = `Balancer, ${name}`;
    bench.report({ workload, ours, peer: ["Druid, one round", druid], most: 1 / LEAST_SPEEDUP });
    for (const [letter, { ms, isScaled }] of baselines.entries()) {
      bench.report({ workload, ours, peer: [`${"ABCD"[letter]} in wasm${isScaled ? ", scaled from 2 s" : ""}`, ms] });
    }
    const unlike = `${workload}: unlike Druid's choice, apart from ${choices.tied} ties`;
    bench.report({ workload: unlike, ours: choices.different, unit: "moves", most: 0 });
  }
}
