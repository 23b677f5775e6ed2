/** The two hash tables by which a loader finds dynamic symbols. */
import { ByteWriter, utf8 } from "./bytes.ts";
import {
  Bytes,
  fileSection,
  SectionFlag,
  SectionType,
  type FileSection,
  type SymbolTable,
} from "./format.ts";
import type { ObjectSymbol } from "./model.ts";

const SYMBOLS_PER_BUCKET = 4;
const GNU_HASH_SEED = 5381;
const GNU_HASH_FACTOR = 33;
const FILTER_WORD_BITS = 64;
const FILTER_BITS_PER_SYMBOL = 12;
/** A symbol's second bit in the Bloom filter comes from its hash, shifted by this. */
const FILTER_SHIFT = 26;

function gnuHash(name: string): number {
  return utf8(name).reduce((hash, byte) => (hash * GNU_HASH_FACTOR + byte) >>> 0, GNU_HASH_SEED);
}

function systemVHash(name: string): number {
  return utf8(name).reduce((hash, byte) => {
    const next = (hash << 4) + byte;
    return (next ^ ((next >>> 24) & 0xf0)) & 0x0fff_ffff;
  }, 0);
}

function gnuBuckets(definedCount: number): number {
  return Math.max(1, Math.floor(definedCount / SYMBOLS_PER_BUCKET));
}

/** The order that the GNU table needs: undefined symbols, then the others bucket by bucket. */
export function inHashOrder(symbols: readonly ObjectSymbol[]): ObjectSymbol[] {
  const buckets = gnuBuckets(symbols.filter(({ section }) => section !== "undefined").length);
  return symbols
    .map((symbol) => ({
      symbol,
      bucket: symbol.section === "undefined" ? -1 : gnuHash(symbol.name) % buckets,
    }))
    .sort((a, b) => a.bucket - b.bucket)
    .map(({ symbol }) => symbol);
}

export function gnuHashSection({ symbols, section: link }: SymbolTable): FileSection {
  const hashes = symbols.flatMap(({ name, section }) => (section === "undefined" ? [] : gnuHash(name)));
  const first = symbols.length - hashes.length + 1;
  const heads = new Uint32Array(gnuBuckets(hashes.length));
  const filterWords =
    2 ** Math.ceil(Math.log2(Math.max(1, (hashes.length * FILTER_BITS_PER_SYMBOL) / FILTER_WORD_BITS)));
  const filter = new BigUint64Array(filterWords);
  const bit = (hash: number): bigint => 1n << BigInt(hash % FILTER_WORD_BITS);
  hashes.forEach((hash, index) => {
    filter[Math.floor(hash / FILTER_WORD_BITS) % filterWords] |= bit(hash) | bit(hash >>> FILTER_SHIFT);
    heads[hash % heads.length] ||= first + index;
  });
  const contents = new ByteWriter().u32(heads.length).u32(first).u32(filterWords).u32(FILTER_SHIFT);
  for (const word of filter) contents.u64(word);
  for (const head of heads) contents.u32(head);
  hashes.forEach((hash, index) => {
    const endsChain = index + 1 === hashes.length || hashes[index + 1] % heads.length !== hash % heads.length;
    contents.u32((hash & ~1) | Number(endsChain));
  });
  const flags = SectionFlag.Allocate;
  return fileSection(
    { name: ".gnu.hash", type: SectionType.GnuHash, flags, alignment: Bytes.Address, link },
    contents,
  );
}

export function systemVHashSection({ symbols, section: link }: SymbolTable): FileSection {
  const count = symbols.length + 1;
  const heads = new Uint32Array(count);
  const chains = new Uint32Array(count);
  symbols.forEach(({ name }, index) => {
    const bucket = systemVHash(name) % count;
    chains[index + 1] = heads[bucket];
    heads[bucket] = index + 1;
  });
  const contents = new ByteWriter().u32(count).u32(count);
  for (const words of [heads, chains]) for (const word of words) contents.u32(word);
  const layout = { alignment: Uint32Array.BYTES_PER_ELEMENT, entryBytes: Uint32Array.BYTES_PER_ELEMENT };
  return fileSection(
    { name: ".hash", type: SectionType.Hash, flags: SectionFlag.Allocate, link, ...layout },
    contents,
  );
}
