/** The operations that move parts of vectors and aggregates about. Most only rearrange a list of nodes. */
import type { IrType, IrValue } from "@wavesmith/llvm-ir";
import type { Node } from "../graph/node.ts";
import { BOOL, BYTE, DWORD, extremumBy, HALF } from "../graph/operations.ts";
import { fromBits, toBits } from "./bits.ts";
import type { Computation, Context, Value } from "./context.ts";
import { pick, put } from "./indexing.ts";
import { operateOnAll } from "./integers.ts";
import { mapDwords } from "./packed-vectors.ts";
import { lengthOf } from "./shapes.ts";
import { resize } from "./widths.ts";

export function select(context: Context, { operands, type }: Computation): Value {
  const { build } = context;
  const conditions = context.value(operands[0]);
  const ifTrue = context.value(operands[1]);
  const ifFalse = context.value(operands[2]);
  const packed =
    conditions.length === 1
      ? (narrowExtremum(context, type, operands) ??
        mapDwords(context, type, [ifTrue, ifFalse], (a, b) => build.select(conditions[0], a, b)))
      : narrowExtremum(context, type, operands);
  if (packed) return packed;
  const each = ifTrue.length / conditions.length;
  return ifTrue.map((node, index) =>
    build.select(conditions[Math.floor(index / each)], node, ifFalse[index]),
  );
}

/** A choice of narrow integers by their own order is one instruction for each, or for each pair. */
function narrowExtremum(context: Context, type: IrType, [test, a, b]: readonly IrValue[]): Value | undefined {
  const isNarrow =
    context.isPaired(type) || (type.kind === "integer" && (type.bits === BYTE || type.bits === HALF));
  if (!isNarrow || test.kind !== "instruction" || test.opcode !== "icmp") return undefined;
  const [left, right] = test.operands;
  if (!/^[su][lg]/.test(test.predicate) || !((left === a && right === b) || (left === b && right === a)))
    return undefined;
  const op = extremumBy(test.predicate, left === a);
  return operateOnAll(context, op, type, context.value(a), context.value(b));
}

export function freeze(context: Context, { operands, type }: Computation): Value {
  const nodes = context.value(operands[0]);
  const frozen = (node: Node): Node => context.build.freeze(node);
  return mapDwords(context, type, [nodes], frozen) ?? nodes.map(frozen);
}

function indexOf(context: Context, index: IrValue): Node {
  return resize(context.build, context.value(index), context.elementBits(index.type), DWORD, false)[0];
}

function undefinedLike(context: Context, nodes: Value): Value {
  return nodes.map(({ bits }) => context.build.undefined(bits));
}

/** The first node of every element, or the second, and so on. */
function wordsAt(nodes: Value, word: number, each: number): Value {
  return each === 1 ? nodes : nodes.filter((_, index) => index % each === word);
}

/** Whether the whole vector is one dword, so that a shift finds an element. */
function fitsDword(context: Context, type: IrType): boolean {
  const bits = context.elementBits(type);
  return bits !== BOOL && bits < DWORD && bits * lengthOf(type) <= DWORD;
}

export function extractElement(context: Context, { operands }: Computation): Value {
  const { build } = context;
  const { type } = operands[0];
  const nodes = context.value(operands[0]);
  const each = nodes.length / lengthOf(type);
  const index = indexOf(context, operands[1]);
  if (index.op === "constant") {
    const first = (index.value >>> 0) * each;
    return first < nodes.length
      ? nodes.slice(first, first + each)
      : undefinedLike(context, nodes.slice(0, each));
  }
  if (fitsDword(context, type)) {
    const field = context.field(type);
    return [build.int("lshr", toBits(build, nodes, field)[0], build.int("mul", index, field.bits))];
  }
  return Array.from({ length: each }, (_, word) => pick(build, wordsAt(nodes, word, each), index));
}

export function insertElement(context: Context, { operands, type }: Computation): Value {
  const { build } = context;
  const nodes = context.value(operands[0]);
  const element = context.value(operands[1]);
  const each = element.length;
  const index = indexOf(context, operands[2]);
  if (index.op === "constant") {
    const first = (index.value >>> 0) * each;
    if (first >= nodes.length) return undefinedLike(context, nodes);
    const changed = nodes.slice();
    for (let word = 0; word < each; word++) changed[first + word] = element[word];
    return changed;
  }
  if (fitsDword(context, type)) {
    const field = context.field(type);
    const shift = build.int("mul", index, field.bits);
    const mask = build.int("shl", 2 ** field.bits - 1, shift);
    const kept = build.int("and", toBits(build, nodes, field)[0], build.not(mask));
    return fromBits(
      build,
      [build.int("or", build.int("and", build.int("shl", element[0], shift), mask), kept)],
      field,
    );
  }
  const words = element.map((node, word) => put(build, wordsAt(nodes, word, each), index, node));
  return nodes.map((_, place) => words[place % each][Math.floor(place / each)]);
}

export function shuffle(context: Context, { operands, indices }: Computation): Value {
  const first = context.value(operands[0]);
  const second = context.value(operands[1]);
  const each = first.length / lengthOf(operands[0].type);
  const result: Node[] = [];
  for (let element = 0; element < indices.length; element++) {
    for (let word = 0; word < each; word++) {
      const at = indices[element] * each + word;
      if (at < 0) result.push(context.build.undefined(first[word].bits));
      else result.push(at < first.length ? first[at] : second[at - first.length]);
    }
  }
  return result;
}

/** Where the nodes of a member start. */
function memberStart(context: Context, aggregate: IrType, indices: readonly number[]): number {
  let start = 0;
  let type = aggregate;
  for (const index of indices) {
    if (type.kind === "struct") {
      for (let field = 0; field < index; field++) start += context.shape(type.fields[field]).widths.length;
      type = type.fields[index];
    } else if (type.kind === "array") {
      type = type.element;
      start += index * context.shape(type).widths.length;
    }
  }
  return start;
}

export function extractMember(context: Context, { operands, indices, type }: Computation): Value {
  const start = memberStart(context, operands[0].type, indices);
  return context.value(operands[0]).slice(start, start + context.shape(type).widths.length);
}

export function insertMember(context: Context, { operands, indices, type }: Computation): Value {
  const nodes = context.value(operands[0]).slice();
  const start = memberStart(context, type, indices);
  context.value(operands[1]).forEach((node, index) => (nodes[start + index] = node));
  return nodes;
}
