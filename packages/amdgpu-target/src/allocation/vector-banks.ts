/** Decides, for each value whose class allows both, between the VGPRs and the AGPRs. */
import { amdgpu, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import type { Operand } from "@wavesmith/mir-core";
import type { RegisterBank } from "@wavesmith/register-info";

/**
 * The numbers of the virtual registers that go to the AGPRs: those that must, and those that may
 * and are copied only to and from AGPRs. Any other can still end up in one by being spilled.
 */
export function agprValues(fn: AmdgpuFunction): Set<number> {
  const target = amdgpu(fn);
  const { vgpr, agpr } = target.banks;
  const values = new Set<number>();
  if (!target.has("mai-insts")) return values;

  const banksOf = (operand: Operand): readonly RegisterBank[] => {
    if (operand.kind === "physical") return [operand.register.bank];
    return (operand.kind === "virtual" && fn.virtualRegisters[operand.register]?.class?.banks) || [];
  };
  const staysInVgprs = new Set<number>();
  const vote = (operand: Operand, partner: Operand): void => {
    if (operand.kind !== "virtual" || !banksOf(operand).includes(agpr) || !banksOf(operand).includes(vgpr))
      return;
    const partnerBanks = banksOf(partner);
    if (!partnerBanks.includes(vgpr) && partnerBanks.includes(agpr)) values.add(operand.register);
    else staysInVgprs.add(operand.register);
  };
  for (const { instructions } of fn.blocks) {
    for (const { opcode, operands } of instructions) {
      if (opcode !== "COPY") continue;
      vote(operands[0], operands[1]);
      vote(operands[1], operands[0]);
    }
  }
  for (const register of staysInVgprs) values.delete(register);
  fn.virtualRegisters.forEach((each, register) => {
    if (each?.class?.banks.includes(agpr) && !each.class.banks.includes(vgpr)) values.add(register);
  });
  return values;
}
