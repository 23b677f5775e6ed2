/** How a constant can be written in an operand. */
import type { AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import { immediate, type ImmediateOperand } from "@wavesmith/mir-core";
import { bigValue, smallValue } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { DWORD, HALF, QWORD } from "../../graph/operations.ts";

/**
 * How an operand reads its bits. `u16` is a half without inline floats, and `packed16` one of a pair, which has
 * no inline negative integers. `unknown` is some 16-bit or 8-bit format.
 */
export type Format = "b16" | "u16" | "packed16" | "b32" | "i64" | "f64" | "unknown";

/** An inline constant is free. A literal takes a dword after the instruction, and a place on the constant bus. */
export type Encoding = "inline" | "literal" | "register";

const LEAST_INLINE = -16;
const GREATEST_INLINE = 64;

const smallImmediates: ImmediateOperand[] = [];

/** Shares the operands that most instructions have. */
export function sharedImmediate(value: number): ImmediateOperand {
  if (value < 0 || value > GREATEST_INLINE) return immediate(value);
  return (smallImmediates[value] ??= immediate(value));
}

export function encodingOf(target: AmdgpuTarget, node: Node, format: Format): Encoding {
  if (node.op !== "constant") return "register";
  if (node.bits === QWORD) return wideEncoding(target, node, format);
  if (format === "packed16") {
    const half = valueIn(node, "b16");
    return half < 0 && half >= LEAST_INLINE ? "register" : encodingOf(target, node, "b16");
  }
  const value = valueIn(node, format);
  if (value >= (format === "unknown" ? 0 : LEAST_INLINE) && value <= GREATEST_INLINE) return "inline";
  if (format === "unknown") return "register";
  return target.isInlineConstant(value, format === "b16" ? HALF : DWORD) ? "inline" : "literal";
}

function wideEncoding(target: AmdgpuTarget, node: Node, format: Format): Encoding {
  const small = smallValue(node);
  if (format === "unknown") return small === 0 ? "inline" : "register";
  if (target.isInlineConstant(bigValue(node), QWORD)) return "inline";
  // A literal is the high half of a float. Whether an integer's is extended with its sign differs between CPUs.
  const fits = format === "f64" ? node.inputs[0].value === 0 : small !== undefined && small >= 0;
  return fits ? "literal" : "register";
}

export function immediateOf(node: Node, format: Format): ImmediateOperand {
  if (node.bits !== QWORD) return sharedImmediate(valueIn(node, format));
  const value = bigValue(node);
  return immediate(Number.isSafeInteger(Number(value)) ? Number(value) : value);
}

function valueIn({ value }: Node, format: Format): number {
  if (format === "u16") return (value << HALF) >>> HALF;
  return format === "b16" ? (value << HALF) >> HALF : value;
}
