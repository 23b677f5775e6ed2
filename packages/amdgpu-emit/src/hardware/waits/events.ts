/** The operations that outlast their instruction, and which instruction starts which. */
import { Counter, immediateAt } from "@wavesmith/amdgpu-machine";
import type { Instruction } from "@wavesmith/mir-core";
import { Kind, usesGds, type Facts } from "../facts.ts";
import { Space, spacesOf } from "../memory/spaces.ts";

/** The bits of a set of events. */
export const Event = {
  Load: 1 << 0,
  Sample: 1 << 1,
  Bvh: 1 << 2,
  Invalidate: 1 << 3,
  Store: 1 << 4,
  ScratchStore: 1 << 5,
  Lds: 1 << 6,
  Gds: 1 << 7,
  ScalarMemory: 1 << 8,
  Message: 1 << 9,
  SccWrite: 1 << 10,
  GdsData: 1 << 11,
  ExportPosition: 1 << 12,
  ExportParameter: 1 << 13,
  ExportOther: 1 << 14,
  LdsDirect: 1 << 15,
  /** Data in the scalar cache that is yet to be written back. No counter counts it. */
  ScalarCacheDirty: 1 << 16,
} as const;

export const STORES = Event.Store | Event.ScratchStore;
/** These read their VGPRs, and exec, some time after they are issued. */
export const LATE_READS = Event.GdsData | Event.ExportPosition | Event.ExportParameter | Event.ExportOther;

/** The events that each of gfx12's counters counts. */
export const COUNTED_EVENTS: Readonly<Record<number, number>> = {
  [Counter.Load]: Event.Load | Event.Invalidate,
  [Counter.Ds]: Event.Lds | Event.Gds,
  [Counter.Export]: LATE_READS | Event.LdsDirect,
  [Counter.Store]: STORES,
  [Counter.Sample]: Event.Sample,
  [Counter.Bvh]: Event.Bvh,
  [Counter.Scalar]: Event.ScalarMemory | Event.Message | Event.SccWrite,
};

/** The first row that matches decides. */
const EVENTS_BY_NAME: readonly (readonly [RegExp, number])[] = [
  [/^GLOBAL_INV/, Event.Invalidate],
  [/^(GLOBAL_WB|BUFFER_WBL2)/, Event.Store],
  [/^BUFFER_(WBINV|INV|GL\d_INV)/, 0],
  [/^IMAGE_BVH/, Event.Bvh],
  [/^IMAGE_(SAMPLE|GATHER|GET_LOD|MSAA)/, Event.Sample],
  [/^S_SENDMSG/, Event.Message],
  [/^S_BARRIER_(SIGNAL_ISFIRST|LEAVE)/, Event.SccWrite],
  [/^S_GET_BARRIER_STATE/, Event.ScalarMemory],
];

/** The events of an opcode, before its operands refine them. */
export function opcodeEvents({ opcode, kind, copiesToLds }: Facts): number {
  const named = EVENTS_BY_NAME.find(([pattern]) => pattern.test(opcode.name));
  if (named) return named[1];
  if (kind & Kind.Smem) return Event.ScalarMemory | (opcode.is("scalarStore") ? Event.ScalarCacheDirty : 0);
  if (kind & Kind.Ds) return opcode.is("countsLGKM") ? Event.Lds : 0;
  if (kind & Kind.LdsDirect) return Event.LdsDirect;
  if (kind & Kind.Export) return Event.ExportOther;
  if (!(kind & Kind.Vmem)) return 0;
  const lds = kind & Kind.Flat && opcode.is("countsLGKM") ? Event.Lds : 0;
  if (kind & Kind.LdsDma) return lds | (copiesToLds ? Event.Load : Event.Store);
  const returnsNothing = opcode.mayStore && (!opcode.mayLoad || opcode.is("atomicWithoutReturn"));
  return lds | (returnsNothing ? Event.Store : Event.Load);
}

const POSITION_TARGETS = { first: 12, last: 16 };
const PARAMETER_TARGETS = { first: 32, last: 63 };

/** The events of one instruction, given those of its opcode. */
export function refineEvents(events: number, facts: Facts, instruction: Instruction): number {
  const { kind, opcode } = facts;
  if (kind & Kind.Ds) return usesGds(facts, instruction) ? Event.Gds | Event.GdsData : events;
  if (kind & Kind.Export) return exportEvent(immediateAt(instruction, 0));
  if (!(kind & Kind.Vmem) || !(opcode.mayLoad || opcode.mayStore)) return events;
  const spaces = spacesOf(instruction);
  if (events & Event.Lds && spaces === Space.Lds && !(kind & Kind.LdsDma)) return Event.Lds;
  const reached = spaces & Space.Lds ? events : events & ~Event.Lds;
  const mayBeScratch = opcode.is("flatScratch") || (spaces & Space.Scratch && !opcode.is("flatGlobal"));
  return reached & Event.Store && mayBeScratch ? reached ^ STORES : reached;
}

function exportEvent(target: number): number {
  if (target >= POSITION_TARGETS.first && target <= POSITION_TARGETS.last) return Event.ExportPosition;
  const isParameter = target >= PARAMETER_TARGETS.first && target <= PARAMETER_TARGETS.last;
  return isParameter ? Event.ExportParameter : Event.ExportOther;
}
