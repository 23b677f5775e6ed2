/** Random kernels that load through sums and products in loops, with what each lane must read. */
export const LANES = 4;
export const ROUNDS = 3;
/** Each dword of the memory holds its own index. */
export const WORDS = 1 << 16;

type Below = (limit: number) => number;

/** Its bits for each round and lane. */
interface Value {
  readonly name: string;
  readonly bits: number;
  readonly at: readonly bigint[];
}

const POINTS = Array.from({ length: ROUNDS * LANES }, (_, point) => point);
const OPERATIONS = {
  add: (a: bigint, b: bigint) => a + b,
  sub: (a: bigint, b: bigint) => a - b,
  mul: (a: bigint, b: bigint) => a * b,
  shl: (a: bigint, b: bigint) => a << b,
};

/** Indices lie around the places where 32 bits wrap. A flag is given only where it holds, and each load gets a base that brings it back. */
export function addressProgram(below: Below) {
  const lines: string[] = [];
  const pick = <T>(list: readonly T[]) => list[below(list.length)];
  const near = () => BigInt(pick([0, 0, 0, 2 ** 31, 2 ** 31, 2 ** 32, 2 ** 30]) + below(41) - 20);
  let count = 0;
  const fixed = (name: string, bits: number, of: (lane: number) => bigint): Value => ({
    name,
    bits,
    at: POINTS.map((point) => BigInt.asUintN(bits, of(point % LANES))),
  });
  const constant = (bits: number, value: number) => fixed(String(value), bits, () => BigInt(value));
  const emit = (text: string, bits: number, at: bigint[]): Value => {
    const name = `%t${count++}`;
    lines.push(`${name} = ${text}`);
    return { name, bits, at: at.map((each) => BigInt.asUintN(bits, each)) };
  };
  const operate = (op: keyof typeof OPERATIONS, a: Value, b: Value) => {
    const { bits } = a;
    const holds = (read: (bits: number, value: bigint) => bigint) =>
      below(6) > 0 &&
      POINTS.map((point) => OPERATIONS[op](read(bits, a.at[point]), read(bits, b.at[point]))).every(
        (exact) => read(bits, exact) === exact,
      );
    const flags = `${holds((n, x) => BigInt.asUintN(n, x)) ? "nuw " : ""}${holds((n, x) => BigInt.asIntN(n, x)) ? "nsw " : ""}`;
    const at = POINTS.map((point) => OPERATIONS[op](a.at[point], b.at[point]));
    return emit(`${op} ${flags}i${bits} ${a.name}, ${b.name}`, bits, at);
  };
  const widen = (value: Value, signed = below(3) > 0) =>
    value.bits === 64
      ? value
      : emit(
          `${signed ? "sext" : "zext"} i32 ${value.name} to i64`,
          64,
          value.at.map((each) => (signed ? BigInt.asIntN(32, each) : each)),
        );

  const scalars = [near(), near(), BigInt(below(9) - 3), BigInt(below(9))];
  const start = near();
  const vector = Array.from({ length: LANES }, (_, lane) => start + BigInt(lane));
  const uniform = scalars.map((value, place) => fixed(`%s${place}`, 32, () => value));
  const id = fixed("%id", 32, BigInt);
  const small = [uniform[2], uniform[3], constant(32, 1 + below(5))];
  const invariant = [id, id, fixed("%v", 32, (lane) => vector[lane]), ...uniform];
  const sums = new Array<bigint>(LANES).fill(0n);
  let sum = "0";

  const grow = (pool: Value[]) => {
    const left = pool[pool.length - 1 - below(below(2) ? 3 : pool.length)];
    const op = pick(["add", "add", "add", "sub", "mul", "shl"] as const);
    const right =
      op === "shl" ? constant(left.bits, 1 + below(2)) : pick(op === "mul" || below(2) ? small : pool);
    const isWide = left.bits === 64 || right.bits === 64 || (op !== "shl" && below(6) === 0);
    pool.push(isWide ? operate(op, widen(left), widen(right)) : operate(op, left, right));
  };
  const load = (index: Value, rounds: number) => {
    const wide = widen(index);
    const places = wide.at.slice(0, rounds * LANES).map((each) => BigInt.asIntN(64, each));
    const shift = places[0] > -WORDS / 4 && places[0] < WORDS / 4 ? 0n : places[0];
    const words = places.map((each) => each - shift + BigInt(WORDS / 2));
    if (words.some((word) => word < 0n || word >= WORDS)) return;
    const base = emit(`getelementptr i32, ptr addrspace(1) %middle, i64 ${-shift}`, 64, []);
    const address = emit(`getelementptr i32, ptr addrspace(1) ${base.name}, i64 ${wide.name}`, 64, []);
    const word = emit(`load volatile i32, ptr addrspace(1) ${address.name}`, 32, []);
    sum = emit(`add i32 ${sum}, ${word.name}`, 32, []).name;
    words.forEach((each, point) => (sums[point % LANES] += each));
  };
  const body = (pool: Value[], rounds: number) => {
    for (let left = 3 + below(8); left > 0; left--) {
      grow(pool);
      if (below(3) > 0) load(pool[pool.length - 1], rounds);
    }
  };
  const loop = (from: string, label: string) => {
    const counters = [0, 1].map((place) => {
      const [first, step] = [pick(invariant), pick([...small, id])];
      const by = first.bits === 64 ? widen(step) : step;
      const at = POINTS.map((point) => first.at[point] + BigInt(Math.floor(point / LANES)) * by.at[point]);
      return {
        first,
        by,
        value: {
          name: `%${label}${place}`,
          bits: first.bits,
          at: at.map((each) => BigInt.asUintN(first.bits, each)),
        },
      };
    });
    lines.push(`br label %${label}`, `${label}:`);
    const [top, before] = [lines.length, sum];
    sum = `%${label}.sum`;
    body([...invariant, ...counters.map(({ value }) => value)], ROUNDS);
    const phi = (name: string, bits: number, first: string, next: string) =>
      `${name} = phi i${bits} [ ${first}, %${from} ], [ ${next}, %${label} ]`;
    const phis = counters.map(({ first, by, value }) =>
      phi(value.name, value.bits, first.name, operate("add", value, by).name),
    );
    lines.splice(
      top,
      0,
      ...phis,
      phi(`%${label}.sum`, 32, before, sum),
      phi(`%${label}.round`, 32, "0", `%${label}.next`),
    );
    lines.push(
      `%${label}.next = add i32 %${label}.round, 1`,
      `%${label}.more = icmp ult i32 %${label}.next, %rounds`,
    );
    lines.push(`br i1 %${label}.more, label %${label}, label %${label}.end`, `${label}.end:`);
  };
  body(invariant, 1);
  loop("entry", "first");
  loop("first.end", "second");

  const text = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %memory, ptr addrspace(1) %lanes, i32 %rounds, i32 %s0, i32 %s1, i32 %s2, i32 %s3) {
entry:
%id = call i32 @llvm.amdgcn.workitem.id.x()
%middle = getelementptr i32, ptr addrspace(1) %memory, i64 ${WORDS / 2}
%own = getelementptr i32, ptr addrspace(1) %lanes, i32 %id
%v = load i32, ptr addrspace(1) %own
${lines.join("\n")}
store i32 ${sum}, ptr addrspace(1) %own
ret void
}`;
  const dwords = (values: readonly bigint[]) => values.map((each) => Number(BigInt.asUintN(32, each)));
  return { text, scalars: dwords(scalars), vector: dwords(vector), sums: dwords(sums) };
}
