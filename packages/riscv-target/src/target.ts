/** What the parser and the printer need to know. */
import { printable, unsupported } from "@wavesmith/diagnostics";
import {
  codecs,
  type MachineFunction,
  type MirDialect,
  type Opcode,
  type RegisterMask,
  type RegisterTable,
  type Target,
  type TargetNames,
  type TargetSelection,
} from "@wavesmith/mir-core";
import { opcodeNamed, opcodeTable, processorTable, registerTable, WORD_BYTES } from "./machine.ts";
import { MIR_NAMES } from "./tables/mir-names.ts";

/** MIR's `machineFunctionInfo`, under the same names. */
export interface RiscvFunctionInfo {
  readonly varArgsFrameIndex: number;
  /** The bytes at the top of the frame where a variadic function puts its register arguments. */
  readonly varArgsSaveSize: number;
}

/** A function with RISC-V's own state. */
export type RiscvFunction = MachineFunction<RiscvFunctionInfo>;

/** Our own feature, which holds the allocator to eight registers a bank. */
export const EIGHT_REGISTERS = "eight-registers";

/** One CPU with one set of features. */
class RiscvTarget implements Target {
  readonly registers: RegisterTable = registerTable();
  readonly names: TargetNames = {
    ...MIR_NAMES(),
    registerClasses: MIR_NAMES().registerClasses.split(" "),
    virtualRegisterFlags: [],
  };

  constructor(
    readonly triple: string,
    readonly cpu: string,
    readonly features: ReadonlySet<string>,
  ) {}

  opcode(name: string): Opcode | undefined {
    return opcodeNamed(name);
  }

  opcodeNames(): Iterable<string> {
    return opcodeTable().names();
  }

  /** The tables do not say which extension an opcode belongs to. llc checks that when it finishes the code. */
  supports(): boolean {
    return true;
  }

  registerMask(name: string): RegisterMask | undefined {
    return this.registers.registerMask(name);
  }
}

/** Whether a function is compiled with a feature, named as in `-mattr`. */
export function hasFeature({ target }: MachineFunction, feature: string): boolean {
  return target instanceof RiscvTarget && target.features.has(feature);
}

const targets = new Map<string, RiscvTarget>();

function selectTarget({ triple = "riscv64", cpu = "generic-rv64", features }: TargetSelection): RiscvTarget {
  const key = JSON.stringify([triple, cpu, features]);
  const target = targets.get(key) ?? new RiscvTarget(triple, cpu, resolveFeatures(cpu, features));
  targets.set(key, target);
  return target;
}

function resolveFeatures(cpu: string, text: string): Set<string> {
  const entries = text.split(",");
  const isOurs = (entry: string): boolean => entry.replace(/^[+-]/, "") === EIGHT_REGISTERS;
  const changes = processorTable().parseChanges(entries.filter((entry) => !isOurs(entry)).join());
  const features = processorTable().features(cpu, changes);
  if (entries.findLast(isOurs)?.startsWith("-") === false) features.add(EIGHT_REGISTERS);

  const refuse = (what: string): never => {
    throw unsupported({ message: `${what} not supported`, hint: "compile for rv64gc" });
  };
  if (features.has("32bit")) refuse(`the 32-bit CPU '${printable(cpu)}' is`);
  if (features.has("zve32x")) refuse("the vector extensions are");
  if (features.has("e")) refuse("RV64E is");
  if (features.has("zfinx")) refuse("floats in integer registers are");
  if (features.has("q") || features.has("f") !== features.has("d"))
    refuse("floating-point registers that are not 64 bits wide are");
  return features;
}

function infoCodec(): codecs.Codec<RiscvFunctionInfo> {
  return codecs.record<RiscvFunctionInfo>({
    varArgsFrameIndex: codecs.optional(codecs.offset, 0, "always"),
    varArgsSaveSize: codecs.optional(codecs.unsigned, 0, "always"),
  });
}

export const riscvDialect: MirDialect<RiscvFunctionInfo> = {
  target: selectTarget,
  functionInfo: {
    read: (node, context) => infoCodec().read(node ?? { kind: "mapping", entries: [], start: 0 }, context),
    write: (info, context) => infoCodec().write(info, context),
  },
  pointerBits: () => WORD_BYTES * 8,
};
