import { CompileError, printable, Refusals, unsupported, type Diagnostic } from "@wavesmith/diagnostics";
import { withOutline, type IrInput } from "@wavesmith/llvm-ir";
import {
  insertPass,
  parseMir,
  printMir,
  printMirChunks,
  runPasses,
  scheduleRange,
  untimed,
  verifyFunction,
  type Backend,
  type Emitter,
  type MachineFunction,
  type MachineModule,
  type Pass,
  type PassPlace,
  type Schedule,
  type SelectionChoice,
} from "@wavesmith/mir-core";
import { calleeNames } from "@wavesmith/mir-core/internal";
import { compileInput } from "./bitcode.ts";
import { checkCpu, checkSettings, retargeted, withPlainCpu } from "./cpu.ts";
import { findTriple, isLlvmIr, llvmIrRefusal, withStatedTarget } from "./input.ts";
import type {
  CompileOptions,
  CompileResult,
  InputOptions,
  MachineCode,
  PassOptions,
  PrintOptions,
  TargetOptions,
} from "./options.ts";
import { hasStart, planPasses, splitBefore } from "./plan.ts";
import { membership, type Division } from "./shares.ts";

type SelectingOptions<Info> = CompileOptions<Info> & Pick<SelectionChoice, "bitcode">;
type RunWatchers<Info> = Omit<PassOptions<Info>, "passes">;

/** One target's parser, passes and writers. Every method throws a `CompileError` on bad input. */
export class Compiler<Info = unknown> {
  constructor(readonly backend: Backend<Info>) {}

  /**
   * Parses, verifies and runs the passes. With no `passes` given, the functions must be complete
   * and their CPU known; with them, unfinished functions are taken as llc takes them.
   */
  compile(input: IrInput, options: CompileOptions<Info> = {}): CompileResult<Info> {
    return compileInput(input, (text, bitcode) => this.compileText(text, { ...options, bitcode }));
  }

  /** Takes one share of LLVM IR through all the passes. The text that it gives is only for the option `shares`. */
  compileShare(input: IrInput, options: CompileOptions<Info>, division: Division, index: number): string {
    const selects = membership(division, index);
    const result = compileInput(input, (text, bitcode) =>
      this.compileText(text, { ...options, selects, bitcode }),
    );
    const { ir, functions } = result.input;
    // Selection may have found which function an indirect call leads to.
    const stranger = functions
      .flatMap(calleeNames)
      .find((name) => ir.functions.get(name)?.isDeclaration === false && !selects(name));
    if (stranger !== undefined)
      throw unsupported({ message: `a share calls '${printable(stranger)}', which is in another` });
    return printMir({ ...result.finalModule(), irText: undefined }, { dialect: this.backend.dialect });
  }

  private joinShares(
    text: string,
    options: SelectingOptions<Info>,
    shares: readonly string[],
  ): CompileResult<Info> {
    const { backend } = this;
    const isWholeJob = options.passes === undefined;
    const target = withPlainCpu(backend, isWholeJob ? this.withDefaults(text, options) : options);
    const { input } = this.compileText(text, { ...options, shares: undefined, selects: () => false });
    const parsed = parseMir(shares.join(""), { dialect: backend.dialect, ...target, ir: input.ir });
    const byName = new Map(parsed.functions.map((fn) => [fn.name, fn]));
    const module = {
      ...input,
      functions: [...input.ir.functions.keys()].flatMap((name) => byName.get(name) ?? []),
    };
    return this.resultOf(
      { input: module, unallocated: module, module },
      this.machineCode(() => module, target),
      options,
    );
  }

  private compileText(text: string, options: SelectingOptions<Info>): CompileResult<Info> {
    if (options.shares) return this.joinShares(text, options, options.shares);
    const { backend } = this;
    const isWholeJob = options.passes === undefined;
    const target = isWholeJob ? this.withDefaults(text, options) : options;
    const { input, plan, unallocated, module } = Refusals.gather((refusals) => {
      const input = this.read(text, { ...options, ...target }, isWholeJob, refusals);
      const plan = planPasses(backend, options.passes);
      const reached = this.follow(plan.asked, input, options, refusals);
      if (refusals.count > 0 && (options.isForMachineCode ?? isWholeJob))
        this.findLaterRefusals(plan.rest, reached.module, target, refusals);
      return { input, plan, ...reached };
    });
    const code = this.machineCode(
      (refusals) => this.follow(plan.rest, module, options, refusals).module,
      target,
    );
    return this.resultOf({ input, unallocated, module }, code, options);
  }

