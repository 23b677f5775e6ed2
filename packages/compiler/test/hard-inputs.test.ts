/** The ten kinds of input that have broken LLVM. Each test shows that the situation arises, and that the code is proved. */
import { describe, expect, test } from "vitest";
import { sgprTuple } from "../../../tools/fuzz/budget.ts";
import { prove } from "../../../tools/fuzz/judge.ts";
import { mir } from "../../../tools/fuzz/line.ts";
import { MACHINE_NAMES, MACHINES } from "../../../tools/fuzz/machines.ts";
import { call } from "../../../tools/fuzz/statements/calls.ts";
import {
  divergentIf,
  divergentIfElse,
  divergentLoop,
  waterfall,
} from "../../../tools/fuzz/statements/divergent.ts";
import { MFMA_TAIL } from "../../../tools/fuzz/statements/matrix.ts";
import { consume, loadInto } from "../../../tools/fuzz/statements/memory.ts";
import { uniformLoop, whileSccLives } from "../../../tools/fuzz/statements/uniform.ts";
import { def, slice } from "../../../tools/fuzz/values.ts";
import { amdgpu, CompileError } from "../src/index.ts";
import { crowdedLeaf, hold, writeModule } from "./hard-inputs.ts";

/** The proved code of the last function, without the flags that would clutter a pattern. */
function proved(text: string) {
  const { result, devices } = prove(text);
  const output = result.text().replaceAll(/renamable |killed |frame-(setup|destroy) /g, "");
  const fn = output.slice(output.lastIndexOf("\nname:"));
  return {
    fn,
    code: fn.slice(fn.indexOf("\nbody:")),
    devices: devices.flat(),
    report: result.reports().at(-1),
  };
}

const count = (code: string, pattern: RegExp) => code.match(new RegExp(pattern, "g"))?.length ?? 0;
const loopOf = (code: string) => code.slice(code.indexOf("  bb.1:"), code.indexOf("  bb.2:"));

