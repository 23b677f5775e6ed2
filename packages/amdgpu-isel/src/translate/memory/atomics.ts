/** Atomic accesses and fences. What the CPU cannot do in one instruction is a loop of compare-and-swap. */
import { AddressSpace, DWORD_BYTES, Scope, syncScope } from "@wavesmith/amdgpu-machine";
import { IrFlag, type IrInstruction, type IrOrdering, type IrType } from "@wavesmith/llvm-ir";
import type { Atomicity } from "@wavesmith/mir-core";
import type { Access, AtomicOperation, Node } from "../../graph/node.ts";
import { BYTE, DWORD, integerType, QWORD } from "../../graph/operations.ts";
import { either, repeat } from "../../graph/structures.ts";
import { fromBits, toBits } from "../bits.ts";
import type { Context, Value } from "../context.ts";
import { signedConstant } from "../operands.ts";
import { COMBINATIONS, updateOncePerWave, type Update } from "../wave/atomics.ts";
import { comesFromLane } from "../wave/deferred.ts";
import { arithmetic, convertAddress, isInAperture } from "./addresses.ts";
import { nativeOperation, updatedValue } from "./atomic-operations.ts";
import { loadFrom, storeTo, updateIn } from "./instructions.ts";
import { accessOf, checkWritable, loadBytes, placeOf, storeBytes, type MemoryPlace } from "./places.ts";

/** LLVM's numbers, as `ATOMIC_FENCE` takes them. */
export const ORDERING_NUMBERS: Readonly<Record<IrOrdering, number>> = {
  unordered: 1,
  monotonic: 2,
  acquire: 4,
  release: 5,
  acq_rel: 6,
  seq_cst: 7,
};
/** The ordering of a compare-and-swap that fails, in a loop that stands for an update. */
const WITHOUT_RELEASE: Partial<Record<IrOrdering, IrOrdering>> = { release: "monotonic", acq_rel: "acquire" };

function atomicityOf(
  context: Context,
  { atomicity }: IrInstruction,
): Atomicity & { readonly ordering: IrOrdering } {
  const { scope = "", ordering = "seq_cst", failureOrdering } = atomicity ?? {};
  if (!syncScope(scope)) throw context.unsupported(`the scope "${scope}"`);
  return { scope: scope === "" ? undefined : scope, ordering, failureOrdering };
}

export function translateFence(context: Context, fence: IrInstruction): Value {
  const atomicity = atomicityOf(context, fence);
  const { scope = "", ordering } = atomicity;
  context.build.machine(
    "ATOMIC_FENCE",
    [ORDERING_NUMBERS[ordering], context.module.scopeNames().indexOf(scope)],
    { effect: "clobbers", fence: atomicity },
  );
  return [];
}

/** One atomic instruction's view of memory. */
class AtomicAccess {
  readonly bytes: number;
  private readonly atomicity: Atomicity & { readonly ordering: IrOrdering };

  constructor(
    private readonly context: Context,
    private readonly instruction: IrInstruction,
    readonly place: MemoryPlace,
    private readonly type: IrType,
  ) {
    this.bytes = context.layout.storeSizeOf(type);
    this.atomicity = atomicityOf(context, instruction);
    if (this.bytes * BYTE > QWORD) throw context.unsupported(`an atomic access to '${type.text}'`);
    if (place.alignment < this.bytes)
      throw context.unsupported("an atomic access that is not aligned to its size");
  }

  get isSystemWide(): boolean {
    return syncScope(this.atomicity.scope ?? "")?.scope === Scope.System;
  }

  /** Whether a load can stand for an update that changes nothing. No load releases. */
  get mayBeLoad(): boolean {
    const { addressSpace, flags } = this.place;
    const { ordering } = this.atomicity;
    return (
      (ordering === "monotonic" || ordering === "acquire") &&
      !flags.includes("volatile") &&
      addressSpace !== AddressSpace.Region &&
      addressSpace !== AddressSpace.Constant
    );
  }

  toNode(value: Value): Node {
    const { context } = this;
    return context.build.pack(toBits(context.build, value, context.field(this.type)));
  }

  fromNode(node: Node): Value {
    const { context } = this;
    return fromBits(context.build, context.build.dwordsOf(node), context.field(this.type));
  }

