/**
 * Moves SGPR spill slots into the lanes of new whole-wave virtual registers. If the VGPRs can spare
 * none, the slots stay, and frame lowering sends them to memory.
 */
import {
  amdgpu,
  DWORD_BYTES,
  physicalAt,
  UNITS_PER_DWORD,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  immediate,
  instruction,
  isDebug,
  isDef,
  mapBlocks,
  mapInstructions,
  physical,
  RegisterFlag,
  updateFunction,
  virtual,
  withInstructions,
  type Instruction,
  type StackObject,
  type VirtualRegister,
} from "@wavesmith/mir-core";
import { indexInBank } from "@wavesmith/register-info";
import { SGPR_SPILL_STACK } from "./spill-code.ts";
import { spareVgprs, WHOLE_WAVE_FLAG, wholeWaveValues } from "./whole-wave.ts";

const SGPR_SPILL = /^SI_SPILL_S\d+_(SAVE|RESTORE)$/;

export function spillSgprsToLanes(fn: AmdgpuFunction): AmdgpuFunction {
  const slots = laneSlots(fn);
  if (slots.length === 0 || spareVgprs(fn, wholeWaveValues(fn)).count < 1) return fn;
  const target = amdgpu(fn);

  // Lanes are counted straight through all the new registers.
  const firstLanes = new Map<number, number>();
  let laneCount = 0;
  for (const { id, size } of slots) {
    firstLanes.set(id, laneCount);
    laneCount += Math.ceil(size / DWORD_BYTES);
  }
  const firstRegister = fn.virtualRegisters.length;
  const laneRegister: VirtualRegister = { class: target.registerClass("vgpr_32"), flags: [WHOLE_WAVE_FLAG] };
  const added = new Array<VirtualRegister>(Math.ceil(laneCount / target.waveSize)).fill(laneRegister);

  const lowered = mapInstructions(fn, (each) => {
    const firstLane = firstLanes.get(slotOf(each) ?? -1);
    if (firstLane === undefined) return each;
    return isDebug(each) ? [] : laneMoves(target, each, firstRegister, firstLane);
  });
  const definitions = added.map((_, index) =>
    instruction("IMPLICIT_DEF", [virtual(firstRegister + index, RegisterFlag.Def)]),
  );
  const defined = mapBlocks(lowered, (block, index) =>
    index === 0 ? withInstructions(block, [...definitions, ...block.instructions]) : block,
  );
  const virtualRegisters = fn.virtualRegisters.concat(added);
  const stack = fn.stack.filter(({ id }) => !firstLanes.has(id));
  return updateFunction({ ...defined, virtualRegisters, stack }, ({ properties }) => {
    properties.noVRegs = false;
    properties.isSSA = false;
  });
}

/** The SGPR spill slots that nothing but spills and reloads refers to. */
function laneSlots(fn: AmdgpuFunction): StackObject[] {
  const slots = fn.stack.filter(({ stackId }) => stackId === SGPR_SPILL_STACK);
  if (slots.length === 0) return slots;
  const escaping = new Set<number | undefined>();
  for (const { instructions } of fn.blocks) {
    for (const each of instructions) {
      const slot = slotOf(each);
      if (slot !== undefined && !isDebug(each) && !SGPR_SPILL.test(each.opcode)) escaping.add(slot);
    }
  }
  return slots.filter(({ id }) => !escaping.has(id));
}

function slotOf({ operands }: Instruction): number | undefined {
  for (const operand of operands) if (operand.kind === "stack" && !operand.fixed) return operand.object;
  return undefined;
}

function laneMoves(
  target: AmdgpuTarget,
  spill: Instruction,
  firstRegister: number,
  firstLane: number,
): Instruction[] {
  const value = physicalAt(spill, 0);
  const dwords = value.register.width / UNITS_PER_DWORD;
  // The tuple's own mention lets a part of it be undefined.
  const whole =
    dwords > 1 ? [physical(value.register, RegisterFlag.Implicit | (value.flags & RegisterFlag.Undef))] : [];
  const moves: Instruction[] = [];
  for (let index = 0; index < dwords; index++) {
    const sgpr = dwords > 1 ? target.sgpr(indexInBank(value.register) + index) : value.register;
    const register = firstRegister + Math.floor((firstLane + index) / target.waveSize);
    const lane = immediate((firstLane + index) % target.waveSize);
    const operands = isDef(value)
      ? [physical(sgpr, RegisterFlag.Def), virtual(register), lane]
      : [
          virtual(register, RegisterFlag.Def),
          physical(sgpr, value.flags & RegisterFlag.Undef),
          lane,
          virtual(register),
          ...whole,
        ];
    moves.push(instruction(isDef(value) ? "SI_RESTORE_S32_FROM_VGPR" : "SI_SPILL_S32_TO_VGPR", operands));
  }
  return moves;
}
