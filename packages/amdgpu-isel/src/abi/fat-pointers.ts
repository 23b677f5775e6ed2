/**
 * A fat buffer pointer is a resource and a 32-bit offset into it. Its node has the resource first, as a call's arguments do.
 * As an integer, and so in memory, it has the offset first.
 */
import { AddressSpace, RESOURCE_DWORDS } from "@wavesmith/amdgpu-machine";
import { scalarTypeOf, type IrType } from "@wavesmith/llvm-ir";
import type { Builder } from "../graph/builder.ts";
import type { Node } from "../graph/node.ts";
import type { Field } from "./flat-types.ts";

export const FAT_POINTER_BITS = 160;
const DWORDS = [0, 1, 2, 3, 4];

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

/** Turns the fat pointers among a value's nodes into the bits that memory has for them. Only those are 160 bits wide. */
export function toMemoryOrder(build: Builder, nodes: readonly Node[]): Node[] {
  return nodes.map((node) =>
    node.bits === FAT_POINTER_BITS ? build.pack(fatPointerToBits(build, node)) : node,
  );
}

export function fromMemoryOrder(build: Builder, nodes: readonly Node[]): Node[] {
  return nodes.map((node) =>
    node.bits === FAT_POINTER_BITS
      ? fatPointerFromBits(
          build,
          DWORDS.map((dword) => build.part(node, dword)),
        )
      : node,
  );
}

/** Where a call passes a dword of an element of a vector of them: all the resources go before all the offsets. */
export function passedPlace({ length }: Field, element: number, dword: number): number {
  return dword < RESOURCE_DWORDS ? element * RESOURCE_DWORDS + dword : length * RESOURCE_DWORDS + element;
}

export function isFatField({ isPointer, bits }: Field): boolean {
  return isPointer && bits === FAT_POINTER_BITS;
}
