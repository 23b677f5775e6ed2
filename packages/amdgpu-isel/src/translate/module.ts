/** From the text of a module to a graph for each of its functions. */
import {
  AMDGPU_DATA_LAYOUT,
  amdgpuTarget,
  AnnotationCheck,
  syncScopeNames,
  type AmdgpuTarget,
  type TargetOptions,
} from "@wavesmith/amdgpu-machine";
import { CompileError, Refusals } from "@wavesmith/diagnostics";
import { parseIrModule, type ParsedFunction, type ParsedModule } from "@wavesmith/llvm-ir";
import { untimed, type SelectionChoice, type Timer } from "@wavesmith/mir-core";
import { hasVariadicFunctions } from "../abi/variadics.ts";
import type { Graph } from "../graph/graph.ts";
import type { ModuleContext } from "./context.ts";
import { translateFunction } from "./function.ts";
import { inlineModule } from "./inlining/plan.ts";
import { LdsLayout } from "./memory/lds.ts";
import { Shapes } from "./shapes.ts";
import { structorKernels } from "./structors.ts";
import { functionsForOtherWaves } from "./wave-sizes.ts";

export interface TranslatedModule {
  readonly ir: ParsedModule;
  /** The IR that MIR embeds. */
  readonly irText: string;
  /** In the module's order. Each is made when it is asked for. Those that are refused are left out. */
  readonly functions: Iterable<Graph>;
}

/**
 * The options' triple overrides the module's, a function's own CPU overrides theirs, and their features come last.
 * Unless the options gather the refusals, they are thrown as one after the last function.
 */
export function translateModule(
  source: string,
  options: SelectionChoice = {},
  timer: Timer = untimed,
): TranslatedModule {
  const given = timer("parse", () => parseWithStructorKernels(source, options));
  const { refusals = new Refusals() } = options;
  const triple = options.triple ?? given.triple;
  const leftOut = functionsForOtherWaves(given, ({ attributes, location }) =>
    refusals.attempt(() =>
      targetOf(
        { attributes: { "target-cpu": attributes["target-cpu"] }, location },
        { triple, cpu: options.cpu },
      ),
    ),
  );
  const { ir, bodies, dropped, stillCalled } = timer("translate", () =>
    inlineModule(given, leftOut, refusals),
  );
  const annotations = new AnnotationCheck(ir, "selection");
  annotations.module(refusals);
  let scopeNames: string[] | undefined;
  const module: ModuleContext = {
    ir,
    annotations,
    refusals,
    leftOut,
    stillCalled,
    hasVariadicCalls: hasVariadicFunctions(ir),
    mayHaveQuads: ir.text.includes("fp128"),
    fpContract: options.fpContract ?? "on",
    shapes: new Shapes(ir.dataLayout),
    lds: timer("translate", () => new LdsLayout(ir)),
    scopeNames: () => (scopeNames ??= syncScopeNames(ir.text)),
  };
  function* functions(): Generator<Graph> {
    for (const fn of ir.functions.values()) {
      if (fn.isDeclaration || fn.linkage === "available_externally") continue;
      if (dropped.has(fn) || leftOut.has(fn.name) || options.selects?.(fn.name) === false) continue;
      const graph = refusals.attempt(() => {
        const body = bodies.get(fn) ?? timer("parse", () => fn.readBody());
        return timer("translate", () =>
          translateFunction(module, fn, body, targetOf(fn, { ...options, triple })),
        );
      });
      if (graph) yield graph;
    }
    if (!options.refusals) refusals.throwAll();
  }
  return {
    ir,
    irText: timer("parse", () => withoutComments(ir.text)),
    functions: { [Symbol.iterator]: functions },
  };
}

function parseWithStructorKernels(source: string, { bitcode }: SelectionChoice): ParsedModule {
  const parse = (text: string): ParsedModule =>
    parseIrModule(text, { dataLayout: AMDGPU_DATA_LAYOUT, bitcode });
  const given = parse(source);
  const kernels = structorKernels(given);
  return kernels === "" ? given : parse(source + kernels);
}

function targetOf(
  { attributes, location }: Pick<ParsedFunction, "attributes" | "location">,
  { triple, cpu, features }: TargetOptions,
): AmdgpuTarget {
  try {
    const allFeatures = [attributes["target-features"], features].filter(Boolean).join(",");
    return amdgpuTarget({ triple, cpu: attributes["target-cpu"] ?? cpu, features: allFeatures });
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    // IR is valid whatever CPU and features it names, so only the options can be at fault.
    const isFromIr = (attributes["target-cpu"] ?? attributes["target-features"]) !== undefined && !features;
    throw new CompileError(
      isFromIr ? "unsupported" : error.kind,
      error.diagnostics.map((diagnostic) => ({ location, ...diagnostic })),
    );
  }
}

/** A test's CHECK lines would match themselves in the MIR. Each line stays, so that line numbers hold. */
function withoutComments(text: string): string {
  let result = "";
  let copied = 0;
  let quote = text.indexOf('"');
  for (let mark = text.indexOf(";"); mark >= 0;) {
    let next: number;
    if (quote >= 0 && quote < mark) next = text.indexOf('"', quote + 1) + 1 || quote + 1;
    else {
      result += text.slice(copied, mark);
      const end = text.indexOf("\n", mark);
      next = copied = end < 0 ? text.length : end;
    }
    if (quote >= 0 && quote < next) quote = text.indexOf('"', next);
    if (mark < next) mark = text.indexOf(";", next);
  }
  return result + text.slice(copied);
}
