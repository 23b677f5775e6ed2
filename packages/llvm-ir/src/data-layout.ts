import { invalid } from "@wavesmith/diagnostics";
import type { IrStructType, IrType } from "./model/types.ts";

const BYTE_BITS = 8;
/** What LLVM assumes where a layout is silent. */
const DEFAULTS = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:8";
const SIZED_ENTRY = /^([pifva])[ue]*(\d*):(\d+)(?::(\d+))?(?::\d+)?(?::(\d+))?$/;

interface PointerLayout {
  readonly bits: number;
  readonly align: number;
  readonly indexBits: number;
}

interface StructLayout {
  readonly offsets: readonly number[];
  readonly size: number;
  readonly align: number;
}

/** Sizes, alignments and offsets, in bytes unless a name says bits. A type without a size has size 0. */
export class DataLayout {
  readonly isBigEndian: boolean;
  private readonly pointers = new Map<number, PointerLayout>();
  private readonly integers = new Map<number, number>();
  private readonly floats = new Map<number, number>();
  private readonly vectors = new Map<number, number>();
  private readonly structs = new WeakMap<IrStructType, StructLayout>();
  private aggregateAlign = 1;

  /** `text` is what follows `target datalayout`. */
  constructor(readonly text: string) {
    const entries = `${DEFAULTS}-${text}`.split("-");
    this.isBigEndian = entries.includes("E");
    for (const entry of entries) if (/^[pifva]/.test(entry)) this.readEntry(entry);
  }

  pointerBits(addressSpace: number): number {
    return this.pointer(addressSpace).bits;
  }

  /** The width in which offsets from such a pointer are computed. */
  indexBits(addressSpace: number): number {
    return this.pointer(addressSpace).indexBits;
  }

  bitsOf(type: IrType): number {
    switch (type.kind) {
      case "integer":
      case "float":
        return type.bits;
      case "pointer":
        return this.pointerBits(type.addressSpace);
      case "vector":
        return type.length * this.bitsOf(type.element);
      case "array":
        return type.length * this.sizeOf(type.element) * BYTE_BITS;
      case "struct":
        return this.struct(type).size * BYTE_BITS;
      default:
        return 0;
    }
  }

  /** The bytes that a store writes: 12 for `<3 x i32>`. */
  storeSizeOf(type: IrType): number {
    return Math.ceil(this.bitsOf(type) / BYTE_BITS);
  }

  /** The distance between elements of an array: 16 for `<3 x i32>`. */
  sizeOf(type: IrType): number {
    return roundUp(this.storeSizeOf(type), this.alignOf(type));
  }

  /** The alignment that the ABI asks for. */
  alignOf(type: IrType): number {
    switch (type.kind) {
      case "integer":
        return this.integers.get(type.bits) ?? this.oddIntegerAlign(type.bits);
      case "float":
        return this.floats.get(type.bits) ?? this.naturalAlign(type);
      case "pointer":
        return this.pointer(type.addressSpace).align;
      case "vector":
        return this.vectors.get(this.bitsOf(type)) ?? this.naturalAlign(type);
      case "array":
        return this.alignOf(type.element);
      case "struct":
        return type.isPacked ? 1 : Math.max(this.struct(type).align, this.aggregateAlign);
      default:
        return 1;
    }
  }

  /** Where a member of a struct, an array or a vector starts. */
  offsetOf(type: IrType, index: number): number {
    if (type.kind === "struct") return this.struct(type).offsets[index];
    if (type.kind === "vector") return (index * this.bitsOf(type.element)) / BYTE_BITS;
    return type.kind === "array" ? index * this.sizeOf(type.element) : 0;
  }

  private readEntry(entry: string): void {
    const match = SIZED_ENTRY.exec(entry);
    if (!match) throw invalid({ message: `'${entry}' is not an entry of a data layout` });
    const [key, first, second, index] = match.slice(2).map(Number);
    const align = Math.max(first / BYTE_BITS, 1);
    if (match[1] === "p") {
      this.pointers.set(key, {
        bits: first,
        align: (second || first) / BYTE_BITS || 1,
        indexBits: index || first,
      });
    } else if (match[1] === "a") this.aggregateAlign = align;
    else (match[1] === "i" ? this.integers : match[1] === "f" ? this.floats : this.vectors).set(key, align);
  }

  private pointer(addressSpace: number): PointerLayout {
    return this.pointers.get(addressSpace) ?? this.pointer(0);
  }

  /** That of the next wider integer in the layout, or else of the widest. */
  private oddIntegerAlign(bits: number): number {
    const listed = [...this.integers].sort(([a], [b]) => a - b);
    return (listed.find(([width]) => width > bits) ?? listed[listed.length - 1])[1];
  }

  private naturalAlign(type: IrType): number {
    return 2 ** Math.ceil(Math.log2(Math.max(this.storeSizeOf(type), 1)));
  }

  private struct(type: IrStructType): StructLayout {
    const known = this.structs.get(type);
    if (known) return known;
    let end = 0;
    let align = 1;
    const offsets = type.fields.map((field) => {
      const fieldAlign = type.isPacked ? 1 : this.alignOf(field);
      const offset = roundUp(end, fieldAlign);
      align = Math.max(align, fieldAlign);
      end = offset + this.sizeOf(field);
      return offset;
    });
    const layout = { offsets, size: roundUp(end, align), align };
    this.structs.set(type, layout);
    return layout;
  }
}

function roundUp(size: number, align: number): number {
  return Math.ceil(size / align) * align;
}
