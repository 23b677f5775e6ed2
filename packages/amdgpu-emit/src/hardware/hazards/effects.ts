/** What an instruction does, in the terms of the hazards that wait states cure. */
import {
  namedOperand,
  perTarget,
  registerOf,
  UNITS_PER_DWORD,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";
import { RegisterFlag, type Instruction } from "@wavesmith/mir-core";
import { overlaps } from "@wavesmith/register-info";
import { isVector, Kind, namedImmediate, OpcodeCache, usesGds, type Facts } from "../facts.ts";
import { kindOf } from "./assembly.ts";
import { Effect } from "./rule.ts";

const WHOLE_DWORD = 6;
/** In `src0_modifiers`: the result goes to the high half. Packed instructions have `op_sel_hi` here. */
const HIGH_RESULT = 8;
/** In `src2_modifiers`, on the conversions that round at random: the result goes to an odd byte. */
const ODD_BYTE_RESULT = 4;
const NARROW_STORE_UNITS = 2 * UNITS_PER_DWORD;

/** How an opcode says that it writes only some of its result. */
type Selector = "none" | "sdwa" | "half" | "byte" | "always";

const selectors = perTarget(
  () =>
    new OpcodeCache(({ opcode }): Selector => {
      if (opcode.is("SDWA")) return "sdwa";
      if (/^V_CVT_SCALEF32_(SR_)?PK_FP4_/.test(opcode.name)) return "always";
      if (!opcode.operands.some(({ name }) => name === "op_sel")) return "none";
      return /^V_CVT_(SCALEF32_)?SR_[FB][PF]8_/.test(opcode.name) ? "byte" : "half";
    }),
);

export class Effects {
  private readonly selectors: OpcodeCache<Selector>;
  private readonly ldsDirectUnit: number;

  constructor(private readonly target: AmdgpuTarget) {
    this.selectors = selectors(target);
    this.ldsDirectUnit = target.register("lds_direct").unit;
  }

  /** The instruction's `Kind` and `Effect` bits. */
  of(instruction: Instruction, facts: Facts): number {
    let kind = kindOf(instruction, facts);
    const { operands } = instruction;
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== "physical") continue;
      const { register } = operand;
      if (!(operand.flags & RegisterFlag.Def)) {
        if (register.unit === this.ldsDirectUnit) kind |= Kind.EarlyM0;
      } else if (isVector(register)) {
        kind |= Effect.WritesVector;
      } else {
        if (kind & Kind.Valu) kind |= Effect.ValuToScalar;
        if (kind & Kind.Salu && overlaps(register, this.target.m0)) kind |= Effect.SaluToM0;
      }
    }
    if (facts.kind & Kind.Valu && this.isPartial(instruction, facts)) kind |= Effect.PartialResult;
    if (facts.kind & Kind.Vmem && isWideStore(instruction, facts)) kind |= Effect.WideStore;
    if (facts.kind & Kind.Ds && usesGds(facts, instruction)) kind |= Kind.EarlyM0;
    return kind;
  }

  private isPartial(instruction: Instruction, facts: Facts): boolean {
    const selector = this.selectors.of(facts);
    if (selector === "none" || selector === "always") return selector === "always";
    if (selector === "sdwa")
      return (namedImmediate(facts, instruction, "dst_sel") ?? WHOLE_DWORD) !== WHOLE_DWORD;
    if ((namedImmediate(facts, instruction, "src0_modifiers") ?? 0) & HIGH_RESULT) return true;
    return (
      selector === "byte" &&
      ((namedImmediate(facts, instruction, "src2_modifiers") ?? 0) & ODD_BYTE_RESULT) !== 0
    );
  }
}

function isWideStore(instruction: Instruction, { opcode, kind }: Facts): boolean {
  if (!opcode.mayStore || kind & Kind.Image) return false;
  return (registerOf(namedOperand(opcode, instruction, "vdata"))?.width ?? 0) > NARROW_STORE_UNITS;
}
