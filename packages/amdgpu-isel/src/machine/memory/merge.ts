/**
 * Merges loads, and stores, that are near each other in the code and in memory.
 *
 * Loads join the first of them, and stores the last, so every operand is defined in time. An access
 * moves only past those that it has no conflict with, as they stand after the merges so far. Runs of
 * neighbours are made first; the LDS accesses that are left are then paired.
 */
import {
  amdgpu,
  DWORD_BYTES,
  registerBudget,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  isDebug,
  isDef,
  isInlineAsm,
  mapBlocks,
  withInstructions,
  type Block,
  type Instruction,
  type VirtualOperand,
} from "@wavesmith/mir-core";
import { overlaps } from "@wavesmith/register-info";
import { Registers } from "../code.ts";
import { conflict, describeAccess, type Access } from "./access.ts";
import type { Form } from "./forms.ts";
import { findNewBases } from "./lds-bases.ts";
import { mergedCode } from "./merged-code.ts";
import { findPair, findRun, type Room } from "./runs.ts";

/** How many other accesses may lie between two that merge. */
const WINDOW = 48;
/** And how many instructions, unless they are scalar loads: merged data holds its registers all that way. */
const VECTOR_REACH = 200;
/** One scalar load may fill this share of the SGPRs. */
const WIDEST_SCALAR_SHARE = 0.25;
/** It may always fetch an image's descriptor, which takes its registers together anyway. */
const IMAGE_DESCRIPTOR_DWORDS = 8;

/** An access's place in its block. */
interface Slot {
  readonly index: number;
  /** Its place, not counting debug instructions. */
  readonly time: number;
  /** `undefined` once it has moved away. */
  access: Access | undefined;
  code: readonly Instruction[] | undefined;
  /** What comes first here, wherever the access goes. */
  prelude?: Instruction;
}

export function mergeAccesses(fn: AmdgpuFunction): AmdgpuFunction {
  const merging = new Merging(fn);
  const merged = mapBlocks(fn, (block) => merging.block(block));
  return merged === fn ? fn : { ...merged, virtualRegisters: merging.registers.all };
}

class Merging {
  readonly registers: Registers;
  private readonly target: AmdgpuTarget;
  private readonly room: Room;
  private changed: Slot[] = [];

  constructor(private readonly fn: AmdgpuFunction) {
    this.registers = new Registers(fn);
    this.target = amdgpu(fn);
    const scalarDwords = Math.max(IMAGE_DESCRIPTOR_DWORDS, registerBudget(fn).sgprs * WIDEST_SCALAR_SHARE);
    this.room = { target: this.target, scalarDwords };
  }

  block(block: Block): Block {
    this.changed = [];
    const { instructions } = block;
    let slots: Slot[] = [];
    for (let index = 0, time = 0; index < instructions.length; index++) {
      const each = instructions[index];
      if (isDebug(each)) continue;
      time++;
      const opcode = this.target.describe(each.opcode);
      if (opcode.hasSideEffects || opcode.isCall || isInlineAsm(each) || this.changesAddressing(each)) {
        this.stretch(slots);
        if (slots.length > 0) slots = [];
      } else if (opcode.mayLoad || opcode.mayStore) {
        slots.push({ index, time, access: describeAccess(this.fn, each, nameInSsa), code: undefined });
      }
    }
    this.stretch(slots);
    if (this.changed.length === 0) return block;
    const changed = new Map(this.changed.map((slot) => [slot.index, slot]));
    const merged: Instruction[] = [];
    for (const [index, each] of instructions.entries()) {
      const slot = changed.get(index);
      if (!slot) merged.push(each);
      if (slot?.prelude) merged.push(slot.prelude);
      if (slot?.code) merged.push(...slot.code);
    }
    return withInstructions(block, merged);
  }

