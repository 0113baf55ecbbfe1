import type { ModuleName } from "./assets";
import { Connection, Stopped } from "./connection";
import { feed } from "./feeding";
import { type Paste, SegscopeError } from "./input";

/** Larger pastes go straight to the full module, which is built for speed rather than size. */
const LARGEST_FOR_CORE = 4_000_000;

/** A paste this large that needs the full module nearly always ends in a picture. */
const SMALLEST_HEAVY = 100_000;

export type Refusal = { paste: Paste; error: SegscopeError };
export type OnProgress = (text: string, fraction: number) => void;

/** One element's resident worker, and which pastes it has read. */
export class Analysis {
  /** Whether the full module has been given a large paste. */
  isHeavy = false;
  #connection: Connection | undefined;
  #read: Paste[] = [];
  #module: ModuleName = "core";
  #keepsPastes = false;

  /** The running worker; a new one has read nothing. */
  get connection(): Connection {
    if (!this.#connection || this.#connection.ended) {
      this.#connection = new Connection(this.#module);
      this.#read = [];
    }
    return this.#connection;
  }

  /** From now on, use the engine with every view and the exports. */
  needFullModule() {
    this.#module = "full";
    if (this.#connection?.module === "core") this.#connection.stop();
  }

  /** From now on, have the worker keep the pastes themselves, which anonymising needs. */
  needPastesKept() {
    if (this.#keepsPastes) return;
    this.#keepsPastes = true;
    this.needFullModule();
    this.stop();
  }

  /** Makes the worker hold exactly `pastes`, less those that it refuses. */
  async load(pastes: readonly Paste[], onProgress: OnProgress): Promise<Refusal[]> {
    if (pastes.some((paste) => paste.data.size > LARGEST_FOR_CORE)) this.needFullModule();
    if (this.#read.some((paste, index) => pastes[index] !== paste)) this.stop();
    const { connection } = this;
    if (this.#keepsPastes && this.#read.length === 0) await connection.call("keepPastes", []);
    const refusals: Refusal[] = [];
    for (const paste of pastes.slice(this.#read.length)) {
      this.isHeavy ||= connection.module === "full" && paste.data.size >= SMALLEST_HEAVY;
      onProgress(`Reading ${paste.name}`, -1);
      const report = (fraction: number) =>
        fraction < 1 ? onProgress(`Reading ${paste.name}`, fraction) : onProgress(`Analysing ${paste.name}`, -1);
      const outcome = await feed(connection.call, paste, report).catch((error) => {
        if (error instanceof SegscopeError) return error;
        throw error;
      });
      if (connection.ended) throw new Stopped();
      if (outcome !== true && connection.module === "core") {
        this.needFullModule();
        return this.load(pastes, onProgress);
      }
      if (outcome instanceof SegscopeError) refusals.push({ paste, error: outcome });
      else this.#read.push(paste);
    }
    return refusals;
  }

  stop() {
    this.#connection?.stop();
    this.#read = [];
  }
}
