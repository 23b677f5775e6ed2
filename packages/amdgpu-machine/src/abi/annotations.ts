/** Refuses the annotations that `annotation-table.ts` says cannot be dropped. */
import { printable, unsupported, type Location, type Refusals } from "@wavesmith/diagnostics";
import type { IrAttributes, IrInstruction, IrSymbol, ParsedModule } from "@wavesmith/llvm-ir";
import { ANNOTATIONS, type AnnotationKind, type AnnotationRow } from "./annotation-table.ts";

/** These values switch an attribute off. */
const OFF = ["0", "false", "xray-never"];
const UNKNOWN_BUNDLE: AnnotationRow = ["refused in IR", "its meaning is unknown", ""];

const indices = new Map<AnnotationKind, ReadonlyMap<string, AnnotationRow>>();

function annotationRow(kind: AnnotationKind, name: string): AnnotationRow | undefined {
  let index = indices.get(kind);
  if (!index) {
    index = new Map(ANNOTATIONS[kind].flatMap((row) => row[2].split(/\s+/).map((each) => [each, row])));
    indices.set(kind, index);
  }
  if (kind === "module flag") return index.get(name.replaceAll(" ", "_"));
  return index.get(name) ?? (kind === "operand bundle" ? UNKNOWN_BUNDLE : undefined);
}

export class AnnotationCheck {
  /** Most functions and calls share their lists. */
  private readonly passed = new Set<IrAttributes>();

  constructor(
    private readonly ir: ParsedModule,
    private readonly stage: "selection" | "emission",
  ) {}

  /** All but the bodies. A declaration counts only where it is called. */
  module(refusals: Refusals): void {
    refusals.each(this.ir.flags.keys(), (name) => {
      this.check("module flag", name, undefined);
    });
    refusals.each(this.ir.symbols.values(), (symbol) => {
      if (symbol.kind !== "function" || !symbol.isDeclaration) this.symbol(symbol, symbol.location);
    });
  }

  /** Throws at the first annotation that is refused. */
  instruction(instruction: IrInstruction): void {
    const { call, metadata, operands } = instruction;
    if (metadata.size > 0) for (const name of metadata.keys()) this.check("metadata", name, instruction);
    if (!call) return;
    this.attributes(call.attributes, instruction);
    for (const { attributes } of call.arguments) this.attributes(attributes, instruction);
    const callee = operands[operands.length - 1];
    // The bundles of an assumption are further promises, under any name.
    if (callee.kind === "global" && callee.name === "llvm.assume") return;
    for (const { tag } of call.bundles) this.check("operand bundle", tag, instruction);
    if (callee.kind === "global") this.callee(callee.name, instruction);
  }

  private callee(name: string, { line, column }: Location): void {
    const callee = this.ir.functions.get(name);
    if (!callee?.isDeclaration && callee?.attributes["dontcall-error"] === undefined) return;
    const location = { line, column };
    const complaint = callee.attributes["dontcall-error"];
    if (complaint !== undefined)
      throw unsupported({ message: printable(`'${name}' must not be called: ${complaint}`), location });
    this.symbol(callee, location);
  }

  private symbol(symbol: IrSymbol, location: Location): void {
    for (const name of symbol.metadata.keys()) this.check("metadata", name, location);
    if ("attributes" in symbol) this.attributes(symbol.attributes, location);
    if (symbol.kind === "function")
      for (const { attributes } of symbol.arguments) this.attributes(attributes, location);
  }

  private attributes(attributes: IrAttributes, location: Location): void {
    if (this.passed.has(attributes)) return;
    for (const [name, value = ""] of Object.entries(attributes))
      if (!OFF.includes(value)) this.check("attribute", name, location);
    this.passed.add(attributes);
  }

  private check(kind: AnnotationKind, name: string, place: Location | undefined): void {
    const row = annotationRow(kind, name);
    if (row?.[0] !== "refused" && !(row?.[0] === "refused in IR" && this.stage === "selection")) return;
    throw unsupported({
      message: `the ${kind} "${printable(name)}" is not supported: ${row[1]}`,
      location: place && { line: place.line, column: place.column },
    });
  }
}
