// Two modules, one answer: whatever is pasted, the core module hands over or describes the full module's screen.

import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../../scripts/shell.mjs";
import { test as base, dist, expect, fixtureText, openApp } from "./support.js";

const PARTNERS_OF_EACH = 3;
const MOST_REPORTED = 20;

const paste = (name, contents) => ({ name, bytes: Buffer.from(contents) });
const namesOf = (pastes) => pastes.map(({ name }) => name).join(", then ");
const lineOf = (name, index) => fixtureText(name).split("\n")[index];
const joined = (...pastes) =>
  paste(
    pastes.map(({ name }) => name).join(" above "),
    Buffer.concat(pastes.flatMap(({ bytes }) => [Buffer.from("\n\n"), bytes]).slice(1)),
  );

/** The cases that two pastes make. A case is a list of pastes. */
const together = (one, other) => [[joined(one, other)], [joined(other, one)], [one, other]];

/** Smallest first. */
const FIXTURES = ["tests/fixtures", "www/samples"]
  .flatMap((folder) => readdirSync(path.join(root, folder), { recursive: true }).map((name) => `${folder}/${name}`))
  .map((name) => name.replaceAll(path.sep, "/"))
  .filter((name) => statSync(path.join(root, name)).isFile() && !/\.md$|\/links\//.test(name))
  .sort()
  .map((name) => paste(name, readFileSync(path.join(root, name))))
  .sort((one, other) => one.bytes.length - other.bytes.length);

/** Short text is what gets taken for a remark. */
const LINES = [
  paste("a server's log line", lineOf("formats/query.log", 0)),
  paste("a broker's log line", lineOf("formats/query.log", 2)),
  paste("a coordinator's log line", lineOf("formats/coordinator.log", 0)),
  paste("a Kafka lag row", lineOf("formats/kafka-group.txt", 2)),
  paste("a Prometheus sample", lineOf("formats/kafka-exporter.prom", 1)),
  paste("a placement row", lineOf("formats/placement.csv", 3)),
  paste("a remark", "This is what we get since Tuesday."),
];

/** Starts a module's engine in Node. Its glue is built into the script, so it is taken from a worker that runs it. */
async function engineOf(worker, name) {
  const exports = new Function(`return ${await worker.evaluate("String(glue)")}`)()();
  await exports({ module_or_path: readFileSync(path.join(dist, `segscope-${name}.wasm`)) });
  return exports.Engine;
}

/** What an engine says of a case, or nothing if it refuses a paste. */
function answer(Engine, pastes, { mustReadAll }) {
  const engine = new Engine();
  try {
    for (const { name, bytes } of pastes) {
      engine.begin(name, bytes.length);
      engine.push(bytes);
      if (!engine.add(name) && mustReadAll) return undefined;
    }
    return { screen: Buffer.from(engine.screen([])), verdict: engine.verdict(), contents: engine.contents() };
  } catch (error) {
    // The engine refuses with plain objects. A real Error is a trap, which the loader takes for a crash.
    if (error instanceof Error) throw new Error(`${namesOf(pastes)}: ${error.message}`, { cause: error });
    return undefined;
  } finally {
    engine.free();
  }
}

/** An answer in a line, with the first texts of its screen that the other's lacks. */
function summary(answer, other) {
  if (!answer) return "refuses it";
  const texts = `${answer.screen}`.match(/[ -~]{12,}/g) ?? [];
  const own = texts.filter((text) => !other?.screen.includes(text.slice(1, -1))).slice(0, 2);
  return `reads [${answer.contents.join("; ")}], says "${answer.verdict}", alone has "${own.join(" | ").slice(0, 200)}"`;
}

/** `fewestAnswered` keeps a core module that hands everything over from passing. */
function expectOneAnswer({ core, full }, cases, fewestAnswered) {
  const mismatches = [];
  let answered = 0;
  for (const pastes of cases) {
    const ofCore = core(pastes);
    if (!ofCore) continue;
    answered++;
    const ofFull = full(pastes);
    if (ofFull?.screen.equals(ofCore.screen)) continue;
    mismatches.push({ case: namesOf(pastes), core: summary(ofCore, ofFull), full: summary(ofFull, ofCore) });
  }
  expect(mismatches.slice(0, MOST_REPORTED), `${mismatches.length} of ${answered} answers differ`).toEqual([]);
  expect(answered).toBeGreaterThanOrEqual(fewestAnswered);
}

/** The smallest fixture of each format, which is known by its file type and by what the full module calls it. */
function representatives(fixtures, full) {
  const formats = new Map();
  for (const fixture of fixtures) {
    const contents = full([fixture])?.contents[0].replace(/\d[\d,]*/g, "");
    const format = fixture.name.includes("/formats/") ? fixture.name : `${path.extname(fixture.name)} ${contents}`;
    if (!formats.has(format)) formats.set(format, fixture);
  }
  return [...formats.values()];
}

const test = base.extend({
  modules: [
    async ({ browser, site }, use) => {
      const page = await browser.newPage();
      // The app starts with the core's worker, and replaces it once it is idle.
      await page.addInitScript(() => {
        Worker.prototype.terminate = () => {};
      });
      await openApp(page, site);
      await expect.poll(() => page.workers().length, { timeout: 60_000 }).toBe(2);
      const [Core, Full] = [await engineOf(page.workers()[0], "core"), await engineOf(page.workers()[1], "full")];
      await page.close();
      await use({
        core: (pastes) => answer(Core, pastes, { mustReadAll: true }),
        full: (pastes) => answer(Full, pastes, { mustReadAll: false }),
      });
    },
    { scope: "worker" },
  ],
});

const acceptedBy = (core) => FIXTURES.filter((fixture) => core([fixture]));

test("every fixture alone", ({ modules }) => {
  const cases = FIXTURES.map((fixture) => [fixture]);
  expectOneAnswer(modules, cases, 100);
});

test("every fixture that the core module reads, with one of every format", ({ modules }) => {
  const formats = representatives(FIXTURES, modules.full);
  const accepted = acceptedBy(modules.core);
  const typical = representatives(accepted, modules.full);
  // All cases of all pairs would take a minute, so most pairs get one, in turn.
  const cases = accepted.flatMap((one, row) =>
    formats.flatMap((other, column) =>
      together(one, other).filter((_, at, all) => typical.includes(one) || at === (row + column) % all.length),
    ),
  );
  expectOneAnswer(modules, cases, 500);
});

test("every fixture, with a few that the core module reads", ({ modules }) => {
  const partners = representatives(acceptedBy(modules.core), modules.full);
  const inTurn = (index) =>
    Array.from({ length: PARTNERS_OF_EACH }, (_, at) => partners[(index + at) % partners.length]);
  const cases = FIXTURES.flatMap((one, index) => inTurn(index).flatMap((other) => together(one, other)));
  expectOneAnswer(modules, cases, 500);
});

test("one line of another format, above or below what the core module reads", ({ modules }) => {
  const aboveAndBelow = (fixture) => LINES.flatMap((line) => [[joined(line, fixture)], [joined(fixture, line)]]);
  const cases = acceptedBy(modules.core).flatMap((fixture) => [[fixture], ...aboveAndBelow(fixture)]);
  expectOneAnswer(modules, cases, 100);
});

test("SQL above the first rows of a Druid CSV", ({ modules }) => {
  const sql = paste("SQL", "SELECT server, segment_id FROM sys.server_segments;");
  const starts = FIXTURES.filter(({ name }) => name.endsWith(".csv")).flatMap(({ name, bytes }) =>
    [1, 2, 3, 5].map((count) => paste(`${count} lines of ${name}`, `${bytes}`.split("\n", count).join("\n"))),
  );
  expectOneAnswer(modules, [[sql], ...starts.map((start) => [joined(sql, start)])], 1);
});

test("a plan in another encoding, or compressed, is handed over", ({ modules }) => {
  const text = "BROKER_REDUCE(limit:10)\n  FILTER_FULL_SCAN(operator:EQ,predicate:city = 'Tromsø')\n";
  expectOneAnswer(modules, [[paste("UTF-8", text)]], 1);
  const utf16 = (text) => Buffer.from(text, "utf16le");
  const copies = [
    paste("UTF-16LE", utf16(`\ufeff${text}`)),
    paste("UTF-16BE", utf16(`\ufeff${text}`).swap16()),
    paste("UTF-16LE without a byte order mark", utf16(text)),
    paste("Windows-1252", Buffer.from(text, "latin1")),
    paste("gzip", gzipSync(text)),
  ];
  const readBy = (module) => copies.filter((copy) => module([copy])).map(({ name }) => name);
  expect(readBy(modules.full)).toEqual(copies.map(({ name }) => name));
  expect(readBy(modules.core)).toEqual([]);
});
