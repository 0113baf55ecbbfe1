// A 100 MB query log, beside a script that only picks the latencies out of it.

import { readFileSync } from "node:fs";
import path from "node:path";
import { root } from "../../scripts/shell.mjs";
import { commandLineMs, median } from "../harness.mjs";

const BYTES = 100e6;
const START = Date.UTC(2026, 0, 1);

/** The captured log over and over, each time 10 s later and with new request ids and literals. */
function generate(bytes = BYTES) {
  const lines = readFileSync(path.join(root, "tests/fixtures/captures/pinot-plans/runs/queries.log"), "utf8");
  return Array.from({ length: Math.ceil(bytes / lines.length) }, (_, round) => {
    let line = 0;
    return lines
      .replace(/^\S+ \S+/gm, () => new Date(START + round * 10_000 + line++ * 80).toISOString())
      .replaceAll("611233697000000", String(611233697000000 + round))
      .replace(/ = (\d+|'\w+')/g, ` = ${round}`);
  }).join("");
}

/** @param {string} file */
function scriptMs(file) {
  const start = performance.now();
  const text = readFileSync(file, "utf8");
  Float64Array.from(text.matchAll(/requestId=\d+,.*?(?:timeMs|totalTimeMs)=(\d+)/g), (match) =>
    Number(match[1]),
  ).sort();
  return performance.now() - start;
}

/** @param {import("../harness.mjs").Bench} bench */
export default async function (bench) {
  const workload = "100 MB query log";
  const file = bench.file("queries.log", generate());
  const loaded = await bench.load([file]);
  const peerMs = median([0, 1, 2].map(() => scriptMs(file)));
  bench.report({ workload, ours: loaded.ms, peer: ["Node, one regex for the latencies", peerMs] });
  await bench.reportLongestTask(workload, loaded);
  bench.report({ workload: `${workload}: memory`, ours: loaded.memoryBytes / 1e6, unit: "MB" });

  const page = await bench.page();
  await bench.open(page, [file]);
  const ranges = [1, 2, 3, 4, 5].map((step) => ({ "plan.log.range": `${START}..${START + step * 2_400_000}` }));
  bench.report({ workload: `${workload}: choosing a time range`, ours: await bench.answer(page, ranges) });
  await page.close();

  const large = bench.file("queries-large.log", generate(270e6));
  const [ours, plain] = commandLineMs([[large, "--anonymise"], [large]], 3);
  bench.report({ workload: "270 MB query log, anonymised: native", ours, peer: ["plain", plain], most: 3 });
}
