/**
 * Decides what a prologue saves, and where.
 *
 * | Register | Lanes | Where |
 * |---|---|---|
 * | FP, BP, the return address of a function that calls | | an unused SGPR, or else as below |
 * | other SGPRs | | a spare lane, a new lane VGPR, or memory |
 * | a callee-saved VGPR or AGPR | active | an AGPR that costs no wave, or memory, several to an access |
 * | a whole-wave VGPR | all if callee-saved, else inactive | memory |
 *
 * What an exit reads, such as a return value, is not restored there.
 */
import {
  amdgpu,
  DWORD_BYTES,
  dwordCount,
  dwordsAt,
  eachDword,
  framePointer,
  isChain,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { registersToSave, SlotMaker } from "@wavesmith/frame-lowering";
import { isImplicit, readsValue, type Instruction, type StackObject } from "@wavesmith/mir-core";
import { indexInBank, RegisterSet, type PhysicalRegister } from "@wavesmith/register-info";
import { isWholeWave, returnAddress } from "./conventions.ts";
import { type Pointers } from "./pointers.ts";
import { registerLists } from "./register-lists.ts";
import type { RegisterPool } from "./register-pool.ts";
import { widestAccess } from "./scratch.ts";
import { findLanes, sgprsSavedByBody } from "./spill-lanes.ts";

const BLOCK_DWORDS = 32;
/** A chain function may clobber every lane of the VGPRs below this one. */
const FIRST_CHAIN_PRESERVED_VGPR = 8;

export interface RegisterCopy {
  readonly register: PhysicalRegister;
  readonly copy: PhysicalRegister;
}

export interface LaneSave {
  readonly register: PhysicalRegister;
  readonly vgpr: PhysicalRegister;
  readonly lane: number;
}

export interface SgprsInMemory {
  readonly sgprs: readonly PhysicalRegister[];
  readonly slot: StackObject;
}

export interface VectorSave {
  readonly register: PhysicalRegister;
  readonly slot: StackObject;
  /** For a block of 32, which of them are saved. */
  readonly mask?: number;
}

export interface SavePlan {
  readonly copies: readonly RegisterCopy[];
  readonly lanes: readonly LaneSave[];
  readonly sgprsInMemory: readonly SgprsInMemory[];
  readonly activeLanes: readonly VectorSave[];
  readonly inactiveLanes: readonly VectorSave[];
  readonly allLanes: readonly VectorSave[];
  /** Everything whose active lanes the prologue saves. */
  readonly saved: RegisterSet;
}

/** The registers through which an exit hands values on. */
export function handedOn(target: AmdgpuTarget, exit: Instruction): RegisterSet {
  const read = new RegisterSet(target.registers.unitCount);
  for (const each of exit.operands) {
    if (each.kind === "physical" && isImplicit(each) && readsValue(each)) read.add(each.register);
  }
  return read.delete(returnAddress(target));
}

/** `extra` lists registers that a later pass may overwrite. */
export function planSaves(
  fn: AmdgpuFunction,
  pool: RegisterPool,
  pointers: Pointers,
  extra: readonly PhysicalRegister[],
): SavePlan {
  const debts = new Debts(fn, pool, pointers);
  debts.overwrite(extra);
  const slots = new SlotMaker(fn);
  const scalars = planScalarSaves(fn, pool, pointers, debts, slots);
  const vectors = planVectorSaves(fn, pool, scalars.lanes, debts, slots);
  return {
    ...scalars,
    ...vectors,
    copies: [...scalars.copies, ...vectors.copies],
    saved: scalars.saved.addAll(vectors.saved),
  };
}

/** What the function owes its caller, and what it loses of that. */
class Debts {
  /** Read by at least one exit. */
  readonly handedOn: RegisterSet;
  /** Preserved, and not read by every exit. */
  readonly owed: RegisterSet;
  private readonly losses: {
    written: RegisterSet;
    clobberedByCalls: RegisterSet;
    exits: readonly Instruction[];
  };

  constructor(fn: AmdgpuFunction, { usage, preserved }: RegisterPool, { sp }: Pointers) {
    const reads = usage.exits.map((exit) => handedOn(amdgpu(fn), exit));
    this.handedOn = reads.reduce((all, each) => all.addAll(each), new RegisterSet(preserved.unitCount));
    this.owed = preserved
      .clone()
      .deleteAll(reads.reduce((all, each) => all.retainAll(each), this.handedOn.clone()));
    this.losses = {
      written: usage.written.clone(),
      // Every callee keeps SP and FP, whatever its mask says.
      clobberedByCalls: usage.clobberedByCalls.clone().delete(sp).delete(framePointer(fn)),
      exits: usage.exits,
    };
  }

  overwrite(registers: readonly PhysicalRegister[]): void {
    for (const register of registers) this.losses.written.add(register);
  }

  lost(candidates: readonly PhysicalRegister[], among: RegisterSet): PhysicalRegister[] {
    return registersToSave(candidates, among, this.losses);
  }
}

type ScalarSaves = Pick<SavePlan, "copies" | "lanes" | "sgprsInMemory" | "saved">;

function planScalarSaves(
  fn: AmdgpuFunction,
  pool: RegisterPool,
  { isBottom, sp, fp, bp }: Pointers,
  debts: Debts,
  slots: SlotMaker,
): ScalarSaves {
  const target = amdgpu(fn);
  const pointers = isBottom ? [] : [fp, bp].filter((each) => each !== undefined);
  debts.overwrite(pointers);
  const owed = debts.owed.clone().delete(sp);
  if (!isBottom) owed.add(framePointer(fn));
  const lost = debts.lost(
    registerLists(target).sgprs,
    owed.deleteAll(sgprsSavedByBody(fn, pool.usage.exits)),
  );
  const copies = copyLinkage(target, pool, lost, pointers);
  const copied = new Set(copies.flatMap(({ register }) => eachDword(target, register)));
  const rest = lost.filter((each) => !copied.has(each));
  return {
    copies,
    ...placeSgprs(fn, pool, slots, rest, debts.handedOn),
    saved: new RegisterSet(owed.unitCount, lost),
  };
}

function planVectorSaves(
  fn: AmdgpuFunction,
  pool: RegisterPool,
  lanes: readonly LaneSave[],
  debts: Debts,
  slots: SlotMaker,
): Pick<SavePlan, "inactiveLanes" | "allLanes" | "activeLanes" | "copies" | "saved"> {
  const target = amdgpu(fn);
  const { owed } = debts;
  const setOf = (registers: readonly PhysicalRegister[]): RegisterSet =>
    new RegisterSet(owed.unitCount, registers);
  const { vgprs, agprs } = registerLists(target);
  const vectors = [...vgprs, ...agprs];
  const setAside = [...fn.info.wwmReservedRegs, ...fn.info.spillPhysVGPRs, ...lanes.map(({ vgpr }) => vgpr)];
  debts.overwrite(setAside);
  const wholeWave = setOf(isWholeWave(fn) ? vectors : setAside);
  const inAll = debts.lost(vectors, owed.clone().retainAll(wholeWave));
  const inActive = debts.lost(vectors, owed.clone().deleteAll(wholeWave));
  const inInactive = debts
    .lost(vectors, wholeWave.deleteAll(owed))
    .filter((each) => keepsInactiveLanes(fn, each));

  // A register that some exit reads, or that was set aside, has an access of its own.
  const single = setOf(setAside).addAll(debts.handedOn);
  const wholeWaveSaves = (registers: readonly PhysicalRegister[]): VectorSave[] =>
    runs(target, registers, single).map((register) => ({
      register,
      slot: slots.make(bytesOf(register), DWORD_BYTES),
    }));
  const copies = copyToAgprs(fn, pool, inActive);
  const inMemory = inActive.filter((each) => !copies.some(({ register }) => register === each));
  return {
    copies,
    inactiveLanes: wholeWaveSaves(inInactive),
    allLanes: wholeWaveSaves(inAll),
    activeLanes: activeLaneSaves(target, slots, inMemory, single),
    saved: setOf([...inAll, ...inActive]),
  };
}

/** Where the AGPRs have a file of their own, a wave gets as many of them as of VGPRs, whether it uses them or not. */
function copyToAgprs(
  fn: AmdgpuFunction,
  pool: RegisterPool,
  registers: readonly PhysicalRegister[],
): RegisterCopy[] {
  const target = amdgpu(fn);
  if (target.processor.registerFiles.agprs !== "separate") return [];
  const vgprs = registers.filter(({ bank }) => bank === target.banks.vgpr);
  const free = registerLists(target).agprs.slice(0, Math.max(-1, ...vgprs.map(indexInBank)) + 1);
  return vgprs.flatMap((register) => {
    const copy = pool.take(free, pool.needsNoSave, pool.survivesCalls);
    return copy ? [{ register, copy }] : [];
  });
}

function keepsInactiveLanes(fn: AmdgpuFunction, register: PhysicalRegister): boolean {
  return !isChain(fn) || (!fn.info.hasInitWholeWave && indexInBank(register) >= FIRST_CHAIN_PRESERVED_VGPR);
}

function placeSgprs(
  fn: AmdgpuFunction,
  pool: RegisterPool,
  slots: SlotMaker,
  registers: readonly PhysicalRegister[],
  readByExits: RegisterSet,
): Pick<SavePlan, "lanes" | "sgprsInMemory"> {
  const homes = findLanes(fn, pool, registers.length);
  const lanes: LaneSave[] = [];
  const sgprsInMemory: { sgprs: PhysicalRegister[]; slot: StackObject }[] = [];
  const isAlwaysRestored = (register: PhysicalRegister): boolean => !readByExits.hasAny(register);
  registers.forEach((register, index) => {
    // As in llc, each SGPR is given a slot, which a lane or an earlier slot may then stand in for.
    const slot = slots.make(DWORD_BYTES, DWORD_BYTES);
    const home = homes.at(index);
    const last = sgprsInMemory.at(-1);
    const shares =
      last && last.sgprs.length < amdgpu(fn).waveSize && [register, ...last.sgprs].every(isAlwaysRestored);
    if (home?.vgpr) lanes.push({ register, vgpr: home.vgpr, lane: home.lane });
    else if (shares) last.sgprs.push(register);
    else sgprsInMemory.push({ sgprs: [register], slot });
  });
  return { lanes, sgprsInMemory };
}

/** Finds unused SGPRs for the registers that link one frame to the next. That may spare a lane VGPR. */
function copyLinkage(
  target: AmdgpuTarget,
  pool: RegisterPool,
  registers: readonly PhysicalRegister[],
  pointers: readonly PhysicalRegister[],
): RegisterCopy[] {
  const linkage = pool.usage.makesCalls ? [returnAddress(target), ...pointers] : pointers;
  return linkage.flatMap((register) => {
    const dwords = eachDword(target, register);
    if (!dwords.every((each) => registers.includes(each))) return [];
    const copy = pool.take(pool.sgprTuples(dwords.length), pool.needsNoSave, pool.survivesCalls);
    return copy ? [{ register, copy }] : [];
  });
}

function activeLaneSaves(
  target: AmdgpuTarget,
  slots: SlotMaker,
  registers: readonly PhysicalRegister[],
  single: RegisterSet,
): VectorSave[] {
  const usesBlocks = target.has("block-vgpr-csr") && target.hasOpcode("SCRATCH_STORE_BLOCK_SADDR");
  const inBlock = (each: PhysicalRegister): boolean =>
    usesBlocks && each.bank === target.banks.vgpr && !single.hasAny(each);
  const others = registers.filter((each) => !inBlock(each));
  return [
    ...blocks(target, slots, registers.filter(inBlock)),
    ...runs(target, others, single).map((register) => ({
      register,
      slot: slots.make(bytesOf(register), DWORD_BYTES, register),
    })),
  ];
}

/** Joins neighbours in a sorted list into tuples that one access can move. */
function runs(
  target: AmdgpuTarget,
  registers: readonly PhysicalRegister[],
  single: RegisterSet,
): PhysicalRegister[] {
  const tuples: PhysicalRegister[] = [];
  for (let index = 0; index < registers.length;) {
    const first = registers[index];
    const continues = (count: number): boolean => {
      const next = registers.at(index + count);
      return (
        next?.bank === first.bank && indexInBank(next) === indexInBank(first) + count && !single.hasAny(next)
      );
    };
    let available = 1;
    while (!single.hasAny(first) && continues(available)) available++;
    const count = widestAccess(target, first, available);
    tuples.push(dwordsAt(target, first, 0, count));
    index += count;
  }
  return tuples;
}

/** Covers sorted VGPRs with blocks of 32. A slot ends with the last register that its mask picks. */
function blocks(target: AmdgpuTarget, slots: SlotMaker, vgprs: readonly PhysicalRegister[]): VectorSave[] {
  const lastStart = registerLists(target).vgprs.length - BLOCK_DWORDS;
  const saves: VectorSave[] = [];
  for (let rest = vgprs.map(indexInBank); rest.length > 0;) {
    const start = Math.min(rest[0], lastStart);
    const bits = rest.map((index) => index - start).filter((bit) => bit < BLOCK_DWORDS);
    const register = target.vgpr(start, BLOCK_DWORDS);
    const slot = slots.make((bits[bits.length - 1] + 1) * DWORD_BYTES, DWORD_BYTES, register);
    saves.push({ register, slot, mask: bits.reduce((mask, bit) => mask | (1 << bit), 0) });
    rest = rest.slice(bits.length);
  }
  return saves;
}

function bytesOf(register: PhysicalRegister): number {
  return dwordCount(register) * DWORD_BYTES;
}

/** The plan's slots, in the order in which llc would lay them out. */
export function slotsOf({ activeLanes, inactiveLanes, allLanes, sgprsInMemory }: SavePlan): StackObject[] {
  return [...activeLanes.toReversed(), ...inactiveLanes, ...allLanes, ...sgprsInMemory].map(
    ({ slot }) => slot,
  );
}
