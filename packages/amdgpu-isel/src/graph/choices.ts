/** Choosing among values with selects, by an index that is known only when the code runs. */
import type { Node } from "./node.ts";
import type { ValueBuilder } from "./value-builder.ts";

/** A chain over so many is no longer than a tree, and one of constants can become a table. */
const LONGEST_CHAIN = { values: 5, constants: 8 } as const;

/** `choices[index]`; one of them if the index is past the end. */
export function pickBySelects(build: ValueBuilder, choices: readonly Node[], index: Node): Node {
  const areConstants = choices.every(({ op }) => op === "constant");
  if (choices.length <= LONGEST_CHAIN[areConstants ? "constants" : "values"])
    return choices.reduce((chosen, choice, place) =>
      build.select(build.int("eq", index, place), choice, chosen),
    );
  // Each bit of the index halves the choices, with one comparison for all of them.
  let left = choices;
  for (let bit = 1; left.length > 1; bit *= 2) {
    const isSet =
      left.length === 2 ? build.int("uge", index, bit) : build.int("ne", build.int("and", index, bit), 0);
    left = left.flatMap((even, place, all) =>
      place % 2 === 1 ? [] : build.select(isSet, all.at(place + 1) ?? even, even),
    );
  }
  return left[0];
}

/** The choices with `value` at `index`. */
export function putBySelects(
  build: ValueBuilder,
  choices: readonly Node[],
  index: Node,
  value: Node,
): Node[] {
  return choices.map((choice, place) => build.select(build.int("eq", index, place), value, choice));
}
