import { describe, expect, it } from "vitest";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { Fault, loadCodeObject } from "../src/index.ts";

function divider(type) {
  return `
define amdgpu_kernel void @divide_${type}(ptr addrspace(1) %a, ptr addrspace(1) %b) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %i = add i32 %first, %lane
  %pa = getelementptr ${type}, ptr addrspace(1) %a, i32 %i
  %pb = getelementptr ${type}, ptr addrspace(1) %b, i32 %i
  %x = load ${type}, ptr addrspace(1) %pa
  %y = load ${type}, ptr addrspace(1) %pb
  %q = fdiv ${type} %x, %y
  store ${type} %q, ptr addrspace(1) %pa
  ret void
}`;
}

const program = (cpu) => `
target triple = "amdgcn-amd-amdhsa"
@count = addrspace(1) global i32 40
@pointer = addrspace(1) global ptr addrspace(1) @count
${divider("float")}
${divider("double")}
define amdgpu_kernel void @next(ptr addrspace(1) %out, i32 %step) #0 {
  %p = load ptr addrspace(1), ptr addrspace(1) @pointer
  %old = atomicrmw add ptr addrspace(1) %p, i32 %step monotonic
  store i32 %old, ptr addrspace(1) %out
  ret void
}
define amdgpu_kernel void @reverse(ptr addrspace(1) %out, ptr addrspace(3) %shared) #0 {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) %shared, i32 %i
  store i32 %i, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  %j = sub i32 99, %i
  %theirs = getelementptr i32, ptr addrspace(3) %shared, i32 %j
  %v = load i32, ptr addrspace(3) %theirs
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %v, ptr addrspace(1) %p
  ret void
}
define amdgpu_kernel void @spin() #0 {
  br label %loop
loop:
  br label %loop
}
attributes #0 = { "target-cpu"="${cpu}" "amdgpu-flat-work-group-size"="1,256" }`;

const objects = new Map();

function bytesFor(cpu) {
  if (!objects.has(cpu)) objects.set(cpu, linkWithLld(llcObject(program(cpu))));
  return objects.get(cpu);
}

