/**
 * Booleans at the places where lanes meet. A boolean is one scalar for the whole wave, so it cannot be copied
 * lane by lane. Instead each edge adds its own lanes' bits to a mask, as the wave passes the edge's source.
 * A lane takes at most one edge to a block in each round, so no bit is ever written twice.
 */
import type { Block, Node } from "../graph/node.ts";
import { BOOL } from "../graph/operations.ts";
import { contains, type Loops } from "./layout.ts";
import type { Plan, EdgeBundle } from "./regions.ts";
import type { WaveCode } from "./wave-code.ts";

/** An edge as the graph had it before flow blocks were added. */
export interface Edge {
  readonly source: Block;
  /** The lanes that take it are those for which this has the value `when`; all, if there is none. */
  readonly condition: Node | undefined;
  readonly when: boolean;
}

interface Input {
  readonly edge: Edge;
  readonly value: Node;
}

export interface BooleanPhi {
  readonly phi: Node;
  readonly block: Block;
  readonly inputs: readonly Input[];
}

export function edgeBetween(source: Block, target: Block): Edge {
  const condition = source.exit?.op === "branch" ? source.exit.inputs[0] : undefined;
  return { source, condition, when: source.successors[0] === target };
}

/** Takes those boolean phis out of the graph that a plain phi would get wrong. */
export function takeBooleanPhis(blocks: readonly Block[], { joiningPhis }: Plan, loops: Loops): BooleanPhi[] {
  const taken: BooleanPhi[] = [];
  for (const block of blocks) {
    if (block.phis.length === 0 || loops.of(block)?.header === block) continue;
    const endsLoop = block.predecessors.some((from) => loops.leftDivergently(from, block));
    block.phis = block.phis.filter((phi) => {
      if (phi.bits !== BOOL || !(joiningPhis.has(phi) || (endsLoop && phi.divergent))) return true;
      const inputs = phi.inputs.map((value, place) => ({
        edge: edgeBetween(block.predecessors[place], block),
        value,
      }));
      taken.push({ phi, block, inputs });
      return false;
    });
  }
  return taken;
}

/** Makes each phi's node a read of its mask, so that its users need no change. */
export function lowerBooleanPhi(code: WaveCode, { phi, block, inputs }: BooleanPhi): void {
  const count = (bit: number): number =>
    inputs.filter(({ value }) => value.op === "constant" && value.value === bit).length;
  const variable = collect(code, block, inputs, count(-1) > count(0));
  code.atStart(block, () => {
    phi.op = "readVariable";
    phi.value = variable;
    phi.inputs = [];
    block.nodes.push(phi);
  });
}

/** The mask, at the end of a flow block, of the lanes that have come by any of these edges. */
export function lanesFrom(code: WaveCode, edges: readonly Edge[], reader: Block): Node {
  const [{ source, condition, when }] = edges;
  if (edges.length === 1 && condition && seesAllLanes(code, source, reader)) {
    code.moveTo(reader);
    return when ? condition : code.not(condition);
  }
  const value = code.build.boolean(true);
  const inputs = edges.map((edge) => ({ edge, value }));
  const variable = collect(code, reader, inputs, false);
  code.moveTo(reader);
  return code.read(variable);
}

/** The edges of the graph that a bundle stands for. */
export function leavesOf(bundle: EdgeBundle): EdgeBundle[] {
  const leaves: EdgeBundle[] = [];
  const pending = [bundle];
  for (let each = pending.pop(); each; each = pending.pop()) {
    if (each.parts.length === 0) leaves.push(each);
    for (const part of each.parts) pending.push(part);
  }
  return leaves;
}

/** Whether each lane that is on in the reader was on when the wave last passed the source. */
function seesAllLanes({ tree, loops }: WaveCode, source: Block, reader: Block): boolean {
  const loop = loops.of(source);
  return tree.dominates(source.index, reader.index) && (!loop || contains(loop, reader));
}

/** A mask that starts as `usual` in every lane, and in which each edge changes the bits of its lanes that differ. */
function collect(code: WaveCode, reader: Block, inputs: readonly Input[], usual: boolean): number {
  const variable = code.addMask(reader, usual);
  for (const { edge, value } of inputs) {
    if (value.op === "undefined" || (value.op === "constant" && (value.value !== 0) === usual)) continue;
    const { source, condition, when } = edge;
    code.moveTo(source);
    let lanes = seesAllLanes(code, source, reader) ? code.build.boolean(true) : code.activeLanes();
    if (condition) lanes = code.logic("and", when ? condition : code.not(condition), lanes);
    const change = usual ? code.logic("or", value, code.not(lanes)) : code.logic("and", value, lanes);
    code.build.writeVariable(variable, code.logic(usual ? "and" : "or", code.read(variable), change));
  }
  return variable;
}
