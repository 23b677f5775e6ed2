import {
  amdgpuCpuNames,
  amdgpuDialect,
  inPassOrder,
  readableAnywhere,
  reportModule,
  type AmdgpuFunctionInfo,
} from "@wavesmith/amdgpu-machine";
import type { CheckedBackend } from "@wavesmith/checker";
import { refuseEarlyStages, type Pass, type Pipeline } from "@wavesmith/mir-core";
import { allocationPasses } from "./allocation/passes.ts";
import { checkModel } from "./check/model.ts";
import { optimizeExecMasking } from "./cleanup/exec-masking.ts";
import { fixSgprLiveness } from "./cleanup/sgpr-liveness.ts";
import { fixVgprCopies } from "./cleanup/vgpr-copies.ts";
import { postRaPseudos, prologEpilog } from "./frame/passes.ts";
import { handOver } from "./hand-over.ts";
import { nextPass, whyTooEarly } from "./stage.ts";

type AmdgpuPass = Pass<AmdgpuFunctionInfo>;

const pipeline: Pipeline<AmdgpuFunctionInfo> = {
  passes: inPassOrder([
    ...allocationPasses.map((pass, place) => (place === 0 ? guarded(pass) : pass)),
    fixVgprCopies,
    optimizeExecMasking,
    prologEpilog,
    postRaPseudos,
  ]),
  optionalPasses: [fixSgprLiveness],
  settledAfter: prologEpilog.name,
};

/** AMD's GPUs, from Southern Islands on. */
export const amdgpuBackend: CheckedBackend<AmdgpuFunctionInfo> = {
  architectures: ["amdgcn"],
  dialect: amdgpuDialect,
  cpuNames: amdgpuCpuNames,
  pipeline,
  readableAnywhere,
  nextPass,
  handOver,
  report: reportModule,
  checkModel,
};

/** The same pass, but it refuses a function that is not ready for the pipeline. */
function guarded(pass: AmdgpuPass): AmdgpuPass {
  return {
    ...pass,
    run(fn, context) {
      refuseEarlyStages(fn, whyTooEarly);
      return pass.run(fn, context);
    },
  };
}
