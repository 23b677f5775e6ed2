/**
 * Writes a save plan's stores and loads. Whole-wave VGPRs go first, since SGPRs are saved in their
 * lanes, and come back last.
 */
import { dwordCount, eachDword, implicitUse } from "@wavesmith/amdgpu-machine";
import { liveIn, RegisterFlag, stackSlot, type Instruction } from "@wavesmith/mir-core";
import type { PhysicalRegister, ReadonlyRegisterSet } from "@wavesmith/register-info";
import type { Emitter } from "./emitter.ts";
import { withAllLanes, withInactiveLanes } from "./exec.ts";
import { handedOn, type SavePlan, type VectorSave } from "./save-plan.ts";
import { transfer, transferBlock } from "./scratch.ts";
import { transferSgprs } from "./spills.ts";

export function emitSaves(out: Emitter, plan: SavePlan): void {
  const { site, frame } = out;
  const given = liveIn(frame.fn, site.block);
  inWholeWave(out, plan.inactiveLanes, plan.allLanes, ({ register, slot }) => {
    // A reserved register needs no live-in entry.
    const isReserved = frame.fn.info.wwmReservedRegs.includes(register);
    if (!isReserved) site.addLiveIn(register);
    const flags = isReserved && !given.hasAny(register) ? RegisterFlag.Killed : 0;
    transfer(out, { access: "store", register, slot: stackSlot(slot.id), flags });
  });

  for (const { register, slot, mask } of plan.activeLanes) {
    site.addLiveIn(register);
    const request = { access: "store", register, slot: stackSlot(slot.id) } as const;
    if (mask === undefined) transfer(out, request);
    else {
      out.op("S_MOV_B32", out.target.m0, mask);
      transferBlock(out, request);
    }
  }
  for (const { register, vgpr, lane } of plan.lanes) {
    site.addLiveIn(register);
    out.op("SI_SPILL_S32_TO_VGPR", vgpr, register, lane, vgpr);
  }
  for (const { sgprs, slot } of plan.sgprsInMemory) {
    for (const register of sgprs) site.addLiveIn(register);
    transferSgprs(out, { access: "store", sgprs, slot: stackSlot(slot.id) });
  }
  for (const { register, copy } of plan.copies) {
    site.addLiveIn(register);
    moveRegister(out, copy, register);
  }
}

export function emitRestores(
  out: Emitter,
  plan: SavePlan,
  exit: Instruction,
  preserved: ReadonlyRegisterSet,
): void {
  const read = handedOn(out.target, exit);
  const isOwed = ({ register }: { readonly register: PhysicalRegister }): boolean => !read.hasAny(register);
  for (const { register, copy } of plan.copies.filter(isOwed)) moveRegister(out, register, copy);
  for (const { sgprs, slot } of plan.sgprsInMemory) {
    if (!read.hasAny(sgprs[0])) transferSgprs(out, { access: "load", sgprs, slot: stackSlot(slot.id) });
  }
  for (const { register, vgpr, lane } of plan.lanes.filter(isOwed)) {
    out.op("SI_RESTORE_S32_FROM_VGPR", register, vgpr, lane);
  }

  const untouched = preserved.clone().addAll(read);
  for (const save of plan.activeLanes.toReversed()) {
    const { register, slot, mask } = save;
    if (mask !== undefined) restoreBlock(out, save, mask, untouched);
    else if (isOwed(save)) transfer(out, { access: "load", register, slot: stackSlot(slot.id) });
  }

  const inactive = [...plan.inactiveLanes, ...plan.allLanes.filter((each) => !isOwed(each))];
  inWholeWave(out, inactive, plan.allLanes.filter(isOwed), ({ register, slot }, again) => {
    transfer(out, {
      access: "load",
      register,
      slot: stackSlot(slot.id),
      merges: again || read.hasAny(register),
    });
  });
}

/** The load defines its whole block, so it must be seen to read what it leaves as it was. */
function restoreBlock(
  out: Emitter,
  { register, slot }: VectorSave,
  mask: number,
  untouched: ReadonlyRegisterSet,
): void {
  const kept = eachDword(out.target, register).filter(
    (each, bit) => (mask & (1 << bit)) === 0 && untouched.hasAny(each),
  );
  out.site.addLiveIn(register);
  out.op("S_MOV_B32", out.target.m0, mask);
  const extra = kept.map((each) => implicitUse(each));
  transferBlock(out, { access: "load", register, slot: stackSlot(slot.id), extra });
}

function inWholeWave(
  out: Emitter,
  inactive: readonly VectorSave[],
  all: readonly VectorSave[],
  move: (save: VectorSave, again: boolean) => void,
): void {
  const mover =
    (saves: readonly VectorSave[]) =>
    (again = false): void => {
      for (const save of saves) move(save, again);
    };
  if (inactive.length > 0) withInactiveLanes(out, mover(inactive), all.length > 0 ? mover(all) : undefined);
  else if (all.length > 0)
    withAllLanes(out, (inEveryLane) => {
      inEveryLane(mover(all));
    });
}

function moveRegister(out: Emitter, to: PhysicalRegister, from: PhysicalRegister): void {
  const { agpr } = out.target.banks;
  if (to.bank === agpr) out.op("V_ACCVGPR_WRITE_B32_e64", to, from);
  else if (from.bank === agpr) out.op("V_ACCVGPR_READ_B32_e64", to, from);
  else out.op(dwordCount(to) === 1 ? "S_MOV_B32" : "S_MOV_B64", to, from);
}
