import { describe, expect, test } from "vitest";
import { compile, compileAndCheck } from "../src/index.ts";

const WORDS = 8;
const ROUNDS = 64;

/** Each element mixes its own words, and every round is done for all the elements before the next. */
function interleaved(elements, { between = [], debug = false } = {}) {
  let next = 1;
  const each = (write) => Array.from({ length: elements }, (_, element) => write(element));
  const states = each(() => Array.from({ length: WORDS }, () => next++));
  const code = states.flat().map((word) => `%${word}:vgpr_32 = V_ADD_U32_e32 ${word}, %0, implicit $exec`);
  for (let round = 0; round < ROUNDS; round++) {
    for (const state of states) {
      const [carry, sum, mixed] = [next++, next++, next++];
      code.push(
        `%${sum}:vgpr_32, %${carry}:sreg_64_xexec = V_ADD_CO_U32_e64 %${state[0]}, %${state[7]}, 0, implicit $exec`,
        `%${mixed}:vgpr_32, dead %${next++}:sreg_64_xexec = V_ADDC_U32_e64 %${sum}, %${state[3]}, %${carry}, 0, implicit $exec`,
        // A word is also overwritten in place, after the reads above.
        `%${state[3]}:vgpr_32 = V_XOR_B32_e32 %${mixed}, %${state[3]}, implicit $exec`,
        ...(debug ? [`DBG_VALUE %${mixed}, $noreg, !0, !0`] : []),
      );
      state.shift();
      state.push(mixed);
    }
    code.push(...between);
  }
  const results = states.flat().map((word) => `S_NOP 0, implicit %${word}`);
  return `--- |
  define amdgpu_kernel void @k() "amdgpu-num-vgpr"="32" { ret void }
  !0 = !{}
...
---
name: k
tracksRegLiveness: true
machineFunctionInfo: { isEntryFunction: true, stackPtrOffsetReg: '$sgpr32', sgprForEXECCopy: '$sgpr100_sgpr101' }
body: |
  bb.0:
    liveins: $vgpr0
    ${["%0:vgpr_32 = COPY $vgpr0", ...code, ...results, "S_ENDPGM 0"].join("\n    ")}
...
`;
}

const OPTIONS = { cpu: "gfx942", triple: "amdgcn-amd-amdhsa" };
const codeOf = ({ module }) => module.functions[0].blocks[0].instructions;
const reloads = (result) => codeOf(result).filter(({ opcode }) => /SCRATCH_LOAD/.test(opcode)).length;

describe("interleaved computations", () => {
  test("that do not fit side by side run one after another", () => {
    const result = compileAndCheck(interleaved(16), OPTIONS);
    expect(result.check.verdict).toBe("proved");
    expect(reloads(result)).toBeLessThanOrEqual(16 * WORDS);
  });

  test("do not move across an instruction with side effects", () => {
    const result = compileAndCheck(interleaved(16, { between: ["S_SLEEP 1"] }), OPTIONS);
    expect(result.check.verdict).toBe("proved");
    expect(reloads(result)).toBeGreaterThan(16 * WORDS);
  });

  test("that fit keep their order", () => {
    const lines = codeOf(compile(interleaved(3), OPTIONS)).flatMap(({ line }) => line || []);
    expect(lines.length).toBeGreaterThan(3 * 3 * ROUNDS);
    expect(lines).toEqual(lines.toSorted((a, b) => a - b));
  });

  test("give the same code with debug instructions among them", () => {
    const assembly = (debug) => compile(interleaved(16, { debug }), OPTIONS).assembly();
    expect(assembly(true)).toBe(assembly(false));
  });
});
