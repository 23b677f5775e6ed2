/** Restates a machine instruction in terms that are the same on every CPU and in every form. */
import { selectsHighHalf } from "./build.ts";
import { isNarrow } from "./constants.ts";
import { DWORD_BITS, NONE, type Encoding, type Field, type Layout, type Isa } from "./encodings.ts";
import { DPP8_FETCH_INACTIVE_CODE, IMAGE_DWORDS, SourceModifier } from "./format.ts";
import {
  Scalar,
  type DecodedInstruction,
  type DecodedOperand,
  type MachineInstruction,
  type MachineOperand,
} from "./model.ts";
import { machineRegister } from "./registers.ts";

type Value = DecodedOperand["value"];
type Operands = Record<string, DecodedOperand | undefined>;

const HALF_BITS = 16;
/** MIR has these for what a register held before, which the register itself tells. */
const PREVIOUS_VALUES = new Set(["old", "vdst_in", "sdst_in", "tied"]);

export function meaningOf(machine: MachineInstruction, encoding: Encoding, isa: Isa): DecodedInstruction {
  const { layout, operation } = encoding;
  const { form, extension } = layout;
  const operands = operandsOf(machine, layout);
  const fields = fieldsOf(machine, layout);
  const vcc = decoded(machineRegister("sgpr", Scalar.Vcc, isa.waveSize / DWORD_BITS), isa.waveSize, 0);
  const whole = {
    size: machine.size,
    operation,
    form,
    extension,
    operands,
    fields,
    second: undefined,
    machine,
  };
  if (form === "VOPD") {
    const [x, y] = operation.split("+").map((name, index) => ({
      ...whole,
      operation: name,
      operands: operandsOfHalf(operands, "XY"[index], name === "V_CNDMASK_B32" ? vcc : undefined),
    }));
    return { ...x, second: y };
  }
  if (layout.writesVcc) operands.sdst = vcc;
  if (layout.readsVcc) operands.src2 = vcc;
  return whole;
}

function operandsOfHalf(operands: Operands, suffix: string, condition: DecodedOperand | undefined): Operands {
  const own = Object.entries(operands).filter(([name]) => name.endsWith(suffix));
  const half: Operands = Object.fromEntries(own.map(([name, operand]) => [name.slice(0, -1), operand]));
  return condition ? { ...half, src2: condition } : half;
}

function operandsOf(machine: MachineInstruction, layout: Layout): Operands {
  const operands: Operands = {};
  layout.fields.forEach((field, index) => {
    const value = machine.operands[field.kind === "unused" ? twinOf(layout, index) : index];
    if (!isValue(value) || PREVIOUS_VALUES.has(field.name)) return;
    operands[field.name] = decoded(value, bitsOf(field, value), modifiersOf(machine, layout, index));
  });
  return operands;
}

/** The field that an unused one is tied with. */
function twinOf({ fields }: Layout, index: number): number {
  const { tiedTo } = fields[index];
  return tiedTo === NONE ? fields.findIndex((field) => field.tiedTo === index) : tiedTo;
}

function isValue(operand: MachineOperand): operand is Value {
  return typeof operand === "object" && (operand.kind === "register" || operand.kind === "constant");
}

function bitsOf({ type, dwords }: Field, value: Value): number {
  if (isNarrow(type) || (value.kind === "register" && value.half)) return HALF_BITS;
  return DWORD_BITS * (dwords === IMAGE_DWORDS && value.kind === "register" ? value.dwords : dwords);
}

/** `SourceModifier` bits, with `NEG_HI` apart. */
function modifiersOf({ operands }: MachineInstruction, layout: Layout, index: number): number {
  const own = layout.modifiersOf[index];
  if (own === NONE) return selectsHighHalf(layout, operands, index) ? SourceModifier.OpSel : 0;
  const bits = Number(operands[own]) & (layout.form === "VOP3P" ? ~0 : ~SourceModifier.DstOpSel);
  return bits & layout.listed[own] & SourceModifier.NegHi ? (bits ^ SourceModifier.NegHi) | NEG_HI : bits;
}

/** Tells `neg_hi` from `abs`, with which it shares a bit. */
const NEG_HI = 1 << 8;

function decoded(value: Value, bits: number, modifiers: number): DecodedOperand {
  return {
    value,
    bits,
    neg: (modifiers & SourceModifier.Neg) !== 0,
    abs: (modifiers & SourceModifier.Abs) !== 0,
    sext: (modifiers & SourceModifier.Sext) !== 0,
    opSel: (modifiers & SourceModifier.OpSel) !== 0 || (value.kind === "register" && value.half === "high"),
    opSelHi: (modifiers & SourceModifier.OpSelHi) !== 0,
    negHi: (modifiers & NEG_HI) !== 0,
  };
}

function fieldsOf({ operands }: MachineInstruction, layout: Layout): Record<string, number> {
  const fields: Record<string, number> = {};
  layout.fields.forEach(({ name, kind }, index) => {
    const value = operands[index];
    if (typeof value === "number" && kind !== "modifiers") fields[name] = value;
  });
  for (const modifier of layout.modifiers) if (modifier.kind === "word") fields[modifier.word] = 1;
  if (layout.extension === "dpp8") fields.fi = Number(fields.fi === DPP8_FETCH_INACTIVE_CODE);
  return fields;
}
