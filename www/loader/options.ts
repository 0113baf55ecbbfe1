import type { OptionsInit } from "../package/segscope";

/** Choices by name, as in src/options/. A list is its items joined by line breaks. */
export type Options = Record<string, string>;

export function toOptions(init: OptionsInit = {}): Options {
  const given = Object.entries(init).filter(([, value]) => value !== undefined && value !== null);
  return Object.fromEntries(given.map(([key, value]) => [key, Array.isArray(value) ? value.join("\n") : `${value}`]));
}

/** The options that ask for aliases, in either spelling. The engine judges their values. */
export function anonymising(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([key, value]) => /^anonymi[sz]e$/.test(key) && value));
}

export function mayAnonymise(options: Options): boolean {
  return Object.keys(anonymising(options)).length > 0;
}

export function flatten(options: Options): string[] {
  return Object.entries(options).flat();
}

export function unflatten(flat: string[]): Options {
  return Object.fromEntries(flat.flatMap((key, at) => (at % 2 === 0 ? [[key, flat[at + 1]]] : [])));
}

/** `changes` laid over `options`; an empty value clears its key. */
export function applied(options: Options, changes: Options): Options {
  return Object.fromEntries(Object.entries({ ...options, ...changes }).filter(([, value]) => value !== ""));
}

/** Lists that a click adds to or takes from. */
const TOGGLED = ["routing.down", "routing.crashed", "fix.with", "fix.without"];

/** A click on a screen that has been overtaken adds and removes the same items, and keeps those of the clicks before. */
export function rebased(changes: Options, shown: Options, wanted: Options): Options {
  const rebase = (key: string) => {
    const [mine, base, theirs] = [changes, shown, wanted].map((options) => options[key]?.split("\n") ?? []);
    const items = [...mine, ...theirs].filter(
      (item) => !base.includes(item) || (mine.includes(item) && theirs.includes(item)),
    );
    return [key, [...new Set(items)].filter(Boolean).join("\n")];
  };
  return { ...changes, ...Object.fromEntries(TOGGLED.filter((key) => key in changes).map(rebase)) };
}
