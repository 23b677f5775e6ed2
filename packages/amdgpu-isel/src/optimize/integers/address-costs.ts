/** What the arithmetic of a 64-bit address costs the vector unit, in its cycles. */
import { constantBusWidth, costOf } from "@wavesmith/amdgpu-machine";
import type { LoopForest } from "@wavesmith/mir-core";
import { isWidened } from "../../graph/match.ts";
import type { Node } from "../../graph/node.ts";
import { DWORD, QWORD } from "../../graph/operations.ts";
import type { IntegerBuilder } from "./integer-builder.ts";
import type { Term } from "./polynomials.ts";

const MAX_DEPTH = 5;

export class AddressCosts {
  readonly plain: number;
  readonly wideSum: number;
  private readonly multiply: number;
  /** Where the carry takes the constant bus, a scalar high half must be moved first. */
  private readonly move: number;

  constructor(
    private readonly build: IntegerBuilder,
    private readonly forest: LoopForest,
  ) {
    const { target } = build;
    const hasWideSum = target.hasOpcode("V_LSHL_ADD_U64_e64");
    this.plain = costOf(target, "V_ADD_U32_e64").busy;
    this.wideSum = hasWideSum ? this.plain : 2 * this.plain;
    this.multiply = costOf(target, "V_MAD_I64_I32_e64").busy;
    this.move =
      !hasWideSum && constantBusWidth(target.processor.alu, "V_ADDC_U32_e64") === 1 ? this.plain : 0;
  }

  /** Of scaling one vector term and adding it. */
  ofTerm({ factors, scale }: Term): number {
    const { multiply, wideSum } = this;
    if (factors[0].node.bits === DWORD) return multiply;
    return scale === 1 ? wideSum : 2 * wideSum;
  }

  /** The vector unit's cycles that an address takes here, with its share of what it is made from. */
  ofAddress(node: Node, depth = MAX_DEPTH): number {
    const { build } = this;
    if (depth === 0 || !build.banks.isVector(node) || node.effect !== "none") return 0;
    if (node.block && this.forest.innermost[node.block.index] !== this.forest.innermost[build.block.index])
      return 0;
    const below = (input: Node): number => this.ofAddress(input, depth - 1) / Math.max(1, input.uses);
    if (node.op === "add" && node.bits === QWORD) {
      for (const [side, term] of node.inputs.entries()) {
        const index = term.op === "shl" ? term.inputs[0] : term;
        if (!isWidened(index) || !build.banks.isVector(index)) continue;
        // One multiply-add extends, scales and adds an index, which its own sign also uses.
        const isOwn = term.uses === 1 && index.uses === 1 && index.inputs[0].uses <= 2;
        // Where many bases share the scaled index, a distance between them would need the same move.
        const move = term.uses > 2 ? 0 : this.move;
        const stepwise = this.wideSum + move + (2 * this.plain) / Math.max(1, term.uses);
        return (
          Math.min(this.multiply, stepwise) +
          below(node.inputs[1 - side]) +
          (isOwn ? this.ofAddress(index.inputs[0], depth - 1) : 0)
        );
      }
    }
    const own = node.op === "mul" ? this.multiply : node.bits === QWORD ? this.wideSum : this.plain;
    return node.inputs.reduce((total, input) => total + below(input), node.type === "bits" ? 0 : own);
  }
}
