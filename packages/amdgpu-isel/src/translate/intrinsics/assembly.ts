import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Context, Value } from "../context.ts";
import { translateInlineAssembly } from "../inline-assembly.ts";

/** For what cannot be a node: an instruction that ends a block, or a sequence that must stay together. */
export function assembly(context: Context, call: IrInstruction, text: string, constraints = ""): Value {
  const operands = call.operands.slice(-1);
  const { type } = operands[0];
  return translateInlineAssembly(
    context,
    { ...call, operands },
    { kind: "assembly", type, text, constraints, hasSideEffects: true, alignsStack: false },
  );
}
