/** Loads, stores and atomics: the instruction for each address space, and its addressing mode. */
import { AddressSpace, integerAttribute } from "@wavesmith/amdgpu-machine";
import { physical, RegisterFlag } from "@wavesmith/mir-core";
import { NO_REGISTER, type Access, type Node } from "../../graph/node.ts";
import { BYTE, DWORD } from "../../graph/operations.ts";
import { flatAddress, globalAddress, scratchAddress, type Address } from "./addressing.ts";
import { sharedImmediate } from "../writing/constants.ts";
import { narrowData, type StoredData } from "./half-accesses.ts";
import { accessName, localName } from "./names.ts";
import { memoryOperands } from "./operands.ts";
import type { Argument } from "../writing/writer.ts";
import { selectScalarLoad } from "./scalar-loads.ts";
import type { Selection } from "../selection.ts";

/** The bit of the cache policy that makes an atomic give back the old value. */
const RETURNS = 1;
const MAX_GDS_BYTES = 0xffff;

export function selectAccess(selection: Selection, node: Node): void {
  const { access } = node;
  if (!access) return;
  const result = node.register === NO_REGISTER && node.op !== "load" ? undefined : node;
  if (node.op === "load" && !node.inVgpr) selectScalarLoad(selection, node, access);
  else if (access.addressSpace === AddressSpace.Local || access.addressSpace === AddressSpace.Region)
    selectLocal(selection, node, access, result);
  else selectVector(selection, node, access, result);
}

/** What is stored; nothing for a load. */
function dataOf(
  selection: Selection,
  { op, inputs }: Node,
  { bytes, addressSpace }: Access,
): Partial<StoredData> {
  if (op === "load" || bytes * BYTE >= DWORD) return { value: inputs.at(1) };
  return narrowData(selection, inputs[1], bytes, addressSpace !== AddressSpace.Private);
}

function addressOf(selection: Selection, node: Node, { addressSpace }: Access): Address {
  switch (addressSpace) {
    case AddressSpace.Flat:
      return flatAddress(node);
    case AddressSpace.Private:
      return scratchAddress(selection, node);
    case AddressSpace.Global:
    case AddressSpace.Constant:
    case AddressSpace.Constant32:
      return globalAddress(selection, node);
    default:
      return selection.refuse(`cannot access address space ${addressSpace}`);
  }
}

/** The first CPUs to have this instruction have no form of it without a result. */
function mustReturn({ target }: Selection, { operation }: Access): boolean {
  return operation === "clampSub" && !target.hasOpcode("GLOBAL_ATOMIC_COND_SUB_U32");
}

function selectVector(selection: Selection, node: Node, access: Access, result: Node | undefined): void {
  const address = addressOf(selection, node, access);
  const { family, mode } = address;
  const operands: Partial<Address["operands"]> = address.operands;
  const returns = node.op === "atomic" && (result !== undefined || mustReturn(selection, access));
  const { value, suffix = "" } = dataOf(selection, node, access);
  const opcode = selection.opcode(
    `${family}_${accessName(node, access)}${suffix}${mode}${returns ? "_RTN" : ""}`,
  );
  const data = node.inputs.length > 2 ? selection.build.pack(node.inputs.slice(1)) : value;
  const sources: Argument[] = [];
  for (let place = opcode.defCount; place < opcode.operands.length; place++) {
    const { name = "" } = opcode.operands[place];
    if (name === "vdata") sources.push(data ?? 0);
    else if (name === "offset") sources.push(node.value);
    else if (name === "cpol") sources.push(returns ? RETURNS : 0);
    else sources.push(operands[name] ?? 0);
  }
  selection.writer.write(opcode, [result], sources, { memory: memoryOperands(node, opcode) });
}

function selectLocal(selection: Selection, node: Node, access: Access, result: Node | undefined): void {
  const { target, out } = selection;
  const { value, suffix = "" } = dataOf(selection, node, access);
  const half = selection.halfLoads.get(node);
  const opcode = selection.opcode(localName(node, access, result !== undefined) + (half?.suffix ?? suffix));
  const data = value ? [value, ...node.inputs.slice(2)] : [];
  // Before gfx11 the expected value comes first.
  if (opcode.name.startsWith("DS_CMPST_")) data.reverse();
  const isGds = access.addressSpace === AddressSpace.Region;
  const isLimited = opcode.implicitUses.includes(target.m0);
  // m0 limits an address in GDS, and before gfx9 one in LDS too.
  if (isGds || isLimited) {
    const limit = isGds ? gdsBytes(selection) : -1;
    out.emitNamed("S_MOV_B32", [physical(target.m0, RegisterFlag.Def), sharedImmediate(limit)]);
  }
  const memory = memoryOperands(node, opcode);
  const trailing = isGds && !isLimited ? [physical(target.m0, RegisterFlag.Implicit)] : undefined;
  const sources = [node.inputs[0], ...data, node.value, Number(isGds), ...(half ? [half.rest] : [])];
  selection.writer.write(opcode, [result], sources, {
    memory,
    trailing,
  });
}

/** The high half of m0 is where the range starts, so a size must stay out of it. */
function gdsBytes(selection: Selection): number {
  const bytes = integerAttribute(selection.build.graph.fn, "amdgpu-gds-size") ?? 0;
  if (bytes < 0 || bytes > MAX_GDS_BYTES) selection.refuse(`cannot reach ${bytes} bytes of GDS`);
  return bytes;
}
