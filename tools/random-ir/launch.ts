/**
 * The one launch that every program gets, and the memory that it may use. No two work-items write the same byte,
 * but for atomics that commute, so the result does not depend on the size or order of the waves.
 */
import type { CodeObject } from "@wavesmith/amdgpu-emulator";
import { Random } from "../testing/random.ts";
import { integerValue } from "./constants.ts";
import { kernelName } from "./program.ts";

/** More than a wave32, and less than a wave64. */
export const BLOCK = 40;
const GROUPS = 2;
export const WORK_ITEMS = GROUPS * BLOCK;

/** Each work-item has an arena of this size in global, local and private memory. */
export const ARENA_BYTES = 64;
/** A work-item's part of the output: its global arena, then a slot for each value that is observed. */
export const OWN_BYTES = 1024;
/** Read-only. */
export const INPUT_BYTES = 8192;
/** The cells of the atomics that all work-items share. */
export const SHARED_BYTES = 256;

export const KERNEL_PARAMETERS =
  "ptr addrspace(1) %out, ptr addrspace(1) %shared, i32 %word, i64 %long, i16 %short";

const STEP_LIMIT = 5_000_000;
const WORD_BYTES = Uint32Array.BYTES_PER_ELEMENT;
/** Small whole numbers are added to it as a float, and the sum is exact in any order. */
const SHARED_START = 10;

export interface Memory {
  readonly out: Uint8Array;
  readonly shared: Uint8Array;
}

let inputWords: Uint32Array | undefined;

/** Pairs of words: edge cases and random bits, as integers, and modest numbers in each float format. */
function makeInput(): Uint32Array {
  const random = new Random(0);
  const pairs: readonly (() => ArrayBuffer)[] = [
    () => BigInt64Array.of(integerValue(random, 64)).buffer,
    () => Int32Array.from([0, 1], () => Number(integerValue(random, 32))).buffer,
    () => Int16Array.from([0, 1, 2, 3], () => Number(integerValue(random, 16))).buffer,
    () => random.floats(2, 100).slice().buffer,
    () => random.doubles(1, 100).slice().buffer,
  ];
  const words = new Uint32Array(INPUT_BYTES / WORD_BYTES);
  for (let at = 0; at < words.length; at += 2) words.set(new Uint32Array(random.pick(pairs)()), at);
  return words;
}

export interface Launch {
  readonly input: Uint8Array;
  readonly memory: Memory;
  /** `%word`, `%long` and `%short`. */
  readonly scalars: readonly bigint[];
}

/** What a program starts from. */
export function launchOf(seed: number): Launch {
  const random = new Random(seed);
  inputWords ??= makeInput();
  const input = new Uint8Array(inputWords.slice().buffer);
  const out = new Uint8Array(WORK_ITEMS * OWN_BYTES);
  for (let item = 0; item < WORK_ITEMS; item++) {
    out.set(input.subarray(item * ARENA_BYTES, (item + 1) * ARENA_BYTES), item * OWN_BYTES);
  }
  const shared = new Uint8Array(new Float32Array(SHARED_BYTES / WORD_BYTES).fill(SHARED_START).buffer);
  return { input, memory: { out, shared }, scalars: [32, 64, 16].map((bits) => integerValue(random, bits)) };
}

/** Throws if the emulator stops the program. */
export function launch(code: CodeObject, seed: number): Memory {
  const { input, memory, scalars } = launchOf(seed);
  code.launch(kernelName(seed), {
    grid: GROUPS,
    block: BLOCK,
    arguments: [input, memory.out, memory.shared, ...scalars],
    stepLimit: STEP_LIMIT,
  });
  return memory;
}

/** Where two results first differ, in the terms of the program's text. */
export function firstDifference(found: Memory, expected: Memory): string | undefined {
  for (const buffer of ["out", "shared"] as const) {
    if (Buffer.compare(found[buffer], expected[buffer]) === 0) continue;
    const byte = found[buffer].findIndex((value, at) => value !== expected[buffer][at]);
    const at = byte - (byte % WORD_BYTES);
    const word = (memory: Memory): string =>
      `0x${new DataView(memory[buffer].buffer).getUint32(at, true).toString(16)}`;
    const place =
      buffer === "out"
        ? `work-item ${Math.floor(at / OWN_BYTES)}, %own + ${at % OWN_BYTES}`
        : `%shared + ${at}`;
    return `${place} holds ${word(found)}, not ${word(expected)}`;
  }
  return undefined;
}
