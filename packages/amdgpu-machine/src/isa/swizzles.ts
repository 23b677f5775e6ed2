/** The `swizzle(…)` spellings of `ds_swizzle_b32`'s offset. */
import { parseNumber } from "./modifiers.ts";

const SWIZZLE = /\bswizzle\s*\(([^()]*)\)/g;
const QUAD_MODE = 0x8000;
const LANE_BITS = 5;
const LANES = 1 << LANE_BITS;
const ALL = LANES - 1;

/** A lane reads from `((lane & and) | or) ^ xor`. */
function masks(and: number, or: number, xor: number): number {
  return and | (or << LANE_BITS) | (xor << (2 * LANE_BITS));
}

function offsetOf([mode, ...words]: readonly string[]): number | undefined {
  if (mode === "BITMASK_PERM") {
    const pattern = /^"([01pi]{5})"$/.exec(words.join())?.[1];
    if (pattern === undefined) return undefined;
    const where = (letters: string): number =>
      parseInt(
        pattern.replace(/./g, (letter) => (letters.includes(letter) ? "1" : "0")),
        2,
      );
    return masks(where("pi"), where("1"), where("i"));
  }
  const values = words.map((word) => parseNumber(word) ?? -1);
  if (values.some((value) => value < 0)) return undefined;
  if (mode === "QUAD_PERM" && values.length === 4 && values.every((lane) => lane < 4))
    return values.reduce((bits, lane, at) => bits | (lane << (2 * at)), QUAD_MODE);
  const [size, lane] = values;
  if (!Number.isInteger(Math.log2(size)) || size > LANES) return undefined;
  if (mode === "BROADCAST" && values.length === 2 && size > 1 && lane < size)
    return masks(LANES - size, lane, 0);
  if (mode === "SWAP" && values.length === 1 && size < LANES) return masks(ALL, 0, size);
  return mode === "REVERSE" && values.length === 1 && size > 1 ? masks(ALL, 0, size - 1) : undefined;
}

/** Replaces each that it knows by its number. */
export function foldSwizzles(line: string): string {
  return line.replace(SWIZZLE, (whole, list: string) =>
    String(offsetOf(list.split(",").map((word) => word.trim())) ?? whole),
  );
}
