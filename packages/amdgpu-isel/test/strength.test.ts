/** Strength reduction of addresses, sums and products. */
import { loadCodeObject } from "@wavesmith/amdgpu-emulator";
import { compile } from "@wavesmith/compiler";
import { describe, expect, it } from "vitest";
import { Random } from "../../../tools/testing/random.ts";
import { selectModule } from "../src/index.ts";
import { addressProgram, LANES, ROUNDS, WORDS } from "./support/address-programs.ts";
import { CPUS, evaluate } from "./support/evaluate.ts";

const GLOBAL = "ptr addrspace(1)";

/** The opcodes of each block. `%v` differs between lanes, and may be any number. */
function blocksOf(body: string, cpu = "gfx1100") {
  const text = `define void @f(${GLOBAL} inreg %p, i32 inreg %s, i32 inreg %n, i32 %v, i32 %w) {
    entry:
    ${body}
    ret void
  }`;
  const [fn] = selectModule(text, { triple: "amdgcn-amd-amdhsa", cpu }).functions;
  return fn.blocks.map(({ instructions }) => instructions.map(({ opcode }) => opcode));
}

const count = (opcodes: string[], pattern: RegExp) => opcodes.filter((each) => pattern.test(each)).length;
const storeAt = (index: string) => `%${index}.p = getelementptr i32, ${GLOBAL} %p, i32 %${index}
  store volatile i32 %w, ${GLOBAL} %${index}.p`;

describe("an address", () => {
  it("is right in random sums and loops, where 32 bits wrap too", () => {
    const memory = Uint32Array.from({ length: WORDS }, (_, index) => index);
    for (let seed = 0; seed < 48; seed++) {
      const random = new Random(seed);
      const { text, scalars, vector, sums } = addressProgram((limit) => random.below(limit));
      const lanes = Uint32Array.from(vector);
      const code = loadCodeObject(compile(text, { cpu: CPUS[seed % CPUS.length] }).codeObject());
      code.launch("f", { grid: 1, block: LANES, arguments: [memory, lanes, ROUNDS, ...scalars] });
      expect([...lanes], `seed ${seed}`).toEqual(sums);
    }
  });

  it.each([
    ["nsw", 1],
    ["", 0],
  ])("has a scalar base only if its sum cannot wrap: '%s'", (flag, expected) => {
    const body = `%small = and i32 %v, 1023\n%i = add ${flag} i32 %small, %s\n${storeAt("i")}`;
    expect(count(blocksOf(body).flat(), /^GLOBAL_STORE.*SADDR/)).toBe(expected);
  });

  it.each([
    [[5000, 5001, 5002], 1],
    [[5000, 9000, 13000], 3],
  ])("shares a far scalar base between guarded blocks only if it is in reach: %j", (offsets, expected) => {
    const guarded = offsets.map(
      (offset) => `%c${offset} = icmp ult i32 %w, ${offset}
        br i1 %c${offset}, label %then${offset}, label %end${offset}
        then${offset}:
        %a${offset} = getelementptr i32, ${GLOBAL} %own, i32 ${offset}
        store volatile i32 %w, ${GLOBAL} %a${offset}
        br label %end${offset}
        end${offset}:`,
    );
    const body = `%small = and i32 %v, 1023\n%own = getelementptr i32, ${GLOBAL} %p, i32 %small\n${guarded.join("\n")}`;
    expect(count(blocksOf(body).flat(), /^S_ADDC_U32/)).toBe(expected);
  });

  it.each([
    ["nsw", 1],
    ["", 2],
  ])("follows from its neighbour only if their distance is exact: '%s'", (flag, expected) => {
    const body = `${storeAt("v")}\n%i = add ${flag} i32 %v, %s\n${storeAt("i")}`;
    expect(count(blocksOf(body).flat(), /^V_MAD_I64/)).toBe(expected);
  });

  it.each(["sext", "zext"].flatMap((kind) => [3, -3].map((step) => [kind, step] as const)))(
    "follows from its neighbour in lanes that wrap and lanes that do not: %s, %i",
    (kind, step) => {
      const edge = (kind === "sext" ? 2 ** 31 : 0) + (step > 0 ? -step : -step - 1);
      const extend = (value: number) => BigInt[kind === "sext" ? "asIntN" : "asUintN"](32, BigInt(value));
      for (const index of [edge - 1, edge, edge + 1]) {
        // Where the index wraps, the second store is far from any memory, and the fault tells its address.
        const distance = 4n * (extend(index + step) - extend(index));
        const text = `target triple = "amdgcn-amd-amdhsa"
          define amdgpu_kernel void @f(${GLOBAL} %out, i64 %back) {
            %id = call i32 @llvm.amdgcn.workitem.id.x()
            %own = getelementptr i32, ${GLOBAL} %out, i32 %id
            %x = load i32, ${GLOBAL} %own
            store volatile ${GLOBAL} %out, ${GLOBAL} %out
            %y = add i32 %x, ${step}
            %wideX = ${kind} i32 %x to i64
            %wideY = ${kind} i32 %y to i64
            %base = getelementptr i8, ${GLOBAL} %out, i64 %back
            %first = getelementptr i32, ${GLOBAL} %base, i64 %wideX
            store volatile i32 1, ${GLOBAL} %first
            %second = getelementptr i32, ${GLOBAL} %base, i64 %wideY
            store volatile i32 2, ${GLOBAL} %second
            ret void
          }`;
        const compiled = compile(text, { cpu: "gfx1100" });
        const memory = new Uint32Array(16).fill(index, 0, 1);
        const run = () =>
          loadCodeObject(compiled.codeObject()).launch("f", {
            grid: 1,
            block: 1,
            arguments: [memory, 32n - 4n * extend(index)],
          });
        if (distance === BigInt(4 * step)) {
          run();
          expect([memory[8], memory[8 + step]]).toEqual([1, 2]);
        } else {
          expect(run).toThrow("no memory");
          const [out] = new BigUint64Array(memory.buffer);
          memory[0] = index;
          expect(run).toThrow(`store to 0x${(out + 32n + distance).toString(16)},`);
        }
      }
    },
  );

  it.each([
    ["nsw", 0],
    ["", 1],
  ])("is carried round a loop only if its counter cannot wrap: '%s'", (flag, expected) => {
    const blocks = blocksOf(`br label %loop
      loop:
      %i = phi i32 [ %v, %entry ], [ %next, %loop ]
      %round = phi i32 [ 0, %entry ], [ %done, %loop ]
      ${storeAt("i")}
      %next = add ${flag} i32 %i, %s
      %done = add i32 %round, 1
      %more = icmp ult i32 %done, %n
      br i1 %more, label %loop, label %end
      end:`);
    expect(count(blocks.filter((block) => block.includes("PHI")).flat(), /^V_MAD_I64/)).toBe(expected);
  });
});

