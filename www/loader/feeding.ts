// A source's bytes on their way into an engine. The page reads a file on while its worker works on the last piece.

import { chunksOf, SegscopeError, type Source, sizeOf } from "./input";
import type { Engine } from "./wasm";

/** Asks an engine, here or in a worker. */
export type Call = <Name extends "begin" | "push" | "add" | "beginInPieces" | "readPiece">(
  method: Name,
  args: Parameters<Engine[Name]>,
  transfer?: Transferable[],
) => Promise<ReturnType<Engine[Name]>>;

type OnProgress = (fraction: number) => void;

/** A case keeps a copy of a smaller paste, and so has to be given it whole. */
const LARGEST_KEPT = 16 << 20;
const MOST_PIECES_UNDER_WAY = 8;
const PROGRESS_STEP = 0.05;

/** Has a source read, and tells whether all of it was understood. */
export async function feed(call: Call, source: Source, onProgress?: OnProgress): Promise<boolean> {
  if (source.refusal) throw new SegscopeError({ ...source.refusal, source: source.name });
  if (await readInPieces(call, source, onProgress)) return true;
  await push(call, source, onProgress);
  return call("add", [source.name]);
}

/** Leaves all its bytes in the engine, which alone ever holds them. */
export async function push(call: Call, source: Source, onProgress?: OnProgress) {
  const size = sizeOf(source.data);
  const begun = call("begin", [source.name, size]);
  begun.catch(() => {});
  // Only a large one is refused, and a small one can be read while the worker starts.
  if (size > LARGEST_KEPT) await begun;
  for await (const _ of answers(call, "push", source, onProgress));
  await begun;
}

/** Has a large state or placement read while it arrives. False for any other paste, and for a damaged one. */
async function readInPieces(call: Call, source: Source, onProgress?: OnProgress): Promise<boolean> {
  const size = sizeOf(source.data);
  if (size <= LARGEST_KEPT || !(await call("beginInPieces", [source.name, size]))) return false;
  for await (const isAdded of answers(call, "readPiece", source, onProgress)) {
    if (isAdded !== false) return isAdded === true;
  }
  return false;
}

async function* answers(call: Call, method: "push" | "readPiece", source: Source, onProgress?: OnProgress) {
  const underWay: Promise<unknown>[] = [];
  let [sent, reported] = [0, 0];
  for await (const chunk of chunksOf(source)) {
    sent += chunk.length / sizeOf(source.data);
    const answer = call(method, [chunk], [chunk.buffer]);
    // After one has failed, the rest are not waited for.
    answer.catch(() => {});
    underWay.push(answer);
    if (underWay.length > MOST_PIECES_UNDER_WAY) yield await underWay.shift();
    if (sent - reported < PROGRESS_STEP) continue;
    reported = sent;
    onProgress?.(sent);
  }
  onProgress?.(1);
  for (const answer of underWay) yield await answer;
}
