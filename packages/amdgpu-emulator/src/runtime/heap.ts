/**
 * What the device library's `malloc` needs of the host: zeroed memory for its books, and blocks. It asks for slabs of
 * 2 MiB to cut small pieces from, and for a block of its own for each large one. No address is given out twice, so a
 * use after `free` shows.
 */
import { hex } from "@wavesmith/amdgpu-machine";
import { alignUp } from "@wavesmith/mir-core/internal";
import { outOfBounds } from "../fault.ts";
import { BLOCKS_END, FIRST_BLOCK_ADDRESS, HEAP_ADDRESS } from "../machine/address-map.ts";
import type { Garbage } from "../machine/garbage.ts";
import { lazyRegion, region, type Region } from "../machine/memory.ts";

const BOOKS_BYTES = 2 ** 17;
/** The library finds a slab by rounding a pointer down to this. */
const SLAB_BYTES = 2 ** 21;
const MAX_HEAP_BYTES = 2 ** 30;

/** It lasts from one launch to the next. */
export class Heap {
  readonly books = lazyRegion("malloc's books", HEAP_ADDRESS, BOOKS_BYTES);
  /** By their addresses. One that was freed stays, with no bytes. */
  readonly blocks = new Map<number, Region>();
  #next = FIRST_BLOCK_ADDRESS;
  #bytesInUse = 0;

  /** `undefined` if there is no room. */
  allocate(size: number, garbage: Garbage): Region | undefined {
    if (size === 0 || this.#bytesInUse + size > MAX_HEAP_BYTES || this.#next + size > BLOCKS_END)
      return undefined;
    const block = region("a block from malloc", this.#next, new Uint8Array(size), true);
    garbage.fill(block.view);
    this.blocks.set(block.start, block);
    this.#bytesInUse += size;
    this.#next += alignUp(size, SLAB_BYTES) + SLAB_BYTES;
    return block;
  }

  /** Gives what takes the block's place. */
  free(address: number): Region {
    const size = this.blocks.get(address)?.view.byteLength;
    if (size === undefined) throw outOfBounds(`free of ${hex(address)}, which is not from malloc`);
    if (size === 0) throw outOfBounds(`free of ${hex(address)}, which is free already`);
    const freed = region("a block that was freed", address, new Uint8Array(), true);
    this.blocks.set(address, freed);
    this.#bytesInUse -= size;
    return freed;
  }
}
