import type { CodeObject } from "@wavesmith/amdgpu-emulator";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { judge } from "../judge.ts";
import { SUITES } from "../suites.ts";

test.for(SUITES)("each kernel of $name has a host's answer", ({ name, kernels }) => {
  const source = readFileSync(new URL(`../suites/${name}.cl`, import.meta.url), "utf8");
  expect(kernels.map((kernel) => kernel.name)).toEqual(source.match(/(?<=^kernel void )\w+/gm));
});

test("code that does nothing fails every kernel", () => {
  const idle = { launch: () => ({ steps: 0 }) } as unknown as CodeObject;
  const kernels = SUITES.flatMap((suite) => suite.kernels);
  expect(kernels.filter((kernel) => judge(idle, kernel, "gfx942").length === 0)).toEqual([]);
});
