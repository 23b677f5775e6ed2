/** How an IR type is taken apart into the graph's values. */
import type { DataLayout, IrType } from "@wavesmith/llvm-ir";
import { BOOL, DWORD, QWORD } from "../graph/operations.ts";

/** A scalar or a vector, as a member of some type. */
export interface Field {
  /** Of the scalar, or of each element. */
  readonly bits: number;
  readonly isPointer: boolean;
  readonly isVector: boolean;
  /** 1 for a scalar. */
  readonly length: number;
  /** In bytes, from the start of the whole. */
  readonly offset: number;
}

/** The scalars and vectors that a type is made of, in order. */
export function fieldsOf(type: IrType, layout: DataLayout): Field[] {
  const fields: Field[] = [];
  const visit = (each: IrType, offset: number): void => {
    if (each.kind === "struct") {
      each.fields.forEach((member, index) => {
        visit(member, offset + layout.offsetOf(each, index));
      });
    } else if (each.kind === "array") {
      const stride = layout.sizeOf(each.element);
      for (let index = 0; stride > 0 && index < each.length; index++)
        visit(each.element, offset + index * stride);
    } else {
      const isVector = each.kind === "vector";
      const scalar = isVector ? each.element : each;
      const bits = layout.bitsOf(scalar);
      const length = isVector ? each.length : 1;
      if (bits > 0) fields.push({ bits, isPointer: scalar.kind === "pointer", isVector, length, offset });
    }
  };
  visit(type, 0);
  return fields;
}

/** The widths of the nodes that hold one element of a field. */
export function elementWidths({ bits, isPointer }: Field): number[] {
  if (bits === BOOL || isPointer) return [bits];
  return bits <= DWORD ? [DWORD] : new Array<number>(Math.ceil(bits / QWORD)).fill(QWORD);
}

/** The widths of the nodes that hold a value of this type. */
export function flatWidths(type: IrType, layout: DataLayout): number[] {
  return fieldsOf(type, layout).flatMap((field) =>
    new Array<number[]>(field.length).fill(elementWidths(field)).flat(),
  );
}
