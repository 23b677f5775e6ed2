/**
 * Moves cheap values that are derived from others, such as `base xor 16`, to where they are read.
 *
 * This comes before spilling, and only where the pressure passes the pool. A value qualifies if one instruction
 * writes it, and each of its sources is written once and never while the value is live: the instruction then gives the
 * same result at every read. The sources live longer in its place, which pays if they were live anyway or if several
 * values share them. Pressure is followed at a bounded number of peaks, which keeps the time linear.
 */
import type { Instruction, MachineFunction } from "@wavesmith/mir-core";
import { withItem, type PressureCurve } from "@wavesmith/mir-core/internal";
import { EventKind } from "../analysis/events.ts";
import { Insertions, rebuild } from "../analysis/rebuild.ts";
import type { Segment, Segments } from "../analysis/segments.ts";
import { slotIndexAt, writePosition } from "../analysis/slot-indexes.ts";
import { countWrites, type View } from "../analysis/view.ts";
import { findWebs, type Web, type Webs } from "../analysis/webs.ts";
import type { AllocationRequest } from "../contract.ts";

const MOST_PEAKS = 256;
/** Reads within this many instructions share one computation. */
const SHARING_WINDOW = 16;
/** A register that is freed at a peak is worth this many instructions, each run as often as the peak. */
const WORTH = 4;
/** A source that would have died is kept for no fewer values than this. */
const FEWEST_SHARERS = 3;

interface Peak {
  readonly position: number;
  readonly weight: number;
  excess: number;
}

interface Source {
  readonly width: number;
  /** The peaks at which it is live. */
  readonly peaks: Set<Peak>;
  readonly web: Web;
  sharers: number;
}

interface Derived {
  readonly web: Web;
  readonly write: number;
  readonly instruction: Instruction;
  readonly sources: readonly Source[];
  readonly peaks: readonly Peak[];
  /** The slot indexes that it would be computed before, and how often they run in all. */
  readonly places: readonly number[];
  readonly cost: number;
}

/** Gives `fn` itself if nothing moves. */
export function sinkDerivedValues<Info>(
  fn: MachineFunction<Info>,
  view: View,
  segments: Segments,
  request: AllocationRequest,
  curve: PressureCurve,
): MachineFunction<Info> {
  if (!request.isCheap || !view.divergence.isRegular) return fn;
  const finder = new Finder(view, findWebs(view, segments), findPeaks(view, curve));
  const chosen = choose(finder.all(request.isCheap));
  if (chosen.length === 0) return fn;
  const insertions = new Insertions();
  for (const { instruction, places } of chosen)
    for (const place of places) insertions.addBefore(place, instruction);
  const dropped = new Set(chosen.map(({ write }) => write));
  return rebuild(fn, view, insertions, (each, access) => (dropped.has(access) ? undefined : each));
}

/** The worst position of each stretch of the function that is short of registers. */
function findPeaks({ indexes }: View, { pressure, limit }: PressureCurve): Peak[] {
  const end = 2 * indexes.count;
  const stride = Math.ceil(end / MOST_PEAKS);
  const peaks: Peak[] = [];
  for (let start = 0; start < end; start += stride) {
    let worst: Peak | undefined;
    for (let position = start; position < Math.min(start + stride, end); position++) {
      const excess = pressure[position] - limit[position];
      if (excess > (worst?.excess ?? 0))
        worst = { position, excess, weight: indexes.weightOf(slotIndexAt(position)) };
    }
    if (worst) peaks.push(worst);
  }
  return peaks;
}

function covers(segments: readonly Segment[], position: number): boolean {
  return segments.some(({ start, end }) => start <= position && position < end);
}

/** The cheapest first, for as long as they relieve a peak. No value both moves and serves as a source. */
function choose(candidates: Derived[]): Derived[] {
  const chosen: Derived[] = [];
  const moved = new Set<Web>();
  const kept = new Set<Web>();
  const sharing = ({ sources }: Derived): number => Math.min(...sources.map(({ sharers }) => sharers));
  for (const each of candidates.sort((a, b) => a.cost - b.cost || sharing(b) - sharing(a))) {
    const { web, sources, peaks, cost } = each;
    const serves = (source: Source): boolean =>
      !moved.has(source.web) &&
      (source.sharers >= FEWEST_SHARERS || peaks.every((peak) => source.peaks.has(peak)));
    const pays = peaks.some(({ excess, weight }) => excess > 0 && cost <= WORTH * weight);
    if (!pays || kept.has(web) || !sources.every(serves)) continue;
    for (const peak of peaks) {
      peak.excess -= web.value.width;
      for (const source of sources) {
        if (!source.peaks.has(peak)) peak.excess += source.width;
        source.peaks.add(peak);
      }
    }
    moved.add(web);
    for (const source of sources) kept.add(source.web);
    chosen.push(each);
  }
  return chosen;
}

