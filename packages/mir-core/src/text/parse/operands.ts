/**
 * Reads operands. Nearly all are registers and small numbers, and most of those repeat, so equal
 * ones share an object: physical operands are found by their text, numbers by their value, and
 * plain uses of virtual registers by their number.
 */
import { didYouMean } from "@wavesmith/diagnostics";
import type { Part } from "@wavesmith/register-info";
import { immediate, physical, virtual } from "../../model/build.ts";
import {
  NOT_TIED,
  RegisterFlag,
  type ImmediateOperand,
  type NoRegisterOperand,
  type Operand,
  type RegisterOperand,
  type VirtualOperand,
} from "../../model/operand.ts";
import { MAX_ID, MAX_OPERANDS } from "../limits.ts";
import { quoted } from "../source.ts";
import { Char, CharClass, isDigit, isLowerCase } from "./characters.ts";
import type { Cursor } from "./cursor.ts";
import { acceptKeywordOperand, readKnownWord } from "./rare-operands.ts";
import {
  acceptStackObject,
  assemblyHint,
  readBlockReference,
  readLabel,
  readMetadata,
  readNumbered,
  readOffset,
  readPhysicalRegister,
  readSymbol,
  readType,
} from "./references.ts";
import type { FunctionScope } from "./scope.ts";

type AnyRegisterOperand = RegisterOperand | NoRegisterOperand;

export const REGISTER_FLAGS: ReadonlyMap<string, number> = new Map([
  ["implicit", RegisterFlag.Implicit],
  ["implicit-def", RegisterFlag.Implicit | RegisterFlag.Def],
  ["def", RegisterFlag.Def],
  ["dead", RegisterFlag.Dead],
  ["killed", RegisterFlag.Killed],
  ["undef", RegisterFlag.Undef],
  ["internal", RegisterFlag.Internal],
  ["early-clobber", RegisterFlag.EarlyClobber],
  ["debug-use", RegisterFlag.Debug],
  ["renamable", RegisterFlag.Renamable],
]);

/** What has been read so far for one target. Its functions share it. */
export class SharedOperands {
  /** Physical operands before an instruction's `=`, and after it, by their text. */
  readonly definitions = new Map<string, AnyRegisterOperand>();
  readonly others = new Map<string, AnyRegisterOperand>();
  readonly immediates = new Map<number | bigint, ImmediateOperand>();
  /** A `CustomRegMask` may name thousands of registers, and every call to a function has the same one. */
  readonly masks = new Map<string, Operand>();
}

export class OperandReader {
  private readonly plainUses: (VirtualOperand | undefined)[] = [];

  constructor(
    private readonly cursor: Cursor,
    private readonly scope: FunctionScope,
    private readonly shared: SharedOperands,
  ) {}

  /** Reads an operand before the `=`; `undefined` if the opcode or one of its flags comes next. */
  acceptDefinition(): AnyRegisterOperand | undefined {
    const { code } = this.cursor;
    if (code === Char.Percent) return this.readVirtual(RegisterFlag.Def);
    const mayBeRegister = code === Char.Dollar || isLowerCase(code);
    return mayBeRegister ? this.acceptRegister(RegisterFlag.Def, this.shared.definitions) : undefined;
  }

  /** Reads an operand after the opcode; `undefined` if the current token starts none. */
  acceptOperand(): Operand | undefined {
    const { cursor } = this;
    const { code } = cursor;
    if (code === Char.Percent) return isDigit(cursor.peek(1)) ? this.readVirtual(0) : this.readPercent();
    if (isDigit(code) || code === Char.Minus) return this.immediate(cursor.integer("a number"));
    return this.acceptRegister(0, this.shared.others) ?? this.acceptRare();
  }

  immediate(value: number | bigint): ImmediateOperand {
    let operand = this.shared.immediates.get(value);
    if (!operand) this.shared.immediates.set(value, (operand = immediate(value)));
    return operand;
  }

  private acceptRegister(
    given: number,
    known: Map<string, AnyRegisterOperand>,
  ): AnyRegisterOperand | undefined {
    const { cursor } = this;
    const start = cursor.position;
    const end = cursor.endOf(CharClass.PhysicalOperand);
    const next = cursor.text.charCodeAt(end);
    const isWhole =
      next === Char.Comma || next === Char.Newline || next === Char.Equals || next === Char.Colon;
    if (!isWhole) return this.acceptFlagsAndRegister(given);
    const text = cursor.text.slice(start, end);
    let operand = known.get(text);
    if (operand) {
      cursor.moveTo(end);
      return operand;
    }
    operand = this.acceptFlagsAndRegister(given);
    if (operand && cursor.position === end) known.set(text, operand);
    return operand;
  }

