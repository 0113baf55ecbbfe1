// The browser's API, shared by the script tag and the npm package.

import type * as api from "../package/segscope";
import { Connection } from "./connection";
import { SegScopeElement } from "./element";
import { feed } from "./feeding";
import { watchFences } from "./fences";
import { toSources } from "./input";
import { flatten, mayAnonymise, toOptions } from "./options";

/** Defines `<seg-scope>` and starts upgrading fenced blocks. Does nothing the second time. */
export function define() {
  if (customElements.get("seg-scope")) return;
  customElements.define("seg-scope", SegScopeElement);
  watchFences();
}

/** Analyses `input` in a worker. Resolves to the same object as `segscope --json`; rejects with a `SegscopeError`. */
export const analyze: typeof api.analyze = async (input, options) => {
  const worker = new Connection("full");
  try {
    if (mayAnonymise(toOptions(options))) await worker.call("keepPastes", []);
    for (const source of toSources(input)) await feed(worker.call, source);
    return await worker.call("report", [flatten(toOptions(options))]);
  } finally {
    worker.stop();
  }
};
