// `npm start`: makes a quick build of the app and serves it on loopback. PORT chooses the port.

import path from "node:path";
import { build } from "./build.mjs";
import { serve } from "./serve.mjs";
import { root } from "./shell.mjs";

await build("quick");
const folder = path.join(root, "dist");
const server = await serve(folder, { port: Number(process.env.PORT ?? 8080) }).catch((error) => {
  if (error.code !== "EADDRINUSE" || process.env.PORT) throw error;
  return serve(folder);
});
console.log(`\nsegscope is at ${server.url}  (Ctrl+C stops it)`);
