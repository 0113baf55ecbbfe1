// The files that the script needs: beside it, or inside the page in segscope.html.

/** `core` reads and draws a broker's plan. `full` does everything, and an embed loads it only when it must. */
export type ModuleName = "core" | "full";

let locate = (name: string) => new URL(name, location.href);
const modules = new Map<ModuleName, Promise<WebAssembly.Module>>();

export function setLocator(locator: (name: string) => URL) {
  locate = locator;
}

/** Compiles a module once for all elements and workers of the page. */
export function compiled(name: ModuleName): Promise<WebAssembly.Module> {
  let module = modules.get(name);
  if (!module) {
    module = asset(`segscope-${name}.wasm`).then(compile);
    modules.set(name, module);
    module.catch(() => modules.delete(name));
  }
  return module;
}

async function compile(response: Response): Promise<WebAssembly.Module> {
  const type = response.headers.get("Content-Type");
  if (type === "application/wasm") return WebAssembly.compileStreaming(response);
  // The server of a single-page app answers for a missing file with its page.
  if (type?.startsWith("text/html")) throw new Error(`${response.url} is missing: keep it beside the script`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export async function asset(name: string): Promise<Response> {
  const inlined = document.querySelector(`script[data-segscope-asset="${CSS.escape(name)}"]`);
  if (!inlined) return fetched(locate(name));
  const text = atob(inlined.textContent ?? "");
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
}

export async function fetched(url: URL): Promise<Response> {
  const response = await fetch(url).catch(() => undefined);
  if (response?.ok) return response;
  const reason = response ? `the server answered ${response.status}` : "check the address, CORS and connect-src";
  throw new Error(`${url} could not be loaded: ${reason}`);
}

/** The whole app as one HTML document. */
export async function offlineDocument(): Promise<Document> {
  if (document.querySelector("script[data-segscope-asset]")) {
    return new DOMParser().parseFromString(document.documentElement.outerHTML, "text/html");
  }
  return new DOMParser().parseFromString(await (await asset("segscope.html")).text(), "text/html");
}
