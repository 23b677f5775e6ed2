import { describe, expect, test } from "vitest";
import { compile, renderError } from "../src/index.ts";

function failure(text: string, options = {}) {
  try {
    compile(text, { cpu: "gfx90a", language: "ir", ...options }).codeObject();
  } catch (error) {
    return error;
  }
  throw new Error("it compiled");
}
const linesOf = (error) => error.diagnostics.map(({ location }) => location?.line);
const kernel = (body: string, attributes = "", name = "k") =>
  `define amdgpu_kernel void @${name}() ${attributes} { ${body} ret void }`;
const assembly = (text: string) => `call void asm sideeffect "${text}", ""()`;
const BIG_LDS = "@big = addrspace(3) global [99999 x i32] undef";
const USE_BIG_LDS = "store i32 0, ptr addrspace(3) @big";

describe("one run", () => {
  const lines = [
    "@local = thread_local global i32 0",
    `${BIG_LDS} ${kernel(USE_BIG_LDS, "", "lds")}`,
    `define void @callee() { ${assembly("v_one")}`,
    `  ${assembly("v_two")} ret void }`,
    kernel('%x = call <32 x i32> asm sideeffect "", "=v"()', '"amdgpu-num-vgpr"="4"', "budget"),
    kernel("call void @llvm.unheard.of()", "", "selection"),
    "@shared = addrspace(3) global i32 1",
    "@caller.kd = global i32 0 " + kernel("call void @callee() call void @fine()", "", "caller"),
    "define void @fine() { ret void } @alias = alias void (), ptr @callee declare void @llvm.unheard.of()",
  ];

  test("shows the refusals of all stages, in the order of the file", () => {
    const error = failure(lines.join("\n"));
    expect(error.kind).toBe("unsupported");
    expect(linesOf(error)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  });

  test("shows those of emission when the earlier stages have none", () => {
    expect(linesOf(failure(lines.with(4, "").with(5, "").join("\n")))).toEqual([1, 2, 3, 4, 7, 8]);
  });

  test("leaves emission out if only MIR is wanted", () => {
    expect(linesOf(failure(lines.join("\n"), { isForMachineCode: false }))).toEqual([5, 6]);
  });

  test("blames no missing CPU when every function is refused", () => {
    const text = `${kernel("call void @llvm.odd()", '"target-cpu"="gfx90a"')} declare void @llvm.odd()`;
    expect(failure(text, { cpu: undefined }).diagnostics).toHaveLength(1);
  });

  test("labels each error with its own kind", () => {
    const text = `@a = thread_local global i32 0\n${kernel("%x = add i32 %y, 1")}`;
    const error = failure(text);
    expect(error.kind).toBe("invalid");
    expect(renderError(error, { name: "k", text })).toMatch(
      /^k:1:1: error: unsupported: .*k:2:\d+: error: (?!unsup)/s,
    );
  });

  test("stops looking after 50 causes", () => {
    const text = Array.from({ length: 200 }, (_, n) => `@g${n} = thread_local global i32 0`).join("\n");
    expect(linesOf(failure(text))).toEqual(Array.from({ length: 50 }, (_, n) => n + 1));
  });
});

test.each([
  [kernel("", '"amdgpu-flat-work-group-size"="x"'), 'must be "MIN,MAX"'],
  [kernel("", '"target-cpu"="gfx9999"'), "unknown CPU 'gfx9999'"],
  [kernel("", '"target-cpu"=""'), "does not say which CPU"],
  [`${kernel("")} @k.kd = global i32 0`, "two symbols would be called 'k.kd'"],
  ['@0 = global i32 0 @"0" = global i32 1', 'the name @"0"'],
  [kernel("call void @llvm.amdgcn.s.sleep(i32 99999)"), "simm16 cannot be 99999"],
  [kernel(assembly("v_frob")), "no instruction 'v_frob'"],
  [kernel(assembly("s_nop $3")), "'$3' is no operand"],
  [`${kernel("call i32 @llvm.ctlz.i32(i32 1)")} declare i32 @llvm.ctlz.i32(i32)`, "@llvm.ctlz.i32"],
  [`@a = global i32 0, section "x" ${kernel("", 'section "x"')}`, "both code and data"],
  [`${BIG_LDS} ${kernel(USE_BIG_LDS)}`, "399996 bytes of LDS"],
  [`${kernel("call void @f()")} declare void @f() "dontcall-error"="no"`, "must not be called: no"],
])("valid IR is not called invalid: %s", (text, cause) => {
  expect(failure(text)).toMatchObject({ kind: "unsupported", message: expect.stringContaining(cause) });
});

test("blanks may follow a '!'", () => {
  const text = `${kernel("", "!reqd_work_group_size ! 0")} ! 0 = ! { i32 7, i32 1, i32 1 }`;
  expect(compile(text, { cpu: "gfx90a" }).assembly()).toMatch(/reqd_workgroup_size:\W+7/);
});
