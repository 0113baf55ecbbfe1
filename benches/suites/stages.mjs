// Multi-stage runs of 10,000 operators: shown, and compared.

import { response, widePlan } from "./plan.mjs";

const BRANCHES = 3333;

/**
 * A union of stages of three operators each. No two read the same table, so nothing folds.
 * @param {number} first the number of the first table
 */
function run(first) {
  const children = Array.from({ length: BRANCHES }, (_, at) => {
    const figures = { executionTimeMs: at % 97, emittedRows: at, parallelism: 4 };
    const leaf = { type: "LEAF", table: `table${first + at}`, ...figures };
    const send = { type: "MAILBOX_SEND", stage: at + 1, ...figures, children: [leaf] };
    return { type: "MAILBOX_RECEIVE", ...figures, children: [send] };
  });
  return JSON.stringify({ timeUsedMs: 900, stageStats: { type: "UNION", parallelism: 4, children } });
}

/** @param {import("../harness.mjs").Bench} bench */
export default async function (bench) {
  const workload = "Stage statistics of 10,000 operators";
  const before = bench.file("stages-before.json", run(0));
  const loaded = await bench.load([before]);
  const plan = await bench.load([bench.file("wide-plan.json", response(widePlan(10_000)))]);
  bench.report({ workload, ours: loaded.ms, peer: ["a plan of as many", plan.ms], most: 1 });
  await bench.reportLongestTask(workload, loaded);

  const page = await bench.page();
  await bench.open(page, [before, bench.file("stages-after.json", run(BRANCHES))]);
  const sides = [0, 1, 0, 1, 0].map((side) => ({ "plan.query": "compare", "compare.before": side }));
  bench.report({ workload: `${workload}: aligned with 10,000 others`, ours: await bench.answer(page, sides) });
  await page.close();
}
