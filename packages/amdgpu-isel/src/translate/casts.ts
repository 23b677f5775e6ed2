/** Conversions between types, but for those between address spaces. */
import { IrFlag } from "@wavesmith/llvm-ir";
import { fatPointerFromBits, isFatPointer, splitFatPointer } from "../abi/fat-pointers.ts";
import { convertFloat, floatToInteger, integerToFloat, type AnyFloat } from "../expand/conversions.ts";
import type { Node } from "../graph/node.ts";
import { BOOL, DWORD } from "../graph/operations.ts";
import { fromBits, toBits } from "./bits.ts";
import type { Computation, Context, Value } from "./context.ts";
import { formatOf } from "./floats.ts";
import { byteMasks } from "./packed-vectors.ts";
import { filled, resize, roomFor, wordsOf } from "./widths.ts";

export function convert(context: Context, { opcode, operands, type, flags }: Computation): Value {
  const { build } = context;
  const [source] = operands;
  const from = context.elementBits(source.type);
  const to = context.elementBits(type);
  const nodes = context.value(source);
  if (opcode === "bitcast")
    return from === to
      ? nodes
      : fromBits(build, toBits(build, nodes, context.field(source.type)), context.field(type));
  if (opcode === "inttoptr" && isFatPointer(type))
    return context.mapElements(operands, (words) => [
      fatPointerFromBits(
        build,
        resize(build, words, from, to, false).flatMap((word) => build.dwordsOf(word)),
      ),
    ]);
  if (opcode === "ptrtoaddr" && isFatPointer(source.type))
    return nodes.map((pointer) => splitFatPointer(build, pointer)[1]);
  const masks = opcode === "sext" ? byteMasks(context, source, type) : undefined;
  if (masks) return masks;
  const convertOne = (words: Value): Value => {
    switch (opcode) {
      case "fptrunc":
      case "fpext":
        return [convertFloat(context.build, formatOf(source.type), formatOf(type), words[0])];
      case "fptosi":
      case "fptoui":
        return toInteger(context, formatOf(source.type), words[0], to, opcode === "fptosi");
      case "sitofp":
      case "uitofp":
        return [toFloat(context, formatOf(type), words, from, opcode === "sitofp")];
      case "inttoptr":
        return [build.pack(resize(build, words, from, to, false))];
      case "trunc":
        // Nothing is cut off, so there is no need to mask.
        return to === BOOL && from === DWORD && flags & IrFlag.nuw
          ? [build.int("ne", words[0], 0)]
          : resize(build, words, from, to, false);
      default:
        return resize(build, wordsOf(build, words), from, to, opcode === "sext");
    }
  };
  return type.kind === "vector" ? context.mapElements(operands, convertOne) : convertOne(nodes);
}

export function toInteger(
  context: Context,
  format: AnyFloat,
  node: Node,
  bits: number,
  signed: boolean,
): Value {
  const room = roomFor(bits);
  return resize(context.build, floatToInteger(context.build, format, node, room, signed), room, bits, signed);
}

function toFloat(context: Context, format: AnyFloat, words: Value, bits: number, signed: boolean): Node {
  const { build } = context;
  if (bits !== BOOL || format === "bf16")
    return integerToFloat(build, format, filled(build, words, bits, signed), signed);
  return build.select(words[0], build.float(format, signed ? -1 : 1), build.float(format, 0));
}
