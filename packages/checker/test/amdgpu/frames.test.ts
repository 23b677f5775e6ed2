import { describe, expect, test } from "vitest";
import { CALLABLE, edited, fn, KERNEL, slots, verdicts } from "./harness.ts";

const SCRATCH = "implicit $exec, implicit $flat_scr";
const call = (callee: string, mask = "csr_amdgpu_gfx90ainsts") => `
  $sgpr0_sgpr1 = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) @${callee}, target-flags(amdgpu-rel32-hi) @${callee}, implicit-def dead $scc
  $sgpr30_sgpr31 = SI_CALL $sgpr0_sgpr1, @${callee}, ${mask}`;

describe("a function that calls, checked alone", () => {
  const ir = "declare void @outside()\ndefine void @f() { ret void }";
  const good = fn(
    `${CALLABLE}\n${slots(2)}`,
    `liveins: $vgpr0, $vgpr40
    $sgpr2_sgpr3 = S_OR_SAVEEXEC_B64 -1, implicit-def $exec, implicit-def dead $scc !
    SCRATCH_STORE_DWORD_SADDR $vgpr41, $sgpr32, 4, 0, ${SCRATCH}
    $exec = S_MOV_B64 $sgpr2_sgpr3
    SCRATCH_STORE_DWORD_SADDR $vgpr40, $sgpr32, 0, 0, ${SCRATCH}
    $vgpr41 = SI_SPILL_S32_TO_VGPR $sgpr30, 0, $vgpr41
    $vgpr41 = SI_SPILL_S32_TO_VGPR $sgpr31, 1, $vgpr41
    $sgpr32 = frame-setup S_ADD_I32 $sgpr32, 16, implicit-def dead $scc
    $vgpr40 = COPY $vgpr0 !
    ${call("outside")}
    $vgpr0 = V_NOT_B32_e32 $vgpr40 !
    $sgpr32 = frame-destroy S_ADD_I32 $sgpr32, -16, implicit-def dead $scc
    $sgpr30 = SI_RESTORE_S32_FROM_VGPR $vgpr41, 0
    $sgpr31 = SI_RESTORE_S32_FROM_VGPR $vgpr41, 1
    $vgpr40 = SCRATCH_LOAD_DWORD_SADDR $sgpr32, 0, 0, ${SCRATCH}
    $sgpr4_sgpr5 = S_OR_SAVEEXEC_B64 -1, implicit-def $exec, implicit-def dead $scc !
    $vgpr41 = SCRATCH_LOAD_DWORD_SADDR $sgpr32, 4, 0, ${SCRATCH}
    $exec = S_MOV_B64 $sgpr4_sgpr5
    SI_RETURN implicit $vgpr0`,
  );

  test("is proved", () => {
    expect(verdicts(good, undefined, { ir }).verdict).toBe("proved");
  });

  test.each([
    [/\$vgpr40 = SCRATCH.*/, "", "$vgpr40 is not restored"],
    [
      "$sgpr4_sgpr5 = S_OR_SAVEEXEC_B64 -1",
      "$sgpr4_sgpr5 = S_OR_SAVEEXEC_B64 0",
      "$vgpr41 is not restored in the lanes that were inactive",
    ],
    ["$exec = S_MOV_B64 $sgpr4_sgpr5", "", "$exec is not restored"],
    [
      "$sgpr31 = SI_RESTORE_S32_FROM_VGPR $vgpr41, 1",
      "$sgpr31 = SI_RESTORE_S32_FROM_VGPR $vgpr41, 0",
      "$sgpr31 is not restored",
    ],
    ["$sgpr31, 1,", "$sgpr31, 64,", "there is no lane 64 in a wave of 64"],
    ["$vgpr40, $sgpr32, 0", "$vgpr40, $sgpr32, 64", "writes offset 64, outside"],
    ["$sgpr32, 16", "$sgpr32, 4", "$sgpr32 does not point past the frame"],
    ["V_NOT_B32_e32 $vgpr40", "V_NOT_B32_e32 $vgpr1", "reads $vgpr1, which holds no value"],
    ["V_NOT_B32_e32 $vgpr40", "V_NOT_B32_e32 $vgpr300", "this CPU does not have all of $vgpr300"],
    [
      "$vgpr41 = SI_SPILL_S32_TO_VGPR $sgpr30, 0, $vgpr41",
      "$vgpr41 = SI_SPILL_S32_TO_VGPR $sgpr30, 0, $vgpr42",
      "is tied to $vgpr41",
    ],
    ["SI_RETURN", "$sgpr32 = S_MOV_B32 0\n    SI_RETURN", "$sgpr32 is not restored"],
  ])("%s becomes '%s'", (from, to, message) => {
    const result = verdicts(edited(good, from, to), undefined, { ir });
    expect(result.verdict).toBe("wrong");
    expect(result.findings.map((each) => each.message).join("\n")).toContain(message);
  });

  test("is not decided once its pseudo-instructions are expanded", () => {
    const expanded = fn(CALLABLE, "S_SETPC_B64_return $sgpr30_sgpr31");
    expect(verdicts(expanded, undefined, { ir }).finding?.message).toContain("postrapseudos");
  });
});

