// Placement: the guide's commands, an outage, an unloaded datasource, a decommissioning and compaction.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { segscope, until } from "../collect/cluster.mjs";
import { COORDINATOR, snippet } from "./lab.mjs";

const DAYS = 90;
const configure = (lab, change) => lab.post(`${COORDINATOR}/config`, change);
const config = (lab) => lab.get(`${COORDINATOR}/config`);
const row = (report, name) => report.availability.datasources.find((own) => own.name === name);
const replicas = (lab, server) => lab.count(`sys.server_segments WHERE server = '${server}'`);
const isIdle = (lab) =>
  Object.values(lab.get(`${COORDINATOR}/loadqueue?simple`)).every(
    (own) => own.segmentsToLoad + own.segmentsToDrop === 0,
  );

/** Holds the placement still, so that two answers are of one moment. */
async function pause(lab) {
  configure(lab, { pauseCoordination: true });
  let calm = 0;
  await until("the queues are empty", () => {
    calm = isIdle(lab) ? calm + 1 : 0;
    return calm > 3;
  });
}

export async function checkPlacement(lab) {
  await lab.load("clicks", DAYS);
  await lab.whole();
  await pause(lab);
  lab.report({ "rules.json": lab.get(`${COORDINATOR}/rules`) });
  const guide = execFileSync(segscope, [lab.file("rules.json")], { encoding: "utf8" }).split("What to paste")[1];
  const commands = guide.match(/(?:^ {4}.*\n)+/gm).map((block) => block.replaceAll(/^ {4}/gm, "").trim());
  const [full, counts] = commands.filter((command) => command.startsWith("SELECT"));
  const tier = (pastes) => lab.report(pastes).balance.tiers[0];
  const expected = tier({ "full.json": lab.sql(full) });
  assert.equal(
    expected.servers.reduce((sum, server) => sum + server.replicas, 0),
    2 * DAYS,
  );
  lab.run(commands.find((command) => command.includes("servers?full")));
  for (const paste of [lab.sql(counts), lab.sh("cat servers.json")]) {
    const { score, finiteCost } = tier({ "other.json": paste });
    assert(Math.abs(finiteCost / expected.finiteCost - 1) < 1e-9 && Math.abs(score - expected.score) < 1e-6);
  }
  for (const query of [full, counts]) lab.ran.add(query);

  const word = lab.run(commands.find((command) => command.startsWith("for call")));
  const log = lab.sh("grep 'Need to move' coordinator.log");
  const report = lab.report({ "full.json": lab.sql(full), "word.txt": word, "runs.log": log });
  assert.deepEqual(
    lab.alarms(report).filter((id) => id !== "disk-skew"),
    ["coordination-paused"],
  );
  assert.equal(report.balance.tiers[0].budget.cap, Number(/max=(\d+)\]\.\n$/.exec(log)[1]));
  const before = config(lab);
  lab.run(snippet(report.found("coordination-paused"), /Resume/));
  assert.deepEqual(config(lab), { ...before, pauseCoordination: false });
}

export async function checkOutage(lab) {
  await lab.whole();
  await pause(lab);
  const down = (...servers) => lab.placement(...servers.flatMap((server) => ["--down", server]));
  assert.equal(down("hist-1").found("stop-loses-data"), undefined);
  assert.deepEqual(
    lab.placement().availability.restartBatches.map((batch) => batch.length),
    [1, 1, 1],
  );
  const foretold = Number(
    /`clicks` would lose (\d+)/.exec(down("hist-1", "hist-2").found("stop-loses-data").evidence)[1],
  );

  const held = lab.count("sys.server_segments WHERE server = 'hist-1:8091' AND segment_id LIKE 'clicks%'");
  lab.control("stop", "hist-1", "KILL");
  await until("hist-1 is missed", () => row(lab.placement(), "clicks").shortOfReplicas === held);
  assert.equal(lab.count("clicks"), 4 * DAYS);
  assert.equal(lab.placement().found("segments-short-of-replicas").severity, "warning");

  lab.control("stop", "hist-2", "KILL");
  await until("hist-2 is missed", () => replicas(lab, "hist-2:8092") === 0);
  assert.equal(lab.count("clicks"), 4 * (DAYS - foretold));
  const outage = lab.placement();
  assert.deepEqual([outage.verdict.tone, row(outage, "clicks").onNoServer], ["error", foretold]);
  lab.run(snippet(outage.found("segments-on-no-server"), /Resume/));
  await until(
    "the last historical has it all",
    () => lab.count("clicks") === 4 * DAYS && !lab.placement().found("segments-on-no-server"),
  );
  assert.match(
    lab.placement().found("segments-short-of-replicas").evidence,
    /wants 2 replicas in `_default_tier`, which has 1/,
  );

  for (const number of ["1", "2"]) lab.control("historical", number, "_default_tier", "100m");
  await lab.whole();
  console.log(`Foretold ${foretold} segments lost with two historicals down, and so it was.`);
}

