/**
 * Gives every LDS variable a constant address.
 *
 * A variable that a callable function uses has one address in all kernels, so that function needs no table. Two such
 * variables may overlap if no kernel reaches both. Each kernel then fits its own variables into the room that is left.
 * Dynamic LDS, whose size is given at the launch, starts after all the rest.
 */
import { AddressSpace, isEntryPoint, LdsUses } from "@wavesmith/amdgpu-machine";
import { printable, unsupported } from "@wavesmith/diagnostics";
import type { IrVariable, ParsedFunction, ParsedModule } from "@wavesmith/llvm-ir";
import { alignUp } from "@wavesmith/mir-core/internal";
import { WIDEST_ACCESS } from "../../graph/accesses.ts";
import { addTo } from "../../lists.ts";

const MAX_LDS_BYTES = 2 ** 24;

interface Span {
  readonly start: number;
  readonly end: number;
}

class KernelLayout {
  readonly addresses = new Map<IrVariable, number>();
  /** In rising order, with neighbours joined. */
  private taken: Span[] = [];
  size = 0;
  dynamicAlignment = 1;

  constructor(
    /** What the kernel's attributes ask for at least. */
    readonly reservedBytes: number,
    readonly variables: ReadonlySet<IrVariable>,
  ) {}

  /** The first address from `start` on at which there is room. */
  firstFit(start: number, size: number, alignment: number): number {
    let address = start;
    for (const span of this.taken)
      if (span.start < address + size && address < span.end) address = alignUp(span.end, alignment);
    return address;
  }

  take(variable: IrVariable, start: number, size: number): void {
    const end = start + size;
    const before = this.taken.filter((span) => span.end < start);
    const after = this.taken.filter((span) => span.start > end);
    const touched = this.taken.slice(before.length, this.taken.length - after.length);
    const joined = {
      start: Math.min(start, touched.at(0)?.start ?? start),
      end: Math.max(end, touched.at(-1)?.end ?? end),
    };
    this.taken = before.concat(joined, after);
    this.addresses.set(variable, start);
    this.size = Math.max(this.size, end);
  }
}

export class LdsLayout {
  private readonly kernels = new Map<ParsedFunction, KernelLayout>();
  /** Of the variables that have one address everywhere. */
  private readonly common = new Map<IrVariable, number>();
  private readonly users = new Map<IrVariable, KernelLayout[]>();
  /** Keeps apart the variables that no kernel reaches. */
  private readonly unreached = new KernelLayout(0, new Set());

  constructor(private readonly module: ParsedModule) {
    const variables = [...module.variables.values()].filter(
      ({ addressSpace }) => addressSpace === AddressSpace.Local,
    );
    if (variables.length === 0) return;
    const uses = new LdsUses(module);
    for (const fn of module.functions.values()) {
      if (isEntryPoint({ ir: fn }) && !fn.isDeclaration) this.addKernel(fn, uses.reachedFrom(fn));
    }
    const isCommon = (variable: IrVariable): boolean =>
      uses.inCallables.has(variable) || fixedAddress(variable) !== undefined;
    const inOrder = (list: Iterable<IrVariable>): IrVariable[] =>
      [...list].filter((each) => this.sizeOf(each) > 0).sort((a, b) => this.compare(a, b));
    for (const variable of inOrder(variables.filter(isCommon))) this.placeEverywhere(variable);
    for (const layout of this.kernels.values()) {
      for (const variable of inOrder(layout.variables)) {
        const size = this.sizeOf(variable);
        if (!this.common.has(variable))
          layout.take(variable, layout.firstFit(0, size, this.alignmentOf(variable)), size);
      }
    }
    this.placeDynamic(
      variables.filter((each) => this.sizeOf(each) === 0),
      isCommon,
    );
  }

  addressIn(fn: ParsedFunction, variable: IrVariable): number {
    const layout = this.kernels.get(fn);
    return this.common.get(variable) ?? layout?.addresses.get(variable) ?? layout?.size ?? 0;
  }

