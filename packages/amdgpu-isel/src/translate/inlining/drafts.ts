/** A body while it is being put together, and the instructions that inlining adds to it. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type {
  IrAttributes,
  IrBody,
  IrDebugRecord,
  IrInstruction,
  IrOpcode,
  IrType,
  IrValue,
} from "@wavesmith/llvm-ir";
import { reverseEdges, reversePostorder } from "@wavesmith/llvm-ir/internal";

export type Draft = { -readonly [Field in keyof IrInstruction]: IrInstruction[Field] };

export const VOID: IrType = { kind: "void", text: "void" };
export const PRIVATE_POINTER: IrType = {
  kind: "pointer",
  addressSpace: AddressSpace.Private,
  text: `ptr addrspace(${AddressSpace.Private})`,
};

export class DraftBlock {
  readonly instructions: Draft[] = [];
  /** Those of instructions that are gone. The next instruction takes them. */
  private records: IrDebugRecord[] = [];

  constructor(
    readonly index: number,
    readonly name: string,
  ) {}

  note(record: IrDebugRecord): void {
    this.records.push(record);
  }

  add(instruction: Draft): Draft {
    instruction.debugRecords = this.records;
    this.records = [];
    this.instructions.push(instruction);
    return instruction;
  }
}

/** A new instruction at the place in the source where another is. */
export function draftAt(
  { line, column, debugLocation }: IrInstruction,
  opcode: IrOpcode,
  type: IrType,
  fields: Partial<Draft>,
): Draft {
  return {
    kind: "instruction",
    opcode,
    type,
    id: 0,
    name: undefined,
    block: 0,
    operands: [],
    targets: [],
    flags: 0,
    predicate: "",
    elementType: undefined,
    indices: [],
    align: undefined,
    atomicity: undefined,
    call: undefined,
    debugLocation,
    metadata: new Map(),
    debugRecords: [],
    line,
    column,
    ...fields,
  };
}

export function intrinsicAt(
  place: IrInstruction,
  name: string,
  type: IrType,
  values: readonly IrValue[],
  attributes: readonly IrAttributes[] = [],
): Draft {
  const callee: IrValue = { kind: "global", type: { kind: "pointer", addressSpace: 0, text: "ptr" }, name };
  return draftAt(place, "call", type, {
    operands: [...values, callee],
    call: {
      callingConvention: "ccc",
      attributes: {},
      returnAttributes: {},
      arguments: values.map((_, index) => ({
        attributes: attributes.at(index) ?? {},
        pointeeType: undefined,
      })),
      bundles: [],
    },
  });
}

export function integer(bits: number, value: number): IrValue {
  return { kind: "number", type: { kind: "integer", bits, text: `i${bits}` }, bits: BigInt(value) };
}

/** Puts the allocas first, and numbers the values so that a definition comes before its uses. */
export function finishBody(
  drafts: readonly DraftBlock[],
  allocas: readonly Draft[],
  firstId: number,
): IrBody {
  const edges = drafts.map(({ instructions }) => instructions[instructions.length - 1].targets);
  const predecessors = reverseEdges(edges);
  const order = reversePostorder(edges.map((targets) => targets.toReversed()));
  const blocks = drafts.map(({ index, name, instructions }) => ({
    index,
    name,
    instructions: index === 0 ? [...allocas, ...instructions] : instructions,
    successors: edges[index],
    predecessors: predecessors[index],
  }));
  let valueCount = firstId;
  for (const index of new Set([...order, ...blocks.keys()])) {
    for (const instruction of blocks[index].instructions) {
      instruction.id = valueCount++;
      instruction.block = index;
    }
  }
  return { blocks, order, valueCount };
}
