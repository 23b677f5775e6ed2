/** Target-independent intrinsics that belong to no family. */
import { AddressSpace, DWORD_BYTES } from "@wavesmith/amdgpu-machine";
import type { IrInstruction } from "@wavesmith/llvm-ir";
import { alignmentAt } from "../../graph/accesses.ts";
import type { Node } from "../../graph/node.ts";
import { BYTE, DWORD, QWORD } from "../../graph/operations.ts";
import { repeat } from "../../graph/structures.ts";
import { fromBits } from "../bits.ts";
import type { Context, Value } from "../context.ts";
import { choose, integerOf } from "../integers.ts";
import { arithmetic, constantOfWidth } from "../memory/addresses.ts";
import { loadBytes, placeOf, storeBytes } from "../memory/places.ts";
import { argumentAlignment, calleeName } from "../operands.ts";
import { resize } from "../widths.ts";
import { elementwise, Integers } from "./integers.ts";
import { dwordsOfValue, immediateOf, misuse, row, rows, type IntrinsicTable } from "./rows.ts";

/** A move hides the value's origin from every rule that would contract or reassociate through it. */
function fence(context: Context, call: IrInstruction): Value {
  const { build } = context;
  const moved = dwordsOfValue(context, call.operands[0]).map((dword) =>
    build.machine("V_MOV_B32_e32", [dword]),
  );
  return fromBits(build, moved, context.field(call.type));
}

function multiplyCarryless(integers: Integers, [left, right]: Value[]): Value {
  const zero = integers.of(0);
  let product = zero;
  for (let bit = 0; bit < integers.bits; bit++) {
    const isSet = integers.test("ne", integers.op("and", right, integers.of(1n << BigInt(bit))), zero);
    const term = choose(integers.context, isSet, integers.op("shl", left, integers.of(bit)), zero);
    product = integers.op("xor", product, term);
  }
  return product;
}

/** The table's entry is a distance from the table's start. */
function loadRelative(context: Context, call: IrInstruction): Value {
  const { build } = context;
  const [table, offset] = call.operands;
  if (table.type.text !== "ptr") throw misuse(context, call);
  const start = context.node(table);
  const from = (distance: Value, bits: number): Value => [
    arithmetic(build, "add", start, resize(build, distance, bits, QWORD, true)[0]),
  ];
  const [address] = from(context.value(offset), context.elementBits(offset.type));
  const place = placeOf(context, table, 1, [], { address, addressSpace: AddressSpace.Flat });
  const entry = loadBytes(context, { ...place, alignment: DWORD_BYTES, phase: undefined }, 0, DWORD_BYTES);
  return from(entry, DWORD);
}

function fillWithPattern(context: Context, call: IrInstruction): Value {
  const { build, layout } = context;
  const [pointer, pattern, count] = call.operands;
  const alignment = argumentAlignment(call, 0);
  const place = placeOf(context, pointer, alignment, immediateOf(context, call, 3) === 0 ? [] : ["volatile"]);
  const stride = layout.sizeOf(pattern.type);
  if (place.address.bits > QWORD || layout.bitsOf(pattern.type) % BYTE !== 0)
    throw context.unsupported(
      `@${calleeName(call)} of '${pattern.type.text}' through '${pointer.type.text}'`,
    );
  const dwords = dwordsOfValue(context, pattern);
  const counter = new Integers(context, context.elementBits(count.type));
  const isLeft = (left: Value): Node => counter.test("ne", left, counter.of(0));
  repeat(
    build,
    [place.address, ...context.value(count)],
    ([address, ...left]) => {
      const at = { ...place, address, alignment: alignmentAt(place.alignment, stride), phase: undefined };
      storeBytes(context, at, 0, layout.storeSizeOf(pattern.type), dwords);
      const rest = counter.op("sub", left, counter.of(1));
      const next = arithmetic(build, "add", address, constantOfWidth(build, address.bits, stride));
      return { next: [next, ...rest], again: isLeft(rest) };
    },
    isLeft(context.value(count)),
  );
  return [];
}

export const genericIntrinsics = (): IntrinsicTable => ({
  "arithmetic.fence": row("F:F", fence),
  clmul: row("I:II", elementwise(2, multiplyCarryless)),
  "load.relative": row("T:Tn", loadRelative),
  "experimental.memset.pattern": row("v:ptn#", fillWithPattern),
  "get.dynamic.area.offset": row("n:", (context, { type }) =>
    integerOf(context, context.elementBits(type), 0n),
  ),
  // An optimizer may answer these. Where none has, the check is made and the test passes.
  ...rows(
    [
      "allow.runtime.check",
      "allow.ubsan.check",
      "experimental.widenable.condition",
      "type.test",
      "public.type.test",
    ],
    () => row("b:…", ({ build }) => [build.boolean(true)]),
  ),
});
