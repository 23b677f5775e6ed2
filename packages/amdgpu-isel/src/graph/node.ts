/** The selector's graph: SSA over values that fit the machine's registers. Unlike MIR, it is changed in place. */
import type {
  Atomicity,
  DebugVariable,
  IrLocal,
  MemoryAnnotation,
  MemoryPointer,
  Metadata,
  Operand,
  StackOperand,
} from "@wavesmith/mir-core";
import type { PhysicalRegister, RegisterClass } from "@wavesmith/register-info";
import { DWORD, type FloatType, type Operation, type Type } from "./operations.ts";

/** The IR instruction that a node came from. It never affects the code. */
export interface Origin {
  readonly line: number;
  readonly column: number;
  /** The name of the IR value, unless it has only a number. */
  readonly name: string | undefined;
  readonly debugLocation: Metadata | undefined;
}

export type AtomicOperation =
  | "xchg"
  | "cmpxchg"
  | "add"
  | "sub"
  | "and"
  | "or"
  | "xor"
  | "smin"
  | "smax"
  | "umin"
  | "umax"
  | "inc"
  | "dec"
  | "condSub"
  | "clampSub"
  | "addHalves"
  | "addBfloats"
  | "fadd"
  | "fmin"
  | "fmax";

/** What a load, a store or an atomic does. It must be something that one vector instruction can do. */
export interface Access {
  readonly addressSpace: number;
  /** 1, 2, 4, 8, 12 or 16. */
  readonly bytes: number;
  /** Of the address itself. */
  readonly alignment: number;
  /** Whether a load of 1 or 2 bytes extends its sign. */
  readonly signed?: boolean;
  /** As MIR's memory operands have them: `volatile`, `non-temporal`, `invariant`, `dereferenceable`. */
  readonly flags: readonly string[];
  readonly atomicity?: Atomicity;
  readonly operation?: AtomicOperation;
  /** The stack object or global that it is in, if that is known. */
  readonly pointer?: MemoryPointer;
  /** A number for the `noalias` argument or the global that it is based on; no other access overlaps it. */
  readonly object?: number;
  /** Set by `optimize` if the kernel cannot have written what a load reads. */
  readonly isUnclobbered?: boolean;
  /** Whether a `freeze` counts on a load to give one plain value, whatever was stored. */
  readonly isFrozen?: boolean;
}

/** A copy with every field, in one order. The accesses of nodes are all made so, as objects of one shape are read faster. */
export function accessLike(access: Access): Access {
  return {
    addressSpace: access.addressSpace,
    bytes: access.bytes,
    alignment: access.alignment,
    signed: access.signed,
    flags: access.flags,
    atomicity: access.atomicity,
    operation: access.operation,
    pointer: access.pointer,
    object: access.object,
    isUnclobbered: access.isUnclobbered,
    isFrozen: access.isFrozen,
  } satisfies Record<keyof Access, unknown>;
}

/** Whether it is volatile or atomic. */
export function isOrdered({ atomicity, flags }: Access): boolean {
  return atomicity !== undefined || flags.includes("volatile");
}

/** One operand of inline assembly. Outputs come first; each `reguse` takes the node's next input. */
export interface AssemblyGroup {
  readonly kind: "regdef" | "regdef-ec" | "reguse" | "clobber" | "imm";
  readonly registerClass?: RegisterClass;
  readonly register?: PhysicalRegister;
  /** The output whose register it shares. */
  readonly tiedTo?: number;
  readonly immediate?: number | bigint;
}

/** Whether an operand of inline assembly is in VGPRs or AGPRs. */
export function isVectorGroup({ register, registerClass }: AssemblyGroup): boolean {
  const bank = register?.bank ?? registerClass?.banks[0];
  return bank?.name === "vgpr" || bank?.name === "agpr";
}

/** How to use one machine instruction as a node. */
export interface MachineOptions {
  /** The float type of its sources, so that negations and absolute values fold into them. */
  readonly type?: FloatType;
  /** `src0_modifiers` and so on. By default 0, or for a packed instruction each half from its own. */
  readonly modifiers?: readonly number[];
  /** The width of each explicit result: `BOOL` for a lane mask. By default, that of its register class. */
  readonly results?: readonly number[];
  /** Registers for the explicit results, where they are not to be virtual. They are then no results of the node. */
  readonly fixedResults?: readonly PhysicalRegister[];
  /** Values that are copied to physical registers just before it, and which it reads implicitly. */
  readonly reads?: readonly (readonly [PhysicalRegister, Node])[];
  /** Registers that it writes implicitly. They are its results after the explicit ones. */
  readonly writes?: readonly PhysicalRegister[];
  /** Whether its result must hold zeros beforehand, as the instruction may leave some of it unwritten. */
  readonly startsAsZero?: boolean;
  /** Added as they are after the explicit operands, such as a call's register mask. */
  readonly extra?: readonly Operand[];
  /** `always` and `never` override the rule that a result is divergent if an input is. */
  readonly divergence?: "always" | "never";
  /** By default it follows from the opcode: see `Effect`. */
  readonly effect?: Effect;
  readonly access?: Access;
  /** On a call that neither writes global memory nor synchronizes with other waves. */
  readonly sparesGlobalMemory?: boolean;
  /** What a fence orders. */
  readonly fence?: Atomicity;
  readonly flags?: number;
  /** On a call whose results are only returned: it becomes a jump if it still ends the function once control flow is lowered. */
  readonly tail?: "allowed" | "required";
  /** Of `INLINEASM`, after its text and its flags. */
  readonly assembly?: readonly AssemblyGroup[];
}

/**
 * What may be done with a node. `none`: anything. `pinned`: it stays where it is, and goes if it is
 * not used, as for a load or a cross-lane operation. `kept`: it also stays if it is not used.
 * `clobbers`: it may also write memory.
 */
