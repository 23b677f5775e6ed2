/** Small functions that take each path through the translation. None has undefined behaviour for any arguments. */

export const GLOBAL = "ptr addrspace(1)";
const LOCAL = "ptr addrspace(3)";
const PRIVATE = "ptr addrspace(5)";

const plain = (text) => text.replace(/\W+/g, "_");
const like = (type, element) => type.replace(/\w+(>?)$/, `${element}$1`);
const bitsOf = (type) => Number(/(\d+)>?$/.exec(type)[1]);
const each = (type, value) => (type.startsWith("<") ? `splat (${/(\w+)>/.exec(type)[1]} ${value})` : value);

/** A function whose body leaves its result in `%r`. */
export function define(name, result, parameters, body) {
  const list = parameters.map((type, index) => `${type} %${"abcd"[index]}`).join(", ");
  return `define ${result} @${plain(name)}(${list}) #0 {\n${body}\nret ${result} %r\n}`;
}

export function intrinsic(name, result, parameters, rest = "") {
  const list = parameters.map((type, index) => `${type} %${"abcd"[index]}`).join(", ");
  return define(
    `${name}.${result}.${parameters[0]}${rest}`,
    result,
    parameters,
    `%r = call ${result} @llvm.${name}(${list}${rest})`,
  );
}

/** A kernel in which lane `%id` has 256 bytes to itself at `%in` and at `%out`. */
export function kernel(name, body) {
  return `define amdgpu_kernel void @${plain(name)}(${GLOBAL} %outs, ${GLOBAL} %ins) #0 "amdgpu-flat-work-group-size"="64,64" {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %out = getelementptr [256 x i8], ${GLOBAL} %outs, i32 %id
    %in = getelementptr [256 x i8], ${GLOBAL} %ins, i32 %id
    %x = load i32, ${GLOBAL} %in
    ${body}
    ret void
  }`;
}

const INTEGERS = ["i1", "i3", "i8", "i16", "i32", "i47", "i64", "i100", "i128", "<3 x i16>"];

function integers() {
  return INTEGERS.flatMap((type) => [
    ...["smin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"].map((name) =>
      intrinsic(name, type, [type, type]),
    ),
    ...["ctpop", "bitreverse"].map((name) => intrinsic(name, type, [type])),
    ...["ctlz", "cttz", "abs"].map((name) => intrinsic(name, type, [type], ", i1 false")),
    ...(bitsOf(type) % 16 === 0 ? [intrinsic("bswap", type, [type])] : []),
    ...["fshl", "fshr"].flatMap((name) => [
      ...(bitsOf(type) === 100 ? [] : [intrinsic(name, type, [type, type, type])]),
      intrinsic(name, type, [type, type], `, ${type} ${each(type, Math.floor((bitsOf(type) * 2) / 3))}`),
    ]),
    ...["uadd", "usub", "sadd", "ssub", ...(bitsOf(type) > 64 ? [] : ["umul", "smul"])].map((name) =>
      intrinsic(`${name}.with.overflow`, `{ ${type}, ${like(type, "i1")} }`, [type, type]),
    ),
    intrinsic("scmp", like(type, "i8"), [type, type]),
  ]);
}

function floats() {
  return ["half", "float", "double", "<3 x half>", "<3 x float>"].flatMap((type) => [
    ...["fabs", "floor", "round", "rint"].map((name) => intrinsic(name, type, [type])),
    ...["copysign", "maximum"].map((name) => intrinsic(name, type, [type, type])),
    intrinsic("fma", type, [type, type, type]),
    intrinsic("ldexp", type, [type, like(type, "i32")]),
    intrinsic("is.fpclass", like(type, "i1"), [type], ", i32 600"),
    ...["i8", "i32", "i64"].flatMap((to) =>
      ["fptosi.sat", "fptoui.sat"].map((name) => intrinsic(name, like(type, to), [type])),
    ),
    define(`subtract.${type}`, type, [type, type], `%r = fsub ${type} %a, %b`),
  ]);
}

