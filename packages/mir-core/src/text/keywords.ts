/** The words of MIR that both the parser and the printer know. Each table is in the order of printing. */
import type { BlockAttributes } from "../model/function.ts";
import { InstructionFlag } from "../model/instruction.ts";
import type { FloatType } from "../model/operand.ts";

export const INSTRUCTION_FLAGS: ReadonlyMap<string, number> = new Map([
  ["frame-setup", InstructionFlag.FrameSetup],
  ["frame-destroy", InstructionFlag.FrameDestroy],
  ["nnan", InstructionFlag.NoNaNs],
  ["ninf", InstructionFlag.NoInfinities],
  ["nsz", InstructionFlag.NoSignedZeros],
  ["arcp", InstructionFlag.AllowReciprocal],
  ["contract", InstructionFlag.AllowContraction],
  ["afn", InstructionFlag.ApproximateFunctions],
  ["reassoc", InstructionFlag.AllowReassociation],
  ["nuw", InstructionFlag.NoUnsignedWrap],
  ["nsw", InstructionFlag.NoSignedWrap],
  ["exact", InstructionFlag.Exact],
  ["nofpexcept", InstructionFlag.NoFloatException],
  ["nomerge", InstructionFlag.NoMerge],
  ["unpredictable", InstructionFlag.Unpredictable],
  ["noconvergent", InstructionFlag.NotConvergent],
  ["nneg", InstructionFlag.NonNegative],
  ["disjoint", InstructionFlag.Disjoint],
  ["nusw", InstructionFlag.NoUnsignedSignedWrap],
  ["samesign", InstructionFlag.SameSign],
  ["inbounds", InstructionFlag.InBounds],
]);

/** What may follow an instruction's operands: its keyword, its field of the extras, and what it takes. */
export const EXTRAS = [
  { keyword: "pre-instr-symbol", field: "preSymbol", takes: "label" },
  { keyword: "post-instr-symbol", field: "postSymbol", takes: "label" },
  { keyword: "heap-alloc-marker", field: "heapAllocMarker", takes: "metadata" },
  { keyword: "pcsections", field: "pcSections", takes: "metadata" },
  { keyword: "mmra", field: "memoryModel", takes: "metadata" },
  { keyword: "cfi-type", field: "cfiType", takes: "number" },
  { keyword: "deactivation-symbol", field: "deactivationSymbol", takes: "global" },
  { keyword: "debug-instr-number", field: "debugInstructionNumber", takes: "number" },
  { keyword: "debug-location", field: "debugLocation", takes: "metadata" },
] as const;

export const BLOCK_FLAGS = [
  { keyword: "machine-block-address-taken", field: "machineAddressTaken" },
  { keyword: "landing-pad", field: "isLandingPad" },
  { keyword: "inlineasm-br-indirect-target", field: "isInlineAsmTarget" },
  { keyword: "ehfunclet-entry", field: "isFuncletEntry" },
  { keyword: "ehscope-entry", field: "isScopeEntry" },
] as const satisfies readonly { keyword: string; field: keyof BlockAttributes }[];

/** The letter after `0x` that marks the bits of each type, and the digits that follow it. */
export const FLOAT_BITS: Readonly<Record<FloatType, { readonly letter: string; readonly digits: number }>> = {
  half: { letter: "H", digits: 4 },
  bfloat: { letter: "R", digits: 4 },
  float: { letter: "", digits: 16 },
  double: { letter: "", digits: 16 },
  x86_fp80: { letter: "K", digits: 20 },
  fp128: { letter: "L", digits: 32 },
  ppc_fp128: { letter: "M", digits: 32 },
};

export const MEMORY_FLAGS: readonly string[] = ["volatile", "non-temporal", "dereferenceable", "invariant"];

/** Stands for the class of a register that has neither a class nor a bank. */
export const GENERIC = "_";

/** The probability of an edge that is always taken. */
export const CERTAIN = 0x80000000;
