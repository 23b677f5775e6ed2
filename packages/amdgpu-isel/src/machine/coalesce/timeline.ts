/**
 * What one subrange holds, and when: stretches that do not overlap, in order. Each is three numbers in
 * one flat list: its start, its end (which is not in it) and the number of its value.
 */
export type Timeline = number[];

export const NO_VALUE = -1;

const STRIDE = 3;
const END = 1;
const VALUE = 2;
/** A few stretches are put in one by one, as are more if the other timeline is this many times longer. */
const FEW_STRETCHES = 4;
const FAR_LONGER = 32;

function stretchCount(timeline: Timeline): number {
  return timeline.length / STRIDE;
}

/** Adds a stretch after all the others. It cuts the last one short, or continues it. */
export function append(timeline: Timeline, start: number, end: number, value: number): void {
  const last = timeline.length - STRIDE;
  if (last >= 0 && timeline[last + END] >= start) {
    if (timeline[last + VALUE] === value) {
      timeline[last + END] = Math.max(timeline[last + END], end);
      return;
    }
    timeline[last + END] = start;
  }
  timeline.push(start, end, value);
}

export function extendLast(timeline: Timeline, end: number): void {
  timeline[timeline.length - STRIDE + END] = end;
}

export function valueAt(timeline: Timeline, time: number): number {
  const at = firstEndingAfter(timeline, time);
  return at < timeline.length && timeline[at] <= time ? timeline[at + VALUE] : NO_VALUE;
}

/** Whether the two ever hold different values at once. */
export function clash(a: Timeline, b: Timeline): boolean {
  if (a.length > b.length) return clash(b, a);
  for (let own = 0; own < a.length; own += STRIDE) {
    for (let at = firstEndingAfter(b, a[own]); at < b.length && b[at] < a[own + END]; at += STRIDE) {
      if (b[at + VALUE] !== a[own + VALUE]) return true;
    }
  }
  return false;
}

/** The union of two timelines that do not clash. Either may be used up. */
export function unite(a: Timeline, b: Timeline): Timeline {
  if (a.length > b.length) return unite(b, a);
  if (stretchCount(a) <= FEW_STRETCHES || a.length * FAR_LONGER < b.length) {
    for (let at = 0; at < a.length; at += STRIDE) insert(b, a[at], a[at + END], a[at + VALUE]);
    return b;
  }
  const united: Timeline = [];
  for (let inA = 0, inB = 0; inA < a.length || inB < b.length;) {
    if (inB === b.length || (inA < a.length && a[inA] <= b[inB])) {
      append(united, a[inA], a[inA + END], a[inA + VALUE]);
      inA += STRIDE;
    } else {
      append(united, b[inB], b[inB + END], b[inB + VALUE]);
      inB += STRIDE;
    }
  }
  return united;
}

function insert(timeline: Timeline, start: number, end: number, value: number): void {
  const first = firstEndingAfter(timeline, start);
  let past = first;
  while (past < timeline.length && timeline[past] < end) past += STRIDE;
  if (first === timeline.length) timeline.push(start, end, value);
  else if (past === first) timeline.splice(first, 0, start, end, value);
  else {
    const last = Math.max(end, timeline[past - STRIDE + END]);
    timeline.splice(first, past - first, Math.min(start, timeline[first]), last, value);
  }
}

function firstEndingAfter(timeline: Timeline, time: number): number {
  let low = 0;
  for (let high = stretchCount(timeline); low < high;) {
    const middle = (low + high) >>> 1;
    if (timeline[middle * STRIDE + END] > time) high = middle;
    else low = middle + 1;
  }
  return low * STRIDE;
}
