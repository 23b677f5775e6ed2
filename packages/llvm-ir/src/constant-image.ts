/** Constants as they lie in memory. */
import { unsupported, type CompileError, type Location } from "@wavesmith/diagnostics";
import type { DataLayout } from "./data-layout.ts";
import type { IrConstant, IrConstantExpression } from "./model/constants.ts";
import { memberTypeOf, type IrType } from "./model/types.ts";

const BYTE_BITS = 8;
const MAX_IMAGE_BYTES = 2 ** 30;

/** `size` bytes at `offset` are to hold the symbol's address plus `addend`. */
export interface IrRelocation {
  readonly offset: number;
  readonly size: number;
  readonly symbol: string;
  readonly addend: bigint;
}

export interface ConstantImage {
  /** Padding, `undef`, `poison` and the places of relocations are zero. */
  readonly bytes: Uint8Array;
  readonly relocations: readonly IrRelocation[];
}

export interface ConstantImageOptions {
  /** What a null pointer of another address space becomes when it is cast to this one. Default 0. */
  readonly nullPointer?: (addressSpace: number) => bigint;
  /** For errors. */
  readonly location?: Location;
}

/** A number, or a symbol's address plus a number. */
interface Scalar {
  readonly symbol?: string;
  readonly bits: bigint;
}

const ARITHMETIC: Readonly<Record<string, ((a: bigint, b: bigint) => bigint) | undefined>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};
const BIT_KEEPING_CASTS = new Set(["bitcast", "ptrtoint", "ptrtoaddr", "inttoptr", "trunc", "zext"]);

/** A constant's bytes, with the symbols that it refers to. What no relocation can express is "unsupported". */
export function layOutConstant(
  constant: IrConstant,
  layout: DataLayout,
  options: ConstantImageOptions = {},
): ConstantImage {
  const size = layout.sizeOf(constant.type);
  if (size > MAX_IMAGE_BYTES) {
    throw unsupported({ message: "a constant of more than 1 GiB", location: options.location });
  }
  const writer = new ImageWriter(new Uint8Array(size), layout, options);
  writer.write(constant, 0);
  return { bytes: writer.bytes, relocations: writer.relocations };
}

class ImageWriter {
  readonly relocations: IrRelocation[] = [];

  constructor(
    readonly bytes: Uint8Array,
    private readonly layout: DataLayout,
    private readonly options: ConstantImageOptions,
  ) {}

  write(constant: IrConstant, offset: number): void {
    const { layout } = this;
    const { type, kind } = constant;
    if (kind === "zero" || kind === "undef" || kind === "poison") return;
    if (kind === "bytes") this.bytes.set(constant.bytes, offset);
    else if (kind === "aggregate" && !this.isBitVector(type)) {
      constant.elements.forEach((element, index) => {
        this.write(element, offset + layout.offsetOf(type, index));
      });
    } else this.writeScalar(this.evaluate(constant), offset, layout.storeSizeOf(type));
  }

  private writeScalar({ symbol, bits }: Scalar, offset: number, size: number): void {
    if (symbol !== undefined) {
      this.relocations.push({ offset, size, symbol, addend: BigInt.asIntN(size * BYTE_BITS, bits) });
      return;
    }
    for (let index = 0, rest = bits; rest !== 0n && index < size; index++, rest >>= 8n) {
      this.bytes[offset + (this.layout.isBigEndian ? size - 1 - index : index)] = Number(rest & 0xffn);
    }
  }

  private isBitVector(type: IrType): boolean {
    return type.kind === "vector" && this.layout.bitsOf(type.element) % BYTE_BITS !== 0;
  }

  private evaluate(constant: IrConstant): Scalar {
    switch (constant.kind) {
      case "number":
        return constant;
      case "global":
        return { symbol: constant.name, bits: 0n };
      case "aggregate":
        return {
          bits: constant.elements.reduceRight(
            (bits, each) => (bits << BigInt(this.layout.bitsOf(each.type))) | this.number(each),
            0n,
          ),
        };
      case "expression": {
        const { symbol, bits } = this.evaluateExpression(constant);
        return { symbol, bits: BigInt.asUintN(this.layout.bitsOf(constant.type), bits) };
      }
      case "opaque":
        throw this.refuse(constant.keyword);
      default:
        return { bits: 0n };
    }
  }

  private number(constant: IrConstant): bigint {
    const { symbol, bits } = this.evaluate(constant);
    if (symbol !== undefined) throw this.refuse(`this use of the address of @${symbol}`);
    return bits;
  }

  private evaluateExpression(expression: IrConstantExpression): Scalar {
    const { opcode, operands, type } = expression;
    const first = this.evaluate(operands[0]);
    if (type.kind === "vector" && opcode !== "bitcast") throw this.refuse(`a vector's '${opcode}'`);
    if (BIT_KEEPING_CASTS.has(opcode)) return first;
    if (opcode === "getelementptr") return { ...first, bits: first.bits + this.elementOffset(expression) };
    if (opcode === "addrspacecast") return this.castAddress(first, operands[0].type, type);
    const operate = ARITHMETIC[opcode];
    if (!operate) throw this.refuse(`'${opcode}'`);
    const second = this.evaluate(operands[1]);
    const bits = operate(first.bits, second.bits);
    const symbol = second.symbol ?? first.symbol;
    // Two addresses in one object are a known distance apart.
    if (symbol === undefined || (opcode === "sub" && first.symbol === second.symbol)) return { bits };
    const isOffset =
      second.symbol === undefined
        ? opcode === "add" || opcode === "sub"
        : opcode === "add" && first.symbol === undefined;
    if (isOffset) return { symbol, bits };
    throw this.refuse(`this use of the address of @${symbol}`);
  }

  private castAddress(address: Scalar, from: IrType, to: IrType): Scalar {
    const nullOf = (type: IrType): bigint =>
      BigInt.asUintN(
        this.layout.bitsOf(type),
        (type.kind === "pointer" ? this.options.nullPointer?.(type.addressSpace) : 0n) ?? 0n,
      );
    if (address.symbol === undefined && address.bits === nullOf(from)) return { bits: nullOf(to) };
    if (this.layout.bitsOf(from) === this.layout.bitsOf(to)) return address;
    throw this.refuse(`a cast from '${from.text}' to '${to.text}'`);
  }

  private elementOffset({ elementType, operands }: IrConstantExpression): bigint {
    let offset = 0n;
    let type = elementType;
    for (let position = 1; type && position < operands.length; position++) {
      const index = BigInt.asIntN(
        this.layout.bitsOf(operands[position].type),
        this.number(operands[position]),
      );
      if (position > 1 && type.kind === "struct") {
        offset += BigInt(this.layout.offsetOf(type, Number(index)));
        type = memberTypeOf(type, Number(index));
        continue;
      }
      if (position > 1 && "element" in type) type = type.element;
      offset += index * BigInt(this.layout.sizeOf(type));
    }
    return offset;
  }

  private refuse(what: string): CompileError {
    return unsupported({ message: `${what} in an initializer`, location: this.options.location });
  }
}
