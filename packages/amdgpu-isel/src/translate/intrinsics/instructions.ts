/** Intrinsics that are one vector instruction each, with its operands in their order. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { MachineOptions, Node } from "../../graph/node.ts";
import { SIGNED, UNSIGNED } from "../../graph/opcodes.ts";
import { BOOL, DWORD } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { formatOf } from "../floats.ts";
import { argumentsOf } from "../operands.ts";
import {
  emit,
  immediateOf,
  misuse,
  packed,
  resultPair,
  row,
  rows,
  signsOf,
  spelled,
  unpacked,
  type Intrinsic,
  type IntrinsicTable,
} from "./rows.ts";

const OF_FLOATS: MachineOptions = { type: "f32" };

/** The low dword of a product of 24-bit numbers, or all of it. */
function product24(suffix: string): Intrinsic {
  return row("n:ii", (context, call) => {
    const operands = argumentsOf(call).map((value) => packed(context, value));
    const part = (stem: string): Node => emit(context, call, `${stem}_${suffix}`, operands);
    if (context.elementBits(call.type) <= DWORD && call.type.text !== "i1") return [part("V_MUL")];
    if (call.type.text === "i64") return [context.build.pack([part("V_MUL"), part("V_MUL_HI")])];
    throw context.unsupported(`a 24-bit product of the type '${call.type.text}'`);
  });
}

/** An argument that the signature has as a constant is an immediate. In `opcode`, `#` is the result's type. */
function instruction(signature: string, opcode: string, options?: MachineOptions): Intrinsic {
  const letters = signature.slice("r:".length);
  return row(signature, (context, call) => {
    const operands = argumentsOf(call).map((value, place) =>
      letters[place] === "#" ? immediateOf(context, call, place) : packed(context, value),
    );
    return unpacked(
      context,
      call,
      emit(context, call, opcode.replace("#", formatOf(call.type).toUpperCase()), operands, options),
    );
  });
}

export function opcodeNamed(name: string): string {
  return `V_${spelled(name)}`;
}

/** Some CPUs have only an instruction that takes each factor as signed or not. */
function signedDot(elements: number, bits: number): Intrinsic {
  const signedOnly = `V_DOT${elements}_I32_I${bits}`;
  const separate = instruction("i:iii#", signedOnly);
  const mixed = instruction("i:iii#", `V_DOT${elements}_I32_IU${bits}`, {
    modifiers: [SIGNED, SIGNED, UNSIGNED],
  });
  return row("i:iii#", (context, call) =>
    (context.target.hasOpcode(signedOnly) ? separate : mixed).lower(context, call),
  );
}

function mixedDot(elements: number, bits: number): Intrinsic {
  return row("i:#i#ii#", (context, call) => {
    const modifiers = signsOf(context, call);
    const sources = [1, 3, 4].map((place) => context.node(call.operands[place]));
    return [
      emit(context, call, `V_DOT${elements}_I32_IU${bits}`, [...sources, immediateOf(context, call, 5)], {
        modifiers,
      }),
    ];
  });
}

/** Its sources are typed, so that negations and absolute values fold into them. */
function flushingMultiplyAdd(context: Context, call: IrInstruction): Value {
  const type = formatOf(call.type);
  if (call.type.kind === "vector" || type === "bf16") throw misuse(context, call);
  const sources = argumentsOf(call).map((value) => context.node(value));
  return [emit(context, call, `V_MAD_${type.toUpperCase()}`, sources, { type })];
}

function scaleForDivision(context: Context, call: IrInstruction): Value {
  const { operands } = call;
  const [type, flag] = resultPair(context, call);
  if (type !== operands[0].type || flag.text !== "i1") throw misuse(context, call);
  const [numerator, denominator] = [0, 1].map((place) => packed(context, operands[place]));
  const scaled = immediateOf(context, call, 2) === 0 ? denominator : numerator;
  const opcode = `V_DIV_SCALE_${formatOf(type).toUpperCase()}`;
  const node = emit(context, call, opcode, [scaled, denominator, numerator], {
    results: [scaled.bits, BOOL],
  });
  return [node, context.build.result(node, 1)];
}

function finishDivision(context: Context, call: IrInstruction): Value {
  const sources = [0, 1, 2].map((place) => packed(context, call.operands[place]));
  const reads = [[context.target.vcc, context.node(call.operands[3])] as const];
  return unpacked(
    context,
    call,
    emit(context, call, `V_DIV_FMAS_${formatOf(call.type).toUpperCase()}`, sources, { reads }),
  );
}

function byTruthTable(context: Context, call: IrInstruction): Value {
  if (call.type.kind !== "integer") throw misuse(context, call);
  return instruction("I:III#", `V_BITOP3_B${context.elementBits(call.type)}`).lower(context, call);
}

const FLOAT8_PAIRS = ["fp8.fp8", "fp8.bf8", "bf8.fp8", "bf8.bf8"];

