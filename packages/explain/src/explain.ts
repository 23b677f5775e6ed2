import { amdgpu, compilerFor, type InputOptions } from "@wavesmith/compiler";
import { CompileError, invalid, printable, unsupported } from "@wavesmith/diagnostics";
import { withText } from "@wavesmith/llvm-ir";
import { isFramed } from "@wavesmith/mir-core";
import { findAdvice, type Trial } from "./advice.ts";
import { FunctionStudy, Stage, type Allocation } from "./allocation.ts";
import { withAttributes } from "./attributes.ts";
import type { AmdgpuModule } from "./figures.ts";
import { launchesOf, type Launch } from "./launch.ts";
import { FORMAT_VERSION, type Advice, type Explanation, type Figures } from "./model.ts";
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
  /** Whether to try other attributes, which compiles the input up to three more times. By default, it does. */
  readonly advice?: boolean;
  /** Whether to add the sources and each instruction's pressure, which `renderHtml` draws. */
  readonly timeline?: boolean;
  /** Gives the text of a file that the debug info names, if it can. */
  readonly readSource?: (path: string) => string | undefined;
}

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
  const { module } = own.before;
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
  const launchOf = (name: string): Launch => launches[names.indexOf(name)];
  const subjects = names.map((name) => {
    const study = new FunctionStudy({ ...own, given }, name, launchOf(name));
    return { fn: study.fn, found: study.explain(options.timeline ? fileIndex : undefined) };
  });

  const cameAllocated = module.functions.length > 0 && module.functions.every(isFramed);
  const wantsAdvice = (options.advice ?? true) && !cameAllocated;
  const tried =
    wantsAdvice && !given ? findAdvice(subjects, trialOf(text, options, own, launchOf)) : undefined;
  const adviceFor = (name: string): Advice | undefined =>
    wantsAdvice && given
      ? { goal: "compare", attributes: {}, result: new FunctionStudy(own, name, launchOf(name)).figures() }
      : tried?.get(name);
  const chosen = new Set(names);
  return {
    version: FORMAT_VERSION,
    file,
    allocator: given || cameAllocated ? "given" : "wavesmith",
    selector: own.isFromIr ? "wavesmith" : "given",
    functions: subjects.map(({ found }) => ({ ...found, advice: [adviceFor(found.name) ?? []].flat() })),
    omitted: module.functions.map(({ name }) => name).filter((name) => !chosen.has(name)),
    ...(options.timeline && { sources: files.map((name) => sources.contents(name)) }),
  };
}

function compileFor(
  text: string,
  { cpu, triple, features, language, fpContract }: ExplainOptions,
  debugInfoOf: (module: AmdgpuModule) => DebugInfo,
): Allocation {
  const { backend } = compilerFor(text, { triple });
  if (backend !== amdgpu.backend)
    throw unsupported({
      message: `only code for AMDGPU can be explained, and this is for ${backend.architectures[0]}`,
    });
  const { unallocated, module } = amdgpu.compile(text, { cpu, triple, features, language, fpContract });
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
  { before: { debug } }: Allocation,
  launchOf: (name: string) => Launch,
): Trial {
  return (changes) => {
    const figures = new Map<string, Figures>();
    try {
      const allocation = compileFor(withAttributes(text, changes), options, () => debug);
      for (const [name, wanted] of changes) {
        const { attributes } = allocation.before.get(name).ir;
        const isTaken = Object.entries(wanted).every(([key, value]) => (attributes[key] ?? null) === value);
        if (isTaken) figures.set(name, new FunctionStudy(allocation, name, launchOf(name)).figures());
      }
    } catch (error) {
      // A budget may be too small to compile with, and then it is no advice.
      if (!(error instanceof CompileError) || error.kind === "internal") throw error;
    }
    return figures;
  };
}
