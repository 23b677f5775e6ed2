import { describe, expect, test } from "vitest";
import { prove } from "../../../tools/fuzz/judge.ts";
import { runLlvm } from "../../../tools/testing/llvm.ts";
import { crowdedLeaf } from "./hard-inputs.ts";

describe.each(["gfx900", "gfx942", "gfx1200"] as const)(
  "7. a leaf too long for a short branch, on %s",
  (cpu) => {
    test.each([
      ["visible", undefined],
      ["internal", undefined],
      ["visible", "$sgpr92_sgpr93"],
      ["internal", "$sgpr92_sgpr93"],
    ])("llc's long branch leaves s[30:31] alone if the leaf is %s and reserves %s", (linkage, pair) => {
      const framed = prove(crowdedLeaf(cpu, linkage === "internal", pair)).result.text();
      const flags = ["-x=mir", `-mcpu=${cpu}`, "-start-after=prologepilog", "-amdgpu-s-branch-bits=6"];
      const assembly = runLlvm("llc", [...flags, "-verify-machineinstrs"], framed);
      const leaf = assembly.slice(assembly.indexOf("\nleaf:"));
      const taken = [...leaf.matchAll(/s_getpc_b64 (\S+)/g)].map(([, register]) => register);
      expect(leaf).toMatch(/s\[28:29\]/);
      expect(taken).not.toEqual([]);
      expect(taken).not.toContain("s[30:31]");
      expect(leaf).toContain("s_setpc_b64 s[30:31]");
    });
  },
);
