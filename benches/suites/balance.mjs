// 1.2 million replicas on 200 servers, as the default query returns them: from file to heatmap, and zooming.

const SERVERS = 200;
const DAY = 86_400_000;
const YEAR_2000 = 946_684_800_000;

/** @param {import("../harness.mjs").Bench} bench */
export default async function (bench) {
  for (const [datasources, days, partitions] of [
    [1, 6000, 100],
    [10, 3000, 20],
  ]) {
    const workload = `Balance, 1.2 million replicas of ${datasources} × ${days.toLocaleString("en")} days`;
    const files = [bench.file(`placement-${datasources}.json`, placement(datasources, days, partitions))];
    const loaded = await bench.load(files, { withJsonParse: true });
    bench.report({
      workload: `${workload}: file to heatmap`,
      ours: loaded.ms,
      peer: ["JSON.parse", loaded.parseMs],
      most: 1,
    });
    bench.report({ workload: `${workload}: memory`, ours: loaded.memoryBytes / 1e6, unit: "MB", most: 1000 });
    await bench.reportLongestTask(workload, loaded);

    const page = await bench.page();
    await bench.open(page, files);
    await page.locator(".picture canvas").waitFor();
    // From nearly all of the data down to one day, in hours.
    const spans = [0.9 * days, 0.7 * days, 0.5 * days, 365, 90, 14, 1];
    const zooms = spans.map((span) => ({ "balance.range": `${YEAR_2000 + DAY}..${YEAR_2000 + (1 + span) * DAY}` }));
    for (const measure of ["cost", "imbalance"]) {
      await bench.answer(page, [{ "balance.measure": measure }]);
      const times = [];
      for (const zoom of zooms) times.push(await bench.answer(page, [zoom, zoom, zoom].map(nudged)));
      bench.report({ workload: `${workload}: slowest zoom of ${measure}`, ours: Math.max(...times), most: 50 });
    }
    await page.close();
  }
}

/**
 * Differs from the one before, so that it is answered again.
 * @param {{"balance.range": string}} zoom
 * @param {number} step
 */
function nudged(zoom, step) {
  return { "balance.range": `${zoom["balance.range"]}.${step}` };
}

/**
 * Two replicas of each segment on random servers, with the rows in random order.
 * @param {number} datasources
 * @param {number} days
 * @param {number} partitions
 */
function placement(datasources, days, partitions) {
  let state = 1;
  const below = (/** @type {number} */ bound) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  /** @type {(kind: string, server: string, item: string, n: number, max_size?: number) => string} */
  const row = (kind, server, item, n, max_size = 0) => JSON.stringify({ kind, server, item, n, max_size });
  const host = (/** @type {number} */ server) => `historical-${server}:8083`;
  const iso = (/** @type {number} */ day) => new Date(YEAR_2000 + day * DAY).toISOString();
  const [rows, used] = [/** @type {string[]} */ ([]), Array(SERVERS).fill(0)];
  for (let chunk = 0; chunk < datasources * days; chunk++) {
    const [datasource, day] = [`events_${chunk % datasources}`, Math.floor(chunk / datasources)];
    const stem = `${datasource}_${iso(day)}_${iso(day + 1)}_${iso(day + 1.05)}`;
    for (let partition = 0; partition < partitions; partition++) {
      const [id, size, first] = [partition ? `${stem}_${partition}` : stem, 3e8 + below(4e8), below(SERVERS)];
      rows.push(row("S", datasource, id, size));
      for (const server of [first, (first + 1 + below(SERVERS - 1)) % SERVERS]) {
        rows.push(row("R", host(server), id, 1));
        used[server] += size;
      }
    }
  }
  for (let at = rows.length - 1; at > 0; at--) {
    const other = below(at + 1);
    [rows[at], rows[other]] = [rows[other], rows[at]];
  }
  return `[${used.map((bytes, server) => row("H", host(server), "hot", bytes, 1e13)).concat(rows)}]`;
}
