export { AddressSpace, nullPointerOf } from "./abi/address-spaces.ts";
export { ANNOTATIONS } from "./abi/annotation-table.ts";
export { AnnotationCheck } from "./abi/annotations.ts";
export { integerAttribute } from "./abi/attributes.ts";
export { initializesFlatScratch, registerBudget } from "./abi/budget.ts";
export { cachesOf } from "./abi/caches.ts";
export { calleeSavedRegisters, preservedByCall } from "./abi/callee-saved.ts";
export { isChain, isEntryPoint, isKernel, RETURN_ADDRESS } from "./abi/calling-convention.ts";
export { codeObjectVersion, type CodeObjectVersion } from "./abi/code-object-version.ts";
export { AMDGPU_DATA_LAYOUT } from "./abi/data-layout.ts";
export { denormalField, denormalModes } from "./abi/denormals.ts";
export {
  hasHiddenArguments,
  HIDDEN_ARGUMENT_ALIGNMENT,
  hiddenArgumentBytes,
  layOutKernelArguments,
  type ArgumentSlot,
} from "./abi/kernel-arguments.ts";
export { LdsUses } from "./abi/lds-uses.ts";
export { callsOwnCopy, hasOnlyKnownCallers, isFinalDefinition } from "./abi/linkage.ts";
export { maxSgprsForWaves, maxVgprsForWaves, vectorFootprint } from "./abi/occupancy.ts";
export {
  AGPR_COUNT,
  DYNAMIC_VGPR_BLOCKS,
  extraSgprs,
  hasUnifiedAgprs,
  namedVgprs,
  scalarFile,
  vectorFile,
  waveSlots,
} from "./abi/register-files.ts";
export { countSpills, reportModule, spillsToLane } from "./abi/report.ts";
export {
  BASE_POINTER,
  hasBasePointer,
  readableAnywhere,
  reservedRegisters,
  STACK_ALIGNMENT,
} from "./abi/reserved.ts";
export {
  INDIRECT_CALLEE,
  moduleResources,
  OUTSIDE_CALL_REGISTERS,
  uncountedRealignment,
  type Resources,
} from "./abi/resources.ts";
export {
  framePointer,
  givenResource,
  RESOURCE_DWORDS,
  stackPointer,
  stackRegisters,
} from "./abi/stack-registers.ts";
export { structorsOf, type StructorKind } from "./abi/structors.ts";
export { Scope, syncScope, syncScopeNames, type SyncScope } from "./abi/sync-scopes.ts";
export { namedUserSgprs, preloadedArgumentSgprs, userSgprCount } from "./abi/user-sgprs.ts";
export { vectorFileOf, wavesAllowedByGroups, wavesPerUnit, workGroupSizes } from "./abi/waves.ts";
export {
  Maker,
  makerAt,
  markLocation,
  markOf,
  pieceNumber,
  piecesOf,
  plainFragment,
  valueOfPiece,
  withoutSpaceCast,
  type Fragment,
  type Mark,
} from "./debug-pieces.ts";
export {
  Cfa,
  CIE_ID,
  FRAME_VERSION,
  FrameOp,
  LlvmFrameOp,
  PRIVATE_WAVE_SPACE,
  PROGRAM_COUNTER,
  sgprNumber,
  waveNumbers,
} from "./dwarf-frames.ts";
export {
  DwarfAttribute,
  DwarfForm,
  DwarfTag,
  ExtendedLineOpcode,
  LineContent,
  LineOpcode,
  RangeEntry,
} from "./dwarf.ts";
export { amdgpuDialect } from "./function-info/dialect.ts";
export {
  ARGUMENT_NAMES,
  isPlaceholder,
  type AmdgpuFunction,
  type AmdgpuFunctionInfo,
  type ArgumentLocation,
  type ArgumentName,
  type FloatMode,
} from "./function-info/function-info.ts";
export { constantCode, constantOf, hex, LITERAL_CODE } from "./isa/constants.ts";
export { lowBits } from "./isa/encodings.ts";
export { hardwareField } from "./isa/hardware-field.ts";
export { instructionSet } from "./isa/instruction-set.ts";
export {
  Scalar,
  Special,
  type CodeSink,
  type DecodedInstruction,
  type DecodedOperand,
  type Expression,
  type Form,
  type InstructionSet,
  type MachineInstruction,
  type MachineRegister,
  type SymbolVariant,
} from "./isa/model.ts";
export { NO_VGPR, portCollisions, type Ports } from "./isa/pairs.ts";
export { quoteSymbol } from "./isa/symbol-names.ts";
export { aliasScopesOf, type AliasScopes } from "./mir/alias-scopes.ts";
export {
  addedOperands,
  ALL_LANES,
  assemble,
  dwordCount,
  dwordsAt,
  eachDword,
  findDwords,
  immediateAt,
  implicitDef,
  implicitUse,
  inWave,
  keeps,
  nullMask,
  physicalAt,
  waveSized,
  type Argument,
} from "./mir/assemble.ts";
export { costOf, Unit, type Cost } from "./mir/cost.ts";
export { areIndependent, mentions, reads, registerOf, writes } from "./mir/effects.ts";
export { isInvariant, isOrdered, MEMORY_BARRIERS } from "./mir/memory-order.ts";
export { namedOperand, NO_OPERAND, type AmdgpuOpcode } from "./mir/opcode.ts";
export { packedMove } from "./mir/packed-move.ts";
export { DWORD_BYTES, endDword, firstDword, UNITS_PER_DWORD } from "./mir/registers.ts";
export type { OperandName, Trait } from "./mir/vocabulary.ts";
export { GRAPH_PASSES, inPassOrder, MIR_PASSES } from "./pass-order.ts";
export { perTarget, perTargetAndKey } from "./per-target.ts";
export { offsetLimit, type OffsetKind } from "./processors/addressing.ts";
export { constantBusWidth } from "./processors/alu.ts";
export type { CacheCommand, CacheMode, Caches, MemoryOperation } from "./processors/caches.ts";
export { Counter, COUNTER_COUNT, type WaitField, type WaitForm } from "./processors/counters.ts";
export { vgprBlock, type DescriptorRules } from "./processors/descriptor.ts";
export { ERRATA, type Erratum } from "./processors/errata.ts";
export { genericVersion } from "./processors/generic-targets.ts";
export type { MatrixTiming, MatrixUnit } from "./processors/matrix-unit.ts";
export type { MachineCode, Processor } from "./processors/processor.ts";
export { EMITTED_PROCESSORS, processorNamed, PROCESSORS, requireMachineCode } from "./processors/table.ts";
export { TAKEN_BRANCH_CYCLES } from "./processors/timing.ts";
export { processorTable } from "./subtarget.ts";
export { amdgpuCpuNames, TARGET_ID_FEATURES } from "./target-id.ts";
export { amdgpu, amdgpuTarget, AmdgpuTarget, type TargetOptions } from "./target.ts";
export { wholeIr } from "./whole-ir.ts";
