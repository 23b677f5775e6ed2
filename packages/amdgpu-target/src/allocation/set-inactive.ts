/**
 * `V_SET_INACTIVE_B32` selects by the mask that `ENTER_STRICT_WWM` saved. llc fills that operand in
 * but leaves it marked `undef`, and an allocator that believed the flag could name any register there.
 */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { mapInstructions, RegisterFlag, withFlags, withOperands } from "@wavesmith/mir-core";

const MASK_OPERAND = 5;

export function readSetInactiveMasks(fn: AmdgpuFunction): AmdgpuFunction {
  const savedMasks = new Set<number>();
  return mapInstructions(fn, (each) => {
    const { opcode, operands } = each;
    if (opcode === "ENTER_STRICT_WWM" && operands[0].kind === "virtual") savedMasks.add(operands[0].register);
    if (opcode !== "V_SET_INACTIVE_B32") return each;
    const mask = operands[MASK_OPERAND];
    if (mask.kind !== "virtual" || !savedMasks.has(mask.register)) return each;
    return withOperands(each, operands.with(MASK_OPERAND, withFlags(mask, mask.flags & ~RegisterFlag.Undef)));
  });
}
