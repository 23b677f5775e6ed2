import { describe, expect, it } from "vitest";
import { registerBudget } from "@wavesmith/amdgpu-machine";
import { runLlvm } from "../../../../tools/testing/llvm.ts";
import { postRaPseudos, prologEpilog } from "../../src/frame/passes.ts";
import { MACHINES, saveCases, stackCases } from "./cases.ts";
import { bodyLines, compile, expand, mir, range, tuple } from "./harness.ts";

const HSA = "amdgcn-amd-amdhsa";
/** HSA would want a full kernel descriptor, which the strained kernels do not describe. */
const BARE = "amdgcn--";

function flags(machine, triple = HSA) {
  const [cpu, features = ""] = machine.split(" ");
  return [`-mtriple=${triple}`, `-mcpu=${cpu}`, `-mattr=${features}`];
}

const llc = (machine, args, text, triple = HSA) =>
  runLlvm("llc", [...flags(machine, triple), ...args, "-o", "-"], text);

/** One module of many, so that llc starts only once. */
function joined(texts) {
  const parts = texts.map((text, index) => text.replace(/(@|name: +)f\b/g, `$1f${index}`).split("\n...\n"));
  const definitions = parts.map(([ir]) => /^.*define.*$/m.exec(ir)[0]);
  const functions = parts.map(([, fn]) => `${fn}\n...\n`);
  return `--- |\n  declare void @callee()\n${definitions.join("\n")}\n...\n${functions.join("")}`;
}

describe.each(MACHINES)("on %s", (machine) => {
  const budgetOf = (text) => registerBudget(compile(machine, text, []).before);

  it("llc verifies and llvm-mc assembles every strained frame", () => {
    const passes = machine === "gfx908" ? [prologEpilog, postRaPseudos] : [prologEpilog];
    const framed = [...stackCases(machine, budgetOf), ...saveCases(machine)].map(({ text }) =>
      compile(machine, text, passes).printed(),
    );
    const assembly = llc(
      machine,
      ["-x=mir", `-start-after=${passes.at(-1).name}`, "-verify-machineinstrs"],
      joined(framed),
      BARE,
    );
    const assemblerFlags = flags(machine, BARE).map((each) => each.replace("-mtriple", "-triple"));
    expect(runLlvm("llvm-mc", assemblerFlags, assembly).match(/^f\d+:/gm)).toHaveLength(framed.length);
  });
});

describe("scratch set-up is llc's", () => {
  const systems = [
    [HSA, "amdgpu_kernel"],
    ["amdgcn-amd-amdpal", "amdgpu_cs"],
    ["amdgcn-amd-amdpal", "amdgpu_gs"],
    ["amdgcn-mesa-mesa3d", "amdgpu_kernel"],
    ["amdgcn-mesa-mesa3d", "amdgpu_ps"],
    ["amdgcn--", "amdgpu_vs"],
  ];
  const machines = ["hawaii", "fiji", "gfx900", "gfx1010", "gfx1030 +wavefrontsize64"];
  const cases = [
    ...machines.flatMap((machine) => systems.map((system) => [machine, ...system])),
    ...["gfx900", "gfx1030"].flatMap((cpu) =>
      systems.slice(0, 2).map((system) => [`${cpu} +enable-flat-scratch`, ...system]),
    ),
  ];

  it.each(cases)("on %s, for %s and %s", (machine, triple, convention) => {
    const ir = `define ${convention} void @f() {
      %local = alloca i32, addrspace(5)
      store volatile i32 1, ptr addrspace(5) %local
      ret void
    }`;
    const allocated = llc(machine, ["-stop-before=prologepilog"], ir, triple);
    const theirs = bodyLines(llc(machine, ["-stop-after=prologepilog"], ir, triple));
    // The two may pick different SGPRs, and llc copies where we move.
    const shape = (lines) =>
      lines.map((line) =>
        line
          .replace(/killed |renamable /g, "")
          .replace("COPY", "S_MOV_B32")
          .replace("4294967295", "-1")
          .replace(/sgpr\d+/g, "s"),
      );
    const withoutCopies = (lines) => shape(lines).filter((line) => !/^\$s\S* = S_MOV_B\d+ \$s/.test(line));
    expect(withoutCopies(compile(machine, allocated, [prologEpilog], triple).lines())).toEqual(
      withoutCopies(theirs),
    );
  });
});

it("an indexed access names the same element as in llc", () => {
  const vector = tuple("vgpr", 0, 32);
  const partNumbers = [3, ...range(1, 18).map((dword) => 1 + 10 * dword), 180, 234];
  const body = partNumbers.map(
    (part) =>
      `${vector} = V_INDIRECT_REG_WRITE_MOVREL_B32_V32 undef ${vector}, 1, ${part}, implicit $m0, implicit $exec`,
  );
  const text = mir({ body });
  expect(expand("gfx1010", text).lines()).toEqual(
    bodyLines(llc("gfx1010", ["-x=mir", "-run-pass=postrapseudos"], text)),
  );
});

it("llc does not swap a value into a register that the next call clobbers", () => {
  const body = [
    "$vgpr41 = COPY $vgpr40, implicit $exec",
    "$vgpr40 = COPY $vgpr6, implicit $exec",
    "dead $sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, @callee, csr_amdgpu",
    "$vgpr6 = COPY $vgpr41, implicit $exec",
    "SI_RETURN implicit $vgpr6, implicit $vgpr40",
  ];
  const framed = compile("gfx900", mir({ liveIns: ["$vgpr6", "$vgpr40"], body })).printed();
  const finished = (text) => llc("gfx900", ["-x=mir", "-start-after=prologepilog"], text);
  expect(finished(framed)).toMatch(/s_swappc_b64[^]*v_mov_b32_e32 v6, v41/);
  // If this fails, llc has been mended and the guard can go.
  expect(finished(framed.replace(/.*IMPLICIT_DEF\n/, ""))).toMatch(/v_swap_b32[^]*s_swappc_b64/);
});
