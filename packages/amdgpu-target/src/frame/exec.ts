/** Running frame code in lanes that exec has switched off, and putting exec back. */
import { ALL_LANES, waveSized } from "@wavesmith/amdgpu-machine";
import { physical, RegisterFlag, type Block } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { closesWholeWave, opensWholeWave } from "../allocation/lanes.ts";
import type { Emitter } from "./emitter.ts";

/**
 * Makes a step happen in every lane. The step may be emitted twice, once for each half of the
 * wave; `again` is set the second time, when a load must keep what the first one brought.
 */
export type InEveryLane = (step: (again: boolean) => void) => void;

/**
 * Runs `body`, whose steps reach all lanes. Exec waits in free SGPRs if there are any. If not, it
 * is inverted between the two halves of each step, which needs no register.
 */
export function withAllLanes(out: Emitter, body: (inEveryLane: InEveryLane) => void): void {
  widened(out, () => {
    const keeper = out.freeMask();
    if (keeper) {
      saveExec(out, keeper);
      out.site.holding(keeper, () => {
        body((step) => {
          step(false);
        });
      });
      restoreExec(out, keeper);
      return;
    }
    let inversions = 0;
    body((step) => {
      step(false);
      invertExec(out);
      inversions++;
      step(true);
    });
    if (inversions % 2 === 1) invertExec(out);
  });
}

/** Runs `inactive` in just the lanes that are off, and then `all` in every lane. SCC must be dead. */
export function withInactiveLanes(out: Emitter, inactive: () => void, all?: (again: boolean) => void): void {
  const { target } = out;
  widened(out, () => {
    const keeper = out.freeMask();
    if (!keeper) {
      invertExec(out);
      inactive();
      all?.(false);
      invertExec(out);
      all?.(true);
      return;
    }
    out.op(waveSized(target, "S_XOR_SAVEEXEC"), keeper, ALL_LANES);
    out.site.holding(keeper, () => {
      inactive();
      if (!all) return;
      out.op(waveSized(target, "S_MOV"), target.exec, ALL_LANES);
      all(false);
    });
    restoreExec(out, keeper);
  });
}

/** Copies exec to `keeper`, and switches every lane on. */
export function saveExec(out: Emitter, keeper: PhysicalRegister): void {
  const { target } = out;
  if (out.sccIsLive) {
    out.op(waveSized(target, "S_MOV"), keeper, target.exec);
    out.op(waveSized(target, "S_MOV"), target.exec, ALL_LANES);
  } else out.op(waveSized(target, "S_OR_SAVEEXEC"), keeper, ALL_LANES);
}

function restoreExec(out: Emitter, keeper: PhysicalRegister): void {
  out.op(waveSized(out.target, "S_MOV"), out.target.exec, physical(keeper, RegisterFlag.Killed));
}

function invertExec(out: Emitter): void {
  const { target } = out;
  out.clobberingScc(() => {
    out.op(waveSized(target, "S_NOT"), target.exec, target.exec);
  });
}

function widened(out: Emitter, run: () => void): void {
  const before = out.widenedExec;
  out.widenedExec = true;
  run();
  out.widenedExec = before;
}

/**
 * Whether lanes may be on here that the program's control flow has switched off. Liveness says
 * nothing about those, so no VGPR counts as free.
 */
export function runsInExtraLanes({ widenedExec, site }: Emitter): boolean {
  return widenedExec || strictRegions(site.block)[site.index] === 1;
}

const regionsByBlock = new WeakMap<Block, Uint8Array>();

/** 1 at each instruction between the markers of strict whole-wave or whole-quad mode. */
function strictRegions(block: Block): Uint8Array {
  let regions = regionsByBlock.get(block);
  if (regions) return regions;
  regionsByBlock.set(block, (regions = new Uint8Array(block.instructions.length)));
  let inside = 0;
  for (const [index, each] of block.instructions.entries()) {
    if (opensWholeWave(each)) inside = 1;
    else if (closesWholeWave(each)) inside = 0;
    regions[index] = inside;
  }
  return regions;
}
