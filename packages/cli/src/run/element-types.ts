/** The types of number that a buffer or a value may hold: their names, and how they lie in memory. */
import {
  bfloatFromBits,
  bfloatToBits,
  halfFromBits,
  halfToBits,
  smallFloats,
} from "@wavesmith/amdgpu-emulator/internal";

interface Named {
  /** OpenCL's name, if it has one. */
  readonly name: string;
  /** Such as `f32`. */
  readonly alias?: string;
  readonly bytes: number;
  /** NumPy's letter. A type that NumPy lacks is `V`: so many bytes of anything. */
  readonly letter: "i" | "u" | "f" | "V";
}

export interface IntegerType extends Named {
  readonly letter: "i" | "u";
}

export interface FloatType extends Named {
  readonly letter: "f" | "V";
  readonly get: (view: DataView, offset: number) => number;
  /** Rounds to nearest. */
  readonly set: (view: DataView, offset: number, value: number) => void;
}

export type ElementType = IntegerType | FloatType;
type Access = Pick<FloatType, "bytes" | "get" | "set">;

function twoBytes(fromBits: (bits: number) => number, toBits: (value: number) => number): Access {
  return {
    bytes: 2,
    get: (view, offset) => fromBits(view.getUint16(offset, true)),
    set: (view, offset, value) => {
      view.setUint16(offset, toBits(value), true);
    },
  };
}

function oneByte(family: "ocp" | "fnuz", format: "FP8" | "BF8"): Access {
  return {
    bytes: 1,
    get: (view, offset) => smallFloats(family)[format].decode(view.getUint8(offset)),
    set: (view, offset, value) => {
      view.setUint8(offset, smallFloats(family)[format].encode(value));
    },
  };
}

export const BYTE: ElementType = { name: "uchar", alias: "u8", letter: "u", bytes: 1 };

export const ELEMENT_TYPES: readonly ElementType[] = [
  { name: "char", alias: "i8", letter: "i", bytes: 1 },
  BYTE,
  { name: "short", alias: "i16", letter: "i", bytes: 2 },
  { name: "ushort", alias: "u16", letter: "u", bytes: 2 },
  { name: "int", alias: "i32", letter: "i", bytes: 4 },
  { name: "uint", alias: "u32", letter: "u", bytes: 4 },
  { name: "long", alias: "i64", letter: "i", bytes: 8 },
  { name: "ulong", alias: "u64", letter: "u", bytes: 8 },
  { name: "half", alias: "f16", letter: "f", ...twoBytes(halfFromBits, halfToBits) },
  {
    name: "float",
    alias: "f32",
    letter: "f",
    bytes: 4,
    get: (view, offset) => view.getFloat32(offset, true),
    set: (view, offset, value) => {
      view.setFloat32(offset, value, true);
    },
  },
  {
    name: "double",
    alias: "f64",
    letter: "f",
    bytes: 8,
    get: (view, offset) => view.getFloat64(offset, true),
    set: (view, offset, value) => {
      view.setFloat64(offset, value, true);
    },
  },
  { name: "bf16", letter: "V", ...twoBytes(bfloatFromBits, bfloatToBits) },
  { name: "fp8e4m3", letter: "V", ...oneByte("ocp", "FP8") },
  { name: "fp8e5m2", letter: "V", ...oneByte("ocp", "BF8") },
  { name: "fp8e4m3fnuz", letter: "V", ...oneByte("fnuz", "FP8") },
  { name: "fp8e5m2fnuz", letter: "V", ...oneByte("fnuz", "BF8") },
];

export function isFloat(type: ElementType): type is FloatType {
  return "get" in type;
}

export function elementTypeNamed(word: string): ElementType | undefined {
  return ELEMENT_TYPES.find(({ name, alias }) => word === name || word === alias);
}

/** What OpenCL and C++ call the types, beside their own names. */
const SPELLINGS = new Map(
  Object.entries({
    char: ["signed char"],
    uchar: ["unsigned char", "bool"],
    ushort: ["unsigned short"],
    uint: ["unsigned int"],
    long: ["long long"],
    ulong: ["unsigned long", "unsigned long long"],
    half: ["_Float16", "__half", "__half2"],
    bf16: ["__bf16", "std::bfloat16_t", "hip_bfloat16", "__hip_bfloat16", "__hip_bfloat162"],
    fp8e4m3fnuz: ["__hip_fp8_e4m3_fnuz"],
    fp8e5m2fnuz: ["__hip_fp8_e5m2_fnuz"],
    fp8e4m3: ["__hip_fp8_e4m3"],
    fp8e5m2: ["__hip_fp8_e5m2"],
  }).flatMap(([name, spellings]) => spellings.map((spelling) => [spelling, name])),
);

/** What a source's type, such as `float4*` or `int const*`, is made of. A struct's name gives `undefined`. */
export function elementTypeOf(typeName = ""): ElementType | undefined {
  const word = typeName
    .replace(/ ?(\b(const|volatile|restrict|AS\d|vector\[\d+])(?!\w)|__attribute__.*)/g, "")
    .replace(/^atomic_|\*$/g, "")
    .replace(/^HIP_vector_type<([\w ]+), \w+>$/, "$1");
  const name = SPELLINGS.get(word) ?? word.replace(/\d+$/, "");
  return ELEMENT_TYPES.find((type) => type.name === name);
}
