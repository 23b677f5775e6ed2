import { describe, expect, it } from "vitest";
import { prologEpilog } from "../../src/frame/passes.ts";
import { compile, expectSameBehaviour, mir, names, program, range, tuple } from "./harness.ts";

const CALL = "dead $sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, @callee, csr_amdgpu";
const ADDRESS = "$vgpr0 = V_MOV_B32_e32 %stack.0, implicit $exec";
const SPILL = "SI_SPILL_V32_SAVE undef $vgpr0, %stack.0, $sgpr32, 0, implicit $exec";
const SLOT = ["type: spill-slot, size: 4, alignment: 4"];

const linesOf = (machine, parts) => compile(machine, mir(parts)).lines();
const matching = (lines, pattern) => lines.filter((line) => pattern.test(line));
const failure = (run) => {
  try {
    run();
  } catch (error) {
    return { kind: error.kind, message: error.message, line: error.diagnostics[0].location.line };
  }
  throw new Error("nothing was refused");
};

describe("the frame pointer", () => {
  const framed = { attributes: `"frame-pointer"="all"` };

  it("is saved in an SGPR that a leaf leaves unused", () => {
    expect(linesOf("gfx900", { ...framed, body: [program({ writes: ["$sgpr4"] }), "SI_RETURN"] })).toEqual([
      "$sgpr5 = S_MOV_B32 $sgpr33",
      "$sgpr33 = frame-setup S_MOV_B32 $sgpr32",
      "S_NOP 0",
      "$sgpr33 = S_MOV_B32 $sgpr5",
      "SI_RETURN",
    ]);
  });

  it("is saved in a lane that survives the calls", () => {
    const { lines, after } = compile("gfx900", mir({ ...framed, body: [CALL, "SI_RETURN"] }));
    expect(lines()).toContain("$vgpr40 = SI_SPILL_S32_TO_VGPR $sgpr33, 2, $vgpr40");
    expect(after.info.wwmReservedRegs.map(({ name }) => name)).toEqual(["vgpr40"]);
  });

  it("is saved in memory when no VGPR within the budget survives them", () => {
    const attributes = `${framed.attributes} "amdgpu-num-vgpr"="32"`;
    const compiled = compile("gfx900", mir({ attributes, body: [CALL, "SI_RETURN"] }));
    expect(compiled.after.info.wwmReservedRegs).toEqual([]);
    expectSameBehaviour(compiled);
  });

  it("is left out if SP reaches every spill slot", () => {
    const parts = { stack: SLOT, body: [SPILL, CALL, "SI_RETURN"] };
    expect(matching(linesOf("gfx1100", parts), /sgpr33|undef \$vgpr0/)).toEqual([
      "SCRATCH_STORE_DWORD_SADDR undef $vgpr0, $sgpr32, -12, 0",
    ]);
    expect(linesOf("gfx900", parts)).toContain("$sgpr33 = frame-setup S_MOV_B32 $sgpr32");
  });
});

