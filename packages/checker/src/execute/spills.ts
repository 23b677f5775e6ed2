/**
 * Loads and stores of spill code, which are followed by their addresses. The program's own are
 * paired instead. A memory operand says which of the two to try, and is not believed any further.
 */
import type { Group, Side } from "../domain/state.ts";
import { Taint, UNDEFINED, type ProgramPoint, type Value } from "../domain/value.ts";
import type { StackAccess } from "../effect.ts";
import { undecided } from "../findings.ts";
import { UNIT_BYTES, type LocationRange } from "../input/locations.ts";
import type { Evaluator } from "./evaluator.ts";
import { describeValue, expectValues } from "./explain.ts";
import type { Groups } from "./groups.ts";
import type { LaneCells } from "./lane-cells.ts";
import type { Proof } from "./proof.ts";

/** One function, as far as spill code needs it. */
export interface SpillContext {
  readonly proof: Proof;
  readonly side: Side;
  readonly groups: Groups;
  readonly evaluator: Evaluator;
  readonly cells: LaneCells;
}

/** Runs the access if it is spill code. Gives whether it was. */
export function followSpill(context: SpillContext, access: StackAccess, point: ProgramPoint): boolean {
  const { proof, side, groups, evaluator } = context;
  const { memory } = point.instruction;
  const isLabelled = memory.length > 0;
  if (side === "original" && !proof.original?.frame.isCalleeSavedInfoValid) return false;
  if (
    isLabelled &&
    !memory.every(({ pointer }) => pointer?.kind === "stack" && proof.layout.isSpillSlot(pointer))
  )
    return false;

  const data = proof.locations.of(access.data);
  const lanes: readonly (Group | undefined)[] = data.isPerLane ? groups.active(side, point) : [undefined];
  const witness = lanes.length > 0 ? lanes : proof.state.groups.slice(0, 1);
  if (isLabelled ? lanes.length === 0 : witness.length === 0) return isLabelled;
  const addresses = witness.map((group) =>
    evaluator.moved(access.address, proof.algebra.subrangesPerWord, point, group),
  );
  const base =
    proof.offsetFrom(proof.frameBase, addresses[0]) === undefined ? proof.entryBase : proof.frameBase;
  const offsets = new Set(addresses.map((address) => proof.offsetFrom(base, address)));
  const [offset] = offsets;
  if (offset === undefined || offsets.size > 1)
    return isLabelled && reportLostAddress(proof, point, addresses[0]);

  const pieces = piecesOf(context, access, data, offset, point);
  const [start, end] = [pieces.at(0)?.offset ?? offset, pieces.at(-1)?.end ?? offset];
  if (!isLabelled && isProgramMemory(proof, side, start, end - start)) return false;
  if (!pieces.every((piece) => isUsable(proof, piece, access, point))) return true;
  if (proof.frameBase !== proof.entryBase && !proof.layout.claim(base === proof.entryBase, start, end)) {
    undecided(
      point.instruction.line,
      "slots that count from the aligned frame may overlap those that do not",
    );
  }
  if (side === "allocated") expectContext(proof, access, point);
  if (access.overwrites) {
    const whole = proof.locations.of(access.overwrites);
    for (const group of lanes) proof.fill(side, whole, evaluator.anything(point), group);
  }
  for (const { register, offset: at } of pieces) {
    const slot = proof.locations.ofSlot(at, register.count);
    const [from, to] = access.direction === "load" ? [slot, register] : [register, slot];
    for (const group of lanes) proof.write(side, to, proof.read(side, from, group), group);
    if (data.isPerLane) context.cells.move(from, to);
  }
  return true;
}

/** A run of a register's subranges, and the bytes of the frame that it moves to or from. */
interface Piece {
  readonly register: LocationRange;
  readonly offset: number;
  readonly end: number;
}

