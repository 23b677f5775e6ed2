/** Seeded instructions of every encoding, with varied operands. */
import { tryBuild } from "../../src/isa/build.ts";
import { inlineConstant, isNarrow, literalConstant } from "../../src/isa/constants.ts";
import { withoutDisabledSources } from "../../src/isa/exports.ts";
import { Accepts } from "../../src/isa/format.ts";
import { imageWidths } from "../../src/isa/images.ts";
import { encodingTable, instructionSet } from "../../src/isa/instruction-set.ts";
import { machineRegister } from "../../src/isa/registers.ts";

const ATTEMPTS = 400;
/** llvm-mc writes the first in another way, and refuses the second. */
const ONLY_DECODED = /_alt_gfx9|_nortn/;

export const hexOf = ({ words }) => Buffer.from(new Uint32Array(words).buffer).toString("hex");
export const bytesOf = ({ words }) => new Uint8Array(new Uint32Array(words).buffer);

function generator(seed) {
  let state = seed;
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0);
  const below = (limit) => Math.floor((next() / 2 ** 32) * limit);
  return {
    below,
    pick: (items) => items[below(items.length)],
    bits: () => (below(1 << 16) << 16) | below(1 << 16),
  };
}

function value(field, encoding, random, literal) {
  const { accepts, type, kind } = field;
  const dwords = field.dwords || 1;
  const scalar = (index) => machineRegister("sgpr", index, dwords);
  const half = accepts & Accepts.Half ? random.pick(["low", "high"]) : undefined;
  const isMatrix = /MFMA|WMMA|SWMMAC/.test(encoding.operation);
  // The matrices of one instruction may not overlap in part.
  const index = isMatrix ? 32 * encoding.layout.fields.indexOf(field) : random.below(256);
  const constant = literalConstant(isNarrow(type) ? literal & 0xffff : literal, type);
  if (kind === "literal") return constant;
  if (encoding.operation.startsWith("S_WAITCNT_")) return machineRegister("special", 125, 1);
  // llvm-mc counts one literal twice if sources of two widths read it.
  const isCountedApart =
    dwords > 1 && encoding.layout.fields.some((other) => other.kind === "source" && other.dwords === 1);
  const choices = [
    accepts & Accepts.Vgpr && machineRegister("vgpr", index % 240, dwords, half),
    accepts & Accepts.Agpr && machineRegister("agpr", index % 240, dwords),
    accepts & Accepts.Sgpr && scalar(random.below(100) & -Math.min(dwords + (dwords === 3), 4)),
    accepts & Accepts.Sgpr && dwords <= 2 && scalar(random.pick([106, 108, 122, 124, 126])),
    accepts & Accepts.Null &&
      kind === "source" &&
      machineRegister("special", random.pick([125, 235, 253]), dwords),
    kind === "source" &&
      inlineConstant(
        random.pick([
          128 + random.below(81),
          240 + random.below(type === "i16" || (type === "v2bf16" && encoding.layout.extension) ? 8 : 9),
        ]),
        type,
      ),
    accepts & Accepts.Literal && !isCountedApart && constant,
  ];
  return random.pick(choices.filter(Boolean));
}

function number({ name, kind, placed, implied }, { operation, layout }, random, { rules }) {
  const any = random.bits() & placed;
  if (kind === "signed") return any - (placed + 1) / 2;
  if (kind === "modifiers" && rules.opcodeSuffix === "_gfx940" && operation.includes("DOT"))
    return (any & 3) | (placed & 8);
  if (kind === "modifiers" && /F32_[BF][FP]8|LDEXP/.test(operation)) return any & ~16;
  if (kind === "modifiers") return any & 16 && any & 3 ? 16 : any;
  if (name === "fi" && layout.extension === "dpp8") return random.pick([0xe9, 0xea]);
  if (
    name === "dpp_ctrl" &&
    rules.dppControls.includes("row_newbcast") &&
    layout.fields.some(({ dwords }) => dwords > 1)
  )
    return 0x150 + (any % 16);
  if (name === "dmask" && /GATHER4|MSAA/.test(operation)) return 1 << (any % 4);
  if (name === "dmask" && operation.includes("ATOMIC")) return operation.includes("CMPSWAP") ? 3 : 1;
  if (name === "dim") return operation.includes("MSAA") ? 6 + (any % 2) : any % 6;
  if (name === "cpol" && rules.opcodeSuffix === "_gfx12")
    return (any & (layout.form === "SMEM" || implied ? 0b11001 : 0b11011)) | implied;
  if (name === "d16" && operation.includes("GATHER4")) return 0;
  if (name === "tgt") return any % 8;
  if (name === "attr") return any % 32;
  if (name === "src0" && operation === "V_INTERP_MOV_F32") return any % 3;
  if (operation.startsWith("S_SET_GPR_IDX")) return any % 16;
  return any | implied;
}

function attempt(encoding, random, isa) {
  const { fields, form } = encoding.layout;
  // llvm-mc ignores `lit` inside a modifier, and refuses it for a dot product.
  const avoidsLit = form.startsWith("VOP3") || /DOT|PK_FMAC/.test(encoding.operation);
  const literal = avoidsLit || random.below(3) ? (random.bits() | 0x101) & ~(1 << 20) : random.below(70);
  let operands = fields.map((field) => {
    if (field.kind === "unused") return undefined;
    const isValue = ["register", "source", "literal", "sdwa-mask"].includes(field.kind);
    return isValue ? value(field, encoding, random, literal) : number(field, encoding, random, isa);
  });
  if (form === "EXP")
    operands = withoutDisabledSources(operands.with(7, operands[6] ? random.pick([3, 12, 15]) : operands[7]));
  if (form === "IMAGE") {
    const widths = imageWidths(encoding, operands, isa);
    if (!widths) return "no such address";
    operands = operands.map((operand, at) => (operand?.kind ? { ...operand, dwords: widths[at] } : operand));
  }
  return tryBuild(encoding, operands, isa);
}

/** `count` printable instructions of each encoding, and the encodings of which none could be made. */
export function sampleAll(target, count, seed = 1) {
  const table = encodingTable(target);
  const isa = instructionSet(target);
  const random = generator(seed);
  const samples = [];
  const missing = [];
  for (const encoding of table.distinct()) {
    if (ONLY_DECODED.test(encoding.key) || (target.waveSize === 64 && encoding.layout.form === "VOPD"))
      continue;
    let made = 0;
    for (let tries = 0; tries < ATTEMPTS && made < count; tries++) {
      const instruction = attempt(encoding, random, table.isa);
      const text = typeof instruction === "string" ? undefined : printed(isa, instruction);
      if (text === undefined) continue;
      samples.push({ encoding, instruction, text });
      made++;
    }
    if (made === 0) missing.push(encoding.key);
  }
  return { samples, missing };
}

/** Some values of a modifier are reserved, and have no spelling. */
function printed(isa, instruction) {
  try {
    return isa.print(instruction);
  } catch (error) {
    if (error.name === "CompileError") return undefined;
    throw error;
  }
}
