/** Image loads, stores, samples and atomics. */
import {
  DWORD_BYTES,
  isEntryPoint,
  isKernel,
  NO_OPERAND,
  type AmdgpuOpcode,
} from "@wavesmith/amdgpu-machine";
import type { IrInstruction, IrType, IrValue } from "@wavesmith/llvm-ir";
import { UNIT_BITS } from "@wavesmith/register-info";
import type { Node } from "../../graph/node.ts";
import { DWORD, HALF } from "../../graph/operations.ts";
import { dwordsOf, packPairs, unpackPairs } from "../bits.ts";
import type { Context, Value } from "../context.ts";
import { converted, formatOf } from "../floats.ts";
import { calleeName } from "../memory/provenance.ts";
import { lengthOf } from "../shapes.ts";
import { cachePolicy, Policy, resourceAccess } from "./buffers.ts";
import {
  argumentsOf,
  emit,
  immediateOf,
  lacking,
  misuse,
  opcodeFor,
  packed,
  row,
  type Intrinsic,
} from "./intrinsic.ts";

/** In the order of the hardware's numbers. */
const DIMENSIONS = ["1d", "2d", "3d", "cube", "1darray", "2darray", "2dmsaa", "2darraymsaa"];
const NAME =
  /^amdgcn\.image\.((?:load|store)(?:\.mip)?|getresinfo|(?:sample|gather4)(?:\.(?:c|d|l|b|lz|cl|o))*)\.(\w+)$/;
const ATOMIC_NAME =
  /^amdgcn\.image\.(atomic\.(?:swap|cmpswap|add|sub|[su]min|[su]max|and|or|xor|inc|dec))\.(\w+)$/;
/** Without one of these, a sample takes its level of detail from neighbouring pixels. */
const EXPLICIT_DETAIL = /\.(?:l|lz|d)(?:\.|$)/;
const CHANNELS = 4;
/** A run of address registers has any length up to 12, or else one of these. */
const PADDED_ADDRESSES = [8, 16];

interface ImageOperation {
  /** Such as `sample.lz`. */
  readonly name: string;
  readonly dimension: string;
  readonly isStore: boolean;
  readonly hasSampler: boolean;
}

export function imageIntrinsic(fullName: string): Intrinsic | undefined {
  const atomic = ATOMIC_NAME.exec(fullName);
  if (atomic && DIMENSIONS.includes(atomic[2]))
    return row(atomic[1] === "atomic.cmpswap" ? "I:IIn…" : "I:In…", (context, call) =>
      translateAtomic(context, call, {
        name: atomic[1],
        dimension: atomic[2],
        isStore: false,
        hasSampler: false,
      }),
    );
  const match = NAME.exec(fullName);
  if (!match || !DIMENSIONS.includes(match[2])) return undefined;
  const [, name, dimension] = match;
  const operation = {
    name,
    dimension,
    isStore: name.startsWith("store"),
    hasSampler: /^(?:sample|gather4)/.test(name),
  };
  return row(operation.isStore ? "v:t#t…" : "*:#t…", (context, call) =>
    translateImage(context, call, operation),
  );
}

/** The arguments are the data of a store, the channel mask, the addresses, the resource, a sampler and `unorm`, and two constants. */
function translateImage(context: Context, call: IrInstruction, operation: ImageOperation): Value {
  const { build } = context;
  const { name, isStore, hasSampler } = operation;
  const values = argumentsOf(call);
  const firstAddress = isStore ? 2 : 1;
  const resourceAt = values.length - (hasSampler ? 5 : 3);
  if (resourceAt <= firstAddress) throw misuse(context, call);
  const addresses = values.slice(firstAddress, resourceAt);
  const type = isStore ? values[0].type : call.type;
  const mask = immediateOf(context, call, firstAddress - 1) & (2 ** CHANNELS - 1);
  const policy = immediateOf(context, call, -1);
  checkSupported(context, call, operation, type);
  const channels = name.startsWith("gather4") ? CHANNELS : mask.toString(2).replaceAll("0", "").length;
  const isHalf = context.elementBits(type) === HALF;
  const texel = (nodes: readonly Node[], length: number): Node[] =>
    Array.from({ length }, (_, index) => nodes.at(index) ?? build.undefined(DWORD));
  if (channels === 0) return isStore ? [] : texel([], lengthOf(type));

  const dwords = isHalf ? Math.ceil(channels / 2) : channels;
  const opcode = imageOpcode(context, call, name, dwords, addresses.length);
  const data = isStore ? texel(context.value(values[0]), channels) : [];
  const resources = values
    .slice(resourceAt, resourceAt + (hasSampler ? 2 : 1))
    .map((value) => packed(context, value));
  const isUnnormalized = !hasSampler || immediateOf(context, call, resourceAt + 2) !== 0;
  const operands = [
    ...(isStore ? [build.pack(isHalf ? packPairs(build, data) : data)] : []),
    ...addressOperands(
      context,
      opcode,
      resources.length,
      addresses.map((value) => addressDword(context, call, value)),
    ),
    ...resources,
    ...controls(opcode, operation, mask, isUnnormalized, cachePolicy(context, policy)),
  ];
  // The last operand is `d16`.
  if (isHalf) operands[operands.length - 1] = 1;
  const access = name === "getresinfo" ? undefined : resourceAccess(dwords * DWORD_BYTES, policy);
  const node = emit(context, call, opcode.name, operands, { access });
  if (isStore) return [];
  const results = dwordsOf(build, node);
  return texel(isHalf ? unpackPairs(build, results, channels) : results, lengthOf(type));
}

