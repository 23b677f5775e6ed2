/** The ways out of a function. */
import { isEntryPoint } from "@wavesmith/amdgpu-machine";
import { unsupported } from "@wavesmith/diagnostics";
import type { Builder } from "../graph/builder.ts";
import type { Graph } from "../graph/graph.ts";
import type { Block, Node } from "../graph/node.ts";
import { makeJump, mergeValues } from "../graph/edges.ts";
import { doomedBlocks } from "./failures.ts";

/** The blocks that return, and those that are never left but are not doomed. */
export function exitsOf(graph: Graph, doomed: ReadonlySet<Block> = doomedBlocks(graph)): Block[] {
  const opcode = isEntryPoint(graph.fn) ? "S_ENDPGM" : "SI_RETURN";
  return graph.blocks.filter(
    (block) =>
      (block.exit?.op === "unreachable" && !doomed.has(block)) || block.exit?.machine?.opcode === opcode,
  );
}

/** Whether the block does nothing but end the wave, so that it does not matter which lanes are on. */
export function onlyEndsWave({ nodes, exit }: Block): boolean {
  return nodes.length === 0 && exit?.machine?.opcode === "S_ENDPGM";
}

/** Leads all exits to one new block, so that no lane leaves the function while others wait. */
export function unifyExits(build: Builder): void {
  const { graph } = build;
  const exits = exitsOf(graph);
  const shared = (exits.find(({ exit }) => exit?.machine) ?? exits.at(0))?.exit;
  if (!shared) return;
  const last = graph.addBlock();
  shared.inputs = shared.inputs.map(({ bits }, at) =>
    mergeValues(
      build,
      last,
      exits.map(({ exit }) => exit?.inputs.at(at) ?? build.undefined(bits)),
    ),
  );
  for (const block of exits) {
    makeJump(build, block);
    block.successors = [last];
  }
  shared.block = last;
  last.exit = shared;
  last.predecessors = exits;
}

/** Turns each call that is marked as a tail call into a jump, if nothing is left to do after it. */
export function makeTailCalls(build: Builder): void {
  const { graph } = build;
  if (!graph.fn.frame.hasCalls) return;
  let { hasTailCall } = graph.fn.frame;
  let hasCalls = false;
  for (const block of graph.blocks) {
    for (const node of block.nodes.filter((each) => each.machine?.opcode === "SI_CALL")) {
      if (node.machine?.tail && jumpTo(block, node)) hasTailCall = true;
      else if (node.machine?.tail === "required") {
        const message = "a 'musttail' call cannot be made where the lanes of a wave may go different ways";
        throw unsupported({ message, location: node.origin ?? { line: graph.fn.line } });
      } else hasCalls = true;
    }
  }
  const adjustsStack = hasCalls || graph.fn.stack.some(({ type }) => type === "variable-sized");
  graph.fn = { ...graph.fn, frame: { ...graph.fn.frame, hasCalls, hasTailCall, adjustsStack } };
}

function jumpTo(block: Block, call: Node): boolean {
  const { nodes, exit } = block;
  const { machine } = call;
  const at = nodes.indexOf(call);
  const isResult = (node: Node): boolean =>
    node === call || (node.op === "result" && node.inputs[0] === call);
  const isLast = nodes
    .slice(at)
    .every((each) => isResult(each) || each.machine?.opcode === "ADJCALLSTACKDOWN");
  if (!machine || !isLast || exit?.machine?.opcode !== "SI_RETURN" || !exit.inputs.every(isResult))
    return false;
  const start = nodes.findLastIndex((each) => each.machine?.opcode === "ADJCALLSTACKUP");
  block.nodes = nodes.slice(0, at).toSpliced(start, 1);
  const stackChange = 0;
  call.bits = 0;
  call.machine = {
    opcode: "SI_TCRETURN",
    operands: [...machine.operands, stackChange],
    reads: machine.reads,
    extra: machine.extra,
    results: [],
  };
  block.exit = call;
  return true;
}