  private acceptFlagsAndRegister(given: number): AnyRegisterOperand | undefined {
    const { cursor } = this;
    const start = cursor.position;
    let flags = given;
    while (isLowerCase(cursor.code)) {
      const word = cursor.peekWord();
      const flag = REGISTER_FLAGS.get(word);
      if (flag === undefined) break;
      flags |= flag;
      cursor.moveTo(cursor.position + word.length);
    }
    let operand: AnyRegisterOperand;
    if (cursor.at(Char.Percent)) operand = this.readVirtual(flags & ~RegisterFlag.Renamable);
    else if (cursor.at(Char.Dollar)) operand = this.readPhysical(flags);
    else if (cursor.acceptWord("_")) operand = { kind: "no-register", flags, tiedTo: NOT_TIED };
    else if (cursor.position === start) return undefined;
    else throw cursor.expected("a register after its flags", this.wordHint());
    if (flags & RegisterFlag.Def ? flags & RegisterFlag.Killed : flags & RegisterFlag.Dead) {
      const [wrong, role, right] =
        flags & RegisterFlag.Def ? ["killed", "definition", "dead"] : ["dead", "use", "killed"];
      throw cursor.errorFrom(
        start,
        `a ${role} cannot be '${wrong}'`,
        `a ${role} that ends a value's life is '${right}'`,
      );
    }
    return operand;
  }

  /** A suggestion for a word that stands where an operand should. */
  wordHint(): string | undefined {
    return assemblyHint(this.cursor, this.scope) ?? didYouMean(this.cursor.peekWord(), REGISTER_FLAGS.keys());
  }

  private readPhysical(flags: number): AnyRegisterOperand {
    const { cursor } = this;
    const register = cursor.acceptWord("$noreg") ? undefined : readPhysicalRegister(cursor, this.scope);
    if (cursor.at(Char.Dot))
      throw cursor.error("only a virtual register takes a part", undefined, "name the smaller register");
    let tiedTo: number = NOT_TIED;
    if (cursor.accept(Char.OpenParen)) {
      if (!cursor.acceptWord("tied-def"))
        throw cursor.expected("'tied-def'", "a physical register has no type");
      tiedTo = this.readTie();
    }
    return register ? physical(register, flags, tiedTo) : { kind: "no-register", flags, tiedTo };
  }

  private readTie(): number {
    const index = this.cursor.unsigned("an operand's index", MAX_OPERANDS);
    this.cursor.expect(Char.CloseParen);
    return index;
  }

  private readVirtual(flags: number): VirtualOperand {
    const { cursor, scope } = this;
    const register = readVirtualRegister(cursor, scope);
    const part = cursor.accept(Char.Dot) ? this.readPart() : undefined;
    if (cursor.at(Char.Colon) && cursor.peek(1) !== Char.Colon) this.readClass(register);
    let tiedTo: number = NOT_TIED;
    while (cursor.accept(Char.OpenParen)) {
      const start = cursor.position;
      if (cursor.acceptWord("tied-def")) {
        tiedTo = this.readTie();
      } else {
        scope.registers.setType(register, readType(cursor, scope), start);
        cursor.expect(Char.CloseParen);
      }
    }
    if (flags !== 0 || part || tiedTo !== NOT_TIED) return virtual(register, flags, part, tiedTo);
    while (this.plainUses.length <= register) this.plainUses.push(undefined);
    return (this.plainUses[register] ??= virtual(register));
  }

  private readClass(register: number): void {
    const { cursor } = this;
    const { registers } = this.scope;
    cursor.expect(Char.Colon);
    const start = cursor.position;
    if (!cursor.isIn(CharClass.Word)) throw cursor.expected("a register class");
    registers.classify(register, cursor.word(), start);
    if (registers.isGeneric(register)) registers.needsType.add(register);
  }

