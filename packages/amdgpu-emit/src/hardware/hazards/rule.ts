/** The form of a hazard that wait states cure, and the questions that its rules ask. */
import { namedOperand, registerOf, writes, type OperandName } from "@wavesmith/amdgpu-machine";
import type { Operand } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { Kind, sourceOf } from "../facts.ts";
import type { InstructionRecord, Issued, Recent } from "./recent.ts";

/** `Kind` bits that depend on an instruction's operands. */
export const Effect = {
  /** A VALU instruction that writes an SGPR, vcc or exec. */
  ValuToScalar: Kind.FirstFree,
  SaluToM0: Kind.FirstFree << 1,
  /** Writes a byte or a half of a VGPR. */
  PartialResult: Kind.FirstFree << 2,
  /** Stores more than 64 bits. */
  WideStore: Kind.FirstFree << 3,
  WritesVector: Kind.FirstFree << 4,
} as const;

/** Two instructions that the hardware does not keep apart by itself. */
export interface Rule {
  /** The earlier one has any of these bits. */
  readonly from: number;
  /** The later one has any of these bits. */
  readonly to: number;
  /** The most that `states` gives. */
  readonly longest: number;
  /** The wait states that must lie between them; 0 if these two do not clash. */
  states(earlier: Issued, later: InstructionRecord, recent: Recent): number;
  /** The most that an instruction of another function can need after the earlier one. */
  acrossCalls(earlier: InstructionRecord): number;
}

/** A rule with a fixed number of wait states. */
export function rule(
  from: number,
  to: number,
  states: number,
  clash: (earlier: InstructionRecord, later: InstructionRecord, recent: Recent) => boolean,
): Rule {
  return {
    from,
    to,
    longest: states,
    states: (earlier, later, recent) => (clash(earlier, later, recent) ? states : 0),
    acrossCalls: () => states,
  };
}

function operandNamed({ facts, instruction }: InstructionRecord, name: OperandName): Operand | undefined {
  return namedOperand(facts.opcode, instruction, name);
}

export function registerNamed(record: InstructionRecord, name: OperandName): PhysicalRegister | undefined {
  return registerOf(operandNamed(record, name));
}

/** Whether the instruction writes any of a register. */
export function changes({ instruction }: InstructionRecord, register: PhysicalRegister | undefined): boolean {
  return register !== undefined && writes(instruction, register);
}

/** Whether the earlier instruction writes a register that `pick` finds among the later one's operands. */
export function feeds(
  earlier: InstructionRecord,
  later: InstructionRecord,
  pick: (operand: Operand) => PhysicalRegister | undefined = sourceOf,
): boolean {
  for (const operand of later.instruction.operands) if (changes(earlier, pick(operand))) return true;
  return false;
}
