import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { sandbox } from "./sandbox.ts";

const { folder, env, shell, succeed, path, write, read } = sandbox();

/** By default clang makes a name for each file from its arguments, and `-###` is one. */
const FLAGS = "-nogpulib -nogpuinc -Irocm/include -O2 -cuid=same --offload-arch=gfx942";
const CLANG = `clang++ ${FLAGS}`;
const CC = `wavesmith cc ${CLANG}`;
const STRICT = `wavesmith cc --no-fallback --report --check ${CLANG}`;
const OLD = "--no-offload-new-driver";
const NEW = "--offload-new-driver";
const DRIVERS = [OLD, NEW];
const CODE_OBJECT = "--offload-device-only --no-gpu-bundle-output -c";

const program = (body: string) => `#include <hip/hip_runtime.h>\n${body}\n`;
const cpusIn = (report: string) =>
  [...report.matchAll(/ for (gfx\w+).*: twice: \d+ SGPRs/g)].map(([, cpu]) => cpu);
const doubled = (file: string, cpu = "gfx942") =>
  succeed(`wavesmith run ${file} twice float:1,2,3 --cpu ${cpu} --block 3 --print 0`);
const instructions = (file: string) =>
  succeed(`llvm-objdump -d --no-leading-addr ${file}`).replace(/^[^]*?<twice>:|\/\/.*/g, "");

beforeAll(() => {
  const twice = `template <class T> __device__ T sum(T a, T b) { return a + b; }
    extern "C" __global__ void twice(float *x) { x += __builtin_amdgcn_workitem_id_x(); *x = sum(*x, *x); }`;
  write("a b.hip", program(`${twice}\nint main() {}`));
  write("warns.hip", program(`__global__ void k(float *x) { int unused; *x = 1; }`));
  write("refused.hip", program(`__global__ void k() { int unused; asm volatile(".ident \\"x\\""); }`));
});

