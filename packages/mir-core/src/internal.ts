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
export { NO_MEMORY } from "./model/build.ts";
export { withItem } from "./model/lists.ts";
export { controlFlowOf } from "./analysis/control-flow.ts";
export { printGlobal } from "./text/print/values.ts";
export { blame } from "./passes/driver.ts";
