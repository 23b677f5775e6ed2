/** Reconciles the CPU that was asked for with the one that a text names. */
import { invalid, printable, unsupported } from "@wavesmith/diagnostics";
import type { Backend, FeatureChange, MachineFunction, MachineModule } from "@wavesmith/mir-core";
import type { TargetOptions } from "./options.ts";

const CPU_ATTRIBUTE = /("target-cpu"\s*=\s*")([^"]*)"/g;

/** The options with a plain CPU. The settings that followed its name have joined the features. */
export function withPlainCpu(backend: Backend, { triple, cpu: id, features }: TargetOptions): TargetOptions {
  const { cpu, settings } = parseCpu(backend, id);
  if (id === undefined || settings.length === 0) return { triple, cpu, features };
  const clash = contradiction(settings, features);
  if (clash) {
    throw invalid({
      message: `the features have ${clash}, and the CPU is ${id}`,
      hint: "leave one of them out",
    });
  }
  const added = settings.map(({ feature, enabled }) => `${enabled ? "+" : "-"}${feature}`);
  return { triple, cpu, features: [features, ...added].filter(Boolean).join(",") };
}

/** Code that was made for one setting may be wrong under the other. */
export function checkSettings(backend: Backend, { functions }: MachineModule, id: string | undefined): void {
  if (id === undefined) return;
  const { settings } = parseCpu(backend, id);
  for (const { name, ir, line } of functions) {
    const clash = contradiction(settings, ir.attributes["target-features"]);
    if (!clash) continue;
    throw invalid({
      message: `'${printable(name)}' has ${clash} in its "target-features", and the CPU is ${id}`,
      location: { line },
      hint: `leave the setting out, or make the IR for ${id}`,
    });
  }
}

/** IR whose functions name the wanted CPU, where it is a sibling of their own. */
export function retargeted({ cpuNames }: Backend, text: string, wanted: string | undefined): string {
  if (!cpuNames || !wanted) return text;
  return text.replace(CPU_ATTRIBUTE, (attribute, opening: string, own: string) =>
    own !== wanted && cpuNames.siblings(own).includes(wanted) ? `${opening}${wanted}"` : attribute,
  );
}

/** Code for a CPU that nobody chose, or for another than the one asked for, would be of no use. */
export function checkCpu(backend: Backend, fn: MachineFunction, id: string | undefined, isIr = false): void {
  const { name, ir, line, target } = fn;
  const own = ir.attributes["target-cpu"];
  const { cpu: wanted } = parseCpu(backend, id);
  if (target.cpu === "") {
    const message = `the text does not say which CPU '${name}' is for`;
    if (own === "") throw unsupported({ message, location: { line }, hint: 'remove its empty "target-cpu"' });
    throw invalid({ message, location: { line }, hint: "name one with --cpu" });
  }
  if (!own || !wanted || own === wanted) return;
  if (!isIr) {
    const message = `the instructions of '${name}' were selected for ${own}, not for ${wanted}`;
    throw invalid({ message, location: { line }, hint: `leave the CPU out, or make the MIR for ${wanted}` });
  }
  const served = [own, ...(backend.cpuNames?.siblings(own) ?? [])].join(", ");
  throw invalid({
    message: `the IR of '${name}' was made for ${own}, not for ${wanted}`,
    location: { line },
    hint: `make the IR for ${wanted}; this IR compiles for ${served}`,
  });
}

function parseCpu(
  { cpuNames }: Backend,
  id: string | undefined,
): { cpu: string | undefined; settings: readonly FeatureChange[] } {
  return id !== undefined && cpuNames ? cpuNames.parse(id) : { cpu: id, settings: [] };
}

/** The word of a feature string that has the last say on a setting, if it says the opposite. */
function contradiction(settings: readonly FeatureChange[], features = ""): string | undefined {
  for (const { feature, enabled } of settings) {
    const last = features.split(",").findLast((word) => word.slice(1) === feature);
    if (last?.startsWith(enabled ? "-" : "+")) return last;
  }
  return undefined;
}
