/** The passes from selected MIR in SSA form to MIR that is ready for register allocation. */
import type { AmdgpuFunctionInfo } from "@wavesmith/amdgpu-target/internal";
import type { Pass } from "@wavesmith/mir-core";
import { coalesce } from "./coalesce/coalesce.ts";
import { removeDeadParts } from "./dead-parts.ts";
import { shortenElseRanges } from "./else-ranges.ts";
import { lowerControlFlow } from "./exec-masks.ts";
import { mergeAccesses } from "./memory/merge.ts";
import { removeNestedEnds } from "./nested-ends.ts";
import { eliminatePhis } from "./phis.ts";
import { schedule } from "./schedule/schedule.ts";
import { lowerToTwoAddresses } from "./two-address.ts";
import { removeUnreachableBlocks } from "./unreachable.ts";
import { hintVcc } from "./vcc-hints.ts";

/** What runs after `finalize-isel` and before `greedy`, in order. */
export const machinePasses: readonly Pass<AmdgpuFunctionInfo>[] = [
  { name: "unreachable-mbb-elimination", run: removeUnreachableBlocks },
  { name: "detect-dead-lanes", run: removeDeadParts },
  { name: "si-load-store-opt", run: mergeAccesses },
  { name: "si-lower-control-flow", run: lowerControlFlow },
  { name: "twoaddressinstruction", run: lowerToTwoAddresses },
  { name: "phi-node-elimination", run: eliminatePhis },
  { name: "register-coalescer", run: coalesce },
  { name: "si-opt-vgpr-liverange", run: shortenElseRanges },
  { name: "si-optimize-exec-masking-pre-ra", run: removeNestedEnds },
  { name: "machine-scheduler", run: schedule },
  { name: "amdgpu-pre-ra-optimizations", run: hintVcc },
];
