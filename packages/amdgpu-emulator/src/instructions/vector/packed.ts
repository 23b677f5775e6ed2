/** Instructions on two values at once, on mixed precisions, and dot products. */
import type { AmdgpuTarget, DecodedInstruction, DecodedOperand } from "@wavesmith/amdgpu-machine";
import {
  bfloatFromBits,
  bfloatToBits,
  FLOAT,
  floatToBits,
  halfFromBits,
  halfToBits,
  floatFromBits,
} from "../../numbers/floats.ts";
import { addToOdd, narrowFma } from "../../numbers/fused.ts";
import { signedField, unsignedField } from "../../numbers/integers.ts";
import { type Behaviour, constantOperand, type Builder, operandOf, rowOf, type Table } from "../behaviour.ts";
import { type Formula, type Operation, same, ternary, type Type, unary } from "../operation.ts";
import { resultPair } from "./calculation.ts";
import { participantsOf } from "./dpp.ts";
import { unfusedSum } from "./float-operations.ts";
import { HIGH_HALF, LOW_HALF, upperOperand } from "./inputs.ts";
import { type Adapter, applying, calculationOf, inStages, vectorOperation } from "./lanewise.ts";
import { Rest, writePart, writeRow } from "./outputs.ts";

/** The short forms have no selectors, and take each half from its own place. */
function withDefaultHalves({ form }: DecodedInstruction, operand: DecodedOperand): DecodedOperand {
  return form === "VOP3P" ? operand : { ...operand, opSel: false, opSelHi: true, negHi: operand.neg };
}

/** The dword of a pair that `opSel` chooses. */
function chosenDword(operand: DecodedOperand): DecodedOperand {
  const { value, opSel } = operand;
  const dword =
    value.kind === "constant"
      ? { ...value, low: opSel ? value.high : value.low }
      : { ...value, index: value.index + Number(opSel) };
  return { ...operand, value: dword, bits: 32, opSel: false };
}

function pairOf(
  instruction: DecodedInstruction,
  lower: Operation,
  upper: Operation,
  upperOf: Adapter,
): Behaviour {
  const destination = operandOf(instruction, "vdst");
  const row = rowOf(destination);
  const isWide = destination.bits === 64;
  const narrow = (operand: DecodedOperand): DecodedOperand => (isWide ? chosenDword(operand) : operand);
  const participants = participantsOf(instruction);
  const [first, second] = resultPair();
  return inStages(participants, [
    calculationOf(instruction, lower, participants, first, (operand) =>
      narrow(withDefaultHalves(instruction, operand)),
    ),
    calculationOf(instruction, upper, participants, second, (operand, index) =>
      narrow(upperOf(withDefaultHalves(instruction, operand), index)),
    ),
    isWide ? writeRow(row, first.low) : writePart(row, first.low, LOW_HALF, Rest.Kept),
    isWide ? writeRow(row + 1, second.low) : writePart(row, second.low, HIGH_HALF, Rest.Kept),
  ]);
}

/** An inline constant is a float of whichever width the instruction reads. */
function inlineConstantAs(type: Type, operand: DecodedOperand): DecodedOperand {
  const { value, neg, abs } = operand;
  if (value.kind !== "constant" || value.isLiteral) return operand;
  const isHalf = value.low >>> 16 === 0;
  const number = isHalf ? halfFromBits(value.low) : floatFromBits(value.low);
  const isInteger = !(Math.abs(number) > 2 ** -3);
  if (isInteger || isHalf === (type === "f16")) return operand;
  return { ...constantOperand(isHalf ? floatToBits(number) : halfToBits(number)), neg, abs };
}

const unfusedMix: Formula = (a, b, c) => unfusedSum(a, b, c, FLOAT);

