// `node tests/live/balance.mjs [CASES [FIRST_SEED]]`: our costs, choices and budgets against Druid's own classes, on
// seeded clusters. Needs JDK 17 and Maven. A case that differs is shrunk and left in target/live/balance/.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { root, run } from "../../scripts/shell.mjs";
import { randomSource } from "./random.mjs";

const [CASES, FIRST_SEED] = [Number(process.argv[2] ?? 500), Number(process.argv[3] ?? 1)];
const [HOUR, DAY] = [3_600_000, 86_400_000];
const ETERNITY = "-146136543-09-08T08:23:32.096Z_146140482-04-24T15:36:27.903Z";
const DATASOURCES = ["clicks", "wiki_edits_2", "_odd__name_", "backup_2025-01-01", 'données, "EU"'];
const folder = path.join(root, "target/live/balance");
const tally = { placements: 0, costs: 0, choices: 0, ties: 0, budgets: 0 };

if (!process.env.SEGSCOPE) run("cargo", ["build", "--release"], 2);
const segscope = process.env.SEGSCOPE ?? path.join(root, "target/release/segscope");
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });

const cases = Array.from({ length: CASES }, (_, at) => generate(FIRST_SEED + at));
const failed = compare(cases).flatMap((faults, at) => (faults.length > 0 ? [{ ...cases[at], faults }] : []));
console.log(`Druid: ${CASES - failed.length} of ${CASES} cases agree. Compared:`, { ...tally });
for (const { name, faults } of failed.slice(0, 10)) console.log(`${name}: ${faults[0]}`);
if (failed.length > 0) {
  console.log(`Shrunk to ${write({ ...shrink(failed[0]), name: "shrunk" })}`);
  process.exitCode = 1;
}

checkCaps();

/** The cap on moves, from tiny clusters to millions of replicas, and at periods on both sides of every step. */
function checkCaps() {
  const sizes = [1, 99, 100, 511, 512, 1023, 1024, 20_000, 1_048_576, 1_048_577, 2_097_153, 9_000_000];
  const settings = [1, 2, 16, 100].flatMap((threads) =>
    [1, 5, 29, 30, 60, 119, 300].map((period) => [threads, period]),
  );
  // The largest take seconds each, so they get every fourth setting.
  const asked = sizes.flatMap((size, at) =>
    settings.filter((_, own) => size < 1e6 || (own + at) % 4 === 0).map((own) => [size, ...own]),
  );
  const file = path.join(folder, "caps.json");
  writeFileSync(file, JSON.stringify(asked));
  const caps = execFileSync(path.join(root, "tests/oracles/run"), ["druid", "caps", file], { encoding: "utf8" })
    .trim()
    .split("\n");
  for (const [at, [size, threads, period]] of asked.entries()) {
    const input = `kind,server,item,n,max_size\nH,a:1,hot,0,1\nG,a:1,t_2024-01-01T00:00:00.000Z_2024-01-02T00:00:00.000Z,${size},0\n`;
    const report = execFileSync(segscope, ["balance", "--json", `--threads=${threads}`, `--period=${period}`], {
      input,
    });
    assert.equal(JSON.parse(report).balance.tiers[0].budget.cap, Number(caps[at]), `${asked[at]}`);
  }
  console.log(`Druid: ${asked.length} caps agree, up to ${sizes.at(-1)} replicas and down to a period of 1 s.`);
}

function generate(seed) {
  const { below, pick } = randomSource(seed);
  const tiers = ["hot", "cold"].slice(0, 1 + below(2));
  const servers = tiers.flatMap((tier) =>
    Array.from({ length: 1 + below(11) }, (_, at) => ({ name: `${tier}-${at + 1}:8083`, tier })),
  );
  // Equal sizes and disks make ties; sparse data reaches the window's edge; tight disks make servers ineligible.
  const [isUniform, spanDays, hasEternity] = [below(3) === 0, pick([3, 30, 200, 2000]), below(8) === 0];
  const lengths = pick([[DAY], [HOUR], [HOUR, DAY], [HOUR, 6 * HOUR, DAY, 7 * DAY, 31 * DAY, 365 * DAY], [DAY, 0]]);
  const [datasources, favoured] = [
    DATASOURCES.slice(0, 1 + below(5)),
    below(2) ? 1 + below(servers.length) : servers.length,
  ];
  const segments = Array.from({ length: 1 + below(pick([8, 60, 300, 900])) }, (_, at) => {
    const length = pick(lengths) || HOUR + below(3 * DAY);
    const unit = Math.min(length, DAY);
    const start = Date.UTC(2024, 0, 1) + below((spanDays * DAY) / unit) * unit;
    const finite = [start, start + length].map((millis) => new Date(millis).toISOString()).join("_");
    const datasource = pick(datasources);
    const holders = Array.from({ length: 1 + below(3) }, () => below(below(4) ? favoured : servers.length));
    const id = `${datasource}_${hasEternity && below(20) === 0 ? ETERNITY : finite}_v1${at ? `_${at}` : ""}`;
    return { id, datasource, size: isUniform ? 5e8 : 1e6 + below(1e9), holders: [...new Set(holders)] };
  });
  for (const [at, server] of servers.entries()) {
    server.capacity = isUniform ? 1e12 : usedBy(at, segments) + pick([1, 5e8, 1e9, 2e10, 1e12]);
  }
  return { name: `seed-${seed}`, servers, segments, asked: [...new Set([pick(segments).id, pick(segments).id])] };
}

