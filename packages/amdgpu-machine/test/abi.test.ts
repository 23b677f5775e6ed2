import { parseMir } from "@wavesmith/mir-core";
import { describe, expect, test } from "vitest";
import { registerBudget } from "../src/abi/budget.ts";
import { calleeSavedRegisters } from "../src/abi/callee-saved.ts";
import { maxSgprsForWaves, maxVgprsForWaves, occupancy } from "../src/abi/occupancy.ts";
import { reservedRegisters } from "../src/abi/reserved.ts";
import { moduleResources } from "../src/abi/resources.ts";
import { amdgpuDialect } from "../src/function-info/dialect.ts";

function parse(cpu, functions) {
  const ir = functions.map(
    ({ name, convention = "", attributes = "" }) =>
      `  define ${convention} void @${name}() ${attributes} { ret void }\n`,
  );
  const documents = functions.map(
    ({ name, header = "", body = [] }) =>
      `---\nname: ${name}\n${header}\nbody: |\n  bb.0:\n${body.map((line) => `    ${line}\n`).join("")}...\n`,
  );
  return parseMir(`--- |\n${ir.join("")}...\n${documents.join("")}`, {
    dialect: amdgpuDialect,
    cpu,
    triple: "amdgcn-amd-amdhsa",
  });
}

const kernel = (cpu, attributes, header) =>
  parse(cpu, [{ name: "k", convention: "amdgpu_kernel", attributes, header }]).functions[0];
const callable = (cpu, header) => parse(cpu, [{ name: "f", header }]).functions[0];
const SMALL_GROUP = '"amdgpu-flat-work-group-size"="1,256"';

describe("the budget", () => {
  test.each([
    ["gfx900", "", [102, 64, 0]],
    ["gfx900", SMALL_GROUP, [102, 256, 0]],
    ["gfx900", '"amdgpu-num-sgpr"="40" "amdgpu-num-vgpr"="30"', [34, 30, 0]],
    ["gfx908", "", [102, 64, 64]],
    ["gfx942", SMALL_GROUP, [102, 256, 256]],
    ["gfx942", '"amdgpu-agpr-alloc"="0"', [102, 128, 0]],
    ["gfx942", '"amdgpu-waves-per-eu"="8"', [74, 32, 32]],
    ["gfx1200", '"amdgpu-waves-per-eu"="16"', [106, 96, 0]],
    ["gfx1200", '"amdgpu-dynamic-vgpr-block-size"="16"', [106, 128, 0]],
  ])("on %s with [%s] is %j", (cpu, attributes, [sgprs, vgprs, agprs]) => {
    expect(registerBudget(kernel(cpu, attributes))).toEqual({ sgprs, vgprs, agprs });
  });

  test("names an attribute that is not a number", () => {
    expect(() => registerBudget(kernel("gfx900", '"amdgpu-num-vgpr"="many"'))).toThrow(
      /"amdgpu-num-vgpr" of 'k' must be a whole number/,
    );
  });
});

const holds = (set, fn, names) =>
  names
    .split(" ")
    .filter((name) => set.hasAll(fn.target.register(name)))
    .join(" ");

test("reserved registers are the special ones, those past the budget, and those set aside", () => {
  const fn = callable(
    "gfx900",
    "stack: [{ id: 0, size: 4, alignment: 64 }]\nmachineFunctionInfo: { stackPtrOffsetReg: '$sgpr32', wwmReservedRegs: ['$vgpr9'] }",
  );
  expect(
    holds(
      reservedRegisters(fn),
      fn,
      "exec m0 mode vcc scc sgpr31 sgpr32 sgpr34 sgpr101 sgpr102 vgpr9 vgpr63 vgpr64 agpr0",
    ),
  ).toBe("exec m0 mode sgpr32 sgpr34 sgpr102 vgpr9 vgpr64 agpr0");
});

