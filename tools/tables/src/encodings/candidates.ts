/** Which opcodes a CPU encodes, and the plain facts about each. */
import { DPP8_CODE, encodingKey } from "../../../../packages/amdgpu-machine/src/isa/format.ts";
import type { Form } from "../../../../packages/amdgpu-machine/src/isa/model.ts";
import { TRAIT_BITS, type Trait } from "../../../../packages/amdgpu-machine/src/mir/vocabulary.ts";
import type { EncodingRules } from "../../../../packages/amdgpu-machine/src/processors/encoding.ts";
import type { Processor } from "../../../../packages/amdgpu-machine/src/processors/processor.ts";
import { hasBit } from "../pack-opcodes.ts";
import { probeEncoder, type RawMachine, type RawOperand, type RawSubtarget } from "../reader.ts";
import type { ClassSamples, RegisterSamples } from "./register-samples.ts";

export const TRIPLE = "amdgcn-amd-amdhsa";

export interface Cpu {
  readonly name: string;
  readonly processor: Processor;
  readonly rules: EncodingRules;
  /** Matches the names of its opcodes that no pseudo stands for. */
  readonly family: RegExp;
  /** Matches opcodes that its disassembler knows, and that are left out all the same. */
  readonly lacks?: RegExp;
  /** Matches pseudos that LLVM maps to opcodes with other operands. */
  readonly mismatched?: RegExp;
}

export interface CandidateOperand extends RawOperand {
  readonly name: string;
  readonly samples: ClassSamples | undefined;
}

/** One real opcode. */
export interface Candidate {
  readonly cpu: Cpu;
  readonly opcode: number;
  /** The names by which MIR asks for it, the plainest first. */
  readonly keys: readonly string[];
  readonly hasPseudo: boolean;
  readonly form: Form;
  readonly extension: "dpp" | "dpp8" | "sdwa" | "";
  readonly operands: readonly CandidateOperand[];
  is(trait: Trait): boolean;
}

/** What the prober says of one instruction. */
export interface Shown {
  readonly dwords: number[];
  readonly decodedAs: number;
  readonly text: string;
}

const PSEUDO_FLAG = 3;
const REGISTER_TYPE = 2;
const SOURCE_TYPE = 13;

/** The first of these traits that an opcode has gives its form. */
const FORMS: readonly (readonly [Trait, Form])[] = [
  ...(["MIMG", "VIMAGE", "VSAMPLE"] as const).map((trait) => [trait, "IMAGE"] as const),
  ...(["VINTERP", "VOP3P", "VOP3", "VOP1", "VOP2", "VOPC", "VINTRP", "LDSDIR", "EXP"] as const).map(same),
  ...(["SOP1", "SOP2", "SOPC", "SOPK", "SOPP", "SMEM", "DS", "FLAT", "MUBUF", "MTBUF"] as const).map(same),
];

function same(trait: Trait & Form): readonly [Trait, Form] {
  return [trait, trait];
}

/** Opcodes that only LLVM's assembler uses, to spell another in a second way. */
const RESPELLING = /_pad_s_nop|_dpp8?_w(32|64)_/;
/** Opcodes that `llvm-mc` refuses, or that it cannot tell from a shorter form. */
const UNWRITABLE = /^BUFFER_STORE\w*_TFE_|^V_(NOP|CLREXCP|PIPEFLUSH)_(e64|dpp|sdwa)|^V_MOVRELS\w*_sdwa/;
/** gfx9 has two encodings of a scalar load by a register. llc writes this one, and `llvm-mc` the other. */
const SECOND_ENCODING = "_alt_gfx9";
const BARE_SCRATCH = /^SCRATCH_\w+_ST_/;
const SIXTEEN_BIT_VARIANT = /_(t|fake)16_/;

export function show(cpu: Cpu, instructions: readonly (readonly [Candidate, readonly string[]])[]): Shown[] {
  const requests = instructions.map(([{ opcode }, operands]) => `show ${opcode} ${operands.join(" ")}`);
  return probeEncoder(TRIPLE, cpu.name, requests)
    .slice(0, requests.length)
    .map((line) => {
      const [hex, decodedAs, ...text] = line.split("|");
      const bytes = Buffer.from(hex, "hex");
      const dwords = Array.from({ length: bytes.length / 4 }, (_, index) => bytes.readUInt32LE(index * 4));
      return { dwords, decodedAs: Number(decodedAs), text: text.join("|").trim() };
    });
}

/** The simplest operands that make an instruction: first registers, and zeros where zero is allowed. */
export function plainOperands(candidate: Candidate): string[] {
  return candidate.operands.map(({ name, samples }) =>
    samples ? samples.probes[0].operand : `i${plainNumber(candidate, name)}`,
  );
}

export function plainNumber(candidate: Candidate, name: string): number {
  if (name === "fi" && candidate.extension === "dpp8") return DPP8_CODE;
  return Number(name === "dmask" || (name === "cpol" && candidate.is("atomicWithReturn")));
}

export interface Sources {
  readonly machine: RawMachine;
  readonly names: ReadonlyMap<number | undefined, string>;
  readonly samples: RegisterSamples;
}

