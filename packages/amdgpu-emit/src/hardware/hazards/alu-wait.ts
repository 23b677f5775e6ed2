/** `S_WAITCNT_DEPCTR`, which gfx12 spells `s_wait_alu`: a wait for the results of ALU instructions. */
import { immediateAt } from "@wavesmith/amdgpu-machine";
import { immediate, isDebug, withOperands, type Instruction } from "@wavesmith/mir-core";
import { control, type Listing } from "../listing.ts";

export const ALU_WAIT = "S_WAITCNT_DEPCTR";

/** The fields of its immediate. One that is zero waits for all of its kind. */
export const AluField = {
  /** SALU writes to SGPRs and vcc. */
  SaluResult: 0x0001,
  /** VALU writes to vcc. */
  ValuVcc: 0x0002,
  /** Accesses' reads of their VGPRs. */
  MemorySources: 0x001c,
  /** VALU writes to SGPRs. */
  ValuScalar: 0x0e00,
  /** VALU writes to VGPRs. */
  ValuVector: 0xf000,
} as const;

const WAITS_FOR_NOTHING = 0xff9f;

/** Whether an `ALU_WAIT` waits for all of a field's kind. */
export function drains(wait: Instruction, field: number): boolean {
  return (immediateAt(wait, 0) & field) === 0;
}

/** Adds a wait for all of some fields' kinds, or makes the wait that ends the listing do so. */
export function addAluWait(out: Listing, fields: number): void {
  const { instructions } = out;
  let last = instructions.length - 1;
  while (last >= 0 && isDebug(instructions[last])) last--;
  if (last >= 0 && instructions[last].opcode === ALU_WAIT)
    instructions[last] = withOperands(instructions[last], [
      immediate(immediateAt(instructions[last], 0) & ~fields),
    ]);
  else out.add(control(ALU_WAIT, WAITS_FOR_NOTHING & ~fields));
}
