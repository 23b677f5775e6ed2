/** The table of intrinsics, and the way from a call to its row. */
import { didYouMean } from "@wavesmith/diagnostics";
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Context, Value } from "../context.ts";
import { calleeName } from "../operands.ts";
import { atomicIntrinsics } from "./atomics.ts";
import { bitIntrinsics } from "./bits.ts";
import { bufferIntrinsic } from "./buffers.ts";
import { constrainedIntrinsic } from "./constrained.ts";
import { fixedPointIntrinsics } from "./fixed-point.ts";
import { floatConversionIntrinsics } from "./float-conversions.ts";
import { floatEnvironmentIntrinsics } from "./float-environment.ts";
import { floatIntrinsics } from "./floats.ts";
import { genericIntrinsics } from "./generic.ts";
import { hintIntrinsics } from "./hints.ts";
import { imageIntrinsic } from "./images.ts";
import { inputIntrinsics } from "./inputs.ts";
import { instructionIntrinsics } from "./instructions.ts";
import { integerIntrinsics } from "./integers.ts";
import { laneIntrinsics } from "./lanes.ts";
import { maskedIntrinsics } from "./masked.ts";
import { matrixIntrinsic } from "./matrices.ts";
import { matrixLoadIntrinsics } from "./matrix-loads.ts";
import { messageIntrinsics } from "./messages.ts";
import { currentCall, currentName } from "./older-spellings.ts";
import { pointerIntrinsics } from "./pointers.ts";
import { predicatedIntrinsic } from "./predicated.ts";
import { reasonToRefuse } from "./refusals.ts";
import { matches, misuse, type Intrinsic, type IntrinsicTable } from "./rows.ts";
import { smallFloatIntrinsics } from "./small-floats.ts";
import { synchronizationIntrinsics } from "./synchronization.ts";
import { variadicIntrinsics } from "./variadics.ts";
import { vectorLoopIntrinsics } from "./vector-loops.ts";
import { vectorIntrinsics } from "./vectors.ts";
import { waveControlIntrinsics } from "./wave-control.ts";
import { waveReductionIntrinsics } from "./wave-reductions.ts";
import { wholeWaveIntrinsics } from "./whole-wave.ts";

/** Their rows only compute a value from their operands. */
const PURE_TABLES = [
  floatIntrinsics,
  floatConversionIntrinsics,
  integerIntrinsics,
  fixedPointIntrinsics,
  bitIntrinsics,
  laneIntrinsics,
  instructionIntrinsics,
  smallFloatIntrinsics,
];
const TABLES = [
  variadicIntrinsics,
  hintIntrinsics,
  inputIntrinsics,
  pointerIntrinsics,
  messageIntrinsics,
  ...PURE_TABLES,
  vectorIntrinsics,
  (): IntrinsicTable => vectorLoopIntrinsics(rowOf),
  genericIntrinsics,
  maskedIntrinsics,
  atomicIntrinsics,
  matrixLoadIntrinsics,
  waveReductionIntrinsics,
  (): IntrinsicTable => wholeWaveIntrinsics(pureCall),
  waveControlIntrinsics,
  synchronizationIntrinsics,
  floatEnvironmentIntrinsics,
];
/** Intrinsics whose names follow a pattern. Each gives the row for a name, if the name is one of its own. */
const FAMILIES = [imageIntrinsic, bufferIntrinsic, matrixIntrinsic];
/** The last of the types that an overloaded intrinsic's name ends with. Older IR runs a structure's types together. */
const TYPE_SUFFIX =
  /\.(?:(?:v\d+)?(?:[if]|bf)\d+(?:i32)?|(?:v\d+)?p\d+\w*|sl?_\w+|(?:v\d+)?(?:half|b?float|double)|ptr)$/;

let table: Map<string, Intrinsic> | undefined;
let pureRows: Set<Intrinsic | undefined> | undefined;
const byFullName = new Map<string, Intrinsic>();

export function allRows(): Map<string, Intrinsic> {
  return (table ??= new Map(TABLES.flatMap((make) => Object.entries(make()))));
}

function rowOf(name: string): Intrinsic | undefined {
  return allRows().get(name);
}

export function lookUp(name: string): Intrinsic | undefined {
  for (let stem = name, longer = ""; stem !== longer; longer = stem, stem = stem.replace(TYPE_SUFFIX, "")) {
    let intrinsic = rowOf(stem) ?? constrainedIntrinsic(stem, rowOf) ?? predicatedIntrinsic(stem, rowOf);
    for (const family of FAMILIES) intrinsic ??= family(stem);
    if (intrinsic) return intrinsic;
  }
  return undefined;
}

/** The translation of a call that only computes a value from its operands, in one lane or across lanes. */
function pureCall(call: IrInstruction): ((context: Context) => Value) | undefined {
  const name = call.opcode === "call" ? calleeName(call) : "";
  pureRows ??= new Set(PURE_TABLES.flatMap((make) => Object.keys(make())).map((each) => allRows().get(each)));
  const intrinsic = byFullName.get(name);
  return intrinsic && pureRows.has(intrinsic)
    ? (context): Value => translateIntrinsic(context, call, name)
    : undefined;
}

export function translateIntrinsic(context: Context, call: IrInstruction, name: string): Value {
  const intrinsic = byFullName.get(name) ?? lookUp(currentName(name.slice("llvm.".length)));
  if (!intrinsic) {
    const reason = reasonToRefuse(name.slice("llvm.".length));
    if (reason) throw context.unsupported(`the intrinsic @${name}: ${reason}`);
    const hint = didYouMean(
      name.replace(TYPE_SUFFIX, ""),
      Array.from(allRows().keys(), (each) => `llvm.${each}`),
    );
    throw context.unsupported(`the intrinsic @${name}`, hint);
  }
  byFullName.set(name, intrinsic);
  const current = currentCall(call, name);
  if (!matches(current, intrinsic.signature)) throw misuse(context, call);
  return intrinsic.lower(context, current);
}
