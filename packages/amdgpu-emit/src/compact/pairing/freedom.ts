/** Which VGPRs a function may give to other values after its frame is final, at no cost. */
import {
  amdgpu,
  calleeSavedRegisters,
  hasUnifiedAgprs,
  maxVgprsForWaves,
  wavesAllowedByGroups,
  reservedRegisters,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
} from "@wavesmith/amdgpu-machine";
import { isDebug, RegisterFlag, type Instruction } from "@wavesmith/mir-core";
import { endUnit, RegisterSet } from "@wavesmith/register-info";

export interface Freedom {
  /** By the VGPR's number. */
  readonly isUsable: readonly boolean[];
  /** One more than the last VGPR in use. Those from here on are taken last. */
  top: number;
}

/**
 * A kernel may take all that leave it as many waves. Any other function keeps to those that it writes anyway and need
 * not preserve, since its callers count on the rest. Nothing is usable if the live-in lists cannot be trusted.
 */
export function freedomOf(fn: AmdgpuFunction): Freedom {
  const target = amdgpu(fn);
  const { vgpr, agpr } = target.banks;
  const written = new RegisterSet(target.registers.unitCount);
  let end = vgpr.firstUnit;
  // AGPRs may share the file, and a callee may have some.
  let mayHaveAgprs = hasUnifiedAgprs(target) && fn.frame.hasCalls;
  for (const { instructions } of fn.blocks)
    for (const instruction of instructions) {
      if (isDebug(instruction)) continue;
      const { operands } = instruction;
      for (let at = 0; at < operands.length; at++) {
        const operand = operands[at];
        if (operand.kind !== "physical") continue;
        mayHaveAgprs ||= operand.register.bank === agpr;
        if (operand.register.bank !== vgpr) continue;
        end = Math.max(end, endUnit(operand.register));
        if (operand.flags & RegisterFlag.Def && operand.flags & RegisterFlag.Renamable)
          written.add(operand.register);
      }
    }
  const top = Math.ceil((end - vgpr.firstUnit) / UNITS_PER_DWORD);
  const { isEntryFunction } = fn.info;
  const most = isEntryFunction && !mayHaveAgprs ? mostAtSameOccupancy(fn, top) : top;
  const kept = reservedRegisters(fn).clone().addAll(calleeSavedRegisters(fn));
  const isUsable: boolean[] = [];
  for (let index = 0; index < Math.min(most, vgpr.unitCount / UNITS_PER_DWORD); index++) {
    const unit = vgpr.firstUnit + index * UNITS_PER_DWORD;
    const isOwn = isEntryFunction || (written.hasUnit(unit) && written.hasUnit(unit + 1));
    isUsable.push(fn.properties.tracksRegLiveness && isOwn && !kept.hasUnit(unit));
  }
  return { isUsable, top };
}

function mostAtSameOccupancy(fn: AmdgpuFunction, used: number): number {
  let waves = wavesAllowedByGroups(fn, fn.info.ldsSize);
  while (waves > 1 && maxVgprsForWaves(fn, waves) < used) waves--;
  return Math.max(used, maxVgprsForWaves(fn, waves));
}

/** Whether an instruction that writes exec may switch on lanes that the control flow has stopped. */
export function invitesGuests({ opcode, operands }: Instruction): boolean {
  return (
    /^S_(NOT|WQM)_|STRICT/.test(opcode) ||
    (opcode.startsWith("S_") && operands.some(({ kind }) => kind === "immediate"))
  );
}
