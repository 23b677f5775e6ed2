import { registerMaskOf } from "@wavesmith/mir-core";
import { describe, expect, test } from "vitest";
import { compile, compileAndCheck } from "../src/index.ts";

const INFO = "machineFunctionInfo: { stackPtrOffsetReg: '$sgpr32', frameOffsetReg: '$sgpr33' }";
const address = (name) =>
  `%9:ccr_sgpr_64 = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) @${name}, target-flags(amdgpu-rel32-hi) @${name}, implicit-def dead $scc`;
const call = (name) => [address(name), `dead $sgpr30_sgpr31 = SI_CALL %9, @${name}, csr_amdgpu`];
const tailCall = (name) => [address(name), `SI_TCRETURN %9, @${name}, 0, csr_amdgpu`];
const CLOBBERS_V0_AND_V40 = ["S_NOP 0, implicit-def $vgpr0, implicit-def $vgpr40", "SI_RETURN"];
const keepsValueAcross = (name) => [
  "S_NOP 1, implicit-def %0:vgpr_32",
  ...call(name),
  "S_NOP 2, implicit %0",
  "SI_RETURN",
];
const KERNEL = "amdgpu_kernel";
const KERNEL_INFO = "machineFunctionInfo: { isEntryFunction: true, stackPtrOffsetReg: '$sgpr32' }";
const kernel = (body) => ["top", KERNEL, body.with(-1, "S_ENDPGM 0")];

/** Each function is `[name, linkage or convention, body]`. */
function moduleOf(...functions) {
  const ir = functions.map(([name, linkage]) => `  define ${linkage} void @${name}() norecurse { ret void }`);
  const documents = functions.map(([name, kind, body]) =>
    [
      "---",
      `name: ${name}`,
      "tracksRegLiveness: true",
      kind === KERNEL ? KERNEL_INFO : INFO,
      "body: |",
      `  bb.0:\n    ${body.join("\n    ")}`,
      "...",
    ].join("\n"),
  );
  return ["--- |", ...ir, "...", ...documents, ""].join("\n");
}

function compiled(text) {
  const { module, check } = compileAndCheck(text, { cpu: "gfx942" });
  expect(check.verdict).toBe("proved");
  const code = (name) => module.functions.find((fn) => fn.name === name).blocks[0].instructions;
  return {
    saves: (name) => code(name).filter(({ opcode }) => opcode.startsWith("SCRATCH_STORE")).length,
    mask: (name) => code(name).map(registerMaskOf).find(Boolean),
    kept: (name) => code(name).find(({ operands }) => operands[0]?.value === 2).operands[1].register.name,
  };
}

describe("a caller keeps a value in what its callee really leaves alone", () => {
  test("an internal callee saves nothing", () => {
    const { saves, kept } = compiled(
      moduleOf(["leaf", "internal", CLOBBERS_V0_AND_V40], kernel(keepsValueAcross("leaf"))),
    );
    expect([saves("leaf"), kept("top")]).toEqual([0, "vgpr1"]);
  });

  test("unless a visible function calls it, which would have to save all that it takes", () => {
    const { saves } = compiled(
      moduleOf(["leaf", "internal", CLOBBERS_V0_AND_V40], ["top", "", keepsValueAcross("leaf")]),
    );
    expect(saves("leaf")).toBe(1);
  });

  test("a visible one still follows the ABI", () => {
    const { saves, kept } = compiled(
      moduleOf(["leaf", "", CLOBBERS_V0_AND_V40], ["top", "", keepsValueAcross("leaf")]),
    );
    expect([saves("leaf"), kept("top")]).toEqual([1, "vgpr1"]);
  });

  test("but not if the linker may replace the callee", () => {
    const { mask, kept } = compiled(
      moduleOf(["leaf", "weak", CLOBBERS_V0_AND_V40], ["top", "", keepsValueAcross("leaf")]),
    );
    expect([mask("top").name, kept("top")]).toEqual(["csr_amdgpu", "vgpr40"]);
  });
});

test.each([
  ["", 1],
  ["internal", 0],
])("a tail call from a function of linkage '%s' leaves its callee %i saves", (linkage, count) => {
  const text = moduleOf(
    ["leaf", "internal", CLOBBERS_V0_AND_V40],
    ["middle", linkage, tailCall("leaf")],
    kernel(keepsValueAcross("middle")),
  );
  expect(compiled(text).saves("leaf")).toBe(count);
});

test("an internal callee follows the ABI if a caller keeps a physical register across the call", () => {
  const top = ["S_NOP 1, implicit-def $vgpr40", ...call("leaf"), "S_NOP 2, implicit $vgpr40", "SI_RETURN"];
  expect(compiled(moduleOf(["leaf", "internal", CLOBBERS_V0_AND_V40], kernel(top))).saves("leaf")).toBe(1);
});

test.each(["greedy", "si-lower-sgpr-spills", "greedy,2"])(
  "the pact with an internal callee outlasts a stop after %s",
  (stopAfter) => {
    const text = moduleOf(kernel(keepsValueAcross("leaf")), ["leaf", "internal", CLOBBERS_V0_AND_V40]);
    const stopped = compile(text, { cpu: "gfx942", passes: { stopAfter } }).text();
    expect(compile(stopped, { cpu: "gfx942" }).text()).toBe(compile(text, { cpu: "gfx942" }).text());
  },
);
