/** How bitcode numbers the operations that instructions and constant expressions share, and their flags. */
import { IrFlag, type IrBinaryOpcode, type IrCastOpcode } from "../model/opcodes.ts";
import { FAST_MATH, FLOAT_PREDICATES, INTEGER_PREDICATES } from "../model/operation.ts";
import { entryOf } from "./errors.ts";

const CASTS: readonly IrCastOpcode[] = [
  "trunc",
  "zext",
  "sext",
  "fptoui",
  "fptosi",
  "uitofp",
  "sitofp",
  "fptrunc",
  "fpext",
  "ptrtoint",
  "inttoptr",
  "bitcast",
  "addrspacecast",
  "ptrtoaddr",
];
const INTEGER_OPERATIONS: readonly IrBinaryOpcode[] = [
  "add",
  "sub",
  "mul",
  "udiv",
  "sdiv",
  "urem",
  "srem",
  "shl",
  "lshr",
  "ashr",
  "and",
  "or",
  "xor",
];
const FLOAT_OPERATIONS = ["fadd", "fsub", "fmul", undefined, "fdiv", undefined, "frem"] as const;
const FIRST_INTEGER_PREDICATE = 32;

export function castOpcode(code: number): IrCastOpcode {
  return entryOf(CASTS, code, "cast");
}

export function binaryOpcode(code: number, isFloat: boolean): IrBinaryOpcode {
  return entryOf(isFloat ? FLOAT_OPERATIONS : INTEGER_OPERATIONS, code, "binary operation");
}

export function comparisonOpcode(code: number): "fcmp" | "icmp" {
  return code < FIRST_INTEGER_PREDICATE ? "fcmp" : "icmp";
}

export function predicateOf(code: number): string {
  return code < FIRST_INTEGER_PREDICATE
    ? entryOf(FLOAT_PREDICATES, code, "predicate")
    : entryOf(INTEGER_PREDICATES, code - FIRST_INTEGER_PREDICATE, "predicate");
}

/** The bits of `IrFlag` for those of a record. What a bit means follows from the flags that the operation may have. */
export function flagsOf(bits: number, allowed: number): number {
  if (bits === 0) return 0;
  // The lowest bit is `fast`, and the others are in the order of `IrFlag`.
  if (allowed & FAST_MATH) return bits & 1 ? FAST_MATH : ((bits >>> 1) * IrFlag.nnan) & FAST_MATH;
  if (allowed & IrFlag.inbounds)
    return (bits & 1 ? IrFlag.inbounds : 0) | (bits & 3 ? IrFlag.nusw : 0) | (bits & 4 ? IrFlag.nuw : 0);
  if (allowed & IrFlag.nsw) return (bits & 1 ? IrFlag.nuw : 0) | (bits & 2 ? IrFlag.nsw : 0);
  return bits & 1 ? allowed : 0;
}
