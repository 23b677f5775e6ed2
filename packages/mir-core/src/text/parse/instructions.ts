/** Reads one instruction: `definitions = flags OPCODE operands, extras :: memory operands`. */
import { didYouMean } from "@wavesmith/diagnostics";
import { NO_MEMORY, physical, virtual, withFlags } from "../../model/build.ts";
import { isInlineAsm } from "../../model/inline-asm.ts";
import type { Instruction, InstructionExtras } from "../../model/instruction.ts";
import type { MemoryOperand } from "../../model/memory-operand.ts";
import type { Opcode } from "../../model/opcode.ts";
import type { Target } from "../../model/target.ts";
import { NOT_TIED, RegisterFlag, type Operand, type RegisterOperand } from "../../model/operand.ts";
import { isDebug, isDef, isImplicit, isImplicitOperand, isRegister } from "../../model/query.ts";
import type { ImplicitAlias } from "../dialect.ts";
import { EXTRAS, INSTRUCTION_FLAGS } from "../keywords.ts";
import { MAX_OPCODE_SEARCHES, MAX_OPERANDS } from "../limits.ts";
import { quoted } from "../source.ts";
import { MAX_UINT32 } from "../yaml/scalars.ts";
import { Char, isLowerCase } from "./characters.ts";
import type { Cursor } from "./cursor.ts";
import { readMemoryOperand } from "./memory-operands.ts";
import { OperandReader, REGISTER_FLAGS, type SharedOperands } from "./operands.ts";
import { assemblyHint, readGlobal, readLabel, readMetadata } from "./references.ts";
import type { FunctionScope } from "./scope.ts";

export class InstructionReader {
  private readonly reader: OperandReader;
  private readonly alias: ImplicitAlias | undefined;
  /** The current instruction's operands are the first `count`. Each instruction gets a copy of just that size. */
  private readonly operands: Operand[] = [];
  private count = 0;
  /** By their text. Spills and debug locations repeat a great deal. */
  private readonly memoryLists = new Map<string, readonly MemoryOperand[]>();
  private readonly extrasLists = new Map<string, InstructionExtras>();

  constructor(
    private readonly cursor: Cursor,
    private readonly scope: FunctionScope,
    shared: SharedOperands,
  ) {
    this.reader = new OperandReader(cursor, scope, shared);
    this.alias = scope.module.dialect.implicitAlias?.(scope.target);
  }

  read(givenFlags: number, line: number): Instruction {
    const { cursor } = this;
    const start = cursor.position;
    this.count = 0;
    this.readDefinitions();
    const flags = givenFlags | this.readFlags();
    const opcode = this.readOpcode();
    const extras = this.readOperandsAndExtras(opcode);
    const memory = cursor.at(Char.Colon) ? this.readMemory() : NO_MEMORY;
    const operands = this.operands.slice(0, this.count);
    const instruction = { opcode: opcode.name, operands, flags, memory, extras, line };
    this.normalise(instruction, operands, opcode, start);
    return instruction;
  }

  private add(operand: Operand): void {
    if (this.count === MAX_OPERANDS)
      throw this.cursor.error(`an instruction may have at most ${MAX_OPERANDS} operands`);
    this.operands[this.count++] = operand;
  }

  private readDefinitions(): void {
    const { cursor, reader } = this;
    do {
      const definition = reader.acceptDefinition();
      if (definition) this.add(definition);
      else if (this.count === 0) return;
      else throw cursor.expected("a register", reader.wordHint());
    } while (cursor.accept(Char.Comma));
    cursor.expect(Char.Equals);
  }

  private readFlags(): number {
    let flags = 0;
    while (isLowerCase(this.cursor.code)) {
      const flag = INSTRUCTION_FLAGS.get(this.cursor.peekWord());
      if (flag === undefined) break;
      flags |= flag;
      this.cursor.word();
    }
    return flags;
  }

  private readOpcode(): Opcode {
    const { cursor, scope } = this;
    const start = cursor.position;
    const name = cursor.word();
    const opcode = scope.target.opcode(name) ?? opcodeInAnyCase(scope.target, name);
    if (opcode) return opcode;
    if (name === "") throw cursor.expected("an opcode");
    const spelling = assemblyHint(cursor, scope, start);
    if (spelling)
      throw cursor.errorFrom(start, `${quoted(name)} is not a register as MIR writes them`, spelling);
    const keywords = [...REGISTER_FLAGS.keys(), ...INSTRUCTION_FLAGS.keys(), "liveins", "successors"];
    const keyword = isLowerCase(name.charCodeAt(0)) ? didYouMean(name, keywords) : undefined;
    const maySearch = scope.module.source.errorCount < MAX_OPCODE_SEARCHES;
    const hint = keyword ?? (maySearch ? didYouMean(name, scope.target.opcodeNames()) : undefined);
    throw cursor.errorFrom(start, `unknown opcode ${quoted(name)}`, hint);
  }

  private atOperandsEnd(): boolean {
    const { cursor } = this;
    return (
      cursor.atLineEnd() || cursor.at(Char.Colon) || cursor.at(Char.OpenBrace) || cursor.at(Char.CloseBrace)
    );
  }

  private readOperandsAndExtras(opcode: Opcode): InstructionExtras | undefined {
    const { cursor, reader } = this;
    while (!this.atOperandsEnd()) {
      const operand = cursor.at(Char.Dot) ? this.readSpelledImmediate(opcode) : reader.acceptOperand();
      if (!operand) return this.readExtras();
      this.add(operand);
      if (!cursor.accept(Char.Comma) && !this.atOperandsEnd())
        throw cursor.expected("',' before the next operand");
    }
    return undefined;
  }

