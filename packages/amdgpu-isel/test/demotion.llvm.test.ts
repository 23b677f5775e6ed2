import { compile } from "@wavesmith/compiler";
import { expect, test } from "vitest";
import { compareCodeObjects } from "../../../tools/differential/compare.ts";
import { GLOBAL, kernel, moduleOf } from "./support/translation-cases.ts";

const GROUPS = 110;

const repeat = (count, write) => Array.from({ length: count }, (_, n) => write(n)).join("\n");

/**
 * Makes wide, uniform and boolean values and phis in a loop that lanes leave in different rounds. After many branches,
 * a second loop sums them up.
 */
function phase(p, branches) {
  return `br label %${p}make
  ${p}make:
    %${p}round = phi i32 [ 0, %${p}start ], [ %${p}next, %${p}make ]
    ${repeat(
      GROUPS,
      (n) => `%${p}phi${n} = phi i32 [ ${n}, %${p}start ], [ %${p}word${n}, %${p}make ]
    %${p}bool${n} = phi i1 [ ${n % 2 === 0}, %${p}start ], [ %${p}less${n}, %${p}make ]`,
    )}
    ${repeat(
      GROUPS,
      (n) => `%${p}at${n} = getelementptr i32, ${GLOBAL} %in, i32 ${n % 60}
      %${p}wide${n} = load volatile i64, ${GLOBAL} %${p}at${n}, align 4
      %${p}word${n} = trunc i64 %${p}wide${n} to i32
      %${p}less${n} = icmp slt i32 %${p}word${n}, %x
      %${p}same${n} = call i32 asm sideeffect "s_add_i32 $0, $1, ${n}", "=s,s,~{scc}"(i32 %${p}round)`,
    )}
    %${p}next = add i32 %${p}round, 1
    %${p}again = icmp ult i32 %${p}round, %rounds
    br i1 %${p}again, label %${p}make, label %${p}made
  ${p}made:
    ${repeat(GROUPS, (n) => `%${p}scalar${n} = call i32 @llvm.amdgcn.readlane(i32 %${p}word${n}, i32 ${n % 32})`)}
    br label %${p}join0
  ${repeat(
    branches,
    (n) => `${p}join${n}:
    %${p}c${n} = icmp ugt i32 %id, ${n}
    br i1 %${p}c${n}, label %${p}then${n}, label %${p}join${n + 1}
  ${p}then${n}:
    store volatile i32 ${n}, ${GLOBAL} %out
    br label %${p}join${n + 1}`,
  )}
  ${p}join${branches}:
    br label %${p}use
  ${p}use:
    %${p}left = phi i32 [ %rounds, %${p}join${branches} ], [ %${p}fewer, %${p}use ]
    %${p}sum0 = load volatile i64, ${GLOBAL} %total
    ${repeat(
      GROUPS,
      (n) => `%${p}s${n} = call i32 asm "s_not_b32 $0, $1", "=s,s,~{scc}"(i32 %${p}scalar${n})
      %${p}a${n} = select i1 %${p}bool${n}, i32 %${p}phi${n}, i32 %${p}s${n}
      %${p}b${n} = xor i32 %${p}a${n}, %${p}same${n}
      %${p}d${n} = zext i32 %${p}b${n} to i64
      %${p}e${n} = xor i64 %${p}sum${n}, %${p}wide${n}
      %${p}sum${n + 1} = add i64 %${p}e${n}, %${p}d${n}`,
    )}
    store volatile i64 %${p}sum${GROUPS}, ${GLOBAL} %total
    %${p}fewer = sub i32 %${p}left, 1
    %${p}more = icmp ne i32 %${p}left, 0
    br i1 %${p}more, label %${p}use, label %${p}end
  ${p}end:`;
}

function program(branches, cpu) {
  const body = `%rounds = and i32 %x, 3
  %total = getelementptr i64, ${GLOBAL} %out, i32 1
  ${["p", "q"].map((p) => `br label %${p}start\n${p}start:\n${phase(p, branches)}`).join("\n")}
  store volatile i32 0, ${GLOBAL} %out`;
  return moduleOf([kernel("idle", body)], cpu);
}

test("values that idle on the stack give what they give in registers", { timeout: 120_000 }, () => {
  const [brief, idle] = [1, 40].map((branches) => program(branches, "gfx1200"));
  const storesEarly = (ir) =>
    compile(ir, { passes: { stopAfter: "finalize-isel" } })
      .text()
      .includes("into %stack.100");
  expect([brief, idle].map(storesEarly)).toEqual([false, true]);
  const verdicts = compareCodeObjects(idle, compile(brief).codeObject(), compile(idle).codeObject(), {
    tries: 1,
  });
  expect(verdicts).toMatchObject([{ outcome: "same", hasEffect: true }]);
});
