// What src/web exports. Options cross the boundary as a flat list of keys and values.

import type { Report } from "../package/report";

/** Instantiates the module when called, and then holds its exports. */
export interface Exports {
  (source: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
  Engine: new () => Engine;
  mount(root: HTMLElement, host: Host, isApp: boolean): Ui;
}

/** src/web/engine.rs. A method that fails throws a `Problem`. */
export interface Engine {
  begin(name: string, size: number): void;
  push(chunk: Uint8Array): void;
  /** Reads the bytes pushed since `begin`, and tells whether all of them were understood. */
  add(name: string): boolean;
  screen(options: string[]): Uint8Array;
  /** The verdict of the last screen, or nothing if its view has no input. */
  verdict(): string;
  /** What each of its pastes holds. */
  contents(): string[];
  rows(table: Uint8Array, start: number, end: number): Uint8Array;
  withoutResultRows(bytes: Uint8Array): Uint8Array;
  // The rest is only in the full module.
  /** Whether a paste is worth trying to read while it arrives. */
  beginInPieces(name: string, size: number): boolean;
  /** Whether the paste has now been added. Nothing if it cannot be read so, and must be pushed whole. */
  readPiece(piece: Uint8Array): boolean | undefined;
  /** In place of `add`: the members of the archive that was pushed, or nothing if it is none. */
  unpack(): [name: string, contents: Uint8Array<ArrayBuffer> | Problem][] | undefined;
  /** Starts a case that the option `anonymise` can be asked of however large it grows. */
  keepPastes(): void;
  decodeLink(fragment: string): [names: string[], pastes: Uint8Array[], options: string[]];
  report(options: string[]): Report;
  find(words: string): Uint8Array;
  exportBlock(table: Uint8Array, format: "csv" | "svg", isDark: boolean): string;
  download(options: string[]): string;
  exportScreen(format: "markdown" | "html"): string;
  share(names: string[], pastes: Uint8Array[], options: string[]): Shared;
  exportShared(names: string[], pastes: Uint8Array[], options: string[], format: "markdown" | "html" | "text"): string;
  free(): void;
}

export interface Shared {
  fragment: string;
  /** Why it cannot go in a link. */
  obstacle: string | null;
  /** What was masked and left out. */
  summary: string;
  preview: string;
  isPreviewWhole: boolean;
}

/** What the Share dialog shows. A text that does not apply is empty. */
export type ShareTexts = [link: string, obstacle: string, summary: string, preview: string, saveAllLabel: string];

export interface Problem {
  message: string;
  source?: string;
  hint?: string;
  line?: number;
  column?: number;
}

/** src/web/ui/mod.rs: what the element tells the Leptos UI. */
export interface Ui {
  /** False if the screen has a picture that only the full module can draw. */
  show(screen: Uint8Array | undefined): boolean;
  /** Whether some of the screen is still to be drawn by `advance`. */
  hasSteps(): boolean;
  advance(): void;
  /** Without an activity, the work has ended. */
  progress(activity?: string, fraction?: number): void;
  /** Without a message, clears the problem. */
  problem(message?: string, hint?: string | null, excerpt?: string, remedy?: "retry" | "save"): void;
  configure(isReadOnly: boolean, isDark: boolean): void;
  toast(text: string): void;
  history(titles: string[], details: string[], isOn: boolean, note?: string): void;
  free(): void;
}

/** src/web/ui/host.rs: what the Leptos UI asks of the element. */
export interface Host {
  /** The text of the paste box. */
  addText(text: string): void;
  addFiles(files: FileList): void;
  openSample(paths: string[]): void;
  remove(index: number): void;
  act(options: string[]): void;
  /** Changes options that the screen does not depend on. */
  note(options: string[]): void;
  mark(spellings: string[] | undefined, selected: string[]): void;
  find(words: string): Promise<Uint8Array>;
  rows(table: Uint8Array, start: number, end: number): Promise<Uint8Array>;
  exportBlock(table: Uint8Array, format: "csv" | "svg" | "png", title: string): void;
  download(fileName: string): void;
  copy(text: string): void;
  selected(name: string, text: string): void;
  share(anonymise: boolean): Promise<ShareTexts>;
  /** `index` is that of a saved case. For the Share dialog's commands it is 1 to anonymise. */
  command(name: Command, index: number): void;
}

export type Command =
  | "clear"
  | "cancel"
  | "retry"
  | "dismiss"
  | "saveUnread"
  | "copyMarkdown"
  | "saveReport"
  | "saveShared"
  | "savePreview"
  | "openHistory"
  | "deleteHistory"
  | "clearHistory"
  | "toggleHistory";
