import fc from "fast-check";
import { expect, test } from "vitest";
import { runLlvm } from "../../../../tools/testing/llvm.ts";
import { shrinkInstructions } from "../../src/compact/shrink.ts";
import { createVopd } from "../../src/compact/vopd.ts";
import { assembleWithLlvm } from "../../../amdgpu-machine/test/isa/llvm-mc.ts";
import { lowered, moduleOf, textAfter } from "../../../amdgpu-machine/test/isa/mir.ts";
import { programs, VGPRS } from "./programs.ts";

test.each(["gfx1100", "gfx1200"])(
  "on %s, llc verifies the pairs of random code, and llvm-mc takes them",
  (cpu) => {
    const body = fc.sample(programs(1500), { seed: 2, numRuns: 1 })[0].join("\n");
    const vgprs = Array.from({ length: VGPRS }, (_, index) => `$vgpr${index}`);
    const module = moduleOf(
      cpu,
      `liveins: $sgpr0, $sgpr1, $vcc, ${vgprs.join(", ")}\n${body}`,
      "tracksRegLiveness: true\n",
    );
    const flags = [
      "-mtriple=amdgcn",
      `-mcpu=${cpu}`,
      "-x=mir",
      "-run-pass=none",
      "-verify-machineinstrs",
      "-o",
      "-",
    ];
    const verified = runLlvm("llc", flags, textAfter(module, shrinkInstructions, createVopd));
    expect(verified.match(/V_DUAL_/g).length).toBeGreaterThan(200);
    const assembled = assembleWithLlvm(
      { cpu, waveSize: 32 },
      lowered(cpu, body, shrinkInstructions, createVopd),
    );
    expect(assembled.filter((bytes) => bytes.startsWith("error"))).toEqual([]);
  },
);
