/** Intrinsics that reach beyond the wave: messages, traps and clocks. */
import type { IrInstruction } from "@wavesmith/llvm-ir";
import type { Node } from "../../graph/node.ts";
import { Trap } from "../../graph/opcodes.ts";
import { repeat } from "../../graph/structures.ts";
import type { Context, Value } from "../context.ts";
import { assembly } from "./assembly.ts";
import {
  emit,
  immediateOf,
  KEPT,
  lacking,
  ORDERED,
  row,
  unpacked,
  type Intrinsic,
  type IntrinsicTable,
} from "./rows.ts";

/** `S_GETREG_B32`'s operands: gfx11's twenty bits of the cycle counter, and the two halves of gfx12's. */
const CycleCounter = { Short: 0x981d, Low: 0xf81d, High: 0xf81e } as const;
const Message = { Interrupt: 1, GetDoorbell: 0x80, GetRealTime: 0x83 } as const;
/** An interrupt names its queue by the low bits of the doorbell, and has its cause above them. */
const DOORBELL_MASK = 0x3ff;
const WAVE_ABORTED = 0x400;
const FATAL_HALT = 5;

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

export const messageIntrinsics = (): IntrinsicTable => ({
  trap: trap(Trap.Abort),
  ubsantrap: row("v:#", trap(Trap.Abort).lower),
  debugtrap: trap(Trap.Debug),
  readcyclecounter: row("l:", cycleCounter),
  readsteadycounter: row("l:", steadyCounter),
  "amdgcn.s.memtime": row("l:", (context, call) => [emit(context, call, "S_MEMTIME", [], KEPT)]),
  "amdgcn.s.memrealtime": row("l:", (context, call) => [emit(context, call, "S_MEMREALTIME", [], KEPT)]),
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
