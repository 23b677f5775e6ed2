/**
 * What a pass did to a function, as a unified diff of its MIR.
 *
 * The lines that are not added make up the function before the pass, and those that are not removed the
 * function after it. Blocks are matched by number, and then their lines by text.
 */
import type { Compiler } from "@wavesmith/compiler";
import { readIrModule } from "@wavesmith/llvm-ir";
import type { MachineFunction } from "@wavesmith/mir-core";
import { diffArrays, type ChangeObject } from "diff";
import { MARKS, type Changes } from "../protocol.ts";

/** How many unchanged lines are shown on each side of a change. */
const CONTEXT_LINES = 3;
/** The search takes time in the square of this. A block with more changes is shown as replaced. */
const MOST_CHANGES = 1000;
const BLOCK_LABEL = /^ {2}bb\.(\d+)/;
/** Blank lines, ends of bundles and documents, and the list of registers, whose classes the code also gives. */
const LEFT_OUT = /^(?: *}?|---|\.\.\.|registers:.*|body:.*)$|^ {2}- { id: \d+, class:/;

/** The lines of each block by its number, after those of the function's heading, whose key is empty. */
type PrintedFunction = ReadonlyMap<string, readonly string[]>;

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
  let lines: string[] = [];
  const printed = new Map([["", lines]]);
  // An entry of the list of registers may be wrapped, and nothing else in the heading is.
  for (const line of text.replaceAll(/, \n +/g, ", ").split("\n")) {
    if (LEFT_OUT.test(line)) continue;
    const block = BLOCK_LABEL.exec(line)?.[1];
    if (block !== undefined) printed.set(block, (lines = []));
    lines.push(line);
  }
  return printed;
}

function* compareFunctions(before: PrintedFunction, after: PrintedFunction): Generator<string> {
  for (const { value, added, removed } of changesBetween([...before.keys()], [...after.keys()])) {
    for (const block of value) {
      const old = (added ? undefined : before.get(block)) ?? [];
      yield* compareLines(old, (removed ? undefined : after.get(block)) ?? []);
    }
  }
}

function* compareLines(before: readonly string[], after: readonly string[]): Generator<string> {
  for (const { value, added, removed } of changesBetween(before, after))
    for (const line of value) yield MARKS[added ? "added" : removed ? "removed" : "kept"] + line;
}

function changesBetween(
  before: readonly string[],
  after: readonly string[],
): Omit<ChangeObject<string[]>, "count">[] {
  return (
    diffArrays([...before], [...after], { maxEditLength: MOST_CHANGES }) ?? [
      { value: [...before], added: false, removed: true },
      { value: [...after], added: true, removed: false },
    ]
  );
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
