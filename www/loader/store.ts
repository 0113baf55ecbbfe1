// Saved cases in IndexedDB. Every call may reject: storage can be full, blocked or missing.

import type { Options } from "./options";

/** Stored by users, so every later release must open it. */
export interface SavedCase {
  version: 1;
  id: string;
  savedAt: number;
  title: string;
  /** What each paste holds. A record may lack it. */
  contents?: string[];
  pastes: { name: string; data: Blob }[];
  options: Options;
}

const DATABASE = "segscope";
const CASES = "cases";
const SETTINGS = "settings";

export const store = {
  /** Newest first. */
  list: async () =>
    (await request<SavedCase[]>(CASES, (cases) => cases.getAll())).sort((a, b) => b.savedAt - a.savedAt),
  put: (saved: SavedCase) => request(CASES, (cases) => cases.put(saved)),
  delete: (id: string) => request(CASES, (cases) => cases.delete(id)),
  clear: () => request(CASES, (cases) => cases.clear()),
  isOn: async () => (await request(SETTINGS, (settings) => settings.get("history"))) !== "off",
  setOn: (isOn: boolean) => request(SETTINGS, (settings) => settings.put(isOn ? "on" : "off", "history")),
};

async function request<Result>(name: string, make: (store: IDBObjectStore) => IDBRequest<Result>): Promise<Result> {
  const database = await open();
  return new Promise<Result>((resolve, reject) => {
    const transaction = database.transaction(name, "readwrite");
    const made = make(transaction.objectStore(name));
    // A full disk shows only when the transaction ends.
    transaction.oncomplete = () => resolve(made.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE, 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore(CASES, { keyPath: "id" });
      opening.result.createObjectStore(SETTINGS);
    };
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}
