/**
 * Where code for per-lane values may go.
 *
 * The CFG is the wave's. It is right for a lane too if the lane's run is a path in it, which holds
 * when lanes stop only at the end of a block, as if they took its skip edge, and resume only at the
 * start of one. We call such a function regular. Spill code is right there if it stays clear of the
 * stretch in which some lanes are under way on an edge: it goes before a block's terminators, after
 * the prologue that switches lanes back on, and never into a block that stopped lanes pass through.
 *
 * In any other function (waterfall loops, kills, helper lanes) nothing is known of where a lane
 * stops. There memory holds every spilled value from its definition on, and a register is only a
 * cache of it that is stale after each change of the mask.
 */
import { firstTerminator, type ControlFlow, type MachineFunction } from "@wavesmith/mir-core";
import type { LaneModel } from "../contract.ts";
import type { InstructionRecord } from "./scan.ts";

export interface Divergence {
  readonly isRegular: boolean;
  /** For each block, how many instructions come before its lanes are all back on. */
  readonly prologueLength: Readonly<Int32Array>;
  /** Blocks in which some lanes that will go on to a successor are switched off throughout. */
  readonly sealed: ReadonlySet<number>;
}

/** What one block does to the mask. */
interface BlockShape {
  readonly prologueLength: number;
  readonly resumes: "at-start" | "at-end" | undefined;
  readonly stopsAtEnd: boolean;
  readonly changesMidway: boolean;
  readonly touchesValues: boolean;
}

/** The answer for values that the whole wave shares: the CFG tells the whole truth. */
export function noDivergence(cfg: ControlFlow): Divergence {
  return { isRegular: true, prologueLength: new Int32Array(cfg.blockCount), sealed: new Set() };
}

export function analyzeDivergence(
  fn: MachineFunction,
  cfg: ControlFlow,
  lanes: LaneModel,
  records: readonly (readonly InstructionRecord[])[],
): Divergence {
  const shapes = fn.blocks.map((block, index) => shapeOf(records[index], firstTerminator(fn.target, block)));
  let isRegular = !shapes.some((shape) => shape.changesMidway);

  const enteredStopped = new Set<number>();
  shapes.forEach(({ stopsAtEnd }, block) => {
    if (!stopsAtEnd) return;
    const target = lanes.skipTarget(fn.blocks[block]);
    if (target === undefined) isRegular = false;
    else enteredStopped.add(cfg.indexOf(target));
  });

  const sealed = new Set<number>();
  for (const block of enteredStopped) {
    const { resumes, touchesValues } = shapes[block];
    if (resumes === "at-start") continue;
    sealed.add(block);
    if (touchesValues) isRegular = false;
    if (resumes === undefined) for (const successor of cfg.successors[block]) enteredStopped.add(successor);
  }
  shapes.forEach(({ resumes, touchesValues }, block) => {
    if (resumes !== "at-end") return;
    sealed.add(block);
    if (touchesValues) isRegular = false;
  });
  return { isRegular, sealed, prologueLength: Int32Array.from(shapes, (shape) => shape.prologueLength) };
}

function shapeOf(records: readonly InstructionRecord[], terminators: number): BlockShape {
  let prologueLength = 0;
  let inPrologue = true;
  let inWholeWave = false;
  let resumesAtEnd = false;
  let stopsAtEnd = false;
  let changesMidway = false;
  let touchesValues = false;

  for (const record of records) {
    if (record.isDebug) continue;
    const { index, change } = record;
    touchesValues ||= record.endAccess > record.firstAccess && record.instruction.opcode !== "IMPLICIT_DEF";
    inPrologue &&= !touchesValues && !record.isCall;
    if (change === undefined) continue;

    if (change === "opens-whole-wave") inWholeWave = true;
    else if (inWholeWave) inWholeWave = change !== "closes-whole-wave";
    else if (index >= terminators && change === "widens") resumesAtEnd = true;
    else if (index >= terminators) stopsAtEnd = true;
    else if (inPrologue && change === "widens") prologueLength = index + 1;
    else changesMidway = true;
    inPrologue &&= change === "widens";
  }
  return {
    prologueLength,
    resumes: resumesAtEnd ? "at-end" : prologueLength > 0 ? "at-start" : undefined,
    stopsAtEnd,
    changesMidway: changesMidway || inWholeWave || (resumesAtEnd && stopsAtEnd),
    touchesValues,
  };
}
