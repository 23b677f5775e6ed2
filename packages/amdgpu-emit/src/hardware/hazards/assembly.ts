/** Inline assembly is not decoded here. It counts as every kind of instruction that its text could hold. */
import type { Instruction } from "@wavesmith/mir-core";
import { Kind, type Facts } from "../facts.ts";
import type { InstructionRecord } from "./recent.ts";

const KINDS_BY_TEXT: readonly (readonly [RegExp, number])[] = [
  [/\bs_/i, Kind.Salu],
  [/\bv_/i, Kind.Valu],
  [/\b(buffer|tbuffer|image|flat|global|scratch)_/i, Kind.Vmem],
  [/\bds_/i, Kind.Ds],
  [/\bv_(s_)?(exp|log|rcp|rsq|sqrt|sin|cos)_/i, Kind.Trans],
  [/dpp|\brow_|quad_perm|\bwave_(sh|ro)/i, Kind.Dpp],
  [/\bv_dot/i, Kind.Dot],
  [/\bv_s?mfma/i, Kind.Mfma],
  [/\bv_accvgpr_(read|write)/i, Kind.AgprCopy],
  [/\bv_s?wmma/i, Kind.Wmma],
  [/\bv_(read|readfirst|write)lane/i, Kind.OneLane],
  [/\bv_permlane/i, Kind.Permlane],
  [/\bv_div_fmas/i, Kind.DivFmas | Kind.MaskReader],
  [/\bv_(cndmask|addc|subb|\w+_co_ci)/i, Kind.MaskReader],
  [/\bs_setreg/i, Kind.SetReg],
  [/\bs_(getreg|rfe)/i, Kind.GetReg],
  [/movrel|sendmsg|ttracedata|addtid|interp|gws|[gl]ds/i, Kind.EarlyM0],
];

/** Data among the code may be any instruction. */
const RAW_WORDS = /\.(?:long|int|quad|[48]byte|fill)\b/i;

export function assemblyText({ operands }: Instruction): string {
  return operands[0].kind === "external" ? operands[0].name : "";
}

/** An instruction's `Kind` bits: its opcode's or, for inline assembly, those of its text. */
export function kindOf(instruction: Instruction, facts: Facts): number {
  if (!(facts.kind & Kind.Asm)) return facts.kind;
  const text = assemblyText(instruction);
  let kind: number = Kind.Asm;
  const isAny = RAW_WORDS.test(text);
  for (const [pattern, bits] of KINDS_BY_TEXT) if (isAny || pattern.test(text)) kind |= bits;
  return kind;
}

/** Whether an instruction has this opcode, or is inline assembly that names it. */
export function mayBe({ instruction, kind }: InstructionRecord, opcode: string): boolean {
  if (!(kind & Kind.Asm)) return instruction.opcode === opcode;
  const text = assemblyText(instruction);
  return RAW_WORDS.test(text) || text.toUpperCase().includes(opcode);
}
