/**
 * Notes where a function's variables are while its code is written. At each instruction, `Assignments` says which IR
 * value a variable has at that instruction's source location, and `PieceFlow` says which places hold that value.
 * So the values always agree with the line that a debugger shows, however the code was reordered.
 */
import {
  amdgpu,
  hasBasePointer,
  isChain,
  isEntryPoint,
  pieceNumber,
  piecesOf,
  type AmdgpuFunction,
} from "@wavesmith/amdgpu-machine";
import type {
  IrBody,
  IrDebugRecord,
  IrMetadataNode,
  IrValue,
  ParsedFunction,
  ParsedModule,
} from "@wavesmith/llvm-ir";
import { registerMaskOf, type Block, type Instruction } from "@wavesmith/mir-core";
import { codeKind } from "../../object/machine-code.ts";
import { lookUp } from "../look-up.ts";
import { isVectorNumber } from "../registers.ts";
import { SavedValues, STACK_POINTER, WHOLE, type Places } from "../saved-values.ts";
import { nodeField, subprogramOf, textField, type SourceLocation, type SourceLocations } from "../source.ts";
import { Assignments, type Assigned, type Values, type Variable } from "./assignments.ts";
import { Declarations } from "./declarations.ts";
import {
  composite,
  constant,
  frameStart,
  inFrame,
  inPlace,
  KERNEL_FRAME,
  type Expression,
  type Part,
} from "./expressions.ts";
import { Holdings } from "./holdings.ts";
import type { LocatedRange } from "./location-lists.ts";
import { PieceFlow } from "./piece-flow.ts";
import { stackVariables, type OnStack } from "./stack-variables.ts";
import { bitsOfVariable } from "./types.ts";

export class FunctionVariables {
  private readonly declarations: Declarations;
  private readonly assignments: Assignments;
  private readonly flow: PieceFlow;
  /** Follows the stack pointer. `undefined` where the frame does not start at its value on entry. */
  private readonly pointers: SavedValues | undefined;
  private readonly machineBlocks: ReadonlyMap<number, Block>;
  private readonly onStack: ReadonlyMap<Variable, OnStack>;
  private readonly sizes = new Map<IrMetadataNode, number>();
  private readonly ranges = new Map<Variable, LocatedRange[]>();
  private holdings = new Holdings();
  private pointerPlaces: Places = new Map();
  private frame: Expression | undefined;
  private values: Values | undefined;
  /** The ranges that reach the end of the code so far, and what they were worked out from. */
  private open:
    | { readonly ranges: LocatedRange[]; readonly values: Values | undefined; readonly version: number }
    | undefined;

  /** `undefined` for a function whose unit has only line tables. */
  static of(
    fn: AmdgpuFunction,
    source: ParsedFunction,
    ir: ParsedModule,
    locations: SourceLocations,
  ): FunctionVariables | undefined {
    const subprogram = subprogramOf(source);
    if (!subprogram || textField(nodeField(subprogram, "unit"), "emissionKind") !== "FullDebug")
      return undefined;
    return new FunctionVariables(fn, subprogram, source.readBody(), ir, locations);
  }

  private constructor(
    private readonly fn: AmdgpuFunction,
    subprogram: IrMetadataNode,
    body: IrBody,
    private readonly ir: ParsedModule,
    private readonly locations: SourceLocations,
  ) {
    const instructions = body.blocks.flatMap((block) => block.instructions);
    const records = instructions.flatMap(({ debugRecords }) => debugRecords);
    const declarations = (this.declarations = new Declarations(subprogram, records, locations));
    this.onStack = stackVariables(fn.stack, records, declarations);
    const variableOf = (record: IrDebugRecord): Variable | undefined => {
      const variable = declarations.namedBy(record);
      return variable && !this.onStack.has(variable) ? variable : undefined;
    };
    this.assignments = new Assignments(body, locations, declarations.tree, variableOf, (scope) =>
      declarations.variablesOf(scope),
    );
    this.flow = new PieceFlow(
      fn,
      new Set(instructions.filter(({ opcode }) => opcode === "phi").map(({ id }) => id)),
    );
    this.machineBlocks = new Map(fn.blocks.map((block) => [block.id, block]));
    if (isEntryPoint(fn)) this.frame = fn.info.scratchReservedForDynamicVGPRs ? undefined : KERNEL_FRAME;
    else if (!hasBasePointer(fn) && !isChain(fn) && fn.stack.length > 0)
      this.pointers = new SavedValues(fn, [STACK_POINTER]);
  }

  /** The lexical blocks that have variables. */
  get blocks(): ReadonlySet<IrMetadataNode> {
    return this.declarations.blocks;
  }

  /** The variables of one copy of a scope, and where each is. */
  declaredIn(
    scope: IrMetadataNode,
    inlinedAt: IrMetadataNode | undefined,
  ): [IrMetadataNode, readonly LocatedRange[]][] {
    return this.declarations.nodesIn(scope).map((node) => {
      const variable = this.declarations.copyOf(node, inlinedAt);
      return [node, (variable && this.ranges.get(variable)) ?? []];
    });
  }

