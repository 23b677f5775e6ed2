import type { FunctionReport, MachineModule, Pass, PassRange, RunOptions } from "@wavesmith/mir-core";

/** What to compile for. Each defaults to what the text says. */
export interface TargetOptions {
  readonly triple?: string;
  /** For functions that do not name a CPU of their own. */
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

/** Everything that one call from text to text takes. */
export interface CompileOptions<Info = unknown> extends TargetOptions, PassOptions<Info>, PrintOptions {}

/** What a compilation made. The text and the reports are worked out when they are asked for. */
export interface CompileResult<Info = unknown> {
  /** The module as it was read. */
  readonly input: MachineModule<Info>;
  readonly module: MachineModule<Info>;
  /** The module as MIR. */
  text(): string;
  /** The same text a piece at a time, which takes less memory. */
  chunks(): Iterable<string>;
  /** Registers, spills, scratch and occupancy of each function. They mean little before frames are lowered. */
  reports(): FunctionReport[];
}
