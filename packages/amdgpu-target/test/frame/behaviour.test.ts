import { describe, it } from "vitest";
import { registerBudget } from "@wavesmith/amdgpu-machine";
import { MACHINES, saveCases, stackCases } from "./cases.ts";
import { compile, expectSameBehaviour } from "./harness.ts";

describe.each(MACHINES)("on %s, frame code keeps every lane, exec and SCC", (machine) => {
  const budgetOf = (text) => registerBudget(compile(machine, text, []).before);
  for (const { name, text } of [...stackCases(machine, budgetOf), ...saveCases(machine)])
    it(name, () => {
      expectSameBehaviour(compile(machine, text));
    });
});
