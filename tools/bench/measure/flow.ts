/** The control-flow graph of one function's assembly. */
import { loopDepths, postorder } from "./loops.ts";

/** How often a loop is taken to run. */
export const LOOP_WEIGHT = 8;
const MAX_LOOP_DEPTH = 3;

export interface Flow {
  /** Instructions, without labels and comments. */
  readonly blocks: readonly (readonly string[])[];
  /** A branch's target comes before the block that follows it. */
  readonly successors: readonly (readonly number[])[];
  readonly depths: readonly number[];
  /** The blocks that can be reached, in reverse postorder. */
  readonly order: readonly number[];
}

export function readFlow(body: string): Flow {
  const { blocks, labels } = readBlocks(body);
  const edges = successorsOf(blocks, labels);
  const unreached = new Set(blocks.keys());
  const order = postorder([0], edges, unreached).reverse();
  // The empty block after `s_branch` would otherwise pass for a way into the loop that follows it.
  const successors = edges.map((targets, block) => (unreached.has(block) ? [] : targets));
  return { blocks, successors, depths: loopDepths(successors, MAX_LOOP_DEPTH), order };
}

function readBlocks(body: string): { blocks: string[][]; labels: Map<string, number> } {
  const blocks: string[][] = [[]];
  const labels = new Map<string, number>();
  for (const raw of body.split("\n")) {
    const line = raw.split(";")[0].trim();
    if (line.endsWith(":")) {
      labels.set(line.slice(0, -1), blocks.length);
      blocks.push([]);
    } else if (/^[a-z]/.test(line)) {
      blocks[blocks.length - 1].push(line);
      if (/^s_(c?branch|setpc|endpgm)/.test(line)) blocks.push([]);
    }
  }
  return { blocks, labels };
}

function successorsOf(blocks: readonly string[][], labels: ReadonlyMap<string, number>): number[][] {
  return blocks.map((block, index) => {
    const target = labels.get(branchTarget(block) ?? "");
    const fallsThrough = index + 1 < blocks.length && !/^s_(branch|setpc|endpgm)/.test(block.at(-1) ?? "");
    return [...(target === undefined ? [] : [target]), ...(fallsThrough ? [index + 1] : [])];
  });
}

function branchTarget(block: readonly string[]): string | undefined {
  const last = block.at(-1) ?? "";
  // A long branch adds (target - here) to the program counter.
  if (last.startsWith("s_setpc")) return /\(([\w.$]+)-/.exec(block.join(" "))?.[1];
  return /^s_c?branch/.test(last) ? last.split(/\s/).at(-1) : undefined;
}
