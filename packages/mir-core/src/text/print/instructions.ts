/** Prints the instructions of one function. What is shared between instructions is spelled only once. */
import { physical } from "../../model/build.ts";
import type { MachineFunction } from "../../model/function.ts";
import { isInlineAsm } from "../../model/inline-asm.ts";
import { InstructionFlag, type Instruction, type InstructionExtras } from "../../model/instruction.ts";
import type { MemoryOperand } from "../../model/memory-operand.ts";
import {
  NOT_TIED,
  RegisterFlag,
  type Operand,
  type PhysicalOperand,
  type StackOperand,
  type VirtualOperand,
} from "../../model/operand.ts";
import { describe, isDef, isInsideBundle, tiedDefIndex } from "../../model/query.ts";
import type { ImplicitAlias, MirDialect } from "../dialect.ts";
import { EXTRAS, INSTRUCTION_FLAGS } from "../keywords.ts";
import type { BodySurvey } from "../survey.ts";
import { inlineAsmComments } from "./inline-asm.ts";
import { printMemoryOperand } from "./memory-operands.ts";
import { printOtherOperand } from "./operands.ts";
import { printGlobal, printKind, printLabel, printStackObject, printType } from "./values.ts";

/** In the order of printing. `debug-use` is never printed: it follows from the opcode. */
const FLAG_WORDS = [
  [RegisterFlag.Internal, "internal "],
  [RegisterFlag.Dead, "dead "],
  [RegisterFlag.Killed, "killed "],
  [RegisterFlag.Undef, "undef "],
  [RegisterFlag.EarlyClobber, "early-clobber "],
  [RegisterFlag.Renamable, "renamable "],
] as const;

/** The words before a register, for every set of flags. */
const PREFIXES = Array.from({ length: 2 * RegisterFlag.Renamable }, (_, flags) => {
  const defines = (flags & RegisterFlag.Def) !== 0;
  const role =
    flags & RegisterFlag.Implicit ? (defines ? "implicit-def " : "implicit ") : defines ? "def " : "";
  return FLAG_WORDS.reduce((text, [flag, word]) => (flags & flag ? text + word : text), role);
});

const ROLE = RegisterFlag.Def | RegisterFlag.Implicit;

export class InstructionPrinter {
  private readonly alias: ImplicitAlias | undefined;
  private readonly stackNames: ReadonlyMap<number, string | undefined>;
  /** Whether `registers:` leaves any out, as it does once a function has a named register. */
  private readonly hasUnlisted: boolean;
  private readonly flagTexts = new Map<number, string>();
  private readonly memoryTexts = new Map<MemoryOperand, string>();
  /** The type indices that the current instruction has printed a type for, as bits. */
  private printedTypes = 0;

  constructor(
    private readonly fn: MachineFunction,
    private readonly dialect: MirDialect<unknown>,
    private readonly survey: BodySurvey,
    private readonly physicalTexts: Map<PhysicalOperand, string>,
  ) {
    this.alias = dialect.implicitAlias?.(fn.target);
    this.hasUnlisted = fn.virtualRegisters.some((each) => each?.name !== undefined);
    this.stackNames = new Map(fn.stack.map(({ id, name }) => [id, name]));
  }

  /** The lines of the instructions from `start` up to `end`, with the braces of their bundles. */
  printLines(instructions: readonly Instruction[], start: number, end: number): string {
    const lines: string[] = [];
    for (let index = start; index < end; index++) {
      const isInside = index > 0 && isInsideBundle(instructions[index]);
      const continues = index + 1 < instructions.length && isInsideBundle(instructions[index + 1]);
      const text = this.print(instructions[index]);
      if (isInside) lines.push(continues ? `      ${text}\n` : `      ${text}\n    }\n`);
      else lines.push(continues ? `    ${text} {\n` : `    ${text}\n`);
    }
    return lines.join("");
  }

  private print(instruction: Instruction): string {
    const { operands, flags, extras, memory } = instruction;
    const suffixes = this.suffixes(instruction);
    this.printedTypes = 0;
    let text = "";
    let index = 0;
    for (; index < operands.length && isExplicitDef(operands[index]); index++) {
      if (index > 0) text += ", ";
      text += this.printOperand(instruction, index, true);
    }
    if (index > 0) text += " = ";
    if (flags > InstructionFlag.InsideBundle) text += this.printFlags(flags);
    text += instruction.opcode;
    let separator = " ";
    for (; index < operands.length; index++, separator = ", ") {
      text += separator + this.printOperand(instruction, index, false);
      if (suffixes) text += suffixes.get(index) ?? "";
    }
    if (extras) text += printExtras(extras, separator);
    for (let each = 0; each < memory.length; each++)
      text += (each === 0 ? " :: " : ", ") + this.printMemory(memory[each]);
    return text;
  }

  /** What follows some operands of a few instructions: ties, and the comments of inline assembly. */
  private suffixes(instruction: Instruction): ReadonlyMap<number, string> | undefined {
    const { target } = this.fn;
    const comments = isInlineAsm(instruction) ? inlineAsmComments(instruction, target) : undefined;
    if (!this.survey.hasOwnTies || !instruction.operands.some(hasOwnTie)) return comments;
    // Once one tie is written out, llc expects them all.
    const suffixes = comments ?? new Map<number, string>();
    const opcode = describe(target, instruction.opcode);
    for (const index of instruction.operands.keys()) {
      const definition = tiedDefIndex(opcode, instruction, index);
      if (definition !== NOT_TIED) suffixes.set(index, `(tied-def ${definition})`);
    }
    return suffixes;
  }

