/**
 * Reads a function's `registers:` list. It may have hundreds of thousands of entries, so a list in
 * llc's own layout is matched directly. Any other goes through the YAML library.
 */
import { anyRegister } from "../fields/references.ts";
import { registerEntry, type RegisterEntry } from "../fields/registers.ts";

import { convert, list } from "../yaml/codec.ts";
import type { YamlNode } from "../yaml/node.ts";
import { readNode } from "../yaml/read.ts";
import type { Span } from "./documents.ts";
import type { FunctionScope } from "./scope.ts";

/** Numbers of up to six digits are all below the limit. */
const PLAIN_ENTRY =
  / {2}- \{ id: (0|[1-9]\d{0,5}), class: (\w+)(?:,\s+preferred-register: '([$%]\w+|)')?(?:,\s+flags: \[ +\])? \}\n/y;
const NO_FLAGS: readonly string[] = [];

const entries = list(
  convert(
    registerEntry,
    (entry, node, scope) => {
      declare(entry, node.start, scope);
      return entry;
    },
    (entry) => entry,
  ),
);

export function readRegisterNode(node: YamlNode, scope: FunctionScope): void {
  entries.read(node, scope);
}

export function readRegisterLines({ start, end }: Span, scope: FunctionScope): void {
  const { text } = scope.module.source;
  for (let position = start; position < end;) {
    PLAIN_ENTRY.lastIndex = position;
    const match = PLAIN_ENTRY.exec(text);
    const next = match ? PLAIN_ENTRY.lastIndex : nextPlainEntry(text, position, end);
    try {
      if (match) declare(plainEntry(match, scope), position + "  - ".length, scope);
      else readRegisterNode(readNode(text.slice(position, next), position), scope);
    } catch (error) {
      scope.module.source.recover(error, position);
    }
    position = next;
  }
}

function nextPlainEntry(text: string, from: number, end: number): number {
  let position = from;
  do PLAIN_ENTRY.lastIndex = position = text.indexOf("\n", position) + 1;
  while (position < end && !PLAIN_ENTRY.test(text));
  return position;
}

function plainEntry(match: RegExpExecArray, scope: FunctionScope): RegisterEntry {
  const text = match[3];
  const preferred = text
    ? anyRegister.read({ kind: "scalar", text, start: match.index + match[0].indexOf("'") + 1 }, scope)
    : undefined;
  return { id: Number(match[1]), class: match[2], "preferred-register": preferred, flags: NO_FLAGS };
}

function declare(entry: RegisterEntry, offset: number, { registers }: FunctionScope): void {
  const { id, flags, "preferred-register": preferred } = entry;
  registers.declare(id, entry.class, offset);
  if (preferred !== undefined) registers.describe(id, { preferred });
  if (flags.length > 0) registers.describe(id, { flags });
}
