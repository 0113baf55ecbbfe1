// Host pages for the embed, served from another origin than segscope's own files.

import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { serve } from "../../scripts/serve.mjs";
import { root } from "../../scripts/shell.mjs";
import { test as base, fixture } from "./support.js";

/** Where docs/embedding.md says that segscope's files are. */
const DOCUMENTED_SITE = "https://example.com/segscope/";

/** The first code block under a heading of docs/embedding.md, pointed at `site`. */
export function recipe(heading, site) {
  const manual = readFileSync(path.join(root, "docs/embedding.md"), "utf8");
  const below = manual.split(new RegExp(`^#+ ${heading}$`, "m"))[1];
  const code = /^(`{3,})\w*\n(.*?)^\1$/ms.exec(below)[2];
  return code.replaceAll(DOCUMENTED_SITE, site).replaceAll(new URL(DOCUMENTED_SITE).origin, new URL(site).origin);
}

/** Serves `body` as a page, beside plan.json, ideal.json and external.json. */
export async function serveHost(body, headers = {}) {
  const folder = mkdtempSync(path.join(tmpdir(), "segscope-host-"));
  writeFileSync(
    path.join(folder, "index.html"),
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>${body}`,
  );
  cpSync(fixture("captures/pinot-plans/sse/tie-scan-inverted-sorted.verbose.json"), path.join(folder, "plan.json"));
  for (const name of ["ideal.json", "external.json"]) {
    cpSync(fixture(`captures/pinot-routing/server-stopped/${name}`), path.join(folder, name));
  }
  const server = await serve(folder, { headers });
  const close = () => {
    server.close();
    rmSync(folder, { recursive: true });
  };
  return { url: server.url, close };
}

export const test = base.extend({
  /** Opens a host page. It gets segscope's script tag unless it has one. */
  host: async ({ page, site }, use) => {
    const servers = [];
    await use(async (body, headers) => {
      const script = body.includes("segscope.js") ? "" : `<script src="${site}segscope.js"></script>`;
      servers.push(await serveHost(script + body, headers));
      await page.goto(servers.at(-1).url);
    });
    for (const server of servers) server.close();
  },
});
