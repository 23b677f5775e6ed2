/** Writes the `DBG_VALUE`s of the nodes that are selected. It asks for no register, so it cannot change the code. */
import { Maker, makerAt, markLocation, UNITS_PER_DWORD } from "@wavesmith/amdgpu-machine";
import { NOT_TIED, physical, RegisterFlag, virtual, type Operand } from "@wavesmith/mir-core";
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { Graph } from "../graph/graph.ts";
import { resolve, type Node, type NodeVariable } from "../graph/node.ts";
import { DWORD } from "../graph/operations.ts";
import type { Output } from "./writing/output.ts";
import type { Selection } from "./selection.ts";

const NO_REGISTER_OPERAND: Operand = { kind: "no-register", flags: RegisterFlag.Debug, tiedTo: NOT_TIED };

/** Gives each piece to the node that now stands for its own, and to those that it is packed from or is a part of. */
export function attachPieces({ pieces }: Graph): void {
  for (const { node: first, variable } of pieces) {
    let { dword } = variable.piece;
    for (let node: Node | undefined = resolve(first); node && dword < Math.floor(node.bits / DWORD);) {
      node.variables = [...(node.variables ?? []), { ...variable, piece: { ...variable.piece, dword } }];
      const inputs: Node[] = node.op === "part" || node.op === "pack" ? node.inputs.map(resolve) : [];
      if (node.op === "part") dword += node.value;
      let place = 0;
      while (place < inputs.length - 1 && dword >= inputs[place].bits / DWORD)
        dword -= inputs[place++].bits / DWORD;
      node = inputs.at(place);
    }
  }
}

/** Goes before an argument is copied from its register, so that a spill of the copy does not lose it. */
export function markArrival({ out, target }: Selection, node: Node, { unit }: PhysicalRegister): void {
  for (const each of node.variables ?? []) {
    const register =
      each.piece && target.registers.registerAt(unit + each.piece.dword * UNITS_PER_DWORD, UNITS_PER_DWORD);
    if (register) describe(out, node, each, physical(register, RegisterFlag.Debug));
  }
}

export function describeVariables({ out, registers }: Selection, node: Node): void {
  for (const each of node.variables ?? []) {
    if (each.piece && node.op === "liveIn") continue;
    const part = each.piece && node.bits > DWORD ? registers.dword(each.piece.dword) : undefined;
    describe(out, node, each, virtual(node.register, RegisterFlag.Debug, part));
  }
}

function describe(
  out: Output,
  node: Node,
  { variable, expression, location, piece }: NodeVariable,
  register: Operand,
): void {
  const debugLocation = piece
    ? markLocation({ piece: piece.number, maker: makerOf(node) }, piece.scope)
    : location;
  out.locate({ line: node.origin?.line ?? 0, column: 0, name: undefined, debugLocation });
  out.emitNamed("DBG_VALUE", [
    register,
    NO_REGISTER_OPERAND,
    { kind: "metadata", node: variable },
    { kind: "metadata", node: expression },
  ]);
}

function makerOf({ op, origin }: Node): number {
  if (op === "phi" || op === "liveIn") return Maker.Arrival;
  return op === "load" ? Maker.Load : makerAt(origin?.debugLocation);
}
