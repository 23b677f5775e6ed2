/**
 * Webs: the things that get a register.
 *
 * A web is a connected piece of one virtual register's life. A read is connected to the writes that
 * reach it, and the subranges of one operand to each other. So a register that is used twice over falls
 * into two webs, and a part that is reloaded on its own becomes a web as narrow as that part.
 * Each subrange has its own segments, which leaves the dead parts of a tuple free for other values.
 */
import { withItem } from "@wavesmith/mir-core/internal";
import type { Value } from "./subranges.ts";
import { EventKind } from "./events.ts";
import type { Segment, Segments } from "./segments.ts";
import type { View } from "./view.ts";

export interface Web {
  readonly kind: "web";
  readonly index: number;
  readonly value: Value;
  /** The stretch of its value that it covers. */
  offset: number;
  end: number;
  /** In order of their starts. */
  segments: Segment[];
  /** In rising order. */
  accesses: number[];
  /** The sum of its accesses' weights. */
  weight: number;
}

export interface Webs extends Pick<Segments, "carriesValue"> {
  readonly all: readonly Web[];
  /** `undefined` for an access that needs no register, unless it observes one. */
  readonly ofAccess: readonly (Web | undefined)[];
  /** The web of the subrange at this place in a block's live-ins. */
  ofLiveIn(block: number, index: number): Web | undefined;
}

export function findWebs(view: View, segments: Segments): Webs {
  const { events, subranges, indexes } = view;
  const all: Web[] = [];
  const byRoot = new Array<Web | undefined>(segments.nodeCount).fill(undefined);
  const webOf = (node: number): Web | undefined => byRoot[segments.find(node)];
  const ofAccess = new Array<Web | undefined>(events.operands.length).fill(undefined);
  for (let access = 0; access < ofAccess.length; access++) {
    if (events.isWeightless(access)) continue;
    const value = events.value(access);
    const offset = subranges.offset(events.firstSubrange[access]);
    const end = offset + events.subrangeCount(access) * value.subrangeWidth;
    const weight = indexes.weightOf(events.accessIndexes[access]);
    const root = segments.find(access);
    let web = byRoot[root];
    if (web) {
      if (offset < web.offset) web.offset = offset;
      if (end > web.end) web.end = end;
      web.weight += weight;
      web.accesses = withItem(web.accesses, access);
    } else {
      web = {
        kind: "web",
        index: all.length,
        value,
        offset,
        end,
        segments: NO_SEGMENTS,
        accesses: [access],
        weight,
      };
      all.push((byRoot[root] = web));
    }
    ofAccess[access] = web;
  }
  for (const segment of segments.all) {
    const web = webOf(segment.node);
    if (web) web.segments = withItem(web.segments, segment);
  }
  for (const [access, node] of segments.observed) ofAccess[access] = webOf(node);
  const ofLiveIn = (block: number, index: number): Web | undefined =>
    webOf(segments.liveInNode(block, index));
  return { all, ofAccess, ofLiveIn, carriesValue: segments.carriesValue };
}

/** For each access, how many of its subranges bring a value in (a use) or carry one on (a definition). */
export function carriedSubranges({ events }: View, { carriesValue }: Webs): Int32Array {
  const counts = new Int32Array(events.operands.length);
  for (let event = 0; event < events.count; event++) {
    const access = events.accesses[event];
    if ((events.kinds[event] === EventKind.Write) === events.isWrite(access))
      counts[access] += carriesValue[event];
  }
  return counts;
}

/** Shared, which is safe as `withItem` never changes an empty list. */
const NO_SEGMENTS: Segment[] = [];
