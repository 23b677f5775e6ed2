/** Intrinsics on pointers: copies, masks, apertures and the stack. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type { IrInstruction } from "@wavesmith/llvm-ir";
import { isFatPointer, withOffset } from "../../abi/fat-pointers.ts";
import type { Node } from "../../graph/node.ts";
import { DWORD, QWORD } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { arithmetic, convertAddress, isInAperture } from "../memory/addresses.ts";
import { copyMemory, moveMemory, setMemory } from "../memory/copies.ts";
import { addressSpaceOf } from "../shapes.ts";
import { resize } from "../widths.ts";
import {
  checkLengths,
  lacking,
  misuse,
  row,
  rows,
  unpacked,
  type Intrinsic,
  type IntrinsicTable,
} from "./rows.ts";

function maskPointer(context: Context, call: IrInstruction): Value {
  const { build } = context;
  const [pointer, mask] = call.operands;
  const bits = context.elementBits(pointer.type);
  checkLengths(context, call, pointer.type, mask.type);
  const isFat = isFatPointer(pointer.type);
  if (bits > QWORD && !isFat) throw lacking(context, call);
  return context.mapElements([pointer, mask], ([node], words) => {
    const masked = (address: Node): Node =>
      arithmetic(
        build,
        "and",
        address,
        resize(build, words, context.elementBits(mask.type), address.bits, false)[0],
      );
    return [isFat ? withOffset(build, node, masked) : masked(node)];
  });
}

function inAperture(aperture: "local" | "private"): Intrinsic {
  return row("b:p", (context, call) => {
    if (addressSpaceOf(call.operands[0].type) !== AddressSpace.Flat) throw misuse(context, call);
    return [isInAperture(context, context.node(call.operands[0]), aperture)];
  });
}

function castNonNull(context: Context, { type, operands: [pointer] }: IrInstruction): Value {
  return [
    convertAddress(
      context,
      { address: context.node(pointer), addressSpace: addressSpaceOf(pointer.type) },
      addressSpaceOf(type),
      false,
    ),
  ];
}

function restoreStack(context: Context, call: IrInstruction): Value {
  const address = context.node(call.operands[0]);
  if (address.bits !== DWORD) throw misuse(context, call);
  context.abi.stack.restore(address);
  return [];
}

export const pointerIntrinsics = (): IntrinsicTable => ({
  ...rows(["memcpy", "memcpy.inline"], () => row("v:ppn#", copyMemory)),
  memmove: row("v:ppn#", moveMemory),
  ...rows(["memset", "memset.inline"], () => row("v:pnn#", setMemory)),
  ptrmask: row("T:Tj", maskPointer),
  ...rows(["stacksave", "stackaddress"], () =>
    row("p:", (context, call) => unpacked(context, call, context.abi.stack.save())),
  ),
  stackrestore: row("v:p", restoreStack),
  "amdgcn.is.shared": inAperture("local"),
  "amdgcn.is.private": inAperture("private"),
  "amdgcn.addrspacecast.nonnull": row("p:p", castNonNull),
});
