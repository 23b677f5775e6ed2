/**
 * Removes moves of a constant into a register that holds it already, as rematerialization leaves them.
 *
 * What registers hold is carried along forward edges only, so one pass in reverse postorder finds
 * the moves, and one in postorder lengthens the lives of the values that they relied on. A VGPR is known
 * only in the lanes that were active, so it is forgotten when exec may gain a lane.
 */
import {
  amdgpu,
  reservedRegisters,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  controlFlow,
  isDebug,
  isDef,
  type ControlFlow,
  type Instruction,
  type LiveIn,
} from "@wavesmith/mir-core";
import { changeBlock } from "@wavesmith/mir-core/internal";
import {
  endUnit,
  overlaps,
  RegisterSet,
  type PhysicalRegister,
  type ReadonlyRegisterSet,
} from "@wavesmith/register-info";
import { liveInList, plainMove, stillLive } from "./moves.ts";

/** The constant in each dword that is known to hold one, by the dword's first unit. */
type Known = Map<number, number>;

/** They give exec a subset of its lanes, whatever their operands. */
const NARROWING = /^(?:S_AND_SAVEEXEC_B|V_CMPX_)/;

export function removeRepeatedConstants(fn: AmdgpuFunction): AmdgpuFunction {
  if (!fn.properties.tracksRegLiveness) return fn;
  const cfg = controlFlow(fn);
  const finder = new RepeatFinder(amdgpu(fn), reservedRegisters(fn));
  const knownAtEnd = new Array<Known | undefined>(cfg.blockCount);
  const repeats = new Map<number, number[]>();
  for (const block of cfg.reversePostorder) {
    const known = agreed(block === 0 ? [] : cfg.predecessors[block].map((from) => knownAtEnd[from]));
    const found = finder.scan(fn.blocks[block].instructions, known);
    if (found.length > 0) repeats.set(block, found);
    knownAtEnd[block] = known;
  }
  return repeats.size === 0 ? fn : withoutRepeats(fn, cfg, repeats);
}

/** A predecessor that has not been seen yet agrees to nothing. */
function agreed(sources: readonly (Known | undefined)[]): Known {
  const known: Known = new Map(sources.at(0));
  for (let at = 1; at < sources.length; at++) {
    for (const unit of known.keys()) if (sources[at]?.get(unit) !== known.get(unit)) known.delete(unit);
  }
  return known;
}

class RepeatFinder {
  constructor(
    private readonly target: AmdgpuTarget,
    private readonly reserved: ReadonlyRegisterSet,
  ) {}

  /** Gives the indices of the needless moves, and leaves in `known` what holds at the end. */
  scan(instructions: readonly Instruction[], known: Known): number[] {
    const repeats: number[] = [];
    for (let at = 0; at < instructions.length; at++) {
      const each = instructions[at];
      const result = plainMove(this.target, each);
      const source = result && each.operands[1];
      if (result && source?.kind === "immediate" && isDword(source.value) && !this.reserved.hasAny(result)) {
        if (!learn(known, result, source.value)) repeats.push(at);
      } else if (known.size > 0) this.forgetWritten(each, known);
    }
    return repeats;
  }

  private forgetWritten({ opcode, operands }: Instruction, known: Known): void {
    const { exec, banks } = this.target;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind === "register-mask") known.clear();
      if (operand.kind !== "physical" || !isDef(operand)) continue;
      const { register } = operand;
      const first = register.unit - (register.unit % UNITS_PER_DWORD);
      for (let unit = first; unit < endUnit(register); unit += UNITS_PER_DWORD) known.delete(unit);
      if (!overlaps(register, exec) || NARROWING.test(opcode)) continue;
      for (const unit of known.keys()) if (unit >= banks.vgpr.firstUnit) known.delete(unit);
    }
  }
}

/** Whether it is the same number in 32 bits as in 64. */
function isDword(value: number | bigint): value is number {
  return typeof value === "number" && value === (value | 0);
}

/** Whether it is news that the register holds this value. */
function learn(known: Known, register: PhysicalRegister, value: number): boolean {
  let isNews = false;
  for (let unit = register.unit; unit < endUnit(register); unit += UNITS_PER_DWORD) {
    const dword = unit === register.unit ? value : value >> 31;
    isNews ||= known.get(unit) !== dword;
    known.set(unit, dword);
  }
  return isNews;
}

function withoutRepeats(
  fn: AmdgpuFunction,
  cfg: ControlFlow,
  repeats: ReadonlyMap<number, number[]>,
): AmdgpuFunction {
  const target = amdgpu(fn);
  const blocks = [...fn.blocks];
  const revivedOnEntry = new Array<RegisterSet | undefined>(cfg.blockCount);
  for (const index of cfg.reversePostorder.toReversed()) {
    const below = cfg.successors[index].flatMap((to) => revivedOnEntry[to] ?? []);
    if (below.length === 0 && !repeats.has(index)) continue;
    const revived = below.reduce(
      (all, each) => all.addAll(each),
      new RegisterSet(target.registers.unitCount),
    );
    const instructions = revive(target, blocks[index].instructions, new Set(repeats.get(index)), revived);
    const added = liveInList(target, revived);
    if (added.length > 0) revivedOnEntry[index] = revived;
    blocks[index] = changeBlock(blocks[index], {
      instructions,
      liveIns: withAdded(blocks[index].liveIns, added),
    });
  }
  return { ...fn, blocks };
}

/** Drops the repeats. `revived` holds what is live only because of that: first at the end, then at the start. */
function revive(
  target: AmdgpuTarget,
  code: readonly Instruction[],
  repeats: ReadonlySet<number>,
  revived: RegisterSet,
): Instruction[] {
  const kept: Instruction[] = [];
  for (let at = code.length - 1; at >= 0; at--) {
    const each = code[at];
    const result = repeats.has(at) ? plainMove(target, each) : undefined;
    if (result) revived.add(result);
    else kept.push(isDebug(each) ? each : stillLive(each, revived));
    const defined = result ? undefined : plainMove(target, each);
    if (defined) revived.delete(defined);
  }
  return kept.reverse();
}

function withAdded(liveIns: readonly LiveIn[], added: readonly LiveIn[]): readonly LiveIn[] {
  if (added.length === 0) return liveIns;
  const registers = new Set(added.map(({ register }) => register));
  return [...liveIns.filter(({ register }) => !registers.has(register)), ...added];
}
