/**
 * Joins vector instructions into VOPD pairs, which a wave of 32 issues together.
 *
 * Each block is cut into regions at the instructions that nothing may pass. Within one, `pairing/` moves halves to
 * each other, and renames the values that live only there until their registers suit a pair.
 */
import {
  amdgpu,
  writes,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isInsideBundle,
  liveOut,
  mapBlocks,
  stepBackward,
  withInstructions,
  type Block,
  type Instruction,
  type Pass,
} from "@wavesmith/mir-core";
import type { ReadonlyRegisterSet } from "@wavesmith/register-info";
import { halfOf, type Half } from "./halves.ts";
import { freedomOf, invitesGuests, type Freedom } from "./pairing/freedom.ts";
import { Matchmaker } from "./pairing/partners.ts";
import { Placement } from "./pairing/placement.ts";
import { Region } from "./pairing/region.ts";
import { rolesOf } from "./pairing/roles.ts";
import { writeRegion } from "./pairing/write.ts";

/** A longer region is cut, so that a register's row of bits stays short. */
const LONGEST_REGION = 2048;

export const createVopd: Pass<AmdgpuFunctionInfo> = {
  name: "gcn-create-vopd",
  run(fn) {
    const target = amdgpu(fn);
    if (target.waveSize !== 32 || !target.has("vopd")) return fn;
    let freedom: Freedom | undefined;
    return mapBlocks(fn, (block) => {
      const halves = block.instructions.map((each) => halfOf(target, each));
      const spans = spansOf(target, block.instructions, halves);
      return spans.length === 0 ? block : pairBlock(fn, block, halves, spans, (freedom ??= freedomOf(fn)));
    });
  },
};

/** Where a region lies in its block. */
interface Span {
  readonly start: number;
  readonly end: number;
  /** Whether lanes may be on that the control flow has stopped. A register that is dead may still hold their values. */
  readonly hasGuests: boolean;
}

function pairBlock(
  fn: AmdgpuFunction,
  block: Block,
  halves: readonly (Half | undefined)[],
  spans: readonly Span[],
  freedom: Freedom,
): Block {
  const target = amdgpu(fn);
  const { instructions } = block;
  const live = liveOut(fn, block);
  const pieces: (readonly Instruction[])[] = [];
  let done = instructions.length;
  let stepped = done;
  for (const { start, end, hasGuests } of spans.toReversed()) {
    while (stepped > end) stepBackward(live, instructions[--stepped]);
    const allowed = hasGuests ? { top: 0, isUsable: freedom.isUsable.map(() => false) } : freedom;
    const paired = pairRegion(
      target,
      instructions.slice(start, end),
      halves.slice(start, end),
      live,
      allowed,
    );
    pieces.push(instructions.slice(end, done), paired);
    done = start;
  }
  pieces.push(instructions.slice(0, done));
  const code: Instruction[] = [];
  for (const piece of pieces.reverse()) for (const each of piece) code.push(each);
  return withInstructions(block, code);
}

/** The regions that have two halves or more, one of which can be X. */
function spansOf(
  target: AmdgpuTarget,
  instructions: readonly Instruction[],
  halves: readonly (Half | undefined)[],
): Span[] {
  const spans: Span[] = [];
  if (!halves.some((half) => half?.operation.canBeX)) return spans;
  let [start, length, count, hasX, hasGuests] = [0, 0, 0, false, false];
  for (let at = 0; at <= instructions.length; at++) {
    const instruction = instructions.at(at);
    if (instruction && isDebug(instruction)) continue;
    const setsMask = instruction !== undefined && writes(instruction, target.exec);
    const isFence =
      !instruction || setsMask || isInsideBundle(instruction) || rolesOf(target, instruction.opcode).isFence;
    if (isFence || length === LONGEST_REGION) {
      if (count > 1 && hasX) spans.push({ start, end: at, hasGuests });
      [start, length, count, hasX] = [isFence ? at + 1 : at, 0, 0, false];
      hasGuests ||= setsMask && invitesGuests(instruction);
      if (isFence) continue;
    }
    length++;
    if (halves[at]) count++;
    hasX ||= halves[at]?.operation.canBeX === true;
  }
  return spans;
}

function pairRegion(
  target: AmdgpuTarget,
  instructions: readonly Instruction[],
  halves: readonly (Half | undefined)[],
  live: ReadonlyRegisterSet,
  freedom: Freedom,
): readonly Instruction[] {
  const region = new Region(target, freedom);
  instructions.forEach((each, at) => {
    region.add(each, halves[at]);
  });
  region.close(live);
  const placement = new Placement(region, freedom);
  const pairs = new Matchmaker(target, placement).pairUp(region);
  return pairs === 0 ? instructions : writeRegion(target, region, placement);
}
