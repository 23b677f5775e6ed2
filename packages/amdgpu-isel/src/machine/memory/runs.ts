/** Which accesses at one base can become one instruction. */
import { DWORD_BYTES, type AmdgpuOpcode, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { Memory, type Access } from "./access.ts";
import { paired, widened, WIDE_STRIDE, type Form } from "./forms.ts";

export interface Merger {
  readonly opcode: AmdgpuOpcode;
  /** In order of their addresses. */
  readonly members: readonly Access[];
  /** For an LDS pair, the bytes that one step of its offsets stands for. */
  readonly pairStride?: number;
}

/** What the function has room for. */
export interface Room {
  readonly target: AmdgpuTarget;
  /** The most that one scalar load may fetch. */
  readonly scalarDwords: number;
}

const SCALAR_DWORDS = [16, 8, 4, 3, 2];
const VECTOR_DWORDS = [4, 3, 2];
/** Each offset of an LDS pair has 8 bits. */
export const PAIR_OFFSETS = 256;
const QUAD_BYTES = 4 * DWORD_BYTES;
const PAIR_BYTES = 2 * DWORD_BYTES;

/**
 * The one wider access that takes in `leader` and its neighbours. The accesses are cut into runs from
 * the lowest address up, each as wide as can be, so that all leaders agree on the cuts.
 */
export function findRun(
  room: Room,
  form: Form,
  leader: Access,
  others: readonly Access[],
): Merger | undefined {
  const sorted = [leader, ...others].sort((a, b) => a.start - b.start);
  const apart: Access[] = [];
  for (const each of sorted) {
    const overlapsLeader = each !== leader && each.start < leader.end && leader.start < each.end;
    if (!overlapsLeader && each.start >= (apart.at(-1)?.end ?? -Infinity)) apart.push(each);
  }
  for (let first = 0; first < apart.length && apart[first].start <= leader.start;) {
    const run = widestRun(room, form, apart, first);
    if (run?.members.includes(leader)) return run;
    first += run?.members.length ?? 1;
  }
  return undefined;
}

/** The LDS instruction that does the work of `leader` and of the first other that its offsets can reach. */
export function findPair(
  { target }: Room,
  form: Form,
  leader: Access,
  others: readonly Access[],
): Merger | undefined {
  const { bytes } = form;
  if (!mayPair(leader)) return undefined;
  for (const other of others) {
    if (other.form !== form || other.start === leader.start || !mayPair(other)) continue;
    const members = other.start < leader.start ? [other, leader] : [leader, other];
    const pairStride = [bytes, bytes * WIDE_STRIDE].find((stride) =>
      members.every(({ start }) => start % stride === 0 && start / stride < PAIR_OFFSETS),
    );
    const opcode = pairStride && supported(target, paired(form, pairStride !== bytes));
    if (opcode) return { opcode, members, pairStride };
  }
  return undefined;
}

export function mayPair(access: Access): boolean {
  const { form } = access;
  return form?.family === "lds" && form.bytes <= PAIR_BYTES && alignmentOf(access) >= form.bytes;
}

/** Of the address itself. */
function alignmentOf({ instruction }: Access): number {
  const [{ baseAlignment, offset }] = instruction.memory;
  const low = Number(offset) | baseAlignment;
  return low & -low;
}

function widestRun(room: Room, form: Form, sorted: readonly Access[], first: number): Merger | undefined {
  const { target, scalarDwords } = room;
  const lowest = sorted[first];
  for (const dwords of form.family === "scalar" ? SCALAR_DWORDS : VECTOR_DWORDS) {
    if (form.family === "scalar" && dwords > scalarDwords) continue;
    const bytes = dwords * DWORD_BYTES;
    const members = filling(target, form, sorted, first, bytes);
    if (!members || !mayBeWide(target, form, lowest, bytes)) continue;
    // A replayed load must find its address intact, and an aligned one is never replayed halfway.
    const keepsAddress = form.family === "scalar" && target.usesXnack && alignmentOf(lowest) < bytes;
    const opcode = supported(target, widened(form, dwords) + (keepsAddress ? "_ec" : ""));
    if (opcode) return { opcode, members };
  }
  return undefined;
}

/**
 * The accesses that fill so many bytes, each where its registers are aligned. A scalar load may leave up
 * to half of them unused: what lies between two addresses this close is in the page of one of them.
 */
function filling(
  target: AmdgpuTarget,
  { family }: Form,
  sorted: readonly Access[],
  first: number,
  bytes: number,
): Access[] | undefined {
  const origin = sorted[first].start;
  const widestAlignment =
    family === "scalar" ? QUAD_BYTES : target.has("vgpr-align2") ? PAIR_BYTES : DWORD_BYTES;
  let past = first;
  let used = 0;
  for (; past < sorted.length && sorted[past].end - origin <= bytes; past++) {
    const size = sorted[past].end - sorted[past].start;
    if (
      (sorted[past].start - origin) % Math.min(size > PAIR_BYTES ? QUAD_BYTES : size, widestAlignment) !==
      0
    )
      return undefined;
    used += size;
  }
  if (past - first < 2 || sorted[past - 1].end - origin !== bytes) return undefined;
  return used === bytes || (family === "scalar" && 2 * used >= bytes) ? sorted.slice(first, past) : undefined;
}

function mayBeWide(target: AmdgpuTarget, { family }: Form, lowest: Access, bytes: number): boolean {
  const alignment = alignmentOf(lowest);
  if (family === "lds") return alignment >= (bytes > PAIR_BYTES ? QUAD_BYTES : bytes);
  // Buffer scratch interleaves the lanes dword by dword, and a flat address may be in it.
  if (lowest.memories & Memory.Scratch && (family === "buffer" || !target.usesFlatScratch)) return false;
  return (
    alignment >= DWORD_BYTES || (lowest.memories === Memory.Global && target.has("unaligned-access-mode"))
  );
}

function supported(target: AmdgpuTarget, name: string): AmdgpuOpcode | undefined {
  const opcode = target.opcode(name);
  return opcode && target.supports(opcode) ? opcode : undefined;
}
