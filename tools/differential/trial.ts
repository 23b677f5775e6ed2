/** The inputs of one try of a function. Every value is a pure function of the seed and of where it goes. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import {
  bfloatToBits,
  bufferAddress,
  doubleHighBits,
  doubleLowBits,
  dwordOf,
  floatToBits,
  halfToBits,
  highDword,
  scramble,
} from "@wavesmith/amdgpu-emulator/internal";
import type { IrArgument } from "@wavesmith/llvm-ir";
import { type Bounds, type Contents, type FloatKind, isFloat, type Leaf, type Subject } from "./subject.ts";

type Range = readonly [least: number, most: number];

/** Most integer arguments are sizes, strides and counts, and only some mixtures of them let a kernel work and end. */
interface Profile {
  readonly integers: Range;
  /** For the first two integer parameters, which are often a width and a height. */
  readonly sizes?: Range;
  readonly memoryIntegers: Range;
  readonly floats: Range;
  readonly block: readonly number[];
  readonly grid: readonly number[];
  /** Whether each lane of a function gets integers of its own. */
  readonly diverges?: boolean;
  /** Whether a function's floats are spread over all sizes, with zeros, infinities and NaNs. */
  readonly isWild?: boolean;
}

const ANY: Range = [0, 2 ** 32 - 1];

const PROFILES: readonly Profile[] = [
  { integers: [16, 16], memoryIntegers: [1, 7], floats: [0.05, 1], block: [8, 8], grid: [2, 1] },
  {
    integers: [1, 3],
    sizes: [20, 28],
    memoryIntegers: [0, 255],
    floats: [-2, 2],
    block: [16, 4],
    grid: [1, 2],
    diverges: true,
  },
  {
    integers: [0, 40],
    memoryIntegers: ANY,
    floats: [-1, 8],
    block: [64],
    grid: [2],
    diverges: true,
    isWild: true,
  },
  { integers: [128, 128], memoryIntegers: [60, 70], floats: [0.5, 2], block: [64], grid: [1] },
  { integers: [0, 2], sizes: [9, 12], memoryIntegers: [0, 3], floats: [0.1, 4], block: [8, 8], grid: [1, 1] },
  { integers: [4, 4], memoryIntegers: [2, 2], floats: [1, 3], block: [4, 4], grid: [1, 1] },
  { integers: [1, 1], memoryIntegers: [1, 1], floats: [0.4, 0.6], block: [32], grid: [1] },
  { integers: [0, 1], memoryIntegers: [0, 1], floats: [0, 1], block: [4], grid: [1] },
];

export const PROFILE_COUNT = PROFILES.length;

/** How much private memory a pointer argument gets in each lane, and how far apart pointers to LDS are. */
export const PRIVATE_BYTES = 1024;
export const LDS_WINDOW = 2 ** 20;

/** The upper half of a buffer resource: its size, and a format of one dword with plain bounds, on every CPU. */
const RESOURCE_TAIL = [2 ** 20, 0x31027000];
/** Pointers in memory are multiples of this, which is as much as any access asks for. */
const POINTER_ALIGNMENT = 256;

const SPECIAL_FLOATS = [0, -0, 1, -1, 0.5, 2, Infinity, -Infinity, NaN];
const LARGEST_EXPONENT: Readonly<Record<FloatKind, number>> = {
  half: 24,
  bfloat: 133,
  float: 149,
  double: 1074,
};

const ENCODERS: Readonly<Record<FloatKind, (value: number) => number[]>> = {
  half: (value) => [halfToBits(value)],
  bfloat: (value) => [bfloatToBits(value)],
  float: (value) => [floatToBits(value)],
  double: (value) => [doubleLowBits(value), doubleHighBits(value)],
};

export function mix(...keys: readonly number[]): number {
  let state = 0;
  for (const key of keys) state = scramble(state + key + 1);
  return state;
}

/** In [0, 1). */
export function fraction(key: number): number {
  return (scramble(key) >>> 0) / 2 ** 32;
}

function integerIn([least, most]: Range, key: number): number {
  return least + Math.floor(fraction(key) * (most - least + 1));
}

function floatIn([least, most]: Range, key: number): number {
  return least + (fraction(key) + fraction(~key) / 2 ** 32) * (most - least);
}

function wildFloat(kind: FloatKind, key: number): number {
  const choice = integerIn([0, 5], key + 1);
  if (choice === 0) return SPECIAL_FLOATS[integerIn([0, SPECIAL_FLOATS.length - 1], key)];
  const reach = choice < 3 ? LARGEST_EXPONENT[kind] : 8;
  return floatIn([-2, 2], key) * 2 ** integerIn([-reach, reach], key + 2);
}

/** The value itself if it is within the bounds, or else one that is. */
function within({ bits, first, end }: Bounds, value: bigint): bigint {
  const size = BigInt.asUintN(bits, end - first);
  return size === 0n ? value : BigInt.asUintN(bits, first + (BigInt.asUintN(bits, value - first) % size));
}

/** Keeps a value within what `range(i32 0, 256)` promises. */
function withinPromise(value: bigint, bits: number, { attributes }: IrArgument): bigint {
  const bounds = attributes.range?.match(/(?<![\w-])-?\d+/g)?.map(BigInt);
  return BigInt.asUintN(bits, bounds ? within({ bits, first: bounds[0], end: bounds[1] }, value) : value);
}

