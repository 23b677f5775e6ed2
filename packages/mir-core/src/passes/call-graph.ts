import { NO_BLOCK, reverseEdges, searchDepthFirst } from "@wavesmith/llvm-ir/internal";
import type { MachineFunction } from "../model/function.ts";
import type { Instruction } from "../model/instruction.ts";
import { describe } from "../model/query.ts";

/** Who calls whom by name, over places in a module's list of functions. */
export interface CallGraph {
  readonly indexOf: ReadonlyMap<string, number>;
  readonly isCalled: readonly boolean[];
  /** Every function, after all that it calls except those that can call it back. */
  readonly calleesFirst: readonly number[];
  /** Rises along `calleesFirst`. Functions that can reach each other have the same rank. */
  readonly rank: Readonly<Int32Array>;
}

/** Finds the strongly connected components by Kosaraju's two searches. */
export function callGraph(functions: readonly MachineFunction[]): CallGraph {
  const indexOf = new Map(functions.map(({ name }, index) => [name, index]));
  // A function that is alone has no callee to wait for.
  const namesIn = functions.length > 1 ? calleeNames : (): string[] => [];
  const callees = functions.map((fn) => namesIn(fn).flatMap((name) => indexOf.get(name) ?? []));
  const callers = reverseEdges(callees);

  const finished: number[] = [];
  const lastFirst = [...functions.keys()].reverse();
  searchDepthFirst(callers, lastFirst, { leave: (index) => finished.push(index) });
  const calleesFirst: number[] = [];
  const rank = new Int32Array(functions.length);
  searchDepthFirst(callees, finished.reverse(), {
    enter(index, parent) {
      rank[index] = parent === NO_BLOCK ? calleesFirst.length : rank[parent];
      calleesFirst.push(index);
    },
  });
  return { indexOf, isCalled: callers.map((each) => each.length > 0), calleesFirst, rank };
}

/** The function that a call names; `undefined` if the call is indirect. */
export function calleeOf({ operands }: Instruction): string | undefined {
  for (const operand of operands)
    if (operand.kind === "global" || operand.kind === "external") return operand.name;
  return undefined;
}

/** The functions that a function calls by name, each once. */
export function calleeNames({ blocks, target }: MachineFunction): string[] {
  const names = new Set<string>();
  for (const { instructions } of blocks) {
    for (const each of instructions) {
      const callee = describe(target, each.opcode).isCall ? calleeOf(each) : undefined;
      if (callee !== undefined) names.add(callee);
    }
  }
  return [...names];
}
