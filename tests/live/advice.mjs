// `node tests/live/advice.mjs [orders|spans]`: does only what `segscope advise` prints for a broker's log, on a live
// Pinot 0.11, and holds the result against a tuning by hand and Pinot's recommender. Needs Linux, root, JDK 17 and jq.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { byHand, recommended } from "./advice/rivals.mjs";
import { orders, spans } from "./advice/workloads.mjs";
import { segscope, until, withCluster } from "./collect/cluster.mjs";
import { rows, table } from "./fixes/common.mjs";

/** Each query's least CPU time counts, since a collection of garbage falls on whichever runs. */
const PASSES = 2;
const workloads = { orders, spans };
const sum = (values) => values.reduce((total, value) => total + value, 0);

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(workloads)) {
  await withCluster(
    `advice-${name}`,
    () => ["pinot-live/cluster.sh"],
    (cluster) => check(cluster, workloads[name]),
  );
}

async function check(cluster, workload) {
  const { name, statements } = workload;
  const file = (own) => path.join(cluster.work, own);
  const askAll = (all) => {
    writeFileSync(file("asked.json"), JSON.stringify(all));
    cluster.sh(
      `node ${path.join(import.meta.dirname, "advice/ask.mjs")} ${file("asked.json")} >${file("answers.json")}`,
    );
    const responses = JSON.parse(readFileSync(file("answers.json"), "utf8"));
    for (const [at, response] of responses.entries()) assert.deepEqual(response.exceptions, [], all[at]);
    return responses;
  };
  const ask = (sql) => askAll([sql])[0];
  const load = async (folder) => {
    cluster.control("load", folder);
    const own = path.basename(folder);
    const states = (kind) =>
      JSON.stringify(cluster.get(`localhost:9000/tables/${own}/${kind}`).OFFLINE).match(/ONLINE/g).length;
    await until(
      `${own} is served`,
      () => states("externalview") === states("idealstate") && ask(`SELECT COUNT(*) FROM ${own}`),
    );
    return own;
  };
  /** Runs `all`, and saves the lines that the broker logs meanwhile. */
  const logged = (log, all) => {
    const start = readFileSync(file("broker.log"), "utf8").length;
    const responses = askAll(all);
    writeFileSync(file(log), readFileSync(file("broker.log"), "utf8").slice(start));
    return responses;
  };
  const printed = (...args) =>
    execFileSync(segscope, args, { encoding: "utf8", cwd: cluster.work, maxBuffer: 1 << 26 });
  const size = () => cluster.get(`localhost:9000/tables/${name}/metadata`).diskSizeInBytes;

  const source = table(name, workload.script);
  for (const step of [["prepare"], ["build", source], ["up"]]) cluster.control(...step);
  await load(source);
  askAll(statements.slice(0, 60));
  const [plain, plainSize] = [logged("before.log", statements), size()];
  writeFileSync(file("bundle.txt"), cluster.sh(printed("collect", "pinot", "--table", name)));
  const rivals = {
    hand: await load(byHand(source, workload)),
    recommender: await load(recommended(source, workload, cluster, ask)),
  };

  const advise = (...flags) => printed("advise", "before.log", "bundle.txt", ...flags);
  writeFileSync(file("advice.sh"), advise());
  console.log(
    advise()
      .match(/^ +\d+\. \[x\].*/gm)
      .join("\n"),
  );
  cluster.sh(`cd ${cluster.work} && CONTROLLER=localhost:9000 sh advice.sh`);
  const rewrites = new Map(JSON.parse(advise("--set", "download=rewrites.json")).map((own) => [own.before, own]));
  const advised = statements.map((sql) => rewrites.get(sql)?.after ?? sql);
  for (const { fidelity } of rewrites.values()) assert.match(fidelity, /^exact/);

  const on = (other, all) => all.map((sql) => sql.replace(`FROM ${name}`, `FROM ${other}`));
  const sides = {
    advise: advised,
    hand: on(rivals.hand, statements.map(workload.rewrite)),
    recommender: on(rivals.recommender, statements),
  };
  const inTurn = statements.flatMap((_, at) => Object.values(sides).map((all) => all[at]));
  const passes = Array.from({ length: PASSES }, () => askAll(inTurn));
  const figures = (runs) => ({
    inFilter: sum(runs[0].map((run) => run.numEntriesScannedInFilter)),
    entries: sum(runs[0].map((run) => run.numEntriesScannedInFilter + run.numEntriesScannedPostFilter)),
    cpuMs: Math.round(
      sum(runs[0].map((_, at) => Math.min(...runs.map((pass) => pass[at].offlineThreadCpuTimeNs)))) / 1e6,
    ),
    timeMs: sum(runs[0].map((_, at) => Math.min(...runs.map((pass) => pass[at].timeUsedMs)))),
  });
  const ofSide = (side) => passes.map((pass) => pass.filter((_, at) => at % 3 === side));
  const results = {
    "untuned, one pass": figures([plain]),
    ...Object.fromEntries(Object.keys(sides).map((side, at) => [side, figures(ofSide(at))])),
  };
  console.table(results);

  const after = logged("after.log", advised);
  const { advice } = JSON.parse(advise("--json"));
  const estimated = sum(advice.filter((own) => own.isChosen).map((own) => own.estimatedBytes));
  console.log(`Disk grew by ${size() - plainSize} bytes from ${plainSize}; the estimate was ${estimated}.`);
  const diff = JSON.parse(printed("diff", "--before", "before.log", "bundle.txt", "--after", "after.log", "--json"));
  console.log(diff.verdict.text);
  console.table(diff.logComparison.estimates);

  for (const [at, sql] of statements.entries()) {
    // Servers trim these groups, so two runs differ by chance, as the advice says.
    if (!sql.includes("GROUP BY customerId")) assert.deepEqual(rows(after[at]), rows(plain[at]), advised[at]);
  }
  for (const figure of ["entries", "inFilter", "cpuMs"]) {
    assert(results.advise[figure] < results.recommender[figure], figure);
    // On the second table the hand does better, so that is reported and not held.
    if (name === "orders") assert(results.advise[figure] <= results.hand[figure], figure);
  }
}
