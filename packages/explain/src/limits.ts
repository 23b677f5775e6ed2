/** The resources that hold a function's occupancy down. */
import {
  amdgpu,
  scalarFile,
  vectorFileOf,
  vectorFootprint,
  wavesAllowedByGroups,
  waveSlots,
  wavesPerUnit,
  workGroupSizes,
  type AmdgpuFunction,
  type Resources,
} from "@wavesmith/amdgpu-machine";
import { Attribute, supposing } from "./attributes.ts";
import { calleesOf } from "./callees.ts";
import { settingOf } from "./language.ts";
import type { Language, Limit } from "./model.ts";

export function explainLimits(
  fn: AmdgpuFunction,
  used: Resources,
  ldsBytes: number,
  all: ReadonlyMap<string, Resources>,
  language: Language,
): Limit[] {
  const target = amdgpu(fn);
  const scalars = scalarFile(target);
  const vectors = vectorFileOf(fn);
  const callees = calleesOf(fn);
  const registerLimit = (resource: "sgpr" | "vgpr", countOf: (of: Resources) => number): Limit => {
    const file = resource === "sgpr" ? scalars : vectors;
    const callee = callees.find((name) => {
      const own = all.get(name);
      return own && countOf(own) === countOf(used);
    });
    const limit = amountLimit(resource, countOf(used), used.occupancy, (count) => file.wavesWith(count));
    return callee === undefined ? limit : { ...limit, callee };
  };
  const limits = [
    registerLimit("vgpr", ({ vgprs, agprs }) => vectorFootprint(fn, vgprs, agprs)),
    registerLimit("sgpr", ({ sgprs }) => sgprs),
  ];

  const byGroupSize = wavesAllowedByGroups(fn, 0);
  const lds = amountLimit("lds", ldsBytes, used.occupancy, (bytes) => wavesAllowedByGroups(fn, bytes));
  if (lds.waves < byGroupSize) limits.push(lds);
  limits.push({ resource: "work-group-size", used: workGroupSizes(fn).max, waves: byGroupSize });

  // A function that wants fewer waves than fit asks for more registers than it uses.
  const wanted = wavesPerUnit(fn).max;
  if (wanted < wavesPerUnit(supposing(fn, { [Attribute.waves]: null })).max) {
    const waves = Math.min(
      scalars.wavesWith(scalars.fewestFor(wanted)),
      vectors.wavesWith(vectors.fewestFor(wanted)),
    );
    const setting = settingOf(language, fn, Attribute.waves, fn.ir.attributes[Attribute.waves] ?? "");
    limits.push({ resource: "waves-per-eu", used: wanted, waves, setting });
  }
  return limits.filter(({ waves }) => waves < waveSlots(target)).sort((a, b) => a.waves - b.waves);
}

/** `wavesWith` never rises with the amount. */
function amountLimit(
  resource: Limit["resource"],
  used: number,
  occupancy: number,
  wavesWith: (amount: number) => number,
): Limit {
  const waves = wavesWith(used);
  if (waves > occupancy || wavesWith(0) <= waves) return { resource, used, waves };
  let [enough, tooMuch] = [0, used];
  while (tooMuch - enough > 1) {
    const middle = Math.floor((enough + tooMuch) / 2);
    if (wavesWith(middle) > waves) enough = middle;
    else tooMuch = middle;
  }
  return { resource, used, waves, shed: used - enough, wavesAfter: wavesWith(enough) };
}
