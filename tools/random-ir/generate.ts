/** From a seed to a program: a kernel and a few functions, each a random graph of blocks with random statements. */
import { Random } from "../testing/random.ts";
import { Builder, Context, type Signature } from "./builder.ts";
import { constant } from "./constants.ts";
import { chooseGraph, dominators } from "./control-flow.ts";
import { ALL_FEATURES, choosePalette, type Feature } from "./features.ts";
import { KERNEL_PARAMETERS } from "./launch.ts";
import {
  kernelName,
  Spread,
  type Block,
  type Edges,
  type Program,
  type Routine,
  type Value,
  type Variable,
} from "./program.ts";
import { addCall, chooseSignature, returnFrom, spellCall } from "./statements/calls.ts";
import { COMPOSITE_STATEMENTS } from "./statements/composites.ts";
import { anyValue, CONVERSION_STATEMENTS } from "./statements/conversions.ts";
import { FLOAT_STATEMENTS } from "./statements/floats.ts";
import { GUARD_STATEMENTS } from "./statements/guards.ts";
import { INTEGER_STATEMENTS } from "./statements/integers.ts";
import { MEMORY_STATEMENTS, observe } from "./statements/memory.ts";
import { POISON_STATEMENTS } from "./statements/poison.ts";
import { I1, I32, I64, integer } from "./types.ts";

export interface Shape {
  /** About how many statements the kernel has. A statement is a few instructions. */
  readonly size: number;
  readonly features: readonly Feature[];
}

export const DEFAULT_SHAPE: Shape = { size: 16, features: ALL_FEATURES };

const STATEMENT_KINDS = [
  ...INTEGER_STATEMENTS,
  ...FLOAT_STATEMENTS,
  ...CONVERSION_STATEMENTS,
  ...COMPOSITE_STATEMENTS,
  ...MEMORY_STATEMENTS,
  ...POISON_STATEMENTS,
  ...GUARD_STATEMENTS,
];
const CONTROL_FEATURES: readonly Feature[] = ["branches", "switches", "loops"];
const STATEMENTS_PER_BLOCK = 2;
const MOST_ROUNDS = 5;
/** A callee has this many times fewer statements than the kernel. */
const CALLEE_SHARE = 4;

const KERNEL_VALUES: readonly (readonly [Value, Feature?])[] = [
  [{ name: "%word", type: I32, spread: Spread.uniform }],
  [{ name: "%long", type: I64, spread: Spread.uniform }, "wide"],
  [{ name: "%short", type: integer(16), spread: Spread.uniform }, "narrow"],
];
const POSITION_VALUES: readonly Value[] = [
  { name: "%group", type: I32, spread: Spread.uniform },
  { name: "%item", type: I32, spread: Spread.divergent },
];

export function generate(seed: number, shape = DEFAULT_SHAPE): Program {
  const random = new Random(seed);
  // A program that leaves some features out has more of the others.
  const features = new Set(shape.features.filter(() => !random.oneIn(5)));
  const context = new Context(random, features, choosePalette(random, features));
  const routines: Routine[] = [];
  for (let left = features.has("calls") ? random.pick([0, 0, 1, 2]) : 0; left > 0; left--) {
    const signature = chooseSignature(context, `@${kernelName(seed)}_f${context.callees.length}`);
    routines.push(
      ...signature.names.map((name) => callee(context, signature, name, shape.size / CALLEE_SHARE)),
    );
    context.callees.push(signature);
  }
  const name = `@${kernelName(seed)}`;
  const input = `ptr addrspace(1) ${random.oneIn(2) ? "noalias readonly " : ""}%in`;
  const values = KERNEL_VALUES.filter(([, needs]) => !needs || features.has(needs)).map(([value]) => value);
  routines.push({
    name,
    heading: `define amdgpu_kernel void ${name}(${input}, ${KERNEL_PARAMETERS})`,
    blocks: body(new Builder(context, undefined, anyValue), values, shape.size),
  });
  return { seed, routines, declarations: [...context.declarations], replacements: {} };
}

function callee(context: Context, signature: Signature, name: string, size: number): Routine {
  const values = signature.parameters.map(({ type, attribute }, at) => ({
    name: `%a${at}`,
    type,
    spread: attribute === "inreg" ? Spread.uniform : Spread.divergent,
  }));
  const passed = { sret: "%sret", byval: "%byval", values: values.map((value) => value.name) };
  return {
    name,
    heading: `define ${context.random.pick(["internal", "hidden"])} ${spellCall(signature, name, passed)} noinline`,
    blocks: body(new Builder(context, signature, anyValue), values, size),
  };
}

