import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { amdgpu, compilerFor, type CompileResult, type InputOptions } from "@wavesmith/compiler";
import { CompileError, invalid, printable, unsupported } from "@wavesmith/diagnostics";
import { withText } from "@wavesmith/llvm-ir";
import { isFramed } from "@wavesmith/mir-core";
import { findAdvice, type Counsel, type Outcome, type Trial } from "./advice.ts";
import { FunctionStudy, Stage, type Allocation } from "./allocation.ts";
import { withAttributes } from "./attributes.ts";
import { CallGraph } from "./callees.ts";
import { bySpills, totalSpills, type AmdgpuModule } from "./figures.ts";
import { hasLoop, hotLoopOf } from "./hot-loop.ts";
import { launchesOf, type Launch } from "./launch.ts";
import { FORMAT_VERSION, type Explanation, type SpillingCallee } from "./model.ts";
import { DebugInfo } from "./names/debug-info.ts";
import { Sources } from "./names/sources.ts";
import { selectFunctions } from "./selection.ts";

/** What to explain, and how much to find out. */
export interface ExplainOptions extends InputOptions {
  /** What to call the input. */
  readonly file?: string;
  /** The functions to explain, by their symbols or their C++ names; a `*` stands for any text. */
  readonly functions?: readonly string[];
  /** The bytes of LDS that the launch adds to a kernel's own. */
  readonly dynamicLds?: number;
  /** Framed MIR, such as `llc -stop-after=prologepilog` writes, to explain in place of Wavesmith's allocation. */
  readonly allocated?: string;
  /** What `compile` made of this input with these options, which spares compiling it again. */
  readonly compiled?: Pick<CompileResult, "unallocated" | "module">;
  /** Whether to try other attributes, which compiles the input up to three more times. By default, it does. */
  readonly advice?: boolean;
  /** Whether to add the sources and each instruction's pressure, which `renderHtml` draws. */
  readonly timeline?: boolean;
  /** Gives the text of a file that the debug info names, if it can. */
  readonly readSource?: (path: string) => string | undefined;
}

type Stages = Record<"unallocated" | "module", AmdgpuModule>;

/** An error whose lines are those of the text given as `allocated`. */
export class AllocatedError extends CompileError {}

/** Compiles LLVM IR or MIR for AMDGPU, and explains each function's registers. Throws a `CompileError`. */
export function explain(input: string | Uint8Array, options: ExplainOptions = {}): Explanation {
  return withText(input, (text) => explainText(text, options));
}

function explainText(text: string, options: ExplainOptions): Explanation {
  const { file = "<input>", readSource = (): undefined => undefined } = options;
  const sources = new Sources(readSource);
  sources.open(file, { text });
  const own = compileFor(text, options, (module) => new DebugInfo(module, file, sources));
  const given =
    options.allocated === undefined ? undefined : readAllocated(options.allocated, own, options, sources);
  const { module, debug } = own.before;
  const names = selectFunctions(module, options.functions);
  if (given) checkCounterparts(names, own.before, given);

  const files: string[] = [];
  const fileIndex = (name: string): number =>
    files.includes(name) ? files.indexOf(name) : files.push(name) - 1;
  const launches = launchesOf(
    module,
    names.map((name) => own.before.get(name)),
    options.dynamicLds,
  );
  const studies = new Map<string, FunctionStudy>();
  const studyOf = (name: string): FunctionStudy => {
    const study = studies.get(name) ?? new FunctionStudy({ ...own, given }, name, launches.get(name));
    studies.set(name, study);
    return study;
  };
  const subjects = names
    .map(studyOf)
    .map((study) => ({ fn: study.fn, found: study.explain(options.timeline ? fileIndex : undefined) }));

  const cameAllocated = module.functions.length > 0 && module.functions.every(isFramed);
  let counsel: readonly Counsel[];
  if (options.advice === false || cameAllocated) counsel = names.map(() => ({ advice: [] }));
  else if (given) counsel = names.map((name) => comparison(new FunctionStudy(own, name, launches.get(name))));
  else counsel = findAdvice(subjects, debug.language, trialOf(text, options, debug, launches));

  const after = given ?? own.own;
  const calls = new CallGraph(after.module);
  const scheduled = given || cameAllocated ? undefined : scheduleLoops(after, names, calls);
  const functions = subjects.map(({ found }, at) => {
    const late = scheduled?.get(found.name);
    const hotLoop = late && hotLoopOf(late, found.occupancy, debug);
    const callees = calls.reachedFrom(found.name).filter(({ name }) => own.before.has(name));
    const spillingCallees = callees
      .map(({ name, isCertain }): SpillingCallee => ({
        name,
        displayName: after.displayName(name),
        spills: studyOf(name).figures().spills,
        isCertain,
      }))
      .filter((each) => totalSpills(each) > 0)
      .sort((a, b) => bySpills(b, a));
    return { ...found, spillingCallees, ...counsel[at], ...(hotLoop && { hotLoop }) };
  });
  const chosen = new Set(names);
  return {
    version: FORMAT_VERSION,
    file,
    allocator: given || cameAllocated ? "given" : "wavesmith",
    selector: own.isFromIr ? "wavesmith" : "given",
    language: debug.language,
    debugInfo: debug.level,
    functions,
    omitted: module.functions.map(({ name }) => name).filter((name) => !chosen.has(name)),
    ...(options.timeline && { sources: files.map((name) => sources.contents(name)) }),
  };
}

