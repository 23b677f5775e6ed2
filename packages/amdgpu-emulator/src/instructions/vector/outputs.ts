/** Writes a vector instruction's results to its destinations. */
import { type AmdgpuTarget, Scalar, type DecodedInstruction } from "@wavesmith/amdgpu-machine";
import { MAX_LANES, type Row } from "../../machine/wave.ts";
import { lowMask, signExtend } from "../../numbers/integers.ts";
import { isVectorRegister, operandOf, rowOf, scalarOf } from "../behaviour.ts";
import type { Operation } from "../operation.ts";
import type { Results, Stage } from "./calculation.ts";
import { HIGH_HALF, isSixteenBits, LOW_HALF, type Part, SDWA_PARTS, WHOLE } from "./inputs.ts";

/** What becomes of the rest of a register, numbered as SDWA's `dst_unused`. */
export const Rest = { Zeroed: 0, SignExtended: 1, Kept: 2 } as const;

export function writeRow(row: number, values: Row): Stage {
  return ({ rows }, { count, list }) => {
    const target = rows[row];
    for (let at = 0; at < count; at++) target[list[at]] = values[list[at]];
  };
}

export function writePart(
  row: number,
  values: Row,
  { offset, bits }: Part,
  rest: number,
  valueMask = -1,
): Stage {
  const mask = lowMask(bits) << offset;
  const kept = rest === Rest.Kept ? ~mask : 0;
  return ({ rows }, { count, list }) => {
    const target = rows[row];
    for (let at = 0; at < count; at++) {
      const lane = list[at];
      const value = values[lane] & valueMask;
      target[lane] =
        rest === Rest.SignExtended
          ? signExtend(value, bits) << offset
          : (target[lane] & kept) | ((value << offset) & mask);
    }
  };
}

function writeMask(register: number, { flags }: Results): Stage {
  return ({ scalars, size }) => {
    scalars[register] = flags[0];
    if (size === MAX_LANES) scalars[register + 1] = flags[1];
  };
}

/** gfx9 clears the upper half in the 16-bit instructions that it inherited, which cannot choose a half. */
function clearsUpperHalf({ sources, keepsOtherHalf }: Operation, { code }: AmdgpuTarget): boolean {
  return !code.behaviour.keepsOtherHalf && !keepsOtherHalf && sources.length < 3;
}

function valueWriters(
  instruction: DecodedInstruction,
  operation: Operation,
  context: AmdgpuTarget,
  { low, high }: Results,
): Stage[] {
  const destination = operandOf(instruction, "vdst", "sdst");
  const isShort = isSixteenBits(operation.result);
  const valueMask = isShort ? 0xffff : -1;
  if (!isVectorRegister(destination.value)) {
    const register = scalarOf(destination);
    return [({ scalars }) => void (scalars[register] = low[0] & valueMask)];
  }
  const row = rowOf(destination);
  if (operation.result === "b64" || operation.result === "f64")
    return [writeRow(row, low), writeRow(row + 1, high)];
  const { dst_sel: selection, dst_unused: rest = Rest.Zeroed } = instruction.fields;
  if (selection !== undefined)
    return [writePart(row, low, SDWA_PARTS.at(selection) ?? WHOLE, rest, valueMask)];
  if (!isShort) return [writeRow(row, low)];
  return [
    writePart(
      row,
      low,
      destination.opSel ? HIGH_HALF : LOW_HALF,
      clearsUpperHalf(operation, context) ? Rest.Zeroed : Rest.Kept,
    ),
  ];
}

function flagWriters(
  { operation, form, operands }: DecodedInstruction,
  context: AmdgpuTarget,
  results: Results,
): Stage[] {
  if (form === "SOPC") return [(wave) => void (wave.scc = results.flags[0])];
  const writesExec = operation.startsWith("V_CMPX");
  const writers = writesExec ? [writeMask(Scalar.Exec, results)] : [];
  if (operands.sdst && (!writesExec || context.code.behaviour.hasCmpxDestination))
    writers.push(writeMask(scalarOf(operands.sdst), results));
  return writers;
}

export function writersOf(
  instruction: DecodedInstruction,
  operation: Operation,
  context: AmdgpuTarget,
  results: Results,
): Stage[] {
  const writers = operation.value ? valueWriters(instruction, operation, context, results) : [];
  return operation.flag ? writers.concat(flagWriters(instruction, context, results)) : writers;
}
