import { hex } from "@wavesmith/amdgpu-machine";
import { outOfBounds, type Violation } from "../fault.ts";

/** A stretch of memory. */
export interface Region {
  /** For messages, such as `argument 2`. */
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly view: DataView;
  readonly isWritable: boolean;
}

export function region(name: string, start: number, bytes: ArrayBufferView, isWritable: boolean): Region {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return { name, start, end: start + bytes.byteLength, view, isWritable };
}

/** A writable region that few kernels use, so its bytes are made, and `prepare`d, when it is first reached. */
export function lazyRegion(
  name: string,
  start: number,
  size: number,
  prepare?: (view: DataView) => void,
): Region {
  let made: DataView | undefined;
  return {
    name,
    start,
    end: start + size,
    get view() {
      if (made) return made;
      made = new DataView(new ArrayBuffer(size));
      prepare?.(made);
      return made;
    },
    isWritable: true,
  };
}

/** Somewhere to load from and store to. An access has 1, 2 or 4 bytes, and a short load is unsigned. */
export interface Space {
  load(address: number, bytes: number): number;
  store(address: number, bytes: number, value: number): void;
}

export function readBytes(view: DataView, offset: number, bytes: number): number {
  if (bytes === 4) return view.getInt32(offset, true);
  return bytes === 2 ? view.getUint16(offset, true) : view.getUint8(offset);
}

export function writeBytes(view: DataView, offset: number, bytes: number, value: number): void {
  if (bytes === 4) view.setInt32(offset, value, true);
  else if (bytes === 2) view.setInt16(offset, value, true);
  else view.setInt8(offset, value);
}

export function loadByteByByte(space: Space, address: number, bytes: number): number {
  let value = 0;
  for (let byte = 0; byte < bytes; byte++) value |= space.load(address + byte, 1) << (8 * byte);
  return value;
}

export function storeByteByByte(space: Space, address: number, bytes: number, value: number): void {
  for (let byte = 0; byte < bytes; byte++) space.store(address + byte, 1, value >> (8 * byte));
}

/** An address this near to a region is described by it. */
const NEARBY = 2 ** 32;
const NOTHING = region("nothing", 0, new Uint8Array(), false);

/** Global memory or LDS: regions with nothing between them. */
export class Memory implements Space {
  /** In the order of their addresses. */
  readonly #regions: Region[];
  readonly #makeUp: ((address: number) => Region | undefined) | undefined;
  #recent = NOTHING;

  /** `makeUp` may supply a region for an address that is in none. It is asked again each time. */
  constructor(regions: readonly Region[], makeUp?: (address: number) => Region | undefined) {
    this.#regions = regions.toSorted((a, b) => a.start - b.start || a.end - b.end);
    this.#makeUp = makeUp;
  }

  /** It takes the place of a region that starts at the same address. */
  add(added: Region): void {
    const before = this.#countUpTo(added.start);
    if (before > 0 && this.#regions[before - 1].start === added.start) this.#regions[before - 1] = added;
    else this.#regions.splice(before, 0, added);
    this.#recent = NOTHING;
  }

  has(address: number): boolean {
    return this.#find(address) !== undefined;
  }

  load(address: number, bytes: number): number {
    const found = this.#find(address);
    if (!found) throw this.#stray("load from", address);
    if (address + bytes > found.end) return loadByteByByte(this, address, bytes);
    return readBytes(found.view, address - found.start, bytes);
  }

  store(address: number, bytes: number, value: number): void {
    const found = this.#find(address);
    if (!found) throw this.#stray("store to", address);
    if (!found.isWritable)
      throw outOfBounds(`store to ${hex(address)}, in ${found.name}, which is read-only`);
    if (address + bytes > found.end) storeByteByByte(this, address, bytes, value);
    else writeBytes(found.view, address - found.start, bytes, value);
  }

  #find(address: number): Region | undefined {
    if (address >= this.#recent.start && address < this.#recent.end) return this.#recent;
    const before = this.#countUpTo(address);
    if (before > 0 && address < this.#regions[before - 1].end)
      return (this.#recent = this.#regions[before - 1]);
    const madeUp = this.#makeUp?.(address);
    if (madeUp) this.#recent = madeUp;
    return madeUp;
  }

  /** How many regions start at the address or below it. */
  #countUpTo(address: number): number {
    let [low, high] = [0, this.#regions.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#regions[middle].start <= address) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #stray(access: string, address: number): Violation {
    const distance = ({ start, end }: Region): number => Math.max(start - address, address - end);
    const nearest = this.#regions.toSorted((a, b) => distance(a) - distance(b)).at(0);
    if (!nearest || distance(nearest) > NEARBY)
      return outOfBounds(`${access} ${hex(address)}, where there is no memory`);
    const { name, start, end } = nearest;
    return outOfBounds(`${access} byte ${address - start} of ${name}, which has ${end - start} bytes`);
  }
}
