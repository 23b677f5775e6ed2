/**
 * Moves the constant in an address out to the access's offset field.
 *
 * The constant may lie deep in the index, as in `base + 4 * (i + 1)`. What is left is then the same
 * for neighbouring accesses, and is computed once. Under an extension to 64 bits, and where the
 * hardware wants the base itself in range, a constant may pass only operations that do not wrap.
 */
import {
  AddressSpace,
  DWORD_BYTES,
  offsetLimit,
  type AmdgpuTarget,
  type OffsetKind,
} from "@wavesmith/amdgpu-machine";
import { InstructionFlag } from "@wavesmith/mir-core";
import type { Builder } from "../../graph/builder.ts";
import { isExact, trailingZeros, type Exactness } from "../../graph/known-bits.ts";
import { constantOf, isConstant, isSignOf, smallValue } from "../../graph/match.ts";
import { accessLike, type Node } from "../../graph/node.ts";
import { DWORD, QWORD } from "../../graph/operations.ts";

const MAX_DEPTH = 8;
const MAX_CONSTANT = 2 ** 30;

/** `rest + second + constant`. */
interface Split {
  readonly rest: Node;
  /** Kept apart so that each term is scaled and added to the base on its own, which one instruction does. */
  readonly second?: Node;
  readonly constant: number;
}

/** The offsets from `least` up to, but not including, `limit`. */
export interface OffsetRange {
  readonly least: number;
  readonly limit: number;
}

const NO_OFFSET: OffsetRange = { least: 0, limit: 1 };

/** What the vector instruction for an address space may add to a base of which nothing is known. */
export function offsetRange(target: AmdgpuTarget, addressSpace: number): OffsetRange {
  const { addressing } = target.processor;
  const unsigned = (kind: OffsetKind): OffsetRange => ({ least: 0, limit: offsetLimit(addressing, kind) });
  switch (addressSpace) {
    case AddressSpace.Local:
    case AddressSpace.Region:
      return unsigned("lds");
    case AddressSpace.Flat:
      return target.hasErratum("flat-segment-offset-bug") ? NO_OFFSET : unsigned("flat");
    case AddressSpace.Private:
      if (target.usesFlatScratch) return unsigned("flat");
      return addressing.checksBufferScratchBase ? NO_OFFSET : unsigned("buffer");
    default: {
      if (addressing.globalAccess !== "global") return unsigned(addressing.globalAccess);
      const limit = offsetLimit(addressing, "flat");
      return { least: -limit, limit };
    }
  }
}

export function separateOffset(build: Builder, access: Node): void {
  const [address] = access.inputs;
  const addressSpace = access.access?.addressSpace ?? AddressSpace.Flat;
  const found = splitAddress(build, address, addressSpace);
  if (!found) return;
  const { least, limit } = offsetRange(build.target, addressSpace);
  const { constant } = found;
  if (constant < least && least === 0) return;
  const offset = constant >= least && constant < limit ? constant : constant % limit;
  const rest = joined(build, found);
  if (offset === 0 && rest.op === "constant") return;
  const excess = build.constant(constant - offset);
  // One float here would make V8 box the value of every node.
  access.value = offset | 0;
  access.inputs[0] =
    address.bits === QWORD
      ? build.op("add", "i64", [rest, build.widen(excess, true)])
      : build.int("add", rest, excess);
}

function joined(build: Builder, { rest, second }: Split): Node {
  return second ? build.op("add", "i64", [rest, second]) : rest;
}

function splitAddress(build: Builder, address: Node, addressSpace: number): Split | undefined {
  const { target } = build;
  if (addressSpace === AddressSpace.Flat) {
    // The base alone picks the memory, so it must be in the same object.
    const constant =
      address.op === "add" && address.flags & InstructionFlag.InBounds
        ? smallValue(address.inputs[1])
        : undefined;
    return constant === undefined ? undefined : { rest: address.inputs[0], constant };
  }
  const needsBaseInRange =
    addressSpace === AddressSpace.Constant32 ||
    (addressSpace === AddressSpace.Private &&
      target.usesFlatScratch &&
      !target.processor.addressing.hasSignedScratchBase);
  return split(build, address, needsBaseInRange ? "unsigned" : "modular", MAX_DEPTH);
}

function split(build: Builder, node: Node, exactness: Exactness, depth: number): Split | undefined {
  // What replaces a node is built beside it, so that it stays outside the same loops and serves the same branches.
  const { block } = build;
  build.block = node.block ?? block;
  const found = depth === 0 ? undefined : splitOnce(build, node, exactness, depth - 1);
  build.block = block;
  if (!found || found.constant === 0 || Math.abs(found.constant) > MAX_CONSTANT) return undefined;
  return exactness === "unsigned" && found.constant < 0 ? undefined : found;
}

