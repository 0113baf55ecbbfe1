import type { Analysis, Refusal } from "./analysis";
import { compiled } from "./assets";
import { type Connection, Stopped } from "./connection";
import { copyLargeFiles, isUncopied, type Paste, SegscopeError } from "./input";
import { anonymising, applied, flatten, mayAnonymise, type Options } from "./options";

/** A case and how it is being looked at. Never changed in place, so that history can hold on to it. */
export interface Snapshot {
  pastes: readonly Paste[];
  options: Options;
  /** Brought back by Back, Forward or a reload, and so no change to be saved. */
  isRestored?: boolean;
}

export interface Observer {
  working(text: string, fraction: number): void;
  /** `screen` is undefined for an empty case. `isAllRefused`: none of what was just added could be read. */
  settled(screen: Uint8Array | undefined, refusals: Refusal[], isAllRefused: boolean): Promise<void>;
  failed(error: Error): void;
  /** The files on screen of which there is no copy. */
  uncopied(pastes: Paste[]): void;
}

/** The options that choose a tab or narrow it. What-ifs and settings are not among them: they hold for a new paste too. */
const SELECTIONS = [
  /^compare(\.|$)/,
  /^logs\./,
  /^plan\.(query|highlight|variant|operator|log\.)/,
  /^routing\.(tab|table|server|segment|cell|show|open\w+)$/,
  /^balance\.(tab|tier|server|segment|datasource|cell|range)$/,
  /^ingestion\.(tab|only|server|source|partition)$/,
];

/** Keeps the screen in step with the pastes and options. Changes made while it works are folded into one update. */
export class Session {
  wanted: Snapshot = { pastes: [], options: {} };
  /** What is on screen, to fall back to. */
  shown: Snapshot = this.wanted;
  #analysis: Analysis;
  #observer: Observer;
  #queue: Promise<unknown> = Promise.resolve();
  #isUpdateQueued = false;
  /** Those that are queued or running. */
  #updates = 0;
  #isClosed = false;
  /** Whether the option `unread` is for a refusal on this page, which the next paste may mend. */
  #hasRefused = false;
  /** The worker that holds the tables of the screen on show. */
  #described: Connection | undefined;

  constructor(analysis: Analysis, observer: Observer) {
    this.#analysis = analysis;
    this.#observer = observer;
  }

  open(snapshot: Snapshot) {
    this.wanted = snapshot;
    this.#observer.working("Working", -1);
    if (this.#isUpdateQueued) return;
    this.#isUpdateQueued = true;
    this.#updates++;
    this.#enqueue(() => this.#update())
      .finally(() => this.#updates--)
      .catch((error) => {
        if (!(error instanceof Stopped)) this.#observer.failed(error);
      });
  }

  /** Takes the case off the screen. */
  async empty() {
    this.open({ pastes: [], options: {} });
    await this.#queue;
  }

  /** Adds pastes, and lifts whatever would hide them. Without a `view`, the page opens on the worst finding again. */
  add(pastes: Paste[], view = "") {
    const { pastes: earlier, options } = this.wanted;
    // Before the first paste only the ingestion models can be opened, so any other choice is the embedding page's.
    const hides = (key: string) =>
      earlier.length === 0 ? key === "ingestion.tab" : SELECTIONS.some((selection) => selection.test(key));
    const kept = Object.fromEntries(Object.entries(options).filter(([key]) => !hides(key)));
    this.open({ pastes: [...earlier, ...pastes], options: applied(kept, { view, ...this.pardon() }) });
  }

  /** The change of options that forgets this page's refusals. */
  pardon(): Options {
    const changes: Options = this.#hasRefused ? { unread: "" } : {};
    this.#hasRefused = false;
    return changes;
  }

  act(changes: Options) {
    this.open({ pastes: this.wanted.pastes, options: applied(this.wanted.options, changes) });
  }

  /** Changes options without asking for a screen. */
  note(changes: Options) {
    this.wanted = { ...this.wanted, options: applied(this.wanted.options, changes) };
    this.shown = { ...this.shown, options: applied(this.shown.options, changes) };
  }

  /** Goes back to what is on screen, and gives the pastes that were not read. */
  revert(): Paste[] {
    const dropped = this.wanted.pastes.filter((paste) => !this.shown.pastes.includes(paste));
    this.wanted = this.shown;
    return dropped;
  }

  /** Starts the worker while the input is still on its way. */
  warm() {
    if (!this.#isClosed) void this.#analysis.connection;
  }

  /** Gives an empty case the full module's worker, so that its first paste need not wait for one. */
  async warmFullModule() {
    await compiled("full");
    await this.#enqueue(async () => {
      if (this.wanted.pastes.length + this.shown.pastes.length > 0) return;
      this.#analysis.needFullModule();
      this.warm();
    });
  }

  /** Cancels the work in hand. The next question starts a new worker. */
  stop() {
    this.#analysis.stop();
  }

  /** Stops for good. */
  close() {
    this.#isClosed = true;
    this.stop();
  }

  /** Asks about the screen on show, first bringing a replaced worker back to it. */
  ask<Answer>(question: (connection: Connection) => Promise<Answer>, needsFullModule = false): Promise<Answer> {
    return this.#enqueue(async () => {
      if (needsFullModule) this.#analysis.needFullModule();
      if (this.#described !== this.#analysis.connection && this.shown.pastes.length > 0) {
        await this.#analysis.load(this.shown.pastes, () => {});
        await this.#describe(this.shown.options);
      }
      return question(this.#analysis.connection);
    });
  }