describe.each(DRIVERS)("with %s", (driver) => {
  test.each(["-c", "-no-hip-rt -g", "-no-hip-rt -fgpu-rdc", "-c -foffload-lto", "-c --offload-device-only"])(
    "%s compiles for each CPU, and the kernel runs",
    (flags) => {
      const report = succeed(
        `${STRICT} ${driver} --offload-arch=gfx90a:xnack- ${flags} "a b.hip" -o "the output"`,
      );
      expect(cpusIn(report)).toEqual(["gfx90a", "gfx942"]);
      expect(report).not.toContain("wavesmith:");
      expect(doubled('"the output"', "gfx90a")).toBe("2 4 6\n");
    },
  );

  test("the code is Wavesmith's for what clang's optimizer gives, and the same each time", () => {
    succeed(
      `${CLANG} --offload-device-only -S -emit-llvm "a b.hip" -o a.ll && wavesmith compile a.ll -o a.hsaco`,
    );
    const build = `${CC} ${driver} -c "a b.hip" -o a.o`;
    succeed(`${build} && cp a.o first.o && ${build} && cmp a.o first.o && llvm-objdump --offloading a.o`);
    expect(instructions("a.o.0.hip*gfx942")).toBe(instructions("a.hsaco"));
    succeed("rm a.o.0.*");
  });

  test("-fgpu-rdc warns that the link must come here too, and the link inlines across an archive", () => {
    write(
      "caller.hip",
      program(
        `__device__ float f(float); extern "C" __global__ void twice(float *x) { x += __builtin_amdgcn_workitem_id_x(); *x = f(*x); } int main() {}`,
      ),
    );
    write("callee.hip", program("__device__ float f(float x) { return x + x; }"));
    const flags = `${driver} -fgpu-rdc`;
    expect(succeed(`${CC} ${flags} -c caller.hip`)).toMatch(
      /^wavesmith: warning: caller.hip .*unless the link runs through.*\n$/,
    );
    expect(succeed(`wavesmith cc --covers-link ${CLANG} ${flags} -cuid=other -c callee.hip`)).toBe("");
    const report = succeed(
      `llvm-ar rc libcallee.a callee.o && ${STRICT} ${flags} -w --hip-link -no-hip-rt caller.o libcallee.a -o app`,
    );
    expect(report).toMatch(/^app for gfx942: twice: .*\napp for gfx942: 1 function, 1 proved\n$/);
    expect(doubled("app")).toBe("2 4 6\n");
  });

  test("a refusal gives LLVM's own bytes and messages, and one line more", () => {
    const line = `${CLANG} ${driver} -Wall -c refused.hip -o refused.o`;
    const plain = succeed(`${line} && mv refused.o plain.o`);
    const printed = succeed(`wavesmith cc ${line} && cmp refused.o plain.o`);
    expect(
      printed.replace(/^wavesmith: warning: refused.hip for gfx942 is left to LLVM: .*\.ident.*\n/m, ""),
    ).toBe(plain);
    expect(printed).not.toBe(plain);
  });

  test.each(["wavesmith cc --no-fallback", "WAVESMITH_FALLBACK=off wavesmith cc"])(
    "%s fails instead",
    (start) => {
      write("kept", "old");
      const { status, stderr } = shell(
        `${start} ${CLANG} ${driver} -fgpu-rdc -no-hip-rt -shared -fPIC refused.hip -o kept`,
      );
      expect(status).not.toBe(0);
      expect(stderr).toMatch(/^wavesmith: error: refused.hip for gfx942 is refused/);
      expect(read("kept")).toBe("old");
    },
  );

  test("-save-temps keeps the files that clang would", () => {
    const line = `${CLANG} ${driver} -w -save-temps=obj -c "a b.hip"`;
    const names = (place: string) =>
      fs.readdirSync(path(place)).filter((name) => /\.(hipi|s|out|hipfb)$/.test(name));
    const report = succeed(
      `rm -rf plain ours; mkdir plain ours && ${line} -o plain/a.o && wavesmith cc --report ${line} -o ours/a.o`,
    );
    expect(cpusIn(report)).toEqual(["gfx942"]);
    expect(names("ours")).toEqual(names("plain"));
    expect(doubled("ours/a.o")).toBe("2 4 6\n");
  });

  test("--offload-compress compresses Wavesmith's code", () => {
    expect(cpusIn(succeed(`${STRICT} ${driver} --offload-compress -c "a b.hip" -o small.o`))).toEqual([
      "gfx942",
    ]);
    expect(read("small.o").includes("CCOB")).toBe(true);
  });

  test("a CPU that Wavesmith lacks is left to LLVM, and the others are not", () => {
    const printed = succeed(
      `wavesmith cc --report ${CLANG} ${driver} --offload-arch=gfx803 -c "a b.hip" -o two.o`,
    );
    expect(printed).toMatch(/^wavesmith: warning: a b.hip for gfx803 is left to LLVM: /);
    expect(cpusIn(printed)).toEqual(["gfx942"]);
  });
});

