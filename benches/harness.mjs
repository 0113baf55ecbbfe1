// Measures the built app in Chromium. A suite in suites/ exports a function that takes a Bench.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";
import { CHROMIUM_FLAGS, findChromium } from "../scripts/browser.mjs";
import { serve } from "../scripts/serve.mjs";
import { root, run } from "../scripts/shell.mjs";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {HTMLElement & {data: unknown, options: object, memory(): Promise<number>}} Scope */
/**
 * One line of the results. With a peer, `most` bounds the ratio ours/peer; without one, our own figure.
 * @typedef {{workload: string, ours: number, unit?: string, peer?: [string, number], most?: number}} Result
 */

const REPEATS = Number(process.env.BENCH_REPEATS ?? 5);
const LONGEST_TASK_MS = 50;
/** Chromium spends most of a second on a new window and its spare processes, which no page can change. */
const SETTLE_MS = 1000;

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/**
 * The median time of the release command line for each list of arguments, run in turn.
 * @param {string[][]} commands
 * @param {number} repeats
 */
export function commandLineMs(commands, repeats) {
  run("cargo", ["build", "--release"]);
  const time = (/** @type {string[]} */ args) => {
    const start = performance.now();
    execFileSync(path.join(root, "target/release/segscope"), args, { stdio: "ignore" });
    return performance.now() - start;
  };
  const runs = Array.from({ length: repeats }, () => commands.map(time));
  return commands.map((_, at) => median(runs.map((times) => times[at])));
}

export class Bench {
  /** @type {string[]} */
  rows = [];

  /**
   * @param {import("@playwright/test").Browser} browser
   * @param {{url: string, close(): void}} server
   */
  constructor(browser, server) {
    this.browser = browser;
    this.server = server;
  }

