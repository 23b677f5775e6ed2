/** Loads through the scalar cache. */
import { DWORD_BYTES, offsetLimit } from "@wavesmith/amdgpu-machine";
import { TRIPLE_BYTES } from "../../graph/accesses.ts";
import { trailingZeros } from "../../graph/known-bits.ts";
import { smallValue } from "../../graph/match.ts";
import type { Access, Node } from "../../graph/node.ts";
import { BYTE, DWORD } from "../../graph/operations.ts";
import { defOf } from "../../mir.ts";
import { placeInDword } from "../banks.ts";
import type { Selection } from "../selection.ts";
import { wideBase, withNarrowOffset } from "./addressing.ts";
import { memoryOperands } from "./operands.ts";

export function selectScalarLoad(selection: Selection, node: Node, access: Access): void {
  const { bytes } = access;
  if (bytes < DWORD_BYTES && !selection.target.hasOpcode("S_LOAD_U8_IMM")) {
    selection.alias(node, cutFromDword(selection, node, access));
    return;
  }
  if (bytes !== TRIPLE_BYTES || selection.has("S_LOAD_DWORDX3_IMM")) {
    loadBytes(selection, node, node, 0, bytes);
    return;
  }
  const dwords = [0, 1, 2].map((dword) => {
    const result = selection.temporary(DWORD, false);
    loadBytes(selection, node, result, dword * DWORD_BYTES, DWORD_BYTES);
    return result;
  });
  selection.values.sequence(defOf(selection.registers.of(node)), dwords, false);
}

/** Reads the aligned dword that a byte or a half is in. */
function cutFromDword(selection: Selection, node: Node, access: Access): Node {
  const { build } = selection;
  const { bytes, signed = false } = access;
  const at = (offset: number): Node =>
    build.op("add", "i64", [wideBase(selection, node), build.widen(build.constant(offset), true)]);
  const whole = { ...access, bytes: DWORD_BYTES, alignment: DWORD_BYTES, signed: undefined };
  const place = placeInDword(node, access);
  if (place !== undefined) {
    const dword = build.load(at(node.value - place), whole);
    return build.bytesOf(dword, place, bytes, signed);
  }
  const address = at(node.value);
  const low = build.part(address, 0);
  const dword = build.load(build.pack([build.int("and", low, -DWORD_BYTES), build.part(address, 1)]), whole);
  return build.extend(build.int("lshr", dword, build.int("mul", low, BYTE)), bytes * BYTE, signed);
}

function loadBytes(selection: Selection, node: Node, result: Node, start: number, bytes: number): void {
  const { target } = selection;
  const { hasTwoScalarOffsets, scalarOffsetUnit } = target.processor.addressing;
  const [base, offset] = baseAndOffset(
    selection,
    wideBase(selection, node),
    node.value + start,
    Math.min(bytes, DWORD_BYTES),
  );
  const sum =
    hasTwoScalarOffsets && base.uses === 1 && !base.inVgpr ? withNarrowOffset(selection, base) : undefined;
  // The hardware may drop the low bits of each term before it adds them.
  const terms = sum && 2 ** trailingZeros(sum[1]) >= Math.min(bytes, DWORD_BYTES) ? sum : undefined;
  // A load that is replayed after a page fault must still have its address.
  const suffix = `${terms ? "_SGPR_IMM" : "_IMM"}${target.usesXnack && bytes > DWORD_BYTES ? "_ec" : ""}`;
  const opcode = selection.opcode(`S_LOAD_${sizeName(bytes, node.access?.signed)}${suffix}`);
  const encoded = offset / scalarOffsetUnit;
  const memory = memoryOperands(node, opcode, start, bytes);
  selection.writer.write(opcode, [result], [...(terms ?? [base]), encoded], { memory });
}

function sizeName(bytes: number, signed: boolean | undefined): string {
  if (bytes < DWORD_BYTES) return `${signed ? "I" : "U"}${bytes * BYTE}`;
  return bytes === DWORD_BYTES ? "DWORD" : `DWORDX${bytes / DWORD_BYTES}`;
}

/** The offset was chosen for a vector load. A scalar one reaches further, but not backwards, and only in whole steps. */
function baseAndOffset(
  { target, build }: Selection,
  base: Node,
  offset: number,
  step: number,
): [Node, number] {
  const limit = offsetLimit(target.processor.addressing, "scalar");
  const fits = (each: number): boolean => each >= 0 && each < limit && each % step === 0;
  const rest = base.op === "add" ? smallValue(base.inputs[1]) : undefined;
  if (rest !== undefined && fits(offset + rest)) return [base.inputs[0], offset + rest];
  return fits(offset)
    ? [base, offset]
    : [build.op("add", "i64", [base, build.widen(build.constant(offset), true)]), 0];
}
