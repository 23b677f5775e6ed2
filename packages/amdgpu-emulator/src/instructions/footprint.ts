/** Which registers an instruction touches, and which queue it joins. */
import {
  type AmdgpuTarget,
  Counter,
  Scalar,
  type DecodedInstruction,
  type DecodedOperand,
} from "@wavesmith/amdgpu-machine";
import { FIRST_VECTOR_UNIT, Queue } from "../machine/waits.ts";
import type { Allocation } from "../machine/wave.ts";
import { isVectorRegister, rowOf } from "./behaviour.ts";
import { copyOf, transferOf } from "./memory/transfers.ts";

/** As an `Allocation`, it holds how many registers of each kind the instruction needs. */
export interface Footprint extends Allocation {
  /** The units that it reads or writes at once. */
  readonly used: readonly number[];
  /** The units that it writes when it completes. */
  readonly results: readonly number[];
  /** A flat access joins the LDS queue too. */
  readonly queue: Queue | undefined;
  readonly isFlat: boolean;
  /** A bit for the queue whose earlier loads it may overwrite without a wait, because they arrive first. */
  readonly follows: number;
}

const STORED_OPERANDS = new Set(["vdata", "data0"]);
const READS_VCC = ["V_DIV_FMAS_F32", "V_DIV_FMAS_F64", "S_CBRANCH_VCCZ", "S_CBRANCH_VCCNZ"];

/** The name of the operand that a memory instruction fills. */
export function resultName({ form, operation, operands }: DecodedInstruction): string | undefined {
  if (form === "SMEM" || operation.startsWith("S_SENDMSG_RTN")) return "sdst";
  if (form === "DS" || form === "FLAT") return operands.vdst && "vdst";
  if (form !== "MUBUF" && form !== "MTBUF" && form !== "IMAGE") return undefined;
  if (operands.vdst) return "vdst";
  const returns = operation.includes("_ATOMIC_") ? operation.endsWith("_RTN") : !operation.includes("_STORE");
  return returns && operands.vdata ? "vdata" : undefined;
}

function queueOf(
  { form, operation }: DecodedInstruction,
  hasResult: boolean,
  context: AmdgpuTarget,
): Queue | undefined {
  const { counterOf } = context.code.counters;
  if (form === "DS") return Queue.Lds;
  if (form !== "FLAT" && form !== "MUBUF" && form !== "MTBUF" && form !== "IMAGE")
    return hasResult ? Queue.Scalar : undefined;
  if (operation.startsWith("IMAGE_SAMPLE") && counterOf[Counter.Sample] === Counter.Sample)
    return Queue.Sample;
  // No register depends on a counter that only stores have.
  return hasResult || counterOf[Counter.Store] === Counter.Load || operation === "GLOBAL_INV"
    ? Queue.Vector
    : undefined;
}

/** `half` is 0 or 1 if only that half of a vector register is meant. */
export function unitsOf(operand: DecodedOperand, half: number | undefined): number[] {
  const { value } = operand;
  if (isVectorRegister(value)) {
    const first = FIRST_VECTOR_UNIT + 2 * rowOf(operand);
    return half === undefined ? run(first, 2 * value.dwords) : [first + half];
  }
  return value.kind === "register" && value.bank === "sgpr" ? run(value.index, value.dwords) : [];
}

function run(first: number, count: number): number[] {
  const units: number[] = [];
  for (let unit = first; unit < first + count; unit++) units.push(unit);
  return units;
}

export function footprintOf(instruction: DecodedInstruction, context: AmdgpuTarget): Footprint {
  const { operation, form, second } = instruction;
  const { keepsOtherHalf, writesLoadsInOrder } = context.code.behaviour;
  const result = resultName(instruction);
  const queue = queueOf(instruction, result !== undefined || copyOf(instruction) !== undefined, context);
  const transfer = transferOf(instruction);
  const used: number[] = READS_VCC.includes(operation) ? [Scalar.Vcc] : [];
  const results: number[] = [];
  const needs = { sgpr: 0, vgpr: 0, agpr: 0, special: 0 };
  for (const { operands } of second ? [instruction, second] : [instruction]) {
    for (const name in operands) {
      const operand = operands[name];
      if (operand?.value.kind !== "register" || name.endsWith("_in")) continue;
      const { bank, index, dwords } = operand.value;
      if (bank !== "sgpr" || index < Scalar.FlatScratch) needs[bank] = Math.max(needs[bank], index + dwords);
      const ownHalf =
        operand.bits === 16 && form !== "VOP3P" && keepsOtherHalf ? Number(operand.opSel) : undefined;
      const half = transfer && (name === result || STORED_OPERANDS.has(name)) ? transfer.half : ownHalf;
      const units = unitsOf(operand, half);
      (name === result ? results : used).push(...units);
      if (name === result && name === "vdata" && operation.startsWith("BUFFER_ATOMIC")) used.push(...units);
    }
  }
  const isFlat = operation.startsWith("FLAT_");
  const isInOrder = queue === Queue.Lds || (queue === Queue.Vector && writesLoadsInOrder && !isFlat);
  return {
    used,
    results,
    queue,
    isFlat,
    follows: isInOrder ? 1 << queue : 0,
    sgprs: needs.sgpr,
    vgprs: needs.vgpr,
    agprs: needs.agpr,
  };
}
