/** A chain of selects that gives a constant for each small value of one integer is a table, which `v_perm_b32` can index. */
import { BYTE_MASK, BYTE_PLACES, EACH_BYTE } from "../../graph/bytes.ts";
import type { Node } from "../../graph/node.ts";
import { BYTE } from "../../graph/operations.ts";
import { ZERO_BYTE } from "./permutes.ts";
import type { Selection } from "../selection.ts";

/** The instruction picks from the bytes of two registers. */
const MAX_ENTRIES = 2 * BYTE_PLACES.length;
const ALL_ZERO_BYTES = ZERO_BYTE * EACH_BYTE;

/** For a `select` in VGPRs. Tells whether it has selected it. */
export function selectFromTable(selection: Selection, node: Node): boolean {
  const index = node.inputs[0].inputs.at(0);
  if (!index?.inVgpr || node.inputs[0].op !== "eq") return false;
  // A table of fewer than three entries does not pay.
  if (node.inputs[1].op !== "constant" || node.inputs[2].op !== "select") return false;
  const entries = new Map<number, number>();
  let rest = node;
  while (rest.op === "select" && (rest === node || selection.absorbs(node, rest))) {
    const [{ op, type, inputs }, value, other] = rest.inputs;
    if (op !== "eq" || type !== "i32" || inputs[0] !== index || value.op !== "constant") break;
    const key = inputs[1];
    if (key.op !== "constant" || key.value >>> 0 >= MAX_ENTRIES || entries.has(key.value)) break;
    entries.set(key.value, value.value);
    rest = other;
  }
  if ([...entries.keys()].some((key) => key >= entries.size)) return false;
  const table = Array.from({ length: MAX_ENTRIES }, (_, key) => entries.get(key) ?? 0);
  const places = BYTE_PLACES.filter((place) => table.some((value) => (value >> (place * BYTE)) & BYTE_MASK));
  // An entry took two instructions. Each byte of the result takes three, and the test of the range one more.
  if (places.length === 0 || 3 * places.length + 1 >= 2 * entries.size) return false;
  const found = places
    .map((place) => lookUp(selection, table, index, place * BYTE))
    .reduce((sum, each) => selection.computed("V_OR_B32", [sum, each]));
  const isInTable = selection.build.int("ult", index, entries.size);
  selection.write("V_CNDMASK_B32", node, [rest, found, isInTable]);
  return true;
}

/** One byte of the entry, in its place. */
function lookUp(selection: Selection, table: readonly number[], index: Node, shift: number): Node {
  const { build } = selection;
  const dword = (first: number): Node =>
    build.constant(
      BYTE_PLACES.reduce<number>(
        (sum, at) => sum | (((table[first + at] >> shift) & BYTE_MASK) << (at * BYTE)),
        0,
      ),
    );
  const selector = build.int("or", build.int("shl", index, shift), ALL_ZERO_BYTES & ~(BYTE_MASK << shift));
  return selection.computed("V_PERM_B32", [dword(BYTE_PLACES.length), dword(0), selector]);
}
