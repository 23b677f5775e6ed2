/** Questions about the operands of an IR instruction. */
import type { IrInstruction, IrValue } from "@wavesmith/llvm-ir";

/** The value of an integer constant, or of a vector of equal ones, with its sign; inexact if it is huge. */
export function signedConstant(value: IrValue): number | undefined {
  if (value.kind === "zero") return 0;
  if (value.kind === "aggregate") {
    return value.elements.every((each) => each === value.elements[0])
      ? signedConstant(value.elements[0])
      : undefined;
  }
  if (value.kind !== "number" || value.type.kind !== "integer") return undefined;
  const unsigned = Number(value.bits);
  return unsigned < 2 ** (value.type.bits - 1)
    ? unsigned
    : Number(BigInt.asIntN(value.type.bits, value.bits));
}

/** Empty for anything but a direct call. */
export function calleeName({ call, operands }: IrInstruction): string {
  const callee = call && operands[operands.length - 1];
  return callee?.kind === "global" ? callee.name : "";
}

/** The alignment that a call states for one of its pointers. */
export function argumentAlignment({ call }: IrInstruction, place: number): number {
  return Number(call?.arguments[place].attributes.align ?? 1);
}

export function argumentsOf({ operands }: IrInstruction): readonly IrValue[] {
  return operands.slice(0, -1);
}
