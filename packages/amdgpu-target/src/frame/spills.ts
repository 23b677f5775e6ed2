/** Lowers the spill pseudos that go to memory. */
import { addedOperands, eachDword, immediateAt, implicitUse, physicalAt } from "@wavesmith/amdgpu-machine";
import {
  isDef,
  physical,
  RegisterFlag,
  type Instruction,
  type Operand,
  type StackOperand,
} from "@wavesmith/mir-core";
import { notKilled } from "@wavesmith/mir-core/internal";
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { Emitter } from "./emitter.ts";
import { withAllLanes } from "./exec.ts";
import { transfer, withBorrowedVgpr, type Access } from "./scratch.ts";

const SPILL_PSEUDO = /^SI_SPILL_(S|V|A|AV|WWM_V|WWM_AV)\d+_(SAVE|RESTORE)$/;
const OFFSET_OPERAND = 3;

/** Lowers the instruction if it is a spill pseudo, and says whether it was. */
export function lowerSpill(out: Emitter, instruction: Instruction): boolean {
  const kind = SPILL_PSEUDO.exec(instruction.opcode)?.[1];
  const slot = instruction.operands.at(1);
  if (kind === undefined || slot?.kind !== "stack") return false;
  const data = physicalAt(instruction, 0);
  const { register } = data;
  const access = isDef(data) ? "load" : "store";
  const flags = data.flags & RegisterFlag.Undef;
  const extra = carriedOperands(out, instruction);

  if (kind === "S") {
    if (register.unit === out.target.exec.unit)
      throw out.unsupported("exec cannot be spilled directly", "copy it to an SGPR first");
    const sgprs = eachDword(out.target, register);
    const whole = access === "store" && sgprs.length > 1 ? [implicitUse(register, flags)] : [];
    transferSgprs(out, { access, sgprs, slot, flags, extra, extraOnEach: whole });
    return true;
  }
  const request = {
    access,
    register,
    slot,
    offset: immediateAt(instruction, OFFSET_OPERAND),
    flags,
    extra,
  } as const;
  if (kind.startsWith("WWM")) {
    withAllLanes(out, (inEveryLane) => {
      inEveryLane((again) => {
        transfer(out, { ...request, merges: again });
      });
    });
  } else transfer(out, request);
  return true;
}

/** What the allocator added to a pseudo to keep a wider register live. */
function carriedOperands(out: Emitter, instruction: Instruction): Operand[] {
  const { stackPtrOffsetReg } = out.frame.fn.info;
  return addedOperands(out.target, instruction).flatMap((each) =>
    each.kind === "physical" &&
    each.register !== stackPtrOffsetReg &&
    each.register.unit !== out.target.exec.unit
      ? [notKilled(each)]
      : [],
  );
}

export interface SgprTransfer {
  readonly access: Access;
  /** No more than a wave has lanes. */
  readonly sgprs: readonly PhysicalRegister[];
  readonly slot: StackOperand;
  /** `RegisterFlag` bits for the registers of a store. */
  readonly flags?: number;
  /** Implicit operands for the first lane move, and for all of them. */
  readonly extra?: readonly Operand[];
  readonly extraOnEach?: readonly Operand[];
}

/**
 * Moves SGPRs to or from one dword of a slot, the Nth in lane N. They pass through a VGPR, and a
 * lane move ignores exec, so every lane of that VGPR is saved first, whatever liveness says of it.
 */
export function transferSgprs(out: Emitter, request: SgprTransfer): void {
  const { access, sgprs, slot, flags = 0, extra = [], extraOnEach = [] } = request;
  const implicit = (lane: number): readonly Operand[] =>
    lane === 0 ? [...extra, ...extraOnEach] : extraOnEach;
  const writeLanes = (vgpr: PhysicalRegister): void => {
    sgprs.forEach((sgpr, lane) => {
      const before = physical(vgpr, lane === 0 ? RegisterFlag.Undef : 0);
      out.op("SI_SPILL_S32_TO_VGPR", vgpr, physical(sgpr, flags), lane, before, ...implicit(lane));
    });
  };
  const readLanes = (vgpr: PhysicalRegister): void => {
    sgprs.forEach((sgpr, lane) => {
      out.op("SI_RESTORE_S32_FROM_VGPR", sgpr, vgpr, lane, ...implicit(lane));
    });
  };
  holdingAll(out, sgprs, () => {
    withAllLanes(out, (inEveryLane) => {
      withBorrowedVgpr(out, (register, stash) => {
        inEveryLane(() => {
          stash("store", false);
        });
        if (access === "store") writeLanes(register);
        inEveryLane((again) => {
          transfer(out, { access, register, slot, merges: again });
        });
        if (access === "load") readLanes(register);
        inEveryLane((again) => {
          stash("load", again);
        });
      });
    });
  });
}

function holdingAll(out: Emitter, registers: readonly PhysicalRegister[], use: () => void): void {
  if (registers.length === 0) use();
  else
    out.site.holding(registers[0], () => {
      holdingAll(out, registers.slice(1), use);
    });
}

/** Lends an SGPR that `accepts` likes. If none is free, one waits in memory meanwhile. */
export function withSgpr(
  out: Emitter,
  accepts: (sgpr: PhysicalRegister) => boolean,
  use: (sgpr: PhysicalRegister) => void,
): void {
  const { site } = out;
  const candidates = out.frame.temporaries.sgprs.filter(accepts);
  const free = site.findFree(candidates);
  if (free) {
    site.holding(free, () => {
      use(free);
    });
    return;
  }
  const victim = site.findVictim(candidates);
  if (!victim) throw out.noRegister("hold a stack address");
  const flags = site.holdsValue(victim) ? 0 : RegisterFlag.Undef;
  site.withEmergencySlot((slot) => {
    transferSgprs(out, { access: "store", sgprs: [victim], slot, flags });
    site.holding(victim, () => {
      use(victim);
    });
    transferSgprs(out, { access: "load", sgprs: [victim], slot });
  });
}
