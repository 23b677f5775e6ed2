import type { Instruction } from "@wavesmith/mir-core";
import { EventKind } from "../analysis/events.ts";
import { countWrites, type View } from "../analysis/view.ts";
import type { AllocationRequest } from "../contract.ts";

/** For each subrange that can be computed again instead of spilled, the instruction that computes it. */
export type Rematerializations = readonly (Instruction | undefined)[];

/** A subrange can be rematerialized if one pure instruction is its only write, and writes nothing else. */
export function findRematerializations(view: View, request: AllocationRequest): Rematerializations {
  const { subranges, events } = view;
  const writes = countWrites(events, subranges);
  const remats = new Array<Instruction | undefined>(subranges.count).fill(undefined);
  for (let event = 0; event < events.count; event++) {
    const subrange = events.subranges[event];
    if (events.kinds[event] !== EventKind.Write || writes[subrange] !== 1) continue;
    remats[subrange] = rematerializationOf(view, events.accesses[event], request);
  }
  return remats;
}

/** The instruction of this write, if it can be run anywhere and defines just one subrange. */
export function rematerializationOf(
  { indexes, events }: View,
  write: number,
  request: AllocationRequest,
): Instruction | undefined {
  const slotIndex = events.accessIndexes[write];
  const operand = events.operands[write];
  const instruction = indexes.isExit(slotIndex) ? undefined : indexes.soleInstruction(slotIndex);
  if (instruction?.operands[0] !== operand || !request.isRematerializable(instruction)) return undefined;
  const { width, subrangeWidth } = events.value(write);
  return (operand.part?.width ?? width) === subrangeWidth ? instruction : undefined;
}
