/** Machine instructions as the text that `llvm-mc` assembles to the same bytes. */
import { quoteOperand } from "./symbol-names.ts";
import { misfit } from "./build.ts";
import { constantText, doubleText, hex } from "./constants.ts";
import {
  NONE,
  type Encoding,
  type EncodingTable,
  type Layout,
  type ListItem,
  type Modifier,
} from "./encodings.ts";
import { byChannel } from "./exports.ts";
import { Accepts, SourceModifier } from "./format.ts";
import { spellingOf, type Spelling } from "./immediates.ts";
import type { Expression, MachineInstruction, MachineOperand, MachineRegister } from "./model.ts";
import { styleNamed } from "./modifiers.ts";
import { registerName } from "./registers.ts";

type BlockLabel = (block: number) => string;
type Operands = readonly MachineOperand[];

export const CHANNELS = "xyzw";

export class Printer {
  private readonly table: EncodingTable;
  private readonly names = new WeakMap<MachineRegister, string>();
  private readonly spellings = new Map<Encoding, (Spelling | undefined)[]>();

  constructor(table: EncodingTable) {
    this.table = table;
  }

  print(instruction: MachineInstruction, blockLabel: BlockLabel): string {
    const encoding = this.table.at(instruction.encoding);
    const { texts, printed, modifiers, form } = encoding.layout;
    const operands = form === "EXP" ? byChannel(instruction.operands) : instruction.operands;
    if (encoding.operation === "S_ENDPGM" && operands[0] === 0) return encoding.mnemonic;
    let text = encoding.mnemonic + texts[0];
    for (let at = 0; at < printed.length; at++)
      text += this.operand(encoding, operands, printed[at], blockLabel) + texts[at + 1];
    for (let at = 0; at < modifiers.length; at++) {
      const word = this.modifier(encoding, operands, modifiers[at]);
      if (word !== "") text += ` ${word}`;
    }
    return text;
  }

  private operand(encoding: Encoding, operands: Operands, index: number, blockLabel: BlockLabel): string {
    const { fields, modifiersOf, listed } = encoding.layout;
    const field = fields[index];
    const operand = operands[index];
    if (operand === undefined) return "off";
    if (typeof operand === "number") {
      if (field.name === "attr") return `attr${operand}.${CHANNELS[Number(operands[index + 1])]}`;
      return this.spelling(encoding, index).print(operand);
    }
    let text: string;
    if (operand.kind === "register") {
      text = this.name(namesFirstDword(encoding) ? { ...operand, dwords: 1 } : operand);
      if (field.accepts & Accepts.Half && operand.bank === "vgpr" && !operand.half) text += ".l";
    } else if (operand.kind !== "constant") text = expressionText(operand, blockLabel);
    else text = field.kind === "literal" ? hex(operand.low) : constantText(operand, field.type);
    const own = modifiersOf[index];
    const bits = own === NONE ? 0 : Number(operands[own]) & ~listed[own];
    if (bits === 0) return text;
    const isDouble = operand.kind === "constant" && operand.isLiteral && field.type === "f64";
    return modified(isDouble ? doubleText(operand) : text, bits, operand.kind === "register");
  }

  private name(register: MachineRegister): string {
    let name = this.names.get(register);
    if (name === undefined) this.names.set(register, (name = registerName(register, this.table.isa)));
    return name;
  }

  private spelling(encoding: Encoding, index: number): Spelling {
    let spellings = this.spellings.get(encoding);
    if (!spellings) this.spellings.set(encoding, (spellings = []));
    return (spellings[index] ??= spellingOf(encoding, encoding.layout.fields[index], this.table.isa));
  }

  private modifier(encoding: Encoding, operands: Operands, modifier: Modifier): string {
    if (modifier.kind === "word") return modifier.word;
    if (modifier.kind === "list") {
      const { name, usual, items } = modifier;
      if (!items.some((item) => item && Number(hasBit(item, operands)) !== usual)) return "";
      const values = items.map((item, at) =>
        Number(
          item
            ? isSet(item, encoding.layout, operands)
            : followsResult(encoding.layout, name, at) && isHigh(operands[0]),
        ),
      );
      return `${name}:[${values.join()}]`;
    }
    const value = Number(operands[modifier.field]);
    const text = styleNamed(modifier.style).print(value, this.table.isa);
    if (text === undefined)
      throw misfit(encoding, `${encoding.layout.fields[modifier.field].name} cannot be ${value}`);
    return text;
  }
}

/** Where tuples are aligned, the data of GWS takes a pair of registers, but is written as the first of them. */
export function namesFirstDword({ operation }: Encoding): boolean {
  return operation.startsWith("DS_GWS_");
}

function modified(text: string, bits: number, isRegister: boolean): string {
  if (bits & SourceModifier.Sext) return `sext(${text})`;
  if (bits & SourceModifier.Abs) return bits & SourceModifier.Neg ? `-|${text}|` : `|${text}|`;
  // A minus sign would become part of a constant.
  return isRegister ? `-${text}` : `neg(${text})`;
}

function hasBit({ field, bit }: ListItem, operands: Operands): boolean {
  return (Number(operands[field]) & bit) !== 0;
}

function isHigh(operand: MachineOperand): boolean {
  return typeof operand === "object" && operand.kind === "register" && operand.half === "high";
}

/** Whether an item that has no bit is the accumulator's `op_sel`, which is the result's. */
export function followsResult({ fields }: Layout, list: string, item: number): boolean {
  return list === "op_sel" && fields.some(({ name, tiedTo }) => name === `src${item}` && tiedTo === 0);
}

/** `op_sel` must agree with a register that is named as a high half. */
function isSet(item: ListItem, { form }: Layout, operands: Operands): boolean {
  const { field, bit } = item;
  const isOfResult = bit === SourceModifier.DstOpSel && form !== "VOP3P";
  const register = bit === SourceModifier.OpSel ? operands[field + 1] : isOfResult ? operands[0] : undefined;
  return hasBit(item, operands) || isHigh(register);
}

function expressionText(expression: Expression, blockLabel: BlockLabel): string {
  if (expression.kind === "block") return blockLabel(expression.block);
  const { name, variant, offset } = expression;
  return `${quoteOperand(name)}${variant ? `@${variant}` : ""}${offset > 0 ? "+" : ""}${offset === 0 ? "" : offset}`;
}
