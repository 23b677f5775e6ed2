/** Writes the CPU and the budget that were chosen into a text's attributes. Every line keeps its number. */
import { compilerFor } from "@wavesmith/compiler";
import { withAttributes } from "@wavesmith/explain";
import { readIrModule } from "@wavesmith/llvm-ir";
import { DEFAULT_CPU } from "../cpus.ts";
import type { Job } from "../protocol.ts";

const MIR_DOCUMENT = /^(?:---|name:)/m;
const STATED_CPU = /"target-cpu"|-mcpu\b/;

export function applyChoices({ text, cpu: chosen, budget }: Job): { text: string; cpu: string | undefined } {
  const cpu = chosen ?? (STATED_CPU.test(text) ? undefined : DEFAULT_CPU);
  const changes = MIR_DOCUMENT.test(text)
    ? changesToMir(text, cpu, budget)
    : changesToIr(text, chosen, budget);
  return { text: changes.size > 0 ? withAttributes(text, changes) : text, cpu };
}

type ChangesByFunction = Map<string, Readonly<Record<string, string | null>>>;

/** MIR's instructions were selected for one CPU, so only its budget can change. */
function changesToMir(text: string, cpu: string | undefined, budget: Job["budget"]): ChangesByFunction {
  if (Object.keys(budget).length === 0) return new Map();
  const { functions } = compilerFor(text).parse(text, { cpu: cpu ?? statedCpu(text) });
  return new Map(functions.map(({ name }) => [name, budget]));
}

function statedCpu(text: string): string | undefined {
  return /-mcpu[= ](\S+)/.exec(text)?.[1];
}

function changesToIr(text: string, cpu: string | undefined, budget: Job["budget"]): ChangesByFunction {
  const changes: ChangesByFunction = new Map();
  if (cpu === undefined && Object.keys(budget).length === 0) return changes;
  for (const { name, isDeclaration, attributes } of readIrModule(text).functions.values()) {
    if (isDeclaration) continue;
    const isMoved = cpu !== undefined && (attributes["target-cpu"] ?? cpu) !== cpu;
    // The features that clang lists are those of the CPU that it was given.
    changes.set(name, isMoved ? { ...budget, "target-cpu": cpu, "target-features": null } : budget);
  }
  return changes;
}
