/** A test kernel: its launch, its seeded arguments, and what the host makes of them. */
import type { Random } from "../testing/random.ts";

export type Elements =
  | Int8Array
  | Uint8Array
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

export type Argument = Elements | number | bigint | { readonly localBytes: number };

export interface Launch {
  /** Work-items in all, in each dimension. */
  readonly grid: readonly number[];
  readonly block: readonly number[];
}

/** What the host's answer may depend on, beside the arguments. */
export interface Machine {
  readonly waveSize: number;
}

export interface Kernel<Arguments extends readonly Argument[] = readonly Argument[]> extends Launch {
  readonly name: string;
  inputs(random: Random): Arguments;
  /** Changes the buffers as the kernel must, to the bit. */
  host(args: Arguments, machine: Machine): void;
}

/** The kernels of the file `suites/NAME.cl`. */
export interface Suite {
  readonly name: string;
  readonly kernels: readonly Kernel[];
}

/** Most kernels run as two groups, each of several waves. */
export const BLOCK = 128;
export const ITEMS = 2 * BLOCK;

export function kernel<const Arguments extends readonly Argument[]>(
  name: string,
  inputs: (random: Random) => Arguments,
  host: (args: Arguments, machine: Machine) => void,
  launch: Launch = { grid: [ITEMS], block: [BLOCK] },
): Kernel {
  return { name, inputs, host, ...launch };
}

/** One partly filled group, for kernels whose work-items have much to do. */
export const FEW = 70;
export const SMALL_LAUNCH: Launch = { grid: [FEW], block: [FEW] };
