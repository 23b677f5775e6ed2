/** What probing cannot tell: LLVM's encoder takes any value, so the ranges come from the ISA manuals. */
import type { FieldKind, ValueType } from "../../../../packages/amdgpu-machine/src/isa/format.ts";
import { unsignedOffsetBits } from "../../../../packages/amdgpu-machine/src/processors/addressing.ts";
import type { Candidate } from "./candidates.ts";

/** LLVM's numbers for some types of operand. */
export const OperandType = { Branch: 4, Barrier: 37, Literal16: 39, SdwaMask: 46 } as const;

const FIRST_SOURCE_TYPE = 13;
/** From `FIRST_SOURCE_TYPE` on: the sources that take a literal, and then those that do not. */
const LITERAL_SOURCES = "b32 u64 i16 b32 f64 bf16 f16 v2bf16 v2f16 splat16 v2i16 v2f16 b32 b32".split(" ");
const INLINE_SOURCES = "i16 b32 u64 bf16 f16 b32 f64 v2i16 v2bf16 v2f16 b32 - - - b32 b32 f64".split(" ");
const SOURCE_TYPES = [...LITERAL_SOURCES, ...INLINE_SOURCES] as readonly (ValueType | "-" | undefined)[];

export function sourceType({ keys, cpu }: Candidate, type: number): ValueType | undefined {
  const found = SOURCE_TYPES[type - FIRST_SOURCE_TYPE];
  if (found === "u64" && keys[0].includes("_I64")) return "i64";
  if (found === "splat16" && !cpu.rules.splatsPackedConstants) return "v2f16";
  return found === "-" ? undefined : found;
}

export function literalFits({ form, extension, cpu }: Candidate, type: number): boolean {
  const isLong = form === "VOP3" || form === "VOP3P";
  const index = type - FIRST_SOURCE_TYPE;
  return (
    index >= 0 &&
    index < LITERAL_SOURCES.length &&
    extension === "" &&
    (!isLong || cpu.processor.alu.hasLongLiterals)
  );
}

/** Whether the operand takes less than its class says: DPP's second source, on some CPUs. */
export function takesOnlyVgprs({ cpu, extension }: Candidate, name: string): boolean {
  return !cpu.rules.hasScalarDppSource && extension.startsWith("dpp") && name === "src1";
}

export function takesConstants(candidate: Candidate, name: string): boolean {
  const isAddend = candidate.is("MAI") && name === "src2";
  if (isAddend && candidate.cpu.processor.errata.includes("mfma-inline-literal-bug")) return false;
  return !takesOnlyVgprs(candidate, name);
}

function hasSignedOffset(candidate: Candidate): boolean {
  const { form, cpu, keys } = candidate;
  if (form === "SMEM") return !keys[0].includes("BUFFER");
  return (
    form === "FLAT" &&
    (cpu.rules.hasSignedFlatOffset || candidate.is("flatGlobal") || candidate.is("flatScratch"))
  );
}

export function numberKind(candidate: Candidate, name: string): FieldKind {
  if (name === "simm16" || (name === "offset" && candidate.form === "DS")) return "bits";
  return name === "offset" && hasSignedOffset(candidate) ? "signed" : "unsigned";
}

const ALL_BITS = ~0;
const lowBits = (count: number): number => 2 ** count - 1;

/** The bits of a number that the CPU lets an instruction set. */
export function allowedBits(candidate: Candidate, name: string): number {
  const { form, cpu } = candidate;
  if (name === "gds" && !cpu.rules.hasGdsBit) return 0;
  if (name === "cpol") return cachePolicyBits(candidate);
  if (name !== "offset" || form === "DS" || hasSignedOffset(candidate)) return ALL_BITS;
  const kind = form === "SMEM" ? "scalar" : form === "FLAT" ? "flat" : "buffer";
  return lowBits(unsignedOffsetBits(cpu.processor.addressing, kind));
}

function cachePolicyBits(candidate: Candidate): number {
  const { cpu, form } = candidate;
  const bits = cpu.rules.cachePolicyBits[form === "SMEM" ? "scalar" : "vector"];
  // An atomic's first bit says whether it returns, which makes it another opcode.
  return candidate.is("atomicWithReturn") || candidate.is("atomicWithoutReturn") ? bits & ~1 : bits;
}

/** Whether MIR gives an operand that means nothing to the CPU. gfx90a writes its cache back at one scope only. */
export function isIgnored({ cpu, keys }: Candidate, name: string): boolean {
  return cpu.name === "gfx90a" && keys[0] === "BUFFER_WBL2" && name === "cpol";
}
