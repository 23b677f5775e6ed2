/** Which functions use which LDS variables, themselves or through what they call. */
import type { IrVariable, ParsedFunction, ParsedModule } from "@wavesmith/llvm-ir";
import { AddressSpace } from "./address-spaces.ts";
import { isEntryPoint } from "./calling-convention.ts";

export class LdsUses {
  readonly inCallables = new Set<IrVariable>();
  private readonly callables: readonly ParsedFunction[];
  private readonly addressTaken: readonly ParsedFunction[];
  private readonly indirectCallers = new Map<ParsedFunction, boolean>();

  constructor(private readonly module: ParsedModule) {
    this.callables = [...module.functions.values()].filter((fn) => !isEntryPoint({ ir: fn }));
    for (const fn of this.callables)
      for (const each of this.named(fn)) if (each.kind === "variable") this.inCallables.add(each);
    this.addressTaken = this.callables.filter((fn) => fn.isAddressTaken);
  }

  reachedFrom(start: ParsedFunction): Set<IrVariable> {
    const variables = new Set<IrVariable>();
    const functions = new Set([start]);
    for (const fn of functions) {
      for (const each of this.named(fn)) {
        if (each.kind === "variable") variables.add(each);
        else if (this.inCallables.size > 0 && !isEntryPoint({ ir: each })) functions.add(each);
      }
      if (this.callsUnknownCode(fn)) for (const each of this.addressTaken) functions.add(each);
    }
    return variables;
  }

  /** The names of the callable functions that reach any variable. */
  users(): Set<string> {
    if (this.inCallables.size === 0) return new Set();
    const users = new Set<ParsedFunction>();
    const callers = new Map(this.callables.map((fn) => [fn, new Array<ParsedFunction>()]));
    for (const fn of this.callables) {
      for (const each of this.named(fn)) {
        if (each.kind === "variable") users.add(fn);
        else callers.get(each)?.push(fn);
      }
    }
    let isReachedByPointer = false;
    for (const fn of users) {
      for (const caller of callers.get(fn) ?? []) users.add(caller);
      if (isReachedByPointer || !fn.isAddressTaken) continue;
      isReachedByPointer = true;
      for (const each of this.callables) if (this.callsUnknownCode(each)) users.add(each);
    }
    return new Set(Array.from(users, ({ name }) => name));
  }

  /** The functions and the LDS variables that a body names, through aliases too. */
  private *named(fn: ParsedFunction): Generator<ParsedFunction | IrVariable> {
    const { aliases, symbols } = this.module;
    for (let name of fn.references) {
      for (let target = aliases.get(name); target !== undefined; target = aliases.get(name)) name = target;
      const symbol = symbols.get(name);
      if (
        symbol?.kind === "function" ||
        (symbol?.kind === "variable" && symbol.addressSpace === AddressSpace.Local)
      )
        yield symbol;
    }
  }

  /** The body is read only where the answer can matter. */
  private callsUnknownCode(fn: ParsedFunction): boolean {
    if (this.addressTaken.length === 0 || this.inCallables.size === 0) return false;
    if (fn.isDeclaration) return !fn.name.startsWith("llvm.") && fn.attributes.nocallback === undefined;
    let calls = this.indirectCallers.get(fn);
    calls ??= fn
      .readBody()
      .blocks.some(({ instructions }) =>
        instructions.some(
          ({ call, operands }) =>
            call && !["global", "assembly"].includes(operands[operands.length - 1].kind),
        ),
      );
    this.indirectCallers.set(fn, calls);
    return calls;
  }
}
