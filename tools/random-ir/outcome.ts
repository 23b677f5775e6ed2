/** What comes of building programs and running them. */
import { loadCodeObject, type CodeObject } from "@wavesmith/amdgpu-emulator";
import { describeError } from "../testing/describe-error.ts";
import { firstDifference, launch, type Memory } from "./launch.ts";
import { kernelName, type Program } from "./program.ts";
import { render } from "./render.ts";

export type Outcome =
  | { readonly stage: "finished"; readonly memory: Memory }
  | { readonly stage: "declined" | "build" | "run"; readonly message: string };

/** llc could not do its part, which says nothing of what is being tested. */
export class Declined extends Error {}

/** From IR to a code object. Throws if it cannot. */
export type Build = (ir: string) => Uint8Array;

/** Builds all the programs as one module. If that fails, parts are tried, until the guilty are found. */
export function outcomes(programs: readonly Program[], cpu: string, build: Build): Outcome[] {
  const ir = render(programs, cpu);
  let code: CodeObject;
  try {
    code = loadCodeObject(build(ir));
  } catch (error) {
    if (programs.length === 1)
      return [{ stage: error instanceof Declined ? "declined" : "build", message: describeError(error, ir) }];
    const parts = split(programs, describeError(error));
    const found = parts.flatMap((part) => outcomes(part, cpu, build));
    const tried = parts.flat();
    return programs.map((program) => found[tried.indexOf(program)]);
  }
  return programs.map(({ seed }) => run(code, seed));
}

/** The program that an error names, and the others; or else two halves. */
function split(programs: readonly Program[], message: string): Program[][] {
  const named = programs.find(({ seed }) => new RegExp(`\\b${kernelName(seed)}(?!\\d)`).test(message));
  if (named) return [[named], programs.filter((program) => program !== named)];
  const half = programs.length >> 1;
  return [programs.slice(0, half), programs.slice(half)];
}

function run(code: CodeObject, seed: number): Outcome {
  try {
    return { stage: "finished", memory: launch(code, seed) };
  } catch (error) {
    return { stage: "run", message: describeError(error) };
  }
}

export function agree(a: Outcome, b: Outcome): boolean {
  return (
    a.stage === "finished" && b.stage === "finished" && firstDifference(a.memory, b.memory) === undefined
  );
}
