import type {
  FpContract,
  FunctionReport as TargetReport,
  MachineModule,
  Pass,
  PassRange,
  RunOptions,
  Timer,
} from "@wavesmith/mir-core";

/** What one compiled function needs of the hardware. */
export interface FunctionReport extends TargetReport {
  /** Waves per execution unit, on a target that has them. */
  readonly occupancy?: number;
}

/** What to compile for. Each defaults to what the text says. */
export interface TargetOptions {
  readonly triple?: string;
  /**
   * Such as `gfx942`, or with settings, `gfx90a:sramecc+:xnack-`. A function that names a CPU of its own
   * must name this one or, in IR, a sibling. With `passes`, it keeps its own, as in llc.
   */
  readonly cpu?: string;
  /** Such as `+wavefrontsize64,-xnack`. Added after each function's own. */
  readonly features?: string;
}

/** Which passes to run, and how to watch them. */
export interface PassOptions<Info = unknown> extends Pick<RunOptions<Info>, "afterPass" | "clock"> {
  /**
   * A stretch of the pipeline, or a list of passes. A stretch without a start takes each function
   * from where it stands, and one without a stop ends once frames are lowered.
   */
  readonly passes?: PassRange | readonly (string | Pass<Info>)[];
  /** Runs the verifier after every pass. */
  readonly verifyEach?: boolean;
}

/** How to write MIR. */
export interface PrintOptions {
  /** Leaves out what a reader can work out, as llc's `-simplify-mir` does. */
  readonly simplify?: boolean;
}

/** What the text is. */
export interface InputOptions extends TargetOptions {
  /** LLVM IR or MIR. By default, what the text looks like. */
  readonly language?: "ir" | "mir";
  /** When to fuse a product with a sum in LLVM IR, as llc's `-fp-contract` says. By default, `on`. */
  readonly fpContract?: FpContract;
  /** Is given each step that comes before the passes over MIR: parsing, verifying, and those of selection. */
  readonly timer?: Timer;
}

/** Everything that one compilation takes. */
export interface CompileOptions<Info = unknown> extends InputOptions, PassOptions<Info>, PrintOptions {
  /**
   * Whether machine code will be asked for. If so, an error also lists what the later stages would refuse.
   * By default, true unless `passes` is given.
   */
  readonly isForMachineCode?: boolean;
  /** What `compileShare` gave for each share of this text. The result then has their functions, after the last pass. */
  readonly shares?: readonly string[];
  /** Which functions of LLVM IR to compile. By default, all. One that calls any that is left out may get other code. */
  readonly selects?: (name: string) => boolean;
}

/** A module's machine code. The first call runs the passes that are left, and each may throw a `CompileError`. */
export interface MachineCode<Info = unknown> {
  /** The module after the last pass. */
  finalModule(): MachineModule<Info>;
  /** Text for llvm-mc. */
  assembly(): string;
  /** The same text a piece at a time. */
  assemblyChunks(): Iterable<string>;
  /** A relocatable ELF object: a `.o` file. */
  object(): Uint8Array;
  /** A linked one, which the runtime loads: a `.hsaco` file. */
  codeObject(): Uint8Array;
}

/** What a compilation made. Text, reports and machine code are worked out when they are asked for. */
export interface CompileResult<Info = unknown> extends MachineCode<Info> {
  /** The module as it was read or, from LLVM IR, selected. */
  readonly input: MachineModule<Info>;
  /** The module as register allocation was given it. */
  readonly unallocated: MachineModule<Info>;
  /** The module after `passes`. */
  readonly module: MachineModule<Info>;
  /** The module as MIR. */
  text(): string;
  /** The same text a piece at a time, which takes less memory. */
  chunks(): Iterable<string>;
  /**
   * Registers, spills, scratch and occupancy of each function of `module`, or of another such as
   * `finalModule()`. They mean little before frames are lowered.
   */
  reports(of?: MachineModule<Info>): FunctionReport[];
}
