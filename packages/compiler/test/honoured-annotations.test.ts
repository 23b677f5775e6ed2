/** Each annotation that the table calls honoured has an example, whose code changes without the part in «». */
import { expect, test } from "vitest";
import { ANNOTATIONS } from "@wavesmith/amdgpu-machine";
import { compile } from "../src/index.ts";

const kernel = (attributes, body = "") =>
  `define amdgpu_kernel void @k(ptr addrspace(1) %p, float %x) ${attributes} {\n${body}\nret void\n}\n`;
const callable = (attributes, body = "") =>
  `define void @f(ptr addrspace(1) %p, i8 %n) ${attributes} {\n${body}\nret void\n}\ndeclare void @g()\n`;
const passing = (argument) =>
  callable("", `call void %f(${argument})`).replace("(ptr", "(ptr %f, ptr addrspace(5) %a, ptr");
const set = (name, value) => `«"${name}"="${value}"»`;
const flag = (name) => `${kernel("")}«!llvm.module.flags = !{!0}» !0 = !{i32 1, !"${name}", i32 400}`;
const atomic = (metadata) => kernel("", `atomicrmw fadd ptr addrspace(1) %p, float %x monotonic ${metadata}`);
const afterCall = (promise) => `declare void @g()
  define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
    call void @g() ${promise}
    %a = load i32, ptr addrspace(1) %p
    store i32 %a, ptr addrspace(1) %q
    ret void }`;
const scoped = (ofStore, ofLoad) => `define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q, float %x) {
    %y = fdiv float 1.0, %x
    store float %y, ptr addrspace(1) %p ${ofStore}
    %a = load i32, ptr addrspace(1) %q ${ofLoad}
    ret i32 %a }
  !0 = !{!1} !1 = distinct !{!1, !2} !2 = distinct !{!2}`;
const STACK = "%a = alloca i32, align 256, addrspace(5)\nstore volatile i32 1, ptr addrspace(5) %a";
const PRESSURE = `%v = load volatile <40 x i32>, ptr addrspace(1) %p
  %s = call <32 x i32> asm sideeffect "", "=s"()
  %t = call <16 x i32> asm sideeffect "", "=s"()
  call void asm sideeffect "", "s"(<32 x i32> %s)
  call void asm sideeffect "", "s"(<16 x i32> %t)
  store volatile <40 x i32> %v, ptr addrspace(1) %p`;
const each = (names, example) => names.split(/\s+/).map((name) => [name, example(name)]);
const inputs = (names) => names.replace(/\S+/g, "amdgpu-no-$&");
const argumentList = (name, text) => [name, kernel(`«!${name} !{!"${text}", !""}»`)];

