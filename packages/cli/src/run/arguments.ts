/** From the words of the command line to a kernel's arguments. Each word is `[TYPE:]WHAT`, or a struct. */
import type { ArgumentValue, KernelArgument } from "@wavesmith/amdgpu-emulator";
import { CompileError, invalid, unsupported } from "@wavesmith/diagnostics";
import { Buffers } from "./buffers.ts";
import { BYTE, elementTypeNamed, elementTypeOf, type ElementType } from "./element-types.ts";
import { describeArgument, describeArguments, type Signature } from "./signature.ts";
import { isStruct, readStruct } from "./structs.ts";
import { isStrayWord, readTensor, type Types } from "./tensors.ts";

export interface Passed {
  readonly values: readonly ArgumentValue[];
  readonly buffers: Buffers;
}

/** A vector of three takes the room of four. */
const PADDED_LENGTH = 4;

export function readArguments(signature: Signature, words: readonly string[]): Passed {
  const hint = describeArguments(signature);
  const { name, arguments: all } = signature;
  if (words.length !== all.length) {
    const message = `wrong number of arguments for ${name}: ${words.length} given, ${all.length} needed`;
    throw invalid({ message, hint });
  }
  const buffers = new Buffers();
  const values = all.map((declared, position) => {
    try {
      return readArgument(declared, words[position], String(position), buffers);
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      const [cause] = error.diagnostics;
      const message = `argument ${position} (${describeArgument(declared)}): ${cause.message}`;
      throw new CompileError(error.kind, [{ message, hint: cause.hint ?? hint }]);
    }
  });
  return { values, buffers };
}

function readArgument(
  declared: KernelArgument,
  word: string,
  place: string,
  buffers: Buffers,
): ArgumentValue {
  // A buffer may be written as it is in a struct, with a star.
  const prefix = /^(\w+)\*?:/.exec(word);
  const stated = prefix ? elementTypeNamed(prefix[1]) : undefined;
  const what = prefix && stated ? word.slice(prefix[0].length) : word;
  const types = { stated, type: stated ?? elementTypeOf(declared.typeName) };
  switch (declared.kind) {
    case "handle":
      throw unsupported({ message: "images, samplers, pipes and queues cannot be passed" });
    case "lds":
      return localBytes(what, stated);
    case "value": {
      if (!isStruct(word)) return readValue(declared, what, types);
      const struct = readStruct(word, place, buffers);
      if (struct.bytes.length === declared.size) return struct;
      throw invalid({
        message: `it takes ${declared.size} bytes, but '${word}' makes ${struct.bytes.length}`,
      });
    }
    case "buffer":
      if (isStruct(word)) return readStruct(word, place, buffers);
      return what === "null" ? null : buffers.add(place, what, types);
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
  if (types.type && !types.stated && isStrayWord(what)) {
    throw invalid({ message: `'${what}' is not a number` });
  }
  const { bytes, type } = readTensor(what, types);
  const isTriple =
    /\D3$|vector\[3]$/.test(typeName) &&
    size === PADDED_LENGTH * type.bytes &&
    bytes.length === size - type.bytes;
  if (bytes.length !== size && !isTriple) {
    throw invalid({ message: `it takes ${size} bytes, but '${what}' as ${type.name} makes ${bytes.length}` });
  }
  const value = new Uint8Array(size);
  value.set(bytes);
  return value;
}
