/** What a module's debug info says of its instructions and variables. */
import { markOf, wholeIr } from "@wavesmith/amdgpu-machine";
import { sourcePath, type IrMetadataNode, type ParsedModule } from "@wavesmith/llvm-ir";
import type { Instruction, MachineModule, Metadata } from "@wavesmith/mir-core";
import { KERNEL_COPY, languageOf } from "../language.ts";
import type { DebugLevel, InlinedCall, Language, Place } from "../model.ts";
import { statementsOf, type Statement } from "./python-source.ts";
import type { Sources } from "./sources.ts";

/** Chains of scopes and types are followed no further, so one that is a cycle ends too. */
const LONGEST_CHAIN = 200;
const INDIRECT_TYPES = ["DW_TAG_pointer_type", "DW_TAG_reference_type", "DW_TAG_rvalue_reference_type"];
/** The files that come with Triton, HIP, clang and C++. */
const LIBRARY = /[/\\](?:triton[/\\]language|include[/\\](?:hip|c\+\+)|clang[/\\][\d.]+[/\\]include)[/\\]/;

export interface Variable {
  readonly name: string;
  readonly place: Place | undefined;
  /** The size of its vector type, or that of its elements if it is an array of vectors; otherwise 0. */
  readonly vectorBits: number;
  /** Whether it is a pointer, or an array of them. */
  readonly isPointer: boolean;
  /** The size of a number or a pointer; for anything else 0. */
  readonly scalarBits: number;
  /** Its place among the parameters, counted from 1; otherwise 0. */
  readonly parameter: number;
}

/** Where an instruction comes from, or a call that it was inlined at. */
export interface Frame {
  /** `undefined` for code that belongs to no one line. */
  readonly place: Place | undefined;
  /** The whole line, if it could be read, and a column of it counted from 0. */
  readonly text: string | undefined;
  readonly column: number;
  readonly scope: IrMetadataNode | undefined;
  readonly function: string | undefined;
  readonly isLibrary: boolean;
  readonly caller: Frame | undefined;
}

/** A frame and its callers. */
export function outwards(innermost: Frame): Frame[] {
  const frames: Frame[] = [];
  for (let frame: Frame | undefined = innermost; frame; frame = frame.caller) frames.push(frame);
  return frames;
}

export class DebugInfo {
  readonly language: Language;
  readonly level: DebugLevel;
  private readonly ir: ParsedModule | undefined;
  private readonly frames = new Map<Metadata | IrMetadataNode, Frame | undefined>();
  private readonly shown = new Map<Frame, Frame | undefined>();
  private readonly variables = new Map<IrMetadataNode, Variable | undefined>();
  private readonly visible = new Map<IrMetadataNode | undefined, readonly Variable[]>();
  private readonly statements = new Map<string, readonly Statement[]>();

  /** `file` is what the module was read from. */
  constructor(
    module: MachineModule,
    private readonly file: string,
    private readonly sources: Sources,
  ) {
    const { irText = "" } = module;
    this.language = languageOf(irText);
    this.level = !irText.includes("!DILocation(")
      ? "none"
      : irText.includes("!DILocalVariable(")
        ? "variables"
        : "lines";
    if (this.level !== "none") this.ir = wholeIr(module);
  }

  /** The instruction's source line or, in a module without debug info, its line of the input. */
  placeOf(instruction: Instruction): Place | undefined {
    if (this.ir) return this.shownFrameOf(instruction)?.place;
    return instruction.line > 0 ? this.sources.place(this.file, instruction.line) : undefined;
  }

  /** The calls that lead from the instruction's place out to the function's own line. */
  inliningOf(instruction: Instruction): InlinedCall[] {
    const shown = this.shownFrameOf(instruction);
    return (shown ? outwards(shown) : []).flatMap(({ function: callee, caller }) => {
      if (!caller?.place) return [];
      // Triton gives every frame the kernel's name.
      return { ...(callee !== undefined && this.language !== "triton" && { callee }), place: caller.place };
    });
  }

  /** Some lines of a source, joined. */
  textFrom({ file, line }: Place, count: number): string {
    return this.sources
      .lines(file)
      .slice(line - 1, line - 1 + count)
      .join("\n");
  }

  /** Of a Python source that could be read. */
  statementAt({ file, line }: Place): Statement | undefined {
    let statements = this.statements.get(file);
    if (!statements) this.statements.set(file, (statements = statementsOf(this.sources.lines(file))));
    return statements.at(line - 1);
  }

  inputLine({ line }: Instruction): string | undefined {
    return this.sources.line(this.file, line);
  }

  /** The innermost. */
  frameOf({ extras }: Instruction): Frame | undefined {
    const location = extras?.debugLocation;
    if (location === undefined) return undefined;
    if (!this.frames.has(location)) {
      const node = this.node(location);
      this.frames.set(location, node ? this.frameAt(node) : this.writtenFrame(location));
    }
    return this.frames.get(location);
  }

