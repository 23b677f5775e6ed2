/** The stack memory that only spill code reaches, as no pointer leads there. */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { byteSize, type Instruction, type StackObject } from "@wavesmith/mir-core";

/** Bytes of the frame. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

export class SpillSlots {
  private readonly byId = new Map<number, StackObject>();

  constructor({ stack }: AmdgpuFunction) {
    const variables = stack.filter(({ type }) => type !== "spill-slot");
    for (const slot of stack) {
      if (slot.type !== "spill-slot") continue;
      const { offset, size } = slot;
      if (!variables.some((each) => each.offset < offset + size && offset < each.offset + each.size))
        this.byId.set(slot.id, slot);
    }
  }

  /** What includes all that an access reaches; `undefined` unless that is in spill slots. */
  extentOf({ memory }: Instruction): Extent | undefined {
    let start = Infinity;
    let end = -Infinity;
    for (const { pointer, offset, type } of memory) {
      const slot = pointer?.kind === "stack" && !pointer.fixed ? this.byId.get(pointer.object) : undefined;
      if (!slot) return undefined;
      start = Math.min(start, slot.offset);
      end = Math.max(end, slot.offset + Math.max(slot.size, type ? Number(offset) + byteSize(type) : 0));
    }
    return start < end ? { start, end } : undefined;
  }
}
