/** Dot products: the products of all matching fields of two dwords, in one sum, are one instruction. */
import type { Builder } from "../../graph/builder.ts";
import { bitFieldOf, type BitField } from "../../graph/match.ts";
import { resolve, type Node } from "../../graph/node.ts";
import { findOpcode, SIGNED, UNSIGNED } from "../../graph/opcodes.ts";
import { DWORD } from "../../graph/operations.ts";

function instructionFor(
  { target }: Builder,
  left: BitField,
  right: BitField,
): { opcode: string; modifiers?: number[] } | undefined {
  const name = (kind: string): string => `V_DOT${DWORD / left.width}_${kind}${left.width}`;
  const plain = name(left.signed ? "I32_I" : "U32_U");
  if (left.signed === right.signed && findOpcode(target, plain)) return { opcode: plain };
  const modifiers = [left.signed, right.signed, false].map((signed) => (signed ? SIGNED : UNSIGNED));
  return findOpcode(target, name("I32_IU")) ? { opcode: name("I32_IU"), modifiers } : undefined;
}

/** Some terms of a sum, and how to add them all to another value. */
export interface Dot {
  readonly products: readonly Node[];
  readonly addTo: (sum: Node) => Node;
}

export function findDots(build: Builder, terms: readonly Node[]): Dot[] {
  const dots: Dot[] = [];
  const partial = new Map<string, Map<number, Node>>();
  for (const term of terms) {
    if (term.op !== "mul" || term.type !== "i32") continue;
    const fields = term.inputs.flatMap((each) => bitFieldOf(resolve(each)) ?? []);
    if (fields.length < 2) continue;
    const [left, right] = fields.sort((a, b) => a.whole.id - b.whole.id);
    const { width, offset } = left;
    if (width !== right.width || offset !== right.offset || offset % width !== 0) continue;
    const key = [width, left.whole.id, left.signed, right.whole.id, right.signed].join();
    const products = (partial.get(key) ?? new Map<number, Node>()).set(offset, term);
    partial.set(key, products);
    const found = products.size * width === DWORD ? instructionFor(build, left, right) : undefined;
    if (!found) continue;
    partial.delete(key);
    const { opcode, modifiers } = found;
    dots.push({
      products: [...products.values()],
      addTo: (sum) => build.machine(opcode, [left.whole, right.whole, sum], { modifiers }),
    });
  }
  return dots;
}
