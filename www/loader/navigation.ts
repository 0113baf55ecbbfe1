import type { Options } from "./options";
import type { RecentCases } from "./recent";
import type { Session, Snapshot } from "./session";
import { FRAGMENT } from "./sharing";

/** Dragging a slider changes the options many times a second, and browsers limit how often history may be written. */
const SAVE_DELAY_MS = 400;

type Entry = { step: string; caseId: string };

/**
 * The app's back and forward buttons. A step is a change of pastes, view or tab. Steps stay in memory: the address
 * never holds a paste unless the user opened a share link.
 */
export class Navigation {
  #session: Session;
  #recent: RecentCases;
  #openLink: (link: string) => void;
  #steps = new Map<string, Snapshot>();
  #entry: Entry = { step: newId(), caseId: newId() };
  /** The next screen belongs to the current step, because the browser itself moved there. */
  #isArriving = true;
  #saveTimer = 0;

  constructor(session: Session, recent: RecentCases, openLink: (link: string) => void, signal: AbortSignal) {
    this.#session = session;
    this.#recent = recent;
    this.#openLink = openLink;
    addEventListener("popstate", () => this.arrive().then((isFound) => isFound || this.#openEmpty()), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#saveTimer));
  }

  /** Opens what the browser's current entry stands for, and tells whether there was anything. */
  async arrive(): Promise<boolean> {
    this.#isArriving = true;
    this.#entry = history.state?.step ? history.state : { step: newId(), caseId: newId() };
    const fragment = location.hash.slice(1);
    const step = this.#steps.get(this.#entry.step);
    if (!step && FRAGMENT.test(fragment)) {
      this.#openLink(fragment);
      return true;
    }
    // After a reload, only the saved case is left.
    const found = step ?? (history.state?.step && (await this.#recent.find(this.#entry.caseId)));
    if (found) this.#session.open({ pastes: found.pastes, options: found.options });
    return Boolean(found);
  }

  /** What comes next is another case, or the saved case `id`. */
  startCase(id = newId()) {
    this.#entry = { ...this.#entry, caseId: id };
  }

  /** Records the screen that is about to be drawn. */
  record() {
    // The browser has moved on again, and this screen belongs to the entry that it left.
    if (this.#isArriving && !this.#session.isSettled) return;
    const now = this.#session.shown;
    const before = this.#steps.get(this.#entry.step);
    const hasNewPastes = before?.pastes !== now.pastes && !isSameList(before?.pastes ?? [], now.pastes);
    if (this.#isArriving || !before) {
      history.replaceState(this.#entry, "");
    } else if (hasNewPastes || placeOf(before.options) !== placeOf(now.options)) {
      this.#entry = { ...this.#entry, step: newId() };
      // A share link's fragment describes only the pastes that it came with.
      history.pushState(this.#entry, "", hasNewPastes ? location.pathname + location.search : location.href);
    }
    this.#isArriving = false;
    this.#steps.set(this.#entry.step, now);
    clearTimeout(this.#saveTimer);
    const { caseId } = this.#entry;
    this.#saveTimer = window.setTimeout(() => this.#recent.save(caseId), hasNewPastes ? 0 : SAVE_DELAY_MS);
  }

  #openEmpty() {
    this.#session.open({ pastes: [], options: {} });
  }
}

function placeOf(options: Options): string {
  const keys = Object.keys(options).filter((key) => key === "view" || key.endsWith(".tab"));
  return JSON.stringify(keys.sort().map((key) => [key, options[key]]));
}

function isSameList(left: readonly unknown[], right: readonly unknown[]): boolean {
  return left.length === right.length && left.every((item, index) => item === right[index]);
}

function newId(): string {
  return Date.now().toString(36) + Math.random().toString(36).slice(2);
}
