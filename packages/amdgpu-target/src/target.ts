import type { MachineFunction, RegisterMask, Target } from "@wavesmith/mir-core";
import type { PhysicalRegister, RegisterBank, RegisterClass, RegisterInfo } from "@wavesmith/register-info";
import type { AmdgpuOpcode } from "./machine/opcode.ts";

export interface TargetOptions {
  /** Defaults to `amdgcn--`. */
  readonly triple?: string;
  /** Such as `gfx942`; empty or absent for llc's default. */
  readonly cpu?: string;
  /** As `-mattr` takes them, such as `+wavefrontsize64,-xnack`. */
  readonly features?: string;
}

/** One AMDGPU CPU with one set of features. Get one from `amdgpuTarget`. */
export declare class AmdgpuTarget implements Target {
  readonly triple: string;
  readonly cpu: string;
  readonly registers: RegisterInfo;
  /** The major version of the instruction set: 6 for Southern Islands, 9 for gfx942, 12 for gfx1200. */
  readonly generation: number;
  readonly waveSize: 32 | 64;
  /** Whether the stack is reached by `SCRATCH_` instructions rather than `BUFFER_` ones. */
  readonly usesFlatScratch: boolean;
  /** vcc, ttmp, m0 and exec sit in the `sgpr` bank at 106, 108, 124 and 126. */
  readonly banks: { readonly sgpr: RegisterBank; readonly vgpr: RegisterBank; readonly agpr: RegisterBank };
  /** `exec` or `exec_lo`, as wide as the wave. */
  readonly exec: PhysicalRegister;
  /** `vcc` or `vcc_lo`, as wide as the wave. */
  readonly vcc: PhysicalRegister;
  readonly scc: PhysicalRegister;
  readonly m0: PhysicalRegister;
  /** Whether a feature, named as in `-mattr`, is on. Throws on a name that LLVM lacks. */
  has(feature: string): boolean;
  opcode(name: string): AmdgpuOpcode | undefined;
  /** An opcode that is known to exist. */
  describe(name: string): AmdgpuOpcode;
  supports(opcode: AmdgpuOpcode): boolean;
  registerMask(name: string): RegisterMask | undefined;
  /** A register or a class that is known to exist. */
  register(name: string): PhysicalRegister;
  registerClass(name: string): RegisterClass;
  sgpr(index: number, dwords?: number): PhysicalRegister;
  vgpr(index: number, dwords?: number): PhysicalRegister;
  agpr(index: number, dwords?: number): PhysicalRegister;
  /** Whether an operand of this many bits holds the value without a literal. */
  isInlineConstant(value: number | bigint, bits?: 16 | 32 | 64): boolean;
}

/** The target for these options; the same object for the same options. Throws a `CompileError` on an unknown CPU or feature. */
export declare function amdgpuTarget(options: TargetOptions): AmdgpuTarget;

/** A function's target, which must be an AMDGPU one. */
export declare function amdgpu(fn: MachineFunction): AmdgpuTarget;
