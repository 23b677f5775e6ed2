/** Kernels whose loads may or may not move, by name. Each has `%x`, `%in` and `%out` from `kernel`. */
import { GLOBAL, kernel } from "./translation-cases.ts";

const LOCAL = "ptr addrspace(3)";
export const repeat = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("\n");

/** `%NAME` is the dword at this place of a lane's bytes. */
export const load = (name: string, dword: number, base = "%in", rest = "") =>
  `%${name}.p = getelementptr i32, ${GLOBAL} ${base}, i32 ${dword}
  %${name} = load i32, ${GLOBAL} %${name}.p${rest}`;

/** A branch on `%x` that loads `%a` and does something more, or leaves `%y` as 0. */
const branch = (more: string, exit = "br label %join") => `br label %head
  head:
    %odd = trunc i32 %x to i1
    br i1 %odd, label %arm, label %join
  arm:
    ${load("a", 9)}
    ${more}
    ${exit}
  join:
    %y = phi i32 [%a, %arm], [0, %head]`;

const loadAfter = (more: string, exit?: string) => `${branch(more, exit)}
  ${load("b", 20, "%out")}
  %r = add i32 %y, %b
  store i32 %r, ${GLOBAL} %out`;

const READS = 16;
const readsBefore = (more: string) => `%own = getelementptr [${READS} x i32], ${LOCAL} @room, i32 %id
  ${repeat(READS, (at) => `%l${at} = getelementptr i32, ${LOCAL} %own, i32 ${at}\n%v${at} = add i32 %x, ${at}`)}
  ${repeat(READS, (at) => `store volatile i32 %v${at}, ${LOCAL} %l${at}`)}
  ${repeat(READS, (at) => `%t${at} = load i32, ${LOCAL} %l${at}`)}
  ${branch(more)}
  %s0 = add i32 %y, 1
  ${repeat(READS, (at) => `%m${at} = mul i32 %s${at}, 3\n%s${at + 1} = xor i32 %m${at}, %t${at}`)}
  store i32 %s${READS}, ${GLOBAL} %out`;

const storeThenLoad = (store: string, read: string) => `store i32 7, ${GLOBAL} %out${store}
  ${load("b", 20, "%in", read)}
  %r = add i32 %x, %b
  %to = getelementptr i32, ${GLOBAL} %out, i32 9
  store i32 %r, ${GLOBAL} %to`;

const PAIRS = 4;
/** Loads and stores whose given order is all loads first. Nothing but a hint ties them to one another. */
const hinted = (hints: string) => `${repeat(PAIRS, (at) => load(`h${at}`, 8 * at + 8))}
  ${repeat(PAIRS, (at) => `%e${at} = bitcast i32 %h${at} to float\n%f${at} = call float @llvm.amdgcn.fract.f32(float %e${at})`)}
  ${repeat(PAIRS, (at) => `%o${at} = getelementptr i32, ${GLOBAL} %out, i32 ${8 * at}\nstore float %f${at}, ${GLOBAL} %o${at}`)}
  ${hints}`;
const group = (mask: number, size: number) =>
  `call void @llvm.amdgcn.sched.group.barrier(i32 ${mask}, i32 ${size}, i32 0)`;

const pastBarrier = (mask: number) => `%w = call i32 @llvm.bitreverse.i32(i32 %x)
  call void @llvm.amdgcn.sched.barrier(i32 ${mask})
  ${load("b", 20)}
  %r = add i32 %w, %b
  store i32 %r, ${GLOBAL} %out`;

const bodies = {
  afterBranch: loadAfter(""),
  afterLdsStore: loadAfter(`%l = getelementptr i32, ${LOCAL} @room, i32 %id\nstore i32 %a, ${LOCAL} %l`),
  afterStore: loadAfter(`%q = getelementptr i32, ${GLOBAL} %out, i32 20\nstore i32 %a, ${GLOBAL} %q`),
  afterFence: loadAfter("fence acquire"),
  afterExit: loadAfter("%big = icmp ugt i32 %a, 99", "br i1 %big, label %join, label %gone\ngone:\nret void"),
  beforeBranch: readsBefore(""),
  beforeLdsStore: readsBefore(
    `%k = and i32 %a, 15\n%q = getelementptr i32, ${LOCAL} %own, i32 %k\nstore i32 %a, ${LOCAL} %q`,
  ),
  otherScope: storeThenLoad(", !alias.scope !3", ", !noalias !5"),
  unnamedScope: storeThenLoad(", !alias.scope !5", ", !noalias !3"),
  noHints: hinted(""),
  groups: hinted(repeat(PAIRS, () => `${group(0x20, 1)}\n${group(0x2, 1)}`)),
  loadsMayPass: pastBarrier(0x20),
  arithmeticMayPass: pastBarrier(0x1),
};

/** One domain with two scopes. `!3` lists the first, `!4` the second, and `!5` both. */
export const SCOPES = `!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
!5 = !{!1, !2}`;

export const schedulingCases = Object.fromEntries(
  Object.entries(bodies).map(([name, body]) => [name, kernel(name, body)]),
);
