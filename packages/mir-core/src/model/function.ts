import type { IrFunction, IrModule } from "@wavesmith/llvm-ir";
import type { PhysicalRegister, RegisterClass } from "@wavesmith/register-info";
import type { Instruction } from "./instruction.ts";
import type { Target } from "./target.ts";

export interface Successor {
  readonly block: number;
  /** Out of 0x80000000; `undefined` where the text gives none. */
  readonly probability: number | undefined;
}

export interface LiveIn {
  readonly register: PhysicalRegister;
  /** LLVM's mask of the parts that are live; `undefined` for all of them. */
  readonly partMask: bigint | undefined;
}

export interface Block {
  /** The N of `bb.N`. It need not be the block's place in the function. */
  readonly id: number;
  /** Always complete: the parser works out those that the text leaves implied. */
  readonly successors: readonly Successor[];
  readonly liveIns: readonly LiveIn[];
  readonly instructions: readonly Instruction[];
  readonly line: number;
}

export interface VirtualRegister {
  /** `undefined` for a generic register, which has only a type or a bank. */
  readonly class: RegisterClass | undefined;
  /** The target's flags, such as `WWM_REG`. */
  readonly flags: readonly string[];
  /** The register to try first: a physical one, or the number of a virtual one. */
  readonly preferred?: PhysicalRegister | number;
}

export interface StackObject {
  readonly id: number;
  readonly type: "default" | "spill-slot" | "variable-sized";
  readonly offset: number;
  readonly size: number;
  readonly alignment: number;
  /** `default` for memory; `sgpr-spill` for a slot that lanes may stand in for. */
  readonly stackId: string;
  readonly calleeSavedRegister?: PhysicalRegister;
  /** Its place in the block of locals that was laid out before allocation. */
  readonly localOffset?: number;
}

/** MIR's `frameInfo`, under the same names. */
export interface FrameInfo {
  readonly isFrameAddressTaken: boolean;
  readonly isReturnAddressTaken: boolean;
  readonly stackSize: number;
  readonly maxAlignment: number;
  readonly adjustsStack: boolean;
  readonly hasCalls: boolean;
  /** `undefined` until it has been worked out. */
  readonly maxCallFrameSize: number | undefined;
  readonly hasTailCall: boolean;
  readonly isCalleeSavedInfoValid: boolean;
  readonly localFrameSize: number;
}

/** The flags at the head of a function's document, under the same names. */
export interface FunctionProperties {
  readonly tracksRegLiveness: boolean;
  readonly noPhis: boolean;
  readonly isSSA: boolean;
  readonly noVRegs: boolean;
}

/** An entry of a function's `liveins`. */
export interface FunctionLiveIn {
  readonly register: PhysicalRegister;
  readonly virtual: number | undefined;
}

/** One function. `Info` is the type of its target's `machineFunctionInfo`. */
export interface MachineFunction<Info = unknown> {
  readonly name: string;
  /** The CPU and features that this function is compiled for. */
  readonly target: Target;
  /** Its signature and attributes. A function without IR stands as `define void @name()`. */
  readonly ir: IrFunction;
  readonly properties: FunctionProperties;
  /** Indexed by register number. Numbers that the text skips are `undefined`. */
  readonly virtualRegisters: readonly (VirtualRegister | undefined)[];
  readonly liveIns: readonly FunctionLiveIn[];
  readonly frame: FrameInfo;
  readonly fixedStack: readonly StackObject[];
  readonly stack: readonly StackObject[];
  readonly info: Info;
  /** In layout order; the first is the entry. */
  readonly blocks: readonly Block[];
  readonly line: number;
}

export interface MachineModule<Info = unknown> {
  /** The embedded IR, verbatim; `undefined` if the file has none. */
  readonly irText: string | undefined;
  readonly ir: IrModule;
  readonly functions: readonly MachineFunction<Info>[];
}