function piecesOf(
  { proof, evaluator }: SpillContext,
  access: StackAccess,
  data: LocationRange,
  offset: number,
  point: ProgramPoint,
): Piece[] {
  const { algebra, locations } = proof;
  const piece = (start: number, count: number): Piece => ({
    register: { ...data, first: data.first + start * locations.subrangeWidth, count },
    offset: offset + start * locations.subrangeWidth * UNIT_BYTES,
    end: offset + (start + count) * locations.subrangeWidth * UNIT_BYTES,
  });
  if (!access.wordMask) return [piece(0, data.count)];
  const mask = algebra.word(evaluator.moved(access.wordMask, algebra.subrangesPerWord, point, undefined));
  if (mask.kind !== "constant")
    undecided(point.instruction.line, "which registers this block moves is not a constant");
  const words = Array.from({ length: data.count / algebra.subrangesPerWord }, (_, word) => word);
  return words
    .filter((word) => (mask.number >> BigInt(word)) & 1n)
    .map((word) => piece(word * algebra.subrangesPerWord, algebra.subrangesPerWord));
}

/** The program's objects, and the arguments that it puts on the stack for a call. */
function isProgramMemory(proof: Proof, side: Side, offset: number, bytes: number): boolean {
  const { layout, model, allocated } = proof;
  if (layout.overlapsProgram(offset, bytes)) return true;
  const argumentBytes = allocated.frame.maxCallFrameSize ?? 0;
  const pointer = proof.readScalar(side, model.stack.pointer);
  const top = pointer.includes(UNDEFINED)
    ? undefined
    : proof.offsetFrom(proof.frameBase, pointer, model.stack.scale);
  return top !== undefined && offset >= top && offset + bytes <= top + argumentBytes;
}

function isUsable(proof: Proof, { offset, end }: Piece, access: StackAccess, point: ProgramPoint): boolean {
  const { layout, locations, findings } = proof;
  const { instruction } = point;
  const verb = access.direction === "load" ? "reads" : "writes";
  const fault = (problem: string): false => {
    const message = `${instruction.opcode} ${verb} offset ${offset}, ${problem}`;
    if (point.isOriginal) undecided(proof.allocated.line, `in the original, ${message}`);
    findings.wrong(instruction, { line: instruction.line, message });
    return false;
  };
  if (!layout.contains(offset, end - offset))
    return fault(`outside the ${Math.abs(layout.far)} bytes of the frame's objects`);
  if (layout.overlapsProgram(offset, end - offset))
    return fault("which belongs to one of the program's own objects");
  return offset % (locations.subrangeWidth * UNIT_BYTES) === 0 || fault("which is not aligned");
}

function reportLostAddress(
  proof: Proof,
  { instruction, isOriginal }: ProgramPoint,
  address: readonly Value[],
): true {
  const word = proof.algebra.word(address);
  const { base, rest } = proof.algebra.asSum(word);
  // A computation that the algebra lacks may be right. A value that is not computed from the frame cannot be.
  let source = rest ?? word;
  while (source.is("shifted") || source.is("concat") || source.is("subrange")) [source] = source.inputs;
  const isForeign = source.taint !== Taint.None || ["constant", "entry", "result"].includes(source.kind);
  const message = `the address of ${instruction.opcode} is not a fixed place in the frame`;
  if (isOriginal || (!isForeign && (rest ?? !base)))
    undecided(isOriginal ? proof.allocated.line : instruction.line, message);
  const found = describeValue(proof, source);
  proof.findings.wrong(instruction, {
    line: instruction.line,
    message,
    expected: "the address of a spill slot",
    found,
  });
  return true;
}

function expectContext(proof: Proof, { context }: StackAccess, point: ProgramPoint): void {
  const { givenRegisters, stack } = proof.model;
  const given = givenRegisters.find(({ allocated }) => allocated === stack.context);
  if (!context || !given) return;
  const found = proof.read("allocated", proof.locations.of(context));
  expectValues(proof, { point, operand: context }, proof.readScalar("original", given.original), found);
}
