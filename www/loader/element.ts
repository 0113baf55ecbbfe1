import css from "built:styles";
import type { Input, OptionsInit, Report, SegScopeMembers } from "../package/segscope";
import { Analysis } from "./analysis";
import { fetched } from "./assets";
import { Controller, type State } from "./controller";
import { toPastes } from "./input";
import { instantiated } from "./modules";
import { flatten, type Options, toOptions } from "./options";
import type { Session, Snapshot } from "./session";
import { openLink } from "./sharing";
import { isDarkAround, watchTheme } from "./theme";

const START_MARGIN = "300px";

let styles: CSSStyleSheet | undefined;

/** `<seg-scope>`: see docs/embedding.md for its attributes, properties and events. */
export class SegScopeElement extends HTMLElement implements SegScopeMembers {
  static observedAttributes = [
    "src",
    "link",
    "view",
    "verbose",
    "theme",
    "height",
    "readonly",
    "read-only",
    "picture-only",
  ];

  #frame = document.createElement("div");
  #connection: AbortController | undefined;
  #controller: Controller | undefined;
  #data: Input | undefined;
  #options: Options = {};
  /** The case that was on screen when the element was taken out, so that moving it loses nothing. */
  #parked: Snapshot | undefined;
  /** The input, asked for before the element had started. */
  #early: Promise<Input | undefined> | undefined;
  /** Settles when the input that was last given has reached the session. */
  #loaded: Promise<void> | undefined;

