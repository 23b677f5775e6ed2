import { printable, unsupported } from "@wavesmith/diagnostics";
import type {
  MachineFunction,
  RegisterMask,
  RegisterTable,
  Target,
  TargetNames,
  Opcode,
} from "@wavesmith/mir-core";
import type { PhysicalRegister, RegisterBank, RegisterClass } from "@wavesmith/register-info";
import { instructionSet } from "./isa/instruction-set.ts";
import { NAMES } from "./mir/names.ts";
import { isInlineConstant, type OperandBits } from "./mir/inline-constants.ts";
import type { AmdgpuOpcode } from "./mir/opcode.ts";
import { opcodesInMode, type AmdgpuOpcodes } from "./mir/opcodes.ts";
import { registerTable, UNITS_PER_DWORD } from "./mir/registers.ts";
import type { Trait } from "./mir/vocabulary.ts";
import { ERRATA, type Erratum } from "./processors/errata.ts";
import type { MachineCode, Processor } from "./processors/processor.ts";
import { requireMachineCode } from "./processors/table.ts";
import { processorTable, resolveSubtarget, type Subtarget } from "./subtarget.ts";

export interface TargetOptions {
  /** Defaults to `amdgcn--`. */
  readonly triple?: string;
  /** Such as `gfx942`; empty or absent for llc's default. */
  readonly cpu?: string;
  /** As `-mattr` takes them, such as `+wavefrontsize64,-xnack`. */
  readonly features?: string;
}

const DEFAULT_TRIPLE = "amdgcn--";
const SYSTEMS = ["amdhsa", "amdpal", "mesa3d"] as const;

/** An opcode of none of these formats is a pseudo that some pass expands or drops. */
const FORMATS: readonly Trait[] = [
  ...(["SOP1", "SOP2", "SOPC", "SOPK", "SOPP", "SMEM"] as const),
  ...(["VOP1", "VOP2", "VOPC", "VOP3", "VOP3P", "DPP", "SDWA"] as const),
  ...(["DS", "FLAT", "MUBUF", "MTBUF", "MIMG", "VIMAGE", "VSAMPLE"] as const),
];

/** So are these, though they have a format. */
const EXPANDED = /_INDIRECT_REG_|_PSEUDO$/;

function remembered(test: (opcode: Opcode) => boolean): (opcode: Opcode) => boolean {
  const answers = new Map<Opcode, boolean>();
  return (opcode) => {
    let answer = answers.get(opcode);
    if (answer === undefined) answers.set(opcode, (answer = test(opcode)));
    return answer;
  };
}

