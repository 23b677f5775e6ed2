/** Splits the base of a vector access between scalar and vector operands. Its constant offset is already apart. */
import { DWORD_BYTES } from "@wavesmith/amdgpu-machine";
import { InstructionFlag, physical } from "@wavesmith/mir-core";
import { trailingZeros } from "../../graph/known-bits.ts";
import { stackSlotOf, type Node } from "../../graph/node.ts";
import { DWORD } from "../../graph/operations.ts";
import type { Selection } from "../selection.ts";
import type { Argument } from "../writing/writer.ts";

export interface Address {
  /** The opcode's first word, and the suffix for the mode. */
  readonly family: string;
  readonly mode: string;
  /** By the names that the opcode gives them. */
  readonly operands: Readonly<Record<string, Argument>>;
}

/** The last dword of a descriptor for plain memory before gfx8: 32-bit data. */
const PLAIN_BUFFER_FORMAT = 0xf000;
const DWORD_ALIGNMENT_BITS = 2;

export function flatAddress({ inputs }: Node): Address {
  return { family: "FLAT", mode: "", operands: { vaddr: inputs[0] } };
}

/** The base as 64 bits, which an address in the 32-bit constant space is not. */
export function wideBase({ build, graph }: Selection, { inputs: [base] }: Node): Node {
  return base.bits === DWORD
    ? build.pack([base, build.constant(graph.fn.info.highBitsOf32BitAddress)])
    : base;
}

/** The two terms of `scalar + offset`, where 32 bits hold the offset. */
export function withNarrowOffset({ build }: Selection, base: Node): readonly [Node, Node] | undefined {
  if (base.op !== "add" || base.type !== "i64") return undefined;
  const side = base.inputs.findLastIndex(
    (each, place) => each.highZeros === -1 && !base.inputs[1 - place].inVgpr,
  );
  return side < 0 ? undefined : [base.inputs[1 - side], build.part(base.inputs[side], 0)];
}

export function globalAddress(selection: Selection, node: Node): Address {
  const { build, target } = selection;
  const base = wideBase(selection, node);
  const { globalAccess } = target.processor.addressing;
  if (globalAccess === "buffer") {
    const zero = build.constant(0);
    const srsrc = build.pack([
      base.inVgpr ? build.constant64(0, 0) : base,
      base.inVgpr ? zero : build.constant(-1),
      build.constant(PLAIN_BUFFER_FORMAT),
    ]);
    return { family: "BUFFER", mode: base.inVgpr ? "_ADDR64" : "_OFFSET", operands: { vaddr: base, srsrc } };
  }
  if (globalAccess === "flat") return { family: "FLAT", mode: "", operands: { vaddr: base } };
  const isScalar = !base.inVgpr && base.op !== "undefined";
  const terms = withNarrowOffset(selection, base) ?? (isScalar ? [base, build.constant(0)] : undefined);
  if (!terms) return { family: "GLOBAL", mode: "", operands: { vaddr: base } };
  return { family: "GLOBAL", mode: "_SADDR", operands: { saddr: terms[0], vaddr: terms[1] } };
}

/** A stack object is named as it is, and frame lowering gives it its place. */
function asOperand(node: Node): Argument {
  return stackSlotOf(node) ?? node;
}

export function scratchAddress(selection: Selection, node: Node): Address {
  const { target, graph } = selection;
  const [base] = node.inputs;
  if (!target.usesFlatScratch) {
    const srsrc = physical(graph.fn.info.scratchRSrcReg);
    const soffset = target.has("restricted-soffset") ? physical(target.register("sgpr_null")) : 0;
    return { family: "BUFFER", mode: "_OFFEN", operands: { srsrc, soffset, vaddr: asOperand(base) } };
  }
  if (!base.inVgpr) return { family: "SCRATCH", mode: "_SADDR", operands: { saddr: asOperand(base) } };
  const side = base.op === "add" ? base.inputs.findIndex((each) => each.op === "stackAddress") : -1;
  if (side >= 0 && maySplitScratch(selection, node, base.inputs[side], base.inputs[1 - side]))
    return {
      family: "SCRATCH",
      mode: "_SVS",
      operands: { saddr: asOperand(base.inputs[side]), vaddr: base.inputs[1 - side] },
    };
  return { family: "SCRATCH", mode: "", operands: { vaddr: base } };
}

function maySplitScratch(selection: Selection, node: Node, object: Node, index: Node): boolean {
  if (!selection.has("SCRATCH_LOAD_DWORD_SVS")) return false;
  if (selection.target.processor.addressing.hasSignedScratchBase) return true;
  // Other CPUs take both parts as unsigned, and gfx11 loses a carry out of their low two bits.
  const isUnsigned = index.zeros < 0 || (node.inputs[0].flags & InstructionFlag.NoUnsignedWrap) !== 0;
  const isAligned = trailingZeros(object) >= DWORD_ALIGNMENT_BITS && node.value % DWORD_BYTES === 0;
  return isUnsigned && (isAligned || trailingZeros(index) >= DWORD_ALIGNMENT_BITS);
}
