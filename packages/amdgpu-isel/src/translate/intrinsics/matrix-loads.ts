/** The loads that feed matrix instructions: those that transpose across lanes, and those that go straight to LDS. */
import { AddressSpace, DWORD_BYTES, offsetLimit } from "@wavesmith/amdgpu-machine";
import type { IrInstruction, IrValue } from "@wavesmith/llvm-ir";
import { isFatPointer, splitFatPointer } from "../../abi/fat-pointers.ts";
import { constantOf } from "../../graph/match.ts";
import type { Access, MachineOptions, Node } from "../../graph/node.ts";
import { SIZE_NAMES } from "../../graph/opcodes.ts";
import type { Context, Value } from "../context.ts";
import { argumentsOf } from "../operands.ts";
import { cachePolicy, Policy, policyOperands } from "./buffers.ts";
import {
  emit,
  immediateOf,
  lacking,
  misuse,
  packed,
  row,
  rows,
  unpacked,
  type Intrinsic,
  type IntrinsicTable,
} from "./rows.ts";

/** One more than the largest offset of an LDS instruction. */
const LDS_OFFSETS = 1 << 16;

function pointerInto(context: Context, call: IrInstruction, pointer: IrValue, addressSpace: number): Node {
  if (pointer.type.kind !== "pointer") throw misuse(context, call);
  if (pointer.type.addressSpace !== addressSpace) throw lacking(context, call);
  return context.node(pointer);
}

function transposing(context: Context, call: IrInstruction, addressSpace: number): MachineOptions {
  const access: Access = {
    addressSpace,
    bytes: context.layout.storeSizeOf(call.type),
    alignment: 1,
    flags: [],
  };
  return { access, effect: "pinned", divergence: "always" };
}

function transposeFromLds(elementBits: number, bits: number): Intrinsic {
  return row("t:p", (context, call) => {
    const address = pointerInto(context, call, call.operands[0], AddressSpace.Local);
    const constant = constantOf(address, "add") ?? 0;
    const offset = constant > 0 && constant < LDS_OFFSETS ? constant : 0;
    const operands = [context.build.int("add", address, -offset), offset];
    const options = transposing(context, call, AddressSpace.Local);
    return unpacked(
      context,
      call,
      emit(context, call, `DS_READ_B${bits}_TR_B${elementBits}`, operands, options),
    );
  });
}

function transposeFromGlobal(size: string): Intrinsic {
  return row("t:p", (context, call) => {
    const opcode = `GLOBAL_LOAD_TR_${size.toUpperCase()}_w${context.target.waveSize}`;
    const address = pointerInto(context, call, call.operands[0], AddressSpace.Global);
    const options = transposing(context, call, AddressSpace.Global);
    return unpacked(context, call, emit(context, call, opcode, [address], options));
  });
}

/** Every copy to LDS has the destination as its second argument, and a lane's bytes as its third. */
function copiedSize(context: Context, call: IrInstruction): string {
  const bytes = immediateOf(context, call, 2);
  const name = SIZE_NAMES[bytes];
  if (name === undefined) throw misuse(context, call);
  return bytes < DWORD_BYTES ? `U${name}` : name;
}

/** A copy's constant offset applies to both of its addresses. If the instruction cannot hold it, `added` has it. */
interface Copy {
  readonly held: number;
  readonly added: number;
  readonly policy: number;
  readonly options: MachineOptions;
}

/** A copy reaches two memories and the places of other lanes, so it is ordered with every access. */
function copyOf(context: Context, call: IrInstruction, kind: "flat" | "buffer"): Copy {
  const { build, target } = context;
  const last = argumentsOf(call).length - 1;
  const [bytes, offset, policy] = [2, last - 1, last].map((place) => immediateOf(context, call, place));
  const held = offset >= 0 && offset < offsetLimit(target.processor.addressing, kind) ? offset : 0;
  const added = offset - held;
  const destination = build.int(
    "add",
    pointerInto(context, call, call.operands[1], AddressSpace.Local),
    added,
  );
  const access: Access | undefined =
    policy & Policy.Volatile
      ? { addressSpace: AddressSpace.Global, bytes, alignment: 1, flags: ["volatile"] }
      : undefined;
  return { held, added, policy, options: { reads: [[target.m0, destination]], access } };
}

function copyFromGlobal(context: Context, call: IrInstruction): Value {
  const { held, added, policy, options } = copyOf(context, call, "flat");
  const address = pointerInto(context, call, call.operands[0], AddressSpace.Global);
  const sum = context.build.op("add", "i64", [address, context.build.constant64(added, added >> 31)]);
  const operands = [sum, held, cachePolicy(context, policy)];
  emit(context, call, `GLOBAL_LOAD_LDS_${copiedSize(context, call)}`, operands, options);
  return [];
}

function copyFromPointer(context: Context, call: IrInstruction): Value {
  const [pointer] = call.operands;
  if (!isFatPointer(pointer.type)) return copyFromGlobal(context, call);
  const { build } = context;
  return copyThrough(context, call, [...splitFatPointer(build, context.node(pointer)), build.constant(0)]);
}

function copyFromBuffer(context: Context, call: IrInstruction): Value {
  const address = [call.operands[0], ...argumentsOf(call).slice(3, -2)];
  return copyThrough(
    context,
    call,
    address.map((value) => packed(context, value)),
  );
}

/**
 * From a resource, an index if there is one, an offset and a scalar offset. No constant moves from the lanes' offsets
 * to the instruction's, as it would move the destination too.
 */
function copyThrough(context: Context, call: IrInstruction, [resource, ...vector]: readonly Node[]): Value {
  const { build } = context;
  const { held, added, policy, options } = copyOf(context, call, "buffer");
  const [offset, scalarOffset] = vector.splice(-2);
  const mode = vector.length > 0 ? "BOTHEN" : "OFFEN";
  const address = build.pack([...vector, build.int("add", offset, added)]);
  const operands = [address, resource, scalarOffset, held, ...policyOperands(context, policy)];
  emit(context, call, `BUFFER_LOAD_${copiedSize(context, call)}_LDS_${mode}`, operands, options);
  return [];
}

export const matrixLoadIntrinsics = (): IntrinsicTable => ({
  "amdgcn.ds.read.tr4.b64": transposeFromLds(4, 64),
  "amdgcn.ds.read.tr6.b96": transposeFromLds(6, 96),
  "amdgcn.ds.read.tr8.b64": transposeFromLds(8, 64),
  "amdgcn.ds.read.tr16.b64": transposeFromLds(16, 64),
  ...rows(["b64", "b128"], transposeFromGlobal, "amdgcn.global.load.tr."),
  "amdgcn.global.load.lds": row("v:pp###", copyFromGlobal),
  "amdgcn.load.to.lds": row("v:pp###", copyFromPointer),
  ...rows(["raw", "raw.ptr"], () => row("v:tp#ii##", copyFromBuffer), "amdgcn.", ".buffer.load.lds"),
  ...rows(["struct", "struct.ptr"], () => row("v:tp#iii##", copyFromBuffer), "amdgcn.", ".buffer.load.lds"),
});
