/** What the SGPR spills that a function already has mean for its prologue. */
import { amdgpu, UNITS_PER_DWORD, writes, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { isDebug, registerMaskOf, type Instruction } from "@wavesmith/mir-core";
import { RegisterSet, SpilledReg, type PhysicalRegister } from "@wavesmith/register-info";
import type { RegisterPool } from "./register-pool.ts";

/** An SGPR going to or coming from a lane or a slot. */
interface ScalarSpill {
  readonly isSave: boolean;
  readonly sgpr: PhysicalRegister;
  /** `undefined` for a slot. */
  readonly home: SpilledReg | undefined;
  /** The same for two spills exactly if they use the same lane or slot. */
  readonly slot: string;
}

function scalarSpill({ opcode, operands }: Instruction): ScalarSpill | undefined {
  const isSave = opcode === "SI_SPILL_S32_TO_VGPR" || opcode === "SI_SPILL_S32_SAVE";
  if (!isSave && opcode !== "SI_RESTORE_S32_FROM_VGPR" && opcode !== "SI_SPILL_S32_RESTORE") return undefined;
  const [first, second] = operands;
  if (first.kind !== "physical") return undefined;
  if (second.kind === "stack")
    return { isSave, sgpr: first.register, home: undefined, slot: `${second.object}` };
  const lane = operands[2];
  if (second.kind !== "physical" || lane.kind !== "immediate") return undefined;
  const [vgpr, sgpr] = isSave ? [first.register, second.register] : [second.register, first.register];
  return {
    isSave,
    sgpr,
    home: new SpilledReg(vgpr, Number(lane.value)),
    slot: `${vgpr.name} ${lane.value}`,
  };
}

/**
 * The SGPRs that the body itself saves and restores, as llc's does once its SGPR spills are lowered:
 * each goes, before anything writes it, to a place that nothing else is saved to, and at every exit
 * it was last written from there.
 */
export function sgprsSavedByBody(fn: AmdgpuFunction, exits: readonly Instruction[]): RegisterSet {
  const saved = new RegisterSet(fn.target.registers.unitCount);
  const saves = entrySaves(fn);
  if (saves.length === 0) return saved;
  const savesTo = new Map<string, number>();
  for (const { instructions } of fn.blocks) {
    for (const instruction of instructions) {
      const spill = scalarSpill(instruction);
      if (spill?.isSave) savesTo.set(spill.slot, (savesTo.get(spill.slot) ?? 0) + 1);
    }
  }
  const isExit = new Set(exits);
  const exitBlocks = fn.blocks.filter(({ instructions }) => instructions.some((each) => isExit.has(each)));
  for (const { sgpr, slot } of saves) {
    const restored = exitBlocks.every(({ instructions }) => {
      const last = instructions.findLast((each) => !isExit.has(each) && overwrites(each, sgpr));
      return last !== undefined && scalarSpill(last)?.slot === slot;
    });
    if (restored && savesTo.get(slot) === 1) saved.add(sgpr);
  }
  return saved;
}

/** The saves that open the entry block, one for each SGPR. */
function entrySaves(fn: AmdgpuFunction): ScalarSpill[] {
  const saves = new Map<PhysicalRegister, ScalarSpill>();
  for (const instruction of fn.blocks.at(0)?.instructions ?? []) {
    if (isDebug(instruction)) continue;
    const spill = scalarSpill(instruction);
    if (!spill?.isSave) break;
    if (!saves.has(spill.sgpr)) saves.set(spill.sgpr, spill);
  }
  return [...saves.values()];
}

function overwrites(instruction: Instruction, register: PhysicalRegister): boolean {
  return registerMaskOf(instruction)?.preserved.hasAll(register) === false || writes(instruction, register);
}

/** Lanes for `count` SGPRs, from prologue to epilogue; fewer if the VGPRs run out. */
export function findLanes(fn: AmdgpuFunction, pool: RegisterPool, count: number): SpilledReg[] {
  const lanes = count > 0 ? spareLanes(fn, pool) : [];
  while (lanes.length < count) {
    const vgpr = pool.take(pool.vgprs, pool.survivesCalls);
    if (!vgpr) break;
    lanes.push(...lanesOf(fn, vgpr));
  }
  return lanes;
}

/**
 * The lanes of the function's lane VGPRs that keep a value from prologue to epilogue: the body never
 * names the lane, touches the VGPR only lane by lane, and no call clobbers it.
 */
function spareLanes(fn: AmdgpuFunction, pool: RegisterPool): SpilledReg[] {
  const taken = new Map<PhysicalRegister | undefined, Set<number>>();
  const touchedWhole = new RegisterSet(fn.target.registers.unitCount);
  const { wwmReservedRegs } = fn.info;
  if (wwmReservedRegs.length === 0) return [];
  for (const { instructions } of fn.blocks) {
    for (const instruction of instructions) {
      const home = scalarSpill(instruction)?.home;
      if (home) taken.set(home.vgpr, (taken.get(home.vgpr) ?? new Set<number>()).add(home.lane));
      else if (!isDebug(instruction) && !givesNoCode(instruction)) {
        for (const each of instruction.operands)
          if (each.kind === "physical") touchedWhole.add(each.register);
      }
    }
  }
  return wwmReservedRegs.flatMap((vgpr) => {
    const lanes = taken.get(vgpr);
    if (!lanes || vgpr.width !== UNITS_PER_DWORD || touchedWhole.hasAny(vgpr) || !pool.survivesCalls(vgpr))
      return [];
    return lanesOf(fn, vgpr).filter(({ lane }) => !lanes.has(lane));
  });
}

function lanesOf(fn: AmdgpuFunction, vgpr: PhysicalRegister): SpilledReg[] {
  return Array.from({ length: amdgpu(fn).waveSize }, (_, lane) => new SpilledReg(vgpr, lane));
}

/** Whether the instruction only says that one register's value begins or ends here. */
export function givesNoCode({ opcode, operands }: Instruction): boolean {
  return (opcode === "IMPLICIT_DEF" || opcode === "KILL") && operands.length === 1;
}
