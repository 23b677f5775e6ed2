/** The pseudo-instructions that spill and reload, which frame lowering turns into real ones. */
import {
  AddressSpace,
  amdgpu,
  costOf,
  DWORD_BYTES,
  isPlaceholder,
  stackPointer,
  Unit,
  type AmdgpuFunction,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  buildInstruction,
  immediate,
  isDef,
  physical,
  RegisterFlag,
  stackAccess,
  type Instruction,
  type PhysicalOperand,
} from "@wavesmith/mir-core";
import type { SlotAddress, SpillTiers, SpillTiming } from "@wavesmith/regalloc-spill";
import { indexInBank, UNIT_BITS } from "@wavesmith/register-info";

/** The `stack-id` of a slot that lanes may stand in for. */
export const SGPR_SPILL_STACK = "sgpr-spill";

/** The letters in the pseudo's name, as in `SI_SPILL_WWM_V32_SAVE`. */
export type SpillKind = "S" | "V" | "A" | "WWM_V";

type SpillCode = Pick<SpillTiers, "stackId" | "slotAlignment" | "store" | "load">;

export function spillCode(fn: AmdgpuFunction, kind: SpillKind): SpillCode {
  // A stack pointer that the info does not name is not reserved, so nothing counts as defining it.
  const baseFlags = isPlaceholder(fn.info.stackPtrOffsetReg) ? RegisterFlag.Undef : 0;
  const base = stackPointer(fn);
  const transfer = (given: PhysicalOperand, { slot, object, offsetBytes }: SlotAddress): Instruction => {
    // A 16-bit whole-wave value has its register to itself, and moves with it.
    const value =
      kind === "WWM_V" ? physical(amdgpu(fn).vgpr(indexInBank(given.register)), given.flags) : given;
    const bits = value.register.width * UNIT_BITS;
    const memory = stackAccess({
      access: isDef(value) ? "load" : "store",
      slot,
      offset: offsetBytes,
      bytes: bits / 8,
      alignment: object.alignment,
      addressSpace: AddressSpace.Private,
    });
    const address =
      kind === "S"
        ? [physical(base, baseFlags | RegisterFlag.Implicit)]
        : [physical(base, baseFlags), immediate(offsetBytes)];
    const opcode = `SI_SPILL_${kind}${bits}_${isDef(value) ? "RESTORE" : "SAVE"}`;
    return buildInstruction(amdgpu(fn), opcode, [value, slot, ...address], [memory]);
  };
  return {
    stackId: kind === "S" ? SGPR_SPILL_STACK : "default",
    slotAlignment: (bytes) => Math.min(bytes & -bytes, DWORD_BYTES),
    store: transfer,
    load: transfer,
  };
}

export function scratchTiming(target: AmdgpuTarget): SpillTiming {
  return {
    reloadLatency: costOf(target, "SCRATCH_LOAD_DWORD").latency,
    costOf({ opcode }) {
      const { unit, issue, busy, latency } = costOf(target, opcode);
      // The wave goes on while an access to memory waits for its unit.
      return { busy: unit === Unit.Vector || unit === Unit.Matrix ? busy : issue, latency };
    },
  };
}