  static async start() {
    const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS });
    return new Bench(browser, await serve(path.join(root, "dist")));
  }

  async stop() {
    await this.browser.close();
    this.server.close();
  }

  /** @param {Result} result */
  report({ workload, ours, unit = "ms", peer, most }) {
    const shown = (/** @type {number} */ value) =>
      Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 6 });
    const ratio = peer && ours / peer[1];
    const target = most === undefined ? "" : peer ? `≤ ${shown(most)}` : `≤ ${shown(most)} ${unit}`;
    const met = most === undefined ? "" : (ratio ?? ours) <= most ? "yes" : "**no**";
    const beside = peer ? `${peer[0]}: ${shown(peer[1])} ${unit}` : "";
    const row = `| ${workload} | ${shown(ours)} ${unit} | ${beside} | ${ratio ? shown(ratio) : ""} | ${target} | ${met} |`;
    console.error(row);
    this.rows.push(row);
  }

  /**
   * Writes a generated input under target/, and gives its path.
   * @param {string} name
   * @param {string | Uint8Array} contents
   */
  file(name, contents) {
    const file = path.join(root, "target/bench", name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, contents);
    return file;
  }

  /** A blank window with an empty cache, once the browser has finished opening it. */
  async blankPage() {
    const page = await this.browser.newPage({ viewport: { width: 1280, height: 900 } });
    await page.waitForTimeout(SETTLE_MS);
    return page;
  }

  /** A fresh, empty app. */
  async page() {
    const page = await this.blankPage();
    await page.goto(this.server.url);
    await page.locator("seg-scope[state=empty] textarea").waitFor();
    return page;
  }

  /**
   * From files given to a fresh app until the result is painted. Medians, alternating with the peer if one is wanted:
   * TextDecoder and JSON.parse on the same files. `readMs` is the browser's own time to read the files, which `ms`
   * includes and `parseMs` does not.
   * @param {string[]} files
   */
  async load(files, { withJsonParse = false } = {}) {
    /** @type {Record<string, number>[]} */
    const runs = [];
    for (let run = 0; run < REPEATS; run++) {
      const page = await this.page();
      const ours = await this.open(page, files);
      await page.close();
      runs.push({ ...ours, ...(withJsonParse ? await this.#jsonParse(files) : {}) });
    }
    const of = (/** @type {string} */ key) => median(runs.map((run) => run[key]));
    return {
      files,
      ms: of("ms"),
      longestWaitMs: of("longestWaitMs"),
      memoryBytes: of("memoryBytes"),
      parseMs: of("parseMs"),
      readMs: of("readMs"),
    };
  }

  /**
   * From bytes in a fresh page's memory to the finished report of `analyze()`, the start of its worker and the loading
   * of its module included, beside TextDecoder and JSON.parse on the same bytes. Medians of alternating first calls.
   * @param {string[]} files
   */
  async analyze(files) {
    /** @param {boolean} isPeer */
    const time = async (isPeer) => {
      const page = await this.page();
      await choose(page, files);
      const ms = await page.evaluate(async (isPeer) => {
        const picker = /** @type {HTMLInputElement} */ (document.querySelector("body > input"));
        const inputs = [];
        for (const file of picker.files ?? []) inputs.push({ name: file.name, data: await file.arrayBuffer() });
        const start = performance.now();
        if (isPeer) inputs.map(({ data }) => JSON.parse(new TextDecoder().decode(data)));
        else await Reflect.get(window, "segscope").analyze(inputs);
        return performance.now() - start;
      }, isPeer);
      await page.close();
      return ms;
    };
    const runs = [];
    for (let run = 0; run < REPEATS; run++) runs.push([await time(false), await time(true)]);
    return { ms: median(runs.map(([ours]) => ours)), parseMs: median(runs.map(([, peer]) => peer)) };
  }

  /**
   * Reports the longest main-thread task of a `load`, from further loads under Chromium's tracing, which slows them.
   * The Long Tasks API sees nothing under 50 ms.
   * @param {string} workload
   * @param {{files: string[], longestWaitMs: number}} loaded
   */
  async reportLongestTask(workload, { files, longestWaitMs }) {
    const runs = [];
    for (let run = 0; run < REPEATS; run++) {
      const page = await this.page();
      await this.browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
      await this.open(page, files);
      runs.push(longestTask(JSON.parse(String(await this.browser.stopTracing())).traceEvents));
      await page.close();
    }
    this.report({ workload: `${workload}: longest main-thread task`, ours: median(runs), most: LONGEST_TASK_MS });
    this.report({ workload: `${workload}: longest wait of a timer`, ours: longestWaitMs });
  }

  /**
   * Gives files to the app in `page`, as a drop does, and waits until the result is painted.
   * @param {Page} page
   * @param {string[]} files
   */
  async open(page, files) {
    await choose(page, files);
    return page.evaluate(async () => {
      const scope = /** @type {Scope} */ (document.querySelector("seg-scope"));
      const picker = /** @type {HTMLInputElement} */ (document.querySelector("body > input"));
      const files = [...(picker.files ?? [])];
      let [last, longestWaitMs] = [performance.now(), 0];
      const ticker = setInterval(() => {
        longestWaitMs = Math.max(longestWaitMs, performance.now() - last);
        last = performance.now();
      }, 4);
      const start = performance.mark("drop").startTime;
      await new Promise((resolve, reject) => {
        scope.addEventListener("ready", resolve);
        scope.addEventListener("error", (event) => reject(Reflect.get(event, "detail")));
        scope.data = files;
      });
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      const ms = performance.now() - start;
      await new Promise((resolve) => setTimeout(resolve, 10));
      clearInterval(ticker);
      return { ms, longestWaitMs, memoryBytes: await scope.memory() };
    });
  }

  /**
   * The median time from setting options, as a click or slider does, until the answer is in the DOM and laid out.
   * @param {Page} page
   * @param {Record<string, string | number | string[]>[]} changes applied one after another
   */
  async answer(page, changes) {
    const times = await page.evaluate(async (changes) => {
      const scope = /** @type {Scope} */ (document.querySelector("seg-scope"));
      const times = [];
      for (const options of changes) {
        await new Promise((resolve) => setTimeout(resolve, 60));
        const start = performance.now();
        await new Promise((resolve, reject) => {
          scope.addEventListener("ready", resolve, { once: true });
          scope.addEventListener("error", (event) => reject(Reflect.get(event, "detail")), { once: true });
          scope.options = options;
        });
        scope.getBoundingClientRect();
        times.push(performance.now() - start);
      }
      return times;
    }, changes);
    return median(times);
  }

  /** @param {string[]} files */
  async #jsonParse(files) {
    const page = await this.blankPage();
    await choose(page, files);
    const times = await page.evaluate(async () => {
      const picker = /** @type {HTMLInputElement} */ (document.querySelector("body > input"));
      const files = [...(picker.files ?? [])];
      const start = performance.now();
      const buffers = [];
      for (const file of files) buffers.push(await file.arrayBuffer());
      const read = performance.now();
      const values = buffers.map((buffer) => JSON.parse(new TextDecoder().decode(buffer)));
      return { readMs: read - start, parseMs: performance.now() - read, count: values.length };
    });
    await page.close();
    return times;
  }
}

/**
 * In milliseconds of the clock, on the page's thread from the drop on.
 * @param {{name: string, pid: number, tid: number, ts: number, dur?: number}[]} events
 */
function longestTask(events) {
  const drop = events.find((event) => event.name === "drop");
  const tasks = events.filter(
    ({ name, pid, tid, ts, dur = 0 }) =>
      name.endsWith("RunTask") && drop && pid === drop.pid && tid === drop.tid && ts + dur >= drop.ts,
  );
  if (tasks.length === 0) throw new Error("The trace holds no task of the page");
  return tasks.reduce((longest, { dur = 0 }) => Math.max(longest, dur), 0) / 1000;
}

/**
 * Gets real, disk-backed File objects into a page.
 * @param {Page} page
 * @param {string[]} files
 */
async function choose(page, files) {
  await page.evaluate(() => {
    document.querySelector("body > input")?.remove();
    document.body.append(
      Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true }),
    );
  });
  await page.locator("body > input").setInputFiles(files);
}
