import type { Data, Input, NamedData } from "../package/segscope";
import type { Engine, Problem } from "./wasm";

/** One paste or file. The element keeps it as a Blob, so that its worker can be replaced at any time. */
export interface Paste {
  name: string;
  data: Blob;
}

export function toPastes(input: Input): Paste[] {
  const isSeveral = Array.isArray(input) && input.length > 0 && input.every((item) => isRaw(item) || isNamed(item));
  return (isSeveral ? input : [input]).map((item: Data | NamedData, index) => {
    const data = isNamed(item) ? item.data : item;
    const name = isNamed(item) || item instanceof File ? item.name : `Paste ${index + 1}`;
    return { name, data: data instanceof Blob ? data : new Blob([isRaw(data) ? data : JSON.stringify(data)]) };
  });
}

function isRaw(item: unknown): item is BlobPart {
  return typeof item === "string" || item instanceof Blob || item instanceof ArrayBuffer || ArrayBuffer.isView(item);
}

function isNamed(item: unknown): item is NamedData {
  return typeof item === "object" && item !== null && Object.keys(item).sort().join() === "data,name";
}

/** Streams a paste into the engine, so that only the engine ever holds all of it. */
export async function feed(engine: Engine, paste: Paste, onProgress?: (fraction: number) => void): Promise<boolean> {
  try {
    engine.begin(paste.data.size);
    const reader = paste.data.stream().getReader();
    for (let done = 0, chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      engine.push(chunk.value);
      done += chunk.value.length;
      onProgress?.(done / paste.data.size);
    }
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) throw error;
    // A file can change or vanish after it was chosen.
    throw { source: paste.name, message: (error as Problem).message } satisfies Problem;
  }
  return engine.add(paste.name);
}

/** Why an input or an option could not be used. */
export class SegscopeError extends Error {
  override name = "SegscopeError";
  /** The name of the paste at fault. */
  source: string | null;
  line: number | null;
  column: number | null;
  /** How to get good input. */
  hint: string | null;

  constructor({ message, source, line, column, hint }: Problem) {
    super([source, line && `line ${line}, column ${column}`, message].filter(Boolean).join(": "));
    this.source = source ?? null;
    this.line = line ?? null;
    this.column = column ?? null;
    this.hint = hint ?? null;
  }
}
