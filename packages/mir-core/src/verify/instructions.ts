/** Checks each instruction against its opcode's description, and that what it refers to exists. */
import { printable } from "@wavesmith/diagnostics";
import type { RegisterClass } from "@wavesmith/register-info";
import type { StackObject } from "../model/function.ts";
import { FIRST_GROUP_OPERAND, inlineAsmGroups, isInlineAsm } from "../model/inline-asm.ts";
import type { Instruction } from "../model/instruction.ts";
import type { Opcode, OperandDescription } from "../model/opcode.ts";
import {
  NOT_TIED,
  RegisterFlag,
  type Operand,
  type RegisterOperand,
  type StackOperand,
  type VirtualOperand,
} from "../model/operand.ts";
import { isDebug, isRegister, tiedDefIndex } from "../model/query.ts";
import { fitsClass } from "./class-fit.ts";
import type { Findings } from "./findings.ts";

function hasFlag(operand: Operand, flag: number): boolean {
  const { kind } = operand;
  return (
    (kind === "virtual" || kind === "physical" || kind === "no-register") && (operand.flags & flag) !== 0
  );
}

/** Whether any instruction may carry the operand after those that its opcode declares. */
function isTrailing(operand: Operand): boolean {
  const { kind } = operand;
  return (
    hasFlag(operand, RegisterFlag.Implicit) ||
    kind === "register-mask" ||
    kind === "metadata" ||
    kind === "mc-symbol"
  );
}

function hasRightCount({ operands: declared, isVariadic }: Opcode, { operands }: Instruction): boolean {
  if (operands.length < declared.length) return false;
  for (let index = 0; index < declared.length; index++)
    if (hasFlag(operands[index], RegisterFlag.Implicit)) return false;
  if (isVariadic) return true;
  for (let index = declared.length; index < operands.length; index++)
    if (!isTrailing(operands[index])) return false;
  return true;
}

function operandLabel(opcode: Opcode, index: number): string {
  const name = opcode.operands.at(index)?.name;
  return `operand ${index}${name === undefined ? "" : ` (${name})`} of ${opcode.name}`;
}

function idsOf(objects: readonly { readonly id: number }[]): Set<StackObject["id"]> {
  return new Set(objects.map(({ id }) => id));
}

export class InstructionChecker {
  readonly #findings: Findings;
  readonly #blocks: ReadonlySet<number>;
  readonly #stack: ReadonlySet<number>;
  readonly #fixedStack: ReadonlySet<number>;

  constructor(findings: Findings) {
    this.#findings = findings;
    this.#blocks = idsOf(findings.fn.blocks);
    this.#stack = idsOf(findings.fn.stack);
    this.#fixedStack = idsOf(findings.fn.fixedStack);
  }

