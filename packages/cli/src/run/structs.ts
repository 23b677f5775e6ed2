/**
 * A struct on the command line: `{int:4, float*:range:4, {half:1,2}}`. Each field starts with its type, so a comma
 * that no type or brace follows lies within a field. Fields are laid out as in C, each aligned to its elements.
 */
import type { Pointer } from "@wavesmith/amdgpu-emulator";
import { invalid, unsupported } from "@wavesmith/diagnostics";
import { alignUp } from "@wavesmith/mir-core/internal";
import type { Buffers } from "./buffers.ts";
import { elementTypeNamed } from "./element-types.ts";
import { readTensor } from "./tensors.ts";

/** A whole struct, or one field. */
export interface Layout {
  readonly bytes: Uint8Array;
  readonly alignment: number;
  readonly pointers: readonly Pointer[];
}

const POINTER_BYTES = 8;
const MAX_DEPTH = 32;
const FIELD_START = /^\s*(\{|\*\{|\w+\*?:|null\s*(,|$))/;
const EXAMPLE = "write '{int:4, float*:range:4, null}', in quotes";

export function isStruct(word: string): boolean {
  return word.startsWith("{");
}

/** Adds the buffers that it points to to `buffers`. */
export function readStruct(word: string, place: string, buffers: Buffers): Layout {
  const fields = splitFields(word).map((field, index) => readField(field, `${place}.${index}`, buffers));
  const alignment = fields.reduce((most, field) => Math.max(most, field.alignment), 1);
  let end = 0;
  const offsets = fields.map((field) => {
    const offset = alignUp(end, field.alignment);
    end = offset + field.bytes.length;
    return offset;
  });
  const bytes = new Uint8Array(alignUp(end, alignment));
  for (const [index, field] of fields.entries()) bytes.set(field.bytes, offsets[index]);
  const pointers = fields.flatMap((field, index) =>
    field.pointers.map((pointer) => ({ ...pointer, offset: offsets[index] + pointer.offset })),
  );
  return { bytes, alignment, pointers };
}

function splitFields(word: string): string[] {
  const inside = word.slice(1, -1);
  const fields: string[] = [];
  let [depth, start] = [0, 0];
  for (let at = 0; at < inside.length && depth >= 0; at++) {
    depth += Number(inside[at] === "{") - Number(inside[at] === "}");
    if (depth >= MAX_DEPTH) throw unsupported({ message: `structs nest at most ${MAX_DEPTH} deep` });
    if (depth === 0 && inside[at] === "," && FIELD_START.test(inside.slice(at + 1))) {
      fields.push(inside.slice(start, at));
      start = at + 1;
    }
  }
  if (depth !== 0 || !word.endsWith("}"))
    throw invalid({ message: `the braces of '${word}' do not match`, hint: EXAMPLE });
  return [...fields, inside.slice(start)].map((field) => field.trim());
}

function readField(field: string, place: string, buffers: Buffers): Layout {
  const pointer = (to?: Pointer["to"]): Layout => ({
    bytes: new Uint8Array(POINTER_BYTES),
    alignment: POINTER_BYTES,
    pointers: to ? [{ offset: 0, to, name: `argument ${place}` }] : [],
  });
  if (isStruct(field)) return readStruct(field, place, buffers);
  if (field.startsWith("*{")) return pointer(readStruct(field.slice(1), place, buffers));
  if (/^(\w+\*:\s*)?null$/.test(field)) return pointer();
  const [, name = "", star, what] = /^(\w+)(\*?):\s*(.*)$/s.exec(field) ?? [];
  const type = elementTypeNamed(name);
  if (!type) throw invalid({ message: `the field '${field}' does not start with a type`, hint: EXAMPLE });
  const types = { stated: type, type };
  if (star) return pointer(buffers.add(place, what, types));
  return { bytes: readTensor(what, types).bytes, alignment: type.bytes, pointers: [] };
}
