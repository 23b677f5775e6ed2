import { reportModule } from "@wavesmith/amdgpu-machine";
import type { FunctionReport } from "@wavesmith/compiler";
import { resourcesOf, type AmdgpuModule } from "./figures.ts";
import { launchesOf, totalLds, type Launch } from "./launch.ts";

/** The compiler's figures of a function, and what its launch adds. */
export type LaunchReport = FunctionReport & Launch;

/** The figures of each function of a framed module, with an occupancy that counts dynamic LDS. It compiles nothing. */
export function reportsAtLaunch(module: AmdgpuModule, dynamicLds?: number): LaunchReport[] {
  const { functions } = module;
  const launches = launchesOf(module, functions, dynamicLds);
  return reportModule(module).map((report, at) => {
    const launch = launches.get(report.name) ?? { hasDynamicLds: false };
    const { occupancy } = resourcesOf(module, functions[at], totalLds(functions[at], launch));
    return { ...report, ...launch, occupancy };
  });
}
