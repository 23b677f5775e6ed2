/**
 * What each instruction of a stretch must stay after, and which VGPR values it reads and writes.
 * Virtual registers are followed by dword. All that is not pure keeps its order.
 */
import { amdgpu, UNITS_PER_DWORD, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  RegisterFlag,
  virtual,
  type Instruction,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import type { Subranges } from "@wavesmith/mir-core/internal";
import type { RegisterBank } from "@wavesmith/register-info";

export const NONE = -1;

/** A list of numbers for each instruction, end to end. */
export class Lists {
  readonly items: number[] = [];
  /** An instruction's items run from `first[node]` to just before `first[node + 1]`. */
  readonly first: number[] = [0];

  close(): void {
    this.first.push(this.items.length);
  }
}

/** Instructions are numbered by their places in the stretch, and VGPR values a dword at a time. */
export class Dependencies {
  /** A debug instruction has at most one: the instruction that it trails. */
  readonly predecessors = new Lists();
  readonly reads = new Lists();
  readonly writes = new Lists();
  /** For each value, how often it is read. */
  readonly readCounts: number[] = [];

  // For each dword: its last write, its value, and the last of the reads since.
  private readonly writers: number[] = [];
  private readonly values: number[] = [];
  private readonly lastReads: number[] = [];
  // For each read: its instruction, and the read of the same value before it.
  private readonly readers: number[] = [];
  private readonly earlierReads: number[] = [];
  private readonly scalarBank: RegisterBank;

  constructor(
    private readonly fn: AmdgpuFunction,
    /** It is cleared, and then numbers the dwords of this stretch. */
    private readonly dwords: Subranges,
    code: readonly Instruction[],
    isPure: (instruction: Instruction) => boolean,
  ) {
    this.scalarBank = amdgpu(fn).banks.sgpr;
    dwords.clear();
    let lastOrdered = NONE;
    let lastReal = NONE;
    for (let node = 0; node < code.length; node++) {
      const each = code[node];
      if (isDebug(each)) this.follow(this.describedWrite(each) ?? lastReal);
      else {
        this.addOperands(each, (lastReal = node));
        if (!isPure(each)) {
          this.follow(lastOrdered);
          lastOrdered = node;
        }
      }
      this.predecessors.close();
      this.reads.close();
      this.writes.close();
    }
  }

  private describedWrite({ operands }: Instruction): number | undefined {
    const operand = operands.find((each) => each.kind === "virtual");
    if (!operand || !this.dwords.has(operand.register)) return undefined;
    return this.writers[this.start(operand)];
  }

  private addOperands({ operands }: Instruction, node: number): void {
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind === "virtual" && !isDef(operand)) this.read(operand, node);
    }
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== "virtual") continue;
      if (endsWholeValue(operand)) this.overwrite(virtual(operand.register), node);
      if (isDef(operand)) this.write(operand, node);
    }
  }

  private read(operand: VirtualOperand, node: number): void {
    const isVector = this.isVector(operand);
    for (let dword = this.start(operand), end = this.dwords.end(operand); dword < end; dword++) {
      this.follow(this.writers[dword]);
      this.earlierReads.push(this.lastReads[dword]);
      this.lastReads[dword] = this.readers.push(node) - 1;
      if (!isVector) continue;
      if (this.values[dword] === NONE) this.values[dword] = this.readCounts.push(0) - 1;
      this.reads.items.push(this.values[dword]);
      this.readCounts[this.values[dword]]++;
    }
  }

  private write(operand: VirtualOperand, node: number): void {
    this.overwrite(operand, node);
    if (!this.isVector(operand)) return;
    for (let dword = this.start(operand), end = this.dwords.end(operand); dword < end; dword++) {
      this.writes.items.push((this.values[dword] = this.readCounts.push(0) - 1));
    }
  }

  private overwrite(operand: VirtualOperand, node: number): void {
    for (let dword = this.start(operand), end = this.dwords.end(operand); dword < end; dword++) {
      if (this.writers[dword] !== node) this.follow(this.writers[dword]);
      for (let read = this.lastReads[dword]; read !== NONE; read = this.earlierReads[read]) {
        if (this.readers[read] !== node) this.follow(this.readers[read]);
      }
      this.writers[dword] = node;
      this.lastReads[dword] = NONE;
    }
  }

  private follow(node: number): void {
    if (node !== NONE) this.predecessors.items.push(node);
  }

  private isVector({ register }: VirtualOperand): boolean {
    return this.fn.virtualRegisters[register]?.class?.banks[0] !== this.scalarBank;
  }

  /** The operand's first dword. A register is numbered when it is first met. */
  private start(operand: VirtualOperand): number {
    const { dwords } = this;
    const { register } = operand;
    if (!dwords.has(register)) {
      dwords.add(
        register,
        this.fn.virtualRegisters[register]?.class?.width ?? UNITS_PER_DWORD,
        UNITS_PER_DWORD,
      );
      while (this.writers.length < dwords.count) {
        this.writers.push(NONE);
        this.values.push(NONE);
        this.lastReads.push(NONE);
      }
    }
    return dwords.first(operand);
  }
}

/** `undef %0.sub0 = ...` says that the other parts no longer matter, and `killed %0` that none does. */
function endsWholeValue(operand: VirtualOperand): boolean {
  const { flags, part } = operand;
  if (!isDef(operand)) return (flags & RegisterFlag.Killed) !== 0;
  return part !== undefined && (flags & (RegisterFlag.Undef | RegisterFlag.Dead)) !== 0;
}
