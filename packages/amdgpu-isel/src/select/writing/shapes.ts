/** What each operand of an opcode can take, worked out once from its description. */
import {
  constantBusWidth,
  perTargetAndKey,
  type AmdgpuOpcode,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { NOT_TIED, type OperandDescription } from "@wavesmith/mir-core";
import { UNIT_BITS, type RegisterClass } from "@wavesmith/register-info";
import { Modifier } from "../../graph/opcodes.ts";

export interface Slot {
  readonly description: OperandDescription;
  readonly bits: number;
  /** Whether an operand for its modifiers comes before it. */
  readonly hasModifiers: boolean;
  readonly isClamp: boolean;
  /** Whether it is a field of the instruction, and never a register. */
  readonly isImmediate: boolean;
  readonly takesImmediate: boolean;
  readonly takesLiteral: boolean;
  readonly takesScalar: boolean;
  readonly takesVector: boolean;
  /** Whether it is a matrix instruction's addend, on a CPU that keeps those in a file of their own. */
  readonly isSeparateSum: boolean;
  /** The last class whose whole registers were found to suit it. Nearly always, the next one is the same. */
  suitedBy: RegisterClass | undefined;
}

export interface Shape {
  readonly opcode: AmdgpuOpcode;
  readonly results: readonly OperandDescription[];
  readonly sources: readonly Slot[];
  /** The places of the sources that take an SGPR but no VGPR. */
  readonly scalarOnly: readonly number[];
  readonly isVector: boolean;
  readonly busSpace: number;
  readonly defaultModifiers: number;
  readonly hasNarrowSources: boolean;
  /** The short form, where only that can take a literal. */
  readonly short: AmdgpuOpcode | undefined;
  /** The form that reads and writes parts of registers, if it has the same operands otherwise. */
  readonly sdwa: AmdgpuOpcode | undefined;
}

/** These take several passes over their sources, which the tables do not say of all of them. */
const WRITES_WHILE_READING = /^V_CVT_SCALEF32_(2XPK16|(SR_)?PK32)_/;

export const shapeOf = perTargetAndKey(describeShape);

function describeShape(target: AmdgpuTarget, opcode: AmdgpuOpcode): Shape {
  const isVector = opcode.is("VALU") && !opcode.mayLoad && !opcode.mayStore;
  const uses = opcode.operands.slice(opcode.defCount);
  const sources = uses.flatMap((use, place) =>
    isModifiers(use) ? [] : describeSlot(target, opcode, use, place > 0 && isModifiers(uses[place - 1])),
  );
  return {
    opcode,
    results: opcode.operands
      .slice(0, opcode.defCount)
      .map((result) => (WRITES_WHILE_READING.test(opcode.name) ? { ...result, earlyClobber: true } : result)),
    sources,
    scalarOnly: [...sources.keys()].filter(
      (place) => sources[place].takesScalar && !sources[place].takesVector,
    ),
    isVector,
    busSpace: isVector ? busSpace(target, opcode) : Infinity,
    defaultModifiers: opcode.is("VOP3P") && !opcode.name.includes("_MIX") ? Modifier.HighFromHigh : 0,
    hasNarrowSources: isVector && /_(BF|[FIUB])16|_PK_|_MIX|_[BF][FP]8/.test(opcode.name),
    short: target.processor.alu.hasLongLiterals ? undefined : shortForm(target, opcode),
    sdwa: sdwaForm(target, opcode),
  };
}

function isModifiers({ name }: OperandDescription): boolean {
  return name?.endsWith("_modifiers") ?? false;
}

function describeSlot(
  target: AmdgpuTarget,
  opcode: AmdgpuOpcode,
  use: OperandDescription,
  hasModifiers: boolean,
): Slot {
  const banks = use.class?.banks ?? [];
  const { sgpr, vgpr, agpr } = target.banks;
  const takesVector = banks.includes(vgpr) || banks.includes(agpr);
  return {
    description: use,
    bits: (use.class?.width ?? 0) * UNIT_BITS,
    hasModifiers,
    isClamp: use.name === "clamp",
    isImmediate: use.type === "immediate",
    takesImmediate: use.type === "source" && use.tiedTo === NOT_TIED && !needsRegister(target, opcode, use),
    takesLiteral: opcode.is("SALU") || (takesVector && hasRoomForLiteral(target, opcode)),
    takesScalar: banks.includes(sgpr),
    takesVector,
    isSeparateSum: isAddend(opcode, use) && target.processor.registerFiles.agprs === "separate",
    suitedBy: undefined,
  };
}

function isAddend(opcode: AmdgpuOpcode, { name }: OperandDescription): boolean {
  return name === "src2" && opcode.name.startsWith("V_MFMA");
}

/** The sources that on some CPUs cannot be even an inline constant. */
function needsRegister(target: AmdgpuTarget, opcode: AmdgpuOpcode, use: OperandDescription): boolean {
  // The hardware takes one, but llc refuses such MIR.
  if (opcode.is("SDWA")) return true;
  if (use.name === "soffset") return target.has("restricted-soffset");
  return isAddend(opcode, use) && target.hasErratum("mfma-inline-literal-bug");
}

function hasRoomForLiteral(target: AmdgpuTarget, opcode: AmdgpuOpcode): boolean {
  if (
    !opcode.is("VALU") ||
    (["DPP", "SDWA", "MAI", "WMMA", "SWMMAC"] as const).some((trait) => opcode.is(trait))
  )
    return false;
  if (/^V_(FMA|MAD)[AM]K/.test(opcode.name)) return false;
  return target.processor.alu.hasLongLiterals || !opcode.is("VOP3");
}

function busSpace(target: AmdgpuTarget, opcode: AmdgpuOpcode): number {
  const taken = opcode.implicitUses.filter(({ name }) => name === "vcc" || name === "m0").length;
  const hasConstant = /^V_(FMA|MAD)[AM]K/.test(opcode.name);
  return constantBusWidth(target.processor.alu, opcode.name) - taken - (hasConstant ? 1 : 0);
}

function shortForm(target: AmdgpuTarget, opcode: AmdgpuOpcode): AmdgpuOpcode | undefined {
  const name = opcode.related("e32");
  const short = name === undefined ? undefined : target.describe(name);
  if (!short || !target.supports(short) || short.implicitDefs.length > 0) return undefined;
  return short.implicitUses.some((each) => each.name === "vcc") ? undefined : short;
}

function sdwaForm(target: AmdgpuTarget, { name, defCount }: AmdgpuOpcode): AmdgpuOpcode | undefined {
  if (!name.endsWith("_e64") || name.includes("MAC") || defCount !== 1) return undefined;
  const sdwa = target.opcode(name.replace(/_e64$/, "_sdwa"));
  if (!sdwa || !target.has("sdwa-scalar") || !target.supports(sdwa)) return undefined;
  return sdwa.implicitUses.some((each) => each.name === "vcc") ? undefined : sdwa;
}
