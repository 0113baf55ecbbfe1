// A static file server on loopback, for `npm start`, the browser tests and the benchmarks.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".mjs": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * @param {string} folder
 * @param {{port?: number, headers?: Record<string, string>}} [settings] port 0 takes any free one
 * @returns {Promise<{url: string, close: () => void}>}
 */
export function serve(folder, { port = 0, headers = {} } = {}) {
  const server = createServer(async (request, response) => {
    try {
      const wanted = decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname);
      const file = path.join(folder, wanted.endsWith("/") ? `${wanted}index.html` : wanted);
      if (path.relative(folder, file).startsWith("..")) throw new Error("outside the folder");
      const body = await readFile(file);
      const type = TYPES[path.extname(file)] ?? "text/plain; charset=utf-8";
      response.writeHead(200, { "Content-Type": type, "Cache-Control": "no-cache", ...headers }).end(body);
    } catch {
      response.writeHead(404, headers).end("Not found");
    }
  });
  return new Promise((resolve, reject) => {
    server.once("error", reject).listen(port, "127.0.0.1", () => {
      const address = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({ url: `http://127.0.0.1:${address.port}/`, close: () => server.close().closeAllConnections() });
    });
  });
}
