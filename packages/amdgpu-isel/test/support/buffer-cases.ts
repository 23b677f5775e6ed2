/** Cases for fat pointers beyond plain accesses, reports of failure, image atomics and GDS. */
import { BUFFERS, FAT, FAT_POINTERS, RESOURCE } from "./memory-cases.ts";
import { define, GLOBAL, kernel } from "./translation-cases.ts";

const LOCAL = "ptr addrspace(3)";
const PAIR = `<2 x ${FAT}>`;
const IMAGE = "<8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>";

function fatOperations(cpu) {
  const fat = (name, body) => kernel(`fat.${name}`, `${FAT_POINTERS}\n${body}`);
  // It comes first, as llc's metadata gives it less alignment than llc's code does.
  const withArgument = (name, type) =>
    `define amdgpu_kernel void @${name}(${type} %p, ${GLOBAL} %out) #0 {
      store ${type} %p, ${GLOBAL} %out
      ret void
    }`;
  const toLds = fat(
    "lds",
    `call void @llvm.amdgcn.load.to.lds.p7(${FAT} %p, ${LOCAL} @room, i32 4, i32 16, i32 0)
    fence syncscope("workgroup") seq_cst
    %slot = getelementptr [4 x i32], ${LOCAL} @room, i32 1, i32 %id
    %v = load i32, ${LOCAL} %slot
    store i32 %v, ${FAT} %q`,
  );
  return [
    fat(
      "masked",
      `%far = getelementptr i8, ${FAT} %p, i32 77
      %r = call ${FAT} @llvm.ptrmask(${FAT} %far, i32 -16)
      %v = load i32, ${FAT} %r
      %address = ptrtoaddr ${FAT} %r to i32
      %sum = add i32 %v, %address
      store i32 %sum, ${FAT} %q`,
    ),
    fat(
      "moved",
      `%step = and i32 %x, 31
      %length = lshr i32 %x, 26
      %source = getelementptr i8, ${FAT} %p, i32 16
      %target = getelementptr i8, ${FAT} %p, i32 %step
      call void @llvm.memmove(${FAT} %target, ${FAT} %source, i32 %length, i1 false)`,
    ),
    ...["i8", "i16"].map((type) =>
      fat(
        `narrow.${type}`,
        `%r = getelementptr i8, ${FAT} %p, i32 6
        %v = atomicrmw add ${FAT} %r, ${type} 99 monotonic
        store ${type} %v, ${FAT} %q`,
      ),
    ),
    fat("null", `store ${FAT} addrspacecast (ptr null to ${FAT}), ${GLOBAL} %out`),
    withArgument("fat.parameter", FAT),
    withArgument("fat.parameters", PAIR),
    define("fat.vector", PAIR, ["i32", PAIR], `%r = getelementptr i32, ${PAIR} %b, i32 %a`),
    define(
      "fat.element",
      FAT,
      [`{ i32, ${PAIR} }`],
      `%v = extractvalue { i32, ${PAIR} } %a, 1\n%r = extractelement ${PAIR} %v, i32 1`,
    ),
    ...(cpu === "gfx900" ? [toLds] : []),
  ];
}

function failureReports() {
  const reporting = (name, type, call) =>
    kernel(
      `report.${name}.${type}`,
      `${BUFFERS}
      %s = uitofp i32 %id to float
      %v = call { ${type}, i32 } @llvm.amdgcn.${call}
      store { ${type}, i32 } %v, ${GLOBAL} %out`,
    );
  const buffer = `(${RESOURCE} %from, i32 %at, i32 8, i32 0)`;
  return [
    ...["i8", "i16", "i32", "<4 x i32>"].map((type) =>
      reporting("plain", type, `raw.ptr.buffer.load${buffer}`),
    ),
    reporting(
      "format",
      "<3 x float>",
      `struct.ptr.buffer.load.format(${RESOURCE} %from, i32 0, i32 %at, i32 8, i32 0)`,
    ),
    reporting("load", "<2 x float>", `image.load.2d(i32 5, i32 %id, i32 %x, ${IMAGE}, i32 1, i32 0)`),
    ...[1, 2, 3].map((bits) =>
      reporting(
        `sample.${bits}`,
        "<4 x float>",
        `image.sample.lz.2d(i32 15, float %s, float 2.0, ${IMAGE}, <4 x i32> zeroinitializer, i1 0, i32 ${bits}, i32 0)`,
      ),
    ),
  ];
}

const FLOAT_ATOMICS = {
  gfx1030: [
    ["fmin", "float"],
    ["fmax", "double"],
  ],
  gfx1200: [
    ["add.flt", "float"],
    ["min.flt", "float"],
    ["max.flt", "float"],
    ["pk.add.f16", "<2 x half>"],
    ["pk.add.bf16", "<2 x bfloat>"],
  ],
};

function imageAtomics(cpu) {
  return [["swap", "float"], ["add", "i64"], ["cmpswap", "i32"], ...FLOAT_ATOMICS[cpu]].map(([name, type]) =>
    kernel(
      `image.${name}`,
      `%v = load ${type}, ${GLOBAL} %in
      %old = call ${type} @llvm.amdgcn.image.atomic.${name}.2d(${`${type} %v, `.repeat(name === "cmpswap" ? 2 : 1)}i32 %id, i32 3, ${IMAGE}, i32 0, i32 0)
      store ${type} %old, ${GLOBAL} %out`,
    ),
  );
}

/** Each lane has a place of its own, and the last lanes' are past the limit. */
function gdsAtomics() {
  const GDS = "ptr addrspace(2)";
  const updates = [
    ...["add", "sub", "xor", "min", "umax", "uinc_wrap"].map((name) => [
      name,
      `%v = atomicrmw ${name} ${GDS} %p, i32 %id acq_rel`,
    ]),
    [
      "cmpxchg",
      `%r = cmpxchg ${GDS} %p, i32 %x, i32 %id acquire acquire\n%v = extractvalue { i32, i1 } %r, 0`,
    ],
  ];
  return updates.map(([name, update]) =>
    kernel(
      `gds.${name}`,
      `%p = getelementptr [5 x i32], ${GDS} inttoptr (i32 16 to ${GDS}), i32 1, i32 %id
      %garbage = atomicrmw xchg ${GDS} %p, i32 %x monotonic
      ${update}
      %last = atomicrmw xchg ${GDS} %p, i32 0 monotonic
      store i32 %v, ${GLOBAL} %out
      store i32 %last, ${GLOBAL} %in`,
    ).replace("#0", '#0 "amdgpu-gds-size"="256"'),
  );
}

/** Each group of cases, with the CPUs that it runs on. */
export const BUFFER_GROUPS = {
  fatOperations: [fatOperations, ["gfx900", "gfx1200"]],
  failureReports: [failureReports, ["gfx900", "gfx1100", "gfx1200"]],
  gdsAtomics: [gdsAtomics, ["gfx900"]],
  imageAtomics: [imageAtomics, ["gfx1030", "gfx1200"]],
};
