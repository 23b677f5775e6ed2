/**
 * The `vp.*` intrinsics, which work on the elements that are in a mask and below a length. The other elements of a
 * result are poison, and no arithmetic traps, so only accesses, reductions and `merge` look at the two.
 */
import { scalarTypeOf, type IrInstruction, type IrValue } from "@wavesmith/llvm-ir";
import { BOOL } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { choose } from "../integers.ts";
import { argumentsOf } from "../operands.ts";
import { INSTRUCTION_ROWS, lowerAs, operandOf, textOf, type RowOf } from "./plain-operations.ts";
import { checkLengths, misuse, row, type Intrinsic } from "./rows.ts";

const PREFIX = "vp.";
/** Those that have the name of a plain intrinsic. */
const ELEMENTWISE =
  /^(?:abs|[su](?:min|max|add\.sat|sub\.sat)|bitreverse|bswap|ct[lt]z|ctpop|fsh[lr]|fabs|copysign|fma|fmuladd|sqrt|m(?:in|ax)(?:num|imum)|ceil|floor|round|roundeven|roundtozero|rint|nearbyint|l?lrint|is\.fpclass)$/;
const REDUCTION = /^reduce\.(?:(f?add|f?mul|and|x?or|[su]m(?:in|ax))|f(min|max)(imum)?)$/;

/** For each element, whether it is worked on. */
function activeElements(context: Context, call: IrInstruction, mask: IrValue): Value {
  const { build } = context;
  const length = call.operands[call.operands.length - 2];
  if (mask.type.kind !== "vector" || context.elementBits(mask.type) !== BOOL) throw misuse(context, call);
  return context
    .value(mask)
    .map((isSet, index) =>
      build.select(build.int("ugt", context.node(length), index), isSet, build.boolean(false)),
    );
}

function elementwise(plain: Intrinsic): Intrinsic {
  return row("t:t…", (context, call) => {
    const values = argumentsOf(call)
      .slice(0, -2)
      .filter(({ kind }) => kind !== "metadata");
    return lowerAs(context, { ...call, predicate: textOf(call.operands.at(2)) }, plain, values);
  });
}

function reduction(step: Intrinsic | undefined): Intrinsic {
  return row("T:Ttji", (context, call) => {
    const { type } = call;
    const [start, vector, mask] = call.operands;
    checkLengths(context, call, vector.type, mask.type);
    if (scalarTypeOf(vector.type) !== type) throw misuse(context, call);
    const active = activeElements(context, call, mask);
    return context.elements(vector).reduce((total, element, index) => {
      const pair = [total, element].map((nodes) => operandOf(context, type, nodes));
      return choose(context, active[index], lowerAs(context, call, step, pair), total);
    }, context.value(start));
  });
}

function access(masked: Intrinsic | undefined, isStore: boolean): Intrinsic {
  return row(isStore ? "v:ttji" : "t:tji", (context, call) => {
    const values = argumentsOf(call).slice(0, -1);
    const mask = values[values.length - 1];
    const active = operandOf(context, mask.type, activeElements(context, call, mask));
    const rest: IrValue[] = isStore ? [] : [{ kind: "poison", type: call.type }];
    return lowerAs(context, call, masked, [...values.with(-1, active), ...rest]);
  });
}

/** Past the length, `merge` gives its second vector and `select` poison, so one rule serves both. */
const merge = row("T:jTTi", (context, call) => {
  const [mask, ifTrue, ifFalse] = call.operands;
  checkLengths(context, call, call.type, mask.type);
  const active = activeElements(context, call, mask);
  const others = context.elements(ifFalse);
  return context
    .elements(ifTrue)
    .flatMap((each, index) => choose(context, active[index], each, others[index]));
});

export function predicatedIntrinsic(name: string, rowOf: RowOf): Intrinsic | undefined {
  if (!name.startsWith(PREFIX)) return undefined;
  const operation = name.slice(PREFIX.length);
  if (operation === "merge" || operation === "select") return merge;
  if (operation === "load" || operation === "gather") return access(rowOf(`masked.${operation}`), false);
  if (operation === "store" || operation === "scatter") return access(rowOf(`masked.${operation}`), true);
  const reduced = REDUCTION.exec(operation);
  if (reduced) {
    const step = reduced.at(1) ?? reduced[2] + (reduced.at(3) ?? "num");
    return reduction(INSTRUCTION_ROWS.get(step) ?? rowOf(step));
  }
  const plain = ELEMENTWISE.test(operation)
    ? rowOf(operation.replace("roundtozero", "trunc"))
    : INSTRUCTION_ROWS.get(operation);
  return plain && elementwise(plain);
}
