export {
  buildInstruction,
  immediate,
  instruction,
  physical,
  stackSlot,
  virtual,
  withFlags,
  withOperands,
} from "./model/build.ts";
export { mapBlocks, mapInstructions, updateFunction, withInstructions } from "./model/edit.ts";
export type * from "./model/function.ts";
export { InstructionFlag, type Instruction, type InstructionExtras } from "./model/instruction.ts";
export type { CalledGlobal, CallSite } from "./model/instruction.ts";
export { inlineAsmGroups, isInlineAsm, type InlineAsmGroup } from "./model/inline-asm.ts";
export { byteSize, type LowLevelType } from "./model/low-level-type.ts";
export type * from "./model/memory-operand.ts";
export { stackAccess } from "./model/memory-operand.ts";
export type * from "./model/opcode.ts";
export type * from "./model/operand.ts";
export { NOT_TIED, RegisterFlag } from "./model/operand.ts";
export {
  describe,
  firstTerminator,
  isDebug,
  isDef,
  isImplicit,
  isInsideBundle,
  isPhi,
  isRegister,
  locate,
  readsValue,
  registerMaskOf,
  tiedDefIndex,
} from "./model/query.ts";
export type * from "./model/target.ts";
export type * from "./passes/pass.ts";
export { controlFlow, type ControlFlow } from "./analysis/control-flow.ts";
export { dominators, postDominators } from "./analysis/dominators.ts";
export { NO_BLOCK, type DominatorTree } from "@wavesmith/llvm-ir/internal";
export { findLoops, type Loop, type LoopForest } from "./analysis/loops.ts";
export {
  liveIn,
  liveOut,
  recomputeLiveIns,
  stepBackward,
  withLiveIns,
} from "./analysis/physical-liveness.ts";
export type * from "./text/dialect.ts";
export { parseMir } from "./text/parse/module.ts";
export { printMir, printMirChunks } from "./text/print/module.ts";
export * as codecs from "./text/yaml/codecs.ts";
export type * from "./text/yaml/node.ts";
export { runPasses } from "./passes/driver.ts";
export type { PassEvent, RunOptions } from "./passes/driver.ts";
export { insertPass, schedulePasses, scheduleRange } from "./passes/pipeline.ts";
export type { PassPlace, PassRange, Pipeline, Schedule, Step } from "./passes/pipeline.ts";
export type { MirNames, PackedOpcodes, PackedProcessors, PackedRegisters } from "./tables/format.ts";
export { OpcodeTable, type DecodedOpcode } from "./tables/opcode-table.ts";
export { ProcessorTable, type FeatureChange } from "./tables/processor-table.ts";
export { RegisterTable } from "./tables/register-table.ts";
export type * from "./passes/backend.ts";
export { liveVirtualParts, type LivePart } from "./analysis/virtual-liveness.ts";
export { verifyFunction, type VerifyOptions } from "./verify/verify.ts";
export { finishAllocation, isFramed, refuseEarlyStages } from "./passes/stage.ts";
export { untimed, type Timer } from "./passes/timer.ts";
