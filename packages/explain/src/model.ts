/** What `explain` gives: plain data, as `schema.json` describes it. Sizes are in 32-bit registers, or dwords. */

/** It rises when a field goes or changes its meaning, and not when one is added. */
export const FORMAT_VERSION = 1;

/** One input's functions, explained. */
export interface Explanation {
  readonly version: typeof FORMAT_VERSION;
  readonly file: string;
  /** Who chose the registers: Wavesmith, or whatever wrote the allocated MIR that was given. */
  readonly allocator: "wavesmith" | "given";
  /** Who chose the instructions that pressure is measured on: Wavesmith for LLVM IR, and for MIR whatever wrote it. */
  readonly selector: "wavesmith" | "given";
  readonly language: Language;
  readonly debugInfo: DebugLevel;
  /** In the module's order. */
  readonly functions: readonly FunctionExplanation[];
  /** The functions of the module that were not asked for. */
  readonly omitted: readonly string[];
  /** The text of the files that places name. Only with the `timeline` option. */
  readonly sources?: readonly SourceFile[];
}

/** What the input was compiled from, as far as it shows. Settings are written as that language writes them. */
export type Language = "triton" | "hip" | "opencl" | "ir";

/** How much the input says of its source. */
export type DebugLevel = "none" | "lines" | "variables";

/** A file that places refer to. */
export interface SourceFile {
  readonly file: string;
  readonly text: string;
}

/** A kind of register. */
export type Bank = "sgpr" | "vgpr" | "agpr";

/** Where a spill goes: to a VGPR's lanes, to the other vector bank's free registers, or to memory. */
export type Tier = "lanes" | "registers" | "scratch";

/** A line of the source if there is debug info, and otherwise of the input. */
export interface Place {
  readonly file: string;
  readonly line: number;
  /** The line itself, trimmed, if the file could be read. */
  readonly text?: string;
}

/** What a function takes of the hardware, its callees included. */
export interface Figures {
  readonly registers: Readonly<Record<Bank, number>>;
  /** The dwords that its own spill code stores. */
  readonly spills: Readonly<Record<Tier, number>>;
  /** For each lane. */
  readonly scratchBytes: number;
  /** Waves on each SIMD. */
  readonly occupancy: number;
}

/** One function, explained. */
export interface FunctionExplanation extends Figures {
  /** Its symbol. */
  readonly name: string;
  /** Demangled, and with its parameters only if they tell it from another function. */
  readonly displayName: string;
  readonly cpu: string;
  readonly isKernel: boolean;
  readonly hasDynamicStack: boolean;
  /** Without dynamic LDS. */
  readonly ldsBytes: number;
  /** Whether it uses LDS whose size is set at its launch. */
  readonly hasDynamicLds: boolean;
  /** That size, if it was given. Occupancy then counts it. */
  readonly dynamicLdsBytes?: number;
  readonly budgets: readonly Budget[];
  readonly maxOccupancy: number;
  /** Every resource that allows fewer than `maxOccupancy` waves, the tightest first. */
  readonly limits: readonly Limit[];
  /** One for each bank that holds values, the most pressed first. */
  readonly peaks: readonly Peak[];
  /** The costliest first. */
  readonly spilledValues: readonly SpilledValue[];
  /** At any depth, the worst first. */
  readonly spillingCallees: readonly SpillingCallee[];
  readonly advice: readonly Advice[];
  /** Set if no setting stops its spills: what is too much even after the advice. Empty if the pressure fits. */
  readonly shortfalls?: readonly Shortfall[];
  /** Only for Wavesmith's allocation, on a CPU that it writes code for. */
  readonly hotLoop?: HotLoop;
  readonly timeline?: Timeline;
}

/** How many registers of a bank the function may use, and what says so. */
export interface Budget {
  readonly bank: Bank;
  readonly registers: number;
  readonly source: "attribute" | "work-group-size" | "hardware";
  /** The attribute as the IR writes it, or the largest work-group. */
  readonly detail?: string;
  /** The same in the source's language, if it has words for it. */
  readonly setting?: string;
}

/** A resource that holds occupancy down. */
export interface Limit {
  /** `vgpr` counts the AGPRs too, where the two share a file. */
  readonly resource: "sgpr" | "vgpr" | "lds" | "work-group-size" | "waves-per-eu";
  /** Registers, bytes, work-items or waves. */
  readonly used: number;
  /** The waves that this resource alone would allow. */
  readonly waves: number;
  /** How much must go for occupancy to rise. Absent if this is not what stops it, or is not an amount. */
  readonly shed?: number;
  /** The waves that the resource would allow then. */
  readonly wavesAfter?: number;
  /** A callee that needs this many registers itself. */
  readonly callee?: string;
  /** For `waves-per-eu`: the attribute in the source's language. */
  readonly setting?: string;
}

/** A source variable with all its pieces, or else a value of the IR. */
export interface Value {
  readonly name: string;
  /**
   * `debug-info`: a debug record says so. `assignment`: the source assigns it to this variable. `type`: no
   * other variable in scope without records has its vector type. `ir`: the IR's or the MIR's own name.
   */
  readonly namedBy: "debug-info" | "assignment" | "type" | "ir";
  /** What a value of the IR is for, if there is debug info and it names no variable. */
  readonly role?: "address" | "temporary";
  /** The inlined helper that it is a parameter of, if no variable of the caller's was found for it. */
  readonly parameterOf?: string;
  /** Where it is declared, computed or passed. */
  readonly place?: Place;
}

