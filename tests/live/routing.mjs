// Holds `segscope routing` against Pinot's own instance selectors on seeded, generated tables.
//
//     node tests/live/routing.mjs [CASES]
//
// SEGSCOPE names the program (default: the release build). The first case that differs is shrunk, and left under
// target/live/routing/ to become a fixture.

import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import { root } from "../../scripts/shell.mjs";
import { randomSource } from "./random.mjs";

const CASES = Number(process.argv[2] ?? 600);
const SEGSCOPE = process.env.SEGSCOPE ?? path.join(root, "target/release/segscope");
// Relative, because the oracle splits its command lines at spaces.
const FOLDER = "target/live/routing";
const SELECTORS = ["balanced", "replicaGroup", "strictReplicaGroup", "multiStageReplicaGroup"];
// The oracle ages segments from its own clock. Our time only has to make the same ones young.
const NOW = Date.UTC(2026, 0, 1);

mkdirSync(path.join(root, FOLDER), { recursive: true });
const oracle = spawn("tests/oracles/run", ["pinot-routing"], { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
const oracleLines = createInterface({ input: oracle.stdout })[Symbol.asyncIterator]();
const seen = { "servers down": 0, "new segments": 0, "unavailable segments": 0, "failed queries": 0, inexact: 0 };
let differences = 0;
for (let seed = 0; seed < CASES; seed++) {
  const table = generate(seed);
  const { ours, theirs, report } = await ask(table);
  seen["servers down"] += Number(table.down.length + table.crashed.length > 0);
  seen["new segments"] += Number(report.newSegments > 0);
  seen["unavailable segments"] += Number(report.unavailableSegments > 0);
  seen["failed queries"] += Number(theirs.fails);
  seen.inexact += Number(!report.request.isExact);
  if (!isDeepStrictEqual(ours, theirs) && differences++ === 0) await showSmallest(seed, table);
}
oracle.stdin.end();
const coverage = Object.entries(seen).map(([what, cases]) => `${what}: ${cases}`);
console.log(`routing: ${CASES - differences} of ${CASES} cases equal Pinot's (${coverage.join(", ")})`);
process.exitCode = differences > 0 ? 1 : 0;

/** One table, its troubles and one query. */
function generate(seed) {
  const { below, chance, pick, shuffled } = randomSource(seed);

  const selector = SELECTORS[seed % SELECTORS.length];
  const isMultiStage = selector === "multiStageReplicaGroup";
  const isStream = chance(40);
  const name = pick(["orders", "clicks", "web_events", "t"]);
  const [partitions, replicas, width] = [1 + below(3), 1 + below(4), 1 + below(2)];
  const servers = shuffled(Array.from({ length: partitions * replicas * width + 2 }, (_, at) => `Server_h${at}_8098`));
  const group = (partition, replica) => servers.slice((partition * replicas + replica) * width).slice(0, width);
  const groups = {};
  for (let at = 0; at < partitions * replicas; at++) {
    const [partition, replica] = [Math.floor(at / replicas), at % replicas];
    groups[`${partition}_${replica}`] = group(partition, replica);
  }

  // A failed query hides its picks, so multi-stage tables get less trouble.
  const trouble = pick(isMultiStage ? [0, 0, 1, 3] : [0, 3, 10, 30]);
  const scatter = pick(isMultiStage ? [0, 0, 3] : [0, 10, 100]);
  const segments = Array.from({ length: 1 + below(pick([6, 40, 200])) }, (_, index) => {
    const [partition, column] = [below(partitions), below(width)];
    const hosts = chance(scatter)
      ? shuffled(servers).slice(0, 1 + below(4))
      : Array.from({ length: replicas }, (_, replica) => group(partition, replica)[column]);
    const wanted = isStream && chance(20) ? "CONSUMING" : "ONLINE";
    const age = chance(15) ? pick([0, 60, 300, 301, 90000]) : undefined;
    const isLoading = age !== undefined && chance(60);
    const ideal = Object.fromEntries(hosts.map((host) => [host, chance(trouble) ? "OFFLINE" : wanted]));
    const actual = (wanted) => {
      if (isLoading && chance(50)) return pick([undefined, "OFFLINE"]);
      return chance(trouble) ? pick([undefined, "OFFLINE", "ERROR", "DROPPED", "CONSUMING", "ONLINE"]) : wanted;
    };
    const external = Object.fromEntries(shuffled(hosts).map((host) => [host, actual(ideal[host])]));
    if (chance(trouble)) external[pick(servers)] ??= "ONLINE";
    // `multiStageReplicaGroup` also reads an age from the name. A future time is young on any clock.
    const time = age !== undefined && chance(50) ? "20990311T0815Z" : "20240311T0815Z";
    const segment = isStream ? `${name}__${partition}__${index}__${time}` : `${name}_${below(1e5)}_${index}`;
    return { segment, ideal, external: chance(trouble / 3) ? undefined : external, age };
  });
  const inUse = [...new Set(segments.flatMap(({ ideal }) => Object.keys(ideal)))];
  const down = shuffled(inUse).slice(0, pick([0, 0, 1, 1, 2]));
  // A crash keeps each segment's age, where Pinot building from scratch would find the young ones new.
  const mayCrash = segments.every(({ age }) => age === undefined);
  return {
    name,
    selector,
    side: isStream ? "REALTIME" : "OFFLINE",
    groups,
    segments: chance(50) ? segments : segments.toSorted((a, b) => (a.segment < b.segment ? -1 : 1)),
    down,
    crashed: mayCrash ? inUse.filter((server) => !down.includes(server) && chance(15)) : [],
    isUpsert: isStream && chance(40),
    isFixed: chance(15),
    replicaGroups: pick([1, 1, 2, 3]),
    requestId: chance(50) ? String(below(12)) : `19374812${String(below(1e9)).padStart(11, "0")}`,
  };
}

/** Both answers in one shape. */
async function ask(table) {
  const file = (name, value) => {
    writeFileSync(path.join(root, FOLDER, name), JSON.stringify(value));
    return `${FOLDER}/${name}`;
  };
  const view = (map) => ({ [table.side]: Object.fromEntries(table.segments.map((row) => [row.segment, map(row)])) });
  const survivors = (map) => Object.fromEntries(Object.entries(map).filter(([host]) => !table.crashed.includes(host)));
  const aged = table.segments.filter(({ age }) => age !== undefined);
  const type = table.side === "REALTIME" ? "CONSUMING" : "OFFLINE";
  const ideal = file(
    "ideal.json",
    view((row) => row.ideal),
  );
  const partitions = file("partitions.json", {
    [type]: { instancePartitionsName: `${table.name}_${type}`, partitionToInstancesMap: table.groups },
  });
  const config = file("config.json", {
    tableName: `${table.name}_${table.side}`,
    segmentsConfig: {},
    routing: { instanceSelectorType: table.selector },
    upsertConfig: table.isUpsert ? { mode: "FULL" } : undefined,
  });
  const created = aged.map(({ segment, age }) => [segment, { "segment.creation.time": String(NOW - age * 1000) }]);
  const metadata = aged.length > 0 ? [file("metadata.json", Object.fromEntries(created))] : [];
  const each = (flag, values) => values.flatMap((value) => [flag, value]);
  const shared = ["--ideal", ideal, "--request-id", table.requestId, ...each("--down", table.down)];

  const afterCrash = view((row) => row.external && survivors(row.external));
  const question = [
    ...shared,
    ...["--external", file("after-crash.json", afterCrash), "--partitions", partitions, "--table", table.name],
    ...["--selector", table.selector, "--upsert", table.isUpsert],
    ...each("--option", [`useFixedReplica=${table.isFixed}`, `numReplicaGroupsToQuery=${table.replicaGroups}`]),
    ...aged.flatMap(({ segment, age }) => ["--age", `${segment}=${age}`]),
  ];
  oracle.stdin.write(`${question.join(" ")}\n`);
  const external = view((row) => row.external);
  const flags = [
    ...shared,
    ...["--external", file("external.json", external), config, partitions, ...metadata, "--as-of", String(NOW)],
    ...["--num-replica-groups-to-query", String(table.replicaGroups), ...each("--crashed", table.crashed)],
    ...(table.isFixed ? ["--use-fixed-replica"] : []),
  ];
  const printed = execFileSync(SEGSCOPE, ["routing", "--json", "--verbose", ...flags], { cwd: root, encoding: "utf8" });
  const [report] = JSON.parse(printed).routing;
  const line = await oracleLines.next();
  if (line.done) throw new Error(`The oracle stopped at: ${question.join(" ")}`);
  return { ours: ourAnswer(report), theirs: theirAnswer(JSON.parse(line.value)), report };
}

function ourAnswer({ candidates, servers, request }) {
  const serving = servers.filter((server) => server.isServing).map((server) => server.name);
  if (request.error) return { candidates, serving, fails: true };
  // The selector makes every optional pick; the routing manager discards some afterwards.
  const optional = { ...request.optionalByServer, ...request.discardedByServer };
  const { segmentsByServer, unavailable } = request;
  return { candidates, serving, fails: false, segmentsByServer, optional, unavailable };
}

function theirAnswer({ candidates, serving, answers: [answer] }) {
  if ("error" in answer) return { candidates, serving, fails: true };
  const { segmentsByServer, optionalByServer: optional = {}, unavailable } = answer;
  return { candidates, serving, fails: false, segmentsByServer, optional, unavailable };
}

/** Drops every segment that the difference does not need, and prints what is left. */
async function showSmallest(seed, table) {
  let smallest = table;
  for (const dropped of table.segments) {
    const segments = smallest.segments.filter((row) => row !== dropped);
    const isUsed = (server) => segments.some(({ ideal }) => server in ideal);
    const smaller = { ...smallest, segments, down: table.down.filter(isUsed), crashed: table.crashed.filter(isUsed) };
    const answers = segments.length > 0 && (await ask(smaller));
    if (answers && !isDeepStrictEqual(answers.ours, answers.theirs)) smallest = smaller;
  }
  const { ours, theirs } = await ask(smallest);
  const difference = JSON.stringify({ seed, table: smallest, ours, theirs });
  writeFileSync(path.join(root, FOLDER, "difference.json"), difference);
  console.error(`routing: case ${seed} differs. At its smallest:\n${difference}`);
}
