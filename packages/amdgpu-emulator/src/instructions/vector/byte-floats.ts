/** Conversions and dot products of 8-bit floats, whose formats depend on the CPU. */
import { type ByteFloat, byteFloats } from "../../numbers/byte-floats.ts";
import { floatToBits } from "../../numbers/floats.ts";
import { addToOdd } from "../../numbers/fused.ts";
import type { Builder } from "../behaviour.ts";
import { convert, type Operation } from "../operation.ts";
import { applying } from "./lanewise.ts";

const NAME = /^V_(CVT_F32|CVT_PK_F32|CVT_PK|DOT4_F32)_(FP8|BF8)(?:_(FP8|BF8)|_F32|_OP_SEL)?$/;

function dot(first: ByteFloat, second: ByteFloat): Operation {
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

export const byteFloat: Builder = (instruction, context) => {
  const match = NAME.exec(instruction.operation);
  if (!match) return undefined;
  const formats = byteFloats(context.code.behaviour.byteFloats);
  const format = formats[match[2]];
  const { decode, encode } = format;
  const shift = 8 * (instruction.fields.byte_sel ?? 0);
  const operations: Record<string, Operation> = {
    CVT_F32: convert("b32", "f32", (a) => decode(a >> shift)),
    CVT_PK_F32: {
      ...convert("b32", "b64", (a) => floatToBits(decode(a))),
      high: (a) => floatToBits(decode(a >> 8)),
    },
    CVT_PK: {
      sources: ["f32", "f32"],
      result: "u16",
      value: (a, b) => encode(a) | (encode(b) << 8),
      keepsOtherHalf: true,
    },
    DOT4_F32: dot(format, formats[match.at(3) ?? match[2]]),
  };
  return applying(instruction, operations[match[1]], context);
};
