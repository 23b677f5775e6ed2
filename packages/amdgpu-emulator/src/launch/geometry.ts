import { invalid, printable } from "@wavesmith/diagnostics";
import type { Extent } from "../api.ts";
import type { KernelMetadata } from "../loader/metadata.ts";
import { DWORD_RANGE } from "../numbers/integers.ts";

/** The shape of a launch. Both lists have three members. */
export interface Geometry {
  readonly grid: readonly number[];
  readonly block: readonly number[];
  readonly dimensions: number;
}

export const AXES = [0, 1, 2] as const;

export function volume(sizes: readonly number[]): number {
  return sizes[0] * sizes[1] * sizes[2];
}

/** The coordinates of the member with this number, where x changes fastest. */
export function coordinates(index: number, [width, height]: readonly number[]): number[] {
  return [index % width, Math.floor(index / width) % height, Math.floor(index / (width * height))];
}

function sizesOf(extent: Extent, what: string): readonly number[] {
  const sizes = typeof extent === "number" ? [extent] : extent;
  if (
    sizes.length >= 1 &&
    sizes.length <= AXES.length &&
    sizes.every((size) => Number.isInteger(size) && size >= 1)
  )
    return sizes;
  throw invalid({
    message: `the ${what} must be one to three positive integers, not '${printable(sizes.join(","))}'`,
  });
}

export function geometryOf(gridExtent: Extent, blockExtent: Extent): Geometry {
  const given = [sizesOf(gridExtent, "grid"), sizesOf(blockExtent, "block")];
  const [grid, block] = given.map((sizes) => AXES.map((axis) => sizes.at(axis) ?? 1));
  if (AXES.some((axis) => grid[axis] * block[axis] >= DWORD_RANGE)) {
    throw invalid({ message: "a launch must have fewer than 2^32 work-items in each dimension" });
  }
  return { grid, block, dimensions: Math.max(given[0].length, given[1].length) };
}

export function checkBlock({ block }: Geometry, { name, maxBlockSize, requiredBlock }: KernelMetadata): void {
  if (requiredBlock?.some((size, axis) => size !== block[axis])) {
    throw invalid({
      message: `'${printable(name)}' needs a block of ${requiredBlock.join(",")}, not ${block.join(",")}`,
    });
  }
  if (volume(block) > maxBlockSize) {
    throw invalid({
      message: `'${printable(name)}' allows a block of at most ${maxBlockSize} work-items, not ${volume(block)}`,
    });
  }
}
