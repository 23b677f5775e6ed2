/** Reads the words of one line of assembly as the operands of one encoding. */
import { tryBuild } from "./build.ts";
import { constantOf, floatBits, isNarrow, isWide, literalConstant } from "./constants.ts";
import { fieldIndex, NONE, type Encoding, type Field, type Modifier, type Isa } from "./encodings.ts";
import { bySource } from "./exports.ts";
import { Accepts, SourceModifier } from "./format.ts";
import { imageWidths } from "./images.ts";
import { spellingOf } from "./immediates.ts";
import { immediateFor } from "./lower.ts";
import type { MachineInstruction, MachineOperand, SymbolVariant } from "./model.ts";
import { parseInteger, parseList, parseNumber, styleNamed } from "./modifiers.ts";
import { CHANNELS, followsResult, namesFirstDword } from "./print.ts";
import { registerNamed } from "./registers.ts";

/** Why the words are not this instruction. */
export interface Mismatch {
  /** The index of the word at fault; the count of words if the fault is not one word's. */
  readonly word: number;
  readonly reason: string;
}

const FLOAT = /^[-+]?(\d+\.\d*(e[-+]?\d+)?|\.\d+(e[-+]?\d+)?|\d+e[-+]?\d+)$/i;
const SYMBOL = /^([A-Za-z_.$][\w.$]*)@(gotpcrel|(?:rel32|gotpcrel32|abs32)@(?:lo|hi))([-+]\d+)?$/;
const ATTRIBUTE = /^attr(\d+)\.([xyzw])$/;
const WRAPPERS: readonly (readonly [RegExp, number])[] = [
  [/^sext\((.*)\)$/, SourceModifier.Sext],
  [/^neg\((.*)\)$/, SourceModifier.Neg],
  [/^-([a-z|].*)$/, SourceModifier.Neg],
  [/^abs\((.*)\)$/, SourceModifier.Abs],
  [/^\|(.*)\|$/, SourceModifier.Abs],
];

export function match(encoding: Encoding, words: readonly string[], isa: Isa): MachineInstruction | Mismatch {
  return new Matcher(encoding, words, isa).run();
}

class Matcher {
  private readonly encoding: Encoding;
  private readonly words: readonly string[];
  private readonly isa: Isa;
  private readonly operands: MachineOperand[];
  private readonly given = new Set<Modifier>();
  private next = 0;

  constructor(encoding: Encoding, words: readonly string[], isa: Isa) {
    this.encoding = encoding;
    this.words = words;
    this.isa = isa;
    this.operands = encoding.layout.fields.map(({ kind }) => (kind === "unused" ? undefined : 0));
  }

  run(): MachineInstruction | Mismatch {
    const reason = this.readOperands() ?? this.readModifiers() ?? this.fillIn() ?? this.checkImage();
    if (reason !== undefined) return { word: this.next, reason };
    const operands = this.encoding.layout.form === "EXP" ? bySource(this.operands) : this.operands;
    const built = tryBuild(this.encoding, operands, this.isa);
    return typeof built === "string" ? { word: this.words.length, reason: built } : built;
  }

  private readOperands(): string | undefined {
    const { texts, printed } = this.encoding.layout;
    for (const [at, text] of texts.entries()) {
      // The first text starts with the mnemonic's suffix.
      for (const word of (at === 0 ? text.replace(/^\w+/, "") : text).match(/[\w:]+/g) ?? []) {
        if (this.words[this.next] !== word) return `expected ${word}`;
        this.next++;
      }
      const reason = at < printed.length ? this.readOperand(printed[at]) : undefined;
      if (reason !== undefined) return reason;
    }
    return undefined;
  }

  private readOperand(index: number): string | undefined {
    const { layout, operation } = this.encoding;
    const field = layout.fields[index];
    const word = this.words.at(this.next);
    if (word === undefined) return operation === "S_ENDPGM" ? undefined : `${field.name} is missing`;
    const isNumber = ["unsigned", "signed", "bits", "branch"].includes(field.kind);
    if (layout.form === "EXP" && word === "off") this.operands[index] = undefined;
    else if (!(isNumber ? this.readNumber(index, word) : this.readValue(index, word)))
      return `this cannot be ${field.name}`;
    this.next++;
    return undefined;
  }

  private readNumber(index: number, word: string): boolean {
    const field = this.encoding.layout.fields[index];
    if (field.name === "attr") {
      const parts = ATTRIBUTE.exec(word);
      if (parts) this.operands.splice(index, 2, Number(parts[1]), CHANNELS.indexOf(parts[2]));
      return parts !== null;
    }
    const spelling = spellingOf(this.encoding, field, this.isa);
    const text = spelling.takesRest ? this.words.slice(this.next).join(" ") : word;
    this.operands[index] = parseNumber(text) ?? spelling.parse(text);
    if (this.operands[index] === undefined) return false;
    if (spelling.takesRest) this.next = this.words.length - 1;
    return true;
  }

