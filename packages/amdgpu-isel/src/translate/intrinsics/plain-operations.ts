/** For intrinsics that are another operation with more said about it: a rounding mode, or a mask. */
import type { IrInstruction, IrOpcode, IrType, IrValue } from "@wavesmith/llvm-ir";
import { BOOL } from "../../graph/operations.ts";
import { compute } from "../computations.ts";
import type { Context, Value } from "../context.ts";
import { argumentsOf } from "../operands.ts";
import { checkLengths, matches, misuse, row, type Intrinsic } from "./rows.ts";

/** Gives the row of a plain intrinsic. */
export type RowOf = (name: string) => Intrinsic | undefined;

const PREDICATES: Readonly<Record<string, RegExp | undefined>> = {
  fcmp: /^[ou](?:eq|ne|[lg][te])$|^(?:ord|uno)$/,
  icmp: /^(?:eq|ne|[su][lg][te])$/,
};

function instructions(opcodes: readonly IrOpcode[], signature: string): [string, Intrinsic][] {
  return opcodes.map((opcode) => [
    opcode,
    row(signature, (context, call) => {
      checkLengths(context, call, call.type, call.operands[0].type);
      const isComparable = PREDICATES[opcode]?.test(call.predicate);
      if (isComparable === false || (isComparable && context.elementBits(call.type) !== BOOL))
        throw misuse(context, call);
      return compute(context, { ...call, opcode, operands: argumentsOf(call) }) ?? [];
    }),
  ]);
}

/** Instructions, as if they were intrinsics. A comparison's predicate is that of the call. */
export const INSTRUCTION_ROWS: ReadonlyMap<string, Intrinsic> = new Map([
  ...instructions(["add", "sub", "mul", "udiv", "sdiv", "urem", "srem"], "I:II"),
  ...instructions(["shl", "lshr", "ashr", "and", "or", "xor"], "I:II"),
  ...instructions(["fadd", "fsub", "fmul", "fdiv", "frem"], "F:FF"),
  ...instructions(["fneg"], "F:F"),
  ...instructions(["trunc", "zext", "sext"], "j:I"),
  ...instructions(["fptrunc", "fpext"], "g:F"),
  ...instructions(["fptosi", "fptoui"], "j:F"),
  ...instructions(["sitofp", "uitofp"], "F:j"),
  ...instructions(["ptrtoint"], "j:t"),
  ...instructions(["inttoptr"], "t:j"),
  ...instructions(["icmp"], "j:TT"),
  ...instructions(["fcmp"], "j:FF"),
]);

export function textOf(operand: IrValue | undefined): string {
  return operand?.kind === "metadata" && operand.metadata?.kind === "string" ? operand.metadata.text : "";
}

/** Nodes as an operand, to hand to another row. */
export function operandOf(context: Context, type: IrType, nodes: Value): IrValue {
  const operand: IrValue = { kind: "opaque", type, keyword: "" };
  context.constants.set(operand, nodes);
  return operand;
}

/** Translates a call by another row than its own, with other arguments. */
export function lowerAs(
  context: Context,
  call: IrInstruction,
  plain: Intrinsic | undefined,
  values: readonly IrValue[],
): Value {
  const plainCall = { ...call, operands: [...values, ...call.operands.slice(-1)] };
  if (!plain || !matches(plainCall, plain.signature)) throw misuse(context, call);
  return plain.lower(context, plainCall);
}
