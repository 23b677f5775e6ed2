/**
 * An instruction that needs a scalar, such as a buffer's descriptor or the address of a callee, but is given
 * a divergent value, goes in a loop. Each round serves the first lane and all that have the same value.
 */
import type { AmdgpuOpcode, AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { Builder } from "../graph/builder.ts";
import { handOverExit } from "../graph/edges.ts";
import { allNodesOf, type Block, type Node } from "../graph/node.ts";
import { DWORD } from "../graph/operations.ts";
import { isScalarClass } from "../mir.ts";
import type { Loops } from "./layout.ts";
import { differsIn } from "./uniformity.ts";

const MEMORY_KINDS = ["MUBUF", "MTBUF", "MIMG", "VIMAGE", "VSAMPLE", "SMEM"] as const;

const scalarOperands = new WeakMap<AmdgpuOpcode, readonly boolean[]>();

/** For each explicit use, whether the instruction must be repeated for each of its values. */
function operandsToRepeat(target: AmdgpuTarget, opcode: AmdgpuOpcode): readonly boolean[] {
  let known = scalarOperands.get(opcode);
  if (!known) {
    const repeats = opcode.isCall || MEMORY_KINDS.some((kind) => opcode.is(kind));
    const uses = repeats ? opcode.operands.slice(opcode.defCount) : [];
    known = uses.map((each) => each.class !== undefined && isScalarClass(target, each.class));
    scalarOperands.set(opcode, known);
  }
  return known;
}

interface Waterfall {
  readonly node: Node;
  /** The inputs that must be made uniform. */
  readonly places: readonly number[];
}

function waterfallsIn(target: AmdgpuTarget, block: Block, loops: Loops): Waterfall[] {
  const found: Waterfall[] = [];
  for (let at = 0; at < block.nodes.length; at++) {
    const node = block.nodes[at];
    if (!node.machine) continue;
    const repeats = operandsToRepeat(target, target.describe(node.machine.opcode));
    if (repeats.length === 0 || !node.inputs.some((input) => differsIn(block, input, loops))) continue;
    const ofInputs = node.machine.operands.flatMap((each, slot) =>
      each === undefined ? [repeats[slot]] : [],
    );
    const places = [...ofInputs.keys()].filter(
      (place) => ofInputs[place] && differsIn(block, node.inputs[place], loops),
    );
    if (places.length > 0) found.push({ node, places });
  }
  return found;
}

/** Says whether it added any. */
export function addWaterfalls(build: Builder, loops: Loops): boolean {
  const { graph, target } = build;
  const { length } = graph.blocks;
  /** What stands for each value of a loop's body outside that body. */
  const results = new Map<Node, Node>();
  for (const block of graph.blocks.slice()) {
    // From the last, so that what is left to do stays in this block.
    for (const waterfall of waterfallsIn(target, block, loops).reverse())
      surround(build, block, waterfall, results);
  }
  if (results.size === 0) return graph.blocks.length > length;
  for (const block of graph.blocks) {
    for (const user of allNodesOf(block)) {
      user.inputs = user.inputs.map((input) => {
        const result = results.get(input);
        return result && result !== user && input.block !== block ? result : input;
      });
    }
  }
  return true;
}

/** The nodes that go in the loop: the instruction with its results, and for a call the setting up of its stack. */
function extentOf(nodes: readonly Node[], { node }: Waterfall): [start: number, end: number] {
  let start = nodes.lastIndexOf(node);
  let end = start + 1;
  if (node.machine?.opcode === "SI_CALL") {
    while (nodes[start].machine?.opcode !== "ADJCALLSTACKUP") start--;
    while (nodes[end - 1].machine?.opcode !== "ADJCALLSTACKDOWN") end++;
  }
  while (nodes.at(end)?.op === "result") end++;
  return [start, end];
}

function surround(build: Builder, block: Block, waterfall: Waterfall, results: Map<Node, Node>): void {
  const { graph } = build;
  const { node, places } = waterfall;
  const [start, end] = extentOf(block.nodes, waterfall);
  const [header, body, latch, after] = Array.from({ length: 4 }, () => graph.addBlock());
  handOverExit(block, after);
  after.nodes = block.nodes.splice(end);
  for (const each of after.nodes) each.block = after;
  body.nodes = block.nodes.splice(start);
  for (const each of body.nodes) each.block = body;
  build.origin = node.origin;
  build.block = block;
  build.jump(header);

  build.block = header;
  let isServed = build.boolean(true);
  for (const place of places) {
    const wanted = node.inputs[place];
    const dwords = Array.from({ length: wanted.bits / DWORD }, (_, dword) => {
      const own = build.part(wanted, dword);
      if (own.op === "constant") return own;
      return build.readFirstLane(own);
    });
    // One instruction compares an aligned pair of dwords.
    for (let dword = 0; dword < dwords.length; dword += 2) {
      const firsts = dwords.slice(dword, dword + 2).filter(({ op }) => op !== "constant");
      if (firsts.length === 0) continue;
      const own = build.part(wanted, dwords.indexOf(firsts[0], dword), firsts.length);
      const isSame = build.op("eq", firsts.length === 1 ? "i32" : "i64", [build.pack(firsts), own]);
      isServed = build.op("and", "bool", [isServed, isSame]);
    }
    node.inputs[place] = build.pack(dwords);
  }
  build.branch(isServed, body, latch);
  build.block = body;
  build.jump(latch);
  for (const each of body.nodes) {
    if (each.bits === 0) continue;
    const phi = build.phi(latch, each.bits);
    phi.inputs = [build.undefined(each.bits), each];
    results.set(each, phi);
  }
  build.block = latch;
  build.branch(isServed, after, header);
}
