/** Choosing among nodes by an index that is known only when the code runs. */
import type { Builder } from "../graph/builder.ts";
import { pickBySelects, putBySelects } from "../graph/choices.ts";
import type { Node } from "../graph/node.ts";
import { BOOL, DWORD, MAX_TUPLE_DWORDS, tupleSize } from "../graph/operations.ts";

/** Among so few, selects are no worse than an indexed move. */
const MAX_SELECTED = 4;

/** The dwords in one register tuple, padded to a size that exists. */
function tupleOf(build: Builder, dwords: readonly Node[]): Node {
  const size = tupleSize(dwords.length);
  return build.pack(dwords.concat(new Array<Node>(size - dwords.length).fill(build.undefined(DWORD))));
}

function usesSelects(choices: readonly Node[]): boolean {
  return choices.length <= MAX_SELECTED || choices.length > MAX_TUPLE_DWORDS || choices[0].bits === BOOL;
}

function dwordsAt(build: Builder, choices: readonly Node[], dword: number): Node {
  return tupleOf(
    build,
    choices.map((choice) => build.part(choice, dword)),
  );
}

/** `choices[index]`; anything if the index is past the end. */
export function pick(build: Builder, choices: readonly Node[], index: Node): Node {
  if (usesSelects(choices)) return pickBySelects(build, choices, index);
  return build.pack(
    Array.from({ length: choices[0].bits / DWORD }, (_, dword) =>
      build.extract(dwordsAt(build, choices, dword), index),
    ),
  );
}

/** The choices with `value` at `index`. */
export function put(build: Builder, choices: readonly Node[], index: Node, value: Node): Node[] {
  if (usesSelects(choices)) return putBySelects(build, choices, index, value);
  const tuples = Array.from({ length: value.bits / DWORD }, (_, dword) =>
    build.insert(dwordsAt(build, choices, dword), index, build.part(value, dword)),
  );
  return choices.map((_, place) => build.pack(tuples.map((tuple) => build.part(tuple, place))));
}
