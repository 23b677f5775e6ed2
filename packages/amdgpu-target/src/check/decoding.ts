/** What the descriptions of instructions are built from. */
import {
  inWave,
  namedOperand,
  type AmdgpuFunction,
  type AmdgpuOpcode,
  type AmdgpuTarget,
  type OperandName,
} from "@wavesmith/amdgpu-machine";
import {
  isExpression,
  operandKey,
  operation,
  type Assignment,
  type Effect,
  type Expression,
  type Operation,
} from "@wavesmith/checker";
import {
  isRegister,
  physical,
  RegisterFlag,
  type Instruction,
  type Operand,
  type RegisterOperand,
} from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";

/** One instruction, and where it stands. */
export interface Subject {
  readonly target: AmdgpuTarget;
  readonly fn: AmdgpuFunction;
  readonly opcode: AmdgpuOpcode;
  readonly instruction: Instruction;
}

/** What an instruction does; `undefined` if it is not of the form that this rule knows. */
export type Rule = (subject: Subject) => Effect | undefined;

export function assign(...assignments: Assignment[]): Effect {
  return { kind: "assign", assignments };
}

export function asRegister(operand: Operand | undefined): RegisterOperand | undefined {
  return operand && isRegister(operand) ? operand : undefined;
}

export function asExpression(operand: Operand | undefined): Expression | undefined {
  return operand && isExpression(operand) ? operand : undefined;
}

export function named({ opcode, instruction }: Subject, name: OperandName): Operand | undefined {
  return namedOperand(opcode, instruction, name);
}

/** Whether an operand is absent or 0, as a modifier is that changes nothing. */
export function isNeutral(operand: Operand | undefined): boolean {
  return operand === undefined || (operand.kind === "immediate" && operand.value === 0);
}

/** In register units. */
export function widthOf({ fn }: Subject, operand: RegisterOperand): number {
  if (operand.kind === "physical") return operand.register.width;
  return operand.part?.width ?? fn.virtualRegisters[operand.register]?.class?.width ?? 0;
}

/** The write of a register that the opcode implies. One that is marked dead gets a value that nothing may use. */
export function impliedWrite(
  { target, instruction }: Subject,
  register: PhysicalRegister,
  value: Expression,
): Assignment {
  const deadDef = RegisterFlag.Def | RegisterFlag.Implicit | RegisterFlag.Dead;
  const isDead = instruction.operands.some(
    (each) =>
      each.kind === "physical" && each.register.unit === register.unit && (each.flags & deadDef) === deadDef,
  );
  const to = physical(inWave(target, register));
  return {
    to,
    value: isDead && to.register !== target.exec ? operation("anything", to.register.width, []) : value,
  };
}

/** All that an instruction computes from, and a name for the computation. */
export interface Signature {
  readonly name: string;
  readonly inputs: readonly Expression[];
}

/** The explicit inputs, and those that the opcode implies other than the lane mask. */
export function signature({ target, opcode, instruction }: Subject, name: string = opcode.name): Signature {
  const inputs: Expression[] = [];
  let fullName = name;
  for (let index = opcode.defCount; index < opcode.operands.length; index++) {
    const operand = instruction.operands[index];
    if (isExpression(operand)) inputs.push(operand);
    else fullName += ` ${index}:${operandKey(operand)}`;
  }
  for (const register of opcode.implicitUses) {
    if (register.unit !== target.exec.unit)
      inputs.push(physical(inWave(target, register), undefFlag(instruction, register)));
  }
  return { name: fullName, inputs };
}

function undefFlag({ operands }: Instruction, register: PhysicalRegister): number {
  const undefUse = RegisterFlag.Implicit | RegisterFlag.Undef;
  const isUndef = operands.some(
    (each) =>
      each.kind === "physical" &&
      each.register.unit === register.unit &&
      (each.flags & undefUse) === undefUse,
  );
  return isUndef ? RegisterFlag.Undef : 0;
}

/** A mask with one bit from each active lane, as a comparison or a carry gives. */
export function laneMask({ exec }: AmdgpuTarget, { name, inputs }: Signature): Operation {
  return operation("and", exec.width, [physical(exec), operation("acrossLanes", exec.width, inputs, name)]);
}
