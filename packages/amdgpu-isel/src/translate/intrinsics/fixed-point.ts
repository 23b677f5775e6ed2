/** Products and quotients of fixed-point numbers. They are exact at more than twice the width, and round down. */
import { DWORD } from "../../graph/operations.ts";
import type { Value } from "../context.ts";
import { choose } from "../integers.ts";
import { resize } from "../widths.ts";
import { elementwise, Integers } from "./integers.ts";
import { immediateOf, misuse, row, rows, type Intrinsic, type IntrinsicTable } from "./rows.ts";

const NAMES = ["smul", "umul", "sdiv", "udiv"];

function flooredQuotient(wide: Integers, left: Value, right: Value): Value {
  const { context } = wide;
  const quotient = wide.op("sdiv", left, right);
  const wasRoundedUp = context.build.op("and", "bool", [
    wide.test("ne", wide.op("mul", quotient, right), left),
    wide.test("slt", wide.op("xor", left, right), wide.of(0)),
  ]);
  return choose(context, wasRoundedUp, wide.op("sub", quotient, wide.of(1)), quotient);
}

function fixedPoint(name: string, saturates: boolean): Intrinsic {
  const signed = name.startsWith("s");
  const lower = elementwise(2, ({ context, bits }, elements, call) => {
    const scale = immediateOf(context, call, 2);
    if (scale < 0 || scale > bits) throw misuse(context, call);
    const wide = new Integers(context, Math.max(DWORD, 2 * bits + Number(name === "sdiv")));
    const [left, right] = elements.map((value) => resize(context.build, value, bits, wide.bits, signed));
    let result: Value;
    if (name.endsWith("mul"))
      result = wide.op(signed ? "ashr" : "lshr", wide.op("mul", left, right), wide.of(scale));
    else {
      const scaled = wide.op("shl", left, wide.of(scale));
      result = signed ? flooredQuotient(wide, scaled, right) : wide.op("udiv", scaled, right);
    }
    if (saturates) {
      const end = 2n ** BigInt(bits - Number(signed));
      result = wide.op(signed ? "smin" : "umin", result, wide.of(end - 1n));
      if (signed) result = wide.op("smax", result, wide.of(-end));
    }
    return resize(context.build, result, wide.bits, bits, false);
  });
  return row("I:II#", lower);
}

export const fixedPointIntrinsics = (): IntrinsicTable => ({
  ...rows(NAMES, (name) => fixedPoint(name, false), "", ".fix"),
  ...rows(NAMES, (name) => fixedPoint(name, true), "", ".fix.sat"),
});
