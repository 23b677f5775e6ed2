/** The matrix instructions: MFMA and its sparse form, and WMMA. Their opcodes follow from their names. */
import { registerBudget } from "@wavesmith/amdgpu-machine";
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { MachineOptions, Node } from "../../graph/node.ts";
import { DWORD } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { SIGNED, UNSIGNED } from "./instructions.ts";
import { emit, immediateOf, packed, row, unpacked, type Intrinsic } from "./intrinsic.ts";

const FUSED = /^amdgcn\.(mfma|smfmac)\.([fi]\d+\.\d+x\d+x\d+)([\w.]+)$/;
const WAVE =
  /^amdgcn\.wmma\.((?:f32|f16|bf16|i32)\.16x16x(?:16|32)\.(?:f16|bf16|iu8|iu4|(?:fp8|bf8)\.(?:fp8|bf8))(?:\.tied)?)$/;
/** On the accumulator of a gfx11 WMMA with 16-bit results: they are in the high halves. */
const HIGH_HALVES = 4;

/** The best first: those that work in VGPRs, and those that write over their accumulator. */
const FORMS = ["_mac_vgprcd", "_vgprcd", "_mac", ""];
const AGPR_FORMS = ["_mac", ""];
/** For the two factors, and the lanes of spilled SGPRs. */
const SPARE_VGPRS = 8;

const ACROSS_LANES: MachineOptions = { effect: "pinned", divergence: "always" };

function spelled(name: string): string {
  return name.toUpperCase().replaceAll(".", "_");
}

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
  const modifiers = [
    UNSIGNED,
    UNSIGNED,
    UNSIGNED | (isHigh && !context.target.processor.alu.packsWmmaResults ? HIGH_HALVES : 0),
  ];
  return unpacked(
    context,
    call,
    emit(context, call, waveOpcode(context, stem), sources, { ...ACROSS_LANES, modifiers }),
  );
}

function integerProduct(context: Context, call: IrInstruction, stem: string): Value {
  const sources = [1, 3, 4].map((place) => packed(context, call.operands[place]));
  const modifiers = [
    ...[0, 2].map((place) => (immediateOf(context, call, place) === 0 ? UNSIGNED : SIGNED)),
    UNSIGNED,
  ];
  return unpacked(
    context,
    call,
    emit(context, call, waveOpcode(context, stem), [...sources, immediateOf(context, call, 5)], {
      ...ACROSS_LANES,
      modifiers,
    }),
  );
}
