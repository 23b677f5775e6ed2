/** Evaluates the DWARF expressions of call-frame rules. Whatever is damaged or unknown is a `RangeError`. */
import { DWORD_BYTES, FrameOp, LlvmFrameOp, PRIVATE_WAVE_SPACE } from "@wavesmith/amdgpu-machine";
import { Cursor } from "./cursor.ts";

const DWORD_BITS = 32;
/** So that locations, which refer to one another, cannot nest deeply. */
const LONGEST_EXPRESSION = 128;

/** Reads the dwords of a register or of memory, which for a VGPR are its lanes. One that is lost is `undefined`. */
export type Location = (dword: number) => number | undefined;

export const LOST: Location = () => undefined;

export interface Machine {
  readonly scratch: Location;
  register(number: number): Location;
  /** As it was when the function was called. */
  entryRegister(number: number): Location;
}

export function offsetBy(location: Location, bytes: number): Location {
  if (bytes % DWORD_BYTES !== 0) throw new RangeError();
  return (dword) => location(dword + bytes / DWORD_BYTES);
}

/** A number on the stack is a location too, which lets each dword of a lane mask be known or lost by itself. */
function constant(value: number | undefined): Location {
  return (dword) => (dword === 0 && value !== undefined ? value | 0 : undefined);
}

/** Without the mask, a lane is still known if both places agree on it. */
function select(mask: Location, ones: Location, zeros: Location): Location {
  return (lane) => {
    const bits = mask(Math.floor(lane / DWORD_BITS));
    if (bits !== undefined) return (bits >>> lane) & 1 ? ones(lane) : zeros(lane);
    const value = ones(lane);
    return value === zeros(lane) ? value : undefined;
  };
}

export function evaluate(expression: Uint8Array, machine: Machine, ...stack: Location[]): Location {
  if (expression.length > LONGEST_EXPRESSION) throw new RangeError();
  const cursor = new Cursor(new Map([["expression", expression]]), "expression");
  const pieces: Location[] = [];
  const pop = (): Location => {
    const top = stack.pop();
    if (!top) throw new RangeError();
    return top;
  };
  const calculate = (location: Location, result: (value: number) => number): Location => {
    const value = location(0);
    return constant(value === undefined ? undefined : result(value));
  };
  const extension = (opcode: number): Location => {
    switch (opcode) {
      case LlvmFrameOp.FormAddress: {
        if (pop()(0) !== PRIVATE_WAVE_SPACE) throw new RangeError();
        const address = pop()(0);
        return address === undefined ? LOST : offsetBy(machine.scratch, address);
      }
      case LlvmFrameOp.Offset:
        return offsetBy(pop(), cursor.unsigned());
      case LlvmFrameOp.EntryRegister:
        return machine.entryRegister(cursor.unsigned());
      case LlvmFrameOp.Undefined:
        return LOST;
      case LlvmFrameOp.SelectPieces: {
        const [bits] = [cursor.unsigned(), cursor.unsigned()];
        if (bits !== DWORD_BITS) throw new RangeError();
        return select(pop(), pop(), pop());
      }
      default:
        throw new RangeError();
    }
  };
  const operation = (opcode: number): Location[] => {
    switch (opcode) {
      case FrameOp.Constant:
        return [constant(cursor.unsigned())];
      case FrameOp.Swap:
        return [pop(), pop()];
      case FrameOp.Multiply: {
        const factor = pop()(0);
        const other = pop();
        return [factor === undefined ? LOST : calculate(other, (value) => value * factor)];
      }
      case FrameOp.PlusConstant: {
        const addend = cursor.unsigned();
        return [calculate(pop(), (value) => value + addend)];
      }
      case FrameOp.Register:
        return [machine.register(cursor.unsigned())];
      case FrameOp.RegisterPlus: {
        const [register, addend] = [cursor.unsigned(), cursor.signed()];
        return [calculate(machine.register(register), (value) => value + addend)];
      }
      case FrameOp.Dereference: {
        const [source, bytes] = [pop(), cursor.byte()];
        const dwords = Array.from({ length: bytes / DWORD_BYTES }, (_, dword) => source(dword));
        return [(dword) => dwords[dword]];
      }
      case FrameOp.BitPiece:
        if (cursor.unsigned() !== DWORD_BITS) throw new RangeError();
        pieces.push(offsetBy(pop(), cursor.unsigned() / 8));
        return [];
      case FrameOp.LlvmUser:
        return [extension(cursor.unsigned())];
      default:
        throw new RangeError();
    }
  };
  while (!cursor.isAtEnd) stack.push(...operation(cursor.byte()));
  return pieces.length > 0 ? (dword) => (dword in pieces ? pieces[dword](0) : undefined) : pop();
}
