/** Programs as small trees, and the fast-check arbitrary that makes and shrinks them. */
import fc from "fast-check";
import { MACHINE_NAMES, type MachineName } from "./machines.ts";
import { KINDS, type Kind, type KindName, type Statement } from "./statements/index.ts";
import type { StackObject } from "./writer.ts";

export interface FunctionPlan {
  readonly seed: number;
  /** Registers beyond what the neediest instruction needs. Below 0, the function may be refused. */
  readonly spareVgprs: number;
  readonly spareSgprs: number;
  readonly stack: readonly StackObject[];
  readonly body: readonly Statement[];
}

export interface Program {
  readonly machine: MachineName;
  readonly isKernel: boolean;
  readonly main: FunctionPlan;
  /** A second function, which `main` may call. */
  readonly callee?: FunctionPlan;
  /** Whether only this module can call it, which frees it from the ABI. */
  readonly isCalleeInternal?: boolean;
}

/** The most statements in a body, by its depth. The deepest hold no bodies. */
const BODY_LENGTHS = [11, 4, 3, 2];
/** The last leaves room for callee-saved registers, which start at v40. */
const SPARE_VGPRS = [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 8, 12, -1, 44];
const SPARE_SGPRS = [0, 0, 1, 2, 3, 4, 6, 8, 12, 16, 22, 24, 40, -2];
/** The larger ones pass the offset ranges of buffer and flat scratch instructions. */
const OBJECT_SIZES = [4, 64, 4000, 8192, 70_000];
const OBJECT_ALIGNMENTS = [4, 4, 16, 64];

/** Most failures hang on a few exact choices, so a seed shrinks straight to 0 or not at all. */
const seed = fc.oneof(
  { withCrossShrink: true },
  { arbitrary: fc.constant(0), weight: 0 },
  { arbitrary: fc.noShrink(fc.noBias(fc.nat())), weight: 1 },
);

const bodyCount = (kind: Kind): number => kind.write.length - 1;

function statements(depth: number, holds?: Kind["holds"]): fc.Arbitrary<Statement[]> {
  const mayNest = holds === undefined && depth < BODY_LENGTHS.length - 1;
  const bodies = new Map<Kind["holds"], fc.Arbitrary<Statement[]>>();
  const bodyFor = (kind: Kind): fc.Arbitrary<Statement[]> => {
    const body = bodies.get(kind.holds) ?? statements(depth + 1, kind.holds);
    bodies.set(kind.holds, body);
    return body;
  };
  const choices = (Object.entries(KINDS) as [KindName, Kind][])
    .filter(([name, kind]) => mayNest || (bodyCount(kind) === 0 && name !== "earlyExit"))
    .filter(([, kind]) => holds !== "what keeps SCC" || kind.keepsScc)
    .map(([name, kind]) => ({
      weight: kind.weight,
      arbitrary: fc
        .tuple(seed, ...Array.from({ length: bodyCount(kind) }, () => bodyFor(kind)))
        .map(([own, ...inner]): Statement => ({ kind: name, seed: own, bodies: inner })),
    }));
  return fc.array(fc.oneof(...choices), { maxLength: BODY_LENGTHS[depth], size: "max" });
}

function functionPlan(depth: number): fc.Arbitrary<FunctionPlan> {
  const object = fc.record({
    size: fc.constantFrom(...OBJECT_SIZES),
    alignment: fc.constantFrom(...OBJECT_ALIGNMENTS),
  });
  return fc.record({
    body: statements(depth),
    stack: fc.array(object, { maxLength: 2 }),
    spareVgprs: fc.constantFrom(...SPARE_VGPRS),
    spareSgprs: fc.constantFrom(...SPARE_SGPRS),
    seed,
  });
}

/** fast-check's bias towards small values would spend many runs on programs with no pressure. */
export const programs: fc.Arbitrary<Program> = fc.noBias(
  fc.record({
    callee: fc.oneof(
      { withCrossShrink: true },
      { arbitrary: fc.constant(undefined), weight: 3 },
      { arbitrary: functionPlan(1), weight: 1 },
    ),
    main: functionPlan(0),
    machine: fc.constantFrom(...MACHINE_NAMES),
    isKernel: fc.boolean(),
    isCalleeInternal: fc.boolean(),
  }),
);