function vectors() {
  const types = ["<5 x i1>", "<4 x i8>", "<7 x i8>", "<6 x half>", "<3 x i32>", "<14 x i32>", "<6 x i64>"];
  const casts = [
    ["<8 x i1>", "i8"],
    ["<6 x i8>", "i48"],
    ["<3 x i16>", "<6 x i8>"],
    ["<3 x i24>", "<9 x i8>"],
    ["i128", "<8 x i16>"],
    ["<2 x i48>", "<3 x i32>"],
  ];
  return [
    ...types.flatMap((type) => {
      const [, length, element] = /(\d+) x (\w+)/.exec(type);
      const index = `%i = urem i32 %b, ${length}\n`;
      return [
        define(`extract.${type}`, element, [type, "i32"], `${index}%r = extractelement ${type} %a, i32 %i`),
        define(
          `insert.${type}`,
          type,
          [type, "i32", element],
          `${index}%r = insertelement ${type} %a, ${element} %c, i32 %i`,
        ),
        ...(element === "half"
          ? []
          : ["add", "umax"].map((name) => intrinsic(`vector.reduce.${name}`, element, [type]))),
      ];
    }),
    ...casts
      .flatMap((pair) => [pair, pair.toReversed()])
      .map(([from, to]) =>
        kernel(
          `cast.${from}.${to}`,
          `%a = load ${from}, ${GLOBAL} %in
%b = add ${from} %a, ${each(from, 1)}
%c = bitcast ${from} %b to ${to}
%r = mul ${to} %c, %c
store ${to} %r, ${GLOBAL} %out`,
        ),
      ),
  ];
}

function accesses() {
  const types = [
    "i24",
    "i56",
    "i128",
    "<3 x i16>",
    "<7 x i8>",
    "<3 x float>",
    "<5 x i64>",
    "<{ i8, i64, [3 x i16] }>",
  ];
  const through = (type, align, pointer, setUp) => `${setUp}
    %from = getelementptr i8, ${GLOBAL} %in, i32 ${align}
    %to = getelementptr i8, ${GLOBAL} %out, i32 ${align}
    %middle = getelementptr i8, ${pointer} %own, i32 ${align}
    %v = load ${type}, ${GLOBAL} %from, align ${align}
    store volatile ${type} %v, ${pointer} %middle, align ${align}
    %w = load volatile ${type}, ${pointer} %middle, align ${align}
    store ${type} %w, ${GLOBAL} %to, align ${align}`;
  return types.flatMap((type) =>
    [1, 4].flatMap((align) => [
      kernel(
        `local.${type}.${align}`,
        through(type, align, LOCAL, `%own = getelementptr [64 x i8], ${LOCAL} @room, i32 %id`),
      ),
      kernel(
        `private.${type}.${align}`,
        through(type, align, PRIVATE, "%own = alloca [64 x i8], align 16, addrspace(5)"),
      ),
    ]),
  );
}

