/**
 * Writes one instruction, and makes its operands legal from what the opcode's description says.
 *
 * A vector instruction reads scalar registers and literals over the constant bus, which carries one
 * value on gfx9 and two later. Operands that can only be scalar get it first. What is left over,
 * and whatever an operand cannot take, is moved to a register that it can.
 */
import type { AmdgpuOpcode, AmdgpuTarget } from "@wavesmith/amdgpu-machine";
import {
  physical,
  RegisterFlag,
  virtual,
  type Operand,
  type OperandDescription,
  type RegisterOperand,
} from "@wavesmith/mir-core";
import { fitsClass } from "@wavesmith/mir-core/internal";
import { UNIT_BITS, type RegisterClass } from "@wavesmith/register-info";
import type { Builder } from "../../graph/builder.ts";
import { isConstant } from "../../graph/match.ts";
import { Node } from "../../graph/node.ts";
import { Modifier } from "../../graph/opcodes.ts";
import { BOOL, DWORD, isFloat, QWORD, type Type } from "../../graph/operations.ts";
import { defOf } from "../../mir.ts";
import { encodingOf, immediateOf, sharedImmediate, type Format } from "./constants.ts";
import { packedSource, plainSource } from "./modifiers.ts";
import type { EmitOptions, Output } from "./output.ts";
import type { Registers } from "./registers.ts";
import { foldFields } from "./sdwa.ts";
import { shapeOf, type Shape, type Slot } from "./shapes.ts";
import type { Values } from "./values.ts";

/** A number is an immediate. */
export type Argument = Node | number | Operand;

export interface WriteOptions extends EmitOptions {
  /** How it reads its sources. Floats and packed values get their modifiers from it. */
  readonly type?: Type;
  /** How many of the sources, from the first, have that type; the others are 32-bit integers. */
  readonly typedSources?: number;
  /** In place of those that would be folded. */
  readonly modifiers?: readonly number[];
  readonly clamp?: boolean;
  /** Immediate operands that come after the sources, by name. */
  readonly fields?: Readonly<Partial<Record<string, number>>>;
  /** If given, the result goes to the high half, beside this value's low one. The opcode must have an SDWA form. */
  readonly lowHalf?: Node;
  /** Writes what must come straight before the instruction, after any moves for its operands. */
  readonly before?: () => void;
}

/** For sources that are 32-bit integers, which may then be fields of registers, or literals. */
export const AS_INTEGERS: WriteOptions = { type: "i32" };

const NO_OPTIONS: WriteOptions = {};

export class InstructionWriter {
  /** What the instruction that is being written already has on the constant bus. */
  private readonly bus: Node[] = [];
  private busLength = 0;
  private busSpace = 0;
  private literal: Node | undefined = undefined;

  constructor(
    private readonly target: AmdgpuTarget,
    private readonly build: Builder,
    private readonly registers: Registers,
    private readonly values: Values,
    private readonly out: Output,
  ) {}

  /** `sources` leave out modifiers, and are 0 past their end. A result that is not given is dead. */
  write(
    opcode: AmdgpuOpcode,
    results: readonly (Node | RegisterOperand | undefined)[],
    sources: readonly Argument[],
    wanted: WriteOptions = NO_OPTIONS,
  ): void {
    let shape = shapeOf(this.target, opcode);
    // The options come in many shapes, which makes each read of one slow.
    const { type, typedSources = Infinity, lowHalf } = wanted;
    let { modifiers, fields } = wanted;
    const clamp = wanted.clamp ?? false;
    let folded = sources;
    if (type !== undefined) {
      const own = (folded = sources.slice());
      const sdwa = modifiers ? undefined : shape.sdwa;
      modifiers ??= this.foldModifiers(shape, own, type, typedSources);
      const parts = sdwa && foldFields(this.values.block, own, { type, typedSources, modifiers, lowHalf });
      if (parts) {
        ({ modifiers, fields } = parts);
        shape = shapeOf(this.target, sdwa);
      } else if (shape.short && !clamp && this.wantsShortForm(own, modifiers, type))
        shape = shapeOf(this.target, shape.short);
    }

    const operands: Operand[] = [];
    for (let place = 0; place < shape.results.length; place++)
      operands.push(this.result(shape.results[place], results[place]));
    this.reserveBus(shape, folded);
    this.addSources(operands, shape, folded, { type, typedSources, modifiers, clamp, fields });
    wanted.before?.();
    this.out.emit(shape.opcode, operands, lowHalf ? { trailing: [this.keptInResult(lowHalf)] } : wanted);
    for (let place = 0; place < shape.results.length; place++) {
      const result = results[place];
      if (result instanceof Node) this.deliver(shape.results[place], result, operands[place]);
    }
  }

