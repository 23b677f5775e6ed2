/** Faults that the generator found, each cut down to its cause. */
import { expect, test } from "vitest";
import { prove } from "../../../tools/fuzz/judge.ts";
import { mir } from "../../../tools/fuzz/line.ts";
import { filled } from "../../../tools/fuzz/operands.ts";
import { render } from "../../../tools/fuzz/render.ts";
import { call, EXTERNAL } from "../../../tools/fuzz/statements/calls.ts";
import { divergentLoop, masked, waterfall } from "../../../tools/fuzz/statements/divergent.ts";
import type { KindName, Statement } from "../../../tools/fuzz/statements/index.ts";
import { MFMA_TAIL } from "../../../tools/fuzz/statements/matrix.ts";
import { loadInto } from "../../../tools/fuzz/statements/memory.ts";
import { wholeWave } from "../../../tools/fuzz/statements/whole-wave.ts";
import { def, slice } from "../../../tools/fuzz/values.ts";
import { hold, writeModule } from "./hard-inputs.ts";

const statement = (kind: KindName, seed: number, ...bodies: Statement[][]): Statement => ({
  kind,
  seed,
  bodies,
});
const compiled = (...parts: Parameters<typeof writeModule>) => prove(writeModule(...parts)).result;

test("beside a waterfall loop, a spilled value has one slot and is stored once", () => {
  const result = compiled("gfx900", { sgprs: 48, vgprs: 12 }, (w) => {
    waterfall(w, () => undefined);
    call(w);
  });
  // The thread's id, the loop's result and the two halves of the key outlive the call.
  expect(result.reports()[0].spills.scratch).toBeLessThanOrEqual(4);
});

test("a write under a mask needs no register for the old value until it writes", () => {
  const result = compiled("gfx900", { sgprs: 48, vgprs: 2 }, (w) => {
    const [from, to] = hold(w, "vector", 2, 2);
    masked(w, () => w.emit(mir`${def(to)} = COPY ${from}`));
  });
  expect(result.reports()[0].registers.VGPRs).toBe(2);
});

test("a tuple that is begun afresh under a mask keeps its other parts in the lanes that are off", () => {
  const text = compiled("gfx900", { sgprs: 48, vgprs: 8 }, (w) => {
    const [tuple] = hold(w, "vector", 1, 3);
    masked(w, () => w.emit(mir`${def(slice(tuple, 1), "restart")} = V_MOV_B32_e32 0, implicit $exec`));
    hold(w, "vector", 2);
  }).text();
  expect(text).not.toMatch(/implicit undef/);
});

test("an early-clobber result keeps clear of a source's undefined parts", () => {
  const result = compiled("gfx942", { sgprs: 48, vgprs: 32 }, (w) => {
    const [addend, sum] = [w.temporary("accumulator", 16), w.temporary("accumulator", 16)];
    const [factor] = hold(w, "vector", 1);
    loadInto(w, () => slice(addend, 0, 4));
    w.emit(
      mir`${def(sum, "early-clobber")} = V_MFMA_F32_16X16X1F32_e64 ${factor}, ${factor}, ${addend}, ${MFMA_TAIL}`,
    );
  });
  expect(result.reports()[0].registers.AGPRs).toBe(32);
});

test.each([5, 6, 7, 8])("whole-wave values leave a run of VGPRs for a tuple, with %i in all", (vgprs) => {
  const result = compiled("gfx1100", { sgprs: 16, vgprs }, (w) => {
    hold(w, "vector", 1, 3);
    wholeWave(w, () => hold(w, "scalar", 6, 8));
    call(w);
  });
  expect(result.text()).toMatch(/wwmReservedRegs:\s+- /);
});

test.each([
  ["vector", 2],
  ["half", 1],
] as const)("a whole-wave %s of %i dwords is spilled round a call", (bank, dwords) => {
  const { devices } = prove(
    writeModule("gfx1100", { sgprs: 48, vgprs: 8 }, (w) => {
      const [saved, value] = [w.temporaryMask(), w.temporary(bank, dwords)];
      w.emit(mir`${def(saved)} = ENTER_STRICT_WWM -1, implicit-def $exec, implicit-def $scc, implicit $exec`);
      w.emit(mir`S_NOP 0, implicit-def ${def(value)}`);
      w.emit(mir`${w.exec} = EXIT_STRICT_WWM ${saved}`);
      call(w);
      w.emit(mir`S_NOP 0, implicit ${value}`);
    }),
  );
  expect(devices[0]).toContain("lane or whole-wave VGPR spilled");
});

