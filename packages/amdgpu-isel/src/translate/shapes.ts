/** How many nodes of which widths each type takes, worked out once for a module. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import { printable, unsupported, type Location } from "@wavesmith/diagnostics";
import { scalarTypeOf, type DataLayout, type IrType } from "@wavesmith/llvm-ir";
import { fieldsOf, flatWidths, type Field } from "../abi/flat-types.ts";

const MAX_SCALARS = 2 ** 16;
const MAX_INTEGER_BITS = 4096;
const FLOAT_FORMATS = new Set(["half", "bfloat", "float", "double", "fp128"]);
const MAX_POINTER_BITS = 160;

export interface Shape {
  readonly widths: readonly number[];
  readonly fields: readonly Field[];
}

export class Shapes {
  private readonly shapes = new Map<IrType, Shape>();
  private readonly counts = new Map<IrType, number>();

  constructor(private readonly layout: DataLayout) {}

  /** Refuses a type whose values are not supported, at the given place. */
  require(type: IrType, { line, column }: Location): Shape {
    let shape = this.shapes.get(type);
    if (shape) return shape;
    const count = this.count(type);
    if (count > MAX_SCALARS) {
      const hint = count === Infinity ? undefined : `a value may have ${MAX_SCALARS} scalars`;
      throw unsupported({
        message: `values of the type '${printable(type.text)}'`,
        location: { line, column },
        hint,
      });
    }
    shape = { widths: flatWidths(type, this.layout), fields: fieldsOf(type, this.layout) };
    this.shapes.set(type, shape);
    return shape;
  }

  /** The number of scalars in a type, empty members counting as one; infinite if any is not supported. */
  private count(type: IrType): number {
    let count = this.counts.get(type);
    if (count !== undefined) return count;
    if (type.kind === "struct") count = type.fields.reduce((sum, field) => sum + this.count(field), 0) || 1;
    else if (type.kind === "array") count = Math.max(type.length, 1) * this.count(type.element);
    else if (!this.isSupported(scalarTypeOf(type))) count = Infinity;
    else count = type.kind !== "vector" ? 1 : type.isScalable ? Infinity : type.length;
    this.counts.set(type, count);
    return count;
  }

  private isSupported(type: IrType): boolean {
    if (type.kind === "integer") return type.bits <= MAX_INTEGER_BITS;
    if (type.kind === "float") return FLOAT_FORMATS.has(type.format);
    if (type.kind === "pointer") return this.layout.bitsOf(type) <= MAX_POINTER_BITS;
    return type.kind === "void" || type.kind === "token";
  }
}

export function lengthOf(type: IrType): number {
  return type.kind === "vector" ? type.length : 1;
}

export function addressSpaceOf(type: IrType): number {
  const scalar = scalarTypeOf(type);
  return scalar.kind === "pointer" ? scalar.addressSpace : AddressSpace.Flat;
}
