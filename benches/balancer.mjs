// `node benches/balancer.mjs [WORKLOAD...]`: our wasm balancer beside Druid's real CostBalancerStrategy on the JVM, and
// beside the four implementations that Druid compared in 2023. One thread each; building the index is included.
//
//   --rounds=N    Druid's timed rounds, after a short warm-up (default 1). Ours is the median of 5.
//   --full        Run A to D to the end. Otherwise each stops after 2 s and is scaled up, shown with "~".
//   --reuse       Take Druid's answers from the last run.
//
// Times are CPU time, which other load disturbs less than wall time.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { root, run } from "../scripts/shell.mjs";

export const LEAST_SPEEDUP = 50;
const OUR_ROUNDS = 5;
const BASELINE_MS = 2000;
const WORKLOADS = [
  "120,000 hours × 1",
  "1,000 hours × 120",
  "6,000 days × 20",
  "6,000 days × 200",
  "6,000 days × 200",
  "3,000 days × 40 × 10 datasources",
];

/** @typedef {Record<"generate" | "build" | "build_baseline" | "examine" | "follow", (...args: number[]) => number>} Module */

/** Measures each workload in turn. */
export function* measure({ numbers = [1, 2, 3, 4, 5, 6], rounds = 1, isFull = false, isReusing = false } = {}) {
  const compiled = compile();
  for (const number of numbers) {
    const wasm = /** @type {Module} */ (new WebAssembly.Instance(compiled).exports);
    const druid = askDruid(number, rounds, isReusing);
    const moves = wasm.generate(number);
    wasm.build();
    const outcomes = druid.to.map((to, at) => wasm.follow(at, to));
    const [same, tied, different] = [0, 1, 2].map((kind) => outcomes.filter((outcome) => outcome === kind).length);
    if (different > 0) process.exitCode = 1;
    const ours = Array.from({ length: OUR_ROUNDS }, () => time(wasm, wasm.build, moves, Infinity).ms);
    const limit = isFull ? Infinity : BASELINE_MS;
    yield {
      name: `${WORKLOADS[number - 1]}, ${moves.toLocaleString("en")} moves`,
      ours: ours.toSorted((a, b) => a - b)[OUR_ROUNDS >> 1],
      druid: druid.buildCpuMs + druid.evaluateCpuMs,
      rounds: druid.rounds,
      baselines: [0, 1, 2, 3].map((letter) => time(wasm, () => wasm.build_baseline(letter), moves, limit)),
      choices: { same, tied, different },
    };
  }
}

/** With the profile of the full module. */
function compile() {
  const target = "wasm32-unknown-unknown";
  const features = ["--no-default-features", "--features", "balance"];
  run("cargo", ["build", "--example", "balancer", "--target", target, "--profile", "fast", ...features], 2);
  return new WebAssembly.Module(readFileSync(path.join(root, "target", target, "fast/examples/balancer.wasm")));
}

/**
 * @param {number} number
 * @param {number} rounds
 * @param {boolean} isReusing
 * @returns {{rounds: number, buildCpuMs: number, evaluateCpuMs: number, to: number[]}}
 */
function askDruid(number, rounds, isReusing) {
  const file = path.join(root, `target/bench/druid-${number}.json`);
  if (!isReusing || !existsSync(file)) {
    const oracle = path.join(root, "tests/oracles/run");
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(
      file,
      execFileSync(oracle, ["druid", "bench", `${number}`, `${rounds}`], { stdio: ["ignore", "pipe", 2] }),
    );
  }
  return JSON.parse(readFileSync(file, "utf8"));
}

/**
 * @param {Module} wasm
 * @param {() => unknown} build
 * @param {number} moves
 * @param {number} limitMs
 */
function time(wasm, build, moves, limitMs) {
  const now = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
  const start = now();
  build();
  const built = now();
  let done = 0;
  while (done < moves && (limitMs === Infinity || now() - built < limitMs)) wasm.examine(done++);
  return { ms: built - start + ((now() - built) * moves) / done, isScaled: done < moves };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const words = process.argv.slice(2);
  const numbers = words.filter((word) => /^[1-6]$/.test(word)).map(Number);
  const results = measure({
    numbers: numbers.length > 0 ? numbers : undefined,
    rounds: Number(words.find((word) => word.startsWith("--rounds="))?.split("=")[1] ?? 1),
    isFull: words.includes("--full"),
    isReusing: words.includes("--reuse"),
  });
  const shown = (/** @type {number} */ ms) => Math.round(ms).toLocaleString("en");
  console.log("| Workload (CPU ms) | A | B | C | D | Druid (rounds) | segscope | Faster | Same, tied, different |");
  console.log("|---|---|---|---|---|---|---|---|---|");
  for (const { name, baselines, druid, rounds, ours, choices } of results) {
    const letters = baselines.map(({ ms, isScaled }) => (isScaled ? "~" : "") + shown(ms));
    const faster = `${Math.floor(druid / ours)}×${druid / ours < LEAST_SPEEDUP ? " (missed)" : ""}`;
    const cells = [
      name,
      ...letters,
      `${shown(druid)} (${rounds})`,
      shown(ours),
      faster,
      Object.values(choices).join(", "),
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}
