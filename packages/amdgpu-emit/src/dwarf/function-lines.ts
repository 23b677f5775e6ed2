import type { IrMetadataNode } from "@wavesmith/llvm-ir";
import type { Instruction } from "@wavesmith/mir-core";
import { entryLocation, type SourceLocation, type SourceLocations } from "./source.ts";

/** The code from `offset` up to the next row comes from `location`. */
export interface Row {
  readonly offset: number;
  readonly location: SourceLocation;
}

/**
 * Notes where a function's code comes from while it is written. An instruction without a location goes with
 * the one before it or, at the start of a block, with the first that has one. The prologue has the function's line.
 */
export class FunctionLines {
  readonly rows: Row[];
  /** The size of the code so far. */
  size = 0;
  /** The offset of the first instruction that has a line. */
  prologueEnd: number | undefined;
  private blockStart: number | undefined;

  /** `label` is at the function's first byte. */
  constructor(
    readonly label: string,
    readonly subprogram: IrMetadataNode,
    private readonly locations: SourceLocations,
  ) {
    this.rows = [{ offset: 0, location: entryLocation(subprogram) }];
  }

  startBlock(offset: number): void {
    this.blockStart = offset > 0 ? offset : undefined;
  }

  /** The instruction took the bytes from `start` up to `end`. */
  add({ extras }: Instruction, start: number, end: number): void {
    this.size = end;
    if (start === end || extras?.debugLocation === undefined) return;
    const location = this.locations.get(extras.debugLocation);
    if (!location) return;
    const { rows } = this;
    const offset = this.blockStart ?? start;
    this.blockStart = undefined;
    const last = rows[rows.length - 1];
    if (location === last.location) return;
    if (location.line > 0) this.prologueEnd ??= offset;
    if (last.offset === offset) rows.pop();
    rows.push({ offset, location });
  }
}
