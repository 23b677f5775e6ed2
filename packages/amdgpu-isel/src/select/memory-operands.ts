import type { AmdgpuOpcode } from "@wavesmith/amdgpu-machine";
import { type MemoryOperand } from "@wavesmith/mir-core";
import { byteType } from "@wavesmith/mir-core/internal";
import type { Node } from "../graph/node.ts";

const NONE: readonly never[] = [];

/** What MIR says after `::` of a node's access, or of `bytes` of it from `start` on. */
export function memoryOperands(node: Node, opcode: AmdgpuOpcode, start = 0, bytes?: number): MemoryOperand[] {
  const { access } = node;
  if (!access) return [];
  const base = node.machine ? undefined : node.inputs[0];
  const slot = base?.place && "kind" in base.place ? base.place : undefined;
  // Naming a stack object promises the offset too, and that is known only if the object is the whole base.
  const pointer = slot ?? (access.pointer?.kind === "stack" ? undefined : access.pointer);
  return [
    {
      loads: opcode.mayLoad,
      stores: opcode.mayStore,
      flags: access.flags,
      atomicity: access.atomicity,
      type: byteType(bytes ?? access.bytes),
      pointer,
      offset: slot ? node.value + start : pointer ? 0 : start,
      baseAlignment: access.alignment,
      annotations: NONE,
      addressSpace: access.addressSpace,
    },
  ];
}
