/** Where loads go: across blocks, past stores, by hints, and at the price of waves. */
import { compile } from "@wavesmith/compiler";
import { describe, expect, test } from "vitest";
import { repeat, schedulingCases as cases, SCOPES } from "./support/scheduling-cases.ts";
import { GLOBAL, kernel, moduleOf } from "./support/translation-cases.ts";

const assemblyOf = (code: string, cpu: string) => compile(moduleOf([code, SCOPES], cpu)).assembly();

const mirOf = (code: string) =>
  compile(moduleOf([code], "gfx942"), { passes: { stopAfter: "machine-scheduler" } }).text();

/** A letter for each instruction of interest, in their order. */
function outline(code: string, letters: Record<string, RegExp>, cpu = "gfx942") {
  const letterOf = (line: string) => Object.keys(letters).find((letter) => letters[letter].test(line)) ?? "";
  return assemblyOf(code, cpu).split("\n").map(letterOf).join("");
}

const L = /global_load/;
const S = /global_store/;
const B = /saveexec/;
const R = /ds_read/;

describe("across blocks", () => {
  test.for(["afterBranch", "afterLdsStore"])("a load goes before the branch of %s", (name) => {
    expect(outline(cases[name], { L, B })).toBe("LLBL");
  });

  test.for(["afterStore", "afterFence", "afterExit"])("a load stays after the branch of %s", (name) => {
    expect(outline(cases[name], { L, B })).toMatch(/^LBLB*L$/);
  });

  test("reads of LDS sink to their uses, but not past a store to LDS", () => {
    expect(outline(cases.beforeBranch, { R, B })).toMatch(/^BR+$/);
    expect(outline(cases.beforeLdsStore, { R, B })).toMatch(/^R+B$/);
  });
});

describe("alias scopes", () => {
  test("let a load pass a store only if it names all of the store's scopes", () => {
    expect(outline(cases.otherScope, { L, S })).toBe("LLSS");
    expect(outline(cases.unnamedScope, { L, S })).toBe("LSLS");
  });

  const afterCopy = (excluded: string, more = "") =>
    kernel(
      "f",
      `${more}
      call void @llvm.amdgcn.global.load.lds(${GLOBAL} %in, ptr addrspace(3) @room, i32 4, i32 0, i32 0), !alias.scope !3
      %l = getelementptr i32, ptr addrspace(3) @room, i32 %id
      %r = load i32, ptr addrspace(3) %l, !noalias ${excluded}
      call void @llvm.amdgcn.sched.barrier(i32 0)
      store i32 %r, ${GLOBAL} %out`,
    );
  test.for([
    ["need not wait for a copy that is apart", afterCopy("!3"), /^(CR|RC)/],
    ["waits for a copy in another scope", afterCopy("!4"), /^CWR/],
    [
      "waits where scopes may hold for one trip of a loop only",
      afterCopy("!3", "call void @llvm.experimental.noalias.scope.decl(metadata !3)"),
      /^CWR/,
    ],
  ] as const)("a read of LDS %s", ([, code, order]) => {
    expect(outline(code, { C: /global_load_lds/, W: /vmcnt\(0\)/, R }).replace(/^W/, "")).toMatch(order);
  });
});

describe("hints", () => {
  test("sched_barrier lets only the kinds of its mask pass", () => {
    expect(outline(cases.loadsMayPass, { L, V: /v_bfrev/ })).toBe("LLV");
    expect(mirOf(cases.loadsMayPass)).toMatch(/GLOBAL_LOAD.*GLOBAL_LOAD.*V_BFREV.*SCHED_BARRIER/s);
    expect(mirOf(cases.arithmeticMayPass)).toMatch(/GLOBAL_LOAD.*SCHED_BARRIER.*GLOBAL_LOAD/s);
  });

  test("sched_group_barrier sets the order", () => {
    expect(mirOf(cases.noHints)).toMatch(/(GLOBAL_LOAD.*){4}(V_FRACT.*){4}/s);
    expect(outline(cases.groups, { L, V: /v_fract/ })).toBe("LVLVLVLV");
  });

  const products = (hint: string) =>
    kernel(
      "f",
      `%s0 = insertelement <4 x float> zeroinitializer, float 1.0, i32 0
      ${hint}
      ${repeat(4, (at) => `%i${at} = xor i32 %id, ${at}\n%p${at} = getelementptr float, ptr addrspace(3) @room, i32 %i${at}`)}
      ${repeat(4, (at) => `%t${at} = load float, ptr addrspace(3) %p${at}`)}
      ${repeat(4, (at) => `%s${at + 1} = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %t${at}, float 2.0, <4 x float> %s${at}, i32 0, i32 0, i32 0)`)}
      store <4 x float> %s4, ${GLOBAL} %out`,
    );
  test("iglp_opt spreads the reads of LDS between the products", () => {
    const letters = { R, M: /v_mfma/ };
    expect(mirOf(products(""))).toMatch(/(DS_READ.*){4}(V_MFMA.*){4}/s);
    expect(outline(products("call void @llvm.amdgcn.iglp.opt(i32 0)"), letters)).toBe("RMRMRMRM");
  });
});

