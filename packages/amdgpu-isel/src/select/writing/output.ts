/**
 * Collects the instructions of a block, which are selected last to first.
 *
 * Those for one node form a group, which is written forwards. A constant or a copy that several
 * groups share is written once, and placed before the earliest group that asked for it.
 */
import { perTargetAndKey, type AmdgpuOpcode, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  InstructionFlag,
  physical,
  RegisterFlag,
  type Instruction,
  type InstructionExtras,
  type MemoryOperand,
  type Operand,
} from "@wavesmith/mir-core";
import { NO_MEMORY } from "@wavesmith/mir-core/internal";
import type { Origin } from "../../graph/node.ts";
import { readsMode } from "../../graph/opcodes.ts";

export interface Shared {
  readonly register: number;
  readonly instructions: readonly Instruction[];
  /** How many of the block's instructions come after it. */
  followers: number;
  /** `Output.time` when it was last wanted. */
  wantedAt: number;
}

export interface EmitOptions {
  readonly memory?: readonly MemoryOperand[];
  /** Whether something reads the SCC that it sets. */
  readonly keepsScc?: boolean;
  /** Goes after the opcode's own implicit operands. */
  readonly trailing?: readonly Operand[];
}

interface Implicits {
  readonly withDeadScc: readonly Operand[];
  readonly withLiveScc: readonly Operand[];
  readonly flags: number;
}

const NO_OPTIONS: EmitOptions = {};

const implicitsOf = perTargetAndKey((target, opcode: AmdgpuOpcode): Implicits => {
  const { Implicit, Def, Dead } = RegisterFlag;
  const operands = (sccFlags: number): Operand[] => [
    ...opcode.implicitDefs.map((each) =>
      physical(each, Implicit | Def | (each === target.scc ? sccFlags : 0)),
    ),
    ...opcode.implicitUses.map((each) => physical(each.name === "vcc" ? target.vcc : each, Implicit)),
    // This tells the program's own writes of a lane from those of spill code, which are the same instruction.
    ...(opcode.name === "V_WRITELANE_B32" ? [physical(target.register("exec"), Implicit)] : []),
  ];
  const isFloat = readsMode(opcode) && !opcode.hasSideEffects;
  return {
    withDeadScc: operands(Dead),
    withLiveScc: operands(0),
    flags: isFloat ? InstructionFlag.NoFloatException : 0,
  };
});

export class Output {
  /** How many instructions have been written, leaving out those for debugging, which must not affect the code. */
  time = 0;
  private line = 0;
  private extras: InstructionExtras | undefined = undefined;
  private group: Instruction[] = [];
  private reversed: Instruction[] = [];
  private readonly wanted: Shared[] = [];

  constructor(private readonly target: AmdgpuTarget) {}

  /** How many instructions the block has so far. */
  get length(): number {
    return this.reversed.length;
  }

  /** Gives the instructions from here on a source line. */
  locate(origin: Origin | undefined): void {
    this.line = origin?.line ?? 0;
    const debugLocation = origin?.debugLocation;
    if (debugLocation !== this.extras?.debugLocation)
      this.extras = debugLocation === undefined ? undefined : { debugLocation };
  }

  /** Takes over `operands`, and adds the opcode's implicit ones. */
  emit(opcode: AmdgpuOpcode, operands: Operand[], options: EmitOptions = NO_OPTIONS): void {
    const { withDeadScc, withLiveScc, flags } = implicitsOf(this.target, opcode);
    const { keepsScc, trailing, memory = NO_MEMORY } = options;
    const implicit = keepsScc ? withLiveScc : withDeadScc;
    for (let place = 0; place < implicit.length; place++) operands.push(implicit[place]);
    if (trailing) for (const operand of trailing) operands.push(operand);
    const { line, extras } = this;
    this.group.push({
      opcode: opcode.name,
      // An array that has been pushed to keeps room for more than twice as many.
      operands: operands.slice(),
      flags,
      memory,
      extras,
      line,
    });
  }

  emitNamed(opcode: string, operands: Operand[], options?: EmitOptions): void {
    this.emit(this.target.describe(opcode), operands, options);
  }

  /** What `write` emits, kept out of the current group. */
  capture(write: () => void): Instruction[] {
    const { group } = this;
    const captured = (this.group = []);
    write();
    this.group = group;
    return captured;
  }

  /** Notes that the current group reads a shared register of this block. */
  want(shared: Shared): void {
    this.wanted.push(shared);
  }

  endGroup(): void {
    const { group, reversed, wanted } = this;
    for (let last = group.pop(); last; last = group.pop()) {
      reversed.push(last);
      if (last.opcode !== "DBG_VALUE") this.time++;
    }
    for (let shared = wanted.pop(); shared; shared = wanted.pop()) {
      shared.followers = reversed.length;
      shared.wantedAt = this.time;
    }
  }

  /** The block's instructions in order. Shared ones that none of its groups wanted go before the last `exitLength`. */
  endBlock(shared: Shared[], exitLength: number): Instruction[] {
    const { reversed } = this;
    this.reversed = [];
    if (shared.length === 0) return reversed.reverse();
    const instructions: Instruction[] = [];
    let left = reversed.length;
    for (const { followers, instructions: own } of shared.sort((a, b) => b.followers - a.followers)) {
      while (left > (followers || exitLength)) instructions.push(reversed[--left]);
      for (const each of own) instructions.push(each);
    }
    while (left > 0) instructions.push(reversed[--left]);
    return instructions;
  }
}
