import { instantiated } from "./modules";
import type { Exports, Ui } from "./wasm";

/** What a new UI must be told again to look like the one it replaces. */
type Setting = "configure" | "history" | "progress" | "problem";

/** One element's Leptos UI. It starts in the core module, and moves to the full one for its first picture. */
export class Display {
  #mount: (exports: Exports) => Ui;
  #exports: Exports;
  #ui: Ui | undefined;
  #screen: Uint8Array | undefined;
  #settings = new Map<Setting, unknown[]>();

  constructor(exports: Exports, mount: (exports: Exports) => Ui) {
    this.#mount = mount;
    this.#exports = exports;
    this.#ui = mount(exports);
  }

  async show(screen: Uint8Array | undefined) {
    this.#screen = screen;
    if (this.#ui?.show(screen) === false) await this.upgrade();
  }

  async upgrade() {
    const exports = await instantiated("full");
    if (!this.#ui || this.#exports === exports) return;
    this.#ui.free();
    this.#exports = exports;
    this.#ui = this.#mount(exports);
    for (const [setting, args] of this.#settings) Reflect.apply(this.#ui[setting], this.#ui, args);
    this.#ui.show(this.#screen);
  }

  /** Does nothing once closed, since answers still arrive after the element has gone. */
  set<Name extends Setting>(setting: Name, ...args: Parameters<Ui[Name]>) {
    this.#settings.set(setting, args);
    if (this.#ui) Reflect.apply(this.#ui[setting], this.#ui, args);
  }

  draft(text: string, caret: number) {
    this.#ui?.draft(text, caret);
  }

  toast(text: string) {
    this.#ui?.toast(text);
  }

  close() {
    this.#ui?.free();
    this.#ui = undefined;
  }
}