function splitOnce(build: Builder, node: Node, exactness: Exactness, depth: number): Split | undefined {
  const { op, inputs } = node;
  if (op === "constant") {
    const zero = node.bits === QWORD ? build.constant64(0, 0) : build.constant(0);
    return { rest: zero, constant: smallValue(node) ?? 0 };
  }
  if (op === "pack") return node.bits === QWORD ? splitWidened(build, node, depth) : undefined;
  const type = node.type === "i64" ? "i64" : "i32";
  if (node.type !== type || !isExact(node, exactness)) return undefined;
  const flags = exactness === "unsigned" ? InstructionFlag.NoUnsignedWrap : 0;
  if (op === "add" || op === "or") {
    // Without its constant, a longer signed sum might overflow.
    if (exactness === "signed")
      return inputs[1].op === "constant" ? { rest: inputs[0], constant: inputs[1].value } : undefined;
    const left = split(build, inputs[0], exactness, depth);
    const right = split(build, inputs[1], exactness, depth);
    if (!left && !right) return undefined;
    const rest = build.op(
      "add",
      type,
      [left ? joined(build, left) : inputs[0], right?.rest ?? inputs[1]],
      flags,
    );
    return { rest, second: right?.second, constant: (left?.constant ?? 0) + (right?.constant ?? 0) };
  }
  const operand = op === "shl" || op === "mul" ? smallValue(inputs[1]) : undefined;
  if (operand === undefined || exactness === "signed" || (op !== "shl" && op !== "mul")) return undefined;
  const inner = split(build, inputs[0], exactness, depth);
  if (!inner) return undefined;
  const constant = inner.constant * (op === "shl" ? 2 ** operand : operand);
  const scale = (term: Node): Node => build.op(op, type, [term, inputs[1]], flags);
  return { rest: scale(inner.rest), second: inner.second && scale(inner.second), constant };
}

function splitWidened(build: Builder, { inputs: [low, high] }: Node, depth: number): Split | undefined {
  const signed = isSignOf(high, low);
  if (signed || isConstant(high, 0)) {
    const inner = split(build, low, signed ? "signed" : "unsigned", depth);
    if (inner) return { rest: build.widen(inner.rest, signed), constant: inner.constant };
    return signed ? splitSignedSum(build, low, depth) : undefined;
  }
  // A 64-bit `or` with a small constant has been split into its halves.
  const constant = isExact(low, "unsigned") ? constantOf(low, "or") : undefined;
  return constant === undefined || constant < 0
    ? undefined
    : { rest: build.pack([low.inputs[0], high]), constant };
}

/** A sum that does not overflow is also the sum of its extended terms, and one of those may hold a constant. */
function splitSignedSum(build: Builder, sum: Node, depth: number): Split | undefined {
  if (sum.op !== "add" || !isExact(sum, "signed")) return undefined;
  for (const side of [0, 1]) {
    const inner =
      sum.inputs[side].op === "constant" ? undefined : split(build, sum.inputs[side], "signed", depth);
    if (!inner) continue;
    return {
      rest: build.widen(inner.rest, true),
      second: build.widen(sum.inputs[1 - side], true),
      constant: inner.constant,
    };
  }
  return undefined;
}

/** Part of a dword of a kernel's arguments is read with the whole dword, as a scalar load can do no less. */
export function widenConstantLoad(build: Builder, load: Node, add: (load: Node) => Node): Node | undefined {
  const { access, value: offset } = load;
  const [base] = load.inputs;
  if (load.op !== "load" || load.effect !== "pinned" || access?.addressSpace !== AddressSpace.Constant)
    return undefined;
  const within = offset & (DWORD_BYTES - 1);
  const isAligned = trailingZeros(base) >= 2 || (access.alignment >= DWORD_BYTES && within === 0);
  if (
    base.op !== "liveIn" ||
    !isAligned ||
    access.bytes >= DWORD_BYTES ||
    within + access.bytes > DWORD_BYTES
  )
    return undefined;
  const whole = build.graph.createNode("load", "bits", DWORD, [base]);
  whole.effect = "pinned";
  whole.value = (offset - within) | 0;
  whole.access = accessLike({ ...access, bytes: DWORD_BYTES, alignment: DWORD_BYTES, signed: undefined });
  const field = build.bytesOf(add(whole), within, access.bytes, access.signed);
  // An older node also serves where this load does not run, and its `!range` says nothing.
  if (field.id > whole.id) field.zeros |= load.zeros;
  return field;
}
