/** The passes that take framed MIR to the instructions that the hardware runs, with llc's names and in llc's order. */
import { amdgpu, inPassOrder, requireMachineCode, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-machine";
import type { Pass, Pipeline } from "@wavesmith/mir-core";
import { checkOrder } from "./check/order.ts";
import { shrinkInstructions } from "./compact/shrink.ts";
import { createVopd } from "./compact/vopd.ts";
import { widenMoves } from "./compact/wide-moves.ts";
import {
  avoidHazards,
  insertClauses,
  insertDelays,
  insertWaits,
  legalizeMemory,
  setModes,
  waitForSgprs,
} from "./hardware/passes.ts";
import { foldBranches } from "./layout/branch-folding.ts";
import { removeRepeatedConstants } from "./layout/constants.ts";
import { propagateCopies } from "./layout/copies.ts";
import { removeShortSkips } from "./layout/exec-skips.ts";
import { dropHints } from "./layout/hints.ts";
import { lowerLateBranches } from "./layout/late-branches.ts";
import { placeBlocks } from "./layout/placement.ts";
import { addPreloadPrologue } from "./layout/preload.ts";
import { relaxBranches } from "./layout/relaxation.ts";
import { scheduleAllocated } from "./schedule/schedule.ts";

type AmdgpuPass = Pass<AmdgpuFunctionInfo>;

/** Between `prologepilog` and `postrapseudos`. They serve every CPU. */
const TIDYING: readonly AmdgpuPass[] = inPassOrder([
  { name: "machine-latecleanup", run: removeRepeatedConstants },
  { name: "branch-folder", run: foldBranches },
  { name: "machine-cp", run: propagateCopies },
]);

/** After `postrapseudos`. */
const FINISHING: readonly AmdgpuPass[] = inPassOrder([
  { name: "amdgpu-drop-hints", run: dropHints },
  shrinkInstructions,
  { name: "block-placement", run: placeBlocks },
  { ...createVopd, check: checkOrder },
  { ...widenMoves, check: checkOrder },
  { ...scheduleAllocated, check: checkOrder },
  legalizeMemory,
  insertWaits,
  setModes,
  insertClauses,
  { name: "si-late-branch-lowering", run: lowerLateBranches },
  { name: "si-pre-emit-peephole", run: removeShortSkips },
  avoidHazards,
  waitForSgprs,
  insertDelays,
  { name: "branch-relaxation", run: relaxBranches },
  { name: "amdgpu-preload-kern-arg-prolog", run: addPreloadPrologue },
]);

/** AMDGPU's pipeline, continued to the last pass before assembly. Callers still rely on what `prologepilog` gives. */
export function withEmission(pipeline: Pipeline<AmdgpuFunctionInfo>): Pipeline<AmdgpuFunctionInfo> {
  const passes = pipeline.passes.flatMap((pass) =>
    pass.name === "postrapseudos" ? [...TIDYING, pass] : pass,
  );
  return { ...pipeline, passes: [...passes, ...FINISHING.map(guarded)] };
}

/** The same pass, but it refuses a CPU whose rules it does not know. */
function guarded(pass: AmdgpuPass): AmdgpuPass {
  return {
    ...pass,
    run(fn, context) {
      requireMachineCode(amdgpu(fn), fn.line);
      return pass.run(fn, context);
    },
  };
}
