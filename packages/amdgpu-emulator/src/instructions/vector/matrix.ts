/**
 * MFMA and WMMA: D = A × B + C, over all lanes whatever `exec` holds.
 *
 * Each operand is a list of elements in every lane. A layout says which lanes hold the row of A and the
 * column of B that an element of D needs. A and B spread the inner dimension alike, so its order is of
 * no account. Products of floats and doubles are fused in one by one; narrower ones are summed exactly
 * enough and rounded once.
 */
import type { AmdgpuTarget, DecodedInstruction, DecodedOperand } from "@wavesmith/amdgpu-machine";
import { notEmulated } from "../../fault.ts";
import { MAX_LANES, type Wave } from "../../machine/wave.ts";
import {
  bfloatFromBits,
  bfloatToBits,
  doubleFromBits,
  doubleHighBits,
  doubleLowBits,
  floatFromBits,
  floatToBits,
  halfFromBits,
  halfToBits,
} from "../../numbers/floats.ts";
import { doubleFma, narrowFma } from "../../numbers/fused.ts";
import { lowMask, saturate, signExtend } from "../../numbers/integers.ts";
import { smallFloats } from "../../numbers/small-floats.ts";
import {
  type Behaviour,
  type Builder,
  isVectorRegister,
  operandOf,
  rowOf,
  scalarReader,
  type Table,
} from "../behaviour.ts";
import { readField, writeField } from "../fields.ts";
import { type InnerProduct, scaledProduct, sparseProduct } from "./inner-products.ts";

interface ElementType {
  readonly bits: number;
  readonly decode: (low: number, high: number) => number;
  readonly encode?: (value: number) => number;
}

/** XF32 is a float of which only ten bits of fraction are read. */
const XF32_MASK = -1 << 13;

function elementTypes(isSigned: boolean, { code }: AmdgpuTarget): Table<ElementType> {
  const integer = (bits: number, signed: boolean): ElementType => ({
    bits,
    decode: (low) => (signed ? signExtend(low, bits) : low),
  });
  return {
    F64: { bits: 64, decode: doubleFromBits, encode: doubleLowBits },
    F32: { bits: 32, decode: floatFromBits, encode: floatToBits },
    XF32: { bits: 32, decode: (low) => floatFromBits(low & XF32_MASK) },
    F16: { bits: 16, decode: halfFromBits, encode: halfToBits },
    BF16: { bits: 16, decode: bfloatFromBits, encode: bfloatToBits },
    ...smallFloats(code.behaviour.byteFloats),
    I32: { ...integer(32, true), encode: (value) => value },
    I8: integer(8, true),
    IU8: integer(8, isSigned),
    IU4: integer(4, isSigned),
  };
}

/** How an operand's elements lie in its registers. */
interface Elements {
  readonly operand: DecodedOperand;
  readonly type: ElementType;
  readonly count: number;
  /** Element `n` starts at bit `first + n * stride`. */
  readonly first: number;
  readonly stride: number;
}

function dense(operand: DecodedOperand, type: ElementType, bits = operand.bits): Elements {
  return { operand, type, count: bits / type.bits, first: 0, stride: type.bits };
}

/** Gives lane 0's elements, then lane 1's, and so on. A constant is in every element. */
function reader(
  { operand, type, count, first, stride }: Elements,
  adjust: (value: number, element: number) => number,
): (wave: Wave) => Float64Array {
  const values = new Float64Array(MAX_LANES * count);
  if (!isVectorRegister(operand.value)) {
    const [low, high] = [scalarReader(operand, 0), scalarReader(operand, 1)];
    // An inline float in an operand this wide may be decoded as a double, whatever the elements are.
    const decode =
      operand.value.kind === "constant" && operand.value.low === 0 ? doubleFromBits : type.decode;
    return (wave) => values.fill(adjust(decode(low(wave), high(wave)), 0));
  }
  const firstRow = rowOf(operand);
  return ({ rows, size }) => {
    for (let element = 0; element < count; element++) {
      const bit = first + element * stride;
      const high = rows[firstRow + (bit >> 5) + Number(type.bits === 64)];
      for (let lane = 0; lane < size; lane++) {
        values[lane * count + element] = adjust(
          type.decode(readField(rows, firstRow, lane, bit, Math.min(type.bits, 32)), high[lane]),
          element,
        );
      }
    }
    return values;
  };
}

function write(
  { rows }: Wave,
  { operand, type, first, stride }: Elements,
  lane: number,
  element: number,
  value: number,
): void {
  const bit = first + element * stride;
  writeField(rows, rowOf(operand), lane, bit, Math.min(type.bits, 32), type.encode?.(value) ?? 0);
  if (type.bits === 64) writeField(rows, rowOf(operand), lane, bit + 32, 32, doubleHighBits(value));
}