/** A value, and the registers that it holds at one point. */
export interface LiveValue extends Value {
  readonly registers: number;
}

/** Where a bank is shortest of registers or, if it never is, where it holds most. It is measured before spilling. */
export interface Peak {
  readonly bank: Bank;
  readonly live: number;
  /** The budget, less the registers that are reserved, fixed or overwritten by a call there. */
  readonly available: number;
  readonly place?: Place;
  /** If that is in an inlined helper: the calls that lead to it, the innermost first. */
  readonly inlinedAt?: readonly InlinedCall[];
  readonly loopDepth: number;
  /** Set at a call: the callee's name, or empty if it is not known. */
  readonly callee?: string;
  /** The largest first. */
  readonly values: readonly LiveValue[];
}

/** A call that is no longer there. Triton does not say what was called. */
export interface InlinedCall {
  readonly callee?: string;
  readonly place: Place;
}

/**
 * `peak`: it is live where more is live than fits. `call`: that is so at a call, which overwrites registers.
 * `alignment`: the pressure fits all its life, yet it got no register. `callee-saved`: it is the caller's.
 * `unknown`: it could not be followed back to the code before allocation.
 */
export type SpillReason = "peak" | "call" | "alignment" | "callee-saved" | "unknown";

/** All the spill code of one value in one tier. */
export interface SpilledValue extends Value {
  readonly tier: Tier;
  /** Dwords, summed over the instructions. */
  readonly stores: number;
  readonly reloads: number;
  /** Of its most deeply nested store or reload. */
  readonly loopDepth: number;
  /** Dwords moved, times 8 for each loop around them, and times 8 for scratch. */
  readonly cost: number;
  readonly reason: SpillReason;
  /** The peak or the call. */
  readonly reasonPlace?: Place;
}

/** A function that spills while its caller runs. */
export interface SpillingCallee extends Pick<FunctionExplanation, "name" | "displayName" | "spills"> {
  /** False if only a call through a pointer may reach it. */
  readonly isCertain: boolean;
}

/** What Wavesmith got by compiling the input with some attributes changed. */
export interface Advice {
  readonly goal: "fewer-spills" | "more-waves" | "compare";
  /** New values by name; `null` takes the attribute away. */
  readonly attributes: Readonly<Record<string, string | null>>;
  /** The same in the source's language, as in `with waves_per_eu=2`. */
  readonly change: string;
  readonly result: Figures;
}

/** How many fewer registers must be live at a bank's peak for all to fit. */
export interface Shortfall extends Pick<Peak, "bank" | "place" | "callee"> {
  readonly registers: number;
}

/** A part of a SIMD that works beside the others. */
export type UnitName =
  "scalar" | "vector" | "transcendental" | "matrix" | "scalar-memory" | "lds" | "vector-memory";

/** One trip of one wave round the loop that takes most time. All its cycles are estimates, by the scheduler's model. */
export interface HotLoop {
  readonly place?: Place;
  readonly loopDepth: number;
  /** Each arm of a branch, and each inner loop, counts as run once. */
  readonly hasBranches: boolean;
  /** The time in callees is left out. */
  readonly hasCalls: boolean;
  /** If the wave had the SIMD to itself. */
  readonly cycles: number;
  /**
   * The busiest unit, if the function's waves together keep it busy. Otherwise `latency` if waits for results are
   * what mostly leaves it idle, and `issue` if the waves' other instructions are.
   */
  readonly bound: UnitName | "latency" | "issue";
  /** For how long the trip keeps each unit, the busiest first. */
  readonly units: readonly { readonly unit: UnitName; readonly cycles: number }[];
  /** The longest first. */
  readonly stalls: readonly Stall[];
}

/** The cycles for which a line waits for results. */
export interface Stall {
  readonly place?: Place;
  readonly cycles: number;
  /** The unit that makes them, or `reload` for spills that come back from scratch. */
  readonly waitsFor: UnitName | "reload";
  /** The line that asked for them, if it is another and they are not plain arithmetic. */
  readonly from?: Place;
}

/** The function before allocation, instruction by instruction. Every index is one into `code`. */
export interface Timeline {
  readonly code: readonly string[];
  /** For each instruction: an index into `sources` or -1, the line there, and the loops around it. */
  readonly files: readonly number[];
  readonly lines: readonly number[];
  readonly loopDepths: readonly number[];
  readonly banks: readonly BankTimeline[];
}

/** One bank's pressure along the function. */
export interface BankTimeline {
  readonly bank: Bank;
  readonly peakAt: number;
  readonly live: readonly number[];
  readonly available: readonly number[];
  /** Every spilled value, then those that hold most registers for longest. */
  readonly ranges: readonly LiveRange[];
}

/** When a value is live, and where it is spilled. */
export interface LiveRange {
  readonly name: string;
  /** The most that it holds at once. */
  readonly registers: number;
  /** First and last instructions. */
  readonly spans: readonly (readonly [number, number])[];
  readonly stores: readonly number[];
  readonly reloads: readonly number[];
}
