/** What a target tells frame lowering. */
import type { Instruction, MachineFunction, StackObject, StackOperand } from "@wavesmith/mir-core";
import type { PhysicalRegister, ReadonlyRegisterSet } from "@wavesmith/register-info";
import type { FrameLayout, StackShape } from "./layout.ts";
import type { Site } from "./site.ts";
import type { Usage, UsageQuestions } from "./usage.ts";

/** A target's frame conventions, for one function. */
export interface FrameTarget<Info> extends UsageQuestions {
  readonly stack: StackShape;
  /** Decides what to save and where. It runs before any offset is known. */
  plan(fn: MachineFunction<Info>, usage: Usage): FramePlan<Info>;
}

/** What a target has decided about one function. */
export interface FramePlan<Info> {
  /** The function, with whatever the plan changes in it. */
  readonly fn: MachineFunction<Info>;
  /** New objects for the prologue's saves. They go next to the incoming stack pointer, in this order. */
  readonly saveSlots: readonly StackObject[];
  /** Registers that the prologue writes and that must stay live in every block. */
  readonly held: readonly PhysicalRegister[];
  /** Registers that may never be temporaries. */
  readonly reserved: ReadonlyRegisterSet;
  /** Registers whose entry values the caller expects back. */
  readonly preserved: ReadonlyRegisterSet;
  /** Those of them that the prologue saves, so that the body may clobber them. */
  readonly saved: ReadonlyRegisterSet;
  /** The emitters, once offsets are known. */
  code(layout: FrameLayout): FrameCode;
}

/** Where a stack object is while the body runs: `(base >> shift) + offset`. */
export interface FrameAddress {
  /** `undefined` if the offset is the whole address. */
  readonly base: PhysicalRegister | undefined;
  /** Not 0 where a stack pointer counts the bytes of many threads. */
  readonly shift: number;
  readonly offset: number;
}

/** Writes the code that depends on a frame's layout. */
export interface FrameCode {
  prologue(site: Site): void;
  /** `exit` is the return or tail call that the code will precede. */
  epilogue(site: Site, exit: Instruction): void;
  address(slot: StackOperand): FrameAddress;
  /** Whether `lower` also wants this instruction, which has no stack operand. */
  lowers?(instruction: Instruction): boolean;
  /** Emits what replaces an instruction that has a stack operand, or that `lowers` picked. */
  lower(site: Site, instruction: Instruction): void;
  /** Moves the stack pointer around a call, in a frame that cannot set that space aside once. */
  adjustStack(site: Site, bytes: number): void;
}
