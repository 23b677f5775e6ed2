/** Loads, stores and atomics through a buffer resource. */
import { AddressSpace, DWORD_BYTES, offsetLimit } from "@wavesmith/amdgpu-machine";
import type { IrInstruction, IrType } from "@wavesmith/llvm-ir";
import { physical, type Operand } from "@wavesmith/mir-core";
import { isFatPointer } from "../../abi/fat-pointers.ts";
import { constantOf, isConstant } from "../../graph/match.ts";
import type { Access, Node } from "../../graph/node.ts";
import { findOpcode, SIZE_NAMES } from "../../graph/opcodes.ts";
import { BYTE, DWORD, HALF, QWORD } from "../../graph/operations.ts";
import { fromBits } from "../bits.ts";
import type { Context, Value } from "../context.ts";
import { lengthOf } from "../shapes.ts";
import { loadedType } from "./failure-reports.ts";
import { emit, immediateOf, lacking, misuse, packed, row, unpacked, type Intrinsic } from "./rows.ts";

const FORMAT_LIMIT = 128;
const CHANNELS = "XYZW";
const NAME =
  /^amdgcn\.(raw|struct)(?:\.ptr)?\.(t|atomic\.)?buffer\.(load|store|atomic\.(\w+|cond\.sub\.u32|sub\.clamp\.u32))(\.format)?$/;
const INTEGER_ATOMICS = new Set("swap cmpswap add sub smin umin smax umax and or xor inc dec".split(" "));
/** The atomics that exist for one type only, or have another name for each. */
const TYPED_ATOMICS: Readonly<Record<string, string | undefined>> = {
  "cond.sub.u32 i32": "COND_SUB_U32",
  "sub.clamp.u32 i32": "CSUB",
  "fadd float": "ADD_F32",
  "fadd double": "ADD_F64",
  "fadd <2 x half>": "PK_ADD_F16",
  "fadd <2 x bfloat>": "PK_ADD_BF16",
  "fmin float": "FMIN",
  "fmax float": "FMAX",
  "fmin double": "MIN_F64",
  "fmax double": "MAX_F64",
};

/** The bits of an intrinsic's last argument that are the same on every CPU. */
export const Policy = { Returns: 1, Volatile: 1 << 31 } as const;

/** What names the format of the data in memory, if they are converted. */
type FormatSource = "resource" | "instruction" | undefined;

/** A bit that the CPU lacks is dropped, as portable code may set it. */
export function cachePolicy({ target }: Context, bits: number): number {
  const { addressing, code } = target.processor;
  return bits & addressing.intrinsicPolicy.cache & (code?.encoding.cachePolicyBits.vector ?? ~0);
}

export function resourceAccess(bytes: number, policy: number): Access {
  const flags = policy & Policy.Volatile ? ["volatile", "dereferenceable"] : ["dereferenceable"];
  return { addressSpace: AddressSpace.BufferResource, bytes, alignment: 1, flags };
}

export function bufferIntrinsic(name: string): Intrinsic | undefined {
  if (name === "amdgcn.make.buffer.rsrc") return row("p:pnni", makeResource);
  if (name === "amdgcn.s.buffer.load") return row("t:ti#", scalarLoad);
  const match = NAME.exec(name);
  if (!match) return undefined;
  const [, kind, prefix, action] = match;
  const atomic = match.at(4);
  const format = prefix === "t" ? "instruction" : match.at(5) ? "resource" : undefined;
  const address = `${kind === "struct" ? "tiii" : "tii"}${format === "instruction" ? "##" : "#"}`;
  if (action === "load")
    return row(`*:${address}`, (context, call) => load(context, call, format, prefix === "atomic."));
  if (prefix === "atomic." || (atomic && format)) return undefined;
  if (atomic === undefined) return row(`v:t${address}`, (context, call) => store(context, call, format));
  return row(`T:${atomic === "cmpswap" ? "TT" : "T"}${address}`, (context, call) =>
    update(context, call, atomic),
  );
}