describe("saves", () => {
  it("join neighbouring VGPRs, as far as alignment allows", () => {
    const body = [program({ writes: names("vgpr", range(41, 47)) }), "SI_RETURN"];
    const widths = (machine) =>
      matching(linesOf(machine, { body }), /STORE/).map((line) => /DWORD(X\d)?/.exec(line)[0]);
    expect(widths("gfx1100")).toEqual(["DWORDX4", "DWORDX2"]);
    expect(widths("gfx942")).toEqual(["DWORD", "DWORDX4", "DWORD"]);
    expect(widths("gfx900")).toHaveLength(6);
  });

  it("keep a block within the CPU's VGPRs, and trim its slot", () => {
    const { lines, after } = compile(
      "gfx1200 +block-vgpr-csr",
      mir({ body: [program({ writes: ["$vgpr232", "$vgpr234"] }), "SI_RETURN"] }),
    );
    expect(lines().slice(0, 2)).toEqual([
      "$m0 = S_MOV_B32 1280",
      `SCRATCH_STORE_BLOCK_SADDR ${tuple("vgpr", 224, 32)}, $sgpr32, 0, 0`,
    ]);
    expect(after.frame.stackSize).toBe(44);
  });

  it("need no stack if the calls leave SGPRs alone", () => {
    const call = "dead $sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, @callee, CustomRegMask($sgpr10,$sgpr11)";
    const text = mir({ body: [call, "SI_RETURN"] }).replace(
      "tracksRegLiveness",
      "calleeSavedRegisters: ['$sgpr30', '$sgpr31']\n$&",
    );
    const compiled = compile("gfx1100", text);
    expect(matching(compiled.lines(), /S_MOV|SCRATCH|VGPR/)).toEqual([
      "$sgpr10_sgpr11 = S_MOV_B64 $sgpr30_sgpr31",
      "$sgpr30_sgpr31 = S_MOV_B64 $sgpr10_sgpr11",
    ]);
    expectSameBehaviour(compiled);
  });

  describe("beside the body's own lanes", () => {
    const save = "$vgpr1 = SI_SPILL_S32_TO_VGPR $sgpr34, 0, $vgpr1";
    const restore = "$sgpr34 = SI_RESTORE_S32_FROM_VGPR $vgpr1, 0";
    const clobber = program({ writes: ["$sgpr34"] });
    const laneSaves = (...body) => {
      const parts = {
        info: "wwmReservedRegs: ['$vgpr1']",
        stack: SLOT,
        liveIns: ["$sgpr34"],
        body: [...body, "SI_RETURN"],
      };
      return matching(linesOf("gfx900", parts), /TO_VGPR/);
    };

    it("are not made twice", () => {
      expect(laneSaves(save, clobber, restore)).toEqual([save]);
    });

    it("take a spare lane if the body's restore is not the last word", () => {
      expect(laneSaves(save, restore, clobber)).toEqual([
        "$vgpr1 = SI_SPILL_S32_TO_VGPR $sgpr34, 1, $vgpr1",
        save,
      ]);
    });

    it("keep out of a lane VGPR that is reloaded whole", () => {
      const reload = "$vgpr1 = SI_SPILL_WWM_V32_RESTORE %stack.0, $sgpr32, 0, implicit $exec";
      expect(laneSaves(save, reload, clobber)).toEqual([
        "$vgpr0 = SI_SPILL_S32_TO_VGPR $sgpr34, 0, $vgpr0",
        save,
      ]);
    });
  });
});

describe("the bottom of the stack", () => {
  it("costs a kernel nothing if it uses no scratch", () => {
    expect(linesOf("gfx900", { convention: "amdgpu_kernel", body: ["S_ENDPGM 0"] })).toEqual(["S_ENDPGM 0"]);
  });

  it("gives a calling kernel flat scratch, a resource and a stack pointer", () => {
    const body = [SPILL, `${CALL}, implicit $sgpr0_sgpr1_sgpr2_sgpr3`, "S_ENDPGM 0"];
    expect(linesOf("gfx900", { convention: "amdgpu_kernel", stack: SLOT, body }).slice(0, 6)).toEqual([
      "$flat_scr_lo = S_ADD_U32 $sgpr4, $sgpr6",
      "$flat_scr_hi = S_ADDC_U32 $sgpr5, 0",
      "$sgpr0 = S_ADD_U32 $sgpr0, $sgpr6",
      "$sgpr1 = S_ADDC_U32 $sgpr1, 0",
      "$sgpr32 = frame-setup S_MOV_B32 1024",
      "BUFFER_STORE_DWORD_OFFSET undef $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 0, 0, 0",
    ]);
  });

  it("moves a resource down from the top of the budget", () => {
    const text = mir({ convention: "amdgpu_kernel", stack: SLOT, body: [SPILL, "S_ENDPGM 0"] }).replace(
      /scratchRSrcReg: '.*?'/,
      `scratchRSrcReg: '${tuple("sgpr", 96, 4)}'`,
    );
    const { after, printed } = compile("gfx900", text);
    expect(`$${after.info.scratchRSrcReg.name}`).toBe(tuple("sgpr", 8, 4));
    expect(printed()).not.toContain("sgpr96");
  });

  it("leaves room for dynamic VGPRs on a compute queue", () => {
    const parts = {
      convention: "amdgpu_cs",
      attributes: `"amdgpu-dynamic-vgpr-block-size"="32"`,
      stack: SLOT,
      body: [SPILL, "S_ENDPGM 0"],
    };
    const { lines, after } = compile("gfx1200", mir(parts), [prologEpilog], "amdgcn-amd-amdpal");
    expect(after.info.scratchReservedForDynamicVGPRs).toBe(896);
    expect(matching(lines(), /CSELECT|STORE/)).toEqual([
      "$sgpr33 = frame-setup S_CSELECT_B32 896, 0",
      "SCRATCH_STORE_DWORD_SADDR undef $vgpr0, $sgpr33, 0, 0",
    ]);
  });

  it("lets a chain function keep only what the next one may need", () => {
    const body = [
      program({ writes: names("vgpr", [0, 8, 9]) }),
      "SI_CS_CHAIN_TC_W32 undef $sgpr4_sgpr5, @callee, 0, -1, amdgpu_allvgprs, implicit $vgpr8",
    ];
    const stores = (convention) =>
      matching(linesOf("gfx1100", { convention, info: "wwmReservedRegs: ['$vgpr0']", body }), /STORE/);
    expect(stores("amdgpu_cs_chain")).toEqual([]);
    expect(stores("amdgpu_cs_chain_preserve")).toEqual(["SCRATCH_STORE_DWORD_ST $vgpr9, 0, 0"]);
  });
});

