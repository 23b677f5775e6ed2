/** Reads and writes runs of bytes, in the pieces that the hardware can move. */
import { AddressSpace, DWORD_BYTES, isKernel } from "@wavesmith/amdgpu-machine";
import type { IrValue } from "@wavesmith/llvm-ir";
import type { MemoryPointer } from "@wavesmith/mir-core";
import { splitFatPointer } from "../../abi/fat-pointers.ts";
import {
  alignmentAt,
  offsetAddress,
  TRIPLE_BYTES,
  WIDEST_ACCESS,
  widestAccess,
} from "../../graph/accesses.ts";
import { stackSlotOf, type Access, type Node } from "../../graph/node.ts";
import { cpuName } from "../../graph/opcodes.ts";
import { BYTE, DWORD } from "../../graph/operations.ts";
import { BitString, sliceBits } from "../bits.ts";
import type { Address, Context } from "../context.ts";
import { addressSpaceOf } from "../shapes.ts";
import { addressOf, arithmetic, convertAddress } from "./addresses.ts";
import { positionsOf } from "./allocas.ts";
import type { Cells, Positions } from "./cells.ts";
import { loadFrom, storeTo } from "./instructions.ts";
import { powerOfTwoIn, type Derivation, type Root } from "./provenance.ts";

const SUPPORTED_SPACES: readonly number[] = [
  AddressSpace.Flat,
  AddressSpace.Global,
  AddressSpace.Region,
  AddressSpace.Local,
  AddressSpace.Constant,
  AddressSpace.Private,
];

const INFERRED_SPACES: readonly number[] = [AddressSpace.Global, AddressSpace.Local, AddressSpace.Private];

/** Where a pointer points, with all that is known of the memory there. */
export interface MemoryPlace {
  /** For a fat pointer, its buffer. The address is then an offset into that. */
  readonly resource: Node | undefined;
  readonly address: Node;
  readonly addressSpace: number;
  readonly alignment: number;
  readonly flags: readonly string[];
  readonly pointer: MemoryPointer | undefined;
  readonly object: number | undefined;
  /** How far the address is into its dword, if that is known. */
  readonly phase: number | undefined;
  /** For an alloca that is kept in registers. */
  readonly registers: { readonly cells: Cells; readonly positions: Positions } | undefined;
}

export function placeOf(
  context: Context,
  pointer: IrValue,
  stated: number,
  flags: readonly string[],
  at: Address = addressOf(context, pointer),
): MemoryPlace {
  if (at.addressSpace === AddressSpace.FatBuffer) return bufferPlace(context, at.address, stated, flags);
  const derivation = context.provenance.of(pointer);
  const root = derivation?.root;
  const cells = root && context.promoted.get(root);
  let { address, addressSpace } = root ? inSpaceOfRoot(context, at, root) : at;
  if (addressSpace === AddressSpace.Constant32) {
    address = convertAddress(context, { address, addressSpace }, AddressSpace.Constant, false);
    addressSpace = AddressSpace.Constant;
  }
  const { target } = context;
  if (
    addressSpace === AddressSpace.Region &&
    !(target.has("gds") && target.processor.addressing.takesGdsAtomics)
  )
    throw context.unsupported(`an access to GDS on ${cpuName(target)}`);
  if (!SUPPORTED_SPACES.includes(addressSpace))
    throw context.unsupported(`an access to address space ${addressSpace}`);
  const alignment = Math.max(
    stated,
    Math.min(WIDEST_ACCESS, Math.max(powerOfTwoIn(~address.zeros), derivedAlignment(derivation))),
  );
  const argument =
    root?.value.kind === "argument" && root.value.attributes.noalias !== undefined ? root.value : undefined;
  const isReadOnly =
    argument?.attributes.readonly !== undefined &&
    isKernel({ ir: context.fn }) &&
    addressSpace !== AddressSpace.Local;
  const isInvariant = (addressSpace === AddressSpace.Constant || isReadOnly) && !flags.includes("volatile");
  const isPhased =
    derivation && derivation.root.alignment >= DWORD_BYTES && derivation.stride % DWORD_BYTES === 0;
  return {
    resource: undefined,
    address,
    addressSpace,
    alignment,
    flags: isInvariant && !flags.includes("invariant") ? [...flags, "invariant"] : flags,
    pointer: root && objectPointer(context, root, addressSpace),
    object: root?.escapes ? undefined : argument?.id,
    phase: alignment >= DWORD_BYTES ? 0 : isPhased ? derivation.offset & (DWORD_BYTES - 1) : undefined,
    registers: cells && { cells, positions: positionsOf(derivation, stated) },
  };
}

