/** CPUs whose common opcodes are all encoded alike share one dictionary, in which a bit for each marks its entries. */
import type { Entry } from "../packing.ts";

export interface SharedDictionary {
  readonly members: readonly string[];
  /** Each row starts with the bits of the members that have it. */
  readonly entries: readonly Entry[];
}

interface Group {
  readonly members: string[];
  readonly entries: Map<string, { readonly row: Entry["row"]; bits: number }>;
}

/** Each CPU joins the first group with which it agrees. */
export function shareDictionaries(
  cpus: readonly (readonly [name: string, entries: readonly Entry[]])[],
): SharedDictionary[] {
  const groups: Group[] = [];
  for (const [cpu, entries] of cpus) {
    let group = groups.find((each) => agrees(each, entries));
    if (!group) groups.push((group = { members: [], entries: new Map() }));
    const bit = 1 << (group.members.push(cpu) - 1);
    for (const { name, row } of entries)
      group.entries.set(name, { row, bits: (group.entries.get(name)?.bits ?? 0) | bit });
  }
  return groups.map(({ members, entries }) => ({
    members,
    entries: Array.from(entries, ([name, { row, bits }]) => ({ name, row: [bits, ...row] })),
  }));
}

function agrees(group: Group, entries: readonly Entry[]): boolean {
  return entries.every(({ name, row }) => (group.entries.get(name)?.row ?? row).join() === row.join());
}