/** Keeps a normal number out of the classes that `nofpclass` forbids. */
function withinClasses(value: number, { attributes: { nofpclass = "" } }: IrArgument): number {
  const isAllowed = (each: number): boolean => !(each < 0 ? /\bn?norm/ : /\bp?norm/).test(nofpclass);
  return [value, -value].find(isAllowed) ?? 0;
}

/** A dword of an array of bounded integers. */
function boundedDword(bounds: Bounds, key: number, address: number): number {
  const bytes = 2 ** Math.ceil(Math.log2(Math.ceil(bounds.bits / 8)));
  const element = (at: number): bigint => within(bounds, BigInt(scramble(key + at) >>> 0));
  if (bytes >= 4) return dwordOf(element(address & -bytes), (address & (bytes - 1)) >> 2);
  let dword = 0;
  for (let at = 0; at < 4; at += bytes) dword |= Number(element(address + at)) << (8 * at);
  return dword;
}

export class Trial {
  readonly profile: Profile;
  readonly #key: number;
  /** The parameters that are scalar integers. */
  readonly #integers: readonly IrArgument[];
  /** What each parameter points to. Where it is a mixture, the kinds take turns from try to try. */
  readonly #contents: readonly (Contents | undefined)[];

  constructor(
    readonly subject: Subject,
    readonly number: number,
    seed: number,
  ) {
    this.profile = PROFILES[number % PROFILES.length];
    this.#key = mix(seed, number);
    this.#integers = subject.fn.arguments.filter(({ type }) => type.kind === "integer");
    this.#contents = subject.pointees.map(
      (kinds) => kinds.at(number % Math.max(kinds.length, 1)) ?? subject.floats.at(0),
    );
  }

  /** The dwords of one leaf of an argument, in one work-item. */
  argument(parameter: IrArgument, leaf: Leaf, index: number, workItem: number): number[] {
    const { profile, subject } = this;
    const key = mix(this.#key, parameter.id, index, workItem);
    if (leaf.type.kind === "pointer")
      return this.#pointer(leaf.type.addressSpace, parameter).slice(0, leaf.bits / 32);
    if (isFloat(leaf.kind)) {
      const isWild = profile.isWild && !subject.isKernel && parameter.attributes.nofpclass === undefined;
      return ENCODERS[leaf.kind](
        isWild ? wildFloat(leaf.kind, key) : withinClasses(floatIn(profile.floats, key), parameter),
      );
    }
    // Vectors of integers are data rather than sizes.
    const isData = parameter.type.kind === "vector" && !subject.isKernel;
    const range =
      (this.#integers.slice(0, 2).includes(parameter) ? profile.sizes : undefined) ?? profile.integers;
    const size = integerIn(range, profile.diverges ? key : mix(this.#key, parameter.id, index));
    const dwords = Array.from({ length: Math.ceil(leaf.bits / 32) }, (_, dword) => {
      if (dword === 0) return isData ? integerIn(profile.memoryIntegers, key) : size;
      return isData && profile.isWild ? mix(key, dword) : 0;
    });
    const whole = dwords.reduceRight((high, dword) => (high << 32n) | BigInt(dword >>> 0), 0n);
    const value = withinPromise(whole, leaf.bits, parameter);
    return dwords.map((_, dword) => dwordOf(value, dword));
  }

  /** The dword at an address of the memory that a parameter points to. */
  memory(parameter: number, address: number): number {
    return this.dword(this.#contents[parameter] ?? "integer", scramble(this.#key + parameter), address);
  }

  dword(kind: Contents, key: number, address: number): number {
    if (typeof kind !== "string") return boundedDword(kind, key, address);
    const { floats, memoryIntegers } = this.profile;
    const isHigh = (address & 4) !== 0;
    const own = scramble(key + address);
    switch (kind) {
      case "integer":
        return integerIn(memoryIntegers, own);
      case "long":
        return isHigh && memoryIntegers !== ANY ? 0 : integerIn(memoryIntegers, own);
      case "pointer":
        return isHigh ? 0 : (integerIn(memoryIntegers, own) & 0xffff) * POINTER_ALIGNMENT;
      case "float":
        return floatToBits(floatIn(floats, own));
      case "double":
        return ENCODERS.double(floatIn(floats, scramble(key + (address & ~4))))[Number(isHigh)];
      default:
        return ENCODERS[kind](floatIn(floats, own))[0] | (ENCODERS[kind](floatIn(floats, own + 1))[0] << 16);
    }
  }

  /** The parameters that lead to private memory, which lies in this order at the bottom of each lane's scratch. */
  privateParameters(): IrArgument[] {
    const isPrivate = (type: IrArgument["type"]): boolean =>
      type.kind === "pointer" && type.addressSpace === AddressSpace.Private;
    return this.subject.fn.arguments.filter(({ type }) => isPrivate(type));
  }

  #pointer(addressSpace: number, { id: parameter, attributes }: IrArgument): number[] {
    if (addressSpace === AddressSpace.Local) return [(parameter + 1) * LDS_WINDOW];
    if (addressSpace === AddressSpace.Private)
      return [
        Math.max(
          this.privateParameters().findIndex(({ id }) => id === parameter),
          0,
        ) * PRIVATE_BYTES,
      ];
    const address = bufferAddress(parameter);
    // Every wider pointer starts as a plain one does. A fat one adds an offset, which in memory comes first.
    const resource = [address | 0, highDword(address), ...RESOURCE_TAIL];
    const isInMemory = this.subject.isKernel && (attributes.inreg ?? attributes.noalias) === undefined;
    return addressSpace === AddressSpace.FatBuffer && isInMemory ? [0, ...resource] : [...resource, 0, 0];
  }
}
