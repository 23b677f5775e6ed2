/** The passes that follow register allocation and give a function its final shape. */
import { calleeSavedRegisters, reservedRegisters, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-machine";
import { lowerFrame } from "@wavesmith/frame-lowering";
import { withLiveIns, type Pass } from "@wavesmith/mir-core";
import { amdgpuFrameTarget } from "./frame-target.ts";
import { expandPseudos } from "./pseudos/expand.ts";
import { guardCallsFromSwaps } from "./swap-guard.ts";

/** Saves registers, lays out the frame, and lowers spills and stack operands. */
export const prologEpilog: Pass<AmdgpuFunctionInfo> = {
  name: "prologepilog",
  run(given) {
    const fn = withLiveIns(given, reservedRegisters(given));
    return guardCallsFromSwaps(lowerFrame(fn, amdgpuFrameTarget(fn, calleeSavedRegisters(fn))));
  },
};

/** Turns copies and the remaining pseudos into machine instructions. */
export const postRaPseudos: Pass<AmdgpuFunctionInfo> = {
  name: "postrapseudos",
  run: expandPseudos,
};
