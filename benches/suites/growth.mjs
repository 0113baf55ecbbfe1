// The command line at ten times the usual size, for every reader and kind of damage. ../growth.mjs prints each.

import { say } from "../../scripts/shell.mjs";
import { canMeasure, MOST_RATIO, measure } from "../growth.mjs";

/** @param {import("../harness.mjs").Bench} bench */
export default async function (bench) {
  if (!canMeasure()) return say("Skipped: measuring growth needs bash and GNU time");
  for (const { name, usual, tenfold } of measure()) {
    for (const [key, what, unit] of /** @type {const} */ ([
      ["ms", "CPU time", "ms"],
      ["megabytes", "memory", "MB"],
    ])) {
      const workload = `${name}, tenfold: ${what}`;
      bench.report({ workload, ours: tenfold[key], unit, peer: ["usual size", usual[key]], most: MOST_RATIO });
    }
  }
}
