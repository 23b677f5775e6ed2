/** The matrix instructions: MFMA and WMMA, with their sparse and scaled forms. Their opcodes follow from their names. */
import { registerBudget } from "@wavesmith/amdgpu-machine";
import type { IrInstruction } from "@wavesmith/llvm-ir";
import { isConstant } from "../../graph/match.ts";
import type { MachineOptions, Node } from "../../graph/node.ts";
import { OP_SEL, UNSIGNED } from "../../graph/opcodes.ts";
import { DWORD } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import {
  emit,
  immediateOf,
  misuse,
  opcodeFor,
  packed,
  row,
  signsOf,
  spelled,
  unpacked,
  type Intrinsic,
} from "./rows.ts";

const FUSED = /^amdgcn\.(mfma|smfmac)\.([fi]\d+\.\d+x\d+x\d+)([\w.]+)$/;
const WAVE =
  /^amdgcn\.wmma\.((?:f32|f16|bf16|i32)\.16x16x(?:16|32)\.(?:f16|bf16|iu8|iu4|(?:fp8|bf8)\.(?:fp8|bf8))(?:\.tied)?)$/;
const SCALED = /^amdgcn\.mfma\.scale\.(f32\.(?:16x16x128|32x32x64)\.f8f6f4)$/;
const SPARSE_WAVE =
  /^amdgcn\.swmmac\.((?:f32|f16|bf16|i32)\.16x16x(?:32|64)\.(?:f16|bf16|iu8|iu4|(?:fp8|bf8)\.(?:fp8|bf8)))$/;
/** By the number of a scaled product's format. A lane has 32 elements, so each is also a factor's dwords. */
const FORMAT_BITS = [8, 8, 6, 6, 4];
/** The modifiers that pick each byte of a scale. */
const SCALE_BYTES = [0, 4, 8, 12];

/** The best first: those that work in VGPRs, and those that write over their accumulator. */
const FORMS = ["_mac_vgprcd", "_vgprcd", "_mac", ""];
const AGPR_FORMS = ["_mac", ""];
/** For the two factors, and the lanes of spilled SGPRs. */
const SPARE_VGPRS = 8;

const ACROSS_LANES: MachineOptions = { effect: "pinned", divergence: "always" };

export function matrixIntrinsic(name: string): Intrinsic | undefined {
  const fused = FUSED.exec(name);
  if (fused) {
    const [, kind, shape, inputs] = fused;
    // An opcode may have an underscore before the inputs' type where the intrinsic has a dot, or nothing.
    const stems = [inputs, inputs.replace(/^\./, "")].map(
      (each) => `V_${spelled(`${kind}.${shape}${each}`)}`,
    );
    return kind === "mfma"
      ? row("T:ttT###", (context, call) => fusedProduct(context, call, stems))
      : row("T:ttTi##", (context, call) => sparseProduct(context, call, opcodeNames(stems, FORMS)));
  }
  const scaled = SCALED.exec(name);
  if (scaled) return row("T:jjT###i#i", (context, call) => scaledProduct(context, call, spelled(scaled[1])));
  const sparse = SPARSE_WAVE.exec(name);
  if (sparse) {
    const isInteger = sparse[1].startsWith("i32");
    return row(isInteger ? "T:#t#tTn#" : "T:ttTn", (context, call) =>
      sparseWaveProduct(context, call, `V_SWMMAC_${spelled(sparse[1])}`, isInteger),
    );
  }
  const wave = WAVE.exec(name);
  if (!wave) return undefined;
  const stem = `V_WMMA_${spelled(wave[1])}`;
  if (wave[1].startsWith("i32"))
    return row("T:#t#tT#", (context, call) => integerProduct(context, call, stem));
  return row(wave[1].startsWith("f32") ? "T:ttT" : "T:ttT#", (context, call) =>
    floatProduct(context, call, stem),
  );
}

function opcodeNames(stems: readonly string[], forms: readonly string[]): string {
  return stems.flatMap((stem) => forms.map((form) => stem + form)).join("|");
}

/** Whether the budget has room for an accumulator only among the AGPRs. */
function needsAgprs({ build }: Context, sum: Node): boolean {
  const { vgprs, agprs } = registerBudget(build.graph.fn);
  const dwords = sum.bits / DWORD;
  return dwords + SPARE_VGPRS > vgprs && dwords <= agprs;
}

