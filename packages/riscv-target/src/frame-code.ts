/**
 * Prologues, epilogues and the addresses of stack objects. The stack grows down:
 *
 *     arguments on the stack
 *     variadic arguments that came in registers     <- sp on entry is above these, and fp below
 *     ra, fp and the other saved registers
 *     padding, if the frame is realigned
 *     locals and spill slots
 *     variable-length arrays                        <- s1 is above these, if the frame is realigned
 *     arguments for calls                           <- sp
 *
 * A frame that is too big for an immediate opens in two steps, so that the saves are always in reach.
 */
import { unsupported } from "@wavesmith/diagnostics";
import {
  hasDynamicObjects,
  type FrameAddress,
  type FrameCode,
  type FrameLayout,
  type Site,
} from "@wavesmith/frame-lowering";
import {
  immediate,
  InstructionFlag,
  locate,
  physical,
  stackSlot,
  withOperands,
  type Instruction,
  type PhysicalOperand,
  type StackObject,
  type StackOperand,
} from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { ALL, hasBasePointer, hasFramePointer, isRealigned, STACK_ALIGNMENT } from "./abi.ts";
import { callFrameNote, compute, def, fitsImmediate, loadUpper, transfer } from "./instructions.ts";
import { isLoadOrStore, x, X } from "./machine.ts";
import type { RiscvFunction } from "./target.ts";

export class RiscvFrameCode implements FrameCode {
  private readonly sp = x(X.sp);
  private readonly fp: PhysicalRegister | undefined;
  /** Where locals are reached from. */
  private readonly localBase: PhysicalRegister;
  private readonly saves: readonly { register: PhysicalRegister; slot: StackObject }[];
  /** How far `sp` has moved when the registers are saved. */
  private readonly firstStep: number;

  constructor(
    private readonly fn: RiscvFunction,
    private readonly layout: FrameLayout,
    saved: readonly PhysicalRegister[],
    slots: readonly StackObject[],
  ) {
    this.fp = hasFramePointer(fn) ? x(X.fp) : undefined;
    this.localBase = hasBasePointer(fn) ? x(X.s1) : hasDynamicObjects(fn) ? x(X.fp) : this.sp;
    this.saves = saved.map((register, index) => ({
      register,
      slot: layout.object(stackSlot(slots[index].id)),
    }));
    const saveBytes = Math.abs(this.saves.at(-1)?.slot.offset ?? 0);
    this.firstStep = fitsImmediate(layout.size)
      ? layout.size
      : Math.ceil(saveBytes / STACK_ALIGNMENT) * STACK_ALIGNMENT;
  }

  prologue(site: Site): void {
    const { fn, sp, fp, firstStep } = this;
    const { size } = this.layout;
    const code = this.add(site, sp, sp, -firstStep);
    if (firstStep > 0) code.push(callFrameNote("def_cfa_offset", firstStep));
    for (const { register, slot } of this.saves) {
      site.addLiveIn(register);
      code.push(this.transferSave(physical(register), slot), callFrameNote("offset", register, slot.offset));
    }
    if (fp) {
      code.push(compute("ADDI", fp, sp, firstStep - fn.info.varArgsSaveSize));
      code.push(callFrameNote("def_cfa", fp, fn.info.varArgsSaveSize));
    }
    code.push(...(isRealigned(fn) ? this.realign(site) : this.add(site, sp, sp, firstStep - size)));
    if (!fp && size > firstStep) code.push(callFrameNote("def_cfa_offset", size));
    if (hasBasePointer(fn)) code.push(compute("ADDI", this.localBase, sp, 0));
    emit(site, code, InstructionFlag.FrameSetup);
  }

  epilogue(site: Site): void {
    const { fn, sp, fp, firstStep } = this;
    const code = fp
      ? [compute("ADDI", sp, fp, fn.info.varArgsSaveSize - firstStep)]
      : this.add(site, sp, sp, this.layout.size - firstStep);
    if (code.length > 0) code.push(callFrameNote("def_cfa", sp, firstStep));
    for (const { register, slot } of this.saves)
      code.push(this.transferSave(def(register), slot), callFrameNote("restore", register));
    if (firstStep > 0) code.push(compute("ADDI", sp, sp, firstStep), callFrameNote("def_cfa_offset", 0));
    emit(site, code, InstructionFlag.FrameDestroy);
  }