const EXAMPLES = [
  ["align", "define amdgpu_kernel void @k(i8 %a, ptr addrspace(4) byref(i32) «align 64» %b) { ret void }"],
  ["byref", "define amdgpu_kernel void @k(ptr addrspace(4) «byref(i32)» %b) { ret void }"],
  [
    "amdgpu-hidden-argument",
    'define amdgpu_kernel void @k(i32 inreg «"amdgpu-hidden-argument"» %b) { ret void }',
  ],
  ["byval", passing("ptr addrspace(5) «byval(i32)» %a")],
  ...each("inreg signext zeroext", (name) => passing(`i8 «${name}» %n`)),
  ["alignstack", callable("«alignstack(64)»", STACK.replace("256", "4"))],
  ["stackrealign", callable('«"stackrealign"»', STACK.replace("256", "4"))],
  ["no-realign-stack", callable('«"no-realign-stack"»', STACK)],
  ["alwaysinline", `${callable("", "call void @h() «alwaysinline»")} define void @h() { ret void }`],
  ["noinline", `${callable("", "call void @h() «noinline»")} define void @h() alwaysinline { ret void }`],
  ["memory", afterCall("«memory(none)»")],
  ["nosync", afterCall("memory(read) «nosync»")],
  ["alias.scope", scoped("«, !alias.scope !0»", ", !noalias !0")],
  ["noalias", scoped(", !alias.scope !0", "«, !noalias !0»")],
  ["frame-pointer", callable(set("frame-pointer", "all"))],
  ["disable-tail-calls", callable(set("disable-tail-calls", "true"), "tail call void @g()")],
  ...each(
    "tail musttail",
    (name) => `define void @f() { «${name}» call void @g() ret void } declare void @g()`,
  ),
  ...each("denormal-fp-math denormal-fp-math-f32", (name) => kernel(set(name, "preserve-sign"))),
  ["denormal_fpenv", kernel("«denormal_fpenv(preservesign)»")],
  ...each("amdgpu-ieee amdgpu-dx10-clamp", (name) => kernel(set(name, "false"))),
  ["target-cpu", kernel(`"target-cpu"="gfx900" ${set("target-cpu", "gfx1200")}`), null],
  ["target-features", kernel(set("target-features", "+xnack"))],
  [
    "convergent",
    kernel(
      "",
      'call i32 asm "s_nop 0", "=v"() «convergent»\n%a = call i32 asm "s_nop 1", "=v"() «convergent»\nstore i32 %a, ptr addrspace(1) %p',
    ),
    "gfx900",
    "amdgpu-isel",
  ],
  [
    "strictfp",
    kernel(
      "«strictfp»",
      "%a = fadd float 0.5, 0.25\nstore float %a, ptr addrspace(1) %p\n%b = fmul contract float %x, %x\n%c = fadd contract float %b, %x\nstore volatile float %c, ptr addrspace(1) %p",
    ),
  ],
  ["dontcall-error", callable("", "call void @g()").replace(/\n$/, set("dontcall-error", "no"))],
  ["norecurse", `${kernel("", "call void @f()")}define void @f() «norecurse» { ret void }`],
  [
    "amdgpu-agpr-alloc",
    kernel(`"amdgpu-waves-per-eu"="8" ${set("amdgpu-agpr-alloc", 0)}`, PRESSURE),
    "gfx942",
  ],
  ["amdgpu-num-vgpr", kernel(set("amdgpu-num-vgpr", 32), PRESSURE)],
  ["amdgpu-num-sgpr", kernel(set("amdgpu-num-sgpr", 56), PRESSURE)],
  ...each("amdgpu-flat-work-group-size amdgpu-waves-per-eu", (name) => kernel(set(name, "4,4"))),
  ...each("amdgpu-lds-size amdgpu-implicitarg-num-bytes", (name) => kernel(set(name, 16))),
  [
    "amdgpu-gds-size",
    kernel(set("amdgpu-gds-size", 16), "atomicrmw add ptr addrspace(2) null, i32 1 monotonic"),
  ],
  ...each("amdgpu-cluster-dims amdgpu-max-num-workgroups", (name) => kernel(set(name, "2,2,2"))),
  ...each("device-init device-fini uniform-work-group-size", (name) => kernel(set(name, "true"))),
  [
    "amdgpu-32bit-address-high-bits",
    kernel(set("amdgpu-32bit-address-high-bits", 7), "load volatile i32, ptr addrspace(6) null"),
  ],
  [
    "amdgpu-git-ptr-high",
    `target triple = "amdgcn-amd-amdpal"\ndefine amdgpu_ps void @k() ${set("amdgpu-git-ptr-high", 7)} {\n${STACK}\nret void }`,
    "gfx900",
    "prologepilog",
  ],
  ...each(
    inputs(`completion-action default-queue dispatch-id dispatch-ptr flat-scratch-init heap-ptr hostcall-ptr
      implicitarg-ptr multigrid-sync-arg queue-ptr workitem-id-z`),
    (name) => kernel(`«"${name}"»`),
  ),
  ...each(
    inputs("workitem-id-x workitem-id-y"),
    (name) => kernel("", `call void @g() «"${name}"»`) + callable(""),
  ),
  [
    "amdgpu-no-lds-kernel-id",
    callable("", 'call void @g() «"amdgpu-no-lds-kernel-id"»'),
    "gfx900",
    "amdgpu-isel",
  ],
  ...["x", "y", "z"].flatMap((axis) => {
    const [group, cluster] = ["workgroup", "cluster"].map((name) => `amdgpu-no-${name}-id-${axis}`);
    const call = (given, tried) => kernel("", `call void @g() "${given}" «"${tried}"»`) + callable("");
    return [
      [group, call(cluster, group)],
      [cluster, call(group, cluster)],
    ];
  }),
  [
    "fpmath",
    kernel("", "%q = fdiv float 3.0, %x «, !fpmath !{float 2.5}»\nstore float %q, ptr addrspace(1) %p"),
  ],
  ["nontemporal", kernel("", "store float %x, ptr addrspace(1) %p «, !nontemporal !{i32 1}»")],
  [
    "amdgpu.last.use",
    kernel(
      "",
      "%i = call i32 @llvm.amdgcn.workitem.id.x()\n%a = getelementptr i32, ptr addrspace(1) %p, i32 %i\n%v = load i32, ptr addrspace(1) %a «, !amdgpu.last.use !{}»\nstore i32 %v, ptr addrspace(1) %p",
    ),
    "gfx1200",
  ],
  ["volatile", kernel("", "load «volatile» i32, ptr addrspace(1) %p")],
  [
    "invariant.load",
    kernel(
      "",
      "store i32 0, ptr addrspace(1) null\n%v = load i32, ptr addrspace(1) %p «, !invariant.load !{}»\nstore i32 %v, ptr addrspace(1) null",
    ),
  ],
  ["amdgpu.no.fine.grained.memory", atomic("«, !amdgpu.no.fine.grained.memory !{}»"), "gfx1100"],
  ["amdgpu.no.remote.memory", atomic("«, !amdgpu.no.remote.memory !{}»"), "gfx1200"],
  [
    "amdgpu.ignore.denormal.mode",
    atomic(", !amdgpu.no.fine.grained.memory !{} «, !amdgpu.ignore.denormal.mode !{}»"),
    "gfx90a",
    "amdgpu-isel",
  ],
  [
    "noalias.addrspace",
    "define void @f(ptr %p) { atomicrmw add ptr %p, i64 1 monotonic «, !noalias.addrspace !{i32 5, i32 6}» ret void }",
  ],
  [
    "absolute_symbol",
    `@l = addrspace(3) global i32 poison «, !absolute_symbol !{i32 64, i32 65}»\n${kernel("", "store i32 1, ptr addrspace(3) @l")}`,
  ],
  ["associated", `@h = addrspace(1) global i32 0\n${kernel("«!associated !{ptr addrspace(1) @h}»")}`],
  argumentList("kernel_arg_access_qual", "read_only"),
  argumentList("kernel_arg_base_type", "image2d_t"),
  argumentList("kernel_arg_name", "other"),
  argumentList("kernel_arg_type", "int*"),
  argumentList("kernel_arg_type_qual", "const"),
  ...each("reqd_work_group_size work_group_size_hint", (name) => kernel(`«!${name} !{i32 2, i32 2, i32 2}»`)),
  ["vec_type_hint", kernel("«!vec_type_hint !{i32 poison, i32 1}»")],
  ...each("amdhsa_code_object_version amdgpu_code_object_version", flag),
];

/** The code, or what refuses it. MIR is taken without the IR that it embeds. */
function outcome(ir, cpu, stopAfter) {
  try {
    const result = compile(ir, { cpu: cpu ?? undefined, language: "ir", passes: stopAfter && { stopAfter } });
    return stopAfter ? result.text().replace(/^[^]*?\n\.\.\.\n/, "") : result.assembly();
  } catch (error) {
    if (error.message.includes("must not be called")) return "refused";
    throw error;
  }
}

test.for(EXAMPLES)("%s changes the code", ([, ir, cpu = "gfx900", stopAfter]) => {
  const [given, left] = [/[«»]/g, /«.*?»/g].map((part) => outcome(ir.replace(part, ""), cpu, stopAfter));
  expect(given).not.toBe(left);
});

test("every honoured annotation has an example", () => {
  const honoured = Object.values(ANNOTATIONS)
    .flat()
    .flatMap(([treatment, , names]) => (treatment === "honoured" ? names.split(/\s+/) : []));
  expect(EXAMPLES.map(([name]) => name).sort()).toEqual(honoured.sort());
});