test("an epilogue may borrow a VGPR that its tail call takes as an argument", () => {
  const text = writeModule("gfx1200", { sgprs: 48, vgprs: 2, isKernel: false }, call).replace(
    "SI_RETURN implicit $vgpr0",
    `$vgpr1 = COPY %1\n    SI_TCRETURN undef $sgpr0_sgpr1, @${EXTERNAL}, 0, csr_amdgpu, implicit $vgpr0, implicit $vgpr1`,
  );
  expect(prove(text).result.text()).toMatch(/\$sgpr30 = SI_RESTORE_S32_FROM_VGPR \$vgpr[01][^]*SI_TCRETURN/);
});

test("a realigned frame's body does not borrow the slot that its prologue does", () => {
  const stack = [
    { size: 4, alignment: 64 },
    { size: 8192, alignment: 16 },
  ];
  const text = compiled("gfx900", { sgprs: 16, vgprs: 2, isKernel: false, stack }, (w) => {
    hold(w, "scalar", 3, 8);
    hold(w, "vector", 1, 2);
  }).text();
  const slotsFrom = (base: string) =>
    text.match(new RegExp(`(?<=\\${base}, .* into )%stack\\.\\d+`, "g")) ?? [];
  expect(slotsFrom("$sgpr32")).not.toEqual([]);
  expect(slotsFrom("$sgpr33").filter((slot) => slotsFrom("$sgpr32").includes(slot))).toEqual([]);
});

test("exec is not saved in the scratch resource, though llc reserves the same SGPRs for both", () => {
  const text = compiled("gfx900", { sgprs: 16, vgprs: 2 }, (w) => {
    hold(w, "vector", 1, 2);
    const tables = hold(w, "scalar", 4, 4);
    w.emit(mir`S_NOP 0, implicit ${tables[0]}, implicit ${tables[1]}, implicit ${tables[2]}`);
  }).text();
  expect(text).toMatch(/scratchRSrcReg: +'\$sgpr12_sgpr13_sgpr14_sgpr15'/);
  expect(text).toContain("S_OR_SAVEEXEC_B64");
  expect(text).not.toContain("$sgpr14_sgpr15 = S_OR_SAVEEXEC_B64");
});

test("a mask is reloaded from memory by inverting an exec that a waterfall loop has left empty", () => {
  const body = [
    statement("whileSccLives", 630101427, [statement("scalarLoad", 2117458454)]),
    statement("waterfall", 240580428, []),
    statement("scalarOperation", 244971381),
  ];
  const main = { body, stack: [], spareVgprs: 0, spareSgprs: 2, seed: 860520234 };
  const text = prove(render({ main, machine: "gfx900", isKernel: true })).result.text();
  expect(text.split("S_CBRANCH_EXECNZ")[1]).toContain("$exec = S_NOT_B64 $exec");
});

test("a rematerialised half is followed by the checker", () => {
  const { devices } = prove(
    writeModule("gfx1100", { sgprs: 48, vgprs: 2 }, (w) => {
      const half = filled(w, w.temporary("half"));
      w.emit(mir`S_NOP 0, implicit ${half}`);
      w.publish(half, true);
      hold(w, "vector", 1);
    }),
  );
  expect(devices[0]).toContain("constant rematerialised");
});

test("a value that is never read is not stored, even where stores merge", () => {
  const result = compiled("gfx1200", { sgprs: 48, vgprs: 4 }, (w) => {
    const [value] = hold(w, "vector", 1);
    value.value.isKept = false;
    divergentLoop(w, () => masked(w, () => hold(w, "vector", 1, 4)));
    w.emit(mir`${def(value)} = V_NOT_B32_e32 ${value}, implicit $exec`);
  });
  expect(result.text().split("V_NOT_B32_e32")[1]).not.toMatch(/SCRATCH_STORE/);
});

test("frame code does not take a VGPR whose value outlasts a write under a mask", () => {
  const body = [
    statement("mfma", 45724296),
    statement("masked", 277089261, [statement("copy", 1327234765)]),
    statement("uniformIfElse", 2116737788, [], [statement("accumulatorMove", 2050034862)]),
  ];
  const main = { body, stack: [], spareVgprs: 0, spareSgprs: 0, seed: 1026141813 };
  const text = prove(render({ main, machine: "gfx908", isKernel: false })).result.text();
  expect(text).toMatch(/(\$vgpr\d+) = COPY .*, implicit \1\b/);
});

test("SCC may ride in the lowest bit of a kernel's scratch address", () => {
  const body = [
    statement("scalarTable", 421756913),
    statement("whileSccLives", 1282624855, [statement("scalarTable", 571653285)]),
  ];
  const main = { body, stack: [], spareVgprs: 0, spareSgprs: -2, seed: 83843223 };
  expect(prove(render({ main, machine: "gfx900", isKernel: true })).result.text()).toContain("S_BITCMP1_B32");
});
