/** Which accesses to memory are left, and which instructions do them. */
import { compileAndCheck } from "@wavesmith/compiler";
import { describe, expect, test } from "vitest";

const G = "ptr addrspace(1)";

function compiled(definition, cpu = "gfx942") {
  const result = compileAndCheck(
    `target triple = "amdgcn-amd-amdhsa"\n${definition}\nattributes #0 = { "target-cpu"="${cpu}" }\n!0 = !{}`,
  );
  expect(result.check.verdict).toBe("proved");
  return result.assembly();
}

const accessesIn = (text) => text.match(/(?<=\t)(?:global|flat|ds|scratch)_\w+/g)?.join(" ") ?? "";

/** Of a function that has `%p` and `%q`, `%p1` to `%p3` after `%p`, `%l` in LDS, `%x` and `%c`, and returns `%r`. */
function accesses(body, attribute = "") {
  const next = [1, 2, 3].map((n) => `%p${n} = getelementptr i8, ${G} %p, i64 ${n}`).join("\n");
  return accessesIn(
    compiled(
      `define i32 @f(${G} ${attribute} %p, ${G} %q, ptr addrspace(3) %l, i32 %x, i1 %c) #0 {\n${next}\n${body}\nret i32 %r }`,
    ),
  );
}

describe("a load that comes again", () => {
  const twice = (between) =>
    `%a = load i32, ${G} %p\n${between}\n%b = load i32, ${G} %p\n%r = mul i32 %a, %b`;
  const loads = (between, attribute?) => accesses(twice(between), attribute).match(/global_load/g).length;
  const inArm = (code) => `br i1 %c, label %arm, label %join\narm:\n${code}\nbr label %join\njoin:`;

  test.for(["", "store i32 %x, ptr addrspace(3) %l", inArm("store i32 %x, ptr addrspace(3) %l")])(
    "goes after '%s'",
    (between) => expect(loads(between)).toBe(1),
  );

  test.for([
    `store i32 %x, ${G} %q`,
    `store i8 1, ${G} %p2`,
    inArm(`store i32 %x, ${G} %q`),
    "fence acquire",
    "call void @llvm.amdgcn.s.barrier()",
    "%news = load atomic i32, ptr addrspace(3) %l acquire, align 4",
  ])("stays after '%s'", (between) => expect(loads(between)).toBe(2));

  test("passes any other pointer's store if its own is noalias", () => {
    expect(loads(`store i32 %x, ${G} %q`, "noalias")).toBe(1);
  });

  test("stays if it is volatile", () => {
    expect(accesses(twice("").replaceAll("load", "load volatile"))).toBe(
      "global_load_dword global_load_dword",
    );
  });
});

test.for([
  [
    "takes what was stored",
    `store i32 %x, ${G} %p\n%b = load i8, ${G} %p1\n%r = zext i8 %b to i32`,
    "global_store_dword",
  ],
  [
    "is made if it is frozen",
    `store i32 %x, ${G} %p\n%b = load i32, ${G} %p\n%r = freeze i32 %b`,
    "global_store_dword global_load_dword",
  ],
  [
    "reads only what is used",
    `%v = load <4 x i32>, ${G} %p\n%r = extractelement <4 x i32> %v, i32 2`,
    "global_load_dword",
  ],
  ["extends its sign", `%b = load i8, ${G} %p\n%r = sext i8 %b to i32`, "global_load_sbyte"],
  [
    "stands for an update that changes nothing",
    `%r = atomicrmw or ${G} %p, i32 0 monotonic`,
    "global_load_dword",
  ],
  ["cannot release", `%r = atomicrmw add ${G} %p, i32 0 release`, "global_atomic_add"],
])("a load %s", ([, body, expected]) => expect(accesses(body)).toBe(expected));

test("a store that is overwritten goes, unless something may read it first", () => {
  const [first, read, second] = [`store i32 1, ${G} %p`, `%r = load i32, ${G} %q`, `store i32 %x, ${G} %p`];
  expect(accesses([first, second, read].join("\n"))).toBe("global_store_dword global_load_dword");
  expect(accesses([first, read, second].join("\n"))).toBe(
    "global_store_dword global_load_dword global_store_dword",
  );
});