describe("clang's flags", () => {
  test("a target id and -g reach the code object", () => {
    succeed(
      `${CC} --no-offload-arch=all --offload-arch=gfx90a:sramecc+:xnack- -g ${CODE_OBJECT} "a b.hip" -o a.co`,
    );
    expect(succeed("llvm-readelf -h a.co")).toMatch(/gfx90a, xnack-, sramecc\+/);
    expect(succeed("llvm-dwarfdump --debug-line a.co")).toContain("a b.hip");
  });

  test("-S gives Wavesmith's assembly, alone, on standard output, from standard input, or beside the host's", () => {
    const ours = succeed(
      `${CLANG} --cuda-device-only -S -emit-llvm -x hip - -o - <"a b.hip" | wavesmith compile -q - --emit asm`,
    );
    expect(succeed(`${CC} --cuda-device-only -S -x hip - -o - <"a b.hip"`)).toBe(ours);
    expect(cpusIn(succeed(`${STRICT} -S "a b.hip" -o both.s`))).toEqual(["gfx942"]);
    expect(read("both.s")).toMatch(/\.amdhsa_kernel twice[^]*\nmain:/);
  });

  test.each([
    "-E",
    "-M",
    "-fsyntax-only",
    "--offload-device-only -S -emit-llvm -o -",
    "--offload-device-only -S -Xclang -emit-llvm -o -",
    "--offload-host-only -S -o -",
  ])("%s, which generates no device code, gives what clang gives", (flags) =>
    expect(shell(`${STRICT} ${flags} warns.hip`)).toEqual(shell(`${CLANG} ${flags} warns.hip`)),
  );

  test("dependency files and compilation databases are clang's", () => {
    const line = `${CLANG} --offload-host-device -MD -MF a.d -MJ a.json -MT 'a $target' -c "a b.hip" -o a.o`;
    const written = () => [read("a.d"), read("a.json").split("\n")[0]];
    succeed(line);
    const plain = written();
    succeed(`rm a.d a.json && wavesmith cc ${line}`);
    expect(written()).toEqual(plain);
  });

  test("a response file may hold all of the command, however long", () => {
    const padding = Array.from({ length: 3000 }, (_, n) => `-DPADDING_${n}=${"x".repeat(40)}`).join("\n");
    write("flags.rsp", `${FLAGS}\r\n${padding} -x hip -c "a b.hip" -o 'long line.o'`);
    expect(cpusIn(succeed("wavesmith cc --report clang++ @flags.rsp"))).toEqual(["gfx942"]);
    expect(doubled('"long line.o"')).toBe("2 4 6\n");
  });

  test("or it may be a pipe", () => {
    const line = `echo '${FLAGS} -c "a b.hip" -o piped.o' | wavesmith cc --report clang++ @/dev/stdin`;
    expect(cpusIn(succeed(line))).toEqual(["gfx942"]);
  });

  test("the level of optimization, and options for LLVM's optimizer, still count", () => {
    const calls = (flags: string) =>
      succeed(`${CC} ${flags} --offload-device-only -S "a b.hip" -o -`).includes("s_swappc");
    expect([
      calls("-O0"),
      calls("-Os"),
      calls("-mllvm -inline-threshold=-99999 -mllvm -inline-all-viable-calls=0"),
    ]).toEqual([true, false, true]);
  });

  test("-ffp-contract decides which products fuse", () => {
    const kernel = (pragma: string) =>
      program(`__global__ void k(float *x, float a, float b) {\n${pragma}\n*x = *x * a + b; }`);
    write("fuses.hip", kernel(""));
    write("pragma.hip", kernel("#pragma clang fp contract(off)"));
    for (const flags of [
      "fuses.hip",
      "fuses.hip -ffp-contract=off",
      "fuses.hip -ffp-contract=on",
      "pragma.hip",
      "pragma.hip -ffp-contract=fast",
    ]) {
      const fuses = (start: string) =>
        succeed(`${start} ${flags} --offload-device-only -S -o -`).includes("v_fma");
      expect(fuses(CC), flags).toBe(fuses(CLANG));
    }
  });

  test("options for LLVM's back end are named once, or refused if the program may need them", () => {
    const line = `${CC} --offload-arch=gfx90a -c warns.hip -mllvm -amdgpu-early-inline-all=true`;
    expect(succeed(line)).toBe("");
    expect(succeed(`${line} -mllvm -enable-post-misched=0`)).toMatch(
      /^wavesmith: note: .* -mllvm -enable-post-misched=0, .*\n$/,
    );
    expect(succeed(`${line} -mllvm -amdgpu-waitcnt-forcezero`)).toContain("gfx90a is left to LLVM");
  });

  test("ThinLTO, which would lose all modules but one, is left to LLVM", () => {
    expect(succeed(`${CC} -foffload-lto=thin -c warns.hip`)).toContain("is left to LLVM: ThinLTO");
  });
});

