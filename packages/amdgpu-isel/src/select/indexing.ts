/** A dword of a tuple, picked at run time: by relative addressing if the index is uniform and the tuple fits, and else by selects. */
import { registerBudget } from "@wavesmith/amdgpu-machine";
import { physical, RegisterFlag, virtual } from "@wavesmith/mir-core";
import { pickBySelects, putBySelects } from "../graph/choices.ts";
import { constantOf } from "../graph/match.ts";
import type { Node } from "../graph/node.ts";
import { DWORD } from "../graph/operations.ts";
import type { Selection } from "./selection.ts";

/** Below this many dwords, selects are no longer than setting up the index. */
const MIN_RELATIVE_DWORDS = 4;
/** Relative addressing needs the whole tuple in VGPRs at once, beside the new value and the lanes of spilled SGPRs. */
const SPARE_VGPRS = 4;
/** LLVM's number for the part `sub0`, from which the index counts. */
const FIRST_DWORD = 3;

/** The opcode of a family such as `V_INDIRECT_REG_READ_GPR_IDX`, if the node can use it. */
function relativeOpcode(
  selection: Selection,
  family: string,
  { inputs: [tuple, index] }: Node,
): string | undefined {
  const dwords = tuple.bits / DWORD;
  const name = `${family}_B32_V${dwords}`;
  if (index.divergent || dwords < MIN_RELATIVE_DWORDS || !selection.has(name)) return undefined;
  return dwords + SPARE_VGPRS <= registerBudget(selection.build.graph.fn).vgprs ? name : undefined;
}

function setM0({ values, target }: Selection, index: Node): () => void {
  return () => {
    values.move(physical(target.m0, RegisterFlag.Def), index, false);
  };
}

function usesIndexMode({ target }: Selection): boolean {
  return !target.has("movrel");
}

/**
 * A relative move must not reach other registers. An index may be past the end in a defined program: the result is
 * then poison, or the node has been moved above the branch that guards it.
 */
function clamped({ build }: Selection, index: Node, dwords: number): Node {
  return build.int("umin", index, dwords - 1);
}

export function selectExtract(selection: Selection, node: Node): void {
  const { build, values } = selection;
  const [tuple, index] = node.inputs;
  const opcode = relativeOpcode(selection, "V_INDIRECT_REG_READ_GPR_IDX", node);
  if (opcode && usesIndexMode(selection)) {
    selection.write(opcode, node, [
      tuple,
      values.scalar(clamped(selection, index, tuple.bits / DWORD)),
      FIRST_DWORD,
    ]);
  } else if (opcode) {
    const whole = values.vector(tuple);
    const dwords = values.dwordsOf(whole, tuple.bits);
    const constant = constantOf(index, "add") ?? 0;
    const offset = constant > 0 && constant < dwords.length && index.inputs[0].zeros < 0 ? constant : 0;
    const trailing =
      whole.kind === "virtual" ? [virtual(whole.register, RegisterFlag.Implicit, whole.part)] : [];
    const before = setM0(
      selection,
      clamped(selection, offset > 0 ? index.inputs[0] : index, dwords.length - offset),
    );
    selection.write("V_MOVRELS_B32_e32", node, [dwords[offset]], { trailing, before });
  } else selection.alias(node, pickBySelects(build, build.dwordsOf(tuple), index));
}

export function selectInsert(selection: Selection, node: Node): void {
  const { build, values } = selection;
  const [tuple, index, value] = node.inputs;
  const family = usesIndexMode(selection) ? "V_INDIRECT_REG_WRITE_GPR_IDX" : "V_INDIRECT_REG_WRITE_MOVREL";
  const opcode = relativeOpcode(selection, family, node);
  if (!opcode) {
    selection.alias(node, build.pack(putBySelects(build, build.dwordsOf(tuple), index, value)));
    return;
  }
  const safeIndex = clamped(selection, index, tuple.bits / DWORD);
  const sources = [tuple, values.vector(value)];
  if (usesIndexMode(selection))
    selection.write(opcode, node, [...sources, values.scalar(safeIndex), FIRST_DWORD]);
  else selection.write(opcode, node, [...sources, FIRST_DWORD], { before: setM0(selection, safeIndex) });
}
