/** The errata that show in the instructions that a wave runs. Those that depend on an address are with the accesses. */
import { type AmdgpuTarget, type DecodedInstruction, ERRATA, type Erratum } from "@wavesmith/amdgpu-machine";
import { Violation } from "../fault.ts";
import { unsignedField } from "../numbers/integers.ts";
import {
  either,
  EXEC,
  isMemory,
  isSalu,
  isTranscendental,
  isValu,
  named,
  reads,
  scalars,
  when,
  writes,
} from "./roles.ts";
import type { Measure, Rule, Test } from "./rule.ts";

const TRANSCENDENTAL_DISTANCE = 6;
const STRAY_BRANCH_OFFSET = 0x3f;

/** Whether an instruction waits for zero in a field of its operand. */
function waitsForZero(name: string, first: number, width: number): Test {
  return ({ operation, fields }) =>
    operation === name && unsignedField(fields.simm16 ?? 0, first, width) === 0;
}

const waitsForValu = waitsForZero("S_WAITCNT_DEPCTR", 12, 4);
const waitsForVectorSources = waitsForZero("S_WAITCNT_DEPCTR", 2, 3);
const waitsForSalu = waitsForZero("S_WAITCNT_DEPCTR", 0, 1);
const waitsForEverything = waitsForZero("S_WAITCNT", 0, 16);
const waitsForScalarLoads = [waitsForZero("S_WAITCNT", 8, 6), waitsForZero("S_WAITCNT_LGKMCNT", 0, 6)];

function oneOf(name: string, ...cures: Test[]): Pick<Rule, "distance" | "measure"> {
  const measure: Measure = { name, of: (instruction) => Number(cures.some((cure) => cure(instruction))) };
  return { distance: 1, measure };
}

/** Those that control a cache have no operands, and no lanes. */
const isAccess: Test = (instruction) => isMemory(instruction) && Object.keys(instruction.operands).length > 0;
const isScalarMemory: Test = ({ form }) => form === "SMEM";
const isScalarArithmetic: Test = (instruction) =>
  isSalu(instruction) && instruction.form !== "SOPP" && !/^S_(WAITCNT|VERSION)/.test(instruction.operation);
const valuWrites = scalars(when(isValu, writes));

const RULES: Readonly<Partial<Record<Erratum, Rule>>> = {
  "vcmpx-permlane-hazard": {
    what: "permutes lanes after a comparison wrote exec",
    first: when(named(/^V_CMPX/), EXEC),
    second: when(named(/^V_PERMLANE/), EXEC),
    ...oneOf("VALU instruction", (instruction) => isValu(instruction) && instruction.operation !== "V_NOP"),
  },
  "valu-trans-use-hazard": {
    what: "reads a transcendental result without a wait for the VALU",
    first: when(isTranscendental, writes),
    second: when(isValu, reads),
    distance: TRANSCENDENTAL_DISTANCE,
    // Two more transcendental instructions are enough too, so each counts for half.
    measure: {
      name: "VALU instruction",
      of: (instruction) =>
        isTranscendental(instruction) ? TRANSCENDENTAL_DISTANCE / 2 : Number(isValu(instruction)),
    },
    endedBy: (instruction) => isMemory(instruction) || waitsForValu(instruction),
  },
  "vmem-to-scalar-write-hazard": {
    what: "overwrites an SGPR that a vector access may not have read yet",
    first: when(
      isAccess,
      either(scalars(reads), () => EXEC),
    ),
    second: when((instruction) => isSalu(instruction) || isScalarMemory(instruction), writes),
    ...oneOf("VALU instruction or wait", isValu, waitsForVectorSources, waitsForEverything),
  },
  "smem-to-vector-write-hazard": {
    what: "overwrites an SGPR that a scalar load may not have read yet",
    first: when(isScalarMemory, reads),
    second: valuWrites,
    ...oneOf("SALU instruction or wait", isScalarArithmetic, ...waitsForScalarLoads),
  },
  "vcmpx-exec-war-hazard": {
    what: "overwrites exec, which the SALU may not have read yet",
    first: when(isSalu, (instruction) => reads(instruction).filter((unit) => EXEC.includes(unit))),
    second: valuWrites,
    ...oneOf(
      "VALU write of an SGPR or wait",
      (instruction) => valuWrites(instruction).length > 0,
      waitsForSalu,
    ),
  },
};

/** The instructions that go wrong wherever they stand. */
const FORBIDDEN: Readonly<Partial<Record<Erratum, Test>>> = {
  "inst-fwd-prefetch-bug": named(/^S_INST_PREFETCH/),
  "offset-3f-bug": ({ operation, fields }) =>
    /^S_C?BRANCH/.test(operation) && fields.simm16 === STRAY_BRANCH_OFFSET,
  "negative-unaligned-scratch-offset-bug": ({ operation, operands, fields: { offset = 0 } }) =>
    operation.startsWith("SCRATCH_") && operands.vaddr !== undefined && offset < 0 && offset % 4 !== 0,
};

export function errataRules({ processor }: AmdgpuTarget): Rule[] {
  return processor.errata.flatMap((erratum) => RULES[erratum] ?? []);
}

export function checkErrata(instruction: DecodedInstruction, { cpu, processor }: AmdgpuTarget): void {
  const erratum = processor.errata.find((each) => FORBIDDEN[each]?.(instruction));
  if (erratum)
    throw new Violation("hazard", `this instruction meets an erratum of ${cpu}. ${ERRATA[erratum]}`);
}
