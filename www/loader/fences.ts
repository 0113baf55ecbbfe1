// Turns fenced code blocks marked `segscope` into live figures, also those that client-side navigation brings later.

/** How documentation generators mark a block's language: on the code, on the pre, or on a wrapper. */
const MARKED =
  ".language-segscope, .lang-segscope, .highlight-segscope, pre.segscope, pre[lang=segscope], [data-language=segscope]";

const figures = new WeakMap<Element, HTMLElement>();

export function watchFences() {
  const start = () => {
    upgradeWithin(document.body);
    new MutationObserver((changes) => {
      for (const change of changes) {
        for (const node of change.addedNodes) if (node instanceof Element) upgradeWithin(node);
        for (const node of change.removedNodes)
          if (node instanceof Element && !node.isConnected) figures.get(node)?.remove();
      }
    }).observe(document.documentElement, { childList: true, subtree: true });
  };
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
}

function upgradeWithin(root: Element) {
  for (const marked of [...(root.matches(MARKED) ? [root] : []), ...root.querySelectorAll(MARKED)]) {
    const block = marked.closest("pre") ?? marked;
    const code = block.querySelector("code") ?? block.querySelector("pre") ?? block;
    const isTaken = figures.get(block)?.isConnected || block.parentElement?.closest(`seg-scope, ${MARKED}`);
    if (isTaken || !block.isConnected || !(block instanceof HTMLElement)) continue;
    const figure = Object.assign(document.createElement("seg-scope"), { data: code.textContent ?? "" });
    figure.setAttribute("readonly", "");
    // The block stays where its owner put it, and stays readable unless the figure works.
    figure.addEventListener("ready", () => block.style.setProperty("display", "none"));
    figures.set(block, figure);
    block.before(figure);
  }
}
