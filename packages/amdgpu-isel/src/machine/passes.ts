/** The passes from selected MIR in SSA form to MIR that is ready for register allocation. */
import { inPassOrder, type AmdgpuFunction, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-machine";
import type { Pass } from "@wavesmith/mir-core";
import { coalesce } from "./coalesce/coalesce.ts";
import { removeDeadParts } from "./dead-parts.ts";
import { shortenElseRanges } from "./else-ranges.ts";
import { lowerExecMasks } from "./exec-masks.ts";
import { mergeAccesses } from "./memory/merge.ts";
import { sinkArguments } from "./memory/sink-arguments.ts";
import { delaySteps } from "./moves/late-steps.ts";
import { foldZeroSums } from "./moves/zero-sums.ts";
import { removeNestedEnds } from "./nested-ends.ts";
import { eliminatePhis } from "./phis.ts";
import { schedule } from "./schedule/schedule.ts";
import { expectNoPhis, expectSelected, expectSsa } from "./stages.ts";
import { lowerToTwoAddresses } from "./two-address.ts";
import { removeUnreachableBlocks } from "./unreachable.ts";
import { hintVcc } from "./vcc-hints.ts";

/** What runs after `finalize-isel` and before `greedy`, in order. */
export const machinePasses: readonly Pass<AmdgpuFunctionInfo>[] = inPassOrder([
  pass("unreachable-mbb-elimination", removeUnreachableBlocks, expectSelected),
  pass("si-fold-operands", (fn) => delaySteps(foldZeroSums(fn)), expectSsa),
  pass("detect-dead-lanes", removeDeadParts, expectSsa),
  pass("machine-sink", sinkArguments, expectSsa),
  pass("si-load-store-opt", mergeAccesses, expectSsa),
  pass("si-lower-control-flow", lowerExecMasks, expectSsa),
  pass("twoaddressinstruction", lowerToTwoAddresses, expectSsa),
  pass("phi-node-elimination", eliminatePhis),
  pass("register-coalescer", coalesce, expectNoPhis),
  pass("si-opt-vgpr-liverange", shortenElseRanges, expectNoPhis),
  pass("si-optimize-exec-masking-pre-ra", removeNestedEnds, expectNoPhis),
  pass("machine-scheduler", schedule, expectNoPhis),
  pass("amdgpu-pre-ra-optimizations", hintVcc),
]);

function pass(
  name: string,
  change: Pass<AmdgpuFunctionInfo>["run"],
  expect?: (fn: AmdgpuFunction, pass: string) => void,
): Pass<AmdgpuFunctionInfo> {
  return {
    name,
    run(fn, context) {
      expect?.(fn, name);
      return change(fn, context);
    },
  };
}
