/**
 * Says in call-frame instructions where the caller's registers are. The canonical frame address (CFA) is the stack
 * pointer on entry, in the wave's private address space, where the lanes' dwords are interleaved.
 */
import { DWORD_BYTES, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { PROGRAM_COUNTER, sgprNumber } from "./registers.ts";
import { STACK, STACK_POINTER, WHOLE, type Held, type Places } from "./saved-values.ts";
import { signedBytes, unsignedBytes } from "./section.ts";

export const Cfa = {
  Advance4: 0x04,
  Offset: 0x05,
  Undefined: 0x07,
  SameValue: 0x08,
  Register: 0x09,
  DefineByExpression: 0x0f,
  Expression: 0x10,
  ValueExpression: 0x16,
} as const;
const Op = {
  Multiply: 0x1e,
  PlusConstant: 0x23,
  Constant: 0x10,
  Register: 0x90,
  RegisterPlus: 0x92,
  BitPiece: 0x9d,
  LlvmUser: 0xe9,
} as const;
const LlvmOp = { FormAddress: 0x02, Undefined: 0x08 } as const;
const PRIVATE_WAVE_SPACE = 6;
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
    [Cfa.Undefined, PROGRAM_COUNTER],
  ];
}

export function sameValue(register: number): Rule {
  return [Cfa.SameValue, ...unsignedBytes(register)];
}

/** The rule for the CFA, the return address, the stack pointer and each of the `saved` registers. */
export function frameRules(
  places: Places,
  saved: readonly number[],
  target: AmdgpuTarget,
): Map<number, Rule> {
  const holders = bestHolders(places);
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
      const bit = Math.max(holder.lane, 0) * DWORD_BITS;
      return [Op.Register, ...unsignedBytes(holder.place), Op.BitPiece, DWORD_BITS, ...unsignedBytes(bit)];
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
  const ruleFor = (register: number): Rule => {
    const holder = holders.get(register);
    if (holder?.lane !== WHOLE) return located(Cfa.Expression, register, piece(holder));
    if (holder.place === register) return sameValue(register);
    const [opcode, operand] =
      holder.place < STACK ? [Cfa.Register, holder.place] : [Cfa.Offset, stackOffset(holder)];
    return [opcode, ...unsignedBytes(register), ...unsignedBytes(operand)];
  };

  const frameAddress = entryPointer
    ? [...entryPointer, ...scale, ...IN_PRIVATE_SPACE]
    : [Op.LlvmUser, LlvmOp.Undefined];
  const [low, high] = RETURN_ADDRESS.map((register) => piece(holders.get(register)));
  return new Map([
    [FRAME_ADDRESS, [Cfa.DefineByExpression, ...block(frameAddress)]],
    [PROGRAM_COUNTER, located(Cfa.Expression, PROGRAM_COUNTER, low && high && [...low, ...high])],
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
  return expression
    ? [opcode, ...unsignedBytes(register), ...block(expression)]
    : [Cfa.Undefined, ...unsignedBytes(register)];
}

function block(bytes: readonly number[]): number[] {
  return [...unsignedBytes(bytes.length), ...bytes];
}
