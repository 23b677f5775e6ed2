import type { Definition, Part } from "./values.ts";

/** The text of one instruction, with its virtual registers not yet spelled. */
export interface Line {
  readonly strings: readonly string[];
  readonly operands: readonly (Part | Definition | string | number)[];
}

export function mir(strings: readonly string[], ...operands: Line["operands"]): Line {
  return { strings, operands };
}
