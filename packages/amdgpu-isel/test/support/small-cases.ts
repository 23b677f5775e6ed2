/** Functions on bytes, halves and bits. None has undefined behaviour for any arguments. */
import { define } from "./translation-cases.ts";

const HALVES = "<2 x half>";

/** `%NAME0` and `%NAME1` are the elements of `%NAME`. */
const split = (name, type = HALVES) =>
  [0, 1].map((at) => `%${name}${at} = extractelement ${type} %${name}, i32 ${at}`).join("\n");

/** `%r` is the pair of `%r0` and `%r1`, which `code` makes, with `#` for 0 and 1. */
export const paired = (element, code) =>
  [
    ...["0", "1"].map((at) => code.replaceAll("#", at)),
    `%low = insertelement <2 x ${element}> poison, ${element} %r0, i32 0`,
    `%r = insertelement <2 x ${element}> %low, ${element} %r1, i32 1`,
  ].join("\n");

function fields() {
  const parts = [8, 16].flatMap((bits) =>
    [0, 8, 16, 24].filter((at) => at + bits <= 32).map((at) => [bits, at]),
  );
  return parts.flatMap(([bits, at]) =>
    ["zext", "sext"].flatMap((extend) => {
      const field = `%s = lshr i32 %a, ${at}\n%t = trunc i32 %s to i${bits}\n%x = ${extend} i${bits} %t to i32`;
      const use = (name, result, code) =>
        define(`field.${name}.${bits}.${at}.${extend}`, result, ["i32", "i32"], `${field}\n${code}`);
      return [
        use("sub", "i32", "%r = sub i32 %b, %x"),
        use("mul", "i32", "%y = ashr i32 %b, 24\n%r = mul i32 %x, %y"),
        use("less", "i1", "%r = icmp slt i32 %x, 77"),
        use("float", "float", "%r = sitofp i32 %x to float"),
        use("half", "half", "%r = sitofp i32 %x to half"),
      ];
    }),
  );
}

function shuffles() {
  const masks = ["0 1 2 3", "1 2 3 4", "3 2 1 0", "7 0 0 5", "2 3 4 5", "6 7 2 3", "4 5 6 7"];
  return masks.flatMap((mask) =>
    ["%y", "zeroinitializer", "<i8 1, i8 -1, i8 0, i8 99>"].map((other, index) =>
      define(
        `shuffle.${mask}.${index}`,
        "i32",
        ["i32", "i32"],
        `%x = bitcast i32 %a to <4 x i8>\n%y = bitcast i32 %b to <4 x i8>
        %s = shufflevector <4 x i8> %x, <4 x i8> ${other}, <4 x i32> <${mask.replace(/\d/g, "i32 $&").replace(/(\d) i/g, "$1, i")}>
        %r = bitcast <4 x i8> %s to i32`,
      ),
    ),
  );
}

function mixed() {
  const widen = `${split("a")}\n%n = fneg half %a1\n%x = fpext half %n to float\n%w = fpext half %a0 to float
    %y = call float @llvm.fabs.f32(float %w)`;
  const steps = {
    fma: "call float @llvm.fma.f32(float %x, float %b, float %y)",
    fmul: "fmul float %x, %y",
    fadd: "fadd float %x, %b",
    fsub: "fsub float %y, %x",
    scale: "fmul float %x, 3.0",
  };
  return Object.entries(steps).flatMap(([name, step]) => [
    define(`mixed.${name}`, "float", [HALVES, "float"], `${widen}\n%r = ${step}`),
    define(
      `mixed.${name}.low`,
      "half",
      [HALVES, "float"],
      `${widen}\n%t = ${step}\n%r = fptrunc float %t to half`,
    ),
    define(
      `mixed.${name}.high`,
      HALVES,
      [HALVES, "float"],
      `${widen}\n%t0 = fadd float %b, 1.0\n%t1 = ${step}\n${paired("half", "%r# = fptrunc float %t# to half")}`,
    ),
  ]);
}

function halves() {
  const both = `${split("a")}\n${split("b")}`;
  return [
    ...["half", "bfloat"].map((type) =>
      define(
        `round.${type}`,
        `<2 x ${type}>`,
        ["<2 x float>"],
        `%r = fptrunc <2 x float> %a to <2 x ${type}>`,
      ),
    ),
    define("widen", "<2 x float>", [HALVES], `%r = fpext ${HALVES} %a to <2 x float>`),
    ...["fadd", "fsub", "fmul"].flatMap((op) => [
      define(`high.${op}`, "half", [HALVES, HALVES], `${both}\n%r = ${op} half %a0, %b1`),
      define(
        `both.${op}`,
        HALVES,
        [HALVES, HALVES],
        `${both}\n${paired("half", `%r# = ${op} half %a#, %b1`)}`,
      ),
      define(
        `unlike.${op}`,
        HALVES,
        [HALVES, HALVES],
        `${both}\n%r0 = fmul half %a1, %a1\n%r1 = ${op} half %b1, %a0\n${paired("half", "")}`,
      ),
    ]),
    define(
      "high.fma",
      "half",
      [HALVES, HALVES],
      `${both}\n%n = fneg half %b1\n%r = call half @llvm.fma.f16(half %a1, half %n, half %b0)`,
    ),
  ];
}

export const smallCases = [...fields(), ...shuffles(), ...mixed(), ...halves()];
