/** `v_perm_b32` for a tree of shifts, masks and joins that only moves bytes. */
import { BYTE_PLACES, traceByte, type ByteSource } from "../../graph/bytes.ts";
import type { Node } from "../../graph/node.ts";
import { BYTE } from "../../graph/operations.ts";
import type { Selection } from "../selection.ts";
import { AS_INTEGERS } from "../writing/writer.ts";

/** `undefined` is a zero. */
type Bytes = readonly (ByteSource | undefined)[];

/** V_PERM_B32 picks each byte by a number: 0 to 3 from its second source, 4 to 7 from its first, and this for 0. */
export const ZERO_BYTE = 12;
const BYTES = BYTE_PLACES.length;
/** Other instructions do two operations too, and need no constant. */
const LEAST_SAVED = 2;

/** Tells whether it has selected the node. */
export function selectPermute(selection: Selection, node: Node): boolean {
  const isJoin = node.op === "packHalves";
  if (!isJoin && node.inputs.every((each) => each.type !== "i32" || each.uses > 1)) return false;
  const saved = new Set<Node>();
  const bytes: (ByteSource | undefined)[] = [];
  for (const place of BYTE_PLACES) {
    let isOwn = true;
    const source = traceByte(node, place, (inner) => {
      if (inner === node) return true;
      if (inner.block !== node.block) return false;
      isOwn &&= selection.absorbs(node, inner);
      if (isOwn) saved.add(inner);
      return true;
    });
    if (source?.node === node) return false;
    bytes.push(source?.node.op === "undefined" ? undefined : source);
  }
  const count = sourcesOf(bytes).length;
  if (count <= 2) return writeBytes(selection, node, bytes, isJoin || saved.size >= LEAST_SAVED);
  // Each further source takes one more instruction.
  if (isJoin || !node.inVgpr || saved.size < LEAST_SAVED * (count - 1)) return false;
  let left: Bytes = bytes;
  while (sourcesOf(left).length > 2) left = mergeFirstTwo(selection, left);
  return writeBytes(selection, node, left, true);
}

function sourcesOf(bytes: Bytes): Node[] {
  return [...new Set(bytes.flatMap((each) => each?.node ?? []))];
}

/** What the instruction picks for each byte, given its second source. Bytes of any other come from its first. */
function picksOf(bytes: Bytes, low: Node): number[] {
  return bytes.map((each) => (each ? each.place + (each.node === low ? 0 : BYTES) : ZERO_BYTE));
}

function selectorOf({ build }: Selection, picks: readonly number[]): Node {
  return build.constant(picks.reduce((sum, pick, place) => sum | (pick << (place * BYTE)), 0));
}

/** Puts the bytes of two sources in their places in a temporary, which stands for both from then on. */
function mergeFirstTwo(selection: Selection, bytes: Bytes): Bytes {
  const [low, high] = sourcesOf(bytes);
  const merged = selection.computed("V_PERM_B32", [high, low, selectorOf(selection, picksOf(bytes, low))]);
  return bytes.map((each, place) =>
    each?.node === low || each?.node === high ? { node: merged, place } : each,
  );
}

/** A join of halves, from no further back than the registers that hold them. */
export function writeHalves(selection: Selection, node: Node, halves: readonly ByteSource[]): void {
  const bytes = halves.flatMap((half) => [half, { node: half.node, place: half.place + 1 }]);
  writeBytes(selection, node, bytes, true);
}

function writeBytes(selection: Selection, node: Node, bytes: Bytes, isWorthIt: boolean): boolean {
  const sources = sourcesOf(bytes);
  if (sources.length === 0) return false;
  const [low, high = low] = sources;
  const picks = picksOf(bytes, low);
  const isRun = picks.every((pick, place) => pick === picks[0] + place);
  if (isRun && picks[0] === 0) selection.alias(node, low);
  else if (!node.inVgpr || !isWorthIt) return false;
  else if (isRun) selection.write("V_ALIGNBIT_B32", node, [high, low, picks[0] * BYTE], AS_INTEGERS);
  else selection.write("V_PERM_B32", node, [high, low, selectorOf(selection, picks)], AS_INTEGERS);
  return true;
}
