/**
 * MFMA and WMMA: D = A × B + C, over all lanes whatever `exec` holds.
 *
 * Each operand is a list of elements in every lane, and a layout pairs the lanes of A and B. They spread the inner
 * dimension alike, so its order is of no account. Products of floats and doubles are fused in one by one; narrower
 * ones are summed exactly enough and rounded once.
 */
import type { DecodedOperand } from "@wavesmith/amdgpu-machine";
import { notEmulated } from "../../fault.ts";
import type { Wave } from "../../machine/wave.ts";
import { doubleFma, narrowFma } from "../../numbers/fused.ts";
import { saturate } from "../../numbers/integers.ts";
import { type Behaviour, type Builder, operandOf } from "../behaviour.ts";
import { type InnerProduct, scaledProduct, sparseProduct } from "./inner-products.ts";
import {
  type Adjustment,
  dense,
  type Elements,
  type ElementType,
  elementTypes,
  reader,
  writer,
} from "./matrix-elements.ts";
import { type Layout, mfmaLayout, wmmaLayout } from "./matrix-layouts.ts";

interface Product {
  readonly sources: readonly Elements[];
  readonly result: Elements;
  readonly depth: number;
  readonly layout: Layout;
  readonly adjustments: readonly (Adjustment | undefined)[];
  readonly clamps: boolean;
  /** Where A and B do not spread the inner dimension alike. */
  readonly inner: InnerProduct | undefined;
}

/** By the bits of a factor. */
const FUSED: Readonly<Partial<Record<number, typeof doubleFma>>> = {
  32: (a, b, c) => Math.fround(narrowFma(a, b, c)),
  64: doubleFma,
};

/** Adds the products of A and B to `sums`. */
type Accumulation = (wave: Wave, a: Float64Array, b: Float64Array, sums: Float64Array) => void;

/** For each element of D and each share of the inner dimension, in that order: the lane of A, and then that of B. */
function tabulate(layout: Layout, waveSize: number, elements: number, shares: number): Uint8Array {
  const lanes = new Uint8Array(2 * waveSize * elements * shares);
  for (let at = 0; 2 * at < lanes.length; at++) {
    const place = Math.floor(at / shares);
    [lanes[2 * at], lanes[2 * at + 1]] = layout(Math.floor(place / elements), place % elements, at % shares);
  }
  return lanes;
}

function plainAccumulation(
  { sources: [{ count: held, type }], result, depth, layout }: Product,
  waveSize: number,
): Accumulation {
  const perShare = Math.min(held, depth);
  const shares = depth / perShare;
  const lanes = tabulate(layout, waveSize, result.count, shares);
  const fused = FUSED[type.bits];
  return (_, a, b, sums) => {
    for (let place = 0, at = 0; at < lanes.length; place++) {
      let sum = sums[place];
      for (let share = 0; share < shares; share++, at += 2) {
        const row = lanes[at] * held;
        const column = lanes[at + 1] * held;
        if (fused) for (let k = 0; k < perShare; k++) sum = fused(a[row + k], b[column + k], sum);
        else for (let k = 0; k < perShare; k++) sum += a[row + k] * b[column + k];
      }
      sums[place] = sum;
    }
  };
}

function innerAccumulation({ result: { count }, layout }: Product, inner: InnerProduct): Accumulation {
  return (wave, a, b, sums) => {
    const addProduct = inner(wave, a, b);
    for (let place = 0; place < wave.size * count; place++)
      sums[place] = addProduct(...layout(Math.floor(place / count), place % count, 0), sums[place]);
  };
}

function multiplying(product: Product, waveSize: number): Behaviour {
  const { sources, result, adjustments, clamps, inner } = product;
  const [readA, readB, readC] = sources.map((source, index) => reader(source, adjustments[index]));
  const accumulate = inner ? innerAccumulation(product, inner) : plainAccumulation(product, waveSize);
  const write = writer(result);
  return (wave) => {
    const sums = readC(wave);
    accumulate(wave, readA(wave), readB(wave), sums);
    write(wave, clamps ? sums.map((sum) => saturate(sum, -(2 ** 31), 2 ** 31 - 1)) : sums);
  };
}

/** `undefined` if a source's elements are taken as they are. */
function adjustmentOf(
  { neg, negHi }: DecodedOperand,
  source: number,
  resultName: string,
  blgp: number,
): Adjustment | undefined {
  if (resultName === "F64") return (blgp >> source) & 1 ? (value) => -value : undefined;
  if (resultName === "I32" || !(neg || negHi)) return undefined;
  if (source < 2) return (value, element) => ((element & 1 ? negHi : neg) ? -value : value);
  return (value) => (neg ? -1 : 1) * (negHi ? Math.abs(value) : value);
}

const NAME =
  /^V_(MFMA|SMFMAC|WMMA|SWMMAC)_(?:SCALE_)?([A-Z]+\d+)_(\d+)X\d+X(\d+)_?(F8F6F4|[A-Z]+\d+)(?:_(BF8|FP8))?/;
/** By the number that `cbsz` has for A, and `blgp` for B. */
const MIXED_FORMATS = ["FP8", "BF8", "FP6", "BF6", "FP4"];

export const matrix: Builder = (instruction, context) => {
  const match = NAME.exec(instruction.operation);
  if (!match) return undefined;
  const [, unit, resultName, size, depth, inputName] = match;
  const { fields } = instruction;
  const [isSparse, isMixed] = [unit.startsWith("S"), inputName === "F8F6F4"];
  const [aName, bName] = isMixed
    ? [MIXED_FORMATS[fields.cbsz ?? 0], MIXED_FORMATS[fields.blgp ?? 0]]
    : [inputName, match.at(6) ?? inputName];
  const [a, b, c, d] = ["src0", "src1", isSparse ? "vdst" : "src2", "vdst"].map((name) =>
    operandOf(instruction, name),
  );
  const typeOf = (name: string, { neg }: DecodedOperand): ElementType => {
    const type = elementTypes(neg, context)[name];
    if (!type) throw notEmulated(`matrices of ${name}`);
    return type;
  };
  const resultType = typeOf(resultName, d);
  // Where the factors are copied, a 16-bit result has a whole register, and `op_sel` says which half.
  const result =
    context.code.behaviour.wmmaFactors === "copied"
      ? { ...dense(d, resultType), count: d.bits / 32, first: c.opSel ? 16 : 0, stride: 32 }
      : dense(d, resultType);
  const sources = [dense(a, typeOf(aName, a)), dense(b, typeOf(bName, b)), { ...result, operand: c }];
  const isDouble = resultName === "F64";
  const layout = unit.includes("WMMA")
    ? wmmaLayout(context)
    : mfmaLayout(isDouble || isSparse || isMixed ? {} : fields, Number(size), result.count, isDouble);
  const shape = { size: Number(size), depth: Number(depth), counts: sources.map(({ count }) => count) };
  return multiplying(
    {
      sources,
      result,
      depth: Number(depth),
      layout,
      adjustments: sources.map(({ operand }, index) =>
        adjustmentOf(operand, index, resultName, fields.blgp ?? 0),
      ),
      inner: isSparse
        ? sparseProduct(instruction, shape)
        : isMixed
          ? scaledProduct(instruction, shape)
          : undefined,
      clamps: resultName === "I32" && Boolean(instruction.fields.clamp),
    },
    context.waveSize,
  );
};
