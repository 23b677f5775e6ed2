/** The constant bus carries a vector instruction's scalar registers and its literal, and has room for few. */
import { constantBusWidth, type Alu } from "../processors/alu.ts";
import { Scalar, Special, type MachineOperand } from "./model.ts";

/** How one encoding uses the bus. */
export interface Bus {
  /** How many values it may carry. */
  readonly width: number;
  /** The operands that may need it. */
  readonly sources: readonly number[];
  /** The register that is read without an operand, or `NO_SCALAR`. */
  readonly implied: number;
  /** The operand that travels apart if it is `m0`, or `NO_SCALAR`. */
  readonly lane: number;
}

const NO_SCALAR = -1;
/** A pair's condition counts even where a source names `vcc` too. */
const PAIR_CONDITION = -2;
const LANE_OPERAND = 2;

/** Registers that overlap count as two, unless they are the same. */
function identity(index: number, dwords: number): number {
  return (index << 8) | dwords;
}

/** `vccDwords` is 0 unless the instruction's text names `vcc` as a source. */
export function busOf(operation: string, operandNames: readonly string[], vccDwords: number, alu: Alu): Bus {
  const dwords = operation.startsWith("V_DIV_FMAS") ? 2 : vccDwords;
  const isPairWithCondition = operation.includes("+") && operation.includes("CNDMASK");
  return {
    width: constantBusWidth(alu, operation),
    sources: [...operandNames.keys()].filter((index) => operandNames[index].startsWith("src")),
    implied: isPairWithCondition ? PAIR_CONDITION : dwords > 0 ? identity(Scalar.Vcc, dwords) : NO_SCALAR,
    lane: operation === "V_WRITELANE_B32" ? LANE_OPERAND : NO_SCALAR,
  };
}

/** The count stops at 3, which no bus carries. */
export function scalarsRead({ sources, implied, lane }: Bus, operands: readonly MachineOperand[]): number {
  let first = implied;
  let second = NO_SCALAR;
  for (let at = 0; at < sources.length; at++) {
    const operand = operands[sources[at]];
    if (typeof operand !== "object" || operand.kind !== "register") continue;
    const { bank, index } = operand;
    if (
      bank === "vgpr" ||
      bank === "agpr" ||
      index === Special.Null ||
      (index === Scalar.M0 && sources[at] === lane)
    )
      continue;
    const own = identity(index, operand.dwords);
    if (own === first || own === second) continue;
    if (second !== NO_SCALAR) return 3;
    if (first === NO_SCALAR) first = own;
    else second = own;
  }
  return Number(first !== NO_SCALAR) + Number(second !== NO_SCALAR);
}