describe("messages and failures", () => {
  test.each([
    ["warnings", "-Wall -c warns.hip"],
    ["colours", "-Wall -fcolor-diagnostics -L. -c warns.hip"],
    ["errors", "-Wall -Werror -c warns.hip"],
    ["the driver's errors", "-c missing.hip"],
    ["errors of the back end", "-c lds.hip"],
  ])("%s and the status are clang's", (_, flags) => {
    write("lds.hip", program("__global__ void k(int i) { __shared__ volatile int s[99999]; s[i] = 1; }"));
    const plain = shell(`${CLANG} ${flags}`);
    expect(plain.stderr).not.toBe("");
    expect(shell(`${CC} ${flags}`)).toEqual(plain);
  });

  test("a terminal gets clang's colours", () => {
    const atTerminal = (start: string) =>
      succeed(`TERM=xterm script -qec "${start} -Wall -L. -c warns.hip" /dev/null`);
    expect(atTerminal(CC)).toContain("\x1b[");
    expect(atTerminal(CC)).toBe(atTerminal(CLANG));
  });

  test.each([
    ["the host's compile", "-c", "#ifndef __HIP_DEVICE_COMPILE__\n#error\n#endif"],
    ["a compile with -fgpu-rdc", `-c -fgpu-rdc ${NEW}`, "#ifndef __HIP_DEVICE_COMPILE__\n#error\n#endif"],
    ["the device's link", CODE_OBJECT, "__device__ void f(); __global__ void k() { f(); }"],
    ["the host's link", "-no-hip-rt", "void f(); int main() { f(); }"],
  ])("an output stays as it was, date and all, if %s fails", (_, flags, body) => {
    write("fails.hip", program(body));
    succeed("rm -f kept && echo old >kept && chmod 751 kept && touch -d 2001-01-01 kept");
    const { mode, mtimeMs } = fs.statSync(path("kept"));
    expect(shell(`${CC} ${flags} fails.hip -o kept`).status).toBe(1);
    expect(read("kept")).toBe("old\n");
    expect(fs.statSync(path("kept"))).toMatchObject({ mode, mtimeMs });
  });

  test.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)(
    "%s ends the running step, and then the launcher",
    async (signal) => {
      write("slow-ld", "#!/bin/sh\necho partial >kept\necho $$ >pid\nexec sleep 600\n", 0o755);
      succeed("rm -f pid && echo old >kept");
      const args = [...CC.split(" ").slice(1), "-no-hip-rt", "--ld-path=./slow-ld", "a b.hip", "-o", "kept"];
      const child = spawn("wavesmith", args, { cwd: folder, env, stdio: "ignore" });
      await vi.waitFor(() => expect(read("pid")).toContain("\n"), { timeout: 60_000 });
      child.kill(signal);
      expect(await once(child, "exit")).toEqual([null, signal]);
      expect(() => process.kill(Number(read("pid")), 0)).toThrow("ESRCH");
      expect(read("kept")).toBe("old\n");
    },
  );

  test.each([
    ["wavesmith cc", "no compiler was given"],
    ["wavesmith cc clangg a.hip", "cannot run 'clangg': no such program"],
    ["wavesmith cc --no-falback clang", "--no-fallback"],
    ["WAVESMITH_FALLBACK=never wavesmith cc clang", "takes on or off"],
    [`TMPDIR=/missing ${CC} -c warns.hip`, "cannot write '/missing'"],
  ])("%s says what is wrong", (line, words) => {
    expect(shell(line)).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining(words) });
  });
});

