/** Intrinsics that only tell an optimizer something, or ask it. None gives an instruction. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Context, Value } from "../context.ts";
import { integerOf } from "../integers.ts";
import { immediateOf, row, rows, type IntrinsicTable } from "./rows.ts";

const ignored = row("*:…", (context, { type }) => context.undefined(type));

const firstArgument = row("T:T…", (context, { operands }) => context.value(operands[0]));

function startLifetime(context: Context, call: IrInstruction): Value {
  const derivation = context.provenance.of(call.operands[call.operands.length - 2]);
  const size = call.operands.length > 2 ? call.operands[0] : undefined;
  const cells =
    derivation?.offset === 0 && derivation.stride === 0 ? context.promoted.get(derivation.root) : undefined;
  if (cells && (size?.kind !== "number" || size.bits >= cells.size)) cells.forget();
  return [];
}

/** Nothing is known of an object's size: that is 0 for a lower bound, and -1 for an upper one. */
function objectSize(context: Context, call: IrInstruction): Value {
  return integerOf(context, context.elementBits(call.type), immediateOf(context, call, 1) === 0 ? -1n : 0n);
}

export const hintIntrinsics = (): IntrinsicTable => ({
  ...rows(
    [
      "assume",
      "donothing",
      "sideeffect",
      "pseudoprobe",
      "fake.use",
      "codeview.annotation",
      "xray.customevent",
      "xray.typedevent",
      "prefetch",
      "var.annotation",
      "lifetime.end",
      "invariant.start",
      "invariant.end",
      "amdgcn.dead",
      "amdgcn.unreachable",
    ],
    () => ignored,
  ),
  ...rows(
    ["noalias.scope.decl", "convergence.entry", "convergence.anchor", "convergence.loop"],
    () => ignored,
    "experimental.",
  ),
  ...rows(
    [
      "expect",
      "expect.with.probability",
      "ssa.copy",
      "annotation",
      "ptr.annotation",
      "launder.invariant.group",
      "strip.invariant.group",
    ],
    () => firstArgument,
  ),
  "is.constant": row("b:*", (context, { operands }) => [
    context.build.boolean(operands[0].kind === "number"),
  ]),
  objectsize: row("n:p#…", objectSize),
  "lifetime.start": row("v:t…", startLifetime),
});
