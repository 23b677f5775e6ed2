import type { AmdgpuFunction, AmdgpuFunctionInfo, TargetOptions } from "@wavesmith/amdgpu-machine";
import { CompileError } from "@wavesmith/diagnostics";
import type { MachineModule } from "@wavesmith/mir-core";
import { lowerControlFlow } from "./flow/lower.ts";
import type { Graph } from "./graph/graph.ts";
import { promoteVariables } from "./graph/variables.ts";
import { optimize } from "./optimize/optimize.ts";
import { selectInstructions } from "./select/select.ts";
import { translateModule } from "./translate/module.ts";

/** Selects instructions for every function of a module of LLVM IR, and gives SSA MIR. Throws a `CompileError`. */
export function selectModule(text: string, options: TargetOptions = {}): MachineModule<AmdgpuFunctionInfo> {
  const { ir, irText, functions } = translateModule(text, options);
  return { ir, irText, functions: Array.from(functions, selectFunction) };
}

function selectFunction(graph: Graph): AmdgpuFunction {
  try {
    promoteVariables(graph);
    optimize(graph);
    lowerControlFlow(graph);
    return selectInstructions(graph);
  } catch (cause) {
    if (cause instanceof CompileError) throw cause;
    const { name, line } = graph.fn;
    const message = `selection for function '${name}' crashed: ${cause instanceof Error ? cause.message : String(cause)}`;
    throw new CompileError("internal", [{ message, location: { line } }], { cause });
  }
}
