/** What a program may hold beside i1, i32 and their plain arithmetic, and the types that follow from that. */
import type { Random } from "../testing/random.ts";
import {
  array,
  fillsItsBytes,
  float,
  I32,
  I64,
  integer,
  struct,
  totalBits,
  withLength,
  type NumberType,
  type Type,
} from "./types.ts";

export const FEATURES = {
  branches: "uniform and divergent branches, phis, several returns",
  switches: "switches",
  loops: "loops, and values that leave them",
  irreducible: "loops with several entries",
  narrow: "i8 and i16",
  wide: "i64",
  odd: "integers of any width to 128",
  float: "float",
  double: "double",
  half: "half",
  bfloat: "bfloat",
  vectors: "vectors",
  aggregates: "structs and arrays as values",
  division: "division, remainders and square roots",
  intrinsics: "the integer and float intrinsics",
  memory: "loads and stores in every address space, memcpy and memset",
  atomics: "atomics and fences",
  calls: "direct, indirect and tail calls; inreg, byval, sret and stack arguments",
  poison: "poison, undef, freeze, flags and ranges that do not hold, and guards around what would fault",
};

export type Feature = keyof typeof FEATURES;
export const ALL_FEATURES = Object.keys(FEATURES) as Feature[];

const WIDEST_INTEGER = 128;
const WIDEST_VECTOR = 256;
const LENGTHS = [1, 2, 2, 2, 3, 3, 4, 4, 5, 8, 16];
const PALETTE_SIZE = 3;

const SCALARS: readonly (readonly [Feature, (random: Random) => NumberType])[] = [
  ["narrow", () => integer(8)],
  ["narrow", () => integer(16)],
  ["wide", () => I64],
  [
    "odd",
    (random) => integer(random.pick([random.between(2, WIDEST_INTEGER), random.between(2, 40), 24, 128])),
  ],
  ["float", () => float("float")],
  ["float", () => float("float")],
  ["double", () => float("double")],
  ["half", () => float("half")],
  ["bfloat", () => float("bfloat")],
];

/** Both llc and lli miscompile some arithmetic on a vector of one element of an odd width, such as `<1 x i24>`. */
function misleadsOracles(vector: NumberType): boolean {
  return vector.length === 1 && !fillsItsBytes(vector);
}

/** The few types of one program, so that its values meet. A vector's or aggregate's parts are among them. */
export function choosePalette(random: Random, features: ReadonlySet<Feature>): Type[] {
  const makers = [() => I32, ...SCALARS.filter(([feature]) => features.has(feature)).map(([, make]) => make)];
  const scalars = [I32, ...Array.from({ length: PALETTE_SIZE }, () => random.pick(makers)(random))];
  const palette: Type[] = [...scalars];
  if (features.has("vectors")) {
    const length = random.pick(LENGTHS);
    const vectors = [random.pick(scalars), random.pick(scalars)].map((each) => withLength(each, length));
    palette.push(...vectors.filter((each) => totalBits(each) <= WIDEST_VECTOR && !misleadsOracles(each)));
  }
  for (let depth = 0; depth < 2 && features.has("aggregates") && random.oneIn(2); depth++) {
    const fields = Array.from({ length: random.between(1, 3) }, () => random.pick([integer(1), ...palette]));
    palette.push(random.oneIn(3) ? array(fields[0], 2) : struct(fields));
  }
  return palette;
}
