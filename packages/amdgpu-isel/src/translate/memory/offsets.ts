/** What the indices of a `getelementptr` add to its pointer. */
import type { DataLayout, IrConstantExpression, IrInstruction, IrType, IrValue } from "@wavesmith/llvm-ir";
import { signedConstant } from "../operands.ts";

export interface Term {
  readonly index: IrValue;
  readonly scale: number;
}

export interface Offsets {
  readonly constant: number;
  readonly terms: readonly Term[];
  /** Whether every constant index but 0 comes after the last term. */
  readonly isConstantLast: boolean;
}

/** Constants are summed as doubles while that is exact. */
const MAX_CONSTANT = 2 ** 48;

export function offsetsOf(
  { operands, elementType }: IrInstruction | IrConstantExpression,
  layout: DataLayout,
): Offsets {
  const terms: Term[] = [];
  let constant = 0;
  let isConstantLast = true;
  let type: IrType | undefined = elementType;
  for (let position = 1; type && position < operands.length; position++) {
    const index = operands[position];
    const known = signedConstant(index);
    if (position > 1 && type.kind === "struct") {
      constant += layout.offsetOf(type, known ?? 0);
      type = type.fields[known ?? 0];
      continue;
    }
    if (position > 1 && "element" in type) type = type.element;
    const scale = layout.sizeOf(type);
    if (known !== undefined && Math.abs(constant + known * scale) < MAX_CONSTANT) constant += known * scale;
    else if (scale > 0) {
      terms.push({ index, scale });
      isConstantLast &&= constant === 0;
    }
  }
  return { constant, terms, isConstantLast };
}
