/**
 * Liveness of physical registers, by unit. It trusts definitions, uses and `undef`, never `killed`
 * or `dead`. Live-in lists carry it from block to block.
 */
import type { Edges } from "@wavesmith/llvm-ir/internal";
import {
  RegisterSet,
  type PhysicalRegister,
  type ReadonlyRegisterSet,
  type RegisterInfo,
} from "@wavesmith/register-info";
import { changeBlock, mapBlocks } from "../model/edit.ts";
import type { Block, LiveIn, MachineFunction } from "../model/function.ts";
import type { Instruction } from "../model/instruction.ts";
import { RegisterFlag } from "../model/operand.ts";
import { isDebug, isDef } from "../model/query.ts";
import { controlFlow, type ControlFlow } from "./control-flow.ts";

const READS_NOTHING = RegisterFlag.Def | RegisterFlag.Undef | RegisterFlag.Debug;

/**
 * Turns what is live after an instruction into what is live before it. Step over a bundle's header
 * and each of its members alike.
 */
export function stepBackward(live: RegisterSet, instruction: Instruction): void {
  if (isDebug(instruction)) return;
  removeWritten(live, instruction);
  for (const operand of instruction.operands) {
    if (operand.kind === "physical" && (operand.flags & READS_NOTHING) === 0) live.add(operand.register);
  }
}

function removeWritten(set: RegisterSet, { opcode, operands }: Instruction): void {
  // A header only repeats what its members write, and they have been stepped over already.
  if (opcode === "BUNDLE") return;
  for (const operand of operands) {
    if (operand.kind === "register-mask") set.retainAll(operand.mask.preserved);
    else if (operand.kind === "physical" && isDef(operand)) set.delete(operand.register);
  }
}

/** What a block's live-in list names. A register that is listed in part counts in full. */
export function liveIn(fn: MachineFunction, block: Block): RegisterSet {
  const live = new RegisterSet(fn.target.registers.unitCount);
  for (const { register } of block.liveIns) live.add(register);
  return live;
}

const blocksById = new WeakMap<readonly Block[], Map<number, Block>>();

/** What the successors' live-in lists name. Reserved and untouched callee-saved registers are not added. */
export function liveOut(fn: MachineFunction, block: Block): RegisterSet {
  let byId = blocksById.get(fn.blocks);
  if (!byId) blocksById.set(fn.blocks, (byId = new Map(fn.blocks.map((each) => [each.id, each]))));
  const live = new RegisterSet(fn.target.registers.unitCount);
  for (const successor of block.successors) {
    for (const { register } of byId.get(successor.block)?.liveIns ?? []) live.add(register);
  }
  return live;
}

/**
 * Rewrites the live-in list of every block but the entry, whose list says what the function is given.
 * A unit is listed if it is not reserved, a use lies ahead of it, and a definition or the entry's
 * list lies behind: a tuple may be read while some of it was never written.
 */
export function recomputeLiveIns<Info>(
  fn: MachineFunction<Info>,
  reserved: ReadonlyRegisterSet,
): MachineFunction<Info> {
  if (fn.blocks.length <= 1) return fn;
  const cfg = controlFlow(fn);
  const needed = neededOnEntry(fn, cfg);
  const defined = definedOnEntry(fn, cfg);
  const list = liveInLister(fn.target.registers);
  return mapBlocks(fn, (block, index) => {
    if (index === 0) return block;
    // Nothing reaches a block without predecessors, yet what it reads must still be listed.
    if (cfg.predecessors[index].length > 0) needed[index].retainAll(defined[index]);
    return changeBlock(block, { liveIns: list(needed[index].deleteAll(reserved)) });
  });
}

/**
 * The function with live-in lists that can be relied on. The verifier vouches only for those that are
 * tracked. Otherwise they are worked out, and whatever is read before it is written counts as an argument.
 */
export function withLiveIns<Info>(
  fn: MachineFunction<Info>,
  reserved: ReadonlyRegisterSet,
): MachineFunction<Info> {
  const entry = fn.blocks.at(0);
  if (!entry || fn.properties.tracksRegLiveness) return fn;
  const unlisted = neededOnEntry(fn, controlFlow(fn))[0].deleteAll(reserved);
  for (const { register } of entry.liveIns) unlisted.delete(register);
  const liveIns = [...entry.liveIns, ...liveInLister(fn.target.registers)(unlisted)];
  return recomputeLiveIns({ ...fn, blocks: fn.blocks.with(0, changeBlock(entry, { liveIns })) }, reserved);
}

