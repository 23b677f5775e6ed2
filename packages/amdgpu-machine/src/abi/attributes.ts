/** The numbers that a function's attributes ask for. */
import { printable, unsupported } from "@wavesmith/diagnostics";
import type { MachineFunction } from "@wavesmith/mir-core";

/** A range of whole numbers, both ends included. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

const INTEGER = /^\s*(?:\d+|0x[\da-f]+)\s*$/i;

/** The comma-separated numbers of an attribute; none if the function lacks it. */
function integers(fn: MachineFunction, name: string, fewest: number, most: number): number[] {
  const text = fn.ir.attributes[name];
  if (text === undefined) return [];
  const pieces = text.replace(/,\s*$/, "").split(",");
  if (pieces.length >= fewest && pieces.length <= most && pieces.every((piece) => INTEGER.test(piece)))
    return pieces.map(Number);
  const expected = most === 1 ? "a whole number" : fewest === 1 ? '"MIN" or "MIN,MAX"' : '"MIN,MAX"';
  throw unsupported({
    message: `the attribute "${name}" of '${printable(fn.name)}' must be ${expected}, not "${printable(text)}"`,
    location: { line: fn.line },
  });
}

export function integerAttribute(fn: MachineFunction, name: string): number | undefined {
  return integers(fn, name, 1, 1).at(0);
}

/** An attribute of the form `MIN,MAX`. Given a `defaultMax`, it may also be just `MIN`. */
export function rangeAttribute(fn: MachineFunction, name: string, defaultMax?: number): Range | undefined {
  const numbers = integers(fn, name, defaultMax === undefined ? 2 : 1, 2);
  const max = numbers.at(1) ?? defaultMax;
  return numbers.length > 0 && max !== undefined ? { min: numbers[0], max } : undefined;
}
