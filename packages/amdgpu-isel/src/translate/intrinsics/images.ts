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
import { convertFloat } from "../../expand/conversions.ts";
import type { Node } from "../../graph/node.ts";
import { DWORD, HALF, QWORD } from "../../graph/operations.ts";
import { packPairs, unpackPairs } from "../bits.ts";
import type { Context, Value } from "../context.ts";
import { formatOf } from "../floats.ts";
import { argumentsOf, calleeName } from "../operands.ts";
import { lengthOf } from "../shapes.ts";
import { cachePolicy, Policy, resourceAccess } from "./buffers.ts";
import { loadedType } from "./failure-reports.ts";
import {
  emit,
  immediateOf,
  lacking,
  misuse,
  opcodeFor,
  packed,
  row,
  spelled,
  unpacked,
  type Intrinsic,
} from "./rows.ts";

/** In the order of the hardware's numbers. */
const DIMENSIONS = ["1d", "2d", "3d", "cube", "1darray", "2darray", "2dmsaa", "2darraymsaa"];
const NAME =
  /^amdgcn\.image\.((?:load|store)(?:\.mip)?|getresinfo|(?:sample|gather4)(?:\.(?:c|d|l|b|lz|cl|o))*)\.(\w+)$/;
const ATOMIC_NAME =
  /^amdgcn\.image\.(atomic\.(?:swap|cmpswap|add|sub|[su]min|[su]max|and|or|xor|inc|dec|fmin|fmax|(?:add|min|max)\.flt|pk\.add\.b?f16))\.(\w+)$/;
/** Without one of these, a sample takes its level of detail from neighbouring pixels. */
const EXPLICIT_DETAIL = /\.(?:l|lz|d)(?:\.|$)/;
const CHANNELS = 4;
/** A run of address registers has any length up to 12, or else one of these. */
const PADDED_ADDRESSES = [8, 16];

/** The bits of the last argument but one, which ask for a report of failure. */
const Report = { Tfe: 1, Lwe: 2 } as const;

/** An instruction's immediates after its cache policy. */
type Flag = "r128" | "a16" | "tfe" | "lwe" | "da" | "d16";

interface Settings {
  readonly mask: number;
  readonly isUnnormalized: boolean;
  readonly policy: number;
  readonly flags?: Partial<Record<Flag, boolean>>;
}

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
    return row(atomic[1] === "atomic.cmpswap" ? "I:IIn…" : "T:Tn…", (context, call) =>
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
  const { data: type, hasReport } = isStore
    ? { data: values[0].type, hasReport: false }
    : loadedType(context, call);
  const reports = immediateOf(context, call, -2);
  // A report needs at least one channel to follow.
  const mask = immediateOf(context, call, firstAddress - 1) & (2 ** CHANNELS - 1) || Number(reports !== 0);
  const policy = immediateOf(context, call, -1);
  checkSupported(context, call, operation, type);
  const channels = name.startsWith("gather4") ? CHANNELS : mask.toString(2).replaceAll("0", "").length;
  const isHalf = context.elementBits(type) === HALF;
  const texel = (nodes: readonly Node[], length: number): Node[] =>
    Array.from({ length }, (_, index) => nodes.at(index) ?? build.undefined(DWORD));
  const result = (nodes: readonly Node[], report = build.constant(0)): Value => [
    ...texel(nodes, lengthOf(type)),
    ...(hasReport ? [report] : []),
  ];
  if (channels === 0) return isStore ? [] : result([]);

  const dwords = isHalf ? Math.ceil(channels / 2) : channels;
  const plain = imageOpcode(context, call, name, dwords, addresses.length);
  const tfe = (reports & Report.Tfe) !== 0;
  if (tfe && !flagsOf(plain).includes("tfe")) throw lacking(context, call);
  // Where only samples can warn of their level of detail, a load has nothing to report.
  const lwe = (reports & Report.Lwe) !== 0 && flagsOf(plain).includes("lwe");
  const opcode = tfe || lwe ? imageOpcode(context, call, name, dwords + 1, addresses.length) : plain;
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
    ...controls(opcode, operation, {
      mask,
      isUnnormalized,
      policy: cachePolicy(context, policy),
      flags: { tfe, lwe, d16: isHalf },
    }),
  ];
  const access = name === "getresinfo" ? undefined : resourceAccess(dwords * DWORD_BYTES, policy);
  const node = emit(context, call, opcode.name, operands, { access, startsAsZero: tfe || lwe });
  if (isStore) return [];
  const results = build.dwordsOf(node);
  return result(
    isHalf ? unpackPairs(build, results, channels) : results.slice(0, dwords),
    results.at(dwords),
  );
}