  /** Exec, m0, the stack pointer and the like. */
  private changesAddressing({ operands }: Instruction): boolean {
    const { scc, vcc } = this.target;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (
        operand.kind === "physical" &&
        isDef(operand) &&
        operand.register !== scc &&
        !overlaps(operand.register, vcc)
      )
        return true;
    }
    return false;
  }

  private stretch(slots: readonly Slot[]): void {
    if (slots.length < 2) return;
    this.mergeAll(slots, findRun);
    if (!slots.some(({ access }) => access?.form?.family === "lds")) return;
    this.rebase(slots);
    this.mergeAll(slots, findPair);
  }

  private rebase(slots: readonly Slot[]): void {
    const lds = new Map<Access, Slot>();
    for (const slot of slots) {
      const { access, code } = slot;
      if (!code && access?.form?.family === "lds" && this.isMergeable(access, access.form))
        lds.set(access, slot);
    }
    for (const { addition, accesses } of findNewBases(this.target, this.registers, [...lds.keys()])) {
      let prelude: Instruction | undefined = addition;
      for (const [access, moved] of accesses) {
        const slot = lds.get(access);
        if (!slot) continue;
        slot.access = describeAccess(this.fn, moved, nameInSsa);
        slot.code = [moved];
        slot.prelude = prelude;
        prelude = undefined;
        this.changed.push(slot);
      }
    }
  }

  private mergeAll(slots: readonly Slot[], find: typeof findRun): void {
    const backwards = slots.toReversed();
    for (let at = 0; at < slots.length; at++)
      if (slots[at].access?.stores === false) this.lead(slots, at, find);
    for (let at = 0; at < slots.length; at++)
      if (backwards[at].access?.stores) this.lead(backwards, at, find);
  }

  private lead(slots: readonly Slot[], at: number, find: typeof findRun): void {
    const home = slots[at];
    const leader = home.access;
    const form = leader?.form;
    if (!form || !this.isMergeable(leader, form) || (find === findPair && form.family !== "lds")) return;
    const partners = this.partners(slots, at, leader, form);
    const merger = partners.size > 0 && find(this.room, form, leader, [...partners.keys()]);
    if (!merger) return;
    const { access, code } = mergedCode(this.target, this.registers, form, merger);
    // What earlier merges put round each member goes with it.
    const before: Instruction[] = [];
    const after: Instruction[] = [];
    for (const member of merger.members) {
      const slot = partners.get(member) ?? home;
      const around = slot.code?.filter((each) => each !== member.instruction) ?? [];
      (leader.stores ? before : after).push(...around);
      slot.access = undefined;
      slot.code = [];
      this.changed.push(slot);
    }
    home.access = describeAccess(this.fn, access, nameInSsa);
    home.code = [...before, ...code, ...after];
  }

  /** The accesses further on in `slots` that are like the leader, and can be moved to it. */
  private partners(slots: readonly Slot[], at: number, leader: Access, form: Form): Map<Access, Slot> {
    const partners = new Map<Access, Slot>();
    const obstacles: Access[] = [];
    const reach = form.family === "scalar" ? Infinity : VECTOR_REACH;
    for (let next = at + 1; next < Math.min(slots.length, at + WINDOW); next++) {
      const { access, time } = slots[next];
      if (Math.abs(time - slots[at].time) > reach) break;
      if (!access) continue;
      if (this.isAlike(leader, access, form) && !obstacles.some((each) => conflict(each, access)))
        partners.set(access, slots[next]);
      if (leader.stores || access.stores || access.isOrdered) obstacles.push(access);
    }
    return partners;
  }

  private isMergeable({ instruction, base, isOrdered }: Access, form: Form): boolean {
    if (base === undefined || isOrdered || form.pairStride || form.bytes < DWORD_BYTES) return false;
    const { operands, memory, opcode } = instruction;
    // A swizzled buffer, or GDS, is asked for by the last operand.
    const last = operands[this.target.describe(opcode).operands.length - 1];
    const isPlain =
      form.family === "scalar" || form.family === "vector" || (last.kind === "immediate" && last.value === 0);
    return isPlain && memory.length === 1 && operands[form.data].kind === "virtual";
  }

  private isAlike(leader: Access, other: Access, form: Form): boolean {
    if (other.base !== leader.base || other.stores !== leader.stores || other.memories !== leader.memories)
      return false;
    if (!other.form || !this.isMergeable(other, other.form)) return false;
    const [own, theirs] = [leader.instruction, other.instruction];
    const policy = own.operands[form.offset + 1];
    const otherPolicy = theirs.operands[form.offset + 1];
    if (policy.kind !== "immediate" || otherPolicy.kind !== "immediate" || policy.value !== otherPolicy.value)
      return false;
    return own.memory[0].flags.includes("non-temporal") === theirs.memory[0].flags.includes("non-temporal");
  }
}

function nameInSsa({ register, part }: VirtualOperand): string | number {
  return part ? `${register}.${part.name}` : register;
}