describe("arithmetic", () => {
  const opcodesOf = (code: string, type = "i32", cpu?: string) =>
    blocksOf(`${code}\nstore ${type} %r, ${GLOBAL} %p`, cpu).flat();

  it("adds scalar terms on the scalar unit", () => {
    const opcodes = opcodesOf(
      "%a = add i32 %v, %s\n%b = mul i32 %w, %w\n%c = sub i32 %a, %b\n%r = sub i32 %c, %n",
    );
    expect(opcodes).toContain("S_SUB_I32");
  });

  it.each([
    ["i32", 0],
    ["i64", 1],
  ])("takes a carry only for a high half that is used: %s", (type, expected) => {
    const code = `%a = zext i32 %v to i64\n%b = zext i32 %w to i64\n%c = add i64 %a, %b
      %r = ${type === "i32" ? "trunc" : "bitcast"} i64 %c to ${type}`;
    expect(count(opcodesOf(code, type), /^V_ADD_CO/)).toBe(expected);
  });

  it.each([
    [12, 0],
    [31, 0],
    [11, 1],
  ])("multiplies by %i with %i products", (factor, expected) => {
    expect(count(opcodesOf(`%r = mul i32 %v, ${factor}`), /^V_MUL/)).toBe(expected);
  });

  const fields = (width: number, kinds: string[], count = 32 / width) => {
    const lines = Array.from({ length: count }, (_, place) => [
      ...["a", "b"].map(
        (name, side) => `%${name}${place}.down = lshr i32 %${name}, ${width * place}
          %${name}${place}.cut = trunc i32 %${name}${place}.down to i${width}
          %${name}${place} = ${kinds[side]} i${width} %${name}${place}.cut to i32`,
      ),
      `%p${place} = mul i32 %a${place}, %b${place}`,
      `${place === count - 1 ? "%r" : `%s${place}`} = add i32 %p${place}, ${place ? `%s${place - 1}` : "%a"}`,
    ]);
    return lines.flat().join("\n");
  };
  const dot = (width: number, kinds: string[]) => (a: bigint, b: bigint) => {
    const field = (value: bigint, side: number, place: number) =>
      BigInt[kinds[side] === "sext" ? "asIntN" : "asUintN"](width, value >> BigInt(width * place));
    return Array.from({ length: 32 / width }, (_, place) => field(a, 0, place) * field(b, 1, place)).reduce(
      (x, y) => x + y,
      a,
    );
  };
  const withBoth = (code: string) => `%a = add i32 %v, 0\n%b = add i32 %w, 0\n${code}`;
  const MEDIAN = `%c = xor i32 %a, 77\n%less = icmp slt i32 %a, %b
    %low = select i1 %less, i32 %a, i32 %b\n%high = select i1 %less, i32 %b, i32 %a
    %t = call i32 @llvm.smin(i32 %high, i32 %c)\n%r = call i32 @llvm.smax(i32 %low, i32 %t)`;
  const LOGIC =
    "%c = lshr i32 %a, 3\n%t = xor i32 %a, %b\n%u = or i32 %t, %c\n%n1 = xor i32 %u, -1\n%r = and i32 %n1, %b";

  it.each([
    ["V_DOT4_U32_U8", "gfx942", fields(8, ["zext", "zext"]), 1],
    ["V_DOT4_I32_IU8", "gfx1100", fields(8, ["sext", "zext"]), 1],
    ["V_DOT8_I32_I4", "gfx942", fields(4, ["sext", "sext"]), 1],
    ["V_DOT", "gfx942", fields(8, ["sext", "zext"]), 0],
    ["V_DOT", "gfx942", fields(8, ["zext", "zext"], 3), 0],
    ["V_MED3_I32", "gfx900", MEDIAN, 1],
    ["V_MED3", "gfx900", MEDIAN.replace("smin", "umin"), 0],
    ["V_BITOP3", "gfx950", LOGIC, 1],
    ["V_RCP", "gfx900", "%t = shl i32 4, %b\n%r = udiv i32 %a, %t", 0],
    ["V_RCP", "gfx900", "%t = shl i32 6, %b\n%r = udiv i32 %a, %t", 1],
  ])("uses %s on %s only where it fits: %#", (name, cpu, code, expected) => {
    expect(count(opcodesOf(withBoth(code), "i32", cpu), new RegExp(name))).toBe(expected);
  });

  const inLoop = (body: string, before = "") =>
    blocksOf(`${before}
      br label %loop
      loop:
      %i = phi i32 [ %first, %entry ], [ %next, %loop ]
      ${body}
      store volatile i32 %r, ${GLOBAL} %p
      %more = icmp slt i32 %next, %n
      br i1 %more, label %loop, label %end
      end:`)
      .filter((block) => block.includes("PHI"))
      .flat();

  it.each([
    [4, 0],
    [9, 1],
  ])("counts a product up, unless a shift by %i loses bits of the step", (by, expected) => {
    const body = `%row = lshr i32 %i, ${by}\n%r = mul i32 %row, %s\n%next = add nsw i32 %i, 256`;
    expect(count(inLoop(body, "%first = and i32 %v, 1023"), /^V_MUL/)).toBe(expected);
  });

  it.each([
    ["%s", 0],
    ["%v", 1],
  ])("keeps a counter scalar only if all lanes load the same start: %s", (place, expected) => {
    const before = `%at = inttoptr i32 ${place} to ptr addrspace(3)\n%first = load i32, ptr addrspace(3) %at`;
    expect(count(inLoop("%r = add i32 %w, 0\n%next = add i32 %i, 1", before), /^V_ADD/)).toBe(expected);
  });

  const signed = (bits: number, value: bigint) => BigInt.asIntN(bits, value);
  const low24 = (name: string) => `%${name}.up = shl i64 %${name}, 40\n%${name}24 = ashr i64 %${name}.up, 40`;
  const cases: [string, string, (a: bigint, b: bigint) => bigint][] = [
    ...[3n, 12n, 31n, 56n, 0x40000001n].map((factor): (typeof cases)[number] => [
      "i32",
      `%t = mul i32 %a, ${factor}\n%r = add i32 %t, %b`,
      (a, b) => a * factor + b,
    ]),
    ["i64", `${low24("a")}\n${low24("b")}\n%r = mul i64 %a24, %b24`, (a, b) => signed(24, a) * signed(24, b)],
    [
      "i64",
      "%t = trunc i64 %a to i32\n%u = sext i32 %t to i64\n%r = shl i64 %u, 7",
      (a) => signed(32, a) << 7n,
    ],
    ...[4, 8, 16].flatMap((width) =>
      ["zext zext", "sext sext", "zext sext"].map((kinds): (typeof cases)[number] => [
        "i32",
        fields(width, kinds.split(" ")),
        dot(width, kinds.split(" ")),
      ]),
    ),
    [
      "i32",
      MEDIAN,
      (a, b) => [a, b, a ^ 77n].map((each) => signed(32, each)).sort((x, y) => Number(x - y))[1],
    ],
    ["i32", LOGIC, (a, b) => ~((a ^ b) | (a >> 3n)) & b],
    ["i32", "%t = xor i32 %b, -1\n%r = xor i32 %a, %t", (a, b) => a ^ ~b],
    ["i32", "%r = call i32 @llvm.abs(i32 %a, i1 false)", (a) => (signed(32, a) < 0n ? -a : a)],
    [
      "i32",
      "%c = icmp ult i32 %a, %b\n%t = select i1 %c, i32 3, i32 9\n%r = sub i32 100, %t",
      (a, b) => (a < b ? 97n : 91n),
    ],
    [
      "i64",
      "%c = icmp ult i64 %a, %b\n%t = select i1 %c, i64 -3, i64 9\n%r = sdiv i64 100, %t",
      (a, b) => (a < b ? -33n : 11n),
    ],
    [
      "i64",
      "%n = and i64 %b, 31\n%t = shl i64 4096, %n\n%r = udiv i64 %a, %t",
      (a, b) => a / (4096n << (b & 31n)),
    ],
    ["i32", "%n = and i32 %b, 15\n%t = shl i32 8, %n\n%r = urem i32 %a, %t", (a, b) => a % (8n << (b & 15n))],
    [
      "i32",
      `%first = and i32 %a, 1023\nbr label %loop\nloop:
      %k = phi i32 [ %first, %0 ], [ %next, %loop ]\n%sum = phi i32 [ 0, %0 ], [ %r, %loop ]
      %row = lshr i32 %k, 4\n%t = mul i32 %row, %b\n%u = sub i32 %a, %t\n%r = xor i32 %sum, %u
      %next = add nsw i32 %k, 256\n%more = icmp slt i32 %next, 1500\nbr i1 %more, label %loop, label %end\nend:`,
      (a, b) => {
        let sum = 0n;
        for (let i = a & 1023n; i < 1500n; i += 256n) sum ^= a - (i >> 4n) * b;
        return sum;
      },
    ],
    ...[0, 12, 26].flatMap((by): typeof cases => {
      const operands = `%t = ashr i32 %a, 12\n%u = ashr i32 %b, ${by}\n%d = or i32 %u, 1\n%p = and i32 %a, 1048575`;
      const divisor = (b: bigint) => (signed(32, b) >> BigInt(by)) | 1n;
      return [
        ["i32", `${operands}\n%r = sdiv i32 %t, %d`, (a, b) => (signed(32, a) >> 12n) / divisor(b)],
        [
          "i32",
          `${operands}\n%r = urem i32 %p, %d`,
          (a, b) => (a & 1048575n) % BigInt.asUintN(32, divisor(b)),
        ],
      ];
    }),
    ...["sdiv", "srem"].map((op): (typeof cases)[number] => [
      "i64",
      `%t = ashr i64 %a, 32\n%u = ashr i64 %b, 32\n%d = or i64 %u, 1\n%r = ${op} i64 %t, %d`,
      (a, b) => {
        const [t, d] = [signed(64, a) >> 32n, (signed(64, b) >> 32n) | 1n];
        return op === "sdiv" ? t / d : t % d;
      },
    ]),
    [
      "i32",
      "%n = and i32 %b, 31\n%t = lshr i32 %a, %n\n%r = and i32 %t, 63",
      (a, b) => (a >> (b & 31n)) & 63n,
    ],
    ["i32", "%t = sdiv i32 %a, 2\n%r = shl i32 %t, 1", (a) => (signed(32, a) / 2n) * 2n],
    [
      "i64",
      "%c = trunc i64 %a to i1\n%t = select i1 %c, i64 -4, i64 23\n%r = udiv i64 120, %t",
      (a) => (a & 1n ? 0n : 5n),
    ],
    [
      "i32",
      `%x = trunc i32 %a to i8\n%y = trunc i32 %b to i8\n%c = icmp sgt i8 %x, %y
      %t = select i1 %c, i8 %y, i8 %x\n%r = zext i8 %t to i32`,
      (a, b) => (signed(8, a) > signed(8, b) ? b : a) & 255n,
    ],
    ["i32", "%t = and i32 %a, 8191\n%r = udiv i32 %t, 7", (a) => (a & 8191n) / 7n],
    ["i32", "%t = and i32 %a, 1048575\n%r = urem i32 %t, 1000", (a) => (a & 1048575n) % 1000n],
    ["i32", "%t = and i32 %a, 4088\n%r = lshr i32 %t, 5", (a) => (a & 4088n) >> 5n],
  ];

  it.each(cases)("is exact in %s: %#", (type, code, expected) => {
    const bits = Number(type.slice(1));
    const random = new Random(code.length);
    const some = () => BigInt.asUintN(bits, random.anyMagnitude(bits) * (random.below(2) ? 1n : -1n));
    const pairs = Array.from({ length: 48 }, () => [some(), some()] as const);
    pairs.push([1n << BigInt(bits - 1), BigInt.asUintN(bits, -1n)]);
    const wanted = pairs.map(([a, b]) => BigInt.asUintN(bits, expected(a, b)));
    for (const cpu of ["gfx950", code.length % 2 ? "gfx900" : "gfx1200"])
      expect(evaluate(cpu, { type, code }, pairs)).toEqual([wanted, wanted]);
  });
});

