/** What the translation of one function knows. An IR value is a list of nodes, as `flatWidths` lays it out. */
import type { AmdgpuTarget, AnnotationCheck } from "@wavesmith/amdgpu-machine";
import {
  invalid,
  printable,
  unsupported,
  type CompileError,
  type Location,
  type Refusals,
} from "@wavesmith/diagnostics";
import {
  IrFlag,
  scalarTypeOf,
  type DataLayout,
  type IrBody,
  type IrConstantExpression,
  type IrInstruction,
  type IrType,
  type IrValue,
  type ParsedFunction,
  type ParsedModule,
} from "@wavesmith/llvm-ir";
import { InstructionFlag, type FpContract } from "@wavesmith/mir-core";
import { type Field } from "../abi/flat-types.ts";
import type { FunctionAbi } from "../abi/function.ts";
import type { Builder } from "../graph/builder.ts";
import type { Node } from "../graph/node.ts";
import { HALF } from "../graph/operations.ts";
import type { Cells } from "./memory/cells.ts";
import type { LdsLayout } from "./memory/lds.ts";
import type { Provenance, Root } from "./memory/provenance.ts";
import { RepeatedCalls } from "./repeated-calls.ts";
import type { Shape, Shapes } from "./shapes.ts";
import type { Deferred } from "./wave/deferred.ts";

export type Value = readonly Node[];

/** An instruction, or a constant expression, which is translated as one. */
export type Computation = IrInstruction | IrConstantExpression;

/** What all the functions of a module share. */
export interface ModuleContext {
  readonly ir: ParsedModule;
  readonly annotations: AnnotationCheck;
  readonly shapes: Shapes;
  readonly lds: LdsLayout;
  readonly fpContract: FpContract;
  readonly hasVariadicCalls: boolean;
  /** Whether the text mentions `fp128` at all. */
  readonly mayHaveQuads: boolean;
  /** The functions that are for a size of wave that the CPU lacks. */
  readonly leftOut: ReadonlySet<string>;
  /** The `alwaysinline` functions of which a call is left. */
  readonly stillCalled: ReadonlySet<ParsedFunction>;
  readonly refusals: Refusals;
  /** The names of the scopes of atomics, by their numbers. */
  scopeNames(): readonly string[];
}

/** An address in a particular address space. */
export interface Address {
  readonly address: Node;
  readonly addressSpace: number;
}

const FLAGS: readonly (readonly [number, number])[] = [
  [IrFlag.nuw, InstructionFlag.NoUnsignedWrap],
  [IrFlag.nsw, InstructionFlag.NoSignedWrap],
  [IrFlag.exact, InstructionFlag.Exact],
  [IrFlag.disjoint, InstructionFlag.Disjoint],
  [IrFlag.nnan, InstructionFlag.NoNaNs],
  [IrFlag.ninf, InstructionFlag.NoInfinities],
  [IrFlag.nsz, InstructionFlag.NoSignedZeros],
  [IrFlag.arcp, InstructionFlag.AllowReciprocal],
  [IrFlag.contract, InstructionFlag.AllowContraction],
  [IrFlag.afn, InstructionFlag.ApproximateFunctions],
  [IrFlag.reassoc, InstructionFlag.AllowReassociation],
];
const convertedFlags = new Map<number, number>();

/** `IrFlag` bits as `InstructionFlag` bits. */
export function nodeFlags(irFlags: number): number {
  if (irFlags === 0) return 0;
  let flags = convertedFlags.get(irFlags);
  if (flags === undefined) {
    flags = 0;
    for (const [from, to] of FLAGS) if (irFlags & from) flags |= to;
    convertedFlags.set(irFlags, flags);
  }
  return flags;
}

export class Context {
  readonly build: Builder;
  readonly target: AmdgpuTarget;
  readonly layout: DataLayout;
  /** Of what is being translated. */
  location: Location;
  /** By id. */
  readonly values: (Value | undefined)[];
  /** For a flat pointer that is known to be in one address space, its address there. By id. */
  readonly narrowed = new Map<number, Address>();
  /** The allocas that are kept in registers. The value of a pointer into one is its offset. */
  readonly promoted = new Map<Root, Cells>();
  /** The constants whose nodes need no block, and the operands that one intrinsic makes for another. */
  readonly constants = new Map<IrValue, Value>();
  /** By their stand-ins, the instructions that wait for uniformity to be known. */
  readonly deferred = new Map<Node, Deferred>();
  readonly repeatedCalls: RepeatedCalls;
  private readonly hasPackedHalves: boolean;
  /** The ids of the instructions that are operands. Few functions ask. */
  private operands: ReadonlySet<number> | undefined;

