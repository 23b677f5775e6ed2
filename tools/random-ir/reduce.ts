/**
 * Makes a failing program smaller, by edits that each keep it valid and defined: dropping statements, putting something
 * plainer in a value's place, and dropping edges, which only ever adds to what dominates a block.
 */
import { ANY_NAME } from "./phis.ts";
import { reachable, Spread, type Block, type Program, type Statement } from "./program.ts";
import { fillsItsBytes } from "./types.ts";

type Test = (program: Program) => boolean;
const JUMP: Statement = { lines: ["br label %target0"], operands: [], hasEffect: false };
const RETURN: Statement = { lines: ["ret void"], operands: [], hasEffect: false };

function liveBlocks({ routines }: Program): Block[] {
  return routines.flatMap(({ blocks }) => [...reachable(blocks)].map((index) => blocks[index]));
}

function liveStatements(program: Program): Statement[] {
  return liveBlocks(program).flatMap(({ statements }) => statements);
}

function mapBlocks(program: Program, change: (block: Block, siblings: readonly Block[]) => Block): Program {
  const routines = program.routines.map((routine) => ({
    ...routine,
    blocks: routine.blocks.map((block) => change(block, routine.blocks)),
  }));
  return { ...program, routines };
}

function without(program: Program, dropped: readonly Statement[], standIn = "zeroinitializer"): Program {
  const replacements = { ...program.replacements };
  for (const { result } of dropped) if (result) replacements[result.name] = standIn;
  return mapBlocks({ ...program, replacements }, (block) => {
    const statements = block.statements.filter((statement) => !dropped.includes(statement));
    return statements.length < block.statements.length ? { ...block, statements } : block;
  });
}

function withoutDeadStatements(program: Program): Program {
  const all = liveBlocks(program).flatMap(({ statements, exit }) => [...statements, exit]);
  const used = new Set<string | undefined>();
  for (const { lines, writes, result } of all) {
    for (const name of [...lines, writes?.[1]].join().match(ANY_NAME) ?? [])
      if (name !== result?.name) used.add(name);
  }
  for (const name of used) used.add(program.replacements[name ?? ""]);
  const read = new Set(all.map(({ reads }) => reads?.[0]));
  const dead = liveStatements(program).filter(({ hasEffect, result, writes }) =>
    writes ? !read.has(writes[0]) : !hasEffect && !used.has(result?.name),
  );
  return dead.length > 0 ? withoutDeadStatements(without(program, dead)) : program;
}

function* plainerExits(program: Program, block: Block): Generator<Program> {
  const ending = (kind: Block["kind"], exit: Statement, targets: number[]): Program =>
    mapBlocks(program, (each) => (each === block ? { ...block, kind, exit, targets } : each));
  if (block.kind === "return") return;
  if (program.routines.at(-1)?.blocks.includes(block)) yield ending("return", RETURN, []);
  if (block.kind === "jump") return;
  for (const target of new Set(block.targets.slice(block.kind === "counted" ? 1 : 0)))
    yield ending("jump", JUMP, [target]);
}

/** Sends the edges into an empty block straight to where it jumps. */
function bypassing(program: Program, empty: Block): Program {
  return mapBlocks(program, (block, siblings) => {
    if (!block.targets.some((target) => siblings[target] === empty)) return block;
    return {
      ...block,
      targets: block.targets.map((target) => (siblings[target] === empty ? empty.targets[0] : target)),
    };
  });
}

function* plainerValues(program: Program, statement: Statement): Generator<Program> {
  const { result, operands } = statement;
  if (!result) return;
  yield without(program, [statement]);
  for (const { name, type } of operands)
    if (type.text === result.type.text) yield without(program, [statement], name);
  if (!fillsItsBytes(result.type) || (operands.length === 0 && !statement.reads)) return;
  const address = result.spread === Spread.divergent ? "%own" : "%in";
  const load = {
    lines: [`${result.name} = load ${result.type.text}, ptr addrspace(1) ${address}, align 16`],
    operands: [],
    result,
    hasEffect: false,
  };
  yield mapBlocks(program, (block) =>
    block.statements.includes(statement)
      ? { ...block, statements: block.statements.with(block.statements.indexOf(statement), load) }
      : block,
  );
}

class Reducer {
  constructor(
    public program: Program,
    private readonly stillFails: Test,
    private readonly deadline: number,
  ) {}

  /** Takes the first candidate that still fails. */
  attempt(candidates: Iterable<Program>): boolean {
    for (const candidate of candidates) {
      if (performance.now() >= this.deadline) return false;
      const tidy = withoutDeadStatements(candidate);
      if (!this.stillFails(tidy)) continue;
      this.program = tidy;
      return true;
    }
    return false;
  }

  dropEffects(statements: readonly Statement[]): void {
    if (
      statements.length === 0 ||
      this.attempt([without(this.program, statements)]) ||
      statements.length === 1
    )
      return;
    const half = statements.length >> 1;
    this.dropEffects(statements.slice(half));
    this.dropEffects(statements.slice(0, half));
  }

  simplifyBlocks(): void {
    for (const [routine, { blocks }] of [...this.program.routines.entries()].reverse()) {
      for (const index of blocks.keys()) {
        const current = (): Block => this.program.routines[routine].blocks[index];
        if (!liveBlocks(this.program).includes(current())) continue;
        this.attempt(plainerExits(this.program, current()));
        const { kind, statements } = current();
        if (index > 0 && kind === "jump" && statements.length === 0)
          this.attempt([bypassing(this.program, current())]);
      }
    }
  }

  simplifyValues(): void {
    for (const statement of liveStatements(this.program).reverse()) {
      if (liveStatements(this.program).includes(statement))
        this.attempt(plainerValues(this.program, statement));
    }
  }
}

/** After `seconds` it starts no more tests, and gives the smallest so far. */
export function reduce(program: Program, stillFails: Test, seconds = Infinity): Program {
  const reducer = new Reducer(program, stillFails, performance.now() + 1000 * seconds);
  for (let before; before !== reducer.program;) {
    before = reducer.program;
    reducer.dropEffects(liveStatements(reducer.program).filter(({ hasEffect }) => hasEffect));
    reducer.simplifyBlocks();
    reducer.simplifyValues();
  }
  return reducer.program;
}
