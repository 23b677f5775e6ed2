/** Shorthand for writing instructions, and for taking registers apart. */
import { invalid, type CompileError } from "@wavesmith/diagnostics";
import {
  buildInstruction,
  immediate,
  physical,
  RegisterFlag,
  type Instruction,
  type MemoryOperand,
  type Operand,
  type PhysicalOperand,
} from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { UNITS_PER_DWORD } from "./registers.ts";
import type { AmdgpuTarget } from "../target.ts";

export const ALL_LANES = -1;

/** An operand, or what stands for the plainest one: a register, or the value of an immediate. */
export type Argument = Operand | PhysicalRegister | number;

/** An instruction from its explicit operands, definitions first, and any further implicit ones. */
export function assemble(
  target: AmdgpuTarget,
  opcode: string,
  args: readonly Argument[],
  memory?: readonly MemoryOperand[],
): Instruction {
  const { defCount } = target.describe(opcode);
  const operands = args.map((each, index): Operand => {
    if (typeof each === "number") return immediate(each);
    return "kind" in each ? each : physical(each, index < defCount ? RegisterFlag.Def : 0);
  });
  return buildInstruction(target, opcode, operands, memory);
}

export function implicitUse(register: PhysicalRegister, flags = 0): PhysicalOperand {
  return physical(register, RegisterFlag.Implicit | flags);
}

export function implicitDef(register: PhysicalRegister): PhysicalOperand {
  return physical(register, RegisterFlag.Implicit | RegisterFlag.Def);
}

/** Says that an instruction leaves some of its result, operand `tiedTo`, as it was. */
export function keeps(register: PhysicalRegister, tiedTo = 0, flags = 0): PhysicalOperand {
  return physical(register, RegisterFlag.Implicit | flags, tiedTo);
}

/** The wave-sized form of a scalar opcode, such as `S_MOV_B64` for `S_MOV`. */
export function waveSized(target: AmdgpuTarget, stem: string): string {
  return `${stem}_B${target.waveSize}`;
}

/** Opcodes imply `$vcc` and `$exec`, but a wave of 32 touches only their low halves. */
export function inWave({ vcc, exec }: AmdgpuTarget, register: PhysicalRegister): PhysicalRegister {
  return register.name === "vcc" ? vcc : register.name === "exec" ? exec : register;
}

/** Where a lane mask goes that nothing reads. */
export function nullMask(target: AmdgpuTarget): PhysicalRegister {
  return target.register(target.waveSize === 32 ? "sgpr_null" : "sgpr_null64");
}

export function dwordCount({ width }: PhysicalRegister): number {
  return Math.ceil(width / UNITS_PER_DWORD);
}

/** `count` dwords of a tuple, from its dword `first`; `undefined` if no register covers just those. */
export function findDwords(
  target: AmdgpuTarget,
  { unit }: PhysicalRegister,
  first: number,
  count: number,
): PhysicalRegister | undefined {
  return target.registers.registerAt(unit + first * UNITS_PER_DWORD, count * UNITS_PER_DWORD);
}

/** As `findDwords`, for a register that is known to exist. */
export function dwordsAt(
  target: AmdgpuTarget,
  tuple: PhysicalRegister,
  first: number,
  count = 1,
): PhysicalRegister {
  const found = findDwords(target, tuple, first, count);
  if (!found) throw new Error(`$${tuple.name} has no register of ${count} dwords at ${first}`);
  return found;
}

export function eachDword(target: AmdgpuTarget, tuple: PhysicalRegister): PhysicalRegister[] {
  return Array.from({ length: dwordCount(tuple) }, (_, index) => dwordsAt(target, tuple, index));
}

/** An operand that must be a physical register. */
export function physicalAt(instruction: Instruction, index: number): PhysicalOperand {
  const operand = instruction.operands[index];
  if (operand.kind !== "physical") throw wrongOperand(instruction, index, "a physical register");
  return operand;
}

/** The value of an operand that must be a small immediate. */
export function immediateAt(instruction: Instruction, index: number): number {
  const operand = instruction.operands[index];
  if (operand.kind !== "immediate") throw wrongOperand(instruction, index, "an immediate");
  return Number(operand.value);
}

/** The verifier lets some such operands through, `$noreg` among them. */
function wrongOperand({ opcode, line }: Instruction, index: number, expected: string): CompileError {
  return invalid({
    message: `operand ${index} of ${opcode} must be ${expected}`,
    location: line > 0 ? { line } : undefined,
  });
}

/** The implicit operands of an instruction other than those that its opcode declares. */
export function addedOperands(target: AmdgpuTarget, { opcode, operands }: Instruction): Operand[] {
  const { operands: explicit, implicitDefs, implicitUses } = target.describe(opcode);
  return operands.slice(explicit.length).filter((each) => {
    if (each.kind !== "physical") return true;
    return !(each.flags & RegisterFlag.Def ? implicitDefs : implicitUses).includes(each.register);
  });
}
