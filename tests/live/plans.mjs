// `node tests/live/plans.mjs [QUERIES [SEED]]`: our order and choice of plans against a real Pinot cluster, on a table
// whose segments differ. Needs Linux, JDK 17 and Maven. Responses that differ are left in target/live/plans/.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { fail, root, run, say } from "../../scripts/shell.mjs";
import { randomQuery, writeTable } from "./plans/generate.mjs";
import { randomSource } from "./random.mjs";

const [QUERIES, SEED] = [Number(process.argv[2] ?? 500), Number(process.argv[3] ?? 1)];
const folder = path.join(root, "target/live/plans");
const random = randomSource(SEED);

if (!process.env.SEGSCOPE) run("cargo", ["build", "--release"], 2);
const segscope = process.env.SEGSCOPE ?? path.join(root, "target/release/segscope");
rmSync(folder, { recursive: true, force: true });
mkdirSync(path.join(folder, "table"), { recursive: true });
writeTable(path.join(folder, "table"), random);

const queries = new Set();
while (queries.size < QUERIES) queries.add(randomQuery(random));
const answers = askPinot([...queries]);
const failed = answers.map((answer) => ({ ...answer, faults: compare(answer) })).filter(({ faults }) => faults.length);
const sizes = answers.map(({ verbose }) => split(verbose).plans.length);
console.log(
  `Pinot: ${answers.length - failed.length} of ${answers.length} queries agree.`,
  `${sizes.filter((size) => size > 1).length} had several plans, ${sizes.reduce((sum, size) => sum + size)} in all;`,
  `${answers.filter(({ verbose }) => hasCollision(split(verbose).plans)).length} with a hash collision went unshuffled.`,
);
// The shortest responses make the best fixtures.
failed.sort((left, right) => JSON.stringify(left.verbose).length - JSON.stringify(right.verbose).length);
for (const [at, { sql, verbose, plain, faults }] of failed.slice(0, 10).entries()) {
  const stem = path.join(folder, `differs-${at}`);
  writeFileSync(`${stem}.sql`, sql);
  writeFileSync(`${stem}.verbose.json`, JSON.stringify(verbose));
  writeFileSync(`${stem}.json`, JSON.stringify(plain));
  console.log(`${stem}: ${faults.join(", ")}`);
}
if (failed.length > 0) process.exitCode = 1;

/** Pinot's ports have no authentication, so the cluster gets a network that holds nothing but loopback. */
function askPinot(queries) {
  say("Fetching Pinot's jars");
  // Without arguments the oracle downloads them and then stops with an error.
  spawnSync(path.join(root, "tests/oracles/run"), ["pinot-cluster"], { stdio: "ignore" });
  say("Starting Pinot in a network of its own");
  writeFileSync(path.join(folder, "queries.json"), JSON.stringify(queries));
  const asRoot = process.getuid() === 0 ? [] : ["--map-root-user"];
  const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, "tests/live/plans/ask.mjs"];
  run("unshare", ["--net", ...asRoot, ...inside, folder]);
  return JSON.parse(readFileSync(path.join(folder, "answers.json"), "utf8"));
}

function compare({ sql, verbose, plain }) {
  if (!verbose.resultTable || !plain.resultTable) fail(`Pinot refused ${sql}\n${verbose.exceptions[0]?.message}`);
  const { head, plans } = split(verbose);
  // The order of plans with one hash depends on which server answered first, so only the response itself holds it.
  const keepsOrder = plans.length === 0 || hasCollision(plans);
  const rows = [...head, ...(keepsOrder ? plans : random.shuffled(plans)).flat()];
  const shuffled = { ...verbose, resultTable: { ...verbose.resultTable, rows } };
  const scattered = keepsOrder ? shuffled : overServers(head, plans);
  const planned = (response) =>
    split(response)
      .plans.filter((plan) => plan[1][0] !== "ALL_SEGMENTS_PRUNED_ON_SERVER")
      .reduce((sum, plan) => sum + segmentsOf(plan), 0);
  const checks = {
    order: [printed(report(shuffled, "--verbose")), firstColumn(verbose)],
    choice: [printed(report(shuffled)), firstColumn(plain)],
    merge: [printed(report(scattered, "--verbose")), firstColumn(verbose)],
    hidden: [report(plain).hiddenSegments, planned(verbose) - planned(plain)],
  };
  return Object.keys(checks).filter((name) => !isDeepStrictEqual(...checks[name]));
}

function split(response) {
  const parts = [[]];
  for (const row of response.resultTable.rows) {
    if (row[0].startsWith("PLAN_START")) parts.push([]);
    parts.at(-1).push(row);
  }
  return { head: parts[0], plans: parts.slice(1) };
}

function hasCollision(plans) {
  const fold = (seed, items) => items.reduce((hash, item) => (Math.imul(hash, 31) + item) | 0, seed);
  const units = (text) => text.split("").map((unit) => unit.charCodeAt(0));
  const rowHash = ([text, id, parent]) => fold(1, [fold(0, units(text)), id, parent]);
  return new Set(plans.map((plan) => fold(1, plan.slice(1).map(rowHash)))).size < plans.length;
}

function segmentsOf(plan) {
  return Number(plan[0][0].match(/\d+/)[0]);
}

/** The same plans as per-server input, their segments dealt at random to three servers. */
function overServers([reduce, ...combine], plans) {
  const servers = ["a", "b", "c"].map((server) => ({ server, rows: [...combine] }));
  for (const plan of random.shuffled(plans)) {
    const counts = [0, 0, 0];
    for (let left = segmentsOf(plan); left > 0; left--) counts[random.below(3)]++;
    for (const [at, count] of counts.entries()) {
      if (count > 0) servers[at].rows.push([`PLAN_START(numSegmentsForThisPlan:${count})`, -1, -1], ...plan.slice(1));
    }
  }
  return { reduce: reduce[0], servers };
}

function report(paste, ...flags) {
  return JSON.parse(execFileSync(segscope, ["--json", ...flags, "-"], { input: JSON.stringify(paste) })).plans[0];
}

function printed({ head, variants }) {
  const texts = (operators) => operators.map(({ text }) => text);
  const plan = ({ segments, operators }) => [`PLAN_START(numSegmentsForThisPlan:${segments})`, ...texts(operators)];
  return [...texts(head), ...variants.flatMap(plan)];
}

function firstColumn(response) {
  return response.resultTable.rows.map(([text]) => text);
}