  /** Scratch is a lane's own, so nothing there need be atomic. */
  access(operation?: AtomicOperation, bytes = this.bytes): Access {
    const { ordering, failureOrdering = WITHOUT_RELEASE[ordering] ?? ordering } = this.atomicity;
    const atomicity = {
      ...this.atomicity,
      failureOrdering: operation === "cmpxchg" ? failureOrdering : undefined,
    };
    const flags = this.place.flags.filter((flag) => flag !== "invariant");
    const isPrivate = this.place.addressSpace === AddressSpace.Private;
    return {
      ...accessOf(this.place, 0, bytes),
      alignment: bytes,
      flags,
      operation,
      atomicity: isPrivate ? undefined : atomicity,
    };
  }

  /** Replaces the value in memory by `change` of it, and gives the old one. `native` does that in one instruction. */
  update(change: (old: Node) => Node, native: (() => Node) | undefined): Node {
    const { context, place } = this;
    checkWritable(context, place);
    if (place.addressSpace === AddressSpace.Private) return this.updatePrivately(change);
    const atomically = (): Node =>
      this.bytes < DWORD_BYTES
        ? this.updateInDword(change)
        : (native?.() ?? this.swapUntilDone(place.address, this.bytes, change));
    if (!this.mayMissScratch()) return atomically();
    return either(
      context.build,
      isInAperture(context, place.address, "private"),
      () => [this.updatePrivately(change)],
      () => [atomically()],
    )[0];
  }

  /** A flat atomic of 64 bits does nothing if its address is in scratch. */
  private mayMissScratch(): boolean {
    if (this.place.addressSpace !== AddressSpace.Flat || this.bytes <= DWORD_BYTES) return false;
    const [low, high] = this.instruction.metadata.get("noalias.addrspace")?.operands ?? [];
    const space = BigInt(AddressSpace.Private);
    return !(low?.kind === "number" && high?.kind === "number" && low.bits <= space && space < high.bits);
  }

  private updatePrivately(change: (old: Node) => Node): Node {
    const { context, place, bytes, instruction } = this;
    const onlyStores = instruction.predicate === "xchg" && !context.isUsed(instruction);
    const old = onlyStores
      ? context.build.undefined(Math.max(bytes * BYTE, DWORD))
      : context.build.pack(loadBytes(context, place, 0, bytes));
    storeBytes(context, place, 0, bytes, context.build.dwordsOf(change(old)));
    return old;
  }

  private updateInDword(change: (old: Node) => Node): Node {
    const { build } = this.context;
    const { address, phase } = this.place;
    const shift = build.int("mul", phase ?? build.int("and", build.part(address, 0), DWORD_BYTES - 1), BYTE);
    const mask = build.int("shl", 2 ** (this.bytes * BYTE) - 1, shift);
    const dword = this.swapUntilDone(
      phase === 0 ? address : arithmetic(build, "and", address, -DWORD_BYTES),
      DWORD_BYTES,
      (old) => {
        const changed = build.int("shl", change(build.int("lshr", old, shift)), shift);
        return build.int("or", build.int("and", changed, mask), build.int("and", old, build.not(mask)));
      },
    );
    return build.int("lshr", dword, shift);
  }

  private swapUntilDone(address: Node, bytes: number, change: (old: Node) => Node): Node {
    const { context, place } = this;
    const { build } = context;
    const guess = loadFrom(context, place, address, {
      ...this.access(undefined, bytes),
      atomicity: undefined,
    });
    return repeat(build, [guess], ([expected]) => {
      const next = updateIn(
        context,
        place,
        address,
        change(expected),
        this.access("cmpxchg", bytes),
        expected,
      );
      return { next: [next], again: arithmetic(build, "ne", next, expected) };
    })[0];
  }
}

export function atomicLoad(context: Context, load: IrInstruction, place: MemoryPlace): Value {
  const atomic = new AtomicAccess(context, load, place, load.type);
  return atomic.fromNode(loadFrom(context, place, place.address, atomic.access()));
}

export function atomicStore(context: Context, store: IrInstruction, place: MemoryPlace): Value {
  const [value] = store.operands;
  const atomic = new AtomicAccess(context, store, place, value.type);
  checkWritable(context, place);
  storeTo(context, place, place.address, atomic.toNode(context.value(value)), atomic.access());
  return [];
}

function atomicAccessOf(context: Context, instruction: IrInstruction): AtomicAccess {
  const [pointer, { type }] = instruction.operands;
  const alignment = instruction.align ?? context.layout.storeSizeOf(type);
  const place = placeOf(context, pointer, alignment, instruction.flags & IrFlag.volatile ? ["volatile"] : []);
  return new AtomicAccess(context, instruction, place, type);
}

