/**
 * Finds the object that each pointer points into, and how each object is used.
 *
 * One walk in reverse postorder follows pointers from their roots through `getelementptr`, casts, selects and phis.
 * A phi is given the root of its inputs so far; if a later input proves that wrong, nothing is claimed about that root.
 * Any use but an access lets the pointer escape, after which other pointers may reach the object too.
 */
import type {
  DataLayout,
  IrBody,
  IrInstruction,
  IrValue,
  ParsedFunction,
  ParsedModule,
} from "@wavesmith/llvm-ir";
import { calleeName } from "../operands.ts";
import { offsetsOf } from "./offsets.ts";

/** The alignment of what the ABI's pointers point to. */
const INPUT_ALIGNMENT = 4;
const INPUT_POINTERS = new Set(
  ["implicitarg.ptr", "dispatch.ptr", "queue.ptr", "kernarg.segment.ptr"].map(
    (name) => `llvm.amdgcn.${name}`,
  ),
);
const COPY = /^llvm\.mem(?:cpy|move|set)\b/;
const MARKER = /^llvm\.(?:lifetime\.|invariant\.(?:start|end)\b)/;

/** An alloca, a pointer argument, a global, or a pointer that the ABI gives. */
export class Root {
  /** Whether it may be reached through a pointer that is not known to come from it. */
  escapes = false;
  /** Whether the pointer's own bits are looked at. */
  isObserved = false;
  isMistaken = false;
  /** For an alloca. */
  readonly accesses: { readonly user: IrInstruction; readonly pointer: Derivation }[] = [];

  constructor(
    readonly value: IrValue,
    readonly alignment: number,
  ) {}
}

/** A pointer is its root, plus `offset`, plus some multiple of `stride`, which is 0 or a power of two. */
export interface Derivation {
  readonly root: Root;
  readonly offset: number;
  readonly stride: number;
}

/** The largest power of two that divides a number, up to 2^30. */
export function powerOfTwoIn(value: number): number {
  const bits = value | (1 << 30);
  return bits & -bits;
}

export class Provenance {
  private readonly derivations: (Derivation | undefined)[];
  private readonly globals = new Map<string, Derivation>();
  private readonly layout: DataLayout;

  constructor(
    private readonly module: ParsedModule,
    fn: ParsedFunction,
    { blocks, order, valueCount }: IrBody,
  ) {
    this.layout = module.dataLayout;
    this.derivations = new Array<Derivation | undefined>(valueCount).fill(undefined);
    for (const argument of fn.arguments) {
      if (argument.type.kind === "pointer")
        this.derivations[argument.id] = atRoot(
          argument,
          powerOfTwoIn(Number(argument.attributes.align) || 1),
        );
    }
    const phis: IrInstruction[] = [];
    for (const index of order) {
      const { instructions } = blocks[index];
      for (let at = 0; at < instructions.length; at++) {
        const instruction = instructions[at];
        if (instruction.opcode === "phi" && instruction.type.kind === "pointer") phis.push(instruction);
        this.visit(instruction);
      }
    }
    for (const phi of phis) this.checkMerge(phi, phi.operands);
  }

  /** `undefined` where the root is not known. */
  of(pointer: IrValue): Derivation | undefined {
    const derivation = this.derive(pointer);
    return derivation?.root.isMistaken ? undefined : derivation;
  }

  private derive(value: IrValue): Derivation | undefined {
    if (value.kind === "instruction" || value.kind === "argument") return this.derivations[value.id];
    if (value.kind === "global") return this.deriveGlobal(value, value.name);
    if (value.kind !== "expression" || value.type.kind !== "pointer") return undefined;
    return value.opcode === "addrspacecast" || value.opcode === "getelementptr"
      ? this.step(value)
      : undefined;
  }

  private deriveGlobal(value: IrValue, name: string): Derivation | undefined {
    const variable = this.module.variables.get(name);
    if (!variable) return undefined;
    const derivation = this.globals.get(name) ?? atRoot(value, variable.align ?? 1);
    this.globals.set(name, derivation);
    return derivation;
  }

  private step(computation: Parameters<typeof offsetsOf>[0]): Derivation | undefined {
    const base = this.derive(computation.operands[0]);
    if (!base || computation.opcode !== "getelementptr") return base;
    const { constant, terms } = offsetsOf(computation, this.layout);
    let { stride } = base;
    for (const { scale } of terms) stride = powerOfTwoIn(stride | scale);
    return { root: base.root, offset: base.offset + constant, stride };
  }

  private visit(instruction: IrInstruction): void {
    const { opcode, operands, id, type } = instruction;
    if (type.kind === "pointer") {
      if (opcode === "getelementptr" || opcode === "addrspacecast" || opcode === "bitcast") {
        this.derivations[id] = this.step(instruction);
        return;
      }
      if (opcode === "phi" || opcode === "select") {
        const inputs = opcode === "phi" ? operands : operands.slice(1);
        this.derivations[id] = this.merge(instruction, inputs);
        if (opcode === "select") this.checkMerge(instruction, inputs);
        return;
      }
      if (opcode === "alloca")
        this.derivations[id] = atRoot(
          instruction,
          instruction.align ?? this.layout.alignOf(instruction.elementType ?? type),
        );
      else if (INPUT_POINTERS.has(calleeName(instruction)))
        this.derivations[id] = atRoot(instruction, INPUT_ALIGNMENT);
    }
    for (let place = 0; place < operands.length; place++) {
      const pointer = operands[place].type.kind === "pointer" ? this.derive(operands[place]) : undefined;
      if (pointer) this.use(pointer, instruction, place);
    }
  }

  private use(pointer: Derivation, user: IrInstruction, place: number): void {
    const { root } = pointer;
    const { opcode, operands } = user;
    const isAddress =
      opcode === "store"
        ? place === 1
        : opcode === "call"
          ? COPY.test(calleeName(user))
          : place === 0 && (opcode === "load" || opcode === "atomicrmw" || opcode === "cmpxchg");
    if (isAddress) {
      if (root.value.kind === "instruction") root.accesses.push({ user, pointer });
    } else if (opcode === "icmp") root.isObserved ||= this.derive(operands[1 - place])?.root !== root;
    else if (!MARKER.test(calleeName(user))) root.escapes = true;
  }

  /** The root that all the inputs have, but for those that the walk may not have reached. */
  private merge(user: IrInstruction, inputs: readonly IrValue[]): Derivation | undefined {
    let root: Root | undefined;
    for (const input of inputs) {
      const derivation = this.derive(input);
      if (
        !derivation &&
        (isUndefined(input) || (user.opcode === "phi" && input.kind === "instruction" && input.id >= user.id))
      )
        continue;
      if (!derivation || (root && root !== derivation.root)) return undefined;
      root = derivation.root;
    }
    return root && { root, offset: 0, stride: 1 };
  }

  private checkMerge({ id }: IrInstruction, inputs: readonly IrValue[]): void {
    const assumed = this.derivations[id]?.root;
    for (const input of inputs) {
      const root = this.derive(input)?.root;
      if (root === assumed || isUndefined(input)) continue;
      if (root) root.escapes = true;
      if (assumed) assumed.isMistaken = true;
    }
  }
}

function atRoot(value: IrValue, alignment: number): Derivation {
  return { root: new Root(value, alignment), offset: 0, stride: 0 };
}

function isUndefined({ kind }: IrValue): boolean {
  return kind === "undef" || kind === "poison";
}