  startBlock(id: number): void {
    this.holdings = this.flow.atStart.get(id)?.copy() ?? new Holdings();
    this.pointerPlaces = new Map(this.pointers?.atStart.get(id));
    this.findFrame();
    this.open = undefined;
    // As in the line table, the first instructions go with the first that has a location.
    const first = this.machineBlocks.get(id)?.instructions.find((each) => this.locationOf(each));
    const location = first && this.locationOf(first);
    this.values = location && this.assignments.at.get(location);
  }

  /** The instruction took the bytes from `start` up to `end`. */
  add(instruction: Instruction, start: number, end: number): void {
    // A debugger looks at a call while the callee runs, when the registers that it may change are lost.
    const isCall = registerMaskOf(instruction) !== undefined;
    if (isCall) this.step(instruction);
    if (end > start) {
      const location = this.locationOf(instruction);
      if (location) this.values = this.assignments.at.get(location);
      const { values, open } = this;
      const { version } = this.holdings;
      const ranges =
        open && open.values === values && open.version === version ? open.ranges : this.openRanges(start);
      for (const range of ranges) range.end = end;
      this.open = { ranges, values, version };
    }
    if (!isCall) this.step(instruction);
  }

  private step(instruction: Instruction): void {
    this.flow.step(this.holdings, instruction);
    if (this.pointers?.step(this.pointerPlaces, instruction)) this.findFrame();
  }

  private locationOf({ opcode, extras }: Instruction): SourceLocation | undefined {
    const location = extras?.debugLocation;
    return location === undefined || codeKind(this.fn, opcode) === "none"
      ? undefined
      : this.locations.get(location);
  }

  private findFrame(): void {
    if (!this.pointers) return;
    this.frame = this.open = undefined;
    for (const [place, held] of this.pointerPlaces) {
      const pointer = isVectorNumber(place) ? undefined : held.find(({ lane }) => lane === WHOLE);
      if (pointer && (!this.frame || pointer.addend === 0))
        this.frame = frameStart(place, pointer.addend, amdgpu(this.fn));
    }
  }

  /** The range of each variable that is somewhere: its last, if that goes on, or a new one. */
  private openRanges(start: number): LocatedRange[] {
    const { frame } = this;
    const open: LocatedRange[] = [];
    const locate = (variable: Variable, parts: readonly Part[]): void => {
      const bits = lookUp(this.sizes, variable.node, () => bitsOfVariable(variable.node) ?? 0);
      const inside = parts
        .filter(({ offset }) => offset < bits)
        .map((part) => ({ ...part, bits: Math.min(part.bits, bits - part.offset) }));
      const expression = composite(inside, bits);
      if (expression.length === 0) return;
      const ranges = lookUp(this.ranges, variable, () => []);
      const last = ranges.at(-1);
      const goesOn =
        last?.end === start &&
        last.expression.length === expression.length &&
        last.expression.every((byte, at) => byte === expression[at]);
      if (!goesOn) ranges.push({ start, end: start, expression });
      open.push(ranges[ranges.length - 1]);
    };
    for (const [variable, assigned] of this.values ?? [])
      locate(
        variable,
        assigned.flatMap((each) => this.partsOf(each)),
      );
    for (const [variable, { offset, bits, address }] of this.onStack)
      if (frame) locate(variable, [{ offset, bits, location: inFrame(frame, address) }]);
    return open;
  }

  private partsOf({ value, offset, bits }: Assigned): Part[] {
    const pieces = piecesOf(value.type, this.ir.dataLayout);
    const parts: Part[] = [];
    for (let index = 0; pieces && index < pieces.count && index * pieces.bits < bits; index++) {
      const start = index * pieces.bits;
      const location =
        "id" in value
          ? this.holderOf(pieceNumber(value.id, index))
          : constantPiece(value, index, pieces.count, pieces.bits);
      if (location)
        parts.push({ offset: offset + start, bits: Math.min(pieces.bits, bits - start), location });
    }
    return parts;
  }

  /** A spill slot or a lane is taken before a register, since it holds the piece for longer and so makes fewer ranges. */
  private holderOf(piece: number): Expression | undefined {
    const places = [...this.holdings.placesOf(piece)].sort((a, b) => b - a);
    return places.map((place) => inPlace(place, this.frame)).find((each) => each !== undefined);
  }
}

function constantPiece(value: IrValue, index: number, count: number, bits: number): Expression | undefined {
  const each = value.kind === "aggregate" ? count / value.elements.length : count;
  const element = value.kind === "aggregate" ? value.elements[Math.floor(index / each)] : value;
  if (element.kind === "number") return constant(element.bits >> BigInt((index % each) * bits), bits);
  return element.kind === "zero" ? constant(0n, bits) : undefined;
}
