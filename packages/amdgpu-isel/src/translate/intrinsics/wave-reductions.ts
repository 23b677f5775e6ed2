/** Intrinsics that may need a loop over the lanes: the reductions of a wave, and its shuffle. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import { physical } from "@wavesmith/mir-core";
import { extremum } from "../../expand/floats.ts";
import type { Builder } from "../../graph/builder.ts";
import type { Node } from "../../graph/node.ts";
import { findOpcode } from "../../graph/opcodes.ts";
import { DWORD, QWORD, type Arithmetic } from "../../graph/operations.ts";
import { dwordsOf, fromBits } from "../bits.ts";
import type { Context, Value } from "../context.ts";
import { repeat } from "../structures.ts";
import { dwordsOfValue, emit, lacking, row, type Intrinsic, type IntrinsicTable } from "./intrinsic.ts";
import { PER_LANE, UNIFORM } from "./lanes.ts";

/** Folds the active lanes' values into `start`, from the lowest lane up. */
function foldLanes(
  context: Context,
  call: IrInstruction,
  value: Node,
  start: Node,
  combine: (sum: Node, term: Node, lane: Node) => Node,
): Node {
  const { build, target } = context;
  const size = target.waveSize;
  const type = size === QWORD ? "i64" : "i32";
  const active = emit(context, call, `S_MOV_B${size}`, [physical(target.exec)], UNIFORM);
  return repeat(build, [start, active], ([sum, left]) => {
    const lane = emit(context, call, `S_FF1_I32_B${size}`, [left]);
    const dwords = dwordsOf(build, value).map((dword) =>
      emit(context, call, "V_READLANE_B32", [dword, lane], UNIFORM),
    );
    const bit = build.op("shl", type, [size === QWORD ? build.bigConstant(1n) : build.constant(1), lane]);
    const rest = build.op("and", type, [left, build.not(bit)]);
    return {
      next: [combine(sum, build.pack(dwords), lane), rest],
      again: build.op("ne", type, [rest, build.zero(size)]),
    };
  })[0];
}

/** The second argument only suggests a method. */
function ofIntegers(op: Arithmetic, identity: (signBit: bigint) => bigint): Intrinsic {
  return row("I:I#", (context, call) => {
    const { build } = context;
    const type = call.type.text;
    if (type !== "i32" && type !== "i64") throw lacking(context, call);
    const value = context.node(call.operands[0]);
    const bits = identity(1n << BigInt(value.bits - 1));
    const start = type === "i64" ? build.bigConstant(bits) : build.constant(Number(bits));
    return [foldLanes(context, call, value, start, (sum, term) => build.op(op, type, [sum, term]))];
  });
}

type FloatStep = (build: Builder, type: "f32" | "f64", sum: Node, term: Node) => Node;

function ofFloats(identity: number, step: FloatStep): Intrinsic {
  return row("F:F#", (context, call) => {
    const { build } = context;
    if (call.type.text !== "float" && call.type.text !== "double") throw lacking(context, call);
    const type = call.type.text === "float" ? "f32" : "f64";
    const value = context.node(call.operands[0]);
    return [
      foldLanes(context, call, value, build.float(type, identity), (sum, term) =>
        step(build, type, sum, term),
      ),
    ];
  });
}

function shuffle(context: Context, call: IrInstruction): Value {
  const { build, target } = context;
  const source = build.int("and", context.node(call.operands[1]), target.waveSize - 1);
  // On the CPUs that permute rows, `ds_bpermute_b32` may stay within each half of a wave of 64.
  const reachesAll = target.waveSize === DWORD || !findOpcode(target, "V_PERMLANEX16_B32");
  const dwords = dwordsOfValue(context, call.operands[0]).map((dword) =>
    reachesAll
      ? emit(context, call, "DS_BPERMUTE_B32", [build.int("shl", source, 2), dword], PER_LANE)
      : foldLanes(context, call, dword, build.constant(0), (found, term, lane) =>
          build.select(build.int("eq", source, lane), term, found),
        ),
  );
  return fromBits(build, dwords, context.field(call.type));
}

export const waveReductionIntrinsics = (): IntrinsicTable => ({
  "amdgcn.wave.reduce.add": ofIntegers("add", () => 0n),
  "amdgcn.wave.reduce.sub": ofIntegers("sub", () => 0n),
  "amdgcn.wave.reduce.and": ofIntegers("and", () => -1n),
  "amdgcn.wave.reduce.or": ofIntegers("or", () => 0n),
  "amdgcn.wave.reduce.xor": ofIntegers("xor", () => 0n),
  "amdgcn.wave.reduce.umin": ofIntegers("umin", () => -1n),
  "amdgcn.wave.reduce.umax": ofIntegers("umax", () => 0n),
  "amdgcn.wave.reduce.min": ofIntegers("smin", (signBit) => signBit - 1n),
  "amdgcn.wave.reduce.max": ofIntegers("smax", (signBit) => -signBit),
  "amdgcn.wave.reduce.fadd": ofFloats(-0, (build, type, sum, term) => build.op("fadd", type, [sum, term])),
  "amdgcn.wave.reduce.fsub": ofFloats(0, (build, type, sum, term) =>
    build.op("fadd", type, [sum, build.op("fneg", type, [term])]),
  ),
  "amdgcn.wave.reduce.fmin": ofFloats(NaN, (build, type, sum, term) =>
    extremum(build, "minnum", type, sum, term, 0),
  ),
  "amdgcn.wave.reduce.fmax": ofFloats(NaN, (build, type, sum, term) =>
    extremum(build, "maxnum", type, sum, term, 0),
  ),
  "amdgcn.wave.shuffle": row("T:Ti", shuffle),
});
