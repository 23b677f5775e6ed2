/**
 * Sines and cosines of floats, to within two steps for every argument.
 *
 * The argument's magnitude is split into whole quarter turns and a rest of at most an eighth of a turn. The rest keeps
 * 24 good bits however close the argument is to a quarter turn. Taylor's series then gives its sine and its cosine, and
 * the count of quarters picks one and its sign. The hardware's instructions will not do: they take turns, and
 * dividing by 2π loses those bits.
 */
import type { Builder } from "../graph/builder.ts";
import { floatBits } from "../graph/float-bits.ts";
import { floatRange, greatestMagnitude } from "../graph/float-ranges.ts";
import type { Block, Node } from "../graph/node.ts";
import { DWORD, QWORD } from "../graph/operations.ts";
import { SIGN_BITS } from "../graph/simplify/floats.ts";
import { either } from "../graph/structures.ts";
import { Floats } from "./float-builder.ts";
import { polynomial } from "./floats.ts";

type Reduced = readonly [quarters: Node, rest: Node];

const QUARTER = Math.PI / 2;
/** What the double `QUARTER` lacks of π/2. */
const QUARTER_TAIL = 6.123233995736766e-17;
/** From here on, three floats do not hold enough of π/2. */
const LARGE_ANGLE = 2 ** 17;
const [LARGE] = floatBits("f32", LARGE_ANGLE);
const [INFINITE] = floatBits("f32", Infinity);
const MANTISSA_BITS = 23;
/** The bits of 2/π, with the binary point in the middle of the first dword. */
const TWO_OVER_PI = [0xa2f9, 0x836e4e44, 0x1529fc27, 0x57d1f534, 0xddc0db62, 0x95993c43, 0x9041fe51];
/** For this exponent field, the table's first bit is the last that adds only whole turns. */
const FIRST_FIELD = 137;
const QUARTER_BITS = 2;
const PIECE_BITS = MANTISSA_BITS + 1;

/** The series from their second terms on, in the square of the angle. */
const SINE = [-1 / 6, 1 / 120, -1 / 5040, 1 / 362880];
const COSINE = [-1 / 2, 1 / 24, -1 / 720, 1 / 40320, -1 / 3628800];

/** Added to a float, it leaves the nearest whole number in the last bits. */
const WHOLE_NUMBERS = 1.5 * 2 ** MANTISSA_BITS;
/** The float below π. With a tail that is positive too, a zero keeps its sign. */
const HALF_TURN = Math.fround(Math.PI) - 2 ** -22;

/** Of a half that is given as a float, when rounding to nearest. One short series covers a whole half turn. */
export function shortSinusoid(build: Builder, name: "sin" | "cos", value: Node): Node {
  const floats = new Floats(build, "f32");
  const count =
    name === "sin"
      ? floats.op("fma", value, 1 / Math.PI, WHOLE_NUMBERS)
      : floats.op("fadd", floats.op("fma", value, 1 / Math.PI, 0.5), WHOLE_NUMBERS);
  const whole = floats.op("fadd", count, -WHOLE_NUMBERS);
  const halfTurns = name === "sin" ? whole : floats.op("fadd", whole, -0.5);
  const pieces = [HALF_TURN, Math.PI - HALF_TURN];
  const rest = pieces.reduce((left, piece) => floats.op("fma", halfTurns, -piece, left), value);
  const series = polynomial(build, floats.op("fmul", rest, rest), [1, ...SINE.slice(0, -1)]);
  return floats.op("fmul", build.int("xor", rest, build.int("shl", count, DWORD - 1)), series);
}

/** Of an f32. */
export function sinusoid(build: Builder, name: "sin" | "cos", value: Node): Node {
  const floats = new Floats(build, "f32");
  const [quarters, rest] = reduce(build, value, greatestMagnitude(floatRange(value)) < LARGE_ANGLE);
  const square = floats.op("fmul", rest, rest);
  const sine = floats.op("fma", floats.op("fmul", rest, square), polynomial(build, square, SINE), rest);
  const cosine = polynomial(build, square, [1, ...COSINE]);
  const phase = name === "sin" ? quarters : build.int("add", quarters, 1);
  const picked = build.select(build.int("eq", build.int("and", phase, 1), 0), sine, cosine);
  const halves = build.int("shl", phase, DWORD - QUARTER_BITS);
  const sign = name === "sin" ? build.int("xor", halves, value) : halves;
  return build.int("xor", picked, build.int("and", sign, SIGN_BITS.f32));
}