describe("a callee in the same module", () => {
  const ir = (linkage: string) =>
    `define ${linkage} void @g() { ret void }\ndefine amdgpu_kernel void @f() {\n  call void @g()\n  ret void\n}`;
  const callee = (vgpr: number) => fn(CALLABLE, `$vgpr${vgpr} = V_MOV_B32_e32 0 !\nSI_RETURN`, "g");
  const caller = (vgpr: number, mask?: string) =>
    fn(
      KERNEL,
      `$sgpr32 = S_MOV_B32 0\n$vgpr${vgpr} = V_MOV_B32_e32 1 !\n${call("g", mask)}\nDS_WRITE_B32_gfx9 $vgpr${vgpr}, $vgpr${vgpr}, 0, 0 !\nS_ENDPGM 0`,
    );
  const each = (text: string, linkage: string) =>
    verdicts(text, undefined, { ir: ir(linkage) }).functions.map(({ verdict }) => verdict);

  test("need not save registers if it is internal, but its caller must not rely on them", () => {
    expect(each(callee(40) + caller(41), "internal")).toEqual(["proved", "proved"]);
    expect(each(callee(40) + caller(40), "internal")).toEqual(["proved", "wrong"]);
  });

  test("is held to its calling convention if others can call it", () => {
    expect(each(callee(40) + caller(41), "")).toEqual(["wrong", "proved"]);
  });

  test("is judged by its body, whatever the call's mask says", () => {
    expect(each(callee(1) + caller(2, "CustomRegMask()"), "")).toEqual(["proved", "proved"]);
    expect(each(callee(1) + caller(1, "CustomRegMask($vgpr1)"), "")).toEqual(["proved", "wrong"]);
  });

  test("is not judged by its body if the linker may pick another", () => {
    expect(each(callee(1) + caller(2, "CustomRegMask($vgpr2)"), "weak")).toEqual(["proved", "wrong"]);
  });

  test("leaves its caller undecided if it is internal and cannot be followed", () => {
    const opaque = fn(CALLABLE, "%0:vgpr_32 = IMPLICIT_DEF\nSI_RETURN", "g");
    expect(each(opaque + caller(41), "internal")).toEqual(["undecided", "undecided"]);
  });
});

describe("frame addresses under buffer scratch", () => {
  const options = { cpu: "gfx900", ir: "define void @f() { ret void }" };
  const info =
    "machineFunctionInfo: { scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3', stackPtrOffsetReg: '$sgpr32', frameOffsetReg: '$sgpr33' }";
  const objects = (second: number) =>
    `stack: [{ id: 0, size: 8, alignment: 4 }, { id: 1, offset: ${second}, size: 8, alignment: 4 }]`;
  const original = fn(
    `${info}\n${objects(0)}`,
    `BUFFER_STORE_DWORD_OFFEN $vgpr0, %stack.1, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 4, 0, 0 !
    S_CMP_EQ_U32 $sgpr4, 0, implicit-def $scc
    %0:sreg_32 = S_MOV_B32 %stack.1
    $sgpr4 = S_CSELECT_B32 %0, 0, implicit $scc
    SI_RETURN implicit $sgpr4`,
  );
  const allocated = fn(
    `${info}\nframeInfo: { stackSize: 16, isCalleeSavedInfoValid: true }\n${objects(8)}`,
    `BUFFER_STORE_DWORD_OFFSET $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr32, 12, 0, 0 !
    S_CMP_EQ_U32 $sgpr4, 0, implicit-def $scc
    $sgpr6 = S_CSELECT_B32 1, 0, implicit $scc
    $sgpr5 = S_LSHR_B32 $sgpr32, 6, implicit-def dead $scc
    $sgpr5 = S_ADD_I32 $sgpr5, 8, implicit-def dead $scc
    S_CMP_LG_U32 $sgpr6, 0, implicit-def $scc
    $sgpr4 = S_CSELECT_B32 $sgpr5, 0, implicit $scc
    SI_RETURN implicit $sgpr4`,
  );

  test("may be folded into offsets, or computed while SCC is kept", () => {
    expect(verdicts(allocated, original, options).verdict).toBe("proved");
  });

  test.each([
    ["$sgpr32, 12", "$sgpr32, 8"],
    ["$sgpr32, 6", "$sgpr32, 5"],
    [/S_CMP_LG_U32.*/, ""],
    ["id: 0, size: 8", "id: 0, offset: 4, size: 8"],
    ["stackSize: 16", "stackSize: 12"],
  ])("are wrong if %s becomes '%s'", (from, to) => {
    expect(verdicts(edited(allocated, from, to), original, options).verdict).toBe("wrong");
  });
});

test("a block save moves only the registers that m0 names", () => {
  const block = `$${Array.from({ length: 32 }, (_, index) => `vgpr${40 + index}`).join("_")}`;
  const saving = (mask: number) =>
    fn(
      `${CALLABLE}\n${slots(3)}`,
      `$m0 = S_MOV_B32 ${mask}
      SCRATCH_STORE_BLOCK_SADDR ${block}, $sgpr32, 0, 0, ${SCRATCH}, implicit $m0
      S_NOP 0, implicit-def $vgpr40, implicit-def $vgpr42
      ${block} = SCRATCH_LOAD_BLOCK_SADDR $sgpr32, 0, 0, ${SCRATCH}, implicit $m0
      SI_RETURN`,
    );
  const options = { cpu: "gfx1200", features: "+block-vgpr-csr", ir: "define void @f() { ret void }" };
  expect(verdicts(saving(0b101), undefined, options).verdict).toBe("proved");
  expect(verdicts(saving(0b011), undefined, options).finding?.message).toBe("$vgpr42 is not restored");
});
