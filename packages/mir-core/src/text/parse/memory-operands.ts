/** Reads one memory operand, such as `(load (s32) from %ir.p + 4, align 4, addrspace 1)`. */
import { didYouMean } from "@wavesmith/diagnostics";
import { byteSize, byteType, type LowLevelType } from "../../model/low-level-type.ts";
import type {
  Atomicity,
  MemoryAnnotation,
  MemoryOperand,
  MemoryPointer,
} from "../../model/memory-operand.ts";
import { MEMORY_FLAGS } from "../keywords.ts";
import { MAX_TYPE_BITS } from "../limits.ts";
import { quoted } from "../source.ts";
import { Char, isDigit } from "./characters.ts";
import type { Cursor } from "./cursor.ts";
import {
  acceptIrLocal,
  acceptStackObject,
  readAddressSpace,
  readAlignment,
  readMetadata,
  readOffset,
  readSymbol,
  readType,
} from "./references.ts";
import type { FunctionScope } from "./scope.ts";

const ORDERINGS = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"] as const;
const AREAS = ["stack", "got", "jump-table", "constant-pool"] as const;
const ANNOTATIONS = ["tbaa", "alias.scope", "noalias", "noalias.addrspace", "range"];
const NONE: readonly never[] = [];

export function readMemoryOperand(cursor: Cursor, scope: FunctionScope): MemoryOperand {
  cursor.expect(Char.OpenParen);
  const flags = readFlags(cursor, scope);
  const loads = cursor.acceptWord("load");
  const stores = cursor.acceptWord("store");
  if (!loads && !stores) throw cursor.expected("'load' or 'store'");
  const atomicity = cursor.at(Char.OpenParen) ? undefined : readAtomicity(cursor);
  const type = readSize(cursor, scope);
  const hasPointer = cursor.acceptWord(loads && stores ? "on" : loads ? "from" : "into");
  const pointer = hasPointer ? readPointer(cursor, scope) : undefined;
  const offset = hasPointer ? readOffset(cursor) : 0;
  let baseAlignment = type ? 2 ** Math.ceil(Math.log2(Math.max(byteSize(type), 1))) : 1;
  let annotations: readonly MemoryAnnotation[] = NONE;
  let addressSpace = 0;
  while (cursor.accept(Char.Comma)) {
    if (cursor.acceptWord("addrspace")) addressSpace = readAddressSpace(cursor);
    else if (cursor.acceptWord("align")) baseAlignment = readAccessAlignment(cursor, offset);
    else if (cursor.acceptWord("basealign")) baseAlignment = readAlignment(cursor);
    else annotations = withAnnotation(annotations, cursor, scope);
  }
  cursor.expect(Char.CloseParen);
  return { loads, stores, flags, atomicity, type, pointer, offset, baseAlignment, annotations, addressSpace };
}

function readFlags(cursor: Cursor, { target }: FunctionScope): readonly string[] {
  let flags: readonly string[] = NONE;
  for (;;) {
    const start = cursor.position;
    const isTargetFlag = cursor.at(Char.Quote);
    if (!isTargetFlag && !MEMORY_FLAGS.includes(cursor.peekWord())) return flags;
    const flag = cursor.name("a flag");
    const known = target.names.memoryFlags;
    if (isTargetFlag && !known.includes(flag)) {
      throw cursor.errorFrom(start, `unknown memory flag ${quoted(flag)}`, didYouMean(flag, known));
    }
    if (flags.includes(flag)) throw cursor.errorFrom(start, `the flag '${flag}' is given twice`);
    flags = [...flags, flag];
  }
}

function readAtomicity(cursor: Cursor): Atomicity | undefined {
  let scope: string | undefined;
  if (cursor.acceptWord("syncscope")) {
    cursor.expect(Char.OpenParen);
    scope = cursor.string();
    cursor.expect(Char.CloseParen);
  }
  const ordering = ORDERINGS.find((each) => cursor.acceptWord(each));
  const failureOrdering = ORDERINGS.find((each) => cursor.acceptWord(each));
  return scope === undefined && !ordering ? undefined : { scope, ordering, failureOrdering };
}

function readSize(cursor: Cursor, scope: FunctionScope): LowLevelType | undefined {
  if (cursor.accept(Char.OpenParen)) {
    const type = readType(cursor, scope);
    cursor.expect(Char.CloseParen);
    return type;
  }
  if (cursor.acceptWord("unknown-size")) return undefined;
  if (isDigit(cursor.code)) return byteType(cursor.unsigned("a size in bytes", MAX_TYPE_BITS / 8));
  throw cursor.expected("what is accessed, such as '(s32)' or 'unknown-size'");
}

function readPointer(cursor: Cursor, scope: FunctionScope): MemoryPointer | undefined {
  const value = acceptIrLocal(cursor, scope, "%ir.");
  if (value !== undefined) return { kind: "ir-value", value };
  const slot = acceptStackObject(cursor, scope);
  if (slot) return slot;
  if (cursor.at(Char.At)) return { kind: "ir-global", symbol: readSymbol(cursor, scope) };
  if (cursor.at(Char.Backtick)) return { kind: "ir-constant", text: readConstant(cursor) };
  if (cursor.acceptWord("unknown-address")) return undefined;
  if (cursor.acceptWord("call-entry")) return { kind: "call-entry", symbol: readSymbol(cursor, scope) };
  if (cursor.acceptWord("custom")) return { kind: "custom", name: cursor.string() };
  const area = AREAS.find((each) => cursor.acceptWord(each));
  if (area) return { kind: "area", area };
  throw cursor.expected("an address, such as '%ir.p' or '%stack.0'");
}

function readConstant(cursor: Cursor): string {
  const end = cursor.text.indexOf("`", cursor.position + 1);
  const text = cursor.text.slice(cursor.position + 1, end);
  if (end < 0 || text.includes("\n")) throw cursor.error("this constant has no closing '`'");
  cursor.moveTo(end + 1);
  return text;
}

function readAccessAlignment(cursor: Cursor, offset: number | bigint): number {
  const start = cursor.position;
  const alignment = readAlignment(cursor);
  if (offset === 0 || BigInt(offset) % BigInt(alignment) === 0n) return alignment;
  const message = `an access at offset ${offset} cannot be aligned to ${alignment}`;
  throw cursor.errorFrom(start, message, "'basealign' gives the alignment before the offset");
}

function withAnnotation(
  others: readonly MemoryAnnotation[],
  cursor: Cursor,
  scope: FunctionScope,
): MemoryAnnotation[] {
  const name = ANNOTATIONS.find((each) => cursor.acceptWord(`!${each}`));
  if (name === undefined)
    throw cursor.expected("'align', 'basealign', 'addrspace' or metadata such as '!tbaa'");
  return [...others.filter((each) => each.name !== name), { name, node: readMetadata(cursor, scope) }];
}
