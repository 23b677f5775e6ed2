/**
 * One place where frame code goes, and the scavenger for it. A temporary is free if it is not live
 * there, not an operand of the instruction being replaced, not off limits and not already lent.
 */
import { describe, type Block, type Instruction, type StackOperand } from "@wavesmith/mir-core";
import { locatedAs } from "@wavesmith/mir-core/internal";
import { overlaps, type PhysicalRegister, type ReadonlyRegisterSet } from "@wavesmith/register-info";
import type { BlockState } from "./block-state.ts";

/** Where a target emits code, and how it finds temporaries there. */
export interface Site {
  readonly block: Block;
  /** The place in the block of the instruction that the code replaces or precedes. */
  readonly index: number;
  emit(instruction: Instruction): void;
  /** Emits the program's own instruction, rewritten. From here on, `isLive` is about the point after it. */
  emitOwn(instruction: Instruction): void;
  isLive(register: PhysicalRegister): boolean;
  isLiveAfter(register: PhysicalRegister): boolean;
  /** Whether the register is live and has been written, so that reading it needs no `undef`. */
  holdsValue(register: PhysicalRegister): boolean;
  /** The first candidate that may be clobbered here. */
  findFree(candidates: readonly PhysicalRegister[]): PhysicalRegister | undefined;
  /** The first candidate that may be clobbered here if its value is put back afterwards. */
  findVictim(candidates: readonly PhysicalRegister[]): PhysicalRegister | undefined;
  /** Keeps both searches away from a register while `use` runs. */
  holding(register: PhysicalRegister, use: () => void): void;
  /** Lends a slot for one register, near the frame's base. The frame has only as many as it needs. */
  withEmergencySlot(use: (slot: StackOperand) => void): void;
  /** Lists a register as live into this block. */
  addLiveIn(register: PhysicalRegister): void;
}

export interface SiteRules {
  /** Never lent, even if the value is put back. */
  readonly reserved: ReadonlyRegisterSet;
  /** Lent only if the value is put back. */
  readonly precious: ReadonlyRegisterSet;
  emergencySlot(depth: number): StackOperand;
}

export class BlockSite implements Site {
  readonly code: Instruction[] = [];
  readonly liveIns: PhysicalRegister[] = [];
  private readonly lent: PhysicalRegister[] = [];
  private point: number;
  private slotsLent = 0;

  /** `origin` is the instruction that the code is for, and takes its source location from. */
  constructor(
    private readonly state: BlockState,
    readonly index: number,
    private readonly rules: SiteRules,
    private readonly origin?: Instruction,
  ) {
    this.point = index;
  }

  get block(): Block {
    return this.state.block;
  }

  emit(instruction: Instruction): void {
    this.code.push(locatedAs(this.origin, instruction));
  }

  emitOwn(instruction: Instruction): void {
    this.code.push(instruction);
    this.point = this.index + 1;
  }

  isLive(register: PhysicalRegister): boolean {
    return this.state.liveBefore(this.point).hasAny(register);
  }

  isLiveAfter(register: PhysicalRegister): boolean {
    return this.state.liveBefore(this.index + 1).hasAny(register);
  }

  holdsValue(register: PhysicalRegister): boolean {
    return this.isLive(register) && this.state.definedBefore(this.point).hasAny(register);
  }

  findFree(candidates: readonly PhysicalRegister[]): PhysicalRegister | undefined {
    const live = this.state.liveBefore(this.index);
    return candidates.find(
      (each) => !live.hasAny(each) && !this.rules.precious.hasAny(each) && this.mayLend(each),
    );
  }

  findVictim(candidates: readonly PhysicalRegister[]): PhysicalRegister | undefined {
    return candidates.find((each) => this.mayLend(each));
  }

  holding(register: PhysicalRegister, use: () => void): void {
    this.lent.push(register);
    use();
    this.lent.pop();
  }

  withEmergencySlot(use: (slot: StackOperand) => void): void {
    use(this.rules.emergencySlot(this.slotsLent++));
    this.slotsLent--;
  }

  addLiveIn(register: PhysicalRegister): void {
    this.liveIns.push(register);
  }

  private mayLend(register: PhysicalRegister): boolean {
    if (this.rules.reserved.hasAny(register) || this.lent.some((each) => overlaps(each, register)))
      return false;
    // An epilogue has put everything back before its return reads anything.
    if (!this.origin || describe(this.state.fn.target, this.origin.opcode).isReturn) return true;
    return !this.origin.operands.some(
      (each) => each.kind === "physical" && overlaps(each.register, register),
    );
  }
}
