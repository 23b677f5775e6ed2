/** How the opcodes of memory instructions spell a size or an operation. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type { Access, AtomicOperation, Node } from "../../graph/node.ts";
import { SIZE_NAMES } from "../../graph/opcodes.ts";
import { BYTE, QWORD_BYTES } from "../../graph/operations.ts";

/** For 32 bits and for 64 in global, flat and buffer instructions; and in LDS ones, where `#` is the width. */
const ATOMICS: Readonly<Record<AtomicOperation, readonly [narrow: string, wide: string, local: string]>> = {
  xchg: ["SWAP", "SWAP_X2", "WRXCHG_B#"],
  cmpxchg: ["CMPSWAP", "CMPSWAP_X2", "CMPSTORE_B#"],
  add: ["ADD", "ADD_X2", "ADD_U#"],
  sub: ["SUB", "SUB_X2", "SUB_U#"],
  and: ["AND", "AND_X2", "AND_B#"],
  or: ["OR", "OR_X2", "OR_B#"],
  xor: ["XOR", "XOR_X2", "XOR_B#"],
  smin: ["SMIN", "SMIN_X2", "MIN_I#"],
  smax: ["SMAX", "SMAX_X2", "MAX_I#"],
  umin: ["UMIN", "UMIN_X2", "MIN_U#"],
  umax: ["UMAX", "UMAX_X2", "MAX_U#"],
  inc: ["INC", "INC_X2", "INC_U#"],
  dec: ["DEC", "DEC_X2", "DEC_U#"],
  condSub: ["COND_SUB_U32", "", "COND_SUB_U32"],
  clampSub: ["CSUB", "", "SUB_CLAMP_U32"],
  addHalves: ["PK_ADD_F16", "", "PK_ADD_F16"],
  addBfloats: ["PK_ADD_BF16", "", "PK_ADD_BF16"],
  fadd: ["ADD_F32", "ADD_F64", "ADD_F#"],
  fmin: ["FMIN", "MIN_F64", "MIN_F#"],
  fmax: ["FMAX", "MAX_F64", "MAX_F#"],
};

/** What follows `GLOBAL_`, `FLAT_`, `SCRATCH_` or `BUFFER_`. */
export function accessName({ op }: Node, { bytes, signed, operation, addressSpace }: Access): string {
  if (operation === "clampSub" && addressSpace === AddressSpace.Flat) return "ATOMIC_CSUB_U32";
  if (operation) return `ATOMIC_${ATOMICS[operation][bytes === QWORD_BYTES ? 1 : 0]}`;
  const size = SIZE_NAMES[bytes] ?? `B${bytes * BYTE}`;
  if (op === "store") return `STORE_${size}`;
  return `LOAD_${bytes > 2 ? "" : signed ? "S" : "U"}${size}`;
}

/** The whole name of an LDS instruction, as `findOpcode` takes it. */
export function localName({ op }: Node, { bytes, signed, operation }: Access, isUsed: boolean): string {
  const bits = bytes * BYTE;
  if (!operation)
    return op === "store" ? `DS_WRITE_B${bits}` : `DS_READ_${bytes > 2 ? "B" : signed ? "I" : "U"}${bits}`;
  const plain = ATOMICS[operation][2].replace("#", String(bits));
  // An exchange has no form without a result.
  const name = `DS_${isUsed || operation === "xchg" ? plain.replace(/_(?=[^_]+$)/, "_RTN_") : plain}`;
  return operation === "cmpxchg" ? `${name.replace("CMPSTORE", "CMPST")}|${name}` : name;
}
