// The worker's side. Its script is a glue function's text, bound to `glue`, followed by this file.

import type { Paste } from "./input";
import type { Engine, Exports, Problem } from "./wasm";

declare const glue: () => Exports;

export type Request = { id: number; method: string; args: unknown[] };
export type Reply = { id: number; result?: unknown; problem?: Problem; crash?: string };

let engine: Engine;
let memory: WebAssembly.Memory;
let queue = Promise.resolve();

self.onmessage = ({ data }: MessageEvent<Request>) => {
  queue = queue.then(() => answer(data));
};

async function answer(request: Request) {
  const { id } = request;
  try {
    const result = await perform(request);
    reply({ id, result }, result instanceof Uint8Array ? [result.buffer] : []);
  } catch (error) {
    // The engine throws plain objects on purpose; a real Error is a trap, after which its memory cannot be trusted.
    reply(error instanceof Error ? { id, crash: error.message } : { id, problem: error as Problem });
  }
}

async function perform({ method, args }: Request): Promise<unknown> {
  switch (method) {
    case "start": {
      const exports = glue();
      ({ memory } = await exports({ module_or_path: args[0] as WebAssembly.Module }));
      engine = new exports.Engine();
      return undefined;
    }
    case "members":
      return members();
    case "memory":
      return memory.buffer.byteLength;
    default:
      return Reflect.apply(engine[method as keyof Engine], engine, args);
  }
}

/** Those of the archive that was pushed. Making their files here spares the page that copy. */
function members(): Paste[] | undefined {
  return engine.unpack()?.map(([name, contents]) => {
    const isRead = contents instanceof Uint8Array;
    return { name, data: new File(isRead ? [contents] : [], name), ...(!isRead && { refusal: contents }) };
  });
}

function reply(message: Reply, transfer: Transferable[] = []) {
  self.postMessage(message, { transfer });
}
