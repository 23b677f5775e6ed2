import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { runLlvm } from "../../testing/llvm.ts";
import { judge } from "../judge.ts";
import { programIr } from "../source.ts";
import { SUITES } from "../suites.ts";

/** llc stops where it has folded operands, but has merged no access and lowered no control flow. */
const SELECTED = ["-stop-before=si-load-store-opt", "-amdgpu-load-store-vectorizer=0"];

test.for(["gfx900", "gfx1200"] as const)("llc's SSA code gives the host's answers on %s", (cpu) => {
  const mir = runLlvm("llc", [`-mcpu=${cpu}`, ...SELECTED], programIr(SUITES, cpu, "-O2"));
  const code = loadCodeObject(compile(mir).codeObject());
  const kernels = SUITES.flatMap((suite) => suite.kernels);
  expect(kernels.filter((kernel) => judge(code, kernel, cpu).length > 0).map(({ name }) => name)).toEqual([]);
});
