import { outOfBounds } from "../fault.ts";
import type { Garbage } from "./garbage.ts";
import { loadByteByByte, readBytes, type Space, storeByteByByte, writeBytes } from "./memory.ts";

/** One wave's private memory. As on the hardware, the lanes' dwords are interleaved. It grows as it is used. */
export class Scratch implements Space {
  /** Whose memory an address means. */
  lane = 0;
  #view = new DataView(new ArrayBuffer(0));

  constructor(
    readonly bytesPerLane: number,
    private readonly waveSize: number,
    private readonly garbage: Garbage,
  ) {}

  reset(): void {
    this.garbage.fill(this.#view);
  }

  load(address: number, bytes: number): number {
    if ((address & 3) + bytes > 4) return loadByteByByte(this, address, bytes);
    const offset = this.#locate(address, "load from");
    return readBytes(this.#view, offset, bytes);
  }

  store(address: number, bytes: number, value: number): void {
    if ((address & 3) + bytes > 4) {
      storeByteByByte(this, address, bytes, value);
      return;
    }
    const offset = this.#locate(address, "store to");
    writeBytes(this.#view, offset, bytes, value);
  }

  /** The dword at an offset among all the lanes' bytes; `undefined` beyond those that have been used. */
  peek(offset: number): number | undefined {
    return offset >= 0 && offset < this.#view.byteLength ? this.#view.getInt32(offset, true) : undefined;
  }

  #locate(address: number, access: string): number {
    if (address < 0 || address >= this.bytesPerLane) {
      throw outOfBounds(`${access} byte ${address} of scratch, which has ${this.bytesPerLane} bytes`);
    }
    const offset = (address & ~3) * this.waveSize + this.lane * 4 + (address & 3);
    if (offset >= this.#view.byteLength) this.#grow(Math.min(2 * ((address | 3) + 1), this.bytesPerLane));
    return offset;
  }

  #grow(bytesPerLane: number): void {
    const grown = new Uint8Array(bytesPerLane * this.waveSize);
    this.garbage.fill(grown);
    grown.set(new Uint8Array(this.#view.buffer));
    this.#view = new DataView(grown.buffer);
  }
}
