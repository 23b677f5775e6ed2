/** Logic of three values as one instruction that looks up each bit in a table. */
import { isConstant } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import type { Selection } from "../selection.ts";
import { AS_INTEGERS } from "../writing/writer.ts";

/** The table of each source by itself. */
const COLUMNS = [0xf0, 0xcc, 0xaa];
const ALL_ROWS = 0xff;
const MAX_DEPTH = 3;

function isLogic({ op, type }: Node): boolean {
  return type === "i32" && (op === "and" || op === "or" || op === "xor");
}

/** Tells whether it has selected the node. */
export function selectTruthTable(selection: Selection, node: Node): boolean {
  if (!node.inVgpr || !isLogic(node) || !selection.has("V_BITOP3_B32")) return false;
  for (let depth = MAX_DEPTH; depth > 0; depth--) {
    const sources: Node[] = [];
    let operations = 0;
    const tableOf = (each: Node, left: number): number => {
      if (isConstant(each, -1)) return ALL_ROWS;
      if (each !== node && (left < 0 || !isLogic(each) || !selection.absorbs(node, each)))
        return COLUMNS[sources.includes(each) ? sources.indexOf(each) : sources.push(each) - 1];
      operations++;
      const [a, b] = each.inputs.map((input) => tableOf(input, left - 1));
      return each.op === "and" ? a & b : each.op === "or" ? a | b : a ^ b;
    };
    const table = tableOf(node, depth);
    if (operations < 2) return false;
    if (sources.length > COLUMNS.length || !selection.writer.fitsBus(sources)) continue;
    selection.write(
      "V_BITOP3_B32",
      node,
      [...COLUMNS.map((_, place) => sources.at(place) ?? 0), table],
      AS_INTEGERS,
    );
    return true;
  }
  return false;
}
