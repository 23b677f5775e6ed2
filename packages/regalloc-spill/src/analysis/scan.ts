/**
 * The one pass over a function's instructions that a run makes. It records those that matter to the
 * run, and lists its accesses: the operands that name a register being allocated.
 */
import { unsupported } from "@wavesmith/diagnostics";
import {
  describe,
  isDebug,
  isDef,
  locate,
  NOT_TIED,
  RegisterFlag,
  tiedDefIndex,
  type Instruction,
  type MachineFunction,
  type Opcode,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import { overlaps, type PhysicalRegister } from "@wavesmith/register-info";
import type { AllocationRequest, MaskChange } from "../contract.ts";
import { OUTSIDE, unitRanks } from "./pool.ts";
import { isSpillSlot } from "./slot-flag.ts";

export const AccessFlag = {
  /** A use that must share its register with the instruction's write of the same subranges. */
  Tied: 1 << 0,
  /** A write that may not share a register with anything else that the instruction reads. */
  Early: 1 << 1,
  /** Needs no register: an operand of `IMPLICIT_DEF` or of a debug instruction. */
  Weightless: 1 << 2,
  /** A write that needs nothing of the old value, but leaves it in place in the lanes that are off. */
  Merging: 1 << 3,
  /** A write of every lane, on or off: the reload of a whole-wave value. */
  Replacing: 1 << 4,
} as const;

/** An instruction that has accesses, writes the bank or reads the pool, is a call, or changes the mask. */
export interface InstructionRecord {
  readonly instruction: Instruction;
  /** Its place in its block. */
  readonly index: number;
  readonly firstAccess: number;
  readonly endAccess: number;
  readonly isDebug: boolean;
  readonly namesBank: boolean;
  readonly isCall: boolean;
  readonly change: MaskChange | undefined;
}

export interface Selection extends Pick<AllocationRequest, "lanes" | "isWholeWave" | "pool"> {
  /** For each virtual register, whether the run allocates it. */
  readonly selected: readonly boolean[];
  /** Whether memory, or rematerialization, stands in for this piece of a register after each change of the mask. */
  readonly isCached?: (register: number, offset: number) => boolean;
  /** A second bank whose physical registers are to be recorded. */
  readonly alsoBank?: AllocationRequest["pool"]["bank"];
}

export class Scan {
  /** For each block, its records in order. */
  readonly records: InstructionRecord[][];
  /** For each access, in the order of the blocks given: its operand, and its `AccessFlag` bits. */
  readonly operands: VirtualOperand[] = [];
  readonly flags: number[] = [];
  private readonly ranks: Readonly<Int16Array>;
  /** With all of its fields, whichever the caller gave. */
  private readonly selection: Selection;

  constructor(
    private readonly fn: MachineFunction,
    blockOrder: readonly number[],
    { selected, pool, alsoBank, lanes, isWholeWave }: Selection,
  ) {
    this.selection = { selected, pool, alsoBank, lanes, isWholeWave };
    this.ranks = unitRanks(pool);
    this.records = Array.from(fn.blocks, () => []);
    for (const block of blockOrder) {
      const { instructions } = fn.blocks[block];
      for (let index = 0; index < instructions.length; index++) this.visit(instructions[index], index, block);
    }
  }

  private visit(instruction: Instruction, index: number, block: number): void {
    const { selected, pool, alsoBank, lanes } = this.selection;
    const { operands } = instruction;
    const firstAccess = this.operands.length;
    let namesBank = false;
    let isCall = false;
    let writesMask = false;
    let opcode: Opcode | undefined;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind === "virtual") {
        if (!selected[operand.register]) continue;
        this.operands.push(operand);
        opcode ??= describe(this.fn.target, instruction.opcode);
        this.flags.push(this.flagsOf(opcode, instruction, operand, at));
      } else if (operand.kind === "physical") {
        const { register } = operand;
        if (register.bank === pool.bank) namesBank ||= isDef(operand) || this.mayBeInPool(register);
        else if (register.bank === alsoBank) namesBank = true;
        else if (lanes && operand.flags & RegisterFlag.Def && overlaps(register, lanes.mask))
          writesMask = true;
      } else if (operand.kind === "register-mask") isCall = true;
    }

    const endAccess = this.operands.length;
    if (endAccess === firstAccess && !((namesBank || isCall || writesMask) && !isDebug(instruction))) return;
    const change = writesMask ? lanes?.maskChange(instruction) : undefined;
    const describesVariable = opcode?.isMeta === true && isDebug(instruction);
    this.records[block].push({
      instruction,
      index,
      firstAccess,
      endAccess,
      isDebug: describesVariable,
      namesBank,
      isCall,
      change,
    });
  }

  /** Nearly every vector instruction reads the mask, which is in the scalar bank and in no pool. */
  private mayBeInPool({ unit, width, bank }: PhysicalRegister): boolean {
    const { ranks } = this;
    const first = unit - bank.firstUnit;
    return ranks[first] !== OUTSIDE || ranks[first + width - 1] !== OUTSIDE || width > 2 * bank.registerWidth;
  }

  private isReload({ opcode, operands }: Instruction): boolean {
    const source = opcode === "COPY" ? operands[1] : undefined;
    return source?.kind === "virtual" && isSpillSlot(this.fn.virtualRegisters[source.register]);
  }

  private flagsOf(opcode: Opcode, instruction: Instruction, operand: VirtualOperand, index: number): number {
    if (opcode.isMeta && (instruction.opcode === "IMPLICIT_DEF" || isDebug(instruction)))
      return AccessFlag.Weightless;
    if (isDef(operand)) {
      if (this.selection.isWholeWave && this.isReload(instruction)) return AccessFlag.Replacing;
      const isDeclared = index < opcode.operands.length && opcode.operands[index].earlyClobber;
      return isDeclared || operand.flags & RegisterFlag.EarlyClobber ? AccessFlag.Early : 0;
    }
    const tiedTo = tiedDefIndex(opcode, instruction, index);
    if (tiedTo === NOT_TIED) return 0;
    const def = instruction.operands[tiedTo];
    if (def.kind === "virtual" && def.register === operand.register && def.part === operand.part)
      return AccessFlag.Tied;
    throw unsupported({
      message: `operands ${tiedTo} and ${index} of ${instruction.opcode} are tied, but name different registers`,
      location: locate(this.fn, instruction),
      hint: "copy the input into the result's register first, as llc's twoaddressinstruction does",
    });
  }
}