/** The arguments are one value or two, the addresses, the resource and two constants. */
function translateAtomic(context: Context, call: IrInstruction, operation: ImageOperation): Value {
  const { build } = context;
  const values = argumentsOf(call);
  const count = operation.name === "atomic.cmpswap" ? 2 : 1;
  const addresses = values.slice(count, -3).map((value) => addressDword(context, call, value));
  if (addresses.length === 0) throw misuse(context, call);
  const bits = context.layout.bitsOf(call.type);
  if (
    !context.target.has("image-insts") ||
    (bits !== DWORD && bits !== QWORD) ||
    immediateOf(context, call, -2) !== 0
  )
    throw lacking(context, call);
  const data = build.pack(values.slice(0, count).map((value) => packed(context, value)));
  const dwords = data.bits / DWORD;
  const opcode = imageOpcode(context, call, operation.name, dwords, addresses.length);
  const policy = cachePolicy(context, immediateOf(context, call, -1)) | Policy.Returns;
  const operands = [
    data,
    ...addressOperands(context, opcode, 1, addresses),
    packed(context, values[values.length - 3]),
    ...controls(opcode, operation, { mask: 2 ** dwords - 1, isUnnormalized: true, policy }),
  ];
  const access = resourceAccess((dwords / count) * DWORD_BYTES, Policy.Volatile);
  const old = emit(context, call, opcode.name, operands, { access, divergence: "always" });
  return unpacked(context, call, build.part(old, 0, dwords / count));
}

function checkSupported(
  context: Context,
  call: IrInstruction,
  { name, isStore, hasSampler }: ImageOperation,
  type: IrType,
): void {
  const { fn } = context.build.graph;
  if (!context.target.has("image-insts")) throw lacking(context, call);
  const bits = context.elementBits(type);
  if (bits !== DWORD && (bits !== HALF || name === "getresinfo"))
    throw context.unsupported(`@${calleeName(call)} with this type of texel`);
  if (immediateOf(context, call, -2) & ~(isStore ? 0 : Report.Tfe | Report.Lwe))
    throw context.unsupported(`@${calleeName(call)} with this report of failure`);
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
    ? convertFloat(context.build, formatOf(type), "f32", node)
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
  const stem = `IMAGE_${spelled(name).replace("GETRES", "GET_RES")}_V${channels}`;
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

/** Before gfx10 there is no dimension, but a bit for all that have layers. Only some instructions end in `d16`. */
function flagsOf(opcode: AmdgpuOpcode): Flag[] {
  if (opcode.is("VIMAGE")) return ["r128", "a16", "tfe", "d16"];
  if (opcode.operandIndex("dim") !== NO_OPERAND) return ["r128", "a16", "tfe", "lwe", "d16"];
  // These spend the bit of `tfe` on choosing AGPRs.
  return opcode.name.endsWith("_gfx90a") ? ["r128", "lwe", "da", "d16"] : ["r128", "tfe", "lwe", "da", "d16"];
}

/** The immediates from the mask on. */
function controls(
  opcode: AmdgpuOpcode,
  { dimension }: ImageOperation,
  { mask, isUnnormalized, policy, flags }: Settings,
): number[] {
  const first = opcode.operandIndex("dmask");
  const list = opcode.operandIndex("dim") === NO_OPERAND ? [mask] : [mask, DIMENSIONS.indexOf(dimension)];
  if (first + list.length < opcode.operandIndex("cpol")) list.push(Number(isUnnormalized));
  const set = { ...flags, da: /cube|array/.test(dimension) };
  list.push(policy, ...flagsOf(opcode).map((flag) => Number(set[flag] ?? false)));
  return list.slice(0, opcode.operands.length - first);
}
