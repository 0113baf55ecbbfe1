// Repeatable choices for the generated cases.

export function randomSource(seed) {
  // Spread out, so that neighbouring seeds do not start alike.
  let state = Math.imul(seed, 0x9e3779b1);
  const below = (bound) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  const shuffled = (items) => {
    const left = [...items];
    return items.map(() => left.splice(below(left.length), 1)[0]);
  };
  return {
    below,
    shuffled,
    chance: (percent) => below(100) < percent,
    pick: (items) => items[below(items.length)],
    some: (items, most) => shuffled(items).slice(0, 1 + below(most)),
  };
}