/** A flat pointer is in the memory of its root, through phis and selects too. What the host passes is in global memory. */
function inSpaceOfRoot(context: Context, at: Address, { value }: Root): Address {
  if (at.addressSpace !== AddressSpace.Flat) return at;
  const own = addressSpaceOf(value.type);
  const isFromHost = own === AddressSpace.Flat && value.kind === "argument" && isKernel({ ir: context.fn });
  const addressSpace = isFromHost ? AddressSpace.Global : own;
  return INFERRED_SPACES.includes(addressSpace)
    ? { address: convertAddress(context, at, addressSpace, false), addressSpace }
    : at;
}

/** The offset says nothing of the alignment, as the buffer may start anywhere. */
function bufferPlace(
  { build }: Context,
  fatPointer: Node,
  alignment: number,
  flags: readonly string[],
): MemoryPlace {
  const [resource, address] = splitFatPointer(build, fatPointer);
  const unknown = { pointer: undefined, object: undefined, phase: undefined, registers: undefined };
  return { resource, address, addressSpace: AddressSpace.BufferResource, alignment, flags, ...unknown };
}

function derivedAlignment(derivation: Derivation | undefined): number {
  return derivation ? powerOfTwoIn(derivation.root.alignment | derivation.offset | derivation.stride) : 1;
}

/** Dynamic LDS variables all have one address, so their names do not tell them apart. */
function objectPointer(context: Context, { value }: Root, addressSpace: number): MemoryPointer | undefined {
  if (value.kind === "global") {
    const variable = context.module.ir.variables.get(value.name);
    if (
      !variable ||
      addressSpace !== variable.addressSpace ||
      context.layout.sizeOf(variable.valueType) === 0
    )
      return undefined;
    return { kind: "ir-global", symbol: { kind: "global", name: value.name, offset: 0, targetFlags: [] } };
  }
  const isOnStack = value.kind === "instruction" && addressSpace === AddressSpace.Private;
  return isOnStack ? stackSlotOf(context.node(value)) : undefined;
}

export function accessOf(
  { addressSpace, alignment, flags, pointer, object }: MemoryPlace,
  offset: number,
  bytes: number,
): Access {
  return { addressSpace, bytes, alignment: alignmentAt(alignment, offset), flags, pointer, object };
}

function pieceAt(context: Context, place: MemoryPlace, offset: number, left: number): number {
  const most = Math.min(
    left,
    widestAccess(context.target, place.addressSpace, alignmentAt(place.alignment, offset)),
  );
  if (
    most >= TRIPLE_BYTES &&
    most < WIDEST_ACCESS &&
    context.target.processor.addressing.hasThreeDwordAccesses
  )
    return TRIPLE_BYTES;
  return 1 << (DWORD - 1 - Math.clz32(most));
}

export function loadBytes(
  context: Context,
  place: MemoryPlace,
  start: number,
  bytes: number,
): readonly Node[] {
  const { build } = context;
  if (place.registers)
    return place.registers.cells.load(place.address, place.registers.positions, start, bytes);
  const bits = new BitString(build);
  for (let offset = start; offset < start + bytes;) {
    const size = pieceAt(context, place, offset, start + bytes - offset);
    bits.append(build.dwordsOf(loadPiece(context, place, offset, size)), size * BYTE);
    offset += size;
  }
  return bits.dwords;
}

/** A constant of less than a dword is read with the dword that it is in, which the scalar unit can do. */
function loadPiece(context: Context, place: MemoryPlace, offset: number, size: number): Node {
  const { build } = context;
  const phase = place.phase === undefined ? DWORD_BYTES : (place.phase + offset) % DWORD_BYTES;
  const isWidened =
    size < DWORD_BYTES &&
    place.addressSpace === AddressSpace.Constant &&
    phase + size <= DWORD_BYTES &&
    !place.flags.includes("volatile");
  if (!isWidened)
    return loadFrom(
      context,
      place,
      offsetAddress(build, place.address, offset),
      accessOf(place, offset, size),
    );
  const dword = build.load(arithmetic(build, "add", place.address, offset - phase), {
    ...accessOf(place, 0, DWORD_BYTES),
    alignment: DWORD_BYTES,
  });
  return build.bytesOf(dword, phase, size);
}

export function storeBytes(
  context: Context,
  place: MemoryPlace,
  start: number,
  bytes: number,
  dwords: readonly Node[],
): void {
  const { build } = context;
  if (place.registers) {
    place.registers.cells.store(place.address, place.registers.positions, start, bytes, dwords);
    return;
  }
  checkWritable(context, place);
  for (let offset = start; offset < start + bytes;) {
    const size = pieceAt(context, place, offset, start + bytes - offset);
    const value = build.pack(sliceBits(build, dwords, (offset - start) * BYTE, size * BYTE));
    if (value.op !== "undefined" || place.flags.includes("volatile")) {
      storeTo(
        context,
        place,
        offsetAddress(build, place.address, offset),
        value,
        accessOf(place, offset, size),
      );
    }
    offset += size;
  }
}

export function checkWritable(context: Context, { addressSpace }: MemoryPlace): void {
  if (addressSpace === AddressSpace.Constant)
    throw context.unsupported("a write to the constant address space");
}
