/** Arithmetic on pointers, and casts between address spaces. */
import { AddressSpace, nullPointerOf } from "@wavesmith/amdgpu-machine";
import { IrFlag, type IrInstruction, type IrValue } from "@wavesmith/llvm-ir";
import { InstructionFlag } from "@wavesmith/mir-core";
import { isFatPointer, withOffset } from "../../abi/fat-pointers.ts";
import type { Builder } from "../../graph/builder.ts";
import { bigValue, isConstant } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { DWORD, integerType, QWORD } from "../../graph/operations.ts";
import type { Address, Computation, Context, Value } from "../context.ts";
import { signedConstant } from "../operands.ts";
import { addressSpaceOf } from "../shapes.ts";
import { resize } from "../widths.ts";
import { offsetsOf, type Offsets, type Term } from "./offsets.ts";

/** A constant is taken out of an index only if an instruction's offset field can hold it. */
const MAX_PEELED_OFFSET = 4095;
const MAX_PEELED_LOCAL_OFFSET = 65_535;

/**
 * The high half of a flat pointer to an alloca that is kept in registers. Such a pointer is compared only with others
 * to the same alloca, so any aperture will do that is far from where signed and unsigned numbers wrap.
 */
const PROMOTED_APERTURE = 0x2000_0000;

export function constantOfWidth(build: Builder, bits: number, value: number): Node {
  return bits === DWORD ? build.constant(value) : build.constant64(value, Math.floor(value / 2 ** DWORD));
}

/** Of two addresses or offsets of one width. */
export function arithmetic(
  build: Builder,
  op: "add" | "sub" | "mul" | "and" | "ult" | "ne",
  left: Node,
  right: Node | number,
  flags = 0,
): Node {
  const second = typeof right === "number" ? constantOfWidth(build, left.bits, right) : right;
  return build.op(op, integerType(left.bits), [left, second], flags);
}

/** A pointer's address: in the address space that it was cast from, if it is flat and that is known. */
export function addressOf(context: Context, pointer: IrValue): Address {
  const addressSpace = addressSpaceOf(pointer.type);
  const narrowed = addressSpace === AddressSpace.Flat ? narrowedAddress(context, pointer) : undefined;
  return narrowed ?? { address: context.node(pointer), addressSpace };
}

function narrowedAddress(context: Context, pointer: IrValue): Address | undefined {
  if (pointer.kind === "instruction") return context.narrowed.get(pointer.id);
  return pointer.kind === "expression" ? narrow(context, pointer) : undefined;
}

function narrow(context: Context, computation: Computation): Address | undefined {
  const { opcode, operands, type } = computation;
  if (type.kind !== "pointer" || type.addressSpace !== AddressSpace.Flat) return undefined;
  if (opcode === "addrspacecast") return addressOf(context, operands[0]);
  const base = opcode === "getelementptr" ? narrowedAddress(context, operands[0]) : undefined;
  // Only inside an object does a sum that fits 64 bits also fit the 32 of its own address space.
  const flags = computation.flags & IrFlag.inbounds ? computation.flags : 0;
  return (
    base && {
      ...base,
      address: advance(context, base, offsetsOf(computation, context.layout), flags, 0),
    }
  );
}

function noteNarrowed(context: Context, computation: Computation): void {
  if (computation.kind !== "instruction") return;
  const narrowed = narrow(context, computation);
  if (narrowed) context.narrowed.set(computation.id, narrowed);
}

export function elementPointer(context: Context, computation: Computation): Value {
  const { operands, type, flags } = computation;
  if (context.elementBits(type) > QWORD && !isFatPointer(type))
    throw context.unsupported(`'getelementptr' on '${type.text}'`);
  const offsets = offsetsOf(computation, context.layout);
  const addressSpace = addressSpaceOf(type);
  const bases = context.value(operands[0]);
  noteNarrowed(context, computation);
  return context.shape(type).widths.map((_, element) => {
    const base = bases[element % bases.length];
    const move = (address: Node): Node =>
      advance(context, { address, addressSpace }, offsets, flags, element);
    return isFatPointer(type) ? withOffset(context.build, base, move) : move(base);
  });
}

/** The constant is added last, where selection can fold it into an access. `element` picks from vectors of indices. */
function advance(context: Context, base: Address, offsets: Offsets, irFlags: number, element: number): Node {
  const { build } = context;
  const { terms, isConstantLast } = offsets;
  let { constant } = offsets;
  let { address } = base;
  let isExact = isConstantLast;
  const limit = peelingLimit(base.addressSpace);
  if (terms.length > 0 && address.op === "add" && address.inputs[1].op === "constant") {
    const inner = Number(bigValue(address.inputs[1]));
    if (Math.abs(inner + constant) <= limit) {
      constant += inner;
      address = address.inputs[0];
      isExact = false;
    }
  }
  const offsetsOfTerms = terms.map((term) => {
    const peeled = peel(term, address.bits);
    const isPeeled = peeled !== undefined && Math.abs(constant + peeled.constant) <= limit;
    if (isPeeled) {
      constant += peeled.constant;
      isExact = false;
    }
    return scaledIndex(
      context,
      isPeeled ? peeled : { index: term.index, scale: term.scale, signed: true },
      address.bits,
      element,
    );
  });
  const flags = isExact ? pointerFlags(irFlags) : 0;
  for (const offset of offsetsOfTerms) address = arithmetic(build, "add", address, offset, flags);
  if (constant === 0) return address;
  const cannotWrap = isExact && constant > 0 && (irFlags & IrFlag.nusw) !== 0;
  return arithmetic(
    build,
    "add",
    address,
    constant,
    flags | (cannotWrap ? InstructionFlag.NoUnsignedWrap : 0),
  );
}

