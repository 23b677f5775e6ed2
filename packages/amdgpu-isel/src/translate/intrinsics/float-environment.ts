/** Intrinsics that read and set the floating-point mode. `Graph.changesMode` keeps arithmetic in its place among them. */
import { denormalField, hardwareField } from "@wavesmith/amdgpu-machine";
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Builder } from "../../graph/builder.ts";
import type { Node } from "../../graph/node.ts";
import type { Context, Value } from "../context.ts";
import { formatOf } from "../floats.ts";
import { calleeName } from "../operands.ts";
import { checkLengths, emit, immediateOf, KEPT, misuse, row, type IntrinsicTable } from "./rows.ts";

const Register = { Mode: 1, TrapStatus: 3 } as const;
const lowBits = (register: number, bits: number): number => hardwareField({ register, offset: 0, bits });

/** Two bits for floats, then two for halves and doubles. */
const ROUNDING = lowBits(Register.Mode, 4);
const BOTH_ROUNDINGS = 0b0101;
/** The environment is these bits of the mode, and above them the flags of the exceptions that were raised. */
const ENVIRONMENT = [lowBits(Register.Mode, 23), lowBits(Register.TrapStatus, 5)];
const MODE = lowBits(Register.Mode, 24);
/** Rounding, denormals, clamping, IEEE mode, the traps that are on, and the overflow of halves. */
const FLOAT_MODE_BITS = 0x87f3ff;
const ModeShift = { FloatDenormals: 4, OtherDenormals: 6, Dx10Clamp: 8, Ieee: 9 } as const;

/** In the hardware's order. C's `FLT_ROUNDS` has the last of them first. */
const DIRECTIONS = ["round.tonearest", "round.upward", "round.downward", "round.towardzero"];
/**
 * `FLT_ROUNDS` numbers the four directions from 0, and LLVM numbers from 8 the twelve cases in which floats and the
 * other types differ. Closing the gap makes each a digit of four bits.
 */
const GAP = 4;
const FIELDS_BY_DIGIT = ((): number[] => {
  const directions = [0, 1, 2, 3];
  const mixed = directions.flatMap((floats) =>
    directions.filter((others) => others !== floats).map((others) => floats | (others << 2)),
  );
  return [...[3, 0, 1, 2].map((direction) => direction * BOTH_ROUNDINGS), ...mixed];
})();
const DIGITS_BY_FIELDS = FIELDS_BY_DIGIT.map((_, fields) => FIELDS_BY_DIGIT.indexOf(fields));

/** One of sixteen digits, which one constant holds. */
function digitAt(build: Builder, digits: readonly number[], index: Node): Node {
  const table = digits.reduceRight((high, digit) => (high << 4n) | BigInt(digit), 0n);
  const shifted = build.op("lshr", "i64", [build.bigConstant(table), build.int("shl", index, 2)]);
  return build.int("and", build.part(shifted, 0), 0xf);
}

function read(context: Context, call: IrInstruction, field: number): Node {
  return emit(context, call, "S_GETREG_B32", [field], KEPT);
}

function write(context: Context, call: IrInstruction, field: number, value: Node): Value {
  if (value.op === "constant") emit(context, call, "S_SETREG_IMM32_B32", [value.value, field], KEPT);
  else emit(context, call, "S_SETREG_B32", [value, field], KEPT);
  return [];
}

function getRounding(context: Context, call: IrInstruction): Value {
  const { build } = context;
  const digit = digitAt(build, DIGITS_BY_FIELDS, read(context, call, ROUNDING));
  return [build.select(build.int("ult", digit, GAP), digit, build.int("add", digit, GAP))];
}

function setRounding(context: Context, call: IrInstruction): Value {
  const { build } = context;
  const wanted = context.node(call.operands[0]);
  const digit = build.int("umin", wanted, build.int("sub", wanted, GAP));
  return write(context, call, ROUNDING, digitAt(build, FIELDS_BY_DIGIT, digit));
}

function setEnvironment(context: Context, call: IrInstruction, value: Node): Value {
  return ENVIRONMENT.flatMap((field, half) => write(context, call, field, context.build.part(value, half)));
}

function setMode(context: Context, call: IrInstruction, value: Node): Value {
  const { build } = context;
  const others = build.int("and", read(context, call, MODE), ~FLOAT_MODE_BITS);
  return write(context, call, MODE, build.int("or", others, build.int("and", value, FLOAT_MODE_BITS)));
}

/** The mode that the function's attributes ask for. */
function defaultMode({ build, target }: Context): Node {
  const { fn } = build.graph;
  const denormals =
    (denormalField(fn, "fp32") << ModeShift.FloatDenormals) |
    (denormalField(fn, "fp64-fp16") << ModeShift.OtherDenormals);
  const nans =
    (Number(fn.info.mode["dx10-clamp"]) << ModeShift.Dx10Clamp) |
    (Number(fn.info.mode.ieee) << ModeShift.Ieee);
  return build.constant(target.processor.alu.hasIeeeMode ? denormals | nans : denormals);
}

const NARROWINGS: Readonly<Record<string, string | undefined>> = {
  "f32 f16": "V_CVT_F16_F32",
  "f64 f32": "V_CVT_F32_F64",
};

/** Puts back whatever rounding it found. */
function truncateInDirection(context: Context, call: IrInstruction): Value {
  const [value, how] = call.operands;
  if (how.kind !== "metadata" || how.metadata?.kind !== "string") throw misuse(context, call);
  checkLengths(context, call, call.type, value.type);
  const direction = DIRECTIONS.indexOf(how.metadata.text);
  const opcode = NARROWINGS[`${formatOf(value.type)} ${formatOf(call.type)}`];
  if (direction < 0 || !opcode) throw context.unsupported(`@${calleeName(call)} with '${how.metadata.text}'`);
  const sources = context.value(value);
  const saved = read(context, call, ROUNDING);
  write(context, call, ROUNDING, context.build.constant(direction * BOTH_ROUNDINGS));
  const results = sources.map((source) => emit(context, call, opcode, [source], { effect: "pinned" }));
  write(context, call, ROUNDING, saved);
  return results;
}

export const floatEnvironmentIntrinsics = (): IntrinsicTable => ({
  "amdgcn.s.setreg": row("v:#i", (context, call) =>
    write(context, call, immediateOf(context, call, 0), context.node(call.operands[1])),
  ),
  "get.rounding": row("i:", getRounding),
  "set.rounding": row("v:i", setRounding),
  "fptrunc.round": row("g:F*", truncateInDirection),
  "get.fpenv": row("l:", (context, call) => [
    context.build.pack(ENVIRONMENT.map((field) => read(context, call, field))),
  ]),
  "set.fpenv": row("v:l", (context, call) => setEnvironment(context, call, context.node(call.operands[0]))),
  "reset.fpenv": row("v:", (context, call) =>
    setEnvironment(context, call, context.build.widen(defaultMode(context), false)),
  ),
  "get.fpmode": row("i:", (context, call) => [
    context.build.int("and", read(context, call, MODE), FLOAT_MODE_BITS),
  ]),
  "set.fpmode": row("v:i", (context, call) => setMode(context, call, context.node(call.operands[0]))),
  "reset.fpmode": row("v:", (context, call) => setMode(context, call, defaultMode(context))),
});
