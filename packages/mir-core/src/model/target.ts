import type { RegisterInfo } from "@wavesmith/register-info";
import type { Opcode } from "./opcode.ts";
import type { RegisterMask } from "./operand.ts";

/** One CPU with one set of features. Implement it with a class, so that immer leaves it alone. */
export interface Target {
  readonly triple: string;
  readonly cpu: string;
  readonly registers: RegisterInfo;
  /** Any opcode of the architecture, whether or not this CPU has it. */
  opcode(name: string): Opcode | undefined;
  /** Whether this CPU has the opcode. */
  supports(opcode: Opcode): boolean;
  registerMask(name: string): RegisterMask | undefined;
}
