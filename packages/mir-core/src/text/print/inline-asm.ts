/** The comments that explain the immediates of inline assembly. Readers ignore them. */
import { inlineAsmGroups, type InlineAsmGroup } from "../../model/inline-asm.ts";
import type { Instruction } from "../../model/instruction.ts";
import type { Target } from "../../model/target.ts";

const FLAGS_OPERAND = 1;
const INTEL_DIALECT = 1 << 2;
const FLAG_WORDS = [
  [1 << 0, "sideeffect"],
  [1 << 3, "mayload"],
  [1 << 4, "maystore"],
  [1 << 5, "isconvergent"],
  [1 << 1, "alignstack"],
  [1 << 6, "unwind"],
] as const;
/** By LLVM's code for each. */
const MEMORY_CONSTRAINTS = "? es i k m o v A Q R S T Um Un Uq Us Ut Uv Uy X Z ZB ZC Zy p ZQ ZR ZS ZT".split(
  " ",
);

/** What follows each operand that has a comment, by the operand's index. */
export function inlineAsmComments(instruction: Instruction, target: Target): Map<number, string> {
  const comments = new Map(
    inlineAsmGroups(instruction).map((group) => [group.index, describeGroup(group, target)]),
  );
  const flags = instruction.operands.at(FLAGS_OPERAND);
  if (flags?.kind === "immediate") comments.set(FLAGS_OPERAND, describeFlags(Number(flags.value)));
  return new Map(Array.from(comments, ([index, text]) => [index, text && ` /* ${text} */`]));
}

function describeFlags(flags: number): string {
  const words: string[] = FLAG_WORDS.filter(([bit]) => flags & bit).map(([, word]) => word);
  if (!(flags & INTEL_DIALECT)) words.push("attdialect");
  return words.join(" ");
}

function describeGroup(group: InlineAsmGroup, { names }: Target): string {
  const { kind, classId, memoryConstraint, tiedToGroup, mayFold } = group;
  let text: string = kind === "func" ? "mem" : kind;
  if (classId !== undefined) text += `:${names.registerClasses.at(classId) ?? `RC${classId}`}`;
  if (memoryConstraint !== undefined) text += `:${MEMORY_CONSTRAINTS.at(memoryConstraint) ?? "?"}`;
  if (tiedToGroup !== undefined) text += ` tiedto:$${tiedToGroup}`;
  return mayFold ? `${text} foldable` : text;
}
