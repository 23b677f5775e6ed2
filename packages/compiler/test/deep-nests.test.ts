import { expect, test } from "vitest";
import { compileAndCheck } from "../src/index.ts";

const DEPTH = 14;

test("a comparison that moves past a store is proved, however many branches are around it", () => {
  const levels = Array.from(
    { length: DEPTH },
    (_, level) => `
      in${level}:
        store volatile i32 ${level}, ptr %a
        %c${level} = icmp ne i64 %n, ${level}
        br i1 %c${level}, label %in${level + 1}, label %out${level + 1}
      out${level + 1}:
        store volatile i32 ${level}, ptr %b
        br label %out${level}`,
  );
  const ir = `define void @f(ptr %a, ptr %b, i64 %n) {
        br label %in0
      ${levels.join("")}
      in${DEPTH}:
        call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 %n, i1 false)
        br label %out${DEPTH}
      out0:
        ret void
      }`;
  const result = compileAndCheck(ir, { cpu: "gfx1100" });
  expect(result.text()).toMatch(/FLAT_STORE.*\n(.*V_ADD.*\n)* *V_CMPX/);
  expect(result.check.verdict).toBe("proved");
});
