/** Questions about 32-bit immediates. */
import { constantCode, LITERAL_CODE } from "@wavesmith/amdgpu-machine";
import type { Operand } from "@wavesmith/mir-core";

export function isInline(value: number): boolean {
  return constantCode(value >>> 0, 0, "b32") !== LITERAL_CODE;
}

/** The operand as a signed dword, if it is an immediate that needs a literal. */
export function literalOf(operand: Operand): number | undefined {
  if (operand.kind !== "immediate" || typeof operand.value !== "number") return undefined;
  const dword = operand.value | 0;
  const isDword = operand.value === dword || operand.value === dword >>> 0;
  return isDword && !isInline(dword) ? dword : undefined;
}

export function reversed(value: number): number {
  let result = 0;
  for (let bit = 0; bit < 32; bit++) result = (result << 1) | ((value >>> bit) & 1);
  return result;
}
