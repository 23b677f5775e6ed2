/** Values as dense strings of bits, the way that they lie in memory. A string is a list of dwords, the first lowest. */
import { InstructionFlag } from "@wavesmith/mir-core";
import { joinElement, splitElement } from "../abi/dwords.ts";
import { fatPointerFromBits, fatPointerToBits, isFatField } from "../abi/fat-pointers.ts";
import type { Field } from "../abi/flat-types.ts";
import type { Builder } from "../graph/builder.ts";
import { BYTE_PLACES, traceByte } from "../graph/bytes.ts";
import { constantOf } from "../graph/match.ts";
import type { Node } from "../graph/node.ts";
import { BOOL, BYTE, DWORD, HALF, QWORD } from "../graph/operations.ts";

/** Builds a string of bits from its low end. What lies above its end in the last dword is unspecified. */
export class BitString {
  readonly dwords: Node[] = [];
  private length = 0;

  constructor(private readonly build: Builder) {}

  /** Appends the low `count` bits of some dwords. */
  append(dwords: readonly Node[], count: number): this {
    for (let done = 0; done < count; done += DWORD)
      this.appendDword(dwords[done / DWORD], Math.min(DWORD, count - done));
    return this;
  }

  /** The same for one dword. */
  appendDword(value: Node, count: number): void {
    const { build, dwords } = this;
    const used = this.length % DWORD;
    this.length += count;
    if (used === 0) {
      dwords.push(value);
      return;
    }
    dwords[dwords.length - 1] = this.join(dwords[dwords.length - 1], used, value);
    if (used + count > DWORD) dwords.push(build.int("lshr", value, DWORD - used));
  }

  private join(low: Node, lowBits: number, high: Node): Node {
    const { build } = this;
    if (high.op === "undefined" || (constantOf(high, "lshr") === lowBits && high.inputs[0] === low))
      return low;
    if (lowBits === HALF) return build.int("packHalves", low, high);
    const shifted = build.int("shl", high, lowBits);
    if (low.op === "undefined") return shifted;
    return build.int("or", shifted, build.extend(low, lowBits, false), InstructionFlag.Disjoint);
  }
}

/** `count` bits of a string, from bit `first` on. */
export function sliceBits(build: Builder, dwords: readonly Node[], first: number, count: number): Node[] {
  const slice: Node[] = [];
  const shift = first % DWORD;
  for (let done = 0, index = (first - shift) / DWORD; done < count; done += DWORD, index++) {
    const low = dwords[index];
    if (shift === 0) slice.push(low);
    else if (shift + Math.min(DWORD, count - done) <= DWORD) slice.push(build.int("lshr", low, shift));
    else slice.push(build.op("funnelRight", "i32", [dwords[index + 1], low, build.constant(shift)]));
  }
  return slice;
}

/** The dwords that a vector of bytes or bits was taken from. */
const origins = new WeakMap<readonly Node[], readonly Node[]>();

/** Whether no instruction is needed to put the bits of a vector together. */
export function isAtHand(nodes: readonly Node[], { bits }: Field): boolean {
  return origins.has(nodes) || (bits === BYTE && quartets(nodes).every(dwordOf));
}

function quartets(bytes: readonly Node[]): Node[][] {
  const { length } = BYTE_PLACES;
  return Array.from({ length: Math.ceil(bytes.length / length) }, (_, at) =>
    bytes.slice(at * length, (at + 1) * length),
  );
}

/** The dword that has these bytes in this order. */
function dwordOf(bytes: readonly Node[]): Node | undefined {
  const sources = bytes.map((each) => traceByte(each, 0));
  const whole = sources[0]?.node;
  return sources.every((each, place) => each?.node === whole && each?.place === place) ? whole : undefined;
}

/** Joined by twos, four bytes take three permutes and no masks. */
function joinBytes(build: Builder, bytes: readonly Node[]): Node {
  const halves = [bytes.slice(0, 2), bytes.slice(2)].flatMap(
    (pair) => pair.reduce((bits, each) => bits.append([each], BYTE), new BitString(build)).dwords,
  );
  return packPairs(build, halves)[0];
}

/** The bits of a scalar or a vector. */
export function toBits(build: Builder, nodes: readonly Node[], field: Field): readonly Node[] {
  if (field.bits === DWORD) return nodes;
  if (field.bits === QWORD && field.length === 1) return build.dwordsOf(nodes[0]);
  const origin = origins.get(nodes);
  if (origin) return origin;
  if (field.bits === BYTE && field.length > 1)
    return quartets(nodes).map((bytes) => dwordOf(bytes) ?? joinBytes(build, bytes));
  const bits = new BitString(build);
  if (field.bits > BOOL && field.bits < DWORD) {
    for (const node of nodes) bits.appendDword(node, field.bits);
    return bits.dwords;
  }
  const each = nodes.length / field.length;
  for (let first = 0; first < nodes.length; first += each) {
    const dwords = isFatField(field)
      ? fatPointerToBits(build, nodes[first])
      : splitElement(build, nodes.slice(first, first + each), field);
    bits.append(dwords, field.bits);
  }
  return bits.dwords;
}

/** The scalar or the vector at the start of a string of bits. */
export function fromBits(build: Builder, dwords: readonly Node[], field: Field): readonly Node[] {
  const { bits, length } = field;
  if (bits === DWORD && dwords.length === length) return dwords;
  const nodes: Node[] = [];
  for (let index = 0; index < length; index++) {
    const element = sliceBits(build, dwords, index * bits, bits);
    if (bits === QWORD) nodes.push(build.pack(element));
    else if (bits > BOOL && bits <= DWORD) nodes.push(element.at(0) ?? build.undefined(DWORD));
    else if (isFatField(field)) nodes.push(fatPointerFromBits(build, element));
    else nodes.push(...joinElement(build, element, field));
  }
  if (bits < HALF && length > 1) origins.set(nodes, dwords.slice(0, Math.ceil((bits * length) / DWORD)));
  return nodes;
}

/** 16-bit elements, two to a dword. */
export function packPairs(build: Builder, elements: readonly Node[]): Node[] {
  const pairs: Node[] = [];
  for (let index = 0; index < elements.length; index += 2) {
    pairs.push(
      index + 1 < elements.length
        ? build.int("packHalves", elements[index], elements[index + 1])
        : elements[index],
    );
  }
  return pairs;
}

export function unpackPairs(build: Builder, pairs: readonly Node[], length: number): Node[] {
  const elements: Node[] = [];
  for (let index = 0; index < length; index++) {
    elements.push(index % 2 === 0 ? pairs[index >> 1] : build.int("lshr", pairs[index >> 1], HALF));
  }
  return elements;
}
