import fc from "fast-check";
import { expect, test } from "vitest";
import { judge } from "../../../tools/fuzz/judge.ts";
import { MACHINE_NAMES, MACHINES } from "../../../tools/fuzz/machines.ts";
import { programs } from "../../../tools/fuzz/program.ts";
import { render } from "../../../tools/fuzz/render.ts";
import { runLlvm } from "../../../tools/testing/llvm.ts";

const PROGRAMS_EACH = 15;

test.each(MACHINE_NAMES)("on %s, llc's verifier accepts generated functions, before and after", (machine) => {
  const { cpu, waveSize } = MACHINES[machine];
  const llc = (mir: string, stage: string) =>
    runLlvm(
      "llc",
      ["-x=mir", `-mcpu=${cpu}`, `-mattr=+wavefrontsize${waveSize}`, "-verify-machineinstrs", stage],
      mir,
    );
  let finished = 0;
  const property = fc.property(programs, (any) => {
    const program = { ...any, machine };
    llc(render(program), "-run-pass=none");
    const proved = judge(program);
    if (!proved) return;
    expect(llc(proved.result.text(), "-start-after=prologepilog")).toContain("main:");
    finished++;
  });
  fc.assert(property, { seed: MACHINE_NAMES.indexOf(machine), numRuns: PROGRAMS_EACH, endOnFailure: true });
  expect(finished).toBeGreaterThan(PROGRAMS_EACH / 2);
});
