/**
 * Divides a module's functions into shares that can be compiled apart, on several threads.
 *
 * A function is compiled against its callees, and a private one for its callers, so a share is made of whole
 * components of the graph of references. The largest component goes first, each to the share that is then smallest.
 */
import { parseIrModule, withOutline, type IrInput, type ParsedModule } from "@wavesmith/llvm-ir";
import { NO_BLOCK, reverseEdges, searchDepthFirst } from "@wavesmith/llvm-ir/internal";
import { isLlvmIr } from "./input.ts";

/** The names of the functions in each share. The first also takes any that selection adds. */
export type Division = readonly (readonly string[])[];

/** Handing a share over costs about a fifth of compiling it, so one that holds more of the module gains nothing. */
const LARGEST_FRACTION = 0.7;

interface Group {
  readonly names: string[];
  length: number;
}

/** Up to `count` shares of LLVM IR; `undefined` if dividing it would save no time. */
export function divide(input: IrInput, count: number): Division | undefined {
  const ir = withOutline(input, (text, bitcode) =>
    isLlvmIr(text) ? parseIrModule(text, { bitcode }) : undefined,
  );
  const shares = Array.from({ length: count }, (): Group => ({ names: [], length: 0 }));
  for (const { names, length } of ir ? components(ir).sort((a, b) => b.length - a.length) : []) {
    const smallest = shares.reduce((a, b) => (b.length < a.length ? b : a));
    for (const name of names) smallest.names.push(name);
    smallest.length += length;
  }
  const total = shares.reduce((sum, { length }) => sum + length, 0);
  if (shares.some(({ length }) => length >= LARGEST_FRACTION * total)) return undefined;
  return shares.filter(({ length }) => length > 0).map(({ names }) => names);
}

function components({ functions, aliases }: ParsedModule): Group[] {
  const defined = [...functions.values()].filter(({ isDeclaration }) => !isDeclaration);
  const indexOf = new Map(defined.map(({ name }, index) => [name, index]));
  const named = defined.map(({ references }) =>
    [...references].flatMap((name) => indexOf.get(aliases.get(name) ?? name) ?? []),
  );
  const neighbours = reverseEdges(named).map((naming, index) => [...naming, ...named[index]]);
  const groups: Group[] = [];
  searchDepthFirst(neighbours, defined.keys(), {
    enter(index, parent) {
      if (parent === NO_BLOCK) groups.push({ names: [], length: 0 });
      const group = groups[groups.length - 1];
      group.names.push(defined[index].name);
      group.length += defined[index].bodyLength;
    },
  });
  return groups;
}

/** Whether a function is in the share at this index. */
export function membership(division: Division, index: number): (name: string) => boolean {
  const shareOf = new Map(division.flatMap((names, share) => names.map((name) => [name, share])));
  return (name) => (shareOf.get(name) ?? 0) === index;
}
