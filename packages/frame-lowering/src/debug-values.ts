/** Points debug values that name stack objects at the frame's base register instead. */
import {
  immediate,
  physical,
  RegisterFlag,
  withOperands,
  type Instruction,
  type Operand,
} from "@wavesmith/mir-core";
import { NO_REGISTER } from "@wavesmith/mir-core/internal";
import type { FrameAddress, FrameCode } from "./frame-target.ts";

const EXPRESSION = /^!DIExpression\((.*)\)$/s;
const FRAGMENT = "DW_OP_LLVM_fragment";
const STACK_VALUE = "DW_OP_stack_value";

/** A location, whether it is indirect, a variable and an expression. */
const SINGLE_OPERANDS = 4;
/** A variable and an expression, which the locations follow. */
const LIST_HEAD_OPERANDS = 2;

/** The rewritten instruction; `undefined` for a kind that cannot describe an address, or if it lacks operands. */
export function relocateDebugValue(instruction: Instruction, code: FrameCode): Instruction | undefined {
  const { opcode, operands } = instruction;
  if (opcode === "DBG_VALUE" && operands.length >= SINGLE_OPERANDS) return relocateSingle(instruction, code);
  if (opcode === "DBG_VALUE_LIST" && operands.length > LIST_HEAD_OPERANDS)
    return relocateList(instruction, code);
  return undefined;
}

function relocateSingle(instruction: Instruction, code: FrameCode): Instruction {
  const [slot, indirection, variable, expression] = instruction.operands;
  const terms = termsOf(expression);
  const rebuilt = (...operands: Operand[]): Instruction => withOperands(instruction, operands);
  const unknown = rebuilt(NO_REGISTER, NO_REGISTER, variable, expression);
  if (slot.kind !== "stack" || !terms) return unknown;
  const address = code.address(slot);
  const isIndirect = indirection.kind === "immediate";
  // A debug value cannot say "in memory at this constant address".
  if (!address.base && isIndirect) return unknown;

  const prefix = addressTerms(address);
  if (isIndirect && terms.includes(STACK_VALUE)) {
    return rebuilt(
      location(address),
      NO_REGISTER,
      variable,
      expressionOf([...prefix, "DW_OP_deref", ...terms]),
    );
  }
  // Arithmetic would turn a plain value into a place in memory, unless it is marked as a value.
  const isPlainValue = !isIndirect && (terms.length === 0 || terms[0] === FRAGMENT);
  if (isPlainValue && prefix.length > 0) prefix.push(STACK_VALUE);
  return rebuilt(location(address), indirection, variable, expressionOf([...prefix, ...terms]));
}

function relocateList(instruction: Instruction, code: FrameCode): Instruction {
  const [variable, expression, ...values] = instruction.operands;
  const terms = termsOf(expression);
  if (!terms) return withOperands(instruction, [variable, expression, ...values.map(() => NO_REGISTER)]);
  const addresses = values.map((each) => (each.kind === "stack" ? code.address(each) : undefined));
  const extended = terms.flatMap((term, index) => {
    const address = terms[index - 1] === "DW_OP_LLVM_arg" ? addresses[Number(term)] : undefined;
    return address ? [term, ...addressTerms(address)] : [term];
  });
  const located = addresses.map((address, index) => (address ? location(address) : values[index]));
  return withOperands(instruction, [variable, expressionOf(extended), ...located]);
}

function location({ base, offset }: FrameAddress): Operand {
  return base ? physical(base, RegisterFlag.Debug) : immediate(offset);
}

/** The DWARF operations that lead from `location(address)` to the address. */
function addressTerms({ base, shift, offset }: FrameAddress): string[] {
  if (!base) return [];
  const terms = shift === 0 ? [] : ["DW_OP_constu", `${shift}`, "DW_OP_shr"];
  if (offset > 0) terms.push("DW_OP_plus_uconst", `${offset}`);
  if (offset < 0) terms.push("DW_OP_constu", `${-offset}`, "DW_OP_minus");
  return terms;
}

/** `undefined` for an expression that is only referred to by number. */
function termsOf(operand: Operand): string[] | undefined {
  const text = operand.kind === "metadata" ? EXPRESSION.exec(operand.node)?.[1] : undefined;
  return text?.split(/[\s,]+/).filter((term) => term !== "");
}

function expressionOf(terms: readonly string[]): Operand {
  return { kind: "metadata", node: `!DIExpression(${terms.join(", ")})` };
}