  /** Code from a library, or from a file that cannot be read, counts as its caller's line. */
  shownFrameOf(instruction: Instruction): Frame | undefined {
    const innermost = this.frameOf(instruction);
    if (!innermost || this.shown.has(innermost)) return innermost && this.shown.get(innermost);
    const frames = outwards(innermost);
    const own = frames.filter(({ isLibrary }) => !isLibrary);
    const nearest = own.at(0) ?? innermost;
    const frame = nearest.place && (own.find(({ text }) => text !== undefined) ?? nearest);
    this.shown.set(innermost, frame);
    return frame;
  }

  /** The variable of a `DBG_VALUE`, if the register holds the variable itself and not something to compute it from. */
  describedBy(instruction: Instruction): Variable | undefined {
    const { opcode, operands } = instruction;
    if (opcode !== "DBG_VALUE") return undefined;
    const [variable, expression] = operands.flatMap((each) => (each.kind === "metadata" ? each.node : []));
    return operands.length < 4 || (/DW_OP_stack_value/.test(expression) && !markOf(instruction))
      ? undefined
      : this.variable(this.node(variable));
  }

  /** The variables in scope, the innermost first. */
  visibleAt({ scope }: Frame): readonly Variable[] {
    let variables = this.visible.get(scope);
    if (variables) return variables;
    const scopes = chain(scope, "scope");
    const declared = (link(subprogramOf(scope), "retainedNodes")?.operands ?? []).filter(
      (each) => each?.kind === "node",
    );
    variables = scopes.flatMap((owner) =>
      declared.flatMap((each) => (link(each, "scope") === owner ? (this.variable(each) ?? []) : [])),
    );
    this.visible.set(scope, variables);
    return variables;
  }

  private node(reference: Metadata): IrMetadataNode | undefined {
    return /^!\d+$/.test(reference) ? this.ir?.metadataNode(Number(reference.slice(1))) : undefined;
  }

  private frameAt(location: IrMetadataNode | undefined): Frame | undefined {
    return chain(location, "inlinedAt").reduceRight((caller: Frame | undefined, each) => {
      const [line, column] = ["line", "column"].map((field) => Number(word(each, field) ?? 0));
      if (!this.frames.has(each))
        this.frames.set(each, this.frame(link(each, "scope"), caller, line, column));
      return this.frames.get(each);
    }, undefined);
  }

  /** MIR may write a location out in place. Those of a mark's line and column are something else. */
  private writtenFrame(location: Metadata): Frame | undefined {
    const field = (name: string): string => new RegExp(`\\b${name}: (!?\\d+)`).exec(location)?.[1] ?? "";
    const [line, column] = location.includes("isImplicitCode")
      ? [0, 0]
      : [Number(field("line")), Number(field("column"))];
    const scope = this.node(field("scope"));
    return scope && this.frame(scope, this.frameAt(this.node(field("inlinedAt"))), line, column);
  }

  private frame(
    scope: IrMetadataNode | undefined,
    caller: Frame | undefined,
    line: number,
    column: number,
  ): Frame {
    const file = link(scope, "file");
    const place = this.place(file, line);
    const subprogram = subprogramOf(scope);
    const name = word(subprogram, "name");
    // clang inlines the callable copy of an OpenCL kernel into the kernel itself.
    const isKernelBody =
      word(subprogram, "linkageName")?.startsWith(KERNEL_COPY) && caller?.function === name;
    return {
      place,
      text: place && this.sources.line(place.file, line),
      column: column - 1,
      scope,
      function: name,
      isLibrary: LIBRARY.test(pathOf(file)),
      caller: isKernelBody ? undefined : caller,
    };
  }

  private variable(node: IrMetadataNode | undefined): Variable | undefined {
    if (node?.tag !== "DILocalVariable") return undefined;
    if (!this.variables.has(node)) {
      const name = word(node, "name");
      const types = chain(link(node, "type"), "baseType");
      const isPointer = types.some((type) => INDIRECT_TYPES.includes(word(type, "tag") ?? ""));
      const vector = types.find((type) => word(type, "flags")?.includes("DIFlagVector"));
      const vectorBits = isPointer ? 0 : Number(word(vector, "size") ?? 0);
      const sized = types.find((type) => word(type, "size") !== undefined);
      const scalarBits = sized?.tag === "DICompositeType" ? 0 : Number(word(sized, "size") ?? 0);
      const place = this.place(link(node, "file"), Number(word(node, "line") ?? 0));
      const parameter = Number(word(node, "arg") ?? 0);
      this.variables.set(
        node,
        name ? { name, place, vectorBits, isPointer, scalarBits, parameter } : undefined,
      );
    }
    return this.variables.get(node);
  }

  private place(file: IrMetadataNode | undefined, line: number): Place | undefined {
    const name = word(file, "filename");
    if (name === undefined || !(line > 0)) return undefined;
    return this.sources.place(
      this.sources.open(name, { text: word(file, "source"), path: pathOf(file) }),
      line,
    );
  }
}

function pathOf(file: IrMetadataNode | undefined): string {
  return sourcePath(word(file, "directory") ?? "", word(file, "filename") ?? "");
}

function subprogramOf(scope: IrMetadataNode | undefined): IrMetadataNode | undefined {
  return chain(scope, "scope").find(({ tag }) => tag === "DISubprogram");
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
