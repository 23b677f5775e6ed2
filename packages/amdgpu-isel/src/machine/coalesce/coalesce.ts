/**
 * Joins the registers on the two sides of a copy, so that the copy can go.
 *
 * A register may become a part of a wider one. Two may be joined unless some subrange would have to hold
 * two different values at once; holding the same value twice is no obstacle. Copies are taken from the
 * deepest loops outwards, and each costs a search in the longer timeline for each stretch of the shorter.
 */
import { amdgpu, UNITS_PER_DWORD, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { findLoops, readsValue, type ControlFlow, type VirtualOperand } from "@wavesmith/mir-core";
import { findLiveness } from "@wavesmith/mir-core/internal";
import { isScalarClass } from "../../mir.ts";
import { looseAccumulator } from "../accumulators.ts";
import { Registers } from "../code.ts";
import { markUndefinedParts } from "../undefined-parts.ts";
import { Groups } from "./groups.ts";
import { rewriteJoined } from "./rewrite.ts";
import { Values } from "./values.ts";

/** Two operands that are better in one place. */
interface Affinity {
  readonly result: VirtualOperand;
  readonly source: VirtualOperand;
  readonly width: number;
}

interface Affinities {
  /** By loop depth. */
  readonly copies: Affinity[][];
  /** These save no instruction, so they come last. */
  readonly accumulators: Affinity[];
  /** For each register, whether it is in any. */
  readonly isInvolved: Uint8Array;
}

export function coalesce(fn: AmdgpuFunction): AmdgpuFunction {
  const registers = new Registers(fn);
  const liveness = findLiveness(fn, UNITS_PER_DWORD);
  const { copies, accumulators, isInvolved } = findAffinities(fn, registers, liveness.cfg);
  const values = new Values(fn, registers, liveness, isInvolved);
  const groups = new Groups(amdgpu(fn), registers, liveness.subranges, values.timelines);

  // Laying two tuples over each other for the sake of one part may stand in the way of all their others.
  const isWholeGroup = ({ result, source, width }: Affinity): boolean =>
    groups.widthAround(result) === width || groups.widthAround(source) === width;
  for (const level of copies.toReversed()) {
    const later: Affinity[] = [];
    for (const each of level) {
      if (isWholeGroup(each)) groups.join(each.result, each.source);
      else later.push(each);
    }
    for (const { result, source } of later) groups.join(result, source);
  }
  for (const each of accumulators) if (isWholeGroup(each)) groups.join(each.result, each.source);

  const joined = rewriteJoined(fn, registers, groups, values);
  return markUndefinedParts(joined, findLiveness(joined, UNITS_PER_DWORD));
}

function findAffinities(fn: AmdgpuFunction, registers: Registers, cfg: ControlFlow): Affinities {
  const target = amdgpu(fn);
  const found: Affinities = {
    copies: [],
    accumulators: [],
    isInvolved: new Uint8Array(registers.all.length),
  };
  const wholeWave = wholeWaveRegisters(fn);
  const isScalar = ({ register }: VirtualOperand): boolean =>
    isScalarClass(target, registers.classOf(register));
  const { depth } = findLoops(cfg);
  fn.blocks.forEach(({ instructions }, block) => {
    while (found.copies.length <= depth[block]) found.copies.push([]);
    for (const each of instructions) {
      const isCopy = each.opcode === "COPY";
      const source = isCopy ? each.operands[1] : looseAccumulator(target, each);
      if (source?.kind !== "virtual" || !readsValue(source)) continue;
      const result = each.operands[0];
      if (isCopy) found.isInvolved[source.register] = 1;
      if (result.kind !== "virtual" || isScalar(result) !== isScalar(source)) continue;
      const width = registers.widthOf(result);
      if (width !== registers.widthOf(source)) continue;
      if (wholeWave.has(result.register) !== wholeWave.has(source.register)) continue;
      (isCopy ? found.copies[depth[block]] : found.accumulators).push({ result, source, width });
      found.isInvolved[result.register] = found.isInvolved[source.register] = 1;
    }
  });
  return found;
}

/** `V_WRITELANE_B32` writes its lane even if that is off, and may hold another value in a shared register. */
function wholeWaveRegisters({ blocks }: AmdgpuFunction): Set<number> {
  const found = new Set<number>();
  for (const { instructions } of blocks) {
    for (const { opcode, operands } of instructions)
      if (opcode === "V_WRITELANE_B32" && operands[0].kind === "virtual") found.add(operands[0].register);
  }
  return found;
}
