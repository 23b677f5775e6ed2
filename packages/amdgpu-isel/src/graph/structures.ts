/** Branches and loops that stand for a single IR instruction. Their values pass through variables, so they serve only translation. */
import type { Builder } from "./builder.ts";
import type { Node } from "./node.ts";

/** Runs one of two pieces of code, and gives its values. */
export function either(
  build: Builder,
  condition: Node,
  ifTrue: () => readonly Node[],
  ifFalse: () => readonly Node[],
): Node[] {
  const { graph } = build;
  const arms = [ifTrue, ifFalse].map((run) => ({ run, block: graph.addBlock() }));
  const after = graph.addBlock();
  const variables: number[] = [];
  build.branch(condition, arms[0].block, arms[1].block);
  for (const { run, block } of arms) {
    build.block = block;
    run().forEach((value, index) => {
      build.writeVariable((variables[index] ??= build.addVariable(value.bits)), value);
    });
    build.jump(after);
  }
  build.block = after;
  return variables.map((variable) => build.readVariable(variable));
}

export interface Round {
  /** The values that the next round starts with. */
  readonly next: readonly Node[];
  readonly again: Node;
}

/** Runs `round` at least once, unless `enters` is given and false. Gives the last round's `next`. */
export function repeat(
  build: Builder,
  first: readonly Node[],
  round: (values: Node[]) => Round,
  enters?: Node,
): Node[] {
  const body = build.graph.addBlock();
  const after = build.graph.addBlock();
  const variables = first.map(({ bits }) => build.addVariable(bits));
  const read = (): Node[] => variables.map((variable) => build.readVariable(variable));
  const write = (values: readonly Node[]): void => {
    for (const [index, value] of values.entries()) build.writeVariable(variables[index], value);
  };
  write(first);
  if (enters) build.branch(enters, body, after);
  else build.jump(body);
  build.block = body;
  const { next, again } = round(read());
  write(next);
  build.branch(again, body, after);
  build.block = after;
  return read();
}