  private readValue(index: number, word: string): boolean {
    const { fields, modifiersOf, listed } = this.encoding.layout;
    let [text, bits] = [word, 0];
    for (const [wrapper, bit] of WRAPPERS) {
      const inner = wrapper.exec(text)?.[1];
      if (inner !== undefined && !(bits & bit)) [text, bits] = [inner, bits | bit];
    }
    const own = modifiersOf[index];
    if (bits !== 0 && (own === NONE || bits & listed[own])) return false;
    if (bits !== 0) this.operands[own] = bits;
    const named = registerNamed(text, this.isa);
    const register =
      named?.dwords === 1 && namesFirstDword(this.encoding)
        ? { ...named, dwords: fields[index].dwords }
        : named;
    const needsHalf = register?.bank === "vgpr" && fields[index].accepts & Accepts.Half;
    this.operands[index] = register ?? parseConstant(text, fields[index]);
    return this.operands[index] !== undefined && !(needsHalf && !register.half);
  }

  private readModifiers(): string | undefined {
    const { modifiers } = this.encoding.layout;
    for (; this.next < this.words.length; this.next++) {
      const word = this.words[this.next];
      const modifier = modifiers.find((each) => this.readModifier(each, word));
      if (!modifier) return "this is not expected here";
      this.given.add(modifier);
    }
    return undefined;
  }

  private readModifier(modifier: Modifier, word: string): boolean {
    if (modifier.kind === "word") return modifier.word === word;
    if (modifier.kind === "list") {
      const { name, items, usual } = modifier;
      const values = parseList(word, name, 2);
      const isUnplaced = (value: number, at: number): boolean =>
        !items[at] && value !== usual && !followsResult(this.encoding.layout, name, at);
      if (!values || this.given.has(modifier) || values.some(isUnplaced)) return false;
      items.forEach((item, at) => item && this.set(item.field, values[at] ? item.bit : 0));
      return true;
    }
    const value = styleNamed(modifier.style).parse(word, this.isa);
    // Only a cache policy is made of several words.
    const isPolicy = this.encoding.layout.fields[modifier.field].name === "cpol";
    if (value === undefined || (this.given.has(modifier) && !isPolicy)) return false;
    if (isPolicy) this.set(modifier.field, value);
    else this.operands[modifier.field] = value;
    return true;
  }

  private set(field: number, bits: number): number {
    return (this.operands[field] = Number(this.operands[field]) | bits);
  }

  /** Gives each modifier that the text leaves out its usual value. */
  private fillIn(): string | undefined {
    const { layout } = this.encoding;
    for (const modifier of layout.modifiers) {
      if (this.given.has(modifier)) continue;
      if (modifier.kind === "word") return `${modifier.word} is missing`;
      if (modifier.kind === "list") {
        for (const item of modifier.items) if (item) this.set(item.field, item.bit * modifier.usual);
        continue;
      }
      const { usual } = styleNamed(modifier.style);
      if (Number.isNaN(usual)) return `${modifier.style} is missing`;
      this.operands[modifier.field] = usual;
    }
    const policy = fieldIndex(layout, "cpol");
    const isSaidToReturn =
      policy === NONE || (Number(this.operands[policy]) & 1) >= layout.fields[policy].implied;
    return isSaidToReturn ? undefined : "an atomic that returns a value must say so in its cache policy";
  }

  private checkImage(): string | undefined {
    const { layout } = this.encoding;
    if (layout.form !== "IMAGE") return undefined;
    const widths = imageWidths(this.encoding, this.operands, this.isa);
    const isWrong = (operand: MachineOperand, index: number): boolean => {
      const isFree = this.isa.rules.imageAddresses === "tuple" && layout.fields[index].name === "vaddr";
      return (
        typeof operand === "object" &&
        operand.kind === "register" &&
        operand.dwords !== widths?.[index] &&
        !isFree
      );
    };
    return this.operands.some(isWrong) ? "the registers do not match dmask and dim" : undefined;
  }
}

function parseConstant(text: string, field: Field): MachineOperand {
  const { type, kind } = field;
  const symbol = SYMBOL.exec(text);
  if (symbol)
    return {
      kind: "symbol",
      name: symbol[1],
      variant: symbol[2] as SymbolVariant,
      offset: Number(symbol.at(3) ?? 0),
    };
  const forced = /^lit\((.*)\)$/.exec(text)?.[1];
  const digits = forced ?? text;
  const isFloat = FLOAT.test(digits);
  const value = isFloat ? floatBits(Number(digits), type) : parseInteger(digits);
  if (value === undefined || value >= 2n ** 64n || value < -(2n ** 63n)) return undefined;
  if (kind !== "source") return kind === "literal" ? immediateFor(field, value) : undefined;
  const exact = constantOf(value, type);
  if (exact?.isLiteral === false && forced === undefined) return exact;
  // A 64-bit source is given the dword of its literal, or a float of which only that dword is kept.
  if (isFloat && isWide(type))
    return type === "f64" ? literalConstant(Number(BigInt(value) >> 32n), type) : undefined;
  const dword = constantOf(value, "b32")?.low;
  if (dword === undefined) return exact;
  return isNarrow(type) ? exact && literalConstant(dword & 0xffff, type) : literalConstant(dword, type);
}
