/** The rules on the registers of a VOPD pair, whose halves share the register file's ports. */
import type { EncodingRules } from "../processors/encoding.ts";
import type { Encoding, Isa } from "./encodings.ts";
import type { MachineOperand } from "./model.ts";

/** The VGPRs that one half uses, by the port that they pass through. `NO_VGPR` leaves a port free. */
export interface Ports {
  vdst: number;
  src0: number;
  src1: number;
  /** The accumulator, or the addend of `fmamk`. */
  src2: number;
}

export const NO_VGPR = -1;

const SOURCE_BANKS = 4;
const RESULT_BANKS = 2;

/** The number of banks is a power of two. */
function collide(a: number, b: number, banks: number): number {
  return a !== NO_VGPR && b !== NO_VGPR && ((a ^ b) & (banks - 1)) === 0 ? 1 : 0;
}

/** At how many ports two halves want the same bank. A pair may have none. */
export function portCollisions(x: Ports, y: Ports, areBothMoves: boolean, rules: EncodingRules): number {
  const results = collide(x.vdst, y.vdst, RESULT_BANKS);
  if (areBothMoves && rules.pairsAnyMoves) return results;
  return (
    results +
    collide(x.src0, y.src0, SOURCE_BANKS) +
    collide(x.src1, y.src1, SOURCE_BANKS) +
    collide(x.src2, y.src2, RESULT_BANKS)
  );
}

export function pairingObjection(
  { layout, operation }: Encoding,
  operands: readonly MachineOperand[],
  { rules, waveSize }: Isa,
): string | undefined {
  if (waveSize !== 32) return "only a wave of 32 has pairs";
  const x: Ports = { vdst: NO_VGPR, src0: NO_VGPR, src1: NO_VGPR, src2: NO_VGPR };
  const y: Ports = { ...x };
  const { fields } = layout;
  for (let index = 0; index < fields.length; index++) {
    const { name, tiedTo } = fields[index];
    const operand = operands[tiedTo < 0 ? index : tiedTo];
    if (typeof operand !== "object" || operand.kind !== "register" || operand.bank !== "vgpr") continue;
    const ports = name.endsWith("X") ? x : y;
    if (name.startsWith("vdst")) ports.vdst = operand.index;
    else if (name.startsWith("src0")) ports.src0 = operand.index;
    else if (name.startsWith("src2") || fields[index - 1].kind === "literal") ports.src2 = operand.index;
    else ports.src1 = operand.index;
  }
  return portCollisions(x, y, operation === "V_MOV_B32+V_MOV_B32", rules) > 0
    ? "its halves use the same bank of vector registers"
    : undefined;
}
