/** Intrinsics that pass values between lanes. The hardware moves one dword at a time. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import { physical } from "@wavesmith/mir-core";
import { convertFloat } from "../../expand/conversions.ts";
import { assumeAtMost } from "../../graph/known-bits.ts";
import type { Node } from "../../graph/node.ts";
import { OP_SEL } from "../../graph/opcodes.ts";
import { BOOL, DWORD, type IntegerPredicate, type Predicate } from "../../graph/operations.ts";
import { fromBits } from "../bits.ts";
import type { Context, Value } from "../context.ts";
import { formatOf, workingType } from "../floats.ts";
import { compareWords } from "../integers.ts";
import { PER_LANE, UNIFORM } from "../wave/lanes.ts";
import { resize } from "../widths.ts";
import {
  dwordsOfValue,
  emit,
  immediateOf,
  misuse,
  resultPair,
  row,
  rows,
  type Intrinsic,
  type IntrinsicTable,
} from "./rows.ts";

/** The operand that says that `dpp8` reads no inactive lane. */
const DPP8_ACTIVE_ONLY = 0xe9;

/** By LLVM's numbers, which start at 32 for integers and at 1 for floats. */
const FIRST_INTEGER_PREDICATE = 32;
const INTEGER_PREDICATES: readonly IntegerPredicate[] = [
  "eq",
  "ne",
  "ugt",
  "uge",
  "ult",
  "ule",
  "sgt",
  "sge",
  "slt",
  "sle",
];
const FLOAT_PREDICATES: readonly Predicate[] = [
  "foeq",
  "fogt",
  "foge",
  "folt",
  "fole",
  "fone",
  "ford",
  "funo",
  "fueq",
  "fugt",
  "fuge",
  "fult",
  "fule",
  "fune",
];

/** What a rule sees: for an argument of the result's type the current dword, and for any other its one node. */
interface DwordCall {
  readonly context: Context;
  readonly call: IrInstruction;
  readonly node: (place: number) => Node;
  readonly constant: (place: number) => number;
}

function byDword(signature: string, rule: (dword: DwordCall) => Node): Intrinsic {
  return row(signature, (context, call) => {
    const letters = signature.slice("T:".length);
    const dwords = call.operands.map((operand, place) =>
      letters[place] === "T" ? dwordsOfValue(context, operand) : undefined,
    );
    const constant = (place: number): number => immediateOf(context, call, place);
    const results = (dwords[letters.indexOf("T")] ?? []).map((_, dword) =>
      rule({
        context,
        call,
        constant,
        node: (place) => dwords[place]?.[dword] ?? context.node(call.operands[place]),
      }),
    );
    return fromBits(context.build, results, context.field(call.type));
  });
}

/** The active lanes in which a condition holds, as the call's integer. A narrow one has only the first lanes. */
function ballot(context: Context, call: IrInstruction, condition: Node): Value {
  const { build, target } = context;
  const bits = context.elementBits(call.type);
  const mask = emit(context, call, `S_AND_B${target.waveSize}`, [condition, physical(target.exec)], UNIFORM);
  return resize(build, [mask], target.waveSize, bits, false);
}

function inverseBallot(context: Context, call: IrInstruction): Value {
  const { build, target } = context;
  const [mask] = resize(
    build,
    context.value(call.operands[0]),
    context.elementBits(call.operands[0].type),
    target.waveSize,
    false,
  );
  return [emit(context, call, `S_MOV_B${target.waveSize}`, [mask], { ...PER_LANE, results: [BOOL] })];
}

function integerBallot(context: Context, call: IrInstruction): Value {
  const [left, right] = call.operands;
  const predicate = INTEGER_PREDICATES.find(
    (_, index) => index + FIRST_INTEGER_PREDICATE === immediateOf(context, call, 2),
  );
  if (!predicate) return context.undefined(call.type);
  if (left.type.kind === "vector") throw context.unsupported("a ballot that compares vectors");
  return ballot(
    context,
    call,
    compareWords(
      context,
      predicate,
      context.elementBits(left.type),
      context.value(left),
      context.value(right),
    ),
  );
}

function floatBallot(context: Context, call: IrInstruction): Value {
  const predicate = FLOAT_PREDICATES.find((_, index) => index + 1 === immediateOf(context, call, 2));
  if (!predicate) return context.undefined(call.type);
  const format = formatOf(call.operands[0].type);
  const working = workingType(context, format);
  const inputs = [0, 1].map((place) =>
    convertFloat(context.build, format, working, context.node(call.operands[place])),
  );
  return ballot(context, call, context.build.op(predicate, working, inputs));
}

/** The count is of lanes below this one, so it adds at most 32. */
function countBelow(context: Context, call: IrInstruction, half: string): Value {
  const [mask, start] = [0, 1].map((place) => context.node(call.operands[place]));
  if (half === "hi" && context.target.waveSize === DWORD) return [start];
  const count = emit(context, call, `V_MBCNT_${half.toUpperCase()}_U32_B32`, [mask, start], {
    effect: "none",
    divergence: "always",
  });
  if (start.zeros < 0) assumeAtMost(count, ~start.zeros + DWORD);
  return [count];
}

