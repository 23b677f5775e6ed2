import { amdgpuBackend } from "@wavesmith/amdgpu-target";
import { parseMir, printMir, verifyFunction } from "@wavesmith/mir-core";
import { describe, expect, test } from "vitest";
import { machinePasses } from "../src/index.ts";

const { dialect } = amdgpuBackend;

/** The lines of a function's body after some of the passes, each of which must leave it well formed. */
function after(body: string, { cpu = "gfx1200", only = /./ } = {}): string[] {
  const indented = body.replaceAll(/^ *(?=\S)/gm, "    ").replaceAll("    bb.", "  bb.");
  const text = `---\nname: f\ntracksRegLiveness: true\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |\n${indented}\n...\n`;
  const module = parseMir(text, { dialect, cpu, triple: "amdgcn-amd-amdhsa" });
  let [fn] = module.functions;
  for (const pass of machinePasses.filter(({ name }) => only.test(name))) {
    fn = pass.run(fn, { module, compiledCallee: () => undefined });
    expect(verifyFunction(fn).map(({ message }) => `${pass.name}: ${message}`)).toEqual([]);
  }
  const printed = printMir({ ...module, functions: [fn] }, { dialect });
  return printed
    .slice(printed.indexOf("body:"))
    .split("\n")
    .map((line) => line.trim());
}

const opcodes = (lines: string[], wanted: RegExp) =>
  lines.flatMap(
    (line) => line.match(/\b(?:bb\.\d+(?=:)|[A-Z]+(?:_\w+)+)/)?.filter((name) => wanted.test(name)) ?? [],
  );
const virtualCopies = (lines: string[]) => lines.filter((line) => /%.* = COPY %/.test(line));
const numbered = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

const ENTRY = `bb.0:
  liveins: $vgpr0_vgpr1, $vgpr2, $vgpr3, $sgpr0_sgpr1
  %0:vreg_64 = COPY $vgpr0_vgpr1
  %1:vgpr_32 = COPY $vgpr2
  %2:vgpr_32 = COPY $vgpr3
  %3:sgpr_64 = COPY $sgpr0_sgpr1`;
const MASKING = "implicit-def dead $exec, implicit-def dead $scc, implicit $exec";
const load = (result: number, offset: number, flags = "") =>
  `%${result}:vgpr_32 = GLOBAL_LOAD_DWORD %0, ${offset}, 0, implicit $exec :: (${flags} load (s32), addrspace 1)`;
const store = (value: number, offset: number, base = "%0") =>
  `GLOBAL_STORE_DWORD ${base}, %${value}, ${offset}, 0, implicit $exec :: (store (s32), addrspace 1)`;
const add = (result: number, a: number, b: number) =>
  `%${result}:vgpr_32 = V_ADD_U32_e64 %${a}, %${b}, 0, implicit $exec`;
const end = (...values: number[]) => `S_ENDPGM 0${values.map((value) => `, implicit %${value}`).join("")}`;
const lines = (...parts: string[]) => parts.join("\n");

describe("merging", () => {
  const merged = (cpu: string, ...code: string[]) =>
    opcodes(after(lines(ENTRY, ...code), { cpu, only: /load-store/ }), /LOAD|STORE|DS_/);
  const ldsRead = (result: number, offset: number, alignment: number) =>
    `%${result}:vgpr_32 = DS_READ_B32_gfx9 %1, ${offset}, 0, implicit $exec :: (load (s32), align ${alignment}, addrspace 3)`;

  test("joins neighbours in any order", () => {
    expect(
      merged("gfx1200", load(10, 8), load(11, 0), load(12, 4), load(13, 16), end(10, 11, 12, 13)),
    ).toEqual(["GLOBAL_LOAD_DWORDX3", "GLOBAL_LOAD_DWORD"]);
  });

  test("passes a store only if that is known to be elsewhere", () => {
    const around = (between: string) => merged("gfx1200", load(10, 0), between, load(11, 4), end(10, 11));
    expect(around(store(1, 32))).toEqual(["GLOBAL_LOAD_DWORDX2", "GLOBAL_STORE_DWORD"]);
    expect(around(store(1, 4))).toHaveLength(3);
    expect(
      around(lines("%9:vreg_64 = REG_SEQUENCE %1, %subreg.sub0, %2, %subreg.sub1", store(1, 32, "%9"))),
    ).toHaveLength(3);
  });

  test("does not let a load and a store that overlap pass each other halfway", () => {
    expect(merged("gfx1200", store(1, 4), load(10, 0), store(2, 8), load(11, 4), end(10, 11))).toEqual([
      "GLOBAL_STORE_DWORD",
      "GLOBAL_LOAD_DWORDX2",
      "GLOBAL_STORE_DWORD",
    ]);
  });

  test("leaves volatile accesses, and those across a fence", () => {
    expect(merged("gfx1200", load(10, 0, "volatile"), load(11, 4, "volatile"), end())).toHaveLength(2);
    expect(merged("gfx1200", load(10, 0), "ATOMIC_FENCE 4, 1", load(11, 4), end(10, 11))).toHaveLength(2);
  });

  test.for([
    [4, 8, "DS_READ_B64_gfx9"],
    [4, 4, "DS_READ2_B32_gfx9"],
    [2048, 4, "DS_READ2ST64_B32_gfx9"],
  ] as const)("takes LDS at 0 and %i, aligned to %i, with %s", ([offset, alignment, opcode]) => {
    expect(merged("gfx1200", ldsRead(10, 0, alignment), ldsRead(11, offset, 4), end(10, 11))).toEqual([
      opcode,
    ]);
  });

  test("keeps the address of a scalar load that may be replayed", () => {
    const loads = numbered(
      2,
      (at) =>
        `%1${at}:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %3, ${4 * at}, 0 :: (invariant load (s32), addrspace 4)`,
    );
    expect(merged("gfx900", loads, end(10, 11))).toEqual(["S_LOAD_DWORDX2_IMM_ec"]);
    expect(merged("gfx1200", loads, end(10, 11))).toEqual(["S_LOAD_DWORDX2_IMM"]);
  });
});

