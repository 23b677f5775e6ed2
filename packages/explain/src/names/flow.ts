/** Which instructions write and read each virtual register, and what follows from that. */
import { amdgpu, type AmdgpuFunction, type OperandName } from "@wavesmith/amdgpu-machine";
import {
  controlFlow,
  findLoops,
  isDebug,
  isDef,
  type Instruction,
  type Loop,
  type VirtualOperand,
} from "@wavesmith/mir-core";

const ADDRESS_OPERANDS: readonly OperandName[] = ["vaddr", "saddr", "addr", "sbase", "srsrc", "soffset"];
/** A search for a reader passes through no more registers than this. */
const MOST_FOLLOWED = 16;
/** This keeps `feedsOnly` from taking time in the square of a register's readers. */
const MOST_UPDATES = 256;

export class Flow {
  /** With the debug instructions. */
  readonly code: readonly Instruction[];
  private readonly loops = new Map<Instruction, Loop>();
  private readonly writers: (Instruction[] | undefined)[] = [];
  private readonly readers: (Instruction[] | undefined)[] = [];
  private data: ReadonlySet<number> | undefined;

  constructor(private readonly fn: AmdgpuFunction) {
    const { innermost } = findLoops(controlFlow(fn));
    this.code = fn.blocks.flatMap(({ instructions }) => instructions);
    fn.blocks.forEach(({ instructions }, block) => {
      const loop = innermost[block];
      for (const each of instructions) {
        if (loop) this.loops.set(each, loop);
        if (isDebug(each)) continue;
        for (const operand of each.operands) {
          if (operand.kind === "virtual")
            ((isDef(operand) ? this.writers : this.readers)[operand.register] ??= []).push(each);
        }
      }
    });
  }

  loopDepthOf(instruction: Instruction): number {
    return this.loops.get(instruction)?.depth ?? 0;
  }

  /** The innermost loop that updates a register which is also written outside it. */
  loopCarrying(register: number): Loop | undefined {
    const loops = [...new Set(this.writersOf(register).map((writer) => this.loops.get(writer)))];
    return loops.length > 1
      ? loops.filter((each) => each !== undefined).sort((a, b) => b.depth - a.depth)[0]
      : undefined;
  }

  writersOf(register: number): readonly Instruction[] {
    return this.writers[register] ?? [];
  }

  /** Whether any other reader of the register only updates it. */
  feedsOnly(register: number, reader: Instruction): boolean {
    const readers = this.readers[register] ?? [];
    const updates = (each: Instruction): boolean =>
      resultsOf(each).some((result) => result.register === register);
    return readers.length <= MOST_UPDATES && readers.every((each) => each === reader || updates(each));
  }

  /** Of the readers that `describe` knows anything of. Any other, such as a copy, stands for those of its result. */
  describeReaders<Fact>(register: number, describe: (reader: Instruction) => Fact | undefined): Fact[] {
    const facts: Fact[] = [];
    const followed = new Set([register]);
    for (const each of followed) {
      for (const reader of this.readers[each] ?? []) {
        const fact = describe(reader);
        if (fact !== undefined) facts.push(fact);
        else if (followed.size < MOST_FOLLOWED)
          for (const result of resultsOf(reader)) followed.add(result.register);
      }
    }
    return facts;
  }

  /** Whether a register serves only to say where to load or store. */
  isAddress(register: number): boolean {
    return this.readers[register] !== undefined && !(this.data ??= this.findData()).has(register);
  }

  /** The registers that are stored, tested or passed on, and all that those are computed from. */
  private findData(): Set<number> {
    const target = amdgpu(this.fn);
    const data = new Set<number>();
    const addInputs = ({ opcode, operands }: Instruction): void => {
      const described = target.describe(opcode);
      const addresses =
        described.mayLoad || described.mayStore
          ? ADDRESS_OPERANDS.map((name) => described.operandIndex(name))
          : [];
      operands.forEach((operand, index) => {
        if (operand.kind === "virtual" && !isDef(operand) && !addresses.includes(index))
          data.add(operand.register);
      });
    };
    for (const each of this.code) {
      if (!isDebug(each) && (resultsOf(each).length === 0 || target.describe(each.opcode).mayStore))
        addInputs(each);
    }
    for (const register of data) this.writersOf(register).forEach(addInputs);
    return data;
  }
}

function resultsOf({ operands }: Instruction): VirtualOperand[] {
  return operands.filter((each) => each.kind === "virtual").filter(isDef);
}