export type Effect = "none" | "pinned" | "kept" | "clobbers";

export interface MachineDetail extends Omit<MachineOptions, "reads" | "effect" | "access" | "flags"> {
  readonly opcode: string;
  /** The explicit uses but for modifiers, with `undefined` for each that is the node's next input. */
  readonly operands: readonly (number | Operand | undefined)[];
  /** The registers of the node's last inputs. */
  readonly reads: readonly PhysicalRegister[];
  readonly results: readonly number[];
}

/** A source variable that a node is the value of. */
export interface NodeVariable extends DebugVariable {
  /** Set if only one dword is meant, which is then the piece of an IR value that has this number. See `markLocation`. */
  readonly piece?: { readonly dword: number; readonly number: number; readonly scope: string };
}

export const NO_REGISTER = -1;

/** The fields that most passes read come first, so that they share cache lines. */
export class Node {
  /** Set once another node stands for this one. `resolve` follows it. */
  replacement: Node | undefined = undefined;
  /** How often live nodes use it. Set by `removeDeadNodes`. */
  uses = 0;
  effect: Effect = "none";
  /** Where it stands; `undefined` for constants and other values that need no place. */
  block: Block | undefined = undefined;
  machine: MachineDetail | undefined = undefined;
  access: Access | undefined = undefined;
  /** Whether it may differ between the lanes that are active where it stands. Set by `lowerControlFlow`. */
  divergent = false;
  /** For selection: whether it lives in vector registers. */
  inVgpr = false;
  /** For selection: its virtual register, once something has asked for it. */
  register = NO_REGISTER;
  /**
   * A constant's bits as a signed integer; the first dword of a `part`; the number of a `result` or a
   * variable; the offset that an access adds to its address, which only `optimize` sets.
   */
  value = 0;
  /** Whether an input has been replaced since it was simplified. */
  isStale = false;
  /** The bits that are known to be 0, in its first dword and in its second. */
  zeros = 0;
  highZeros = 0;
  /** How many of its top bits are known to be equal. */
  signBits = 1;
  /** `InstructionFlag` bits, such as `NoNaNs` and `NoUnsignedWrap`. */
  flags = 0;
  origin: Origin | undefined = undefined;
  /** For selection: whether a bool is a mask of all ones or all zeros, whichever lanes are active. */
  isWholeMask = false;
  /** For `liveIn`, `reserved` and `stackAddress`: see `registerOf` and `stackSlotOf`. */
  place: PhysicalRegister | StackOperand | undefined = undefined;
  /** The alias scopes of the IR's access. They hold only while the node moves the bytes that it did at first. */
  scopes:
    { readonly annotations: readonly MemoryAnnotation[]; readonly bytes: number | undefined } | undefined =
    undefined;
  /** The source variables that it is the value of. */
  variables: NodeVariable[] | undefined = undefined;

  constructor(
    /** Dense, and unique in its graph. */
    readonly id: number,
    public op: Operation,
    public type: Type,
    /** 0 for no value, `BOOL`, or a multiple of 32 up to 1024. */
    public bits: number,
    /**
     * A phi's are in the order of its block's predecessors. Hot loops go over this and `Block.nodes` by index: the
     * engine stores such lists in several ways, and then stops inlining a `for…of` over them.
     */
    public inputs: Node[],
  ) {}
}

export class Block {
  phis: Node[] = [];
  nodes: Node[] = [];
  /** A `jump`, a `branch`, `unreachable` or a machine terminator. */
  exit: Node | undefined = undefined;
  /** No block is here twice. */
  predecessors: Block[] = [];
  /** A branch goes to the first if its condition holds. */
  successors: Block[] = [];
  irBlock: IrLocal | undefined = undefined;

  /** Its place in `Graph.blocks`. */
  constructor(public index: number) {}
}

/** The node that now stands for this one. */
export function resolve(node: Node): Node {
  let last = node;
  while (last.replacement) last = last.replacement;
  for (let each = node; each.replacement;) {
    const next: Node = each.replacement;
    each.replacement = last;
    each = next;
  }
  return last;
}

/** Lets `by` stand for `node`. Users go on naming `node` until they are resolved, as `removeDeadNodes` does. */
export function replace(node: Node, by: Node): void {
  node.replacement = by;
  if (node.variables && by.block) by.variables = by.variables?.concat(node.variables) ?? node.variables;
}

/** The register of a `liveIn` or a `reserved`. */
export function registerOf({ place }: Node): PhysicalRegister | undefined {
  return place && "bank" in place ? place : undefined;
}

/** The object of a `stackAddress`. */
export function stackSlotOf({ place }: Node): StackOperand | undefined {
  return place && "kind" in place ? place : undefined;
}

/** Whether it is an input of the function that each lane has for itself. */
export function arrivesInVgpr(node: Node): boolean {
  return node.op === "liveIn" && registerOf(node)?.bank.name === "vgpr";
}

/** Whether it stays even if nothing uses it. */
export function hasEffect({ effect }: Node): boolean {
  return effect === "kept" || effect === "clobbers";
}

/** Whether it is arithmetic that can move by itself. The results of one instruction must stay together. */
export function movesFreely({ op, effect, machine }: Node): boolean {
  return effect === "none" && op !== "result" && (machine?.results.length ?? 0) <= 1;
}

/** How many registers it takes, if a boolean takes one. */
export function dwordCountOf({ bits }: Node): number {
  return Math.ceil(bits / DWORD);
}

/** A block's phis, its other nodes and its exit. */
export function allNodesOf({ phis, nodes, exit }: Block): Node[] {
  return phis.concat(nodes, exit ?? []);
}