/** The base address and the stride, the number of records, and the flags. */
function makeResource(context: Context, call: IrInstruction): Value {
  const { build } = context;
  const [base, stride, records, flags] = [0, 1, 2, 3].map((place) => context.node(call.operands[place]));
  if (base.bits !== QWORD || stride.bits !== DWORD || records.bits < DWORD) throw misuse(context, call);
  const high = build.int(
    "or",
    build.extend(build.part(base, 1), HALF, false),
    build.int("shl", stride, HALF),
  );
  const resource = build.pack([build.part(base, 0), high, build.part(records, 0), flags]);
  return isFatPointer(call.type)
    ? [build.pack([resource, build.constant(0)])]
    : unpacked(context, call, resource);
}

interface Addressing {
  /** What ends the opcode's name. */
  readonly mode: string;
  /** From the vector address to the constant offset, or to the format if the instruction has one. */
  readonly operands: readonly (Node | Operand | number)[];
  readonly policy: number;
}

/** Reads the arguments from the resource on, which is at `first`. */
function addressing(context: Context, call: IrInstruction, first: number, format?: FormatSource): Addressing {
  const last = call.operands.length - 2;
  const formats = format === "instruction" ? [immediateOf(context, call, last - 1)] : [];
  if (formats.some((each) => each < 0 || each >= FORMAT_LIMIT)) throw misuse(context, call);
  const nodes = call.operands.slice(first, last - formats.length).map((value) => packed(context, value));
  const { mode, operands } = bufferAddress(context, nodes);
  return { mode, operands: [...operands, ...formats], policy: immediateOf(context, call, last) };
}

/** From a resource, an index if there is one, an offset and a scalar offset. */
export function bufferAddress(
  { build, target }: Context,
  [resource, ...rest]: readonly Node[],
): Omit<Addressing, "policy"> {
  const [sum, scalarOffset] = rest.splice(-2);
  const constant = sum.op === "constant" ? sum.value : (constantOf(sum, "add") ?? 0);
  const folded = constant > 0 ? constant % offsetLimit(target.processor.addressing, "buffer") : 0;
  const offset = build.int("add", sum, -folded);
  const hasOffset = !isConstant(offset, 0);
  const vector = hasOffset ? [...rest, offset] : rest;
  const mode = rest.length > 0 ? (hasOffset ? "BOTHEN" : "IDXEN") : hasOffset ? "OFFEN" : "OFFSET";
  const scalar =
    target.has("restricted-soffset") && isConstant(scalarOffset, 0)
      ? physical(target.register("sgpr_null"))
      : scalarOffset;
  return {
    mode: target.processor.addressing.hasVbufferFormat ? `VBUFFER_${mode}` : mode,
    operands: [...(vector.length > 0 ? [build.pack(vector)] : []), resource, scalar, folded],
  };
}

export function policyOperands(context: Context, policy: number): number[] {
  return [
    cachePolicy(context, policy),
    policy & context.target.processor.addressing.intrinsicPolicy.swizzle ? 1 : 0,
  ];
}

/** The opcode's name up to its addressing mode. */
function transferName(
  context: Context,
  call: IrInstruction,
  verb: "LOAD" | "STORE",
  type: IrType,
  format: FormatSource,
): string {
  if (format) {
    const bits = context.elementBits(type);
    const channels = CHANNELS.slice(0, lengthOf(type));
    if ((bits !== HALF && bits !== DWORD) || channels.length < lengthOf(type)) throw lacking(context, call);
    return `${format === "instruction" ? "T" : ""}BUFFER_${verb}_FORMAT_${bits === HALF ? "D16_" : ""}${channels}`;
  }
  const name = plainTransferName(verb, context.layout.storeSizeOf(type));
  if (name === undefined) throw lacking(context, call);
  return name;
}

export function plainTransferName(verb: "LOAD" | "STORE", bytes: number): string | undefined {
  const size = SIZE_NAMES[bytes];
  return size && `BUFFER_${verb}_${verb === "LOAD" && bytes < DWORD_BYTES ? "U" : ""}${size}`;
}

