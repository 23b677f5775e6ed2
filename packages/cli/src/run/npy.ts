/** NumPy's .npy files: a magic string, a version, a Python dictionary that gives the type and shape, and the data. */
import { invalid, unsupported } from "@wavesmith/diagnostics";
import { BYTE, ELEMENT_TYPES, type ElementType } from "./element-types.ts";

/** Elements in little-endian bytes, with the last index running fastest. */
export interface Tensor {
  readonly type: ElementType;
  readonly shape: readonly number[];
  readonly bytes: Uint8Array;
}

const MAGIC = Buffer.from("\x93NUMPY", "latin1");
const LENGTH_OFFSET = MAGIC.length + 2;
/** How many bytes give the header's length, by major version. */
const LENGTH_BYTES = new Map([
  [1, 2],
  [2, 4],
  [3, 4],
]);
const DATA_ALIGNMENT = 64;
/** NumPy itself reads no longer header. */
const MAX_HEADER_BYTES = 10_000;

export function isNpy(file: Buffer): boolean {
  return file.subarray(0, MAGIC.length).equals(MAGIC);
}

export function elementCount(shape: readonly number[]): number {
  return shape.reduce((product, size) => product * size, 1);
}

/** NumPy has no bf16 or fp8. A file holds their bits, as opaque bytes or as integers, and `wanted` says what they are. */
export function readNpy(file: Buffer, name: string, wanted?: ElementType): Tensor {
  const { header, data } = split(file, name);
  const field = (key: string, value: RegExp): string => {
    const match = new RegExp(`['"]${key}['"]\\s*:\\s*${value.source}`).exec(header);
    if (match) return match[1];
    throw invalid({ message: `the header of '${name}' gives no valid ${key}` });
  };
  const description = field("descr", /['"]?([^'",]+)/);
  const type = typeDescribed(description, name, wanted);
  const shape = (field("shape", /\(([\d\s,L]*)\)/).match(/\d+/g) ?? []).map(Number);
  if (field("fortran_order", /(True|False)/) === "True" && shape.filter((size) => size > 1).length > 1) {
    throw unsupported({
      message: `'${name}' is in Fortran order, and a kernel may want its rows or its columns first`,
      hint: "save numpy.ascontiguousarray(a) for rows first, or a.T for columns first",
    });
  }
  const needed = elementCount(shape) * type.bytes;
  if (data.length !== needed) {
    throw invalid({ message: `'${name}' has ${data.length} bytes of data, but its header says ${needed}` });
  }
  const bytes = new Uint8Array(data);
  if (/^>[^V]/.test(description)) {
    for (let at = 0; at < needed; at += type.bytes) bytes.subarray(at, at + type.bytes).reverse();
  }
  return { type, shape, bytes };
}

function split(file: Buffer, name: string): { header: string; data: Buffer } {
  if (!isNpy(file)) {
    throw invalid({
      message: `'${name}' does not begin as a .npy file does`,
      hint: "write it with numpy.save",
    });
  }
  const cutOff = (): Error => invalid({ message: `'${name}' ends within its header` });
  if (file.length < LENGTH_OFFSET) throw cutOff();
  const version = file[MAGIC.length];
  const lengthBytes = LENGTH_BYTES.get(version);
  if (lengthBytes === undefined)
    throw unsupported({ message: `'${name}' is a .npy file of version ${version}` });
  const start = LENGTH_OFFSET + lengthBytes;
  if (file.length < start) throw cutOff();
  const length = file.readUIntLE(LENGTH_OFFSET, lengthBytes);
  if (file.length < start + length) throw cutOff();
  if (length > MAX_HEADER_BYTES) {
    throw unsupported({ message: `the header of '${name}' is longer than ${MAX_HEADER_BYTES} bytes` });
  }
  return { header: file.toString("latin1", start, start + length), data: file.subarray(start + length) };
}

function typeDescribed(description: string, name: string, wanted: ElementType | undefined): ElementType {
  // ml_dtypes writes `f1` for its float8_e5m2.
  const code = description.replace(/^[<>|=]/, "").replace(/^f1$/, "V1");
  if (wanted?.letter === "V" && new RegExp(`^[Viu]${wanted.bytes}$`).test(code)) return wanted;
  const types =
    code === "b1" ? [BYTE] : ELEMENT_TYPES.filter(({ letter, bytes }) => code === `${letter}${bytes}`);
  if (types.length === 1) return types[0];
  if (types.length > 1) {
    throw invalid({
      message: `'${name}' does not say which 8-bit float it holds`,
      hint: `put one of ${types.map((type) => type.name).join(", ")} in front, as in ${types[0].name}:${name}`,
    });
  }
  throw unsupported({
    message: `'${name}' holds ${code.startsWith("[") ? "records" : `the type ${description}`}, not integers or floats`,
    hint: "a.view(numpy.uint8) gives an array's bytes",
  });
}

/** The pieces of a file of version 1. */
export function writeNpy({ type, shape, bytes }: Tensor): Uint8Array[] {
  const description = `${type.bytes === 1 ? "|" : "<"}${type.letter}${type.bytes}`;
  const sizes = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const dictionary = `{'descr': '${description}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const opening = Buffer.concat([MAGIC, Uint8Array.of(1, 0, 0, 0)]);
  const length =
    Math.ceil((opening.length + dictionary.length + 1) / DATA_ALIGNMENT) * DATA_ALIGNMENT - opening.length;
  opening.writeUInt16LE(length, LENGTH_OFFSET);
  return [opening, Buffer.from(`${dictionary.padEnd(length - 1)}\n`), bytes];
}
