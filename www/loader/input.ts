import type { Data, Input, NamedData } from "../package/segscope";
import { nextTask } from "./task";
import type { Problem } from "./wasm";

/** One paste or file. The element keeps it as a Blob, so that its worker can be replaced at any time. */
export interface Paste {
  name: string;
  data: Blob;
  /** Why a member of a folder or an archive could not be had. */
  refusal?: Problem;
  /** Given by the app when it first shows the paste, and the same in every tab. */
  id?: string;
}

/** An input that is read only once, and so need not be copied into a Blob. */
export interface Source {
  name: string;
  data: Blob | Uint8Array<ArrayBuffer>;
  refusal?: Problem;
}

/** The most that the engine reads. */
export const MOST_BYTES = 1 << 30;

/** Copies are kept small, so that the browser reuses their memory. */
const COPY_BYTES = 512 << 10;
const LARGEST_COPIED_FIRST = 16 << 20;
const UNREADABLE = "it was changed or moved after it was chosen; if it is still being written, give a copy of it";

export function toPastes(input: Input): Paste[] {
  return toSources(input).map(({ name, data }) => ({ name, data: data instanceof Blob ? data : new Blob([data]) }));
}

/** The number of a paste that has no name of its own. */
export function numberOf(paste: { name: string }): number | undefined {
  return Number(/^Paste (\d+)$/.exec(paste.name)?.[1]) || undefined;
}

export function toSources(input: Input): Source[] {
  const isSeveral = Array.isArray(input) && input.length > 0 && input.every((item) => isRaw(item) || isNamed(item));
  return (isSeveral ? input : [input]).map((item: Data | NamedData, index) => {
    const name = isNamed(item) || item instanceof File ? item.name : `Paste ${index + 1}`;
    return { name, data: contentsOf(isNamed(item) ? item.data : item) };
  });
}

function contentsOf(data: Data): Source["data"] {
  if (data instanceof Blob) return data;
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
  return new TextEncoder().encode(typeof data === "string" ? data : JSON.stringify(data));
}

/** A source's bytes in pieces that the receiver may keep. The browser reads a file on while a piece is used. */
export async function* chunksOf({ name, data }: Source): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  if (data instanceof Blob) {
    const reader = data.stream().getReader();
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    } catch {
      // A stream does not say why it broke off.
      throw new SegscopeError({ source: name, message: UNREADABLE });
    } finally {
      reader.cancel().catch(() => {});
    }
  } else {
    for (let start = 0; start < data.length; start += COPY_BYTES) yield data.slice(start, start + COPY_BYTES);
  }
}

/** The large files that are still to be copied. */
const handles = new WeakSet<Blob>();
const uncopied = new WeakSet<Blob>();

/**
 * A `File` is only a handle: once the file changes on disk, it cannot be read. This gives one that holds the bytes.
 * A copy would double the wait for a large one, so that is left to `copyLargeFiles`.
 */
export async function copied(paste: Paste): Promise<Paste> {
  if (!(paste.data instanceof File) || paste.data.size > MOST_BYTES) return paste;
  if (paste.data.size <= LARGEST_COPIED_FIRST) return { ...paste, data: await copyOf(paste.data) };
  handles.add(paste.data);
  return paste;
}

/** For once they are on screen. */
export async function copyLargeFiles(pastes: readonly Paste[]) {
  for (const paste of pastes) {
    if (!handles.delete(paste.data)) continue;
    const data = await copyOf(paste.data as File);
    if (data === paste.data) uncopied.add(data);
    paste.data = data;
  }
}

/** Whether it is a large file whose copy failed. */
export function isUncopied(paste: Paste): boolean {
  return uncopied.has(paste.data);
}

async function copyOf(file: File): Promise<File> {
  try {
    const parts: Blob[] = [];
    for await (const chunk of chunksOf({ name: file.name, data: file })) {
      parts.push(new Blob([chunk]));
      // A stream that has its next piece ready would keep the page from everything else.
      await nextTask();
    }
    const data = new File(parts, file.name);
    // A browser that has no room for a Blob says so only when it is read.
    await data.slice(-1).arrayBuffer();
    return data;
  } catch {
    // The handle may still do. If not, it is refused with the reason.
    return file;
  }
}

export function sizeOf(data: Source["data"]): number {
  return data instanceof Blob ? data.size : data.length;
}

function isRaw(item: unknown): item is BlobPart {
  return typeof item === "string" || item instanceof Blob || item instanceof ArrayBuffer || ArrayBuffer.isView(item);
}

function isNamed(item: unknown): item is NamedData {
  return typeof item === "object" && item !== null && Object.keys(item).sort().join() === "data,name";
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
