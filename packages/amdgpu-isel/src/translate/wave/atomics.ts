/**
 * Lets one lane do a wave's atomics on one address, which the memory would otherwise do one after another.
 *
 * The lowest active lane applies the combination of all the values. Each lane's result is what it would have got had the
 * lanes gone in order, with nothing between them: the old value, combined with those of the lanes below it.
 */
import type { Builder } from "../../graph/builder.ts";
import type { Node } from "../../graph/node.ts";
import { either } from "../../graph/structures.ts";
import type { Site } from "./deferred.ts";
import { countLanes, countLanesBelow, isFirstLane } from "./lanes.ts";
import { canScan, Combiner, type Combination } from "./scans.ts";

/** For each operation of `atomicrmw`, how two of its operands make one. */
export const COMBINATIONS: ReadonlyMap<string, Combination> = new Map([
  ...(["add", "and", "or", "xor", "umin", "umax", "fadd", "fmin", "fmax"] as const).map(
    (name) => [name, name] as const,
  ),
  ["sub", "add"],
  ["fsub", "fadd"],
  ["min", "smin"],
  ["max", "smax"],
]);

export interface Update {
  readonly combination: Combination;
  /** Does the atomic in the active lanes, and gives the old value. */
  readonly perform: (address: Node, value: Node) => Node;
  /** What it leaves in memory. */
  readonly change: (old: Node, value: Node) => Node;
}

export function updateOncePerWave(
  build: Builder,
  site: Site,
  { combination, perform, change }: Update,
): Node {
  const [address, value] = site.inputs;
  const [hasOneAddress, hasOneValue] = site.isUniform;
  if (!hasOneAddress || site.hasOneLane || !(hasOneValue || canScan(build.target)))
    return perform(address, value);

  const combiner = new Combiner(build, combination, value.bits);
  const { total, below } = hasOneValue
    ? { total: combiner.repeated(value, () => countLanes(build)), below: undefined }
    : combiner.scan(value, site.isUsed);
  const isLeader = isFirstLane(build);
  const unset = build.undefined(value.bits);
  const [found] = either(
    build,
    isLeader,
    () => [perform(address, total)],
    () => [unset],
  );
  if (!site.isUsed) return unset;
  const old = build.readFirstLane(found);
  const changed = change(old, below ?? combiner.repeated(value, () => countLanesBelow(build)));
  // The leader has no lanes below it, and even the identity would quiet a NaN.
  const isExactForLeader = !combiner.isFloat && (below !== undefined || !combiner.isIdempotent);
  return isExactForLeader ? changed : build.select(isLeader, old, changed);
}
