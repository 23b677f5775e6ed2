/**
 * Vector instructions that fit a short form. Such a form has no modifiers, takes only a VGPR as its
 * second source, and has `vcc` as its carry, condition or result of comparison.
 */
import {
  constantOf,
  NO_OPERAND,
  nullMask,
  type AmdgpuOpcode,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import {
  immediate,
  NOT_TIED,
  physical,
  RegisterFlag,
  withOperands,
  type Instruction,
  type Operand,
  type OperandDescription,
} from "@wavesmith/mir-core";
import { commuted, supported } from "./commute.ts";
import { isInline, literalOf, reversed } from "./literals.ts";
import { firstOf, type Rule } from "./rule.ts";

/** For each operand of a short form that is not the long one's of the same name, the name of that which it is. */
type Renaming = Readonly<Record<string, string | undefined>>;

const EXCHANGED: Renaming = { src0: "src1", src1: "src0" };

/** The forms of a multiply-add with a literal addend, with a literal factor, and that accumulate. */
const MULTIPLY_ADDS = new Map([
  ["V_FMA_F32_e64", ["V_FMAAK_F32", "V_FMAMK_F32", "V_FMAC_F32_e32"]],
  ["V_MAD_F32_e64", ["V_MADAK_F32", "V_MADMK_F32", ""]],
  ["V_FMA_F16_gfx9_e64", ["V_FMAAK_F16", "V_FMAMK_F16", ""]],
  ["V_FMA_F64_e64", ["", "", "V_FMAC_F64_e32"]],
  ["V_FMA_F16_gfx9_t16_e64", ["V_FMAAK_F16_t16", "V_FMAMK_F16_t16", ""]],
  ["V_FMA_F16_gfx9_fake16_e64", ["V_FMAAK_F16_fake16", "V_FMAMK_F16_fake16", ""]],
]);

export function vectorRule(target: AmdgpuTarget, opcode: AmdgpuOpcode): Rule | undefined {
  if (opcode.name === "V_MOV_B32_e32") return shortMove;
  if (!opcode.is("VOP3") || opcode.is("DPP")) return undefined;
  const form = (name: string | undefined, renaming: Renaming = {}): Rule | undefined => {
    const short = supported(target, name);
    return short && shortForm(target, opcode, short, renaming);
  };
  const [addend, factor, accumulate] = MULTIPLY_ADDS.get(opcode.name) ?? [];
  const shortened = firstOf(
    form(opcode.related("e32")),
    form(commuted(target, opcode)?.related("e32"), EXCHANGED),
    form(accumulate),
    form(accumulate, EXCHANGED),
    form(addend, { imm: "src2" }),
    form(addend, { ...EXCHANGED, imm: "src2" }),
    form(factor, { imm: "src1", src1: "src2" }),
    form(factor, { src0: "src1", imm: "src0", src1: "src2" }),
    unusedCarry(target, opcode),
  );
  if (opcode.name !== "V_MOV_B32_e64") return shortened;
  return (instruction) => {
    const move = shortened?.(instruction);
    return move && (shortMove(move) ?? move);
  };
}

function shortMove(instruction: Instruction): Instruction | undefined {
  const { operands } = instruction;
  const value = literalOf(operands[1]);
  if (value === undefined) return undefined;
  if (isInline(~value))
    return withOperands(instruction, operands.with(1, immediate(~value)), "V_NOT_B32_e32");
  const mirrored = reversed(value);
  return isInline(mirrored)
    ? withOperands(instruction, operands.with(1, immediate(mirrored)), "V_BFREV_B32_e32")
    : undefined;
}

function shortForm(
  target: AmdgpuTarget,
  long: AmdgpuOpcode,
  short: AmdgpuOpcode,
  renaming: Renaming,
): Rule | undefined {
  const kept = short.operands.map(({ name = "" }) =>
    long.operands.findIndex((each) => each.name === (renaming[name] ?? name)),
  );
  if (kept.includes(NO_OPERAND)) return undefined;
  const dropped = [...long.operands.keys()].filter((index) => !kept.includes(index));
  const zeros = dropped.filter((index) => !long.operands[index].class);
  const masks = dropped.filter((index) => long.operands[index].class);
  const namesVcc = [...short.implicitDefs, ...short.implicitUses].filter(
    ({ unit }) => unit === target.vcc.unit,
  );
  if (masks.length !== namesVcc.length) return undefined;
  const literalType = short.name.includes("F16") ? "f16" : "b32";
  const fits = (operands: readonly Operand[], at: number): boolean => {
    const operand = operands[kept[at]];
    const description = short.operands[at];
    if (description.name !== "imm") return suits(operand, description, operands[0]);
    return operand.kind === "immediate" && constantOf(operand.value, literalType)?.isLiteral === true;
  };
  return (instruction) => {
    const { operands } = instruction;
    for (let at = kept.length - 1; at >= 0; at--) if (!fits(operands, at)) return undefined;
    for (let at = 0; at < zeros.length; at++) if (!isZero(operands[zeros[at]])) return undefined;
    const shorter: Operand[] = [];
    for (let at = 0; at < kept.length; at++) shorter.push(operands[kept[at]]);
    for (let at = 0; at < masks.length; at++) {
      const mask = operands[masks[at]];
      if (mask.kind !== "physical" || mask.register !== target.vcc) return undefined;
      shorter.push(physical(mask.register, (mask.flags | RegisterFlag.Implicit) & ~RegisterFlag.Renamable));
    }
    for (let at = long.operands.length; at < operands.length; at++) shorter.push(operands[at]);
    return withOperands(instruction, shorter, short.name);
  };
}

function suits(operand: Operand, description: OperandDescription, result: Operand): boolean {
  if (operand.kind !== "physical") return description.type === "source" && description.tiedTo === NOT_TIED;
  if (description.tiedTo !== NOT_TIED)
    return result.kind === "physical" && result.register === operand.register;
  return description.class?.has(operand.register) === true;
}

function isZero(operand: Operand): boolean {
  return operand.kind === "immediate" && operand.value === 0;
}

/** A carry that nothing reads is thrown away, which spares the waits that writing an SGPR can need. */
function unusedCarry(target: AmdgpuTarget, opcode: AmdgpuOpcode): Rule | undefined {
  const index = opcode.operandIndex("sdst");
  if (!target.code.encoding.discardsCarries || index !== 1) return undefined;
  const nowhere = nullMask(target);
  if (!opcode.operands[index].class?.has(nowhere)) return undefined;
  return (instruction) => {
    const carry = instruction.operands[index];
    if (carry.kind !== "physical" || !(carry.flags & RegisterFlag.Dead) || carry.register === nowhere)
      return undefined;
    return withOperands(instruction, instruction.operands.with(index, physical(nowhere, RegisterFlag.Def)));
  };
}
