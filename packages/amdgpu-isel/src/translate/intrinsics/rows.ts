/** What a row of the table of intrinsics is, and the tools that rows share. */
import { perTargetAndKey, type AmdgpuOpcode } from "@wavesmith/amdgpu-machine";
import { scalarTypeOf, type IrInstruction, type IrType, type IrValue } from "@wavesmith/llvm-ir";
import type { Operand } from "@wavesmith/mir-core";
import { UNIT_BITS } from "@wavesmith/register-info";
import { Node, type MachineOptions } from "../../graph/node.ts";
import { cpuName, findOpcode, SIGNED, UNSIGNED } from "../../graph/opcodes.ts";
import { BOOL, DWORD } from "../../graph/operations.ts";
import { fromBits, toBits } from "../bits.ts";
import type { Context, Value } from "../context.ts";
import { argumentsOf, calleeName } from "../operands.ts";
import { lengthOf } from "../shapes.ts";

export type Lowering = (context: Context, call: IrInstruction) => Value;

export interface Intrinsic {
  /**
   * A letter for the result, a colon, and a letter for each argument, as `LETTERS` defines them. All capitals stand
   * for one and the same type, and `…` for any further arguments.
   */
  readonly signature: string;
  readonly lower: Lowering;
}

/** By name, without `llvm.` and without the types that follow. */
export type IntrinsicTable = Readonly<Record<string, Intrinsic>>;

export const ORDERED: MachineOptions = { effect: "clobbers", divergence: "never" };
/** Stays in its place, but does not keep loads from being taken as unchanged. */
export const KEPT: MachineOptions = { effect: "kept", divergence: "never" };

export function row(signature: string, lower: Lowering): Intrinsic {
  return { signature, lower };
}

/** One row for each of several names. */
export function rows<Name extends string>(
  names: readonly Name[],
  make: (name: Name) => Intrinsic,
  prefix = "",
  suffix = "",
): IntrinsicTable {
  return Object.fromEntries(names.map((name) => [prefix + name + suffix, make(name)]));
}

export const isPlain = (type: IrType): boolean =>
  ["integer", "float", "pointer"].includes(scalarTypeOf(type).kind);
const holds =
  (kind: string) =>
  (type: IrType): boolean =>
    scalarTypeOf(type).kind === kind;
const is =
  (text: string) =>
  (type: IrType): boolean =>
    type.text === text;

const LETTERS: Readonly<Record<string, (type: IrType) => boolean>> = {
  I: holds("integer"),
  F: holds("float"),
  T: isPlain,
  /** Integers, or floats, of a type of their own. */
  j: holds("integer"),
  g: holds("float"),
  t: isPlain,
  n: (type) => type.kind === "integer",
  /** An integer constant. */
  "#": (type) => type.kind === "integer",
  p: (type) => type.kind === "pointer",
  b: is("i1"),
  i: is("i32"),
  l: is("i64"),
  f: is("float"),
  v: is("void"),
  "*": () => true,
};

export function matches({ type, operands }: IrInstruction, signature: string): boolean {
  const first = "r:".length;
  const isOpen = signature.endsWith("…");
  const count = signature.length - first - Number(isOpen);
  if (isOpen ? operands.length - 1 < count : operands.length - 1 !== count) return false;
  let shared: IrType | undefined;
  for (let place = -1; place < count; place++) {
    const letter = signature[place < 0 ? 0 : first + place];
    const own = place < 0 ? type : operands[place].type;
    if (!LETTERS[letter](own) || (letter === "#" && operands[place].kind !== "number")) return false;
    if (letter >= "A" && letter <= "Z" && (shared ??= own) !== own) return false;
  }
  return true;
}

/** Not called invalid: LLVM takes many such calls, as older forms or because it leaves their operands unchecked. */
export function misuse(context: Context, call: IrInstruction): Error {
  return context.unsupported(`this call does not fit the intrinsic @${calleeName(call)}`);
}

export function lacking(context: Context, call: IrInstruction): Error {
  return context.unsupported(`@${calleeName(call)} on ${cpuName(context.target)}`);
}

/** Refuses vectors that differ in length. */
export function checkLengths(context: Context, call: IrInstruction, ...types: IrType[]): void {
  if (types.some((type) => lengthOf(type) !== lengthOf(types[0]))) throw misuse(context, call);
}

export function immediateOf(context: Context, call: IrInstruction, place: number): number {
  const value = argumentsOf(call).at(place);
  if (value?.kind !== "number") throw misuse(context, call);
  return Number(BigInt.asIntN(DWORD, value.bits));
}

export function dwordsOfValue(context: Context, value: IrValue): readonly Node[] {
  return toBits(context.build, context.value(value), context.field(value.type));
}

/** A value's bits as one node. */
export function packed(context: Context, value: IrValue): Node {
  return context.build.pack(dwordsOfValue(context, value));
}

function dwordsFor(context: Context, type: IrType): number {
  return Math.ceil((context.elementBits(type) * lengthOf(type)) / DWORD);
}

/** The call's result, from the node that holds its bits. */
export function unpacked(context: Context, call: IrInstruction, node: Node): Value {
  const { type } = call;
  if (type.kind === "void") return [];
  if (!isPlain(type) || dwordsFor(context, type) * DWORD !== node.bits) throw misuse(context, call);
  return fromBits(context.build, context.build.dwordsOf(node), context.field(type));
}

/** `names` is as `findOpcode` takes it. */
export function opcodeFor(context: Context, call: IrInstruction, names: string): AmdgpuOpcode {
  const opcode = findOpcode(context.target, names);
  if (!opcode) throw lacking(context, call);
  return opcode;
}

const sourcesOf = perTargetAndKey((_, { operands, defCount }: AmdgpuOpcode) =>
  operands.slice(defCount).filter(({ name }) => !name?.endsWith("_modifiers")),
);

/** One instruction for the call. Refuses it if the CPU lacks that, or if a value does not fit its operand. */
export function emit(
  context: Context,
  call: IrInstruction,
  names: string,
  operands: readonly (Node | number | Operand)[],
  options?: MachineOptions,
): Node {
  const opcode = opcodeFor(context, call, names);
  const slots = sourcesOf(context.target, opcode);
  operands.forEach((operand, place) => {
    if (!(operand instanceof Node) || operand.bits === BOOL) return;
    const width = slots.at(place)?.class?.width ?? 0;
    if (width === 0 || operand.bits !== Math.max(DWORD, width * UNIT_BITS)) throw misuse(context, call);
  });
  return context.build.machine(opcode.name, operands, options);
}

/** The types of the two results of a call that gives a structure. */
export function resultPair(context: Context, call: IrInstruction): readonly IrType[] {
  const { type } = call;
  if (type.kind !== "struct" || type.fields.length !== 2) throw misuse(context, call);
  return type.fields;
}

/** An intrinsic's name as opcodes spell it. */
export function spelled(name: string): string {
  return name.toUpperCase().replaceAll(".", "_");
}

/** The modifiers of a product of integers, whose first and third arguments say whether each factor has a sign. */
export function signsOf(context: Context, call: IrInstruction): number[] {
  return [...[0, 2].map((place) => (immediateOf(context, call, place) === 0 ? UNSIGNED : SIGNED)), UNSIGNED];
}

/** One instruction whose operands are all constants. */
export function control(opcode: string, count: number, options = KEPT): Intrinsic {
  return row(`v:${"#".repeat(count)}`, (context, call) => {
    emit(
      context,
      call,
      opcode,
      argumentsOf(call).map((_, place) => immediateOf(context, call, place)),
      options,
    );
    return [];
  });
}