function fusedProduct(context: Context, call: IrInstruction, stems: readonly string[]): Value {
  const sources = [0, 1, 2].map((place) => packed(context, call.operands[place]));
  const names = opcodeNames(stems, needsAgprs(context, sources[2]) ? AGPR_FORMS : FORMS);
  const controls = [3, 4, 5].map((place) => immediateOf(context, call, place));
  return unpacked(context, call, emit(context, call, names, [...sources, ...controls], ACROSS_LANES));
}

/** The entry of a table that a constant argument picks. */
function picked(context: Context, call: IrInstruction, place: number, table: readonly number[]): number {
  const index = immediateOf(context, call, place);
  if (index < 0 || index >= table.length) throw misuse(context, call);
  return table[index];
}

/** A factor may be wider than its format needs. Two scales that are the constant 0 ask for no scaling. */
function scaledProduct(context: Context, call: IrInstruction, shape: string): Value {
  const [left, right, sum, ...scales] = [0, 1, 2, 6, 8].map((place) => packed(context, call.operands[place]));
  const widths = [3, 4].map((place) => picked(context, call, place, FORMAT_BITS));
  const factors = [left, right].map((factor, side) => {
    if (factor.bits < widths[side] * DWORD) throw misuse(context, call);
    return context.build.part(factor, 0, widths[side]);
  });
  const formats = [3, 4].map((place) => immediateOf(context, call, place));
  const isScaled = !scales.every((scale) => isConstant(scale, 0));
  const scaling = isScaled
    ? [...scales, ...[5, 7].map((place) => picked(context, call, place, SCALE_BYTES))]
    : [];
  const stem = `V_MFMA_${isScaled ? "SCALE_" : ""}${shape}_f${widths[0]}_f${widths[1]}`;
  const names = opcodeNames([stem], needsAgprs(context, sum) ? AGPR_FORMS : FORMS);
  return unpacked(
    context,
    call,
    emit(context, call, names, [...factors, sum, ...formats, ...scaling], ACROSS_LANES),
  );
}

function sparseProduct(context: Context, call: IrInstruction, names: string): Value {
  const [left, right, sum, indices] = [0, 1, 2, 3].map((place) => packed(context, call.operands[place]));
  const controls = [4, 5].map((place) => immediateOf(context, call, place));
  return unpacked(
    context,
    call,
    emit(context, call, names, [left, right, indices, ...controls, sum], ACROSS_LANES),
  );
}

/** LLVM has two spellings, of which no CPU has both. */
function waveOpcode({ target: { waveSize } }: Context, stem: string): string {
  return `${stem}_w${waveSize}_twoaddr|${stem}_twoaddr_w${waveSize}`;
}

function floatProduct(context: Context, call: IrInstruction, stem: string): Value {
  const sources = [0, 1, 2].map((place) => packed(context, call.operands[place]));
  const isHigh = call.operands[3].kind === "number" && immediateOf(context, call, 3) !== 0;
  // On gfx11, a 16-bit result is in either half of its dword.
  const half = isHigh && !context.target.processor.alu.packsWmmaResults ? OP_SEL : 0;
  const modifiers = [UNSIGNED, UNSIGNED, UNSIGNED | half];
  return unpacked(
    context,
    call,
    emit(context, call, waveOpcode(context, stem), sources, { ...ACROSS_LANES, modifiers }),
  );
}

function sparseWaveProduct(context: Context, call: IrInstruction, stem: string, isInteger: boolean): Value {
  const { name, operands } = opcodeFor(context, call, waveOpcode(context, stem));
  const sources = (isInteger ? [1, 3, 4, 5] : [0, 1, 2, 3]).map((place) =>
    packed(context, call.operands[place]),
  );
  // Only where the indices leave room in their register is there an operand that says which of them to use.
  const controls = operands
    .slice(operands.findIndex((each) => each.name === "src2") + 1)
    .map((each) => (each.name === "clamp" ? immediateOf(context, call, 6) : 0));
  const modifiers = isInteger ? signsOf(context, call) : undefined;
  return unpacked(
    context,
    call,
    emit(context, call, name, [...sources, ...controls], { ...ACROSS_LANES, modifiers }),
  );
}

function integerProduct(context: Context, call: IrInstruction, stem: string): Value {
  const sources = [1, 3, 4].map((place) => packed(context, call.operands[place]));
  const modifiers = signsOf(context, call);
  return unpacked(
    context,
    call,
    emit(context, call, waveOpcode(context, stem), [...sources, immediateOf(context, call, 5)], {
      ...ACROSS_LANES,
      modifiers,
    }),
  );
}
