import { AddressSpace, DWORD_BYTES, type AmdgpuOpcode } from "@wavesmith/amdgpu-machine";
import type { MemoryOperand } from "@wavesmith/mir-core";
import { byteType } from "@wavesmith/mir-core/internal";
import { stackSlotOf, type Access, type Node } from "../../graph/node.ts";

const NONE: readonly never[] = [];
/** It reaches two memories, at places that only its scopes say anything of. */
const COPY_TO_LDS: Access = {
  addressSpace: AddressSpace.Flat,
  bytes: DWORD_BYTES,
  alignment: 1,
  flags: NONE,
};

/** What MIR says after `::` of a node's access, or of `bytes` of it from `start` on. */
export function memoryOperands(node: Node, opcode: AmdgpuOpcode, start = 0, bytes?: number): MemoryOperand[] {
  const { scopes } = node;
  const access = node.access ?? (scopes && COPY_TO_LDS);
  if (!access) return [];
  const slot = node.machine ? undefined : stackSlotOf(node.inputs[0]);
  // Naming a stack object promises the offset too, and that is known only if the object is the whole base.
  const pointer = slot ?? (access.pointer?.kind === "stack" ? undefined : access.pointer);
  return [
    {
      loads: opcode.mayLoad,
      stores: opcode.mayStore,
      flags: access.flags,
      atomicity: access.atomicity,
      type: node.access && byteType(bytes ?? access.bytes),
      pointer,
      offset: slot ? node.value + start : pointer ? 0 : start,
      baseAlignment: access.alignment,
      annotations: scopes && scopes.bytes === node.access?.bytes ? scopes.annotations : NONE,
      addressSpace: access.addressSpace,
    },
  ];
}
