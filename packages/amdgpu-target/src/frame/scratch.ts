/**
 * Loads and stores of vector registers in the frame, by buffer or by flat scratch.
 *
 * An offset that the immediate field cannot hold goes, by preference, in a free SGPR; else the base
 * register moves there and back; else, in a frame without a base, it goes in a VGPR. A VGPR that is
 * not free is borrowed: its active lanes wait in an emergency slot, which is always within reach.
 */
import {
  AddressSpace,
  DWORD_BYTES,
  dwordCount,
  dwordsAt,
  findDwords,
  implicitUse,
  keeps,
  offsetLimit,
  type AmdgpuTarget,
  type Argument,
  hasUnifiedAgprs,
} from "@wavesmith/amdgpu-machine";
import type { FrameAddress } from "@wavesmith/frame-lowering";
import { physical, RegisterFlag, stackAccess, type Operand, type StackOperand } from "@wavesmith/mir-core";
import { UNIT_BITS, type PhysicalRegister } from "@wavesmith/register-info";
import type { Emitter } from "./emitter.ts";
import { runsInExtraLanes } from "./exec.ts";

const WIDEST_ACCESS_DWORDS = 4;
const DEFAULT_CACHE_POLICY = 0;
const NOT_SWIZZLED = 0;
const BYTE_BITS = 8;

/** One more than the largest immediate offset of a scratch access. */
export function scratchReach({ usesFlatScratch, processor }: AmdgpuTarget): number {
  return offsetLimit(processor.addressing, usesFlatScratch ? "flat" : "buffer");
}

export function allowsNegativeOffsets(target: AmdgpuTarget): boolean {
  return (
    target.usesFlatScratch &&
    target.processor.addressing.hasNegativeScratchOffsets &&
    !target.hasErratum("negative-scratch-offset-bug")
  );
}

/** Whether a scratch access may have neither an SGPR nor a VGPR in its address. */
function allowsBareOffset(target: AmdgpuTarget): boolean {
  return !target.usesFlatScratch || target.processor.addressing.hasBareScratchOffset;
}

/** An address as an instruction takes it: at most one register, and an offset that fits. */
export interface Reached {
  readonly sgpr?: PhysicalRegister;
  readonly vgpr?: PhysicalRegister;
  readonly offset: number;
}

/**
 * Brings an address, and `span` bytes more, within an immediate's reach without a VGPR. Says
 * whether it could. An access that has a VGPR of its own never needs an SGPR for form's sake.
 */
export function tryReaching(
  out: Emitter,
  { base, shift, offset }: FrameAddress,
  { span, hasVgpr }: { readonly span: number; readonly hasVgpr: boolean },
  use: (reached: Reached) => void,
): boolean {
  const { target, site } = out;
  const reach = scratchReach(target);
  const fits = offset >= (base && allowsNegativeOffsets(target) ? -reach : 0) && offset + span < reach;
  if (fits && (base || hasVgpr || allowsBareOffset(target))) {
    use({ sgpr: base, offset });
    return true;
  }
  // Neighbouring accesses get the same round number, which later passes can share.
  const window = Math.floor(offset / reach) * reach;
  const far = offset - window + span < reach ? window : offset - (offset & 1);
  const amount = far * 2 ** shift;
  const sgpr = out.freeSgpr() ?? base;
  if (!sgpr) return false;
  if (base) out.add(sgpr, base, amount);
  else out.op("S_MOV_B32", sgpr, amount);
  site.holding(sgpr, () => {
    use({ sgpr, offset: offset - far });
  });
  if (sgpr === base) out.add(base, base, -amount);
  return true;
}

function reaching(out: Emitter, address: FrameAddress, span: number, use: (reached: Reached) => void): void {
  if (tryReaching(out, address, { span, hasVgpr: false }, use)) return;
  withVgpr(out, (vgpr) => {
    out.op("V_MOV_B32_e32", vgpr, address.offset);
    use({ vgpr, offset: 0 });
  });
}

/** Lends a VGPR whose active lanes may be clobbered. */
export function withVgpr(out: Emitter, use: (vgpr: PhysicalRegister) => void): void {
  const { site } = out;
  const free = runsInExtraLanes(out) ? undefined : site.findFree(out.frame.temporaries.vgprs);
  if (free) {
    site.holding(free, () => {
      use(free);
    });
    return;
  }
  withBorrowedVgpr(out, (vgpr, stash) => {
    stash("store", false);
    use(vgpr);
    stash("load", false);
  });
}

/** Picks a VGPR and an emergency slot. `stash` moves the active lanes of the one to or from the other. */
export function withBorrowedVgpr(
  out: Emitter,
  use: (vgpr: PhysicalRegister, stash: (access: Access, merges: boolean) => void) => void,
): void {
  const { site } = out;
  const register = site.findVictim(out.frame.temporaries.borrowableVgprs);
  if (!register) throw out.noRegister("borrow");
  const flags = site.holdsValue(register) ? 0 : RegisterFlag.Undef;
  site.withEmergencySlot((slot) => {
    site.holding(register, () => {
      use(register, (access, merges) => {
        transfer(out, { access, register, slot, flags, merges });
      });
    });
  });
}

export type Access = "load" | "store";

export interface Transfer {
  readonly access: Access;
  /** A VGPR or an AGPR of any width, or half of a VGPR. */
  readonly register: PhysicalRegister;
  readonly slot: StackOperand;
  /** From the slot's start. */
  readonly offset?: number;
  /** `RegisterFlag` bits for the register of a store. */
  readonly flags?: number;
  /** For a load: whether the lanes that it skips hold a value that must be seen to survive. */
  readonly merges?: boolean;
  /** Implicit operands for the first instruction. */
  readonly extra?: readonly Operand[];
}

