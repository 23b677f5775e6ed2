/** Barriers, and the counters that the hardware keeps for several waves: in LDS, in GDS, and in the global wave sync unit. */
import { AddressSpace, workGroupSizes } from "@wavesmith/amdgpu-machine";
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Node } from "../../graph/node.ts";
import { DWORD, HALF } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { signedConstant } from "../operands.ts";
import { addressSpaceOf } from "../shapes.ts";
import { assembly } from "./assembly.ts";
import {
  control,
  emit,
  immediateOf,
  lacking,
  misuse,
  ORDERED,
  row,
  rows,
  spelled,
  type Intrinsic,
  type IntrinsicTable,
} from "./rows.ts";

const WORK_GROUP_BARRIER = -1;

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
    return withM0(context, call, `DS_GWS_${spelled(name)}`, data, resource);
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

/** A work-group of one wave needs no barrier but one against the scheduler. */
function barrier(context: Context, call: IrInstruction): Value {
  const { target, build } = context;
  if (workGroupSizes(build.graph.fn).max <= target.waveSize) emit(context, call, "WAVE_BARRIER", [], ORDERED);
  else if (target.hasOpcode("S_BARRIER")) emit(context, call, "S_BARRIER", [], ORDERED);
  else
    for (const opcode of ["S_BARRIER_SIGNAL_IMM", "S_BARRIER_WAIT"])
      emit(context, call, opcode, [WORK_GROUP_BARRIER], ORDERED);
  return [];
}

/** The signal or the wait of a split barrier. A lone wave has nobody to wait for. */
function halfBarrier(opcode: string): Intrinsic {
  return row("v:#", (context, call) => {
    const { target, build } = context;
    const id = immediateOf(context, call, 0);
    const isAlone = workGroupSizes(build.graph.fn).max <= target.waveSize;
    const isWorkGroups = signedConstant(call.operands[0]) === WORK_GROUP_BARRIER;
    if (isAlone && isWorkGroups && target.hasOpcode(opcode)) emit(context, call, "WAVE_BARRIER", [], ORDERED);
    else emit(context, call, opcode, [id], ORDERED);
    return [];
  });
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
  "amdgcn.s.barrier": row("v:", barrier),
  "amdgcn.s.barrier.signal": halfBarrier("S_BARRIER_SIGNAL_IMM"),
  "amdgcn.s.barrier.wait": halfBarrier("S_BARRIER_WAIT"),
  "amdgcn.wave.barrier": control("WAVE_BARRIER", 0, ORDERED),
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