export async function checkUnloaded(lab) {
  const old = { type: "dropByInterval", interval: "2000-01-01T00:00:00.000Z/2001-01-01T00:00:00.000Z" };
  lab.post(`${COORDINATOR}/rules/archive`, [old, { type: "loadForever", tieredReplicants: { cold: 1 } }]);
  await lab.load("archive", 12);
  const report = lab.placement();
  assert.equal(report.verdict.text, "All 12 segments of `archive` are on no server");
  const finding = report.found("segments-on-no-server");
  assert.match(finding.evidence, /names the tier `cold`, which has no active historical/);
  lab.run(snippet(finding, /Or load it in `_default_tier`/));
  const [kept, changed] = lab.get(`${COORDINATOR}/rules/archive`);
  assert.deepEqual([kept, changed.tieredReplicants], [old, { _default_tier: 1 }]);
  await lab.whole();
  await until("it can be queried", () => lab.count("archive") === 4 * 12);
}

export async function checkDecommissioning(lab) {
  configure(lab, { decommissioningNodes: ["gone:8099"] });
  const [server] = lab.placement().availability.neverSafe;
  const loss = lab.placement("--down", server).found("stop-loses-data");
  assert.match(loss.evidence, /`archive` would lose/);
  lab.run(snippet(loss, /Drain/));
  assert.deepEqual(config(lab).decommissioningNodes.sort(), ["gone:8099", server]);
  await until("it is drained", () =>
    /is drained and can be stopped/.test(lab.placement().found("historical-decommissioning").title),
  );
  assert.equal(replicas(lab, server), 0);
  await lab.whole();
  const report = lab.placement("--down", server);
  assert.deepEqual([report.verdict.tone, report.found("empty-server")], ["good", undefined]);
  lab.control("stop", server.split(":")[0], "KILL");
  assert.deepEqual([lab.count("archive"), lab.count("clicks")], [4 * 12, 4 * DAYS]);
}

export async function checkCompaction(lab) {
  const finding = lab.placement().found("segments-need-compaction");
  assert.equal(finding.title, "Compaction could turn 90 segments of `clicks` into 3");
  const rows = () => lab.sql('SELECT __time, city, "user" FROM clicks ORDER BY __time');
  const [command, before] = [snippet(finding, /Compact `clicks`/), rows()];
  // Forced runs can compact a month twice, and `loadstatus` counts the version that was never loaded until it is unused.
  configure(lab, { millisToWaitBeforeDeleting: 0 });
  lab.run(command);
  const own = { ...lab.get(`${COORDINATOR}/config/compaction/clicks`), taskPriority: 30 };
  lab.post(`${COORDINATOR}/config/compaction`, own);
  lab.run(command);
  assert.equal(lab.get(`${COORDINATOR}/config/compaction/clicks`).taskPriority, 30);
  // The newest month waits until it is a day old.
  await until("two months are compacted", () => {
    lab.post(`${COORDINATOR}/compaction/compact`, {});
    return lab.count("sys.segments WHERE datasource = 'clicks' AND is_active = 1") === 2 + 31;
  });
  await lab.whole();
  assert.deepEqual(rows(), before);
}
