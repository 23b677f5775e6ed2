/** Kernels for the target-independent intrinsics that few front ends write, and for rare operands of inline assembly. */
import { GLOBAL, kernel } from "./translation-cases.ts";

const V = "<4 x i32>";
const F = "<4 x float>";
const M = "<4 x i1>";
const P = `<4 x ${GLOBAL}>`;
const [A, B, X, Y, MASK] = [`${V} %a`, `${V} %b`, `${F} %f`, `${F} %g`, `${M} %m`];
const ACTIVE = `${MASK}, i32 %n`;
const ALL = `${M} splat (i1 true), i32 4`;

const OPERANDS = `%a = load ${V}, ${GLOBAL} %in
  %in1 = getelementptr ${V}, ${GLOBAL} %in, i32 1
  %b = load ${V}, ${GLOBAL} %in1
  %small = and ${V} %b, splat (i32 3)
  %odd = or ${V} %small, splat (i32 5)
  %f = sitofp ${V} %a to ${F}
  %g = sitofp ${V} %b to ${F}
  %m = icmp ult ${V} %a, %b
  %n = urem i32 %id, 5
  %ins4 = getelementptr i32, ${GLOBAL} %in, ${V} %small
  %outs4 = getelementptr i32, ${GLOBAL} %out, ${V} %small`;

function calling(name, type, list) {
  const call = `call ${type} @llvm.${name}(${list})`;
  const isMask = type === M;
  const kept = isMask ? `%wide = zext ${M} %r to ${V}\nstore ${V} %wide` : `store ${type} %r`;
  return kernel(name, `${OPERANDS}\n${type === "void" ? call : `%r = ${call}\n${kept}, ${GLOBAL} %out`}`);
}

const dependence = (kind) =>
  kernel(
    `dependence.${kind}`,
    `%distance = sub i32 %id, 32
    %first = addrspacecast ${GLOBAL} %in to ptr
    %second = getelementptr i8, ptr %first, i32 %distance
    %r = call ${M} @llvm.loop.dependence.${kind}.mask(ptr %first, ptr %second, i64 4)
    %wide = zext ${M} %r to ${V}
    store ${V} %wide, ${GLOBAL} %out`,
  );

export const genericCases = [
  ...["add", "ashr", "sdiv", "urem", "smax", "sadd.sat"].map((name) =>
    calling(`vp.${name}`, V, `${A}, ${V} %odd, ${ALL}`),
  ),
  ...["fsub", "maxnum"].map((name) => calling(`vp.${name}`, F, `${X}, ${Y}, ${ALL}`)),
  calling("vp.fneg", F, `${X}, ${ALL}`),
  calling("vp.fma", F, `${X}, ${Y}, ${X}, ${ALL}`),
  calling("vp.ctlz", V, `${A}, i1 false, ${ALL}`),
  calling("vp.trunc", "<4 x i16>", `${A}, ${ALL}`),
  calling("vp.uitofp", F, `${A}, ${ALL}`),
  calling("vp.icmp", M, `${A}, ${B}, metadata !"slt", ${ALL}`),
  calling("vp.fcmp", M, `${X}, ${Y}, metadata !"oge", ${ALL}`),
  calling("vp.merge", V, `${MASK}, ${A}, ${B}, i32 %n`),
  calling("vp.select", V, `${MASK}, ${A}, ${B}, i32 4`),
  ...["add", "mul", "xor", "umin"].map((name) =>
    calling(`vp.reduce.${name}`, "i32", `i32 %x, ${B}, ${ACTIVE}`),
  ),
  ...["fadd", "fmax"].map((name) => calling(`vp.reduce.${name}`, "float", `float 1.0, ${X}, ${ACTIVE}`)),
  calling("vp.load", V, `${GLOBAL} align 4 %in1, ${ALL}`),
  calling("vp.gather", V, `${P} align 4 %ins4, ${ALL}`),
  calling("vp.store", "void", `${A}, ${GLOBAL} align 4 %out, ${ACTIVE}`),
  calling("vp.scatter", "void", `${A}, ${P} align 4 %outs4, ${ACTIVE}`),
  ...["add", "umax"].map((name) =>
    calling(`experimental.vector.histogram.${name}`, "void", `${P} %outs4, i32 %x, ${MASK}`),
  ),
  calling("experimental.vector.match", M, `${V} %small, <2 x i32> <i32 1, i32 2>, ${MASK}`),
  calling("experimental.get.vector.length", "i32", "i32 %id, i32 8, i1 false"),
  calling("experimental.memset.pattern", "void", `${GLOBAL} %out, ${A}, i32 %n, i1 false`),
  calling("vector.partial.reduce.add", "<2 x i32>", `<2 x i32> <i32 1, i32 2>, ${A}`),
  calling("clmul", "i32", "i32 %x, i32 %id"),
  calling("arithmetic.fence", F, X),
  calling("allow.runtime.check", "i1", 'metadata !"check"'),
  ...["raw", "war"].map(dependence),
  kernel(
    "relative",
    `%table = addrspacecast ${GLOBAL} %in to ptr
    %r = call ptr @llvm.load.relative(ptr %table, i32 8)
    store ptr %r, ${GLOBAL} %out`,
  ),
  kernel(
    "indirect.output",
    `%next = getelementptr i32, ${GLOBAL} %out, i32 1
    %r = call i32 asm "v_not_b32 $0, $2\\0Av_mov_b32 $1, 7", "=*&v,=v,v"(${GLOBAL} elementtype(i32) %next, i32 %x)
    store i32 %r, ${GLOBAL} %out`,
  ),
  kernel(
    "aligned",
    `%r = call i32 asm sideeffect "s_branch 1f\\0A.p2align 6\\0A1: s_getpc_b64 vcc\\0As_and_b32 $0, vcc_lo, 63", "=s,~{vcc},~{scc}"()
    store i32 %r, ${GLOBAL} %out`,
  ),
  kernel(
    "condition.code",
    `%s = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
    %t = xor i32 %s, 1
    %a = call i32 asm sideeffect "s_cselect_b32 $0, 5, 9", "=s,{scc}"(i32 %s)
    %b = call i32 asm sideeffect "s_cselect_b32 $0, 16, 64", "=s,{scc}"(i32 %t)
    %c = call i32 asm sideeffect "s_cmp_eq_u32 $1, 5", "={scc},s"(i32 %a)
    %r = insertelement <4 x i32> zeroinitializer, i32 %a, i32 0
    %r1 = insertelement <4 x i32> %r, i32 %b, i32 1
    %r2 = insertelement <4 x i32> %r1, i32 %c, i32 2
    store <4 x i32> %r2, ${GLOBAL} %out`,
  ),
];

/** For CPUs whose instructions name halves. */
export const halvesCase = kernel(
  "halves",
  `%a = trunc i32 %x to i16
  %c = trunc i32 %id to i16
  %b = call i16 asm "v_mov_b16 $0, $1", "=v,v"(i16 %c)
  %r = call { i16, i16 } asm "v_sub_nc_u16 $0, $2, $3\\0Av_mov_b16 $1, $3", "={v5.h},={v5.l},{v6.l},{v6.h}"(i16 %a, i16 %b)
  store { i16, i16 } %r, ${GLOBAL} %out`,
);
