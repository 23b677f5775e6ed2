/**
 * Gives each word of the IR as the engine's one copy of that string, which it also uses for literals in the code.
 * Such strings are compared by address and carry their hash. That speeds up the reader, and every later comparison
 * with a word that is kept, such as a predicate: one other string would slow that comparison down for all.
 */

/** A power of two. Of two words with one slot, the later stays. */
const SLOTS = 4096;
const recent = new Array<string>(SLOTS).fill("");

/** The word between two offsets. `hash` may be any number that follows from its characters. */
export function wordAt(text: string, start: number, end: number, hash: number): string {
  const slot = hash & (SLOTS - 1);
  const known = recent[slot];
  if (known.length === end - start) {
    let place = 0;
    while (place < known.length && known.charCodeAt(place) === text.charCodeAt(start + place)) place++;
    if (place === known.length) return known;
  }
  return (recent[slot] = interned(text.slice(start, end)));
}

/** The names of properties are such copies. */
function interned(word: string): string {
  const table = Object.create(null) as Record<string, boolean>;
  table[word] = true;
  return Object.keys(table)[0];
}
