// Following the host page's theme, however the page switches it.

const watchers = new Set<() => void>();
let unwatchPage: (() => void) | undefined;
let pixel: OffscreenCanvasRenderingContext2D | null | undefined;

/** A page with light text is dark. Its background would be a worse guide: it is often transparent or an image. */
export function isDarkAround(element: Element): boolean {
  pixel ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!pixel) return false;
  // Painting the colour reads every CSS colour syntax.
  pixel.clearRect(0, 0, 1, 1);
  pixel.fillStyle = getComputedStyle(element.parentElement ?? element).color;
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pixel.getImageData(0, 0, 1, 1).data;
  return 0.299 * red + 0.587 * green + 0.114 * blue > 128;
}

/** Calls `onChange` whenever the theme may have changed, until `signal` aborts. */
export function watchTheme(onChange: () => void, signal: AbortSignal) {
  watchers.add(onChange);
  unwatchPage ??= watchPage();
  signal.addEventListener("abort", () => {
    watchers.delete(onChange);
    if (watchers.size > 0) return;
    unwatchPage?.();
    unwatchPage = undefined;
  });
}

function watchPage(): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const notify = () => {
    for (const watcher of watchers) watcher();
  };
  const observer = new MutationObserver(notify);
  for (const element of [document.documentElement, document.body]) observer.observe(element, { attributes: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", notify, { signal });
  // Some themes fade their colours in.
  document.addEventListener("transitionend", (event) => event.propertyName === "color" && notify(), { signal });
  return () => {
    observer.disconnect();
    listening.abort();
  };
}
