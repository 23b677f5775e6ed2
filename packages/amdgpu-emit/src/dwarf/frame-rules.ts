/**
 * Says in call-frame instructions where the caller's registers are. The canonical frame address (CFA) is the stack
 * pointer on entry, in the wave's private address space, where the lanes' dwords are interleaved.
 */
import {
  Cfa,
  DWORD_BYTES,
  FrameOp as Op,
  LlvmFrameOp as LlvmOp,
  PRIVATE_WAVE_SPACE,
  PROGRAM_COUNTER,
  sgprNumber,
  waveNumbers,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { ACTIVE, execPlaces, STACK, STACK_POINTER, WHOLE, type Held, type Places } from "./saved-values.ts";
import { signedBytes, unsignedBytes } from "./section.ts";

const IN_PRIVATE_SPACE = [Op.Constant, PRIVATE_WAVE_SPACE, Op.LlvmUser, LlvmOp.FormAddress];
const DWORD_BITS = 32;
/** Stands for the CFA among the registers. */
const FRAME_ADDRESS = -1;

export const RETURN_ADDRESS = [sgprNumber(30), sgprNumber(31)];

/** An instruction's bytes. */
export type Rule = readonly number[];

interface Holder extends Held {
  readonly place: number;
}

/** A kernel has no caller, and its frame is at the start of scratch. */
export function kernelRules(): Rule[] {
  return [
    [Cfa.DefineByExpression, ...block([Op.Constant, 0, ...IN_PRIVATE_SPACE])],
    undefinedValue(PROGRAM_COUNTER),
  ];
}

export function sameValue(register: number): Rule {
  return [Cfa.SameValue, ...unsignedBytes(register)];
}

export function undefinedValue(register: number): Rule {
  return [Cfa.Undefined, ...unsignedBytes(register)];
}

/** The rule for the CFA, the return address, the stack pointer, `exec` and each of the `saved` registers. */
export function frameRules(
  places: Places,
  saved: readonly number[],
  target: AmdgpuTarget,
): Map<number, Rule> {
  const holders = bestHolders(places);
  const { exec } = waveNumbers(target.waveSize);
  const halves = execPlaces(target);
  const pointer = holders.get(STACK_POINTER);
  const entryPointer =
    pointer && pointer.place < STACK && pointer.lane === WHOLE
      ? [Op.RegisterPlus, ...unsignedBytes(pointer.place), ...signedBytes(-pointer.addend)]
      : undefined;
  // With scratch instructions, the stack pointer counts the bytes of one lane.
  const scale = target.usesFlatScratch ? [Op.Constant, target.waveSize, Op.Multiply] : [];
  const stackOffset = ({ place, lane }: Holder): number =>
    (place - STACK) * target.waveSize + Math.max(lane, 0) * DWORD_BYTES;

  const piece = (holder: Holder | undefined): number[] | undefined => {
    if (!holder) return undefined;
    if (holder.place < STACK) {
      const half = halves.indexOf(holder.place);
      const bit = Math.max(holder.lane, half, 0) * DWORD_BITS;
      return [
        Op.Register,
        ...unsignedBytes(half < 0 ? holder.place : exec),
        Op.BitPiece,
        DWORD_BITS,
        ...unsignedBytes(bit),
      ];
    }
    const offset = unsignedBytes(stackOffset(holder));
    return (
      entryPointer && [
        ...entryPointer,
        ...scale,
        Op.PlusConstant,
        ...offset,
        ...IN_PRIVATE_SPACE,
        Op.BitPiece,
        DWORD_BITS,
        0,
      ]
    );
  };
  const pieces = (registers: readonly number[]): number[] | undefined => {
    const parts = registers.map((register) => piece(holders.get(register)));
    return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
  };
  // The lanes that were off on entry never left their register. The CFA is on the expression's stack at first.
  const byLane = (holder: Holder): number[] => [
    Op.Register,
    ...unsignedBytes(holder.origin),
    ...(holder.place < STACK
      ? [Op.Register, ...unsignedBytes(holder.place)]
      : [Op.Swap, Op.LlvmUser, LlvmOp.Offset, ...unsignedBytes(stackOffset(holder))]),
    ...[Op.LlvmUser, LlvmOp.EntryRegister, exec, Op.Dereference, target.waveSize / 8],
    ...[Op.LlvmUser, LlvmOp.SelectPieces, DWORD_BITS, target.waveSize],
  ];
  const ruleFor = (register: number): Rule => {
    const holder = holders.get(register);
    if (holder?.lane === ACTIVE) return located(Cfa.Expression, register, byLane(holder));
    if (holder?.lane !== WHOLE) return located(Cfa.Expression, register, piece(holder));
    if (holder.place === register) return sameValue(register);
    const [opcode, operand] =
      holder.place < STACK ? [Cfa.Register, holder.place] : [Cfa.Offset, stackOffset(holder)];
    return [opcode, ...unsignedBytes(register), ...unsignedBytes(operand)];
  };

  const frameAddress = entryPointer
    ? [...entryPointer, ...scale, ...IN_PRIVATE_SPACE]
    : [Op.LlvmUser, LlvmOp.Undefined];
  const isExecSame = halves.every((half) => holders.get(half)?.place === half);
  return new Map([
    [FRAME_ADDRESS, [Cfa.DefineByExpression, ...block(frameAddress)]],
    [PROGRAM_COUNTER, located(Cfa.Expression, PROGRAM_COUNTER, pieces(RETURN_ADDRESS))],
    [exec, isExecSame ? sameValue(exec) : located(Cfa.Expression, exec, pieces(halves))],
    [STACK_POINTER, located(Cfa.ValueExpression, STACK_POINTER, entryPointer)],
    ...saved.map((register): [number, Rule] => [register, ruleFor(register)]),
  ]);
}

/** For each value: its own register, or else another, or else a lane, or else the stack. */
function bestHolders(places: Places): Map<number, Holder> {
  const rank = ({ place, origin, lane }: Holder): number =>
    place === origin ? 0 : 1 + place + (lane === WHOLE ? 0 : STACK / 2);
  const best = new Map<number, Holder>();
  for (const [place, values] of places) {
    for (const held of values) {
      const holder = { ...held, place };
      const other = best.get(held.origin);
      if (!other || rank(holder) < rank(other)) best.set(held.origin, holder);
    }
  }
  return best;
}

function located(opcode: number, register: number, expression: readonly number[] | undefined): Rule {
  return expression ? [opcode, ...unsignedBytes(register), ...block(expression)] : undefinedValue(register);
}

function block(bytes: readonly number[]): number[] {
  return [...unsignedBytes(bytes.length), ...bytes];
}