describe("leaving SSA form", () => {
  const loop = (next: string, ...carried: [number, number]) =>
    after(`${ENTRY}
      bb.1:
      %10:vgpr_32 = PHI %1, %bb.0, %${carried[0]}, %bb.1
      %11:vgpr_32 = PHI %2, %bb.0, %${carried[1]}, %bb.1
      ${store(10, 0)}
      ${next}
      S_CBRANCH_SCC1 %bb.1, implicit undef $scc
      bb.2:
      ${end()}`);

  test("carries values round a loop in place", () => {
    expect(virtualCopies(loop(add(12, 10, 11), 12, 11))).toEqual([]);
  });

  test("swaps two values with three copies", () => {
    expect(virtualCopies(loop("", 11, 10))).toHaveLength(3);
  });

  test("builds a tuple in place, and copies only a value that is in it twice", () => {
    const code = after(
      lines(
        ENTRY,
        add(10, 1, 2),
        "%11:vreg_128 = REG_SEQUENCE %10, %subreg.sub0, %10, %subreg.sub1, %0, %subreg.sub2_sub3",
        end(11, 10),
      ),
    );
    expect(virtualCopies(code)).toEqual(["%11.sub1:vreg_128 = COPY %11.sub0"]);
  });

  test("drops what only a dead part needs", () => {
    const code = after(
      lines(
        ENTRY,
        add(10, 1, 2),
        "%11:vreg_64 = REG_SEQUENCE %10, %subreg.sub0, %1, %subreg.sub1",
        "%12:vgpr_32 = COPY %11.sub1",
        end(12),
      ),
    );
    expect(opcodes(code, /V_ADD/)).toEqual([]);
  });

  test("writes over an accumulator only if that dies", () => {
    const fmac = "%10:vgpr_32 = V_FMAC_F32_e64 0, %1, 0, %1, 0, %2, 0, 0, implicit $mode, implicit $exec";
    expect(opcodes(after(lines(ENTRY, fmac, end(10))), /FMA/)).toEqual(["V_FMAC_F32_e64"]);
    const kept = after(lines(ENTRY, fmac, end(10, 2)));
    expect([opcodes(kept, /FMA/), virtualCopies(kept)]).toEqual([["V_FMA_F32_e64"], []]);
  });

  test("keeps a pair aligned where the CPU wants that", () => {
    const code = after(
      `bb.0:
      liveins: $vgpr0_vgpr1_vgpr2_vgpr3
      %0:vreg_128_align2 = COPY $vgpr0_vgpr1_vgpr2_vgpr3
      %1:vreg_64_align2 = REG_SEQUENCE %0.sub1, %subreg.sub0, %0.sub2, %subreg.sub1
      ${end(0, 1)}`,
      { cpu: "gfx942" },
    );
    expect(virtualCopies(code)).toHaveLength(2);
  });
});

describe("exec masks", () => {
  const nested = (between: string) =>
    after(`${ENTRY}
      %10:sreg_32 = V_CMP_EQ_U32_e64 0, %1, implicit $exec
      %11:sreg_32 = SI_IF %10, %bb.4, ${MASKING}
      S_BRANCH %bb.1
      bb.1:
      %12:sreg_32 = V_CMP_EQ_U32_e64 0, %2, implicit $exec
      %13:sreg_32 = SI_IF %12, %bb.3, ${MASKING}
      S_BRANCH %bb.2
      bb.2:
      ${store(1, 0)}
      bb.3:
      SI_END_CF %13, ${MASKING}
      ${between}
      bb.4:
      SI_END_CF %11, ${MASKING}
      ${store(2, 8)}
      ${end()}`);

  test("an inner end goes only if no vector code follows it", () => {
    expect(opcodes(nested(""), /S_OR_/)).toHaveLength(1);
    expect(opcodes(nested(store(1, 4)), /S_OR_/)).toHaveLength(2);
  });

  test("a phi's vector copies run while their lanes are on", () => {
    const code = after(
      `${ENTRY}
      %10:sreg_32 = V_CMP_EQ_U32_e64 0, %1, implicit $exec
      %11:sreg_32 = SI_IF %10, %bb.2, ${MASKING}
      S_BRANCH %bb.1
      bb.1:
      bb.2:
      %12:vgpr_32 = PHI %1, %bb.0, %2, %bb.1
      SI_END_CF %11, ${MASKING}
      ${end(12)}`,
      { only: /control-flow|twoaddress|phi/ },
    );
    const steps = code.flatMap((line) =>
      /vgpr_32 = COPY %/.test(line) ? "copy" : line.startsWith("$exec") ? "exec" : [],
    );
    expect(steps).toEqual(["copy", "exec", "copy", "exec", "copy"]);
  });

  test("whole-wave mode is refused", () => {
    expect(() => after(lines(ENTRY, "%10:vgpr_32 = STRICT_WWM %1, implicit $exec", end(10)))).toThrow(
      /STRICT_WWM is not supported/,
    );
  });
});

