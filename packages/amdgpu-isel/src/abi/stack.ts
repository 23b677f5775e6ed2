/**
 * A function's stack objects, and the code that moves its stack pointer. With flat scratch that pointer
 * is a lane's own address. Without, it counts the bytes of the whole wave.
 */
import { STACK_ALIGNMENT, stackPointer, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { physical, stackSlot, type DebugVariable, type StackObject } from "@wavesmith/mir-core";
import { alignUp } from "@wavesmith/mir-core/internal";
import { alignmentAt } from "../graph/accesses.ts";
import type { Builder } from "../graph/builder.ts";
import type { Node } from "../graph/node.ts";
import { repeat } from "../graph/structures.ts";

export const IN_MEMORY = { type: "default", offset: 0, stackId: "default" } as const;

export class Stack {
  private readonly objects: StackObject[] = [];
  private readonly fixedObjects: StackObject[] = [];

  constructor(private readonly build: Builder) {}

  /** The address of a new object in the frame. */
  addObject(size: number, alignment: number, name?: string, debug?: DebugVariable): Node {
    const id = this.objects.length;
    this.objects.push({ ...IN_MEMORY, id, size: Math.max(size, 1), alignment, name, debug });
    return this.build.stackAddress(stackSlot(id), alignment);
  }

  /** Names another alloca that lives in the last object. It is an object of no size, which no instruction uses. */
  addSharer(name?: string, debug?: DebugVariable): void {
    this.objects.push({ ...IN_MEMORY, id: this.objects.length, size: 0, alignment: 1, name, debug });
  }

  /** The address of something that the caller has put in the argument area. */
  addArgument(offset: number, size: number, isImmutable: boolean): Node {
    const id = this.fixedObjects.length;
    const alignment = alignmentAt(STACK_ALIGNMENT, offset);
    this.fixedObjects.push({
      ...IN_MEMORY,
      id,
      offset,
      size: Math.max(size, 1),
      alignment,
      isImmutable,
      isAliased: false,
    });
    return this.build.stackAddress(stackSlot(id, true), alignment);
  }

  /** A dynamic `alloca`. Every lane gets as many bytes as the one that asks for most. */
  allocate(bytes: Node, alignment: number): Node {
    const { build } = this;
    const id = this.objects.length;
    this.objects.push({ ...IN_MEMORY, id, type: "variable-sized", size: 0, alignment });
    const top = this.save();
    const start = alignment > STACK_ALIGNMENT ? this.roundUp(top, alignment) : top;
    if (bytes.op === "constant") {
      this.restore(build.int("add", start, alignUp(bytes.value, STACK_ALIGNMENT)));
      return start;
    }
    // Each round serves the first lane and all that ask for no more, so the last round has the largest size.
    const size = this.roundUp(bytes, STACK_ALIGNMENT);
    repeat(build, [], () => {
      const granted = build.readFirstLane(size);
      this.restore(build.int("add", start, granted));
      return { next: [], again: build.int("ugt", size, granted) };
    });
    return start;
  }

  /** The private address of the top of the stack. */
  save(): Node {
    const pointer = physical(stackPointer(this.build.graph.fn));
    const value = this.build.machine("S_MOV_B32", [pointer], { effect: "clobbers", divergence: "never" });
    return this.build.int("lshr", value, this.scale);
  }

  restore(address: Node): void {
    const { build } = this;
    build.machine("S_MOV_B32", [build.int("shl", address, this.scale)], {
      fixedResults: [stackPointer(build.graph.fn)],
      effect: "clobbers",
    });
  }

  /** The function with these objects. */
  placeIn(fn: AmdgpuFunction): AmdgpuFunction {
    const maxAlignment = this.objects.reduce((most, { alignment }) => Math.max(most, alignment), 1);
    const adjustsStack = fn.frame.hasCalls || this.objects.some(({ type }) => type === "variable-sized");
    const frame = { ...fn.frame, maxAlignment, adjustsStack };
    return { ...fn, frame, stack: this.objects, fixedStack: this.fixedObjects };
  }

  /** How far a lane's address is shifted in the stack pointer. */
  private get scale(): number {
    const { usesFlatScratch, waveSize } = this.build.target;
    return usesFlatScratch ? 0 : Math.log2(waveSize);
  }

  private roundUp(value: Node, step: number): Node {
    return this.build.int("and", this.build.int("add", value, step - 1), -step);
  }
}
