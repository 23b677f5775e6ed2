export type IrBinaryOpcode =
  | "add"
  | "sub"
  | "mul"
  | "udiv"
  | "sdiv"
  | "urem"
  | "srem"
  | "shl"
  | "lshr"
  | "ashr"
  | "and"
  | "or"
  | "xor"
  | "fadd"
  | "fsub"
  | "fmul"
  | "fdiv"
  | "frem";

export type IrCastOpcode =
  | "trunc"
  | "zext"
  | "sext"
  | "fptrunc"
  | "fpext"
  | "fptoui"
  | "fptosi"
  | "uitofp"
  | "sitofp"
  | "ptrtoint"
  | "ptrtoaddr"
  | "inttoptr"
  | "bitcast"
  | "addrspacecast";

export type IrTerminatorOpcode =
  | "ret"
  | "br"
  | "switch"
  | "indirectbr"
  | "invoke"
  | "callbr"
  | "resume"
  | "catchswitch"
  | "catchret"
  | "cleanupret"
  | "unreachable";

export type IrOpcode =
  | IrBinaryOpcode
  | IrCastOpcode
  | IrTerminatorOpcode
  | "fneg"
  | "icmp"
  | "fcmp"
  | "select"
  | "phi"
  | "freeze"
  | "call"
  | "alloca"
  | "load"
  | "store"
  | "fence"
  | "cmpxchg"
  | "atomicrmw"
  | "getelementptr"
  | "extractelement"
  | "insertelement"
  | "shufflevector"
  | "extractvalue"
  | "insertvalue"
  | "va_arg"
  | "landingpad"
  | "catchpad"
  | "cleanuppad";

/** The bits of an instruction's `flags`, by keyword. `fast` sets all seven of its kind, and `inbounds` sets `nusw` too. */
export const IrFlag = {
  nuw: 1 << 0,
  nsw: 1 << 1,
  exact: 1 << 2,
  disjoint: 1 << 3,
  nneg: 1 << 4,
  samesign: 1 << 5,
  inbounds: 1 << 6,
  nusw: 1 << 7,
  nnan: 1 << 8,
  ninf: 1 << 9,
  nsz: 1 << 10,
  arcp: 1 << 11,
  contract: 1 << 12,
  afn: 1 << 13,
  reassoc: 1 << 14,
  volatile: 1 << 15,
  weak: 1 << 16,
  tail: 1 << 17,
  musttail: 1 << 18,
  notail: 1 << 19,
} as const;
