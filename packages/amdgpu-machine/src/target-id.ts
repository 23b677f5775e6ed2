/** Target ids, such as `gfx90a:sramecc+:xnack-`, and moving IR from one CPU to a sibling. */
import { invalid, printable } from "@wavesmith/diagnostics";
import type { CpuNames, FeatureChange } from "@wavesmith/mir-core";
import { takesIrFor } from "./processors/generic-targets.ts";
import { EMITTED_PROCESSORS, processorNamed } from "./processors/table.ts";
import { processorTable } from "./subtarget.ts";

/** The features that a target id may set, in the order in which it is written. */
export const TARGET_ID_FEATURES = ["sramecc", "xnack"] as const;

export const amdgpuCpuNames: CpuNames = { parse: parseTargetId, siblings };

function parseTargetId(id: string): { cpu: string; settings: FeatureChange[] } {
  const [cpu, ...words] = id.split(":");
  const settings: FeatureChange[] = [];
  if (id === "") return { cpu, settings };
  const refusal = (fault: string, hint: string): Error =>
    invalid({ message: `the target id '${printable(id)}' ${fault}`, hint });
  if (cpu === "") throw refusal("names no CPU", "write it as in gfx90a:sramecc+:xnack-");
  // This also refuses a CPU that does not exist.
  const features = processorTable().features(cpu);
  const known = TARGET_ID_FEATURES.filter((feature) => features.has(`${feature}-support`));
  const choices =
    known.length > 0
      ? `${cpu} takes ${known.map((feature) => `:${feature}+ or :${feature}-`).join(", and ")}`
      : `${cpu} has no settings`;
  for (const word of words) {
    const feature = TARGET_ID_FEATURES.find((each) => word === `${each}+` || word === `${each}-`);
    if (!feature) throw refusal(`has '${printable(word)}', which is not a setting`, choices);
    if (!known.includes(feature)) throw refusal(`sets ${feature}, which ${cpu} lacks`, choices);
    if (settings.some((each) => each.feature === feature)) throw refusal(`sets ${feature} twice`, "keep one");
    settings.push({ feature, enabled: word.endsWith("+") });
  }
  return { cpu, settings };
}

function siblings(cpu: string): string[] {
  const origin = processorNamed(cpu);
  return EMITTED_PROCESSORS.filter((each) => origin && each !== origin && takesIrFor(each, origin)).map(
    ({ name }) => name,
  );
}
