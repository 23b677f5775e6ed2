/** Machine instructions: what is printed, encoded and decoded. */
import type { Instruction, Opcode } from "@wavesmith/mir-core";

/**
 * Scalar registers are numbered alike on every CPU: see `Scalar`. `special` holds the operands that
 * are not storage: see `Special`.
 */
export type Bank = "sgpr" | "vgpr" | "agpr" | "special";

/** Indices in the `sgpr` bank. Only gfx9 has the first two, where later CPUs have plain registers. */
export const Scalar = { FlatScratch: 102, XnackMask: 104, Vcc: 106, Ttmp: 108, M0: 124, Exec: 126 } as const;

/** Indices in the `special` bank. */
export const Special = {
  Null: 125,
  SharedBase: 235,
  SharedLimit: 236,
  PrivateBase: 237,
  PrivateLimit: 238,
  PopsExitingWaveId: 239,
  Vccz: 251,
  Execz: 252,
  Scc: 253,
  LdsDirect: 254,
} as const;

export interface MachineRegister {
  readonly kind: "register";
  readonly bank: Bank;
  readonly index: number;
  readonly dwords: number;
  /** Set where the instruction names 16 bits of a register, as in `v1.h`. */
  readonly half: "low" | "high" | undefined;
}

/** The value that an operand reads, as unsigned dwords. A 16-bit operand reads the low bits of `low`. */
export interface MachineConstant {
  readonly kind: "constant";
  readonly low: number;
  /** Zero unless the operand has 64 bits. */
  readonly high: number;
  /** Whether it follows the instruction, rather than being one of the inline constants. */
  readonly isLiteral: boolean;
}

/** How a symbol is referred to. It prints after the name, as in `f@rel32@lo`. */
export type SymbolVariant =
  "rel32@lo" | "rel32@hi" | "gotpcrel" | "gotpcrel32@lo" | "gotpcrel32@hi" | "abs32@lo" | "abs32@hi";

/** A value that is known only after layout or linking. */
export type Expression =
  /** A branch's target. */
  | { readonly kind: "block"; readonly block: number }
  | {
      readonly kind: "symbol";
      readonly name: string;
      readonly variant: SymbolVariant | undefined;
      readonly offset: number;
    };

/** A plain number is a modifier, an offset or the like. `undefined` is an operand that takes no part. */
export type MachineOperand = MachineRegister | MachineConstant | Expression | number | undefined;

/** The hardware's families of encodings. */
export type Form =
  | "SOP1"
  | "SOP2"
  | "SOPC"
  | "SOPK"
  | "SOPP"
  | "SMEM"
  | "VOP1"
  | "VOP2"
  | "VOPC"
  | "VOP3"
  | "VOP3P"
  | "VOPD"
  | "VINTRP"
  | "VINTERP"
  | "LDSDIR"
  | "DS"
  | "FLAT"
  | "MUBUF"
  | "MTBUF"
  | "IMAGE"
  | "EXP";

/** An instruction of one CPU, checked and ready to print or encode. Only an `InstructionSet` makes one. */
export interface MachineInstruction {
  /** The number of its encoding in the CPU's table. */
  readonly encoding: number;
  readonly operands: readonly MachineOperand[];
  /** In bytes, with any literal. */
  readonly size: number;
  /** Its dwords, with zeros where `fixup` goes. */
  readonly words: readonly number[];
  /** What the last dword still lacks. */
  readonly fixup: Expression | undefined;
}

/** Dwords among the code that are not read as instructions, such as those of `.long`. */
export type RawWords = Pick<MachineInstruction, "size" | "words"> & {
  /** Of padding: it is right only if the statement starts at a multiple of this. */
  readonly alignment?: number;
};

export type Assembled = MachineInstruction | RawWords;

/** Where `encode` writes. */
export interface CodeSink {
  /** Appends an unsigned dword. */
  dword(value: number): void;
  /**
   * Says that the next dword lacks a value. A `literal` is the whole dword. A `branch` is its low 16
   * bits: the signed count of dwords from the end of that dword to the target.
   */
  fixup(kind: "literal" | "branch", value: Expression): void;
}

/** An operand of a decoded instruction, with what is done to it on the way in or out. */
export interface DecodedOperand {
  readonly value: MachineRegister | MachineConstant;
  /** How many bits the instruction reads or writes there: 16, or a multiple of 32. Packed halves count as 32. */
  readonly bits: number;
  /** For a packed operand, `neg_lo`. */
  readonly neg: boolean;
  readonly abs: boolean;
  readonly sext: boolean;
  /** Use the high half, whether `op_sel` or a name such as `v1.h` says so. */
  readonly opSel: boolean;
  /** VOP3P only. `v_fma_mix` and `v_mad_mix` have `abs` in place of `negHi`. */
  readonly opSelHi: boolean;
  readonly negHi: boolean;
}

/** An instruction in terms that are the same on every CPU. */
export interface DecodedInstruction {
  /** In bytes, with any literal. */
  readonly size: number;
  /**
   * LLVM's name without the endings that only choose a form or an address mode: `V_ADD_F32`,
   * `GLOBAL_LOAD_DWORD`, `S_LOAD_DWORDX2`, `BUFFER_ATOMIC_ADD_RTN`, `DS_READ_B32`, `IMAGE_SAMPLE_LZ`.
   */
  readonly operation: string;
  readonly form: Form;
  readonly extension: "dpp" | "dpp8" | "sdwa" | undefined;
  /**
   * By LLVM's names: `vdst`, `sdst`, `src0`, `vaddr`, `saddr`, `soffset`, `vdata`, `data0`, `imm`…
   * An address that is `off` is absent. What a short form implies is filled in as the long form has it:
   * `vcc` as `sdst` or `src2`, and the accumulator of `v_fmac` as `src2`. An image has `vaddr0`, `vaddr1`…
   * (or one `vaddr`), `srsrc` and `ssamp`.
   */
  readonly operands: Readonly<Record<string, DecodedOperand | undefined>>;
  /**
   * Plain numbers, by LLVM's names: `offset`, `offset0`, `simm16`, `cpol`, `clamp`, `omod`, `dpp_ctrl`,
   * `row_mask`, `bank_mask`, `bound_ctrl`, `fi`, `dpp8`, `dst_sel`, `dst_unused`, `src0_sel`, `dmask`, `cbsz`…
   * and a buffer's `offen` and `idxen`. A signed offset is sign-extended. `simm16` is not.
   */
  readonly fields: Readonly<Record<string, number | undefined>>;
  /** The Y half of a VOPD pair, of which this is the X half. Both read before either writes. */
  readonly second: DecodedInstruction | undefined;
  /** The same instruction, to print. */
  readonly machine: MachineInstruction;
}

/** The instructions of one CPU at one wave size. Errors are `CompileError`s, which the caller locates. */
export interface InstructionSet {
  /** Whether `lower` has an encoding for an opcode. */
  encodes(opcode: Opcode): boolean;
  /** The machine instruction for one of MIR's, whose registers are physical. */
  lower(instruction: Instruction): MachineInstruction;
  /** One line for `llvm-mc`, without indentation. */
  print(instruction: MachineInstruction, blockLabel?: (block: number) => string): string;
  encode(instruction: MachineInstruction, sink: CodeSink): void;
  /** `undefined` if no instruction of this CPU starts there. */
  decode(bytes: Uint8Array, offset: number): DecodedInstruction | undefined;
  /** One statement of inline assembly. An error's location is within `text`. */
  assemble(text: string): Assembled[];
}