/** For an element of D in a lane: the lanes of A and of B that hold share number `share` of the inner dimension. */
type Layout = (lane: number, element: number, share: number) => readonly [number, number];

const WMMA_SIZE = 16;

function wmmaLayout({ code, waveSize }: AmdgpuTarget): Layout {
  const isCopied = code.behaviour.wmmaFactors === "copied";
  return (lane, element, share) => {
    const group = lane >> 4;
    if (isCopied) return [WMMA_SIZE * group + element * (waveSize / WMMA_SIZE) + group, lane];
    return [
      WMMA_SIZE * share + element + 8 * (group & 1) + 4 * (group >> 1),
      WMMA_SIZE * share + (lane % WMMA_SIZE),
    ];
  };
}

/** By `blgp`: the lane whose B a lane uses. */
const B_PATTERNS: readonly ((lane: number) => number)[] = [
  (lane) => lane,
  (lane) => lane % 32,
  (lane) => 32 + (lane % 32),
  (lane) => (lane + 16) % MAX_LANES,
  ...[0, 16, 32, 48].map(
    (first) =>
      (lane: number): number =>
        first + (lane % 16),
  ),
];

/** D has several square blocks. Its rows come in runs that lie in one lane, and the runs go round the groups of lanes. */
function mfmaLayout(
  { cbsz = 0, abid = 0, blgp = 0 }: DecodedInstruction["fields"],
  size: number,
  elements: number,
  isDouble: boolean,
): Layout {
  const groups = MAX_LANES / size;
  const blocks = (elements * groups) / size;
  const run = isDouble ? 1 : 4;
  return (lane, element, share) => {
    const group = Math.floor(lane / size);
    const position = (Math.floor(element / run) * groups + group) * run + (element % run);
    const [block, row] = isDouble
      ? [position % blocks, Math.floor(position / blocks)]
      : [Math.floor(position / size), position % size];
    const broadcast = (block & ~lowMask(cbsz)) | (abid & lowMask(cbsz));
    return [
      (share * blocks + broadcast) * size + row,
      B_PATTERNS[blgp]((share * blocks + block) * size + (lane % size)),
    ];
  };
}

interface Product {
  readonly sources: readonly Elements[];
  readonly result: Elements;
  readonly depth: number;
  readonly layout: Layout;
  readonly adjust: (source: number, value: number, element: number) => number;
  readonly clamps: boolean;
  /** Where A and B do not spread the inner dimension alike. */
  readonly inner: InnerProduct | undefined;
}

function multiplying({ sources, result, depth, layout, adjust, clamps, inner }: Product): Behaviour {
  const readers = sources.map((source, index) =>
    reader(source, (value, element) => adjust(index, value, element)),
  );
  const { count: held, type } = sources[0];
  const perShare = Math.min(held, depth);
  let multiplyAdd = (a: number, b: number, c: number): number => a * b + c;
  if (type.bits === 32) multiplyAdd = (a, b, c) => Math.fround(narrowFma(a, b, c));
  if (type.bits === 64) multiplyAdd = doubleFma;
  return (wave) => {
    const [a, b, c] = readers.map((read) => read(wave));
    const addProduct = inner?.(wave, a, b);
    for (let lane = 0; lane < wave.size; lane++) {
      for (let element = 0; element < result.count; element++) {
        let sum = c[lane * result.count + element];
        if (addProduct) sum = addProduct(...layout(lane, element, 0), sum);
        else
          for (let share = 0; share < depth / perShare; share++) {
            const [aLane, bLane] = layout(lane, element, share);
            for (let k = 0; k < perShare; k++)
              sum = multiplyAdd(a[aLane * held + k], b[bLane * held + k], sum);
          }
        write(wave, result, lane, element, clamps ? saturate(sum, -(2 ** 31), 2 ** 31 - 1) : sum);
      }
    }
  };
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
  const adjust: Product["adjust"] = (source, value, element) => {
    if (isDouble) return ((instruction.fields.blgp ?? 0) >> source) & 1 ? -value : value;
    if (resultName === "I32") return value;
    const { neg, negHi } = sources[source].operand;
    if (source < 2) return (element & 1 ? negHi : neg) ? -value : value;
    return (neg ? -1 : 1) * (negHi ? Math.abs(value) : value);
  };
  const layout = unit.includes("WMMA")
    ? wmmaLayout(context)
    : mfmaLayout(isDouble || isSparse || isMixed ? {} : fields, Number(size), result.count, isDouble);
  const shape = { size: Number(size), depth: Number(depth), counts: sources.map(({ count }) => count) };
  return multiplying({
    sources,
    result,
    depth: Number(depth),
    layout,
    adjust,
    inner: isSparse
      ? sparseProduct(instruction, shape)
      : isMixed
        ? scaledProduct(instruction, shape)
        : undefined,
    clamps: resultName === "I32" && Boolean(instruction.fields.clamp),
  });
};
