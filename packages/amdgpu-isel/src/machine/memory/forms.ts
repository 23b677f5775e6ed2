/** What the name of a plain load or store says about it, and which wider ones there are. */
import { DWORD_BYTES, NO_OPERAND, type AmdgpuOpcode, type OperandName } from "@wavesmith/amdgpu-machine";

export interface Form {
  readonly family: "scalar" | "vector" | "buffer" | "lds";
  /** Forms with the same `addressing` make the same address from the same operands. */
  readonly addressing: string;
  /** The size of what it moves; of each of the two, if it is an LDS pair. */
  readonly bytes: number;
  /** For an LDS pair, the bytes that one step of its two offsets stands for. */
  readonly pairStride: number | undefined;
  /** The name on either side of the size. */
  readonly prefix: string;
  readonly suffix: string;
  /** Places among the operands. */
  readonly bases: readonly number[];
  readonly offset: number;
  readonly data: number;
}

/** The second kind of LDS pair counts its offsets in this many elements. */
export const WIDE_STRIDE = 64;

const BYTE_BITS = 8;
const BASES: readonly OperandName[] = ["vaddr", "saddr", "addr", "sbase", "srsrc", "soffset"];
const DATA: readonly OperandName[] = ["vdst", "sdst", "vdata", "data0"];
const SMALL_SIZES: Readonly<Partial<Record<string, number>>> = { BYTE: 1, SHORT: 2 };

const SCALAR = /^(S_(?:BUFFER_)?LOAD_)DWORD(?:X(\d+))?(_IMM|_SGPR_IMM)(?:_ec)?$/;
const VECTOR = /^((GLOBAL|FLAT|SCRATCH)_(?:LOAD|STORE)_)[US]?(DWORD|BYTE|SHORT)(?:X(\d))?(|_SADDR|_SVS|_ST)$/;
const BUFFER = /^((BUFFER)_(?:LOAD|STORE)_)[US]?(DWORD|BYTE|SHORT)(?:X(\d))?((?:_VBUFFER)?_OFF(?:EN|SET))$/;
const LDS = /^(DS_(?:READ|WRITE))(2|2ST64)?_[BUI](8|16|32|64|96|128)(|_gfx9)$/;

const known = new WeakMap<AmdgpuOpcode, Form | null>();

/** `undefined` for anything but a plain load or store at a base and an offset. */
export function formOf(opcode: AmdgpuOpcode): Form | undefined {
  let form = known.get(opcode);
  if (form === undefined) known.set(opcode, (form = readForm(opcode) ?? null));
  return form ?? undefined;
}

/** The name of the form that is like this one but moves so many dwords. */
export function widened({ family, prefix, suffix }: Form, dwords: number): string {
  return prefix + (family === "lds" ? `_B${dwords * DWORD_BYTES * BYTE_BITS}` : `DWORDX${dwords}`) + suffix;
}

/** The name of the LDS form that does the work of two of this one. */
export function paired({ prefix, suffix, bytes }: Form, isWideStride: boolean): string {
  return `${prefix}${isWideStride ? "2ST64" : "2"}_B${bytes * BYTE_BITS}${suffix}`;
}

function readForm(opcode: AmdgpuOpcode): Form | undefined {
  const named = readName(opcode.name);
  if (!named) return undefined;
  const present = (names: readonly OperandName[]): number[] =>
    names.map((name) => opcode.operandIndex(name)).filter((index) => index !== NO_OPERAND);
  return {
    ...named,
    bases: present(BASES),
    offset: present(["offset", "offset0"])[0],
    data: present(DATA)[0],
  };
}

function readName(name: string): Omit<Form, "bases" | "offset" | "data"> | undefined {
  const scalar: (string | undefined)[] | null = SCALAR.exec(name);
  if (scalar) {
    const [, prefix = "", dwords = "1", suffix = ""] = scalar;
    const bytes = Number(dwords) * DWORD_BYTES;
    return { family: "scalar", addressing: prefix + suffix, bytes, pairStride: undefined, prefix, suffix };
  }
  const vector: (string | undefined)[] | null = VECTOR.exec(name) ?? BUFFER.exec(name);
  if (vector) {
    const [, prefix = "", segment = "", unit = "", count = "1", suffix = ""] = vector;
    const bytes = Number(count) * (SMALL_SIZES[unit] ?? DWORD_BYTES);
    const family = segment === "BUFFER" ? "buffer" : "vector";
    return { family, addressing: segment + suffix, bytes, pairStride: undefined, prefix, suffix };
  }
  const lds: (string | undefined)[] | null = LDS.exec(name);
  if (!lds) return undefined;
  const [, prefix = "", pair, bits, suffix = ""] = lds;
  const bytes = Number(bits) / BYTE_BITS;
  const pairStride = pair === undefined ? undefined : bytes * (pair === "2" ? 1 : WIDE_STRIDE);
  return { family: "lds", addressing: "DS", bytes, pairStride, prefix, suffix };
}
