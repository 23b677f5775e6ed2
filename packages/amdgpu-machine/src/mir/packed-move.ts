/** `v_pk_mov_b32`, which fills a pair of VGPRs with one dword from each of two pairs. */
import type { Instruction } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { AmdgpuTarget } from "../target.ts";
import { assemble, type Argument } from "./assemble.ts";

/** A pair or an inline constant, and which of its dwords is meant. */
export type PickedDword = readonly [source: Argument, dword: number];

/** The source modifiers that pick a pair's first dword and its second. */
const PICKS = [8, 12];
/** `clamp`, `op_sel`, `op_sel_hi`, `neg_lo` and `neg_hi`. */
const NO_MODIFIERS = [0, 0, 0, 0, 0];

export function packedMove(
  target: AmdgpuTarget,
  to: PhysicalRegister,
  low: PickedDword,
  high: PickedDword,
): Instruction {
  return assemble(target, "V_PK_MOV_B32", [
    to,
    PICKS[low[1]],
    low[0],
    PICKS[high[1]],
    high[0],
    ...NO_MODIFIERS,
  ]);
}