function body(b: Builder, parameters: readonly Value[], size: number): Block[] {
  const { random, features, callees } = b.context;
  const hasControl = CONTROL_FEATURES.some((feature) => features.has(feature));
  const graph = chooseGraph(
    random,
    features,
    hasControl ? random.between(1, Math.ceil(size / STATEMENTS_PER_BLOCK)) : 1,
  );
  const above = dominators(graph);
  const variables = graph.length > 1 ? chooseVariables(b, Math.ceil(Math.sqrt(size))) : [];
  const callSites = callees.map(() => (b.signature && random.oneIn(2) ? -1 : random.below(graph.length)));
  const blocks: Block[] = [];
  for (const [index, edges] of graph.entries()) {
    const inherited = above[index].flatMap((block) =>
      blocks[block].statements.flatMap(({ result }) => result ?? []),
    );
    b.scope = [...parameters, ...POSITION_VALUES, ...inherited];
    b.statements = [];
    for (const variable of variables) if (index > 0 && random.oneIn(2)) b.read(variable);
    addStatements(b, random.between(0, Math.round((2 * size) / graph.length)));
    for (const [at, signature] of callees.entries()) if (callSites[at] === index) addCall(b, signature);
    for (const variable of variables)
      if (edges.kind !== "return" && (index === 0 || random.oneIn(3))) assign(b, variable);
    const exit = b.action(() => {
      writeExit(b, edges);
    });
    blocks.push({ ...edges, statements: b.statements, exit });
  }
  return blocks.map((block) => withObservations(b, block));
}

function chooseVariables({ random, context }: Builder, count: number): Variable[] {
  return Array.from({ length: count }, () => {
    const type = random.oneIn(3) ? I1 : random.pick(context.palette);
    return { id: context.fresh(), type, spread: chooseLimit(random), initial: constant(random, type) };
  });
}

function chooseLimit(random: Random): number {
  return random.oneIn(3) ? Spread.likelyUniform : Spread.divergent;
}

function addStatements(b: Builder, count: number): void {
  const kinds = STATEMENT_KINDS.filter(({ needs }) => !needs || b.context.features.has(needs));
  const weighted = kinds.flatMap((kind) => Array<typeof kind>(kind.weight).fill(kind));
  for (const end = b.statements.length + count; b.statements.length < end;) {
    b.within(chooseLimit(b.random), () => {
      b.random.pick(weighted).add(b);
    });
  }
}

function assign(b: Builder, variable: Variable): void {
  const write = (): void => {
    b.write(
      variable,
      b.within(variable.spread, () => b.operand(variable.type)),
    );
  };
  b.add(b.action(write));
}

function writeExit(b: Builder, { kind, targets }: Edges): void {
  const condition = (): string => b.within(chooseLimit(b.random), () => b.value(I1));
  if (kind === "jump") b.line("br label %target0");
  else if (kind === "branch") b.line(`br i1 ${condition()}, label %target0, label %target1`);
  else if (kind === "counted") writeCounted(b, b.random.oneIn(3) ? undefined : condition());
  else if (kind === "switch") writeSwitch(b, targets.length);
  else if (b.signature) returnFrom(b, b.signature);
  else b.line("ret void");
}

/** The count is the exit's own, so no reduction of other statements can make the loop endless. */
function writeCounted(b: Builder, condition: string | undefined): void {
  const counter = { id: b.context.fresh(), type: I32, spread: Spread.likelyUniform, initial: "0" };
  const rounds = b.random.oneIn(2) ? b.index(4) : String(b.random.between(1, MOST_ROUNDS));
  const count = b.readInPlace(counter);
  b.write(counter, b.op(`add i32 ${count}, 1`));
  const hasMore = b.compare("ult", I32, count, rounds);
  const goesOn = condition === undefined ? hasMore : b.op(`and i1 ${hasMore}, ${condition}`);
  if (b.random.oneIn(2)) b.line(`br i1 ${goesOn}, label %target0, label %target1`);
  else b.line(`br i1 ${b.op(`xor i1 ${goesOn}, true`)}, label %target1, label %target0`);
}

function writeSwitch(b: Builder, count: number): void {
  const type = b.context.features.has("wide") && b.random.oneIn(4) ? I64 : I32;
  const cases = 2 ** Math.ceil(Math.log2(count));
  const masked = b.op(
    `and ${type.text} ${b.within(chooseLimit(b.random), () => b.value(type))}, ${cases - 1}`,
  );
  const spacing = b.random.pick([1, 1, -1, 1000]);
  const key = spacing === 1 ? masked : b.op(`mul ${type.text} ${masked}, ${spacing}`);
  const isComplete = b.random.oneIn(4);
  const keys = Array.from({ length: cases }, (_, at) => at).filter((at) => isComplete || at % count > 0);
  const list = keys.map((at) => `${type.text} ${at * spacing}, label %target${at % count}`);
  b.line(`switch ${type.text} ${key}, label ${isComplete ? "%never" : "%target0"} [ ${list.join(" ")} ]`);
}

/** Stores each value that nothing uses, and a few that something does. */
function withObservations(b: Builder, block: Block): Block {
  const shown = block.statements.flatMap(({ result }) =>
    result && (!b.used.has(result.name) || b.random.oneIn(10)) ? result : [],
  );
  const stores = shown.map((value) =>
    b.action(() => {
      observe(b, value.type, b.use(value));
    }),
  );
  return { ...block, statements: [...block.statements, ...stores] };
}