describe("arguments that are not UTF-8", () => {
  const latin = `"$(printf 'caf\\351')"`;

  test("reach the compiler byte for byte", () => {
    write("gcc", '#!/bin/sh\nprintf "<%s>" "$@"\n', 0o755);
    const line = `./gcc -DX=${latin} "it's é" '' -c`;
    succeed(`${line} > direct && wavesmith cc ${line} > launched && cmp direct launched`);
  });

  test("leave device code to LLVM, with a line that says so", () => {
    const printed = succeed(`cp warns.hip ${latin}.hip && ${CC} -c ${latin}.hip && rm ${latin}.o`);
    expect(printed).toMatch(/^wavesmith: warning: .* is left to LLVM: a path or an argument is not UTF-8\n$/);
  });
});

describe("other programs", () => {
  test("a command with no device code is run once, as it is", () => {
    write("g++", '#!/bin/sh\nprintf "<%s>" "$@"; cat; echo e >&2; exit 7\n', 0o755);
    expect(shell(`echo in | wavesmith cc ./g++ -c 'a b.cpp' '' --help-not --persistent_worker`)).toEqual({
      status: 7,
      stdout: "<-c><a b.cpp><><--help-not><--persistent_worker>in\n",
      stderr: "e\n",
    });
  });

  test.each(["-c", "-fgpu-rdc -no-hip-rt"])(
    "a wrapper may add the device's flags itself, with %s",
    (flags) => {
      write("hipcc", `#!/bin/sh\nexec ${CLANG} -x hip "$@"\n`, 0o755);
      expect(
        cpusIn(succeed(`cp "a b.hip" a.cpp && wavesmith cc --report ./hipcc ${flags} a.cpp -o wrapped`)),
      ).toEqual(["gfx942"]);
    },
  );

  test("a cache, which would serve a stale listing, gets only the commands that generate no device code", () => {
    write("ccache", '#!/bin/sh\necho cached\nexec "$@"\n', 0o755);
    expect(succeed(`wavesmith cc ./ccache ${CLANG} -c warns.hip`)).toBe("");
    expect(succeed(`wavesmith cc ./ccache ${CLANG} --offload-host-only -c warns.hip`)).toBe("cached\n");
  });

  test("what a wrapper says is heard once", () => {
    write("talks", `#!/bin/sh\necho hello\nexec ${CLANG} "$@"\n`, 0o755);
    expect(shell("wavesmith cc ./talks -c warns.hip")).toEqual({ status: 0, stdout: "hello\n", stderr: "" });
  });

  test("a wrapper that hides clang's steps is not bypassed in silence", () => {
    write("hides", `#!/bin/sh\nexec ${CLANG} "$@" 2>/dev/null\n`, 0o755);
    expect(succeed("wavesmith cc ./hides -c warns.hip")).toContain(
      "is left to LLVM: './hides' does not list its steps",
    );
    expect(shell("wavesmith cc --no-fallback ./hides -c warns.hip").status).toBe(2);
  });

  test("nor is one that hides the stand-in for lld", () => {
    write("forgets", `#!/bin/sh\nunset COMPILER_PATH\nexec ${CLANG} -fgpu-rdc -no-hip-rt "$@"\n`, 0o755);
    expect(succeed('wavesmith cc ./forgets "a b.hip"')).toContain("is left to LLVM: clang did not start");
    expect(shell('wavesmith cc --no-fallback ./forgets "a b.hip" -o never').status).toBe(2);
    expect(fs.existsSync(path("never"))).toBe(false);
  });

  test("the server compiles for both drivers, and gives the same bytes", () => {
    onTestFinished(() => void shell("WAVESMITH_SERVER=on wavesmith server stop"));
    succeed("WAVESMITH_SERVER=on wavesmith server start");
    for (const driver of DRIVERS) {
      const line = `${CC} ${driver} -c "a b.hip" -o a.o`;
      succeed(`${line} && mv a.o alone.o && WAVESMITH_SERVER=on ${line} && cmp a.o alone.o`);
    }
    expect(succeed("WAVESMITH_SERVER=on wavesmith server status")).toContain("2 files compiled");
  });
});
