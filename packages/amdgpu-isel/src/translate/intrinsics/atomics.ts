/** Atomic intrinsics on pointers. Nearly all are older spellings of an `atomicrmw`, and are translated as that. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import {
  IrFlag,
  type IrInstruction,
  type IrMetadataNode,
  type IrOrdering,
  type IrType,
} from "@wavesmith/llvm-ir";
import { HALF, QWORD_BYTES } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { ORDERING_NUMBERS, translateAtomicUpdate } from "../memory/atomics.ts";
import { accessOf, placeOf } from "../memory/places.ts";
import { argumentsOf, signedConstant } from "../operands.ts";
import { addressSpaceOf } from "../shapes.ts";
import { emit, misuse, row, rows, type Intrinsic, type IntrinsicTable } from "./rows.ts";

const EMPTY: IrMetadataNode = { kind: "node", id: undefined, tag: "", operands: [], fields: new Map() };
/** The intrinsics stood for the instruction, whatever the memory and the denormal mode. */
const PROMISES = new Map([
  ["amdgpu.no.fine.grained.memory", EMPTY],
  ["amdgpu.ignore.denormal.mode", EMPTY],
]);
const ORDERINGS: readonly IrOrdering[] = ["monotonic", "acquire", "release", "acq_rel"];
const ORDERING_PLACE = 2;
const VOLATILE_PLACE = 4;

/** Before LLVM had `bfloat`, a pair of them was written as integers. */
function floatTypeOf(context: Context, call: IrInstruction): IrType {
  const { type } = call;
  if (type.kind === "float" || (type.kind === "vector" && type.element.kind === "float")) return type;
  if (type.kind !== "vector" || type.text !== "<2 x i16>") throw misuse(context, call);
  return {
    ...type,
    text: "<2 x bfloat>",
    element: { kind: "float", format: "bfloat", bits: HALF, text: "bfloat" },
  };
}

function update(predicate: string): Intrinsic {
  const isFloat = predicate.startsWith("f");
  return row(isFloat ? "T:pT…" : "I:pI…", (context, call) => {
    const operands = argumentsOf(call);
    const numbers = operands.map((operand) => signedConstant(operand));
    const ordering =
      ORDERINGS.find((each) => ORDERING_NUMBERS[each] === numbers[ORDERING_PLACE]) ?? "seq_cst";
    if (!isFloat && call.type.kind !== "integer") throw misuse(context, call);
    return translateAtomicUpdate(context, {
      ...call,
      opcode: "atomicrmw",
      predicate,
      type: isFloat ? floatTypeOf(context, call) : call.type,
      operands: operands.slice(0, 2),
      flags: operands.length > VOLATILE_PLACE && numbers[VOLATILE_PLACE] !== 0 ? IrFlag.volatile : 0,
      atomicity: { ordering, failureOrdering: undefined, scope: "agent" },
      metadata: PROMISES,
    });
  });
}

function orderedAdd(context: Context, call: IrInstruction): Value {
  const [pointer, value] = call.operands;
  if (addressSpaceOf(pointer.type) !== AddressSpace.Global) throw misuse(context, call);
  const place = placeOf(context, pointer, QWORD_BYTES, ["volatile"]);
  const returns = 1;
  return [
    emit(
      context,
      call,
      "GLOBAL_ATOMIC_ORDERED_ADD_B64_RTN",
      [place.address, context.node(value), 0, returns],
      {
        access: accessOf(place, 0, QWORD_BYTES),
        divergence: "always",
      },
    ),
  ];
}

export const atomicIntrinsics = (): IntrinsicTable => ({
  ...rows(["fadd", "fmin", "fmax"], update, "amdgcn.ds."),
  ...rows(["fadd", "fmin", "fmax"], update, "amdgcn.global.atomic."),
  ...rows(["fadd", "fmin", "fmax"], update, "amdgcn.flat.atomic."),
  ...rows(["fmin", "fmax"], update, "amdgcn.global.atomic.", ".num"),
  ...rows(["fmin", "fmax"], update, "amdgcn.flat.atomic.", ".num"),
  "amdgcn.atomic.inc": update("uinc_wrap"),
  "amdgcn.atomic.dec": update("udec_wrap"),
  "amdgcn.atomic.cond.sub.u32": update("usub_cond"),
  "amdgcn.global.atomic.csub": update("usub_sat"),
  "amdgcn.global.atomic.ordered.add.b64": row("l:pl", orderedAdd),
});
