// The Ingestion view: 10,000 partitions, and the sliders of its two models.

const PARTITIONS = 10_000;
const SERVERS = 100;
const FRAME_MS = 16.7;

/**
 * Pinot's consumingSegmentsInfo with two replicas for each partition; every 50th has a backlog.
 * @param {number} seconds since the first snapshot
 */
function consumingSegments(seconds) {
  const segments = Array.from({ length: PARTITIONS }, (_, partition) => {
    const end = 5_000_000 + seconds * (100 + (partition % 7));
    const replicas = [0, 1].map((replica) => {
      const lag = partition % 50 === 0 ? 200_000 + partition * 10 - seconds * 40 : (partition + replica) % 90;
      const map = (/** @type {number} */ value) => ({ [partition]: String(value) });
      return {
        serverName: `Server_pinot-server-${(partition + replica) % SERVERS}_8098`,
        consumerState: "CONSUMING",
        lastConsumedTimestamp: 1_787_304_000_000 + seconds * 1000,
        partitionToOffsetMap: map(end - lag),
        partitionOffsetInfo: {
          currentOffsetsMap: map(end - lag),
          latestUpstreamOffsetMap: map(end),
          recordsLagMap: map(lag),
          availabilityLagMsMap: map(lag * 10),
        },
      };
    });
    return [`clicks__${partition}__41__20260821T0915Z`, replicas];
  });
  return JSON.stringify({ _segmentToConsumingInfoMap: Object.fromEntries(segments) });
}

/** @param {import("../harness.mjs").Bench} bench */
export default async function (bench) {
  const files = [0, 60].map((seconds) => bench.file(`consuming-${seconds}.json`, consumingSegments(seconds)));
  const workload = "Two snapshots of 10,000 partitions";
  const loaded = await bench.load(files, { withJsonParse: true });
  bench.report({ workload, ours: loaded.ms, peer: ["JSON.parse", loaded.parseMs] });
  await bench.reportLongestTask(workload, loaded);

  const page = await bench.page();
  await bench.open(page, files);
  const steps = Array.from({ length: 15 }, (_, step) => step);
  const explain = (/** @type {string} */ model) => ({ "ingestion.tab": "explain", "ingestion.model": model });
  /** @type {[string, (step: number) => Record<string, string | number>][]} */
  const sliders = [
    ["Retry model, outage slider", (step) => ({ ...explain("retry"), situation: "recreate", outage: 500 + step * 30 })],
    [
      "Scheduling model, capacity slider, 3 partitions",
      (step) => ({ ...explain("schedule"), backlog: "1800:1000,600:1000,1200:1000", capacity: 6000 + step * 500 }),
    ],
    [
      "Scheduling model, capacity slider, one server's 200 of 10,000 partitions",
      (step) => ({ ...explain("schedule"), backlog: "", capacity: 30_000 + step * 1000 }),
    ],
  ];
  for (const [workload, change] of sliders) {
    bench.report({ workload, ours: await bench.answer(page, steps.map(change)), most: FRAME_MS });
  }
  await page.close();
}