  check(instruction: Instruction): void {
    const { fn, complete } = this.#findings;
    const opcode = fn.target.opcode(instruction.opcode);
    if (!opcode) {
      this.#findings.report(instruction, `unknown opcode '${printable(instruction.opcode)}'`);
      return;
    }
    if (complete && !(fn.target.accepts?.(opcode) ?? fn.target.supports(opcode))) {
      const hint = "the CPU must be the one that the instructions were selected for";
      this.#findings.report(
        instruction,
        `${fn.target.cpu || "the default CPU"} has no instruction ${opcode.name}`,
        hint,
      );
    }
    // With a wrong count, the operands cannot be matched with their descriptions.
    const isMatched = hasRightCount(opcode, instruction);
    if (!isMatched) this.#reportCount(opcode, instruction);
    const { operands } = instruction;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      const declared = isMatched && index < opcode.operands.length ? opcode.operands[index] : undefined;
      // The implicit physical operands, which nearly every instruction ends with, have nothing to match.
      if (!declared && operand.kind === "physical" && operand.tiedTo === NOT_TIED) continue;
      if (declared && !this.#checkKind(opcode, instruction, index, declared)) continue;
      if (isRegister(operand)) {
        this.#checkClass(opcode, instruction, index, operand, declared?.class);
        if (isMatched) this.#checkTie(opcode, instruction, index, operand);
      } else if (operand.kind === "stack") this.#checkSlot(instruction, operand);
      else if (operand.kind === "block" && !this.#blocks.has(operand.block)) {
        this.#findings.report(instruction, `there is no %bb.${operand.block}`);
      }
    }
    for (let index = 0; index < instruction.memory.length; index++) {
      const { pointer } = instruction.memory[index];
      if (pointer?.kind === "stack") this.#checkSlot(instruction, pointer);
    }
    if (opcode.isVariadic && isInlineAsm(instruction)) this.#checkInlineAsm(instruction);
  }

  #reportCount(opcode: Opcode, instruction: Instruction): void {
    const { length } = opcode.operands;
    const given = instruction.operands.filter((each) => !isTrailing(each)).length;
    const names = opcode.operands.map(({ name, type }) => name ?? type);
    this.#findings.report(
      instruction,
      `${opcode.name} takes ${opcode.isVariadic ? "at least " : ""}${length} explicit operand${length === 1 ? "" : "s"}, but has ${given}`,
      length > 0 ? `with its results, they are: ${names.join(", ")}` : undefined,
    );
  }

  #checkKind(opcode: Opcode, instruction: Instruction, index: number, declared: OperandDescription): boolean {
    const expected = this.#unmetKind(opcode, instruction.operands[index], index, declared);
    if (expected !== undefined)
      this.#findings.report(instruction, `${operandLabel(opcode, index)} must be ${expected}`);
    return expected === undefined;
  }

  /** What the operand should have been; `undefined` if it is that. */
  #unmetKind(
    opcode: Opcode,
    operand: Operand,
    index: number,
    { type }: OperandDescription,
  ): string | undefined {
    const isDefinition = hasFlag(operand, RegisterFlag.Def);
    if (index < opcode.defCount)
      return isDefinition ? undefined : "a register that it defines, before the '='";
    if (isDefinition && !opcode.isVariadic) return "an input, not a result";
    const { kind } = operand;
    switch (type) {
      case "register":
        return isRegister(operand) || kind === "no-register" || kind === "stack" ? undefined : "a register";
      case "immediate":
        return isRegister(operand) ? "an immediate, not a register" : undefined;
      case "source":
        return kind === "register-mask" || kind === "part" || kind === "metadata"
          ? "a register or an immediate"
          : undefined;
      case "block":
        return kind === "block" || !opcode.isBranch || (!this.#findings.complete && !isRegister(operand))
          ? undefined
          : "a block, such as %bb.1";
      case "any":
        return undefined;
    }
  }

  #checkClass(
    opcode: Opcode,
    instruction: Instruction,
    index: number,
    operand: RegisterOperand,
    wanted: RegisterClass | undefined,
  ): void {
    const fault =
      operand.kind === "virtual"
        ? this.#virtualFault(instruction, operand, wanted)
        : wanted && !wanted.has(operand.register)
          ? `is not in the class ${wanted.name}`
          : undefined;
    if (fault !== undefined) {
      this.#findings.report(
        instruction,
        `${this.#findings.spell(operand)}, ${operandLabel(opcode, index)}, ${fault}`,
      );
    }
  }

  #virtualFault(
    instruction: Instruction,
    { register, part }: VirtualOperand,
    wanted: RegisterClass | undefined,
  ): string | undefined {
    const { virtualRegisters, target, properties } = this.#findings.fn;
    if (properties.noVRegs) return "is virtual, but the function says noVRegs";
    const entry = virtualRegisters[register];
    const own = entry?.class;
    if (!own) return entry?.type || isDebug(instruction) ? undefined : "has neither a class nor a type";
    if (fitsClass(target.registers, own, part, wanted) || isDebug(instruction)) return undefined;
    if (!wanted || !fitsClass(target.registers, own, part, undefined))
      return `names a part that the class ${own.name} lacks`;
    return `is ${part ? "part " : ""}of the class ${own.name}, where ${wanted.name} is needed`;
  }

  #checkTie(opcode: Opcode, instruction: Instruction, index: number, use: RegisterOperand): void {
    const tiedTo = tiedDefIndex(opcode, instruction, index);
    if (tiedTo === NOT_TIED) return;
    const findings = this.#findings;
    const def = instruction.operands.at(tiedTo);
    if (!def || !isRegister(def) || !hasFlag(def, RegisterFlag.Def)) {
      if (use.tiedTo !== NOT_TIED)
        findings.report(
          instruction,
          `${operandLabel(opcode, index)} is tied to operand ${tiedTo}, which defines no register`,
        );
      return;
    }
    // In SSA form, the two are yet to be made one.
    const mustMatch =
      (def.kind === "physical" && use.kind === "physical") ||
      (findings.complete && !findings.fn.properties.isSSA);
    if (mustMatch && !isSameRegister(def, use)) {
      findings.report(
        instruction,
        `${operandLabel(opcode, index)} is tied to the result ${findings.spell(def)}, but is ${findings.spell(use)}`,
      );
    }
  }

  #checkSlot(instruction: Instruction, { object, fixed }: StackOperand): void {
    if ((fixed ? this.#fixedStack : this.#stack).has(object)) return;
    this.#findings.report(instruction, `there is no %${fixed ? "fixed-stack" : "stack"}.${object}`);
  }

  #checkInlineAsm(instruction: Instruction): void {
    const { operands } = instruction;
    const last = inlineAsmGroups(instruction).at(-1);
    const end = last ? last.index + 1 + last.count : FIRST_GROUP_OPERAND;
    if (end > operands.length)
      this.#findings.report(instruction, "the inline assembly has fewer operands than its flags announce");
    else if (!operands.slice(end).every(isTrailing))
      this.#findings.report(instruction, "the inline assembly has an operand that no flag announces");
  }
}

function isSameRegister(a: RegisterOperand, b: RegisterOperand): boolean {
  return a.register === b.register && (a.kind === "physical" || b.kind === "physical" || a.part === b.part);
}