  adjustStack(site: Site, bytes: number): void {
    emit(site, this.add(site, this.sp, this.sp, -bytes));
  }

  address(slot: StackOperand): FrameAddress & { base: PhysicalRegister } {
    const base = slot.fixed ? (this.fp ?? this.sp) : this.localBase;
    const depth = base === this.fp ? this.fn.info.varArgsSaveSize : this.layout.size;
    return { base, shift: 0, offset: this.layout.object(slot).offset + depth };
  }

  lower(site: Site, instruction: Instruction): void {
    const { opcode, operands } = instruction;
    const [result, slot, extra] = operands;
    const takesOffset = opcode === "ADDI" || isLoadOrStore(opcode);
    if (!takesOffset || slot.kind !== "stack" || extra.kind !== "immediate") {
      this.lowerThroughRegisters(site, instruction);
      return;
    }
    const address = this.address(slot);
    const { code, base, offset } = this.approach(site, address.base, address.offset + Number(extra.value));
    emit(site, code);
    site.emitOwn(
      withOperands(instruction, [result, physical(base), immediate(offset), ...operands.slice(3)]),
    );
  }

  /** Gives each stack operand a register that holds its address, as inline assembly needs. */
  private lowerThroughRegisters(site: Site, instruction: Instruction): void {
    const slot = instruction.operands.find((each) => each.kind === "stack");
    if (!slot) {
      site.emitOwn(instruction);
      return;
    }
    const { base, offset } = this.address(slot);
    const register = this.temporary(site);
    emit(site, this.add(site, register, base, offset));
    const operands = instruction.operands.map((each) => (each === slot ? physical(register) : each));
    site.holding(register, () => {
      this.lowerThroughRegisters(site, withOperands(instruction, operands));
    });
  }

  /** Rounds the frame's top down, and hangs the frame from there. `sp` never rises above the saves. */
  private realign(site: Site): Instruction[] {
    const top = this.temporary(site);
    const mask = -this.layout.maxAlignment;
    const code = [compute("ADDI", top, this.sp, this.firstStep)];
    site.holding(top, () => {
      const other = this.temporary(site);
      if (fitsImmediate(mask)) code.push(compute("ANDI", top, top, mask));
      else code.push(loadUpper(other, mask).lui, compute("AND", top, top, other));
      code.push(...this.add(site, this.sp, top, -this.layout.size));
    });
    return code;
  }

  private transferSave(register: PhysicalOperand, slot: StackObject): Instruction {
    return transfer(register, slot, [physical(this.sp), immediate(this.firstStep + slot.offset)]);
  }

  /** `to = from + amount`, with one write of `to`. */
  private add(site: Site, to: PhysicalRegister, from: PhysicalRegister, amount: number): Instruction[] {
    if (to === from && amount === 0) return [];
    const { code, base, offset } = this.approach(site, from, amount);
    return [...code, compute("ADDI", to, base, offset)];
  }

  /** The same address with an offset that fits an immediate, and the code that sets up its base. */
  private approach(
    site: Site,
    base: PhysicalRegister,
    offset: number,
  ): { code: Instruction[]; base: PhysicalRegister; offset: number } {
    if (fitsImmediate(offset)) return { code: [], base, offset };
    const near = this.temporary(site);
    const { lui, rest } = loadUpper(near, offset);
    return { code: [lui, compute("ADD", near, near, base)], base: near, offset: rest };
  }

  /** The allocator leaves `t0` alone, so only inline assembly or `-ffixed-x5` can make this fail. */
  private temporary(site: Site): PhysicalRegister {
    const register = site.findFree(ALL.slice(X.t0).map(x));
    if (register) return register;
    throw unsupported({
      message: `'${this.fn.name}' leaves no register with which to reach its stack`,
      location: locate(this.fn, site.block.instructions.at(site.index)),
    });
  }
}

function emit(site: Site, code: readonly Instruction[], flags = 0): void {
  for (const each of code) site.emit({ ...each, flags });
}
