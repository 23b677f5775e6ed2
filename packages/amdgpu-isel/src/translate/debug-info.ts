/** Carries source locations and variables over. Nothing here makes a node, so debug info cannot change the code. */
import type { IrBody, IrDebugRecord, IrMetadataNode } from "@wavesmith/llvm-ir";
import type { DebugVariable, Metadata } from "@wavesmith/mir-core";
import type { Context } from "./context.ts";

/** How MIR refers to a node. Of those that are written in place, it takes only expressions. */
export function metadataText(node: IrMetadataNode | undefined): Metadata | undefined {
  if (node === undefined) return undefined;
  if (node.id !== undefined) return `!${node.id}`;
  if (node.tag !== "DIExpression") return undefined;
  const words = node.operands.map((operand) => (operand?.kind === "string" ? operand.text : ""));
  return words.every((word) => /^\w+$/.test(word)) ? `!DIExpression(${words.join(", ")})` : undefined;
}

function variableOf(record: IrDebugRecord): DebugVariable | undefined {
  const variable = metadataText(record.variable);
  const expression = metadataText(record.expression);
  const location = metadataText(record.location);
  const isWhole = variable !== undefined && expression !== undefined && location !== undefined;
  return isWhole && record.values.length === 1 && !expression.includes("DW_OP_LLVM_arg")
    ? { variable, expression, location }
    : undefined;
}

/** Names the node that a `#dbg_value` speaks of, if its value is one node. */
export function describeValue(context: Context, record: IrDebugRecord): void {
  const value = record.values.at(0);
  if (record.kind === "declare" || !value || !("id" in value)) return;
  const nodes = context.values[value.id];
  const variable = nodes?.length === 1 ? variableOf(record) : undefined;
  if (nodes && variable) context.build.describe(nodes[0], variable);
}

/** The source variable that each alloca holds, by the alloca's id. */
export function declaredVariables({ blocks }: IrBody): Map<number, DebugVariable> {
  const variables = new Map<number, DebugVariable>();
  for (const { instructions } of blocks) {
    for (const { debugRecords } of instructions) {
      for (const record of debugRecords) {
        const variable = record.kind === "declare" ? variableOf(record) : undefined;
        const address = record.values.at(0);
        if (!variable || address?.kind !== "instruction") continue;
        const alloca = address.opcode === "addrspacecast" ? address.operands[0] : address;
        if (alloca.kind === "instruction") variables.set(alloca.id, variable);
      }
    }
  }
  return variables;
}
