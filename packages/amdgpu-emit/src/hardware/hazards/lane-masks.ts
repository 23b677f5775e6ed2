/**
 * On gfx11 in wave64, a write to an SGPR that a VALU instruction last read as a lane mask must be waited
 * for before the register is read again. The wait goes straight after the write.
 */
import { registerOf, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { isImplicit } from "@wavesmith/mir-core";
import { overlaps, type RegisterSet } from "@wavesmith/register-info";
import { isPlainScalar, Kind, resultOf } from "../facts.ts";
import { AluField } from "./alu-wait.ts";
import { registerNamed } from "./rule.ts";
import type { InstructionRecord } from "./recent.ts";

/** Updates the registers that were last read as masks. Gives the `AluField` bits to wait for after the instruction. */
export function trackMasks(target: AmdgpuTarget, masks: RegisterSet, record: InstructionRecord): number {
  const { instruction, kind } = record;
  let fields = 0;
  for (const operand of instruction.operands) {
    const register = resultOf(operand);
    if (operand.kind !== "physical" || !register || !isPlainScalar(target, register)) continue;
    const isVcc = overlaps(register, target.vcc);
    if (isImplicit(operand) && !isVcc) continue;
    if (masks.hasAny(register)) {
      if (kind & Kind.Salu) fields |= AluField.SaluResult;
      if (kind & Kind.Valu) fields |= isVcc ? AluField.ValuVcc : AluField.ValuScalar;
    }
    masks.delete(register);
  }
  if (kind & Kind.MaskReader) addMasks(target, masks, record);
  return fields;
}

function addMasks(target: AmdgpuTarget, masks: RegisterSet, record: InstructionRecord): void {
  const named = record.kind & Kind.DivFmas ? undefined : registerNamed(record, "src2");
  const possible = record.kind & Kind.Asm ? record.instruction.operands.map(registerOf) : [];
  for (const register of [named ?? target.vcc, ...possible])
    if (register && isPlainScalar(target, register)) masks.add(register);
}
