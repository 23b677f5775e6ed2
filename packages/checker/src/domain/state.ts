/** What is known at one point of both functions. */
import type { LaneFacts } from "./lane-facts.ts";
import type { LocationMap } from "./location-map.ts";

/** One of the two functions. */
export type Side = "original" | "allocated";

/** The contents of locations. One that is not set is undefined in the original, and as on entry in the other. */
export type Store = Readonly<Record<Side, LocationMap>>;

/** The `parkedAt` of lanes that are not waiting for a mask to bring them back. */
export const RUNNING = 0;

/** Lanes with a common history of being active, and what holds in each of them. */
export interface Group extends Store {
  readonly facts: LaneFacts;
  /** Whether its lanes were inactive on entry, and so belong to the caller. */
  readonly isCallers: boolean;
  /** The write of the lane mask that stopped its lanes. Where paths meet, groups are matched by this. */
  parkedAt: number;
  isActive: boolean;
  /** Whether it came back through a mask that could not be followed, so that it may hold no real lane. */
  isGuess: boolean;
  /** Numbers for what it has been a piece of since both functions were last in step, and last its own. */
  lineage: readonly number[];
}

/** Locations that the whole wave shares, and then those of each group. Every lane is in some group. */
export interface State extends Store {
  groups: Group[];
}

/** The same lanes with other contents. Spelled out, so that every group has one shape. */
export function withContents(group: Group, { original, allocated }: Store, facts: LaneFacts): Group {
  const { isActive, isCallers, parkedAt, isGuess, lineage } = group;
  return { original, allocated, facts, isActive, isCallers, parkedAt, isGuess, lineage };
}

export function cloneStore({ original, allocated }: Store): Store {
  return { original: original.clone(), allocated: allocated.clone() };
}

export function cloneGroup(group: Group): Group {
  return withContents(group, cloneStore(group), group.facts.clone());
}

export function cloneState({ original, allocated, groups }: State): State {
  return { original: original.clone(), allocated: allocated.clone(), groups: groups.map(cloneGroup) };
}

export function areMatched(a: Group, b: Group): boolean {
  return a.parkedAt === b.parkedAt && a.isCallers === b.isCallers;
}
