import type { Refusals } from "@wavesmith/diagnostics";
import type { Bitcode } from "@wavesmith/llvm-ir";
import type { ReadonlyRegisterSet } from "@wavesmith/register-info";
import type { MachineFunction, MachineModule } from "../model/function.ts";
import type { FeatureChange } from "../tables/processor-table.ts";
import type { MirDialect, ParseOptions } from "../text/dialect.ts";
import type { Pipeline } from "./pipeline.ts";
import type { Timer } from "./timer.ts";

/** What one compiled function needs of the hardware. A target may add figures of its own. */
export interface FunctionReport {
  readonly name: string;
  /** How many registers it uses, by bank. Where a caller must allocate them, its callees' count too. */
  readonly registers: Readonly<Record<string, number>>;
  /** How many plain registers its spill and save code stores, by where they go. */
  readonly spills: Readonly<Record<string, number>>;
  /** The stack that one thread is known to need. */
  readonly scratchBytes: number;
  /** Whether a callee that is not counted, recursion or a dynamic alloca may need more than `scratchBytes`. */
  readonly hasDynamicStack: boolean;
}

/** What to compile for. Each defaults to what the text says. */
export type TargetChoice = Omit<ParseOptions<unknown>, "dialect">;

/** What the names of a target's CPUs may say, and how the CPUs are related. */
export interface CpuNames {
  /** Splits a name such as `gfx90a:xnack-` into the CPU and the features that it sets. Throws a `CompileError`. */
  parse(name: string): { readonly cpu: string; readonly settings: readonly FeatureChange[] };
  /** The other CPUs for which IR that was made for this one can be compiled. */
  siblings(cpu: string): readonly string[];
}

/** Which products and sums become one operation: any, those of `contract` and `fmuladd`, or those of `contract` alone. */
export type FpContract = "fast" | "on" | "off";

/** What to select instructions for, and how. */
export interface SelectionChoice extends TargetChoice {
  readonly fpContract?: FpContract;
  /** Where the bodies are, if the text is an outline of bitcode. It is for `parseIrModule`. */
  readonly bitcode?: Bitcode;
  /** Which functions to select. By default, all. */
  readonly selects?: (name: string) => boolean;
  /** Takes the errors of single functions, which are then left out of the module. */
  readonly refusals?: Refusals;
}

/** A target's way from LLVM IR to MIR. */
export interface Selector<Info = unknown> {
  /** For a whole compilation of text that names none. */
  readonly defaultTriple: string;
  /** The pass that starts register allocation. Every function is brought there before any goes on. */
  readonly allocationStart: string;
  /** Gives MIR that stands before the pipeline's first pass. */
  select(text: string, choice: SelectionChoice, timer: Timer): MachineModule<Info>;
}

/** A target's ways to write a module that has been through the whole pipeline. `target` serves one without functions. */
export interface Emitter<Info = unknown> {
  /** In pieces. */
  assembly(module: MachineModule<Info>, target?: TargetChoice): readonly string[];
  /** For a linker. */
  object(module: MachineModule<Info>, target?: TargetChoice): Uint8Array;
  /** Linked, and ready to load. */
  codeObject(module: MachineModule<Info>, target?: TargetChoice): Uint8Array;
  /** Adds what it would refuse in a module that lacks the functions which earlier stages refused. */
  findRefusals?(module: MachineModule<Info>, target: TargetChoice, refusals: Refusals): void;
}

/** All that the compiler needs to know of an architecture. A target's package exports one. */
export interface Backend<Info = unknown> {
  /** The first words of the triples that it serves, such as `amdgcn`. */
  readonly architectures: readonly string[];
  readonly dialect: MirDialect<Info>;
  readonly pipeline: Pipeline<Info>;
  /** Without them, a name is only a CPU, and IR is only for the CPU that it names. */
  readonly cpuNames?: CpuNames;
  /** Without one, the target starts from MIR. */
  readonly selector?: Selector<Info>;
  /** Without one, the target ends with MIR. */
  readonly emitter?: Emitter<Info>;
  /** The registers that a function may read without defining them, such as the reserved ones. */
  readableAnywhere(fn: MachineFunction<Info>): ReadonlyRegisterSet;
  /** The first pass that a function still needs; `undefined` once it has settled. */
  nextPass(fn: MachineFunction<Info>): string | undefined;
  /** Restates what llc would forget on reading the module as MIR. Wavesmith's own code for it must not change. */
  handOver?(module: MachineModule<Info>): MachineModule<Info>;
  /** One entry for each function of a module that has been through the pipeline. */
  report(module: MachineModule<Info>): FunctionReport[];
}
