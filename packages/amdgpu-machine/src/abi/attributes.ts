/** The numbers that a function's attributes ask for. */
import { printable, unsupported } from "@wavesmith/diagnostics";
import type { MachineFunction } from "@wavesmith/mir-core";

/** A range of whole numbers, both ends included. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

const INTEGER = /^\s*(?:\d+|0x[\da-f]+)\s*$/i;

/** Functions repeat a few texts, and many passes ask. The bound is for a process that compiles for long. */
const MOST_REMEMBERED = 256;
const parsed = new Map<string, readonly number[]>();

/** None if the text is anything but comma-separated numbers. */
function parseIntegers(text: string): readonly number[] {
  let numbers = parsed.get(text);
  if (numbers) return numbers;
  const pieces = text.replace(/,\s*$/, "").split(",");
  numbers = pieces.every((piece) => INTEGER.test(piece)) ? pieces.map(Number) : [];
  if (parsed.size === MOST_REMEMBERED) parsed.clear();
  parsed.set(text, numbers);
  return numbers;
}

/** The comma-separated numbers of an attribute; none if the function lacks it. */
function integers(fn: MachineFunction, name: string, fewest: number, most: number): readonly number[] {
  const text = fn.ir.attributes[name];
  if (text === undefined) return [];
  const numbers = parseIntegers(text);
  if (numbers.length >= fewest && numbers.length <= most) return numbers;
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
