// A Kafka supervisor: dropped records, tasks without a slot, expired offsets, and Kafka down.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { until } from "../collect/cluster.mjs";
import { OVERLORD, snippet } from "./lab.mjs";

const SUPERVISOR = `${OVERLORD}/supervisor/events`;
const BROKER = "--bootstrap-server localhost:9092";

function supervise(lab, taskCount, replicas) {
  const dataSchema = {
    dataSource: "events",
    timestampSpec: { column: "time" },
    dimensionsSpec: { dimensions: ["id"] },
    granularitySpec: { segmentGranularity: "DAY", rollup: false },
  };
  const consumerProperties = { "bootstrap.servers": "localhost:9092" };
  const ioConfig = {
    type: "kafka",
    topic: "events",
    inputFormat: { type: "json" },
    consumerProperties,
    taskCount,
    replicas,
    useEarliestOffset: true,
    period: "PT5S",
    startDelay: "PT1S",
  };
  const tuningConfig = { type: "kafka", offsetFetchPeriod: "PT5S", maxSavedParseExceptions: 3 };
  lab.post(`${OVERLORD}/supervisor`, { type: "kafka", spec: { dataSchema, ioConfig, tuningConfig } });
}

const status = (lab, ...flags) => lab.report({ "status.json": lab.get(`${SUPERVISOR}/status`) }, ...flags);

/** The keys spread the records over the partitions. */
function produce(lab, first, count, broken = 0) {
  const value = (at) => (at < broken ? "not json" : JSON.stringify({ time: "2025-05-01T10:00:00Z", id: first + at }));
  const lines = Array.from({ length: count }, (_, at) => `${first + at}\t${value(at)}\n`);
  lab.kafka(`kafka.tools.ConsoleProducer ${BROKER} --topic events --property parse.key=true`, lines.join(""));
}

export async function checkSupervisor(lab) {
  lab.kafka(`org.apache.kafka.tools.TopicCommand ${BROKER} --create --topic events --partitions 3`);
  produce(lab, 0, 900, 30);
  // The indexer has three slots.
  supervise(lab, 3, 2);
  await until("three tasks wait", () => /^3 of 6 tasks/.test(status(lab).found("supervisor-tasks-waiting").title));
  assert.equal(lab.get(`${OVERLORD}/pendingTasks`).length, 3);
  await until("the broken records are counted", () => {
    const dropped = lab.report({ "bundle.txt": lab.bundle() }).found("supervisor-rows-dropped");
    return /dropped \d+ records/.test(dropped.title) && lab.run(snippet(dropped, /saved records/)).includes("not json");
  });
  supervise(lab, 1, 1);
  await until("all is read", () => lab.count("events") === 870 && status(lab).verdict.tone === "good");

  lab.post(`${SUPERVISOR}/suspend`, {});
  const isStored = () =>
    lab.get(`${OVERLORD}/tasks?state=running`).length + lab.get(`${OVERLORD}/pendingTasks`).length === 0;
  await until("the offsets are stored", () => isStored() && status(lab).found("ingestion-paused"));
  const ends = lab
    .run("kafka-get-offsets.sh --bootstrap-server $KAFKA --topic events 2>/dev/null")
    .match(/\d+$/gm)
    .map(Number);
  lab.ran.delete([...lab.ran].at(-1));
  produce(lab, 900, 600);
  const skips = [50, 0, 20];
  const partitions = skips.map((skip, partition) => ({ topic: "events", partition, offset: ends[partition] + skip }));
  writeFileSync(lab.file("delete.json"), JSON.stringify({ partitions, version: 1 }));
  lab.kafka(`org.apache.kafka.tools.DeleteRecordsCommand ${BROKER} --offset-json-file delete.json`);
  lab.run(snippet(status(lab).found("ingestion-paused"), /Resume/));

  let reset;
  await until("it is stuck", () => {
    reset = snippet(status(lab).found("supervisor-offsets-expired"), /Skip the deleted/);
    return reset.includes(ends.map((end, partition) => `${partition}:${end}`).join(" "));
  });
  const said = lab.run(reset);
  assert.deepEqual(said.match(/Partition \d skips \d+/g), ["Partition 0 skips 50", "Partition 2 skips 20"], said);
  await until("it has recovered", () => lab.count("events") === 870 + 600 - 70 && status(lab).verdict.tone === "good");
  assert.equal(lab.run(reset).trim(), "");
  assert.equal(lab.count("(SELECT id FROM events GROUP BY 1)"), 870 + 600 - 70);
  assert(status(lab, "--fail-on", "warning").passes);
  lab.control("stop", "kafka", "KILL");
}

export async function checkStreamOutage(lab) {
  await until("the outage is told", () => status(lab).verdict.tone === "error");
  console.log(`With Kafka down: ${status(lab).verdict.text}`);
}
