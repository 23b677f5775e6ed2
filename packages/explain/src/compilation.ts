/** All the compiling that a report takes. */
import { isEntryPoint, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { amdgpu, compilerFor } from "@wavesmith/compiler";
import { CompileError, matchesSymbol, unsupported } from "@wavesmith/diagnostics";
import { registerMaskOf } from "@wavesmith/mir-core";
import type { Outcome, Trial } from "./advice.ts";
import { FunctionStudy, Stage, type Allocation } from "./allocation.ts";
import { withAttributes, type AttributeChanges } from "./attributes.ts";
import type { CallGraph } from "./callees.ts";
import type { AmdgpuModule } from "./figures.ts";
import { hasLoop } from "./hot-loop.ts";
import type { Launch } from "./launch.ts";
import { DebugInfo } from "./names/debug-info.ts";
import type { Sources } from "./names/sources.ts";
import type { ExplainOptions } from "./options.ts";

type Stages = Record<"unallocated" | "module", AmdgpuModule>;

/** Compiles the functions that are asked for, and all the rest if those depend on any. */
export function allocationOf(
  text: string,
  options: ExplainOptions,
  file: string,
  sources: Sources,
): Allocation {
  const { backend } = compilerFor(text, { triple: options.triple });
  if (backend !== amdgpu.backend)
    throw unsupported({
      message: `only code for AMDGPU can be explained, and this is for ${backend.architectures[0]}`,
    });
  const stages = (options.compiled as Stages | undefined) ?? compileAsked(text, options);
  return withDebugInfo(stages, new DebugInfo(stages.unallocated, file, sources));
}

function compileAsked(text: string, options: ExplainOptions): Stages {
  const { functions: patterns } = options;
  if (!patterns) return compileSome(text, options);
  const isAsked = (name: string): boolean => patterns.some((pattern) => matchesSymbol(name, pattern));
  const asked = compileSome(text, options, isAsked);
  const isEnough = !isFromIr(asked.unallocated) || asked.unallocated.functions.every(standsAlone);
  return isEnough ? asked : compileSome(text, options);
}

function compileSome(
  text: string,
  { cpu, triple, features, language, fpContract }: ExplainOptions,
  selects?: (name: string) => boolean,
): Stages {
  return amdgpu.compile(text, { cpu, triple, features, language, fpContract, selects });
}

/** A kernel that calls nothing gets the same code whatever else is compiled. */
function standsAlone(fn: AmdgpuFunction): boolean {
  return (
    isEntryPoint(fn) &&
    !fn.blocks.some(({ instructions }) => instructions.some((each) => registerMaskOf(each)))
  );
}

/** MIR's IR is only a piece of its text, which starts at some line. */
function isFromIr({ irText, irLine }: AmdgpuModule): boolean {
  return irText !== undefined && irLine === undefined;
}

function withDebugInfo({ unallocated, module }: Stages, debug: DebugInfo): Allocation {
  return {
    isFromIr: isFromIr(unallocated),
    before: new Stage(unallocated, debug),
    own: new Stage(module, debug),
  };
}

export function trialOf(
  text: string,
  options: ExplainOptions,
  { before }: Allocation,
  launches: ReadonlyMap<string, Launch>,
): Trial {
  const outcomesOf = (changes: ReadonlyMap<string, AttributeChanges>): [string, Outcome][] => {
    const isApart = [...changes.keys()].every((name) => standsAlone(before.get(name)));
    const stages = compileSome(
      withAttributes(text, changes),
      options,
      isApart ? (name) => changes.has(name) : undefined,
    );
    const allocation = withDebugInfo(stages, before.debug);
    return [...changes].flatMap(([name, wanted]): [string, Outcome][] => {
      const { attributes } = allocation.before.get(name).ir;
      if (Object.entries(wanted).some(([key, value]) => (attributes[key] ?? null) !== value)) return [];
      const study = new FunctionStudy(allocation, name, launches.get(name));
      return [[name, { figures: study.figures(), peaks: () => study.peaks() }]];
    });
  };
  // A budget may be too small to compile with. That is then no advice, but the other kernels' still may be.
  const attempt = (changes: readonly [string, AttributeChanges][]): [string, Outcome][] => {
    try {
      return outcomesOf(new Map(changes));
    } catch (error) {
      if (!(error instanceof CompileError) || error.kind === "internal") throw error;
      const half = Math.floor(changes.length / 2);
      return half === 0 ? [] : [changes.slice(0, half), changes.slice(half)].flatMap(attempt);
    }
  };
  return (changes) => new Map(attempt([...changes]));
}

/** Those of the functions that have loops, with their instructions in their final order. */
export function scheduleLoops(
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
