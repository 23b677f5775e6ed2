/** What an architecture tells the parser and the printer. */
import type { IrModule } from "@wavesmith/llvm-ir";
import type { PhysicalRegister } from "@wavesmith/register-info";
import type { MachineFunction } from "../model/function.ts";
import type { Target } from "../model/target.ts";
import type { YamlNode, YamlOutput } from "./yaml/node.ts";

/** What one function is compiled for, after its IR attributes have had their say. */
export interface TargetSelection {
  /** `undefined` if neither the options nor the file give one. */
  readonly triple: string | undefined;
  /** `undefined` if neither the options nor the function give one. */
  readonly cpu: string | undefined;
  /** As in `-mattr`, such as `+a,-b`. Later ones win. */
  readonly features: string;
}

/** What a codec may use while it reads. */
export interface ReadContext {
  readonly target: Target;
  /** Records an error that a codec threw. Reading goes on, so that one run shows every error. */
  recover(error: unknown, node: YamlNode): void;
}

/** What the codec of `machineFunctionInfo` may use while it reads. */
export interface InfoContext extends ReadContext {
  /** The function, complete but for its `info`. */
  readonly fn: MachineFunction<undefined>;
}

/** What a codec may use while it writes. */
export interface WriteContext {
  readonly fn: MachineFunction;
  /** Whether to leave out fields that are at their default. */
  readonly simplify: boolean;
}

/** Reads and writes a target's `machineFunctionInfo`. */
export interface FunctionInfoCodec<Info> {
  /** `node` is `undefined` if the text has no such key. */
  read(node: YamlNode | undefined, context: InfoContext): Info;
  write(info: Info, context: WriteContext): YamlOutput;
}

/** An immediate that the target spells as a word that starts with a dot. */
export interface ImmediateSyntax {
  readonly operandIndex: number;
  parse(text: string): number | undefined;
  /** `undefined` for a value that has no such spelling. */
  print(value: number): string | undefined;
}

/** A register that implicit operands spell as another. */
export interface ImplicitAlias {
  readonly written: PhysicalRegister;
  readonly meant: PhysicalRegister;
}

/** One architecture's flavour of MIR. */
export interface MirDialect<Info> {
  /** Throws a `CompileError` for a triple, CPU or feature that it does not know. */
  target(selection: TargetSelection): Target;
  readonly functionInfo: FunctionInfoCodec<Info>;
  pointerBits(addressSpace: number): number;
  /** By opcode. */
  readonly immediates?: ReadonlyMap<string, ImmediateSyntax>;
  implicitAlias?(target: Target): ImplicitAlias | undefined;
  /** MIR's name, without the `$`, for a register as assembly spells it. It serves error messages. */
  registerFromAssembly?(name: string): string | undefined;
}

export interface ParseOptions<Info> {
  readonly dialect: MirDialect<Info>;
  /** Replaces the module's `target triple`. */
  readonly triple?: string;
  /** For functions without a `target-cpu` attribute. */
  readonly cpu?: string;
  /** Added after each function's `target-features`. */
  readonly features?: string;
  /** The IR of a text that embeds none. */
  readonly ir?: IrModule;
}

export interface PrintOptions<Info> {
  readonly dialect: MirDialect<Info>;
  /** Leaves out what a reader can work out, as `-simplify-mir` does. */
  readonly simplify?: boolean;
}
