/** Every comparison, scalar and vector, by the end of its name: `LT_F32`, `CLASS_F16`. */
import { DOUBLE, FLOAT, HALF } from "../numbers/floats.ts";
import { isOfClass } from "../numbers/functions.ts";
import type { Table } from "./behaviour.ts";
import type { Operation, Type } from "./operation.ts";

type Relation = (a: number, b: number) => boolean;

const differs: Relation = (a, b) => a !== b;

const RELATIONS: Table<Relation> = {
  F: () => false,
  T: () => true,
  TRU: () => true,
  EQ: (a, b) => a === b,
  NE: differs,
  NEQ: differs,
  LT: (a, b) => a < b,
  LE: (a, b) => a <= b,
  GT: (a, b) => a > b,
  GE: (a, b) => a >= b,
  LG: (a, b) => a < b || a > b,
  NLT: (a, b) => !(a < b),
  NLE: (a, b) => !(a <= b),
  NGT: (a, b) => !(a > b),
  NGE: (a, b) => !(a >= b),
  NLG: (a, b) => !(a < b || a > b),
  O: (a, b) => !Number.isNaN(a) && !Number.isNaN(b),
  U: (a, b) => Number.isNaN(a) || Number.isNaN(b),
};

function direct(type: Type): (holds: Relation) => Operation {
  return (holds) => ({ sources: [type, type], flag: holds });
}

/** Flipping the sign bit orders unsigned values as signed ones. */
const SIGN = 1 << 31;

function wide(flip: number): (holds: Relation) => Operation {
  return (holds) => ({
    sources: ["b64", "b64"],
    flag: (aLow, aHigh, bLow, bHigh) =>
      aHigh === bHigh ? holds(aLow ^ SIGN, bLow ^ SIGN) : holds(aHigh ^ flip, bHigh ^ flip),
  });
}

const BY_TYPE: Table<(holds: Relation) => Operation> = {
  F16: direct("f16"),
  F32: direct("f32"),
  F64: direct("f64"),
  I16: direct("i16"),
  U16: direct("u16"),
  I32: direct("i32"),
  U32: (holds) => ({ sources: ["b32", "b32"], flag: (a, b) => holds(a ^ SIGN, b ^ SIGN) }),
  I64: wide(0),
  U64: wide(SIGN),
};

const CLASS_TESTS: Table<Operation> = {
  F16: { sources: ["u16", "b32"], flag: (bits, mask) => isOfClass(bits << 16, 0, HALF, mask) },
  F32: { sources: ["b32", "b32"], flag: (bits, mask) => isOfClass(bits, 0, FLOAT, mask) },
  F64: { sources: ["b64", "b32"], flag: (low, high, mask) => isOfClass(high, low, DOUBLE, mask) },
};

/** For a name such as `V_CMPX_LT_F32` or `S_CMPK_EQ_U32`. */
export function comparisonNamed(name: string): Operation | undefined {
  if (!name.startsWith("_CMP", 1)) return undefined;
  const [, , relation, type] = name.split("_");
  if (relation === "CLASS") return CLASS_TESTS[type];
  const holds = RELATIONS[relation];
  return holds && BY_TYPE[type]?.(holds);
}
