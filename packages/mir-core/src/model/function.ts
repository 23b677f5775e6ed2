import type { IrFunction, IrModule } from "@wavesmith/llvm-ir";
import type { PhysicalRegister, RegisterClass } from "@wavesmith/register-info";
import type { Instruction } from "./instruction.ts";
import type { LowLevelType } from "./low-level-type.ts";
import type { IrLocal, Metadata, StackOperand } from "./operand.ts";
import type { Target } from "./target.ts";

export interface Successor {
  readonly block: number;
  /** Out of 0x80000000; `undefined` for an even share of what the others leave. */
  readonly probability: number | undefined;
}

export interface LiveIn {
  readonly register: PhysicalRegister;
  /** LLVM's mask of the parts that are live; `undefined` for all of them. */
  readonly partMask: bigint | undefined;
}

/** What a block's label says in parentheses. */
export interface BlockAttributes {
  readonly machineAddressTaken?: boolean;
  /** The IR block whose address stands for this block's. */
  readonly irAddressTaken?: IrLocal;
  readonly isLandingPad?: boolean;
  readonly isInlineAsmTarget?: boolean;
  readonly isFuncletEntry?: boolean;
  readonly isScopeEntry?: boolean;
  readonly alignment?: number;
  readonly section?: "Exception" | "Cold" | number;
  /** `bb_id`: the block's id in a profile, and which clone of it this is. */
  readonly profileId?: { readonly base: number; readonly clone: number };
  readonly callFrameSize?: number;
}

export interface Block {
  /** The N of `bb.N`. It need not be the block's place in the function. */
  readonly id: number;
  /** The IR block that it came from. */
  readonly irBlock?: IrLocal;
  readonly attributes?: BlockAttributes;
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
  /** Set if the text calls it `%name` rather than by its number. */
  readonly name?: string;
  /** The GlobalISel bank of a generic register that has been given one. */
  readonly bank?: string;
  readonly type?: LowLevelType;
}

/** The source variable that lives in a stack object or arrives in a register. */
export interface DebugVariable {
  readonly variable: Metadata;
  readonly expression: Metadata;
  readonly location: Metadata;
}

export interface StackObject {
  readonly id: number;
  readonly type: "default" | "spill-slot" | "variable-sized";
  readonly offset: number;
  readonly size: number;
  readonly alignment: number;
  /** `default` for memory; a target may name other places in its `stackIds`. */
  readonly stackId: string;
  readonly calleeSavedRegister?: PhysicalRegister;
  /** Its place in the block of locals that was laid out before allocation. */
  readonly localOffset?: number;
  /** The name of the IR's `alloca`. */
  readonly name?: string;
  /** `false` if the saved register is not restored by the epilogue. */
  readonly calleeSavedRestored?: boolean;
  /** For fixed objects only. */
  readonly isImmutable?: boolean;
  /** For fixed objects only. */
  readonly isAliased?: boolean;
  readonly debug?: DebugVariable;
}

/** A block where shrink-wrapping saves or restores registers. */
export interface SavePoint {
  /** A block's `id`. */
  readonly point: number;
  readonly registers: readonly PhysicalRegister[];
}

/** MIR's `frameInfo`, under the same names. */
export interface FrameInfo {
  readonly isFrameAddressTaken: boolean;
  readonly isReturnAddressTaken: boolean;
  readonly hasStackMap: boolean;
  readonly hasPatchPoint: boolean;
  readonly stackSize: number;
  readonly offsetAdjustment: number;
  readonly maxAlignment: number;
  readonly adjustsStack: boolean;
  readonly hasCalls: boolean;
  readonly stackProtector: StackOperand | undefined;
  readonly functionContext: StackOperand | undefined;
  /** `undefined` until it has been worked out. */
  readonly maxCallFrameSize: number | undefined;
  readonly cvBytesOfCalleeSavedRegisters: number;
  readonly hasOpaqueSPAdjustment: boolean;
  readonly hasVAStart: boolean;
  readonly hasMustTailInVarArgFunc: boolean;
  readonly hasTailCall: boolean;
  readonly isCalleeSavedInfoValid: boolean;
  readonly localFrameSize: number;
  readonly savePoint: readonly SavePoint[];
  readonly restorePoint: readonly SavePoint[];
}

/** The flags at the head of a function's document, under the same names. */
export interface FunctionProperties {
  readonly alignment: number;
  readonly exposesReturnsTwice: boolean;
  readonly legalized: boolean;
  readonly regBankSelected: boolean;
  readonly selected: boolean;
  readonly failedISel: boolean;
  readonly tracksRegLiveness: boolean;
  readonly hasWinCFI: boolean;
  readonly noPhis: boolean;
  readonly isSSA: boolean;
  readonly noVRegs: boolean;
  readonly hasFakeUses: boolean;
  readonly callsEHReturn: boolean;
  readonly callsUnwindInit: boolean;
  readonly hasEHContTarget: boolean;
  readonly hasEHScopes: boolean;
  readonly hasEHFunclets: boolean;
  readonly isOutlined: boolean;
  readonly debugInstrRef: boolean;
  readonly failsVerification: boolean;
  readonly tracksDebugUserValues: boolean;
}

/** An entry of a function's `liveins`. */
export interface FunctionLiveIn {
  readonly register: PhysicalRegister;
  readonly virtual: number | undefined;
}

/** A variable whose value is what a register held on entry. */
export interface EntryValue extends DebugVariable {
  readonly register: PhysicalRegister;
}

/** An entry of `debugValueSubstitutions`, under the same names: one instruction's value is now another's. */
export interface DebugValueSubstitution {
  readonly srcinst: number;
  readonly srcop: number;
  readonly dstinst: number;
  readonly dstop: number;
  readonly subreg: number;
}

/** An entry of the constant pool. */
export interface Constant {
  readonly id: number;
  /** In the IR's own syntax, such as `double 1.0`. */
  readonly value: string;
  readonly alignment: number | undefined;
  readonly isTargetSpecific: boolean;
}

export interface JumpTable {
  /** How entries are encoded, such as `block-address`. */
  readonly kind: string;
  readonly entries: readonly { readonly id: number; readonly blocks: readonly number[] }[];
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
  /**
   * The order in which the text introduced its virtual registers, if not that of their numbers.
   * llc numbers them in this order, so the printer keeps to it. Passes may ignore it.
   */
  readonly registerOrder?: readonly number[];
  readonly liveIns: readonly FunctionLiveIn[];
  /** Set if the function replaces its calling convention's list. */
  readonly calleeSavedRegisters?: readonly PhysicalRegister[];
  readonly frame: FrameInfo;
  readonly fixedStack: readonly StackObject[];
  readonly stack: readonly StackObject[];
  readonly entryValues?: readonly EntryValue[];
  readonly debugValueSubstitutions?: readonly DebugValueSubstitution[];
  readonly constants?: readonly Constant[];
  readonly jumpTable?: JumpTable;
  /** Definitions of metadata that only the machine code uses, such as `!9 = !{!9}`. */
  readonly machineMetadataNodes?: readonly string[];
  readonly info: Info;
  /** In layout order; the first is the entry. */
  readonly blocks: readonly Block[];
  readonly line: number;
}

export interface MachineModule<Info = unknown> {
  /** The embedded IR, verbatim; `undefined` if the file has none. From bitcode it is an outline, which `ir.withBodies` fills in. */
  readonly irText: string | undefined;
  /** The line of the file on which `irText` starts. By default, the first. */
  readonly irLine?: number;
  readonly ir: IrModule;
  readonly functions: readonly MachineFunction<Info>[];
}
