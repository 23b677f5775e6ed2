import type { RegisterInfo } from "@wavesmith/register-info";
import type { Opcode } from "./opcode.ts";
import type { RegisterMask } from "./operand.ts";

/** The names that a target adds to MIR's syntax, each as MIR spells it. */
export interface TargetNames {
  /** What `target-flags(...)` takes. */
  readonly operandFlags: readonly string[];
  /** The quoted flags of memory operands, without their quotes. */
  readonly memoryFlags: readonly string[];
  /** What a virtual register's `flags` takes. */
  readonly virtualRegisterFlags: readonly string[];
  /** What `target-index(...)` takes. */
  readonly indices: readonly string[];
  /** What a stack object's `stack-id` takes, besides `default` and the others that any target has. */
  readonly stackIds?: readonly string[];
  /** GlobalISel's register banks. */
  readonly genericBanks: readonly string[];
  /** Indexed by LLVM's id, as inline assembly refers to them, and in LLVM's case. */
  readonly registerClasses: readonly string[];
}

/** One CPU with one set of features. Implement it with a class, so that immer leaves it alone. */
export interface Target {
  readonly triple: string;
  /** Empty if none was named, and the architecture has no default that is of use. */
  readonly cpu: string;
  readonly registers: RegisterInfo;
  /** Any opcode of the architecture, whether or not this CPU has it. */
  opcode(name: string): Opcode | undefined;
  /** Whether this CPU has the opcode. */
  supports(opcode: Opcode): boolean;
  /** Whether the verifier lets an opcode through, if that is more than `supports` allows. */
  accepts?(opcode: Opcode): boolean;
  registerMask(name: string): RegisterMask | undefined;
  readonly names: TargetNames;
  /** The name of every opcode. It may be slow: it serves to suggest a name after a mistake. */
  opcodeNames(): Iterable<string>;
}
