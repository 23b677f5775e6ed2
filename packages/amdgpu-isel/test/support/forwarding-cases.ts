/** Seeded kernels of loads and stores of all widths that crowd into a few bytes, through pointers that may be the same. */
import { GLOBAL, kernel } from "./translation-cases.ts";

const TYPES = [...Array(3).fill(["i8", 1]), ...Array(2).fill(["i16", 2]), ["i32", 4], ["i64", 8]];

function crowd(seed, space) {
  let state = seed * 7919 + 1;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  const pointer = `ptr addrspace(${space})`;
  const home = {
    1: `getelementptr i8, ${GLOBAL} %out, i32 64`,
    5: "alloca [32 x i8], align 8, addrspace(5)",
    3: `getelementptr [32 x i8], ${pointer} @room, i32 %id`,
  }[space];
  const lines = [
    `%p0 = ${home}`,
    `call void asm "", "v"(${pointer} %p0)`,
    `%distance = and i32 %x, 8`,
    `%p1 = getelementptr i8, ${pointer} %p0, i32 %distance`,
    `%start = load <8 x i32>, ${GLOBAL} %in`,
    `store <8 x i32> %start, ${pointer} %p0, align 8`,
    `fence syncscope("workgroup") acq_rel`,
    `%sums = alloca i64, addrspace(5)`,
    `store i64 1, ptr addrspace(5) %sums`,
  ];
  let count = 0;
  const access = () => {
    const n = count++;
    const [type, bytes] = TYPES[below(TYPES.length)];
    const at = `${pointer} %a${n}, align ${bytes}`;
    const wide = type === "i64";
    lines.push(
      `%a${n} = getelementptr i8, ${pointer} %p${Number(below(6) === 0)}, i32 ${below(8 / bytes) * bytes}`,
      `%s${n} = load i64, ptr addrspace(5) %sums`,
      `%m${n} = mul i64 %s${n}, 1000003`,
      ...(below(2)
        ? [
            `%v${n} = load ${type}, ${at}`,
            `%w${n} = ${wide ? "bitcast" : below(2) ? "sext" : "zext"} ${type} %v${n} to i64`,
          ]
        : [
            `%w${n} = lshr i64 %m${n}, 7`,
            `%v${n} = ${wide ? "bitcast" : "trunc"} i64 %w${n} to ${type}`,
            `store ${type} %v${n}, ${at}`,
          ]),
      `%t${n} = add i64 %m${n}, %w${n}`,
      `store i64 %t${n}, ptr addrspace(5) %sums`,
    );
  };
  const some = (most) => Array.from({ length: 1 + below(most) }, access);
  some(12);
  lines.push(
    "%bit = and i32 %x, 16",
    "%c = icmp ne i32 %bit, 0",
    "br i1 %c, label %then, label %join",
    "then:",
  );
  some(2);
  lines.push("br label %join", "join:");
  some(6);
  lines.push("br label %loop", "loop:", "%i = phi i32 [0, %join], [%next, %loop]");
  some(3);
  lines.push(
    "%next = add i32 %i, 1",
    "%again = icmp ult i32 %next, 2",
    "br i1 %again, label %loop, label %end",
    "end:",
  );
  some(12);
  lines.push(
    `fence syncscope("workgroup") acq_rel`,
    `%left = load <4 x i32>, ${pointer} %p0, align 8`,
    `store <4 x i32> %left, ${GLOBAL} %out`,
    `%sum = load i64, ptr addrspace(5) %sums`,
    `%last = getelementptr i8, ${GLOBAL} %out, i32 16`,
    `store i64 %sum, ${GLOBAL} %last`,
  );
  return kernel(`crowd.${space}.${seed}`, lines.join("\n"));
}

/** Each load is uniform, and at every distance from a dword's start in turn. */
function uniformLoad([type, alignment]) {
  const loads = [0, 1, 2, 3].map(
    (n) => `%o${n} = add i32 %moved, ${n * (16 + alignment)}
    %a${n} = getelementptr i8, ${GLOBAL} %ins, i32 %o${n}
    %v${n} = load ${type}, ${GLOBAL} %a${n}, align ${alignment}
    %w${n} = ${n % 2 ? "sext" : "zext"} ${type} %v${n} to i64
    %r${n} = insertelement <4 x i64> ${n ? `%r${n - 1}` : "poison"}, i64 %w${n}, i32 ${n}`,
  );
  return kernel(
    `uniform.${type}.${alignment}`,
    `%first = load i32, ${GLOBAL} %ins
    %moved = and i32 %first, ${16 - alignment}
    ${loads.join("\n")}
    store <4 x i64> %r3, ${GLOBAL} %out`,
  );
}

export function forwardingCases(seeds) {
  const uniform = [
    ["i8", 1],
    ["i8", 4],
    ["i16", 1],
    ["i16", 2],
  ];
  return [
    ...Array.from({ length: seeds }, (_, seed) => crowd(seed, [1, 3, 5][seed % 3])),
    ...uniform.map(uniformLoad),
  ];
}