/** `v_fma_mix`: each source is a float or either half, and the sum is a float before it becomes a half. */
function mixed(instruction: DecodedInstruction, context: AmdgpuTarget): Behaviour {
  const { operation: name, operands } = instruction;
  const sources = ["src0", "src1", "src2"].map((source): Type =>
    operandOf(instruction, source).opSelHi ? "f16" : "f32",
  );
  const sum: Formula = name.startsWith("V_FMA") ? narrowFma : unfusedMix;
  const operation: Operation = name.endsWith("_F32")
    ? { sources, result: "f32", value: sum }
    : { sources, result: "f16", value: (a, b, c) => Math.fround(sum(a, b, c, 0, 0)) };
  const vdst = { ...operandOf(instruction, "vdst"), opSel: name.includes("MIXHI") };
  const adapt: Adapter = (operand, index) => inlineConstantAs(sources[index], { ...operand, bits: 32 });
  return applying({ ...instruction, operands: { ...operands, vdst } }, operation, context, adapt);
}

/** `I`, `U`, or `IU` where each source's `neg` says that it is signed. */
function integerDot(bits: number, signs: "I" | "U" | "IU"): Builder {
  return (instruction, context) => {
    const [fieldA, fieldB] = ["src0", "src1"].map((name) =>
      (signs === "IU" ? operandOf(instruction, name).neg : signs === "I") ? signedField : unsignedField,
    );
    const dot = ternary(signs === "U" ? "b32" : "i32", (a, b, c) => {
      let sum = c;
      for (let at = 0; at < 32; at += bits) sum += fieldA(a, at, bits) * fieldB(b, at, bits);
      return sum;
    });
    return applying(instruction, dot, context, (operand) => ({ ...operand, neg: false, bits: 32 }));
  };
}

function dotOfPairs(aLow: number, aHigh: number, bLow: number, bHigh: number, c: number): number {
  return addToOdd(addToOdd(aLow * bLow, aHigh * bHigh), c);
}

function dotOfBfloats(a: number, b: number, c: number): number {
  return dotOfPairs(
    bfloatFromBits(a),
    bfloatFromBits(a >> 16),
    bfloatFromBits(b),
    bfloatFromBits(b >> 16),
    c,
  );
}

function floatDot(operation: Operation): Builder {
  return (instruction, context) =>
    applying(instruction, operation, context, (operand, index) =>
      index < 2 ? withDefaultHalves(instruction, operand) : operand,
    );
}

const halfDot = floatDot({ sources: ["f16x2", "f16x2", "f32"], result: "f32", value: dotOfPairs });
const bfloatDot = floatDot({ sources: ["b32", "b32", "f32"], result: "f32", value: dotOfBfloats });

const DOTS: Table<Builder> = {
  V_DOT2_F32_F16: halfDot,
  V_DOT2C_F32_F16: halfDot,
  V_DOT2_F16_F16: floatDot({ sources: ["f16x2", "f16x2", "f16"], result: "f16", value: dotOfPairs }),
  V_DOT2_F32_BF16: bfloatDot,
  V_DOT2C_F32_BF16: bfloatDot,
  V_DOT2_BF16_BF16: floatDot({
    sources: ["b32", "b32", "u16"],
    result: "u16",
    value: (a, b, c) => bfloatToBits(dotOfBfloats(a, b, bfloatFromBits(c))),
  }),
  V_DOT2_I32_I16: integerDot(16, "I"),
  V_DOT2C_I32_I16: integerDot(16, "I"),
  V_DOT2_U32_U16: integerDot(16, "U"),
  V_DOT4_I32_I8: integerDot(8, "I"),
  V_DOT4C_I32_I8: integerDot(8, "I"),
  V_DOT4_U32_U8: integerDot(8, "U"),
  V_DOT4_I32_IU8: integerDot(8, "IU"),
  V_DOT8_I32_I4: integerDot(4, "I"),
  V_DOT8C_I32_I4: integerDot(4, "I"),
  V_DOT8_U32_U4: integerDot(4, "U"),
  V_DOT8_I32_IU4: integerDot(4, "IU"),
};

export const packed: Builder = (instruction, context) => {
  const name = instruction.operation;
  if (name.includes("_MIX")) return mixed(instruction, context);
  if (!name.startsWith("V_PK_")) return DOTS[name]?.(instruction, context);
  if (name === "V_PK_MOV_B32") {
    const move = unary("b32", same);
    return pairOf(instruction, move, { ...move, names: ["src1"] }, (operand) => operand);
  }
  const operation = vectorOperation(name.replace("_PK", ""));
  return operation && pairOf(instruction, operation, operation, upperOperand);
};
