/** Virtual registers, their parts, and how MIR spells them. Offsets and widths are in dwords. */
import type { Machine } from "./machines.ts";

/** `either` is for classes that allow a VGPR or an AGPR, and `half` for 16-bit VGPRs. */
export type Bank = "scalar" | "vector" | "accumulator" | "either" | "half";

export interface Value {
  readonly number: number;
  readonly bank: Bank;
  readonly dwords: number;
  /** One bit for each dword that some path to here has written. */
  defined: number;
  /** Whether it is read at the end of its scope, and so stays live until then. */
  isKept: boolean;
  isWholeWave: boolean;
}

export interface Part {
  readonly value: Value;
  readonly offset: number;
  readonly dwords: number;
  readonly half?: "lo16" | "hi16";
}

/** A part that is written. A `restart` leaves the other parts of its value undefined. */
export interface Definition {
  readonly target: Part;
  readonly manner?: "early-clobber" | "restart";
}

const DWORD_BITS = 32;

export function whole(value: Value): Part {
  return { value, offset: 0, dwords: value.dwords };
}

export function slice({ value, offset }: Part, start: number, dwords = 1): Part {
  return { value, offset: offset + start, dwords };
}

export function def(target: Part, manner?: Definition["manner"]): Definition {
  return { target, manner };
}

export function bitsOf({ offset, dwords }: Part): number {
  return (-1 >>> (DWORD_BITS - dwords)) << offset;
}

export function isDefined(part: Part): boolean {
  return (part.value.defined & bitsOf(part)) === bitsOf(part);
}

export function alignment(machine: Machine, bank: Bank, dwords: number): number {
  if (dwords === 1) return 1;
  if (bank === "scalar") return dwords === 2 ? 2 : 4;
  return machine.hasSharedFile ? 2 : 1;
}

/** Every place in a value that can be an operand of this width. */
export function partsOf(machine: Machine, value: Value, dwords: number): Part[] {
  // Wide parts have names only at some offsets.
  const step = dwords > 4 ? dwords : alignment(machine, value.bank, dwords);
  const parts: Part[] = [];
  for (let offset = 0; offset + dwords <= value.dwords; offset += step) parts.push({ value, offset, dwords });
  return parts;
}

export function spell({ value, offset, dwords, half }: Part): string {
  const names =
    dwords < value.dwords ? Array.from({ length: dwords }, (_, index) => `sub${offset + index}`) : [];
  // The halves of the first dword go by their bare names.
  if (half) names.splice(offset === 0 ? 0 : 1, 1, half);
  return names.length > 0 ? `%${value.number}.${names.join("_")}` : `%${value.number}`;
}

const CLASSES: Readonly<Record<Bank, { readonly single: string; readonly tuple: string }>> = {
  scalar: { single: "sreg_32_xm0_xexec", tuple: "sgpr" },
  vector: { single: "vgpr_32", tuple: "vreg" },
  accumulator: { single: "agpr_32", tuple: "areg" },
  either: { single: "av_32", tuple: "av" },
  half: { single: "vgpr_16", tuple: "" },
};

export function className(machine: Machine, { bank, dwords }: Value): string {
  if (dwords === 1) return CLASSES[bank].single;
  if (bank === "scalar" && dwords === 2) return "sreg_64_xexec_xnull";
  const suffix = bank !== "scalar" && machine.hasSharedFile ? "_align2" : "";
  return `${CLASSES[bank].tuple}_${dwords * DWORD_BITS}${suffix}`;
}
