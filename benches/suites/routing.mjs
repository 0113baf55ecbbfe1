// A Pinot table of 380,000 segments with 3 replicas each, in both states.

import { statSync } from "node:fs";

const SEGMENTS = 380_000;
const REPLICAS = 3;
const PARTITIONS = 128;

/** @param {number} index */
const server = (index) => `Server_pinot-server-${index}.pinot-server-headless.pinot.svc.cluster.local_8098`;

/** @param {import("../harness.mjs").Bench} bench */
export default async function (bench) {
  const grouped = files(bench, "grouped", (partition) =>
    Array.from({ length: REPLICAS }, (_, replica) => replica * PARTITIONS + partition),
  );
  const workload = "Routing, 380,000 segments in 128 assignments";
  const loaded = await measure(bench, workload, grouped, 0.5);
  await bench.reportLongestTask(workload, loaded);
  bench.report({
    workload: `${workload}: wasm memory`,
    ours: loaded.memoryBytes / 1e6,
    unit: "MB",
    peer: ["input", grouped.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6],
    most: 1.3,
  });

  const page = await bench.page();
  await bench.open(page, grouped);
  const whatIfs = Array.from({ length: 15 }, (_, turn) => ({ "routing.down": [turn, turn + PARTITIONS].map(server) }));
  bench.report({ workload: `${workload}: a what-if`, ours: await bench.answer(page, whatIfs), most: 16 });
  await page.close();

  // The digits of a multiple of the segment's number pick one server from each third, so no two segments agree.
  const scattered = files(bench, "scattered", (_, segment) => {
    const digits = (segment * 1_234_567) % PARTITIONS ** REPLICAS;
    const digit = (/** @type {number} */ replica) => Math.floor(digits / PARTITIONS ** replica) % PARTITIONS;
    return Array.from({ length: REPLICAS }, (_, replica) => replica * PARTITIONS + digit(replica));
  });
  await measure(bench, "Routing, 380,000 segments, each with its own assignment", scattered, 1);
}

/**
 * @param {import("../harness.mjs").Bench} bench
 * @param {string} workload
 * @param {string[]} states
 * @param {number} most
 */
async function measure(bench, workload, states, most) {
  const { ms, parseMs } = await bench.analyze(states);
  bench.report({ workload: `${workload}: bytes to report`, ours: ms, peer: ["JSON.parse", parseMs], most });
  const loaded = await bench.load(states, { withJsonParse: true });
  const peerMs = loaded.readMs + loaded.parseMs;
  bench.report({
    workload: `${workload}: files to screen`,
    ours: loaded.ms,
    peer: ["read and JSON.parse", peerMs],
    most,
  });
  return loaded;
}

/**
 * The two states as the controller writes them: sorted by name. A few replicas are in ERROR.
 * @param {import("../harness.mjs").Bench} bench
 * @param {string} name
 * @param {(partition: number, segment: number) => number[]} place
 */
function files(bench, name, place) {
  const rows = Array.from({ length: SEGMENTS }, (_, segment) => {
    const [partition, day] = [segment % PARTITIONS, 17_000 + Math.floor(segment / PARTITIONS)];
    return { name: `ad_events_${day}_${day}_${partition}`, servers: place(partition, segment).map(server).sort() };
  }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return ["ideal", "external"].map((view) => {
    const entries = rows.map(({ name, servers }, row) => {
      const hasFailed = (/** @type {number} */ replica) => view === "external" && row % 20_011 === replica;
      const states = servers.map((server, replica) => `"${server}":"${hasFailed(replica) ? "ERROR" : "ONLINE"}"`);
      return `"${name}":{${states}}`;
    });
    return bench.file(`routing-${name}-${view}.json`, `{"OFFLINE":{${entries}},"REALTIME":null}`);
  });
}
