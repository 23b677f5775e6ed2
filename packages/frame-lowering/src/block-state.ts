/**
 * What the registers hold at chosen points of one block. Most frame code needs no temporary, so
 * nothing is worked out until someone asks; after that, a whole block costs one walk each way.
 */
import {
  isDebug,
  isDef,
  liveIn,
  liveOut,
  RegisterFlag,
  stepBackward,
  type Block,
  type Instruction,
  type MachineFunction,
} from "@wavesmith/mir-core";
import type { ReadonlyRegisterSet, RegisterSet } from "@wavesmith/register-info";

export class BlockState {
  private live: Map<number, ReadonlyRegisterSet> | undefined;
  private defined: RegisterSet | undefined;
  private definedUpTo = 0;

  /** `points` holds the indices that may be asked about. Each index after one of them may be too. */
  constructor(
    readonly fn: MachineFunction,
    readonly block: Block,
    private readonly points: ReadonlySet<number>,
  ) {}

  /** What may be read at or after this index before it is written. */
  liveBefore(index: number): ReadonlyRegisterSet {
    const live = (this.live ??= this.walkBackward()).get(index);
    if (!live) throw new Error(`no liveness was kept for instruction ${index}`);
    return live;
  }

  /** What a verifier would let this instruction read. Ask in rising order of index. */
  definedBefore(index: number): ReadonlyRegisterSet {
    const defined = (this.defined ??= liveIn(this.fn, this.block));
    for (; this.definedUpTo < index; this.definedUpTo++) {
      stepForward(defined, this.block.instructions[this.definedUpTo]);
    }
    return defined;
  }

  private walkBackward(): Map<number, ReadonlyRegisterSet> {
    const { instructions } = this.block;
    const kept = new Map<number, ReadonlyRegisterSet>();
    const live = liveOut(this.fn, this.block);
    for (let index = instructions.length; index >= 0; index--) {
      if (index < instructions.length) stepBackward(live, instructions[index]);
      if (this.points.has(index) || this.points.has(index - 1)) kept.set(index, live.clone());
    }
    return kept;
  }
}

function stepForward(defined: RegisterSet, instruction: Instruction): void {
  if (isDebug(instruction)) return;
  for (const operand of instruction.operands) {
    if (operand.kind === "register-mask") defined.retainAll(operand.mask.preserved);
    else if (operand.kind === "physical" && operand.flags & (RegisterFlag.Killed | RegisterFlag.Dead)) {
      defined.delete(operand.register);
    }
  }
  for (const operand of instruction.operands) {
    if (operand.kind === "physical" && isDef(operand) && !(operand.flags & RegisterFlag.Dead)) {
      defined.add(operand.register);
    }
  }
}