function allocas() {
  const filled = (bytes, body) => `%own = alloca [${bytes} x i8], align 8, addrspace(5)
    call void @llvm.memcpy(${PRIVATE} align 8 %own, ${GLOBAL} align 8 %in, i32 ${bytes}, i1 false)
    ${body}
    call void @llvm.memcpy(${GLOBAL} align 8 %out, ${PRIVATE} align 8 %own, i32 ${bytes}, i1 false)`;
  const indexed = ([type, count, bytes, align]) =>
    kernel(
      `indexed.${type}.${count}`,
      filled(
        bytes,
        `%i = urem i32 %x, ${count}
      %j = urem i32 %id, ${count}
      %p = getelementptr ${type}, ${PRIVATE} %own, i32 %i
      %flat = addrspacecast ${PRIVATE} %own to ptr
      %q = getelementptr ${type}, ptr %flat, i32 %j
      %v = load ${type}, ${PRIVATE} %p, align ${align}
      store ${type} %v, ptr %q, align ${align}`,
      ),
    );
  return [
    ...[
      ["i8", 13, 13, 1],
      ["i16", 9, 18, 2],
      ["i32", 3, 12, 4],
      ["i32", 14, 56, 4],
      ["i64", 6, 48, 8],
      ["[3 x i32]", 4, 48, 4],
      ["[3 x i8]", 5, 15, 1],
      ["i32", 50, 200, 4],
    ].map(indexed),
    kernel(
      "overlapping",
      filled(
        24,
        `%p = getelementptr i8, ${PRIVATE} %own, i32 3
      %q = getelementptr i8, ${PRIVATE} %own, i32 13
      %v = load i64, ${PRIVATE} %p, align 1
      store i64 %v, ${PRIVATE} %q, align 1
      call void @llvm.memset(${PRIVATE} %p, i8 171, i32 6, i1 false)
      call void @llvm.memmove(${PRIVATE} %own, ${PRIVATE} %p, i32 17, i1 false)`,
      ),
    ),
    kernel(
      "walked",
      filled(
        32,
        `%end = getelementptr i32, ${PRIVATE} %own, i32 8
      br label %before
      before: br label %loop
      loop: %p = phi ${PRIVATE} [ %own, %before ], [ %next, %loop ]
      %v = load i32, ${PRIVATE} %p
      %w = mul i32 %v, %id
      store i32 %w, ${PRIVATE} %p
      %next = getelementptr i32, ${PRIVATE} %p, i32 1
      %more = icmp ne ${PRIVATE} %next, %end
      br i1 %more, label %loop, label %after
      after:`,
      ),
    ),
    kernel(
      "either",
      filled(
        8,
        `%other = alloca i32, addrspace(5)
      %odd = trunc i32 %id to i1
      %p = select i1 %odd, ${PRIVATE} %own, ${PRIVATE} %other
      store i32 7, ${PRIVATE} %p`,
      ),
    ),
  ];
}

function copies() {
  const lengths = [
    ["short", "%n = add i64 0, 0", 43],
    ["counted", "%m = urem i32 %x, 100\n%n = zext i32 %m to i64", "%n"],
  ];
  return [
    ...lengths.flatMap(([name, setUp, length]) => [
      kernel(
        `copy.${name}`,
        `${setUp}\ncall void @llvm.memcpy(${GLOBAL} %out, ${GLOBAL} %in, i64 ${length}, i1 false)`,
      ),
      kernel(
        `set.${name}`,
        `${setUp}\n%byte = trunc i32 %id to i8\ncall void @llvm.memset(${GLOBAL} %out, i8 %byte, i64 ${length}, i1 false)`,
      ),
      kernel(
        `move.${name}`,
        `${setUp}
        %shift = urem i32 %id, 41
        %to = getelementptr i8, ${GLOBAL} %out, i32 %shift
        %from = getelementptr i8, ${GLOBAL} %out, i32 20
        call void @llvm.memmove(${GLOBAL} %to, ${GLOBAL} %from, i64 ${length}, i1 false)`,
      ),
    ]),
    ...[3, 70].map((to) =>
      kernel(
        `move.long.${to}`,
        `%own = alloca [800 x i8], addrspace(5)
        call void @llvm.memcpy(${PRIVATE} %own, ${GLOBAL} %in, i32 800, i1 false)
        %to = getelementptr i8, ${PRIVATE} %own, i32 ${to}
        %from = getelementptr i8, ${PRIVATE} %own, i32 20
        call void @llvm.memmove(${PRIVATE} %to, ${PRIVATE} %from, i32 601, i1 false)
        %p = getelementptr i8, ${PRIVATE} %own, i32 500
        call void @llvm.memcpy(${GLOBAL} %out, ${PRIVATE} %p, i32 200, i1 false)`,
      ),
    ),
    kernel(
      "copy.long",
      `%own = alloca [1300 x i8], addrspace(5)
      call void @llvm.memset(${PRIVATE} %own, i8 9, i32 1300, i1 false)
      call void @llvm.memcpy(${PRIVATE} %own, ${GLOBAL} %in, i32 1001, i1 false)
      %p = getelementptr i8, ${PRIVATE} %own, i32 900
      call void @llvm.memcpy(${GLOBAL} %out, ${PRIVATE} %p, i32 200, i1 false)`,
    ),
  ];
}

