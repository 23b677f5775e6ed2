/** What a module's metadata says of its kernels. */
import { scalarFile, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";

export interface Kernel {
  readonly vgprs: number;
  readonly sgprs: number;
  readonly ldsBytes: number;
  readonly largestGroup: number;
}

export function readKernels(assembly: string): Map<string, Kernel> {
  const entries = assembly
    .split("\namdhsa.kernels:")
    .slice(1)
    .flatMap((list) => list.split(/^ {2}-(?= \.)/m).slice(1));
  return new Map(
    entries.map((entry) => {
      const field = (name: string): string =>
        new RegExp(`^ {4}\\.${name}: +(\\S+)`, "m").exec(`   ${entry}`)?.[1] ?? "";
      const [vgprs, sgprs, ldsBytes, largestGroup] = [
        "vgpr_count",
        "sgpr_count",
        "group_segment_fixed_size",
        "max_flat_workgroup_size",
      ].map((name) => Number(field(name)));
      return [field("name"), { vgprs, sgprs, ldsBytes, largestGroup }];
    }),
  );
}

/** The waves on a SIMD that a kernel's SGPRs and its static LDS allow, in its largest work-groups. */
export function wavesBesideVgprs(target: AmdgpuTarget, kernel: Kernel): number {
  const { executionUnits, ldsBytes, isPaired } = target.processor.computeUnit;
  const units = isPaired ? 2 : 1;
  const groups = Math.floor((units * ldsBytes) / Math.max(kernel.ldsBytes, 1));
  const byLds = Math.ceil(
    (groups * Math.ceil(kernel.largestGroup / target.waveSize)) / (units * executionUnits),
  );
  return Math.max(1, Math.min(byLds, scalarFile(target).wavesWith(kernel.sgprs)));
}
