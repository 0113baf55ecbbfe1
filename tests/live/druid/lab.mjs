// A live Druid, segscope's reports on it, and a shell in which their commands run as printed.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { segscope, until } from "../collect/cluster.mjs";

export const COORDINATOR = "localhost:8888/druid/coordinator/v1";
export const OVERLORD = "localhost:8888/druid/indexer/v1";
export const DAY = 86_400_000;

export function labOf(cluster) {
  const file = (name) => path.join(cluster.work, name);
  const java = `java -XX:TieredStopAtLevel=1 -cp '${readFileSync(file("kafka.classpath"), "utf8").trim()}'`;
  // Kafka's own script is a wrapper around this class.
  writeFileSync(file("kafka-get-offsets.sh"), `#!/bin/sh\nexec ${java} org.apache.kafka.tools.GetOffsetShell "$@"\n`, {
    mode: 0o755,
  });
  const ran = new Set();
  const lab = {
    ...cluster,
    ran,
    file,
    kafka: (words, input = "") => {
      writeFileSync(file("input.txt"), input);
      return cluster.sh(`${java} ${words} <input.txt 2>/dev/null`);
    },
    sql: (query, more = {}) => cluster.post("localhost:8888/druid/v2/sql", { query, ...more }),
    count: (from) => lab.sql(`SELECT COUNT(*) AS n FROM ${from}`)[0]?.n ?? 0,
    /** Runs a command as it was handed out. */
    run(command) {
      ran.add(command);
      return cluster.sh(`ROUTER=localhost:8888 KAFKA=localhost:9092 SUPERVISOR=events PATH=/srv:$PATH
exec 2>&1; { ${command}
} </dev/null || :`);
    },
    /** Saves each paste, and gives segscope's report. Every command in it that only reads is run too. */
    report(pastes, ...flags) {
      const files = Object.entries(pastes).map(([name, paste]) => {
        writeFileSync(file(name), typeof paste === "string" ? paste : JSON.stringify(paste));
        return file(name);
      });
      const { stdout, stderr, status } = spawnSync(segscope, [...flags, ...files, "--json"], { encoding: "utf8" });
      assert(stdout, stderr);
      const report = { ...JSON.parse(stdout), passes: status === 0 };
      for (const { text } of report.findings.flatMap(({ snippets }) => snippets)) {
        if (!/^curl -s "[^"]+"$/.test(text) || ran.has(text)) continue;
        assert.equal(JSON.parse(lab.run(text)).error, undefined, text);
      }
      return { ...report, found: (id) => report.findings.find((finding) => finding.id === id) };
    },
    bundle: (...flags) => cluster.sh(execFileSync(segscope, ["collect", "druid", ...flags], { encoding: "utf8" })),
    /** Without the supervisor, whose stream is stopped for most of the run. */
    placement: (...flags) => lab.report({ "bundle.txt": lab.bundle("--table", "clicks") }, "balance", ...flags),
    alarms: (report) => report.findings.filter(({ severity }) => severity !== "info").map(({ id }) => id),
    async load(dataSource, days) {
      const rows = Array.from({ length: days * 4 }, (_, at) => ({
        time: Date.UTC(2025, 0, 1) + (at * DAY) / 4,
        city: `city-${at % 7}`,
        user: `user-${at % 13}`,
      }));
      const inputSource = { type: "inline", data: rows.map((row) => JSON.stringify(row)).join("\n") };
      const dataSchema = {
        dataSource,
        timestampSpec: { column: "time" },
        dimensionsSpec: { dimensions: ["city", "user"] },
        granularitySpec: { segmentGranularity: "DAY", rollup: false },
      };
      const ioConfig = { type: "index", inputSource, inputFormat: { type: "json" } };
      cluster.post(`${OVERLORD}/task`, { type: "index", spec: { dataSchema, ioConfig } });
      const judged = `sys.segments WHERE datasource = '${dataSource}' AND replication_factor >= 0`;
      await until(`${dataSource} is published`, () => lab.count(judged) === days);
    },
    /** Waits until the coordinator and segscope agree that nothing is missing. */
    async whole() {
      await until("nothing is missing", () => {
        const missing = Object.values(cluster.get(`${COORDINATOR}/loadstatus?full`)).flatMap(Object.values);
        if (missing.some((count) => count > 0)) return false;
        const { datasources, restartBatches } = lab.placement().availability;
        return restartBatches && datasources.every((row) => !row.onNoServer && !row.shortOfReplicas);
      });
    },
  };
  return lab;
}

export function snippet(finding, label) {
  const found = finding?.snippets.find((own) => label.test(own.label));
  assert(found, `no ${label} in ${JSON.stringify(finding)}`);
  return found.text;
}
