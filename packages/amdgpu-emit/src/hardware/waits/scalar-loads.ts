import { amdgpu, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import type { Instruction, MemoryOperand } from "@wavesmith/mir-core";
import { factTable, Kind } from "../facts.ts";

/** Scalar loads take another way to memory than stores do, so a store could overtake a load of its address. */
export class ScalarLoads {
  private pointers: ReadonlySet<string> | undefined;

  constructor(private readonly fn: AmdgpuFunction) {}

  /** Whether any reads memory that may be written. */
  mayChange(): boolean {
    return (this.pointers ??= this.find()).size > 0;
  }

  /** Whether the instruction stores through a pointer that a scalar load of the function reads. */
  areOverwrittenBy({ memory }: Instruction): boolean {
    const pointers = (this.pointers ??= this.find());
    return pointers.size > 0 && memory.some((each) => each.stores && pointers.has(pointerName(each)));
  }

  private find(): Set<string> {
    const table = factTable(amdgpu(this.fn));
    const pointers = new Set<string>();
    for (const { instructions } of this.fn.blocks) {
      for (const instruction of instructions) {
        if (instruction.memory.length === 0 || !(table.of(instruction).kind & Kind.Smem)) continue;
        for (const each of instruction.memory)
          if (!each.flags.includes("invariant")) pointers.add(pointerName(each));
      }
    }
    return pointers;
  }
}

/** All pointers that the IR does not name count as one. */
function pointerName({ pointer }: MemoryOperand): string {
  if (pointer?.kind === "ir-value") return `%${pointer.value}`;
  if (pointer?.kind === "ir-global") return `@${pointer.symbol.name}`;
  return pointer?.kind === "ir-constant" ? pointer.text : "";
}
