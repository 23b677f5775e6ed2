import { findLoops, type ControlFlow, type Loop } from "@wavesmith/mir-core";

/**
 * The reachable blocks in reverse postorder, except that each loop's blocks stay together, so that
 * a loop settles before what follows it is looked at. The order affects only speed.
 */
export function blockOrder(cfg: ControlFlow): number[] {
  const { loops, innermost } = findLoops(cfg);
  const outermost: (number | Loop)[] = [];
  const members = loops.map((): (number | Loop)[] => []);
  const membersOf = (loop: Loop | undefined): (number | Loop)[] => (loop ? members[loop.index] : outermost);
  for (const block of cfg.reversePostorder) {
    const loop = innermost[block];
    if (loop?.header === block) membersOf(loop.parent).push(loop);
    membersOf(loop).push(block);
  }
  const order: number[] = [];
  const pending = outermost.reverse();
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === "number") order.push(next);
    else for (const member of members[next.index].reverse()) pending.push(member);
  }
  return order;
}
