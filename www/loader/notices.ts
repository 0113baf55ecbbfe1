type Topic = "missing" | "unkept" | "uncopied" | "removed";

/** What the page says, under the list of pastes, about keeping them. One line for each topic. */
export class Notices {
  readonly element = make("div", "notices");
  #lines = new Map<Topic, HTMLElement>();

  constructor() {
    this.element.setAttribute("aria-live", "polite");
  }

  /** Without `text`, clears the topic. A line that cannot be undone is a warning. */
  set(topic: Topic, text?: string, undo?: () => void) {
    const before = this.#lines.get(topic);
    // A screen reader would say it again.
    if (!undo && before?.textContent === text) return;
    before?.remove();
    this.#lines.delete(topic);
    if (!text) return;
    const line = make("p", `callout paint-${undo ? "neutral" : "warning"}`, text);
    if (undo) line.append(Object.assign(make("button", "link", "Undo"), { type: "button", onclick: undo }));
    this.#lines.set(topic, line);
    this.element.append(line);
  }
}

function make(tag: string, className: string, textContent = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent });
}
