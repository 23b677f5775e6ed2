/** Sends each operation that only computes a value to the file that knows it. */
import { convert } from "./casts.ts";
import type { Computation, Context, Value } from "./context.ts";
import { compareFloats, floatArithmetic } from "./floats.ts";
import { compareIntegers, integerArithmetic } from "./integers.ts";
import { castAddress, elementPointer } from "./memory/addresses.ts";
import {
  extractElement,
  extractMember,
  freeze,
  insertElement,
  insertMember,
  select,
  shuffle,
} from "./vectors.ts";

type Translator = (context: Context, computation: Computation) => Value;

function all(opcodes: string, translator: Translator): [string, Translator][] {
  return opcodes.split(" ").map((opcode) => [opcode, translator]);
}

export const TRANSLATORS: ReadonlyMap<string, Translator> = new Map<string, Translator>([
  ...all("add sub mul udiv sdiv urem srem shl lshr ashr and or xor", integerArithmetic),
  ...all("fadd fsub fmul fdiv frem fneg", floatArithmetic),
  ...all(
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast",
    convert,
  ),
  ["icmp", compareIntegers],
  ["fcmp", compareFloats],
  ["addrspacecast", castAddress],
  ["getelementptr", elementPointer],
  ["select", select],
  ["freeze", freeze],
  ["extractelement", extractElement],
  ["insertelement", insertElement],
  ["shufflevector", shuffle],
  ["extractvalue", extractMember],
  ["insertvalue", insertMember],
]);

/** `undefined` if the operation does more than compute a value. */
export function compute(context: Context, computation: Computation): Value | undefined {
  return TRANSLATORS.get(computation.opcode)?.(context, computation);
}
