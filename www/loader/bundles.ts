// Folders and archives become ordinary pastes before the session sees them. The rules are src/paste/folder's.

import { push } from "./feeding";
import { copied, MOST_BYTES, type Paste, SegscopeError } from "./input";
import type { Session } from "./session";
import type { Problem } from "./wasm";

const JUNK = /^(\..*|__MACOSX|Thumbs\.db|desktop\.ini)$/;
const ARCHIVE_ENDING = /\.(tar\.gz|tgz|tar|zip)$/;
const MOST_MEMBERS = 10_000;
/** A browser may follow a link back to a folder that holds it. */
const DEEPEST = 32;

/** The files of a folder or an archive, under their paths inside it. */
interface Bundle {
  name: string;
  members: Paste[];
}

/** `inputs` with each folder and archive replaced by its files, and no handle on a file left. `known` are the case's pastes. */
export async function expand(
  session: Session,
  inputs: readonly (Paste | FileSystemDirectoryEntry)[],
  known: readonly Paste[] = [],
): Promise<Paste[]> {
  const opened = await Promise.all(inputs.map((input) => ("data" in input ? unpack(session, input) : walk(input))));
  const areSeveral = opened.filter((item) => "members" in item).length > 1;
  const taken = new Set(known.map((paste) => paste.name));
  return opened.flatMap((item) => {
    if (!("members" in item)) return item;
    // Two clusters' bundles hold the same names.
    const folder = areSeveral || item.members.some((member) => taken.has(member.name)) ? `${item.name}/` : "";
    return item.members.map((member) => ({ ...member, name: folder + member.name }));
  });
}

/** A refused member is a `File` because it is still on the user's disk, and so need not be offered for saving. */
function refused(name: string, refusal: Problem): Paste {
  return { name, data: new File([], name), refusal };
}

async function unpack(session: Session, paste: Paste): Promise<Bundle | Paste> {
  if (!(await mayBeArchive(paste.data))) return copied(paste);
  try {
    const members = await session.ask(({ call }) => push(call, paste).then(() => call("members", [])), true);
    return members ? { name: paste.name.replace(ARCHIVE_ENDING, ""), members } : copied(paste);
  } catch (error) {
    if (!(error instanceof SegscopeError)) throw error;
    return refused(paste.name, { message: error.message, hint: error.hint ?? undefined });
  }
}

/** Spares plain text the full module. A file that cannot be read is refused later, with the reason. */
async function mayBeArchive(data: Blob): Promise<boolean> {
  const start = data.slice(0, 262).arrayBuffer();
  const text = String.fromCharCode(...new Uint8Array(await start.catch(() => new ArrayBuffer(0))));
  return text.startsWith("PK") || text.startsWith("\x1f\x8b") || text.slice(257) === "ustar";
}

async function walk(root: FileSystemDirectoryEntry): Promise<Bundle | Paste> {
  const members: Paste[] = [];
  const visit = async (entry: FileSystemEntry, path: string[]) => {
    const name = path.join("/");
    try {
      if (path.length > DEEPEST) throw new Error("it lies too deep, perhaps behind a link back to its own folder");
      if (entry.isDirectory) {
        for await (const inner of entriesOf(entry as FileSystemDirectoryEntry)) {
          if (members.length > MOST_MEMBERS) return;
          if (!JUNK.test(inner.name)) await visit(inner, [...path, inner.name]);
        }
      } else {
        if (ARCHIVE_ENDING.test(name)) throw new Error("an archive inside a folder is not opened; add it by itself");
        const data = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
        const isNested = (await mayBeArchive(data)) && !name.endsWith(".gz") && !name.endsWith(".xlsx");
        if (isNested) throw new Error("a compressed file inside a folder is only opened if it ends in `.gz`");
        members.push({ name, data });
      }
    } catch (error) {
      members.push(refused(name || root.name, { message: (error as Error).message }));
    }
  };
  await visit(root, []);
  const limits: [boolean, string][] = [
    [members.length === 0, "there is no file in it, hidden ones aside"],
    [members.length > MOST_MEMBERS, "it holds more than 10,000 files, which is the most that can be read"],
    [
      members.reduce((size, member) => size + member.data.size, 0) > MOST_BYTES,
      "this is larger than 1 GiB, which is the most that can be read",
    ],
  ];
  const message = limits.find(([isPassed]) => isPassed)?.[1];
  if (message) return refused(root.name, { message });
  const key = (paste: Paste) => paste.name.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  members.sort((a, b) => (key(a) < key(b) ? -1 : 1));
  return { name: root.name, members: await Promise.all(members.map(copied)) };
}

/** A reader gives a folder's entries in batches. */
async function* entriesOf(folder: FileSystemDirectoryEntry): AsyncGenerator<FileSystemEntry> {
  const reader = folder.createReader();
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length > 0; batch = await next()) yield* batch;
}
