/**
 * Keeps every branch's offset from being 0x3f dwords, at which some CPUs go astray.
 *
 * An `S_NOP` at the start of the block after the branch lengthens the jump. An aligned block on the way could
 * swallow that, so then the `S_NOP` goes before the branch. Either may bring another branch to 0x3f, so it goes round.
 */
import { amdgpu, assemble, DWORD_BYTES, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { unsupported } from "@wavesmith/diagnostics";
import type { Block, Instruction } from "@wavesmith/mir-core";
import { alignUp, changeBlock } from "@wavesmith/mir-core/internal";
import { codeBytes } from "../object/machine-code.ts";
import { targetOf } from "./branches.ts";

const FAULTY_BYTES = 0x3f * DWORD_BYTES;

interface Extent {
  readonly block: Block;
  readonly alignment: number;
  /** Without the new `S_NOP`s. */
  readonly bytes: number;
  readonly firstTerminator: number;
  /** Each with the bytes of its block that follow it. */
  readonly branches: readonly { readonly target: number; readonly bytesAfter: number }[];
  nopsAtStart: number;
  nopsAtEnd: number;
  start: number;
  end: number;
  /** How many blocks up to this one, and with it, are aligned. */
  alignedSoFar: number;
}

/** Gives the function itself if no branch needs it. */
export function avoidFaultyOffsets(fn: AmdgpuFunction): AmdgpuFunction {
  if (!amdgpu(fn).hasErratum("offset-3f-bug")) return fn;
  const extents = fn.blocks.map((block) => measure(fn, block));
  // Distances are known only if the function is as aligned as any of its blocks.
  const alignment = extents.reduce((most, each) => Math.max(most, each.alignment), DWORD_BYTES);
  const isAligned = alignment <= Math.max(fn.properties.alignment, DWORD_BYTES);
  const aligned = isAligned ? fn : { ...fn, properties: { ...fn.properties, alignment } };
  const byId = new Map(extents.map((extent) => [extent.block.id, extent]));
  let isChanged = false;
  while (addNops(extents, byId)) isChanged = true;
  return isChanged ? { ...aligned, blocks: extents.map((extent) => padded(fn, extent)) } : aligned;
}

function measure(fn: AmdgpuFunction, block: Block): Extent {
  const { instructions } = block;
  const found = instructions.findIndex(({ opcode }) => amdgpu(fn).describe(opcode).isTerminator);
  const firstTerminator = found < 0 ? instructions.length : found;
  const branches: { target: number; bytesAfter: number }[] = [];
  let bytes = 0;
  for (let at = instructions.length - 1; at >= 0; at--) {
    const target = at >= firstTerminator ? targetOf(instructions[at]) : undefined;
    if (target !== undefined) branches.push({ target, bytesAfter: bytes });
    bytes += codeBytes(fn, instructions[at]);
  }
  const alignment = Math.max(block.attributes?.alignment ?? 0, DWORD_BYTES);
  const unplaced = { nopsAtStart: 0, nopsAtEnd: 0, start: 0, end: 0, alignedSoFar: 0 };
  return { block, alignment, bytes, firstTerminator, branches, ...unplaced };
}

/** Lays the blocks out, and tells whether any branch needed an `S_NOP`. */
function addNops(extents: readonly Extent[], byId: ReadonlyMap<number, Extent>): boolean {
  let offset = 0;
  let aligned = 0;
  for (const extent of extents) {
    extent.start = alignUp(offset, extent.alignment);
    extent.end = offset = extent.start + extent.bytes + (extent.nopsAtStart + extent.nopsAtEnd) * DWORD_BYTES;
    extent.alignedSoFar = aligned += Number(extent.alignment > DWORD_BYTES);
  }
  let isAdded = false;
  for (const [index, from] of extents.entries()) {
    for (const { target, bytesAfter } of from.branches) {
      const to = byId.get(target);
      if (to?.start !== from.end - bytesAfter + FAULTY_BYTES) continue;
      if (to.alignedSoFar > from.alignedSoFar) from.nopsAtEnd++;
      else if (to === extents[index + 1]) throw refusal(from);
      else extents[index + 1].nopsAtStart++;
      isAdded = true;
    }
  }
  return isAdded;
}

function refusal({ block }: Extent): Error {
  return unsupported({
    message: "a branch skips 0x3f dwords of its block's own terminators, which this CPU gets wrong",
    location: { line: block.line },
  });
}

function padded(fn: AmdgpuFunction, { block, firstTerminator, nopsAtStart, nopsAtEnd }: Extent): Block {
  if (nopsAtStart + nopsAtEnd === 0) return block;
  const nops = (length: number): Instruction[] =>
    Array.from({ length }, () => assemble(amdgpu(fn), "S_NOP", [0]));
  const instructions = block.instructions.toSpliced(firstTerminator, 0, ...nops(nopsAtEnd));
  return changeBlock(block, { instructions: [...nops(nopsAtStart), ...instructions] });
}
