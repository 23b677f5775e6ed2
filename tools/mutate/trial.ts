/** Mutates compiled code at random, and asks the checker about each result. */
import { amdgpuBackend, type AmdgpuFunction, type AmdgpuFunctionInfo } from "@wavesmith/amdgpu-target";
import { checkModule, type Verdict } from "@wavesmith/checker";
import { amdgpu, type TargetOptions } from "@wavesmith/compiler";
import { withInstructions, type MachineModule } from "@wavesmith/mir-core";
import type { Random } from "../testing/random.ts";
import { MUTATIONS, roleOf, type Role } from "./mutations.ts";

type Module = MachineModule<AmdgpuFunctionInfo>;

/** A mutation may not apply to the instruction drawn, so each trial has this many draws. */
const MAX_DRAWS = 200;

/** One mutation, and what the checker made of it. */
export interface Trial {
  readonly role: Role;
  readonly mutation: string;
  readonly verdict: Verdict;
  /** The instruction's line in the compiled text. */
  readonly line: number;
  /** For a mutation that was proved, whether the instruction could have been dropped as well. */
  readonly isNeedless: boolean;
  readonly mutated: Module;
}

interface Candidate {
  readonly fn: AmdgpuFunction;
  readonly block: number;
  readonly index: number;
}

/** Compiles the text, and makes `count` trials. Each role that the code has is drawn equally often. */
export function* runTrials(
  text: string,
  target: TargetOptions,
  count: number,
  random: Random,
): Generator<Trial> {
  const original = amdgpu.parse(text, target);
  const compiled = amdgpu.parse(amdgpu.print(amdgpu.run(original)), target);
  if (verdictOn(compiled, original) !== "proved")
    throw new Error("the code is not proved even without a mutation");
  const byRole = [...candidatesByRole(compiled)];
  const names = Object.keys(MUTATIONS);
  for (let made = 0, draws = 0; made < count && draws < count * MAX_DRAWS && byRole.length > 0; draws++) {
    const [role, candidates] = random.pick(byRole);
    const candidate = random.pick(candidates);
    const mutation = random.pick(names);
    const mutated = mutate(compiled, candidate, mutation, random);
    if (!mutated) continue;
    made++;
    const judge = (module: Module): Verdict => verdictAround(module, original, candidate.fn.name);
    const verdict = judge(mutated);
    const without = verdict === "proved" ? mutate(compiled, candidate, "drop", random) : undefined;
    const { line } = candidate.fn.blocks[candidate.block].instructions[candidate.index];
    yield {
      role,
      mutation,
      verdict,
      line,
      isNeedless: without !== undefined && judge(without) === "proved",
      mutated,
    };
  }
}

function candidatesByRole({ functions }: Module): Map<Role, Candidate[]> {
  const byRole = new Map<Role, Candidate[]>();
  for (const fn of functions) {
    fn.blocks.forEach(({ instructions }, block) => {
      instructions.forEach((instruction, index) => {
        const role = roleOf(fn, instruction);
        if (role && !byRole.has(role)) byRole.set(role, []);
        if (role) byRole.get(role)?.push({ fn, block, index });
      });
    });
  }
  return byRole;
}

function mutate(
  module: Module,
  { fn, block, index }: Candidate,
  mutation: string,
  random: Random,
): Module | undefined {
  const code = MUTATIONS[mutation]({ fn, code: fn.blocks[block].instructions, index, random });
  if (!code) return undefined;
  const blocks = fn.blocks.with(block, withInstructions(fn.blocks[block], code));
  return { ...module, functions: module.functions.map((each) => (each === fn ? { ...fn, blocks } : each)) };
}

/** Most faults show in the function and its callees alone. The others show in its callers. */
function verdictAround(module: Module, original: Module, name: string): Verdict {
  const names = new Set([name]);
  for (const each of names) {
    const code = module.functions
      .find((fn) => fn.name === each)
      ?.blocks.flatMap(({ instructions }) => instructions);
    for (const { operands } of code ?? [])
      for (const operand of operands) if (operand.kind === "global") names.add(operand.name);
  }
  const near = (whole: Module): Module => ({
    ...whole,
    functions: whole.functions.filter((fn) => names.has(fn.name)),
  });
  const verdict = verdictOn(near(module), near(original));
  const hasCallers = module.functions.some((fn) => fn.name === name && !fn.info.isEntryFunction);
  return verdict === "proved" && hasCallers ? verdictOn(module, original) : verdict;
}

function verdictOn(module: Module, original: Module): Verdict {
  return checkModule(module, { target: amdgpuBackend, original }).verdict;
}
