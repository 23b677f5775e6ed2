/** Loads, stores and atomics through a buffer resource. */
import { DWORD_BYTES, offsetLimit } from "@wavesmith/amdgpu-machine";
import type { IrInstruction, IrType } from "@wavesmith/llvm-ir";
import { physical, type Operand } from "@wavesmith/mir-core";
import { isConstant, type Access, type Node } from "../../graph/node.ts";
import { findOpcode, SIZE_NAMES } from "../../graph/opcodes.ts";
import { DWORD, HALF, QWORD } from "../../graph/operations.ts";
import { constantOf } from "../../graph/simplify/integers.ts";
import type { Context, Value } from "../context.ts";
import { emit, immediateOf, lacking, misuse, packed, row, unpacked, type Intrinsic } from "./intrinsic.ts";

const RESOURCE_ADDRESS_SPACE = 8;
const NAME = /^amdgcn\.(raw|struct)(?:\.ptr)?\.buffer\.(load|store|atomic\.(\w+))(\.format)?$/;
const INTEGER_ATOMICS = new Set("swap cmpswap add sub smin umin smax umax and or xor inc dec".split(" "));
const FLOAT_ATOMICS: Readonly<Record<string, string | undefined>> = {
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

/** A bit that the CPU lacks is dropped, as portable code may set it. */
export function cachePolicy({ target }: Context, bits: number): number {
  const { addressing, code } = target.processor;
  return bits & addressing.intrinsicPolicy.cache & (code?.encoding.cachePolicyBits.vector ?? ~0);
}

export function resourceAccess(bytes: number, policy: number): Access {
  const flags = policy & Policy.Volatile ? ["volatile", "dereferenceable"] : ["dereferenceable"];
  return { addressSpace: RESOURCE_ADDRESS_SPACE, bytes, alignment: 1, flags };
}

export function bufferIntrinsic(name: string): Intrinsic | undefined {
  if (name === "amdgcn.make.buffer.rsrc") return row("p:pnni", makeResource);
  const match = NAME.exec(name);
  if (!match) return undefined;
  const [, kind, action] = match;
  const address = kind === "struct" ? "tiii#" : "tii#";
  const atomic = match.at(3);
  const isFormatted = match.at(4) !== undefined;
  if (action === "load") return row(`t:${address}`, (context, call) => load(context, call, isFormatted));
  if (atomic === undefined) return row(`v:t${address}`, (context, call) => store(context, call, isFormatted));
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
  return unpacked(context, call, build.pack([build.part(base, 0), high, build.part(records, 0), flags]));
}

interface Addressing {
  /** What ends the opcode's name. */
  readonly mode: string;
  /** From the vector address to the constant offset. */
  readonly operands: readonly (Node | Operand | number)[];
  readonly policy: number;
}

/** Reads the arguments from the resource on, which is at `first`. */
function addressing(context: Context, call: IrInstruction, first: number): Addressing {
  const { build, target } = context;
  const last = call.operands.length - 2;
  const [resource, ...rest] = call.operands.slice(first, last).map((value) => packed(context, value));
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
    policy: immediateOf(context, call, last),
  };
}

export function policyOperands(context: Context, policy: number): number[] {
  return [
    cachePolicy(context, policy),
    policy & context.target.processor.addressing.intrinsicPolicy.swizzle ? 1 : 0,
  ];
}

function sizeName(context: Context, call: IrInstruction, type: IrType, isFormatted: boolean): string {
  const bytes = context.layout.storeSizeOf(type);
  const name = SIZE_NAMES[bytes];
  if (name === undefined || (isFormatted && context.elementBits(type) !== DWORD))
    throw lacking(context, call);
  return isFormatted ? `FORMAT_${"XYZW".slice(0, bytes / DWORD_BYTES)}` : name;
}

function load(context: Context, call: IrInstruction, isFormatted: boolean): Value {
  const { mode, operands, policy } = addressing(context, call, 0);
  const bytes = context.layout.storeSizeOf(call.type);
  const opcode = `BUFFER_LOAD_${bytes < DWORD_BYTES ? "U" : ""}${sizeName(context, call, call.type, isFormatted)}_${mode}`;
  const options = {
    access: resourceAccess(bytes, policy),
    effect: policy & Policy.Volatile ? "clobbers" : "pinned",
  } as const;
  return unpacked(
    context,
    call,
    emit(context, call, opcode, [...operands, ...policyOperands(context, policy)], options),
  );
}

function store(context: Context, call: IrInstruction, isFormatted: boolean): Value {
  const [value] = call.operands;
  const { mode, operands, policy } = addressing(context, call, 1);
  const opcode = `BUFFER_STORE_${sizeName(context, call, value.type, isFormatted)}_${mode}`;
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
    : FLOAT_ATOMICS[`${name} ${call.type.text}`];
  if (operation === undefined || bytes < DWORD_BYTES) throw lacking(context, call);
  const { mode, operands, policy } = addressing(context, call, values.length);
  const opcode = `BUFFER_ATOMIC_${operation}_${mode}`;
  const sources = [build.pack(values), ...operands];
  const cache = cachePolicy(context, policy);
  const options = { access: resourceAccess(bytes, Policy.Volatile), divergence: "always" } as const;
  // The first CPU to add floats could not give back the old value.
  if (!findOpcode(context.target, `${opcode}_RTN`) && !context.isUsed(call)) {
    emit(context, call, opcode, [...sources, cache & ~Policy.Returns], options);
    return context.value({ kind: "undef", type: call.type });
  }
  const old = emit(context, call, `${opcode}_RTN`, [...sources, cache | Policy.Returns], options);
  return unpacked(context, call, build.part(old, 0, values[0].bits / DWORD));
}
