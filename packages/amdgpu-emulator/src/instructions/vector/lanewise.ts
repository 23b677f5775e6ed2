/** Instructions in which each lane does the same operation: read the inputs, calculate, write the results. */
import {
  type AmdgpuTarget,
  Scalar,
  type DecodedInstruction,
  type DecodedOperand,
} from "@wavesmith/amdgpu-machine";
import { Lanes } from "../../machine/wave.ts";
import {
  type Behaviour,
  constantOperand,
  type Builder,
  lazily,
  operandOf,
  scalarOperand,
  type Table,
} from "../behaviour.ts";
import { comparisonNamed } from "../comparisons.ts";
import type { Operation } from "../operation.ts";
import { calculation, resultPair, type Results, type Stage } from "./calculation.ts";
import { type Participants, participantsOf } from "./dpp.ts";
import { floatOperations } from "./float-operations.ts";
import { addInputs, type Input, laneNumbers, SDWA_PARTS } from "./inputs.ts";
import { integerOperations } from "./integer-operations.ts";
import { writersOf } from "./outputs.ts";

const SOURCES = ["src0", "src1", "src2"];
const SDWA_SELECTORS: Table<string> = { src0: "src0_sel", src1: "src1_sel" };

const operations = lazily(
  (): ReadonlyMap<string, Operation> =>
    new Map(Object.entries({ ...integerOperations(), ...floatOperations() })),
);

/** Later CPUs add "no carry" and "number" to some names, and mean the same. */
export function vectorOperation(name: string): Operation | undefined {
  return operations().get(name) ?? comparisonNamed(name) ?? operations().get(name.replace(/_(NC|NUM)_/, "_"));
}

/** Changes a source on its way in. */
export type Adapter = (operand: DecodedOperand, index: number) => DecodedOperand;

function sourceNamed(instruction: DecodedInstruction, name: string): DecodedOperand {
  if (name === "vcc") return scalarOperand("sgpr", Scalar.Vcc, 64);
  if (name === "bitop3") return constantOperand(instruction.fields.bitop3 ?? 0);
  // An accumulator that is not listed is the destination.
  return name === "src2" ? operandOf(instruction, name, "vdst", "sdst") : operandOf(instruction, name);
}

export function calculationOf(
  instruction: DecodedInstruction,
  operation: Operation,
  { from }: Participants,
  results: Results,
  adapt?: Adapter,
): Stage {
  const { sources, names = SOURCES, flushes = false } = operation;
  const { fields, extension } = instruction;
  const options = { clamps: Boolean(fields.clamp), flushes };
  const inputs: Input[] = [];
  sources.forEach((type, index) => {
    const name = names[index];
    if (name === "lane") {
      inputs.push(laneNumbers);
      return;
    }
    const operand = sourceNamed(instruction, name);
    const selector = extension === "sdwa" ? fields[SDWA_SELECTORS[name] ?? name] : undefined;
    const part = selector === undefined ? undefined : SDWA_PARTS.at(selector);
    addInputs(
      inputs,
      { operand: adapt?.(operand, index) ?? operand, type, part, from: name === "src0" ? from : undefined },
      options,
    );
  });
  return calculation(operation, inputs, fields, results);
}

export function inStages({ lanesOf }: Participants, stages: readonly Stage[]): Behaviour {
  return (wave) => {
    const lanes = lanesOf(wave);
    for (const stage of stages) stage(wave, lanes);
  };
}

export function applying(
  instruction: DecodedInstruction,
  operation: Operation,
  context: AmdgpuTarget,
  adapt?: Adapter,
): Behaviour {
  const { operation: name } = instruction;
  const participants =
    name.startsWith("S_") || name.startsWith("V_S_") ? oneLane() : participantsOf(instruction);
  const [results] = resultPair();
  return inStages(participants, [
    calculationOf(instruction, operation, participants, results, adapt),
    ...writersOf(instruction, operation, context, results),
  ]);
}

const oneLane = lazily((): Participants => {
  const lanes = new Lanes();
  lanes.count = 1;
  return { lanesOf: () => lanes };
});

function dual(pair: readonly DecodedInstruction[], context: AmdgpuTarget): Behaviour | undefined {
  const participants = participantsOf(pair[0]);
  const calculations: Stage[] = [];
  const writers: Stage[] = [];
  for (const [index, half] of pair.entries()) {
    const operation = vectorOperation(half.operation);
    if (!operation) return undefined;
    calculations.push(calculationOf(half, operation, participants, resultPair()[index]));
    writers.push(...writersOf(half, operation, context, resultPair()[index]));
  }
  return inStages(participants, [...calculations, ...writers]);
}

export const lanewise: Builder = (instruction, context) => {
  if (instruction.second) return dual([instruction, instruction.second], context);
  const operation = vectorOperation(instruction.operation.replace("V_S_", "V_"));
  return operation && applying(instruction, operation, context);
};

/** The scalar unit's floats behave as one lane of the vector unit's. */
export const scalarFloat: Builder = (instruction, context) => {
  const name = instruction.operation;
  const operation = vectorOperation(`V${name.slice(1)}`.replace("_HI_", "_").replace("_PK_RTZ", "_PKRTZ"));
  const upperHalf: Adapter = (operand) => ({ ...operand, opSel: true });
  const isFloat = name.includes("_F16") || name.includes("_F32");
  return isFloat && operation
    ? applying(instruction, operation, context, name.includes("_HI_") ? upperHalf : undefined)
    : undefined;
};
