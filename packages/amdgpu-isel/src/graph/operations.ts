/** What a node can do. Values have only a width; it is the operation that reads them as integers or floats. */

export type FloatType = "f16" | "f32" | "f64" | "v2f16" | "v2f32";
export type IntegerType = "i32" | "i64" | "v2i16";

/**
 * How an operation reads its inputs. An `f16` is the low half of 32 bits, and the high half is
 * unspecified, in inputs and results alike. `bits` is for operations that only move values.
 */
export type Type = "bool" | IntegerType | FloatType | "bits";

export const BOOL = 1;
export const BYTE = 8;
export const HALF = 16;
export const DWORD = 32;
export const QWORD = 64;
export const HALF_BYTES = HALF / BYTE;
export const QWORD_BYTES = QWORD / BYTE;
/** The mask of a dword's low half. */
export const LOW_HALF = 0xffff;
/** The vector unit multiplies numbers of this width as fast as it adds. */
export const FAST_FACTOR_BITS = 24;

export function widthOf(type: Type): number {
  if (type === "bool") return BOOL;
  return type === "i64" || type === "f64" || type === "v2f32" ? QWORD : DWORD;
}

export const MAX_TUPLE_DWORDS = 32;
/** Every size up to this is that of some register tuple, and after it only 16 and 32. */
const LAST_DENSE_TUPLE = 12;

/** The size of the smallest register tuple that holds so many dwords. */
export function tupleSize(dwords: number): number {
  return dwords <= LAST_DENSE_TUPLE ? dwords : Math.min(2 ** Math.ceil(Math.log2(dwords)), MAX_TUPLE_DWORDS);
}

/** The type of the integers that a node of at most 64 bits holds. */
export function integerType(bits: number): "i32" | "i64" {
  return bits <= DWORD ? "i32" : "i64";
}

export function isFloat(type: Type): type is FloatType {
  return type === "f32" || type === "f64" || type === "f16" || type === "v2f16" || type === "v2f32";
}

export type IntegerPredicate = "eq" | "ne" | "slt" | "sle" | "sgt" | "sge" | "ult" | "ule" | "ugt" | "uge";

/** As in LLVM IR, with an `f` before each. */
export type FloatPredicate =
  `f${"oeq" | "one" | "olt" | "ole" | "ogt" | "oge" | "ord" | "ueq" | "une" | "ult" | "ule" | "ugt" | "uge" | "uno"}`;

export type Predicate = IntegerPredicate | FloatPredicate;

/** Operations whose result depends on their inputs alone. `Builder.op` makes them. */
export type Arithmetic =
  | Predicate // bool, of i32, i64, f16, f32 or f64
  // i32, i64, v2i16. A shift's amount has 32 bits, and counts modulo the width.
  | "add"
  | "sub"
  | "mul"
  | "shl"
  | "lshr"
  | "ashr"
  | "smin"
  | "smax"
  | "umin"
  | "umax"
  // v2i16, and the signed ones i32 too: a result out of range is the nearest that is in it.
  | `${"u" | "s"}${"add" | "sub"}Saturated`
  // bool, i32, i64
  | "and"
  | "or"
  | "xor"
  // i32
  | "mulHighSigned"
  | "mulHighUnsigned"
  | "funnelRight" // (high, low, amount): the low half of high:low >> amount % 32
  | "signExtend" // (value, constant): from that many low bits
  | "countOnes"
  | "firstOneFromTop" // -1 for 0
  | "firstOneFromBottom" // -1 for 0
  | "reverseBits"
  | "reverseBytes"
  | "packHalves" // (low, high): the low 16 bits of each
  // Every float type, but v2f32 only with packed-fp32-ops, and then not for fmin and fmax.
  | "fadd"
  | "fmul"
  | "fma"
  | "fneg"
  | "fabs"
  | "fmin" // The hardware's: in IEEE mode, a signalling NaN gives a NaN.
  | "fmax"
  | "fcanonicalize"
  // f16, f32, f64: each is one instruction, with that instruction's accuracy and its treatment of denormals.
  | "ffloor"
  | "fceil"
  | "ftrunc"
  | "frint"
  | "fract"
  | "rcp"
  | "rsq"
  | "sqrt"
  | "ldexp" // (value, i32); for f16 the exponent must fit 16 bits
  | "frexpMantissa"
  | "frexpExponent" // i32; for f16 only the low half is set
  | "fclass" // (value, the hardware's mask): bool
  // f32, correctly rounded. It lasts only until `expandDivisions`.
  | "fdiv"
  // f16, f32
  | "exp2"
  | "log2"
  | "sin" // in turns
  | "cos"
  | "fmed3"
  // Conversions, typed by the float that they read: f16 to f32 to f64, and back one step.
  | "fpext"
  | "fptrunc"
  // f32, f64, to and from 32-bit integers. Out of range saturates, and a NaN gives 0.
  | "fptosi"
  | "fptoui"
  | "sitofp"
  | "uitofp";

