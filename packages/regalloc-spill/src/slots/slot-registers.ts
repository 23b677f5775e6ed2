/**
 * Until `placeSpills`, a spill slot is a virtual register with a flag, and a store or a reload is a
 * `COPY` to or from it. So slots get liveness by part, webs and sharing from the same code as values.
 */
import {
  instruction,
  RegisterFlag,
  virtual,
  type Instruction,
  type MachineFunction,
  type RegisterOperand,
  type VirtualRegister,
} from "@wavesmith/mir-core";
import type { Part, RegisterBank, RegisterInfo } from "@wavesmith/register-info";
import type { Value } from "../analysis/subranges.ts";
import { SLOT_FLAG } from "../analysis/slot-flag.ts";

/** A stretch of a value, in units. */
export interface Span {
  readonly value: Value;
  readonly offset: number;
  readonly width: number;
}

/** Hands out one new slot for each key, and writes the copies to and from them. */
export class SlotRegisters {
  private readonly added: VirtualRegister[] = [];
  private readonly numbers = new Map<object, number>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly bank: RegisterBank,
  ) {}

  store(key: object, span: Span, source: RegisterOperand): Instruction {
    return instruction("COPY", [this.operand(key, span, RegisterFlag.Def), source]);
  }

  reload(key: object, span: Span, destination: RegisterOperand): Instruction {
    return instruction("COPY", [destination, this.operand(key, span, 0)]);
  }

  /** The function with the slots among its virtual registers. */
  declareIn<Info>(fn: MachineFunction<Info>): MachineFunction<Info> {
    if (this.added.length === 0) return fn;
    return { ...fn, virtualRegisters: fn.virtualRegisters.concat(this.added) };
  }

  private operand(key: object, span: Span, flags: number): RegisterOperand {
    let number = this.numbers.get(key);
    if (number === undefined) {
      number = this.fn.virtualRegisters.length + this.added.length;
      this.numbers.set(key, number);
      this.added.push({ class: span.value.class, flags: [SLOT_FLAG, this.bank.name] });
    }
    return virtual(number, flags, partOf(this.fn.target.registers, span));
  }
}

/** The part that names a span; `undefined` if the span is the whole value. */
export function partOf(registers: RegisterInfo, { value, offset, width }: Span): Part | undefined {
  if (width === value.width) return undefined;
  const part = registers.partAt(offset, width);
  if (!part) throw new Error(`no part of ${value.class.name} has offset ${offset} and width ${width}`);
  return part;
}
