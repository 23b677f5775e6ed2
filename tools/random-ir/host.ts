/**
 * Runs a program on this computer's processor, through `lli`, one work-item after another. llc has faults that
 * show for every GPU and at every level, and this opinion owes nothing to its AMDGPU back end.
 */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describeError } from "../testing/describe-error.ts";
import { llvmFolder } from "../testing/llvm.ts";
import { withValuesChosen } from "./defined.ts";
import { BLOCK, launchOf, WORK_ITEMS, type Launch } from "./launch.ts";
import type { Outcome } from "./outcome.ts";
import { kernelName, type Program } from "./program.ts";
import { render } from "./render.ts";

/** With these features, lli's code flushes `bfloat` denormals that it only selects, and ignores the exponents of `ldexp.v3f16`. */
const FEATURES = "-mattr=-avx512f,-avxneconvert";
const TIME_LIMIT_MS = 15_000;

/** The host has one address space, and no kernels. */
const PORTABLE: readonly (readonly [RegExp, string])[] = [
  [/^(target triple|declare .*@llvm\.amdgcn\.).*$/gm, ""],
  [/^attributes #0 .*$/m, "attributes #0 = { nounwind }"],
  [/@llvm\.amdgcn\./g, "@"],
  [/(?:,(?= addrspace))? addrspace\(\d\)| amdgpu_kernel| inreg| syncscope\("\w+"\)/g, ""],
  [/addrspacecast/g, "bitcast"],
];

/** Older C runtimes lack this, which rounds a float to a bfloat. */
const ROUND_TO_BFLOAT = `
define bfloat @__truncsfbf2(float %x) {
  %bits = bitcast float %x to i32
  %top = lshr i32 %bits, 16
  %odd = and i32 %top, 1
  %bias = add i32 %odd, 32767
  %biased = add i32 %bits, %bias
  %rounded = lshr i32 %biased, 16
  %quiet = or i32 %top, 64
  %isNan = fcmp uno float %x, 0.0
  %chosen = select i1 %isNan, i32 %quiet, i32 %rounded
  %short = trunc i32 %chosen to i16
  %result = bitcast i16 %short to bfloat
  ret bfloat %result
}`;

function buffer(name: string, bytes: Uint8Array): string {
  const text = Buffer.from(bytes).toString("hex").replace(/../g, "\\$&");
  return `@${name} = global [${bytes.length} x i8] c"${text}", align 256`;
}

function driver(seed: number, { input, memory, scalars: [word, long, short] }: Launch): string {
  return `
${buffer("in", input)}
${buffer("out", memory.out)}
${buffer("shared", memory.shared)}
@item = global i32 0
declare i64 @write(i32, ptr, i64)

define i32 @workitem.id.x() {
  %item = load i32, ptr @item
  %lane = urem i32 %item, ${BLOCK}
  ret i32 %lane
}
define i32 @workgroup.id.x() {
  %item = load i32, ptr @item
  %group = udiv i32 %item, ${BLOCK}
  ret i32 %group
}
define i32 @main() {
  br label %run
run:
  call void @${kernelName(seed)}(ptr @in, ptr @out, ptr @shared, i32 ${word}, i64 ${long}, i16 ${short})
  %item = load i32, ptr @item
  %next = add i32 %item, 1
  store i32 %next, ptr @item
  %more = icmp ult i32 %next, ${WORK_ITEMS}
  br i1 %more, label %run, label %report
report:
  call i64 @write(i32 1, ptr @out, i64 ${memory.out.length})
  call i64 @write(i32 1, ptr @shared, i64 ${memory.shared.length})
  ret i32 0
}`;
}

export function onHost(program: Program): Outcome {
  const launch = launchOf(program.seed);
  const code = PORTABLE.reduce(
    (text, [from, to]) => text.replace(from, to),
    withValuesChosen(render([program], "host")),
  );
  const input = code + ROUND_TO_BFLOAT + driver(program.seed, launch);
  try {
    const bytes = execFileSync(join(llvmFolder(), "lli"), [FEATURES], {
      input,
      stdio: "pipe",
      timeout: TIME_LIMIT_MS,
    });
    const { length } = launch.memory.out;
    const memory = {
      out: new Uint8Array(bytes.subarray(0, length)),
      shared: new Uint8Array(bytes.subarray(length)),
    };
    return { stage: "finished", memory };
  } catch (error) {
    return { stage: "declined", message: describeError(error) };
  }
}