  constructor(
    readonly module: ModuleContext,
    readonly fn: ParsedFunction,
    private readonly body: IrBody,
    readonly abi: FunctionAbi,
    readonly provenance: Provenance,
    private readonly translateConstant: (context: Context, constant: IrValue) => Value,
  ) {
    this.build = abi.builder;
    this.target = abi.builder.target;
    this.layout = module.ir.dataLayout;
    this.location = fn.location;
    this.repeatedCalls = new RepeatedCalls(module.ir);
    this.hasPackedHalves = this.target.has("vop3p");
    this.values = new Array<Value | undefined>(body.valueCount).fill(undefined);
    abi.arguments.forEach((nodes, id) => (this.values[id] = nodes));
  }

  value(value: IrValue): Value {
    const known =
      value.kind === "instruction" || value.kind === "argument"
        ? this.values[value.id]
        : this.constants.get(value);
    return known ?? this.translateConstant(this, value);
  }

  /** Any value of the type. */
  undefined(type: IrType): Value {
    return this.shape(type).widths.map((bits) => this.build.undefined(bits));
  }

  /** A value of one node. */
  node(value: IrValue): Node {
    return this.value(value)[0];
  }

  /** Gives the stand-in, which `expand` replaces once the whole body is translated. */
  defer(standIn: Node, expand: Deferred["expand"]): Node {
    this.deferred.set(standIn, { location: this.location, expand });
    return standIn;
  }

  isUsed(instruction: IrInstruction): boolean {
    this.operands ??= new Set(
      this.body.blocks
        .flatMap(({ instructions }) => instructions.flatMap(({ operands }) => operands))
        .flatMap((operand) => (operand.kind === "instruction" ? [operand.id] : [])),
    );
    return this.operands.has(instruction.id);
  }

  shape(type: IrType): Shape {
    return this.module.shapes.require(type, this.location);
  }

  /** Of a scalar or a vector. */
  field(type: IrType): Field {
    return this.shape(type).fields[0];
  }

  /** Of a scalar, or of a vector's element. */
  elementBits(type: IrType): number {
    return type.kind === "integer" ? type.bits : this.layout.bitsOf(scalarTypeOf(type));
  }

  /** Whether the elements of a vector of this type are worked on in pairs. */
  isPaired(type: IrType): boolean {
    return type.kind === "vector" && this.hasPackedHalves && this.elementBits(type) === HALF;
  }

  /** The nodes of each element of a vector; of a scalar, one list. */
  elements(value: IrValue): Value[] {
    const nodes = this.value(value);
    if (value.type.kind !== "vector") return [nodes];
    const each = nodes.length / value.type.length;
    const elements: Value[] = [];
    for (let first = 0; first < nodes.length; first += each) elements.push(nodes.slice(first, first + each));
    return elements;
  }

  /** Applies a function to the first elements of the operands, then to the second, and so on. A scalar operand serves for all. */
  mapElements(operands: readonly IrValue[], apply: (...elements: Value[]) => Value): Value {
    if (operands.every(({ type }) => type.kind !== "vector"))
      return apply(...operands.map((operand) => this.value(operand)));
    const lists = operands.map((operand) => this.elements(operand));
    const length = Math.max(...lists.map((list) => list.length));
    const nodes: Node[] = [];
    for (let index = 0; index < length; index++)
      nodes.push(...apply(...lists.map((list) => list[index % list.length])));
    return nodes;
  }

  unsupported(what: string, hint?: string): CompileError {
    const { line, column } = this.location;
    return unsupported({ message: printable(what), location: { line, column }, hint });
  }

  invalid(message: string): CompileError {
    const { line, column } = this.location;
    return invalid({ message: printable(message), location: { line, column } });
  }
}
