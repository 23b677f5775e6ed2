/** Runs the scalar unit's integer operations. */
import { Scalar, Special, type DecodedInstruction, type DecodedOperand } from "@wavesmith/amdgpu-machine";
import { DISCARDED } from "../../machine/wave.ts";
import { signExtend } from "../../numbers/integers.ts";
import {
  constantOperand,
  type Builder,
  operandOf,
  readZero,
  scalarOf,
  scalarOperand,
  type ScalarReader,
  scalarReader,
} from "../behaviour.ts";
import { comparisonNamed } from "../comparisons.ts";
import { type ScalarOperation, scalarOperations } from "./operations.ts";

const SOURCES = ["src0", "src1"];

function integerComparison({ operation, form }: DecodedInstruction): ScalarOperation | undefined {
  const comparison = comparisonNamed(operation);
  if (!comparison || comparison.sources[0].startsWith("f")) return undefined;
  const names = form === "SOPK" ? ["sdst", operation.endsWith("_I32") ? "simm16" : "uimm16"] : SOURCES;
  return { names, flag: comparison.flag };
}

function sourceNamed(instruction: DecodedInstruction, name: string): DecodedOperand | undefined {
  const { simm16 = 0 } = instruction.fields;
  switch (name) {
    case "scc":
      return scalarOperand("special", Special.Scc, 32);
    case "exec":
      return scalarOperand("sgpr", Scalar.Exec, operandOf(instruction, "sdst").bits);
    case "simm16":
      return constantOperand(signExtend(simm16, 16));
    case "uimm16":
      return constantOperand(simm16 & 0xffff);
    default:
      return instruction.operands[name];
  }
}

export const scalarArithmetic: Builder = (instruction) => {
  const operation = scalarOperations()[instruction.operation] ?? integerComparison(instruction);
  if (!operation) return undefined;
  const { names = SOURCES, value, high, flag, exec } = operation;
  const readers: ScalarReader[] = [];
  for (const name of names) {
    const source = sourceNamed(instruction, name);
    if (source) readers.push(scalarReader(source, 0));
    if (source?.bits === 64) readers.push(scalarReader(source, 1));
  }
  const [readA = readZero, readB = readZero, readC = readZero, readD = readZero, readE = readZero] = readers;
  const destination = value ? scalarOf(operandOf(instruction, "sdst")) : DISCARDED;
  const destinationHigh = high ? destination + 1 : DISCARDED;
  return (wave) => {
    const { scalars } = wave;
    const a = readA(wave);
    const b = readB(wave);
    const c = readC(wave);
    const d = readD(wave);
    const e = readE(wave);
    const resultLow = value ? value(a, b, c, d, e) | 0 : 0;
    const resultHigh = high ? high(a, b, c, d, e) | 0 : 0;
    if (flag) wave.scc = Number(flag === "nonzero" ? (resultLow | resultHigh) !== 0 : flag(a, b, c, d, e));
    scalars[destination] = exec === "save" ? scalars[Scalar.Exec] : resultLow;
    scalars[destinationHigh] = exec === "save" ? scalars[Scalar.Exec + 1] : resultHigh;
    if (exec) scalars[Scalar.Exec] = resultLow;
    if (exec && high) scalars[Scalar.Exec + 1] = resultHigh;
  };
};
