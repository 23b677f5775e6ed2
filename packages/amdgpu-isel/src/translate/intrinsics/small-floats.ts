/** Conversions to and from floats of 8, 6 and 4 bits, and those that round at random. Each is one instruction. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Node } from "../../graph/node.ts";
import { OP_SEL, RESULT_OP_SEL } from "../../graph/opcodes.ts";
import type { Context, Value } from "../context.ts";
import { argumentsOf } from "../operands.ts";
import { opcodeNamed } from "./instructions.ts";
import {
  emit,
  immediateOf,
  misuse,
  packed,
  row,
  unpacked,
  type Intrinsic,
  type IntrinsicTable,
} from "./rows.ts";

const BYTE_FLOATS = ["fp8", "bf8"];
const SIX_BIT_FLOATS = ["fp6", "bf6"];
const HALVES = ["f16", "bf16"];
const WIDE_FLOATS = ["f32", ...HALVES];

/** SDWA numbers the four bytes, and then the two halves. */
const SDWA_FIRST_HALF = 4;

/** What a constant argument picks: for each of its bits, the source whose modifiers hold that, and as which bit. */
type Selector = readonly (readonly [source: number, modifier: number])[];

const SOURCE_HALF: Selector = [[0, OP_SEL]];
const SOURCE_BYTE: Selector = [...SOURCE_HALF, [1, OP_SEL]];
const RESULT_HALF: Selector = [[0, RESULT_OP_SEL]];
const RESULT_BYTE: Selector = [[2, OP_SEL], ...RESULT_HALF];

/** The constant at `place`, which picks one of `count` parts of a register. */
function partAt(context: Context, call: IrInstruction, place: number, count: number): number {
  const part = immediateOf(context, call, place);
  if (part < 0 || part >= count) throw misuse(context, call);
  return part;
}

/** The arguments end with a constant for each selector. */
function modifiersOf(context: Context, call: IrInstruction, selectors: readonly Selector[]): number[] {
  const modifiers = [0, 0, 0];
  const first = argumentsOf(call).length - selectors.length;
  selectors.forEach((selector, index) => {
    const part = partAt(context, call, first + index, 1 << selector.length);
    selector.forEach(([source, modifier], bit) => {
      if ((part >> bit) & 1) modifiers[source] |= modifier;
    });
  });
  return modifiers;
}

/** In `inputs`, which are letters of a signature, `T` is the value that the result is merged into. */
function conversion(name: string, inputs: string, ...selectors: Selector[]): Intrinsic {
  const old = inputs.indexOf("T");
  return row(`T:${inputs}${"#".repeat(selectors.length)}`, (context, call) => {
    const sources = call.operands.slice(0, inputs.length).map((value) => packed(context, value));
    if (old >= 0) sources.push(...sources.splice(old, 1));
    const modifiers = modifiersOf(context, call, selectors);
    return unpacked(context, call, emit(context, call, opcodeNamed(name), sources, { modifiers }));
  });
}

/** Some CPUs pick the source's part with SDWA. It is used for the first part too, as gfx942 gets the plain form wrong. */
function widening(name: string, isPair: boolean): Intrinsic {
  const stem = opcodeNamed(name);
  return row("g:i#", (context, call) => {
    const source = context.node(call.operands[0]);
    const part = partAt(context, call, 1, isPair ? 2 : 4);
    let node: Node;
    if (context.target.hasOpcode(`${stem}_sdwa`))
      node = context.build.machine(`${stem}_sdwa`, [source, 0, 0, isPair ? SDWA_FIRST_HALF + part : part]);
    else if (isPair) node = emit(context, call, `${stem}_fake16`, [source], { modifiers: [part * OP_SEL] });
    else node = emit(context, call, `${stem}_OP_SEL`, [source, part]);
    return unpacked(context, call, node);
  });
}

/** Later CPUs have an operand for the result's byte. */
function stochasticByte(name: string): Intrinsic {
  const bySelector = `${opcodeNamed(name)}_gfx12_e64`;
  const byModifiers = conversion(name, "fiT", RESULT_BYTE);
  return row(byModifiers.signature, (context, call) => {
    if (!context.target.hasOpcode(bySelector)) return byModifiers.lower(context, call);
    const sources = [0, 1, 2].map((place) => packed(context, call.operands[place]));
    return unpacked(
      context,
      call,
      emit(context, call, bySelector, [...sources, partAt(context, call, 3, 4)]),
    );
  });
}

/** The opcode does not tie its result to the old value, so the byte is put into that afterwards. */
function stochasticNibbles(context: Context, call: IrInstruction, name: string): Value {
  const { build } = context;
  const [old, ...sources] = [0, 1, 2, 3].map((place) => packed(context, call.operands[place]));
  const mask = 0xff << (8 * partAt(context, call, 4, 4));
  const modifiers = modifiersOf(context, call, [RESULT_BYTE]);
  const pair = emit(context, call, opcodeNamed(name), [...sources, old], { modifiers });
  return [build.int("or", build.int("and", pair, mask), build.int("and", old, ~mask))];
}

export function smallFloatIntrinsics(): IntrinsicTable {
  const table: Record<string, Intrinsic> = {};
  const add = (name: string, make: (name: string) => Intrinsic): void => {
    table[`amdgcn.cvt.${name}`] = make(`cvt.${name}`);
  };
  const scaled = (name: string, inputs: string, ...selectors: Selector[]): void => {
    add(`scalef32.${name}`, (whole) => conversion(whole, inputs, ...selectors));
  };
  for (const small of BYTE_FLOATS) {
    add(`f32.${small}`, (name) => widening(name, false));
    add(`pk.f32.${small}`, (name) => widening(name, true));
    add(`pk.${small}.f32`, (name) => conversion(name, "ffT", RESULT_HALF));
    add(`sr.${small}.f32`, stochasticByte);
    scaled(`f32.${small}`, "if", SOURCE_BYTE);
    scaled(`f16.${small}`, "Tif", SOURCE_BYTE, RESULT_HALF);
  }
  for (const half of HALVES) add(`sr.${half}.f32`, (name) => conversion(name, "Tfi", RESULT_HALF));
  for (const small of SIX_BIT_FLOATS) scaled(`2xpk16.${small}.f32`, "ggf");
  for (const wide of WIDE_FLOATS) {
    const pair = wide === "f32" ? "ff" : "g";
    for (const small of BYTE_FLOATS) {
      scaled(`pk.${wide}.${small}`, "if", SOURCE_HALF);
      scaled(`pk.${small}.${wide}`, `T${pair}f`, RESULT_HALF);
      scaled(`sr.${small}.${wide}`, "Tgif", RESULT_BYTE);
    }
    for (const small of SIX_BIT_FLOATS) {
      scaled(`pk32.${wide}.${small}`, "jf");
      scaled(`sr.pk32.${small}.${wide}`, "gif");
      if (wide !== "f32") scaled(`pk32.${small}.${wide}`, "gf");
    }
    scaled(`pk.${wide}.fp4`, "if", SOURCE_BYTE);
    scaled(`pk.fp4.${wide}`, `T${pair}f`, RESULT_BYTE);
    add(`scalef32.sr.pk.fp4.${wide}`, (name) =>
      row("i:igif#", (context, call) => stochasticNibbles(context, call, name)),
    );
  }
  return table;
}
