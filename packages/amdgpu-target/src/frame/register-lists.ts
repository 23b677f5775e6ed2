/** The registers among which frame code chooses, lowest first, so that it seldom raises a function's count. */
import type { PhysicalRegister } from "@wavesmith/register-info";
import { namedVgprs, scalarFile } from "../abi/register-files.ts";
import type { AmdgpuTarget } from "../target.ts";

export interface RegisterLists {
  readonly sgprs: readonly PhysicalRegister[];
  readonly vgprs: readonly PhysicalRegister[];
  readonly agprs: readonly PhysicalRegister[];
}

const AGPRS = 256;

const listsByTarget = new WeakMap<AmdgpuTarget, RegisterLists>();

/** Every plain register that the CPU has. */
export function registerLists(target: AmdgpuTarget): RegisterLists {
  let lists = listsByTarget.get(target);
  if (!lists) {
    const sgprs = scalarFile(target).addressable;
    const vgprs = namedVgprs(target);
    const agprs = target.has("mai-insts") ? AGPRS : 0;
    lists = {
      sgprs: Array.from({ length: sgprs }, (_, index) => target.sgpr(index)),
      vgprs: Array.from({ length: vgprs }, (_, index) => target.vgpr(index)),
      agprs: Array.from({ length: agprs }, (_, index) => target.agpr(index)),
    };
    listsByTarget.set(target, lists);
  }
  return lists;
}

/** The aligned SGPR tuples of this many dwords among the first `count` SGPRs. */
export function sgprTuples(target: AmdgpuTarget, count: number, dwords: number): PhysicalRegister[] {
  return Array.from({ length: Math.floor(count / dwords) }, (_, index) =>
    target.sgpr(index * dwords, dwords),
  );
}
