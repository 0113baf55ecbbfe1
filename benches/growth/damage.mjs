// Damaged outputs, and text that only looks as if it held one.

import { gzipSync } from "node:zlib";
import { lines, list, logLine, placed, placement, STATISTICS } from "./outputs.mjs";

const state = (/** @type {number} */ count, indent = 2) => JSON.stringify({ OFFLINE: placed(count, 12) }, null, indent);
const wrapped = (/** @type {string} */ text) => text.replace(/.{80}/g, "$&\n");
const run = JSON.stringify(STATISTICS);
const rows = (/** @type {number} */ segments) => placement({ segments }).trimEnd().split("\n");

/** Each makes a paste of about `count` records. @type {Record<string, (count: number) => string | Buffer>} */
const DAMAGED = {
  "Cut off": (count) => state(count).slice(0, -40),
  "Start missing": (count) => state(count).slice(60),
  "Start missing, on one line": (count) => state(count, 0).slice(60),
  "Wrapped JSON": (count) => wrapped(state(count, 0)),
  "Wrapped log": (count) => wrapped(lines(count / 4, (at) => logLine(at, 8))),
  "Missing commas": (count) => state(count).replaceAll(",", ""),
  "Single quotes": (count) => state(count, 0).replaceAll('"', "'"),
  "Curly quotes": (count) => state(count, 0).replace(/"([^"]*)"/g, "“$1”"),
  "Comments and elisions": (count) => state(count).replaceAll("},", "}, // why?\n..."),
  "A prefix on each line": (count) => state(count).replace(/^/gm, "pinot-0 | "),
  "Quoted in mail": (count) => state(count).replace(/^/gm, "> "),
  "Escaped twice": (count) => JSON.stringify(JSON.stringify(state(count, 0))),
  "HTML entities": (count) => `<pre>${state(count).replaceAll('"', "&quot;")}</pre>`,
  "Colour codes and CRLF": (count) => state(count).replaceAll("\n", "\x1b[0m\r\n"),
  "UTF-16": (count) => Buffer.from(state(count), "utf16le"),
  "Windows-1252": (count) => Buffer.from(state(count).replaceAll("orders", "données"), "latin1"),
  "gzip, cut off": (count) => gzipSync(state(count), { level: 1 }).subarray(0, -99),
  "HTML table, unclosed cells": (count) =>
    `<table>${rows(count / 2)
      .map((row) => `<tr><td>${row.replaceAll(",", "<td>")}`)
      .join("")}`,
  "CSV, unclosed quotes": (count) =>
    rows(count / 2)
      .join("\n")
      .replaceAll("\nR,", '\nR,"'),
  "Small documents": (count) => lines(count / 4, (at) => `Run ${at}:\n\`\`\`\n${run}\n\`\`\``),
  "Small documents on one line": (count) => run.repeat(count / 4),
  "Small documents, each cut off": (count) => lines(count / 4, () => `${run.slice(0, -9)}\n`),
};

/** Each is repeated after a response, once on one giant line and once with a line each. */
const JUNK = {
  "Prose with braces": "see {a} and [b], {c ",
  "Unknown JSON": '{"a": [1]} or ',
  "Unclosed objects": '{"a":',
  "Unclosed lists": "[[1,",
  "Closing brackets": '"a": 1}]',
  "Unclosed quotes": '{"a": "b ',
  "Unclosed curly quotes": "{“a ",
  "Unclosed escaped quotes": '{\\"a\\": ',
  "Unclosed comments": '{"a": /* ',
  "Unclosed tuples": "('a', ",
  "Unclosed fences": "``` a ",
  "Unclosed tags": '<table><td><b class="',
  "Unclosed operators": "FILTER_AND(a:[",
  "Unclosed SQL": "SELECT a FROM ('",
  "Unclosed log fields": "requestId=1,table=a,timeMs=(",
  "Unclosed labels": 'kafka_consumergroup_lag{a="',
  "Blank space": "    ",
};

/** @type {import("./outputs.mjs").Workload[]} */
export const DAMAGE = [
  ...Object.entries(DAMAGED).map(([name, make]) => ({ name, usual: 8000, make })),
  ...Object.entries(JUNK).map(([name, junk]) => ({
    name,
    usual: 10_000,
    make: (/** @type {number} */ count) => ({
      line: `${run}\n\n${junk.repeat(count)}`,
      lines: `${run}\n\n${list(count, () => junk).join("\n")}`,
    }),
  })),
];
