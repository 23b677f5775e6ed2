/**
 * Makes a machine instruction from an encoding and its operands. Every instruction passes through here,
 * whether lowered, assembled or decoded, so no value is ever cut to fit its field.
 */
import { invalid, type CompileError } from "@wavesmith/diagnostics";
import { constantCode, LITERAL_CODE, literalDword } from "./constants.ts";
import {
  DWORD_BITS,
  DWORD_BYTES,
  fieldIndex,
  NONE,
  place,
  type Layout,
  type Encoding,
  type Field,
  type Processor,
} from "./encodings.ts";
import { Accepts, Code, DPP8_CODE, DPP8_FETCH_INACTIVE_CODE, SourceModifier } from "./format.ts";
import {
  Scalar,
  Special,
  type Expression,
  type MachineInstruction,
  type MachineOperand,
  type MachineRegister,
} from "./model.ts";
import { pairingObjection } from "./pairs.ts";
import { objectionTo, registerCode, registerName } from "./registers.ts";

export const SDWA_MASK_IS_SGPR = 0x80;

const LANE_OPERAND = 2;
const SHIFTS_64 = new Set(["V_LSHLREV_B64", "V_LSHRREV_B64", "V_ASHRREV_I64"]);
const READS_VCC_UNSPELLED = new Set(["V_DIV_FMAS_F32", "V_DIV_FMAS_F64"]);

/** An instruction whose operands do not suit it. */
export function misfit({ mnemonic }: Encoding, reason: string): CompileError {
  return invalid({ message: `${mnemonic} cannot be encoded: ${reason}` });
}

/** The instruction, or why there is none. */
export function tryBuild(
  encoding: Encoding,
  operands: readonly MachineOperand[],
  processor: Processor,
): MachineInstruction | string {
  const { base, layout } = encoding;
  const words = base.map(zero);
  let literal: number | Expression | undefined;
  let branch: Expression | undefined;
  for (let index = 0; index < operands.length; index++) {
    const field = layout.fields[index];
    const operand = operands[index];
    if (operand === undefined) continue;
    const code = codeOf(operand, field, processor);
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
  const objection = combinationObjection(encoding, operands, literal !== undefined, processor);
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

function zero(): number {
  return 0;
}

/** The number that the field places, or why it cannot hold the operand. */
function codeOf(operand: NonNullable<MachineOperand>, field: Field, processor: Processor): number | string {
  const { kind, name } = field;
  if (typeof operand === "number") return fits(operand, field) ? operand : `${name} cannot be ${operand}`;
  if (operand.kind === "register") {
    const objection = objectionTo(operand, field, processor);
    if (objection !== undefined) return `${name} is ${registerName(operand, processor)}, which ${objection}`;
    const code = registerCode(operand, processor);
    if (kind === "sdwa-mask") return code === Scalar.Vcc ? 0 : code | SDWA_MASK_IS_SGPR;
    const unplaced = code & ~field.placed;
    const isCut = operand.bank === "special" ? unplaced !== 0 : (unplaced & Code.HighHalf) !== 0;
    return isCut ? `${name} cannot be ${registerName(operand, processor)}` : code;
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
  processor: Processor,
): string | undefined {
  const { layout, operation } = encoding;
  if (!operation.startsWith("V_")) return undefined;
  if (layout.extension === "dpp8") {
    const marker = operands[operands.length - 1];
    if (marker !== DPP8_CODE && marker !== DPP8_FETCH_INACTIVE_CODE) return "fi is neither on nor off";
  }
  const limit = scalarLimit(operation, processor);
  if (scalarsRead(encoding, operands, processor) + Number(hasLiteral) > limit)
    return `it may read only ${limit === 1 ? "one scalar value" : "two scalar values"}`;
  return layout.form === "VOPD" ? pairingObjection(encoding, operands, processor) : undefined;
}

/** How many SGPRs and literals a vector instruction may read: the width of the constant bus. */
function scalarLimit(operation: string, { generation }: Processor): number {
  return generation > 9 && !SHIFTS_64.has(operation) ? 2 : 1;
}

/** Registers that overlap count as two, unless they are the same. The count stops at 3. */
function scalarsRead(
  encoding: Encoding,
  operands: readonly MachineOperand[],
  { waveSize }: Processor,
): number {
  const { layout, operation } = encoding;
  const readsVcc = layout.readsVcc || READS_VCC_UNSPELLED.has(operation);
  let first = readsVcc ? identity(Scalar.Vcc, waveSize / DWORD_BITS) : NONE;
  let second = NONE;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (typeof operand !== "object" || operand.kind !== "register" || !usesBus(operand)) continue;
    // The number of a lane travels apart if it is in m0.
    if (operand.index === Scalar.M0 && index === LANE_OPERAND && operation === "V_WRITELANE_B32") continue;
    const own = identity(operand.index, operand.dwords);
    if (own === first || own === second || !layout.fields[index].name.startsWith("src")) continue;
    if (second !== NONE) return 3;
    if (first === NONE) first = own;
    else second = own;
  }
  const hasCondition = layout.form === "VOPD" && operation.includes("CNDMASK");
  return Number(first !== NONE) + Number(second !== NONE) + Number(hasCondition);
}

function identity(index: number, dwords: number): number {
  return (index << 8) | dwords;
}

function usesBus({ bank, index }: MachineRegister): boolean {
  return bank === "sgpr" || (bank === "special" && index !== Special.Null);
}
