/** Calls: of intrinsics, of inline assembly, and of functions. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Call } from "../abi/calls.ts";
import { QWORD } from "../graph/operations.ts";
import type { Context, Value } from "./context.ts";
import { translateInlineAssembly } from "./inline-assembly.ts";
import { VOID } from "./inlining/drafts.ts";
import { translateIntrinsic } from "./intrinsics/table.ts";

/** `undefined` if the call has also returned from the function. `next` is the instruction after it. */
export function translateCall(context: Context, call: IrInstruction, next: IrInstruction): Value | undefined {
  const { operands } = call;
  const callee = operands[operands.length - 1];
  context.repeatedCalls.pass(call);
  if (callee.kind === "assembly") return translateInlineAssembly(context, call, callee);
  const symbol = callee.kind === "global" ? callee.name : undefined;
  if (symbol?.startsWith("llvm.")) return translateIntrinsic(context, call, symbol);
  if (symbol !== undefined && context.module.leftOut.has(symbol)) {
    const trap = { ...callee, name: "llvm.trap" };
    translateIntrinsic(context, { ...call, type: VOID, operands: [trap] }, trap.name);
    return context.undefined(call.type);
  }
  if (context.elementBits(callee.type) !== QWORD)
    throw context.unsupported(`a call through '${callee.type.text}'`);
  const made: Call = {
    instruction: call,
    arguments: operands.slice(0, -1).map((operand) => context.value(operand)),
    callee: context.node(callee),
    symbol,
    inTailPosition: next.opcode === "ret" && (next.operands.length === 0 || next.operands[0] === call),
  };
  return context.repeatedCalls.resultOf(context.build.block, made, () => context.abi.call(made));
}