  /** What a kernel's info says of LDS. */
  needsOf(kernel: ParsedFunction): { ldsSize: number; dynLDSAlign: number } {
    const layout = this.kernels.get(kernel);
    return { ldsSize: layout?.size ?? reservedBytes(kernel), dynLDSAlign: layout?.dynamicAlignment ?? 1 };
  }

  private addKernel(kernel: ParsedFunction, variables: ReadonlySet<IrVariable>): void {
    const layout = new KernelLayout(reservedBytes(kernel), variables);
    this.kernels.set(kernel, layout);
    for (const variable of variables) addTo(this.users, variable, layout);
  }

  private sizeOf({ valueType, name, location }: IrVariable): number {
    const size = this.module.dataLayout.sizeOf(valueType);
    if (size > MAX_LDS_BYTES)
      throw unsupported({ message: `@${printable(name)} takes ${size} bytes, which no LDS holds`, location });
    return size;
  }

  /** A variable is aligned for the widest access that fits in it. */
  private alignmentOf(variable: IrVariable): number {
    const size = this.sizeOf(variable);
    const useful = size === 0 ? 1 : Math.min(WIDEST_ACCESS, 2 ** Math.floor(Math.log2(size)));
    return Math.max(variable.align ?? this.module.dataLayout.alignOf(variable.valueType), useful);
  }

  /** Fixed variables come first; then those that leave no padding behind them, the most aligned of them first. */
  private compare(a: IrVariable, b: IrVariable): number {
    const rank = (each: IrVariable): number =>
      fixedAddress(each) !== undefined ? 0 : this.sizeOf(each) % this.alignmentOf(each) === 0 ? 1 : 2;
    return rank(a) - rank(b) || this.alignmentOf(b) - this.alignmentOf(a);
  }

  private placeEverywhere(variable: IrVariable): void {
    const users = this.users.get(variable) ?? [this.unreached];
    const size = this.sizeOf(variable);
    const alignment = this.alignmentOf(variable);
    const fixed = fixedAddress(variable);
    let address = fixed ?? 0;
    for (let tried = fixed; tried !== address;) {
      tried = address;
      for (const user of users) address = user.firstFit(address, size, alignment);
    }
    for (const user of users) user.take(variable, address, size);
    this.common.set(variable, address);
  }

  /** All of a kernel's dynamic variables are at its `size`. Kernels whose callees use one agree on that. */
  private placeDynamic(dynamic: readonly IrVariable[], isCommon: (variable: IrVariable) => boolean): void {
    const shared = dynamic.filter(isCommon);
    const sharers = [...this.kernels.values()].filter(({ variables }) =>
      shared.some((each) => variables.has(each)),
    );
    for (const layout of this.kernels.values()) {
      const own = dynamic.filter((each) => layout.variables.has(each));
      layout.dynamicAlignment = own.reduce((most, each) => Math.max(most, this.alignmentOf(each)), 1);
      layout.size = alignUp(Math.max(layout.size, layout.reservedBytes), layout.dynamicAlignment);
    }
    const alignment = sharers.reduce((most, each) => Math.max(most, each.dynamicAlignment), 1);
    const start = alignUp(
      sharers.reduce((most, each) => Math.max(most, each.size), 0),
      alignment,
    );
    for (const layout of sharers) layout.size = start;
    for (const variable of shared) this.common.set(variable, fixedAddress(variable) ?? start);
  }
}

/** The address of a variable that an earlier tool has placed. */
function fixedAddress({ metadata }: IrVariable): number | undefined {
  const start = metadata.get("absolute_symbol")?.operands.at(0);
  return start?.kind === "number" ? Number(start.bits) : undefined;
}

function reservedBytes({ attributes }: ParsedFunction): number {
  return Math.max(parseInt(attributes["amdgpu-lds-size"] ?? "") || 0, 0);
}
