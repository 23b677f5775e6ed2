/**
 * Keeps scalars alive across both arms of a branch, in SSA MIR whose control flow is one lane's.
 *
 * A wave may run both arms, and they share its scalar registers. So a scalar that leaves its block
 * must stay live up to the nearest block that post-dominates its definition and all its uses. A
 * `KILL` there says so. Where the definition does not dominate that block, the `KILL`s go at the
 * end of those of its predecessors that the definition does dominate.
 */
import { amdgpu, type AmdgpuFunction, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-machine";
import { invalid } from "@wavesmith/diagnostics";
import {
  controlFlow,
  dominators,
  firstTerminator,
  instruction,
  isDebug,
  isDef,
  isPhi,
  locate,
  mapBlocks,
  NO_BLOCK,
  postDominators,
  readsValue,
  virtual,
  withInstructions,
  type ControlFlow,
  type Instruction,
  type Pass,
} from "@wavesmith/mir-core";
import { mapOperands, notKilled } from "@wavesmith/mir-core/internal";

/** The blocks, by index, in which a scalar is defined and read. */
interface Scalar {
  definedIn: number;
  readonly readIn: Set<number>;
}

/** The registers to name in one block: after its PHIs, and before its terminators. */
interface Kills {
  readonly atStart: number[];
  readonly atEnd: number[];
}

export const fixSgprLiveness: Pass<AmdgpuFunctionInfo> = {
  name: "si-fix-sgpr-liveness",
  run(fn) {
    const cfg = controlFlow(fn);
    const kills = placeKills(findScalars(fn, cfg), cfg);
    const extended = new Set(kills.flatMap(({ atStart, atEnd }) => atStart.concat(atEnd)));
    if (extended.size === 0) return fn;
    return mapBlocks(fn, (block, index) => {
      const code = block.instructions.map((each) => withoutLastUses(each, extended));
      const start = code.findLastIndex(isPhi) + 1;
      const end = firstTerminator(fn.target, block);
      const { atStart, atEnd } = kills[index];
      const pieces = [
        code.slice(0, start),
        atStart.map(kill),
        code.slice(start, end),
        atEnd.map(kill),
        code.slice(end),
      ];
      return withInstructions(block, pieces.flat());
    });
  },
};

function findScalars(fn: AmdgpuFunction, cfg: ControlFlow): Map<number, Scalar> {
  const { sgpr } = amdgpu(fn).banks;
  const scalars = new Map<number, Scalar>();
  const visit = (each: Instruction, block: number): void => {
    each.operands.forEach((operand, index) => {
      if (operand.kind !== "virtual") return;
      if (!fn.virtualRegisters[operand.register]?.class?.banks.every((bank) => bank === sgpr)) return;
      const scalar = scalars.get(operand.register) ?? { definedIn: NO_BLOCK, readIn: new Set() };
      scalars.set(operand.register, scalar);
      // A PHI reads its operand at the end of the block that it names next.
      const source = isPhi(each) ? each.operands.at(index + 1) : undefined;
      if (readsValue(operand))
        scalar.readIn.add(source?.kind === "block" ? cfg.indexOf(source.block) : block);
      if (!isDef(operand)) return;
      if (scalar.definedIn !== NO_BLOCK) {
        const message = `si-fix-sgpr-liveness needs SSA, but %${operand.register} is defined twice`;
        throw invalid({ message, location: locate(fn, each) });
      }
      scalar.definedIn = block;
    });
  };
  fn.blocks.forEach(({ instructions }, block) => {
    for (const each of instructions) if (!isDebug(each)) visit(each, block);
  });
  return scalars;
}

function placeKills(scalars: ReadonlyMap<number, Scalar>, cfg: ControlFlow): Kills[] {
  const above = dominators(cfg);
  const below = postDominators(cfg);
  const exits = [...cfg.successors.keys()].filter((block) => cfg.successors[block].length === 0);
  const kills = cfg.successors.map((): Kills => ({ atStart: [], atEnd: [] }));
  for (const [register, { definedIn, readIn }] of scalars) {
    if (definedIn === NO_BLOCK || readIn.size === 0) continue;
    let join = definedIn;
    for (const block of readIn) join = below.commonDominator(join, block);
    if (join === definedIn || readIn.has(join)) continue;
    if (join !== NO_BLOCK && above.dominates(definedIn, join)) {
      kills[join].atStart.push(register);
      continue;
    }
    // Arms that never meet again end at different exits.
    const ends = join === NO_BLOCK ? exits : cfg.predecessors[join];
    for (const block of ends) if (above.dominates(definedIn, block)) kills[block].atEnd.push(register);
  }
  return kills;
}

function kill(register: number): Instruction {
  return instruction("KILL", [virtual(register)]);
}

function withoutLastUses(each: Instruction, registers: ReadonlySet<number>): Instruction {
  return mapOperands(each, (operand) =>
    operand.kind === "virtual" && registers.has(operand.register) ? notKilled(operand) : operand,
  );
}
