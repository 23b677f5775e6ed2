/** The checks that need a whole body: its edges, its phis, and that each value is defined wherever it is used. */
import { invalid, type CompileError } from "@wavesmith/diagnostics";
import { dominatorTree, type DominatorTree } from "../graph/dominator-tree.ts";
import { reversePostorder } from "../graph/search.ts";
import type { IrBlock, IrInstruction, IrValue } from "../model/code.ts";

export interface DraftBlock extends IrBlock {
  readonly predecessors: number[];
}

/** Fills in the blocks' predecessors and checks the body. Gives the blocks that can be reached, in reverse postorder. */
export function checkBody(blocks: readonly DraftBlock[]): number[] {
  for (const { index, successors, instructions } of blocks) {
    for (const successor of successors) {
      if (successor === 0)
        throw fault(instructions[instructions.length - 1], "nothing may branch to the entry block");
      blocks[successor].predecessors.push(index);
    }
  }
  const checker = new BodyChecker(blocks);
  for (const block of blocks) checker.check(block);
  // Successors are searched last first, so that the order keeps them as they are written.
  return reversePostorder(blocks.map(({ successors }) => successors.toReversed()));
}

class BodyChecker {
  private readonly dominance: DominatorTree;
  /** While a phi is checked: how many edges from each block it has yet to name, and the value that it gives them. */
  private readonly edges: Int32Array;
  private readonly incoming: (IrValue | undefined)[];

  constructor(private readonly blocks: readonly IrBlock[]) {
    this.dominance = dominatorTree(
      blocks.map(({ successors }) => successors),
      [0],
    );
    this.edges = new Int32Array(blocks.length);
    this.incoming = blocks.map(() => undefined);
  }

  check(block: IrBlock): void {
    const isReached = this.isReached(block.index);
    let isPastPhis = false;
    for (const instruction of block.instructions) {
      if (instruction.opcode !== "phi") {
        isPastPhis = true;
        if (isReached) this.checkUses(instruction);
      } else if (isPastPhis)
        throw fault(instruction, "a phi must come before the other instructions of its block");
      else this.checkPhi(instruction, block);
    }
  }

  private isReached(block: number): boolean {
    return this.dominance.dominates(0, block);
  }

  private checkUses(user: IrInstruction): void {
    for (let place = 0; place < user.operands.length; place++) {
      const value = user.operands[place];
      if (value.kind !== "instruction") continue;
      const isDefined =
        value.block === user.block ? value.id < user.id : this.dominance.dominates(value.block, user.block);
      if (!isDefined) throw notDominated(user, value);
    }
  }

  private checkPhi(phi: IrInstruction, { predecessors }: IrBlock): void {
    const { edges, incoming, dominance, blocks } = this;
    for (const predecessor of predecessors) {
      edges[predecessor]++;
      incoming[predecessor] = undefined;
    }
    for (let index = 0; index < phi.targets.length; index++) {
      const from = phi.targets[index];
      const value = phi.operands[index];
      if (--edges[from] < 0)
        throw fault(phi, `this phi names %${blocks[from].name} more often than that block branches here`);
      if (!mayBeEqual(incoming[from] ?? value, value))
        throw fault(phi, `this phi has two different values for %${blocks[from].name}`);
      incoming[from] = value;
      if (value.kind === "instruction" && this.isReached(from) && !dominance.dominates(value.block, from))
        throw notDominated(phi, value);
    }
    for (const predecessor of predecessors) {
      if (edges[predecessor] > 0)
        throw fault(phi, `this phi has no value for the edge from %${blocks[predecessor].name}`);
    }
  }
}

/** Locals and numbers are compared; other constants are given the benefit of the doubt. */
function mayBeEqual(a: IrValue, b: IrValue): boolean {
  if (a === b) return true;
  if (a.kind === "number" && b.kind === "number") return a.bits === b.bits;
  return !("id" in a) && !("id" in b);
}

function notDominated(user: IrInstruction, { name, line }: IrInstruction): CompileError {
  const value = name === undefined ? "the value" : `%${name}`;
  return fault(user, `${value} from line ${line} is not defined on every path to this use`);
}

function fault({ line, column }: IrInstruction, message: string): CompileError {
  return invalid({ message, location: { line, column } });
}
