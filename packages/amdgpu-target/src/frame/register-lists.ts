/** The registers among which frame code chooses, lowest first, so that it seldom raises a function's count. */
import {
  AGPR_COUNT,
  namedVgprs,
  perTarget,
  perTargetAndKey,
  scalarFile,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import type { PhysicalRegister } from "@wavesmith/register-info";

export interface RegisterLists {
  readonly sgprs: readonly PhysicalRegister[];
  readonly vgprs: readonly PhysicalRegister[];
  readonly agprs: readonly PhysicalRegister[];
}

/** Every plain register that the CPU has. */
export const registerLists = perTarget((target): RegisterLists => ({
  sgprs: Array.from({ length: scalarFile(target).addressable }, (_, index) => target.sgpr(index)),
  vgprs: Array.from({ length: namedVgprs(target) }, (_, index) => target.vgpr(index)),
  agprs: Array.from({ length: target.has("mai-insts") ? AGPR_COUNT : 0 }, (_, index) => target.agpr(index)),
}));

const allSgprTuples = perTargetAndKey((target, dwords: number) =>
  Array.from({ length: Math.floor(scalarFile(target).addressable / dwords) }, (_, index) =>
    target.sgpr(index * dwords, dwords),
  ),
);

/** The aligned SGPR tuples of this many dwords among the first `count` SGPRs. */
export function sgprTuples(target: AmdgpuTarget, count: number, dwords: number): PhysicalRegister[] {
  return allSgprTuples(target, dwords).slice(0, Math.floor(count / dwords));
}
