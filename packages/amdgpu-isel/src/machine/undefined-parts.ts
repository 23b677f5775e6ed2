/**
 * Makes the `undef` flags true again after registers were joined or instructions moved, and removes
 * instructions whose results nothing reads.
 *
 * A read gets the flag if none of its subranges holds a value. The write of a part gets it if the rest of
 * the register holds nothing before it, or is not wanted after it.
 */
import { amdgpu, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  mapBlocks,
  readsValue,
  RegisterFlag,
  withFlags,
  withInstructions,
  withOperands,
  type Instruction,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import { Accesses, type Liveness, type Subranges } from "@wavesmith/mir-core/internal";
import { isPure, isUndefined } from "./code.ts";

const NOWHERE = -1;

/**
 * If `only` is given, the other blocks are known to be right, and these have been reordered since
 * `liveness` was found.
 */
export function markUndefinedParts(
  fn: AmdgpuFunction,
  liveness: Liveness,
  only?: ReadonlySet<number>,
): AmdgpuFunction {
  const { cfg, subranges, liveIn } = liveness;
  const accesses = only ? new Accesses(fn, subranges, only) : liveness.accesses;
  const marker = new Marker(amdgpu(fn), subranges, accesses);
  return mapBlocks(fn, (block, index) => {
    if (only?.has(index) === false) return block;
    const { instructions } = block;
    const first = accesses.numberOf(index, 0);
    marker.enter(index, liveIn[index]);
    const code = instructions.map((each, at) =>
      marker.passesForwards(first + at) ? each : marker.forwards(each),
    );
    for (const successor of cfg.successors[index]) marker.want(liveIn[successor]);
    const kept: Instruction[] = [];
    for (let at = code.length - 1; at >= 0; at--) {
      const isSettled = code[at] === instructions[at] && marker.passesBackwards(first + at);
      const each = isSettled ? code[at] : marker.backwards(code[at]);
      if (each) kept.push(each);
    }
    return withInstructions(block, kept.reverse());
  });
}

class Marker {
  private block = NOWHERE;
  // For each subrange, the block in which that holds at the place that the walk has reached.
  private readonly holdsValue: Int32Array;
  private readonly isWanted: Int32Array;

  constructor(
    private readonly target: AmdgpuTarget,
    private readonly subranges: Subranges,
    private readonly accesses: Accesses,
  ) {
    this.holdsValue = new Int32Array(subranges.count).fill(NOWHERE);
    this.isWanted = new Int32Array(subranges.count).fill(NOWHERE);
  }

  enter(block: number, live: readonly number[]): void {
    this.block = block;
    for (const subrange of live) this.holdsValue[subrange] = block;
  }

  want(live: readonly number[]): void {
    for (const subrange of live) this.isWanted[subrange] = this.block;
  }

  /** Steps over an instruction whose flags are plainly right, and says whether it did. */
  passesForwards(number: number): boolean {
    const { accesses, holdsValue, block } = this;
    if (!accesses.isPlain(number)) return false;
    const { subranges } = accesses;
    let at = accesses.firstRead(number);
    for (const end = accesses.firstWrite(number); at < end; at++)
      if (holdsValue[subranges[at]] !== block) return false;
    for (const end = accesses.end(number); at < end; at++) holdsValue[subranges[at]] = block;
    return true;
  }

  /** Steps over an instruction that is plainly needed, and says whether it did. */
  passesBackwards(number: number): boolean {
    const { accesses, isWanted, block } = this;
    const { subranges } = accesses;
    const firstWrite = accesses.firstWrite(number);
    const end = accesses.end(number);
    if (!accesses.isPlain(number) || firstWrite === end || isWanted[subranges[firstWrite]] !== block)
      return false;
    for (let at = firstWrite; at < end; at++) isWanted[subranges[at]] = NOWHERE;
    for (let at = accesses.firstRead(number); at < firstWrite; at++) isWanted[subranges[at]] = block;
    return true;
  }

  forwards(given: Instruction): Instruction {
    if (isDebug(given)) return given;
    let instruction = given;
    const { operands } = given;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind === "virtual" && readsValue(operand) && !this.inOwn(this.holdsValue, operand))
        instruction = flagged(instruction, at, operand, true);
    }
    if (given.opcode === "COPY" && operands[0].kind === "virtual" && isUndefined(instruction.operands[1]))
      instruction = withOperands(given, [operands[0]], "IMPLICIT_DEF");
    for (let at = 0; at < instruction.operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== "virtual" || !isDef(operand)) continue;
      const isAlone = operand.part !== undefined && !this.inRest(this.holdsValue, operand);
      instruction = flagged(instruction, at, operand, isAlone);
      this.set(this.holdsValue, operand, instruction.opcode === "IMPLICIT_DEF" ? NOWHERE : this.block);
    }
    return instruction;
  }

  /** Gives `undefined` for an instruction that can go. */
  backwards(given: Instruction): Instruction | undefined {
    if (isDebug(given)) return given;
    let instruction = given;
    let isNeeded = given.opcode === "IMPLICIT_DEF";
    const { operands } = given;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== "virtual" || !isDef(operand)) continue;
      isNeeded ||= this.inOwn(this.isWanted, operand);
      if (operand.part && !this.inRest(this.isWanted, operand))
        instruction = flagged(instruction, at, operand, true);
    }
    if (!isNeeded && isPure(this.target, given)) return undefined;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind === "virtual" && isDef(operand)) this.set(this.isWanted, operand, NOWHERE);
    }
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind === "virtual" && readsValue(operand)) this.set(this.isWanted, operand, this.block);
    }
    return instruction;
  }

  private set(marks: Int32Array, operand: VirtualOperand, block: number): void {
    for (
      let subrange = this.subranges.first(operand), end = this.subranges.end(operand);
      subrange < end;
      subrange++
    )
      marks[subrange] = block;
  }

  private inOwn(marks: Int32Array, operand: VirtualOperand): boolean {
    return this.inRange(marks, this.subranges.first(operand), this.subranges.end(operand));
  }

  private inRest(marks: Int32Array, operand: VirtualOperand): boolean {
    const { subranges } = this;
    return (
      this.inRange(marks, subranges.firstOf(operand.register), subranges.first(operand)) ||
      this.inRange(marks, subranges.end(operand), subranges.endOf(operand.register))
    );
  }

  private inRange(marks: Int32Array, first: number, end: number): boolean {
    for (let subrange = first; subrange < end; subrange++) if (marks[subrange] === this.block) return true;
    return false;
  }
}

function flagged(
  instruction: Instruction,
  at: number,
  operand: VirtualOperand,
  isUndef: boolean,
): Instruction {
  const flags = isUndef ? operand.flags | RegisterFlag.Undef : operand.flags & ~RegisterFlag.Undef;
  if (flags === operand.flags) return instruction;
  return withOperands(instruction, instruction.operands.with(at, withFlags(operand, flags)));
}
