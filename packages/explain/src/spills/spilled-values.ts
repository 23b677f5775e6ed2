/** From the moves of single dwords to what each value's spills cost, and why it has them. */
import { isEntryPoint, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { runsAt } from "../listing.ts";
import type { SpilledValue, Tier, Value } from "../model.ts";
import type { ValueNames } from "../names/values.ts";
import type { BankPressure } from "../pressure.ts";
import type { Dword, Move } from "./trace.ts";

const TIER_COSTS: Readonly<Record<Tier, number>> = { lanes: 1, registers: 1, scratch: 8 };
export const CALLERS_REGISTERS: Value = { name: "the caller's registers", namedBy: "ir" };

/** The moves of one value in one tier. */
export interface Spill {
  readonly value: Value;
  readonly tier: Tier;
  readonly moves: readonly Move[];
}

/** `names` are of the function before allocation, and `allocatedNames` reads the debug info of the one after. */
export function groupMoves(
  fn: AmdgpuFunction,
  moves: readonly Move[],
  names: ValueNames,
  allocatedNames: ValueNames,
): Spill[] {
  const valueOf = ({ virtual, writer, record }: Dword): Value => {
    if (virtual) return names.of(virtual.register, virtual.offset);
    if (!writer && !record && !isEntryPoint(fn)) return CALLERS_REGISTERS;
    return allocatedNames.ofAllocated(writer, record);
  };
  const groups = new Map<Value, Record<Tier, Move[]>>();
  for (const move of moves) {
    const value = valueOf(move.dword);
    const tiers = groups.get(value) ?? { lanes: [], registers: [], scratch: [] };
    groups.set(value, tiers);
    tiers[move.tier].push(move);
  }
  return [...groups].flatMap(([value, tiers]) =>
    Object.values(tiers).flatMap((own) => (isSpill(own) ? { value, tier: own[0].tier, moves: own } : [])),
  );
}

/** A copy to the other vector bank that never comes back is there to feed an instruction. */
function isSpill(moves: readonly Move[]): boolean {
  if (moves.at(0)?.tier !== "registers") return moves.length > 0;
  return moves.some(({ isStore }) => isStore) && moves.some(({ isStore }) => !isStore);
}

/** The costliest first. */
export function rankSpills(spills: readonly Spill[], banks: readonly BankPressure[]): SpilledValue[] {
  const ranked = spills.map((spill): SpilledValue => {
    const { value, tier, moves } = spill;
    const stores = moves.filter(({ isStore }) => isStore).length;
    const runs = moves.reduce((sum, { loopDepth }) => sum + runsAt(loopDepth), 0);
    return {
      ...value,
      tier,
      stores,
      reloads: moves.length - stores,
      loopDepth: moves.reduce((deepest, { loopDepth }) => Math.max(deepest, loopDepth), 0),
      cost: runs * TIER_COSTS[tier],
      ...reasonFor(spill, banks),
    };
  });
  return ranked.sort((a, b) => b.cost - a.cost);
}

function reasonFor(
  { value, moves }: Spill,
  banks: readonly BankPressure[],
): Pick<SpilledValue, "reason" | "reasonPlace"> {
  if (value === CALLERS_REGISTERS) return { reason: "callee-saved" };
  const registers = [...new Set(moves.flatMap(({ dword }) => dword.virtual?.register ?? []))];
  const reasons = banks
    .filter((bank) => registers.some((each) => bank.holds(each)))
    .map((bank) => bank.whySpilled(registers));
  return reasons.find(({ reason }) => reason !== "alignment") ?? reasons.at(0) ?? { reason: "unknown" };
}