describe("a comparison of a high half with a constant", () => {
  const PREDICATES = ["ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];

  it.each(PREDICATES)("is right on both sides of the bound: %s", (predicate) => {
    const text = `target triple = "amdgcn-amd-amdhsa"
      define amdgpu_kernel void @f(${GLOBAL} %out) {
        %id = call i32 @llvm.amdgcn.workitem.id.x()
        %own = getelementptr i32, ${GLOBAL} %out, i32 %id
        %x = load i32, ${GLOBAL} %own
        %high = lshr i32 %x, 16
        %c = icmp ${predicate} i32 %high, 36864
        %r = zext i1 %c to i32
        store i32 %r, ${GLOBAL} %own
        ret void
      }`;
    const values = [0, 0x8fffffff, 0x90000000, 0x9000ffff, 0x90010000, 0xffffffff];
    const lanes = Uint32Array.from(values);
    const code = loadCodeObject(compile(text, { cpu: "gfx1100" }).codeObject());
    code.launch("f", { grid: 1, block: values.length, arguments: [lanes] });
    const holds = (high: number) =>
      high === 36864 ? predicate[2] === "e" : high < 36864 === (predicate[1] === "l");
    expect([...lanes]).toEqual(values.map((each) => Number(holds(each >>> 16))));
  });

  it.each([
    ["ugt", 0],
    ["eq", 1],
  ])("needs no shift if it is an ordering: %s", (predicate, expected) => {
    const body = `%high = lshr i32 %v, 16\n%c = icmp ${predicate} i32 %high, 20\n%i = select i1 %c, i32 %w, i32 %s\n${storeAt("i")}`;
    expect(count(blocksOf(body).flat(), /^V_LSHRREV_B32/)).toBe(expected);
  });
});

it.each([
  ["undef", 0],
  ["%x", 2],
])("folds float arithmetic on an undefined value, and no other: %s", (value, expected) => {
  const body = `%x = sitofp i32 %v to float
    %scaled = fmul float ${value}, 3.0
    %least = call float @llvm.maxnum.f32(float %scaled, float 1.0)
    store float %least, ${GLOBAL} %p`;
  expect(count(blocksOf(body).flat(), /^V_(MUL|MAX)_F32/)).toBe(expected);
});
