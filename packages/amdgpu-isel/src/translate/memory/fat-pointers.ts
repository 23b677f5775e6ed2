/**
 * A fat buffer pointer is a resource and a 32-bit offset into it. Its node has the resource first, as arguments do.
 * As an integer, and so in memory, it has the offset first.
 */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import { scalarTypeOf, type IrType } from "@wavesmith/llvm-ir";
import type { Field } from "../../abi/flat-types.ts";
import type { Builder } from "../../graph/builder.ts";
import type { Node } from "../../graph/node.ts";

export const FAT_POINTER_BITS = 160;
const RESOURCE_DWORDS = 4;

/** Of a scalar or a vector. */
export function isFatPointer(type: IrType): boolean {
  const scalar = scalarTypeOf(type);
  return scalar.kind === "pointer" && scalar.addressSpace === AddressSpace.FatBuffer;
}

export function splitFatPointer(build: Builder, pointer: Node): [resource: Node, offset: Node] {
  return [build.part(pointer, 0, RESOURCE_DWORDS), build.part(pointer, RESOURCE_DWORDS)];
}

export function withOffset(build: Builder, pointer: Node, change: (offset: Node) => Node): Node {
  const [resource, offset] = splitFatPointer(build, pointer);
  return build.pack([resource, change(offset)]);
}

export function fatPointerToBits(build: Builder, pointer: Node): Node[] {
  return [RESOURCE_DWORDS, 0, 1, 2, 3].map((dword) => build.part(pointer, dword));
}

export function fatPointerFromBits(build: Builder, [offset, ...resource]: readonly Node[]): Node {
  return build.pack([...resource.slice(0, RESOURCE_DWORDS), offset]);
}

export function isFatField({ isPointer, bits }: Field): boolean {
  return isPointer && bits === FAT_POINTER_BITS;
}
