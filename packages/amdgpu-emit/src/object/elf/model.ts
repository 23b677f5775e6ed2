/** An object before it is written out, either as it is or linked. */
import type { Identity } from "../identity.ts";
import type { LinkerSymbol, Section } from "../output.ts";
import { ByteWriter } from "./bytes.ts";

/** AMDGPUUsage's `R_AMDGPU_` numbers. */
export const RelocationType = {
  Abs32Lo: 1,
  Abs32Hi: 2,
  Abs64: 3,
  Rel64: 5,
  Abs32: 6,
  GotPcRel: 7,
  GotPcRel32Lo: 8,
  GotPcRel32Hi: 9,
  Rel32Lo: 10,
  Rel32Hi: 11,
  Relative64: 13,
} as const;

export interface Relocation {
  readonly offset: number;
  readonly type: number;
  readonly symbol: string;
  readonly addend: bigint;
}

export interface ObjectSection extends Section {
  alignment: number;
  readonly contents: ByteWriter;
  /** The size of a section of zeros, whose `contents` stay empty. */
  reserved: number;
  readonly relocations: Relocation[];
}

export interface ObjectSymbol extends Omit<LinkerSymbol, "type"> {
  readonly type: LinkerSymbol["type"] | "none";
  readonly section: ObjectSection | "undefined" | "common" | "absolute";
  /** The offset in its section, the alignment of a common symbol, or the number that an absolute one stands for. */
  readonly value: number;
  readonly size: number;
}

export interface ObjectFile {
  readonly identity: Identity;
  readonly sections: readonly ObjectSection[];
  /** Has every symbol that a relocation names. */
  readonly symbols: ReadonlyMap<string, ObjectSymbol>;
}

export function emptySection({ name, kind }: Section): ObjectSection {
  return { name, kind, alignment: 1, contents: new ByteWriter(), reserved: 0, relocations: [] };
}

export function sizeOf({ contents, reserved }: ObjectSection): number {
  return contents.length + reserved;
}
