/** The generic targets, whose code objects load on several CPUs, and which CPUs can share their IR. */
import type { Processor } from "./processor.ts";
import { processorNamed } from "./table.ts";

interface GenericTarget {
  readonly name: string;
  /** An ELF header's flags carry it. It rises when the code must change for a new member. */
  readonly version: number;
  readonly members: readonly string[];
}

function generic(name: string, version: number, members: string): GenericTarget {
  return { name, version, members: members.split(" ") };
}

const GENERIC_TARGETS: readonly GenericTarget[] = [
  generic("gfx9-generic", 1, "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"),
  generic("gfx9-4-generic", 1, "gfx942 gfx950"),
  generic("gfx10-1-generic", 1, "gfx1010 gfx1011 gfx1012 gfx1013"),
  generic("gfx10-3-generic", 1, "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"),
  generic("gfx11-generic", 1, "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"),
  generic("gfx12-generic", 1, "gfx1200 gfx1201"),
];

/** `undefined` for a real CPU. */
export function genericVersion({ name }: Processor): number | undefined {
  return GENERIC_TARGETS.find((each) => each.name === name)?.version;
}

/**
 * Whether IR that was made for `origin` means the same on `processor`. It does if `origin` has just the
 * instructions of `processor` or of its generic target. Having more is not enough: gfx950 has gfx942's
 * conversions of 8-bit floats, but for another format.
 */
export function takesIrFor(processor: Processor, origin: Processor): boolean {
  const family = GENERIC_TARGETS.find(({ members }) => members.includes(processor.name));
  const instructions = origin.code?.instructions;
  return (
    instructions !== undefined &&
    [processor, family && processorNamed(family.name)].some(
      (each) => each?.code?.instructions === instructions,
    )
  );
}
