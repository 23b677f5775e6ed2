/**
 * Values as the dwords that registers and stack slots pass. Each scalar and each element of a vector
 * takes dwords of its own, except that 16-bit elements go in pairs, and that a vector of fat pointers is split in two.
 */
import type { IrAttributes } from "@wavesmith/llvm-ir";
import type { Builder } from "../graph/builder.ts";
import { assumeAtMost } from "../graph/known-bits.ts";
import type { Node } from "../graph/node.ts";
import { BOOL, DWORD, HALF } from "../graph/operations.ts";
import { isFatField, passedPlace } from "./fat-pointers.ts";
import { elementWidths, type Field } from "./flat-types.ts";

/** What fills a dword above a narrower integer. */
export type Extension = "sign" | "zero" | "any";

export function extensionOf(attributes: IrAttributes): Extension {
  if (attributes.signext !== undefined) return "sign";
  return attributes.zeroext === undefined ? "any" : "zero";
}

function isPaired({ bits, isVector }: Field): boolean {
  return isVector && bits === HALF;
}

export function dwordCount(fields: readonly Field[]): number {
  return fields.reduce(
    (sum, field) =>
      sum + (isPaired(field) ? Math.ceil(field.length / 2) : field.length * Math.ceil(field.bits / DWORD)),
    0,
  );
}

/** Calls `visit` with the nodes of each element of each field. */
export function forEachElement(
  fields: readonly Field[],
  values: readonly Node[],
  visit: (nodes: readonly Node[], field: Field, index: number) => void,
): void {
  let next = 0;
  for (const field of fields) {
    const count = elementWidths(field).length;
    for (let index = 0; index < field.length; index++)
      visit(values.slice(next, (next += count)), field, index);
  }
}

/** The dwords that hold the bits of one element. */
export function splitElement(build: Builder, nodes: readonly Node[], { bits }: Field): Node[] {
  if (bits === BOOL) return [build.select(nodes[0], build.constant(1), build.constant(0))];
  const each = nodes[0].bits / DWORD;
  const dwords = [build.part(nodes[0], 0)];
  for (let dword = 1; dword * DWORD < bits; dword++)
    dwords.push(build.part(nodes[Math.floor(dword / each)], dword % each));
  return dwords;
}

/** The nodes of one element, from the dwords that hold its bits. */
export function joinElement(build: Builder, dwords: readonly Node[], field: Field): Node[] {
  if (field.bits === BOOL) return [build.int("ne", build.int("and", dwords[0], 1), 0)];
  let next = 0;
  return elementWidths(field).map((bits) => {
    const own: Node[] = [];
    while (own.length * DWORD < bits) own.push(dwords.at(next++) ?? build.undefined(DWORD));
    return build.pack(own);
  });
}

export function toDwords(
  build: Builder,
  values: readonly Node[],
  fields: readonly Field[],
  extension: Extension,
): Node[] {
  const dwords: Node[] = [];
  let start = 0;
  forEachElement(fields, values, (nodes, field, index) => {
    if (index === 0) start = dwords.length;
    if (isFatField(field)) {
      splitElement(build, nodes, field).forEach((node, dword) => {
        dwords[start + passedPlace(field, index, dword)] = node;
      });
      return;
    }
    if (isPaired(field) && index % 2 === 1) {
      dwords[dwords.length - 1] = build.int("packHalves", dwords[dwords.length - 1], nodes[0]);
      return;
    }
    dwords.push(...splitElement(build, nodes, field));
    const last = dwords.length - 1;
    const topBits = field.bits % DWORD;
    if (extension !== "any" && topBits > 0 && !isPaired(field))
      dwords[last] = build.extend(dwords[last], topBits, extension === "sign");
  });
  return dwords;
}

export function fromDwords(
  build: Builder,
  dwords: readonly Node[],
  fields: readonly Field[],
  extension: Extension,
): Node[] {
  const values: Node[] = [];
  let next = 0;
  for (const field of fields) {
    const count = Math.ceil(field.bits / DWORD);
    const start = next;
    for (let index = 0; index < field.length; index++) {
      if (isPaired(field)) {
        values.push(index % 2 === 0 ? dwords[next++] : build.int("lshr", dwords[next - 1], HALF));
        continue;
      }
      const own = dwords.slice(next, (next += count));
      if (isFatField(field))
        for (const dword of own.keys()) own[dword] = dwords[start + passedPlace(field, index, dword)];
      if (!field.isVector && field.bits < DWORD) assumeExtended(own[0], field.bits, extension);
      values.push(...joinElement(build, own, field));
    }
  }
  return values;
}

function assumeExtended(dword: Node, bits: number, extension: Extension): void {
  if (extension === "zero") assumeAtMost(dword, 2 ** bits - 1);
  else if (extension === "sign") dword.signBits = DWORD - bits + 1;
}
