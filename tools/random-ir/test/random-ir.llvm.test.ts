import { expect, test } from "vitest";
import { SAMPLE_GPUS } from "../../kernels/gpus.ts";
import { runLlvm } from "../../testing/llvm.ts";
import { runCampaign } from "../campaign.ts";
import { DEFAULT_SHAPE, generate } from "../generate.ts";
import { judge, showsSymptom } from "../judge.ts";
import { reduce } from "../reduce.ts";
import { render } from "../render.ts";
import { byLlc, SUBJECTS } from "../subjects.ts";

const BATCH = 16;

test.for([
  ...SAMPLE_GPUS.map((gpu, at) => ["ir", gpu, 1 + BATCH * at] as const),
  ["verified", "gfx1200", 301],
  ["verified", "gfx90a", 317],
  ["verified", "gfx1030-wave64", 333],
  ["mir", "gfx1100", 1001],
  ["mir", "gfx908", 1017],
] as const)("programs by %s for %s from seed %i give llc's results", ([name, gpu, firstSeed]) => {
  const results = [
    ...runCampaign({ subject: SUBJECTS[name], cpus: [gpu], firstSeed, count: BATCH, shape: DEFAULT_SHAPE }),
  ];
  const failed = results.filter(({ kind }) => kind === "failed");
  expect(failed.map(({ program, message }) => `${program.seed}: ${message}`)).toEqual([]);
  expect(results.filter(({ kind }) => kind === "unjudged").length).toBeLessThan(BATCH / 4);
});

test.for([
  [4020, "gfx900"],
  [4591, "gfx942"],
] as const)("seed %i, which llc gets wrong for every CPU, gives the host's result on %s", ([seed, cpu]) => {
  const features = DEFAULT_SHAPE.features.filter((each) => each !== "poison");
  const [verdict] = judge([generate(seed, { ...DEFAULT_SHAPE, features })], { subject: SUBJECTS.ir, cpu });
  expect(verdict).toMatchObject({ kind: "matched", message: expect.stringMatching(/^the host agrees/) });
});

test("a compiler that passes over each freeze is caught", () => {
  const build = (ir: string) =>
    SUBJECTS.ir.build(ir.replace(/= freeze (i\d+) (\S+)$/gm, "= bitcast $1 $2 to $1"));
  const trial = { subject: { summary: "", build }, cpu: "gfx1200" } as const;
  const programs = Array.from({ length: 16 }, (_, seed) =>
    generate(seed, { size: 12, features: ["poison"] }),
  );
  expect(judge(programs, trial).map(({ kind }) => kind)).toContain("failed");
});

test("a miscompilation is found, and reduced to a valid program that still shows it", () => {
  const subject = { summary: "", build: (ir: string) => byLlc("-O2")(ir.replaceAll("= lshr ", "= ashr ")) };
  const trial = { subject, cpu: "gfx942" } as const;
  const programs = [1, 2, 3, 4, 5, 6].map((seed) =>
    generate(seed, { size: 10, features: ["branches", "loops"] }),
  );
  const verdicts = judge(programs, trial);
  const wrong = verdicts.findIndex(({ kind }) => kind === "failed");
  expect(verdicts[wrong].message).toMatch(/^work-item \d+, %own \+ \d+ holds/);

  expect(reduce(programs[wrong], () => true, 0)).toBe(programs[wrong]);
  const small = reduce(programs[wrong], (program) => showsSymptom(program, trial, verdicts[wrong].symptom));
  const text = render([small], trial.cpu);
  expect(runLlvm("opt", ["-passes=verify", "-S"], text)).toContain("lshr");
  expect(text.length).toBeLessThan(render([programs[wrong]], trial.cpu).length);
  expect(text.match(/%v\d+ =/g)?.length).toBeLessThan(16);
});
