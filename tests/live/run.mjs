// `npm run test:live`: segscope against Pinot's and Druid's own code. `-- CHECK...` chooses among the checks.

import { fail, outputOf, run, say } from "../../scripts/shell.mjs";

const CHECKS = ["routing", "balance", "plans", "collect", "repair", "fixes", "advice", "druid"];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : CHECKS;

if (!chosen.every((check) => CHECKS.includes(check))) fail(`The checks are ${CHECKS.join(", ")}.`);
if (!outputOf("mvn", ["--version"])) fail("The live checks need JDK 17 and Maven.");
if (!process.env.SEGSCOPE) run("cargo", ["build", "--release", "--locked"]);
for (const check of chosen) {
  say(`Live: ${check}`);
  run("node", [`tests/live/${check}.mjs`]);
}
