/** What code for a whole wave is made of: the mask of the active lanes, moves between lanes, and whole-wave mode. */
import { physical } from "@wavesmith/mir-core";
import type { Builder } from "../../graph/builder.ts";
import { assumeAtMost } from "../../graph/known-bits.ts";
import type { MachineOptions, Node } from "../../graph/node.ts";
import { findOpcode } from "../../graph/opcodes.ts";
import { BOOL } from "../../graph/operations.ts";

export const UNIFORM: MachineOptions = { effect: "pinned", divergence: "never" };
export const PER_LANE: MachineOptions = { effect: "pinned", divergence: "always" };

/** An instruction that the CPU is known to have. */
export function instruction(
  build: Builder,
  name: string,
  operands: Parameters<Builder["machine"]>[1],
  options?: MachineOptions,
): Node {
  return build.machine(findOpcode(build.target, name)?.name ?? name, operands, options);
}

/** As an integer. */
export function activeMask(build: Builder): Node {
  const { waveSize, exec } = build.target;
  return instruction(build, `S_MOV_B${waveSize}`, [physical(exec)], UNIFORM);
}

/** The bool that holds in the lowest active lane. The scalar unit alone makes it. */
export function isFirstLane(build: Builder): Node {
  const { waveSize, exec } = build.target;
  const lane = instruction(build, `S_FF1_I32_B${waveSize}`, [physical(exec)], UNIFORM);
  return instruction(build, `S_LSHL_B${waveSize}`, [1, lane], { ...PER_LANE, results: [BOOL] });
}

export function countLanes(build: Builder): Node {
  const { waveSize, exec } = build.target;
  const count = instruction(build, `S_BCNT1_I32_B${waveSize}`, [physical(exec)], UNIFORM);
  assumeAtMost(count, waveSize);
  return count;
}

/** For each lane, how many active lanes are below it. */
export function countLanesBelow(build: Builder): Node {
  const mask = activeMask(build);
  const options = { effect: "none", divergence: "always" } as const;
  const count = build
    .dwordsOf(mask)
    .reduce(
      (sum, dword, half) =>
        instruction(build, `V_MBCNT_${half ? "HI" : "LO"}_U32_B32`, [dword, sum], options),
      build.constant(0),
    );
  assumeAtMost(count, mask.bits - 1);
  return count;
}

/** Applies a move between lanes to each dword of a value. */
export function byDwords(build: Builder, value: Node, move: (dword: Node, place: number) => Node): Node {
  return build.pack(build.dwordsOf(value).map(move));
}

export function readLane(build: Builder, value: Node, lane: Node): Node {
  return byDwords(build, value, (dword) => instruction(build, "V_READLANE_B32", [dword, lane], UNIFORM));
}

/** Gives the lanes that were active one dword, and the others another. */
export type Merge = (active: Node, inactive: Node) => Node;

/** Runs straight code with all lanes on, and pins its nodes there. Copy its vector results with `leaveWholeWave`. */
export function withAllLanes<Result>(build: Builder, run: (merge: Merge) => Result): Result {
  const { block } = build;
  const wasActive = build.machine("ENTER_STRICT_WWM", [-1], {
    effect: "kept",
    divergence: "always",
    results: [BOOL],
  });
  const start = block.nodes.length;
  const result = run((active, inactive) =>
    active === inactive && active.op === "constant"
      ? active
      : instruction(build, "V_CNDMASK_B32", [inactive, active, wasActive], PER_LANE),
  );
  for (const node of block.nodes.slice(start)) if (node.effect === "none") node.effect = "pinned";
  build.machine("EXIT_STRICT_WWM", [wasActive], { effect: "kept", fixedResults: [build.target.exec] });
  return result;
}

export function leaveWholeWave(build: Builder, dword: Node): Node {
  return instruction(build, "V_MOV_B32", [dword], { effect: "pinned" });
}
