import { CompileError, invalid, type Diagnostic } from "@wavesmith/diagnostics";
import {
  insertPass,
  parseMir,
  printMir,
  printMirChunks,
  runPasses,
  schedulePasses,
  scheduleRange,
  verifyFunction,
  type Backend,
  type MachineFunction,
  type MachineModule,
  type Pass,
  type PassPlace,
  type PassRange,
  type Schedule,
} from "@wavesmith/mir-core";
import { refuseLlvmIr, withStatedTarget } from "./input.ts";
import type { CompileOptions, CompileResult, PassOptions, PrintOptions, TargetOptions } from "./options.ts";

/** One target's parser, passes and printer. Every method throws a `CompileError` on bad input. */
export class Compiler<Info = unknown> {
  constructor(readonly backend: Backend<Info>) {}

  /**
   * Parses, verifies and runs the passes. With no `passes` given, the functions must be complete
   * and their CPU known; with them, unfinished functions are taken as llc takes them.
   */
  compile(text: string, options: CompileOptions<Info> = {}): CompileResult<Info> {
    const isWholeJob = options.passes === undefined;
    const input = this.read(text, isWholeJob ? withStatedTarget(text, options) : options);
    if (isWholeJob) for (const fn of input.functions) checkCpu(fn, options.cpu);
    this.verify(input, isWholeJob);
    const module = this.run(input, options);
    return {
      input,
      module,
      text: () => this.print(module, options),
      chunks: () => printMirChunks(module, { dialect: this.backend.dialect, simplify: options.simplify }),
      reports: () => this.backend.report(module),
    };
  }

  /** Reads and verifies MIR of any stage. */
  parse(text: string, options: TargetOptions = {}): MachineModule<Info> {
    const module = this.read(text, options);
    this.verify(module, false);
    return module;
  }

  /** Gives the module after the passes. The one given stays as it is, and shares what did not change. */
  run(module: MachineModule<Info>, options: PassOptions<Info> = {}): MachineModule<Info> {
    const { passes = {}, verifyEach, afterPass, clock } = options;
    const schedule = isList(passes) ? schedulePasses(this.backend.pipeline, passes) : this.stretch(passes);
    return runPasses(module, schedule, {
      afterPass,
      clock,
      verify: verifyEach ? (fn) => this.faults(fn, false) : undefined,
    });
  }

  /** Writes MIR that llc reads. */
  print(module: MachineModule<Info>, { simplify }: PrintOptions = {}): string {
    return printMir(module, { dialect: this.backend.dialect, simplify });
  }

  /** A compiler whose pipeline has one more pass. */
  withPass(pass: Pass<Info>, place: PassPlace): Compiler<Info> {
    const { backend } = this;
    const pipeline = insertPass(backend.pipeline, pass, place);
    const { steps } = scheduleRange(pipeline, { startAfter: pass.name });
    const follower = steps.at(0)?.label;
    return new Compiler({
      ...backend,
      pipeline,
      nextPass(fn) {
        // A function that stands where the new pass goes has not been through it.
        const next = backend.nextPass(fn);
        return next !== undefined && next === follower ? pass.name : next;
      },
    });
  }

  private read(text: string, { triple, cpu, features }: TargetOptions): MachineModule<Info> {
    refuseLlvmIr(text, cpu);
    return parseMir(text, { dialect: this.backend.dialect, triple, cpu, features });
  }

  private verify(module: MachineModule<Info>, complete: boolean): void {
    const faults = module.functions.flatMap((fn) => this.faults(fn, complete));
    if (faults.length > 0) throw new CompileError("invalid", faults);
  }

  private faults(fn: MachineFunction<Info>, complete: boolean): Diagnostic[] {
    return verifyFunction(fn, { complete, readableAnywhere: (each) => this.backend.readableAnywhere(each) });
  }

  private stretch(range: PassRange): Schedule<Info> {
    const { backend } = this;
    const hasStop = range.stopBefore !== undefined || range.stopAfter !== undefined;
    const stopAfter = hasStop ? range.stopAfter : backend.pipeline.settledAfter;
    const schedule = scheduleRange(backend.pipeline, { ...range, stopAfter });
    if (range.startBefore !== undefined || range.startAfter !== undefined) return schedule;
    return { ...schedule, stepsDone: (fn) => stepsBefore(schedule, backend.nextPass(fn)) };
  }
}

function isList<Info>(passes: PassOptions<Info>["passes"]): passes is readonly (string | Pass<Info>)[] {
  return Array.isArray(passes);
}

function stepsBefore<Info>({ calleeSteps }: Schedule<Info>, label: string | undefined): number {
  const place = calleeSteps.findIndex((step) => step.label === label);
  return place < 0 ? calleeSteps.length : place;
}

/** Code for a CPU that nobody chose, or for another than the one asked for, would be of no use. */
export function checkCpu({ name, ir, line, target }: MachineFunction, wanted: string | undefined): void {
  const own = ir.attributes["target-cpu"];
  if (target.cpu === "") {
    const message = `the text does not say which CPU '${name}' is for`;
    throw invalid({ message, location: { line }, hint: "name one with --cpu" });
  }
  if (own && wanted && own !== wanted) {
    const message = `the instructions of '${name}' were selected for ${own}, not for ${wanted}`;
    throw invalid({ message, location: { line }, hint: `leave the CPU out, or make the MIR for ${wanted}` });
  }
}
