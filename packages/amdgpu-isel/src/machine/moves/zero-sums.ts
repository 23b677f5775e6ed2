/** A matrix product that is added to zeros takes the constant as its addend, and no registers are cleared for it. */
import { amdgpu, type AmdgpuFunction, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  immediate,
  mapInstructions,
  NOT_TIED,
  RegisterFlag,
  withFlags,
  withOperands,
  type Instruction,
  type Operand,
} from "@wavesmith/mir-core";
import { formApart } from "../accumulators.ts";
import { movedConstant } from "../coalesce/constants.ts";
import { definitions } from "../code.ts";

/** How many copies and tuples may lie between a zero and the product. */
const DEEPEST = 4;

type Definitions = readonly (Instruction | undefined)[];

export function foldZeroSums(fn: AmdgpuFunction): AmdgpuFunction {
  const target = amdgpu(fn);
  if (target.hasErratum("mfma-inline-literal-bug")) return fn;
  let known: Definitions | undefined;
  return mapInstructions(fn, (each) => {
    if (!each.opcode.startsWith("V_MFMA_") && !each.opcode.startsWith("V_WMMA_")) return each;
    const place = target.describe(each.opcode).operandIndex("src2");
    const addend = each.operands[place];
    return isZero((known ??= definitions(fn)), addend, DEEPEST) ? withZero(target, each, place) : each;
  });
}

function isZero(known: Definitions, operand: Operand, depth: number): boolean {
  const source = operand.kind === "virtual" ? known[operand.register] : undefined;
  if (!source || depth === 0) return false;
  if (source.opcode !== "REG_SEQUENCE" && source.opcode !== "COPY") return movedConstant(source) === 0;
  return source.operands.every((each, at) => at % 2 === 0 || isZero(known, each, depth - 1));
}

function withZero(target: AmdgpuTarget, product: Instruction, place: number): Instruction {
  const apart = formApart(target, product);
  const opcode = apart ?? product.opcode;
  const { type, tiedTo } = target.describe(opcode).operands[place];
  const [result] = product.operands;
  if (type !== "source" || tiedTo !== NOT_TIED || result.kind !== "virtual") return product;
  const operands = product.operands.with(place, immediate(0));
  if (apart) operands[0] = withFlags(result, result.flags | RegisterFlag.EarlyClobber);
  return withOperands(product, operands, opcode);
}
