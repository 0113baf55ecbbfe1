// What it takes to show a first plan, beside pev2 with the Vue and Bootstrap that it needs.

import { cpSync, existsSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { serve } from "../../scripts/serve.mjs";
import { root, run } from "../../scripts/shell.mjs";
import { median } from "../harness.mjs";

const PEER_PACKAGES = ["pev2@1.21.0", "vue@3.5.48", "bootstrap@5.3.9"];
const VISITS = 9;

const OURS = '<script src="segscope.js"></script><seg-scope src="plan.json"></seg-scope>';
const PEER = `<link rel="stylesheet" href="node_modules/bootstrap/dist/css/bootstrap.min.css">
<link rel="stylesheet" href="node_modules/pev2/dist/pev2.css">
<script src="node_modules/vue/dist/vue.global.prod.js"></script>
<script src="node_modules/pev2/dist/pev2.umd.js"></script>
<div id="figure" class="d-flex flex-column vh-100"></div>
<script type="module">
  const planSource = await (await fetch("plan.txt")).text();
  Vue.createApp(pev2.Plan, { planSource, planQuery: "" }).mount("#figure");
</script>`;
const POSTGRES_PLAN = `Limit  (cost=40.00..40.10 rows=10 width=8)
  ->  Sort  (cost=39.00..39.50 rows=200 width=8)
        ->  HashAggregate  (cost=30.00..32.00 rows=200 width=8)
              ->  Hash Join  (cost=5.00..25.00 rows=900 width=8)
                    ->  Seq Scan on orders  (cost=0.00..15.00 rows=900 width=8)
                    ->  Hash  (cost=4.00..4.00 rows=90 width=4)
                          ->  Seq Scan on shops  (cost=0.00..4.00 rows=90 width=4)`;

/** @param {import("../harness.mjs").Bench} bench */
export default async function (bench) {
  const folder = path.dirname(bench.file("weight/ours.html", `<!doctype html><meta charset="utf-8">${OURS}`));
  bench.file("weight/peer.html", `<!doctype html><meta charset="utf-8">${PEER}`);
  bench.file("weight/plan.txt", POSTGRES_PLAN);
  cpSync(path.join(root, "dist"), folder, { recursive: true });
  cpSync(
    path.join(root, "tests/fixtures/captures/pinot-plans/sse/tie-scan-inverted-sorted.json"),
    `${folder}/plan.json`,
  );
  if (!existsSync(`${folder}/node_modules/pev2`)) {
    run("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", ...PEER_PACKAGES], 2);
  }

  const server = await serve(folder);
  const visits = [];
  for (let round = 0; round < VISITS; round++) {
    const ours = await visit(bench, `${server.url}ours.html`, ".node-card");
    visits.push({ ours, peer: await visit(bench, `${server.url}peer.html`, ".plan-node") });
  }
  server.close();

  const [{ ours, peer }] = visits;
  const [ourMs, peerMs] = [median(visits.map((one) => one.ours.ms)), median(visits.map((one) => one.peer.ms))];
  const weight = { workload: "Loaded to show a plan, gzipped", ours: ours.kilobytes, unit: "KB" };
  bench.report({ ...weight, most: 400 });
  bench.report({ ...weight, peer: ["pev2", peer.kilobytes], most: 1 });
  bench.report({ workload: "Navigation to first figure", ours: ourMs, most: 300 });
  bench.report({ workload: "Navigation to first figure", ours: ourMs, peer: ["pev2", peerMs], most: 0.5 });
}

/**
 * A visit with an empty cache: the time until the frame after `selector` first matches, and all that was loaded.
 * @param {import("../harness.mjs").Bench} bench
 * @param {string} url
 * @param {string} selector
 */
async function visit(bench, url, selector) {
  const page = await bench.blankPage();
  /** @type {string[]} */
  const loaded = [];
  page.on("request", (request) => request.url().startsWith("http") && loaded.push(request.url()));
  await page.addInitScript((selector) => {
    const drawn = new Promise((resolve) => {
      const look = () => {
        const figure = document.querySelector("seg-scope")?.shadowRoot ?? document;
        if (figure.querySelector(selector)) setTimeout(() => resolve(performance.now()));
        else requestAnimationFrame(look);
      };
      look();
    });
    Object.assign(window, { drawn });
  }, selector);
  await page.goto(url);
  const ms = await page.evaluate(() => Reflect.get(window, "drawn"));
  await page.close();
  const bodies = await Promise.all(loaded.map(async (address) => (await fetch(address)).arrayBuffer()));
  return { ms, kilobytes: bodies.reduce((sum, body) => sum + gzipSync(body, { level: 9 }).length, 0) / 1000 };
}