describe("occupancy", () => {
  test("a request for few VGPRs does not spill where LDS holds the waves down anyway", () => {
    const reads = repeat(24, (at) => `%v${at} = load volatile i32, ptr addrspace(3) @large`);
    const writes = repeat(24, (at) => `store volatile i32 %v${at}, ptr addrspace(3) @large`);
    const scratchOf = (bytes: number) => {
      const code = kernel("f", `${reads}\n${writes}`).replace("#0", '#0 "amdgpu-num-vgpr"="16"');
      const assembly = assemblyOf(
        `@large = internal addrspace(3) global [${bytes} x i8] poison, align 4\n${code}`,
        "gfx900",
      );
      return Number(/private_segment_fixed_size:? *(\d+)/.exec(assembly)?.[1]);
    };
    expect(scratchOf(16384)).toBe(0);
    expect(scratchOf(4)).toBeGreaterThan(0);
  });

  test("a matrix product that reads all its tiles first does not spill", () => {
    const [SIDE, DEPTH] = [4, 4];
    const each = (line: (k: number, row: number, column: number) => string) =>
      repeat(DEPTH, (k) => repeat(SIDE, (row) => repeat(SIDE, (column) => line(k, row, column))));
    const code = kernel(
      "f",
      `${repeat(2 * SIDE * DEPTH, (at) => `%i${at} = add i32 %id, ${at}\n%p${at} = getelementptr <16 x half>, ptr addrspace(3) @room, i32 %i${at}\n%t${at} = load <16 x half>, ptr addrspace(3) %p${at}`)}
      ${each((k, row, column) => `%s${k}.${row}.${column} = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16(<16 x half> %t${2 * (SIDE * k + row)}, <16 x half> %t${2 * (SIDE * k + column) + 1}, <8 x float> ${k === 0 ? "zeroinitializer" : `%s${k - 1}.${row}.${column}`})`)}
      ${repeat(SIDE, (row) => repeat(SIDE, (column) => `store volatile <8 x float> %s${DEPTH - 1}.${row}.${column}, ${GLOBAL} %out`))}`,
    );
    expect(assemblyOf(code, "gfx1100")).toMatch(/vgpr_spill_count: *0/);
  });

  const COUNT = 48;
  /** Loads of 16 bytes that are far apart, and a sum of each. `work` comes after. */
  const sums = (work: number) =>
    kernel(
      "f",
      `%s0 = load <4 x float>, ${GLOBAL} %in
      ${repeat(COUNT, (at) => `%p${at} = getelementptr i8, ${GLOBAL} %in, i32 ${64 * at + 64}\n%v${at} = load <4 x float>, ${GLOBAL} %p${at}`)}
      ${repeat(COUNT, (at) => `%s${at + 1} = fadd <4 x float> %s${at}, %v${at}`)}
      store <4 x float> %s${COUNT}, ${GLOBAL} %out
      %w0 = bitcast i32 %x to float
      ${repeat(work, (at) => `%w${at + 1} = call float @llvm.amdgcn.sin.f32(float %w${at})`)}
      store float %w${work}, ${GLOBAL} %in`,
    );
  const vgprsOf = (code: string) => Number(/vgpr_count: *(\d+)/.exec(assemblyOf(code, "gfx900"))?.[1]);
  const VGPRS_FOR_MOST_WAVES = 24;

  test("waves are given up for loads in flight, unless arithmetic is the bound", () => {
    expect(vgprsOf(sums(0))).toBeGreaterThan(VGPRS_FOR_MOST_WAVES);
    expect(vgprsOf(sums(1000))).toBeLessThan(vgprsOf(sums(0)));
  });
});
