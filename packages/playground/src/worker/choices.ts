/** Writes the CPU and the budget that were chosen into a text's attributes. Every line keeps its number. */
import { compilerFor, type TargetOptions } from "@wavesmith/compiler";
import { invalid, unsupported } from "@wavesmith/diagnostics";
import { withAttributes, type AttributeChanges } from "@wavesmith/explain";
import { readIrModule, type IrFunction } from "@wavesmith/llvm-ir";
import type { Job } from "../protocol.ts";

/** For a text that names none. */
const DEFAULT_CPU = "gfx1200";
/** The only one that there is assembly for. */
const DEFAULT_TRIPLE = "amdgcn-amd-amdhsa";
const MIR_DOCUMENT = /^(?:---|name:)/m;
const IR_ENTITY = /^[ \t\uFEFF]*(?:(?:define|declare|target|source_filename)\b|@\S+ =)/m;

export function applyChoices({ text, cpu, budget }: Job): { text: string; target: TargetOptions } {
  const target = targetOf(text, cpu);
  const isMir = MIR_DOCUMENT.test(text);
  if (!isMir && !IR_ENTITY.test(text))
    throw invalid({
      message: "this is neither LLVM IR nor MIR",
      hint: "make IR from HIP or OpenCL with clang -g -S -emit-llvm; Triton has it in kernel.asm['llir']",
    });
  // MIR's instructions were selected for one CPU, so only its budget can change.
  const movedTo = isMir ? undefined : cpu;
  if (movedTo === undefined && Object.keys(budget).length === 0) return { text, target };

  const definitionsIn = (each: string): IrFunction[] =>
    isMir
      ? compilerFor(each, target)
          .parse(each, target)
          .functions.map(({ ir }) => ir)
      : irDefinitions(each);
  const changes = new Map(definitionsIn(text).map((fn) => [fn.name, { ...budget, ...moving(fn, movedTo) }]));
  const changed = withAttributes(text, changes);
  for (const fn of definitionsIn(changed)) checkChanged(fn, changes.get(fn.name));
  return { text: changed, target };
}

/** What was chosen, or else what the text says in its IR or in an llc command, or else the default. */
function targetOf(text: string, chosen: string | undefined): TargetOptions {
  const flag = (name: string): string | undefined =>
    new RegExp(`^[#;].*\\s--?${name}[= ](\\S+)`, "m").exec(text)?.[1];
  const triple = /^[ \t]*target triple =/m.test(text) ? undefined : (flag("mtriple") ?? DEFAULT_TRIPLE);
  if (chosen !== undefined || text.includes('"target-cpu"')) return { triple, cpu: chosen };
  return { triple, cpu: flag("mcpu") ?? DEFAULT_CPU, features: flag("mattr") };
}

function irDefinitions(text: string): IrFunction[] {
  return [...readIrModule(text).functions.values()].filter(({ isDeclaration }) => !isDeclaration);
}

/** The features that clang lists are those of the CPU that it was given, so they go with it. */
function moving({ attributes }: IrFunction, cpu: string | undefined): AttributeChanges {
  const isMoved = cpu !== undefined && (attributes["target-cpu"] ?? cpu) !== cpu;
  return isMoved ? { "target-cpu": cpu, "target-features": null } : {};
}

function checkChanged({ name, attributes }: IrFunction, changes: AttributeChanges = {}): void {
  const missed = Object.entries(changes).find(([key, value]) => (attributes[key] ?? null) !== value);
  if (!missed) return;
  throw unsupported({
    message: `the attribute ${missed[0]} cannot be given to '${name}'`,
    hint: "the function needs a 'define' in the IR, with its whole header on one line",
  });
}
