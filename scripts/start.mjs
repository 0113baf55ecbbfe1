// `npm start`: makes a quick build of the app and serves it on loopback. PORT chooses the port.

import { existsSync } from "node:fs";
import path from "node:path";
import { build } from "./build.mjs";
import { serve } from "./serve.mjs";
import { root } from "./shell.mjs";

const folder = path.join(root, "dist");
// Optimising takes as long again, so a fresh clone is served before it.
const isFresh = !existsSync(folder);
await build(isFresh ? "first" : "quick");
const server = await serve(folder, { port: Number(process.env.PORT ?? 8080) }).catch((error) => {
  if (error.code !== "EADDRINUSE" || process.env.PORT) throw error;
  return serve(folder);
});
console.log(`\nsegscope is at ${server.url}  (Ctrl+C stops it)`);
if (isFresh) {
  await build("quick");
  console.log(`\nReload ${server.url} for the optimised build, which reads large files several times faster.`);
}
