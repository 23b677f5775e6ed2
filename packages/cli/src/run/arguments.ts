/** From the words of the command line to a kernel's arguments. Each word is `[TYPE:]WHAT`. */
import type { ArgumentValue, Kernel, KernelArgument } from "@wavesmith/amdgpu-emulator";
import { CompileError, invalid, unsupported } from "@wavesmith/diagnostics";
import { readBytes } from "../files.ts";
import { BYTE, elementTypeNamed, elementTypeOf, isFloat, type ElementType } from "./element-types.ts";
import { countUp, encode } from "./elements.ts";
import { elementCount, isNpy, readNpy, type Tensor } from "./npy.ts";

export interface Passed {
  readonly value: ArgumentValue;
  /** Set for a buffer. The kernel changes its bytes in place. */
  readonly buffer?: Tensor;
}

interface Types {
  /** The one before the colon. */
  readonly stated: ElementType | undefined;
  /** That one, or else the metadata's. */
  readonly type: ElementType | undefined;
}

const MAX_BUFFER_BYTES = 1 << 30;
const NUMBERS = /^([-+]?(\.?\d[\d.]*(e[-+]?\d+)?|0x[\da-f]+|inf|nan) *(,|$) *)+$/i;
const GENERATED = /^(zeros|range):(.*)$/;
/** Read as raw bytes, these would give numbers that nobody meant. */
const NOT_RAW = /\.(npz|csv|tsv|txt|json)$/i;
/** A vector of three takes the room of four. */
const PADDED_LENGTH = 4;

/** Such as `0: float a, 1: float* x`, for hints. */
export function describeArguments({ name, arguments: declared }: Kernel): string {
  if (declared.length === 0) return `${name} has no arguments`;
  return `${name} takes ${declared.map((each, position) => `${position}: ${describe(each)}`).join(", ")}`;
}

function describe({ name, typeName, kind, size }: KernelArgument): string {
  const type =
    typeName ?? { buffer: "buffer", value: `${size}-byte value`, lds: "pointer", handle: "handle" }[kind];
  return [kind === "lds" && "local", type, name].filter(Boolean).join(" ");
}

export function readArguments(kernel: Kernel, words: readonly string[]): Passed[] {
  const hint = describeArguments(kernel);
  if (words.length !== kernel.arguments.length) {
    const message = `wrong number of arguments for ${kernel.name}: ${words.length} given, ${kernel.arguments.length} needed`;
    throw invalid({ message, hint });
  }
  return kernel.arguments.map((declared, position) => {
    try {
      return readArgument(declared, words[position]);
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      const [cause] = error.diagnostics;
      const message = `argument ${position} (${describe(declared)}): ${cause.message}`;
      throw new CompileError(error.kind, [{ message, hint: cause.hint ?? hint }]);
    }
  });
}

function readArgument(declared: KernelArgument, word: string): Passed {
  const colon = word.indexOf(":");
  const stated = colon < 0 ? undefined : elementTypeNamed(word.slice(0, colon));
  const what = stated ? word.slice(colon + 1) : word;
  const types = { stated, type: stated ?? elementTypeOf(declared.typeName) };
  switch (declared.kind) {
    case "handle":
      throw unsupported({ message: "images, samplers, pipes and queues cannot be passed" });
    case "lds":
      return { value: localBytes(what, stated) };
    case "value":
      return { value: readValue(declared, what, types) };
    case "buffer": {
      if (what === "null") return { value: null };
      const buffer = readTensor(what, types);
      return { value: buffer.bytes, buffer };
    }
  }
}

function localBytes(what: string, { bytes }: ElementType = BYTE): number {
  if (/^\d+$/.test(what)) return Number(what) * bytes;
  throw invalid({
    message: `'${what}' is not a size`,
    hint: "give bytes, as in 1024, or elements, as in float:256",
  });
}

function readValue({ size, typeName = "" }: KernelArgument, what: string, types: Types): Uint8Array {
  if (types.type && !types.stated && !NUMBERS.test(what) && !/[:/]|\.[a-z]/i.test(what)) {
    throw invalid({ message: `'${what}' is not a number` });
  }
  const { bytes, type } = readTensor(what, types);
  const isTriple =
    /\D3$/.test(typeName) && size === PADDED_LENGTH * type.bytes && bytes.length === size - type.bytes;
  if (bytes.length !== size && !isTriple) {
    throw invalid({ message: `it takes ${size} bytes, but '${what}' as ${type.name} makes ${bytes.length}` });
  }
  const value = new Uint8Array(size);
  value.set(bytes);
  return value;
}

function readTensor(what: string, types: Types): Tensor {
  const generated = GENERATED.exec(what);
  if (!generated && !NUMBERS.test(what)) return readFile(what, types);
  const { type } = types;
  if (!type) {
    throw invalid({
      message: "the code object does not say what type of number it holds",
      hint: `name one, as in int:${what} or float:${what}`,
    });
  }
  if (generated) return generate(generated[1], generated[2], type);
  const words = what.split(",").map((word) => word.trim());
  return { type, shape: [words.length], bytes: encode(words, type) };
}

function generate(filling: string, sizes: string, type: ElementType): Tensor {
  if (!/^\d+(x\d+)*$/.test(sizes)) {
    throw invalid({ message: `'${sizes}' is not a shape`, hint: `write ${filling}:256 or ${filling}:16x16` });
  }
  const shape = sizes.split("x").map(Number);
  const count = elementCount(shape);
  if (!(count * type.bytes <= MAX_BUFFER_BYTES))
    throw unsupported({ message: "a buffer holds at most 1 GiB" });
  return {
    type,
    shape,
    bytes: filling === "zeros" ? new Uint8Array(count * type.bytes) : countUp(count, type),
  };
}

export function namesNpy(path: string): boolean {
  return /\.npy$/i.test(path);
}

function readFile(path: string, types: Types): Tensor {
  const file = readBytes(path);
  const type = types.type ?? BYTE;
  if (isNpy(file) || namesNpy(path)) return checkType(readNpy(file, path, types.type), path, types);
  if (NOT_RAW.test(path) && type.bytes > 1 && !types.stated) {
    throw unsupported({
      message: `'${path}' is neither a .npy file nor raw data`,
      hint: `convert it with numpy.save, or write ${type.name}:${path} to pass its bytes as they are`,
    });
  }
  if (file.length % type.bytes !== 0) {
    throw invalid({
      message: `'${path}' has ${file.length} bytes, which is no whole number of ${type.name}s`,
    });
  }
  return { type, shape: [file.length / type.bytes], bytes: new Uint8Array(file) };
}

/** Nothing is converted, so NumPy's default types, which are wider than most kernels', must not slip through. */
function checkType(tensor: Tensor, path: string, { type: wanted }: Types): Tensor {
  const { type } = tensor;
  if (!wanted || wanted === type) return tensor;
  if (wanted.bytes === type.bytes && !isFloat(wanted) && !isFloat(type)) return tensor;
  const conversion =
    wanted.letter === "V" ? "convert it with ml_dtypes" : `save a.astype('${wanted.letter}${wanted.bytes}')`;
  throw invalid({
    message: `'${path}' holds ${type.name}, not ${wanted.name}`,
    hint: `${conversion}, or write ${type.name}:${path} to pass its bytes as they are`,
  });
}
