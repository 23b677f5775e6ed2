/** Patterns of 16-bit values: instructions that write half of a register, or that convert two values at once. */
import { signedBits, unsignedBits } from "../../graph/known-bits.ts";
import { highHalfOf } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { HALF, HALF_BYTES, LOW_HALF, type Arithmetic, type Operation } from "../../graph/operations.ts";
import { withBits } from "../../graph/simplify/demanded.ts";
import { joinByLoading } from "../memory/half-accesses.ts";
import type { Selection } from "../selection.ts";
import { plainSource } from "../writing/modifiers.ts";
import { shapeOf } from "../writing/shapes.ts";
import { selectMixed, selectMixedHigh } from "./mixed.ts";
import { selectPermute, writeHalves } from "./permutes.ts";

const TO_BFLOATS = "V_CVT_PK_BF16_F32_e64";
const TO_HALVES = "V_CVT_PK_F16_F32";
const PACKED: readonly Arithmetic[] = ["fadd", "fmul", "fma", "fmin", "fmax"];

/** A `packHalves`. */
export function selectJoin(selection: Selection, node: Node): void {
  const [low, high] = node.inputs;
  if (
    node.inVgpr &&
    (joinByLoading(selection, node) || convertBoth(selection, node) || writeHighHalf(selection, node))
  )
    return;
  if (selectPermute(selection, node)) return;
  const [lowWhole, highWhole] = node.inputs.map(highHalfOf);
  if (node.inVgpr)
    writeHalves(selection, node, [
      { node: lowWhole ?? low, place: lowWhole ? HALF_BYTES : 0 },
      { node: highWhole ?? high, place: highWhole ? HALF_BYTES : 0 },
    ]);
  else if (!highWhole) selection.write("S_PACK_LL_B32_B16", node, node.inputs);
  else
    selection.write(lowWhole ? "S_PACK_HH_B32_B16" : "S_PACK_LH_B32_B16", node, [lowWhole ?? low, highWhole]);
}

function isRounding({ op, type }: Node): boolean {
  return op === "fptrunc" && type === "f32";
}

/** It takes the place of the join, so it is no loss if the halves are wanted singly too. */
function convertBoth(selection: Selection, node: Node): boolean {
  const { inputs } = node;
  if (inputs.some(({ effect, block }) => effect !== "none" || block !== node.block)) return false;
  const areBfloats = inputs.every(({ machine }) => machine?.opcode === TO_BFLOATS);
  if (!areBfloats && !(inputs.every(isRounding) && selection.has(TO_HALVES))) return false;
  const floats = inputs.map((each) => each.inputs[0]);
  selection.write(areBfloats ? TO_BFLOATS : TO_HALVES, node, floats, { type: "f32" });
  return true;
}

/** The instruction for the high half writes it beside the low one, whose register it takes over. */
function writeHighHalf(selection: Selection, node: Node): boolean {
  const [low, high] = node.inputs;
  if (!low.inVgpr || low.uses > 1 || low.block !== node.block || highHalfOf(low)) return false;
  if (!selection.absorbs(node, high)) return false;
  if (isRounding(high) && selectMixedHigh(selection, node)) return true;
  const isPlain = isRounding(high) || (high.type === "f16" && hasPackedForm(high.op));
  const opcode = isPlain ? selection.rules.choose(high.op, high.type).vector : undefined;
  if (!opcode || !shapeOf(selection.target, opcode).sdwa) return false;
  selection.writer.write(opcode, [node], high.inputs, { type: high.type, lowHalf: low });
  return true;
}

function hasPackedForm(op: Operation): op is Arithmetic {
  return PACKED.some((each) => each === op);
}

/** For a node of type f16 or f32. Tells whether it has selected it. */
export function selectWithHalves(selection: Selection, node: Node): boolean {
  if (!node.inVgpr) return false;
  if (isRounding(node) && convertShort(selection, node)) return true;
  if (node.type === "f32" || node.op === "fpext") return selectMixed(selection, node);
  return readHighHalves(selection, node);
}

/** A float holds a 16-bit integer exactly, so rounding that to a half is the only rounding. */
function convertShort(selection: Selection, node: Node): boolean {
  const [float] = node.inputs;
  if ((float.op !== "sitofp" && float.op !== "uitofp") || !selection.absorbs(node, float)) return false;
  const [integer] = float.inputs;
  const isSigned = float.op === "sitofp" && unsignedBits(integer) > HALF;
  const name = isSigned ? "V_CVT_F16_I16" : "V_CVT_F16_U16";
  if ((isSigned ? signedBits(integer) : unsignedBits(integer)) > HALF || !selection.has(name)) return false;
  selection.write(name, node, [withBits(integer, LOW_HALF)], { type: "f16", typedSources: 0 });
  return true;
}

/** Where SDWA cannot read a source's high half, the packed instruction can, and its other result is ignored. */
function readHighHalves(selection: Selection, node: Node): boolean {
  const { op, inputs } = node;
  const { build, target, rules } = selection;
  if (!hasPackedForm(op) || node.effect !== "none" || (target.has("sdwa") && op !== "fma")) return false;
  const sources = inputs.map((each) => plainSource(each, "f16", false).node);
  const savesShift = sources.some((each) => highHalfOf(each) && each.block === node.block);
  const needsMore = sources.some((each) => each.op === "fabs" || each.op === "constant" || !each.inVgpr);
  if (!savesShift || needsMore || !rules.choose(op, "v2f16").vector) return false;
  const doubled = inputs.map((each) => build.int("packHalves", each, each));
  selection.alias(node, build.op(op, "v2f16", doubled));
  return true;
}