function comparison(study: FunctionStudy): Counsel {
  return { advice: [{ goal: "compare", attributes: {}, change: "", result: study.figures() }] };
}

/** Those of the functions that have loops, with their instructions in their final order. */
function scheduleLoops(
  stage: Stage,
  names: readonly string[],
  calls: CallGraph,
): Map<string, AmdgpuFunction> | undefined {
  const looping = names.filter((name) => hasLoop(stage.get(name)));
  const needed = new Set(
    looping.flatMap((name) => [name, ...calls.reachedFrom(name).map((each) => each.name)]),
  );
  const functions = stage.module.functions.filter(({ name }) => needed.has(name));
  try {
    const late = amdgpu.run({ ...stage.module, functions }, { passes: { stopAfter: "postmisched" } });
    return new Map(late.functions.map((fn) => [fn.name, fn]));
  } catch (error) {
    // Wavesmith allocates for more CPUs and instructions than it writes code for.
    if (error instanceof CompileError && error.kind === "unsupported") return undefined;
    throw error;
  }
}

function compileFor(
  text: string,
  { cpu, triple, features, language, fpContract, compiled }: ExplainOptions,
  debugInfoOf: (module: AmdgpuModule) => DebugInfo,
): Allocation {
  const { backend } = compilerFor(text, { triple });
  if (backend !== amdgpu.backend)
    throw unsupported({
      message: `only code for AMDGPU can be explained, and this is for ${backend.architectures[0]}`,
    });
  const { unallocated, module } =
    (compiled as Stages | undefined) ?? amdgpu.compile(text, { cpu, triple, features, language, fpContract });
  const debug = debugInfoOf(unallocated);
  // MIR's IR is only a piece of its text, which starts at some line.
  const isFromIr = unallocated.irText !== undefined && unallocated.irLine === undefined;
  return { isFromIr, before: new Stage(unallocated, debug), own: new Stage(module, debug) };
}

function readAllocated(
  text: string,
  { before }: Allocation,
  { cpu, features }: ExplainOptions,
  sources: Sources,
): Stage {
  const target = before.module.functions.at(0)?.target;
  try {
    const module = amdgpu.parse(text, { cpu: cpu ?? target?.cpu, triple: target?.triple, features });
    const early = module.functions.find((fn) => !isFramed(fn));
    if (!early) return new Stage(module, new DebugInfo(module, "<allocated>", sources));
    throw invalid({
      message: `'${printable(early.name)}' has no registers or no frame yet`,
      location: { line: early.line },
      hint: "make allocated MIR with: llc -stop-after=prologepilog",
    });
  } catch (error) {
    throw error instanceof CompileError ? new AllocatedError(error.kind, error.diagnostics) : error;
  }
}

function checkCounterparts(names: readonly string[], before: Stage, given: Stage): void {
  for (const name of names) {
    const { cpu } = before.get(name).target;
    const other = given.has(name) ? given.get(name).target.cpu : undefined;
    if (other === cpu) continue;
    const fault =
      other === undefined ? "is not in the allocated MIR" : `is allocated for ${other}, not for ${cpu}`;
    throw new AllocatedError("invalid", [
      { message: `'${printable(name)}' ${fault}`, hint: "make both files from the same IR" },
    ]);
  }
}

function trialOf(
  text: string,
  options: ExplainOptions,
  debug: DebugInfo,
  launches: ReadonlyMap<string, Launch>,
): Trial {
  return (changes) => {
    const outcomes = new Map<string, Outcome>();
    try {
      const allocation = compileFor(
        withAttributes(text, changes),
        { ...options, compiled: undefined },
        () => debug,
      );
      for (const [name, wanted] of changes) {
        const { attributes } = allocation.before.get(name).ir;
        const isTaken = Object.entries(wanted).every(([key, value]) => (attributes[key] ?? null) === value);
        if (!isTaken) continue;
        const study = new FunctionStudy(allocation, name, launches.get(name));
        outcomes.set(name, { figures: study.figures(), peaks: () => study.peaks() });
      }
    } catch (error) {
      // A budget may be too small to compile with, and then it is no advice.
      if (!(error instanceof CompileError) || error.kind === "internal") throw error;
    }
    return outcomes;
  };
}
