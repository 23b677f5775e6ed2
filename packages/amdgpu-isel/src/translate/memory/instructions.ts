/** One load, store or atomic at a place. In a buffer, `address` is the offset, and the node names its instruction. */
import { AddressSpace, DWORD_BYTES } from "@wavesmith/amdgpu-machine";
import {
  isOrdered,
  type Access,
  type AtomicOperation,
  type MachineOptions,
  type Node,
} from "../../graph/node.ts";
import { findOpcode } from "../../graph/opcodes.ts";
import { DWORD } from "../../graph/operations.ts";
import type { Context } from "../context.ts";
import { bufferAddress, plainTransferName, Policy } from "../intrinsics/buffers.ts";

interface Place {
  readonly resource: Node | undefined;
}

const ATOMIC_NAMES: Partial<Record<AtomicOperation, string>> = {
  xchg: "SWAP",
  cmpxchg: "CMPSWAP",
  addHalves: "PK_ADD_F16",
  addBfloats: "PK_ADD_BF16",
};

function inBuffer(
  context: Context,
  name: string | undefined,
  data: readonly Node[],
  [resource, offset]: readonly Node[],
  options: MachineOptions,
): Node {
  const { build, target } = context;
  const { mode, operands } = bufferAddress(context, [resource, offset, build.constant(0)]);
  const isUpdate = options.access?.operation !== undefined;
  const opcode = name && findOpcode(target, `${name}_${mode}${isUpdate ? "_RTN" : ""}`);
  if (!opcode) throw context.unsupported(`this access to a buffer on ${target.cpu}`);
  return build.machine(opcode.name, [...data, ...operands, isUpdate ? Policy.Returns : 0], options);
}

function refuseInGds(context: Context, { addressSpace }: Access): void {
  if (addressSpace === AddressSpace.Region)
    throw context.unsupported("an access to GDS that is not one atomic instruction");
}

export function loadFrom(context: Context, { resource }: Place, address: Node, access: Access): Node {
  refuseInGds(context, access);
  if (!resource) return context.build.load(address, access);
  const effect = isOrdered(access) ? "clobbers" : "pinned";
  return inBuffer(context, plainTransferName("LOAD", access.bytes), [], [resource, address], {
    access,
    effect,
  });
}

export function storeTo(
  context: Context,
  { resource }: Place,
  address: Node,
  value: Node,
  access: Access,
): void {
  refuseInGds(context, access);
  if (resource)
    inBuffer(context, plainTransferName("STORE", access.bytes), [value], [resource, address], { access });
  else context.build.store(address, value, access);
}

export function updateIn(
  context: Context,
  { resource }: Place,
  address: Node,
  value: Node,
  access: Access,
  expected?: Node,
): Node {
  const { build } = context;
  if (!resource) return build.atomic(address, value, access, expected);
  const { operation = "xchg", bytes } = access;
  const name = `BUFFER_ATOMIC_${ATOMIC_NAMES[operation] ?? operation.toUpperCase()}${bytes > DWORD_BYTES ? "_X2" : ""}`;
  const data = expected ? build.pack([value, expected]) : value;
  const old = inBuffer(context, name, [data], [resource, address], { access, divergence: "always" });
  return build.part(old, 0, value.bits / DWORD);
}
