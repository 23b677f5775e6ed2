/** The graph as text, for tests and for finding faults. */
import type { Graph } from "../../src/graph/graph.ts";
import { resolve, type Block, type Node } from "../../src/graph/node.ts";

export function printGraph({ blocks }: Graph): string {
  return blocks.map(printBlock).join("");
}

function printBlock({ index, predecessors, successors, phis, nodes, exit }: Block): string {
  const list = (blocks: Block[]): string => blocks.map((each) => `b${each.index}`).join(" ");
  const lines = [...phis, ...nodes].filter((node) => !node.replacement).map(printNode);
  if (exit) lines.push(`${printNode(exit)} -> ${list(successors)}`);
  return `b${index}: <- ${list(predecessors)}\n${lines.map((line) => `  ${line}\n`).join("")}`;
}

function printNode(node: Node): string {
  const result = node.bits === 0 ? "" : `%${node.id}:${node.bits}${node.divergent ? "d" : ""} = `;
  const name = node.machine?.opcode ?? (node.type === "bits" ? node.op : `${node.op}.${node.type}`);
  const isNumbered = ["part", "result", "readVariable", "writeVariable"].includes(node.op);
  return `${result}${name}${isNumbered ? `[${node.value}]` : ""} ${node.inputs.map(printInput).join(", ")}`;
}

function printInput(input: Node): string {
  const node = resolve(input);
  if (node.block) return `%${node.id}`;
  if (node.place) return "name" in node.place ? `$${node.place.name}` : `stack.${node.place.object}`;
  if (node.op !== "constant") return node.op;
  return node.inputs.length > 0 ? `{${node.inputs.map(printInput).join(", ")}}` : String(node.value);
}
