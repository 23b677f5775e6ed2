/** Intrinsics that read what a function is given besides its arguments. */
import { isEntryPoint } from "@wavesmith/amdgpu-machine";
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Node } from "../../graph/node.ts";
import { QWORD } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { immediateOf, row, rows, unpacked, type Intrinsic, type IntrinsicTable } from "./rows.ts";

const AXES = ["x", "y", "z"];

function input(signature: string, read: (context: Context) => Node): Intrinsic {
  return row(signature, (context, call) => unpacked(context, call, read(context)));
}

/** As in llc, only a callable function's own return address is known, and any other is null. */
function returnAddress(context: Context, call: IrInstruction): Value {
  const { build, target } = context;
  const isKnown = immediateOf(context, call, 0) === 0 && !isEntryPoint(build.graph.fn);
  return unpacked(
    context,
    call,
    isKnown ? build.liveIn(target.register("sgpr30_sgpr31")) : build.zero(QWORD),
  );
}

export const inputIntrinsics = (): IntrinsicTable => ({
  returnaddress: row("p:#", returnAddress),
  ...rows(
    AXES,
    (axis) => input("i:", ({ abi }) => abi.inputs.workItemId(AXES.indexOf(axis))),
    "amdgcn.workitem.id.",
  ),
  ...rows(
    AXES,
    (axis) => input("i:", ({ abi }) => abi.inputs.workGroupId(AXES.indexOf(axis))),
    "amdgcn.workgroup.id.",
  ),
  "amdgcn.dispatch.ptr": input("p:", ({ abi }) => abi.inputs.dispatchPointer()),
  "amdgcn.queue.ptr": input("p:", ({ abi }) => abi.inputs.queuePointer()),
  "amdgcn.implicitarg.ptr": input("p:", ({ abi }) => abi.inputs.implicitArgumentPointer()),
  "amdgcn.kernarg.segment.ptr": input("p:", (context) => {
    // llc may inline a call that we have left, and so give it its kernel's segment instead of null.
    if (context.module.stillCalled.has(context.fn))
      throw context.unsupported(
        "the kernarg segment's address in an 'alwaysinline' function that is still called",
        "pass it as an argument",
      );
    return context.abi.inputs.kernargSegmentPointer();
  }),
  "amdgcn.dispatch.id": input("l:", ({ abi }) => abi.inputs.dispatchId()),
  "amdgcn.lds.kernel.id": input("i:", ({ abi }) => abi.inputs.ldsKernelId()),
  "amdgcn.wavefrontsize": input("i:", ({ build, target }) => build.constant(target.waveSize)),
  "amdgcn.groupstaticsize": input("i:", ({ build }) => build.constant(build.graph.fn.info.ldsSize)),
});
