/** Accesses to those elements of a vector that a mask picks. Each element has its own branch, as the others may fault. */
import type { IrInstruction, IrValue } from "@wavesmith/llvm-ir";
import { alignmentAt } from "../../graph/accesses.ts";
import type { Node } from "../../graph/node.ts";
import { BOOL, BYTE, DWORD } from "../../graph/operations.ts";
import { either } from "../../graph/structures.ts";
import { fromBits, toBits } from "../bits.ts";
import type { Context, Value } from "../context.ts";
import { arithmetic } from "../memory/addresses.ts";
import { loadBytes, placeOf, storeBytes, type MemoryPlace } from "../memory/places.ts";
import { argumentAlignment, argumentsOf } from "../operands.ts";
import { addressSpaceOf } from "../shapes.ts";
import { resize } from "../widths.ts";
import { checkLengths, immediateOf, misuse, row, type IntrinsicTable } from "./rows.ts";

/** Where the elements are: each at its index, each at its own pointer, or the picked ones side by side. */
type Layout = "indexed" | "scattered" | "compressed";

/** `data` is what is stored, or what a load gives for the elements that it leaves out. */
function accessElements(context: Context, call: IrInstruction, layout: Layout, isStore: boolean): Value {
  const { build } = context;
  const operands = argumentsOf(call);
  const pointerPlace = Number(isStore);
  const pointer = operands[pointerPlace];
  const [mask, data] = isStore ? [operands[operands.length - 1], operands[0]] : operands.slice(-2);
  checkOperands(context, call, { pointer, mask, data }, layout);
  const field = { ...context.field(data.type), isVector: false, length: 1 };
  const bytes = field.bits / BYTE;
  if (!Number.isInteger(Math.log2(bytes)) || bytes < 1)
    throw context.unsupported(`a masked access to '${data.type.text}'`);
  // Before LLVM 22, the alignment was an argument.
  const alignment =
    operands.length > 3
      ? immediateOf(context, call, pointerPlace + 1) || 1
      : argumentAlignment(call, pointerPlace);

  let picked = build.constant(0);
  const locate = (index: number): [MemoryPlace, number] => {
    if (layout === "scattered") {
      const at = { address: context.value(pointer)[index], addressSpace: addressSpaceOf(pointer.type) };
      return [placeOf(context, pointer, alignment, [], at), 0];
    }
    const place = placeOf(context, pointer, alignment, []);
    if (layout === "indexed") return [place, index * bytes];
    const [distance] = resize(build, [build.int("mul", picked, bytes)], DWORD, place.address.bits, false);
    const address = arithmetic(build, "add", place.address, distance);
    return [{ ...place, address, alignment: alignmentAt(place.alignment, bytes), phase: undefined }, 0];
  };
  const conditions = context.value(mask).map((node) => build.freeze(node));
  return context.elements(data).flatMap((element, index) => {
    const access = (): Value => {
      if (!isStore) return fromBits(build, loadBytes(context, ...locate(index), bytes), field);
      storeBytes(context, ...locate(index), bytes, toBits(build, element, field));
      return [];
    };
    const result = onlyIf(context, conditions[index], access, isStore ? [] : element);
    if (layout === "compressed")
      picked = build.int("add", picked, resize(build, [conditions[index]], BOOL, DWORD, false)[0]);
    return result;
  });
}

function checkOperands(
  context: Context,
  call: IrInstruction,
  { pointer, mask, data }: Record<"pointer" | "mask" | "data", IrValue>,
  layout: Layout,
): void {
  checkLengths(context, call, data.type, mask.type, layout === "scattered" ? pointer.type : data.type);
  const fits =
    mask.type.kind === "vector" &&
    context.elementBits(mask.type) === BOOL &&
    context.shape(pointer.type).fields.at(0)?.isPointer === true &&
    data.type.kind === "vector" &&
    (call.type.kind === "void" || call.type === data.type);
  if (!fits) throw misuse(context, call);
}

function onlyIf({ build }: Context, condition: Node, run: () => Value, otherwise: Value): Value {
  if (condition.op === "constant") return condition.value === 0 ? otherwise : run();
  return either(build, condition, run, () => otherwise);
}

function pair(load: string, store: string, layout: Layout): IntrinsicTable {
  const pointer = layout === "scattered" ? "t" : "p";
  return {
    [`masked.${load}`]: row(`t:${pointer}jt…`, (context, call) =>
      accessElements(context, call, layout, false),
    ),
    [`masked.${store}`]: row(`v:t${pointer}j…`, (context, call) =>
      accessElements(context, call, layout, true),
    ),
  };
}

export const maskedIntrinsics = (): IntrinsicTable => ({
  ...pair("load", "store", "indexed"),
  ...pair("gather", "scatter", "scattered"),
  ...pair("expandload", "compressstore", "compressed"),
});