export const instructionIntrinsics = (): IntrinsicTable => ({
  "amdgcn.trig.preop": instruction("F:Fi", "V_TRIG_PREOP_#"),
  "amdgcn.div.scale": row("*:FF#", scaleForDivision),
  "amdgcn.div.fmas": row("F:FFFb", finishDivision),
  "amdgcn.div.fixup": instruction("F:FFF", "V_DIV_FIXUP_#"),
  "amdgcn.fmul.legacy": instruction("f:ff", "V_MUL_LEGACY_F32", OF_FLOATS),
  "amdgcn.fma.legacy": instruction("f:fff", "V_FMA_LEGACY_F32", OF_FLOATS),
  "amdgcn.fmad.ftz": row("F:FFF", flushingMultiplyAdd),
  ...rows(
    ["cubeid", "cubema", "cubesc", "cubetc"],
    (name) => instruction("f:fff", `${opcodeNamed(name)}_F32`, OF_FLOATS),
    "amdgcn.",
  ),
  "amdgcn.cvt.pkrtz": instruction("g:ff", "V_CVT_PKRTZ_F16_F32", OF_FLOATS),
  ...rows(
    ["cvt.pknorm.i16", "cvt.pknorm.u16"],
    (name) => instruction("j:ff", `${opcodeNamed(name)}_F32`, OF_FLOATS),
    "amdgcn.",
  ),
  "amdgcn.cvt.pk.i16": instruction("j:ii", "V_CVT_PK_I16_I32"),
  "amdgcn.cvt.pk.u16": instruction("j:ii", "V_CVT_PK_U16_U32"),
  "amdgcn.cvt.pk.u8.f32": instruction("i:fii", "V_CVT_PK_U8_F32"),
  "amdgcn.cvt.off.f32.i4": instruction("f:i", "V_CVT_OFF_F32_I4"),

  "amdgcn.perm": instruction("i:iii", "V_PERM_B32"),
  "amdgcn.bitop3": row("I:III#", byTruthTable),
  "amdgcn.prng.b32": instruction("i:i", "V_PRNG_B32"),
  ...rows(["ashr.pk.i8.i32", "ashr.pk.u8.i32"], (name) => instruction("n:iii", opcodeNamed(name)), "amdgcn."),
  "amdgcn.alignbyte": instruction("i:iii", "V_ALIGNBYTE_B32"),
  "amdgcn.ubfe": instruction("i:iii", "V_BFE_U32"),
  "amdgcn.sbfe": instruction("i:iii", "V_BFE_I32"),
  "amdgcn.sffbh": instruction("i:i", "V_FFBH_I32"),
  "amdgcn.lerp": instruction("i:iii", "V_LERP_U8"),
  "amdgcn.mul.u24": product24("U32_U24"),
  "amdgcn.mul.i24": product24("I32_I24"),
  "amdgcn.mulhi.u24": instruction("i:ii", "V_MUL_HI_U32_U24"),
  "amdgcn.mulhi.i24": instruction("i:ii", "V_MUL_HI_I32_I24"),
  ...rows(
    ["sad.u8", "sad.hi.u8", "sad.u16", "msad.u8"],
    (name) => instruction("i:iii", opcodeNamed(name)),
    "amdgcn.",
  ),
  ...rows(
    ["qsad.pk.u16.u8", "mqsad.pk.u16.u8", "mqsad.u32.u8"],
    (name) => instruction("I:liI", opcodeNamed(name)),
    "amdgcn.",
  ),

  "amdgcn.fdot2": instruction("f:FFf#", "V_DOT2_F32_F16"),
  "amdgcn.fdot2.f32.bf16": instruction("f:TTf#", "V_DOT2_F32_BF16"),
  "amdgcn.fdot2c.f32.bf16": instruction("f:TTf#", "V_DOT2_F32_BF16"),
  "amdgcn.fdot2.f16.f16": instruction("t:TTt", "V_DOT2_F16_F16_fake16"),
  "amdgcn.fdot2.bf16.bf16": instruction("t:TTt", "V_DOT2_BF16_BF16_fake16"),
  "amdgcn.sdot2": instruction("i:IIi#", "V_DOT2_I32_I16"),
  "amdgcn.udot2": instruction("i:IIi#", "V_DOT2_U32_U16"),
  "amdgcn.udot4": instruction("i:iii#", "V_DOT4_U32_U8"),
  "amdgcn.udot8": instruction("i:iii#", "V_DOT8_U32_U4"),
  "amdgcn.sdot4": signedDot(4, 8),
  "amdgcn.sdot8": signedDot(8, 4),
  "amdgcn.sudot4": mixedDot(4, 8),
  "amdgcn.sudot8": mixedDot(8, 4),
  ...rows(FLOAT8_PAIRS, (pair) => instruction("f:iif", opcodeNamed(`dot4.f32.${pair}`)), "amdgcn.dot4.f32."),
});
