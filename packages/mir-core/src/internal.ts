/** What Wavesmith's own packages share. It is not for other programs, and may change in any release. */
export { alignUp } from "./model/alignment.ts";
export { inlineAsmGroupWord } from "./model/inline-asm.ts";
export { byteType } from "./model/low-level-type.ts";
export { isPartlyAllocated } from "./passes/allocated.ts";
export { calleeNames, calleeOf } from "./passes/call-graph.ts";
export { findEarlyInstruction } from "./passes/stage.ts";
export { Dictionary } from "./tables/dictionary.ts";
export { readRow, type PackedDictionary } from "./tables/format.ts";
export { fitsClass } from "./verify/class-fit.ts";
export {
  locatedAs,
  mapOperands,
  NO_MEMORY,
  NO_REGISTER,
  notKilled,
  offsetBy,
  unbundled,
  withInstructionFlags,
  withoutKills,
} from "./model/build.ts";
export { changeBlock } from "./model/edit.ts";
export { withItem } from "@wavesmith/llvm-ir/internal";
export { Accesses } from "./analysis/accesses.ts";
export { controlFlowOf } from "./analysis/control-flow.ts";
export { Heap } from "./analysis/heap.ts";
export { LivenessSolver } from "./analysis/liveness-solver.ts";
export { excess, LiveSet, PressureSum, type PressureCurve } from "./analysis/pressure.ts";
export { findLiveness, type Liveness } from "./analysis/subrange-liveness.ts";
export { Subranges } from "./analysis/subranges.ts";
export { blockWeights, LOOP_WEIGHT } from "./analysis/weights.ts";
export { printGlobal } from "./text/print/values.ts";
export { blame } from "./passes/driver.ts";
