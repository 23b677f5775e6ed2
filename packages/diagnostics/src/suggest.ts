/** One slip is forgiven for every so many characters of a name. */
const CHARACTERS_PER_EDIT = 3;
const MAX_EDITS = 3;
/** Comparing takes time in the square of the length, and nobody types a longer name. */
const MAX_NAME_LENGTH = 300;

/** A hint that names the candidate nearest to a misspelt name; `undefined` if none is near. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > MAX_NAME_LENGTH) return undefined;
  const wanted = name.toLowerCase();
  let limit = Math.min(Math.ceil(name.length / CHARACTERS_PER_EDIT), MAX_EDITS);
  let nearest: string | undefined;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) > limit) continue;
    const distance = editDistance(wanted, candidate.toLowerCase(), limit);
    if (distance > limit) continue;
    nearest = candidate;
    limit = distance - 1;
  }
  return nearest === undefined ? undefined : `did you mean '${nearest}'?`;
}

/** The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`, if within `limit`. */
function editDistance(a: string, b: string, limit: number): number {
  let twoAbove: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swapped = i > 0 && j > 0 && a[i] === b[j - 1] && a[i - 1] === b[j];
      const replace = above[j] + (a[i] === b[j] ? 0 : 1);
      row.push(Math.min(replace, above[j + 1] + 1, row[j] + 1, swapped ? twoAbove[j - 1] + 1 : Infinity));
    }
    if (row.every((distance) => distance > limit)) return Infinity;
    [twoAbove, above] = [above, row];
  }
  return above[b.length];
}