test("a callable function saves the return address, and a kernel nothing", () => {
  const fn = callable("gfx942");
  expect(
    holds(calleeSavedRegisters(fn), fn, "sgpr29 sgpr30_sgpr31 vgpr39 vgpr40 agpr31 agpr32 sgpr_null"),
  ).toBe("sgpr30_sgpr31 vgpr40 agpr32");
  expect(calleeSavedRegisters(kernel("gfx942")).units()).toEqual([]);
});

describe("occupancy", () => {
  const few = { sgprs: 10, vgprs: 4, agprs: 0 };

  test("falls with registers, with LDS, and on request", () => {
    expect(occupancy(kernel("gfx942"), few)).toBe(8);
    expect(occupancy(kernel("gfx942"), { ...few, vgprs: 61, agprs: 3 })).toBe(7);
    expect(occupancy(kernel("gfx900"), { ...few, sgprs: 101 })).toBe(7);
    expect(occupancy(kernel("gfx942", SMALL_GROUP, "machineFunctionInfo: { ldsSize: 32768 }"), few)).toBe(2);
    expect(occupancy(kernel("gfx942", `${SMALL_GROUP} "amdgpu-waves-per-eu"="1,3"`), few)).toBe(3);
  });

  test.each(["gfx900", "gfx942", "gfx1030", "gfx1200"])(
    "on %s steps down just past the most registers for it",
    (cpu) => {
      const fn = kernel(cpu);
      const most = occupancy(fn, few);
      const vgprs = maxVgprsForWaves(fn, most);
      expect(occupancy(fn, { ...few, vgprs })).toBe(most);
      expect(occupancy(fn, { ...few, vgprs: vgprs + 1 })).toBeLessThan(most);
    },
  );

  test("leaves room for the extra SGPRs", () => {
    expect(maxSgprsForWaves(kernel("gfx942"), 8)).toBe(94);
  });
});

test("resources include those of callees, and recursion makes the stack dynamic", () => {
  const call = (callee) => `$sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, @${callee}, csr_amdgpu`;
  const frame = (bytes) => `frameInfo: { stackSize: ${bytes} }`;
  const resources = moduleResources(
    parse("gfx1200", [
      { name: "k", convention: "amdgpu_kernel", header: frame(8), body: [call("leaf")] },
      { name: "leaf", header: frame(16), body: ["$vgpr99 = IMPLICIT_DEF", "$vcc_lo = S_MOV_B32 0"] },
      { name: "again", header: frame(4), body: [call("again")] },
    ]),
  );
  expect(resources.get("k")).toEqual({
    callsUndefined: false,
    outsideCallees: [],
    sgprs: 34,
    vgprs: 100,
    agprs: 0,
    scratchBytes: 24,
    hasDynamicStack: false,
    mayRecurse: true,
    uses: { vcc: true, flatScratch: false },
    occupancy: 12,
  });
  expect(resources.get("again")).toMatchObject({ scratchBytes: 4, hasDynamicStack: true });
});

test("the functions of a cycle need each other's registers, and no others", () => {
  const call = (callee) => `$sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, @${callee}, csr_amdgpu`;
  const resources = moduleResources(
    parse("gfx1200", [
      { name: "a", body: ["$vgpr50 = IMPLICIT_DEF", call("b")] },
      { name: "b", body: [call("c")] },
      { name: "c", body: [call("a")] },
      { name: "apart", body: ["$vgpr99 = IMPLICIT_DEF"] },
    ]),
  );
  expect(["a", "b", "c"].map((name) => resources.get(name).vgprs)).toEqual([51, 51, 51]);
});

test("a request for fewer VGPRs than the kernel's own LDS makes worthwhile is raised", () => {
  const attributes = '"amdgpu-flat-work-group-size"="64,64" "amdgpu-num-vgpr"="32"';
  const vgprs = (more, header) => registerBudget(kernel("gfx900", `${attributes} ${more}`, header)).vgprs;
  const withLds = vgprs("", "machineFunctionInfo: { ldsSize: 8448 }");
  expect([vgprs(""), withLds]).toEqual([32, vgprs('"amdgpu-lds-size"="8448"')]);
  expect(withLds).toBeGreaterThan(32);
});
