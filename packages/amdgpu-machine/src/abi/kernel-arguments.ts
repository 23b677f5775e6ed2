/** Where a kernel's arguments lie in its argument segment. */
import type { DataLayout, IrArgument, IrAttributes } from "@wavesmith/llvm-ir";
import { alignUp } from "@wavesmith/mir-core/internal";
import type { CodeObjectVersion } from "./code-object-version.ts";

/** What the hidden arguments, which follow the explicit ones, are aligned to. */
export const HIDDEN_ARGUMENT_ALIGNMENT = 8;
const HIDDEN_ARGUMENT_BYTES: Readonly<Record<CodeObjectVersion, number>> = { 4: 56, 5: 256, 6: 256 };

export interface ArgumentSlot {
  readonly argument: IrArgument;
  readonly offset: number;
  readonly size: number;
}

export interface ExplicitArguments {
  readonly slots: readonly ArgumentSlot[];
  readonly bytes: number;
  readonly alignment: number;
}

/** A `byref` argument lies in the segment itself. Parameters that only stand for hidden arguments are left out. */
export function layOutKernelArguments(
  parameters: readonly IrArgument[],
  layout: DataLayout,
): ExplicitArguments {
  const slots: ArgumentSlot[] = [];
  let bytes = 0;
  let alignment = 1;
  for (const argument of parameters) {
    const { attributes, pointeeType } = argument;
    if (attributes["amdgpu-hidden-argument"] !== undefined) continue;
    const isByRef = attributes.byref !== undefined && pointeeType !== undefined;
    const type = isByRef ? pointeeType : argument.type;
    const own = isByRef && attributes.align !== undefined ? Number(attributes.align) : layout.alignOf(type);
    const slot = { argument, offset: alignUp(bytes, own), size: layout.sizeOf(type) };
    slots.push(slot);
    bytes = slot.offset + slot.size;
    alignment = Math.max(alignment, own);
  }
  return { slots, bytes, alignment };
}

/** The room that the HSA runtime leaves for a kernel's hidden arguments. */
export function hiddenArgumentBytes(attributes: IrAttributes, version: CodeObjectVersion): number {
  return askedHiddenBytes(attributes) ?? HIDDEN_ARGUMENT_BYTES[version];
}

export function hasHiddenArguments(attributes: IrAttributes): boolean {
  return askedHiddenBytes(attributes) !== 0;
}

function askedHiddenBytes(attributes: IrAttributes): number | undefined {
  if (attributes["amdgpu-no-implicitarg-ptr"] !== undefined) return 0;
  const asked = attributes["amdgpu-implicitarg-num-bytes"];
  return asked !== undefined && /^\d{1,9}$/.test(asked) ? Number(asked) : undefined;
}