class Finder {
  private readonly writeCounts: Int32Array;
  /** For each subrange, the slot index of its last write. */
  private readonly writtenAt: Int32Array;
  /** For each subrange, the slot indexes at which a write of another part makes it undefined. */
  private readonly lostAt = new Map<number, number[]>();
  private readonly sources = new Map<number, Source>();

  constructor(
    private readonly view: View,
    private readonly webs: Webs,
    private readonly peaks: readonly Peak[],
  ) {
    const { events, subranges } = view;
    this.writeCounts = countWrites(events, subranges);
    this.writtenAt = new Int32Array(subranges.count).fill(-1);
    for (let event = 0; event < events.count; event++) {
      const subrange = events.subranges[event];
      const slotIndex = events.accessIndexes[events.accesses[event]];
      if (events.kinds[event] === EventKind.Write) this.writtenAt[subrange] = slotIndex;
      else if (events.kinds[event] === EventKind.Undefine)
        this.lostAt.set(subrange, withItem(this.lostAt.get(subrange) ?? [], slotIndex));
    }
  }

  all(isCheap: (instruction: Instruction) => boolean): Derived[] {
    const { indexes, events } = this.view;
    const found: Derived[] = [];
    for (let slotIndex = 0; slotIndex < indexes.count; slotIndex++) {
      const instruction = indexes.soleInstruction(slotIndex);
      const write = events.firstAccess[slotIndex];
      if (!instruction || instruction.operands[0] !== events.operands[write] || !isCheap(instruction))
        continue;
      const derived = this.derivedAt(write, instruction);
      if (!derived) continue;
      for (const source of derived.sources) source.sharers++;
      found.push(derived);
    }
    return found;
  }

  private derivedAt(write: number, instruction: Instruction): Derived | undefined {
    const { indexes, events, loops } = this.view;
    const web = this.webs.ofAccess[write];
    if (!web || events.operands[write].part || !this.isWrittenOnce(write)) return undefined;
    const peaks = this.peaksIn(web.segments);
    const places = peaks.length > 0 ? this.placesOf(web, write) : undefined;
    if (!places) return undefined;

    // After a loop that lanes leave at different times, the checker cannot relate a value of that loop to its sources.
    const holdsReads = (slotIndex: number): boolean => {
      const loop = loops.innermost[indexes.blockOf(slotIndex)];
      return places.every((place) => loop?.contains(indexes.blockOf(place)) !== false);
    };
    if (!holdsReads(events.accessIndexes[write])) return undefined;
    const sources = new Set<Source>();
    const end = write + instruction.operands.filter(({ kind }) => kind === "virtual").length;
    for (let read = write + 1; read < end; read++) {
      const source = instruction.operands.includes(events.operands[read]) ? this.sourceOf(read) : undefined;
      if (!source) return undefined;
      const subrange = events.firstSubrange[read];
      const changes = [this.writtenAt[subrange], ...(this.lostAt.get(subrange) ?? [])];
      if (changes.some((at) => covers(web.segments, writePosition(at)) || !holdsReads(at))) return undefined;
      sources.add(source);
    }
    const cost = places.reduce((sum, place) => sum + indexes.weightOf(place), 0);
    return sources.size > 0
      ? { web, write, instruction, sources: [...sources], peaks, places, cost }
      : undefined;
  }

  private isWrittenOnce(access: number): boolean {
    const { events } = this.view;
    const subrange = events.firstSubrange[access];
    return (
      events.subrangeCount(access) === 1 && this.writeCounts[subrange] === 1 && this.writtenAt[subrange] >= 0
    );
  }

  private peaksIn(segments: readonly Segment[]): Peak[] {
    const isBrief = segments.length === 1 && segments[0].end - segments[0].start <= 2 * SHARING_WINDOW;
    return isBrief ? [] : this.peaks.filter(({ position }) => covers(segments, position));
  }

  /** `undefined` if it is read where no code may go. */
  private placesOf({ accesses }: Web, write: number): number[] | undefined {
    const { indexes, events, divergence } = this.view;
    const places: number[] = [];
    let last = -Infinity;
    for (const access of accesses) {
      if (access === write) continue;
      const slotIndex = events.accessIndexes[access];
      const block = indexes.blockOf(slotIndex);
      if (slotIndex === indexes.entry[block] || divergence.sealed.has(block) || indexes.isCompound(slotIndex))
        return undefined;
      if (slotIndex - last > SHARING_WINDOW || last < indexes.entry[block]) places.push(slotIndex);
      last = slotIndex;
    }
    return places;
  }

  private sourceOf(read: number): Source | undefined {
    const { events, subranges } = this.view;
    const subrange = events.firstSubrange[read];
    const web = this.webs.ofAccess[read];
    if (!web || !this.isWrittenOnce(read) || web.segments.length === 0) return undefined;
    let source = this.sources.get(subrange);
    if (!source) {
      const own = web.segments.filter(({ offset }) => offset === subranges.offset(subrange));
      source = { web, width: subranges.width(subrange), peaks: new Set(this.peaksIn(own)), sharers: 0 };
      this.sources.set(subrange, source);
    }
    return source;
  }
}
