import type { AmdgpuFunction, AmdgpuFunctionInfo } from "@wavesmith/amdgpu-machine";
import { Refusals } from "@wavesmith/diagnostics";
import { untimed, type MachineModule, type SelectionChoice, type Timer } from "@wavesmith/mir-core";
import { blame } from "@wavesmith/mir-core/internal";
import { graphPasses } from "./graph-passes.ts";
import type { Graph } from "./graph/graph.ts";
import { selectInstructions } from "./select/select.ts";
import { translateModule } from "./translate/module.ts";

export interface SelectOptions extends SelectionChoice {
  readonly timer?: Timer;
}

/** Selects instructions for every function of a module of LLVM IR, and gives SSA MIR. Throws a `CompileError`. */
export function selectModule(
  text: string,
  { timer = untimed, ...target }: SelectOptions = {},
): MachineModule<AmdgpuFunctionInfo> {
  const select = (refusals: Refusals): MachineModule<AmdgpuFunctionInfo> => {
    const { ir, irText, functions } = translateModule(text, { ...target, refusals }, timer);
    return {
      ir,
      irText,
      functions: refusals.each(functions, (graph) => selectFunction(graph, timer)),
    };
  };
  return target.refusals ? select(target.refusals) : Refusals.gather(select);
}

function selectFunction(graph: Graph, timer: Timer): AmdgpuFunction {
  const step = <Result>(name: string, run: (graph: Graph) => Result): Result =>
    blame(`pass '${name}' on function '${graph.fn.name}'`, graph.fn.line, () =>
      timer(name, () => run(graph)),
    );
  for (const { name, run } of graphPasses) step(name, run);
  return step("select-instructions", selectInstructions);
}
