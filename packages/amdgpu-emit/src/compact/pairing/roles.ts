/** What pairing asks about an opcode, worked out once for each target. */
import {
  perTargetAndKey,
  UNITS_PER_DWORD,
  type AmdgpuOpcode,
  type AmdgpuTarget,
} from "@wavesmith/amdgpu-machine";

export interface Role {
  readonly opcode: AmdgpuOpcode;
  /** Whether nothing may pass it. */
  readonly isFence: boolean;
  /** Whether it is a vector instruction that works on its operands alone, each lane for itself. */
  readonly isMovable: boolean;
  /** Whether it loads into vector registers. */
  readonly isLoad: boolean;
  /** Whether it is what a copy becomes. */
  readonly isMove: boolean;
  /** For each operand, how many VGPRs from the first it can name; 0 if it must keep the one that it has. */
  readonly limits: readonly number[];
}

const FENCES = /^(BUNDLE|INLINEASM(_BR)?|(EH|GC|ANNOTATION)_LABEL)$|MOVREL|_indirect|INDIRECT/;
/** These can see or change lanes that are switched off, where another register holds other values. */
const CROSSES_LANES =
  /LANE|_dpp|PERMUTE|SWIZZLE|WMMA|INTERP|_PARAM_|_DIRECT_|SWAP_B|^IMAGE_|^EXP|^DS_(GWS|ORDERED)/;
/** The VGPRs that an operand can name, if it is one of a 16-bit instruction's short form or any other. */
const NAMED_VGPRS = [256, 128];

export const rolesOf = perTargetAndKey((target: AmdgpuTarget, name: string): Role => {
  const opcode = target.describe(name);
  const { hasSideEffects, isCall, isTerminator, mayLoad, mayStore } = opcode;
  const isFence = hasSideEffects || isCall || isTerminator || FENCES.test(name);
  const staysInLane = !CROSSES_LANES.test(name);
  const limits = Array.from(opcode.operands, (operand) => {
    const names = (count: number): boolean => {
      const last = target.banks.vgpr.firstUnit + (count - 1) * UNITS_PER_DWORD;
      const register = target.registers.registerAt(last, UNITS_PER_DWORD);
      return register !== undefined && operand.class?.has(register) === true;
    };
    return staysInLane ? (NAMED_VGPRS.find(names) ?? 0) : 0;
  });
  return {
    opcode,
    isFence,
    isMovable: opcode.is("VALU") && staysInLane && !mayLoad && !mayStore,
    isLoad: mayLoad && !name.startsWith("S_"),
    isMove: name === "V_MOV_B32_e32",
    limits,
  };
});
