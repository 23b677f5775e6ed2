/** The hazards of gfx942's matrix and dot-product instructions. */
import { registerOf, writes, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { Kind, OpcodeCache, resultOf, sourceOf, type Facts } from "../facts.ts";
import { changes, Effect, feeds, gap, registerNamed, type Gap } from "./gap.ts";
import type { Step } from "./recent.ts";

/** The longest gap in this file. */
export const LONGEST_MATRIX_GAP = 19;

/** The wait states that one matrix instruction asks of those after it. */
interface Timing {
  /** Narrow inputs go to the `xdl` unit; `single` and `double` share the VALU's multipliers. */
  readonly unit: "xdl" | "single" | "double";
  /** Before a matrix instruction accumulates onto exactly its result. */
  readonly sameAccumulator: number;
  /** Before one accumulates onto registers that overlap its result. */
  readonly otherAccumulator: number;
  /** Before its result is a factor, is read by the VALU, or is overwritten. */
  readonly result: number;
  /** Before its result is read by an access or an export. */
  readonly stored: number;
  /** Before the accumulator that it reads is overwritten. */
  readonly accumulatorRead: number;
}

const DOUBLE_4X4: Timing = {
  unit: "double",
  sameAccumulator: 4,
  otherAccumulator: 4,
  result: 6,
  stored: 9,
  accumulatorRead: 0,
};
const DOUBLE_16X16: Timing = {
  ...DOUBLE_4X4,
  sameAccumulator: 0,
  otherAccumulator: 9,
  result: 11,
  stored: 18,
};

/** How many passes of four cycles a shape takes. The first row that matches decides. */
const PASSES: readonly (readonly [RegExp, number])[] = [
  [/_4X4X/, 2],
  [/_16X16X[14][FBI]/, 8],
  [/_16X16X/, 4],
  [/_32X32X[124][FBI]/, 16],
  [/_32X32X/, 8],
];
const MOST_PASSES = 16;
const FEWEST_PASSES = 2;

/** Inline assembly matches no shape, and so gets the slowest. */
function timingOf({ opcode: { name } }: Facts): Timing {
  if (name.includes("F64_")) return name.includes("_4X4X") ? DOUBLE_4X4 : DOUBLE_16X16;
  const passes = PASSES.find(([shape]) => shape.test(name))?.[1] ?? MOST_PASSES;
  const isXdl = !/X\dF32/.test(name);
  const result = passes + (isXdl ? 3 : 2);
  return {
    unit: isXdl ? "xdl" : "single",
    sameAccumulator: passes === FEWEST_PASSES ? 2 : 0,
    otherAccumulator: passes + (isXdl ? 1 : 0),
    result,
    stored: result,
    accumulatorRead: isXdl ? passes - 1 : 0,
  };
}

const MEMORY = Kind.Vmem | Kind.Ds | Kind.Export;

function accumulator(step: Step): PhysicalRegister | undefined {
  return registerNamed(step, "src2");
}

/** Whether the earlier step writes a source of the later one other than its accumulator. */
function feedsFactor(earlier: Step, { instruction, facts }: Step): boolean {
  const skipped = facts.opcode.operandIndex("src2");
  return instruction.operands.some((each, index) => index !== skipped && changes(earlier, sourceOf(each)));
}

function betweenMatrices(earlier: Step, first: Timing, later: Step, second: Timing): number {
  if (feedsFactor(earlier, later)) return first.result;
  const sum = accumulator(later);
  if (!changes(earlier, sum)) return 0;
  if (sum === registerOf(earlier.instruction.operands[0]))
    return first.unit === "double" && first !== second ? 0 : first.sameAccumulator;
  return second.unit === "xdl" && first.unit !== "xdl" ? 0 : first.otherAccumulator;
}

function afterMatrix(earlier: Step, timing: Timing, later: Step): number {
  if (feeds(earlier, later)) return later.kind & MEMORY ? timing.stored : timing.result;
  if (feeds(earlier, later, resultOf)) return timing.result;
  return changes(later, accumulator(earlier)) ? timing.accumulatorRead : 0;
}

/** A chain of one dot product may accumulate without a gap. */
function clashesWithDot(dot: Step, later: Step): boolean {
  if (dot.facts === later.facts) return feedsFactor(dot, later);
  return feeds(dot, later) || feeds(dot, later, resultOf);
}

export function matrixGaps({ exec }: AmdgpuTarget): Gap[] {
  const timings = new OpcodeCache(timingOf);
  const isDoubleFma = new OpcodeCache(({ opcode }) => /^V_FMAC?_F64/.test(opcode.name));
  return [
    gap(Effect.ValuToScalar, Kind.Mfma, 4, (earlier) => writes(earlier.instruction, exec)),
    gap(
      Kind.Valu,
      Kind.Mfma,
      2,
      (earlier, later) => !(earlier.facts.kind & Kind.Mfma) && feeds(earlier, later),
    ),
    gap(Kind.Dot, Kind.Valu | MEMORY, 3, clashesWithDot),
    gap(Kind.Mfma, Kind.Valu, 2, (earlier, later) => {
      return timings.of(earlier.facts).unit === "double" && isDoubleFma.of(later.facts);
    }),
    {
      from: Kind.Mfma,
      to: Kind.Valu | MEMORY,
      states(earlier, later) {
        const timing = timings.of(earlier.facts);
        if (!(later.facts.kind & Kind.Mfma)) return afterMatrix(earlier, timing, later);
        return betweenMatrices(earlier, timing, later, timings.of(later.facts));
      },
      acrossCalls: ({ facts }) => timings.of(facts).stored,
    },
  ];
}
