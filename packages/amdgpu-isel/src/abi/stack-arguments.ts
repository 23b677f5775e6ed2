/** The stores of the arguments that a call passes on the stack. */
import { AddressSpace, DWORD_BYTES, STACK_ALIGNMENT, stackPointer } from "@wavesmith/amdgpu-machine";
import { physical } from "@wavesmith/mir-core";
import { alignmentAt } from "../graph/accesses.ts";
import type { Builder } from "../graph/builder.ts";
import type { Access, Node } from "../graph/node.ts";
import { scratchResource } from "./machine-function.ts";

/** Every CPU's scratch and buffer instructions hold an offset below this. */
const OFFSET_LIMIT = 2048;
const SCRATCH_STORES = ["DWORD", "DWORDX2", "DWORDX3", "DWORDX4"].map(
  (size) => `SCRATCH_STORE_${size}_SADDR`,
);

/** The argument area starts at the stack pointer. Flat scratch can store up to four neighbours at once. */
export function storeArguments(build: Builder, onStack: Map<number, Node>): void {
  const most = build.target.usesFlatScratch ? SCRATCH_STORES.length : 1;
  for (const offset of onStack.keys()) {
    const run: Node[] = [];
    for (let at = offset, next = onStack.get(at); next && run.length < most; next = onStack.get(at)) {
      run.push(next);
      onStack.delete(at);
      at += DWORD_BYTES;
    }
    storeArgument(build, offset, run);
  }
}

function storeArgument(build: Builder, offset: number, dwords: readonly Node[]): void {
  const { fn } = build.graph;
  const pointer = physical(stackPointer(fn));
  const near = offset % OFFSET_LIMIT;
  const far = offset - near;
  const access: Access = {
    addressSpace: AddressSpace.Private,
    bytes: dwords.length * DWORD_BYTES,
    alignment: alignmentAt(STACK_ALIGNMENT, offset),
    flags: [],
  };
  const value = build.pack(dwords);
  if (build.target.usesFlatScratch) {
    const base = far === 0 ? pointer : build.machine("S_ADD_I32", [pointer, far], { effect: "kept" });
    build.machine(SCRATCH_STORES[dwords.length - 1], [value, base, near], { access });
    return;
  }
  const resource = physical(scratchResource(fn, true));
  if (far === 0) build.machine("BUFFER_STORE_DWORD_OFFSET", [value, resource, pointer, near], { access });
  else
    build.machine("BUFFER_STORE_DWORD_OFFEN", [value, build.constant(far), resource, pointer, near], {
      access,
    });
}
