/**
 * Finds a wave's callers from call-frame information, as a debugger does.
 *
 * A frame gives the registers as its function would see them if the calls above it returned now. The innermost has
 * the wave's own. The rules at a frame's address make its caller's registers from its own, each when it is first read.
 */
import { DWORD_BYTES, PROGRAM_COUNTER, Scalar, sgprNumber, waveNumbers } from "@wavesmith/amdgpu-machine";
import { IMAGE_BASE } from "../machine/address-map.ts";
import { CALL_BYTES, REPORTED_CALLS } from "../machine/call-stack.ts";
import { FIRST_AGPR_ROW } from "../machine/waits.ts";
import type { Wave } from "../machine/wave.ts";
import { joinDwords } from "../numbers/integers.ts";
import { type CallFrames, FRAME_ADDRESS, type Rule, type Rules } from "./call-frames.ts";
import { evaluate, type Location, LOST, type Machine, offsetBy } from "./expression.ts";

/** By their DWARF numbers. */
export type Registers = (number: number) => Location;

export interface Caller {
  /** Of its call instruction. */
  readonly address: number;
  readonly registers: Registers;
}

export interface Unwound {
  /** The latest first. */
  readonly callers: readonly Caller[];
  /** Whether they reach the kernel, or are as many as are ever reported. */
  readonly isComplete: boolean;
}

export function registersOf({ scalars, rows, size }: Wave): Registers {
  const { exec, vgpr, agpr } = waveNumbers(size);
  const registers = new Map<number, Int32Array>([
    [exec, scalars.subarray(Scalar.Exec, Scalar.Exec + size / 32)],
  ]);
  for (let index = 0; index < Scalar.Vcc; index++)
    registers.set(sgprNumber(index), scalars.subarray(index, index + 1));
  rows.forEach((row, index) => {
    registers.set(index < FIRST_AGPR_ROW ? vgpr + index : agpr + index - FIRST_AGPR_ROW, row);
  });
  return (number) => (dword) => registers.get(number)?.[dword];
}

/** Damaged rules may give a `RangeError`. */
export function unwind(frames: CallFrames, wave: Wave, address: number): Unwound {
  const scratch: Location = (dword) => wave.scratch.peek(dword * DWORD_BYTES);
  const callers: Caller[] = [];
  let frame: Caller = { address, registers: registersOf(wave) };
  while (callers.length < REPORTED_CALLS) {
    const rules = frames.rulesAt(frame.address);
    const registers = callerRegisters(rules, frame.registers, scratch);
    const [low, high] = [0, 1].map(registers(PROGRAM_COUNTER));
    if (low === undefined || high === undefined) return { callers, isComplete: isKernel(rules) };
    frame = { address: joinDwords(low, high) - IMAGE_BASE - CALL_BYTES, registers };
    callers.push(frame);
  }
  return { callers, isComplete: true };
}

/** A function that has lost its return address says so too, but it has rules for other registers. */
function isKernel(rules: Rules): boolean {
  return (
    rules.get(PROGRAM_COUNTER)?.kind === "undefined" &&
    [...rules.keys()].every((register) => register === PROGRAM_COUNTER || register === FRAME_ADDRESS)
  );
}

function callerRegisters(rules: Rules, register: Registers, scratch: Location): Registers {
  const found = new Map<number, Location>();
  const entryRegister: Registers = (number) => {
    let location = found.get(number);
    if (!location) {
      // A rule that refers to itself finds nothing.
      found.set(number, LOST);
      location = remembering(locate(number, rules.get(number)));
      found.set(number, location);
    }
    return location;
  };
  const machine: Machine = { scratch, register, entryRegister };
  const locate = (number: number, rule: Rule | undefined): Location => {
    if (!rule || rule.kind === "undefined") return LOST;
    if (rule.kind === "register") return register(rule.register);
    if (rule.kind === "offset") return offsetBy(entryRegister(FRAME_ADDRESS), rule.offset);
    return evaluate(
      rule.expression,
      machine,
      ...(number === FRAME_ADDRESS ? [] : [entryRegister(FRAME_ADDRESS)]),
    );
  };
  return entryRegister;
}

/** A dword may be made from several of the frame above, so without this the time could double with each frame. */
function remembering(location: Location): Location {
  const dwords = new Map<number, number | undefined>();
  return (dword) => {
    if (!dwords.has(dword)) dwords.set(dword, location(dword));
    return dwords.get(dword);
  };
}
