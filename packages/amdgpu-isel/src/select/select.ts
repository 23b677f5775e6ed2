/**
 * Turns the graph into SSA MIR.
 *
 * Blocks and nodes are taken last to first, and a node is selected only if it has an effect or a
 * later instruction has asked for its register. So a rule that folds a node into its user just does
 * not ask for it, and the largest pattern wins.
 */
import type { AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import {
  physical,
  type Block as MachineBlock,
  type FunctionLiveIn,
  type Instruction,
  type Operand,
} from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import { removeDeadNodes } from "../graph/dead-nodes.ts";
import { edgePlaces } from "../graph/edges.ts";
import type { Graph } from "../graph/graph.ts";
import { hasEffect, NO_REGISTER, registerOf, type Block, type Node } from "../graph/node.ts";
import { defOf } from "../mir.ts";
import { assignBanks } from "./banks.ts";
import { blockOperand, selectBranch, selectSelect } from "./conditions.ts";
import { attachPieces, describeVariables, markArrival } from "./debug-values.ts";
import { selectExtract, selectInsert } from "./indexing.ts";
import { selectMachine } from "./machine.ts";
import { selectAccess } from "./memory/accesses.ts";
import { selectArithmetic } from "./patterns/arithmetic.ts";
import { selectFromTable } from "./patterns/byte-tables.ts";
import { readBackInvariants } from "./read-backs.ts";
import { withoutRepeatedComparisons } from "./repeated-comparisons.ts";
import { Selection } from "./selection.ts";

/** An input of the function that is used, and where it comes. */
interface Arrival {
  readonly node: Node;
  readonly register: PhysicalRegister;
}

/** Control flow must have been lowered, so that no node is dead. */
export function selectInstructions(graph: Graph): AmdgpuFunction {
  assignBanks(graph);
  if (readBackInvariants(graph)) {
    removeDeadNodes(graph);
    for (const { phis, nodes } of graph.blocks) for (const node of [...phis, ...nodes]) node.inVgpr = false;
    assignBanks(graph);
  }
  attachPieces(graph);
  const selection = new Selection(graph);
  const phiOperands = new Map<Node, Operand[]>();
  for (const { phis } of graph.blocks) {
    for (const phi of phis) phiOperands.set(phi, [defOf(selection.registers.of(phi))]);
  }
  const places = edgePlaces(graph.blocks);
  const bodies = graph.blocks
    .toReversed()
    .map((block) => selectBlock(selection, block, places[block.index], phiOperands))
    .reverse();

  const arrivals = [...graph.placeless.values()].flatMap((node): Arrival[] => {
    const register = registerOf(node);
    return register && node.op === "liveIn" && node.register !== NO_REGISTER ? [{ node, register }] : [];
  });
  const liveIns = arrivals.map(({ node, register }): FunctionLiveIn => ({
    register,
    virtual: node.register,
  }));
  const blocks = Array.from(graph.blocks, (block): MachineBlock => {
    const isEntry = block.index === 0;
    const opening = selection.out.capture(() => {
      if (isEntry) copyArguments(selection, arrivals);
      writePhis(selection, block, phiOperands);
    });
    return {
      id: block.index,
      irBlock: block.irBlock,
      attributes: undefined,
      successors: Array.from(block.successors, ({ index }) => ({ block: index, probability: undefined })),
      liveIns: isEntry ? Array.from(liveIns, ({ register }) => ({ register, partMask: undefined })) : [],
      instructions: opening.concat(bodies[block.index]),
      line: 0,
    };
  });
  return { ...graph.fn, blocks, liveIns, virtualRegisters: selection.registers.list };
}

/** `places` says where the block stands among the predecessors of each of its successors. */
function selectBlock(
  selection: Selection,
  block: Block,
  places: readonly number[],
  phiOperands: Map<Node, Operand[]>,
): Instruction[] {
  const { out, values, build } = selection;
  values.block = build.block = block;
  if (block.exit?.uses) selection.registers.of(block.exit);
  if (block.exit) selectGroup(selection, block.exit);
  const exitLength = out.length;
  block.successors.forEach(({ phis }, way) => {
    passToPhis(selection, phis, places[way], phiOperands);
  });
  out.endGroup();
  let scalarSelects = 0;
  // Rules add nodes at the end of the list, so those are taken next.
  for (let node = block.nodes.pop(); node; node = block.nodes.pop()) {
    const isWanted = node.register !== NO_REGISTER || hasEffect(node);
    if (isWanted || (node.machine && selection.laterResults.has(node))) selectGroup(selection, node);
    if (node.op === "select" && !node.inVgpr) scalarSelects++;
  }
  const instructions = out.endBlock(values.takeShared(), exitLength);
  return scalarSelects > 1 ? withoutRepeatedComparisons(instructions) : instructions;
}

function passToPhis(
  { registers, values, out }: Selection,
  phis: readonly Node[],
  place: number,
  phiOperands: Map<Node, Operand[]>,
): void {
  for (const phi of phis) {
    out.locate(phi.origin);
    const input = phi.inputs[place];
    const operand = registers.isInAgprs(phi) ? values.inAgprs(input) : values.unshared(input, phi.inVgpr);
    phiOperands.get(phi)?.push(operand, blockOperand(values.block));
  }
}

function writePhis(selection: Selection, { phis }: Block, phiOperands: Map<Node, Operand[]>): void {
  for (const phi of phis) {
    selection.out.locate(phi.origin);
    selection.out.emitNamed("PHI", phiOperands.get(phi) ?? []);
  }
  for (const phi of phis) describeVariables(selection, phi);
}

function copyArguments(selection: Selection, arrivals: readonly Arrival[]): void {
  for (const { node, register } of arrivals) markArrival(selection, node, register);
  selection.out.locate(undefined);
  for (const { node, register } of arrivals)
    selection.out.emitNamed("COPY", [defOf(node.register), physical(register)]);
  for (const { node } of arrivals) describeVariables(selection, node);
}

function selectGroup(selection: Selection, node: Node): void {
  selection.build.origin = node.origin;
  selection.out.locate(node.origin);
  selectNode(selection, node);
  if (node.variables && node.register !== NO_REGISTER) describeVariables(selection, node);
  selection.out.endGroup();
}

function selectNode(selection: Selection, node: Node): void {
  const { values, out, target } = selection;
  switch (node.op) {
    case "pack":
      values.sequence(defOf(node.register), node.inputs, node.inVgpr);
      break;
    case "perLane":
      values.move(defOf(node.register), node.inputs[0], node.inVgpr);
      break;
    case "activeLanes":
      out.emitNamed("COPY", [defOf(node.register), physical(target.exec)]);
      break;
    case "select":
      if (!selectFromTable(selection, node)) selectSelect(selection, node);
      break;
    case "extract":
      selectExtract(selection, node);
      break;
    case "insert":
      selectInsert(selection, node);
      break;
    case "load":
    case "store":
    case "atomic":
      selectAccess(selection, node);
      break;
    case "result": {
      const results = selection.laterResults.get(node.inputs[0]) ?? [];
      results[node.value] = node;
      selection.laterResults.set(node.inputs[0], results);
      break;
    }
    case "machine":
      selectMachine(selection, node);
      break;
    case "jump":
    case "branch":
    case "branchIfAny":
    case "unreachable":
      selectBranch(selection, node);
      break;
    default:
      selectArithmetic(selection, node);
  }
}
