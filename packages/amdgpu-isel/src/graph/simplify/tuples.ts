/** Rules for packing values into tuples and taking them apart. */
import { allConstant } from "../match.ts";
import type { Node } from "../node.ts";
import { DWORD, QWORD } from "../operations.ts";
import type { ValueBuilder } from "../value-builder.ts";

export function simplifyTuple(build: ValueBuilder, node: Node): Node | undefined {
  switch (node.op) {
    case "pack":
      return simplifyPack(build, node);
    case "part":
      return simplifyPart(build, node);
    case "extract":
    case "insert":
      return node.inputs[1].op === "constant" ? withConstantIndex(build, node) : undefined;
    default:
      return undefined;
  }
}

function simplifyPack(build: ValueBuilder, node: Node): Node | undefined {
  const { inputs } = node;
  const first = inputs[0];
  if (node.bits === QWORD && allConstant(node)) return build.constant64(first.value, inputs[1].value);
  if (first.op === "undefined")
    return inputs.every((each) => each === first) ? build.undefined(node.bits) : undefined;
  if (first.op !== "part") return undefined;
  const whole = first.inputs[0];
  const isRun = inputs.every(
    (each, place) => each.op === "part" && each.inputs[0] === whole && each.value === first.value + place,
  );
  return isRun ? build.part(whole, first.value, inputs.length) : undefined;
}

function simplifyPart(build: ValueBuilder, node: Node): Node | undefined {
  const whole = node.inputs[0];
  const dwords = node.bits / DWORD;
  switch (whole.op) {
    case "undefined":
      return build.undefined(node.bits);
    case "part":
      return build.part(whole.inputs[0], whole.value + node.value, dwords);
    case "pack":
    case "constant":
      return build.pack(whole.inputs.slice(node.value, node.value + dwords));
    case "fneg":
    case "fabs":
      return whole.type === "f64" && node.value === 0 ? build.part(whole.inputs[0], 0) : undefined;
    default:
      return node.zeros === -1 && dwords === 1 ? build.constant(0) : undefined;
  }
}

function withConstantIndex(build: ValueBuilder, { op, inputs }: Node): Node {
  const [tuple, { value: index }] = inputs;
  const length = tuple.bits / DWORD;
  // An index past the end gives no undefined node, as the result may have been frozen.
  if (op === "extract") return build.part(tuple, Math.min(index >>> 0, length - 1));
  return build.pack(
    Array.from({ length }, (_, dword) => (dword === index ? inputs[2] : build.part(tuple, dword))),
  );
}