  private readSpelledImmediate({ name }: Opcode): Operand {
    const { cursor } = this;
    const start = cursor.position;
    const syntax = this.scope.module.dialect.immediates?.get(name);
    const word = cursor.word();
    const value = syntax?.operandIndex === this.count ? syntax.parse(word) : undefined;
    if (value === undefined)
      throw cursor.errorFrom(start, `${name} takes no ${quoted(word)} here`, "write a number");
    return this.reader.immediate(value);
  }

  private readExtras(): InstructionExtras {
    const { cursor } = this;
    const start = cursor.position;
    let extras: InstructionExtras = {};
    do {
      const extra = EXTRAS.findLast(({ keyword }) => cursor.acceptWord(keyword));
      if (!extra)
        throw cursor.expected(cursor.position === start ? "an operand" : "'::'", this.reader.wordHint());
      extras = { ...extras, [extra.field]: this.readExtra(extra.takes) };
    } while (cursor.accept(Char.Comma) && !this.atOperandsEnd());
    const text = cursor.textFrom(start);
    const known = this.extrasLists.get(text);
    if (!known) this.extrasLists.set(text, extras);
    return known ?? extras;
  }

  private readExtra(takes: (typeof EXTRAS)[number]["takes"]): string | number {
    const { cursor, scope } = this;
    switch (takes) {
      case "label":
        return readLabel(cursor);
      case "metadata":
        return readMetadata(cursor, scope);
      case "global":
        return readGlobal(cursor, scope);
      case "number":
        return cursor.unsigned("a number", MAX_UINT32);
    }
  }

  private readMemory(): readonly MemoryOperand[] {
    const { cursor } = this;
    if (!cursor.acceptPrefix("::")) throw cursor.expected("'::' before the memory operands");
    const end = cursor.lineEnd();
    const text = cursor.text.slice(cursor.position, end);
    const known = this.memoryLists.get(text);
    if (known) {
      cursor.moveTo(end);
      return known;
    }
    const memory = [readMemoryOperand(cursor, this.scope)];
    while (cursor.accept(Char.Comma)) memory.push(readMemoryOperand(cursor, this.scope));
    if (cursor.atLineEnd()) this.memoryLists.set(text, memory);
    return memory;
  }

  /** Makes operands say what llc takes them to mean, whichever of several spellings the text chose. */
  private normalise(instruction: Instruction, operands: Operand[], opcode: Opcode, start: number): void {
    const { alias } = this;
    const describesVariable = opcode.isMeta && isDebug(instruction);
    let seenImplicit = false;
    let isInOrder = true;
    let hasTies = false;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (isRegister(operand) && isImplicit(operand)) {
        seenImplicit = true;
        if (
          alias &&
          operand.kind === "physical" &&
          operand.register === alias.written &&
          !isInlineAsm(instruction)
        ) {
          operands[index] = physical(alias.meant, operand.flags, operand.tiedTo);
        }
      } else if (seenImplicit && !isImplicitOperand(operand)) {
        isInOrder = false;
      }
      if (!isRegister(operand)) continue;
      hasTies ||= operand.tiedTo !== NOT_TIED;
      if (describesVariable && !isDef(operand))
        operands[index] = withFlags(operand, operand.flags | RegisterFlag.Debug);
      else if (index < opcode.defCount && opcode.operands[index].earlyClobber && isDef(operand)) {
        operands[index] = withFlags(operand, operand.flags | RegisterFlag.EarlyClobber);
      }
    }
    if (hasTies) this.resolveTies(operands, opcode, start);
    else if (!isInOrder && !isInlineAsm(instruction)) {
      operands.sort((a, b) => Number(isImplicitOperand(a)) - Number(isImplicitOperand(b)));
    }
  }

  /** Checks each `tied-def`, and drops those that the opcode declares anyway. */
  private resolveTies(operands: Operand[], opcode: Opcode, start: number): void {
    const tied = new Set<number>();
    operands.forEach((operand, index) => {
      if (!isRegister(operand) || operand.tiedTo === NOT_TIED) return;
      const definition = operands.at(operand.tiedTo);
      if (
        isDef(operand) ||
        !definition ||
        !isRegister(definition) ||
        !isDef(definition) ||
        tied.has(operand.tiedTo)
      ) {
        const message = `operand ${index} cannot be tied to operand ${operand.tiedTo}`;
        throw this.cursor.errorFrom(
          start,
          message,
          "a tie joins one use to one definition; operands count from 0",
        );
      }
      tied.add(operand.tiedTo);
      if (opcode.operands.at(index)?.tiedTo === operand.tiedTo) operands[index] = untied(operand);
    });
  }
}

function untied(operand: RegisterOperand): RegisterOperand {
  return operand.kind === "physical"
    ? physical(operand.register, operand.flags)
    : virtual(operand.register, operand.flags, operand.part);
}

/** By target, the names of the opcodes under their lower-case forms. Two that differ only in case have none. */
const foldedNames = new WeakMap<Target, ReadonlyMap<string, string | undefined>>();

function opcodeInAnyCase(target: Target, written: string): Opcode | undefined {
  let names = foldedNames.get(target);
  if (!names) {
    const folded = new Map<string, string | undefined>();
    for (const name of target.opcodeNames())
      folded.set(name.toLowerCase(), folded.has(name.toLowerCase()) ? undefined : name);
    foldedNames.set(target, (names = folded));
  }
  const name = names.get(written.toLowerCase());
  return name === undefined ? undefined : target.opcode(name);
}