  private resultOf(
    stages: Pick<CompileResult<Info>, "input" | "unallocated" | "module">,
    code: MachineCode<Info>,
    options: CompileOptions<Info>,
  ): CompileResult<Info> {
    const { module } = stages;
    // With no pass to run, the text is only reprinted.
    const isReprint = Array.isArray(options.passes) && options.passes.length === 0;
    const chunks = (): Iterable<string> => this.chunksOf(module, options, isReprint);
    return {
      ...code,
      ...stages,
      text: () => Array.from(chunks()).join(""),
      chunks,
      reports: (of = module) => this.backend.report(of),
    };
  }

  /** Reads and verifies MIR of any stage, or selects MIR from LLVM IR. */
  parse(input: IrInput, options: InputOptions = {}): MachineModule<Info> {
    return withOutline(input, (text, bitcode) =>
      Refusals.gather((refusals) => this.read(text, { ...options, bitcode }, false, refusals)),
    );
  }

  /** Gives the module after the passes. The one given stays as it is, and shares what did not change. */
  run(module: MachineModule<Info>, options: PassOptions<Info> = {}): MachineModule<Info> {
    const { asked } = planPasses(this.backend, options.passes);
    return Refusals.gather((refusals) => this.follow(asked, module, options, refusals).module);
  }

  /** Takes each function from where it stands to machine code. The target is for a module without functions. */
  emit(module: MachineModule<Info>, options: TargetOptions & RunWatchers<Info> = {}): MachineCode<Info> {
    return this.machineCode(
      (refusals) => this.follow(planPasses(this.backend, []).rest, module, options, refusals).module,
      options,
    );
  }

  /** Writes MIR that llc reads, and finishes right. */
  print(module: MachineModule<Info>, options: PrintOptions = {}): string {
    return Array.from(this.chunksOf(module, options)).join("");
  }

  /** A compiler whose pipeline has one more pass. */
  withPass(pass: Pass<Info>, place: PassPlace): Compiler<Info> {
    const { backend } = this;
    const pipeline = insertPass(backend.pipeline, pass, place);
    const { steps } = scheduleRange(pipeline, { startAfter: pass.name });
    const follower = steps.at(0)?.label;
    const { selector } = backend;
    const leadsAllocation = selector && selector.allocationStart === follower;
    return new Compiler({
      ...backend,
      pipeline,
      selector: leadsAllocation ? { ...selector, allocationStart: pass.name } : selector,
      nextPass(fn) {
        // A function that stands where the new pass goes has not been through it.
        const next = backend.nextPass(fn);
        return next !== undefined && next === follower ? pass.name : next;
      },
    });
  }

  private chunksOf(
    module: MachineModule<Info>,
    { simplify }: PrintOptions,
    isReprint = false,
  ): Iterable<string> {
    const { backend } = this;
    const handedOver = isReprint ? module : (backend.handOver?.(module) ?? module);
    return printMirChunks(handedOver, { dialect: backend.dialect, simplify });
  }

  private withDefaults(text: string, options: InputOptions): InputOptions {
    const stated = withStatedTarget(text, options);
    const lacksTriple = stated.triple === undefined && isLlvmIr(text, options.language) && !findTriple(text);
    return lacksTriple ? { ...stated, triple: this.backend.selector?.defaultTriple } : stated;
  }