/** The arguments are one value or two, the addresses, the resource and two constants. */
function translateAtomic(context: Context, call: IrInstruction, operation: ImageOperation): Value {
  const { build } = context;
  const values = argumentsOf(call);
  const count = operation.name === "atomic.cmpswap" ? 2 : 1;
  const addresses = values.slice(count, -3).map((value) => addressDword(context, call, value));
  if (addresses.length === 0 || !["i32", "i64"].includes(call.type.text)) throw misuse(context, call);
  if (!context.target.has("image-insts") || immediateOf(context, call, -2) !== 0)
    throw lacking(context, call);
  const data = build.pack(values.slice(0, count).map((value) => context.node(value)));
  const dwords = data.bits / DWORD;
  const opcode = imageOpcode(context, call, operation.name, dwords, addresses.length);
  const policy = cachePolicy(context, immediateOf(context, call, -1)) | Policy.Returns;
  const operands = [
    data,
    ...addressOperands(context, opcode, 1, addresses),
    packed(context, values[values.length - 3]),
    ...controls(opcode, operation, 2 ** dwords - 1, true, policy),
  ];
  const access = resourceAccess((dwords / count) * DWORD_BYTES, Policy.Volatile);
  return [
    build.part(
      emit(context, call, opcode.name, operands, { access, divergence: "always" }),
      0,
      dwords / count,
    ),
  ];
}

function checkSupported(
  context: Context,
  call: IrInstruction,
  { name, hasSampler }: ImageOperation,
  type: IrType,
): void {
  const { fn } = context.build.graph;
  if (!context.target.has("image-insts")) throw lacking(context, call);
  if (
    type.kind === "struct" ||
    type.kind === "array" ||
    (context.elementBits(type) !== DWORD && (context.elementBits(type) !== HALF || name === "getresinfo")) ||
    immediateOf(context, call, -2) !== 0
  ) {
    throw context.unsupported(`@${calleeName(call)} with this type of texel, or with a report of failure`);
  }
  if (hasSampler && !EXPLICIT_DETAIL.test(name) && isEntryPoint(fn) && !isKernel(fn)) {
    throw context.unsupported(`@${calleeName(call)} in a shader, where it needs whole quads`);
  }
}

/** A 16-bit address is widened, which means the same. */
function addressDword(context: Context, call: IrInstruction, value: IrValue): Node {
  const { type } = value;
  if ((type.kind !== "integer" && type.kind !== "float") || (type.bits !== DWORD && type.bits !== HALF))
    throw misuse(context, call);
  const node = context.node(value);
  return type.kind === "float"
    ? converted(context, formatOf(type), "f32", node)
    : context.build.extend(node, type.bits, false);
}

function imageOpcode(
  context: Context,
  call: IrInstruction,
  name: string,
  channels: number,
  addresses: number,
): AmdgpuOpcode {
  const { addressing, code } = context.target.processor;
  const stem = `IMAGE_${name.toUpperCase().replace("GETRES", "GET_RES").replaceAll(".", "_")}_V${channels}`;
  const own = code?.encoding.opcodeSuffix ?? "";
  const suffix = own === "" && name.startsWith("atomic") ? "_vi" : own;
  const isSeparate = addresses <= addressing.separateImageAddresses;
  const runs = [addresses, ...PADDED_ADDRESSES.filter((length) => length > addresses)].map(
    (length) => `${stem}_V${length}${suffix}`,
  );
  return opcodeFor(
    context,
    call,
    [...(isSeparate ? [`${stem}_V${addresses}_nsa${suffix}`] : []), ...runs].join("|"),
  );
}

/** The addresses, shared out among the operands between the data and the resource. */
function addressOperands(
  { build }: Context,
  opcode: AmdgpuOpcode,
  resources: number,
  addresses: readonly Node[],
): Node[] {
  let next = 0;
  return opcode.operands
    .slice(opcode.name.includes("ATOMIC") ? 2 : 1, opcode.operandIndex("dmask") - resources)
    .map((slot) => {
      const length = ((slot.class?.width ?? 0) * UNIT_BITS) / DWORD;
      return build.pack(Array.from({ length }, () => addresses.at(next++) ?? build.undefined(DWORD)));
    });
}

/** The immediates from the mask on. Before gfx10 there is no dimension, but a later bit for all that have layers. */
function controls(
  opcode: AmdgpuOpcode,
  { name, dimension }: ImageOperation,
  mask: number,
  isUnnormalized: boolean,
  policy: number,
): number[] {
  const first = opcode.operandIndex("dmask");
  const hasDimension = opcode.operandIndex("dim") !== NO_OPERAND;
  const list = hasDimension ? [mask, DIMENSIONS.indexOf(dimension)] : [mask];
  if (first + list.length < opcode.operandIndex("cpol")) list.push(Number(isUnnormalized));
  list.push(policy);
  while (first + list.length < opcode.operands.length) list.push(0);
  if (!hasDimension && /cube|array/.test(dimension))
    list[list.length - (/^(?:getresinfo|atomic)/.test(name) ? 1 : 2)] = 1;
  return list;
}
