/** Codecs for single values. */
import { didYouMean } from "@wavesmith/diagnostics";
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { StackObject } from "../../model/function.ts";
import type { StackOperand } from "../../model/operand.ts";
import type { InfoContext } from "../dialect.ts";
import { MAX_NUMBER_LENGTH } from "../limits.ts";
import { findRegister, registerHint } from "../register-names.ts";
import { quoted } from "../source.ts";
import { badNode, convert, optional, type Codec, type Field } from "./codec.ts";
import type { YamlNode } from "./node.ts";
import { quoteScalar } from "./write.ts";

const TRUE = /^(?:y|yes|true|on)$/i;
const FALSE = /^(?:n|no|false|off)$/i;
const INTEGER = /^(-?)(0x[\da-f]+|0b[01]+|0o[0-7]+|\d+)$/i;
const OCTAL = /^0\d/;
export const MAX_UINT32 = 2 ** 32 - 1;
const MAX_ALIGNMENT = 2 ** 32;

function scalarText(node: YamlNode, what: string): string {
  if (node.kind !== "scalar") throw badNode(node, `expected ${what}`);
  return node.text;
}

export const string: Codec<string> = {
  read: (node) => scalarText(node, "a single value"),
  write: quoteScalar,
};

export const boolean: Codec<boolean> = {
  read(node) {
    const text = scalarText(node, "true or false");
    if (!TRUE.test(text) && !FALSE.test(text))
      throw badNode(node, `expected true or false, not ${quoted(text)}`);
    return TRUE.test(text);
  },
  write: String,
};

export const bigInteger: Codec<bigint> = {
  read(node) {
    const text = scalarText(node, "a number");
    const match = text.length > MAX_NUMBER_LENGTH ? null : INTEGER.exec(text);
    if (!match || /^-?0\d*[89]/.test(text))
      throw badNode(node, `expected a whole number, not ${quoted(text)}`);
    const [, sign, digits] = match;
    // LLVM reads numbers as C does.
    const magnitude = BigInt(OCTAL.test(digits) ? `0o${digits}` : digits);
    return sign ? -magnitude : magnitude;
  },
  write: String,
};

export function integer(least: number, most: number): Codec<number> {
  return {
    read(node, context) {
      const value = Number(bigInteger.read(node, context));
      if (value < least || value > most) throw badNode(node, `expected a number from ${least} to ${most}`);
      return value;
    },
    write: String,
  };
}

/** An unsigned number of 32 bits. */
export const unsigned: Codec<number> = integer(0, MAX_UINT32);
export const size: Codec<number> = integer(0, Number.MAX_SAFE_INTEGER);
export const offset: Codec<number> = integer(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);

/** A key that is `false` by default. */
export const flag: Field<boolean> = optional(boolean, false);
/** A key that is 0 by default. */
export const count: Field<number> = optional(unsigned, 0);

export function isAlignment(value: number): boolean {
  return value >= 1 && value <= MAX_ALIGNMENT && 2 ** Math.round(Math.log2(value)) === value;
}

/** A power of two. 0 stands for 1. */
export const alignment: Codec<number> = {
  read(node, context) {
    const value = size.read(node, context) || 1;
    if (!isAlignment(value))
      throw badNode(node, `an alignment must be a power of two up to 2^32, not ${value}`);
    return value;
  },
  write: String,
};

export function oneOf<const Word extends string>(words: readonly Word[]): Codec<Word> {
  return {
    read(node) {
      const text = scalarText(node, "a word");
      const word = words.find((each) => each === text);
      if (word !== undefined) return word;
      throw badNode(
        node,
        `unknown value ${quoted(text)}`,
        didYouMean(text, words) ?? `use one of ${words.join(", ")}`,
      );
    },
    write: String,
  };
}

export const register: Codec<PhysicalRegister> = {
  read(node, { target }) {
    const text = scalarText(node, "a register").trim();
    const name = text.replace(/^\$/, "");
    const found = findRegister(target, name);
    if (found && name !== text) return found;
    if (name !== text && name !== "noreg") {
      throw badNode(node, `unknown register ${quoted(text)}`, registerHint(target, name));
    }
    throw badNode(
      node,
      `expected a physical register, not ${quoted(text)}`,
      found && `write '$${found.name}'`,
    );
  },
  write: ({ name }) => `'$${name}'`,
};

/**
 * A stack object in `machineFunctionInfo`. llc writes the object's id there, but reads the number as
 * a place in the list of objects, and ignores whatever follows. Where the two differ, both are
 * written, as in `%stack.2 (id 5)`.
 */
export const frameIndex: Codec<StackOperand, InfoContext> = convert(
  string,
  (text, node, { fn }: InfoContext): StackOperand => {
    const match = /^%(fixed-)?stack\.(\d+)(?: \(id (\d+)\))?/.exec(text);
    if (!match) throw badNode(node, `expected a stack object, such as '%stack.0', not ${quoted(text)}`);
    const fixed = Boolean(match[1]);
    const objects = inFrameIndexOrder(fn, fixed);
    const id = Number(match[3] || match[2]);
    const object = objects.find((each) => each.id === id) ?? objects.at(Number(match[2]));
    if (!object) throw badNode(node, `${quoted(text)} is not defined`, stackHint(fixed));
    return { kind: "stack", object: object.id, fixed };
  },
  ({ object, fixed }, { fn }) => {
    const place = inFrameIndexOrder(fn, fixed).findIndex((each) => each.id === object);
    if (place < 0) throw new Error(`${fn.name} refers to stack object ${object}, which it does not have`);
    return `%${fixed ? "fixed-" : ""}stack.${place}${place === object ? "" : ` (id ${object})`}`;
  },
);

function inFrameIndexOrder(
  fn: Pick<InfoContext["fn"], "stack" | "fixedStack">,
  fixed: boolean,
): readonly StackObject[] {
  return fixed ? fn.fixedStack.toReversed() : fn.stack;
}

export function stackHint(fixed: boolean): string {
  return `add it to the function's '${fixed ? "fixedStack" : "stack"}:' list`;
}
