/** Carries source locations and variables over. Nothing here makes a node, so debug info cannot change the code. */
import { pieceNumber, piecesOf, plainFragment, withoutSpaceCast } from "@wavesmith/amdgpu-machine";
import type { IrBody, IrDebugRecord, IrMetadataNode, IrValue } from "@wavesmith/llvm-ir";
import type { DebugVariable, Metadata } from "@wavesmith/mir-core";
import { DWORD } from "../graph/operations.ts";
import type { Context } from "./context.ts";

/** The reader gives one node for all expressions with the same text. */
const expressionTexts = new WeakMap<IrMetadataNode, Metadata | undefined>();

/** How MIR refers to a node. Of those that are written in place, it takes only expressions. */
export function metadataText(node: IrMetadataNode | undefined): Metadata | undefined {
  if (node === undefined) return undefined;
  if (node.id !== undefined) return `!${node.id}`;
  if (!expressionTexts.has(node)) expressionTexts.set(node, expressionText(node));
  return expressionTexts.get(node);
}

function expressionText(node: IrMetadataNode): Metadata | undefined {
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
      if (debugRecords.length === 0) continue;
      for (const record of debugRecords) {
        const variable = record.kind === "declare" ? variableOf(record) : undefined;
        const address = record.values.at(0);
        if (!variable || address?.kind !== "instruction") continue;
        const alloca = withoutSpaceCast(address);
        if (alloca.kind === "instruction") variables.set(alloca.id, variable);
      }
    }
  }
  return variables;
}

/** Notes the nodes of each value that a source variable is given, by a record or through an alloca that is in registers. */
export function notePieces(context: Context, body: IrBody): void {
  const noted = new Set<number>();
  const note = (value: IrValue | undefined, record: IrDebugRecord): void => {
    if (value && "id" in value && !noted.has(value.id) && notePiecesOf(context, value, record))
      noted.add(value.id);
  };
  const declared = new Map<IrValue, IrDebugRecord>();
  for (const { instructions } of body.blocks) {
    for (const { debugRecords } of instructions) {
      if (debugRecords.length === 0) continue;
      for (const record of debugRecords) {
        const value = record.values.at(0);
        if (record.kind === "value") note(value, record);
        else if (record.kind === "declare" && value) declared.set(withoutSpaceCast(value), record);
      }
    }
  }
  if (declared.size === 0) return;
  for (const instruction of body.blocks.flatMap(({ instructions }) => instructions)) {
    const { opcode, operands } = instruction;
    if (opcode !== "load" && opcode !== "store") continue;
    const alloca = withoutSpaceCast(operands[operands.length - 1]);
    const record = declared.get(alloca);
    const root = record && context.provenance.of(alloca)?.root;
    if (root && context.promoted.has(root)) note(opcode === "load" ? instruction : operands[0], record);
  }
}

/** Says whether the record names the value as it is. */
function notePiecesOf(context: Context, value: IrValue & { id: number }, record: IrDebugRecord): boolean {
  const described = variableOf(record);
  const fragment = plainFragment(record.expression);
  const pieces = piecesOf(value.type, context.layout);
  const scope = scopeText(record.location);
  if (!described || !fragment || !pieces || scope === undefined) return false;
  const dwords = (context.values[value.id] ?? []).flatMap((node) =>
    Array.from({ length: Math.floor(node.bits / DWORD) }, (_, dword) => ({ node, dword })),
  );
  if (dwords.length !== pieces.count) return false;
  dwords.forEach(({ node, dword }, index) => {
    const expression =
      pieces.count === 1
        ? described.expression
        : `!DIExpression(DW_OP_LLVM_fragment, ${fragment.offset + index * pieces.bits}, ${pieces.bits})`;
    const piece = { dword, number: pieceNumber(value.id, index), scope };
    context.build.graph.pieces.push({ node, variable: { ...described, expression, piece } });
  });
  return true;
}

/** The fields of a location that say which copy of a variable is meant. */
function scopeText(location: IrMetadataNode | undefined): string | undefined {
  const texts = ["scope", "inlinedAt"].map((name) => {
    const field = location?.fields.get(name);
    return typeof field === "object" && field.kind === "node" && field.id !== undefined
      ? `${name}: !${field.id}`
      : undefined;
  });
  return texts[0] && texts.filter((each) => each !== undefined).join(", ");
}
