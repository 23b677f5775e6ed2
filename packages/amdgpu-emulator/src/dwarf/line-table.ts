/** Runs a line program, to find where the code at an address comes from. */
import { ExtendedLineOpcode, LineContent, LineOpcode } from "@wavesmith/amdgpu-machine";
import { Cursor, type DebugSections, type Stored } from "./cursor.ts";

const LAST_SPECIAL = 255;

export interface Position {
  /** An index for `fileName`. */
  readonly file: number;
  readonly line: number;
  readonly column: number;
}

export class LineTable {
  private readonly cursor: Cursor;
  private readonly start: number;
  private readonly end: number;
  private readonly instructionBytes: number;
  private readonly lineBase: number;
  private readonly lineRange: number;
  /** Of the standard opcodes, from 1. */
  private readonly operandCounts: readonly number[];
  private readonly directories: readonly ReadonlyMap<number, Stored>[];
  private readonly files: readonly ReadonlyMap<number, Stored>[];

  constructor(sections: DebugSections, offset: number) {
    const cursor = (this.cursor = new Cursor(sections, "line", offset));
    this.end = cursor.startUnit();
    cursor.at += 2; // The sizes of an address and of a segment selector.
    this.start = cursor.fixed(4) + cursor.at;
    this.instructionBytes = cursor.byte();
    cursor.at += 2; // The operations in an instruction, and whether rows are statements.
    this.lineBase = (cursor.byte() << 24) >> 24;
    this.lineRange = cursor.byte();
    this.operandCounts = Array.from({ length: cursor.byte() - 1 }, () => cursor.byte());
    this.directories = this.readPaths();
    this.files = this.readPaths();
  }

  /** Relative to the compile unit's directory, if it is in that. */
  fileName(index: number): string | undefined {
    const file = this.files.at(index);
    const path = file?.get(LineContent.Path);
    if (!path) return undefined;
    const name = this.cursor.text(path);
    const directory = file?.get(LineContent.Directory)?.value ?? 0;
    const folder = directory > 0 ? this.directories.at(directory)?.get(LineContent.Path) : undefined;
    const prefix = folder && !name.startsWith("/") ? this.cursor.text(folder) : "";
    return prefix === "" ? name : `${prefix}/${name}`;
  }

  positionOf(address: number): Position | undefined {
    const { cursor, instructionBytes, lineBase, lineRange, operandCounts } = this;
    const firstSpecial = operandCounts.length + 1;
    const advance = (opcode: number): number =>
      Math.floor((opcode - firstSpecial) / lineRange) * instructionBytes;
    const initial = { address: 0, file: 1, line: 1, column: 0 };
    let state = { ...initial };
    let previous: typeof state | undefined;
    for (cursor.at = this.start; cursor.at < this.end;) {
      const opcode = cursor.byte();
      let endsSequence = false;
      if (opcode >= firstSpecial) {
        state.address += advance(opcode);
        state.line += lineBase + ((opcode - firstSpecial) % lineRange);
      } else if (opcode === LineOpcode.Extended) {
        const next = cursor.unsigned() + cursor.at;
        const extended = cursor.byte();
        if (extended === ExtendedLineOpcode.SetAddress) state.address = cursor.fixed(8);
        endsSequence = extended === ExtendedLineOpcode.EndSequence;
        cursor.at = next;
      } else if (opcode === LineOpcode.AdvancePc) state.address += cursor.unsigned() * instructionBytes;
      else if (opcode === LineOpcode.AdvanceLine) state.line += cursor.signed();
      else if (opcode === LineOpcode.SetFile) state.file = cursor.unsigned();
      else if (opcode === LineOpcode.SetColumn) state.column = cursor.unsigned();
      else if (opcode === LineOpcode.ConstantAddPc) state.address += advance(LAST_SPECIAL);
      else if (opcode === LineOpcode.FixedAdvancePc) state.address += cursor.fixed(2);
      else for (let left = operandCounts[opcode - 1]; left > 0; left--) cursor.unsigned();

      if (opcode < firstSpecial && opcode !== LineOpcode.Copy && !endsSequence) continue;
      if (previous && previous.address <= address && address < state.address) return previous;
      previous = endsSequence ? undefined : { ...state };
      if (endsSequence) state = { ...initial };
    }
    return undefined;
  }

  private readPaths(): Map<number, Stored>[] {
    const { cursor } = this;
    const columns = Array.from({ length: cursor.byte() }, () => [cursor.unsigned(), cursor.unsigned()]);
    const paths: Map<number, Stored>[] = [];
    for (let left = cursor.unsigned(); left > 0; left--) {
      const start = cursor.at;
      paths.push(new Map(columns.map(([content, form]) => [content, cursor.stored(form)])));
      if (cursor.at === start) throw new RangeError();
    }
    return paths;
  }
}
