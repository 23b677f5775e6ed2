/** The language in which a target tells the checker what an instruction does. */
import {
  isDef,
  isImplicit,
  isRegister,
  RegisterFlag,
  type ImmediateOperand,
  type Instruction,
  type Operand,
  type RegisterOperand,
  type StackOperand,
} from "@wavesmith/mir-core";
import { overlaps } from "@wavesmith/register-info";

/**
 * - `and`, `or`, `xor`, `not`: bit by bit.
 * - `add`, `multiply`, `shiftRight`: on words, unsigned and wrapping.
 * - `nonZero`: a flag, set if any bit of its input is.
 * - `choose`: a word: its second input if its first, a flag, is set; and otherwise its third.
 * - `chooseByLane`: its second input in the lanes of its first, a mask; its third in the others.
 * - `pure`: some function of its inputs alone, lane by lane, which `name` identifies.
 * - `acrossLanes`: some scalar function of its inputs in the active lanes, which `name` identifies.
 * - `firstLane`: its input in the first active lane.
 * - `low`: the low end of its input. `concat`: its inputs side by side, the lowest first.
 * - `anything`: a value that nothing may rely on.
 */
export type Operator =
  | "and"
  | "or"
  | "xor"
  | "not"
  | "add"
  | "multiply"
  | "shiftRight"
  | "nonZero"
  | "choose"
  | "chooseByLane"
  | "pure"
  | "acrossLanes"
  | "firstLane"
  | "low"
  | "concat"
  | "anything";

/** A computation without side effects. */
export interface Operation {
  readonly kind: "operation";
  readonly operator: Operator;
  readonly name: string;
  /** Of its result, in register units. */
  readonly width: number;
  readonly inputs: readonly Expression[];
}

/** A value in terms of an instruction's operands. A stack object stands for its address. */
export type Expression = RegisterOperand | ImmediateOperand | StackOperand | Operation;

/** One write. A register with a value for each lane is written only in the active lanes. */
export interface Assignment {
  readonly to: RegisterOperand;
  readonly value: Expression;
}

/** A plain load or store that may reach the stack. */
export interface StackAccess {
  readonly direction: "load" | "store";
  /** In bytes, as one lane sees it. */
  readonly address: Expression;
  readonly data: RegisterOperand;
  /** A register around `data` whose other parts a load destroys. */
  readonly overwrites?: RegisterOperand;
  /** The register through which it reaches the stack, which must hold what the stack's `context` does. */
  readonly context?: RegisterOperand;
  /** If given, only the words of `data` whose bits are set in this value move. */
  readonly wordMask?: Expression;
}

/** An instruction that the checker does not look into. The original must have it too, in the same order. */
export interface OpaqueEffect {
  readonly kind: "opaque";
  /** Equal for instructions that do the same with the same inputs. */
  readonly name: string;
  /** What it reads, as written. Operands that are not values must be equal in the original. */
  readonly inputs: readonly (Operand | Operation)[];
  readonly outputs: readonly RegisterOperand[];
  readonly implicitInputs: readonly RegisterOperand[];
  readonly implicitOutputs: readonly RegisterOperand[];
  /** Set if it may be spill code, which the checker then follows instead of pairing it. */
  readonly stackAccess?: StackAccess;
  /** Set if it may also write its outputs in a lane that is not active. */
  readonly writesInactiveLanes?: boolean;
}

/** Reads all the values, then writes them all. */
export interface AssignEffect {
  readonly kind: "assign";
  readonly assignments: readonly Assignment[];
  /** Set if it brings lanes back for good, as at the end of an `if`. This affects only speed and precision. */
  readonly reconverges?: boolean;
}

/** Moves a scalar to or from one lane of a register, active or not. */
export interface LaneEffect {
  readonly kind: "writeLane" | "readLane";
  readonly scalar: RegisterOperand;
  readonly vector: RegisterOperand;
  readonly lane: number;
}

/** Says that the program leaves registers undefined. The machine does nothing. */
export interface DeclareEffect {
  readonly kind: "declare";
  readonly registers: readonly RegisterOperand[];
}

/** What an instruction does. All but the opaque ones may be added, dropped and moved. */
export type Effect = AssignEffect | LaneEffect | DeclareEffect | OpaqueEffect;

/** The effect of an instruction that gives no code. */
export const NO_EFFECT: Effect = { kind: "assign", assignments: [] };

/** An operation, with a result of `width` units. Only `pure` and `acrossLanes` need a `name`. */
export function operation(
  operator: Operator,
  width: number,
  inputs: readonly Expression[],
  name: string = operator,
): Operation {
  return { kind: "operation", operator, name, width, inputs };
}

/** Whether an operand stands for a value. */
export function isExpression(operand: Operand | Operation): operand is Expression {
  const { kind } = operand;
  return (
    kind === "physical" ||
    kind === "virtual" ||
    kind === "immediate" ||
    kind === "stack" ||
    kind === "operation"
  );
}

/** The effect of an instruction of which only the operands are known. */
export function opaqueEffect({ opcode, operands }: Instruction): OpaqueEffect {
  const inputs: Operand[] = [];
  const outputs: RegisterOperand[] = [];
  const implicitInputs: RegisterOperand[] = [];
  const implicitOutputs: RegisterOperand[] = [];
  for (const operand of operands) {
    if (!isRegister(operand)) {
      if (operand.kind !== "register-mask" && operand.kind !== "metadata") inputs.push(operand);
    } else if (!isImplicit(operand)) (isDef(operand) ? outputs : inputs).push(operand);
    else if (!isDef(operand)) implicitInputs.push(operand);
    else if (!namesWholeOfOutput(operand, outputs)) implicitOutputs.push(operand);
  }
  return { kind: "opaque", name: opcode, inputs, outputs, implicitInputs, implicitOutputs };
}

/** An allocator names the tuple that an output is a part of, for liveness alone. Nothing more is written. */
function namesWholeOfOutput(implicit: RegisterOperand, outputs: readonly RegisterOperand[]): boolean {
  if (implicit.kind !== "physical" || implicit.flags & RegisterFlag.EarlyClobber) return false;
  return outputs.some((each) => each.kind === "physical" && overlaps(each.register, implicit.register));
}

/** A text that is equal for equal operands, for those that are not values. */
export function operandKey(operand: Operand): string {
  if (operand.kind === "no-register") return operand.kind;
  if (operand.kind === "block") return `bb.${operand.block}`;
  return JSON.stringify(operand, (_, value: unknown) => (typeof value === "bigint" ? `${value}` : value));
}
