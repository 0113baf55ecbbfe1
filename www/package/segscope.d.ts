// The npm package's API. It needs either the DOM's types or Node's, not both.

import type { DeclaredOptions } from "./options.js";
import type { Report } from "./report.js";

export type * from "./report.js";

/** Analyses `input`. Resolves to the same object as `segscope --json`; rejects with a `SegscopeError`. */
export function analyze(input: Input, options?: OptionsInit): Promise<Report>;

/** Text, bytes, a file, or a response that is already parsed. */
export type Data = string | ArrayBuffer | ArrayBufferView | Blob | object;

/** A name containing `ideal` or `external` chooses that slot. */
export type NamedData = { name: string; data: Data };

/** One input or several. A list counts as several only if every item is text, bytes, a file or named data. */
export type Input = Data | NamedData | readonly (Data | NamedData)[];

/** The command line's flags in camel case, and any key that its `--set` takes. */
export interface OptionsInit extends DeclaredOptions {
  // These keep the narrower types with which they were released.
  /** Every plan, not only the one that Pinot chooses. */
  verbose?: boolean | null;
  /** Adds up broker responses. */
  merge?: boolean | null;
  /** Compares the two inputs, as `segscope diff` does. */
  compare?: boolean | null;
  /** Servers that are stopped gracefully. */
  down?: string | readonly string[] | null;
  /** The request whose servers are wanted. Past 2^53, give a bigint or a string. */
  requestId?: number | bigint | string | null;
  /** The segment whose cost on every server is wanted. */
  place?: string | null;
  [key: string]: string | number | bigint | boolean | readonly string[] | null | undefined;
}

/** Why an input or an option could not be used. */
export class SegscopeError extends Error {
  private constructor();
  /** The name of the paste at fault. */
  source: string | null;
  line: number | null;
  column: number | null;
  /** How to get good input. */
  hint: string | null;
}

/** The `detail` of each event. None bubbles. */
export interface SegScopeEvents {
  ready: { options: Record<string, string> };
  error: Error;
  select: { operator?: { name: string; text: string }; options?: Record<string, string> };
}

/** What `<seg-scope>` has beyond any other element. */
export interface SegScopeMembers {
  /** The input, in place of `src` or inline data. */
  data: Input | undefined;
  /** The choices in force. Setting it lays the given ones over them. */
  get options(): Record<string, string>;
  set options(options: OptionsInit);
  /** The report on what is shown. */
  report(): Promise<Report>;
  /** The peak size of the worker's wasm memory, in bytes. */
  memory(): Promise<number>;
}

type Listen = <Type extends keyof SegScopeEvents>(
  type: Type,
  listener: (event: Event & { detail: SegScopeEvents[Type] }) => void,
  options?: Parameters<EventTarget["addEventListener"]>[2],
) => void;

/** `HTMLElement`, where the DOM's types are loaded. */
type DomElement = typeof globalThis extends { HTMLElement: { prototype: infer Element } } ? Element : EventTarget;

export type SegScopeElement = SegScopeMembers & { addEventListener: Listen; removeEventListener: Listen } & DomElement;

declare global {
  interface HTMLElementTagNameMap {
    "seg-scope": SegScopeElement;
  }
}
