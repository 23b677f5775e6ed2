/**
 * An alloca that is kept in registers. Its bytes are cut into cells, each a variable of the graph. Any access works
 * with any cuts, but one that covers whole cells costs nothing. An access whose offset is known only when the code
 * runs picks among all the offsets that it can have.
 */
import { DWORD_BYTES } from "@wavesmith/amdgpu-machine";
import type { DebugVariable } from "@wavesmith/mir-core";
import type { Builder } from "../../graph/builder.ts";
import type { Node } from "../../graph/node.ts";
import { BYTE, DWORD } from "../../graph/operations.ts";
import { BitString, sliceBits } from "../bits.ts";
import { pick, put } from "../indexing.ts";

interface Cell {
  readonly start: number;
  readonly end: number;
  readonly variable: number;
}

/** An access is at `first` plus some multiple of `step`; or if that is 0, at `first` itself. */
export interface Positions {
  readonly first: number;
  readonly step: number;
}

/** The offsets at which an access of this many bytes fits. */
export function offsetsAt({ first, step }: Positions, bytes: number, size: number): number[] {
  const offsets: number[] = [];
  for (let offset = first; offset >= 0 && offset + bytes <= size; offset += step || Infinity)
    offsets.push(offset);
  return offsets;
}

export class Cells {
  private readonly cells: Cell[] = [];
  private readonly cellAt: Cell[] = [];

  /** `ends` has the end of each cell, in rising order. */
  constructor(
    private readonly build: Builder,
    ends: readonly number[],
    private readonly debug: DebugVariable | undefined,
  ) {
    for (const end of ends) {
      const start = this.cellAt.length;
      const cell = {
        start,
        end,
        variable: build.addVariable(Math.ceil((end - start) / DWORD_BYTES) * DWORD),
      };
      this.cells.push(cell);
      while (this.cellAt.length < end) this.cellAt.push(cell);
    }
  }

  get size(): number {
    return this.cellAt.length;
  }

  /** Lets go of all that was written, so that it need not be kept. */
  forget(): void {
    const { build } = this;
    for (const { variable } of this.cells)
      build.writeVariable(variable, build.undefined(build.graph.variables[variable]));
  }

  /** `bytes` bytes from `skip` bytes past a pointer. The pointer's value is its offset. */
  load(pointer: Node, positions: Positions, skip: number, bytes: number): readonly Node[] {
    if (positions.step === 0) return this.read(positions.first + skip, bytes);
    const bits = new BitString(this.build);
    this.forEachChunk(pointer, positions, skip, bytes, (offsets, size, index) => {
      const choices = offsets.map((offset) => this.read(offset, size)[0]);
      bits.append([pick(this.build, choices, index)], size * BYTE);
    });
    return bits.dwords;
  }

  store(pointer: Node, positions: Positions, skip: number, bytes: number, dwords: readonly Node[]): void {
    if (positions.step === 0) {
      this.write(positions.first + skip, bytes, dwords);
      return;
    }
    let done = 0;
    this.forEachChunk(pointer, positions, skip, bytes, (offsets, size, index) => {
      const [value] = sliceBits(this.build, dwords, done * BYTE, size * BYTE);
      const choices = offsets.map((offset) => this.read(offset, size)[0]);
      put(this.build, choices, index, value).forEach((chosen, place) => {
        this.write(offsets[place], size, [chosen]);
      });
      done += size;
    });
  }

  /** Cuts an access into chunks so small that the places where one chunk may be do not overlap. */
  private forEachChunk(
    pointer: Node,
    positions: Positions,
    skip: number,
    bytes: number,
    visit: (offsets: number[], size: number, index: Node) => void,
  ): void {
    const { step } = positions;
    const index = this.build.int("lshr", this.build.part(pointer, 0), Math.log2(step));
    const starts = offsetsAt(positions, skip + bytes, this.size);
    const chunk = Math.min(step, DWORD_BYTES);
    for (let done = 0; done < bytes; done += chunk) {
      visit(
        starts.map((start) => start + skip + done),
        Math.min(chunk, bytes - done),
        index,
      );
    }
  }

  private read(offset: number, bytes: number): readonly Node[] {
    const { build } = this;
    const bits = new BitString(build);
    for (let at = offset; at < offset + bytes;) {
      const { start, end, variable } = this.cellAt[at];
      const count = Math.min(end, offset + bytes) - at;
      bits.append(
        sliceBits(build, build.dwordsOf(build.readVariable(variable)), (at - start) * BYTE, count * BYTE),
        count * BYTE,
      );
      at += count;
    }
    return bits.dwords;
  }

  private write(offset: number, bytes: number, dwords: readonly Node[]): void {
    const { build, debug } = this;
    for (let at = offset; at < offset + bytes;) {
      const { start, end, variable } = this.cellAt[at];
      const stop = Math.min(end, offset + bytes);
      const count = (stop - at) * BYTE;
      const bits = new BitString(build)
        .append(this.read(start, at - start), (at - start) * BYTE)
        .append(sliceBits(build, dwords, (at - offset) * BYTE, count), count)
        .append(this.read(stop, end - stop), (end - stop) * BYTE);
      build.writeVariable(variable, build.pack(bits.dwords));
      if (debug && this.cells.length === 1)
        build.describe(build.block.nodes[build.block.nodes.length - 1], debug);
      at = stop;
    }
  }
}
