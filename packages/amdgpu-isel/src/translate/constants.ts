/** Constants as nodes. An address or an expression is made anew at each use, and value numbering shares it later. */
import type { IrConstantExpression, IrValue } from "@wavesmith/llvm-ir";
import type { Node } from "../graph/node.ts";
import { compute } from "./computations.ts";
import type { Context, Value } from "./context.ts";
import { integerOf } from "./integers.ts";
import { globalAddress } from "./memory/globals.ts";
import { refuseQuadArithmetic } from "./quads.ts";

export function translateConstant(context: Context, constant: IrValue): Value {
  const nodes = nodesOf(context, constant);
  if (nodes.every(({ block }) => block === undefined)) context.constants.set(constant, nodes);
  return nodes;
}

function nodesOf(context: Context, constant: IrValue): Value {
  const { build } = context;
  switch (constant.kind) {
    case "number":
      context.shape(constant.type);
      return integerOf(context, context.elementBits(constant.type), constant.bits);
    case "zero":
      return context.shape(constant.type).widths.map((bits) => build.zero(bits));
    case "undef":
    case "poison":
      return context.undefined(constant.type);
    case "aggregate":
      context.shape(constant.type);
      return elementNodes(context, constant.elements);
    case "bytes":
      context.shape(constant.type);
      return Array.from(constant.bytes, (byte) => build.constant(byte));
    case "global":
      return [globalAddress(context, constant.name)];
    case "expression":
      return expressionNodes(context, constant);
    default:
      throw context.unsupported(
        `'${constant.kind === "opaque" ? constant.keyword : constant.kind}' as a value`,
      );
  }
}

function elementNodes(context: Context, elements: readonly IrValue[]): Value {
  const nodes: Node[] = [];
  for (const element of elements) for (const node of context.value(element)) nodes.push(node);
  return nodes;
}

function expressionNodes(context: Context, expression: IrConstantExpression): Value {
  context.shape(expression.type);
  refuseQuadArithmetic(context, expression);
  const nodes = compute(context, expression);
  if (!nodes) throw context.unsupported(`the constant expression '${expression.opcode}'`);
  return nodes;
}
