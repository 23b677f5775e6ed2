/** Decides where each alloca lives: in registers if every use of it is known and it fits, and otherwise on the stack. */
import { AddressSpace, DWORD_BYTES, registerBudget } from "@wavesmith/amdgpu-machine";
import { IrFlag, type IrBody, type IrInstruction, type IrType } from "@wavesmith/llvm-ir";
import type { DebugVariable } from "@wavesmith/mir-core";
import { BYTE, DWORD, MAX_TUPLE_DWORDS, QWORD, QWORD_BYTES } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { declaredVariables } from "../debug-info.ts";
import { signedConstant } from "../operands.ts";
import { resize } from "../widths.ts";
import { Cells, offsetsAt, type Positions } from "./cells.ts";
import { groupByLifetimes, type Sized } from "./lifetimes.ts";
import type { Derivation, Root } from "./provenance.ts";

const MAX_PROMOTED_BYTES = 1024;
const MAX_INDEXED_BYTES = MAX_TUPLE_DWORDS * DWORD_BYTES;
/** An array that is indexed stays whole in its registers, so all such arrays together get only this share of them. */
const INDEXED_SHARE = 1 / 4;
const MAX_OBJECT_BYTES = 2 ** 30;

interface OnStack extends Sized {
  readonly alignment: number;
  readonly debug: DebugVariable | undefined;
}

/** Where an access with this alignment may be. */
export function positionsOf({ root, offset, stride }: Derivation, alignment: number): Positions {
  if (stride === 0) return { first: offset, step: 0 };
  const aligned = Math.min(alignment, root.alignment);
  return aligned > stride ? { first: 0, step: aligned } : { first: offset & (stride - 1), step: stride };
}

/** Gives each alloca of the entry block whose size is constant its value. */
export function placeAllocas(context: Context, body: IrBody): void {
  const { build, abi } = context;
  const allocas = body.blocks[0].instructions.filter(({ opcode }) => opcode === "alloca");
  if (allocas.length === 0) return;
  const variables = declaredVariables(body);
  const onStack: OnStack[] = [];
  let indexedRoom = registerBudget(build.graph.fn).vgprs * DWORD_BYTES * INDEXED_SHARE;
  for (const alloca of allocas) {
    const count = alloca.operands.length === 0 ? 1 : signedConstant(alloca.operands[0]);
    if (count === undefined || count < 0) continue;
    context.location = alloca;
    const size = count * elementSize(context, alloca);
    if (size > MAX_OBJECT_BYTES) throw context.unsupported(`an alloca of ${size} bytes`);
    const root = context.provenance.of(alloca)?.root;
    const indexedBytes = root?.accesses.some(({ pointer }) => pointer.stride !== 0) ? size : 0;
    const fits = size <= MAX_PROMOTED_BYTES && indexedBytes <= Math.min(indexedRoom, MAX_INDEXED_BYTES);
    const ends = root && fits ? cellEnds(context, root, size) : undefined;
    const debug = variables.get(alloca.id);
    if (root && ends) {
      indexedRoom -= indexedBytes;
      context.promoted.set(root, new Cells(build, ends, debug));
      context.values[alloca.id] = [build.constant(0)];
    } else {
      const alignment = Math.max(alignmentOf(context, alloca), size >= DWORD_BYTES ? DWORD_BYTES : 1);
      onStack.push({ alloca, size, alignment, debug });
    }
  }
  for (const [largest, ...others] of groupByLifetimes(body, context.provenance, onStack)) {
    const alignment = others.reduce((most, each) => Math.max(most, each.alignment), largest.alignment);
    const address = abi.stack.addObject(largest.size, alignment, largest.alloca.name, largest.debug);
    for (const { alloca, debug } of others) abi.stack.addSharer(alloca.name, debug);
    for (const { alloca } of [largest, ...others]) context.values[alloca.id] = [address];
  }
}

export function translateDynamicAlloca(context: Context, alloca: IrInstruction): Value {
  const { build } = context;
  const operand = alloca.operands.at(0);
  const count = operand
    ? resize(build, context.value(operand), context.elementBits(operand.type), DWORD, false)[0]
    : 1;
  return [
    context.abi.stack.allocate(
      build.int("mul", count, elementSize(context, alloca)),
      alignmentOf(context, alloca),
    ),
  ];
}

function elementSize(context: Context, { type, elementType = type }: IrInstruction): number {
  if (type.kind === "pointer" && type.addressSpace !== AddressSpace.Private) {
    throw context.unsupported(`an alloca must be in addrspace(${AddressSpace.Private}) on AMDGPU`);
  }
  return context.layout.sizeOf(elementType);
}

function alignmentOf(context: Context, { align, type, elementType = type }: IrInstruction): number {
  return align ?? context.layout.alignOf(elementType);
}

/** The size of an access that registers can serve, and its type unless it is a copy. */
function extentOf(context: Context, user: IrInstruction): { bytes: number; type?: IrType } | undefined {
  const { opcode, operands, flags } = user;
  if (opcode === "call") {
    const [bytes, isVolatile] = operands.slice(2).map(signedConstant);
    return bytes !== undefined && bytes >= 0 && isVolatile === 0 ? { bytes } : undefined;
  }
  if ((opcode !== "load" && opcode !== "store") || user.atomicity || flags & IrFlag.volatile)
    return undefined;
  const { type } = opcode === "load" ? user : operands[0];
  return { bytes: context.layout.storeSizeOf(type), type };
}

/** Where to cut an alloca so that its accesses cover whole cells; `undefined` if it must stay in memory. */
function cellEnds(context: Context, root: Root, size: number): number[] | undefined {
  if (root.escapes || root.isObserved) return undefined;
  const cuts = new Set([size]);
  const qwordStarts = new Set<number>();
  for (const { user, pointer } of root.accesses) {
    const extent = extentOf(context, user);
    if (!extent) return undefined;
    const offsets = offsetsAt(positionsOf(pointer, user.align ?? 1), extent.bytes, size);
    if (offsets.length === 0 || offsets.length > MAX_TUPLE_DWORDS) return undefined;
    context.location = user;
    for (const { offset, bits, length } of extent.type ? context.shape(extent.type).fields : []) {
      for (const start of offsets.map((each) => each + offset)) {
        cuts.add(start).add(start + Math.ceil((bits * length) / BYTE));
        for (let index = 0; bits === QWORD && index < length; index++)
          qwordStarts.add(start + index * QWORD_BYTES);
      }
    }
  }
  const ends: number[] = [];
  for (let start = 0, end = 1; end <= size; end++) {
    const isFull = qwordStarts.has(start) ? end - start === QWORD_BYTES : end % DWORD_BYTES === 0;
    if (isFull || cuts.has(end)) ends.push((start = end));
  }
  return ends;
}
