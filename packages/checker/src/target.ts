/** What the checker needs to know of a target. */
import type { Backend, Block, Instruction, MachineFunction } from "@wavesmith/mir-core";
import type { PhysicalRegister, ReadonlyRegisterSet, RegisterBank } from "@wavesmith/register-info";
import type { Effect } from "./effect.ts";

/** How a target runs many lanes under one program counter. */
export interface LaneModel {
  /** The register that has a bit for each lane, set if the lane is active. */
  readonly mask: PhysicalRegister;
  /** The banks whose registers hold a value for each lane. The stack does too. */
  readonly banks: readonly RegisterBank[];
  /** The `id` of a successor that control reaches from this block only when no lane is active. */
  idleSuccessor(block: Block): number | undefined;
}

/** A register that the prologue sets up, and that the original takes as given. */
export interface GivenRegister {
  readonly original: PhysicalRegister;
  readonly allocated: PhysicalRegister;
  /** How many instructions of the entry block have run once it is ready. */
  readonly readyAfter: number;
  /** Whether the prologue leaves an even address in its first word, whose lowest bit can then carry a flag. */
  readonly startsWithEvenAddress?: boolean;
}

/** How a function addresses its frame. Stack objects' offsets count from the stack pointer on entry. */
export interface StackModel {
  readonly pointer: PhysicalRegister;
  readonly growsUp: boolean;
  /** What the stack pointer advances by for each byte. */
  readonly scale: number;
  /** What the stack pointer is a multiple of on entry and at calls, in bytes. */
  readonly alignment: number;
  /** Whether the frame starts at address 0, as that of a function without a caller may. */
  readonly startsAtZero: boolean;
  /** If the prologue aligns the frame further, to how many bytes. Fixed objects stay where they are. */
  readonly realignment: number | undefined;
  /** The `id`s of objects that only spill code uses, beyond those whose type says so. */
  readonly emergencySlots: readonly number[];
  /** A register that says where the stack is, such as a descriptor. It is one of the `givenRegisters`. */
  readonly context: PhysicalRegister | undefined;
}

/** The rules of calls and returns. */
export interface CallModel {
  /** All that any callee may change. Every function must leave the rest alone, or need not restore it. */
  readonly clobberable: ReadonlyRegisterSet;
  /** What this function's calling convention makes it restore. */
  readonly calleeSaved: ReadonlyRegisterSet;
  /** What it must restore whoever calls it, such as the stack pointer and the return address. */
  readonly alwaysRestored: ReadonlyRegisterSet;
  /** What a callee preserves if nothing is known of it. */
  readonly preservedByDefault: ReadonlyRegisterSet;
  /** Whether anything runs after it returns. If not, it owes nothing. */
  readonly hasCaller: boolean;
}

/** One allocated function, and its original if there is one, as its target sees them. */
export interface FunctionModel {
  /** The width of an address, in register units. */
  readonly wordWidth: number;
  /** `undefined` on a target with one thread. */
  readonly lanes: LaneModel | undefined;
  readonly stack: StackModel;
  readonly calls: CallModel;
  readonly givenRegisters: readonly GivenRegister[];
  /** How many instructions at the entry set up the `givenRegisters`, and so have no counterparts. */
  readonly setUpLength: number;
  /** Why the function is beyond the checker, if it is. */
  readonly unsupported: string | undefined;
  /** What an instruction of either function does. It must not rest on flags that only describe liveness. */
  effect(instruction: Instruction, side: "original" | "allocated"): Effect;
  /** Whether the CPU has all of this register. */
  hasRegister(register: PhysicalRegister): boolean;
}

/** A target that can describe its functions to the checker. */
export interface CheckTarget<Info = unknown> {
  checkModel(allocated: MachineFunction<Info>, original: MachineFunction<Info> | undefined): FunctionModel;
}

/** A back end whose code can be checked. */
export interface CheckedBackend<Info = unknown> extends Backend<Info>, CheckTarget<Info> {}
