/** The words in which the tables of hazards speak of instructions. */
import { Scalar, type DecodedInstruction, type DecodedOperand } from "@wavesmith/amdgpu-machine";
import { resultName, unitsOf } from "../instructions/footprint.ts";
import { FIRST_VECTOR_UNIT } from "../machine/waits.ts";
import type { Role, Test } from "./rule.ts";

const NONE: readonly number[] = [];
export const VCC = [Scalar.Vcc, Scalar.Vcc + 1];
export const EXEC = [Scalar.Exec, Scalar.Exec + 1];
export const M0 = [Scalar.M0];
/** Stands for a register in the hazards that need no register in common. */
export const WHOLE_WAVE = [-1];

export function named(pattern: RegExp): Test {
  return ({ operation }) => pattern.test(operation);
}

export function not(test: Test): Test {
  return (instruction) => !test(instruction);
}

export const isValu = named(/^V_/);
export const isSalu: Test = ({ form }) => form.startsWith("SOP");
export const isVectorMemory = named(/^(T?BUFFER|IMAGE|FLAT|GLOBAL|SCRATCH)_/);
export const isMemory: Test = (instruction) => instruction.form === "DS" || isVectorMemory(instruction);
export const isLaneSwap = named(/^V_PERMLANE\d+_SWAP/);
export const isTranscendental = named(/^V_(EXP|LOG|RCP|RSQ|SQRT|SIN|COS)_/);

/** The role, for the instructions that pass a test. */
export function when(test: Test, role: Role | readonly number[]): Role {
  return (instruction) => (!test(instruction) ? NONE : typeof role === "function" ? role(instruction) : role);
}

export function either(...roles: Role[]): Role {
  return (instruction) => roles.flatMap((role) => role(instruction));
}

export function scalars(role: Role): Role {
  return (instruction) => role(instruction).filter((unit) => unit < FIRST_VECTOR_UNIT);
}

export function vectors(role: Role): Role {
  return (instruction) => role(instruction).filter((unit) => unit >= FIRST_VECTOR_UNIT);
}

function registers(pick: (name: string, instruction: DecodedInstruction) => boolean): Role {
  return (whole) => {
    const units: number[] = [];
    for (const instruction of whole.second ? [whole, whole.second] : [whole]) {
      for (const name in instruction.operands) {
        const operand = instruction.operands[name];
        if (operand && pick(name, instruction)) units.push(...unitsOf(operand, halfOf(operand)));
      }
    }
    return units;
  };
}

function halfOf({ value }: DecodedOperand): number | undefined {
  return value.kind === "register" && value.half ? Number(value.half === "high") : undefined;
}

/** These have a source where others have their result. */
const READS_SDST = /^S_(CMPK|SETREG|WAITCNT)/;

function isResult(name: string, instruction: DecodedInstruction): boolean {
  if (/^[sv]dst/.test(name)) return !READS_SDST.test(instruction.operation);
  return name === resultName(instruction);
}

export function operands(...names: string[]): Role {
  return registers((name) => names.includes(name));
}

/** Most rules ask these two of each instruction, one after another. */
function remembered(role: Role): Role {
  let last: DecodedInstruction | undefined;
  let units = NONE;
  return (instruction) => (instruction === last ? units : (units = role((last = instruction))));
}

export const writes = remembered(
  either(registers(isResult), when(named(/^V_CMPX/), EXEC), when(isLaneSwap, operands("src0"))),
);
export const reads = remembered(
  either(
    registers((name, instruction) => !isResult(name, instruction)),
    when(named(/^V_DIV_FMAS/), VCC),
    when(named(/_(SAVE|WR)EXEC_/), EXEC),
    when(isLaneSwap, operands("vdst")),
  ),
);