  private readPart(): Part {
    const { cursor } = this;
    const start = cursor.position;
    const name = cursor.word();
    const part = this.scope.target.registers.part(name);
    if (part) return part;
    if (name === "") throw cursor.expected("the name of a register's part");
    throw cursor.errorFrom(
      start,
      `unknown part of a register ${quoted(name)}`,
      didYouMean(name, this.partNames()),
    );
  }

  private *partNames(): Generator<string> {
    const { registers, names } = this.scope.target;
    const widest = Math.max(
      ...names.registerClasses.map((name) => registers.registerClass(name.toLowerCase())?.width ?? 0),
    );
    for (let width = 1; width <= widest; width++) {
      for (let offset = 0; offset + width <= widest; offset++) {
        const part = registers.partAt(offset, width);
        if (part) yield part.name;
      }
    }
  }

  /** Reads an operand that starts with `%` and a letter. */
  private readPercent(): Operand {
    const { cursor, scope } = this;
    const start = cursor.position;
    if (cursor.startsWith("%bb.")) return { kind: "block", block: readBlockReference(cursor, scope) };
    if (cursor.acceptPrefix("%subreg.")) return { kind: "part", part: this.readPart() };
    if (cursor.acceptPrefix("%const.")) {
      return {
        kind: "constant",
        entry: readNumbered(cursor, scope.constants, start),
        offset: readOffset(cursor),
      };
    }
    if (cursor.acceptPrefix("%jump-table.")) {
      return { kind: "jump-table", entry: readNumbered(cursor, scope.jumpTables, start), offset: 0 };
    }
    return acceptStackObject(cursor, scope) ?? this.readVirtual(0);
  }

  private acceptRare(): Operand | undefined {
    const { cursor } = this;
    return cursor.acceptWord("target-flags") ? this.readTargetFlagged() : this.acceptUnflagged();
  }

  private acceptUnflagged(): Operand | undefined {
    const { cursor, scope } = this;
    switch (cursor.code) {
      case Char.At:
      case Char.Ampersand:
        return { ...readSymbol(cursor, scope), offset: readOffset(cursor) };
      case Char.Bang:
        return { kind: "metadata", node: readMetadata(cursor, scope) };
      case Char.Less:
        if (cursor.startsWith("<0x")) return { kind: "metadata", node: readMetadata(cursor, scope) };
        return { kind: "mc-symbol", name: readLabel(cursor), offset: readOffset(cursor) };
      default:
        return cursor.startsWith("CustomRegMask(")
          ? this.acceptCustomMask()
          : acceptKeywordOperand(cursor, scope);
    }
  }

  private acceptCustomMask(): Operand | undefined {
    const { cursor, shared } = this;
    const end = cursor.text.indexOf(")", cursor.position) + 1;
    const text = cursor.text.slice(cursor.position, end);
    const known = shared.masks.get(text);
    if (known) cursor.moveTo(end);
    const operand = known ?? acceptKeywordOperand(cursor, this.scope);
    if (operand && !text.includes("/*")) shared.masks.set(text, operand);
    return operand;
  }

  private readTargetFlagged(): Operand {
    const { cursor } = this;
    const known = this.scope.target.names.operandFlags;
    const targetFlags = cursor.list(() => readKnownWord(cursor, "target flag", known));
    const start = cursor.position;
    const operand = cursor.startsWith("target-flags") ? undefined : this.acceptOperand();
    if (!operand) throw cursor.expected("an operand after its target flags");
    switch (operand.kind) {
      case "global":
      case "external":
      case "mc-symbol":
      case "block":
      case "block-address":
      case "constant":
      case "jump-table":
      case "target-index":
      case "stack":
      case "immediate":
      case "typed-immediate":
      case "float":
        return { ...operand, targetFlags };
      default:
        throw cursor.errorFrom(start, "this kind of operand takes no target flags");
    }
  }
}

/** Reads `%5` or `%name`, and gives the register's number. */
export function readVirtualRegister(cursor: Cursor, { registers }: FunctionScope): number {
  const offset = cursor.origin + cursor.position;
  cursor.expect(Char.Percent);
  if (isDigit(cursor.code)) {
    const register = cursor.unsigned("a virtual register's number", MAX_ID);
    registers.mention(register, offset);
    return register;
  }
  if (!cursor.isIn(CharClass.RegisterName)) throw cursor.expected("a virtual register's number or name");
  return registers.named(cursor.word(CharClass.RegisterName), offset);
}
