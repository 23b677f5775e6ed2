/**
 * Booleans, selects and branches.
 *
 * In a register, a boolean is always a lane mask. SCC is never kept: a scalar comparison is done
 * again, straight before each branch, or run of selects, that reads it.
 */
import { physical, RegisterFlag, type Operand } from "@wavesmith/mir-core";
import { signedBits, unsignedBits } from "../graph/known-bits.ts";
import { constantOf, isConstant, isOneBit, negated } from "../graph/match.ts";
import type { Block, Node } from "../graph/node.ts";
import {
  COMPARISONS,
  DWORD,
  HALF,
  isPredicate,
  LOW_HALF,
  UNSIGNED_FORM,
  type Operation,
  type Predicate,
} from "../graph/operations.ts";
import { withBits } from "../graph/simplify/demanded.ts";
import type { Selection } from "./selection.ts";
import type { Argument } from "./writing/writer.ts";

const KEEPS_SCC = { keepsScc: true } as const;
/** How many nodes back to look for a copy of exec. */
const MAX_EXEC_DISTANCE = 64;

const LOGIC: Partial<Record<Operation, { plain: string; negatedInput: string; negatedResult: string }>> = {
  and: { plain: "S_AND", negatedInput: "S_ANDN2", negatedResult: "S_NAND" },
  or: { plain: "S_OR", negatedInput: "S_ORN2", negatedResult: "S_NOR" },
  xor: { plain: "S_XOR", negatedInput: "S_XNOR", negatedResult: "S_XNOR" },
};

function forWave({ target }: Selection, name: string): string {
  return `${name}_B${target.waveSize}`;
}

/** Tells whether it has selected the node. A comparison on the vector unit is left to its rule. */
export function selectBoolean(selection: Selection, node: Node): boolean {
  if (node.type === "bool") selectLogic(selection, node, node);
  else if (node.isWholeMask) {
    compareScalars(selection, node);
    selection.write(forWave(selection, "S_CSELECT"), node, [-1, 0]);
  } else if (isPredicate(node.op)) {
    // The short form wants its scalar first.
    const isSwapped = !node.inputs[1].inVgpr && node.inputs[0].inVgpr;
    const predicate = isSwapped ? COMPARISONS[node.op].swapped : node.op;
    const inputs = isSwapped ? node.inputs.toReversed() : node.inputs;
    if (node.type === "i32" && compareHalves(selection, node, predicate, inputs)) return true;
    const { vector } = selection.rules.choose(predicate, node.type);
    if (!vector) return false;
    selection.writer.write(vector, [node], inputs, { type: node.type });
  } else return false;
  return true;
}

/** Where SDWA cannot extend a half as it reads it, a 16-bit comparison needs no extension. */
function compareHalves(
  selection: Selection,
  node: Node,
  predicate: Predicate,
  inputs: readonly Node[],
): boolean {
  const isExtension = (each: Node): boolean =>
    each.inVgpr && each.uses === 1 && each.block === node.block && withBits(each, LOW_HALF) !== each;
  if (!inputs.some(isExtension) || selection.target.has("sdwa-scalar")) return false;
  const areUnsigned = inputs.every((each) => unsignedBits(each) <= HALF);
  if (!areUnsigned && !inputs.every((each) => signedBits(each) <= HALF)) return false;
  const opcode = selection.rules.forHalves(areUnsigned ? (UNSIGNED_FORM[predicate] ?? predicate) : predicate);
  const halves = inputs.map((each) => (isExtension(each) ? withBits(each, LOW_HALF) : each));
  if (opcode) selection.writer.write(opcode, [node], halves);
  return opcode !== undefined;
}

