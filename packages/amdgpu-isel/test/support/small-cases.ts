/** Functions on bytes, halves and bits. None has undefined behaviour for any arguments. */
import { define, GLOBAL, intrinsic, kernel } from "./translation-cases.ts";

const LOCAL = "ptr addrspace(3)";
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
    ...["2, i32 1", "1, i32 2", "3, i32 3"].map((mask) =>
      define(
        `blend.${mask}`,
        HALVES,
        [HALVES, HALVES],
        `%n = fsub ${HALVES} splat (half -0.0), %a
        %s = shufflevector ${HALVES} %a, ${HALVES} %n, <2 x i32> <i32 ${mask}>\n%r = fmul ${HALVES} %s, %b`,
      ),
    ),
    ...["i8", "i16", "i20"].map((type) =>
      define(
        `product.${type}`,
        "i32",
        [type, type],
        `%p = mul ${type} %a, %b\n%q = mul ${type} %p, -77\n%r = zext ${type} %q to i32`,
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

function saturations() {
  return ["uadd", "usub", "sadd", "ssub"].flatMap((name) => [
    ...["i8", "i16", "i32", "<3 x i16>"].map((type) => intrinsic(`${name}.sat`, type, [type, type])),
    intrinsic(`${name}.sat`, "i32", ["i32"], ", i32 1234567890"),
    intrinsic(`${name}.sat`, "i16", ["i16"], ", i16 -3"),
  ]);
}

/** Vectors that come from dwords and go back to them. */
function packedVectors() {
  const on = (type, name, code) =>
    define(
      `packed.${name}.${type}`,
      "i64",
      ["i64", "i64", "i1"],
      `%x = bitcast i64 %a to ${type}\n%y = bitcast i64 %b to ${type}
      ${code.replaceAll("TYPE", type)}\n%r = bitcast ${type} %z to i64`,
    );
  const calls = ["uadd.sat", "usub.sat", "sadd.sat", "ssub.sat", "smin", "smax", "umin", "umax"];
  return [
    ...["<8 x i8>", "<64 x i1>", "<16 x i4>"].flatMap((type) => [
      ...["and", "xor", "add", "sub"].map((op) => on(type, op, `%z = ${op} TYPE %x, %y`)),
      on(type, "select", "%t = select i1 %c, TYPE %x, TYPE %y\n%z = freeze TYPE %t"),
    ]),
    ...calls.map((name) => on("<8 x i8>", name, `%z = call TYPE @llvm.${name}(TYPE %x, TYPE %y)`)),
    ...["shl", "lshr", "ashr"].map((op) => on("<8 x i8>", op, `%z = ${op} TYPE %x, splat (i8 3)`)),
    ...["slt", "sge", "ule", "ugt"].flatMap((test) =>
      ["%x, TYPE %y", "%y, TYPE %x"].map((arms, index) =>
        on("<4 x i16>", test + index, `%t = icmp ${test} TYPE %x, %y\n%z = select <4 x i1> %t, TYPE ${arms}`),
      ),
    ),
    ...["eq", "ne"].map((test) =>
      on(
        "<8 x i8>",
        test,
        `%m = and TYPE %x, splat (i8 -127)\n%n = and TYPE %y, splat (i8 -127)
        %t = icmp ${test} TYPE %m, %n\n%z = sext <8 x i1> %t to TYPE`,
      ),
    ),
    on("<8 x i8>", "mixed", "%m = mul TYPE %x, %y\n%z = sub TYPE %x, %m"),
    on(
      "<8 x i8>",
      "phi",
      `br i1 %c, label %yes, label %no\nyes:\n%m = mul TYPE %x, %y\nbr label %end\nno:\nbr label %end
      end:\n%z = phi TYPE [%m, %yes], [%y, %no]`,
    ),
    ...["zext", "sext"].map((op) =>
      define(
        `bits.${op}`,
        "<8 x i32>",
        ["i8"],
        `%x = bitcast i8 %a to <8 x i1>\n%r = ${op} <8 x i1> %x to <8 x i32>`,
      ),
    ),
  ];
}

/** Scalar code whose results meet in one register. */
function pairs() {
  const nibbles = (steps) => `%s0 = lshr i32 %a, 3\n%s1 = ashr i32 %a, 22\n${paired("half", steps)}`;
  const integers = {
    nibble: "%n# = and i32 %s#, 15\n%i# = add i32 %n#, -8\n%h# = sitofp i32 %i# to half",
    widest: "%n# = and i32 %s#, 1023\n%i# = add i32 %n#, 511\n%h# = uitofp i32 %i# to half",
    wide: "%n# = and i32 %s#, 2047\n%h# = uitofp i32 %n# to half",
    wrapped: "%n# = and i32 %s#, 15\n%i# = add i32 %n#, -8\n%h# = uitofp i32 %i# to half",
    bytes: "%n# = trunc i32 %s# to i8\n%h# = sitofp i8 %n# to half",
    top: "%w# = shl i32 %a, #\n%n# = ashr i32 %w#, 24\n%i# = add i32 %n#, -50#\n%h# = sitofp i32 %i# to half",
    signed: "%n# = trunc i32 %s# to i10\n%h# = sitofp i10 %n# to half",
  };
  const chain = `%n# = fneg half %a#\n%m# = fmul half %n#, %b#\n%f# = call half @llvm.fabs.f16(half %m#)
    %t# = fadd half %f#, 2.#e+01\n%r# = call half @llvm.maxnum.f16(half %t#, half %b1)`;
  return [
    ...Object.entries(integers).map(([name, steps]) =>
      define(`pair.${name}`, HALVES, ["i32", "half"], nibbles(`${steps}\n%r# = fmul half %h#, %b`)),
    ),
    define("pair.chain", HALVES, [HALVES, HALVES], `${split("a")}\n${split("b")}\n${paired("half", chain)}`),
    define(
      "pair.phis",
      HALVES,
      ["float", "float", "i1"],
      `br i1 %c, label %yes, label %no\nyes:\n%h0 = fptrunc float %a to half\n%h1 = fptrunc float %b to half
      br label %end\nno:\nbr label %end\nend:\n${paired("half", "%r# = phi half [%h#, %yes], [#.0, %no]")}`,
    ),
  ];
}

function accesses() {
  const stores = `%high = lshr i32 %x, 16\n%short = trunc i32 %high to i16\n%byte = trunc i32 %high to i8
    %third = getelementptr i8, SPACE %at, i32 5\nstore i16 %short, SPACE %at\nstore i8 %byte, SPACE %third`;
  const own = `%at = getelementptr [16 x i8], ${LOCAL} @room, i32 %id`;
  const load = (type, place) => `%p${place} = getelementptr i8, ${LOCAL} %at, i32 ${2 + 8 * place}
    %v${place} = load ${type}, ${LOCAL} %p${place}`;
  return [
    kernel(
      "store.global",
      `%at = getelementptr i8, ${GLOBAL} %out, i32 2\n${stores.replaceAll("SPACE", GLOBAL)}`,
    ),
    kernel(
      "store.local",
      `${own}\nstore i64 0, ${LOCAL} %at\n${stores.replaceAll("SPACE", LOCAL)}
      call void @llvm.amdgcn.s.barrier()\n%back = load i64, ${LOCAL} %at\nstore i64 %back, ${GLOBAL} %out`,
    ),
    kernel(
      "store.buffer",
      `%rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(${GLOBAL} %outs, i16 0, i64 4096, i32 822243328)
      %at = shl i32 %id, 2\n%high = lshr i32 %x, 16
      ${["i16", "i8"]
        .map(
          (type, place) => `%${type} = trunc i32 %high to ${type}
        call void @llvm.amdgcn.raw.ptr.buffer.store.${type}(${type} %${type}, ptr addrspace(8) %rsrc, i32 %at, i32 ${2 * place}, i32 0)`,
        )
        .join("\n")}`,
    ),
    ...["bitcast i16", "zext i8", "sext i8"].flatMap((cast) =>
      [0, 1].map((first) =>
        kernel(
          `load.${cast}.${first}`,
          `${own}\n%all = load <4 x i32>, ${GLOBAL} %in\nstore <4 x i32> %all, ${LOCAL} %at
          call void @llvm.amdgcn.s.barrier()\n${[first, 1 - first].map((place) => load(cast.split(" ")[1], place)).join("\n")}
          ${paired("i16", `%r# = ${cast} %v# to i16`)}\nstore <2 x i16> %r, ${GLOBAL} %out`,
        ),
      ),
    ),
  ];
}

function conversions() {
  return [
    ...["fadd", "fsub", "fmul"].map((op) =>
      define(
        `bfloats.${op}`,
        "<2 x bfloat>",
        ["<2 x bfloat>", "<2 x bfloat>"],
        `%r = ${op} <2 x bfloat> %a, %b`,
      ),
    ),
    define(
      "bfloats.product",
      "bfloat",
      ["float", "float"],
      "%t = fmul float %a, %b\n%r = fptrunc float %t to bfloat",
    ),
    ...["%a", "u0x3f00020000000001", "u0x3ff0020000000001", "u0xbff005ffffffffff"].map((bits, index) =>
      define(
        `narrow.${index}`,
        "i16",
        ["i64", "i1"],
        `%n = and i64 ${bits}, u0xbfffffffffffffff\n%m = and i64 %n, -4294967296\n%s = select i1 %b, i64 %n, i64 %m
        %d = bitcast i64 %s to double\n%h = fptrunc double %d to half\n%r = bitcast half %h to i16`,
      ),
    ),
    define("bfloats.negate", "bfloat", ["bfloat"], "%r = fsub bfloat -0.0, %a"),
    ...["fptosi", "fptoui"].map((op) => intrinsic(`${op}.sat`, "i64", ["half"])),
  ];
}

/** Chains of selects on one integer, with some keys missing or repeated. */
function tables() {
  return ["0 1 2 3 4 5 6 7", "9 3 0 2 1", "0 1 3 4 5 6", "0 1 2 3 4 1 5"].flatMap((keys) =>
    [0x300, -0x1234].map((scale) => {
      const steps = keys
        .split(" ")
        .map(
          (key, at) =>
            `%t${at} = icmp eq i32 %x, ${key}\n%s${at + 1} = select i1 %t${at}, i32 ${at * scale}, i32 %s${at}`,
        );
      const body = `%x = urem i32 %a, 11\n%s0 = xor i32 %a, 5\n${steps.join("\n")}\n%r = freeze i32 %s${steps.length}`;
      return define(`table.${keys}.${Math.abs(scale)}`, "i32", ["i32"], body);
    }),
  );
}

/** Four fields of a dword as floats, and the low bytes of four values as a dword. */
function quartets() {
  const four = (code) =>
    [0, 1, 2, 3].map((at) => code.replaceAll("#", at).replaceAll("NEXT", at + 1)).join("\n");
  const fields = [
    ["low", "i8", 0, 15, 0],
    ["high", "i8", 4, 15, -8],
    ["top", "i8", 6, 7, 100],
    ["across", "i16", 6, 7, 0],
  ].map(([name, type, shift, mask, addend]) =>
    define(
      `nibbles.${name}`,
      "<4 x float>",
      ["i32"],
      `%v0 = freeze <4 x float> zeroinitializer
      ${four(`%n# = mul i32 #, 8\n%b# = lshr i32 %a, %n#\n%t# = trunc i32 %b# to ${type}\n%s# = lshr ${type} %t#, ${shift}
        %m# = and ${type} %s#, ${mask}\n%z# = zext ${type} %m# to i32\n%i# = add i32 %z#, ${addend}
        %f# = sitofp i32 %i# to float\n%vNEXT = insertelement <4 x float> %v#, float %f#, i32 #`)}
      %r = freeze <4 x float> %v4`,
    ),
  );
  const gather = (count) =>
    define(
      `gather.${count}`,
      "i32",
      ["<4 x i32>"],
      `%v0 = add i32 0, 0
      ${four(`%k# = urem i32 #, ${count}\n%e# = extractelement <4 x i32> %a, i32 %k#\n%m# = and i32 %e#, 255
        %n# = mul i32 #, 8\n%s# = shl i32 %m#, %n#\n%vNEXT = or i32 %v#, %s#`)}
      %r = xor i32 %v4, 0`,
    );
  return [...fields, gather(3), gather(4)];
}

export const smallCases = [
  fields,
  shuffles,
  mixed,
  halves,
  saturations,
  packedVectors,
  pairs,
  accesses,
  conversions,
  tables,
  quartets,
].flatMap((make) => make());