describe("neighbouring bytes", () => {
  const pointers = ["%p", "%p1", "%p2", "%p3"];
  const loads = pointers.map((pointer, n) => `%b${n} = load i8, ${G} ${pointer}`);
  const use = `%m = mul i8 %b0, %b1\n%n = mul i8 %b2, %b3\n%o = add i8 %m, %n\n%r = zext i8 %o to i32`;
  const stores = pointers.map((pointer, n) => `store i8 ${n}, ${G} ${pointer}`);

  test("are one access", () => {
    expect(accesses([...loads, use].join("\n"))).toBe("global_load_dword");
    expect(accesses([...stores, "%r = add i32 %x, 0"].join("\n"))).toBe("global_store_dword");
  });

  test("are not read before a store that may change them, nor written over a hole", () => {
    expect(accesses([...loads.toSpliced(2, 0, `store i32 %x, ${G} %q`), use].join("\n"))).toMatch(
      /^global_load_\w*short\w* global_store_dword global_load_\w*short\w*$/,
    );
    expect(accesses([stores[0], stores[3], "%r = add i32 %x, 0"].join("\n"))).toBe(
      "global_store_byte global_store_byte",
    );
  });
});

test("a uniform byte is a scalar load, unless the kernel may have written it", () => {
  const kernel = (before) =>
    accessesIn(
      compiled(`define amdgpu_kernel void @k(${G} %p, ${G} %q) #0 {
      ${before}\n%b = load i8, ${G} %p\n%w = zext i8 %b to i32\nstore i32 %w, ptr addrspace(3) null\nret void }`),
    );
  expect(kernel("")).toBe("ds_write_b32");
  expect(kernel(`store i8 1, ${G} %q`)).toContain("global_load_ubyte");
});

test("a flat pointer that a kernel is given is global, and one that a function is given may be anything", () => {
  const store = (kind) =>
    accessesIn(compiled(`define ${kind} void @k(ptr %p) #0 {\nstore i32 1, ptr %p\nret void }`));
  expect([store("amdgpu_kernel"), store("")]).toEqual(["global_store_dword", "flat_store_dword"]);
});

describe("an atomic", () => {
  const kernel = (body) =>
    compiled(`define amdgpu_kernel void @k(${G} %p) #0 {
      %id = call i32 @llvm.amdgcn.workitem.id.x()\n%own = getelementptr i32, ${G} %p, i32 %id\n${body}\nret void }`);
  const add = (pointer, value) => `atomicrmw add ${pointer}, i32 ${value} syncscope("agent") monotonic`;

  test("on one address is done for the whole wave", () => {
    expect(kernel(add(`${G} %p`, 1))).toContain("s_bcnt1");
    expect(kernel(add(`${G} %p`, "%id"))).toContain("row_shr:8");
  });

  test.for([
    add(`${G} %own`, 1),
    add(`volatile ${G} %p`, 1).replace("add volatile", "volatile add"),
    `%c = icmp eq i32 %id, 0\nbr i1 %c, label %one, label %end\none:\n${add(`${G} %p`, 1)}\nbr label %end\nend:`,
  ])("is left to each lane in '%s'", (body) => expect(kernel(body)).not.toContain("s_bcnt1"));

  test.for(["gfx942", "gfx1201"])("adds a pair of halves in a buffer in one instruction on %s", (cpu) => {
    const definition = `define void @f(ptr addrspace(7) inreg %p, <2 x half> %v) #0 {
      atomicrmw fadd ptr addrspace(7) %p, <2 x half> %v syncscope("agent") monotonic\nret void }`;
    expect(compiled(definition, cpu).match(/buffer_atomic\w+/g)).toEqual(["buffer_atomic_pk_add_f16"]);
  });

  test("adds a pair of halves in one instruction", () => {
    const body = `atomicrmw fadd ${G} %own, <2 x half> splat (half 1.0) syncscope("agent") monotonic`;
    expect(accessesIn(kernel(body))).toBe("global_atomic_pk_add_f16");
  });
});

