import { compile } from "@wavesmith/compiler";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { TRIPLE } from "../cpus.ts";
import { ownScratchDwords, readCode } from "../measure/assembly.ts";
import { loopDepths } from "../measure/loops.ts";
import { SHAPES } from "../measure/shapes.ts";
import { Failure } from "../process.ts";
import { codeFigures } from "../report/figures.ts";
import { writeReport } from "../report/write.ts";
import { Results } from "../results.ts";

const ASSEMBLY = `
	.type	k,@function
k:
	s_clause 0x1
	scratch_store_b64 off, v[0:1], off ; a spill
.LBB0_1:
	scratch_load_b128 v[96:99], off, off
	s_cbranch_scc1 .LBB0_1
	s_endpgm
	.size	k, .Lfunc_end0-k
    .name:           k
    .vgpr_count:     4
`;

function moduleOf(name: string, ourCost: number, theirCost: number, instructions = 200) {
  const code = (cost: number, waves: number) => ({
    spillDwords: cost,
    functions: [{ name: "f", instructions, cost, waves }],
  });
  return {
    kind: "code",
    stage: "compile",
    cpu: "gfx1200",
    name,
    ours: code(ourCost, 8),
    theirs: code(theirCost, 9),
  };
}

test("scratch and loops cost more, hints nothing, and the registers in the code limit the waves", () => {
  const own = ownScratchDwords("SCRATCH_STORE_DWORDX2_SADDR %1");
  expect(readCode(ASSEMBLY, "gfx1200", own)).toEqual({
    spillDwords: 4,
    functions: [{ name: "k", instructions: 4, cost: 9 + 8 * (17 + 1) + 1, waves: 12 }],
  });
});

test("loops nest, up to a limit", () => {
  const nest = [[1], [2], [3], [3, 4], [2, 5], [1, 6], []];
  expect(loopDepths(nest, 3)).toEqual([0, 1, 2, 3, 2, 1, 0]);
  expect(loopDepths(nest, 2)).toEqual([0, 1, 2, 2, 2, 1, 0]);
});

test("costs are averaged geometrically, and small functions are not the worst", () => {
  const figures = codeFigures([moduleOf("a", 199, 99), moduleOf("b", 799, 99, 10)]);
  expect(figures).toMatchObject({
    weightedCost: expect.closeTo(4),
    worstCost: 2,
    fewerWaves: 2,
    moreWaves: 0,
  });
});

test.each(SHAPES)("the shape $name compiles", ({ write, cpu }) => {
  expect(compile(write(10), { triple: TRIPLE, cpu, verifyEach: true }).text()).toMatch(/S_ENDPGM|SI_RETURN/);
});

test("the parts of several runs make one report, with its losses and failures", async () => {
  const folder = mkdtempSync(join(tmpdir(), "wavesmith-"));
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => {
    log.mockRestore();
    rmSync(folder, { recursive: true });
  });
  const open = (resume: boolean) => new Results(folder, { build: "1", machine: "an abacus" }, resume);
  open(false).take("a", () => moduleOf("plain-a", 49, 99));
  open(false).take("b", () => moduleOf("large-b", 199, 99));
  open(true).take("b", () => moduleOf("large-b", 0, 99));
  open(true).take("c", () => {
    throw new Failure("it broke");
  });
  copyFileSync("docs/benchmarks.md", join(folder, "benchmarks.md"));
  await writeReport(open(false).all(), folder);

  const page = readFileSync(join(folder, "benchmarks.md"), "utf8");
  expect(page).toMatch(
    /\| All +\| +2 \| +1\.000 \|[^]*\| large +\| +1 \| +\*\*2\.000\*\* \|[^]*it broke[^]*## The corpus/,
  );
  expect(readFileSync(join(folder, "benchmarks.svg"), "utf8")).toContain(">0.50</text>");
});
