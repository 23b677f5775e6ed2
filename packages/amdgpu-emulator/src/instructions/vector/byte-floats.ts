/** Conversions and dot products of 8-bit floats, whose formats depend on the CPU. */
import { Mode } from "../../machine/wave.ts";
import { floatToBits } from "../../numbers/floats.ts";
import { addToOdd } from "../../numbers/fused.ts";
import { type SmallFloat, smallFloats, withinRange } from "../../numbers/small-floats.ts";
import type { Builder } from "../behaviour.ts";
import { convert, type Operation } from "../operation.ts";
import { applying } from "./lanewise.ts";

const NAME = /^V_(CVT_F32|CVT_PK_F32|CVT_PK|DOT4_F32)_(FP8|BF8)(?:_(FP8|BF8)|_F32|_OP_SEL)?$/;

function dot(first: SmallFloat, second: SmallFloat): Operation {
  return {
    sources: ["b32", "b32", "f32"],
    result: "f32",
    value(a, b, c) {
      let sum = 0;
      for (let at = 0; at < 32; at += 8) sum += first.decode(a >> at) * second.decode(b >> at);
      return addToOdd(sum, c);
    },
  };
}

function packing(encode: SmallFloat["encode"]): Operation {
  return {
    sources: ["f32", "f32"],
    result: "u16",
    value: (a, b) => encode(a) | (encode(b) << 8),
    keepsOtherHalf: true,
  };
}

export const byteFloat: Builder = (instruction, context) => {
  const match = NAME.exec(instruction.operation);
  if (!match) return undefined;
  const formats = smallFloats(context.code.behaviour.byteFloats);
  const format = formats[match[2]];
  const { decode, encode } = format;
  const shift = 8 * (instruction.fields.byte_sel ?? 0);
  const operations: Record<string, Operation> = {
    CVT_F32: convert("b32", "f32", (a) => decode(a >> shift)),
    CVT_PK_F32: {
      ...convert("b32", "b64", (a) => floatToBits(decode(a))),
      high: (a) => floatToBits(decode(a >> 8)),
    },
    CVT_PK: packing(encode),
    DOT4_F32: dot(format, formats[match.at(3) ?? match[2]]),
  };
  const usual = applying(instruction, operations[match[1]], context);
  if (match[1] !== "CVT_PK") return usual;
  const saturating = applying(
    instruction,
    packing((value) => encode(withinRange(value, format))),
    context,
  );
  return (wave) => {
    ((wave.mode >> Mode.Saturates) & 1 ? saturating : usual)(wave);
  };
};
