/**
 * Finds where each operand's bits go, by changing one operand at a time and seeing which bits of the
 * instruction change. Every probe must agree with the fit, or the generator stops.
 */
import {
  Accepts,
  Code,
  IMAGE_DWORDS,
  MASK_DWORDS,
  type FieldKind,
  type ValueType,
} from "../../../../packages/amdgpu-machine/src/isa/format.ts";
import { probeEncoder } from "../reader.ts";
import {
  plainNumber,
  plainOperands,
  show,
  TRIPLE,
  type Candidate,
  type CandidateOperand,
  type Cpu,
} from "./candidates.ts";
import {
  allowedBits,
  isIgnored,
  literalFits,
  numberKind,
  sourceType,
  takesConstants,
  takesOnlyVgprs,
  OperandType,
} from "./operand-rules.ts";
import type { Probe } from "./register-samples.ts";

export interface FittedField {
  readonly name: string;
  readonly kind: FieldKind;
  readonly type: ValueType;
  readonly dwords: number;
  readonly accepts: number;
  /** Bits that every value has, and that therefore have no place. */
  readonly implied: number;
  readonly tiedTo: number;
  /** For each bit of the value that has one, its place in the instruction. */
  readonly places: Map<number, number>;
}

export interface Fit {
  /** The bits of the instruction if every field held zero. */
  readonly base: readonly number[];
  readonly fields: readonly FittedField[];
}

/** The inline constants 0 and 1. */
const CONSTANT_PROBES: readonly Probe[] = [
  { operand: "i0", code: 128 },
  { operand: "i1", code: 129 },
];
const BITS = Array.from({ length: 32 }, (_, bit) => bit);
const SDWA_MASK_BIT = 7;
const VGPRS = Accepts.Vgpr | Accepts.UpperVgpr | Accepts.Half;

export function fitFields(cpu: Cpu, candidates: readonly Candidate[]): Fit[] {
  const lists = new Map<string, number>();
  const probes = candidates.map((each) => each.operands.map((operand) => probesOf(each, operand)));
  const requests = candidates.map(({ opcode }, index) => {
    const operands = probes[index].map((list) => {
      const text = list.map(({ operand }) => operand).join(" ");
      if (!lists.has(text)) lists.set(text, lists.size);
      return `${list[0].operand}:${String(lists.get(text))}`;
    });
    return `vary ${opcode} ${operands.join(" ")}`;
  });
  const answers = probeEncoder(TRIPLE, cpu.name, [
    ...[...lists.keys()].map((text) => `list ${text}`),
    ...requests,
  ]);
  const plain = show(
    cpu,
    candidates.map((each) => [each, plainOperands(each)]),
  );
  return candidates.map((each, index) =>
    fit(each, probes[index], answers[index].split(";"), plain[index].dwords),
  );
}

function probesOf(candidate: Candidate, { name, samples, type }: CandidateOperand): readonly Probe[] {
  if (sourceType(candidate, type))
    return [...(samples?.probes ?? []), ...CONSTANT_PROBES, ...barrierProbes(type)];
  if (samples) return samples.probes;
  const origin = plainNumber(candidate, name);
  return [origin, ...BITS.map((bit) => (origin ^ (1 << bit)) >>> 0)].map((code) => ({
    operand: `i${code}`,
    code,
  }));
}

/** A barrier's number is an inline constant, with no registers to show the field's other bits. */
function barrierProbes(type: number): Probe[] {
  if (type !== OperandType.Barrier) return [];
  return [2, 4, 8, 16, 32, 64].map((value) => ({
    operand: `i${value}`,
    code: CONSTANT_PROBES[0].code + value,
  }));
}

function fit(
  candidate: Candidate,
  probes: readonly (readonly Probe[])[],
  changes: readonly string[],
  plain: readonly number[],
): Fit {
  const base = [...plain];
  const toClear = new Set<number>();
  const fields = candidate.operands.map((operand, index) => {
    const origin = probes[index][0].code;
    const places = solve(probes[index], changes[index], `${operand.name} of ${candidate.keys[0]}`);
    const field = fieldOf(candidate, operand, origin, places);
    for (const [bit, place] of field.places) if (origin & (1 << bit)) toClear.add(place);
    if (field.kind === "sdwa-mask") {
      const place = (places.get(1) ?? 0) - 1 + SDWA_MASK_BIT;
      field.places.set(SDWA_MASK_BIT, place);
      toClear.add(place);
    }
    return field;
  });
  for (const place of toClear) base[place >> 5] = (base[place >> 5] ^ (1 << place)) >>> 0;
  if (fields.some(({ kind }) => kind === "literal")) base.pop();
  return { base, fields };
}