describe("stack operands", () => {
  const stack = ["size: 8, alignment: 4", "size: 8, alignment: 4"];

  it("fold with a constant that is added to them", () => {
    const body = ["$vgpr0 = V_ADD_U32_e64 %stack.1, 100, 0, implicit $exec", "SI_RETURN"];
    expect(linesOf("gfx1100", { stack, body })).toEqual([
      "$vgpr0 = V_ADD_U32_e64 $sgpr32, 108, 0",
      "SI_RETURN",
    ]);
  });

  it("cost nothing where the address 0 is added, unless the carry is read", () => {
    const add = "$sgpr8 = S_ADD_I32 $sgpr8, %stack.0, implicit-def $scc";
    const added = (...body) =>
      matching(linesOf("gfx1100", { convention: "amdgpu_kernel", stack, liveIns: ["$sgpr8"], body }), /ADD/);
    expect(added(add)).toEqual([]);
    expect(added(add, program({ reads: ["$scc"] }))).toEqual(["$sgpr8 = S_ADD_I32 $sgpr8, 0"]);
  });

  it("leave a kernel's scratch access with only its VGPR", () => {
    const body = [
      "$vgpr0 = SCRATCH_LOAD_DWORD_SVS undef $vgpr1, %stack.1, 4, 0, implicit $exec, implicit $flat_scr",
      "S_ENDPGM 0",
    ];
    expect(linesOf("gfx1100", { convention: "amdgpu_kernel", stack, body })[0]).toBe(
      "$vgpr0 = SCRATCH_LOAD_DWORD undef $vgpr1, 12, 0",
    );
  });

  it("of a 16-bit spill move only that half", () => {
    const body = [
      "SI_SPILL_V16_SAVE undef $vgpr0_hi16, %stack.1, $sgpr32, 2, implicit $exec",
      "$vgpr1_lo16 = SI_SPILL_V16_RESTORE %stack.1, $sgpr32, 2, implicit $exec",
    ];
    expect(linesOf("gfx1100 +real-true16", { stack, body })).toEqual([
      "SCRATCH_STORE_SHORT_SADDR_t16 undef $vgpr0_hi16, $sgpr32, 10, 0",
      "$vgpr1_lo16 = SCRATCH_LOAD_SHORT_D16_SADDR_t16 $sgpr32, 10, 0",
    ]);
  });
});

describe("what cannot be framed is refused with its place", () => {
  it("a kernel that is not given its wave offset", () => {
    const text = mir({ convention: "amdgpu_kernel", stack: SLOT, body: [SPILL] }).replace(
      /,\s+privateSegmentWaveByteOffset: {.*?}/,
      "",
    );
    expect(failure(() => compile("gfx900", text))).toMatchObject({
      kind: "invalid",
      message: expect.stringContaining("privateSegmentWaveByteOffset"),
    });
  });

  it("a tail call through a register that the epilogue restores", () => {
    const text = mir({
      body: [program({ writes: ["$sgpr34_sgpr35"] }), "SI_TCRETURN $sgpr34_sgpr35, @callee, 0, csr_amdgpu"],
    });
    const line = text.split("\n").findIndex((each) => each.includes("SI_TCRETURN")) + 1;
    expect(failure(() => compile("gfx900", text))).toMatchObject({ kind: "unsupported", line });
  });

  it("a frame that no wave could have", () => {
    const text = mir({ stack: ["size: 1000000000, alignment: 4"], body: [ADDRESS, "SI_RETURN"] });
    expect(failure(() => compile("gfx900", text))).toMatchObject({
      kind: "unsupported",
      message: expect.stringContaining("the limit is"),
    });
  });
});

describe("a callee-saved VGPR", () => {
  const write = "$vgpr40 = V_MOV_B32_e32 1, implicit $exec";
  const saves = (machine, ...body) => {
    const compiled = compile(machine, mir({ body: [write, ...body, "SI_RETURN"] }));
    expectSameBehaviour(compiled);
    return matching(compiled.lines(), /ACCVGPR/).length;
  };

  it("waits in an AGPR if those have a file of their own, and no call overwrites them", () => {
    expect([saves("gfx908"), saves("gfx908", CALL), saves("gfx942")]).toEqual([2, 0, 0]);
  });
});
