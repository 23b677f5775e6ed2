/** Turns the caller's values into the bytes of a kernel's arguments. */
import { alignUp } from "@wavesmith/mir-core/internal";
import { type CompileError, invalid, printable, unsupported } from "@wavesmith/diagnostics";
import type { ArgumentValue } from "../api.ts";
import type { ExplicitArgument } from "../loader/metadata.ts";
import type { LoadedKernel } from "../loader/program.ts";
import type { Region } from "../machine/memory.ts";
import { halfToBits } from "../numbers/floats.ts";
import { Buffers, bytesOf } from "./buffers.ts";

export interface BoundArguments {
  /** The kernarg segment, without the hidden arguments. */
  readonly kernarg: Uint8Array;
  readonly buffers: readonly Region[];
  /** With what the arguments asked for. */
  readonly ldsBytes: number;
}

const FLOAT_ENCODERS: ReadonlyMap<string | undefined, (value: number) => ArrayBufferView> = new Map([
  ["half", (value: number): ArrayBufferView => Uint16Array.of(halfToBits(value))],
  ["float", (value: number): ArrayBufferView => Float32Array.of(value)],
  ["double", (value: number): ArrayBufferView => Float64Array.of(value)],
]);

export function integerBytes(value: number | bigint, size: number): Uint8Array {
  const whole = BigInt(value);
  return new Uint8Array(size).map((_, byte) => Number(BigInt.asUintN(8, whole >> BigInt(8 * byte))));
}

function valueBytes(
  { size, typeName }: ExplicitArgument,
  value: ArgumentValue,
  wrong: (problem: string) => CompileError,
): ArrayBufferView {
  if (value === null) throw wrong("is a value, and cannot be null");
  if (typeof value === "object") return bytesOf(value);
  const encodeFloat = FLOAT_ENCODERS.get(typeName);
  if (encodeFloat) return encodeFloat(Number(value));
  if (typeof value !== "bigint" && !Number.isSafeInteger(value)) {
    throw wrong(`is not known to be a float, so ${value} must come as a bigint or in a typed array`);
  }
  const whole = BigInt(value);
  if (BigInt.asIntN(8 * size, whole) !== whole && BigInt.asUintN(8 * size, whole) !== whole) {
    throw wrong(`has ${size} bytes, which cannot hold ${whole.toString()}`);
  }
  return integerBytes(whole, size);
}

export function bindArguments(
  kernel: LoadedKernel,
  values: readonly ArgumentValue[],
  dynamicLds: number,
): BoundArguments {
  const name = `'${printable(kernel.name)}'`;
  if (values.length !== kernel.arguments.length) {
    throw invalid({ message: `${name} takes ${kernel.arguments.length} arguments, not ${values.length}` });
  }
  const kernarg = new Uint8Array(kernel.kernargBytes);
  const buffers = new Buffers();
  let ldsBytes = kernel.descriptor.ldsBytes + dynamicLds;

  const encode = (
    argument: ExplicitArgument,
    value: ArgumentValue,
    label: string,
    wrong: (problem: string) => CompileError,
  ): ArrayBufferView => {
    switch (argument.kind) {
      case "value":
        return valueBytes(argument, value, wrong);
      case "buffer":
        if (typeof value !== "object") throw wrong("is a buffer, and takes a typed array or null");
        return integerBytes(value === null ? 0 : buffers.addressOf(value, label), argument.size);
      case "lds": {
        if (typeof value !== "number" || !Number.isInteger(value) || value < 0)
          throw wrong("points to LDS, and takes a number of bytes");
        const start = alignUp(ldsBytes, argument.alignment);
        ldsBytes = start + value;
        return integerBytes(start, argument.size);
      }
      case "handle":
        throw unsupported({
          message: `${label} of ${name} is of the kind '${printable(argument.valueKind)}', which the emulator lacks`,
        });
    }
  };

  kernel.arguments.forEach((argument, index) => {
    const label = `argument ${index}${argument.name === undefined ? "" : ` (${printable(argument.name)})`}`;
    const wrong = (problem: string): CompileError => invalid({ message: `${label} of ${name} ${problem}` });
    const value = values[index];
    if (typeof value === "object" && value !== null && "pointers" in value) buffers.link(value, label);
    const { buffer, byteOffset, byteLength } = encode(argument, value, label, wrong);
    if (byteLength !== argument.size) throw wrong(`has ${argument.size} bytes, not ${byteLength}`);
    kernarg.set(new Uint8Array(buffer, byteOffset, byteLength), argument.offset);
  });
  return { kernarg, buffers: buffers.regions, ldsBytes };
}
