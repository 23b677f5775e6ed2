/**
 * The constrained operations. Their rounding argument only tells what the mode already is, so each is its plain
 * operation, which a `strictfp` function keeps in its place.
 */
import { scalarTypeOf, type IrInstruction, type IrOpcode, type IrValue } from "@wavesmith/llvm-ir";
import { DWORD } from "../../graph/operations.ts";
import { compute } from "../computations.ts";
import type { Context } from "../context.ts";
import { calleeName } from "../memory/provenance.ts";
import { argumentsOf, checkLengths, matches, misuse, row, type Intrinsic } from "./intrinsic.ts";

const PREFIX = "experimental.constrained.";
const PREDICATE = /^[ou](?:eq|ne|[lg][te])$|^(?:ord|uno)$/;

function instruction(opcode: IrOpcode, signature: string): Intrinsic {
  return row(signature, (context, call) => {
    checkLengths(context, call, call.type, call.operands[0].type);
    return compute(context, { ...call, opcode, operands: argumentsOf(call) }) ?? [];
  });
}

function instructions(opcodes: readonly IrOpcode[], signature: string): [string, Intrinsic][] {
  return opcodes.map((opcode) => [opcode, instruction(opcode, signature)]);
}

const INSTRUCTIONS: ReadonlyMap<string, Intrinsic> = new Map([
  ...instructions(["fadd", "fsub", "fmul", "fdiv", "frem"], "F:FF"),
  ...instructions(["fptrunc", "fpext"], "g:F"),
  ...instructions(["fptosi", "fptoui"], "j:F"),
  ...instructions(["sitofp", "uitofp"], "F:j"),
  ...["fcmp", "fcmps"].map((name) => [name, instruction("fcmp", "j:FF")] as const),
]);

function predicateOf(context: Context, call: IrInstruction): string {
  const text = textOf(call.operands.at(2));
  if (!PREDICATE.test(text) || context.elementBits(call.type) !== 1) throw misuse(context, call);
  return text;
}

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

function textOf(operand: IrValue | undefined): string {
  return operand?.kind === "metadata" && operand.metadata?.kind === "string" ? operand.metadata.text : "";
}

/** `rowOf` gives the row of a plain intrinsic. */
export function constrainedIntrinsic(
  name: string,
  rowOf: (name: string) => Intrinsic | undefined,
): Intrinsic | undefined {
  if (!name.startsWith(PREFIX)) return undefined;
  const operation = name.slice(PREFIX.length);
  const plain = INSTRUCTIONS.get(operation) ?? rowOf(operation);
  return (
    plain &&
    row("t:t…", (context, call) => {
      const operands = call.operands.filter(({ kind }) => kind !== "metadata");
      const predicate = operation.startsWith("fcmp") ? predicateOf(context, call) : call.predicate;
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
