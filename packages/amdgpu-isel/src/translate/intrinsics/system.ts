/** Intrinsics that reach the ABI, memory and the wave's own controls, and those that only give hints. */
import { AddressSpace, workGroupSizes, isEntryPoint } from "@wavesmith/amdgpu-machine";
import type { IrInstruction } from "@wavesmith/llvm-ir";
import { physical } from "@wavesmith/mir-core";
import { UNIT_BITS } from "@wavesmith/register-info";
import { isFatPointer, withOffset } from "../../abi/fat-pointers.ts";
import type { Node } from "../../graph/node.ts";
import { Trap } from "../../graph/opcodes.ts";
import { DWORD, QWORD } from "../../graph/operations.ts";
import type { Context, Value } from "../context.ts";
import { integerOf } from "../integers.ts";
import { addressSpaceOf, arithmetic, convertAddress, isInAperture } from "../memory/addresses.ts";
import { copyMemory, moveMemory, setMemory } from "../memory/copies.ts";
import { signedConstant } from "../memory/offsets.ts";
import { repeat } from "../structures.ts";
import { resize } from "../widths.ts";
import { assembly } from "./assembly.ts";
import {
  argumentsOf,
  checkLengths,
  emit,
  immediateOf,
  KEPT,
  lacking,
  misuse,
  ORDERED,
  row,
  rows,
  unpacked,
  type Intrinsic,
  type IntrinsicTable,
} from "./intrinsic.ts";

const AXES = ["x", "y", "z"];
const WORK_GROUP_BARRIER = -1;
/** `S_GETREG_B32`'s operands: gfx11's twenty bits of the cycle counter, and the two halves of gfx12's. */
const CycleCounter = { Short: 0x981d, Low: 0xf81d, High: 0xf81e } as const;
const Message = { Interrupt: 1, GetDoorbell: 0x80, GetRealTime: 0x83 } as const;
/** An interrupt names its queue by the low bits of the doorbell, and has its cause above them. */
const DOORBELL_MASK = 0x3ff;
const WAVE_ABORTED = 0x400;
const FATAL_HALT = 5;
const READABLE_REGISTERS = ["exec", "exec_lo", "exec_hi", "m0"];

const ignored = row("*:…", (context, { type }) => context.value({ kind: "undef", type }));
const firstArgument = row("T:T…", (context, { operands }) => context.value(operands[0]));

function input(signature: string, read: (context: Context) => Node): Intrinsic {
  return row(signature, (context, call) => unpacked(context, call, read(context)));
}

/** One instruction whose operands are all constants. */
export function control(opcode: string, count: number, options = KEPT): Intrinsic {
  return row(`v:${"#".repeat(count)}`, (context, call) => {
    emit(
      context,
      call,
      opcode,
      argumentsOf(call).map((_, place) => immediateOf(context, call, place)),
      options,
    );
    return [];
  });
}

/** A message's payload is in m0. */
function send(context: Context, call: IrInstruction, opcode: string, message: number, payload: Node): Value {
  emit(context, call, opcode, [message], { ...ORDERED, reads: [[context.target.m0, payload]] });
  return [];
}

