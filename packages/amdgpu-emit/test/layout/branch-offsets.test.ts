import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";

const BRANCH_IF_SCC = 0xbf85;
const FILLER = "    $sgpr0 = S_MOV_B32 0\n";

/** The offsets of two branches. The first jumps across the second, and lands one block later. */
function offsets(cpu: string, inner: number, outer: number, alignment = ""): number[] {
  const branch = (to: number) => `    S_CBRANCH_SCC1 %bb.${to}, implicit undef $scc\n`;
  const blocks = [
    `bb.0:\n${branch(4)}`,
    `bb.1:\n${branch(3)}`,
    `bb.2:\n${FILLER.repeat(inner)}`,
    `bb.3${alignment}:\n${FILLER.repeat(outer)}`,
    "bb.4:\n    S_ENDPGM 0\n",
  ];
  const text = `name: f\nbody: |\n${blocks.map((block) => `  ${block}`).join("")}`;
  const options = { cpu, triple: "amdgcn-amd-amdhsa", verifyEach: true };
  const object = compile(text, {
    ...options,
    passes: { startBefore: "branch-relaxation", stopAfter: "amdgpu-preload-kern-arg-prolog" },
  }).object();
  const words = new Uint32Array(object.slice(0, object.length & ~3).buffer);
  return [...words].filter((word) => word >>> 16 === BRANCH_IF_SCC).map((word) => word & 0xffff);
}

test.each([
  ["gfx1030", 0x3f, 1, [0x41, 0x3f]],
  ["gfx1010", 0x3f, 1, [0x42, 0x40]],
  ["gfx1010", 0x3d, 1, [0x40, 0x3d]],
  ["gfx1010", 0x3e, 0, [0x40, 0x3e]],
  ["gfx1010", 0x3c, 1, [0x3e, 0x3c]],
])("on %s, branches across %i and %i more dwords have the offsets %j", (cpu, inner, outer, expected) => {
  expect(offsets(cpu, inner, outer)).toEqual(expected);
});

test("an aligned block does not swallow the remedy", () => {
  expect(offsets("gfx1030", 1, 0, " (align 256)")).toEqual([0x3f, 0x3e]);
  expect(offsets("gfx1010", 1, 0, " (align 256)")).toEqual([0x3e, 0x3d]);
});
