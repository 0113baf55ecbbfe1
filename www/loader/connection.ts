import workerSource from "built:worker";
import { compiled, type ModuleName } from "./assets";
import { type Paste, SegscopeError } from "./input";
import { GLUE } from "./modules";
import type { Engine } from "./wasm";
import type { Reply } from "./worker";

type Methods = Engine & {
  members(): Paste[] | undefined;
  memory(): number;
  start(module: WebAssembly.Module): void;
};
type Waiter = { resolve(result: never): void; reject(error: Error): void };

/** What calls are rejected with when their worker is stopped on purpose. */
export class Stopped extends Error {}

const BLOCKED = "it could not start; a Content-Security-Policy must allow `worker-src blob:`";
const scriptUrls: Partial<Record<ModuleName, string>> = {};

/** A worker that holds one engine. */
export class Connection {
  readonly module: ModuleName;
  /** Why the worker is gone, once it is. */
  ended: Error | undefined;
  #worker: Worker;
  #started: Promise<unknown>;
  #waiters = new Map<number, Waiter>();
  #lastId = 0;

  constructor(module: ModuleName) {
    this.module = module;
    // Only a classic worker from a blob URL works across origins and from file:// alike.
    scriptUrls[module] ??= URL.createObjectURL(
      new Blob([`const glue = ${GLUE[module]};\n`, workerSource], { type: "text/javascript" }),
    );
    this.#worker = new Worker(scriptUrls[module], { name: "segscope" });
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#crash(event.message || BLOCKED);
    };
    // The worker answers in order, so a call need not wait for the answer to `start`.
    const fail = (error: Error) => this.stop(error);
    this.#started = compiled(module).then((compiled) => void this.#send("start", [compiled]).catch(fail), fail);
  }

  call = async <Name extends keyof Methods>(
    method: Name,
    args: Parameters<Methods[Name]>,
    transfer?: Transferable[],
  ): Promise<ReturnType<Methods[Name]>> => {
    await this.#started;
    return this.#send(method, args, transfer);
  };

  /** Ends the worker at once, which is the only way to cancel its work and to give back its memory. */
  stop(reason: Error = new Stopped()) {
    this.ended ??= reason;
    this.#worker.terminate();
    for (const waiter of this.#waiters.values()) waiter.reject(this.ended);
    this.#waiters.clear();
  }

  #send(method: string, args: unknown[], transfer: Transferable[] = []): Promise<never> {
    if (this.ended) return Promise.reject(this.ended);
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      this.#waiters.set(id, { resolve, reject });
      this.#worker.postMessage({ id, method, args }, transfer);
    });
  }

  #receive({ id, result, problem, crash }: Reply) {
    const waiter = this.#waiters.get(id);
    if (crash !== undefined) return this.#crash(crash);
    this.#waiters.delete(id);
    if (problem) waiter?.reject(new SegscopeError(problem));
    else waiter?.resolve(result as never);
  }

  #crash(reason: string) {
    this.stop(new Error(`The analysis worker stopped: ${reason}`));
  }
}
