/** Everything that the text of one function may refer to, and the checks of those references. */
import { didYouMean } from "@wavesmith/diagnostics";
import type { IrModule } from "@wavesmith/llvm-ir";
import type { IrLocal } from "../../model/operand.ts";
import type { Target } from "../../model/target.ts";
import type { MirDialect, ReadContext } from "../dialect.ts";
import { quoted, TextError, type Source } from "../source.ts";
import type { YamlNode } from "../yaml/node.ts";
import { stackHint } from "../yaml/scalars.ts";
import type { VirtualRegisterTable } from "./virtual-registers.ts";

/** Things that are defined by number and may be used before they are defined. */
export class NumberedNames {
  private readonly names = new Map<number, string | undefined>();
  private readonly pending: { id: number; offset: number; name: string | undefined }[] = [];

  constructor(
    private readonly prefix: string,
    private readonly hint: string,
  ) {}

  define(id: number, offset: number, name?: string): void {
    if (this.names.has(id))
      throw new TextError(offset, `${this.prefix}${id} is defined twice`, "give one another number");
    this.names.set(id, name);
  }

  /** `name` is what follows the number, if anything does. */
  use(id: number, offset: number, name?: string): void {
    if (!this.matches(id, name)) this.pending.push({ id, offset, name });
  }

  check(source: Source): void {
    for (const { id, offset, name } of this.pending) {
      if (this.matches(id, name)) continue;
      const label = `${this.prefix}${id}`;
      if (!this.names.has(id)) source.report(offset, `${label} is not defined`, this.hint, label.length);
      else
        source.report(offset, `the name of ${label} is not ${quoted(name ?? "")}`, `write just '${label}'`);
    }
  }

  private matches(id: number, name: string | undefined): boolean {
    return name === undefined ? this.names.has(id) : this.names.get(id) === name;
  }
}

/** What all the functions of a file share. */
export interface ModuleScope {
  readonly source: Source;
  readonly dialect: MirDialect<unknown>;
  readonly ir: IrModule;
  /** `false` if the IR could not be read. References to it then go unchecked. */
  readonly checksIr: boolean;
  /** Globals that the IR does not define, but the file does: its functions, if it has no IR. */
  readonly impliedGlobals: NamesInUse | undefined;
}

/** Each name, and the offset at which it is first used. */
export type NamesInUse = Map<string, number>;

export function undefinedGlobal(name: string, offset: number, known: Iterable<string>): TextError {
  const hint = didYouMean(name, known) ?? "declare it in the file's IR";
  return new TextError(offset, `the global ${quoted(`@${name}`)} is not defined`, hint, name.length + 1);
}

/** Each `use` method takes the reference's offset in the file, and throws or records an error if it is bad. */
export interface FunctionScope extends ReadContext {
  readonly module: ModuleScope;
  readonly registers: VirtualRegisterTable;
  readonly blocks: NumberedNames;
  readonly stack: NumberedNames;
  readonly fixedStack: NumberedNames;
  readonly constants: NumberedNames;
  readonly jumpTables: NumberedNames;
  readonly machineMetadata: NumberedNames;
  useGlobal(name: string, offset: number): void;
  useLocal(local: IrLocal, offset: number): void;
  useMetadata(id: number, offset: number): void;
  /** Reports every reference to something that the function never defined. */
  checkReferences(): void;
}

export class FunctionSymbols implements FunctionScope {
  readonly blocks = new NumberedNames("%bb.", "use the number of one of the function's blocks");
  readonly stack = new NumberedNames("%stack.", stackHint(false));
  readonly fixedStack = new NumberedNames("%fixed-stack.", stackHint(true));
  readonly constants = new NumberedNames("%const.", "add it to the function's 'constants:' list");
  readonly jumpTables = new NumberedNames("%jump-table.", "add it to the function's 'jumpTable:'");
  readonly machineMetadata = new NumberedNames("!", "define it in the file's IR");
  private locals: ReadonlySet<string> | undefined;

  constructor(
    readonly module: ModuleScope,
    readonly name: string,
    readonly target: Target,
    readonly registers: VirtualRegisterTable,
  ) {}

  recover(error: unknown, node: YamlNode): void {
    this.module.source.recover(error, node.start);
  }

  useGlobal(name: string, offset: number): void {
    const { ir, checksIr, impliedGlobals } = this.module;
    if (impliedGlobals) impliedGlobals.set(name, impliedGlobals.get(name) ?? offset);
    else if (checksIr && !ir.globals.has(name)) throw undefinedGlobal(name, offset, ir.globals);
  }

  /** Numbered values are taken on trust: counting them would mean parsing the IR's instructions. */
  useLocal(local: IrLocal, offset: number): void {
    if (typeof local === "number" || !this.module.checksIr) return;
    this.locals ??= this.module.impliedGlobals ? new Set(["entry"]) : this.module.ir.localNames(this.name);
    if (this.locals.has(local)) return;
    const message = `the IR of ${quoted(this.name)} has no value or block named ${quoted(local)}`;
    throw new TextError(offset, message, didYouMean(local, this.locals) ?? "leave the name out");
  }

  useMetadata(id: number, offset: number): void {
    if (this.module.checksIr && !this.module.ir.metadata.has(id)) this.machineMetadata.use(id, offset);
  }

  checkReferences(): void {
    const { blocks, stack, fixedStack, constants, jumpTables, machineMetadata } = this;
    for (const names of [blocks, stack, fixedStack, constants, jumpTables, machineMetadata]) {
      names.check(this.module.source);
    }
  }
}
