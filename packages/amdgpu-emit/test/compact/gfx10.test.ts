import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";

function shrunk(cpu: string, instruction: string) {
  const text = `name: f\nbody: |\n  bb.0:\n    ${instruction}\n`;
  const result = compile(text, { cpu, passes: ["si-shrink-instructions"], verifyEach: true });
  return /^ +(.*V_.*?), implicit/m.exec(result.text())?.[1];
}

const MODE = "implicit $mode, implicit $exec";

test.each([
  ["gfx1010", "V_MAD_F32_e64 0, $vgpr1, 0, $vgpr2, 0, 1000, 0, 0", "V_MADAK_F32 $vgpr1, $vgpr2, 1000"],
  ["gfx1010", "V_MAD_F32_e64 0, 1000, 0, $vgpr1, 0, $vgpr2, 0, 0", "V_MADMK_F32 $vgpr1, 1000, $vgpr2"],
  ["gfx1030", "V_FMA_F32_e64 0, $vgpr1, 0, $vgpr2, 0, 1000, 0, 0", "V_FMAAK_F32 $vgpr1, $vgpr2, 1000"],
  [
    "gfx1030",
    "V_FMA_F16_gfx9_e64 0, $vgpr1, 0, 1000, 0, $vgpr2, 0, 0, 0",
    "V_FMAMK_F16 $vgpr1, 1000, $vgpr2",
  ],
])("on %s, %s becomes %s", (cpu, long, short) => {
  expect(shrunk(cpu, `$vgpr0 = ${long}, ${MODE}`)).toBe(`$vgpr0 = ${short}`);
});

test.each([
  ["gfx1010", "dead $sgpr0"],
  ["gfx1030", "$sgpr_null"],
])("on %s, a carry that nothing reads goes to %s", (cpu, carry) => {
  const add = "V_ADD_CO_U32_e64 $vgpr1, $vgpr2, 0";
  expect(shrunk(cpu, `$vgpr0, dead $sgpr0 = ${add}, implicit $exec`)).toBe(`$vgpr0, ${carry} = ${add}`);
});
