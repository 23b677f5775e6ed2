/**
 * The liveness of all of a function's virtual registers, by subrange. `LivenessSolver` has the rules.
 * A `PHI` reads each value at the end of the block that it comes from.
 */
import type { MachineFunction } from "../model/function.ts";
import type { Instruction } from "../model/instruction.ts";
import { RegisterFlag } from "../model/operand.ts";
import { isDebug, isDef, isPhi, readsValue } from "../model/query.ts";
import { Accesses } from "./accesses.ts";
import { controlFlow, type ControlFlow } from "./control-flow.ts";
import { LivenessSolver } from "./liveness-solver.ts";
import { Subranges } from "./subranges.ts";

export interface Liveness {
  readonly cfg: ControlFlow;
  /** All of one width. */
  readonly subranges: Subranges;
  readonly accesses: Accesses;
  /** For each block, the subranges that bring a value into it which may be read, in rising order. */
  readonly liveIn: readonly (readonly number[])[];
  /**
   * For each subrange that is live into a block, the block of all its definitions; negative if there is
   * no one such block.
   */
  readonly definingBlocks: Readonly<Int32Array>;
}

interface LivenessOptions {
  /**
   * Whether `undef %0.sub0 = ...` ends the rest of `%0`. Joining registers and moving instructions both
   * make the flag stale.
   */
  readonly trustsUndefWrites?: boolean;
}

/** Subranges have the given width, or are single units if some operand is narrower than that. */
export function findLiveness(
  fn: MachineFunction,
  width: number,
  { trustsUndefWrites }: LivenessOptions = {},
): Liveness {
  const cfg = controlFlow(fn);
  const subranges = Subranges.ofAll(fn, width);
  const accesses = new Accesses(fn, subranges);
  if (accesses.cutsSubrange) return findLiveness(fn, 1, { trustsUndefWrites });

  const solver = new LivenessSolver(cfg, subranges.count);
  if (solver.hasEdges) {
    const reporter = new Reporter(solver, subranges, accesses, trustsUndefWrites === true);
    const phiInputs = findPhiInputs(fn, cfg, subranges);
    fn.blocks.forEach(({ instructions }, block) => {
      reporter.report(block, instructions);
      for (const subrange of phiInputs.get(block) ?? []) solver.read(block, subrange);
    });
  }
  return { cfg, subranges, accesses, liveIn: solver.solve(), definingBlocks: solver.definingBlocks };
}

/** Tells the solver what a block's instructions do. */
class Reporter {
  constructor(
    private readonly solver: LivenessSolver,
    private readonly subranges: Subranges,
    private readonly accesses: Accesses,
    private readonly trustsUndefWrites: boolean,
  ) {}

  report(block: number, instructions: readonly Instruction[]): void {
    const { accesses, solver } = this;
    const { subranges } = accesses;
    for (
      let index = 0, number = accesses.numberOf(block, 0);
      index < instructions.length;
      index++, number++
    ) {
      const { opcode } = instructions[index];
      // A header only repeats what its members do.
      if (opcode === "BUNDLE") continue;
      let at = accesses.firstRead(number);
      for (const end = accesses.firstWrite(number); at < end; at++) solver.read(block, subranges[at]);
      if (this.trustsUndefWrites) this.undefineRest(block, instructions[index]);
      for (const end = accesses.end(number); at < end; at++) {
        if (opcode === "IMPLICIT_DEF") solver.undefine(block, subranges[at]);
        else solver.write(block, subranges[at]);
      }
    }
  }

  private undefineRest(block: number, { operands }: Instruction): void {
    const { solver, subranges } = this;
    for (const operand of operands) {
      if (operand.kind !== "virtual" || !isDef(operand) || !(operand.flags & RegisterFlag.Undef)) continue;
      const { register } = operand;
      for (let each = subranges.firstOf(register); each < subranges.endOf(register); each++)
        solver.undefine(block, each);
    }
  }
}

/** By block, the subranges that the phis of its successors take from it. */
function findPhiInputs(fn: MachineFunction, cfg: ControlFlow, subranges: Subranges): Map<number, number[]> {
  const inputs = new Map<number, number[]>();
  for (const { instructions } of fn.blocks) {
    for (const phi of instructions) {
      if (isDebug(phi)) continue;
      if (!isPhi(phi)) break;
      phi.operands.forEach((from, at, operands) => {
        if (from.kind !== "block") return;
        const value = operands[at - 1];
        if (value.kind !== "virtual" || !readsValue(value)) return;
        const block = cfg.indexOf(from.block);
        const own = inputs.get(block) ?? [];
        inputs.set(block, own);
        for (let each = subranges.first(value); each < subranges.end(value); each++) own.push(each);
      });
    }
  }
  return inputs;
}
