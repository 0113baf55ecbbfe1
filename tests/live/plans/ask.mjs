// Runs inside the cluster's own network: starts Pinot on FOLDER/table, explains each of FOLDER/queries.json with and
// without verbose into FOLDER/answers.json, and stops Pinot.

import { spawn } from "node:child_process";
import { openSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { fail, root } from "../../../scripts/shell.mjs";

const inFolder = (name) => path.join(process.argv[2], name);
const cluster = spawn(path.join(root, "tests/oracles/run"), ["pinot-cluster", inFolder("table"), inFolder("work")], {
  cwd: inFolder("."),
  env: { JAVA_OPTS: "-Xmx2g -XX:TieredStopAtLevel=1", ...process.env },
  stdio: ["ignore", "pipe", openSync(inFolder("pinot.log"), "w")],
});
// Pinot's shutdown hooks wait for each other, and its data is thrown away.
process.on("exit", () => cluster.kill("SIGKILL"));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const broker = await new Promise((resolve) => {
  cluster.on("exit", () => fail(`Pinot stopped. See ${inFolder("pinot.log")}`));
  createInterface(cluster.stdout).on("line", (line) => line.startsWith("READY ") && resolve(line.slice(6)));
});

const answers = [];
for (const sql of JSON.parse(readFileSync(inFolder("queries.json"), "utf8"))) {
  answers.push({ sql, verbose: await explain(sql, true), plain: await explain(sql, false) });
}
writeFileSync(inFolder("answers.json"), JSON.stringify(answers));
process.exit(0);

async function explain(query, isVerbose) {
  const sql = `SET explainPlanVerbose=${isVerbose}; SET timeoutMs=60000; EXPLAIN PLAN FOR ${query}`;
  const headers = { "Content-Type": "application/json" };
  return (await fetch(broker, { method: "POST", headers, body: JSON.stringify({ sql }) })).json();
}
