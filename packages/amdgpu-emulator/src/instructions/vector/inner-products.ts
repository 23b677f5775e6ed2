/**
 * The inner products of the matrix instructions whose factors do not spread the inner dimension alike: the sparse ones,
 * and those with a format and a scale for each factor. The lanes form groups as large as the matrix's side, and each
 * group holds a share of the inner dimension.
 */
import type { DecodedInstruction } from "@wavesmith/amdgpu-machine";
import type { Wave } from "../../machine/wave.ts";
import { scaleFromBits } from "../../numbers/small-floats.ts";
import { operandOf, rowOf } from "../behaviour.ts";

/** The factors have lane 0's elements, then lane 1's, and so on. Gives what adds one row times one column to a sum. */
export type InnerProduct = (
  wave: Wave,
  a: Float64Array,
  b: Float64Array,
) => (row: number, column: number, sum: number) => number;

export interface Shape {
  readonly size: number;
  readonly depth: number;
  /** How many elements of A, and of B, a lane has. */
  readonly counts: readonly number[];
}

/** An MFMA's factor of this size is two of half the depth, one after the other. */
const SPLIT_BITS = 256;
/** How many elements share a scale. */
const BLOCK = 32;

/** For each place in the inner dimension, how far its element is from the first of its row or column. */
function placesOf(instruction: DecodedInstruction, { size, depth, counts }: Shape, side: number): number[] {
  const count = counts[side];
  const isWave = instruction.operation.startsWith("V_SWMMAC");
  const runs = !isWave && operandOf(instruction, `src${side}`).bits === SPLIT_BITS ? 2 : 1;
  const [run, span] = [count / runs, depth / runs];
  // Here B fills four groups and A only two, each of which meets its own group and the one two further on.
  const isWoven = isWave && counts[0] === counts[1];
  return Array.from({ length: depth }, (_, k) => {
    const share = Math.floor((k % span) / run);
    const group = isWoven ? 2 * (share & 1) + (share >> 1) : share;
    return group * size * count + Math.floor(k / span) * run + (k % run);
  });
}

/** A has two of every four elements, and two bits for each that say which it is. */
export function sparseProduct(instruction: DecodedInstruction, shape: Shape): InnerProduct {
  const { size, depth, counts } = shape;
  const { cbsz = 0, abid = 0, index_key: set = cbsz === 0 ? abid : 0 } = instruction.fields;
  const indexRow = rowOf(operandOf(instruction, "idx", "src2"));
  const places = placesOf(instruction, shape, 1);
  return ({ rows }, a, b) => {
    // The result may overwrite the indices' register, as it may a scale's.
    const indices = rows[indexRow].slice();
    return (row, column, start) => {
      let sum = start;
      for (let kept = 0; kept < depth / 2; kept++) {
        const [lane, element] = [Math.floor(kept / counts[0]) * size + row, kept % counts[0]];
        const index = (indices[lane] >> (2 * (set * counts[0] + element))) & 3;
        sum += a[lane * counts[0] + element] * b[column * counts[1] + places[4 * (kept >> 1) + index]];
      }
      return sum;
    };
  };
}

/** Each group of lanes has the scales of one block. The last two operands pick their bytes. */
export function scaledProduct(instruction: DecodedInstruction, shape: Shape): InnerProduct {
  const { size, depth } = shape;
  const [aPlaces, bPlaces] = [0, 1].map((side) => placesOf(instruction, shape, side));
  const [aScale, bScale] = [0, 1].map((side): ((wave: Wave) => number[]) => {
    const operand = instruction.operands[`scale_src${side}`];
    if (!operand) return ({ size: lanes }) => new Array<number>(lanes).fill(1);
    const [row, byte] = [rowOf(operand), (Number(instruction.machine.operands.at(side - 2)) >> 2) & 3];
    return ({ rows }) => Array.from(rows[row], (word) => scaleFromBits(word >> (8 * byte)));
  });
  return (wave, a, b) => {
    const [aScales, bScales] = [aScale(wave), bScale(wave)];
    return (row, column, start) => {
      let sum = start;
      for (let block = 0; block < depth / BLOCK; block++) {
        let part = 0;
        for (let k = block * BLOCK; k < (block + 1) * BLOCK; k++)
          part += a[row * BLOCK + aPlaces[k]] * b[column * BLOCK + bPlaces[k]];
        sum += part * aScales[block * size + row] * bScales[block * size + column];
      }
      return sum;
    };
  };
}
