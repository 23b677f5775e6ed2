/** What selection, and the passes after it, both ask of registers. */
import type { AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { RegisterFlag, virtual, type VirtualOperand } from "@wavesmith/mir-core";
import type { RegisterClass } from "@wavesmith/register-info";

export function defOf(register: number): VirtualOperand {
  return virtual(register, RegisterFlag.Def);
}

export function isScalarClass(target: AmdgpuTarget, { banks }: RegisterClass): boolean {
  return !banks.includes(target.banks.vgpr) && !banks.includes(target.banks.agpr);
}
