import fc from "fast-check";
import { expect, test } from "vitest";
import { checkOrder } from "../../src/check/order.ts";
import { widenMoves } from "../../src/compact/wide-moves.ts";
import { lowered, moduleOf } from "../../../amdgpu-machine/test/isa/mir.ts";

const move = (d, source) => `$vgpr${d} = V_MOV_B32_e32 ${source}, implicit $exec`;
const xor = (d, a) => `$vgpr${d} = V_XOR_B32_e32 $vgpr${a}, $vgpr${a}, implicit $exec`;
const widened = (cpu, ...lines) => lowered(cpu, lines.join("\n"), widenMoves);

test.each([
  ["gfx942", 0, 0, "v_mov_b64_e32 v[2:3], 0"],
  ["gfx942", "$sgpr4", "$sgpr5", "v_mov_b64_e32 v[2:3], s[4:5]"],
  ["gfx90a", 0, 0, "v_pk_mov_b32 v[2:3], 0, 0"],
  ["gfx942", "$vgpr7", 0, "v_pk_mov_b32 v[2:3], v[6:7], 0 op_sel:[1,0]"],
  ["gfx942", "$sgpr4", "$vgpr9", "v_pk_mov_b32 v[2:3], s[4:5], v[8:9] op_sel:[0,1]"],
])("on %s, moves of %s and %s become one", (cpu, low, high, wide) => {
  expect(widened(cpu, move(3, high), move(2, low))).toEqual([wide]);
});

test.each([
  ["a pair that is not aligned", [move(1, 0), move(2, 0)]],
  ["a literal", [move(0, 1000), move(1, 0)]],
  ["two pairs of SGPRs", [move(0, "$sgpr1"), move(1, "$sgpr2")]],
  ["a dependence", [move(0, "$vgpr4"), move(1, "$vgpr0")]],
  ["a change of exec", [move(0, 0), "$exec = S_MOV_B64 -1", move(1, 0)]],
  ["a value that passes between them", [move(0, 0), xor(4, 0), move(1, "$vgpr4")]],
  [
    "a load beside a source",
    ["$vgpr5 = DS_READ_B32_gfx9 $vgpr8, 0, 0, implicit $exec", move(0, "$vgpr4"), move(1, 0)],
  ],
])("%s keeps two moves apart", (_, lines) => {
  expect(widened("gfx942", ...lines)).toHaveLength(lines.length);
});

test("random moves leave what they left before", () => {
  const vgpr = fc.nat(7);
  const source = fc.oneof(
    vgpr.map((each) => `$vgpr${each}`),
    fc.constantFrom(0, 5, -1, "$sgpr0", "$sgpr1", "$sgpr2"),
  );
  const line = fc.oneof(
    fc.tuple(vgpr, source).map(([d, a]) => move(d, a)),
    fc.tuple(vgpr, vgpr).map(([d, a]) => xor(d, a)),
  );
  const end = "S_ENDPGM 0, implicit $vgpr0_vgpr1_vgpr2_vgpr3_vgpr4_vgpr5_vgpr6_vgpr7";
  let joined = 0;
  const property = fc.property(fc.array(line, { minLength: 12, maxLength: 24 }), (lines) => {
    const [fn] = moduleOf("gfx942", [...lines, end].join("\n")).functions;
    const after = widenMoves.run(fn);
    joined += lines.length + 1 - after.blocks[0].instructions.length;
    expect(checkOrder(fn, after)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
  expect(joined).toBeGreaterThan(20);
});
