/** How the IR's globals appear to the assembler and the linker. */
import { callsOwnCopy, isKernel, type AmdgpuFunction } from "@wavesmith/amdgpu-machine";
import { printable, unsupported, type Location, type Refusals } from "@wavesmith/diagnostics";
import type { IrSymbol, ParsedModule } from "@wavesmith/llvm-ir";
import { descriptorName, type LinkerSymbol } from "./output.ts";

const BINDINGS: ReadonlyMap<string, LinkerSymbol["binding"]> = new Map([
  ["private", "local"],
  ["internal", "local"],
  ["weak", "weak"],
  ["weak_odr", "weak"],
  ["linkonce", "weak"],
  ["linkonce_odr", "weak"],
  ["extern_weak", "weak"],
]);

/** A name that starts with this is kept out of a linked object. */
export const PRIVATE_PREFIX = ".L";
/** The IR's way to say that a name is final. */
const VERBATIM_MARK = "\x01";
/** The names of the labels that we make ourselves. */
const OWN_LABEL = /^\.L(?:BB\d+_\d+|end\d+|dwarf\.\w+)$/;
/** Assembly has no way to write these in a name. */
const UNWRITABLE = /[\p{Control}\p{Surrogate}]/u;

export class Symbols {
  /** By the IR's name. */
  private readonly symbols = new Map<string, LinkerSymbol>();
  /** The local names by which calls reach this module's copies of weak and `dso_local` functions. */
  private readonly ownCopies = new Map<string, LinkerSymbol>();
  private readonly taken = new Set<string>();
  /** The IR's names of the symbols that code or data refers to. */
  private readonly used = new Set<string>();
  private readonly defined = new Set<string>();

  constructor(
    ir: ParsedModule,
    functions: readonly AmdgpuFunction[],
    private readonly refusals: Refusals,
  ) {
    for (const each of ir.symbols.values()) this.add(each.name, symbolFor(each), each.location);
    for (const fn of functions) {
      const location = { line: fn.line };
      if (!this.symbols.has(fn.name)) this.add(fn.name, plainSymbol(fn.name), location);
      if (isKernel(fn)) this.claim(descriptorName(this.get(fn.name).name), location);
      if ((!isKernel(fn) && callsOwnCopy(fn.ir)) || isBoundLocally(ir.symbols.get(fn.name))) {
        const copy = plainSymbol(`${PRIVATE_PREFIX}${this.nameOf(fn.name)}$local`);
        this.claim(copy.name, location);
        this.ownCopies.set(fn.name, { ...copy, binding: "local" });
      }
    }
  }

  nameOf(name: string): string {
    return this.get(name).name;
  }

  isLocal(name: string): boolean {
    return this.get(name).binding === "local";
  }

  ownCopy(name: string): LinkerSymbol | undefined {
    return this.ownCopies.get(name);
  }

  /** The symbol of a global whose definition is being written. */
  define(name: string): LinkerSymbol {
    this.defined.add(name);
    return this.get(name);
  }

  isDefined(name: string): boolean {
    return this.defined.has(name);
  }

  /** The name by which code or data refers to a global. */
  use(name: string): string {
    this.used.add(name);
    return this.ownCopy(name)?.name ?? this.nameOf(name);
  }

  /** Those that are used but not defined. */
  external(): LinkerSymbol[] {
    const missing = [...this.used].filter((name) => !this.defined.has(name)).map((name) => this.get(name));
    return missing.map((each) => (each.binding === "local" ? { ...each, binding: "global" } : each));
  }

  private get(name: string): LinkerSymbol {
    return this.symbols.get(name) ?? plainSymbol(name);
  }

  private add(name: string, symbol: LinkerSymbol, location: Location): void {
    this.claim(symbol.name, location);
    this.symbols.set(name, symbol);
  }

  private claim(name: string, location: Location): void {
    this.refusals.attempt(() => {
      requireWritable(name, location);
      if (this.taken.has(name) || OWN_LABEL.test(name))
        throw unsupported({ message: `two symbols would be called '${printable(name)}'`, location });
    });
    this.taken.add(name);
  }
}

/** Whether the symbol is exported, so that a linker would let another object replace it, though the IR says that none does. */
function isBoundLocally(symbol: IrSymbol | undefined): boolean {
  return symbol?.isDsoLocal === true && symbol.linkage === "external" && symbol.visibility === "default";
}

/** A label that DWARF refers to. */
export function debugLabel(suffix: string): string {
  return `${PRIVATE_PREFIX}dwarf.${suffix}`;
}

export function requireWritable(name: string, location: Location): void {
  if (name !== "" && !UNWRITABLE.test(name)) return;
  throw unsupported({
    message: `the name '${printable(name)}' is empty, has a control character or is not UTF-8`,
    location,
  });
}

function plainSymbol(name: string): LinkerSymbol {
  return { name, type: "function", binding: "global", visibility: "default" };
}

function symbolFor(global: IrSymbol): LinkerSymbol {
  const isCode = global.kind === "function" || global.valueType.kind === "function";
  return {
    name: linkerName(global),
    type: isCode ? "function" : "object",
    binding: BINDINGS.get(global.linkage) ?? "global",
    // ROCm's loader refuses an undefined symbol, weak or not. The linker makes a protected one null instead.
    visibility:
      global.linkage === "extern_weak" && global.visibility === "default" ? "protected" : global.visibility,
  };
}

function linkerName({ name, linkage }: IrSymbol): string {
  if (name.startsWith(VERBATIM_MARK)) return name.slice(VERBATIM_MARK.length);
  const named = /^\d+$/.test(name) ? `__unnamed_${name}` : name;
  if (linkage !== "private") return named;
  return OWN_LABEL.test(PRIVATE_PREFIX + named) ? `${PRIVATE_PREFIX}$${named}` : PRIVATE_PREFIX + named;
}
