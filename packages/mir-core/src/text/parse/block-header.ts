/** Reads a block's label, and its `successors:` and `liveins:` lines. */
import type { Block, BlockAttributes, LiveIn, Successor } from "../../model/function.ts";
import { BLOCK_FLAGS, CERTAIN } from "../keywords.ts";
import { MAX_ID } from "../limits.ts";
import { MAX_UINT32 } from "../yaml/scalars.ts";
import { Char, isDigit } from "./characters.ts";
import type { Cursor } from "./cursor.ts";
import { readPartMask } from "./rare-operands.ts";
import { acceptIrLocal, readAlignment, readBlockReference, readPhysicalRegister } from "./references.ts";
import type { FunctionScope } from "./scope.ts";

export type BlockLabel = Pick<Block, "id" | "irBlock" | "attributes">;

const ALL_PARTS = 2n ** 64n - 1n;

/** Reads what follows `bb.`, which is at `start`. */
export function readBlockLabel(cursor: Cursor, scope: FunctionScope, start: number): BlockLabel {
  const id = cursor.unsigned("a block's number", MAX_ID);
  const name = cursor.accept(Char.Dot) ? readBlockName(cursor) || undefined : undefined;
  scope.blocks.define(id, start, name);
  if (name !== undefined) scope.useLocal(name, start);
  let irBlock: Block["irBlock"] = name;
  let attributes: BlockAttributes | undefined;
  if (cursor.at(Char.OpenParen)) {
    cursor.list(() => {
      const local = acceptIrLocal(cursor, scope, "%ir-block.");
      if (local === undefined) attributes = { ...attributes, ...readAttribute(cursor, scope) };
      else irBlock = local;
    });
  }
  cursor.expect(Char.Colon);
  return { id, irBlock, attributes };
}

/** llc writes the name as it is, whatever characters it has. */
function readBlockName(cursor: Cursor): string {
  const start = cursor.position;
  const word = cursor.word();
  if (cursor.at(Char.Colon) || cursor.at(Char.OpenParen)) return word;
  const name = /^(.*?)(?: \([^()]*\))?:$/.exec(cursor.text.slice(start, cursor.lineEnd()))?.[1];
  if (name !== undefined) cursor.moveTo(start + name.length);
  return name ?? word;
}

function readAttribute(cursor: Cursor, scope: FunctionScope): BlockAttributes {
  const flag = BLOCK_FLAGS.find(({ keyword }) => cursor.acceptWord(keyword));
  if (flag) return { [flag.field]: true };
  if (cursor.acceptWord("align")) return { alignment: readAlignment(cursor) };
  if (cursor.acceptWord("call-frame-size")) return { callFrameSize: cursor.unsigned("a size", MAX_UINT32) };
  if (cursor.acceptWord("bbsections")) {
    const named = (["Exception", "Cold"] as const).find((each) => cursor.acceptWord(each));
    return { section: named ?? cursor.unsigned("'Exception', 'Cold' or a section's number", MAX_UINT32) };
  }
  if (cursor.acceptWord("bb_id")) {
    const base = cursor.unsigned("a block's id", MAX_UINT32);
    return {
      profileId: { base, clone: isDigit(cursor.code) ? cursor.unsigned("a clone's id", MAX_UINT32) : 0 },
    };
  }
  if (!cursor.acceptWord("ir-block-address-taken"))
    throw cursor.expected("a block's attribute, such as 'align 4'");
  const irAddressTaken = acceptIrLocal(cursor, scope, "%ir-block.");
  if (irAddressTaken === undefined) throw cursor.expected("a block of the IR, such as '%ir-block.name'");
  return { irAddressTaken };
}

/** Reads what follows `successors`. An edge that is given no weight has the weight 0. */
export function readSuccessors(cursor: Cursor, scope: FunctionScope, into: Successor[]): void {
  readLine(cursor, () => {
    const block = readBlockReference(cursor, scope);
    const start = cursor.position;
    const weights = cursor.at(Char.OpenParen)
      ? cursor.list(() => Number(cursor.integer("a probability")))
      : [0];
    if (weights.length !== 1 || weights[0] < 0 || weights[0] > MAX_UINT32) {
      throw cursor.errorFrom(start, "expected one probability of 32 bits, such as (0x40000000)");
    }
    into.push({ block, probability: weights[0] });
  });
}

/** Scales weights so that they are probabilities. Those that are off only by rounding stay as they are. */
export function normaliseProbabilities(successors: readonly Successor[]): readonly Successor[] {
  const sum = successors.reduce((total, { probability = 0 }) => total + probability, 0);
  if (Math.abs(sum - CERTAIN) <= successors.length) return successors;
  return successors.map(({ block, probability = 0 }) => ({
    block,
    probability: Math.round(sum === 0 ? CERTAIN / successors.length : (probability * CERTAIN) / sum),
  }));
}

/** Reads what follows `liveins`. */
export function readLiveIns(cursor: Cursor, scope: FunctionScope, into: LiveIn[]): void {
  readLine(cursor, () => {
    const register = readPhysicalRegister(cursor, scope);
    const partMask = cursor.accept(Char.Colon) ? readPartMask(cursor) : undefined;
    into.push({ register, partMask: partMask === ALL_PARTS ? undefined : partMask });
  });
}

function readLine(cursor: Cursor, readItem: () => void): void {
  cursor.expect(Char.Colon);
  if (cursor.atLineEnd()) return;
  do readItem();
  while (cursor.accept(Char.Comma));
  cursor.expectLineEnd();
}
