/**
 * The constrained operations. Their rounding argument only tells what the mode already is, so each is its plain
 * operation, which a `strictfp` function keeps in its place.
 */
import { scalarTypeOf, type IrInstruction } from "@wavesmith/llvm-ir";
import { DWORD } from "../../graph/operations.ts";
import type { Context } from "../context.ts";
import { calleeName } from "../operands.ts";
import { INSTRUCTION_ROWS, textOf, type RowOf } from "./plain-operations.ts";
import { matches, misuse, row, type Intrinsic } from "./rows.ts";

const PREFIX = "experimental.constrained.";

const ARITHMETIC = ["fadd", "fsub", "fmul", "fma", "fmuladd", "ldexp"];

/** Whether the operation is one instruction that rounds by the mode. Longer sequences round right only to the nearest. */
function followsMode(context: Context, operation: string, { type, operands }: IrInstruction): boolean {
  if (scalarTypeOf(type).text === "bfloat") return false;
  const [from, to] = [operands[0].type, type].map((each) => context.elementBits(each));
  if (operation === "fptrunc") return from === 2 * to;
  if (operation.endsWith("itofp")) return from <= Math.min(to, DWORD);
  return ARITHMETIC.includes(operation);
}

function mayBeDirected({ operands }: IrInstruction): boolean {
  return operands.some((operand) => /^round\.(?!tonearest$)/.test(textOf(operand)));
}

export function constrainedIntrinsic(name: string, rowOf: RowOf): Intrinsic | undefined {
  if (!name.startsWith(PREFIX)) return undefined;
  const operation = name.slice(PREFIX.length);
  const plain = rowOf(operation) ?? INSTRUCTION_ROWS.get(operation.replace("fcmps", "fcmp"));
  return (
    plain &&
    row("t:t…", (context, call) => {
      const operands = call.operands.filter(({ kind }) => kind !== "metadata");
      const predicate = textOf(call.operands.at(2));
      const plainCall = { ...call, operands, predicate };
      if (!matches(plainCall, plain.signature)) throw misuse(context, call);
      if (mayBeDirected(call) && !followsMode(context, operation, plainCall)) {
        throw context.unsupported(
          `@${calleeName(call)} in another rounding mode than to the nearest`,
          'if the mode is always that one, say so with "round.tonearest"',
        );
      }
      return plain.lower(context, plainCall);
    })
  );
}
