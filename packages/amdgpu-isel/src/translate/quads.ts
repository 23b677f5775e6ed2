/** Values of `fp128` may be moved about, as 128 bits. There is no library to compute with them. */
import { scalarTypeOf, type IrType } from "@wavesmith/llvm-ir";
import type { Computation, Context } from "./context.ts";
import { calleeName } from "./operands.ts";

const MOVES = new Set(
  "load store phi select freeze bitcast extractvalue insertvalue extractelement insertelement shufflevector".split(
    " ",
  ),
);

function isQuad({ type }: { readonly type: IrType }): boolean {
  const scalar = scalarTypeOf(type);
  return scalar.kind === "float" && scalar.format === "fp128";
}

export function refuseQuadArithmetic(context: Context, computation: Computation): void {
  if (!context.module.mayHaveQuads) return;
  const { opcode, operands } = computation;
  if (!(isQuad(computation) || operands.some(isQuad)) || MOVES.has(opcode)) return;
  if (computation.kind !== "instruction" || opcode !== "call" || calleeName(computation).startsWith("llvm."))
    throw context.unsupported(
      "arithmetic on 'fp128'",
      "it can only be loaded, stored, passed and cast to bits",
    );
}