/** With no `result`, it is done for the SCC that it sets. */
function selectLogic(selection: Selection, node: Node, result: Node | undefined): void {
  const write = (name: string | undefined, sources: readonly Argument[]): void => {
    selection.write(forWave(selection, name ?? ""), result, sources, result ? undefined : KEEPS_SCC);
  };
  const opposite = negated(node);
  if (opposite && result && isPredicate(opposite.op) && selection.absorbs(node, opposite)) {
    selection.alias(
      result,
      selection.build.op(COMPARISONS[opposite.op].inverse, opposite.type, [...opposite.inputs]),
    );
  } else if (opposite?.type === "bool" && selection.absorbs(node, opposite)) {
    write(LOGIC[opposite.op]?.negatedResult, opposite.inputs);
  } else {
    const side = node.inputs.findLastIndex((each) => negated(each) && each.block === node.block);
    const inputs = side < 0 ? node.inputs : [node.inputs[1 - side], node.inputs[side].inputs[0]];
    const sources = inputs.map((each) =>
      isExecNow(selection, each) ? physical(selection.target.exec) : each,
    );
    write(side < 0 ? LOGIC[node.op]?.plain : LOGIC[node.op]?.negatedInput, sources);
  }
}

/** Whether a node is a copy of exec, and nothing since can have changed that. */
function isExecNow({ values }: Selection, node: Node): boolean {
  if (node.op !== "activeLanes") return false;
  const before = values.block.nodes.slice(-MAX_EXEC_DISTANCE);
  return before.findLast((each) => each === node || (each.machine && each.effect !== "none")) === node;
}

function compareScalars(selection: Selection, node: Node): void {
  const [left, right] = node.inputs;
  const mask =
    isConstant(right, 0) && (node.op === "eq" || node.op === "ne") ? constantOf(left, "and") : undefined;
  if (mask !== undefined && isOneBit(mask) && left.uses === 1) {
    const name = node.op === "eq" ? "S_BITCMP0_B32" : "S_BITCMP1_B32";
    selection.write(name, undefined, [left.inputs[0], DWORD - 1 - Math.clz32(mask)], KEEPS_SCC);
    return;
  }
  const opcode =
    selection.rules.choose(node.op, node.type).scalar ?? selection.refuse(`cannot compare ${node.type}`);
  selection.writer.write(opcode, [], node.inputs, { type: node.type, keepsScc: true });
}

/** Sets SCC to a uniform boolean. */
function setScc(selection: Selection, condition: Node): void {
  const isHere = condition.block === selection.values.block;
  if (!condition.isWholeMask)
    selection.write(
      forWave(selection, "S_AND"),
      undefined,
      [condition, physical(selection.target.exec)],
      KEEPS_SCC,
    );
  else if (isPredicate(condition.op) && condition.effect === "none" && (isHere || condition.uses === 1))
    compareScalars(selection, condition);
  else if (condition.type === "bool" && isHere && condition.uses === 1)
    selectLogic(selection, condition, undefined);
  else selection.write(forWave(selection, "S_AND"), undefined, [condition, condition], KEEPS_SCC);
}

export function selectSelect(selection: Selection, node: Node): void {
  const [condition, ifTrue, ifFalse] = node.inputs;
  if (node.inVgpr)
    selection.write("V_CNDMASK_B32", node, [ifFalse, ifTrue, condition], { type: "f32", typedSources: 2 });
  else {
    setScc(selection, condition);
    selection.write("S_CSELECT_B32", node, [ifTrue, ifFalse]);
  }
}

export function blockOperand({ index }: Block): Operand {
  return { kind: "block", block: index };
}

export function selectBranch(selection: Selection, exit: Node): void {
  const { out, target, values } = selection;
  const { successors } = values.block;
  if (exit.op === "branch" || exit.op === "branchIfAny") {
    const opposite = exit.op === "branch" || !exit.divergent ? negated(exit.inputs[0]) : undefined;
    const condition = opposite ?? exit.inputs[0];
    const [ifTrue, ifFalse] = opposite ? successors.toReversed() : successors;
    // A comparison clears the bits of the inactive lanes, so its mask can be tested as it is.
    const isFreshMask =
      !condition.isWholeMask && isPredicate(condition.op) && condition.block === values.block;
    if (isFreshMask) out.emitNamed("COPY", [physical(target.vcc, RegisterFlag.Def), values.use(condition)]);
    else setScc(selection, condition);
    out.emitNamed(isFreshMask ? "S_CBRANCH_VCCNZ" : "S_CBRANCH_SCC1", [blockOperand(ifTrue)]);
    out.emitNamed("S_BRANCH", [blockOperand(ifFalse)]);
  } else if (exit.op === "jump") out.emitNamed("S_BRANCH", [blockOperand(successors[0])]);
}