  constructor() {
    super();
    if (!styles) {
      styles = new CSSStyleSheet();
      styles.replaceSync(css);
    }
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [styles];
    this.#frame.className = "scope";
    shadow.append(this.#frame);
  }

  /** The input, in place of `src` or inline data. */
  get data(): Input | undefined {
    return this.#data;
  }

  set data(input: Input | undefined) {
    this.#data = input ?? undefined;
    this.#load();
  }

  /** The choices in force. Setting it lays the given ones over them. */
  get options(): Options {
    return { ...(this.#controller?.session.wanted.options ?? this.#ownOptions()) };
  }

  set options(options: OptionsInit) {
    Object.assign(this.#options, toOptions(options));
    this.#controller?.session.act(toOptions(options));
  }

  /** The report on what is shown once the work in hand is done: the same object as `segscope --json`. */
  async report(): Promise<Report> {
    await this.#loaded;
    const session = this.#session;
    return session.ask((worker) => worker.call("report", [flatten(session.shown.options)]), true);
  }

  /** The size of the worker's wasm memory in bytes. It never shrinks, so this is the peak. */
  async memory(): Promise<number> {
    return this.#session.ask((worker) => worker.call("memory", []));
  }

  connectedCallback() {
    this.#adoptEarlyProperties();
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    this.#setState("empty");
    this.#frame.classList.toggle("is-app", this.#isApp);
    // While the page is still being parsed, inline data and <body> may not be there yet.
    if (document.readyState !== "loading" || this.#isApp) this.#wait(signal);
    else document.addEventListener("DOMContentLoaded", () => this.#wait(signal), { signal });
  }

  disconnectedCallback() {
    this.#parked = this.#controller?.session.wanted ?? this.#parked;
    this.#connection?.abort();
    this.#controller = undefined;
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null) {
    if (before === value || !this.isConnected) return;
    if (name === "src" || name === "link") {
      if (this.#controller) this.#data = undefined;
      this.#load();
    } else if (name === "view" || name === "verbose") {
      this.#controller?.session.act({ [name]: this.#ownOptions()[name] ?? "" });
    } else {
      this.#configure();
    }
  }

  get #session(): Session {
    if (!this.#controller) throw new Error("The element has not started: wait for its ready event");
    return this.#controller.session;
  }

  get #isApp(): boolean {
    return this.hasAttribute("app");
  }

  #isOn(attribute: string): boolean {
    return (this.getAttribute(attribute) ?? "false") !== "false";
  }

  #isReadOnly(): boolean {
    return this.#isOn("readonly") || this.#isOn("read-only");
  }

  #isDark(): boolean {
    const theme = this.getAttribute("theme");
    return theme === "dark" || (theme !== "light" && isDarkAround(this));
  }

  #ownOptions(): Options {
    return {
      ...toOptions({ view: this.getAttribute("view"), verbose: this.#isOn("verbose") || null }),
      ...this.#options,
    };
  }

  /** A property set before the element was defined hides its accessor. */
  #adoptEarlyProperties() {
    for (const name of ["data", "options"]) {
      if (!Object.hasOwn(this, name)) continue;
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  #wait(signal: AbortSignal) {
    this.#configure();
    watchTheme(() => this.#configure(), signal);
    const { top, bottom, width } = this.getBoundingClientRect();
    if (this.#isApp || (width > 0 && top < innerHeight && bottom > 0)) return void this.#start(signal);
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        this.#start(signal);
      },
      { rootMargin: START_MARGIN },
    );
    observer.observe(this);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  async #start(signal: AbortSignal) {
    // The worker starts and the input is fetched while the module is on its way.
    const [starting, analysis] = [instantiated("core"), new Analysis()];
    void analysis.connection;
    signal.addEventListener("abort", () => analysis.stop());
    this.#early = this.#parked || this.#isApp || this.hasAttribute("link") ? undefined : this.#ownInput();
    this.#early?.catch(() => {});
    const exports = await starting.catch((error: Error) => error);
    if (signal.aborted) return;
    if (exports instanceof Error) {
      analysis.stop();
      this.#frame.textContent = `segscope could not start. ${exports.message}`;
      this.#setState("error");
      return this.#emit("error", exports);
    }
    this.#frame.replaceChildren();
    const controller = new Controller(
      exports,
      analysis,
      {
        element: this,
        frame: this.#frame,
        isApp: this.#isApp,
        isReadOnly: () => this.#isReadOnly(),
        isDark: () => this.#isDark(),
        options: () => this.#ownOptions(),
        ownCase: () => this.#ownCase(),
        setState: (state) => this.#setState(state),
        emit: (type, detail) => this.#emit(type, detail),
      },
      signal,
    );
    this.#controller = controller;
    this.#configure();
    if (this.#parked) controller.session.open(this.#parked);
    else controller.arrive();
  }

  #load() {
    this.#parked = this.#early = undefined;
    this.#loaded = this.#controller?.load(this.#ownCase(), true);
  }

  async #ownCase(): Promise<Snapshot> {
    const link = this.getAttribute("link");
    if (link && this.#data === undefined) return openLink(this.#session, link);
    const input = await (this.#early ?? this.#ownInput());
    return { pastes: input ? toPastes(input) : [], options: {} };
  }

  /** The `data` property, else the files in `src`, else what is written inside the element. */
  async #ownInput(): Promise<Input | undefined> {
    if (this.#data !== undefined) return this.#data;
    const source = this.getAttribute("src")?.trim();
    if (source) {
      // A data: URL may hold spaces; anything else is a list.
      const addresses = source.startsWith("data:") ? [source] : source.split(/\s+/);
      return Promise.all(addresses.map((address) => fetchNamed(new URL(address, document.baseURI))));
    }
    const parts = this.querySelectorAll<HTMLElement>(":scope > :is(script, pre, template, textarea)");
    const named = [...(parts.length > 0 ? parts : [this])].map((part, index) => ({
      name: part.dataset.name ?? `Inline ${index + 1}`,
      data: (part instanceof HTMLTemplateElement ? part.content : part).textContent ?? "",
    }));
    const filled = named.filter((part) => part.data.trim() !== "");
    return filled.length > 0 ? filled : undefined;
  }

  #configure() {
    const isDark = this.#isDark();
    const height = this.getAttribute("height") ?? "";
    this.#frame.style.colorScheme = isDark ? "dark" : "light";
    this.#frame.style.height = /^\d+$/.test(height) ? `${height}px` : height;
    this.#frame.classList.toggle("has-height", height !== "");
    this.#frame.classList.toggle("is-picture-only", this.#isOn("picture-only"));
    this.#controller?.ui.set("configure", this.#isReadOnly(), isDark);
  }

  #setState(state: State) {
    if (this.getAttribute("state") !== state) this.setAttribute("state", state);
  }

  /** Events do not bubble: a host's window would take `error` for an uncaught exception. */
  #emit(type: string, detail: unknown) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

async function fetchNamed(url: URL) {
  const isOpaque = url.protocol === "data:" || url.protocol === "blob:";
  const name = isOpaque ? "Data" : url.pathname.slice(url.pathname.lastIndexOf("/") + 1) || url.host;
  return { name, data: await (await fetched(url)).blob() };
}
