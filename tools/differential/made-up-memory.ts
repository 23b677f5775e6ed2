/** Memory that exists wherever it is touched, with contents that depend only on the address. */
import { Memory, region, type Region, type Space } from "@wavesmith/amdgpu-emulator/internal";

const PAGE_DWORDS = 64;
const PAGE_BYTES = 4 * PAGE_DWORDS;
/** A function that touches more than this is stopped. */
const MAX_PAGES = 1 << 15;

export interface Page extends Region {
  readonly dwords: Int32Array;
  /** A bit for each dword that was loaded. */
  readonly loaded: Int32Array;
  isDirty: boolean;
}

export type Watcher = (address: number, bytes: number, stored: number | undefined) => void;

export class MadeUpMemory implements Space {
  readonly pages = new Map<number, Page>();
  watcher: Watcher | undefined;
  readonly #memory: Memory;
  #recent: Page | undefined;

  /** `exists` says where memory may be made up. Elsewhere there are only the `regions`. */
  constructor(
    private readonly contents: (address: number) => number,
    private readonly exists: (address: number) => boolean,
    regions: readonly Region[] = [],
  ) {
    this.#memory = new Memory(regions, (address) => this.#touch(address));
  }

  add(added: Region): void {
    this.#memory.add(added);
  }

  has(address: number): boolean {
    return this.#memory.has(address);
  }

  load(address: number, bytes: number): number {
    this.watcher?.(address, bytes, undefined);
    const page = this.#touch(address);
    if (page) {
      const dword = (address - page.start) >> 2;
      page.loaded[dword >> 5] |= 1 << dword;
    }
    return this.#memory.load(address, bytes);
  }

  store(address: number, bytes: number, value: number): void {
    this.watcher?.(address, bytes, value);
    const [first, last] = [this.#touch(address), this.#touch(address + bytes - 1)];
    if (first && last) first.isDirty = last.isDirty = true;
    this.#memory.store(address, bytes, value);
  }

  /** The page that starts at an address, as it is now. */
  page(start: number): Page {
    let page = this.pages.get(start);
    if (page) return page;
    const dwords = new Int32Array(PAGE_DWORDS + PAGE_DWORDS / 32);
    for (let index = 0; index < PAGE_DWORDS; index++) dwords[index] = this.contents(start + 4 * index);
    const own = dwords.subarray(0, PAGE_DWORDS);
    page = {
      ...region("made-up memory", start, own, true),
      dwords: own,
      loaded: dwords.subarray(PAGE_DWORDS),
      isDirty: false,
    };
    this.pages.set(start, page);
    return page;
  }

  #touch(address: number): Page | undefined {
    const recent = this.#recent;
    if (recent && address >= recent.start && address < recent.end) return recent;
    if (!this.exists(address)) return undefined;
    const start = Math.floor(address / PAGE_BYTES) * PAGE_BYTES;
    return this.pages.size < MAX_PAGES || this.pages.has(start)
      ? (this.#recent = this.page(start))
      : undefined;
  }
}
