/** Where a function's stack objects lie, and which bytes of its frame are spill code's to use. */
import type { MachineFunction, StackObject, StackOperand } from "@wavesmith/mir-core";
import type { Findings } from "../findings.ts";
import type { StackModel } from "../target.ts";

export class FrameLayout {
  /** The frame's lowest offset. */
  readonly low: number;
  readonly size: number;
  /** The offset beyond which no object lies, in the direction that the stack grows. */
  readonly far: number;
  readonly #objects: ReadonlyMap<number, StackObject>;
  readonly #fixed: ReadonlyMap<number, StackObject>;
  readonly #originalFixed: ReadonlyMap<number, StackObject>;
  readonly #spillSlots: ReadonlySet<number>;
  /** The objects that the program itself can address, by rising offset, merged where they overlap. */
  readonly #programRanges: { start: number; end: number }[] = [];

  /** How far into a realigned frame the unaligned slots reach, and where the aligned ones start. */
  #unalignedEnd = 0;
  #alignedStart: number;

  constructor(
    private readonly fn: MachineFunction,
    private readonly original: MachineFunction | undefined,
    private readonly stack: StackModel,
  ) {
    this.size = fn.frame.stackSize;
    this.low = stack.growsUp ? 0 : -this.size;
    this.#objects = new Map(fn.stack.map((object) => [object.id, object]));
    this.#fixed = new Map(fn.fixedStack.map((object) => [object.id, object]));
    this.#originalFixed = new Map(original?.fixedStack.map((object) => [object.id, object]));
    // The original says which objects are the program's, unless its own frame is lowered too.
    const isAuthority = original !== undefined && !original.frame.isCalleeSavedInfoValid;
    const programs = new Set(original?.stack.filter(({ type }) => type !== "spill-slot").map(({ id }) => id));
    const isSpillSlot = ({ id, type }: StackObject): boolean =>
      isAuthority ? !programs.has(id) : type === "spill-slot" || stack.emergencySlots.includes(id);
    const locals = fn.stack.filter(takesMemory);
    this.#spillSlots = new Set(locals.filter(isSpillSlot).map(({ id }) => id));
    this.far = locals.reduce(
      (far, { offset, size }) => (stack.growsUp ? Math.max(far, offset + size) : Math.min(far, offset)),
      0,
    );
    this.#alignedStart = locals
      .filter((each) => !isSpillSlot(each))
      .reduce((near, { offset, size }) => Math.min(near, stack.growsUp ? offset : -offset - size), Infinity);
    const incoming = [...fn.fixedStack, ...this.#originalFixed.values()].filter(
      (object) => takesMemory(object) && object.type !== "spill-slot",
    );
    for (const { offset, size } of byOffset([...locals.filter((each) => !isSpillSlot(each)), ...incoming])) {
      const last = this.#programRanges.at(-1);
      if (last && offset <= last.end) last.end = Math.max(last.end, offset + size);
      else this.#programRanges.push({ start: offset, end: offset + size });
    }
  }

  /** Where an object of the original lies. A fixed one is where the original says. */
  offsetOf({ object, fixed }: StackOperand): number | undefined {
    return (fixed ? this.#originalFixed : this.#objects).get(object)?.offset;
  }

  isSpillSlot(operand: StackOperand): boolean {
    return operand.fixed
      ? this.#fixed.get(operand.object)?.type === "spill-slot"
      : this.#spillSlots.has(operand.object);
  }

  /** Whether bytes are in the frame, and no further out than its objects, which calls leave alone. */
  contains(offset: number, bytes: number): boolean {
    const isInFrame = offset >= this.low && offset + bytes <= this.low + this.size;
    return isInFrame && (this.stack.growsUp ? offset + bytes <= this.far : offset >= this.far);
  }

  /**
   * A realigned frame may keep slots that count from the stack pointer on entry. The padding moves
   * all else away from them if they come first. Records an access, and gives whether they still do.
   */
  claim(isUnaligned: boolean, start: number, end: number): boolean {
    const [near, far] = this.stack.growsUp ? [start, end] : [-end, -start];
    if (isUnaligned) this.#unalignedEnd = Math.max(this.#unalignedEnd, far);
    else this.#alignedStart = Math.min(this.#alignedStart, near);
    return this.#unalignedEnd <= this.#alignedStart;
  }

  overlapsProgram(offset: number, bytes: number): boolean {
    const ranges = this.#programRanges;
    let low = 0;
    for (let high = ranges.length; low < high;) {
      const middle = (low + high) >> 1;
      if (ranges[middle].end <= offset) low = middle + 1;
      else high = middle;
    }
    return low < ranges.length && ranges[low].start < offset + bytes;
  }

  /** The program's objects must be as large and as aligned as they were, inside the frame, and apart. */
  check(findings: Findings): void {
    const { fn, original, stack } = this;
    const fault = (message: string): void => {
      findings.wrong(message, { line: fn.line, message });
    };
    for (const was of original?.stack.filter(takesMemory) ?? []) {
      const now = this.#objects.get(was.id);
      if (now && now.size < was.size)
        fault(`%stack.${was.id} has shrunk from ${was.size} to ${now.size} bytes`);
      if (now && now.alignment < was.alignment) fault(`%stack.${was.id} has lost its alignment`);
    }
    const frameAlignment = stack.startsAtZero ? Infinity : (stack.realignment ?? stack.alignment);
    const mayRealign = fn.ir.attributes["no-realign-stack"] === undefined;
    let reach = { id: 0, end: -Infinity };
    for (const { id, offset, size, alignment } of byOffset(fn.stack.filter(takesMemory))) {
      if (!this.contains(offset, size)) fault(`%stack.${id} lies outside the frame of ${this.size} bytes`);
      if (this.#spillSlots.has(id)) continue;
      if (offset % alignment !== 0 || (alignment > frameAlignment && mayRealign)) {
        fault(`%stack.${id} is not aligned to ${alignment} bytes`);
      }
      if (offset < reach.end) fault(`%stack.${id} overlaps %stack.${reach.id}`);
      const argument = fn.fixedStack.find(
        (each) => each.offset < offset + size && offset < each.offset + each.size,
      );
      if (argument) fault(`%stack.${id} overlaps %fixed-stack.${argument.id}`);
      if (offset + size > reach.end) reach = { id, end: offset + size };
    }
  }
}

function takesMemory({ stackId, type, size }: StackObject): boolean {
  return stackId === "default" && type !== "variable-sized" && size > 0;
}

function byOffset(objects: StackObject[]): StackObject[] {
  return objects.sort((a, b) => a.offset - b.offset);
}