/** One instruction's share of a transfer. */
interface Piece {
  readonly register: PhysicalRegister;
  /** In bytes, from the transfer's start. */
  readonly start: number;
  /** As opcodes spell the size, such as `DWORDX2`. */
  readonly size: string;
}

/** Moves the active lanes of a register to or from a slot, with the fewest instructions. */
export function transfer(out: Emitter, request: Transfer): void {
  const { target } = out;
  const pieces = split(target, request);
  if (request.register.bank !== target.banks.agpr || hasUnifiedAgprs(target)) {
    transferPieces(out, request, pieces);
    return;
  }
  // gfx908 cannot load or store an AGPR.
  out.site.holding(request.register, () => {
    withVgpr(out, (relay) => {
      transferPieces(out, request, pieces, relay);
    });
  });
}

/** Moves those of 32 VGPRs that the mask in m0 picks. */
export function transferBlock(out: Emitter, request: Transfer): void {
  transferPieces(out, request, [{ register: request.register, start: 0, size: "BLOCK" }]);
}

function split(target: AmdgpuTarget, { access, register }: Transfer): Piece[] {
  if (register.width === 1) return [{ register, start: 0, size: access === "load" ? "SHORT_D16" : "SHORT" }];
  const pieces: Piece[] = [];
  const dwords = dwordCount(register);
  for (let first = 0; first < dwords;) {
    const count = widestAccess(target, dwordsAt(target, register, first), dwords - first);
    const size = count === 1 ? "DWORD" : `DWORDX${count}`;
    pieces.push({ register: dwordsAt(target, register, first, count), start: first * DWORD_BYTES, size });
    first += count;
  }
  return pieces;
}

/** How many of the `available` registers from `first` on one access can move. */
export function widestAccess(target: AmdgpuTarget, first: PhysicalRegister, available: number): number {
  // Buffer scratch interleaves the lanes dword by dword.
  if (!target.usesFlatScratch) return 1;
  for (let count = Math.min(available, WIDEST_ACCESS_DWORDS); count > 1; count--) {
    const tuple = findDwords(target, first, 0, count);
    if (tuple && target.describe(`SCRATCH_LOAD_DWORDX${count}_SADDR`).operands[0].class?.has(tuple))
      return count;
  }
  return 1;
}

function transferPieces(
  out: Emitter,
  request: Transfer,
  pieces: readonly Piece[],
  relay?: PhysicalRegister,
): void {
  const address = out.frame.address(request.slot);
  const start = { ...address, offset: address.offset + (request.offset ?? 0) };
  out.site.holding(request.register, () => {
    reaching(out, start, pieces[pieces.length - 1].start, (reached) => {
      for (const piece of pieces) transferPiece(out, request, piece, reached, relay);
    });
  });
}

function transferPiece(
  out: Emitter,
  request: Transfer,
  piece: Piece,
  reached: Reached,
  relay?: PhysicalRegister,
): void {
  const { access, register: whole, slot, offset = 0, flags = 0, merges = false, extra = [] } = request;
  const { register, start } = piece;
  const memory = stackAccess({
    access,
    slot,
    offset: offset + start,
    bytes: (register.width * UNIT_BITS) / BYTE_BITS,
    alignment: out.frame.object(slot).alignment,
    addressSpace: AddressSpace.Private,
  });
  const opcode = opcodeFor(out.target, access, piece, reached);
  const address = addressOperands(out, { ...reached, offset: reached.offset + start });
  const implicit = start === 0 ? [...extra] : [];
  if (access === "load") {
    if (merges) implicit.push(keeps(register));
    out.access(opcode, [relay ?? register, ...address, ...(relay ? [] : implicit)], memory);
    if (relay) out.op("V_ACCVGPR_WRITE_B32_e64", register, relay, ...implicit);
    return;
  }
  // Reading the whole tuple as well excuses a piece of it that was never written.
  if (register !== whole) implicit.push(implicitUse(whole, flags & RegisterFlag.Undef));
  const source = physical(register, register === whole ? flags : flags & RegisterFlag.Undef);
  if (relay) out.op("V_ACCVGPR_READ_B32_e64", relay, source, ...implicit);
  out.access(opcode, [relay ?? source, ...address, ...(relay ? [] : implicit)], memory);
}

function opcodeFor(
  target: AmdgpuTarget,
  access: Access,
  { size, register }: Piece,
  { sgpr, vgpr }: Reached,
): string {
  const stem = `${access === "load" ? "LOAD" : "STORE"}_${size}`;
  if (!target.usesFlatScratch) return `BUFFER_${stem}_${vgpr ? "OFFEN" : "OFFSET"}`;
  return `SCRATCH_${stem}${vgpr ? "" : sgpr ? "_SADDR" : "_ST"}${register.width === 1 ? "_t16" : ""}`;
}

function addressOperands({ target, frame }: Emitter, { sgpr, vgpr, offset }: Reached): Argument[] {
  if (target.usesFlatScratch) {
    const register = vgpr ?? sgpr;
    return [...(register ? [register] : []), offset, DEFAULT_CACHE_POLICY];
  }
  const resource = frame.fn.info.scratchRSrcReg;
  return [...(vgpr ? [vgpr] : []), resource, sgpr ?? 0, offset, DEFAULT_CACHE_POLICY, NOT_SWIZZLED];
}
