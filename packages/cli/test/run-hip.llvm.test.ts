import { compile } from "@wavesmith/compiler";
import { join } from "node:path";
import zlib from "node:zlib";
import { describe, expect, test } from "vitest";
import { hipIr } from "../../../tools/testing/device-library.ts";
import { llvmFolder, runLlvm } from "../../../tools/testing/llvm.ts";
import { inProcess } from "./in-process.ts";

const { folder, file, wavesmith } = inProcess();

const SHARED = `
#define __global__ __attribute__((global))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
template <class T> __global__ void fill(T *p, T v) { *p = v; }
template __global__ void fill(float *, float);
__attribute__((used)) static __global__ void own(unsigned long long *p) { *p = UNIT; }`;
const SOURCES = [
  `#define UNIT 1${SHARED} template __global__ void fill(int *, int);
__global__ void put(const int *) {} __global__ void put(int *p) { *p = 4; }`,
  `#define UNIT 2${SHARED} namespace demo { __global__ void twice(const short *__restrict in, _Float16 *out) { *out = 2 * *in; } }`,
];

function object(name: string, unit: number, ...flags: string[]) {
  const common =
    "-x hip -O2 -fPIC -nogpulib -nogpuinc --offload-arch=gfx90a:xnack- --offload-arch=gfx1100 -c";
  const source = file(`${name}.hip`, SOURCES[unit]);
  runLlvm("clang", [...common.split(" "), "-B", llvmFolder(), ...flags, source, "-o", join(folder, name)]);
  return join(folder, name);
}

const run = (path: string, ...args: string[]) => wavesmith("run", path, ...args, "--block", "1");

describe("a library of two units, one from each of clang's drivers", () => {
  const library = join(folder, "library.so");
  const objects = [object("old.o", 0, "--no-offload-new-driver"), object("new.o", 1, "--offload-new-driver")];
  runLlvm("ld.lld", ["-shared", ...objects, "-o", library]);
  const on = (...args: string[]) => run(library, ...args, "--cpu", "gfx90a");

  test.for(["fill<float>", "_Z4fillIfEvPT_S0_", "fill<float>(float *, float)"])("runs %s", (name) => {
    expect(on(name, "0", "1.5", "--print", "0").stdout).toBe("1.5\n");
  });

  test("takes the types from a mangled name", () => {
    expect(on("demo::twice", "-3", "0", "--print", "1").stdout).toBe("-6\n");
    expect(on("demo::twice").stderr).toContain("demo::twice takes 0: short const*");
  });

  test("tells overloads apart", () => {
    expect(on("put(int *)", "0", "--print", "0").stdout).toBe("4\n");
  });

  test("tells static kernels of one name apart", () => {
    expect(on("own").stderr).toContain("name one of: 'own#1' 'own#2'");
    expect(["own#1", "own#2"].map((name) => on(name, "0", "--print", "0").stdout)).toEqual(["1\n", "2\n"]);
  });

  test("lists the right names and CPUs", () => {
    expect(on("fill").stderr).toContain("name one of: 'fill<float>' 'fill<int>'\n");
    expect(on("absent").stderr).toMatch(/the kernels are: .*'fill<int>'.* demo::twice/);
    expect(run(library, "own").stderr).toContain("pick one with --cpu: gfx1100 gfx90a:xnack-");
    expect(run(library, "own", "--cpu", "gfx942").stderr).toContain("it has code for: gfx1100 gfx90a:xnack-");
  });
});

test.for(["--offload-new-driver", "--no-offload-new-driver"])(
  "-fgpu-rdc's object is bitcode (%s)",
  (driver) => {
    expect(run(object("rdc.o", 0, driver, "-fgpu-rdc"), "own", "--cpu", "gfx1100").stderr).toContain(
      "still bitcode",
    );
  },
);

test("a compressed bundle runs, or else the message says which Node it takes", () => {
  const bundle = object("small.hipfb", 0, "--offload-device-only", "--offload-compress");
  expect(run(bundle, "own", "0", "--print", "0", "--cpu", "gfx1100")).toMatchObject(
    "zstdDecompressSync" in zlib
      ? { stdout: "1\n" }
      : { status: 2, stderr: expect.stringContaining("Node 22.15") },
  );
});

describe("a kernel that Wavesmith compiled", () => {
  const source = String.raw`
struct Inner { short bias; double *out; };
struct Job { char scale; const float *in; Inner inner; int **rows; };
__global__ void step(Job job) { job.inner.out[0] = job.scale * job.in[1] + job.inner.bias, job.rows[1][0] = job.rows[0][0]; }
__global__ void check(int n) { printf("n is %d\n", n); if (n < 0) fail(); }`;
  const code = file("step.hsaco", compile(hipIr(source, "gfx942")).codeObject());
  const job = "{char:2, float*:1,3, {short:-1, double*:zeros:1}, *{int*:7, int*:0}}";

  test("prints, and fails an assertion", () => {
    expect(run(code, "check", "1")).toEqual({ status: 0, stdout: "n is 1\n", stderr: "" });
    expect(run(code, "check", "-1")).toEqual({
      status: 1,
      stdout: "n is -1\n",
      stderr: expect.stringMatching(/^failed\nstep.hsaco: error: the kernel trapped/),
    });
  });

  test("takes a struct, whose buffers are printed and saved", () => {
    const saved = join(folder, "out.npy");
    expect(run(code, "step", job, "--print", "0.3.1", "--save", `0.2.1=${saved}`).stdout).toBe("7\n");
    expect(
      run(code, "step", job.replace("zeros:1", saved).replace("1,3", "1"), "--print", "0.2.1").stderr,
    ).toContain("load from byte 4 of argument 0.1, which has 4 bytes");
    expect(run(code, "step", job, "--print", "0.2.1").stdout).toBe("5\n");
    expect(run(code, "step", job, "--print", "0").stderr).toContain("buffers are: 0.1 0.2.1 0.3.0 0.3.1");
  });

  test("takes fields that point into one buffer", () => {
    const sharing = job.replace("int*:7, int*:0", "int*:at:8:range:3, int*:at:0:range:3");
    expect(run(code, "step", sharing, "--print", "0.3.0").stdout).toBe("2 1 2\n");
  });

  test.for([
    ["{int:1, null}", "it takes 40 bytes, but '{int:1, null}' makes 16"],
    ["{1, 2}", "the field '1, 2' does not start with a type"],
    ["{int:1, {int:2}", "do not match"],
    ["{".repeat(99) + "}".repeat(99), "at most 32 deep"],
  ])("refuses the struct %s", ([word, cause]) => {
    expect(run(code, "step", word).stderr).toContain(cause);
  });
});
