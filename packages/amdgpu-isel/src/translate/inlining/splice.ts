/**
 * Copies a body, with the bodies of its callees in the place of calls.
 *
 * Each body is walked in reverse postorder, so every operand has its copy before it is needed, those of phis apart.
 * A walk pauses at a call while the callee is walked, and each instruction of the result is made just once. A callee's
 * entry goes on in the block of the call, and the caller goes on in the block of the callee's only return, so straight
 * code stays one block. A function that is being walked is not entered again: recursion stays a call.
 */
import {
  IrFlag,
  type DataLayout,
  type IrArgument,
  type IrBody,
  type IrInstruction,
  type IrMetadataNode,
  type IrValue,
  type ParsedFunction,
} from "@wavesmith/llvm-ir";
import { QWORD } from "../../graph/operations.ts";
import { calleeName } from "../operands.ts";
import {
  draftAt,
  DraftBlock,
  finishBody,
  integer,
  intrinsicAt,
  PRIVATE_POINTER,
  VOID,
  type Draft,
} from "./drafts.ts";
import type { InlinedLocations } from "./locations.ts";

export interface Callee {
  readonly fn: ParsedFunction;
  readonly body: IrBody;
}

export interface Inliner {
  readonly layout: DataLayout;
  readonly locations: InlinedLocations;
  /** What to put in the place of an instruction, if it is a call to inline. */
  take(instruction: IrInstruction, caller: ParsedFunction): Callee | undefined;
}

/** One copy of a body. */
interface Frame extends Callee {
  readonly isInlined: boolean;
  /** The copies, by the ids of the originals. */
  readonly values: (IrValue | undefined)[];
  readonly locate: (location: IrMetadataNode | undefined) => IrMetadataNode | undefined;
  readonly returns: { readonly block: DraftBlock; readonly value: IrValue | undefined }[];
}

/** Yields each frame that must be walked before it can go on. */
type Walk<Result> = Generator<Frame, Result, undefined>;

/** What these say holds within one call, and not between two copies of it. */
const SCOPED_METADATA = ["alias.scope", "noalias"];

export function inlineCalls(root: Callee, inliner: Inliner): IrBody {
  return new Splicer(root, inliner).run();
}

class Splicer {
  private readonly blocks: DraftBlock[] = [];
  /** Those of a fixed size, from every frame. */
  private readonly allocas: Draft[] = [];
  private readonly active = new Set<string>();
  private block: DraftBlock;

  constructor(
    private readonly root: Callee,
    private readonly inliner: Inliner,
  ) {
    this.block = this.addBlock(root.body.blocks[0].name);
  }

  run(): IrBody {
    const { root } = this;
    const values = [...root.fn.arguments];
    const walks = [this.walk({ ...root, isInlined: false, values, locate: (own) => own, returns: [] })];
    while (walks.length > 0) {
      const step = walks[walks.length - 1].next();
      if (step.done) walks.pop();
      else walks.push(this.walk(step.value));
    }
    return finishBody(this.blocks, this.allocas, root.fn.arguments.length);
  }

  /** MIR may name only the blocks and values of the function's own text, so inlined ones get no names. */
  private addBlock(name = String(this.blocks.length)): DraftBlock {
    const block = new DraftBlock(this.blocks.length, name);
    this.blocks.push(block);
    return block;
  }

  private *walk(frame: Frame): Walk<void> {
    const { fn, body, isInlined } = frame;
    const starts = [this.block];
    const ends: (DraftBlock | undefined)[] = [];
    const phis: [IrInstruction, Draft][] = [];
    for (const index of body.order.slice(1))
      starts[index] = this.addBlock(isInlined ? undefined : body.blocks[index].name);
    this.active.add(fn.name);
    for (const index of body.order) {
      this.block = starts[index];
      for (const original of body.blocks[index].instructions) {
        const copy = this.copy(frame, original);
        const isRecursive = this.active.has(calleeName(original));
        const callee = isRecursive ? undefined : this.inliner.take(original, this.root.fn);
        frame.values[original.id] = callee ? yield* this.inline(copy, callee) : copy;
        if (callee) continue;
        if (isFixedAlloca(original)) this.allocas.push(copy);
        else if (isInlined && copy.opcode === "ret")
          frame.returns.push({ block: this.block, value: copy.operands.at(0) });
        else this.block.add(copy);
        if (copy.opcode === "phi") phis.push([original, copy]);
        else copy.targets = original.targets.map((target) => starts[target].index);
      }
      ends[index] = this.block;
    }
    this.active.delete(fn.name);
    for (const [{ operands, targets }, phi] of phis) {
      phi.operands = operands.filter((_, place) => ends[targets[place]]).map((each) => copyOf(frame, each));
      phi.targets = targets.flatMap((from) => ends[from]?.index ?? []);
    }
  }