function faultOf(launch) {
  try {
    launch();
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
  throw new Error("the kernel ran to its end");
}

describe.each(["gfx900", "gfx942", "gfx1010", "gfx1100", "gfx12-generic"])("on %s", (cpu) => {
  it.each([
    ["float", Float32Array, [-149, -140, -127, -126, -110, -100, -30, 0, 30, 97, 126, 127]],
    ["double", Float64Array, [-1074, -1050, -1023, -1022, -1000, -960, -300, 0, 300, 770, 1022, 1023]],
  ])("llc's division of %ss is correctly rounded over the whole range", (type, Floats, exponents) => {
    const edges = [
      0,
      -0,
      Infinity,
      NaN,
      ...exponents.flatMap((exponent) => [1, -1.3, 1.9999].map((digits) => digits * 2 ** exponent)),
    ];
    const a = Floats.from(edges.flatMap((x) => edges.map(() => x)));
    const b = Floats.from(edges.flatMap(() => edges));
    const expected = a.map((x, index) => x / b[index]);
    loadCodeObject(bytesFor(cpu)).launch(`divide_${type}`, {
      grid: a.length / 64,
      block: 64,
      arguments: [a, b],
    });
    expect([...a]).toEqual([...expected]);
  });

  it("relocates variables, and keeps them from one launch to the next", () => {
    const code = loadCodeObject(bytesFor(cpu));
    const out = new Int32Array(1);
    for (const step of [2, -1, 0]) code.launch("next", { grid: 1, block: 1, arguments: [out, step] });
    expect(out[0]).toBe(41);
  });

  it("holds waves at a barrier, with LDS from an argument", () => {
    const out = new Int32Array(100);
    loadCodeObject(bytesFor(cpu)).launch("reverse", { grid: 1, block: 100, arguments: [out, 400] });
    expect([...out]).toEqual([...out.keys()].reverse());
  });
});

it("gives a work-group as much LDS as its CPU has", () => {
  const launch = (cpu, bytes) => () =>
    loadCodeObject(bytesFor(cpu)).launch("reverse", {
      grid: 1,
      block: 100,
      arguments: [new Int32Array(100), bytes],
    });
  expect(launch("gfx950", 160 * 1024)).not.toThrow();
  expect(launch("gfx950", 161 * 1024)).toThrow("a work-group has 163840");
  expect(launch("gfx942", 65 * 1024)).toThrow("a work-group has 65536");
});

it("runs llc's release to the system on gfx90a, whose buffer_wbl2 has stray bits", () => {
  const object = llcObject(`target triple = "amdgcn-amd-amdhsa"
    define amdgpu_kernel void @release(ptr addrspace(1) %out) "target-cpu"="gfx90a" {
      store atomic i32 7, ptr addrspace(1) %out release, align 4
      ret void
    }`);
  const out = new Int32Array(1);
  loadCodeObject(linkWithLld(object)).launch("release", { grid: 1, block: 1, arguments: [out] });
  expect(out[0]).toBe(7);
});

it("finds the kernels of every object that was linked", () => {
  const objects = [7, 8, 9].map((value) =>
    llcObject(`target triple = "amdgcn-amd-amdhsa"
      define amdgpu_kernel void @give${value}(ptr addrspace(1) %out) "target-cpu"="gfx1200" {
        store i32 ${value}, ptr addrspace(1) %out
        ret void
      }`),
  );
  const code = loadCodeObject(linkWithLld(...objects));
  for (const value of [7, 8, 9]) {
    const out = new Int32Array(1);
    code.launch(`give${value}`, { grid: 1, block: 1, arguments: [out] });
    expect(out[0]).toBe(value);
  }
});

describe("what goes wrong", () => {
  const load = () => loadCodeObject(bytesFor("gfx1200"));

  it("names the instruction and the lane of a stray store", () => {
    const fault = faultOf(() =>
      load().launch("reverse", { grid: 1, block: 100, arguments: [new Int32Array(70), 400] }),
    );
    expect(fault.reason).toBe("store to byte 280 of argument 0 (out), which has 280 bytes");
    expect(fault.site).toMatchObject({
      wave: 2,
      lane: 6,
      instruction: expect.stringMatching(/^global_store_b32/),
      symbol: expect.stringMatching(/^reverse\+0x/),
    });
  });

  it("stops at the step limit", () => {
    expect(faultOf(() => load().launch("spin", { grid: 1, block: 1, stepLimit: 500 })).kind).toBe(
      "step-limit",
    );
  });

  it.each([
    ["nxt", {}, "no kernel 'nxt'"],
    ["next", { arguments: [null] }, "takes 2 arguments, not 1"],
    ["next", { arguments: [1, 1] }, "is a buffer"],
    ["next", { arguments: [null, 0.5] }, "is not known to be a float"],
    ["next", { arguments: [null, 2 ** 32] }, "cannot hold"],
    ["next", { arguments: [null, new Uint8Array(3)] }, "has 4 bytes, not 3"],
    ["reverse", { arguments: [null, 70000] }, "bytes of LDS"],
    ["spin", { block: [16, 32] }, "at most 256 work-items"],
    ["spin", { grid: 0 }, "positive integers"],
  ])("refuses to launch %s with %o", (kernel, options, message) => {
    expect(() => load().launch(kernel, { grid: 1, block: 1, ...options })).toThrow(message);
  });

  it("refuses what is not a whole, linked code object", () => {
    expect(() => loadCodeObject(new Uint8Array(100))).toThrow("no ELF header");
    expect(() => loadCodeObject(llcObject(program("gfx1200")))).toThrow("not linked");
    expect(() => loadCodeObject(bytesFor("gfx1200").subarray(0, 900))).toThrow("damaged");
  });

  it("answers any damaged byte with a result or an error of its own", () => {
    const bytes = bytesFor("gfx1200");
    const crashes = [];
    for (let at = 0; at < bytes.length; at += 37) {
      try {
        const code = loadCodeObject(Uint8Array.from(bytes).with(at, bytes[at] ^ 0x81));
        code.launch("next", { grid: 1, block: 1, arguments: [new Int32Array(1), 1], stepLimit: 100 });
      } catch (error) {
        if (error.name !== "CompileError" && error.name !== "Fault") crashes.push(`${at}: ${error.stack}`);
      }
    }
    expect(crashes).toEqual([]);
  });
});
