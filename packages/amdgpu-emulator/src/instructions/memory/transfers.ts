/** What a load or a store moves, which its name says alike for every kind of memory. */
import type { DecodedInstruction } from "@wavesmith/amdgpu-machine";
import type { Table } from "../behaviour.ts";

export interface Transfer {
  readonly isStore: boolean;
  readonly bytes: number;
  readonly isSigned: boolean;
  /** 0 or 1 if only that half of the register is touched. */
  readonly half: number | undefined;
  /** For LDS's instructions with two addresses: the bytes in a unit of their offsets. */
  readonly pairUnit: number | undefined;
}

const SIZES: Table<number> = {
  ...{ BYTE: 1, UBYTE: 1, SBYTE: 1, B8: 1, U8: 1, I8: 1 },
  ...{ SHORT: 2, USHORT: 2, SSHORT: 2, B16: 2, U16: 2, I16: 2 },
  ...{ DWORD: 4, DWORDX2: 8, DWORDX3: 12, DWORDX4: 16, DWORDX8: 32, DWORDX16: 64 },
  ...{ B32: 4, B64: 8, B96: 12, B128: 16, B256: 32, B512: 64, BLOCK: 128 },
};

/** All memory is resident, so the dword in which TFE reports a failure is never written. */
const NAME =
  /^(?:S|S_BUFFER|DS|FLAT|GLOBAL|SCRATCH|BUFFER)_(LOAD|READ|STORE|WRITE)(2|2ST64)?_([A-Z0-9]+)(_D16|_D16_HI)?(?:_TFE)?$/;

function parse(operation: string): Transfer | undefined {
  const match = NAME.exec(operation);
  const bytes = match ? SIZES[match[3]] : undefined;
  if (!match || bytes === undefined) return undefined;
  const [, verb, , size] = match;
  const [pair, d16] = [match.at(2), match.at(4)];
  const isStore = verb === "STORE" || verb === "WRITE";
  return {
    isStore,
    bytes,
    isSigned: ["SBYTE", "SSHORT", "I8", "I16"].includes(size),
    half: d16 !== undefined || (isStore && bytes < 4) ? Number(d16 === "_D16_HI") : undefined,
    pairUnit: pair === undefined ? undefined : bytes * (pair === "2" ? 1 : 64),
  };
}

const parsed = new Map<string, Transfer | undefined>();

export function transferOf({ operation }: DecodedInstruction): Transfer | undefined {
  if (!parsed.has(operation)) parsed.set(operation, parse(operation));
  return parsed.get(operation);
}

/** What a load that goes straight to LDS moves. */
export function copyOf({ operation }: DecodedInstruction): Transfer | undefined {
  return /_LOAD.*_LDS/.test(operation) ? parse(operation.replace("_LDS", "")) : undefined;
}