/** The rest, each made by the builder's method of the same name, which says what it means. */
export type Structural =
  | "constant"
  | "undefined"
  | "freeze"
  | "phi"
  | "select"
  | "pack"
  | "part"
  | "extract"
  | "insert"
  | "liveIn"
  | "reserved"
  | "stackAddress"
  | "activeLanes"
  | "perLane"
  | "readVariable"
  | "writeVariable"
  | "load"
  | "store"
  | "atomic"
  | "machine"
  | "result"
  | "jump"
  | "branch"
  | "branchIfAny" // The whole wave takes the first way if any lane would: see flow/failures.ts.
  | "unreachable";

/** Take one from a literal, and never join it from pieces: one such string slows every comparison of operations. */
export type Operation = Arithmetic | Structural;

interface Comparison {
  /** True exactly when this one is false. */
  readonly inverse: Predicate;
  /** The same test with its inputs exchanged. */
  readonly swapped: Predicate;
}

const comparison = (inverse: Predicate, swapped: Predicate): Comparison => ({ inverse, swapped });

export const COMPARISONS: Readonly<Record<Predicate, Comparison>> = {
  eq: comparison("ne", "eq"),
  ne: comparison("eq", "ne"),
  slt: comparison("sge", "sgt"),
  sle: comparison("sgt", "sge"),
  sgt: comparison("sle", "slt"),
  sge: comparison("slt", "sle"),
  ult: comparison("uge", "ugt"),
  ule: comparison("ugt", "uge"),
  ugt: comparison("ule", "ult"),
  uge: comparison("ult", "ule"),
  foeq: comparison("fune", "foeq"),
  fone: comparison("fueq", "fone"),
  folt: comparison("fuge", "fogt"),
  fole: comparison("fugt", "foge"),
  fogt: comparison("fule", "folt"),
  foge: comparison("fult", "fole"),
  ford: comparison("funo", "ford"),
  fueq: comparison("fone", "fueq"),
  fune: comparison("foeq", "fune"),
  fult: comparison("foge", "fugt"),
  fule: comparison("fogt", "fuge"),
  fugt: comparison("fole", "fult"),
  fuge: comparison("folt", "fule"),
  funo: comparison("ford", "funo"),
};

const PREDICATES: ReadonlySet<string> = new Set(Object.keys(COMPARISONS));

export function isPredicate(op: Operation): op is Predicate {
  return PREDICATES.has(op);
}

const COMMUTATIVE: ReadonlySet<Operation> = new Set<Operation>([
  ...(["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"] as const),
  ...(["mulHighSigned", "mulHighUnsigned", "fadd", "fmul", "fma", "fmin", "fmax"] as const),
]);

/** Whether the first two inputs may be exchanged. */
export function isCommutative(op: Operation): boolean {
  return COMMUTATIVE.has(op);
}

export function resultWidth(op: Arithmetic, type: Type): number {
  switch (op) {
    case "fclass":
      return BOOL;
    case "fpext":
      return type === "f32" ? QWORD : DWORD;
    case "fptrunc":
    case "fptosi":
    case "fptoui":
    case "frexpExponent":
      return DWORD;
    default:
      return isPredicate(op) ? BOOL : widthOf(type);
  }
}

/** The signed comparisons, each with the one that takes its operands as unsigned. */
export const UNSIGNED_FORM: Partial<Record<Predicate, IntegerPredicate>> = {
  slt: "ult",
  sle: "ule",
  sgt: "ugt",
  sge: "uge",
};

/** For each minimum and maximum, the comparison under which it gives its first input. */
export const KEEPS_LEFT = { smin: "slt", smax: "sgt", umin: "ult", umax: "ugt" } as const;

/** The minimum or maximum that gives its first input where an ordering of the two holds, or else its second. */
export function extremumBy(ordering: string, givesFirst: boolean): keyof typeof KEEPS_LEFT {
  const isLeast = (ordering[1] === "l") === givesFirst;
  return ordering.startsWith("s") ? (isLeast ? "smin" : "smax") : isLeast ? "umin" : "umax";
}

export const OTHER_BOUND: Partial<Record<Operation, Arithmetic>> = {
  smin: "smax",
  smax: "smin",
  umin: "umax",
  umax: "umin",
};
