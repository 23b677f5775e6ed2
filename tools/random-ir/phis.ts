/**
 * Turns a function's variables into phis. Every block gets a phi for every variable; one whose inputs are all the same
 * value, or itself, then stands for that value; and only those that the code comes to name are written.
 */
import { reachable, type Block, type Program, type Variable } from "./program.ts";

/** A value of a statement, or a phi. */
export const ANY_NAME = /%v\d+|%phi\d+\.\d+/g;

interface Phi {
  readonly block: number;
  readonly variable: Variable;
  /** Each edge's value, and the label that it comes from. */
  readonly inputs: readonly (readonly [string, string])[];
}

export class Phis {
  readonly #standsFor: Map<string, string | undefined>;
  readonly #phis = new Map<string, Phi>();
  readonly #named = new Set<string>();

  /** `targetsOf` gives a target once for each edge to it. */
  constructor(
    blocks: readonly Block[],
    replacements: Program["replacements"],
    targetsOf: (block: Block) => number[],
  ) {
    this.#standsFor = new Map(Object.entries(replacements));
    const live = [...reachable(blocks)];
    const statements = live.flatMap((block) => [...blocks[block].statements, blocks[block].exit]);
    const edges = live.flatMap((from) => targetsOf(blocks[from]).map((to) => ({ from, to })));
    for (const variable of new Set(statements.flatMap(({ reads }) => reads?.[0] ?? []))) {
      const atEnd = new Map(live.map((block) => [block, this.#follow(variable, block, blocks[block])]));
      for (const block of live.slice(1)) {
        const inputs = edges
          .filter(({ to }) => to === block)
          .map(({ from }) => [atEnd.get(from) ?? "", lastLabel(blocks[from], from)] as const);
        this.#phis.set(phiName(variable, block), { block, variable, inputs });
      }
    }
    while (this.#dropTrivialPhis());
  }

  /** The line with what each name stands for. */
  resolve(line: string): string {
    return line.replace(ANY_NAME, (name) => {
      const value = this.#valueOf(name);
      if (this.#phis.has(value)) this.#named.add(value);
      return value;
    });
  }

  /** The phis that the lines so far need, with their blocks. */
  lines(): (readonly [number, string])[] {
    const lines: (readonly [number, string])[] = [];
    // Resolving a phi's inputs may add to the set, and the loop then reaches those too.
    for (const name of this.#named) {
      const { block, variable, inputs } = this.#phis.get(name) as Phi;
      const list = inputs.map(([value, from]) => `[ ${this.resolve(value)}, %${from} ]`);
      lines.push([block, `${name} = phi ${variable.type.text} ${list.join(", ")}`]);
    }
    return lines;
  }

  #follow(variable: Variable, index: number, { statements, exit }: Block): string {
    let value = index === 0 ? variable.initial : phiName(variable, index);
    for (const { reads, writes } of [...statements, exit]) {
      if (reads?.[0] === variable) this.#standsFor.set(reads[1], value);
      if (writes?.[0] === variable) value = writes[1];
    }
    return value;
  }

  #valueOf(name: string): string {
    const next = this.#standsFor.get(name);
    return next === undefined ? name : this.#valueOf(next);
  }

  #dropTrivialPhis(): boolean {
    const before = this.#phis.size;
    for (const [name, { inputs }] of this.#phis) {
      const values = new Set(inputs.map(([value]) => this.#valueOf(value)));
      values.delete(name);
      if (values.size > 1) continue;
      this.#standsFor.set(name, [...values][0]);
      this.#phis.delete(name);
    }
    return this.#phis.size < before;
  }
}

/** A statement may have blocks of its own. */
function lastLabel({ statements }: Block, index: number): string {
  const label = statements.flatMap(({ lines }) => lines).findLast((line) => line.endsWith(":"));
  return label?.slice(0, -1) ?? `b${index}`;
}

function phiName({ id }: Variable, block: number): string {
  return `%phi${id}.${block}`;
}