function sender(opcode: string): Intrinsic {
  return row("v:#i", (context, call) =>
    send(context, call, opcode, immediateOf(context, call, 0), context.node(call.operands[1])),
  );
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

/** As in llc, only a callable function's own return address is known, and any other is null. */
function returnAddress(context: Context, call: IrInstruction): Value {
  const { build, target } = context;
  const isKnown = immediateOf(context, call, 0) === 0 && !isEntryPoint(build.graph.fn);
  return unpacked(
    context,
    call,
    isKnown ? build.liveIn(target.register("sgpr30_sgpr31")) : build.zero(QWORD),
  );
}

function trap(id: number): Intrinsic {
  return row("v:", (context, call) => {
    const { target } = context;
    // With no handler, as Zig's features say, llc ends the wave at a trap and passes over a breakpoint.
    if (target.os !== "amdhsa" || !target.has("trap-handler"))
      return id === Trap.Abort ? assembly(context, call, "s_endpgm") : [];
    if (!target.processor.launch.trapFindsQueue) throw lacking(context, call);
    emit(context, call, "S_TRAP", [id], ORDERED);
    if (id === Trap.Abort && target.hasErratum("priv-enabled-trap2-nop-bug")) abortQueue(context, call);
    return [];
  });
}

/** A privileged wave of these CPUs passes over the trap. It then does the handler's work: it tells the queue, and halts. */
function abortQueue(context: Context, call: IrInstruction): void {
  const { build } = context;
  const doorbell = emit(context, call, "S_SENDMSG_RTN_B32", [Message.GetDoorbell], KEPT);
  const report = build.int("or", build.int("and", doorbell, DOORBELL_MASK), WAVE_ABORTED);
  send(context, call, "S_SENDMSG", Message.Interrupt, report);
  repeat(build, [], () => {
    emit(context, call, "S_SETHALT", [FATAL_HALT], KEPT);
    return { next: [], again: build.boolean(true) };
  });
}

function cycleCounter(context: Context, call: IrInstruction): Value {
  const { build, target } = context;
  const read = (which: number): Node => emit(context, call, "S_GETREG_B32", [which], KEPT);
  if (target.has("shader-cycles-register")) return [build.widen(read(CycleCounter.Short), false)];
  if (!target.has("shader-cycles-hi-lo-registers")) return [emit(context, call, "S_MEMTIME", [], KEPT)];
  // If the high half has moved on between its two reads, the low half has just been zero.
  const [before, low, high] = [CycleCounter.High, CycleCounter.Low, CycleCounter.High].map(read);
  return [build.pack([build.select(build.int("eq", before, high), low, build.constant(0)), high])];
}

function steadyCounter(context: Context, call: IrInstruction): Value {
  if (context.target.has("s-memrealtime")) return [emit(context, call, "S_MEMREALTIME", [], KEPT)];
  return [emit(context, call, "S_SENDMSG_RTN_B64", [Message.GetRealTime], KEPT)];
}

export function registerNameOf(context: Context, call: IrInstruction): string {
  const [operand] = call.operands;
  const name =
    operand.kind === "metadata" && operand.metadata?.kind === "node"
      ? operand.metadata.operands.at(0)
      : undefined;
  if (name?.kind !== "string") throw misuse(context, call);
  return name.text;
}

function readRegister(context: Context, call: IrInstruction): Value {
  const name = registerNameOf(context, call);
  if (!READABLE_REGISTERS.includes(name)) throw context.unsupported(`reading the register '${name}'`);
  const register = context.target.register(name);
  return unpacked(
    context,
    call,
    emit(context, call, `S_MOV_B${register.width * UNIT_BITS}`, [physical(register)], KEPT),
  );
}

function startLifetime(context: Context, call: IrInstruction): Value {
  const derivation = context.provenance.of(call.operands[call.operands.length - 2]);
  const size = call.operands.length > 2 ? call.operands[0] : undefined;
  const cells =
    derivation?.offset === 0 && derivation.stride === 0 ? context.promoted.get(derivation.root) : undefined;
  if (cells && (size?.kind !== "number" || size.bits >= cells.size)) cells.forget();
  return [];
}

function maskPointer(context: Context, call: IrInstruction): Value {
  const { build } = context;
  const [pointer, mask] = call.operands;
  const bits = context.elementBits(pointer.type);
  checkLengths(context, call, pointer.type, mask.type);
  const isFat = isFatPointer(pointer.type);
  if (bits > QWORD && !isFat) throw lacking(context, call);
  return context.mapElements([pointer, mask], ([node], words) => {
    const masked = (address: Node): Node =>
      arithmetic(
        build,
        "and",
        address,
        resize(build, words, context.elementBits(mask.type), address.bits, false)[0],
      );
    return [isFat ? withOffset(build, node, masked) : masked(node)];
  });
}

function inAperture(aperture: "local" | "private"): Intrinsic {
  return row("b:p", (context, call) => {
    if (addressSpaceOf(call.operands[0].type) !== AddressSpace.Flat) throw misuse(context, call);
    return [isInAperture(context, context.node(call.operands[0]), aperture)];
  });
}

function castNonNull(context: Context, { type, operands: [pointer] }: IrInstruction): Value {
  return [
    convertAddress(
      context,
      { address: context.node(pointer), addressSpace: addressSpaceOf(pointer.type) },
      addressSpaceOf(type),
      false,
    ),
  ];
}

function restoreStack(context: Context, call: IrInstruction): Value {
  const address = context.node(call.operands[0]);
  if (address.bits !== DWORD) throw misuse(context, call);
  context.abi.stack.restore(address);
  return [];
}

/** Nothing is known of an object's size: that is 0 for a lower bound, and -1 for an upper one. */
function objectSize(context: Context, call: IrInstruction): Value {
  return integerOf(context, context.elementBits(call.type), immediateOf(context, call, 1) === 0 ? -1n : 0n);
}

export const systemIntrinsics = (): IntrinsicTable => ({
  ...rows(
    [
      "assume",
      "donothing",
      "sideeffect",
      "pseudoprobe",
      "fake.use",
      "codeview.annotation",
      "xray.customevent",
      "xray.typedevent",
      "prefetch",
      "var.annotation",
      "lifetime.end",
      "invariant.start",
      "invariant.end",
      "amdgcn.dead",
      "amdgcn.unreachable",
    ],
    () => ignored,
  ),
  ...rows(
    ["noalias.scope.decl", "convergence.entry", "convergence.anchor", "convergence.loop"],
    () => ignored,
    "experimental.",
  ),
  ...rows(
    [
      "expect",
      "expect.with.probability",
      "ssa.copy",
      "annotation",
      "ptr.annotation",
      "launder.invariant.group",
      "strip.invariant.group",
    ],
    () => firstArgument,
  ),
  "is.constant": row("b:*", (context, { operands }) => [
    context.build.boolean(operands[0].kind === "number"),
  ]),
  objectsize: row("n:p#…", objectSize),
  "lifetime.start": row("v:t…", startLifetime),
  ...rows(["memcpy", "memcpy.inline"], () => row("v:ppn#", copyMemory)),
  memmove: row("v:ppn#", moveMemory),
  ...rows(["memset", "memset.inline"], () => row("v:pnn#", setMemory)),
  ptrmask: row("T:Tj", maskPointer),
  ...rows(["stacksave", "stackaddress"], () => input("p:", ({ abi }) => abi.stack.save())),
  stackrestore: row("v:p", restoreStack),
  trap: trap(Trap.Abort),
  ubsantrap: row("v:#", trap(Trap.Abort).lower),
  returnaddress: row("p:#", returnAddress),
  debugtrap: trap(Trap.Debug),
  readcyclecounter: row("l:", cycleCounter),
  readsteadycounter: row("l:", steadyCounter),
  ...rows(["read_register", "read_volatile_register"], () => row("n:*", readRegister)),

  ...rows(
    AXES,
    (axis) => input("i:", ({ abi }) => abi.inputs.workItemId(AXES.indexOf(axis))),
    "amdgcn.workitem.id.",
  ),
  ...rows(
    AXES,
    (axis) => input("i:", ({ abi }) => abi.inputs.workGroupId(AXES.indexOf(axis))),
    "amdgcn.workgroup.id.",
  ),
  "amdgcn.dispatch.ptr": input("p:", ({ abi }) => abi.inputs.dispatchPointer()),
  "amdgcn.queue.ptr": input("p:", ({ abi }) => abi.inputs.queuePointer()),
  "amdgcn.implicitarg.ptr": input("p:", ({ abi }) => abi.inputs.implicitArgumentPointer()),
  "amdgcn.kernarg.segment.ptr": input("p:", (context) => {
    // llc may inline a call that we have left, and so give it its kernel's segment instead of null.
    if (context.module.stillCalled.has(context.fn))
      throw context.unsupported(
        "the kernarg segment's address in an 'alwaysinline' function that is still called",
        "pass it as an argument",
      );
    return context.abi.inputs.kernargSegmentPointer();
  }),
  "amdgcn.dispatch.id": input("l:", ({ abi }) => abi.inputs.dispatchId()),
  "amdgcn.lds.kernel.id": input("i:", ({ abi }) => abi.inputs.ldsKernelId()),
  "amdgcn.wavefrontsize": input("i:", ({ build, target }) => build.constant(target.waveSize)),
  "amdgcn.groupstaticsize": input("i:", ({ build }) => build.constant(build.graph.fn.info.ldsSize)),
  "amdgcn.is.shared": inAperture("local"),
  "amdgcn.is.private": inAperture("private"),
  "amdgcn.addrspacecast.nonnull": row("p:p", castNonNull),

  "amdgcn.s.barrier": row("v:", barrier),
  "amdgcn.s.barrier.signal": halfBarrier("S_BARRIER_SIGNAL_IMM"),
  "amdgcn.s.barrier.wait": halfBarrier("S_BARRIER_WAIT"),
  "amdgcn.wave.barrier": control("WAVE_BARRIER", 0, ORDERED),
  "amdgcn.sched.barrier": control("SCHED_BARRIER", 1),
  "amdgcn.sched.group.barrier": control("SCHED_GROUP_BARRIER", 3),
  "amdgcn.iglp.opt": control("IGLP_OPT", 1),
  ...rows(
    ["sleep", "setprio", "nop", "incperflevel", "decperflevel"],
    (name) => control(`S_${name.toUpperCase()}`, 1),
    "amdgcn.s.",
  ),
  "amdgcn.s.waitcnt": control("S_WAITCNT", 1, ORDERED),
  ...rows(
    ["load", "store", "ds", "km", "exp", "sample", "bvh"],
    (name) => control(`S_WAIT_${name.toUpperCase()}CNT`, 1, ORDERED),
    "amdgcn.s.wait.",
    "cnt",
  ),
  "amdgcn.s.dcache.inv": control("S_DCACHE_INV", 0, ORDERED),
  "amdgcn.s.memtime": row("l:", (context, call) => [emit(context, call, "S_MEMTIME", [], KEPT)]),
  "amdgcn.s.memrealtime": row("l:", (context, call) => [emit(context, call, "S_MEMREALTIME", [], KEPT)]),
  "amdgcn.s.getreg": row("i:#", (context, call) => [
    emit(context, call, "S_GETREG_B32", [immediateOf(context, call, 0)], KEPT),
  ]),
  "amdgcn.s.sendmsg": sender("S_SENDMSG"),
  "amdgcn.s.sendmsghalt": sender("S_SENDMSGHALT"),
  "amdgcn.s.sendmsg.rtn": row("n:#", (context, call) =>
    unpacked(
      context,
      call,
      emit(
        context,
        call,
        `S_SENDMSG_RTN_B${context.elementBits(call.type)}`,
        [immediateOf(context, call, 0)],
        KEPT,
      ),
    ),
  ),
});
