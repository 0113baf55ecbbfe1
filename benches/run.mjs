// `npm run bench [SUITE...]`: every target beside its peer, in one run. `--no-build` uses dist/ as it is.

import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { build } from "../scripts/build.mjs";
import { say } from "../scripts/shell.mjs";
import { Bench } from "./harness.mjs";

const wanted = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
const folder = new URL("suites/", import.meta.url);
const suites = readdirSync(folder).map((file) => file.replace(".mjs", ""));

if (!process.argv.includes("--no-build")) await build();
const bench = await Bench.start();
try {
  for (const suite of suites.filter((suite) => wanted.length === 0 || wanted.includes(suite))) {
    say(suite);
    await (await import(`${folder}${suite}.mjs`)).default(bench);
  }
} finally {
  await bench.stop();
}

console.log(`\n${cpus().length} × ${cpus()[0].model}, Chromium ${bench.browser.version()}\n`);
console.log("| Workload | segscope | Peer | Ratio | Target | Met |\n|---|---|---|---|---|---|");
for (const row of bench.rows) console.log(row);