  private read(
    text: string,
    options: SelectingOptions<Info>,
    isWholeJob: boolean,
    refusals: Refusals,
  ): MachineModule<Info> {
    const { backend } = this;
    const { timer = untimed } = options;
    const target = withPlainCpu(backend, options);
    const isSelected = isLlvmIr(text, options.language);
    const module = isSelected
      ? this.select(
          isWholeJob ? retargeted(backend, text, target.cpu) : text,
          { ...options, ...target },
          refusals,
        )
      : timer("parse", () => parseMir(text, { dialect: backend.dialect, ...target }));
    if (isWholeJob) for (const fn of module.functions) checkCpu(backend, fn, target.cpu, isSelected);
    checkSettings(backend, module, options.cpu);
    if (isSelected && !options.verifyEach) return module;
    const faults = timer("verify", () => module.functions.flatMap((fn) => this.faults(fn, isWholeJob)));
    if (faults.length > 0) throw new CompileError(isSelected ? "internal" : "invalid", faults);
    return module;
  }

  private select(
    text: string,
    {
      triple,
      cpu,
      features,
      fpContract,
      selects,
      bitcode,
      passes = [],
      timer = untimed,
    }: SelectingOptions<Info>,
    refusals: Refusals,
  ): MachineModule<Info> {
    const { selector, architectures } = this.backend;
    if (!selector) {
      const hint = `make MIR with: llc -mcpu=${cpu ?? "CPU"} -stop-before=greedy kernel.ll -o kernel.mir`;
      throw llvmIrRefusal(text, `the ${architectures[0]} target starts from MIR`, hint);
    }
    if (hasStart(passes))
      throw llvmIrRefusal(text, "it needs every pass", "leave the start out, or give MIR");
    return selector.select(text, { triple, cpu, features, fpContract, selects, bitcode, refusals }, timer);
  }

  private follow(
    schedule: Schedule<Info>,
    input: MachineModule<Info>,
    { verifyEach, afterPass, clock }: RunWatchers<Info>,
    refusals: Refusals,
  ): Pick<CompileResult<Info>, "unallocated" | "module"> {
    const verify = verifyEach
      ? (fn: MachineFunction<Info>): Diagnostic[] => this.faults(fn, false)
      : undefined;
    const [early, late] = splitBefore(schedule, this.backend.selector?.allocationStart, input);
    const unallocated = runPasses(input, early, { afterPass, clock, verify, refusals });
    return { unallocated, module: runPasses(unallocated, late, { afterPass, clock, verify, refusals }) };
  }

  /** Takes what is left of a refused module through the later stages, so that one run shows their refusals too. */
  private findLaterRefusals(
    rest: Schedule<Info>,
    module: MachineModule<Info>,
    options: TargetOptions,
    refusals: Refusals,
  ): void {
    const { backend } = this;
    const finished = this.follow(rest, module, {}, refusals).module;
    backend.emitter?.findRefusals?.(finished, withPlainCpu(backend, options), refusals);
  }

  private machineCode(
    finish: (refusals: Refusals) => MachineModule<Info>,
    options: TargetOptions,
  ): MachineCode<Info> {
    const target = withPlainCpu(this.backend, options);
    let finished: MachineModule<Info> | undefined;
    const finalModule = (): MachineModule<Info> =>
      (finished ??= Refusals.gather((refusals) => {
        const module = finish(refusals);
        if (refusals.count > 0) this.backend.emitter?.findRefusals?.(module, target, refusals);
        return module;
      }));
    const assemblyChunks = (): readonly string[] => this.emitter().assembly(finalModule(), target);
    return {
      finalModule,
      assemblyChunks,
      assembly: () => assemblyChunks().join(""),
      object: () => this.emitter().object(finalModule(), target),
      codeObject: () => this.emitter().codeObject(finalModule(), target),
    };
  }

  private emitter(): Emitter<Info> {
    const { emitter, architectures } = this.backend;
    if (emitter) return emitter;
    throw unsupported({
      message: `the ${architectures[0]} target writes MIR, not assembly or objects`,
      hint: "write MIR, with -o framed.mir or -stop-after=prologepilog, then finish with: llc -start-after=prologepilog framed.mir",
    });
  }

  private faults(fn: MachineFunction<Info>, complete: boolean): Diagnostic[] {
    return verifyFunction(fn, { complete, readableAnywhere: (each) => this.backend.readableAnywhere(each) });
  }
}
