/**
 * The operands of inline assembly: its text, a word of flags, then groups. Each group is one
 * immediate that describes it, followed by its operands. Implicit operands and metadata come last.
 */
import type { Instruction } from "./instruction.ts";

const GROUP_KINDS = [undefined, "reguse", "regdef", "regdef-ec", "clobber", "imm", "mem", "func"] as const;

export const FIRST_GROUP_OPERAND = 2;

// A group's immediate, from bit 0: 3 bits of kind, 13 of count, 15 of data, and whether the data is a tie.
const KIND_MASK = 0b111;
const COUNT_SHIFT = 3;
const COUNT_MASK = 0x1fff;
const DATA_SHIFT = 16;
const DATA_MASK = 0x7fff;
const CLASS_MASK = 0x3fff;
const MAY_FOLD = 1 << 30;
const IS_TIED = 1 << 31;

/** One constraint of an inline assembly statement. */
export interface InlineAsmGroup {
  /** The index of the immediate that describes the group. Its operands follow. */
  readonly index: number;
  readonly count: number;
  readonly kind: NonNullable<(typeof GROUP_KINDS)[number]>;
  /** The class that its registers must be in: an index into the target's `names.registerClasses`. */
  readonly classId: number | undefined;
  /** The earlier group, counted from 0, whose registers it shares. */
  readonly tiedToGroup: number | undefined;
  /** On a `mem` group, LLVM's code for its constraint letter. */
  readonly memoryConstraint: number | undefined;
  /** Whether memory may stand in for the register. */
  readonly mayFold: boolean;
}

export function isInlineAsm({ opcode }: Instruction): boolean {
  return opcode === "INLINEASM" || opcode === "INLINEASM_BR";
}

/** The groups of an `INLINEASM` instruction, in order. */
export function inlineAsmGroups({ operands }: Instruction): InlineAsmGroup[] {
  const groups: InlineAsmGroup[] = [];
  for (let index = FIRST_GROUP_OPERAND; index < operands.length;) {
    const operand = operands[index];
    const group = operand.kind === "immediate" ? decodeGroup(Number(operand.value), index) : undefined;
    if (!group) break;
    groups.push(group);
    index += 1 + group.count;
  }
  return groups;
}

/** The immediate that describes a group of one operand. */
export function inlineAsmGroupWord(
  kind: InlineAsmGroup["kind"],
  classId?: number,
  tiedToGroup?: number,
): number {
  const word = GROUP_KINDS.indexOf(kind) | (1 << COUNT_SHIFT);
  if (tiedToGroup !== undefined) return (word | (tiedToGroup << DATA_SHIFT) | IS_TIED) >>> 0;
  return word | (((classId ?? -1) + 1) << DATA_SHIFT);
}

function decodeGroup(word: number, index: number): InlineAsmGroup | undefined {
  const kind = GROUP_KINDS[word & KIND_MASK];
  if (!kind) return undefined;
  const data = (word >>> DATA_SHIFT) & DATA_MASK;
  const isTied = (word & IS_TIED) !== 0;
  const hasClass = !isTied && kind !== "imm" && kind !== "mem" && (data & CLASS_MASK) !== 0;
  return {
    index,
    count: (word >>> COUNT_SHIFT) & COUNT_MASK,
    kind,
    classId: hasClass ? (data & CLASS_MASK) - 1 : undefined,
    tiedToGroup: isTied ? data : undefined,
    memoryConstraint: kind === "mem" ? data : undefined,
    mayFold: kind.startsWith("reg") && (word & MAY_FOLD) !== 0,
  };
}
