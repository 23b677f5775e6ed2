/** A dword of a tuple, picked at run time: by relative addressing if the index is uniform, and else by selects. */
import { physical, RegisterFlag, virtual } from "@wavesmith/mir-core";
import type { Node } from "../graph/node.ts";
import { DWORD } from "../graph/operations.ts";
import type { Selection } from "./selection.ts";

/** Below this many dwords, selects are no longer than setting up the index. */
const MIN_RELATIVE_DWORDS = 4;
/** LLVM's number for the part `sub0`, from which the index counts. */
const FIRST_DWORD = 3;

/** The opcode of a family such as `V_INDIRECT_REG_READ_GPR_IDX`, if the node can use it. */
function relativeOpcode(
  selection: Selection,
  family: string,
  { inputs: [tuple, index] }: Node,
): string | undefined {
  const name = `${family}_B32_V${tuple.bits / DWORD}`;
  return !index.divergent && tuple.bits / DWORD >= MIN_RELATIVE_DWORDS && selection.has(name)
    ? name
    : undefined;
}

/** An index past the end must not reach other registers. */
function safeIndex({ build }: Selection, { inputs: [tuple, index] }: Node): Node {
  return build.int("umin", index, tuple.bits / DWORD - 1);
}

function setM0(selection: Selection, node: Node): () => void {
  const index = safeIndex(selection, node);
  return () => {
    selection.values.move(physical(selection.target.m0, RegisterFlag.Def), index, false);
  };
}

function usesIndexMode({ target }: Selection): boolean {
  return target.generation === 9;
}

export function selectExtract(selection: Selection, node: Node): void {
  const { build, values } = selection;
  const [tuple, index] = node.inputs;
  const opcode = relativeOpcode(selection, "V_INDIRECT_REG_READ_GPR_IDX", node);
  if (opcode && usesIndexMode(selection)) {
    selection.write(opcode, node, [tuple, values.scalar(safeIndex(selection, node)), FIRST_DWORD]);
  } else if (opcode) {
    const whole = values.vector(tuple);
    const [first] = values.dwordsOf(whole, DWORD);
    const trailing =
      whole.kind === "virtual" ? [virtual(whole.register, RegisterFlag.Implicit, whole.part)] : [];
    selection.write("V_MOVRELS_B32_e32", node, [first], { trailing, before: setM0(selection, node) });
  } else {
    let picked = build.part(tuple, 0);
    for (let dword = 1; dword < tuple.bits / DWORD; dword++)
      picked = build.select(build.int("eq", index, dword), build.part(tuple, dword), picked);
    selection.alias(node, picked);
  }
}

export function selectInsert(selection: Selection, node: Node): void {
  const { build } = selection;
  const [tuple, index, value] = node.inputs;
  const family = usesIndexMode(selection) ? "V_INDIRECT_REG_WRITE_GPR_IDX" : "V_INDIRECT_REG_WRITE_MOVREL";
  const opcode = relativeOpcode(selection, family, node);
  if (!opcode) {
    const pick = (dword: number): Node =>
      build.select(build.int("eq", index, dword), value, build.part(tuple, dword));
    selection.alias(node, build.pack(Array.from({ length: tuple.bits / DWORD }, (_, dword) => pick(dword))));
  } else if (usesIndexMode(selection)) {
    selection.write(opcode, node, [
      tuple,
      selection.values.vector(value),
      selection.values.scalar(safeIndex(selection, node)),
      FIRST_DWORD,
    ]);
  } else {
    selection.write(opcode, node, [tuple, selection.values.vector(value), FIRST_DWORD], {
      before: setM0(selection, node),
    });
  }
}