  /** An implicit use that puts a value in the result's register beforehand. */
  private keptInResult(value: Node): Operand {
    return { ...this.values.vector(value), flags: RegisterFlag.Implicit, tiedTo: 0 };
  }

  private addSources(
    operands: Operand[],
    shape: Shape,
    sources: readonly Argument[],
    options: WriteOptions,
  ): void {
    const { modifiers } = options;
    const slots = shape.sources;
    for (let place = 0; place < slots.length || place < sources.length; place++) {
      const slot = place < slots.length ? slots[place] : undefined;
      if (slot?.hasModifiers) operands.push(sharedImmediate(modifiers?.[place] ?? shape.defaultModifiers));
      const source = place < sources.length ? sources[place] : fieldValue(slot, options);
      if (typeof source === "number") operands.push(sharedImmediate(source));
      else if (!(source instanceof Node)) operands.push(source);
      else if (slot) operands.push(this.source(shape, slot, source, formatOf(shape, slot, place, options)));
      else operands.push(this.values.use(source));
    }
  }

  /** Whether a vector instruction with these 32-bit sources needs no moves first. */
  fitsBus(sources: readonly Node[]): boolean {
    const { constantBus, hasLongLiterals } = this.target.processor.alu;
    let literals = 0;
    let scalars = 0;
    sources.forEach((node, place) => {
      if (node.inVgpr || sources.indexOf(node) < place) return;
      const encoding = encodingOf(this.target, node, "b32");
      // Where it cannot be a literal, a constant that several instructions share is worth an SGPR.
      if (encoding === "literal" && (hasLongLiterals || node.uses <= 1)) literals++;
      if (encoding !== "inline") scalars++;
    });
    return scalars <= constantBus && literals <= (hasLongLiterals ? 1 : 0);
  }

  private foldModifiers(
    shape: Shape,
    sources: Argument[],
    type: Type,
    typedSources: number,
  ): number[] | undefined {
    if (!isFloat(type) && type !== "v2i16") return undefined;
    const all = sources.map(() => 0);
    for (let place = 0; place < Math.min(sources.length, typedSources, shape.sources.length); place++) {
      const source = sources[place];
      if (!(source instanceof Node) || !shape.sources[place].hasModifiers) continue;
      if (isPacked(type)) all[place] = this.foldPacked(sources, place, source, type);
      else {
        const { node, modifiers } = plainSource(source, type, shape.results.length === 1);
        sources[place] = node;
        all[place] = modifiers;
      }
    }
    return all;
  }

  private foldPacked(sources: Argument[], place: number, source: Node, type: Type): number {
    const { node, modifiers } = packedSource(this.build, source, type);
    const isInline = encodingOf(this.target, node, PACKED_FORMATS[type] ?? "unknown") === "inline";
    if (node.op === "constant" && !(modifiers & Modifier.HighFromHigh) && isInline) {
      sources[place] = node.value;
    } else {
      const needsPair = type === "v2f32" && node.bits === DWORD;
      sources[place] = needsPair
        ? this.build.pack([
            node,
            node.op === "constant" ? this.build.constant(0) : this.build.undefined(DWORD),
          ])
        : node;
    }
    return modifiers;
  }

  /** Before gfx10 only the short form has room for a literal. */
  private wantsShortForm(sources: Argument[], modifiers: readonly number[] | undefined, type: Type): boolean {
    const first = sources.at(0);
    if (isPacked(type) || !(first instanceof Node) || modifiers?.some((each) => each !== 0)) return false;
    return encodingOf(this.target, first, FORMATS[type] ?? "b32") === "literal";
  }

  private reserveBus(shape: Shape, sources: readonly Argument[]): void {
    this.busLength = 0;
    this.busSpace = shape.busSpace;
    this.literal = undefined;
    for (let at = 0; at < shape.scalarOnly.length; at++) {
      const place = shape.scalarOnly[at];
      const source = sources.at(place);
      if (!(source instanceof Node)) continue;
      if (!shape.sources[place].takesImmediate || encodingOf(this.target, source, "unknown") !== "inline")
        this.takeBus(source);
    }
  }

  private takeBus(node: Node): boolean {
    for (let place = 0; place < this.busLength; place++) if (this.bus[place] === node) return true;
    if (this.busLength >= this.busSpace) return false;
    this.bus[this.busLength++] = node;
    return true;
  }

