import { distance as editDistance } from "fastest-levenshtein";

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
    const distance = slipsBetween(wanted, candidate.toLowerCase());
    if (distance > limit) continue;
    nearest = candidate;
    limit = distance - 1;
  }
  return nearest === undefined ? undefined : `did you mean '${nearest}'?`;
}

/** Two letters in each other's place are two edits, but one slip. */
function slipsBetween(a: string, b: string): number {
  const edits = editDistance(a, b);
  const letters = (text: string): string => text.split("").sort().join("");
  return edits === 2 && letters(a) === letters(b) ? 1 : edits;
}
