/** Small questions about operands, instructions and blocks that every pass asks. */
import type { Location } from "@wavesmith/diagnostics";
import type { Block, MachineFunction } from "./function.ts";
import { InstructionFlag, type Instruction } from "./instruction.ts";
import type { Opcode } from "./opcode.ts";
import { NOT_TIED, RegisterFlag, type Operand, type RegisterMask, type RegisterOperand } from "./operand.ts";
import type { Target } from "./target.ts";

/** The description of an opcode that is known to exist, such as that of a parsed instruction. */
export function describe(target: Target, opcode: string): Opcode {
  const description = target.opcode(opcode);
  if (!description) throw new Error(`${target.cpu} has no opcode ${opcode}`);
  return description;
}

export function isRegister(operand: Operand): operand is RegisterOperand {
  return operand.kind === "virtual" || operand.kind === "physical";
}

export function isDef(operand: RegisterOperand): boolean {
  return (operand.flags & RegisterFlag.Def) !== 0;
}

export function isImplicit(operand: RegisterOperand): boolean {
  return (operand.flags & RegisterFlag.Implicit) !== 0;
}

/** The same for an operand of any kind, `$noreg` included. */
export function isImplicitOperand(operand: Operand): boolean {
  return "flags" in operand && (operand.flags & RegisterFlag.Implicit) !== 0;
}

/** Whether the operand is a use that needs a value from before its instruction or bundle. */
export function readsValue(operand: RegisterOperand): boolean {
  return (operand.flags & (RegisterFlag.Def | RegisterFlag.Undef | RegisterFlag.Internal)) === 0;
}

/** Whether the instruction only describes variables, and so must have no effect on the code. */
export function isDebug(instruction: Instruction): boolean {
  // Every walk asks this, and V8 compares so short a prefix in line.
  return instruction.opcode.startsWith("DBG");
}

export function isPhi({ opcode }: Instruction): boolean {
  return opcode === "PHI" || opcode === "G_PHI";
}

export function isInsideBundle(instruction: Instruction): boolean {
  return (instruction.flags & InstructionFlag.InsideBundle) !== 0;
}

/** The index of the definition that the use at `index` is tied to, or `NOT_TIED`. */
export function tiedDefIndex(opcode: Opcode, instruction: Instruction, index: number): number {
  const operand = instruction.operands[index];
  if (!isRegister(operand)) return NOT_TIED;
  if (operand.tiedTo !== NOT_TIED) return operand.tiedTo;
  return index < opcode.operands.length ? opcode.operands[index].tiedTo : NOT_TIED;
}

/** What a call preserves; `undefined` for an instruction without a register mask. */
export function registerMaskOf(instruction: Instruction): RegisterMask | undefined {
  const { operands } = instruction;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind === "register-mask") return operand.mask;
  }
  return undefined;
}

/** The index of a block's first terminator, or its length if it has none. */
export function firstTerminator(target: Target, { instructions }: Block): number {
  let first = instructions.length;
  for (let index = first - 1; index >= 0; index--) {
    const each = instructions[index];
    if (isDebug(each) || isInsideBundle(each)) continue;
    if (!describe(target, each.opcode).isTerminator) break;
    first = index;
  }
  return first;
}

/** Where to point an error: at the instruction if it came from the text, otherwise at its function. */
export function locate(fn: MachineFunction, instruction?: Instruction): Location {
  return { line: instruction && instruction.line > 0 ? instruction.line : fn.line };
}
