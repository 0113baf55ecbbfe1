// `npm run test:live`: segscope against Pinot's and Druid's own code. Each check also runs alone.

import { fail, outputOf, run, say } from "../../scripts/shell.mjs";

if (!outputOf("mvn", ["--version"])) fail("The live checks need JDK 17 and Maven.");
if (!process.env.SEGSCOPE) run("cargo", ["build", "--release", "--locked"]);
for (const check of ["routing", "balance", "plans"]) {
  say(`Live: ${check}`);
  run("node", [`tests/live/${check}.mjs`]);
}
