/** The elements that a word of the command line stands for: a list, `zeros:`, `range:` or a file. */
import { invalid, unsupported } from "@wavesmith/diagnostics";
import { readBytes } from "../io/files.ts";
import { BYTE, isFloat, type ElementType } from "./element-types.ts";
import { countUp, encode } from "./elements.ts";
import { elementCount, isNpy, readNpy, type Tensor } from "./npy.ts";

export interface Types {
  /** The one before the colon. */
  readonly stated: ElementType | undefined;
  /** That one, or else the kernel's own. */
  readonly type: ElementType | undefined;
}

const MAX_BUFFER_BYTES = 1 << 30;
const NUMBERS = /^([-+]?(\.?\d[\d.]*(e[-+]?\d+)?|0x[\da-f]+|inf|nan) *(,|$) *)+$/i;
const GENERATED = /^(zeros|range):(.*)$/;
/** Read as raw bytes, these would give numbers that nobody meant. */
const NOT_RAW = /\.(npz|csv|tsv|txt|json)$/i;

/** Whether a word is neither elements nor like the name of a file. */
export function isStrayWord(what: string): boolean {
  return !NUMBERS.test(what) && !/[:/]|\.[a-z]/i.test(what);
}

export function readTensor(what: string, types: Types): Tensor {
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
  if (NOT_RAW.test(path) && !isOfBytes(types)) {
    throw unsupported({
      message: `'${path}' is neither a .npy file nor raw data`,
      hint: `convert it with numpy.save, or write u8:${path} to pass its bytes as they are`,
    });
  }
  if (file.length % type.bytes !== 0) {
    throw invalid({
      message: `'${path}' has ${file.length} bytes, which is no whole number of ${type.name}s`,
    });
  }
  return { type, shape: [file.length / type.bytes], bytes: new Uint8Array(file) };
}

/** Only a kernel that is known to take bytes can have been meant to get text. */
function isOfBytes({ type }: Types): boolean {
  return type?.bytes === 1 && !isFloat(type);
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
