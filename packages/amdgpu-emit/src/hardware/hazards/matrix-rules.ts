/** The hazards of matrix and dot-product instructions, and of copies that go through the matrix unit. */
import {
  registerOf,
  writes,
  type AmdgpuTarget,
  type MatrixTiming,
  type MatrixUnit,
} from "@wavesmith/amdgpu-machine";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { Kind, OpcodeCache, resultOf, sourceOf } from "../facts.ts";
import type { InstructionRecord, Issued, Recent } from "./recent.ts";
import { changes, Effect, feeds, registerNamed, rule, type Rule } from "./rule.ts";

const ACCESS = Kind.Vmem | Kind.Ds;
const MEMORY = ACCESS | Kind.Export;

function accumulator(record: InstructionRecord): PhysicalRegister | undefined {
  return registerNamed(record, "src2");
}

/** Whether the earlier instruction writes a source of the later one other than its accumulator. */
function feedsFactor(earlier: InstructionRecord, { instruction, facts }: InstructionRecord): boolean {
  const skipped = facts.opcode.operandIndex("src2");
  return instruction.operands.some((each, index) => index !== skipped && changes(earlier, sourceOf(each)));
}

function betweenMatrices(
  earlier: InstructionRecord,
  first: MatrixTiming,
  later: InstructionRecord,
  second: MatrixTiming,
): number {
  if (feedsFactor(earlier, later)) return first.factor;
  const sum = accumulator(later);
  if (!changes(earlier, sum)) return 0;
  if (sum !== registerOf(earlier.instruction.operands[0])) return first.otherAccumulator[second.pipe];
  const isOtherShape = first.pipe !== second.pipe || first.sameAccumulator !== second.sameAccumulator;
  return first.pipe === "double" && isOtherShape ? 0 : first.sameAccumulator;
}

function afterMatrix(earlier: InstructionRecord, timing: MatrixTiming, later: InstructionRecord): number {
  if (feeds(earlier, later)) return later.kind & MEMORY ? timing.stored : timing.read;
  if (feeds(earlier, later, resultOf)) return timing.overwritten;
  return changes(later, accumulator(earlier)) ? timing.accumulatorRead : 0;
}

function longestAfter({ read, stored }: MatrixTiming): number {
  return Math.max(read, stored);
}

/** A chain of one dot product may accumulate without wait states. */
function clashesWithDot(dot: InstructionRecord, later: InstructionRecord): boolean {
  if (dot.facts === later.facts) return feedsFactor(dot, later);
  return feeds(dot, later) || feeds(dot, later, resultOf);
}

/** Some instructions, straight after a VALU result, make an access miss its stall for that result. */
function hiddenResultRule(from: number, hides: (between: InstructionRecord) => boolean): Rule {
  const readsFreshResult = (access: InstructionRecord, recent: Recent): boolean =>
    recent.issued.some((each) => each.kind & Kind.Valu && recent.age(each) <= 1 && feeds(each, access));
  return rule(
    from,
    ACCESS,
    1,
    (between, access, recent) => hides(between) && readsFreshResult(access, recent),
  );
}

function agprCopyRules({ exec, banks }: AmdgpuTarget): Rule[] {
  const writesAgpr = ({ instruction }: InstructionRecord): boolean =>
    instruction.operands.some((each) => resultOf(each)?.bank === banks.agpr);
  const feedsAgpr = (earlier: InstructionRecord, later: InstructionRecord): boolean =>
    writesAgpr(earlier) && feeds(earlier, later);
  return [
    rule(
      Effect.ValuToScalar,
      Kind.AgprCopy,
      4,
      (earlier, later) => writesAgpr(later) && writes(earlier.instruction, exec),
    ),
    rule(Kind.Valu | Kind.Asm, Kind.AgprCopy | Kind.Mfma, 2, (earlier, later) =>
      feeds(earlier, later, (each) => (sourceOf(each)?.bank === banks.vgpr ? sourceOf(each) : undefined)),
    ),
    rule(Kind.AgprCopy, Kind.Mfma, 1, feedsAgpr),
    rule(Kind.AgprCopy, Kind.Mfma, 3, (earlier, later) => writesAgpr(earlier) && feedsFactor(earlier, later)),
    rule(
      Kind.AgprCopy,
      Kind.AgprCopy,
      3,
      (earlier, later) => writesAgpr(earlier) && feeds(earlier, later, registerOf),
    ),
    rule(Kind.AgprCopy, ACCESS, 2, (earlier, later) => feeds(earlier, later)),
    hiddenResultRule(Kind.AgprCopy, () => true),
  ];
}

export function matrixRules(target: AmdgpuTarget, unit: MatrixUnit): Rule[] {
  const timings = new OpcodeCache(({ opcode }) => unit.timing(opcode.name));
  const isDoubleFma = new OpcodeCache(({ opcode }) => /^V_FMAC?_F64/.test(opcode.name));
  const isDouble = ({ facts }: InstructionRecord): boolean => timings.of(facts).pipe === "double";
  // As in llc, a copy is timed by the slowest MFMA from the one that it clashes with onwards.
  const slowestSince = (first: Issued, { issued }: Recent): MatrixTiming =>
    issued
      .filter(({ kind, at }) => kind & Kind.Mfma && at >= first.at)
      .map(({ facts }) => timings.of(facts))
      .reduce((slowest, each) => (each.read > slowest.read ? each : slowest));
  const valuToMatrix = rule(
    Kind.Valu,
    Kind.Mfma,
    2,
    (earlier, later) => !(earlier.facts.kind & Kind.Mfma) && feeds(earlier, later),
  );
  return [
    ...(unit.copiesAgprs ? agprCopyRules(target) : [valuToMatrix]),
    ...(unit.runsDotProducts ? [rule(Kind.Dot, Kind.Valu | MEMORY, 3, clashesWithDot)] : []),
    ...(unit.doubleHidesResults
      ? [hiddenResultRule(Kind.Mfma, (each) => isDouble(each) || (each.kind & Kind.Asm) !== 0)]
      : []),
    rule(Effect.ValuToScalar, Kind.Mfma, 4, (earlier) => writes(earlier.instruction, target.exec)),
    rule(Kind.Mfma, Kind.Valu, 2, (earlier, later) => isDouble(earlier) && isDoubleFma.of(later.facts)),
    {
      from: Kind.Mfma,
      to: Kind.Valu | MEMORY,
      longest: longestAfter(unit.timing("")),
      states(earlier, later, recent) {
        const isCopy = unit.copiesAgprs && later.kind & Kind.AgprCopy;
        const timing = isCopy ? slowestSince(earlier, recent) : timings.of(earlier.facts);
        if (!(later.facts.kind & Kind.Mfma)) return afterMatrix(earlier, timing, later);
        return betweenMatrices(earlier, timing, later, timings.of(later.facts));
      },
      acrossCalls: ({ facts }) => longestAfter(timings.of(facts)),
    },
  ];
}
