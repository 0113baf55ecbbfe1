// The npm package's entry for Node, and the report's schema. Installs are in tests/packages.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import Ajv from "ajv/dist/2020.js";
import { analyze, SegscopeError } from "segscope";
import { root } from "../../scripts/shell.mjs";
import { dist, fixture } from "./support.js";

/** `cargo test` leaves it there. */
const COMMAND = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/segscope");
const MODEL = { view: "ingestion", "ingestion.tab": "explain" };
const SEGMENT = "audit_2025-02-13T00:00:00.000Z_2025-02-14T00:00:00.000Z_2025-02-14T00:31:30.536Z";

/** The samples in `folder` whose names start with `start`. */
function samples(folder, start = "") {
  const full = path.join(root, "www/samples", folder);
  return readdirSync(full)
    .filter((name) => name.startsWith(start))
    .map((name) => path.join(full, name));
}

const named = (files) => files.map((file) => ({ name: path.basename(file), data: readFileSync(file) }));

/** Files, options, and a part of the report that they must fill. */
const CASES = [
  [samples("plan", "segments-differ"), { verbose: true }, "plans.0.variants.1"],
  [samples("plan", "slow-join"), {}, "stages.0.operators.0"],
  [samples("plan", "queries.log"), {}, "queries.9.requestId"],
  [[fixture("captures/pinot-plans/runs/trace.json")], {}, "queries.0.trace.servers.0"],
  [[fixture("captures/pinot-plans/release-0.11/run-syntax-error.json")], {}, "queries.0.exceptions.0"],
  [
    [...samples("plan", "segments-differ.json"), ...samples("plan", "not-reloaded.explain")],
    { compare: true },
    "comparison.parts.0",
  ],
  [samples("routing/upsert"), { requestId: 2n ** 62n + 1n, verbose: true }, "routing.0.request.requestId"],
  [samples("routing/rebalance"), {}, "maintenance.servers.0"],
  [samples("balance", "piled"), { moves: 3, place: SEGMENT }, "balance.tiers.0.placement.0"],
  [samples("ingestion", "backlog"), {}, "ingestion.partitions.0.flow.inflow"],
  [samples("ingestion", "outage"), { ...MODEL, interrupt: "offload" }, "ingestion.retry.after"],
  [samples("ingestion", "group"), { ...MODEL, "ingestion.model": "schedule" }, "ingestion.schedule.runs.0"],
];

/** The published schema allows keys of later releases; today's reports must have none. */
const closed = (_, part) => (part?.properties && part.required ? { additionalProperties: false, ...part } : part);
const schema = JSON.parse(readFileSync(path.join(dist, "report.schema.json"), "utf8"), closed);
const validate = new Ajv({ allowUnionTypes: true }).compile(schema);

function expectToFitSchema(report) {
  validate(report);
  expect(validate.errors).toBeNull();
}

for (const [files, options, filled] of CASES) {
  test(`a report with ${filled} fits the schema and equals --json`, async () => {
    const report = await analyze(named(files), options);
    expect(report).toHaveProperty(filled, expect.anything());
    expectToFitSchema(report);

    const flags = Object.entries(options).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
    const run = { cwd: path.dirname(files[0]), encoding: "utf8", maxBuffer: 1 << 26 };
    const names = files.map((file) => path.basename(file));
    expect(report).toEqual(JSON.parse(execFileSync(COMMAND, ["--json", ...flags, ...names], run)));
  });
}

test("a statistic of the wrong kind is unknown, so that the report keeps its types", async () => {
  const report = await analyze({ exceptions: [], numDocsScanned: "many", partialResult: 3, timeUsedMs: 7 });
  expect(report.queries[0]).toMatchObject({ numDocsScanned: null, partialResult: null, timeUsedMs: 7 });
  expectToFitSchema(report);
});

test("bad input and bad options are refused, and the next call works", async () => {
  const refusal = await analyze({ name: "notes.txt", data: "nonsense" }).catch((error) => error);
  expect(refusal).toBeInstanceOf(SegscopeError);
  expect(refusal).toMatchObject({ source: "notes.txt", line: 1, column: 1, hint: expect.stringContaining("curl") });
  const table = named(samples("routing/upsert"));
  await expect(analyze(table, { down: ["Server_absent"] })).rejects.toThrow("Server_absent");
  expect((await analyze(table)).routing[0].unavailableSegments).toBe(14);
});
