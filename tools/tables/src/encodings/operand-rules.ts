/** What probing cannot tell: LLVM's encoder takes any value, so the ranges come from the ISA manuals. */
import type { FieldKind, ValueType } from "../../../../packages/amdgpu-machine/src/isa/format.ts";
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
  if (found === "splat16" && cpu.generation < 11) return "v2f16";
  return found === "-" ? undefined : found;
}

export function literalFits({ form, extension, cpu }: Candidate, type: number): boolean {
  const isLong = form === "VOP3" || form === "VOP3P";
  const index = type - FIRST_SOURCE_TYPE;
  return index >= 0 && index < LITERAL_SOURCES.length && extension === "" && (!isLong || cpu.generation > 9);
}

/** Whether the operand takes less than its class says: DPP's second source, on gfx11. */
export function takesOnlyVgprs({ cpu, extension }: Candidate, name: string): boolean {
  return cpu.generation === 11 && extension !== "" && name === "src1";
}

function hasSignedOffset(candidate: Candidate): boolean {
  const { form, cpu, keys } = candidate;
  if (form === "SMEM") return !keys[0].includes("BUFFER");
  return (
    form === "FLAT" && (cpu.generation >= 12 || candidate.is("flatGlobal") || candidate.is("flatScratch"))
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
  if (name === "gds" && cpu.name === "gfx942") return 0;
  if (name === "cpol") return cachePolicyBits(candidate);
  if (name !== "offset" || form === "DS" || hasSignedOffset(candidate)) return ALL_BITS;
  return lowBits(cpu.generation >= 12 ? 23 : form === "SMEM" ? 20 : 12);
}

function cachePolicyBits(candidate: Candidate): number {
  const { cpu, form } = candidate;
  const isScalar = form === "SMEM";
  const gfx9 = isScalar ? 0b1 : cpu.name === "gfx942" ? 0b10011 : 0b11;
  const bits = cpu.generation >= 12 ? 0b11111 : cpu.generation === 11 ? (isScalar ? 0b101 : 0b111) : gfx9;
  // An atomic's first bit says whether it returns, which makes it another opcode.
  return candidate.is("atomicWithReturn") || candidate.is("atomicWithoutReturn") ? bits & ~1 : bits;
}
