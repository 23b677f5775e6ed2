import type { LiveIn } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { View } from "./view.ts";
import type { Web, Webs } from "./webs.ts";

/** Adds to a block's live-in list. */
export type LiveInLister = (block: number, listed: readonly LiveIn[]) => readonly LiveIn[];

const entries = new WeakMap<PhysicalRegister, LiveIn>();

/** Lists the registers that a block's live-in subranges are in, given the base of each web that has one. */
export function liveInLister(
  { fn, subranges, liveIn }: View,
  webs: Webs,
  baseOf: (web: Web) => number | undefined,
): LiveInLister {
  const entryOf = (web: Web, subrange: number): LiveIn | undefined => {
    const base = baseOf(web);
    if (base === undefined) return undefined;
    const width = Math.min(web.value.subrangeWidth, web.value.class.width);
    const register = fn.target.registers.registerAt(base + subranges.offset(subrange), width);
    if (register && !entries.has(register)) entries.set(register, { register, partMask: undefined });
    return register && entries.get(register);
  };
  // A subrange is mostly in the same web as in the block before.
  const known = new Array<{ web: Web; entry: LiveIn | undefined } | undefined>(subranges.count).fill(
    undefined,
  );

  return (block, listed) => {
    const incoming = liveIn[block];
    if (incoming.length === 0) return listed;
    const list = listed.slice();
    for (let index = 0; index < incoming.length; index++) {
      const subrange = incoming[index];
      const web = webs.ofLiveIn(block, index);
      if (!web) continue;
      let last = known[subrange];
      if (last?.web !== web) known[subrange] = last = { web, entry: entryOf(web, subrange) };
      if (last.entry) list.push(last.entry);
    }
    return list.length === listed.length ? listed : list;
  };
}
