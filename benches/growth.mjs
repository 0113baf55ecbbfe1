// `node benches/growth.mjs [PATTERN]`: the command line's CPU time and peak memory for an input and for ten times it.
// Needs bash and GNU time. SEGSCOPE names a built program, and GROWTH_FLAGS adds flags such as `--anonymise`.

import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { root, run } from "../scripts/shell.mjs";
import { DAMAGE } from "./growth/damage.mjs";
import { OUTPUTS } from "./growth/outputs.mjs";

const FACTOR = 10;
/** Linear growth gives 10 and quadratic growth 100. Sorting and cache misses add a little. */
export const MOST_RATIO = 20;
const MOST_CPU_SECONDS = 10;
const MOST_MEMORY_KB = 2 << 20;

const folder = path.join(root, "target/bench/growth");

/** @typedef {{bytes: number, ms: number, megabytes: number}} Cost */

export function canMeasure() {
  return spawnSync("bash", ["-c", "command time -f %M true"]).status === 0;
}

/**
 * @param {RegExp} pattern chooses the workloads by name
 * @returns {Generator<{name: string, usual: Cost, tenfold: Cost}>}
 */
export function* measure(pattern = /./) {
  if (!process.env.SEGSCOPE) run("cargo", ["build", "--release"]);
  for (const workload of [...OUTPUTS, ...DAMAGE].filter(({ name }) => pattern.test(name))) {
    const [usual, tenfold] = [1, FACTOR].map((times) => cost(workload, times * workload.usual));
    yield { name: workload.name, usual, tenfold };
  }
}

/**
 * Of a run for the terminal and one for JSON: their CPU times added, and the larger peak.
 * @param {import("./growth/outputs.mjs").Workload} workload
 * @param {number} count
 * @returns {Cost}
 */
function cost({ make, flags = "" }, count) {
  const made = make(count);
  const pastes = Object.entries(typeof made === "string" || Buffer.isBuffer(made) ? { paste: made } : made);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [name, contents] of pastes) writeFileSync(path.join(folder, name), contents);
  const words = `${pastes.map(([name]) => name).join(" ")} ${flags} ${process.env.GROWTH_FLAGS ?? ""}`;
  const [terminal, json] = [words, `${words} --json`].map(timed);
  return {
    bytes: pastes.reduce((sum, [, contents]) => sum + Buffer.byteLength(contents), 0),
    ms: terminal.ms + json.ms,
    megabytes: Math.max(terminal.megabytes, json.megabytes),
  };
}

/**
 * A run that is refused, or stopped at a cap, has no figures.
 * @param {string} words
 */
function timed(words) {
  // bash counts milliseconds, and GNU time knows the peak.
  const script = `ulimit -t ${MOST_CPU_SECONDS} -v ${MOST_MEMORY_KB}; TIMEFORMAT='%3U %3S'; time command time -f %M "$0" ${words}`;
  const program = path.resolve(process.env.SEGSCOPE ?? path.join(root, "target/release/segscope"));
  const { status, stderr } = spawnSync("bash", ["-c", script, program], {
    cwd: folder,
    env: { ...process.env, LC_ALL: "C" },
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  if (status !== 0) {
    console.error(stderr.split("\n")[0].slice(0, 300));
    return { ms: Number.NaN, megabytes: Number.NaN };
  }
  const [kilobytes, user, system] = stderr.trim().split(/\s+/).slice(-3).map(Number);
  return { ms: (user + system) * 1000, megabytes: (kilobytes * 1024) / 1e6 };
}

if (process.argv[1] === import.meta.filename) {
  console.log("| Input | MB | CPU, ms | Ratio | Peak, MB | Ratio |\n|---|---|---|---|---|---|");
  for (const { name, usual, tenfold } of measure(new RegExp(process.argv[2] ?? ".", "i"))) {
    const figures = /** @type {const} */ (["ms", "megabytes"]).flatMap((key) => {
      const ratio = tenfold[key] / usual[key];
      const shown = ratio <= MOST_RATIO ? ratio.toFixed(1) : `**${ratio.toFixed(1)}**`;
      return [`${usual[key].toFixed(0)} → ${tenfold[key].toFixed(0)}`, shown];
    });
    const size = [usual, tenfold].map(({ bytes }) => (bytes / 1e6).toFixed(1)).join(" → ");
    console.log(`| ${[name, size, ...figures].join(" | ")} |`);
    if (figures.some((figure) => figure.startsWith("*"))) process.exitCode = 1;
  }
}
