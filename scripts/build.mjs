// `npm run build`: the release build into dist/. With --dev, a quick unoptimised one.

import { fileURLToPath } from "node:url";
import { run, say } from "./shell.mjs";
import { installTools } from "./tools.mjs";

export function build(isDev = process.argv.includes("--dev")) {
  installTools();
  say(isDev ? "Building dist/, unoptimised" : "Building dist/ (a few minutes the first time)");
  run("trunk", ["build", "--locked", ...(isDev ? [] : ["--release"])], 2);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) build();