  private copy(frame: Frame, original: IrInstruction): Draft {
    const { call, metadata, opcode, type } = original;
    const copies = (values: readonly IrValue[]): IrValue[] => values.map((each) => copyOf(frame, each));
    for (const record of original.debugRecords) {
      const location = frame.locate(record.location);
      this.block.note({ ...record, values: copies(record.values), location });
    }
    const copy = draftAt(original, opcode, type, {
      ...original,
      operands: copies(original.operands),
      call: call && {
        ...call,
        bundles: call.bundles.map((each) => ({ ...each, operands: copies(each.operands) })),
      },
      debugLocation: frame.locate(original.debugLocation),
      debugRecords: [],
    });
    if (!frame.isInlined) return copy;
    copy.name = undefined;
    // A call that was free of its own function's allocas may be given the caller's.
    copy.flags &= ~(IrFlag.tail | IrFlag.musttail);
    if (metadata.size > 0)
      copy.metadata = new Map([...metadata].filter(([kind]) => !SCOPED_METADATA.includes(kind)));
    return copy;
  }

  /** Gives the call's result. */
  private *inline(call: Draft, callee: Callee): Walk<IrValue> {
    const { fn, body } = callee;
    const values = fn.arguments.map((parameter) => this.pass(call, parameter));
    const growsStack = body.blocks.some(({ instructions }) =>
      instructions.some((each) => each.opcode === "alloca" && !isFixedAlloca(each)),
    );
    const top = growsStack && this.block.add(intrinsicAt(call, "llvm.stacksave", PRIVATE_POINTER, []));
    const locate = this.inliner.locations.at(call.debugLocation);
    const frame: Frame = { ...callee, isInlined: true, values, locate, returns: [] };
    yield frame;
    const result = this.join(call, frame);
    if (top) this.block.add(intrinsicAt(call, "llvm.stackrestore", VOID, [top]));
    return result;
  }

  /** The callee may write to a `byval` argument, so it gets a copy. */
  private pass(call: Draft, { id, type, attributes, pointeeType }: IrArgument): IrValue {
    const { layout } = this.inliner;
    const given = call.operands[id];
    if (attributes.byval === undefined || !pointeeType) return given;
    const align = Math.max(Number(attributes.align ?? 1), layout.alignOf(pointeeType));
    const own = draftAt(call, "alloca", type, { elementType: pointeeType, align });
    const operands = [own, given, integer(QWORD, layout.sizeOf(pointeeType)), integer(1, 0)];
    this.allocas.push(own);
    this.block.add(intrinsicAt(call, "llvm.memcpy", VOID, operands, [{ align: String(align) }]));
    return own;
  }

  /** Goes on in a block that all of a callee's returns lead to. */
  private join(call: Draft, { returns }: Frame): IrValue {
    this.block = returns.length === 1 ? returns[0].block : this.addBlock();
    const operands = returns.flatMap(({ value }) => value ?? []);
    if (returns.length > 1)
      for (const { block } of returns) block.add(draftAt(call, "br", VOID, { targets: [this.block.index] }));
    if (operands.length <= 1) return operands.at(0) ?? { kind: "poison", type: call.type };
    const targets = returns.map(({ block }) => block.index);
    return this.block.add(draftAt(call, "phi", call.type, { operands, targets, name: call.name }));
  }
}

/** Only a phi or a debug record can name a value that has no copy yet. */
function copyOf({ values }: Frame, value: IrValue): IrValue {
  if (value.kind !== "instruction" && value.kind !== "argument") return value;
  return values[value.id] ?? { kind: "poison", type: value.type };
}

function isFixedAlloca({ opcode, block, operands }: IrInstruction): boolean {
  return opcode === "alloca" && block === 0 && operands.every(({ kind }) => kind === "number");
}
