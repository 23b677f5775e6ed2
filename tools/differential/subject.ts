/** What the IR tells of a function: its signature, what its pointers point to, and which floats it computes with. */
import { AMDGPU_DATA_LAYOUT } from "@wavesmith/amdgpu-machine";
import {
  type DataLayout,
  type IrInstruction,
  type IrType,
  type IrValue,
  type ParsedFunction,
  parseIrModule,
  scalarTypeOf,
} from "@wavesmith/llvm-ir";

export type FloatKind = "half" | "bfloat" | "float" | "double";
export type Kind = FloatKind | "integer" | "long" | "pointer";

/** The integers of a width from `first` up to `end`, which is not among them. They may wrap round. */
export interface Bounds {
  readonly bits: number;
  readonly first: bigint;
  readonly end: bigint;
}

/** What some memory holds. */
export type Contents = Kind | Bounds;

/** A scalar, as a member of some type. */
export interface Leaf {
  readonly kind: Kind;
  readonly type: IrType;
  readonly bits: number;
  /** In bytes, from the start of the whole. */
  readonly offset: number;
  /** Whether a call passes it in the upper half of the register that holds the leaf before. */
  readonly isUpperHalf: boolean;
}

export interface Subject {
  readonly fn: ParsedFunction;
  readonly layout: DataLayout;
  readonly isKernel: boolean;
  /** For each parameter, what is loaded through it. */
  readonly pointees: readonly (readonly Contents[])[];
  /** Those that it or a callee computes with. */
  readonly floats: readonly FloatKind[];
}

export function isFloat(kind: Kind): kind is FloatKind {
  return kind !== "integer" && kind !== "long" && kind !== "pointer";
}

function kindOf(type: IrType): Kind {
  const scalar = scalarTypeOf(type);
  if (scalar.kind === "pointer") return "pointer";
  if (scalar.kind !== "float") return scalar.kind === "integer" && scalar.bits === 64 ? "long" : "integer";
  const { format } = scalar;
  return format === "half" || format === "bfloat" || format === "float" || format === "double"
    ? format
    : "integer";
}

export function leavesOf(type: IrType, layout: DataLayout, offset = 0): Leaf[] {
  if (type.kind === "void") return [];
  if (type.kind === "struct")
    return type.fields.flatMap((field, index) =>
      leavesOf(field, layout, offset + layout.offsetOf(type, index)),
    );
  if (type.kind !== "array" && type.kind !== "vector")
    return [{ kind: kindOf(type), type, bits: layout.bitsOf(type), offset, isUpperHalf: false }];
  const stride = layout.sizeOf(type.element);
  const leaves = Array.from({ length: type.length }, (_, index) =>
    leavesOf(type.element, layout, offset + index * stride),
  ).flat();
  return type.kind === "array"
    ? leaves
    : leaves.map((leaf, index) => ({ ...leaf, isUpperHalf: leaf.bits === 16 && index % 2 === 1 }));
}

/** The first of the ranges in a load's `!range`. */
function boundsOf({ metadata, type }: IrInstruction): Bounds | undefined {
  const node = metadata.get("range");
  const scalar = scalarTypeOf(type);
  if (!node || scalar.kind !== "integer") return undefined;
  const [first, end] = node.operands.map((each) => (each?.kind === "number" ? each.bits : 0n));
  return { bits: scalar.bits, first, end };
}

interface Usage {
  readonly pointees: readonly Set<Contents>[];
  readonly floats: Set<FloatKind>;
}

const COMPUTING = new Set([
  "fadd",
  "fsub",
  "fmul",
  "fdiv",
  "frem",
  "fneg",
  "fptrunc",
  "fpext",
  "atomicrmw",
  "call",
]);

/** Every function that a module defines, by name. Each is studied when it is asked for. */
export function readSubjects(ir: string): Map<string, () => Subject> {
  const { functions, dataLayout: layout } = parseIrModule(ir, { dataLayout: AMDGPU_DATA_LAYOUT });
  const usages = new Map<ParsedFunction, Usage>();

  const calleeUsage = ({ opcode, operands }: IrInstruction): Usage | undefined => {
    const target = operands.at(-1);
    const callee = opcode === "call" && target?.kind === "global" ? functions.get(target.name) : undefined;
    return callee && !callee.isDeclaration ? usageOf(callee) : undefined;
  };

  const usageOf = (fn: ParsedFunction): Usage => {
    const known = usages.get(fn);
    if (known) return known;
    const usage: Usage = { pointees: fn.arguments.map(() => new Set()), floats: new Set() };
    usages.set(fn, usage);
    const { blocks, order } = fn.readBody();
    // By a value's id: the kinds loaded through the parameter that it is derived from.
    const origins = new Map(usage.pointees.entries());
    const originOf = (value: IrValue): Set<Contents> | undefined =>
      "id" in value ? origins.get(value.id) : undefined;
    for (const instruction of order.flatMap((block) => blocks[block].instructions)) {
      const { opcode, operands, type, id } = instruction;
      const kind = kindOf(type);
      if (opcode === "load" || opcode === "atomicrmw")
        originOf(operands[0])?.add(boundsOf(instruction) ?? kind);
      else if (kind === "pointer") {
        const origin = operands
          .filter((operand) => operand.type.kind === "pointer")
          .map(originOf)
          .find(Boolean);
        if (origin) origins.set(id, origin);
      }
      if (isFloat(kind) && COMPUTING.has(opcode)) usage.floats.add(kind);
      const callee = calleeUsage(instruction);
      callee?.floats.forEach((each) => usage.floats.add(each));
      callee?.pointees.forEach((kinds, index) => {
        for (const each of kinds) originOf(operands[index])?.add(each);
      });
    }
    return usage;
  };

  const subjectOf = (fn: ParsedFunction): Subject => {
    const { pointees, floats } = usageOf(fn);
    return {
      fn,
      layout,
      isKernel: fn.callingConvention === "amdgpu_kernel",
      pointees: pointees.map((kinds) => [...kinds]),
      floats: [...floats],
    };
  };
  return new Map(
    [...functions.values()].filter((fn) => !fn.isDeclaration).map((fn) => [fn.name, () => subjectOf(fn)]),
  );
}