/** One AMDGPU CPU with one set of features. Get one from `amdgpuTarget`. */
export class AmdgpuTarget implements Target {
  readonly triple: string;
  readonly os: (typeof SYSTEMS)[number] | "unknown";
  readonly cpu: string;
  readonly registers: RegisterTable = registerTable();
  readonly names: TargetNames = NAMES;
  /** The CPU's row, which has all that is known of it but its instructions. */
  readonly processor: Processor;
  readonly waveSize: 32 | 64;
  /** Whether the stack is reached by `SCRATCH_` instructions rather than `BUFFER_` ones. */
  readonly usesFlatScratch: boolean;
  /** Whether code must be ready for a memory instruction to be replayed. */
  readonly usesXnack: boolean;
  /**
   * vcc, ttmp, m0 and exec sit in the `sgpr` bank at 106, 108, 124 and 126. The `special` bank holds
   * scc, mode, flat_scr and the other registers that no value is given.
   */
  readonly banks: Readonly<Record<"sgpr" | "vgpr" | "agpr" | "special", RegisterBank>>;
  /** `exec` or `exec_lo`, as wide as the wave. */
  readonly exec: PhysicalRegister;
  /** `vcc` or `vcc_lo`, as wide as the wave. */
  readonly vcc: PhysicalRegister;
  readonly scc: PhysicalRegister;
  readonly m0: PhysicalRegister;
  readonly #subtarget: Subtarget;
  readonly #opcodes: AmdgpuOpcodes;
  /** Those of `#opcodes` that have been asked for. Every pass asks about every instruction. */
  readonly #decoded: ReadonlyMap<string, AmdgpuOpcode>;
  readonly #errata: ReadonlySet<Erratum>;
  readonly #answers = new Map<string, boolean>();
  readonly #supported = remembered(
    ({ name }) => this.#isOn(name, this.#subtarget.ownCpus) && this.#canEncode(this.describe(name)),
  );
  readonly #accepted = remembered(({ name }) => this.#isOn(name, this.#subtarget.cpus));

  constructor({ triple = DEFAULT_TRIPLE, cpu = "", features = "" }: TargetOptions = {}) {
    const [architecture, ...rest] = triple.split("-");
    if (architecture !== "amdgcn") {
      throw unsupported({
        message: `'${printable(triple)}' is not an amdgcn triple`,
        hint: "try amdgcn-amd-amdhsa",
      });
    }
    this.triple = triple;
    this.os = SYSTEMS.find((system) => rest.some((part) => part.startsWith(system))) ?? "unknown";
    this.cpu = cpu;
    this.#subtarget = resolveSubtarget(this.os, cpu, features);
    this.#opcodes = opcodesInMode(this.#subtarget.mode);
    this.#decoded = this.#opcodes.decoded;
    this.processor = this.#subtarget.processor;
    this.waveSize = this.#subtarget.waveSize;
    this.#errata = new Set(
      (Object.keys(ERRATA) as Erratum[]).filter(
        (erratum) => this.requested(erratum) ?? this.processor.errata.includes(erratum),
      ),
    );
    this.usesXnack = this.#subtarget.usesXnack;
    this.usesFlatScratch =
      this.has("architected-flat-scratch") ||
      (this.has("enable-flat-scratch") && this.has("flat-scratch-insts"));
    const [sgpr, vgpr, agpr, special] = this.registers.banks;
    this.banks = Object.freeze({ sgpr, vgpr, agpr, special });
    this.exec = this.register(this.waveSize === 32 ? "exec_lo" : "exec");
    this.vcc = this.register(this.waveSize === 32 ? "vcc_lo" : "vcc");
    this.scc = this.register("scc");
    this.m0 = this.register("m0");
  }

  /** Whether a feature, named as in `-mattr`, is on. Throws on a name that LLVM lacks. */
  has(feature: string): boolean {
    let answer = this.#answers.get(feature);
    if (answer !== undefined) return answer;
    answer = this.#subtarget.features.has(feature);
    if (!answer && !processorTable().isFeature(feature)) throw new Error(`AMDGPU has no feature ${feature}`);
    this.#answers.set(feature, answer);
    return answer;
  }

  /** Whether the feature string turned a feature on or off; `undefined` if it did neither. */
  requested(feature: string): boolean | undefined {
    return this.#subtarget.changes.findLast((change) => change.feature === feature)?.enabled;
  }

  /** The row's facts about machine code. Refuses a CPU that has none. */
  get code(): MachineCode {
    return requireMachineCode(this);
  }

  /** Whether code must work around a fault: the CPU has it, or the feature string says so. */
  hasErratum(erratum: Erratum): boolean {
    return this.#errata.has(erratum);
  }

  /** Whether the CPU has an opcode, which must be one of AMDGPU's. */
  hasOpcode(name: string): boolean {
    return this.supports(this.describe(name));
  }

  opcode(name: string): AmdgpuOpcode | undefined {
    return this.#decoded.get(name) ?? this.#opcodes.get(name);
  }

  /** An opcode that is known to exist. */
  describe(name: string): AmdgpuOpcode {
    return this.#decoded.get(name) ?? this.#opcodes.get(name) ?? missing(`opcode ${name}`);
  }

  opcodeNames(): Iterable<string> {
    return this.#opcodes.names();
  }

  /** Whether a pass may choose an opcode. Every choice asks this, so none is made that emission cannot encode. */
  supports(opcode: Opcode): boolean {
    return this.#supported(opcode);
  }

  /** MIR from elsewhere may also use what an added feature brings, which could be any opcode of a CPU that has it. */
  accepts(opcode: Opcode): boolean {
    return this.#accepted(opcode);
  }

  #isOn(opcode: string, cpus: bigint): boolean {
    return (this.#opcodes.cpusWith(opcode) & cpus) !== 0n;
  }

  registerMask(name: string): RegisterMask | undefined {
    return this.registers.registerMask(name);
  }

  /** A register that is known to exist. */
  register(name: string): PhysicalRegister {
    return this.registers.register(name) ?? missing(`register ${name}`);
  }

  /** A class that is known to exist. */
  registerClass(name: string): RegisterClass {
    return this.registers.registerClass(name) ?? missing(`register class ${name}`);
  }

  sgpr(index: number, dwords = 1): PhysicalRegister {
    return this.#inBank(this.banks.sgpr, index, dwords);
  }

  vgpr(index: number, dwords = 1): PhysicalRegister {
    return this.#inBank(this.banks.vgpr, index, dwords);
  }

  agpr(index: number, dwords = 1): PhysicalRegister {
    return this.#inBank(this.banks.agpr, index, dwords);
  }

  /** Whether an operand of this many bits holds the value without a literal. */
  isInlineConstant(value: number | bigint, bits: OperandBits = 32): boolean {
    return isInlineConstant(value, bits, this.has("inv-2pi-inline-imm"));
  }

  /** The table of opcodes lists one for a CPU when in doubt, so the encoder has the last word where there is one. */
  #canEncode(opcode: AmdgpuOpcode): boolean {
    const isEncoded = FORMATS.some((format) => opcode.is(format)) && !EXPANDED.test(opcode.name);
    return !isEncoded || !this.processor.code || instructionSet(this).encodes(opcode);
  }

  #inBank(bank: RegisterBank, index: number, dwords: number): PhysicalRegister {
    const register = this.registers.registerAt(
      bank.firstUnit + index * UNITS_PER_DWORD,
      dwords * UNITS_PER_DWORD,
    );
    return register?.bank === bank ? register : missing(`${dwords}-dword register at ${bank.name}${index}`);
  }
}

function missing(what: string): never {
  throw new Error(`AMDGPU has no ${what}`);
}

const targets = new Map<string, AmdgpuTarget>();

/**
 * The target for these options; the same object for the same options. Throws a `CompileError` on an
 * unknown CPU or feature.
 */
export function amdgpuTarget(options: TargetOptions = {}): AmdgpuTarget {
  const key = JSON.stringify([options.triple ?? DEFAULT_TRIPLE, options.cpu ?? "", options.features ?? ""]);
  let target = targets.get(key);
  if (!target) targets.set(key, (target = new AmdgpuTarget(options)));
  return target;
}

/** A function's target, which must be an AMDGPU one. */
export function amdgpu({ target }: MachineFunction): AmdgpuTarget {
  if (target instanceof AmdgpuTarget) return target;
  throw new Error(`${target.triple} is not an AMDGPU target`);
}
