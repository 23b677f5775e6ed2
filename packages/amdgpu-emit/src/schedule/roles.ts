/** What the scheduler asks about an opcode, worked out once for each target. */
import {
  costOf,
  MEMORY_BARRIERS,
  perTarget,
  Unit,
  UNITS_PER_DWORD,
  type AmdgpuTarget,
  type Cost,
} from "@wavesmith/amdgpu-machine";
import { Kind, OpcodeCache, type Facts } from "../hardware/facts.ts";

export interface Role extends Cost {
  /** Whether nothing may move past it. */
  readonly isBoundary: boolean;
  /** Whether it orders memory, and nothing else. */
  readonly isBarrier: boolean;
  /** Whether it is a barrier that waits for earlier accesses. */
  readonly isFence: boolean;
  /** Whether it queues for its unit while the wave goes on, and is waited for by a counter. */
  readonly isAccess: boolean;
}

/** These use registers that their operands do not show, or make other instructions do so. */
const HIDDEN_OPERANDS = /GPR_IDX|_indirect|MOVREL|^S_CMOV|^V_PK_FMAC/;

export const UNIT_COUNT = Object.keys(Unit).length;

export const rolesOf = perTarget((target) => new OpcodeCache((facts) => roleOf(target, facts)));

function roleOf(target: AmdgpuTarget, facts: Facts): Role {
  const { name } = facts.opcode;
  const { unit, issue, busy, latency } = costOf(target, name);
  const isBarrier = MEMORY_BARRIERS.has(name);
  return {
    unit,
    issue,
    busy,
    latency,
    isBoundary: !isBarrier && isBoundary(facts),
    isBarrier,
    isFence: name === "ATOMIC_FENCE",
    isAccess: unit === Unit.ScalarMemory || unit === Unit.Lds || unit === Unit.VectorMemory,
  };
}

function isBoundary({ opcode, kind }: Facts): boolean {
  if (opcode.hasSideEffects || opcode.isTerminator) return true;
  if (kind & (Kind.Call | Kind.Asm | Kind.Export | Kind.LdsDirect)) return true;
  if (kind & Kind.Silent) return opcode.defCount === 0;
  return HIDDEN_OPERANDS.test(opcode.name) || opcode.implicitDefs.some(({ name }) => name === "mode");
}

export function dwordTotal({ registers }: AmdgpuTarget): number {
  return Math.ceil(registers.unitCount / UNITS_PER_DWORD);
}
