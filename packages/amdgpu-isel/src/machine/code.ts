/** Small ways to make and to question instructions, which the passes of this folder share. */
import { isOrdered } from "@wavesmith/amdgpu-machine";
import type { AmdgpuFunction, AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  isDef,
  isInlineAsm,
  NOT_TIED,
  RegisterFlag,
  virtual,
  type Instruction,
  type MemoryOperand,
  type Operand,
  type VirtualOperand,
  type VirtualRegister,
} from "@wavesmith/mir-core";
import { UNIT_BITS, type PhysicalRegister, type RegisterClass } from "@wavesmith/register-info";

const NONE: readonly never[] = [];

/** A function's virtual registers, and those that a pass adds. */
export class Registers {
  readonly all: (VirtualRegister | undefined)[];

  constructor(private readonly fn: AmdgpuFunction) {
    this.all = fn.virtualRegisters.slice();
  }

  add(registerClass: RegisterClass): number {
    return this.all.push({ class: registerClass, flags: NONE }) - 1;
  }

  classOf(register: number): RegisterClass {
    const found = this.all[register]?.class;
    if (!found) throw new Error(`%${register} of ${this.fn.name} has no class`);
    return found;
  }

  widthOf({ register, part }: VirtualOperand): number {
    return part?.width ?? this.classOf(register).width;
  }

  /** An operand for `width` units of a register from `offset` on. */
  piece(register: number, flags: number, offset: number, width: number, tiedTo = NOT_TIED): VirtualOperand {
    if (width === this.classOf(register).width) return virtual(register, flags, undefined, tiedTo);
    const part = this.fn.target.registers.partAt(offset, width);
    if (!part) throw new Error(`no part has ${width} units from unit ${offset}`);
    return virtual(register, flags, part, tiedTo);
  }
}

/** The class of all VGPRs, or of all AGPRs, that are this wide and aligned as the CPU wants. */
export function vectorClass(target: AmdgpuTarget, bank: "v" | "a", width: number): RegisterClass | undefined {
  const bits = width * UNIT_BITS;
  const name =
    bits <= 32 ? `${bank}gpr_${bits}` : `${bank}reg_${bits}${target.has("vgpr-align2") ? "_align2" : ""}`;
  return target.registers.registerClass(name);
}

/** A new instruction that has the source position of the one that it stands for. */
export function derived(
  origin: Instruction,
  opcode: string,
  operands: readonly Operand[],
  memory: readonly MemoryOperand[] = NONE,
): Instruction {
  const debugLocation = origin.extras?.debugLocation;
  const extras = debugLocation === undefined ? undefined : { debugLocation };
  return { opcode, operands, flags: 0, memory, extras, line: origin.line };
}

/** A copy, or an `IMPLICIT_DEF` if the source holds nothing. */
export function copyOrUndefine(origin: Instruction, destination: Operand, source: Operand): Instruction {
  return isUndefined(source)
    ? derived(origin, "IMPLICIT_DEF", [destination])
    : derived(origin, "COPY", [destination, source]);
}

export function isUndefined(operand: Operand): boolean {
  return operand.kind === "virtual" && (operand.flags & RegisterFlag.Undef) !== 0;
}

export function isPhysical(operand: Operand | undefined, register: PhysicalRegister): boolean {
  return operand?.kind === "physical" && operand.register === register;
}

export function isSameRegister(a: Operand, b: Operand): boolean {
  return a.kind === "virtual" && b.kind === "virtual" && a.register === b.register && a.part === b.part;
}

/** Whether the instruction does nothing but give values to virtual registers. */
export function isPure(target: AmdgpuTarget, instruction: Instruction): boolean {
  const opcode = target.describe(instruction.opcode);
  if (opcode.defCount === 0 || opcode.hasSideEffects || opcode.mayStore) return false;
  if (opcode.isCall || opcode.isTerminator || isInlineAsm(instruction)) return false;
  if (opcode.mayLoad && isOrdered(instruction)) return false;
  const { operands } = instruction;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind === "physical" && isDef(operand) && !(operand.flags & RegisterFlag.Dead)) return false;
  }
  return true;
}

/** For each register of a function in SSA form, the instruction that defines it. */
export function definitions({ blocks, virtualRegisters }: AmdgpuFunction): (Instruction | undefined)[] {
  const found = new Array<Instruction | undefined>(virtualRegisters.length).fill(undefined);
  for (const { instructions } of blocks) {
    for (const each of instructions) {
      const { operands } = each;
      for (let at = 0; at < operands.length; at++) {
        const operand = operands[at];
        if (operand.kind === "virtual" && isDef(operand)) found[operand.register] = each;
      }
    }
  }
  return found;
}
