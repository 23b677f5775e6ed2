/** The reductions of a wave, and its shuffle. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Builder } from "../../graph/builder.ts";
import type { Node } from "../../graph/node.ts";
import { findOpcode } from "../../graph/opcodes.ts";
import { DWORD, integerType, QWORD } from "../../graph/operations.ts";
import { repeat } from "../../graph/structures.ts";
import { fromBits } from "../bits.ts";
import type { Context, Value } from "../context.ts";
import { activeMask, countLanes, instruction, PER_LANE, readLane, UNIFORM } from "../wave/lanes.ts";
import { canScan, Combiner, type Combination } from "../wave/scans.ts";
import {
  dwordsOfValue,
  emit,
  immediateOf,
  lacking,
  row,
  type Intrinsic,
  type IntrinsicTable,
} from "./rows.ts";

/** The second argument of a reduction that asks for DPP. */
const BY_DPP = 2;

/** Folds the active lanes' values into `start`, from the lowest lane up. */
function foldLanes(
  build: Builder,
  value: Node,
  start: Node,
  combine: (sum: Node, term: Node, lane: Node) => Node,
): Node {
  const size = build.target.waveSize;
  const type = integerType(size);
  return repeat(build, [start, activeMask(build)], ([sum, left]) => {
    const lane = instruction(build, `S_FF1_I32_B${size}`, [left]);
    const term = readLane(build, value, lane);
    const bit = build.op("shl", type, [size === QWORD ? build.bigConstant(1n) : build.constant(1), lane]);
    const rest = build.op("and", type, [left, build.not(bit)]);
    return { next: [combine(sum, term, lane), rest], again: build.op("ne", type, [rest, build.zero(size)]) };
  })[0];
}

/** A difference is 0 less the sum. Floats are added in the order of the lanes, unless the call asks for DPP. */
function reduction(op: Combination, isDifference = false): Intrinsic {
  const isFloat = op.startsWith("f");
  return row(isFloat ? "F:F#" : "I:I#", (context, call) => {
    const { build, target } = context;
    if (!["i32", "i64", "float", "double"].includes(call.type.text)) throw lacking(context, call);
    const operand = context.node(call.operands[0]);
    const { bits } = operand;
    if (operand.op === "undefined") return [operand];
    const combiner = new Combiner(build, op, bits);
    const scans = canScan(target) && (op !== "fadd" || immediateOf(context, call, 1) === BY_DPP);
    const standIn = build.machine("COPY", [operand], { ...UNIFORM, results: [bits] });
    const total = context.defer(standIn, ({ inputs: [value], isUniform: [isUniform] }) => {
      if (isUniform) return combiner.repeated(value, () => countLanes(build));
      if (scans) return combiner.scan(value, false).total;
      return foldLanes(build, value, combiner.identity, (sum, term) => combiner.apply(sum, term));
    });
    if (!isDifference) return [total];
    const zero = build.zero(bits);
    if (isFloat) return [combiner.apply(zero, build.op("fneg", bits === QWORD ? "f64" : "f32", [total]))];
    return [build.op("sub", integerType(bits), [zero, total])];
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
      : foldLanes(build, dword, build.constant(0), (found, term, lane) =>
          build.select(build.int("eq", source, lane), term, found),
        ),
  );
  return fromBits(build, dwords, context.field(call.type));
}

export const waveReductionIntrinsics = (): IntrinsicTable => ({
  "amdgcn.wave.reduce.add": reduction("add"),
  "amdgcn.wave.reduce.sub": reduction("add", true),
  "amdgcn.wave.reduce.and": reduction("and"),
  "amdgcn.wave.reduce.or": reduction("or"),
  "amdgcn.wave.reduce.xor": reduction("xor"),
  "amdgcn.wave.reduce.umin": reduction("umin"),
  "amdgcn.wave.reduce.umax": reduction("umax"),
  "amdgcn.wave.reduce.min": reduction("smin"),
  "amdgcn.wave.reduce.max": reduction("smax"),
  "amdgcn.wave.reduce.fadd": reduction("fadd"),
  "amdgcn.wave.reduce.fsub": reduction("fadd", true),
  "amdgcn.wave.reduce.fmin": reduction("fmin"),
  "amdgcn.wave.reduce.fmax": reduction("fmax"),
  "amdgcn.wave.shuffle": row("T:Ti", shuffle),
});
