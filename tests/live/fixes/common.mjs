// The table, its 22 slow queries, and how their answers and costs are compared.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { root } from "../../../scripts/shell.mjs";

export const segscope = process.env.SEGSCOPE ?? path.join(root, "target/release/segscope");
export const oracle = path.join(root, "tests/oracles/pinot-live");
export const shapes = readFileSync(path.join(import.meta.dirname, "shapes.tsv"), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split("\t"));

export const counted = (filter) => `SELECT COUNT(*), SUM(quantity) FROM orders WHERE ${filter}`;
/** Each is rewritten as a range. */
export const TIME_TESTS = [
  counted("DATETRUNC('HOUR', ts) > 1717999200001"),
  counted("DATETRUNC('hour', ts) <= 1717999200000"),
  counted("DATETRUNC('MINUTE', ts) BETWEEN 1717999200001 AND 1718085600000"),
  counted("NOT DATETRUNC('WEEK', ts) = 1717372800000 AND quantity > 3"),
  counted("DATETRUNC('QUARTER', ts) >= 1711929600000"),
  counted("DATETRUNC('MONTH', ts) < 1717977600000"),
  counted("ToEpochDays(ts) = 19885 OR country = 'NZ'"),
  counted("ToEpochHours(ts) >= 477230"),
  counted("YEAR(ts) = 2024"),
  counted("ToDateTime(ts, 'yyyyMMdd') = '20240611'"),
  counted("ToDateTime(ts, 'yyyy-MM-dd HH') < '2024-06-10 07'"),
];

/** The folder of a table, which `script` writes once. */
export function table(name, script = `fixes/${name}.py`) {
  const folder = path.join(root, "target/live", name);
  if (!existsSync(path.join(folder, "built"))) {
    execFileSync("python3", [path.join(root, "tests/live", script), folder]);
  }
  return folder;
}

export const explained = (sql) => `SET explainPlanVerbose=true; ${sql.replace("SELECT", "EXPLAIN PLAN FOR SELECT")}`;

/** Writes each paste to a file, and gives the files. */
export function save(name, pastes) {
  const folder = path.join(root, "target/live/fixes", name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return Object.entries(pastes).map(([file, content]) => {
    writeFileSync(path.join(folder, file), typeof content === "string" ? content : JSON.stringify(content));
    return path.join(folder, file);
  });
}

/** The text that `segscope fix` prints, and the statement in it with its label. */
export function printed(args) {
  const text = execFileSync(segscope, ["fix", ...args], { encoding: "utf8" });
  const [, label, lines] = /^(?:Then run|Run) this instead \((.*)\):\n((?: {2}.*\n)+)/m.exec(text) ?? [];
  return { text, changes: [...text.matchAll(/^ {2}\[x\] (.*)/gm)].map((match) => match[1]), label, sql: lines?.trim() };
}

/** Sums of doubles differ in their last digits with the order of adding. */
export function rows(response) {
  const { columnNames } = response.resultTable.dataSchema;
  // `SELECT *` also gives the new columns, as their change says.
  const isOwn = (_, at) => !(columnNames.includes("note") && columnNames[at].includes("_"));
  const rounded = (value) => (typeof value === "number" ? Number(value.toFixed(4)) : value);
  return response.resultTable.rows.map((row) => row.filter(isOwn).map(rounded));
}

/** The operators of an EXPLAIN, without what differs by chance. */
export function operators(response) {
  const texts = response.resultTable.rows.map(([text]) =>
    text.replace(/^(PLAN_START|PROJECT|SELECT\w*|TRANSFORM\w*)\(.*/, "$1"),
  );
  return [...new Set(texts)].sort();
}
