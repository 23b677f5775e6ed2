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

/** Global memory or LDS: regions with nothing between them. */
export class Memory implements Space {
  readonly #regions: Region[];
  readonly #makeUp: ((address: number) => Region | undefined) | undefined;
  #recent = region("nothing", 0, new Uint8Array(), false);

  /** `makeUp` may supply a region for an address that is in none. It is asked again each time. */
  constructor(regions: readonly Region[], makeUp?: (address: number) => Region | undefined) {
    this.#regions = [...regions];
    this.#makeUp = makeUp;
  }

  add(added: Region): void {
    this.#regions.push(added);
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
    for (const each of this.#regions) {
      if (address >= each.start && address < each.end) return (this.#recent = each);
    }
    const madeUp = this.#makeUp?.(address);
    if (madeUp) this.#recent = madeUp;
    return madeUp;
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