describe("scheduling", () => {
  const scheduled = (cpu: string, ...code: string[]) =>
    opcodes(after(lines(ENTRY, ...code), { cpu }), /LOAD|STORE|ADD|BARRIER/);
  const [LOAD, STORE, ADD] = ["GLOBAL_LOAD_DWORD", "GLOBAL_STORE_DWORD", "V_ADD_U32_e64"];

  test("issues loads together, before their uses", () => {
    expect(scheduled("gfx1200", load(10, 0), add(11, 10, 1), load(12, 64), add(13, 12, 11), end(13))).toEqual(
      [LOAD, LOAD, ADD, ADD],
    );
  });

  test.for([store(11, 64), "SCHED_BARRIER 0", "S_BARRIER"])("moves no load past %s", (obstacle) => {
    const order = scheduled("gfx1100", load(10, 0), add(11, 10, 1), obstacle, load(12, 64), end(11, 12));
    expect(order.lastIndexOf(LOAD)).toBeGreaterThan(
      order.findIndex((name) => name === STORE || name.includes("BARRIER")),
    );
  });

  test("holds loads back where they would cost a wave", () => {
    const count = 60;
    const order = scheduled(
      "gfx900",
      numbered(count, (at) => load(100 + at, 64 * at)),
      numbered(count, (at) => add(200 + at, at === 0 ? 1 : 199 + at, 100 + at)),
      end(199 + count),
    );
    let waiting = 0;
    const most = Math.max(...order.map((name) => (waiting += name === LOAD ? 1 : -1)));
    const vgprsForMostWaves = 24;
    expect(most).toBeLessThan(vgprsForMostWaves);
    expect(most).toBeGreaterThan(vgprsForMostWaves / 2);
  });

  test("debug instructions change nothing", () => {
    const code = [load(10, 0), add(11, 10, 1), load(12, 4), add(13, 12, 11), load(14, 64), add(15, 14, 13)];
    const described = code.map((line, at) => `${line}\nDBG_VALUE %${10 + at}, $noreg`);
    expect(after(lines(ENTRY, ...described, end(15))).filter((line) => !line.startsWith("DBG_"))).toEqual(
      after(lines(ENTRY, ...code, end(15))),
    );
  });
});

describe("moves that are spared", () => {
  const only = /si-fold-operands/;
  const product = (last: number, cpu: string) =>
    after(
      `${ENTRY}
      %4:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
      %5:vgpr_32 = V_MOV_B32_e32 ${last}, implicit $exec
      %6:vreg_256 = REG_SEQUENCE ${numbered(7, (at) => `%4, %subreg.sub${at},`).replaceAll("\n", " ")} %5, %subreg.sub7
      %7:vreg_128 = IMPLICIT_DEF
      early-clobber %8:vreg_256 = V_WMMA_F32_16X16X16_F16_w32_twoaddr 8, %7, 8, %7, 8, %6, 0, 0, implicit $exec
      S_ENDPGM 0, implicit %8`,
      { only, cpu },
    ).find((line) => line.includes("V_WMMA"));

  test("a product takes a constant for a sum of zeros, and for no other", () => {
    expect(product(0, "gfx1200")).toMatch(/threeaddr 8, %7, 8, %7, 8, 0,/);
    expect(product(1, "gfx1200")).toMatch(/twoaddr 8, %7, 8, %7, 8, %6,/);
  });

  const loop = (between: string) =>
    opcodes(
      after(
        `${ENTRY}
        bb.1:
        %4:vgpr_32 = PHI %1, %bb.0, %5, %bb.1
        ${add(5, 4, 2)}
        ${between}
        ${store(4, 0)}
        S_BRANCH %bb.1`,
        { only },
      ),
      /ADD|STORE/,
    );

  test("a loop's value steps after its last use", () => {
    expect(loop("")).toEqual(["GLOBAL_STORE_DWORD", "V_ADD_U32_e64"]);
  });

  test.each([store(5, 4), "$exec_lo = S_MOV_B32 1"])("a step does not pass %s", (between) => {
    expect(loop(between)[0]).toBe("V_ADD_U32_e64");
  });
});
