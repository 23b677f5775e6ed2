/** What instructions and constant expressions are made in. */
import type { IrAtomicity, IrCallSite, IrDebugRecord, IrInstruction, IrOrdering, IrValue } from "./code.ts";
import type { IrAttachments, IrMetadataNode } from "./metadata.ts";
import { IrFlag, type IrOpcode, type IrTerminatorOpcode } from "./opcodes.ts";
import type { IrType } from "./types.ts";

export const FAST_MATH =
  IrFlag.nnan | IrFlag.ninf | IrFlag.nsz | IrFlag.arcp | IrFlag.contract | IrFlag.afn | IrFlag.reassoc;

/** In the order in which bitcode numbers them. */
export const INTEGER_PREDICATES = "eq ne ugt uge ult ule sgt sge slt sle".split(" ");
export const FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split(
  " ",
);
export const ORDERINGS: readonly IrOrdering[] = [
  "unordered",
  "monotonic",
  "acquire",
  "release",
  "acq_rel",
  "seq_cst",
];
export const ATOMIC_UPDATES =
  "xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap usub_cond usub_sat fmaximum fminimum".split(
    " ",
  );

export const NONE: readonly never[] = [];
const NO_ATTACHMENTS: IrAttachments = new Map();

/** One class for all opcodes, so that code that walks instructions sees one shape. */
export class Operation implements IrInstruction {
  readonly kind = "instruction";
  id = 0;
  name: string | undefined = undefined;
  block = 0;
  operands: readonly IrValue[] = NONE;
  targets: readonly number[] = NONE;
  flags = 0;
  predicate = "";
  elementType: IrType | undefined = undefined;
  indices: readonly number[] = NONE;
  align: number | undefined = undefined;
  atomicity: IrAtomicity | undefined = undefined;
  call: IrCallSite | undefined = undefined;
  debugLocation: IrMetadataNode | undefined = undefined;
  metadata: IrAttachments = NO_ATTACHMENTS;
  debugRecords: readonly IrDebugRecord[] = NONE;
  line = 0;
  column = 0;

  constructor(
    public opcode: IrOpcode,
    public type: IrType,
  ) {}
}

const TERMINATORS: ReadonlySet<IrOpcode> = new Set<IrTerminatorOpcode>([
  "ret",
  "br",
  "switch",
  "indirectbr",
  "invoke",
  "callbr",
  "resume",
  "catchswitch",
  "catchret",
  "cleanupret",
  "unreachable",
]);

export function isTerminator(instruction: IrInstruction | undefined): boolean {
  return instruction !== undefined && TERMINATORS.has(instruction.opcode);
}