const solved = new Map<string, ReadonlyMap<number, number>>();

function solve(probes: readonly Probe[], changes: string, what: string): Map<number, number> {
  const key = `${probes[0].code} ${probes.length} ${probes[probes.length - 1].code} ${changes}`;
  const known = solved.get(key);
  if (known) return new Map(known);
  const places = new Map<number, number>();
  const seen = new Set<number>();
  changes.split(",").forEach((list, index) => {
    const changed = new Set(list === "" ? [] : list.split("+").map(Number));
    const differing = BITS.filter((bit) => (probes[index].code ^ probes[0].code) & (1 << bit));
    for (const bit of differing) {
      const place = places.get(bit);
      if (place !== undefined && !changed.delete(place)) throw new Error(`${what} is not linear`);
    }
    const fresh = differing.filter((bit) => !seen.has(bit));
    if (changed.size > fresh.length) throw new Error(`${what} changes too many bits`);
    [...changed].forEach((place, at) => places.set(fresh[at], place));
    for (const bit of fresh) seen.add(bit);
  });
  solved.set(key, new Map(places));
  return places;
}

function fieldOf(
  candidate: Candidate,
  operand: CandidateOperand,
  origin: number,
  places: Map<number, number>,
): FittedField {
  const { name, samples, tiedTo } = operand;
  const type = sourceType(candidate, operand.type);
  const kind = kindOf(candidate, operand, places.size > 0);
  const allowed = kind === "literal" || kind === "unused" ? 0 : allowedBits(candidate, name);
  for (const bit of places.keys()) if (!(allowed & (1 << bit))) places.delete(bit);
  const accepts = (samples?.accepts ?? 0) | (literalFits(candidate, operand.type) ? Accepts.Literal : 0);
  const placed = [...places.keys()].reduce((bits, bit) => bits | (1 << bit), 0);
  return {
    name,
    kind,
    type: type ?? (operand.type === OperandType.Literal16 ? "f16" : "b32"),
    dwords: dwordsOf(candidate, operand),
    accepts: takesOnlyVgprs(candidate, name) ? accepts & VGPRS : accepts,
    implied: kind === "unused" ? 0 : origin & ~placed & (samples ? ~Code.Index : ~0),
    tiedTo,
    places,
  };
}

/** MIR holds these apart, though their bits travel in the sources' modifiers or nowhere. */
const UNUSED = new Set(["swz", "op_sel", "op_sel_hi", "neg_lo", "neg_hi"]);

function kindOf(
  candidate: Candidate,
  { name, samples, type }: CandidateOperand,
  isPlaced: boolean,
): FieldKind {
  if (name.startsWith("imm")) return "literal";
  if (isIgnored(candidate, name)) return "unused";
  if (!isPlaced && (samples !== undefined || UNUSED.has(name))) return "unused";
  if (type === OperandType.SdwaMask) return "sdwa-mask";
  if (sourceType(candidate, type) && takesConstants(candidate, name)) return "source";
  if (samples) return "register";
  if (name.endsWith("_modifiers")) return "modifiers";
  return type === OperandType.Branch ? "branch" : numberKind(candidate, name);
}

function dwordsOf({ form, keys, cpu }: Candidate, { name, samples, byMode }: CandidateOperand): number {
  if (!samples) return 1;
  if (form === "IMAGE" && keys[0].includes("/") && name.startsWith("v")) return IMAGE_DWORDS;
  const isMask =
    byMode && samples.spelling.startsWith("SReg_") && cpu.processor.computeUnit.waveSizes.includes(32);
  return isMask || samples.spelling.startsWith("SReg_1_") || samples.spelling === "SReg_1"
    ? MASK_DWORDS
    : samples.dwords;
}
