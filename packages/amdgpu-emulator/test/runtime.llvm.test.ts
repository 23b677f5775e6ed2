import { describe, expect, it } from "vitest";
import { linkWithLld, llcObject } from "../../../tools/testing/code-objects.ts";
import { hipIr, openClIr } from "../../../tools/testing/device-library.ts";
import { loadCodeObject } from "../src/index.ts";

const HIP = String.raw`
extern "C" {
__global__ void count() { printf("%d,", __builtin_amdgcn_workgroup_id_x() * 100 + threadId); }
__global__ void kinds(const char *text, float x) {
  printf("é:%-5s|%s|%6.2f|%*d|%lx|%c%%\n", "exactly8" + threadId * 4, text, x, 3, -1, -1l, 'x');
  printf(text, 7);
}
__global__ void stop() { printf("before\n"), fail(); }
__global__ void take(int **blocks, u64 bytes) { blocks[threadId] = (int *)allocate(bytes); }
__global__ void poke(int **blocks, int at, int *old) { *old = blocks[0][at], blocks[0][at] = 5; }
__global__ void give(int **blocks) { release(blocks[0]); }
__global__ void clocks(u64 *out) { out[0] = __builtin_readcyclecounter(), out[1] = __builtin_readsteadycounter(); }
}`;

const build = (ir) => loadCodeObject(linkWithLld(llcObject(ir)));

function printed(code, kernel, options) {
  const streams = { stdout: "", stderr: "" };
  try {
    code.launch(kernel, {
      grid: 1,
      block: 1,
      ...options,
      print: (text, stream) => (streams[stream] += text),
    });
    return streams;
  } catch (error) {
    return { ...streams, fault: error.reason };
  }
}

describe.for([
  ["gfx942", "hostcall"],
  ["gfx1100", "hostcall"],
  ["gfx1201", "buffered"],
])("HIP on %s, with %s printf", ([cpu, kind]) => {
  const code = build(hipIr(HIP, cpu, kind));
  const run = (kernel, ...values) => printed(code, kernel, { arguments: values });

  it("prints in the order of work-groups, waves and lanes", () => {
    const { stdout } = printed(code, "count", { grid: 2, block: 100 });
    expect(stdout).toBe(Array.from({ length: 200 }, (_, index) => `${index},`).join(""));
  });

  it("prints each kind of argument, and with a format that is no constant", () => {
    const { stdout } = run("kinds", new TextEncoder().encode("<%d>\0"), Float32Array.of(2.5));
    expect(stdout).toBe("é:exactly8|<%d>|  2.50| -1|ffffffffffffffff|x%\n<7>");
  });

  it("loses nothing that was printed before a trap", () => {
    expect(run("stop")).toEqual({ stdout: "before\n", stderr: "failed\n", fault: "the kernel trapped" });
  });

  it("keeps a block from launch to launch, and guards it", () => {
    const [blocks, old] = [new BigUint64Array(1), new Int32Array(1)];
    run("take", blocks, 4000);
    run("poke", blocks, 999, old);
    run("poke", blocks, 999, old);
    expect(old[0]).toBe(5);
    expect(run("poke", blocks, 1000, old).fault).toBe(
      "load from byte 4000 of a block from malloc, which has 4000 bytes",
    );
    expect(run("give", blocks).fault).toBeUndefined();
    expect(run("poke", blocks, 0, old).fault).toContain("a block that was freed");
    expect(run("give", blocks).fault).toContain("free already");
    expect(run("give", BigUint64Array.of(4096n)).fault).toContain("not from malloc");
    run("take", blocks, 2 ** 40);
    expect(blocks[0]).toBe(0n);
  });

  it("has clocks that move on when they are read", () => {
    const times = new BigUint64Array(2);
    run("clocks", times);
    expect([...times]).toEqual([1000n, 2000n]);
  });
});

it("prints OpenCL's scalars, strings and vectors", () => {
  const source = String.raw`
kernel void show(int n, float x, long l) {
  printf("a:é\t%d %s %.1f %ld %hhd%%\n", n, "one", x, l, (char)-n);
  printf("%v3hd %.1v4hlf %#v2hhx\n", (short3)(1, -2, n), (float4)(x), (uchar2)(n, 255));
}`;
  const { stdout } = printed(build(openClIr(source, "gfx90a")), "show", { arguments: [3, 2.5, -9] });
  expect(stdout).toBe("a:é\t3 one 2.5 -9 -3%\n1,-2,3 2.5,2.5,2.5,2.5 0x3,0xff\n");
});
