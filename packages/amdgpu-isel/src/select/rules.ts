/** The instruction for each operation that needs just one. `#` stands for the type, such as `F32`. */
import { perTarget, type AmdgpuOpcode, type AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import type { Node } from "../graph/node.ts";
import { findOpcode } from "../graph/opcodes.ts";
import { HALF, isPredicate, type Arithmetic, type Predicate, type Type } from "../graph/operations.ts";

interface Rule {
  readonly vector?: string;
  readonly scalar?: string;
}

type Rules = Partial<Record<Arithmetic, Rule>>;

const INTEGER: Rules = {
  add: { vector: "V_ADD_U32|V_ADD_CO_U32", scalar: "S_ADD_I32" },
  sub: { vector: "V_SUB_U32|V_SUB_CO_U32", scalar: "S_SUB_I32" },
  mul: { vector: "V_MUL_LO_U32", scalar: "S_MUL_I32" },
  mulHighSigned: { vector: "V_MUL_HI_I32", scalar: "S_MUL_HI_I32" },
  mulHighUnsigned: { vector: "V_MUL_HI_U32", scalar: "S_MUL_HI_U32" },
  shl: { vector: "V_LSHLREV_B32", scalar: "S_LSHL_B32" },
  lshr: { vector: "V_LSHRREV_B32", scalar: "S_LSHR_B32" },
  ashr: { vector: "V_ASHRREV_I32", scalar: "S_ASHR_I32" },
  smin: { vector: "V_MIN_I32", scalar: "S_MIN_I32" },
  smax: { vector: "V_MAX_I32", scalar: "S_MAX_I32" },
  umin: { vector: "V_MIN_U32", scalar: "S_MIN_U32" },
  umax: { vector: "V_MAX_U32", scalar: "S_MAX_U32" },
  saddSaturated: { vector: "V_ADD_I32" },
  ssubSaturated: { vector: "V_SUB_I32" },
  and: { vector: "V_AND_B32", scalar: "S_AND_B32" },
  or: { vector: "V_OR_B32", scalar: "S_OR_B32" },
  xor: { vector: "V_XOR_B32", scalar: "S_XOR_B32" },
  funnelRight: { vector: "V_ALIGNBIT_B32", scalar: "S_LSHR_B64" },
  signExtend: { vector: "V_BFE_I32", scalar: "S_BFE_I32" },
  countOnes: { vector: "V_BCNT_U32_B32", scalar: "S_BCNT1_I32_B32" },
  firstOneFromTop: { vector: "V_FFBH_U32", scalar: "S_FLBIT_I32_B32" },
  firstOneFromBottom: { vector: "V_FFBL_B32", scalar: "S_FF1_I32_B32" },
  reverseBits: { vector: "V_BFREV_B32", scalar: "S_BREV_B32" },
  reverseBytes: { vector: "V_PERM_B32" },
  packHalves: { vector: "V_PERM_B32", scalar: "S_PACK_LL_B32_B16" },
};

/** Sums and products take more than the one instruction here: see patterns/wide.ts. */
const WIDE: Rules = {
  add: { vector: "V_ADD_CO_U32", scalar: "S_ADD_U32" },
  sub: { vector: "V_SUB_CO_U32", scalar: "S_SUB_U32" },
  mul: { vector: "V_MAD_U64_U32", scalar: "S_MUL_HI_U32" },
  shl: { vector: "V_LSHLREV_B64|V_LSHL_B64", scalar: "S_LSHL_B64" },
  lshr: { vector: "V_LSHRREV_B64|V_LSHR_B64", scalar: "S_LSHR_B64" },
  ashr: { vector: "V_ASHRREV_I64|V_ASHR_I64", scalar: "S_ASHR_I64" },
};

const FLOAT: Rules = {
  fadd: { vector: "V_ADD_#", scalar: "S_ADD_#" },
  fmul: { vector: "V_MUL_#", scalar: "S_MUL_#" },
  fma: { vector: "V_FMA_#", scalar: "S_FMAC_#" },
  fmin: { vector: "V_MIN_NUM_#|V_MIN_#", scalar: "S_MIN_#" },
  fmax: { vector: "V_MAX_NUM_#|V_MAX_#", scalar: "S_MAX_#" },
  fcanonicalize: { vector: "V_MAX_NUM_#|V_MAX_#", scalar: "S_MAX_#" },
  fmed3: { vector: "V_MED3_#" },
  ffloor: { vector: "V_FLOOR_#", scalar: "S_FLOOR_#" },
  fceil: { vector: "V_CEIL_#", scalar: "S_CEIL_#" },
  ftrunc: { vector: "V_TRUNC_#", scalar: "S_TRUNC_#" },
  frint: { vector: "V_RNDNE_#", scalar: "S_RNDNE_#" },
  fract: { vector: "V_FRACT_#" },
  rcp: { vector: "V_RCP_#" },
  rsq: { vector: "V_RSQ_#" },
  sqrt: { vector: "V_SQRT_#" },
  exp2: { vector: "V_EXP_#" },
  log2: { vector: "V_LOG_#" },
  sin: { vector: "V_SIN_#" },
  cos: { vector: "V_COS_#" },
  ldexp: { vector: "V_LDEXP_#" },
  frexpMantissa: { vector: "V_FREXP_MANT_#" },
  frexpExponent: { vector: "V_FREXP_EXP_I32_#|V_FREXP_EXP_I16_#" },
  fclass: { vector: "V_CMP_CLASS_#" },
  fptosi: { vector: "V_CVT_I32_#", scalar: "S_CVT_I32_#" },
  fptoui: { vector: "V_CVT_U32_#", scalar: "S_CVT_U32_#" },
  sitofp: { vector: "V_CVT_#_I32", scalar: "S_CVT_#_I32" },
  uitofp: { vector: "V_CVT_#_U32", scalar: "S_CVT_#_U32" },
};

const PACKED: Rules = {
  add: { vector: "V_PK_ADD_U16" },
  sub: { vector: "V_PK_SUB_U16" },
  mul: { vector: "V_PK_MUL_LO_U16" },
  shl: { vector: "V_PK_LSHLREV_B16" },
  lshr: { vector: "V_PK_LSHRREV_B16" },
  ashr: { vector: "V_PK_ASHRREV_I16" },
  smin: { vector: "V_PK_MIN_I16" },
  smax: { vector: "V_PK_MAX_I16" },
  umin: { vector: "V_PK_MIN_U16" },
  umax: { vector: "V_PK_MAX_U16" },
  uaddSaturated: { vector: "V_PK_ADD_U16" },
  usubSaturated: { vector: "V_PK_SUB_U16" },
  saddSaturated: { vector: "V_PK_ADD_I16" },
  ssubSaturated: { vector: "V_PK_SUB_I16" },
  fadd: { vector: "V_PK_ADD_#" },
  fmul: { vector: "V_PK_MUL_#" },
  fma: { vector: "V_PK_FMA_#" },
  fmin: { vector: "V_PK_MIN_#" },
  fmax: { vector: "V_PK_MAX_#" },
  fcanonicalize: { vector: "V_PK_MAX_#" },
};

const BY_TYPE: Readonly<Record<Type, Rules>> = {
  bits: {},
  bool: {},
  i32: INTEGER,
  i64: WIDE,
  f16: { ...FLOAT, fpext: { vector: "V_CVT_F32_F16", scalar: "S_CVT_F32_F16" } },
  f32: {
    ...FLOAT,
    fpext: { vector: "V_CVT_F64_F32" },
    fptrunc: { vector: "V_CVT_F16_F32", scalar: "S_CVT_F16_F32" },
  },
  f64: { ...FLOAT, fptrunc: { vector: "V_CVT_F32_F64" } },
  v2i16: PACKED,
  v2f16: PACKED,
  v2f32: PACKED,
};

/** Each comparison as the hardware spells it. Integers add their signedness and width. */
const CONDITIONS: Readonly<Record<Predicate, string>> = {
  ...{ eq: "EQ_U", ne: "NE_U", slt: "LT_I", sle: "LE_I", sgt: "GT_I", sge: "GE_I" },
  ...{ ult: "LT_U", ule: "LE_U", ugt: "GT_U", uge: "GE_U" },
  ...{ foeq: "EQ_", fone: "LG_", folt: "LT_", fole: "LE_", fogt: "GT_", foge: "GE_", ford: "O_" },
  ...{ fueq: "NLG_", fune: "NEQ_", fult: "NGE_", fule: "NGT_", fugt: "NLE_", fuge: "NLT_", funo: "U_" },
};

export interface Choice {
  readonly vector: AmdgpuOpcode | undefined;
  readonly scalar: AmdgpuOpcode | undefined;
}

/** The rules as they come out for one CPU. */
export class RuleBook {
  static readonly of = perTarget((target) => new RuleBook(target));
  private readonly choices = new Map<Type, Map<string, Choice>>();
  private readonly opcodes = new Map<Type, Map<string, AmdgpuOpcode | undefined>>();

  private constructor(private readonly target: AmdgpuTarget) {}

  choose(op: Node["op"], type: Type): Choice {
    let byOperation = this.choices.get(type);
    if (!byOperation) this.choices.set(type, (byOperation = new Map<string, Choice>()));
    let choice = byOperation.get(op);
    if (!choice) {
      const rules: Partial<Record<string, Rule>> = BY_TYPE[type];
      const rule = isPredicate(op) ? comparisonRule(op, type) : rules[op];
      choice = { vector: this.find(rule?.vector, type), scalar: this.find(rule?.scalar, type) };
      byOperation.set(op, choice);
    }
    return choice;
  }

  /** The vector unit's comparison of two 16-bit integers. */
  forHalves(predicate: Predicate): AmdgpuOpcode | undefined {
    return findOpcode(this.target, `V_CMP_${CONDITIONS[predicate]}${HALF}`);
  }

  /** The opcode for a name in which `#` stands for the type. */
  find(name: string | undefined, type: Type): AmdgpuOpcode | undefined {
    if (name === undefined) return undefined;
    let byName = this.opcodes.get(type);
    if (!byName) this.opcodes.set(type, (byName = new Map<string, AmdgpuOpcode | undefined>()));
    if (!byName.has(name)) byName.set(name, findOpcode(this.target, name.replaceAll("#", SPELLINGS[type])));
    return byName.get(name);
  }
}

const SPELLINGS: Readonly<Record<Type, string>> = {
  ...{ bits: "", bool: "", i32: "32", i64: "64", v2i16: "16" },
  ...{ f16: "F16", f32: "F32", f64: "F64", v2f16: "F16", v2f32: "F32" },
};

function comparisonRule(predicate: Predicate, type: Type): Rule {
  const condition = CONDITIONS[predicate] + SPELLINGS[type];
  return { vector: `V_CMP_${condition}`, scalar: `S_CMP_${condition.replace("NE_U", "LG_U")}` };
}