function moveByDpp({ context, call, constant }: DwordCall, old: Node, value: Node, first: number): Node {
  return emit(
    context,
    call,
    "V_MOV_B32_dpp",
    [old, value, ...[0, 1, 2, 3].map((place) => constant(first + place))],
    PER_LANE,
  );
}

function permuteRows(opcode: string, selectors: number): Intrinsic {
  return byDword(`T:TT${"i".repeat(selectors)}##`, ({ context, call, node, constant }) => {
    const lanes = Array.from({ length: selectors }, (_, place) => node(2 + place));
    const modifiers = [constant(2 + selectors) * OP_SEL, constant(3 + selectors) * OP_SEL, 0];
    return emit(context, call, opcode, [node(1), ...lanes, node(0)], { ...PER_LANE, modifiers });
  });
}

/** Exchanges runs of lanes between two values, and gives both. */
function swapRuns(opcode: string): Intrinsic {
  return row("*:ii##", (context, call) => {
    const { operands } = call;
    if (resultPair(context, call).some(({ text }) => text !== "i32")) throw misuse(context, call);
    const values = [0, 1].map((place) => context.node(operands[place]));
    const controls = [2, 3].map((place) => immediateOf(context, call, place));
    const first = emit(context, call, opcode, [...values, ...controls], PER_LANE);
    return [first, context.build.result(first, 1)];
  });
}

export const laneIntrinsics = (): IntrinsicTable => ({
  "amdgcn.readfirstlane": byDword("T:T", ({ context, call, node }) =>
    node(0).op === "constant" ? node(0) : emit(context, call, "V_READFIRSTLANE_B32", [node(0)], UNIFORM),
  ),
  "amdgcn.readlane": byDword("T:Ti", ({ context, call, node }) =>
    emit(context, call, "V_READLANE_B32", [node(0), node(1)], UNIFORM),
  ),
  "amdgcn.writelane": byDword("T:TiT", ({ context, call, node }) =>
    emit(context, call, "V_WRITELANE_B32", [node(0), node(1), node(2)], PER_LANE),
  ),
  "amdgcn.ballot": row("n:b", (context, call) => ballot(context, call, context.node(call.operands[0]))),
  "amdgcn.inverse.ballot": row("b:n", inverseBallot),
  "amdgcn.icmp": row("n:II#", integerBallot),
  "amdgcn.fcmp": row("n:FF#", floatBallot),
  ...rows(
    ["lo", "hi"],
    (half) => row("i:ii", (context, call) => countBelow(context, call, half)),
    "amdgcn.mbcnt.",
  ),
  ...rows(
    ["permute", "bpermute"],
    (name) =>
      byDword("T:iT", ({ context, call, node }) =>
        emit(context, call, `DS_${name.toUpperCase()}_B32`, [node(0), node(1)], PER_LANE),
      ),
    "amdgcn.ds.",
  ),
  "amdgcn.ds.bpermute.fi.b32": row("i:ii", (context, call) => [
    emit(
      context,
      call,
      "DS_BPERMUTE_FI_B32",
      [0, 1].map((place) => context.node(call.operands[place])),
      PER_LANE,
    ),
  ]),
  "amdgcn.ds.swizzle": byDword("T:T#", ({ context, call, node, constant }) =>
    emit(context, call, "DS_SWIZZLE_B32", [node(0), constant(1)], PER_LANE),
  ),
  "amdgcn.update.dpp": byDword("T:TT####", (dword) => moveByDpp(dword, dword.node(0), dword.node(1), 2)),
  "amdgcn.mov.dpp": byDword("T:T####", (dword) => moveByDpp(dword, dword.node(0), dword.node(0), 1)),
  "amdgcn.mov.dpp8": byDword("T:T#", ({ context, call, node, constant }) =>
    emit(
      context,
      call,
      "V_MOV_B32_dpp8_gfx10|V_MOV_B32_dpp8_gfx11|V_MOV_B32_dpp8_gfx12",
      [node(0), node(0), constant(1), DPP8_ACTIVE_ONLY],
      PER_LANE,
    ),
  ),
  "amdgcn.permlane16": permuteRows("V_PERMLANE16_B32", 2),
  "amdgcn.permlanex16": permuteRows("V_PERMLANEX16_B32", 2),
  "amdgcn.permlane16.var": permuteRows("V_PERMLANE16_VAR_B32", 1),
  "amdgcn.permlanex16.var": permuteRows("V_PERMLANEX16_VAR_B32", 1),
  "amdgcn.permlane16.swap": swapRuns("V_PERMLANE16_SWAP_B32"),
  "amdgcn.permlane32.swap": swapRuns("V_PERMLANE32_SWAP_B32"),
  // A wave of 32 has no other half, and there the instruction writes nothing.
  "amdgcn.permlane64": byDword("T:T", ({ context, call, node }) =>
    context.target.waveSize === DWORD && context.target.hasOpcode("V_PERMLANE64_B32")
      ? node(0)
      : emit(context, call, "V_PERMLANE64_B32", [node(0)], PER_LANE),
  ),
});
