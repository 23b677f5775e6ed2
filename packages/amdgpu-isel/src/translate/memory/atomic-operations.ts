/** What each operation of `atomicrmw` computes, and when one instruction does it. */
import { AddressSpace, denormalField } from "@wavesmith/amdgpu-machine";
import type { IrInstruction } from "@wavesmith/llvm-ir";
import { extremum } from "../../expand/floats.ts";
import type { AtomicOperation, Node } from "../../graph/node.ts";
import { findOpcode } from "../../graph/opcodes.ts";
import type { IntegerPredicate } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { addOrMultiply, mapPairs } from "../floats.ts";
import { choose, compareWords, integerOf, operate } from "../integers.ts";

const PLAIN = new Map<string, "add" | "sub" | "and" | "or" | "xor" | "smax" | "smin" | "umax" | "umin">([
  ...(["add", "sub", "and", "or", "xor", "umax", "umin"] as const).map((name) => [name, name] as const),
  ["max", "smax"],
  ["min", "smin"],
]);
const NATIVE = new Map<string, AtomicOperation>([
  ...PLAIN,
  ["xchg", "xchg"],
  ["uinc_wrap", "inc"],
  ["udec_wrap", "dec"],
  ["fadd", "fadd"],
  ["fmin", "fmin"],
  ["fmax", "fmax"],
]);
const EXTREMA = new Map<string, "maxnum" | "minnum" | "maximum" | "minimum">([
  ["fmax", "maxnum"],
  ["fmin", "minnum"],
  ["fmaximum", "maximum"],
  ["fminimum", "minimum"],
]);

/** The feature that a float operation needs in global memory and in flat memory. */
const FLOAT_FEATURES: Readonly<Record<string, readonly [global: string, flat: string] | undefined>> = {
  "fadd float": ["atomic-fadd-rtn-insts", "flat-atomic-fadd-f32-inst"],
  "fadd double": ["flat-buffer-global-fadd-f64-inst", "flat-buffer-global-fadd-f64-inst"],
  "fmin float": ["atomic-fmin-fmax-global-f32", "atomic-fmin-fmax-flat-f32"],
  "fmax float": ["atomic-fmin-fmax-global-f32", "atomic-fmin-fmax-flat-f32"],
  "fmin double": ["atomic-fmin-fmax-global-f64", "atomic-fmin-fmax-flat-f64"],
  "fmax double": ["atomic-fmin-fmax-global-f64", "atomic-fmin-fmax-flat-f64"],
};

/** An operation that only some CPUs have, for one type. */
interface Rarity {
  readonly operation: AtomicOperation;
  /** By address space, an opcode that shows that the CPU has it. */
  readonly opcodes: Readonly<Record<number, string | undefined>>;
}

function rarity(
  operation: AtomicOperation,
  local: string,
  global: string,
  flat = global,
  inBuffers = false,
): Rarity {
  const opcodes = {
    [AddressSpace.Local]: `DS_${local}`,
    [AddressSpace.Global]: `GLOBAL_ATOMIC_${global}_RTN`,
    [AddressSpace.Flat]: `FLAT_ATOMIC_${flat}_RTN`,
    [AddressSpace.BufferResource]: inBuffers
      ? `BUFFER_ATOMIC_${global}_OFFEN_RTN|BUFFER_ATOMIC_${global}_VBUFFER_OFFEN_RTN`
      : undefined,
  };
  return { operation, opcodes };
}

const RARITIES: Readonly<Record<string, Rarity | undefined>> = {
  "usub_cond i32": rarity("condSub", "COND_SUB_U32", "COND_SUB_U32"),
  "usub_sat i32": rarity("clampSub", "SUB_CLAMP_U32", "CSUB", "CSUB_U32"),
  "fadd <2 x half>": rarity("addHalves", "PK_ADD_F16", "PK_ADD_F16", "PK_ADD_F16", true),
  "fadd <2 x bfloat>": rarity("addBfloats", "PK_ADD_BF16", "PK_ADD_BF16", "PK_ADD_BF16", true),
};