function atomics() {
  const operations = [
    ...["xchg", "sub", "nand", "max", "umin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"].flatMap(
      (name) => ["i8", "i32", "i64"].map((type) => [name, type]),
    ),
    ...["fadd", "fsub"].flatMap((name) =>
      ["half", "float", "double", "<2 x half>"].map((type) => [name, type]),
    ),
  ];
  const target = (type) =>
    `%p = getelementptr ${type}, ${GLOBAL} %out, i32 9\n%v = load ${type}, ${GLOBAL} %in`;
  return [
    ...operations.map(([name, type]) =>
      kernel(
        `${name}.${type}`,
        `${target(type)}\n%old = atomicrmw ${name} ${GLOBAL} %p, ${type} %v syncscope("agent") monotonic\nstore ${type} %old, ${GLOBAL} %out`,
      ),
    ),
    ...["i16", "i32", "i64"].map((type) =>
      kernel(
        `swap.${type}`,
        `${target(type)}
        %now = load ${type}, ${GLOBAL} %p
        %odd = trunc i32 %id to i1
        %expected = select i1 %odd, ${type} %now, ${type} 5
        %flat = addrspacecast ${GLOBAL} %p to ptr
        %pair = cmpxchg ptr %flat, ${type} %expected, ${type} %v acq_rel acquire
        fence syncscope("workgroup") release
        store { ${type}, i1 } %pair, ${GLOBAL} %out`,
      ),
    ),
  ];
}

function lanes(cpu) {
  const ballot = cpu.startsWith("gfx9") ? "i64" : "i32";
  const result = (name, type, call, setUp = "") =>
    kernel(name, `${setUp}\n%r = call ${type} @llvm.amdgcn.${call}\nstore ${type} %r, ${GLOBAL} %out`);
  const resource = `%buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(${GLOBAL} %ins, i16 0, i64 30000, i32 822243328)
    %at = mul i32 %id, 256
    %offset = add i32 %at, 5000`;
  const newer = [
    result("rows", "i32", "permlanex16(i32 %id, i32 %x, i32 19088743, i32 -1985229329, i1 false, i1 false)"),
    result("mixed", "i32", "sudot4(i1 true, i32 %x, i1 false, i32 %x, i32 %id, i1 false)"),
    result("eight", "i32", "mov.dpp8(i32 %x, i32 1234567)"),
  ];
  return [
    result("first", "i64", "readfirstlane(i64 %v)", `%v = load i64, ${GLOBAL} %in`),
    result("one", "i16", "readlane(i16 %v, i32 5)", "%v = trunc i32 %x to i16"),
    result("written", "i32", "writelane(i32 77, i32 3, i32 %x)"),
    result("ballot", ballot, "ballot(i1 %c)", "%c = trunc i32 %x to i1"),
    result("narrow", "i32", "ballot(i1 true)"),
    kernel(
      "message",
      `%payload = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
      call void @llvm.amdgcn.s.sendmsg(i32 1, i32 %payload)
      %time = call i64 @llvm.readsteadycounter()
      store i64 %time, ${GLOBAL} %out`,
    ),
    result("all", "i64", "ballot(i1 true)"),
    result("compared", ballot, "icmp(i32 %x, i32 %id, i32 40)"),
    result(
      "below",
      "i32",
      "mbcnt.hi(i32 -1, i32 %low)",
      "%low = call i32 @llvm.amdgcn.mbcnt.lo(i32 %x, i32 3)",
    ),
    result("gathered", "i32", "ds.bpermute(i32 %lane, i32 %id)", "%lane = and i32 %x, 124"),
    result("swizzled", "i32", "ds.swizzle(i32 %x, i32 1055)"),
    result("shifted", "i32", "update.dpp(i32 %id, i32 %x, i32 273, i32 15, i32 7, i1 false)"),
    result("permuted", "i32", "perm(i32 %x, i32 %id, i32 84148480)"),
    result(
      "loaded",
      "<3 x i32>",
      "raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)",
      resource,
    ),
    result(
      "added",
      "i32",
      "raw.ptr.buffer.atomic.add(i32 %x, ptr addrspace(8) %buffer, i32 %offset, i32 8, i32 0)",
      resource,
    ),
    kernel(
      "stored",
      `${resource}\ncall void @llvm.amdgcn.raw.ptr.buffer.store(i16 9, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)`,
    ),
    kernel(
      "assembled",
      `%r = call i32 asm "v_xor_b32 $0, $2, $0", "=v,0,s"(i32 %x, i32 99)\nstore i32 %r, ${GLOBAL} %out`,
    ),
    ...(cpu === "gfx900" ? [] : [result("dot", "i32", "sdot4(i32 %x, i32 %x, i32 %id, i1 true)")]),
    ...(cpu.startsWith("gfx9") ? [] : newer),
  ];
}

