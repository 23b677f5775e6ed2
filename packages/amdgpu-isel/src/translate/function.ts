/**
 * One function's body, as a graph.
 *
 * Blocks are taken in reverse postorder, so every operand is known when it is needed, those of phis apart. Each block
 * leaves what it gives its successors' phis in a table, and the phis get their inputs last, when the edges are known:
 * one IR block may have become several, and a `switch` may reach a successor from more than one of them.
 */
import { isEntryPoint, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { IrBlock, IrBody, IrInstruction, IrValue, ParsedFunction } from "@wavesmith/llvm-ir";
import { FunctionAbi } from "../abi/function.ts";
import { withInfo } from "../abi/machine-function.ts";
import type { Graph } from "../graph/graph.ts";
import type { Block, Node } from "../graph/node.ts";
import { DWORD } from "../graph/operations.ts";
import { fromBits, toBits } from "./bits.ts";
import { translateCall } from "./calls.ts";
import { compute } from "./computations.ts";
import { translateConstant } from "./constants.ts";
import { Context, type ModuleContext, type Value } from "./context.ts";
import { describeValue, metadataText, notePieces } from "./debug-info.ts";
import { translateLoad, translateStore } from "./memory/accesses.ts";
import { placeAllocas, translateDynamicAlloca } from "./memory/allocas.ts";
import { translateAtomicUpdate, translateCompareExchange, translateFence } from "./memory/atomics.ts";
import { hasScopes, noteScopes } from "./memory/scopes.ts";
import { Provenance } from "./memory/provenance.ts";
import { modeChanges } from "./mode-changes.ts";
import { hasDwordPhis } from "./packed-vectors.ts";
import { refuseQuadArithmetic } from "./quads.ts";
import { lowerSwitch } from "./switches.ts";
import { expandDeferred } from "./wave/deferred.ts";

const EFFECTS = new Map<string, (context: Context, instruction: IrInstruction) => Value>([
  ["load", translateLoad],
  ["store", translateStore],
  ["alloca", translateDynamicAlloca],
  ["fence", translateFence],
  ["atomicrmw", translateAtomicUpdate],
  ["cmpxchg", translateCompareExchange],
]);

export function translateFunction(
  module: ModuleContext,
  fn: ParsedFunction,
  body: IrBody,
  target: AmdgpuTarget,
): Graph {
  for (const type of [fn.type.result, ...fn.type.parameters]) module.shapes.require(type, fn.location);
  const abi = new FunctionAbi({
    ir: fn,
    module: module.ir,
    target,
    hasVariadicCalls: module.hasVariadicCalls,
  });
  const { graph } = abi;
  locateArgumentLoads(graph, body);
  const changes = modeChanges(module.ir, fn, body);
  graph.changesMode = changes !== "none";
  graph.changesOnlyOverflow = changes === "overflow";
  if (isEntryPoint(graph.fn)) graph.fn = withInfo(graph.fn, module.lds.needsOf(fn));
  const context = new Context(module, fn, body, abi, new Provenance(module.ir, fn, body), translateConstant);
  placeAllocas(context, body);
  new BodyTranslator(context, body).translate();
  if (fn.metadata.has("dbg")) notePieces(context, body);
  abi.builder.origin = undefined;
  abi.finish();
  expandDeferred(abi.builder, context.deferred, (location) => (context.location = location));
  return graph;
}

/**
 * A kernel's first statement often needs no code, as when it reads a work-item's id. The loads of the arguments
 * take its place in the line table, so that a breakpoint on it has an address.
 */
function locateArgumentLoads({ fn, blocks }: Graph, body: IrBody): void {
  const first = isEntryPoint(fn) && body.blocks[0].instructions.find(({ debugLocation }) => debugLocation);
  if (!first) return;
  const origin = {
    line: fn.line,
    column: 0,
    name: undefined,
    debugLocation: metadataText(first.debugLocation),
  };
  for (const node of blocks[0].nodes) if (node.op === "load") node.origin = origin;
}

/** What one block gives the phis of one successor, in their order. */
type Edge = Map<number, IrValue[]>;

class BodyTranslator {
  /** The first graph block of each IR block that can be reached. */
  private readonly starts: Block[] = [];
  /** For each graph block, the IR block that it is part of. */
  private readonly owners: number[] = [];
  /** By predecessor, then by successor. */
  private readonly edges: (Edge | undefined)[];
  /** By successor, then by predecessor. */
  private readonly phiInputs: (Map<number, Node[]> | undefined)[];

  constructor(
    private readonly context: Context,
    private readonly body: IrBody,
  ) {
    this.edges = body.blocks.map(() => undefined);
    this.phiInputs = body.blocks.map(() => undefined);
  }

  translate(): void {
    const { body, starts, owners } = this;
    const { build } = this.context;
    const { graph } = build;
    for (const index of body.order) {
      const start = index === 0 ? build.block : graph.addBlock();
      const { name } = body.blocks[index];
      if (!/^\d+$/.test(name)) start.irBlock = name;
      starts[index] = start;
      owners[start.index] = index;
      this.collectEdges(body.blocks[index]);
    }
    for (const index of body.order) {
      build.block = starts[index];
      this.translateBlock(body.blocks[index]);
      while (owners.length < graph.blocks.length) owners.push(index);
    }
    for (const index of body.order) this.completePhis(index);
  }

  private collectEdges({ index, instructions }: IrBlock): void {
    for (let place = 0; instructions[place].opcode === "phi"; place++) {
      const { operands, targets } = instructions[place];
      targets.forEach((from, operand) => {
        const edge = (this.edges[from] ??= new Map<number, IrValue[]>());
        const values = edge.get(index) ?? [];
        values[place] = operands[operand];
        edge.set(index, values);
      });
    }
  }

  private translateBlock({ index, instructions }: IrBlock): void {
    const { context } = this;
    const last = instructions.length - 1;
    for (let place = 0; place < last; place++) {
      const instruction = instructions[place];
      if (context.values[instruction.id]) continue;
      const { block } = context.build;
      const earlier = block.nodes.length;
      const value = this.translateOrStandIn(instruction, instructions[place + 1]);
      if (hasScopes(instruction)) noteScopes(this.body, instruction, block.nodes.slice(earlier));
      if (!value) return;
      context.values[instruction.id] = value;
    }
    this.enter(instructions[last]);
    this.leavePhiInputs(index);
    this.translateTerminator(instructions[last]);
  }

  /** A refused instruction gives an undefined value, so that the refusals after it are found too. */
  private translateOrStandIn(instruction: IrInstruction, next: IrInstruction): Value | undefined {
    const { context } = this;
    try {
      this.enter(instruction);
      context.shape(instruction.type);
      refuseQuadArithmetic(context, instruction);
      return instruction.opcode === "call"
        ? translateCall(context, instruction, next)
        : this.translateInstruction(instruction);
    } catch (error) {
      context.module.refusals.add(error);
      return context.undefined(instruction.type);
    }
  }

  private enter(instruction: IrInstruction): void {
    const { context } = this;
    const { line, column, name, debugRecords } = instruction;
    context.location = instruction;
    context.module.annotations.instruction(instruction);
    context.build.origin = { line, column, name, debugLocation: metadataText(instruction.debugLocation) };
    if (debugRecords.length > 0) for (const record of debugRecords) describeValue(context, record);
  }

  private translateInstruction(instruction: IrInstruction): Value {
    const { context } = this;
    if (instruction.opcode === "phi") return this.translatePhi(instruction);
    const value = compute(context, instruction) ?? EFFECTS.get(instruction.opcode)?.(context, instruction);
    if (!value) throw context.unsupported(`the instruction '${instruction.opcode}'`);
    return value;
  }

  private translatePhi({ type }: IrInstruction): Value {
    const { context } = this;
    const { build } = context;
    if (!hasDwordPhis(context, type))
      return context.shape(type).widths.map((bits) => build.phi(build.block, bits));
    const field = context.field(type);
    const length = Math.ceil((field.bits * field.length) / DWORD);
    return fromBits(
      build,
      Array.from({ length }, () => build.phi(build.block, DWORD)),
      field,
    );
  }

  private leavePhiInputs(from: number): void {
    const { context } = this;
    for (const [to, values] of this.edges[from] ?? []) {
      const inputs: Node[] = [];
      for (const value of values) {
        const nodes = context.value(value);
        for (const node of hasDwordPhis(context, value.type)
          ? toBits(context.build, nodes, context.field(value.type))
          : nodes)
          inputs.push(node);
      }
      (this.phiInputs[to] ??= new Map<number, Node[]>()).set(from, inputs);
    }
  }

  private completePhis(index: number): void {
    const { phis, predecessors } = this.starts[index];
    for (const predecessor of predecessors) {
      this.phiInputs[index]
        ?.get(this.owners[predecessor.index])
        ?.forEach((input, place) => phis[place].inputs.push(input));
    }
  }

  private translateTerminator(instruction: IrInstruction): void {
    const { context } = this;
    const { build } = context;
    const { opcode, operands } = instruction;
    const targets = instruction.targets.map((index) => this.starts[index]);
    if (opcode === "ret") context.abi.return(operands.length > 0 ? context.value(operands[0]) : []);
    else if (opcode === "unreachable") build.unreachable();
    else if (opcode === "switch") {
      const isExhaustive = this.body.blocks[instruction.targets[0]].instructions[0].opcode === "unreachable";
      lowerSwitch(context, instruction, targets.slice(1), isExhaustive ? undefined : targets[0]);
    } else if (opcode !== "br") throw context.unsupported(`the instruction '${opcode}'`);
    else if (operands.length === 0) build.jump(targets[0]);
    else {
      const condition = context.node(operands[0]);
      build.branch(condition.op === "undefined" ? build.boolean(false) : condition, targets[0], targets[1]);
    }
  }
}
