/**
 * A codec reads one typed value from YAML and writes it back, so each key of a function's document
 * is described once for the parser, the printer and `-simplify-mir`. A codec throws at a bad node;
 * the list or record around it records the error and goes on with its other members.
 */
import { didYouMean } from "@wavesmith/diagnostics";
import type { Target } from "../../model/target.ts";
import type { ReadContext, WriteContext } from "../dialect.ts";
import { quoted, TextError } from "../source.ts";
import type { YamlEntry, YamlMapping, YamlNode, YamlOutput } from "./node.ts";
import { isEmpty } from "./write.ts";

export interface Codec<T, Context = ReadContext> {
  readonly read: (node: YamlNode, context: Context) => T;
  readonly write: (value: T, context: WriteContext) => YamlOutput;
}

/** One key of a record. */
export interface Field<T, Context = ReadContext> extends Codec<T, Context> {
  /** The value of a key that the text lacks; `undefined` if the key is required. */
  readonly fallback: ((target: Target) => T) | undefined;
  /** When the key is written even though it has that value. */
  readonly writesFallback: "always" | "unless-simplified" | "never";
}

export type Fields<T, Context = ReadContext> = {
  readonly [Key in keyof Required<T>]: Field<T[Key], Context>;
};

/** The error for a codec to throw. */
export function badNode(node: YamlNode, message: string, hint?: string): Error {
  return new TextError(node.start, message, hint, node.kind === "scalar" ? node.text.length || 1 : 1);
}

export function required<T, Context>(codec: Codec<T, Context>): Field<T, Context> {
  return { ...codec, fallback: undefined, writesFallback: "always" };
}

/** A key with a default. */
export function optional<T, Context>(
  codec: Codec<T, Context>,
  fallback: NoInfer<T>,
  writesFallback: Field<T>["writesFallback"] = "unless-simplified",
): Field<T, Context> {
  return { ...codec, fallback: () => fallback, writesFallback };
}

/** A key whose default depends on the target. */
export function optionalFor<T, Context>(
  codec: Codec<T, Context>,
  fallback: (target: Target) => T,
): Field<T, Context> {
  return { ...codec, fallback, writesFallback: "unless-simplified" };
}

/** A key that is there only if it has a value. */
export function ifPresent<T, Context>(codec: Codec<T, Context>): Field<T | undefined, Context> {
  return optional(orEmpty(codec, false), undefined, "never");
}

/** A key that has `''`, or in the text `$noreg`, for no value. */
export function emptyIfAbsent<T, Context>(codec: Codec<T, Context>): Field<T | undefined, Context> {
  return optional(orEmpty(codec, true), undefined);
}

const NO_VALUE = ["", "$noreg"];

function orEmpty<T, Context>(codec: Codec<T, Context>, readsEmpty: boolean): Codec<T | undefined, Context> {
  return {
    read: (node, context) =>
      readsEmpty && node.kind === "scalar" && NO_VALUE.includes(node.text)
        ? undefined
        : codec.read(node, context),
    write: (value, context) => (value === undefined ? "''" : codec.write(value, context)),
  };
}

function isBlank(node: YamlNode): boolean {
  return node.kind === "scalar" && node.text === "";
}

export function list<T, Context extends ReadContext>(
  item: Codec<T, Context>,
  style: "block" | "flow" = "block",
): Codec<readonly T[], Context> {
  return {
    read(node, context) {
      if (isBlank(node)) return [];
      if (node.kind !== "sequence") throw badNode(node, "expected a list");
      const values: T[] = [];
      for (const each of node.items) {
        try {
          values.push(item.read(each, context));
        } catch (error) {
          context.recover(error, each);
        }
      }
      return values;
    },
    write: (values, context) => ({
      flow: style === "flow",
      items: values.map((each) => item.write(each, context)),
    }),
  };
}

/** A mapping with these keys and no others. They are written in the order given. */
export function record<T, Context extends ReadContext = ReadContext>(
  fields: Fields<T, Context>,
  style: "block" | "flow" = "block",
): Codec<T, Context> {
  const keys = new Set(Object.keys(fields));
  return {
    read(node, context) {
      if (node.kind !== "mapping" && !isBlank(node)) throw badNode(node, "expected keys and their values");
      const values = indexEntries(node.kind === "mapping" ? node.entries : [], keys, context);
      return readFields(fields, values, node, context);
    },
    write: (value, context) => ({ flow: style === "flow", entries: writeFields(fields, value, context) }),
  };
}

/** The value of each key. Keys that are unknown or repeated are errors. */
export function indexEntries(
  entries: YamlMapping["entries"],
  known: ReadonlySet<string>,
  context: Pick<ReadContext, "recover">,
): Map<string, YamlNode> {
  const values = new Map<string, YamlNode>();
  for (const { key, value } of entries) {
    if (!known.has(key.text)) {
      context.recover(badNode(key, `unknown key ${quoted(key.text)}`, keyHint(key.text, known)), key);
    } else if (values.has(key.text)) {
      context.recover(badNode(key, `the key '${key.text}' is given twice`, "remove one of them"), key);
    } else {
      values.set(key.text, value);
    }
  }
  return values;
}

function keyHint(key: string, known: ReadonlySet<string>): string {
  if (key.startsWith("bb.")) return "blocks go after 'body: |', and are indented";
  return didYouMean(key, known) ?? `the keys here are ${[...known].join(", ")}`;
}

export function readFields<T, Context extends ReadContext>(
  fields: Fields<T, Context>,
  values: ReadonlyMap<string, YamlNode>,
  owner: YamlNode,
  context: Context,
): T {
  const result: Partial<T> = {};
  for (const key in fields) {
    const { read, fallback } = fields[key];
    const node = values.get(key);
    if (!fallback) {
      if (!node) throw badNode(owner, `the key '${key}' is missing`);
      result[key] = read(node, context);
      continue;
    }
    result[key] = fallback(context.target);
    try {
      if (node) result[key] = read(node, context);
    } catch (error) {
      context.recover(error, node ?? owner);
    }
  }
  return result as T;
}

export function writeFields<T>(fields: Fields<T, never>, value: T, context: WriteContext): YamlEntry[] {
  const entries: YamlEntry[] = [];
  for (const key in fields) {
    const { write, fallback, writesFallback } = fields[key];
    const written = write(value[key], context);
    const mayOmit =
      writesFallback === "never" || (writesFallback === "unless-simplified" && context.simplify);
    if (mayOmit && fallback) {
      const absent = fallback(context.fn.target);
      if (value[key] === absent || (absent !== undefined && isEmpty(written))) continue;
    }
    entries.push([key, written]);
  }
  return entries;
}

/** A codec for `To` that works through one for `From`. `decode` may throw `badNode`. */
export function convert<From, To, Context>(
  codec: Codec<From, Context>,
  decode: (value: From, node: YamlNode, context: Context) => To,
  encode: (value: To, context: WriteContext) => From,
): Codec<To, Context> {
  return {
    read: (node, context) => decode(codec.read(node, context), node, context),
    write: (value, context) => codec.write(encode(value, context), context),
  };
}
