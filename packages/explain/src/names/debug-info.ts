/** What a module's debug info says of its instructions and variables. */
import { AMDGPU_DATA_LAYOUT, markOf } from "@wavesmith/amdgpu-machine";
import { parseIrModule, type IrMetadataNode, type ParsedModule } from "@wavesmith/llvm-ir";
import type { Instruction, MachineModule, Metadata } from "@wavesmith/mir-core";
import type { Place } from "../model.ts";
import type { Sources } from "./sources.ts";

/** Chains of scopes and types are followed no further, so one that is a cycle ends too. */
const LONGEST_CHAIN = 200;
const INDIRECT_TYPES = ["DW_TAG_pointer_type", "DW_TAG_reference_type"];

export interface Variable {
  readonly name: string;
  readonly place: Place | undefined;
  /** The size of its vector type, or that of its elements if it is an array of vectors; otherwise 0. */
  readonly vectorBits: number;
  /** Whether it is a pointer, or an array of them. */
  readonly isPointer: boolean;
}

/** Where an instruction comes from. */
export interface Origin {
  readonly place: Place;
  /** The whole line, if it could be read, and a column of it counted from 0. */
  readonly text: string | undefined;
  readonly column: number;
  readonly scope: IrMetadataNode | undefined;
}

export class DebugInfo {
  private readonly ir: ParsedModule | undefined;
  private readonly origins = new Map<Metadata, Origin | undefined>();
  private readonly variables = new Map<IrMetadataNode, Variable | undefined>();
  private readonly visible = new Map<IrMetadataNode | undefined, readonly Variable[]>();

  /** `file` is what the module was read from. */
  constructor(
    { irText, irLine }: MachineModule,
    private readonly file: string,
    private readonly sources: Sources,
  ) {
    if (irText?.includes("!DILocation("))
      this.ir = parseIrModule(irText, { firstLine: irLine, dataLayout: AMDGPU_DATA_LAYOUT });
  }

  /** The instruction's source line or, in a module without debug info, its line of the input. */
  placeOf(instruction: Instruction): Place | undefined {
    if (this.ir) return this.originOf(instruction)?.place;
    return instruction.line > 0 ? this.sources.place(this.file, instruction.line) : undefined;
  }

  inputLine({ line }: Instruction): string | undefined {
    return this.sources.line(this.file, line);
  }

  originOf({ extras }: Instruction): Origin | undefined {
    const location = extras?.debugLocation;
    if (location === undefined) return undefined;
    if (!this.origins.has(location)) this.origins.set(location, this.findOrigin(this.node(location)));
    return this.origins.get(location);
  }

  /** The variable of a `DBG_VALUE`, if the register holds the variable itself and not something to compute it from. */
  describedBy(instruction: Instruction): Variable | undefined {
    const { opcode, operands } = instruction;
    if (opcode !== "DBG_VALUE" || markOf(instruction)) return undefined;
    const [variable, expression] = operands.flatMap((each) => (each.kind === "metadata" ? each.node : []));
    return operands.length < 4 || /DW_OP_stack_value/.test(expression)
      ? undefined
      : this.variable(this.node(variable));
  }

  /** The variables in scope, the innermost first. */
  visibleAt({ scope }: Origin): readonly Variable[] {
    let variables = this.visible.get(scope);
    if (variables) return variables;
    const scopes = chain(scope, "scope");
    const subprogram = scopes.find(({ tag }) => tag === "DISubprogram");
    const declared = (link(subprogram, "retainedNodes")?.operands ?? []).filter(
      (each) => each?.kind === "node",
    );
    variables = scopes.flatMap((owner) =>
      declared.flatMap((each) => (link(each, "scope") === owner ? (this.variable(each) ?? []) : [])),
    );
    this.visible.set(scope, variables);
    return variables;
  }

  private node(reference: Metadata): IrMetadataNode | undefined {
    return this.ir?.metadataNode(Number(reference.slice(1)));
  }

  /** Code inlined from a file that cannot be read, such as a library's, counts as its caller's line. */
  private findOrigin(location: IrMetadataNode | undefined): Origin | undefined {
    const origins = chain(location, "inlinedAt").flatMap((each, depth): Origin[] => {
      const scope = link(each, "scope");
      const place = this.place(link(scope, "file"), each);
      if (!place) return [];
      const column = depth === 0 ? Number(word(each, "column") ?? 0) - 1 : -1;
      return [{ place, text: this.sources.line(place.file, place.line), column, scope }];
    });
    // Line 0 marks code that belongs to no one line.
    if (Number(word(location, "line") ?? 0) === 0) return undefined;
    return origins.find(({ text }) => text !== undefined) ?? origins.at(0);
  }

  private variable(node: IrMetadataNode | undefined): Variable | undefined {
    if (node?.tag !== "DILocalVariable") return undefined;
    if (!this.variables.has(node)) {
      const name = word(node, "name");
      const types = chain(link(node, "type"), "baseType");
      const isPointer = types.some((type) => INDIRECT_TYPES.includes(word(type, "tag") ?? ""));
      const vector = types.find((type) => word(type, "flags")?.includes("DIFlagVector"));
      const vectorBits = isPointer ? 0 : Number(word(vector, "size") ?? 0);
      const place = this.place(link(node, "file"), node);
      this.variables.set(node, name ? { name, place, vectorBits, isPointer } : undefined);
    }
    return this.variables.get(node);
  }

  private place(file: IrMetadataNode | undefined, holder: IrMetadataNode): Place | undefined {
    const name = word(file, "filename");
    const line = Number(word(holder, "line") ?? 0);
    if (name === undefined || !(line > 0)) return undefined;
    const folder = word(file, "directory");
    const isAbsolute = /^(?:[/\\]|[a-z]:)/i.test(name);
    this.sources.open(name, {
      text: word(file, "source"),
      path: folder && !isAbsolute ? `${folder}/${name}` : name,
    });
    return this.sources.place(name, line);
  }
}

function link(node: IrMetadataNode | undefined, field: string): IrMetadataNode | undefined {
  const value = node?.fields.get(field);
  return typeof value === "object" && value.kind === "node" ? value : undefined;
}

function word(node: IrMetadataNode | undefined, field: string): string | undefined {
  const value = node?.fields.get(field);
  return typeof value === "string" ? value : undefined;
}

function chain(first: IrMetadataNode | undefined, field: string): IrMetadataNode[] {
  const nodes: IrMetadataNode[] = [];
  for (let node = first; node && nodes.length < LONGEST_CHAIN; node = link(node, field)) nodes.push(node);
  return nodes;
}