/** `undefined` if it takes a loop. */
export function nativeOperation(
  context: Context,
  instruction: IrInstruction,
  addressSpace: number,
  isSystemWide: boolean,
): AtomicOperation | undefined {
  const { target } = context;
  const { predicate, type, metadata } = instruction;
  const rare = RARITIES[`${predicate} ${type.text}`];
  const rareOpcode = rare?.opcodes[addressSpace];
  if (rare && !(rareOpcode && findOpcode(target, rareOpcode))) return undefined;
  const operation = rare?.operation ?? NATIVE.get(predicate);
  const features = FLOAT_FEATURES[`${predicate} ${type.text}`];
  const isFloat = predicate.startsWith("f");
  if (!operation || (isFloat && !rare && (!features || addressSpace === AddressSpace.BufferResource)))
    return undefined;
  if (addressSpace === AddressSpace.Local || addressSpace === AddressSpace.Region) {
    const canAdd = findOpcode(target, type.text === "float" ? "DS_ADD_F32" : "DS_ADD_F64") !== undefined;
    return operation !== "fadd" || canAdd ? operation : undefined;
  }
  // PCIe carries only exchanges, additions of integers and compare-and-swap.
  if (operation === "xchg" || operation === "add") return operation;
  // Some CPUs do the rest in their own cache, which serves every scope but the system's.
  const standsIn = target.has("agent-scope-fine-grained-remote-memory-atomics");
  const isLocal = metadata.has("amdgpu.no.remote.memory");
  const isReliable =
    metadata.has("amdgpu.no.fine.grained.memory") || (standsIn && (isLocal || !isSystemWide));
  if (!features) return isReliable || (isLocal && !isFloat) ? operation : undefined;
  const isFlat = addressSpace === AddressSpace.Flat;
  const addsFloats = operation === "fadd" && type.text === "float";
  const hasInstruction =
    target.has(features[isFlat ? 1 : 0]) ||
    (addsFloats && !isFlat && target.has("atomic-fadd-no-rtn-insts") && !context.isUsed(instruction));
  if (!isReliable || !hasInstruction) return undefined;
  const flushes = addsFloats && !target.has("memory-atomic-fadd-f32-denormal-support");
  const mayFlush =
    metadata.has("amdgpu.ignore.denormal.mode") || denormalField(context.build.graph.fn, "fp32") === 0;
  return !flushes || mayFlush ? operation : undefined;
}

/** What the update leaves in memory. */
export function updatedValue(
  context: Context,
  { predicate, type }: IrInstruction,
  old: Value,
  value: Value,
): Value {
  const { build } = context;
  if (predicate === "xchg") return value;
  if (predicate === "fadd" || predicate === "fsub")
    return addOrMultiply(context, predicate, type, [old, value], 0);
  const kind = EXTREMA.get(predicate);
  if (kind)
    return mapPairs(context, type, [old, value], false, (each, [left, right]) =>
      extremum(build, kind, each, left, right, 0),
    );
  const bits = context.elementBits(type);
  const plain = PLAIN.get(predicate);
  if (plain) return operate(context, plain, bits, old, value);
  const zero = integerOf(context, bits, 0n);
  const test = (relation: IntegerPredicate, other: Value): Node =>
    compareWords(context, relation, bits, old, other);
  const plus = (step: bigint): Value => operate(context, "add", bits, old, integerOf(context, bits, step));
  switch (predicate) {
    case "nand":
      return [build.not(operate(context, "and", bits, old, value)[0])];
    case "uinc_wrap":
      return choose(context, test("uge", value), zero, plus(1n));
    case "udec_wrap":
      return choose(
        context,
        build.op("or", "bool", [test("eq", zero), test("ugt", value)]),
        value,
        plus(-1n),
      );
    default:
      return choose(
        context,
        test("uge", value),
        operate(context, "sub", bits, old, value),
        predicate === "usub_sat" ? zero : old,
      );
  }
}