function pointerFlags(irFlags: number): number {
  return (
    (irFlags & IrFlag.nuw ? InstructionFlag.NoUnsignedWrap : 0) |
    (irFlags & IrFlag.inbounds ? InstructionFlag.InBounds : 0)
  );
}

/** Flat and private accesses look at the address before their offset is added, so it must stay inside the object. */
function peelingLimit(addressSpace: number): number {
  if (addressSpace === AddressSpace.Local) return MAX_PEELED_LOCAL_OFFSET;
  return addressSpace === AddressSpace.Global || addressSpace === AddressSpace.Constant
    ? MAX_PEELED_OFFSET
    : -1;
}

/** An index, and how it is extended to the pointer's width. */
interface Index extends Term {
  readonly signed: boolean;
}

/** Turns `(x + c) * scale` into `x * scale + c * scale`, where the extension of the sum allows that. */
function peel(
  { index, scale }: Term,
  pointerBits: number,
): (Index & { readonly constant: number }) | undefined {
  if (index.kind !== "instruction" || index.type.kind !== "integer") return undefined;
  const isExtension = index.opcode === "sext" || index.opcode === "zext";
  const sum = isExtension ? index.operands[0] : index;
  if (sum.kind !== "instruction" || sum.type.kind !== "integer") return undefined;
  const signed = index.opcode !== "zext";
  const addend = sum.opcode === "add" || sum.opcode === "or" ? signedConstant(sum.operands[1]) : undefined;
  if (addend === undefined) return undefined;
  const isWholeWidth = sum.type.bits >= pointerBits;
  if (!(sum.opcode === "add" && isWholeWidth) && !addsExactly(sum, addend, signed)) return undefined;
  return { index: sum.operands[0], scale, signed, constant: addend * scale };
}

function addsExactly({ opcode, flags }: IrInstruction, addend: number, signed: boolean): boolean {
  if (!signed && addend < 0) return false;
  return (flags & (opcode === "or" ? IrFlag.disjoint : signed ? IrFlag.nsw : IrFlag.nuw)) !== 0;
}

function scaledIndex(context: Context, { index, scale, signed }: Index, bits: number, element: number): Node {
  const { build } = context;
  const words = index.type.kind === "vector" ? context.elements(index)[element] : context.value(index);
  const [node] = resize(build, words, context.elementBits(index.type), bits, signed);
  return scale === 1 ? node : arithmetic(build, "mul", node, scale);
}

export function castAddress(context: Context, computation: Computation): Value {
  const { build } = context;
  const [pointer] = computation.operands;
  const root = context.provenance.of(pointer)?.root;
  if (root && context.promoted.has(root)) {
    const offset = build.part(context.node(pointer), 0);
    const isWide = context.elementBits(computation.type) > DWORD;
    return [isWide ? build.pack([offset, build.constant(PROMOTED_APERTURE)]) : offset];
  }
  noteNarrowed(context, computation);
  const to = addressSpaceOf(computation.type);
  const mayBeNull = !root || root.value.kind === "argument";
  return context
    .value(pointer)
    .map((address) =>
      convertAddress(context, { address, addressSpace: addressSpaceOf(pointer.type) }, to, mayBeNull),
    );
}

function apertureOf(addressSpace: number): "local" | "private" | undefined {
  return addressSpace === AddressSpace.Local
    ? "local"
    : addressSpace === AddressSpace.Private
      ? "private"
      : undefined;
}

export function convertAddress(
  context: Context,
  { address, addressSpace: from }: Address,
  to: number,
  mayBeNull: boolean,
): Node {
  const { build, abi, layout } = context;
  const bits = layout.pointerBits(to);
  const aperture = apertureOf(from) ?? apertureOf(to);
  if (from === to) return address;
  if (from === AddressSpace.BufferResource && to === AddressSpace.FatBuffer)
    return build.pack([address, build.constant(0)]);
  if (to === AddressSpace.FatBuffer && address.op === "undefined") return build.undefined(bits);
  if (to === AddressSpace.FatBuffer && build.dwordsOf(address).every((dword) => isConstant(dword, 0)))
    return build.pack(new Array<Node>(bits / DWORD).fill(build.constant(0)));
  if (address.bits > QWORD || bits > QWORD || from === AddressSpace.Region || to === AddressSpace.Region) {
    throw context.unsupported(`a cast from address space ${from} to ${to}`);
  }
  if (!aperture) {
    if (address.bits >= bits) return build.part(address, 0, bits / DWORD);
    return build.pack([address, build.constant(build.graph.fn.info.highBitsOf32BitAddress)]);
  }
  // No address is in two of the disjoint spaces.
  if (from !== AddressSpace.Flat && to !== AddressSpace.Flat) return build.undefined(bits);
  const converted =
    to === AddressSpace.Flat ? build.pack([address, abi.inputs.aperture(aperture)]) : build.part(address, 0);
  if (!mayBeNull) return converted;
  return build.select(
    arithmetic(build, "ne", address, nullPointerOf(from)),
    converted,
    constantOfWidth(build, bits, nullPointerOf(to)),
  );
}

/** Whether a flat address is in LDS, or in scratch. */
export function isInAperture({ build, abi }: Context, address: Node, aperture: "local" | "private"): Node {
  return build.int("eq", build.part(address, 1), abi.inputs.aperture(aperture));
}
