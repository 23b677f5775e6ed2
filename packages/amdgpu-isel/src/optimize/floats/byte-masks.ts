/**
 * Lets the fields of one dword share a mask on their way to floats.
 *
 * Quantized weights lie at the same place in each byte. One shift and one mask leave four of them as whole bytes, and
 * the hardware converts any byte of a register. A constant that was added to a field is added to its float, exactly.
 */
import { Builder } from "../../graph/builder.ts";
import { BYTE_PLACES, EACH_BYTE } from "../../graph/bytes.ts";
import { removeDeadNodes } from "../../graph/dead-nodes.ts";
import type { Graph } from "../../graph/graph.ts";
import { constantOf, maskWidthOf } from "../../graph/match.ts";
import { replace, type Block, type Node } from "../../graph/node.ts";
import { BYTE, DWORD } from "../../graph/operations.ts";

const MAX_STEPS = 4;
const MAX_ADDEND = 2 ** 16;

/** A conversion of `width` bits of `whole`, from bit `offset` on, plus a constant. */
interface Conversion {
  readonly node: Node;
  readonly whole: Node;
  readonly offset: number;
  readonly width: number;
  readonly addend: number;
}

/** The graph must have no dead nodes, and has none afterwards. */
export function shareByteMasks(graph: Graph): void {
  if (graph.changesMode) return;
  let hasChanged = false;
  for (const block of graph.blocks) {
    const groups = groupsIn(block);
    if (groups.size > 0) rewrite(new Builder(graph, block), groups);
    hasChanged ||= groups.size > 0;
  }
  if (hasChanged) removeDeadNodes(graph);
}

/** The conversions that are worth one mask, by the first of them. Those to halves have shorter ways. */
function groupsIn({ nodes }: Block): Map<Node, Conversion[]> {
  const conversions = nodes
    .filter(({ op }) => op === "uitofp" || op === "sitofp")
    .flatMap((node) => conversionOf(node) ?? []);
  const groups = new Map<Node, Conversion[]>();
  if (conversions.length < 2) return groups;
  const narrowed = new Set(nodes.filter(({ op }) => op === "fptrunc").map(({ inputs }) => inputs[0]));
  const byMask = new Map<string, Conversion[]>();
  for (const each of conversions.filter(({ node }) => !narrowed.has(node))) {
    const key = `${each.whole.id} ${each.offset % BYTE} ${each.width}`;
    byMask.set(key, [...(byMask.get(key) ?? []).slice(0, BYTE_PLACES.length - 1), each]);
  }
  for (const group of byMask.values())
    if (group.length > (group[0].offset % BYTE === 0 ? 1 : 2)) groups.set(group[0].node, group);
  return groups;
}

/** For a `uitofp` or a `sitofp`. */
function conversionOf(node: Node): Conversion | undefined {
  if (node.type !== "f32") return undefined;
  const [integer] = node.inputs;
  const addend = node.op === "sitofp" ? (constantOf(integer, "add") ?? 0) : 0;
  const field = addend === 0 ? integer : integer.inputs[0];
  if (integer.uses > 1 || field.uses > 1 || field.block !== node.block || Math.abs(addend) > MAX_ADDEND)
    return undefined;
  let [whole, offset, width] = [field, 0, DWORD];
  for (let step = 0; step < MAX_STEPS; step++) {
    const shift = constantOf(whole, "lshr");
    const kept = maskWidthOf(whole) ?? DWORD;
    if (shift !== undefined) [offset, width] = [offset + shift, Math.min(width, DWORD - offset - shift)];
    else if (kept < DWORD) width = Math.min(width, kept - offset);
    else break;
    whole = whole.inputs[0];
  }
  const isInByte = width > 0 && width < BYTE && (offset % BYTE) + width <= BYTE;
  return isInByte ? { node, whole, offset, width, addend } : undefined;
}

function rewrite(build: Builder, groups: ReadonlyMap<Node, readonly Conversion[]>): void {
  const masked = new Map<Node, readonly [Conversion, bytes: Node]>();
  build.rebuild(build.block, (node) => {
    const group = groups.get(node);
    if (group) {
      const [{ whole, offset, width }] = group;
      const bytes = build.int("and", build.int("lshr", whole, offset % BYTE), (2 ** width - 1) * EACH_BYTE);
      for (const each of group) masked.set(each.node, [each, bytes]);
    }
    const [conversion, bytes] = masked.get(node) ?? [];
    if (!conversion || !bytes) return true;
    const { offset, addend } = conversion;
    const float = build.machine(`V_CVT_F32_UBYTE${Math.floor(offset / BYTE)}_e64`, [bytes]);
    replace(node, addend === 0 ? float : build.op("fadd", "f32", [float, build.float("f32", addend)]));
    return false;
  });
}
