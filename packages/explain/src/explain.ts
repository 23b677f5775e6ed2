import { withText } from "@wavesmith/llvm-ir";
import { isFramed } from "@wavesmith/mir-core";
import { findAdvice, type Counsel } from "./advice.ts";
import { FunctionStudy, type Allocation } from "./allocation.ts";
import { CallGraph } from "./callees.ts";
import { allocationOf, scheduleLoops, trialOf } from "./compilation.ts";
import { bySpills, totalSpills } from "./figures.ts";
import { checkCounterparts, readAllocated } from "./given-allocation.ts";
import { hotLoopOf } from "./hot-loop.ts";
import { launchesOf, type Launch } from "./launch.ts";
import { FORMAT_VERSION, type Explanation, type SpillingCallee } from "./model.ts";
import { Sources } from "./names/sources.ts";
import type { ExplainOptions } from "./options.ts";
import { matchingFunctions, usualFunctions } from "./selection.ts";

/** Compiles LLVM IR or MIR for AMDGPU, and explains each function's registers. Throws a `CompileError`. */
export function explain(input: string | Uint8Array, options: ExplainOptions = {}): Explanation {
  return withText(input, (text) => explainText(text, options));
}

function explainText(text: string, options: ExplainOptions): Explanation {
  const { file = "<input>", readSource = (): undefined => undefined } = options;
  const sources = new Sources(readSource);
  sources.open(file, { text });
  const own = allocationOf(text, options, file, sources);
  const given =
    options.allocated === undefined ? undefined : readAllocated(options.allocated, own, options, sources);
  const { module, debug, defined } = own.before;
  const names = options.functions ? matchingFunctions(own.before, options.functions) : usualFunctions(module);
  if (given) checkCounterparts(names, own.before, given);

  const launches = launchesOf(
    module,
    names.map((name) => own.before.get(name)),
    options.dynamicLds,
  );
  const studies = new Studies({ ...own, given }, launches);
  const fileIndex = options.timeline ? (name: string): number => sources.indexOf(name) : undefined;
  const subjects = names
    .map((name) => studies.of(name))
    .map((study) => ({ fn: study.fn, found: study.explain(fileIndex) }));

  const cameAllocated = module.functions.length > 0 && module.functions.every(isFramed);
  let counsel: readonly Counsel[];
  if (options.advice === false || cameAllocated) counsel = names.map(() => ({ advice: [] }));
  else if (given) counsel = names.map((name) => comparison(new FunctionStudy(own, name, launches.get(name))));
  else counsel = findAdvice(subjects, debug.language, trialOf(text, options, own, launches));

  const isOwn = !given && !cameAllocated;
  const scheduled = isOwn ? scheduleLoops(own.own, names, studies.calls) : undefined;
  const functions = subjects.map(({ found }, at) => {
    const late = scheduled?.get(found.name);
    const hotLoop = late && hotLoopOf(late, found.occupancy, debug);
    return {
      ...found,
      spillingCallees: studies.spillingCallees(found.name),
      ...counsel[at],
      ...(hotLoop && { hotLoop }),
    };
  });
  return {
    version: FORMAT_VERSION,
    file,
    allocator: isOwn ? "wavesmith" : "given",
    selector: own.isFromIr ? "wavesmith" : "given",
    language: debug.language,
    debugInfo: debug.level,
    functions,
    omitted: defined.filter((name) => !launches.has(name)),
    ...(options.timeline && { sources: sources.indexed() }),
  };
}

function comparison(study: FunctionStudy): Counsel {
  return { advice: [{ goal: "compare", attributes: {}, change: "", result: study.figures() }] };
}

/** Each function is studied once, whether it is asked for or only called. */
class Studies {
  readonly calls: CallGraph;
  private readonly known = new Map<string, FunctionStudy>();

  constructor(
    private readonly allocation: Allocation,
    private readonly launches: ReadonlyMap<string, Launch>,
  ) {
    this.calls = new CallGraph((allocation.given ?? allocation.own).module);
  }

  of(name: string): FunctionStudy {
    const study = this.known.get(name) ?? new FunctionStudy(this.allocation, name, this.launches.get(name));
    this.known.set(name, study);
    return study;
  }

  /** One that may never be called is not worth a mention for the registers that it saves. */
  spillingCallees(caller: string): SpillingCallee[] {
    const { before } = this.allocation;
    return this.calls
      .reachedFrom(caller)
      .filter(({ name, isCertain }) => before.has(name) && (isCertain || this.of(name).spillsOwnValues()))
      .map(({ name, isCertain }) => ({
        name,
        displayName: before.displayName(name),
        spills: this.of(name).figures().spills,
        isCertain,
      }))
      .filter((each) => totalSpills(each) > 0)
      .sort((a, b) => bySpills(b, a));
  }
}
