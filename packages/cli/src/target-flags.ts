/** The flags with which `compile`, `check` and `explain` are told what the code is for. */
import type { TargetOptions } from "@wavesmith/compiler";
import type { Arguments, Flag } from "./flags.ts";

export const TARGET_FLAGS: readonly Flag[] = [
  { name: "cpu", value: "CPU", help: "Such as gfx942 or gfx90a:xnack- (default: what the file says)" },
  { name: "triple", value: "TRIPLE", help: "Such as amdgcn-amd-amdhsa (default: what the file says)" },
  { name: "features", value: "+A,-B", isList: true, help: "Added to those that the file gives" },
];

export function targetOptions(given: Arguments): TargetOptions {
  return { cpu: given.value("cpu"), triple: given.value("triple"), features: given.value("features") };
}