describe.each(MACHINE_NAMES)("on %s", (machine) => {
  const { waveSize, hasFlatScratch } = MACHINES[machine];
  // There, one VGPR is set aside for copies between AGPRs.
  const usable = (vgprs: number) => vgprs + Number(machine === "gfx908");

  test.each(["a waterfall loop", "an if"])(
    "1. %s in nested divergent branches, with the saved exec spilled",
    (inmost) => {
      const { code, devices } = proved(
        writeModule(machine, { sgprs: 16, vgprs: 8 }, (w) => {
          const crowd = () => {
            const values = [...hold(w, "scalar", 4, 4), ...hold(w, "vector", 3, 4)];
            for (const { value } of values) consume(w, value);
          };
          divergentIf(w, () =>
            divergentIfElse(w, () => (inmost === "an if" ? divergentIf : waterfall)(w, crowd), crowd),
          );
        }),
      );
      expect(devices).toEqual(expect.arrayContaining(["SGPR spilled to a lane", "VGPR spilled to memory"]));
      // The outermost branch saves exec to a lane, and its end takes exec from a register that was reloaded.
      expect(code).toMatch(/(\$sgpr\d+)\w* = COPY \$exec\w*\n.* = SI_SPILL_S32_TO_VGPR \1,/);
      const [, restored] = /\$exec\w* = S_OR_B\d+ \$exec\w*, (\$sgpr\d+)/.exec(code);
      expect(code).toContain(`${restored} = SI_RESTORE_S32_FROM_VGPR`);
    },
  );

  describe("2. SGPR spills", () => {
    const table = (w) => hold(w, "scalar", 12, 8);

    test("fill more than one VGPR's lanes", () => {
      const { code } = proved(writeModule(machine, { sgprs: 24, vgprs: 12 }, table));
      expect(count(code, /SI_SPILL_S32_TO_VGPR/)).toBeGreaterThan(waveSize);
      expect(new Set(code.match(/\$vgpr\d+(?= = SI_SPILL_S32_TO_VGPR)/g)).size).toBeGreaterThan(1);
    });

    test("go to lanes of a VGPR that is spilled in turn", () => {
      const { devices } = proved(
        writeModule(machine, { sgprs: 24, vgprs: usable(3) }, (w) => divergentIf(w, () => table(w))),
      );
      expect(devices).toContain("lane or whole-wave VGPR spilled");
    });

    test("go to memory when no VGPR is free for lanes", () => {
      const { devices } = proved(
        writeModule(machine, { sgprs: 24, vgprs: usable(4) }, (w) => {
          hold(w, "vector", 1, 4);
          divergentIf(w, () => table(w));
        }),
      );
      expect(devices).toContain("SGPR spilled to memory");
      expect(devices).not.toContain("SGPR spilled to a lane");
    });
  });

  test("3. partly defined tuples are spilled, and only their defined parts", () => {
    const { devices, report } = proved(
      writeModule(machine, { sgprs: 24, vgprs: usable(8) }, (w) => {
        const tuples = Array.from({ length: 8 }, () => w.temporary("vector", 8));
        tuples.forEach((tuple, index) =>
          w.publish(
            loadInto(w, () => slice(tuple, index % 4)),
            true,
          ),
        );
        divergentIf(w, () => tuples.forEach((tuple) => loadInto(w, () => slice(tuple, 6, 2))));
        for (const tuple of tuples) w.emit(mir`S_NOP 0, implicit ${tuple}`);
      }),
    );
    expect(devices).toContain("VGPR spilled to memory");
    expect(report?.scratchBytes).toBeLessThan(8 * 8 * 4);
  });

  test("5. a stack address is taken while SCC is live, far into the frame and with no SGPR free", () => {
    const stack = [70_000, 70_000].map((size) => ({ size, alignment: 4 }));
    const { code, devices } = proved(
      writeModule(machine, { sgprs: 16, vgprs: 4, isKernel: false, stack }, (w) => {
        const scalars = hold(w, "scalar", 20);
        whileSccLives(w, () => {
          for (const bank of ["scalar", "vector"] as const) {
            const address = w.publish(w.temporary(bank), true);
            if (bank === "scalar") w.emit(mir`${def(address)} = S_MOV_B32 %stack.1`);
            else w.emit(mir`${def(address)} = V_MOV_B32_e32 %stack.1, implicit $exec`);
            w.emit(mir`S_NOP 0, implicit ${address}`);
          }
        });
        for (const { value } of scalars) consume(w, value);
      }),
    );
    expect(devices).toContain("SGPR spilled to a lane");
    expect(code.slice(code.indexOf("S_CMP_LT_U32"), code.lastIndexOf("S_CSELECT_B32"))).toMatch(/\$sgpr32/);
  });

  test("6. a caller's inreg arguments fill the SGPRs that it could save exec in", () => {
    const first = hasFlatScratch ? 0 : 4;
    const inRegisters = Array.from({ length: 30 - first }, (_, index) => sgprTuple(first + index, 1));
    const moreLiveIns = inRegisters.filter((each) => !["$sgpr4", "$sgpr5"].includes(each));
    const { code } = proved(
      writeModule(machine, { sgprs: 44, vgprs: 48, isKernel: false, moreLiveIns }, (w) => {
        for (const register of moreLiveIns)
          w.emit(mir`${def(w.publish(w.temporary("scalar"), true))} = COPY ${register}`);
        call(w);
      }),
    );
    const [, savedExec] = /(\$\w+) = S_X?OR_SAVEEXEC_B\d+ -1/.exec(code) ?? [];
    expect(savedExec).toBeDefined();
    expect(inRegisters).not.toContain(savedExec.split("_")[0]);
    expect(code).toMatch(/SI_SPILL_S32_TO_VGPR \$sgpr30/);
  });

  // llc makes long branches after us, in a pair that is reserved for them or that is neither live nor callee-saved.
  describe.each(["visible", "internal"])(
    "7. a long branch in a leaf that is %s cannot take s[30:31]",
    (linkage) => {
      test("for being unused", () => {
        const { result } = prove(crowdedLeaf(machine, linkage === "internal"));
        const leaf = amdgpu.parse(result.text()).functions[1];
        expect(amdgpu.print({ ...result.module, functions: [leaf] })).toContain("$sgpr28_sgpr29 = S_LOAD");
        expect(leaf.frame.isCalleeSavedInfoValid).toBe(true);
        // Without a list of its own, a function has the ABI's callee-saved registers, and these are among them.
        const listed = leaf.calleeSavedRegisters?.map(({ name }) => name);
        if (linkage === "internal") expect(listed).toEqual(expect.arrayContaining(["sgpr30", "sgpr31"]));
        else expect(listed).toBeUndefined();
      });

      test("for being reserved", () => {
        const { fn } = proved(crowdedLeaf(machine, linkage === "internal", "$sgpr92_sgpr93"));
        expect(fn).toMatch(/longBranchReservedReg: +'\$sgpr(?!30_)/);
      });
    },
  );

  test("8. a value that is uniform in a divergent loop is used after it, each lane's own", () => {
    const { code, devices } = proved(
      writeModule(machine, { sgprs: 16, vgprs: 6 }, (w) => {
        const [counter, seen] = [w.temporary("scalar"), w.temporary("vector")];
        w.emit(mir`${def(counter)} = S_MOV_B32 0`);
        divergentLoop(w, () => {
          w.emit(mir`${def(counter)} = S_ADD_I32 ${counter}, 1, implicit-def dead $scc`);
          w.emit(mir`${def(seen)} = COPY ${counter}, implicit $exec`);
          hold(w, "vector", 4, 4);
        });
        hold(w, "vector", 1, 4);
        for (const value of w.visible) consume(w, value);
        w.emit(mir`S_NOP 1, implicit ${seen}`);
      }),
    );
    expect(devices).toContain("VGPR spilled to memory");
    // The copy must leave its register inside the loop, and may not be made again from the scalar after it.
    const [, seen] = /(\$vgpr\d+) = COPY \$sgpr\d+/.exec(loopOf(code)) ?? [];
    expect(loopOf(code)).toMatch(new RegExp(`(STORE_DWORD\\w*|\\$agpr\\d+ = COPY) \\${seen}\\b`));
    expect(count(code, /\$vgpr\d+ = COPY \$sgpr\d+/)).toBe(1);
  });

  test.each(["vgprs", "sgprs"])(
    "10. a budget of %s is swept down: right code, then a clear error",
    (swept) => {
      const outcomes = Array.from({ length: swept === "vgprs" ? 24 : 20 }, (_, step) => {
        const text = writeModule(machine, { sgprs: 24, vgprs: 24, [swept]: 24 - step }, (w) => {
          const [, wide] = [hold(w, "scalar", 2, 8), ...hold(w, "vector", 3, 4)];
          divergentLoop(w, () =>
            divergentIf(w, () =>
              w.emit(mir`S_NOP 0, implicit ${wide}, implicit ${hold(w, "vector", 1, 2)[0]}`),
            ),
          );
        });
        try {
          prove(text);
          return "proved";
        } catch (error) {
          if (!(error instanceof CompileError) || error.kind === "internal") throw error;
          expect(error.diagnostics[0].message).toMatch(/^\w+ in main needs \d+ [sv]gpr registers at once/);
          expect(error.diagnostics[0].location?.line).toBeGreaterThan(0);
          return "refused";
        }
      });
      const least = 24 - outcomes.indexOf("refused") + 1;
      // The neediest instructions name six VGPRs and eight SGPRs. Some more of each may be reserved.
      expect(least).toBeLessThanOrEqual(swept === "vgprs" ? 7 : 16);
      expect(outcomes.slice(outcomes.indexOf("refused"))).not.toContain("proved");
    },
  );
});

describe.each(["gfx908", "gfx942"] as const)("on %s", (machine) => {
  test("4. a tuple is spilled half to AGPRs and half to scratch", () => {
    const { code } = proved(
      writeModule(machine, { sgprs: 24, vgprs: 10 }, (w) => {
        const tuple = w.temporary("vector", 8);
        // Six of the ten AGPRs are taken, so the tuple's eight dwords cannot all go there.
        const taken = w.temporary("accumulator", 6);
        w.emit(mir`S_NOP 0, implicit-def ${def(taken)}`);
        for (const offset of [0, 4]) loadInto(w, () => slice(tuple, offset, 4));
        for (const value of w.visible) value.isKept = false;
        const other = w.temporary("vector", machine === "gfx908" ? 9 : 10);
        w.emit(mir`S_NOP 1, implicit-def ${def(other)}`);
        w.emit(mir`S_NOP 2, implicit ${other}`);
        w.emit(mir`S_NOP 3, implicit ${tuple}, implicit ${taken}`);
      }),
    );
    expect(
      code
        .match(/\$agpr\w+(?= = COPY \$vgpr)/g)
        .join()
        .match(/agpr/g),
    ).toHaveLength(4);
    expect(
      count(code, /(BUFFER|SCRATCH)_STORE_DWORD_/) +
        2 * count(code, /STORE_DWORDX2/) +
        4 * count(code, /STORE_DWORDX4/),
    ).toBe(4);
  });

  test("9. a pipelined MFMA loop at a fixed budget moves nothing between registers", () => {
    const { code, report } = proved(
      writeModule(machine, { sgprs: 24, vgprs: 64 }, (w) => {
        const sums = Array.from({ length: 4 }, () => w.publish(w.temporary("accumulator", 16), true));
        for (const sum of sums) {
          for (let index = 0; index < 16; index++)
            w.emit(mir`${def(slice(sum, index))} = V_ACCVGPR_WRITE_B32_e64 0, implicit $exec`);
        }
        // Values that only pass through the loop leave the VGPRs too few for its two stages.
        const stages = [hold(w, "vector", 2, 4), hold(w, "vector", 2, 4)];
        const passing = hold(w, "vector", 13, 4);
        for (const { value } of passing) w.visible.splice(w.visible.indexOf(value), 1);
        uniformLoop(w, () => {
          for (const [a, b] of stages) {
            sums.forEach((sum, index) => {
              w.emit(
                mir`${def(sum)} = V_MFMA_F32_32X32X2F32_mac_e64 ${slice(a, index)}, ${slice(b, index)}, ${sum}, ${MFMA_TAIL}`,
              );
            });
            for (const next of [a, b]) loadInto(w, () => next);
          }
        });
        for (const { value } of passing) consume(w, value);
      }),
    );
    expect(report?.registers.AGPRs).toBe(64);
    expect(report?.spills.scratch).toBeGreaterThan(0);
    expect(count(loopOf(code), /V_MFMA/)).toBe(8);
    expect(loopOf(code)).not.toMatch(/COPY|V_MOV|ACCVGPR|BUFFER_|SCRATCH_/);
  });
});

test("more values in memory than a search for a slot tries still share their slots", () => {
  const values = 700;
  const round = (first: number) => {
    const names = Array.from({ length: values }, (_, at) => `%${first + at}`);
    return [
      ...names.map((name) => `S_NOP 0, implicit-def ${name}:vgpr_32`),
      ...names.map((name) => `S_NOP 0, implicit ${name}`),
    ];
  };
  const text = (...code: string[]) =>
    `# llc: -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942\n--- |\n  define amdgpu_kernel void @f() "amdgpu-num-vgpr"="8" "amdgpu-agpr-alloc"="0" { ret void }\n...\n---\nname: f\ntracksRegLiveness: true\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |\n  bb.0:\n    ${code.join("\n    ")}\n    S_ENDPGM 0\n...\n`;
  const [once, twice] = [round(0), [...round(0), ...round(values)]].map(
    (code) => proved(text(...code)).report.scratchBytes,
  );
  expect(once).toBeGreaterThan(512 * 4);
  expect(twice).toBeLessThan(1.1 * once);
});