/** The opcodes whose plain sample the CPU's disassembler takes for the same instruction. */
export function candidatesOf(sources: Sources, cpu: Cpu, subtarget: RawSubtarget): Candidate[] {
  const { opcodes } = sources.machine;
  const pseudos = new Map<number, number[]>();
  const numbers = new Map(opcodes.map(({ name }, opcode) => [name, opcode]));
  subtarget.encodings?.forEach((given, opcode) => {
    if (given < 0 || given === opcode || cpu.mismatched?.test(opcodes[opcode].name)) return;
    const real = numbers.get(opcodes[given].name.replace(SECOND_ENCODING, "_vi")) ?? given;
    pseudos.set(real, [...(pseudos.get(real) ?? []), opcode]);
  });
  const isLeftOut = (name: string): boolean =>
    (BARE_SCRATCH.test(name) && !cpu.processor.addressing.hasBareScratchOffset) ||
    RESPELLING.test(name) ||
    UNWRITABLE.test(name) ||
    cpu.lacks?.test(name) === true;
  const all = opcodes.flatMap(({ name, flags }, opcode) =>
    !isLeftOut(name) && (pseudos.has(opcode) || (cpu.family.test(name) && !hasBit(flags, PSEUDO_FLAG)))
      ? [describe(sources, cpu, subtarget, opcode, pseudos.get(opcode) ?? [])]
      : [],
  );
  const shown = show(
    cpu,
    all.map((candidate) => [candidate, plainOperands(candidate)]),
  );
  const mnemonics = new Map(all.map(({ opcode }, index) => [opcode, shown[index].text.split(/\s/)[0]]));
  const taken = new Set<string>();
  return all.filter(({ opcode, keys, hasPseudo, form }, index) => {
    const { decodedAs } = shown[index];
    const mayDiffer = hasPseudo || form === "IMAGE" || SIXTEEN_BIT_VARIANT.test(keys[0]);
    // gfx942 shares some encodings with an opcode of gfx90a, which is the one that LLVM decodes.
    const twin = numbers.get(opcodes[opcode].name.replace(/_gfx940$/, "_vi")) ?? opcode;
    const isKnown =
      decodedAs === opcode ||
      (hasPseudo && decodedAs === twin) ||
      (mayDiffer && mnemonics.get(decodedAs) === mnemonics.get(opcode));
    if (!isKnown || taken.has(keys[0])) return false;
    taken.add(keys[0]);
    return true;
  });
}

function describe(
  { machine, names, samples }: Sources,
  cpu: Cpu,
  { modeClasses }: RawSubtarget,
  opcode: number,
  pseudos: readonly number[],
): Candidate {
  const { name, operands, targetFlags } = machine.opcodes[opcode];
  const is = (trait: Trait): boolean => hasBit(targetFlags, TRAIT_BITS[trait]);
  const pseudoOperands = pseudos.length > 0 ? machine.opcodes[pseudos[0]].operands : [];
  const keys = pseudos.map((pseudo) => machine.opcodes[pseudo].name).sort((a, b) => a.length - b.length);
  const form = name.startsWith("V_DUAL_")
    ? "VOPD"
    : (FORMS.find(([trait]) => is(trait))?.[1] ?? shortForm(name));
  const known = operands.map(
    ({ nameId }, index) => names.get(nameId) ?? names.get(pseudoOperands.at(index)?.nameId),
  );
  return {
    cpu,
    opcode,
    keys: keys.length > 0 ? keys : [encodingKey(name, operands.length)],
    hasPseudo: keys.length > 0,
    form,
    extension: name.includes("_dpp8") ? "dpp8" : is("DPP") ? "dpp" : is("SDWA") ? "sdwa" : "",
    operands: operands.map((operand, index) => {
      const number = operand.byMode ? modeClasses[operand.class] : operand.class;
      return {
        ...operand,
        // One result is declared as a source, though it cannot be a constant.
        type: known[index] === "sdst" && operand.type === SOURCE_TYPE ? REGISTER_TYPE : operand.type,
        name: operandName(form, known, index, operand),
        samples: number < 0 ? undefined : samples.of(number),
      };
    }),
    is,
  };
}

/** SDWA and DPP opcodes do not all say which short form they extend, and it matters to nothing here. */
function shortForm(name: string): Form {
  return name.startsWith("V_CMP") ? "VOPC" : "VOP2";
}

const INTERPOLATION_OPERANDS = ["src0", "attr", "attrchan"];

function operandName(
  form: Form,
  known: readonly (string | undefined)[],
  index: number,
  { tiedTo }: RawOperand,
): string {
  const name = known[index];
  if (name === "imm" && form === "VOPD") return index < known.indexOf("src0Y") ? "immX" : "immY";
  if (name !== undefined) return name === "rsrc" ? "srsrc" : name;
  if (tiedTo >= 0) return "tied";
  if (form === "VINTRP") return index === 0 ? "vdst" : INTERPOLATION_OPERANDS[index + 3 - known.length];
  return `operand${index}`;
}
