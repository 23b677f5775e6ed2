/**
 * Makes a machine instruction from an encoding and its operands. Every instruction passes through here,
 * whether lowered, assembled or decoded, so no value is ever cut to fit its field.
 */
import { DWORD_BYTES } from "../mir/registers.ts";
import { invalid, type CompileError } from "@wavesmith/diagnostics";
import { scalarsRead } from "./constant-bus.ts";
import { constantCode, LITERAL_CODE, literalDword } from "./constants.ts";
import { fieldIndex, NONE, place, type Layout, type Encoding, type Field, type Isa } from "./encodings.ts";
import { Accepts, Code, DPP8_CODE, DPP8_FETCH_INACTIVE_CODE, SourceModifier } from "./format.ts";
import { Scalar, type Expression, type MachineInstruction, type MachineOperand } from "./model.ts";
import { pairingObjection } from "./pairs.ts";
import { objectionTo, registerCode, registerName } from "./registers.ts";

export const SDWA_MASK_IS_SGPR = 0x80;

/** An instruction whose operands do not suit it. */
export function misfit({ mnemonic }: Encoding, reason: string): CompileError {
  return invalid({ message: `${mnemonic} cannot be encoded: ${reason}` });
}

/** The instruction, or why there is none. */
export function tryBuild(
  encoding: Encoding,
  operands: readonly MachineOperand[],
  isa: Isa,
): MachineInstruction | string {
  const { base, layout } = encoding;
  const words: number[] = [];
  for (let at = 0; at < base.length; at++) words.push(0);
  let literal: number | Expression | undefined;
  let branch: Expression | undefined;
  for (let index = 0; index < operands.length; index++) {
    const field = layout.fields[index];
    const operand = operands[index];
    // Most operands are modifiers and flags that are off.
    if (operand === undefined || (operand === 0 && (field.kind === "modifiers" || field.kind === "unsigned")))
      continue;
    const code = codeOf(operand, field, isa);
    if (typeof code === "string") return code;
    place(words, field, code);
    if (typeof operand === "number") continue;
    if (operand.kind === "register") {
      if (operand.half === "low" && selectsHighHalf(layout, operands, index))
        return `op_sel disagrees with ${field.name}`;
      continue;
    }
    if (operand.kind === "block") branch = operand;
    if (code !== LITERAL_CODE) continue;
    const own = operand.kind === "constant" ? literalDword(operand, field.type) : operand;
    if (literal !== undefined && literal !== own) return "it has room for only one literal";
    literal = own;
  }
  const objection = combinationObjection(encoding, operands, literal !== undefined, isa);
  if (objection !== undefined) return objection;
  for (let at = 0; at < words.length; at++) words[at] = (words[at] ^ base[at]) >>> 0;
  if (literal !== undefined) words.push(typeof literal === "number" ? literal : 0);
  const fixup = typeof literal === "object" ? literal : branch;
  return { encoding: encoding.index, operands, size: words.length * DWORD_BYTES, words, fixup };
}

/** Outside VOP3P, the first source's modifiers also say which half of the result is written. */
export function selectsHighHalf(layout: Layout, operands: readonly MachineOperand[], index: number): boolean {
  const isResult = layout.fields[index].name === "vdst" && layout.form !== "VOP3P";
  const modifiers = isResult ? fieldIndex(layout, "src0_modifiers") : layout.modifiersOf[index];
  const bit = isResult ? SourceModifier.DstOpSel : SourceModifier.OpSel;
  return modifiers !== NONE && (Number(operands[modifiers]) & bit) !== 0;
}

/** The number that the field places, or why it cannot hold the operand. */
function codeOf(operand: NonNullable<MachineOperand>, field: Field, isa: Isa): number | string {
  const { kind, name } = field;
  if (typeof operand === "number") return fits(operand, field) ? operand : `${name} cannot be ${operand}`;
  if (operand.kind === "register") {
    const objection = objectionTo(operand, field, isa);
    if (objection !== undefined) return `${name} is ${registerName(operand, isa)}, which ${objection}`;
    const code = registerCode(operand, isa);
    if (kind === "sdwa-mask") return code === Scalar.Vcc ? 0 : code | SDWA_MASK_IS_SGPR;
    const unplaced = code & ~field.placed;
    const isCut = operand.bank === "special" ? unplaced !== 0 : (unplaced & Code.HighHalf) !== 0;
    return isCut ? `${name} cannot be ${registerName(operand, isa)}` : code;
  }
  if (operand.kind === "block") return kind === "branch" ? 0 : `${name} cannot be a block`;
  if (kind === "literal") return LITERAL_CODE;
  if (kind !== "source") return `${name} cannot be a constant`;
  if (operand.kind === "constant" && !operand.isLiteral)
    return constantCode(operand.low, operand.high, field.type);
  return field.accepts & Accepts.Literal ? LITERAL_CODE : `${name} cannot be a literal`;
}

function fits(value: number, { kind, placed, implied }: Field): boolean {
  const half = (placed + 1) / 2;
  switch (kind) {
    case "signed":
      return value >= -half && value < half;
    case "bits":
    case "branch":
      return value >= -half && value <= placed;
    case "unsigned":
    case "modifiers":
      return value === (value & (placed | implied));
    default:
      return false;
  }
}

function combinationObjection(
  encoding: Encoding,
  operands: readonly MachineOperand[],
  hasLiteral: boolean,
  isa: Isa,
): string | undefined {
  const { layout, bus } = encoding;
  if (!bus) return undefined;
  if (layout.extension === "dpp8") {
    const marker = operands[operands.length - 1];
    if (marker !== DPP8_CODE && marker !== DPP8_FETCH_INACTIVE_CODE) return "fi is neither on nor off";
  }
  if (scalarsRead(bus, operands) + Number(hasLiteral) > bus.width)
    return "it reads more scalar registers and literals than the constant bus carries";
  if (encoding.operation.endsWith("F8F6F4")) return formatObjection(layout, operands);
  return layout.form === "VOPD" ? pairingObjection(encoding, operands, isa) : undefined;
}

/** The dwords of a matrix in each format that `cbsz` and `blgp` can name: fp8, bf8, fp6, bf6 and fp4. */
const FORMAT_DWORDS = [8, 8, 6, 6, 4];

/** Opcodes that differ only in the widths of their matrices have the same bits, so the formats must tell them apart. */
function formatObjection(layout: Layout, operands: readonly MachineOperand[]): string | undefined {
  const suits = (source: string, format: string): boolean =>
    layout.fields[fieldIndex(layout, source)].dwords ===
    FORMAT_DWORDS[Number(operands[fieldIndex(layout, format)])];
  return suits("src0", "cbsz") && suits("src1", "blgp")
    ? undefined
    : "its matrices are not as wide as cbsz and blgp say";
}
