/** Counters and barriers that the hardware keeps for several waves: in LDS, in GDS, and in the global wave sync unit. */
import { AddressSpace } from "@wavesmith/amdgpu-machine";
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Node } from "../../graph/node.ts";
import { DWORD, HALF } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { addressSpaceOf } from "../memory/addresses.ts";
import {
  emit,
  immediateOf,
  lacking,
  misuse,
  ORDERED,
  row,
  rows,
  type Intrinsic,
  type IntrinsicTable,
} from "./intrinsic.ts";
import { assembly } from "./assembly.ts";

const SIX_BITS = 0x3f;
/** A named barrier's number is in its address, above these bits. */
const BARRIER_SHIFT = 4;
/** The fields of `ds_ordered_count`'s offset. */
const OrderedShift = { Index: 2, Release: 8, Done: 9, Swap: 12, Dwords: 14 } as const;
/** Where the intrinsic's index has its number of dwords. */
const DWORDS_SHIFT = 24;

function withM0(
  context: Context,
  call: IrInstruction,
  opcode: string,
  operands: readonly (Node | number)[],
  m0: Node,
): Value {
  const node = emit(context, call, opcode, operands, { ...ORDERED, reads: [[context.target.m0, m0]] });
  return call.type.kind === "void" ? [] : [node];
}

function addressIn(context: Context, call: IrInstruction, space: number): Node {
  if (addressSpaceOf(call.operands[0].type) !== space) throw lacking(context, call);
  return context.node(call.operands[0]);
}

/** The last argument numbers the resource. */
function waveSync(name: string, signature: string): Intrinsic {
  return row(signature, (context, call) => {
    const { build, target } = context;
    // Where tuples are aligned, the data must be the low half of a pair.
    const padding = target.has("vgpr-align2") ? [build.undefined(DWORD)] : [];
    const data = call.operands.slice(0, -2).map((operand) => build.pack([context.node(operand), ...padding]));
    const resource = build.int("shl", context.node(call.operands[data.length]), HALF);
    return withM0(context, call, `DS_GWS_${name.toUpperCase().replaceAll(".", "_")}`, data, resource);
  });
}

function countLanes(context: Context, call: IrInstruction, opcode: string): Value {
  const isGds =
    context.target.code.encoding.hasGdsBit && addressSpaceOf(call.operands[0].type) === AddressSpace.Region;
  const address = addressIn(context, call, isGds ? AddressSpace.Region : AddressSpace.Local);
  return withM0(context, call, opcode, [0, Number(isGds)], address);
}

function orderedCount(context: Context, call: IrInstruction, isSwap: boolean): Value {
  const [index, releases, isDone] = [5, 6, 7].map((place) => immediateOf(context, call, place));
  const dwords = Math.max(index >>> DWORDS_SHIFT, 1);
  if ((isDone && !releases) || dwords > 4 || index % 2 ** DWORDS_SHIFT > SIX_BITS)
    throw misuse(context, call);
  const offset =
    ((index & SIX_BITS) << OrderedShift.Index) |
    ((releases & 1) << OrderedShift.Release) |
    ((isDone & 1) << OrderedShift.Done) |
    (Number(isSwap) << OrderedShift.Swap) |
    ((dwords - 1) << OrderedShift.Dwords);
  const address = addressIn(context, call, AddressSpace.Region);
  return withM0(context, call, "DS_ORDERED_COUNT", [context.node(call.operands[1]), offset], address);
}

/** A second argument is the number of its members. */
function namedBarrier(signature: string, opcode: string): Intrinsic {
  return row(signature, (context, call) => {
    const { build } = context;
    const address = addressIn(context, call, AddressSpace.Local);
    const barrier = build.int("and", build.int("lshr", address, BARRIER_SHIFT), SIX_BITS);
    const members = call.operands.length > 2 ? context.node(call.operands[1]) : 0;
    const m0 = build.int("or", barrier, build.int("shl", build.int("and", members, SIX_BITS), HALF));
    return withM0(context, call, opcode, [], m0);
  });
}

/** The answer arrives late, in SCC, which no node can hold. A wave that is alone leaves SCC as it was. */
function signalAndAsk(context: Context, call: IrInstruction): Value {
  if (!context.target.hasOpcode("S_BARRIER_SIGNAL_ISFIRST_IMM")) throw lacking(context, call);
  const lines = [
    "s_cmp_eq_u32 0, 0",
    `s_barrier_signal_isfirst ${immediateOf(context, call, 0)}`,
    "s_wait_kmcnt 0",
    "s_cselect_b32 $0, 1, 0",
  ];
  const asDword = { ...call, type: call.operands[0].type };
  const [isFirst] = assembly(context, asDword, lines.join("\n"), "=s,~{scc},~{memory}");
  return [context.build.int("ne", isFirst, 0)];
}

export const synchronizationIntrinsics = (): IntrinsicTable => ({
  ...rows(["init", "barrier", "sema.br"], (name) => waveSync(name, "v:ii"), "amdgcn.ds.gws."),
  ...rows(["sema.v", "sema.p", "sema.release.all"], (name) => waveSync(name, "v:i"), "amdgcn.ds.gws."),
  ...rows(
    ["append", "consume"],
    (name) => row("i:p#", (context, call) => countLanes(context, call, `DS_${name.toUpperCase()}`)),
    "amdgcn.ds.",
  ),
  ...rows(
    ["add", "swap"],
    (name) => row("i:pi######", (context, call) => orderedCount(context, call, name === "swap")),
    "amdgcn.ds.ordered.",
  ),
  "amdgcn.s.barrier.signal.isfirst": row("b:#", signalAndAsk),
  "amdgcn.s.barrier.init": namedBarrier("v:pi", "S_BARRIER_INIT_M0"),
  "amdgcn.s.barrier.signal.var": namedBarrier("v:pi", "S_BARRIER_SIGNAL_M0"),
  "amdgcn.s.barrier.join": namedBarrier("v:p", "S_BARRIER_JOIN_M0"),
  "amdgcn.s.get.named.barrier.state": namedBarrier("i:p", "S_GET_BARRIER_STATE_M0"),
  "amdgcn.s.get.barrier.state": row("i:i", (context, call) =>
    withM0(context, call, "S_GET_BARRIER_STATE_M0", [], context.node(call.operands[0])),
  ),
  "amdgcn.s.barrier.leave": row("v:#", (context, call) => {
    emit(context, call, "S_BARRIER_LEAVE", [], ORDERED);
    return [];
  }),
});
