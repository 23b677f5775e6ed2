/**
 * Variadic calls. The caller lays the extra arguments out in its frame, each at the next multiple of four
 * bytes, and passes their flat address as one last argument. A `va_list` is such an address.
 */
import { AddressSpace, DWORD_BYTES } from "@wavesmith/amdgpu-machine";
import { unsupported, type Location } from "@wavesmith/diagnostics";
import type { IrType, ParsedModule } from "@wavesmith/llvm-ir";
import { alignUp } from "@wavesmith/mir-core/internal";
import type { Builder } from "../graph/builder.ts";
import type { Node } from "../graph/node.ts";
import { checkedSize, type Signature } from "./convention.ts";
import { toMemoryOrder } from "./fat-pointers.ts";
import { fieldsOf } from "./flat-types.ts";
import type { Inputs } from "./inputs.ts";
import { loadDword, privateArea, storeFields } from "./memory.ts";
import type { Stack } from "./stack.ts";

type Parameter = Signature["parameters"][number];

interface Caller {
  readonly builder: Builder;
  readonly module: ParsedModule;
  readonly inputs: Inputs;
  readonly stack: Stack;
}

const DWORD_TYPE: IrType = { kind: "integer", bits: 32, text: "i32" };

export const LIST_PARAMETER: Parameter = {
  type: { kind: "pointer", addressSpace: AddressSpace.Flat, text: "ptr" },
  attributes: {},
  pointeeType: undefined,
};

export function hasVariadicFunctions({ functions }: ParsedModule): boolean {
  return [...functions.values()].some(({ isVariadic, name }) => isVariadic && !name.startsWith("llvm."));
}

/** Stores the extra arguments, and gives their flat address. */
export function storeVariadicArguments(
  { builder: build, module: { dataLayout: layout }, stack, inputs }: Caller,
  parameters: readonly Parameter[],
  values: readonly (readonly Node[])[],
  location: Location,
): Node {
  let bytes = 0;
  const slots = parameters.map(({ type, attributes, pointeeType }) => {
    if (attributes.byref !== undefined)
      throw unsupported({ message: "a variadic argument that is 'byref'", location });
    const copied = attributes.byval === undefined ? undefined : pointeeType;
    const slot = { type, copied, offset: bytes, size: checkedSize(copied ?? type, layout, location) };
    bytes += alignUp(slot.size, DWORD_BYTES);
    return slot;
  });
  const area = privateArea(stack.addObject(Math.max(bytes, DWORD_BYTES), DWORD_BYTES), DWORD_BYTES);
  const store = (type: IrType, start: number, value: readonly Node[]): void => {
    const fields = fieldsOf(type, layout).map((field) => ({ ...field, offset: start + field.offset }));
    storeFields(build, area, fields, toMemoryOrder(build, value));
  };
  for (const [index, { type, copied, offset, size }] of slots.entries()) {
    if (!copied) {
      store(type, offset, values[index]);
      continue;
    }
    const source = privateArea(values[index][0], Number(parameters[index].attributes.align ?? 1));
    for (let done = 0; done < size; done += DWORD_BYTES)
      store(DWORD_TYPE, offset + done, [loadDword(build, source, done, Math.min(DWORD_BYTES, size - done))]);
  }
  return build.pack([area.address, inputs.aperture("private")]);
}
