import { reportModule } from "@wavesmith/amdgpu-machine";
import type { FunctionReport } from "@wavesmith/compiler";
import { resourcesOf, type AmdgpuModule } from "./figures.ts";
import { launchesOf, totalLds, type Launch } from "./launch.ts";
import { usualFunctions } from "./selection.ts";

/** The compiler's figures of a function, and what its launch adds. */
export type LaunchReport = FunctionReport & Launch;

/**
 * The figures of the functions that `explain` would report on, with an occupancy that counts dynamic LDS.
 * The module has its frames, and nothing is compiled.
 */
export function reportsAtLaunch(module: AmdgpuModule, dynamicLds?: number): LaunchReport[] {
  const names = new Set(usualFunctions(module));
  const launches = launchesOf(
    module,
    module.functions.filter(({ name }) => names.has(name)),
    dynamicLds,
  );
  return reportModule(module).flatMap((report, at) => {
    const fn = module.functions[at];
    const launch = launches.get(fn.name);
    return launch
      ? { ...report, ...launch, occupancy: resourcesOf(module, fn, totalLds(fn, launch)).occupancy }
      : [];
  });
}
