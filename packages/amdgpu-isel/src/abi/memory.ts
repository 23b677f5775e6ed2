/** Values as they lie in memory that the ABI owns: the kernel's arguments, and results too large for registers. */
import { AddressSpace, DWORD_BYTES } from "@wavesmith/amdgpu-machine";
import type { MemoryPointer } from "@wavesmith/mir-core";
import { alignmentAt, offsetAddress } from "../graph/accesses.ts";
import type { Builder } from "../graph/builder.ts";
import type { Access, Node } from "../graph/node.ts";
import { BYTE, DWORD, QWORD } from "../graph/operations.ts";
import { forEachElement, joinElement, splitElement } from "./dwords.ts";
import type { Field } from "./flat-types.ts";

export const INVARIANT = ["dereferenceable", "invariant"];

/** Some memory, and what is known of its start. */
export interface Area {
  readonly address: Node;
  readonly addressSpace: number;
  readonly alignment: number;
  readonly flags: readonly string[];
  readonly pointer?: MemoryPointer;
  /** Its first dwords, if they are in registers already. */
  readonly preloaded?: readonly Node[];
}

export function privateArea(address: Node, alignment: number): Area {
  return { address, addressSpace: AddressSpace.Private, alignment, flags: [] };
}

function accessAt({ addressSpace, alignment, flags, pointer }: Area, offset: number, bytes: number): Access {
  return { addressSpace, bytes, alignment: alignmentAt(alignment, offset), flags, pointer };
}

export function loadAt(build: Builder, area: Area, offset: number, bytes: number): Node {
  return build.load(offsetAddress(build, area.address, offset), accessAt(area, offset, bytes));
}

/** Up to four bytes, at any alignment. */
export function loadDword(build: Builder, area: Area, offset: number, bytes: number): Node {
  if (alignmentAt(area.alignment, offset) >= DWORD_BYTES) return loadAt(build, area, offset, DWORD_BYTES);
  let value = loadAt(build, area, offset, 1);
  for (let byte = 1; byte < bytes; byte++)
    value = build.int("or", value, build.int("shl", loadAt(build, area, offset + byte, 1), byte * BYTE));
  return value;
}

/** Reads a value that starts `start` bytes into a dword-aligned area, by whole aligned dwords. */
export function loadFields(build: Builder, area: Area, start: number, fields: readonly Field[]): Node[] {
  const loaded = new Map<number, Node>(area.preloaded?.entries());
  const dwordAt = (index: number): Node => {
    let dword = loaded.get(index);
    if (!dword) loaded.set(index, (dword = loadAt(build, area, index * DWORD_BYTES, DWORD_BYTES)));
    return dword;
  };
  const bitsAt = (first: number, count: number): Node => {
    const index = Math.floor(first / DWORD);
    const shift = first % DWORD;
    if (shift === 0) return dwordAt(index);
    if (shift + count <= DWORD) return build.int("lshr", dwordAt(index), shift);
    return build.op("funnelRight", "i32", [dwordAt(index + 1), dwordAt(index), build.constant(shift)]);
  };
  const values: Node[] = [];
  for (const field of fields) {
    const { bits } = field;
    for (let index = 0; index < field.length; index++) {
      const first = (start + field.offset) * BYTE + index * bits;
      if (bits === QWORD && first % DWORD === 0 && first / DWORD >= (area.preloaded?.length ?? 0)) {
        values.push(loadAt(build, area, first / BYTE, QWORD / BYTE));
        continue;
      }
      const dwords: Node[] = [];
      for (let done = 0; done < bits; done += DWORD)
        dwords.push(bitsAt(first + done, Math.min(DWORD, bits - done)));
      values.push(...joinElement(build, dwords, field));
    }
  }
  return values;
}

/** Writes a value, and nothing round it. */
export function storeFields(
  build: Builder,
  area: Area,
  fields: readonly Field[],
  values: readonly Node[],
): void {
  const store = (offset: number, value: Node, bytes: number): void => {
    build.store(offsetAddress(build, area.address, offset), value, accessAt(area, offset, bytes));
  };
  /** The bits so far of a byte that several elements share. */
  let pending = build.constant(0);
  forEachElement(fields, values, (nodes, field, index) => {
    const dwords = splitElement(build, nodes, field);
    const end = field.offset * BYTE + (index + 1) * field.bits;
    for (let at = end - field.bits, done = 0; at < end;) {
      const offset = Math.floor(at / BYTE);
      const rest = build.int("lshr", dwords[Math.floor(done / DWORD)], done % DWORD);
      let taken = Math.min(end - at, DWORD - (done % DWORD));
      if (at % BYTE === 0 && taken >= BYTE) {
        const bytes = Math.min(alignmentAt(area.alignment, offset), 2 ** Math.floor(Math.log2(taken / BYTE)));
        store(offset, rest, bytes);
        taken = bytes * BYTE;
      } else {
        taken = Math.min(taken, BYTE - (at % BYTE));
        pending = build.int("or", pending, build.int("shl", build.extend(rest, taken, false), at % BYTE));
        if ((at + taken) % BYTE === 0 || (at + taken === end && index === field.length - 1)) {
          store(offset, pending, 1);
          pending = build.constant(0);
        }
      }
      at += taken;
      done += taken;
    }
  });
}
