/** Names and signatures that earlier versions of LLVM wrote, as today's. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import { signedConstant } from "../operands.ts";

const RENAMED: readonly (readonly [RegExp, string])[] = [
  [/^experimental\.vector\.reduce\.(?:v2\.)?/, "vector.reduce."],
  [/^experimental\.(?=stepvector|vector\.(?:insert|extract\.v|reverse|splice|(?:de)?interleave))/, ""],
  [/^invariant\.group\.barrier/, "launder.invariant.group"],
];
const COPY = /^llvm\.mem(?:cpy|move|set)\./;
const ALIGNMENT_PLACE = 3;
/** With the callee. */
const OLD_COPY_OPERANDS = 6;

/** Both are without `llvm.`. */
export function currentName(name: string): string {
  return RENAMED.reduce((result, [old, current]) => result.replace(old, current), name);
}

/** A copy's alignment was an argument, and is now an attribute of its pointers. */
export function currentCall(call: IrInstruction, name: string): IrInstruction {
  if (call.operands.length !== OLD_COPY_OPERANDS || !call.call || !COPY.test(name)) return call;
  const align = String(Math.max(1, signedConstant(call.operands[ALIGNMENT_PLACE]) ?? 1));
  const aligned = call.call.arguments.map((each) => ({ ...each, attributes: { ...each.attributes, align } }));
  return {
    ...call,
    operands: call.operands.toSpliced(ALIGNMENT_PLACE, 1),
    call: { ...call.call, arguments: aligned.toSpliced(ALIGNMENT_PLACE, 1) },
  };
}
