/** `alwaysinline` functions, and kernels that call them. */
import { GLOBAL, kernel } from "./translation-cases.ts";

const PRIVATE = "ptr addrspace(5)";
const inlined = (signature, body) => `define internal ${signature} alwaysinline #0 {\n${body}\n}`;

export const callees = [
  inlined("i32 @twice(i32 %a)", "%r = add i32 %a, %a\nret i32 %r"),
  inlined(
    "i32 @steps(i32 %a)",
    `entry: %isZero = icmp eq i32 %a, 0
    br i1 %isZero, label %early, label %loop
    early: ret i32 77
    dead: br label %loop
    loop: %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ 1, %dead ]
    %sum = phi i32 [ 1, %entry ], [ %more, %loop ], [ 1, %dead ]
    %more = call i32 @twice(i32 %sum)
    %next = add i32 %i, 1
    %again = icmp ult i32 %next, %a
    br i1 %again, label %loop, label %late
    late: ret i32 %more`,
  ),
  inlined(
    `i32 @spoil(${PRIVATE} byval([2 x i32]) align 4 %p)`,
    `%own = alloca i32, addrspace(5)
    %old = load i32, ${PRIVATE} %p
    store i32 %old, ${PRIVATE} %own
    store i32 0, ${PRIVATE} %p
    %r = load i32, ${PRIVATE} %own
    ret i32 %r`,
  ),
  inlined(
    "i32 @grow(i32 %n)",
    `%p = alloca i32, i32 %n, addrspace(5)
    store volatile i32 %n, ${PRIVATE} %p
    %r = load volatile i32, ${PRIVATE} %p
    ret i32 %r`,
  ),
  ...[
    ["even", "odd"],
    ["odd", "even"],
  ].map(([name, other]) =>
    inlined(
      `i32 @${name}(i32 %n)`,
      `%isZero = icmp eq i32 %n, 0
      br i1 %isZero, label %done, label %more
      done: ret i32 ${name.length}
      more: %less = sub i32 %n, 1
      %r = call i32 @${other}(i32 %less)
      ret i32 %r`,
    ),
  ),
  inlined("void @never()", "unreachable"),
  inlined(
    "i64 @firstArgument()",
    `%p = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
    %r = load i64, ptr addrspace(4) %p
    ret i64 %r`,
  ),
  inlined(
    "i32 @share(i32 %id, i32 %a)",
    `%p = getelementptr i32, ptr addrspace(3) @room, i32 %id
    store volatile i32 %a, ptr addrspace(3) %p
    %r = load volatile i32, ptr addrspace(3) %p
    ret i32 %r`,
  ),
].join("\n");

const caller = (name, body, type = "i32") =>
  kernel(`inline.${name}`, `%few = and i32 %x, 7\n${body}\nstore ${type} %r, ${GLOBAL} %out`);

export const callers = [
  caller("returns", "%a = call i32 @steps(i32 %few)\n%b = and i32 %a, 6\n%r = call i32 @steps(i32 %b)"),
  caller(
    "byval",
    `%a = call i32 @steps(i32 %few)
    %p = alloca [2 x i32], addrspace(5)
    store i32 %a, ${PRIVATE} %p
    %b = call i32 @spoil(${PRIVATE} byval([2 x i32]) align 4 %p)
    %c = call i32 @spoil(${PRIVATE} byval([2 x i32]) align 4 %p)
    %r = mul i32 %b, %c`,
  ),
  caller("stack", "%n = add i32 %few, 1\n%a = call i32 @grow(i32 %n)\n%r = call i32 @grow(i32 %a)"),
  caller("recursion", "%r = call i32 @even(i32 %few)"),
  caller(
    "unreachable",
    `%isMany = icmp ugt i32 %id, 9999
    br i1 %isMany, label %bad, label %good
    bad: call void @never()
    br label %good
    good: %r = call i32 @twice(i32 %x)`,
  ),
  caller("kernarg", "%r = call i64 @firstArgument()", "i64"),
  caller("lds", "%r = call i32 @share(i32 %id, i32 %x)"),
];
