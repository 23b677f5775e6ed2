/**
 * Gives every stack object its offset from the incoming stack pointer, negative if the stack grows down.
 *
 * Objects are packed outwards from the fixed ones: the prologue's saves, the emergency slots, then
 * the rest. If the frame is too big for an immediate offset, spill slots go at the end that it is
 * reached from, since a spill may have no register to spare for its address. Objects that were laid
 * out before allocation keep their distances, because code may reach one from another's address.
 */
import { unsupported } from "@wavesmith/diagnostics";
import { locate, type MachineFunction, type StackObject, type StackOperand } from "@wavesmith/mir-core";
import { alignUp } from "@wavesmith/mir-core/internal";

/** The rules of a target's stack. All sizes are in bytes. */
export interface StackShape {
  readonly growth: "up" | "down";
  /** Of the stack pointer at a call. */
  readonly alignment: number;
  /** The size and alignment of a slot for one plain register. */
  readonly slotBytes: number;
  /** How far an immediate offset reaches. */
  readonly reach: number;
  /** Whether the body reaches its objects from the frame's far end, rather than from its start. */
  readonly isReachedFromFarEnd?: boolean;
  /** The largest frame. */
  readonly limit: number;
}

/** A frame whose objects all have their offsets. */
export interface FrameLayout {
  /** How far the frame extends from the incoming stack pointer, before any realignment. */
  readonly size: number;
  readonly maxAlignment: number;
  readonly objects: readonly StackObject[];
  object(slot: StackOperand): StackObject;
}

export interface LayoutRequest {
  /** New objects, which go first and in this order. */
  readonly nearest: readonly StackObject[];
  readonly makesCalls: boolean;
  /** Set aside at the far end, for outgoing arguments. */
  readonly callFrameBytes: number;
}

/** Objects that move as one. Each member's offset counts from the group's lowest address. */
interface Group {
  readonly size: number;
  readonly alignment: number;
  readonly members: readonly (readonly [id: number, offset: number])[];
}

/** Whether the stack pointer moves by amounts that are known only at run time. */
export function hasDynamicObjects({ stack }: MachineFunction): boolean {
  return stack.some(({ type }) => type === "variable-sized");
}

/** The strictest alignment that the function's objects ask for. */
export function strictestAlignment({ stack, frame }: MachineFunction): number {
  return stack.reduce((most, { alignment }) => Math.max(most, alignment), frame.maxAlignment);
}

export function layOutFrame(fn: MachineFunction, shape: StackShape, request: LayoutRequest): FrameLayout {
  const up = shape.growth === "up";
  const offsets = new Map<number, number>();
  let extent = fn.fixedStack.reduce(
    (most, each) => Math.max(most, up ? each.offset + each.size : -each.offset),
    0,
  );
  for (const { size, alignment, members } of [...request.nearest.map(alone), ...groupsInOrder(fn, shape)]) {
    const start = up ? alignUp(extent, alignment) : 0 - alignUp(extent + size, alignment);
    extent = up ? start + size : 0 - start;
    for (const [id, offset] of members) offsets.set(id, start + offset);
  }

  const objects = [...fn.stack, ...request.nearest.toSorted((a, b) => a.id - b.id)].map((each) => ({
    ...each,
    offset: offsets.get(each.id) ?? each.offset,
  }));
  const maxAlignment = strictestAlignment({ ...fn, stack: objects });
  const keepsAlignment = request.makesCalls || hasDynamicObjects(fn) || !up;
  const size = alignUp(extent + request.callFrameBytes, keepsAlignment ? shape.alignment : shape.slotBytes);
  if (size > shape.limit) {
    throw unsupported({
      message: `the frame of '${fn.name}' takes ${size} bytes, and the limit is ${shape.limit}`,
      location: locate(fn),
    });
  }
  return { size, maxAlignment, objects, object: finder(objects, fn.fixedStack) };
}

function groupsInOrder(fn: MachineFunction, shape: StackShape): Group[] {
  const placed = fn.stack.filter(({ type, stackId }) => type !== "variable-sized" && stackId === "default");
  const inBlock = (each: StackObject): boolean =>
    fn.frame.localFrameSize > 0 && each.localOffset !== undefined;
  const block = placed.some(inBlock) ? [localBlock(placed.filter(inBlock))] : [];
  const loose = placed.filter((each) => !inBlock(each));
  const locals = [...block, ...loose.filter(({ type }) => type !== "spill-slot").map(alone)];
  const spills = loose.filter(({ type }) => type === "spill-slot").map(alone);
  const total = placed.reduce((sum, { size }) => sum + size, 0);
  return total <= shape.reach || shape.isReachedFromFarEnd ? [...locals, ...spills] : [...spills, ...locals];
}

function alone({ id, size, alignment }: StackObject): Group {
  return { size, alignment, members: [[id, 0]] };
}

function localBlock(objects: readonly StackObject[]): Group {
  let [low, high, alignment] = [0, 0, 1];
  for (const { localOffset = 0, size, alignment: own } of objects) {
    low = Math.min(low, localOffset);
    high = Math.max(high, localOffset + size);
    alignment = Math.max(alignment, own);
  }
  const below = alignUp(-low, alignment);
  const members = objects.map(({ id, localOffset = 0 }) => [id, below + localOffset] as const);
  return { size: below + high, alignment, members };
}

function finder(objects: readonly StackObject[], fixed: readonly StackObject[]): FrameLayout["object"] {
  const [byId, fixedById] = [objects, fixed].map((list) => new Map(list.map((each) => [each.id, each])));
  return (slot) => {
    const found = (slot.fixed ? fixedById : byId).get(slot.object);
    if (!found) throw new Error(`there is no stack object ${slot.object}`);
    return found;
  };
}