export function translateAtomicUpdate(context: Context, instruction: IrInstruction): Value {
  const { build } = context;
  const atomic = atomicAccessOf(context, instruction);
  const { place } = atomic;
  const value = context.value(instruction.operands[1]);
  if (changesNothing(instruction) && atomic.mayBeLoad)
    return atomic.fromNode(loadFrom(context, place, place.address, atomic.access()));
  const combination = COMBINATIONS.get(instruction.predicate);
  if (!combination || !mayShareAddress(context, instruction, place))
    return atomic.fromNode(updateAt(context, instruction, atomic, value));
  const update: Update = {
    combination,
    perform: (address, operand) =>
      updateAt(
        context,
        instruction,
        new AtomicAccess(context, instruction, { ...place, address }, instruction.type),
        [operand],
      ),
    change: (old, operand) => updatedValue(context, instruction, [old], [operand])[0],
  };
  const standIn = build.atomic(place.address, value[0], atomic.access("xchg"));
  return [context.defer(standIn, (site) => updateOncePerWave(build, site, update))];
}

/** Such as `or` with 0, which is how OpenCL 1 reads a value atomically. */
function changesNothing({ predicate, operands }: IrInstruction): boolean {
  const operand = operands[1].type.kind === "integer" ? signedConstant(operands[1]) : undefined;
  if (operand === 0) return ["add", "sub", "or", "xor", "umax"].includes(predicate);
  return operand === -1 && (predicate === "and" || predicate === "umin");
}

/** A flat address may be each lane's own, and a pixel shader's helper lanes are active but write nothing. */
function mayShareAddress(context: Context, { type }: IrInstruction, place: MemoryPlace): boolean {
  return (
    (place.addressSpace === AddressSpace.Global || place.addressSpace === AddressSpace.Local) &&
    ["i32", "i64", "float", "double"].includes(type.text) &&
    !(type.kind === "float" && context.build.graph.changesMode) &&
    !place.flags.includes("volatile") &&
    context.fn.callingConvention !== "amdgpu_ps" &&
    !comesFromLane(place.address)
  );
}

function updateAt(context: Context, instruction: IrInstruction, atomic: AtomicAccess, value: Value): Node {
  const { address, addressSpace } = atomic.place;
  const operationIn = (space: number): AtomicOperation | undefined =>
    nativeOperation(context, instruction, space, atomic.isSystemWide);
  const operation = operationIn(addressSpace);
  if (!operation && addressSpace === AddressSpace.Flat && operationIn(AddressSpace.Global) === "fadd")
    return updateByAperture(context, instruction, atomic.place, value);
  const native =
    operation &&
    ((): Node => updateIn(context, atomic.place, address, atomic.toNode(value), atomic.access(operation)));
  return atomic.update(
    (old) => atomic.toNode(updatedValue(context, instruction, atomic.fromNode(old), value)),
    native,
  );
}

/** Where only the flat instruction is missing, finding out which memory is meant is quicker than a loop. */
function updateByAperture(
  context: Context,
  instruction: IrInstruction,
  place: MemoryPlace,
  value: Value,
): Node {
  const updateInSpace = (addressSpace: number) => (): Node[] => {
    const narrowed = { ...place, addressSpace, address: convertAddress(context, place, addressSpace, false) };
    return [
      updateAt(
        context,
        instruction,
        new AtomicAccess(context, instruction, narrowed, instruction.type),
        value,
      ),
    ];
  };
  const { build } = context;
  return either(build, isInAperture(context, place.address, "local"), updateInSpace(AddressSpace.Local), () =>
    either(
      build,
      isInAperture(context, place.address, "private"),
      updateInSpace(AddressSpace.Private),
      updateInSpace(AddressSpace.Global),
    ),
  )[0];
}

export function translateCompareExchange(context: Context, instruction: IrInstruction): Value {
  const { build } = context;
  const atomic = atomicAccessOf(context, instruction);
  const expected = context.node(instruction.operands[1]);
  const value = context.node(instruction.operands[2]);
  const exact = (node: Node): Node =>
    node.bits === DWORD ? build.extend(node, atomic.bytes * BYTE, false) : node;
  const matches = (old: Node): Node => build.op("eq", integerType(old.bits), [exact(old), exact(expected)]);
  const old = atomic.update(
    (found) => build.select(matches(found), value, found),
    () => updateIn(context, atomic.place, atomic.place.address, value, atomic.access("cmpxchg"), expected),
  );
  return [old, matches(old)];
}
