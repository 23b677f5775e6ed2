import { compile } from "@wavesmith/compiler";
import { describe, expect, it } from "vitest";
import { CPUS, evaluate } from "./support/evaluate.ts";

/** 0 if a frozen value is the same as its copy in memory, after `ask` has been applied to both. */
const isOneValue = (ask: string) => `
  %f = freeze i32 %x
  %slot = alloca i32, addrspace(5)
  store volatile i32 %f, ptr addrspace(5) %slot
  %g = load volatile i32, ptr addrspace(5) %slot
  %af = ${ask.replace("_", "%f")}
  %ag = ${ask.replace("_", "%g")}
  %r = xor i32 %af, %ag`;

/** `%x` has overflowed when the loop ends, if `%b` is 2. */
const COUNTER = `
  br label %loop
loop:
  %x = phi i32 [ 0, %0 ], [ %next, %loop ]
  %round = phi i32 [ 0, %0 ], [ %later, %loop ]
  %next = add nsw i32 %x, 1073741824
  %later = add i32 %round, 1
  %again = icmp ult i32 %round, %b
  br i1 %again, label %loop, label %end
end:`;

const below = (predicate: string) => `
  %array = alloca [4 x i32], addrspace(5)
  %start = addrspacecast ptr addrspace(5) %array to ptr
  %before = getelementptr i32, ptr %start, i32 %a
  %below = icmp ${predicate} ptr %before, %start
  %r = zext i1 %below to i32`;

const CASES: [name: string, code: string, a: bigint, b: bigint, result: bigint][] = [
  [
    "a frozen sum wraps in an address",
    `%sum = add nuw i32 %a, 1
     %f = freeze i32 %sum
     %inside = icmp eq i32 %f, 0
     br i1 %inside, label %read, label %end
    read:
     %wide = zext i32 %f to i64
     %place = getelementptr i32, ptr addrspace(4) %pb, i64 %wide
     %word = load i32, ptr addrspace(4) %place
     br label %end
    end:
     %r = phi i32 [ 7, %0 ], [ %word, %read ]`,
    0xffffffffn,
    7n,
    7n,
  ],
  [
    "a frozen unset variable is one value",
    `%unset = alloca i32, addrspace(5)\n%x = load i32, ptr addrspace(5) %unset ${isOneValue("add i32 _, %a")}`,
    5n,
    0n,
    0n,
  ],
  [
    "a frozen load keeps no range",
    `%x = load i32, ptr addrspace(4) %pa, !range !{i32 0, i32 4} ${isOneValue("lshr i32 _, 2")}`,
    100n,
    0n,
    0n,
  ],
  ["a frozen counter keeps no sign", COUNTER + isOneValue("lshr i32 _, 31"), 0n, 2n, 0n],
  [
    "a poison element leaves the next alone",
    `${COUNTER}
     %top = lshr i32 %x, 23
     %cut = trunc i32 %top to i8
     %variable = alloca i8, addrspace(5)
     store i8 %cut, ptr addrspace(5) %variable
     %byte = load i8, ptr addrspace(5) %variable
     %bytes = insertelement <4 x i8> splat (i8 2), i8 %byte, i32 0
     %slot = alloca i32, addrspace(5)
     store volatile <4 x i8> %bytes, ptr addrspace(5) %slot
     %back = load volatile <4 x i8>, ptr addrspace(5) %slot
     %second = extractelement <4 x i8> %back, i32 1
     %r = zext i8 %second to i32`,
    0n,
    2n,
    2n,
  ],
  [
    "a poison step of an unrolled loop leaves the next alone",
    `%k1 = or disjoint i32 %a, 1
     %m1 = mul i32 %k1, %b
     %s1 = add i32 %m1, %b
     %k2 = add i32 %a, 2
     %m2 = mul i32 %k2, %b
     %s2 = add i32 %m2, %b
     %odd = trunc i32 %a to i1
     %r = select i1 %odd, i32 %s2, i32 %s1`,
    1n,
    10n,
    40n,
  ],
  [
    "an index past the end of a vector stops nothing",
    `%words = load <8 x i32>, ptr addrspace(4) %as, align 4
     %word = extractelement <8 x i32> %words, i32 %a
     %inside = icmp ult i32 %a, 8
     %r = select i1 %inside, i32 %word, i32 %b`,
    0x7fffffffn,
    77n,
    77n,
  ],
  ["a flat pointer before an array in registers is below it", below("ult"), 0xffffffffn, 0n, 1n],
  ["and is so as a signed number", below("slt"), 0xffffffffn, 0n, 1n],
];

describe.each(CPUS)("on %s", (cpu) => {
  it.each(CASES)("%s", (_, code, a, b, result) => {
    const pair = [a, b] as const;
    const results = [result, result];
    expect(evaluate(cpu, { type: "i32", code }, [pair, pair])).toEqual([results, results]);
  });
});

it("a freeze of a plain value costs nothing, and hides no known bit", () => {
  const code = (copy: string) =>
    compile(
      `target triple = "amdgcn-amd-amdhsa"
      define i32 @f(ptr addrspace(1) %p) {
        %x = load i32, ptr addrspace(1) %p, !range !{i32 0, i32 256}, !noundef !{}
        %y = add i32 %x, 1
        %f = ${copy}
        %r = udiv i32 %f, 7
        ret i32 %r
      }`,
      { cpu: "gfx942" },
    ).codeObject();
  expect(code("freeze i32 %y")).toEqual(code("bitcast i32 %y to i32"));
});
