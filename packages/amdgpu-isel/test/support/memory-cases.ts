/** Cases for buffers, masked accesses, older atomics, and the intrinsics of whole vectors and fixed-point numbers. */
import { define, GLOBAL, intrinsic, kernel } from "./translation-cases.ts";

export const FAT = "ptr addrspace(7)";
export const RESOURCE = "ptr addrspace(8)";
const MASK = "%bits = trunc i32 %x to i4\n%m = bitcast i4 %bits to <4 x i1>";
/** A raw buffer whose channels are in order, in a format that every CPU has. */
const FLAGS = 0x3001_4fac;

const resource = (name, base, bytes = 64 * 256) =>
  `%${name} = call ${RESOURCE} @llvm.amdgcn.make.buffer.rsrc.p8.p1(${GLOBAL} %${base}, i16 0, i64 ${bytes}, i32 ${FLAGS})`;
export const BUFFERS = `${resource("from", "ins")}\n${resource("to", "outs")}\n%at = mul i32 %id, 256`;
export const FAT_POINTERS = `${BUFFERS}
  %f = addrspacecast ${RESOURCE} %from to ${FAT}
  %t = addrspacecast ${RESOURCE} %to to ${FAT}
  %p = getelementptr i8, ${FAT} %f, i32 %at
  %q = getelementptr i8, ${FAT} %t, i32 %at`;

function masked() {
  return ["i8", "half", "i64"].flatMap((element) => {
    const type = `<4 x ${element}>`;
    const pointers = `<4 x ${GLOBAL}>`;
    return [
      kernel(
        `masked.${element}`,
        `${MASK}
        %flat = addrspacecast ${GLOBAL} %out to ptr
        %v = call ${type} @llvm.masked.load(${GLOBAL} align 8 %in, <4 x i1> %m, ${type} zeroinitializer)
        call void @llvm.masked.compressstore(${type} %v, ptr align 8 %flat, <4 x i1> %m)`,
      ),
      kernel(
        `expanded.${element}`,
        `${MASK}
        %flat = addrspacecast ${GLOBAL} %in to ptr
        %v = call ${type} @llvm.masked.expandload(ptr align 8 %flat, <4 x i1> %m, ${type} zeroinitializer)
        call void @llvm.masked.store(${type} %v, ${GLOBAL} align 8 %out, <4 x i1> %m)`,
      ),
      kernel(
        `gathered.${element}`,
        `${MASK}
        %p = getelementptr i64, ${GLOBAL} %in, <4 x i32> <i32 7, i32 1, i32 4, i32 2>
        %q = getelementptr i64, ${GLOBAL} %out, <4 x i32> <i32 3, i32 9, i32 3, i32 0>
        %v = call ${type} @llvm.masked.gather(${pointers} align 8 %p, <4 x i1> %m, ${type} zeroinitializer)
        call void @llvm.masked.scatter(${type} %v, ${pointers} align 8 %q, <4 x i1> %m)`,
      ),
    ];
  });
}

function olderAtomics() {
  return ["inc", "dec"].map((name) =>
    kernel(
      `older.${name}`,
      `%old = call i32 @llvm.amdgcn.atomic.${name}.i32.p1(${GLOBAL} %in, i32 1000000000, i32 2, i32 0, i1 false)
      store i32 %old, ${GLOBAL} %out`,
    ),
  );
}