test("a move between lanes folds into its user, unless the lanes that it leaves out would differ", () => {
  const sum = (old) =>
    compiled(`define i32 @f(i32 %x) #0 {
      %moved = call i32 @llvm.amdgcn.update.dpp(i32 ${old}, i32 %x, i32 273, i32 10, i32 15, i1 false)
      %r = add i32 %x, %moved\nret i32 %r }`).match(/\w+_dpp/g);
  expect([sum(0), sum(1)]).toEqual([["v_add_u32_dpp"], ["v_mov_b32_dpp"]]);
});

test("an image gives only the channels that are used, but a gather has four texels of one", () => {
  const read = (name) =>
    compiled(
      `define float @f(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %s) #0 {
      %v = call <4 x float> @llvm.amdgcn.image.${name}.lz.2d.v4f32.f32(i32 ${name === "sample" ? 15 : 1}, float %s, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
      %y = extractelement <4 x float> %v, i32 1\n%w = extractelement <4 x float> %v, i32 3
      %r = fsub float %y, %w\nret float %r }`,
      "gfx1100",
    );
  expect(read("sample")).toMatch(/image_sample_lz v\[0:1\].*dmask:0xa[^]*v_sub_f32\w* v0, v0, v1/);
  expect(read("gather4")).toMatch(/image_gather4_lz v\[0:3\].*dmask:0x1/);
});

describe("two allocas", () => {
  const start = (name) => `call void @llvm.lifetime.start(ptr addrspace(5) %${name})`;
  const end = (name) => `call void @llvm.lifetime.end(ptr addrspace(5) %${name})`;
  const use = (name) => `store volatile i32 0, ptr addrspace(5) %${name}`;
  const whole = (name) => [start(name), use(name), end(name)];
  const slots = (...lines) => {
    const text = compiled(`define amdgpu_kernel void @k(i1 %c) #0 {
      %a = alloca [256 x i8], addrspace(5)\n%b = alloca [256 x i8], addrspace(5)\n${lines.flat().join("\n")}\nret void }`);
    return Math.floor(Number(/private_segment_fixed_size (\d+)/.exec(text)[1]) / 256);
  };

  test("share a slot if their lifetimes are disjoint", () => expect(slots(whole("a"), whole("b"))).toBe(1));

  test("keep their own if one has no start, or may still be alive from an earlier round", () => {
    expect(slots(whole("a"), use("b"))).toBe(2);
    const loop = [
      "br label %loop\nloop:",
      whole("b"),
      start("a"),
      use("a"),
      "br i1 %c, label %loop, label %end\nend:",
    ];
    expect(slots(...loop)).toBe(2);
  });
});

test("a load leaves a loop that cannot change it", () => {
  const isInLoop = (store) =>
    /LBB0_1:[^]*global_load/.test(
      compiled(`define void @f(${G} %p, ${G} %q, ptr addrspace(3) %l) #0 {
        br label %loop\nloop:\n%i = phi i32 [0, %0], [%next, %loop]
        %step = load i32, ${G} %p\n%next = add i32 %i, %step\nstore i32 %next, ${store}
        %again = icmp ult i32 %next, 99\nbr i1 %again, label %loop, label %end\nend:\nret void }`),
    );
  expect([isInLoop("ptr addrspace(3) %l"), isInLoop(`${G} %q`)]).toEqual([false, true]);
});

test("only a work-group of one wave drops a split barrier", () => {
  const waits = (size) =>
    compiled(
      `define amdgpu_kernel void @k() #0 "amdgpu-flat-work-group-size"="1,${size}" {
      call void @llvm.amdgcn.s.barrier.signal(i32 -1)\ncall void @llvm.amdgcn.s.barrier.wait(i16 -1)\nret void }`,
      "gfx1200",
    ).match(/s_barrier_\w+/g);
  expect([waits(32), waits(33)]).toEqual([null, ["s_barrier_signal", "s_barrier_wait"]]);
});
