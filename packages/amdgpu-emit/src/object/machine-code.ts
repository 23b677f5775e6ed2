/** Which of MIR's instructions become machine instructions. */
import {
  amdgpu,
  DWORD_BYTES,
  instructionSet,
  perTarget,
  type AmdgpuFunction,
} from "@wavesmith/amdgpu-machine";
import { CompileError, Refusals } from "@wavesmith/diagnostics";
import { isDebug, isInlineAsm, locate, type Instruction } from "@wavesmith/mir-core";
import { inlineAssemblyText } from "./inline-assembly.ts";

/** They are not marked as meta instructions, but are no code either. */
const MARKERS = new Set(["BUNDLE", "SI_RETURN_TO_EPILOG", "SI_MASKED_UNREACHABLE"]);

export type CodeKind = "none" | "instruction" | "assembly";

const instructionsOf = perTarget(instructionSet);
const kinds = new Map<string, CodeKind>();

/** Whether an opcode gives no code, one machine instruction, or inline assembly. */
export function codeKind(fn: AmdgpuFunction, opcode: string): CodeKind {
  let kind = kinds.get(opcode);
  if (kind === undefined) {
    if (opcode === "INLINEASM" || opcode === "INLINEASM_BR") kind = "assembly";
    else kind = MARKERS.has(opcode) || amdgpu(fn).describe(opcode).isMeta ? "none" : "instruction";
    kinds.set(opcode, kind);
  }
  return kind;
}

export function codeBytes(fn: AmdgpuFunction, instruction: Instruction): number {
  try {
    return measure(fn, instruction);
  } catch (error) {
    // Other statements of inline assembly may be at fault too.
    const all = fn.blocks.flatMap(({ instructions }) => instructions);
    const statements = all.filter(isInlineAsm);
    Refusals.gather((refusals) => refusals.each([instruction, ...statements], (each) => measure(fn, each)));
    throw error;
  }
}

/** A bound on a function's size that is quick to find, if no instruction takes more than `longest` bytes. */
export function mostCodeBytes(fn: AmdgpuFunction, longest: number): number {
  let bytes = 0;
  for (const { instructions, attributes } of fn.blocks) {
    bytes += attributes?.alignment ?? 0;
    for (const each of instructions)
      if (!isDebug(each)) bytes += longest + (isInlineAsm(each) ? codeBytes(fn, each) : 0);
  }
  return bytes;
}

function measure(fn: AmdgpuFunction, instruction: Instruction): number {
  const kind = codeKind(fn, instruction.opcode);
  if (kind === "none") return 0;
  const instructions = instructionsOf(amdgpu(fn));
  try {
    if (kind === "instruction") return instructions.lower(instruction).size;
    return instructions.assemble(inlineAssemblyText(instruction)).reduce((sum, { size }) => sum + size, 0);
  } catch (error) {
    throw located(error, fn, instruction);
  }
}

/** What an instruction's address must be a multiple of. */
export function codeAlignment(fn: AmdgpuFunction, instruction: Instruction): number {
  const text = isInlineAsm(instruction) ? instruction.operands.at(0) : undefined;
  if (text?.kind !== "external" || !/align/i.test(text.name)) return DWORD_BYTES;
  try {
    return instructionsOf(amdgpu(fn))
      .assemble(inlineAssemblyText(instruction))
      .reduce((most, each) => Math.max(most, "encoding" in each ? 0 : (each.alignment ?? 0)), DWORD_BYTES);
  } catch (error) {
    throw located(error, fn, instruction);
  }
}

/** The instruction set does not know where an instruction came from, so its errors are located here. */
export function located(error: unknown, fn: AmdgpuFunction, instruction: Instruction): unknown {
  if (!(error instanceof CompileError)) return error;
  const location = locate(fn, instruction);
  // IR and MIR are valid whatever their inline assembly says, and however large an immediate is.
  return new CompileError(
    error.kind === "invalid" ? "unsupported" : error.kind,
    error.diagnostics.map((each) => ({ ...each, location })),
  );
}
