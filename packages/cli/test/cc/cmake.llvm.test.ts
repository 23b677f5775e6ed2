import { expect, test } from "vitest";
import { sandbox } from "./sandbox.ts";

const { succeed } = sandbox();

const LAUNCHER = '-DCMAKE_HIP_COMPILER_LAUNCHER="wavesmith;cc;--report"';
const INCLUDE =
  '-DCMAKE_PROJECT_INCLUDE="$(wavesmith cc --cmake)" -DWAVESMITH_CC_FLAGS="--report;--no-fallback"';

/** One build folder serves all, since finding the compiler takes most of the time. */
function build(settings: string, flags = "") {
  const forget = "-U CMAKE_HIP_COMPILER_LAUNCHER -U CMAKE_PROJECT_INCLUDE -U RDC -U OWN_LAUNCHER";
  const compiler = '-DCMAKE_HIP_COMPILER="$(command -v clang++)" -DCMAKE_HIP_COMPILER_ROCM_ROOT="$PWD/rocm"';
  const device = `-DCMAKE_HIP_ARCHITECTURES="gfx90a:xnack-;gfx1100" -DCMAKE_HIP_FLAGS="-nogpulib -nogpuinc -mprintf-kind=buffered -Qunused-arguments ${flags}"`;
  succeed(
    `cmake -S project -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo ${forget} ${compiler} ${device} ${settings}`,
  );
  return succeed("cmake --build build --clean-first");
}

const compiled = (printed: string) =>
  [...printed.matchAll(/^(\S+) for (gfx\w+).*: (greet|squares)\b.*SGPRs/gm)]
    .map((match) => match.slice(1).join(" "))
    .sort();

function expectToRun() {
  succeed("build/app");
  for (const cpu of ["gfx90a", "gfx1100"]) {
    expect(succeed(`wavesmith run build/app greet int:3 --cpu ${cpu} --block 2`)).toBe(
      "3 squared is 9\n4 squared is 16\n",
    );
    expect(succeed(`wavesmith run build/app squares int:zeros:4 --cpu ${cpu} --block 4 --print 0`)).toBe(
      "0 1 4 9\n",
    );
  }
}

test.each([LAUNCHER, `${INCLUDE} -DOWN_LAUNCHER=ON`, `${LAUNCHER} ${INCLUDE}`])(
  "each file is compiled for each CPU, with %s",
  (settings) => {
    expect(compiled(build(settings))).toEqual([
      "library.hip gfx1100 squares",
      "library.hip gfx90a squares",
      "main.hip gfx1100 greet",
      "main.hip gfx90a greet",
    ]);
    expectToRun();
  },
);

test.each(["--no-offload-new-driver", "--offload-new-driver"])(
  "with -fgpu-rdc and %s, the link compiles",
  (driver) => {
    const printed = build(`${INCLUDE} -DRDC=ON`, driver);
    expect(compiled(printed)).toEqual([
      "app gfx1100 greet",
      "app gfx1100 squares",
      "app gfx90a greet",
      "app gfx90a squares",
    ]);
    expect(printed).not.toContain("wavesmith: ");
    expectToRun();
  },
);

test("with -fgpu-rdc, a launcher for compiles alone says that it is not enough", () => {
  const printed = build(`${LAUNCHER} -DRDC=ON`);
  expect(compiled(printed)).toEqual([]);
  expect(printed).toMatch(/wavesmith: warning: main.hip .*CMAKE_PROJECT_INCLUDE/);
});
