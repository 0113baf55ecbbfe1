// The Plan view at scale.

/** @param {import("../harness.mjs").Bench} bench */
export default async function (bench) {
  const wide = bench.file("wide-plan.json", response(widePlan(10_000)));
  const loaded = await bench.load([wide]);
  bench.report({ workload: "10,000 operators, file to screen", ours: loaded.ms, most: 300 });
  await bench.reportLongestTask("10,000 operators", loaded);

  const page = await bench.page();
  await bench.open(page, [wide]);
  await page.getByRole("button", { name: "Unfold all" }).click();
  bench.report({
    workload: "10,000 operators unfolded: slowest 5% of frames in a pan",
    ours: await pan(page),
    most: 17.5,
  });
  await page.close();

  const deep = bench.file("deep-plan.json", response(deepPlan(2000)));
  bench.report({ workload: "2,000 levels, file to screen", ours: (await bench.load([deep])).ms });
  const values = Array.from({ length: 100_000 }, (_, value) => `'${value}'`);
  const list = bench.file(
    "in-list.json",
    response([[`FILTER_FULL_SCAN(operator:IN,predicate:id IN (${values}))`, 4, 3]]),
  );
  bench.report({ workload: "IN list of 100,000 values, file to screen", ours: (await bench.load([list])).ms });
}

/** @typedef {[string, number, number]} Row */

/** @param {Row[]} filter */
export function response(filter) {
  const head = [
    ["BROKER_REDUCE(limit:10)", 1, 0],
    ["COMBINE_SELECT", 2, 1],
    ["PLAN_START(numSegmentsForThisPlan:1)", -1, -1],
    ["SELECT(selectList:a)", 3, 2],
  ];
  const dataSchema = { columnNames: ["Operator", "Operator_Id", "Parent_Id"] };
  return JSON.stringify({ resultTable: { dataSchema, rows: [...head, ...filter] }, exceptions: [] });
}

/**
 * An OR of ANDs of two to five filters, varied so that few siblings are alike enough to fold.
 * @param {number} operators
 */
export function widePlan(operators) {
  /** @type {Row[]} */
  const rows = [["FILTER_OR", 4, 3]];
  for (let branch = 0; rows.length < operators; branch++) {
    const parent = rows.length + 4;
    rows.push(["FILTER_AND", parent, 4]);
    for (let leaf = 0; leaf < 2 + (branch % 4); leaf++) {
      const kind = (branch + leaf) % 3 ? "FULL_SCAN(" : "INVERTED_INDEX(indexLookUp:inverted_index,";
      rows.push([
        `FILTER_${kind}operator:EQ,predicate:c${(branch * 7 + leaf) % 40} = '${branch}')`,
        rows.length + 4,
        parent,
      ]);
    }
  }
  return rows;
}

/**
 * @param {number} levels
 * @returns {Row[]}
 */
function deepPlan(levels) {
  return Array.from({ length: levels }, (_, level) => [level % 2 ? "FILTER_NOT" : "FILTER_AND", level + 4, level + 3]);
}

/**
 * Pans the diagram by one key press a frame, and gives the 95th percentile of the frame times.
 * @param {import("@playwright/test").Page} page
 */
function pan(page) {
  return page.locator(".diagram").evaluate(async (diagram) => {
    diagram.scrollIntoView();
    const frames = [];
    for (let last = await new Promise(requestAnimationFrame); frames.length < 200; ) {
      diagram.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
      const now = await new Promise(requestAnimationFrame);
      frames.push(now - last);
      last = now;
    }
    return frames.sort((a, b) => a - b)[190];
  });
}
