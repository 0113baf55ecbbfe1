// Advice on a 100 MB log with 50,000 shapes, beside reading that log without it.

import { readFileSync } from "node:fs";
import path from "node:path";
import { root } from "../../scripts/shell.mjs";
import { commandLineMs } from "../harness.mjs";

const BYTES = 100e6;
const SHAPES = 50_000;
const CAPTURE = path.join(root, "tests/fixtures/captures/pinot-live/00-log");

/** The captured lines over and over. Each shape is one of theirs with an alias of its own. */
function generate() {
  const lines = readFileSync(path.join(CAPTURE, "broker.log"), "utf8").trimEnd().split("\n");
  return Array.from({ length: Math.ceil(BYTES / lines[0].length) }, (_, at) =>
    lines[at % lines.length]
      .replace(/requestId=\d+/, `requestId=${at}`)
      .replace(" FROM orders", ` FROM orders t${at % SHAPES}`),
  ).join("\n");
}

/** @param {import("../harness.mjs").Bench} bench */
export default async function (bench) {
  const table = ["config.json", "schema.json", "table-metadata.json"].map((name) => path.join(CAPTURE, name));
  const files = [bench.file("shapes.log", generate()), ...table];
  const [ours, reading] = commandLineMs([files, [...files, "--set", "advice=false"]], 7);
  bench.report({
    workload: "100 MB log of 50,000 shapes, with advice: native",
    ours,
    peer: ["without", reading],
    most: 1.5,
  });
}