function matrices(cpu) {
  const product = (name, input, sum, call) =>
    kernel(
      name,
      `%a = load ${input}, ${GLOBAL} %in
      %c = load ${sum}, ${GLOBAL} %out
      %r = call ${sum} @llvm.amdgcn.${name}(${call.replaceAll("A", `${input} %a`).replace("C", `${sum} %c`)})
      store ${sum} %r, ${GLOBAL} %out`,
    );
  if (cpu === "gfx900") return [];
  if (cpu === "gfx942") {
    return [
      product("mfma.i32.16x16x32.i8", "i64", "<4 x i32>", "A, A, C, i32 0, i32 0, i32 0"),
      product("mfma.f32.32x32x8f16", "<4 x half>", "<16 x float>", "A, A, C, i32 0, i32 0, i32 0"),
    ];
  }
  const isNew = cpu === "gfx1200";
  return [
    product(
      "wmma.i32.16x16x16.iu8",
      isNew ? "<2 x i32>" : "<4 x i32>",
      "<8 x i32>",
      "i1 true, A, i1 false, A, C, i1 false",
    ),
    product("wmma.f32.16x16x16.f16", isNew ? "<8 x half>" : "<16 x half>", "<8 x float>", "A, A, C"),
  ];
}

function switches() {
  const cases = [0, 1, 2, 5, 9, 10, 11, 20, 21, 30, -1, -2, -9];
  return ["i5", "i32", "i64"].map((type) => {
    const values = [...new Set(cases.map((value) => (type === "i5" ? ((value + 48) % 32) - 16 : value)))];
    return define(
      `switch.${type}`,
      "<2 x i16>",
      ["i32", "<2 x i16>"],
      `entry: %small = srem i32 %a, 33
      %wide = sext i32 %small to i65
      %v = trunc i65 %wide to ${type}
      switch ${type} %v, label %other [ ${values.map((value, index) => `${type} ${value}, label %${["one", "one", "two", "other"][index % 4]}`).join(" ")} ]
      one: br label %end
      two: %twice = add <2 x i16> %b, %b br label %end
      other: br label %end
      end: %r = phi <2 x i16> [ <i16 1, i16 -1>, %one ], [ %twice, %two ], [ %b, %other ]`,
    );
  });
}

const GROUPS = { integers, floats, vectors, accesses, allocas, copies, atomics, lanes, matrices, switches };

export const GROUP_NAMES = Object.keys(GROUPS);

export function casesOf(group, cpu) {
  return GROUPS[group](cpu);
}

export function moduleOf(functions, cpu) {
  return [
    'target triple = "amdgcn-amd-amdhsa"',
    "@room = internal addrspace(3) global [4096 x i8] poison, align 16",
    ...functions,
    `attributes #0 = { "target-cpu"="${cpu}" }`,
  ].join("\n");
}