/** The angles that have been reduced on the way to a block, which a sine and a cosine then share. */
const reductions = new WeakMap<Block, Map<Node, Reduced>>();

function reduce(build: Builder, value: Node, isSmall: boolean): Reduced {
  const magnitude = build.int("and", value, ~SIGN_BITS.f32);
  if (isSmall) return reduceSmall(build, magnitude);
  const known = reductions.get(build.block) ?? new Map<Node, Reduced>();
  const earlier = known.get(value);
  if (earlier && !build.graph.changesModeOf("f32")) return earlier;
  reductions.delete(build.block);
  // An infinity or a NaN goes the short way, which makes a NaN of it.
  const [quarters, rest] = either(
    build,
    build.int("ult", build.int("sub", magnitude, LARGE), INFINITE - LARGE),
    () => reduceLarge(build, magnitude),
    () => reduceSmall(build, magnitude),
  );
  reductions.set(build.block, known.set(value, [quarters, rest]));
  return [quarters, rest];
}

/** Cody and Waite's way: the quarters are taken off in three pieces, of which the first leaves an exact rest. */
function reduceSmall(build: Builder, magnitude: Node): Reduced {
  const floats = new Floats(build, "f32");
  const quarters = floats.op("frint", floats.op("fmul", magnitude, 1 / QUARTER));
  const first = Math.fround(QUARTER);
  const second = Math.fround(QUARTER - first);
  const pieces = [first, second, QUARTER - first - second + QUARTER_TAIL];
  const rest = pieces.reduce((left, piece) => floats.op("fma", quarters, -piece, left), magnitude);
  return [floats.op("fptosi", quarters), rest];
}

/** Payne and Hanek's way: the mantissa times the 96 bits of 2/π that matter at its exponent, modulo a whole turn. */
function reduceLarge(build: Builder, magnitude: Node): Reduced {
  const mantissa = build.int("or", build.extend(magnitude, MANTISSA_BITS, false), 2 ** MANTISSA_BITS);
  const skipped = build.int("sub", build.int("lshr", magnitude, MANTISSA_BITS), FIRST_FIELD);
  let window = TWO_OVER_PI.map((dword) => build.constant(dword));
  for (const dwords of [2, 1]) {
    const isPast = build.int("ne", build.int("and", skipped, dwords * DWORD), 0);
    window = window.slice(dwords).map((dword, at) => build.select(isPast, dword, window[at]));
  }
  const [high, middle, low] = [0, 1, 2].map((at) =>
    build.op("funnelRight", "i32", [window[at], window[at + 1], build.not(skipped)]),
  );
  const product = build.op("mul", "i64", [build.widen(mantissa, false), build.pack([middle, high])]);
  const carried = build.widen(build.int("mulHighUnsigned", mantissa, low), false);
  const turn = build.op("add", "i64", [product, carried]);
  // Read as signed, the bits below the quarters are the distance from the nearest one.
  const fraction = build.op("shl", "i64", [turn, build.constant(QUARTER_BITS)]);
  const quarters = build.int(
    "add",
    build.int("lshr", build.part(turn, 1), DWORD - QUARTER_BITS),
    build.int("lshr", build.part(fraction, 1), DWORD - 1),
  );
  return [quarters, toRadians(build, fraction)];
}

/** Of a signed 64-bit fraction of a quarter turn. Its pieces are exact as floats, and their sum is kept in two. */
function toRadians(build: Builder, fraction: Node): Node {
  const floats = new Floats(build, "f32");
  const [low, high] = [build.part(fraction, 0), build.part(fraction, 1)];
  const top = floats.op("sitofp", build.int("ashr", high, DWORD - PIECE_BITS));
  const next = build.op("funnelRight", "i32", [high, low, build.constant(QWORD - 2 * PIECE_BITS)]);
  const middle = floats.op("uitofp", build.extend(next, PIECE_BITS, false));
  const bottom = floats.op("uitofp", build.extend(low, QWORD - 2 * PIECE_BITS, false));
  const sum = floats.op("fma", middle, 2 ** -PIECE_BITS, top);
  const lost = floats.op("fma", middle, 2 ** -PIECE_BITS, floats.subtract(top, sum));
  const tail = floats.op("fma", bottom, 2 ** (PIECE_BITS - QWORD), lost);
  const unit = QUARTER / 2 ** PIECE_BITS;
  const small = floats.op("fma", sum, unit - Math.fround(unit), floats.op("fmul", tail, unit));
  return floats.op("fma", sum, unit, small);
}