function usedBy(server, segments) {
  return segments.reduce((sum, { holders, size }) => sum + (holders.includes(server) ? size : 0), 0);
}

/** Writes the case as the default query's result, and gives the file. */
function write({ name, servers, segments }) {
  const row = (kind, server, item, n, max_size = 0) => ({ kind, server, item, n, max_size });
  const rows = [
    ...servers.map((server, at) => row("H", server.name, server.tier, usedBy(at, segments), server.capacity)),
    ...segments.flatMap(({ id, holders }) => holders.map((at) => row("R", servers[at].name, id, 1))),
    ...segments.map(({ id, datasource, size }) => row("S", datasource, id, size)),
  ];
  const file = path.join(folder, `${name}.json`);
  writeFileSync(file, JSON.stringify(rows));
  return file;
}

/** The differences in each case. One JVM answers them all. */
function compare(cases) {
  const output = (command, words) =>
    execFileSync(command, words, { encoding: "utf8", maxBuffer: 2 ** 28, stdio: ["ignore", "pipe", 2] });
  const questions = cases.map((one) => ({ paste: write(one), segments: one.asked }));
  writeFileSync(path.join(folder, "cases.json"), JSON.stringify(questions));
  const answers = output(path.join(root, "tests/oracles/run"), ["druid", "cases", path.join(folder, "cases.json")]);
  return answers
    .trim()
    .split("\n")
    .map((line, at) => {
      const [druid, { paste, segments }] = [JSON.parse(line), questions[at]];
      const report = (id) => JSON.parse(output(segscope, ["balance", paste, "--place", id, "--json"])).balance.tiers;
      const ours = new Map(segments.map((id) => [id, report(id)]));
      const tier = (id, name) => ours.get(id).find((tier) => tier.name === name);
      const hasEternity = cases[at].segments.some(({ id }) => id.includes(ETERNITY));
      return [
        ...druid.place.flatMap((entry) => [...placementFaults(entry, tier(entry.segment, entry.tier), hasEternity)]),
        ...druid.budgets.flatMap((budget) => budgetFaults(budget, tier(segments[0], budget.tier).budget)),
      ];
    });
}

function* placementFaults(druid, ours, hasEternity) {
  tally.placements++;
  const where = `${druid.segment} in ${druid.tier}`;
  // Druid rounds eternity's coordinates to about a second, and its own cost, which it adds and takes off, to 1/16.
  const [relative, ownRounding] = [hasEternity ? 5e-4 : 1e-9, 1e-15 * druid.selfCost];
  if (ours.choices.roundRobin !== druid.roundRobin)
    yield `${where}: round robin ${ours.choices.roundRobin}, not ${druid.roundRobin}`;
  for (const [at, [key, expected]] of Object.entries({ cost: druid, diskNormalized: druid.diskNormalized }).entries()) {
    for (const { server, [key]: cost } of ours.placement) {
      tally.costs++;
      const theirs = expected.costs[server];
      const isClose = Math.abs(cost - theirs) <= relative * Math.abs(theirs) + Math.max(1e-9, ownRounding);
      if ((cost === null) !== (theirs === null) || !isClose)
        yield `${where}: ${key} on ${server} is ${cost}, not ${theirs}`;
    }
    const { load, moves } = ours.choices.strategies[at];
    const move = moves.find(({ from }) => from === expected.moveFrom);
    for (const [choice, to] of [
      [load, expected.load],
      [move, expected.moveTo],
    ]) {
      tally.choices++;
      if (choice.to === to) continue;
      // Where Druid's own figures are equal, its tie-break decides, and ours must be the same.
      const [mine, theirs] = [choice.to, to].map((server) => expected.costs[server ?? choice.from]);
      const isRounding = hasEternity && Math.abs(mine - theirs) <= relative * Math.abs(theirs) + ownRounding;
      if (isRounding || (mine !== theirs && choice.tied.includes(to ?? choice.from))) tally.ties++;
      else yield `${where}: ${key} from ${choice.from} picks ${choice.to} (${mine}), not ${to} (${theirs})`;
    }
  }
}

function budgetFaults({ tier, ...druid }, ours) {
  tally.budgets++;
  // A tier that holds nothing has no budget of ours, and Druid examines nothing there.
  const isSame = ours ? Object.keys(druid).every((key) => ours[key] === druid[key]) : druid.examined === 0;
  return isSame ? [] : [`budget of ${tier}: ${JSON.stringify(ours)}, not ${JSON.stringify(druid)}`];
}

/** Drops an eighth of the segments at a time, or more, for as long as the case still differs. */
function shrink(failing) {
  const { segments, asked } = failing;
  const cuts = [2, 8].flatMap((parts) => Array.from({ length: parts }, (_, part) => (at) => at % parts !== part));
  const smaller = cuts
    .map((isKept) => segments.filter(({ id }, at) => isKept(at) || asked.includes(id)))
    .filter((kept) => kept.length < segments.length)
    .map((kept, at) => ({ ...failing, name: `candidate-${at}`, segments: kept }));
  const next = smaller[smaller.length > 0 ? compare(smaller).findIndex((faults) => faults.length > 0) : -1];
  return next ? shrink(next) : failing;
}