  private source(shape: Shape, slot: Slot, node: Node, format: Format): Operand {
    const { values } = this;
    if (slot.isImmediate && node.op === "constant") return immediateOf(node, "b32");
    if (slot.takesImmediate) {
      // Each use of an undefined value would get a register of its own, and another place on the bus.
      if (node.op === "undefined") return sharedImmediate(0);
      const encoding = encodingOf(this.target, node, format);
      if (encoding === "inline") return immediateOf(node, format);
      if (node.op === "pack" && node.inputs.every((each) => isConstant(each, 0))) return sharedImmediate(0);
      if (
        encoding === "literal" &&
        slot.takesLiteral &&
        (this.literal ?? node) === node &&
        this.takeBus(node)
      ) {
        this.literal = node;
        return immediateOf(node, format);
      }
    }
    const wanted = slot.description.class;
    if (!wanted) return values.use(node);
    if (slot.isSeparateSum) return values.inAgprs(node);
    if (!slot.takesVector && !this.takeBus(node)) return this.throughM0(node);
    const inVgpr =
      slot.takesVector && node.bits !== BOOL && (node.inVgpr || !slot.takesScalar || !this.takeBus(node));
    return this.constrain(inVgpr ? values.vector(node) : values.scalar(node), slot, wanted, shape);
  }

  /** V_WRITELANE_B32 has two scalar operands, and on gfx9 may read both only if one is m0. */
  private throughM0(node: Node): Operand {
    this.values.move(physical(this.target.m0, RegisterFlag.Def), node, false);
    return physical(this.target.m0);
  }

  private constrain(
    operand: RegisterOperand,
    slot: Slot,
    wanted: RegisterClass,
    { opcode }: Shape,
  ): RegisterOperand {
    if (operand.kind === "physical") return operand;
    const own = this.registers.list[operand.register].class;
    if (!own || (own === slot.suitedBy && !operand.part)) return operand;
    if (fitsClass(this.target.registers, own, operand.part, wanted)) {
      if (!operand.part) slot.suitedBy = own;
      return operand;
    }
    if ((operand.part ?? own).width !== wanted.width)
      throw new Error(`${opcode.name} takes ${wanted.name}, but was given ${operand.part?.name ?? own.name}`);
    const register = this.registers.create(wanted);
    this.out.emitNamed("COPY", [defOf(register), operand]);
    return virtual(register);
  }

  private result(
    { class: wanted, earlyClobber }: OperandDescription,
    result: Node | RegisterOperand | undefined,
  ): Operand {
    if (result && !(result instanceof Node)) return result;
    const { registers, target } = this;
    const flags = RegisterFlag.Def | (earlyClobber ? RegisterFlag.EarlyClobber : 0);
    if (result && fitsClass(target.registers, registers.classOf(result), undefined, wanted))
      return virtual(registers.of(result), flags);
    if (!wanted) throw new Error("a result has no register class");
    const usual = registers.tuple(wanted.width * UNIT_BITS, !wanted.banks.includes(target.banks.sgpr));
    const fits = fitsClass(target.registers, usual, undefined, wanted);
    return virtual(registers.create(fits ? usual : wanted), result ? flags : flags | RegisterFlag.Dead);
  }

  /** Moves a result to its node's register, if the instruction could not write that. */
  private deliver({ class: wanted }: OperandDescription, node: Node, written: Operand): void {
    if (written.kind !== "virtual" || written.register === node.register) return;
    const to = defOf(this.registers.of(node));
    if (!node.inVgpr && !wanted?.banks.includes(this.target.banks.sgpr))
      this.values.readFirstLane(to, virtual(written.register), node.bits);
    else this.out.emitNamed("COPY", [to, virtual(written.register)]);
  }
}

const FORMATS: Partial<Record<Type, Format>> = { f16: "b16", f64: "f64", i64: "i64" };
const PACKED_FORMATS: Partial<Record<Type, Format>> = { v2f16: "packed16", v2f32: "b32" };

function fieldValue(slot: Slot | undefined, { clamp, fields }: WriteOptions): number {
  return slot?.isClamp ? Number(clamp ?? false) : (fields?.[slot?.description.name ?? ""] ?? 0);
}

function isPacked(type: Type): boolean {
  return type === "v2f16" || type === "v2i16" || type === "v2f32";
}

function formatOf(
  shape: Shape,
  slot: Slot,
  place: number,
  { type, typedSources = Infinity }: WriteOptions,
): Format {
  if (type === undefined ? shape.hasNarrowSources : isPacked(type)) return "unknown";
  if (slot.bits === QWORD)
    return type === "f64" ? "f64" : type === undefined && shape.isVector ? "unknown" : "i64";
  if (type !== "f16") return "b32";
  if (!shape.isVector) return "u16";
  return place < typedSources ? "b16" : "unknown";
}
