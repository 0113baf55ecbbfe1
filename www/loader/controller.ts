import type { Analysis, Refusal } from "./analysis";
import { asset } from "./assets";
import { expand } from "./bundles";
import { Stopped } from "./connection";
import { Display } from "./display";
import { Draft } from "./draft";
import { copy, fileNameFor, save, toPng } from "./files";
import { numberOf, type Paste, SegscopeError, toPastes } from "./input";
import { listenForInput } from "./intake";
import { Marks } from "./marks";
import { Navigation } from "./navigation";
import { applied, flatten, type Options, rebased, unflatten } from "./options";
import { RecentCases } from "./recent";
import { showRefusals } from "./refusals";
import { Session, type Snapshot } from "./session";
import { exportCase, FRAGMENT, openLink, PASTED_LINK, share, sharedFile } from "./sharing";
import { nextTask, whenIdle } from "./task";
import type { Command, Exports, Host } from "./wasm";

export type State = "empty" | "working" | "ready" | "error";

/** What a controller needs of its element. */
export interface Owner {
  element: HTMLElement;
  frame: HTMLElement;
  isApp: boolean;
  isReadOnly(): boolean;
  isDark(): boolean;
  /** The options that the element's attributes give. */
  options(): Options;
  /** The case that its attributes, data or children give. */
  ownCase(): Promise<Snapshot>;
  setState(state: State): void;
  emit(type: string, detail: unknown): void;
}

/** Joins one element's Leptos UI to its session: it does what the UI asks, and shows what the session answers. */
export class Controller implements Host {
  readonly ui: Display;
  readonly session: Session;
  #owner: Owner;
  #signal: AbortSignal;
  #marks: Marks;
  #recent: RecentCases | undefined;
  #navigation: Navigation | undefined;
  /** Pastes that were refused or cancelled, kept so that nothing is lost. */
  #unread: Paste[] = [];
  #sharedFragment = "";
  /** Counts changes of state, so that a late answer can tell that it was overtaken. */
  #turn = 0;
  /** The case that is on its way, unless something newer has taken its place. */
  #loading: Promise<Snapshot> | undefined;
  /** The pastes that Undo can put back, the latest last, with the case as it was. */
  #removals: [Paste, Snapshot][] = [];
  /** Counts the times that the case was replaced or its work cancelled, which files still being opened must not outlive. */
  #breaks = 0;
  #isFirstScreen = true;

  constructor(exports: Exports, analysis: Analysis, owner: Owner, signal: AbortSignal) {
    this.#owner = owner;
    this.#signal = signal;
    this.#marks = new Marks(owner.frame, signal);
    const draft = new Draft(owner.frame, owner.isApp, (text) => this.addText(text), signal);
    this.ui = new Display(exports, owner.frame, draft, (exports) => exports.mount(owner.frame, this, owner.isApp));
    this.session = new Session(analysis, {
      working: (text, fraction) => this.#working(text, fraction),
      settled: (screen, refusals, isAllRefused) => this.#settled(screen, refusals, isAllRefused),
      failed: (error) => this.fail(error),
      uncopied: (pastes) => {
        const names = pastes.map(({ name }) => name).join(", ");
        const text = `No copy of ${names} could be kept. Once it has changed on disk, removing a paste or an export loses it.`;
        this.ui.notices.set("uncopied", names && text);
      },
    });
    if (owner.isApp) {
      this.#recent = new RecentCases(this.session, this.ui, signal);
      this.#navigation = new Navigation(this.#recent, this.ui.notices);
      addEventListener("popstate", () => this.arrive(), { signal });
    }
    listenForInput(owner.isApp ? document : owner.element, owner.frame, this, signal);
    signal.addEventListener("abort", () => {
      this.session.close();
      this.ui.close();
    });
  }

