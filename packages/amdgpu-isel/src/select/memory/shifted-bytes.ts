/** Two integers that are shifted right alike, clamped to bytes and joined, which some CPUs do in one instruction. */
import { BYTE_MASK } from "../../graph/bytes.ts";
import { constantOf } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { BYTE } from "../../graph/operations.ts";
import { withBits } from "../../graph/simplify/demanded.ts";
import type { Selection } from "../selection.ts";

const FORMS = [
  { opcode: "V_ASHR_PK_I8_I32", least: -0x80, most: 0x7f },
  { opcode: "V_ASHR_PK_U8_I32", least: 0, most: BYTE_MASK },
] as const;

/** Writes that instruction if the value is such a pair. Only the low half of its result is defined. */
export function packShiftedBytes(selection: Selection, value: Node): Node | undefined {
  if (value.op !== "or" || value.uses !== 1 || !selection.has(FORMS[0].opcode)) return undefined;
  const side = value.inputs.findIndex((each) => constantOf(each, "shl") === BYTE);
  if (side < 0 || (value.inputs[1 - side].zeros & (BYTE_MASK << BYTE)) !== BYTE_MASK << BYTE)
    return undefined;
  const bytes = [value.inputs[1 - side], value.inputs[side].inputs[0]].map((each) =>
    withBits(each, BYTE_MASK),
  );
  for (const { opcode, least, most } of FORMS) {
    const [low, high] = bytes.map((byte) => {
      const isClamp = constantOf(byte, "smin") === most && constantOf(byte.inputs[0], "smax") === least;
      const shift = isClamp && byte.block === selection.values.block ? byte.inputs[0].inputs[0] : undefined;
      return shift?.op === "ashr" && shift.type === "i32" ? shift.inputs : undefined;
    });
    if (low && low[1] === high?.[1]) return selection.computed(opcode, [low[0], high[0], low[1]]);
  }
  return undefined;
}