/** Operands that differ between lanes get a loop later, as those of any scalar instruction do. */
function scalarLoad(context: Context, call: IrInstruction): Value {
  const { build, target } = context;
  const [resource, offset] = [0, 1].map((place) => packed(context, call.operands[place]));
  const bytes = context.layout.storeSizeOf(call.type);
  const dwords = Math.ceil(bytes / DWORD_BYTES);
  const loaded = 2 ** Math.ceil(Math.log2(dwords));
  const size = bytes <= 2 ? `U${bytes * BYTE}` : loaded === 1 ? "DWORD" : `DWORDX${loaded}`;
  const cache =
    cachePolicy(context, immediateOf(context, call, 2)) &
    (target.processor.code?.encoding.cachePolicyBits.scalar ?? 0);
  const access = { ...resourceAccess(bytes, 0), flags: ["dereferenceable", "invariant"] };
  const result = emit(context, call, `S_BUFFER_LOAD_${size}_SGPR_IMM`, [resource, offset, 0, cache], {
    access,
  });
  return unpacked(context, call, build.part(result, 0, dwords));
}

function load(context: Context, call: IrInstruction, format: FormatSource, isAtomic: boolean): Value {
  const { mode, operands, policy } = addressing(context, call, 0, format);
  const { data, hasReport } = loadedType(context, call);
  const name = transferName(context, call, "LOAD", data, format);
  if (hasReport && name.includes("_D16_")) throw lacking(context, call);
  const opcode = `${name}${hasReport ? "_TFE" : ""}_${mode}`;
  const node = emit(context, call, opcode, [...operands, ...policyOperands(context, policy)], {
    access: resourceAccess(context.layout.storeSizeOf(data), policy),
    effect: isAtomic || policy & Policy.Volatile ? "clobbers" : "pinned",
    startsAsZero: hasReport,
  });
  if (!hasReport) return unpacked(context, call, node);
  const dwords = context.build.dwordsOf(node);
  return [...fromBits(context.build, dwords.slice(0, -1), context.field(data)), ...dwords.slice(-1)];
}

function store(context: Context, call: IrInstruction, format: FormatSource): Value {
  const [value] = call.operands;
  const { mode, operands, policy } = addressing(context, call, 1, format);
  const opcode = `${transferName(context, call, "STORE", value.type, format)}_${mode}`;
  const access = resourceAccess(context.layout.storeSizeOf(value.type), policy);
  emit(context, call, opcode, [packed(context, value), ...operands, ...policyOperands(context, policy)], {
    access,
  });
  return [];
}

function update(context: Context, call: IrInstruction, name: string): Value {
  const { build, layout } = context;
  const values = call.operands.slice(0, name === "cmpswap" ? 2 : 1).map((value) => packed(context, value));
  const bytes = layout.storeSizeOf(call.type);
  const isWide = bytes > DWORD_BYTES;
  const operation = INTEGER_ATOMICS.has(name)
    ? name.toUpperCase() + (isWide ? "_X2" : "")
    : TYPED_ATOMICS[`${name} ${call.type.text}`];
  if (operation === undefined || bytes < DWORD_BYTES) throw lacking(context, call);
  const { mode, operands, policy } = addressing(context, call, values.length);
  const opcode = `BUFFER_ATOMIC_${operation}_${mode}`;
  const sources = [build.pack(values), ...operands];
  const cache = cachePolicy(context, policy);
  const options = { access: resourceAccess(bytes, Policy.Volatile), divergence: "always" } as const;
  // The first CPU to add floats could not give back the old value.
  if (!findOpcode(context.target, `${opcode}_RTN`) && !context.isUsed(call)) {
    emit(context, call, opcode, [...sources, cache & ~Policy.Returns], options);
    return context.undefined(call.type);
  }
  const old = emit(context, call, `${opcode}_RTN`, [...sources, cache | Policy.Returns], options);
  return unpacked(context, call, build.part(old, 0, values[0].bits / DWORD));
}
