/** Changing the width of an integer. The bits of its nodes above that width are unspecified. */
import { FAT_POINTER_BITS, fatPointerToBits } from "../abi/fat-pointers.ts";
import type { Builder } from "../graph/builder.ts";
import type { Node } from "../graph/node.ts";
import { BOOL, DWORD, QWORD } from "../graph/operations.ts";

/** The width of the nodes that hold an integer, all together. */
export function roomFor(bits: number): number {
  return bits <= DWORD ? DWORD : Math.ceil(bits / QWORD) * QWORD;
}

/** An integer's or a pointer's words. A buffer resource is one node of two words, and a fat pointer one of three. */
export function wordsOf(build: Builder, nodes: readonly Node[]): readonly Node[] {
  if (nodes[0].bits === FAT_POINTER_BITS) {
    const dwords = [...fatPointerToBits(build, nodes[0]), build.constant(0)];
    return [0, 2, 4].map((first) => build.pack(dwords.slice(first, first + 2)));
  }
  return nodes[0].bits > QWORD ? [0, 2].map((dword) => build.part(nodes[0], dword, 2)) : nodes;
}

/** An integer cut or extended to another width. */
export function resize(
  build: Builder,
  words: readonly Node[],
  from: number,
  to: number,
  signed: boolean,
): readonly Node[] {
  if (from === to) return words;
  if (from === DWORD && to === QWORD) return [build.widen(words[0], signed)];
  if (to === BOOL) return [build.int("ne", build.int("and", build.part(words[0], 0), 1), 0)];
  if (to < from) return to <= DWORD ? [build.part(words[0], 0)] : words.slice(0, roomFor(to) / QWORD);
  const dwords =
    from === BOOL
      ? [build.select(words[0], build.constant(signed ? -1 : 1), build.constant(0))]
      : words.flatMap((word) => build.dwordsOf(word)).slice(0, Math.ceil(from / DWORD));
  const last = dwords.length - 1;
  if (from !== BOOL) dwords[last] = build.extend(dwords[last], from - last * DWORD, signed);
  if (to <= DWORD) return dwords;
  const fill = signed ? build.int("ashr", dwords[last], DWORD - 1) : build.constant(0);
  const result: Node[] = [];
  for (let dword = 0; dword * DWORD < roomFor(to); dword += 2)
    result.push(build.pack([dwords.at(dword) ?? fill, dwords.at(dword + 1) ?? fill]));
  return result;
}

/** An integer extended to fill its nodes. An `i1` becomes 32 bits. */
export function filled(
  build: Builder,
  words: readonly Node[],
  bits: number,
  signed: boolean,
): readonly Node[] {
  return resize(build, words, bits, roomFor(bits), signed);
}
