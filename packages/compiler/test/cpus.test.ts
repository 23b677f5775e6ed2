import { describe, expect, test } from "vitest";
import { check, compile, compileAndCheck } from "../src/index.ts";

const kernel = (attributes = "", rest = "") => `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k() ${attributes} {
  ret void
}
${rest}`;
const targetId = (text: string, cpu: string) =>
  /amdhsa--([^"]*)/.exec(compile(text, { cpu }).assembly())?.[1];

describe("a target id", () => {
  test.each([
    ["gfx90a:sramecc+:xnack-", "gfx90a:sramecc+:xnack-"],
    ["gfx90a:xnack-:sramecc+", "gfx90a:sramecc+:xnack-"],
    ["gfx1010:xnack+", "gfx1010:xnack+"],
  ])("%s is written as %s", (given, written) => {
    expect(targetId(kernel(), given)).toBe(written);
    expect(targetId('target triple = "amdgcn-amd-amdhsa"\n', given)).toBe(written);
  });

  test("applies to a function that names its CPU, in IR, MIR and the checker", () => {
    const cpu = "gfx90a:xnack-";
    const result = compileAndCheck(kernel('"target-cpu"="gfx90a"'), { cpu });
    expect(result.assembly()).toContain(cpu);
    expect(targetId(result.text(), cpu)).toBe(cpu);
    expect(check(result.text(), { cpu }).verdict).toBe("proved");
  });

  test.each([
    ["gfx1030:xnack+", "sets xnack, which gfx1030 lacks"],
    ["gfx900:sramecc-", "sets sramecc, which gfx900 lacks"],
    ["gfx90a:xnack+:xnack+", "sets xnack twice"],
    ["gfx90a:xnack", "'xnack', which is not a setting"],
    ["gfx90a:", "'', which is not a setting"],
    [":xnack+", "names no CPU"],
    ["gfx90z:xnack+", "gfx90z"],
  ])("%s is refused", (cpu, message) => {
    expect(() => compile(kernel(), { cpu })).toThrow(message);
  });

  test("may not contradict the IR or the features", () => {
    const cpu = "gfx90a:xnack-";
    expect(() => compile(kernel('"target-features"="+xnack"'), { cpu })).toThrow("'k' has +xnack");
    expect(() => compile(kernel(), { cpu, features: "+xnack" })).toThrow("the features have +xnack");
    expect(targetId(kernel('"target-features"="-xnack"'), cpu)).toBe(cpu);
  });
});

describe("IR for one CPU", () => {
  test.each([
    ["gfx1200", "gfx1201"],
    ["gfx1030", "gfx10-3-generic"],
    ["gfx1100", "gfx1151"],
    ["gfx9-4-generic", "gfx950:xnack-"],
  ])("%s compiles for %s", (own, cpu) => {
    const ir = kernel(`"target-cpu"="${own}"`);
    expect(targetId(ir, cpu)).toBe(cpu);
    expect(compile(ir, { cpu }).text()).not.toContain(own);
  });

  test.each([
    ["gfx942", "gfx950"],
    ["gfx1151", "gfx1100"],
    ["gfx1030", "gfx1010"],
  ])("%s does not for %s", (own, cpu) => {
    expect(() => compile(kernel(`"target-cpu"="${own}"`), { cpu })).toThrow(
      `made for ${own}, not for ${cpu}`,
    );
  });
});

test("a mistyped CPU is called so, whatever the IR names", () => {
  expect(() => compile(kernel('"target-cpu"="gfx1100"'), { cpu: "gfx1110" })).toThrow(/unknown .*gfx1110/);
});

test("a wave size that the CPU lacks is refused", () => {
  for (const own of ["", '"target-features"="+wavefrontsize64"'])
    expect(() => compile(kernel(own), { cpu: "gfx90a", features: "+wavefrontsize32" })).toThrow(
      "no waves of 32",
    );
});

test("a generic target needs code object version 6", () => {
  const flags = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}';
  expect(() => targetId(kernel("", flags), "gfx11-generic")).toThrow("needs code object version 6");
});

test.each([
  ["gfx942", 65_536],
  ["gfx950", 163_840],
])("%s allows %i bytes of LDS", (cpu, limit) => {
  const using = (bytes: number) =>
    kernel("", `@lds = addrspace(3) global [${bytes} x i8] poison`).replace(
      "ret",
      "store volatile i8 1, ptr addrspace(3) @lds\n  ret",
    );
  expect(compile(using(limit), { cpu }).assembly()).toContain(`group_segment_fixed_size ${limit}`);
  expect(() => compile(using(limit + 1), { cpu }).assembly()).toThrow(`${limit}`);
});

test.each(["gfx803", "gfx1250"])("%s has no machine code", (cpu) => {
  expect(() => targetId(kernel(), cpu)).toThrow(`cannot be written for ${cpu}`);
});
