/**
 * What each instruction does, for the checker. It looks into copies, constants and the arithmetic of
 * addresses, as those are what allocation adds and moves. All else is opaque, and paired with the original's.
 */
import {
  isExpression,
  NO_EFFECT,
  opaqueEffect,
  operandKey,
  operation,
  type Effect,
  type Expression,
  type OpaqueEffect,
  type Operation,
  type Operator,
  type StackAccess,
} from "@wavesmith/checker";
import {
  describe,
  immediate,
  inlineAsmGroups,
  isInlineAsm,
  isRegister,
  physical,
  withOperands,
  type Instruction,
  type Operand,
  type RegisterOperand,
} from "@wavesmith/mir-core";
import { STACK_ALIGNMENT } from "./abi.ts";
import { IMMEDIATE_BITS } from "./instructions.ts";
import { isLoadOrStore, registerTable, x, X } from "./machine.ts";
import type { RiscvFunction } from "./target.ts";

type Input = Operand | Operation;

const OPERATORS: Readonly<Record<string, Operator | undefined>> = {
  ADD: "add",
  ADDI: "add",
  AND: "and",
  ANDI: "and",
};
/** The loads and stores that move a whole value, as spill code does. */
const PLAIN_ACCESS = /^(?:[LS]D|F[LS][HWD])$/;

export function effectOf(fn: RiscvFunction, written: Instruction): Effect {
  const { opcode } = written;
  const { defCount, isRematerializable, mayLoad, operands: declared } = describe(fn.target, opcode);
  // The checker reads code that no verifier has seen.
  if (written.operands.length < declared.length) return opaqueEffect(written);
  if (opcode === "CFI_INSTRUCTION") return NO_EFFECT;
  if (opcode.startsWith("ADJCALLSTACK")) return adjustStack(fn, written);

  const operands = written.operands.map((each, index) =>
    index >= defCount && is(each, X.zero) ? immediate(0) : each,
  );
  const [to, ...inputs] = operands;
  if (defCount === 1 && isRegister(to)) {
    if (opcode === "IMPLICIT_DEF") return { kind: "declare", registers: [to] };
    const value =
      valueOf(opcode, inputs) ?? (isRematerializable && !mayLoad ? named(opcode, inputs) : undefined);
    if (value)
      return is(to, X.zero) ? NO_EFFECT : { kind: "assign", assignments: [{ to: whole(to), value }] };
  }
  const effect = opaque(fn, withOperands(written, operands));
  if (isInlineAsm(written)) return withAssemblyAddresses(effect, withOperands(written, operands));
  return isLoadOrStore(opcode) ? withAddress(effect, operands) : effect;
}

function is(operand: Operand, index: number): boolean {
  return operand.kind === "physical" && operand.register === x(index);
}

/** A write of a narrow float overwrites all of its register. */
function whole(operand: RegisterOperand): RegisterOperand {
  if (operand.kind === "virtual") return operand;
  const { unit, bank } = operand.register;
  return physical(registerTable().registerAt(unit, bank.registerWidth) ?? operand.register, operand.flags);
}

function word(operator: Operator, inputs: readonly Expression[], name?: string): Expression {
  return operation(operator, x(X.zero).width, inputs, name);
}

function valueOf(opcode: string, inputs: readonly Input[]): Expression | undefined {
  if (!inputs.every(isExpression)) return undefined;
  const [first, second] = inputs;
  if (opcode === "COPY") return first;
  if (opcode === "LUI" && first.kind === "immediate") return immediate(Number(first.value) << IMMEDIATE_BITS);
  if (opcode === "SUB") return word("add", [first, word("multiply", [second, immediate(-1)])]);
  const operator = OPERATORS[opcode];
  return operator && word(operator, inputs);
}

/** Some function of the inputs, which the opcode and its symbols identify. */
function named(opcode: string, inputs: readonly Input[]): Expression {
  const name = [opcode, ...inputs.map((each) => (isExpression(each) ? "_" : operandKey(each)))].join(" ");
  return word("pure", inputs.filter(isExpression), name);
}

function opaque({ target }: RiscvFunction, instruction: Instruction): OpaqueEffect {
  const effect = opaqueEffect(instruction);
  if (!describe(target, instruction.opcode).isCall) {
    const outputs = effect.outputs.filter((each) => !is(each, X.zero));
    const narrow = outputs.filter(
      (each) => each.kind === "physical" && each.register.width < each.register.bank.registerWidth,
    );
    return { ...effect, outputs, implicitOutputs: [...effect.implicitOutputs, ...narrow.map(whole)] };
  }
  // A call names `sp` but leaves it as it was, and the checker has rules of its own for where it points.
  const isKept = (each: RegisterOperand): boolean => !is(each, X.sp);
  const jumpsThrough = instruction.opcode === "PseudoTAIL" ? [physical(x(X.t1))] : [];
  return {
    ...effect,
    implicitInputs: effect.implicitInputs.filter(isKept),
    implicitOutputs: [...effect.implicitOutputs.filter(isKept), ...jumpsThrough],
  };
}

/** Joins the base and the offset into one input, as frame lowering may split an address another way. */
function withAddress(effect: OpaqueEffect, [data, base, offset]: readonly Operand[]): OpaqueEffect {
  if (!isExpression(base) || offset.kind !== "immediate") return effect;
  const address = word("add", [base, offset]);
  const isStore = /^F?S/.test(effect.name);
  const joined = { ...effect, inputs: isStore ? [data, address] : [address] };
  if (!isRegister(data) || !PLAIN_ACCESS.test(effect.name)) return joined;
  const stackAccess: StackAccess = isStore
    ? { direction: "store", address, data }
    : { direction: "load", address, data, overwrites: whole(data) };
  return { ...joined, stackAccess };
}

/** The same for the memory operands of inline assembly. */
function withAssemblyAddresses(effect: OpaqueEffect, assembly: Instruction): OpaqueEffect {
  const bases = inlineAsmGroups(assembly).flatMap(({ kind, index, count }) =>
    kind === "mem" && count === 2 ? index + 1 : [],
  );
  const inputs = assembly.operands.flatMap((each, index, all): Input[] => {
    if (bases.includes(index - 1) && each.kind === "immediate") return [];
    const offset = bases.includes(index) ? all.at(index + 1) : undefined;
    if (offset?.kind === "immediate" && isExpression(each)) return [word("add", [each, offset])];
    return effect.inputs.includes(each) ? [each] : [];
  });
  return { ...effect, inputs };
}

/** Room for a call's arguments is part of the frame, unless variable-length arrays lie below that. */
function adjustStack({ stack }: RiscvFunction, { opcode, operands: [size] }: Instruction): Effect {
  if (size.kind !== "immediate" || !stack.some(({ type }) => type === "variable-sized")) return NO_EFFECT;
  const bytes = Math.ceil(Number(size.value) / STACK_ALIGNMENT) * STACK_ALIGNMENT;
  const sp = physical(x(X.sp));
  const value = word("add", [sp, immediate(opcode === "ADJCALLSTACKUP" ? bytes : -bytes)]);
  return { kind: "assign", assignments: [{ to: sp, value }] };
}