  /** Opens the element's own case. In the app, a link in the address or a step of its history comes first. */
  arrive() {
    const link = location.hash.slice(1);
    const own = () => (this.#navigation && FRAGMENT.test(link) ? openLink(this.session, link) : this.#owner.ownCase());
    this.load(this.#navigation?.isKnown ? this.#navigation.arrive(() => own().then(this.#unpack)) : own());
  }

  /**
   * Replaces the case with one that is still being fetched or decoded. If that fails the case stays, unless it
   * `isOutdated`: an element must not show the report of a source that it no longer has.
   */
  async load(loading: Promise<Snapshot>, isOutdated = false) {
    this.#loading = loading;
    this.session.pardon();
    this.#breaks++;
    this.#setRemovals([]);
    this.#working("Loading", -1);
    this.session.warm();
    const outcome = await loading.then(this.#unpack).catch((error: Error) => error);
    if (loading !== this.#loading) return;
    if (outcome instanceof Error && isOutdated) await this.session.empty();
    if (loading !== this.#loading) return;
    this.#loading = undefined;
    if (outcome instanceof Error) this.fail(outcome);
    else this.session.open(outcome);
  }

  #unpack = async (snapshot: Snapshot): Promise<Snapshot> => {
    if (snapshot.isRestored) return snapshot;
    const pastes = await expand(this.session, snapshot.pastes);
    return { pastes, options: { ...this.#owner.options(), ...snapshot.options } };
  };

  fail(error: Error) {
    if (error instanceof Stopped || this.#signal.aborted) return;
    const isRefusal = error instanceof SegscopeError;
    const canRetry = !isRefusal && this.session.wanted.pastes.length > 0;
    const hint = isRefusal ? error.hint : canRetry ? "Your pastes are intact." : undefined;
    this.ui.set("problem", error.message, hint, undefined, canRetry ? "retry" : undefined);
    this.#finish("error", error);
  }

  isReadOnly() {
    return this.#owner.isReadOnly();
  }

  addText(text: string, replacesDraft = true) {
    if (replacesDraft) this.ui.draft.clear();
    if (this.#navigation && PASTED_LINK.test(text.trim())) return void this.load(openLink(this.session, text.trim()));
    const numbers = this.session.wanted.pastes.map((paste) => numberOf(paste) ?? 0);
    this.#add([{ name: `Paste ${Math.max(0, ...numbers) + 1}`, data: new Blob([text]) }]);
  }

  addFiles(files: FileList, entries: (FileSystemEntry | null)[] = []) {
    if (files.length === 0) return;
    const inputs = toPastes([...files]).map((paste, index) =>
      entries[index]?.isDirectory ? (entries[index] as FileSystemDirectoryEntry) : paste,
    );
    const breaks = this.#breaks;
    this.#working("Opening", -1);
    expand(this.session, inputs, this.session.wanted.pastes).then(
      (pastes) => breaks === this.#breaks && this.#add(pastes),
      (error) => this.fail(error),
    );
  }

  openSample(paths: string[]) {
    const fetchOne = async (path: string) => ({
      name: path.slice(path.lastIndexOf("/") + 1),
      data: await (await asset(`samples/${path}`)).blob(),
    });
    this.load(Promise.all(paths.map(fetchOne)).then((pastes) => ({ pastes, options: {} })));
  }

  remove(index: number) {
    const removed = this.session.shown.pastes[index];
    const before = this.session.wanted;
    const pastes = before.pastes.filter((paste) => paste !== removed);
    if (pastes.length === before.pastes.length) return;
    this.#recent?.willRemove(removed);
    this.#setRemovals([...this.#removals, [removed, before]]);
    // These count from the first paste, and would now mean something else.
    const kept = applied(before.options, { "plan.log.shape": "", "plan.log.entry": "" });
    this.session.open({ pastes, options: pastes.length > 0 ? kept : this.#owner.options() });
  }

  #setRemovals(removals: [Paste, Snapshot][]) {
    this.#removals = removals;
    const [paste, before] = removals.at(-1) ?? [];
    if (!paste || !before) return this.ui.notices.set("removed");
    this.ui.notices.set("removed", `Removed ${paste.name}.`, () => {
      const { pastes, options } = this.session.wanted;
      this.#setRemovals(removals.slice(0, -1));
      this.session.open({
        // As a new object, it counts as given again.
        pastes: pastes.toSpliced(before.pastes.indexOf(paste), 0, { ...paste }),
        options: pastes.length > 0 ? options : before.options,
      });
    });
  }

  act(flat: string[]) {
    const changes = unflatten(flat);
    this.session.act(rebased(changes, this.session.shown.options, this.session.wanted.options));
    this.#owner.emit("select", { options: changes });
  }

  note(flat: string[]) {
    this.session.note(unflatten(flat));
    if (this.session.isSettled) this.#navigation?.record(this.session.shown);
  }

  mark(spellings: string[] | undefined, selected: string[]) {
    this.#marks.set(spellings, selected);
  }

  find(words: string) {
    return this.session.ask((worker) => worker.call("find", [words]), true);
  }

  selected(name: string, text: string) {
    this.#owner.emit("select", { operator: { name, text } });
  }

  rows(table: Uint8Array, start: number, end: number) {
    return this.session.ask((worker) => worker.call("rows", [table, start, end]));
  }

  exportBlock(table: Uint8Array, format: "csv" | "svg" | "png", title: string) {
    this.#attempt(async () => {
      const written = format === "csv" ? "csv" : "svg";
      const isDark = this.#owner.isDark();
      const text = await this.session.ask((worker) => worker.call("exportBlock", [table, written, isDark]), true);
      save(fileNameFor(title, format), format === "png" ? await toPng(text) : text);
    });
  }

  download(fileName: string) {
    this.#attempt(async () => {
      const options = flatten({ ...this.session.shown.options, download: fileName });
      save(fileName, await this.session.ask((worker) => worker.call("download", [options]), true));
    });
  }

  copy(text: string | Promise<string>) {
    this.#attempt(() => copy(text).then(() => this.ui.toast("Copied")));
  }

  async share(anonymise: boolean) {
    this.#sharedFragment = "";
    const [fragment, texts] = await share(this.session, anonymise);
    this.#sharedFragment = fragment;
    return texts;
  }

  command(name: Command, index: number) {
    const exported = (format: "markdown" | "html" | "text") => exportCase(this.session, format, index === 1);
    const commands: Record<Command, () => unknown> = {
      clear: () => {
        this.ui.draft.offer("");
        this.load(Promise.resolve({ pastes: [], options: {} }));
      },
      cancel: () => this.#cancel(),
      savePreview: async () => save("segscope-preview.txt", await exported("text")),
      retry: () => this.#add(this.#unread),
      dismiss: () => {
        // The problem is an earlier one, and what is being read must not be taken back with it.
        if (this.session.isBusy) return this.ui.set("problem");
        const pardon = this.session.pardon();
        this.#dismiss();
        if ("unread" in pardon && this.session.shown.options.unread) this.session.act(pardon);
      },
      saveUnread: () => this.#unread.map((paste) => save(paste.name, paste.data)),
      copyMarkdown: () => this.copy(exported("markdown")),
      saveReport: async () => save("segscope-report.html", await exported("html")),
      saveShared: async () => save("segscope-case.html", await sharedFile(this.#sharedFragment)),
      openHistory: () => this.#recent && this.load(this.#recent.open(index)),
      deleteHistory: () => this.#recent?.delete(index),
      clearHistory: () => this.#recent?.clear(),
      toggleHistory: () => this.#recent?.toggle(),
    };
    this.#attempt(async () => commands[name]());
  }

  #attempt(task: () => Promise<unknown>) {
    task().catch((error: Error) => error instanceof Stopped || this.ui.toast(error.message));
  }

  #add(pastes: Paste[]) {
    this.#loading = undefined;
    this.#unread = [];
    this.session.add(pastes, this.#owner.options().view);
  }

  #cancel() {
    this.#breaks++;
    this.#loading = undefined;
    this.#setRemovals([]);
    this.session.stop();
    this.#unread = this.session.revert();
    this.#dismiss();
    const names = this.#unread.map((paste) => paste.name).join(", ");
    if (names) this.ui.set("problem", `Cancelled before ${names} was read.`, undefined, undefined, "retry");
  }

  #dismiss() {
    if (this.#navigation) this.#navigation.gap = undefined;
    this.session.revert();
    this.ui.set("problem");
    this.#finish(this.session.shown.pastes.length > 0 ? "ready" : "empty");
  }

  #working(text: string, fraction: number) {
    this.#turn++;
    // The page has nothing else to do meanwhile.
    if (this.session.isHeavy) this.ui.upgrade().catch(() => {});
    this.ui.working(text, fraction);
    this.#owner.setState("working");
  }

  async #settled(screen: Uint8Array | undefined, refusals: Refusal[], isAllRefused: boolean) {
    if (this.#signal.aborted) return;
    const turn = this.#turn;
    if (this.session.isSettled) this.ui.idle();
    const { shown, wanted } = this.session;
    // If the browser has moved on, this screen is no step after the entry that it is at now.
    if (!shown.isRestored && !wanted.isRestored && !this.#loading) this.#navigation?.record(shown);
    this.#recent?.record();
    await this.ui.show(screen);
    if (refusals.length > 0) {
      this.#unread = refusals.map((refusal) => refusal.paste);
      await showRefusals(this.ui, refusals, this.isReadOnly());
    } else {
      this.ui.set("problem", this.#navigation?.gap);
    }
    if (turn !== this.#turn || !this.session.isSettled) return;
    this.#finish(isAllRefused ? "error" : screen ? "ready" : "empty", refusals[0]?.error);
  }

  #finish(state: State, error?: Error) {
    const turn = ++this.#turn;
    this.ui.idle();
    // Leptos draws in microtasks, so a task later the result is in the DOM.
    nextTask().then(() => {
      if (turn !== this.#turn || this.#signal.aborted) return;
      this.#owner.setState(state);
      // Most pastes in the app need the full module. An embed's host page must not pay for it unasked.
      // If this fails, whatever needs the module tries again and reports the failure.
      if (this.#owner.isApp && this.#isFirstScreen) whenIdle(() => this.session.warmFullModule().catch(() => {}));
      this.#isFirstScreen = false;
      if (error) this.#owner.emit("error", error);
      if (state === "ready") this.#owner.emit("ready", { options: this.session.shown.options });
    });
  }
}