function neededOnEntry(fn: MachineFunction, cfg: ControlFlow): RegisterSet[] {
  const { unitCount } = fn.target.registers;
  const needed = fn.blocks.map(() => new RegisterSet(unitCount));
  const untouched = fn.blocks.map(({ instructions }, index) => {
    const kept = new RegisterSet(unitCount);
    kept.words.fill(~0);
    for (let at = instructions.length - 1; at >= 0; at--) {
      stepBackward(needed[index], instructions[at]);
      removeWritten(kept, instructions[at]);
    }
    return kept;
  });
  propagate(needed, cfg.predecessors, everyBlock(cfg).reverse(), untouched);
  return needed;
}

function definedOnEntry(fn: MachineFunction, cfg: ControlFlow): RegisterSet[] {
  const defined = fn.blocks.map(() => new RegisterSet(fn.target.registers.unitCount));
  for (const { register } of [...fn.liveIns, ...fn.blocks[0].liveIns]) defined[0].add(register);
  const reachable = new Set(cfg.reversePostorder);
  fn.blocks.forEach(({ instructions }, index) => {
    if (!reachable.has(index)) defined[index].words.fill(~0);
    const written = new RegisterSet(fn.target.registers.unitCount);
    for (const { operands } of instructions) {
      for (const each of operands) if (each.kind === "physical" && isDef(each)) written.add(each.register);
    }
    for (const successor of cfg.successors[index]) defined[successor].addAll(written);
  });
  propagate(defined, cfg.successors, everyBlock(cfg));
  return defined;
}

/** Reverse postorder, then the unreachable blocks. */
function everyBlock(cfg: ControlFlow): number[] {
  return [...new Set([...cfg.reversePostorder, ...cfg.successors.keys()])];
}

/** Pours each set along the edges until none grows. A block takes in only what its filter holds. */
function propagate(sets: RegisterSet[], edges: Edges, order: number[], filters?: RegisterSet[]): void {
  // A Set's iterator also visits what is added on the way, which makes it a queue without repeats.
  const pending = new Set(order);
  for (const from of pending) {
    pending.delete(from);
    const source = sets[from].words;
    for (const to of edges[from]) {
      const target = sets[to].words;
      const filter = filters?.[to].words;
      let grown = 0;
      for (let word = 0; word < source.length; word++) {
        const added = source[word] & ~target[word] & (filter ? filter[word] : ~0);
        target[word] |= added;
        grown |= added;
      }
      if (grown !== 0) pending.add(to);
    }
  }
}

/** Names sets of units as plain registers, or halves of them. All the lists share their entries. */
function liveInLister(registers: RegisterInfo): (live: ReadonlyRegisterSet) => LiveIn[] {
  const choicesAt = new Array<LiveIn[] | undefined>(registers.unitCount);
  return (live) => {
    const list: LiveIn[] = [];
    let covered = 0;
    for (const unit of live.units()) {
      if (unit < covered) continue;
      const choices = (choicesAt[unit] ??= registersOver(registers, unit).map(wholly));
      const entry = choices.find(({ register }) => live.hasAll(register)) ?? choices.at(0);
      if (!entry) continue;
      list.push(entry);
      covered = entry.register.unit + entry.register.width;
    }
    return list;
  };
}

function wholly(register: PhysicalRegister): LiveIn {
  return { register, partMask: undefined };
}

/** The plain register that holds a unit, then the halves of halves that do, as far as the target names them. */
function registersOver(registers: RegisterInfo, unit: number): PhysicalRegister[] {
  const bank = registers.banks.find(
    (each) => each.firstUnit <= unit && unit < each.firstUnit + each.unitCount,
  );
  const found: PhysicalRegister[] = [];
  for (let width = bank?.registerWidth ?? 1; width >= 1; width /= 2) {
    const register = registers.registerAt(unit - ((unit - (bank?.firstUnit ?? 0)) % width), width);
    if (register) found.push(register);
  }
  return found;
}
