import { physical, RegisterFlag, type PhysicalOperand } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { EventKind } from "./events.ts";
import { keepsStoppedLanes, type View } from "./view.ts";
import type { Webs } from "./webs.ts";

/** The writes that leave a needed value in the lanes that they skip. */
export function mergingWrites(view: View, { carriesValue }: Webs): Set<number> {
  const { events, divergence } = view;
  const accesses = new Set<number>();
  for (let event = 0; event < events.count && !divergence.isRegular; event++) {
    const findsValue = events.kinds[event] === EventKind.Read && carriesValue[event] !== 0;
    if (findsValue && keepsStoppedLanes(view, event)) accesses.add(events.accesses[event]);
  }
  return accesses;
}

/** Such a write must be seen to read its register, or later passes would take that as free just before it. */
export function keptValue(register: PhysicalRegister): PhysicalOperand {
  return physical(register, RegisterFlag.Implicit);
}
