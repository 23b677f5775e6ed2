/** The results that gfx11 forwards wrongly. Ages count VALU instructions. */
import { Kind, sourceOf } from "../facts.ts";
import { changes, feeds } from "./rule.ts";
import type { Issued, Recent, InstructionRecord } from "./recent.ts";

/** `Kind` bits for what happened at or after an instruction. */
export const Mark = {
  /** An SALU instruction that writes exec, or a call, which may. */
  ExecWrite: Kind.FirstFree,
  /** A transcendental instruction that one other has followed. */
  Followed: Kind.FirstFree << 1,
} as const;

/** A transcendental result is unsafe to read for this many VALU instructions, or until two more of its kind. */
export const TRANS_LIFETIME = 6;

export function readsTransTooSoon(recent: Recent, record: InstructionRecord): boolean {
  for (const earlier of recent.issued)
    if (earlier.kind & Kind.Trans && recent.age(earlier) < TRANS_LIFETIME && feeds(earlier, record))
      return true;
  return false;
}

/** Takes note that a transcendental instruction is issued. */
export function followTrans(recent: Recent): void {
  const { issued } = recent;
  issued.forEach(({ instruction, facts, kind, at, until }, index) => {
    if (!(kind & Kind.Trans)) return;
    issued[index] = {
      instruction,
      facts,
      kind: kind & Mark.Followed ? Kind.Valu : kind | Mark.Followed,
      at,
      until,
    };
  });
}

const OLDEST_LATER_WRITE = 4;
const WIDEST_WRITE_DISTANCE = 3;
export const PARTIAL_FORWARDING_LIFETIME = OLDEST_LATER_WRITE + WIDEST_WRITE_DISTANCE + 1;

/** On wave64, an instruction must not read two fresh results that were written on either side of a change of exec. */
export function readsAcrossExecWrite(recent: Recent, record: InstructionRecord): boolean {
  for (const change of recent.issued) {
    if (!(change.kind & Mark.ExecWrite)) continue;
    const writers = recent.issued.filter((each) => each.kind & Kind.Valu && feeds(each, record));
    for (const later of writers) {
      if (later.at <= change.at || recent.age(later) > OLDEST_LATER_WRITE) continue;
      const isNear = ({ at }: Issued): boolean => at <= change.at && later.at - at <= WIDEST_WRITE_DISTANCE;
      if (writers.some((earlier) => isNear(earlier) && feedDifferentSources(earlier, later, record)))
        return true;
    }
  }
  return false;
}

function feedDifferentSources(
  first: InstructionRecord,
  second: InstructionRecord,
  { instruction }: InstructionRecord,
): boolean {
  const sources = instruction.operands.map(sourceOf);
  return sources.some((a) => changes(first, a) && sources.some((b) => b !== a && changes(second, b)));
}