  /** Asks the worker as it is, ahead of all waiting work. */
  call: Connection["call"] = async (method, args) => {
    if (this.#isClosed) throw new Stopped();
    return this.#analysis.connection.call(method, args);
  };

  #enqueue<Answer>(task: () => Promise<Answer>): Promise<Answer> {
    const answer = this.#queue.then(() => (this.#isClosed ? Promise.reject(new Stopped()) : task()));
    this.#queue = answer.catch(() => {});
    return answer;
  }

  async #update() {
    this.#isUpdateQueued = false;
    const { pastes: asked, isRestored } = this.wanted;
    let { options } = this.wanted;
    const isEmpty = (pastes: readonly Paste[]) => pastes.length === 0 && !options.view;
    // Only the full module has the ingestion models, which need no paste, the fix, doubts, and advice for a release.
    const isBeyondCore = options.view === "ingestion" || options.view === "logs";
    if (isBeyondCore || options.fix || options.release || options.unread) this.#analysis.needFullModule();
    if (mayAnonymise(options)) this.#analysis.needPastesKept();
    const refusals = await this.#analysis.load(asked, (text, fraction) => this.#observer.working(text, fraction));
    const isRead = (paste: Paste) => refusals.every((refusal) => refusal.paste !== paste);
    const pastes = refusals.length > 0 ? asked.filter(isRead) : asked;
    if (refusals.length > 0) {
      // As an option, the doubt reaches links, exports and the saved case.
      const doubt: Options = pastes.length > 0 ? { unread: "true" } : {};
      this.#hasRefused ||= !options.unread;
      options = applied(options, doubt);
      this.wanted = {
        ...this.wanted,
        options: applied(this.wanted.options, doubt),
        pastes: this.wanted.pastes === asked ? pastes : this.wanted.pastes.filter(isRead),
      };
    }
    const isAllRefused = refusals.length > 0 && pastes.every((paste) => this.shown.pastes.includes(paste));

    let screen: Uint8Array | undefined;
    try {
      screen = isEmpty(pastes) ? undefined : await this.#describe(options);
    } catch (error) {
      if (!(error instanceof SegscopeError)) throw error;
      return this.#fallBack({ pastes, options, isRestored }, refusals, error);
    }
    this.shown = { pastes, options, isRestored };
    await this.#observer.settled(screen, refusals, isAllRefused);
    setTimeout(async () => {
      await copyLargeFiles(pastes);
      this.#observer.uncopied(this.shown.pastes.filter(isUncopied));
    }, 100);
  }

  /** An option was refused: keeps the pastes, with the last options that worked or with none. Aliases and doubts stay. */
  async #fallBack({ pastes, options: asked, isRestored }: Snapshot, refusals: Refusal[], error: SegscopeError) {
    const doubts = Object.entries(asked).filter(([key]) => key === "unread" || key === "openEnd");
    const options = {
      ...(pastes === this.shown.pastes ? this.shown.options : {}),
      ...anonymising(this.wanted.options),
      ...Object.fromEntries(doubts),
    };
    const screen = await this.#describe(options);
    this.shown = { pastes, options, isRestored };
    this.wanted = { ...this.wanted, options };
    await this.#observer.settled(screen, refusals, true);
    throw error;
  }

  async #describe(options: Options): Promise<Uint8Array> {
    const { connection } = this.#analysis;
    const screen = await connection.call("screen", [flatten(options)]);
    this.#described = connection;
    return screen;
  }

  get isHeavy(): boolean {
    return this.#analysis.isHeavy;
  }

  get isBusy(): boolean {
    return this.#updates > 0;
  }

  get isSettled(): boolean {
    return !this.#isUpdateQueued;
  }
}
