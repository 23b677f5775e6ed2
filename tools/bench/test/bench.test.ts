import { compile } from "@wavesmith/compiler";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { targetFor, TRIPLE } from "../cpus.ts";
import { ownScratchDwords, readCode } from "../measure/assembly.ts";
import { readFlow } from "../measure/flow.ts";
import { estimateRunTime } from "../measure/run-time.ts";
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
amdhsa.kernels:
  - .name:           k
    .vgpr_count:     4
`;

function moduleOf(name: string, ourCost: number, theirCost: number) {
  const code = (cost: number, waves: number) => ({
    spillDwords: cost,
    functions: [{ name: "f", cost, waves, runTime: cost }],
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
    functions: [{ name: "k", cost: 9 + 8 * (17 + 1) + 1, waves: 12, runTime: expect.any(Number) }],
  });
});

test("the gap after a branch is no way into a loop", () => {
  const { depths } = readFlow(
    "s_branch head\ninner:\ns_cbranch_scc1 inner\nhead:\ns_cbranch_scc1 inner\ns_endpgm",
  );
  expect(Math.max(...depths)).toBe(2);
});

test("a load's latency counts until other work or other waves hide it", () => {
  const estimate = (waves: number, ...lines: string[]) =>
    estimateRunTime(targetFor("gfx942"), readFlow(lines.join("\n")), waves);
  const [load, wait] = ["global_load_dword v0, v[2:3], off", "s_waitcnt vmcnt(0)"];
  const work = Array.from({ length: 50 }, () => "v_add_f32_e32 v1, v4, v5");
  expect(estimate(1, load, wait, ...work)).toBe(324 + 4 + 200);
  expect(estimate(1, load, ...work, wait)).toBe(324 + 4);
  expect(estimate(8, load, wait, ...work)).toBe(200);
});

test("a product of matrices runs beside the vector unit, and a pair of instructions costs one", () => {
  const products =
    "v_mfma_f32_32x32x8_f16 v[0:15], v[16:17], v[18:19], 0\nv_add_f32_e32 v20, v21, v22\n".repeat(4);
  expect(estimateRunTime(targetFor("gfx942"), readFlow(products), 8)).toBe(4 * 32);
  const pairs = "v_dual_mov_b32 v0, v4 :: v_dual_mov_b32 v1, v5\n".repeat(4);
  expect(estimateRunTime(targetFor("gfx1100"), readFlow(pairs), 16)).toBe(4);
});

test("loops nest, up to a limit", () => {
  const nest = [[1], [2], [3], [3, 4], [2, 5], [1, 6], []];
  expect(loopDepths(nest, 3)).toEqual([0, 1, 2, 3, 2, 1, 0]);
  expect(loopDepths(nest, 2)).toEqual([0, 1, 2, 2, 2, 1, 0]);
});

test("ratios are averaged geometrically, beside the worst", () => {
  const figures = codeFigures([moduleOf("a", 199, 99), moduleOf("b", 799, 99)]);
  expect(figures).toMatchObject({
    weightedCost: expect.closeTo(4),
    runTime: expect.closeTo(4),
    worstRunTime: 8,
    slowerKernels: 2,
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
    /\| OpenCL +\| +1 \| +0\.500 \|[^]*\| OpenCL, large +\| +1 \| +\*\*2\.000\*\* \|[^]*it broke[^]*## The programs/,
  );
  expect(readFileSync(join(folder, "benchmarks.svg"), "utf8")).toContain(">0.50</text>");
});
