/**
 * What a pass did to a function, as a unified diff of its MIR.
 *
 * The lines that are not added make up the function before the pass, and those that are not removed the
 * function after it. Blocks are matched by number. Within a block, the patches between the two lists of
 * instructions say which were left alone; what lies between those is matched once more by its text, since
 * a pass may rebuild an instruction as it was.
 */
import { patchesBetween, type Compiler } from "@wavesmith/compiler";
import { readIrModule } from "@wavesmith/llvm-ir";
import type { Block, MachineFunction } from "@wavesmith/mir-core";
import { MARKS, type Changes } from "../protocol.ts";

/** How many unchanged lines are shown on each side of a change. */
const CONTEXT_LINES = 3;
const BLOCK_LABEL = /^ {2}bb\./;
const BLOCK_LIST = /^ {4}(?:successors|liveins):/;
/** Blank lines, ends of bundles and documents, and the list of registers, whose classes the code also gives. */
const LEFT_OUT = /^(?: *}?|---|\.\.\.|registers:.*|body:.*)$|^ {2}- { id: \d+, class:/;

interface PrintedBlock {
  readonly block: Block;
  readonly heading: string[];
  /** One for each instruction. */
  readonly code: string[];
}

interface PrintedFunction {
  readonly heading: string[];
  readonly blocks: PrintedBlock[];
}

/** One step along two lists: the place of an item in one of them or, if it was kept, in both. */
type Step =
  | { readonly kind: "kept"; readonly old: number; readonly at: number }
  | { readonly kind: "removed"; readonly old: number }
  | { readonly kind: "added"; readonly at: number };

export function describeChanges(
  compiler: Compiler,
  before: MachineFunction,
  after: MachineFunction,
): Changes {
  const lines =
    before === after ? [] : [...compareFunctions(print(compiler, before), print(compiler, after))];
  const count = (mark: string): number => lines.filter((line) => line.startsWith(mark)).length;
  return { text: [...fold(lines)].join("\n"), added: count(MARKS.added), removed: count(MARKS.removed) };
}

function print(compiler: Compiler, fn: MachineFunction): PrintedFunction {
  const text = compiler.print({ irText: undefined, ir: readIrModule(""), functions: [fn] });
  const printed: PrintedFunction = { heading: [], blocks: [] };
  // An entry of the list of registers may be wrapped, and nothing else in the heading is.
  for (const line of text.replaceAll(/, \n +/g, ", ").split("\n")) {
    if (LEFT_OUT.test(line)) continue;
    const current = printed.blocks.at(-1);
    if (BLOCK_LABEL.test(line)) {
      printed.blocks.push({ block: fn.blocks[printed.blocks.length], heading: [line], code: [] });
    } else if (!current) printed.heading.push(line);
    else (BLOCK_LIST.test(line) ? current.heading : current.code).push(line);
  }
  return printed;
}

/** Replays the patches between two lists. */
function* align<Item>(before: readonly Item[], after: readonly Item[]): Generator<Step> {
  let old = 0;
  let at = 0;
  for (const { op, path } of patchesBetween(before, after)) {
    while (at < Number(path[0])) yield { kind: "kept", old: old++, at: at++ };
    if (op !== "add") yield { kind: "removed", old: old++ };
    if (op !== "remove") yield { kind: "added", at: at++ };
  }
  while (at < after.length) yield { kind: "kept", old: old++, at: at++ };
}

function* compareFunctions(before: PrintedFunction, after: PrintedFunction): Generator<string> {
  const numbers = ({ blocks }: PrintedFunction): number[] => blocks.map(({ block }) => block.id);
  const linesOf = ({ heading, code }: PrintedBlock): string[] => [...heading, ...code];
  yield* compareLines(before.heading, after.heading);
  for (const step of align(numbers(before), numbers(after))) {
    if (step.kind === "kept") yield* compareBlocks(before.blocks[step.old], after.blocks[step.at]);
    else if (step.kind === "added") yield* compareLines([], linesOf(after.blocks[step.at]));
    else yield* compareLines(linesOf(before.blocks[step.old]), []);
  }
}

function* compareBlocks(before: PrintedBlock, after: PrintedBlock): Generator<string> {
  yield* compareLines(before.heading, after.heading);
  const removed: string[] = [];
  const added: string[] = [];
  for (const step of align(before.block.instructions, after.block.instructions)) {
    if (step.kind === "removed") removed.push(before.code[step.old]);
    else if (step.kind === "added") added.push(after.code[step.at]);
    else if (before.code[step.old] === after.code[step.at]) {
      if (removed.length + added.length > 0) yield* compareLines(removed.splice(0), added.splice(0));
      yield MARKS.kept + after.code[step.at];
    } else {
      // The instruction is the same, but what it refers to is not: a register's class, say.
      removed.push(before.code[step.old]);
      added.push(after.code[step.at]);
    }
  }
  yield* compareLines(removed, added);
}

function* compareLines(before: readonly string[], after: readonly string[]): Generator<string> {
  for (const step of align(distinct(before), distinct(after)))
    yield MARKS[step.kind] + (step.kind === "removed" ? before[step.old] : after[step.at]);
}

/** Numbers the copies of each line, so that one more copy counts as an addition. */
function distinct(lines: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return lines.map((line) => {
    const copy = seen.get(line) ?? 0;
    seen.set(line, copy + 1);
    return `${copy} ${line}`;
  });
}

/** Puts a count in place of each stretch of lines that is far from any change. */
function* fold(lines: readonly string[]): Generator<string> {
  const isShown = new Uint8Array(lines.length);
  for (const [at, line] of lines.entries())
    if (!line.startsWith(MARKS.kept))
      isShown.fill(1, Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1);
  if (!isShown.includes(1)) return;
  for (let at = 0; at < lines.length;) {
    const next = isShown.indexOf(1, at);
    const hidden = (next < 0 ? lines.length : next) - at;
    yield hidden > 1 ? `${MARKS.folded} ${hidden} unchanged lines` : lines[at];
    at += Math.max(1, hidden);
  }
}