function fatPointers() {
  const fat = (name, body) => kernel(`fat.${name}`, `${FAT_POINTERS}\n${body}`);
  return [
    ...["i8", "<3 x i16>", "<7 x i32>"].map((type) =>
      fat(type, `%v = load ${type}, ${FAT} %p\nstore ${type} %v, ${FAT} %q`),
    ),
    ...["add", "umax", "nand"].map((name) =>
      fat(
        name,
        `%v = atomicrmw ${name} ${FAT} %q, i32 %x syncscope("agent") seq_cst\nstore i32 %v, ${FAT} %p`,
      ),
    ),
    fat("swap", `%v = cmpxchg ${FAT} %p, i32 %x, i32 %id seq_cst seq_cst`),
    fat("copy", `call void @llvm.memcpy.p7.p7.i32(${FAT} align 4 %q, ${FAT} align 4 %p, i32 39, i1 false)`),
    fat(
      "chosen",
      `%c = trunc i32 %x to i1
      %s = select i1 %c, ${FAT} %p, ${FAT} %q
      %same = icmp eq ${FAT} %s, %q
      %v = zext i1 %same to i32
      store i32 %v, ${FAT} %s`,
    ),
    fat(
      "bits",
      `%n = ptrtoint ${FAT} %p to i160
      %moved = add i160 %n, 8
      %r = inttoptr i160 %moved to ${FAT}
      %v = load i32, ${FAT} %r
      store i32 %v, ${FAT} %q`,
    ),
    define("fat.argument", FAT, [FAT, "i32"], `%r = getelementptr i32, ${FAT} %a, i32 %b`),
  ];
}

function buffers() {
  const buffer = (name, body) => kernel(`buffer.${name}`, `${BUFFERS}\n${body}`);
  return [
    buffer(
      "atomic.load",
      `%v = call i64 @llvm.amdgcn.raw.ptr.atomic.buffer.load.i64(${RESOURCE} %from, i32 %at, i32 8, i32 1)
      store i64 %v, ${GLOBAL} %out`,
    ),
    ...["half", "<3 x half>", "<4 x float>"].flatMap((type) =>
      [
        ["tbuffer.load", "buffer.store.format", ", i32 12", ""],
        ["buffer.load.format", "tbuffer.store", "", ", i32 12"],
      ].map(([load, store, from, to]) =>
        buffer(
          `${load}.${type}`,
          `%v = call ${type} @llvm.amdgcn.raw.ptr.${load}(${RESOURCE} %from, i32 %at, i32 8${from}, i32 0)
          call void @llvm.amdgcn.raw.ptr.${store}(${type} %v, ${RESOURCE} %to, i32 %at, i32 0${to}, i32 0)`,
        ),
      ),
    ),
    ...["12", "%at"].flatMap((offset) =>
      ["i32", "<3 x i32>"].map((type) =>
        buffer(
          `scalar.${type}.${offset}`,
          `%n = ptrtoint ${RESOURCE} %from to i128
          %words = bitcast i128 %n to <4 x i32>
          %v = call ${type} @llvm.amdgcn.s.buffer.load(<4 x i32> %words, i32 ${offset}, i32 0)
          store ${type} %v, ${GLOBAL} %out`,
        ),
      ),
    ),
  ];
}

function wholeVectors() {
  const type = "<4 x i16>";
  return [
    intrinsic("vector.reverse", type, [type]),
    intrinsic("vector.insert", type, [type, "<2 x i16>"], ", i64 2"),
    intrinsic("vector.extract", "<2 x i16>", [type], ", i64 2"),
    intrinsic("vector.interleave2", "<8 x i16>", [type, type]),
    intrinsic("vector.deinterleave2", "{ <2 x i16>, <2 x i16> }", [type]),
    intrinsic("experimental.vector.compress", "<4 x i32>", ["<4 x i32>", "<4 x i1>", "<4 x i32>"]),
    intrinsic("get.active.lane.mask", "<4 x i1>", ["i32", "i32"]),
    intrinsic("experimental.cttz.elts", "i32", ["<4 x i1>"], ", i1 false"),
  ];
}

function fixedPoint() {
  return ["", ".sat"].flatMap((suffix) => [
    ...["smul", "umul"].map((name) => intrinsic(`${name}.fix${suffix}`, "i32", ["i32", "i32"], ", i32 27")),
    ...["sdiv", "udiv"].map((name) =>
      define(
        `${name}.fix${suffix}`,
        "i16",
        ["i16", "i16"],
        `%d = or i16 %b, 1024\n%n = ashr i16 %a, ${suffix ? 0 : 8}\n%e = and i16 %d, -2049
        %r = call i16 @llvm.${name}.fix${suffix}(i16 %n, i16 %e, i32 ${suffix ? 14 : 7})`,
      ),
    ),
  ]);
}

export const MEMORY_GROUPS = { masked, olderAtomics, fatPointers, buffers, wholeVectors, fixedPoint };
