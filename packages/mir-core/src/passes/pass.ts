import type { MachineFunction, MachineModule } from "../model/function.ts";

/** What a pass may know beyond its own function. */
export interface PassContext<Info = unknown> {
  /** The module as it stood before any function went through this run's passes. */
  readonly module: MachineModule<Info>;
  /**
   * A callee with its final registers and frame, even if this run stops earlier. `undefined` for one
   * that is not in the module, or that can call back into the current function.
   */
  compiledCallee(name: string): MachineFunction<Info> | undefined;
}

/** One step of a pipeline. Its result may depend only on what MIR text can hold, so runs can resume. */
export interface Pass<Info = unknown> {
  /** The name that `-run-pass`, `-start-before` and the like take. */
  readonly name: string;
  /** Runs once over the whole module, before any function goes through any pass of the run. */
  prepare?(module: MachineModule<Info>): MachineModule<Info>;
  run(fn: MachineFunction<Info>, context: PassContext<Info>): MachineFunction<Info>;
  /**
   * Says what is wrong with what `run` made of a function, if anything. `--check` asks this of a pass that
   * changes code after its allocation has been proved.
   */
  check?(before: MachineFunction<Info>, after: MachineFunction<Info>): readonly string[];
}
