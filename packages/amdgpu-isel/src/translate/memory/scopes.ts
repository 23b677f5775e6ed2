/** Hands an instruction's `!alias.scope` and `!noalias` on to the accesses that it has become. */
import type { IrBody, IrInstruction } from "@wavesmith/llvm-ir";
import type { MemoryAnnotation } from "@wavesmith/mir-core";
import type { Node } from "../../graph/node.ts";
import { calleeName } from "../operands.ts";

const KINDS = ["alias.scope", "noalias"];
const COPY_TO_LDS = /^(GLOBAL_LOAD_LDS|BUFFER_LOAD_\w+_LDS)_/;
const DECLARATION = "llvm.experimental.noalias.scope.decl";

export function hasScopes({ metadata }: IrInstruction): boolean {
  return metadata.size > 0 && KINDS.some((kind) => metadata.has(kind));
}

export function noteScopes(body: IrBody, { opcode, metadata }: IrInstruction, nodes: readonly Node[]): void {
  const annotations = KINDS.flatMap((name): MemoryAnnotation[] => {
    const id = metadata.get(name)?.id;
    return id === undefined ? [] : [{ name, node: `!${id}` }];
  });
  for (const node of nodes) {
    const { access, machine } = node;
    // The plain loads and stores of a call are those of its arguments.
    const isOwn = access
      ? machine !== undefined || opcode === "load" || opcode === "store"
      : COPY_TO_LDS.test(machine?.opcode ?? "") && !declaresScopes(body);
    if (isOwn) node.scopes = { annotations, bytes: access?.bytes };
  }
}

const declaring = new WeakMap<IrBody, boolean>();

/** A copy is still under way in a loop's next trip, of which a scope that is declared in the loop says nothing. */
function declaresScopes(body: IrBody): boolean {
  const declares =
    declaring.get(body) ??
    body.blocks.some(({ instructions }) => instructions.some((each) => calleeName(each) === DECLARATION));
  declaring.set(body, declares);
  return declares;
}