  private printOperand(instruction: Instruction, index: number, isLeading: boolean): string {
    const operand = instruction.operands[index];
    switch (operand.kind) {
      case "physical":
        return isLeading ? this.printPhysical(operand) : this.printLaterPhysical(operand, instruction);
      case "virtual":
        return this.printVirtual(operand, instruction, index, isLeading);
      case "no-register":
        return `${prefix(operand.flags & ~RegisterFlag.Renamable, isLeading)}$noreg`;
      case "immediate":
        if (operand.targetFlags) break;
        return this.printImmediate(operand.value, instruction, index);
      default:
    }
    return printOtherOperand(operand, this.fn.target, this.printSlot);
  }

  private printFlags(flags: number): string {
    let text = this.flagTexts.get(flags);
    if (text === undefined) this.flagTexts.set(flags, (text = printFlags(flags)));
    return text;
  }

  private printImmediate(value: number | bigint, { opcode }: Instruction, index: number): string {
    const syntax = this.dialect.immediates?.get(opcode);
    return (syntax?.operandIndex === index ? syntax.print(Number(value)) : undefined) ?? String(value);
  }

  private printLaterPhysical(operand: PhysicalOperand, instruction: Instruction): string {
    const { alias } = this;
    if (
      alias?.meant === operand.register &&
      operand.flags & RegisterFlag.Implicit &&
      !isInlineAsm(instruction)
    ) {
      return this.printPhysical(physical(alias.written, operand.flags));
    }
    const text = this.printPhysical(operand);
    return isExplicitDef(operand) ? `def ${text}` : text;
  }

  /** An explicit definition is spelled as it would be before the `=`. */
  private printPhysical(operand: PhysicalOperand): string {
    let text = this.physicalTexts.get(operand);
    if (text === undefined) {
      text = [prefix(operand.flags, isExplicitDef(operand)), operand.register.name].join("$");
      this.physicalTexts.set(operand, text);
    }
    return text;
  }

  private printVirtual(
    operand: VirtualOperand,
    instruction: Instruction,
    index: number,
    isLeading: boolean,
  ): string {
    const { register, part } = operand;
    const details = this.fn.virtualRegisters[register];
    if (!details) throw new Error(`${this.fn.name} uses %${register}, which is not among its registers`);
    let text = `${prefix(operand.flags & ~RegisterFlag.Renamable, isLeading)}%${details.name ?? register}`;
    if (part) text += `.${part.name}`;
    // llc leaves the class off a later definition too, but one that is not in `registers:` needs it.
    const showsClass =
      isLeading || this.survey.defined[register] === 0 || (this.hasUnlisted && isDef(operand));
    if (showsClass) text += `:${printKind(details)}`;
    return details.type && this.isFirstOfType(instruction, index)
      ? `${text}(${printType(details.type)})`
      : text;
  }

  private isFirstOfType({ opcode }: Instruction, index: number): boolean {
    const { isVariadic, operands } = describe(this.fn.target, opcode);
    const typeIndex = isVariadic ? undefined : operands.at(index)?.typeIndex;
    if (typeIndex === undefined) return true;
    const isFirst = (this.printedTypes & (1 << typeIndex)) === 0;
    this.printedTypes |= 1 << typeIndex;
    return isFirst;
  }

  private readonly printSlot = (slot: StackOperand): string =>
    printStackObject(slot, this.stackNames.get(slot.object));

  private printMemory(memory: MemoryOperand): string {
    let text = this.memoryTexts.get(memory);
    if (text === undefined) this.memoryTexts.set(memory, (text = printMemoryOperand(memory, this.printSlot)));
    return text;
  }
}

/** Before the `=`, an operand need not say that it is a definition. */
function prefix(flags: number, isLeading: boolean): string {
  return PREFIXES[isLeading ? flags & ~RegisterFlag.Def : flags];
}

function isExplicitDef(operand: Operand): boolean {
  const isRegister =
    operand.kind === "physical" || operand.kind === "virtual" || operand.kind === "no-register";
  return isRegister && (operand.flags & ROLE) === RegisterFlag.Def;
}

function hasOwnTie(operand: Operand): boolean {
  return (operand.kind === "physical" || operand.kind === "virtual") && operand.tiedTo !== NOT_TIED;
}

function printFlags(flags: number): string {
  return Array.from(INSTRUCTION_FLAGS, ([word, flag]) => (flags & flag ? `${word} ` : "")).join("");
}

function printExtras(extras: InstructionExtras, firstSeparator: string): string {
  let text = "";
  for (const { keyword, field, takes } of EXTRAS) {
    const value = extras[field];
    // llc 22 writes `mmra` but cannot read it. It only relaxes an ordering, so code is right without it.
    if (value === undefined || field === "memoryModel") continue;
    const word = String(value);
    const spelled = takes === "label" ? printLabel(word) : takes === "global" ? printGlobal(word) : word;
    text += `${text === "" ? firstSeparator : ", "}${keyword} ${spelled}`;
  }
  return text;
}
