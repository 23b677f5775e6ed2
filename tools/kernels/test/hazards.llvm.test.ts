import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile } from "@wavesmith/compiler";
import { describe, expect, test } from "vitest";
import { linkWithLld, llcObject } from "../../testing/code-objects.ts";
import { runLlvm } from "../../testing/llvm.ts";
import { judge } from "../judge.ts";
import { programIr } from "../source.ts";
import { select } from "../suites.ts";

const CPU = "gfx942";
const HAZARD = expect.objectContaining({ kind: "hazard" });

test("a kernel is stopped when the s_nop after its last MFMA is removed", () => {
  const suites = select(["matrices"]);
  const mir = runLlvm(
    "llc",
    [`-mcpu=${CPU}`, "-stop-after=branch-relaxation"],
    programIr(suites, CPU, "-O2"),
  );
  const runAll = (text: string) => {
    const code = loadCodeObject(linkWithLld(llcObject(text, ["-x=mir", "-start-after=branch-relaxation"])));
    return suites[0].kernels.flatMap((kernel) => judge(code, kernel, CPU));
  };
  expect(runAll(mir)).toEqual([]);
  const damaged = mir.replace(/(V_MFMA.*\n(?:(?!.*V_MFMA).*\n)*?) +S_NOP (?:[2-9]|1\d)\n/, "$1");
  expect(() => runAll(damaged)).toThrow(HAZARD);
});

describe("a result of MFMA that passes between functions", () => {
  const VECTOR = "<4 x float>";
  const product = (sum: string) =>
    `call ${VECTOR} @llvm.amdgcn.mfma.f32.16x16x4f32(float 1.0, float 2.0, ${VECTOR} ${sum}, i32 0, i32 0, i32 0)`;
  const module = (text: string) =>
    `target triple = "amdgcn-amd-amdhsa"\n${text}\nattributes #0 = { "target-cpu"="${CPU}" "amdgpu-agpr-alloc"="0" }`;
  const kernel = (code: string) =>
    module(`declare hidden ${VECTOR} @f(${VECTOR}) #0
      define amdgpu_kernel void @k(ptr addrspace(1) %out) #0 {
        ${code}
        store ${VECTOR} %r, ptr addrspace(1) %out
        ret void
      }`);
  const callee = (code: string) =>
    module(`define hidden ${VECTOR} @f(${VECTOR} %x) #0 {\n%r = ${code}\nret ${VECTOR} %r\n}`);
  const ours = (ir: string) => compile(ir).object();

  function launch(...objects: Uint8Array[]) {
    const out = new Float32Array(4);
    loadCodeObject(linkWithLld(...objects)).launch("k", { grid: 1, block: 64, arguments: [out] });
    return out[0];
  }

  test.each([
    ["as a result", kernel(`%r = call ${VECTOR} @f(${VECTOR} zeroinitializer)`), callee(product("%x")), 8],
    [
      "as an argument",
      kernel(`call void @llvm.amdgcn.sched.barrier(i32 0)
        %p = ${product("zeroinitializer")}\n%r = call ${VECTOR} @f(${VECTOR} %p)`),
      callee(`fadd ${VECTOR} %x, %x`),
      16,
    ],
  ])("%s is safe if either side is ours, and stops llc's code alone", (_, caller, called, answer) => {
    const [ourCaller, ourCallee] = [caller, called].map(ours);
    const [llcCaller, llcCallee] = [caller, called].map((ir) => llcObject(ir));
    expect(launch(ourCaller, ourCallee)).toBe(answer);
    expect(launch(ourCaller, llcCallee)).toBe(answer);
    expect(launch(llcCaller, ourCallee)).toBe(answer);
    expect(() => launch(llcCaller, llcCallee)).toThrow(HAZARD);
  });
});
